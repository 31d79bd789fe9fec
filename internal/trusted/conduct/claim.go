package conduct

import (
	"fmt"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// State gives a claim conflict_free(c), `A refines B` or `M complies C` its Formula. Unless M is a
// system it also gives it its Problem: a [*Freedom], a [*Comparison] or a [*Compliance].
func State(module *spec.Module, claim *spec.Claim) (err error) {
	defer bailout.Catch(&err)
	if claim.ConflictFree != nil {
		return stateFreedom(module, claim)
	}
	target := bailout.Must(network.CompileOperand(module, claim.Target))
	var text string
	var formula *logic.Expr
	switch {
	case claim.System != nil:
		nameRelations(target, "norm", nil)
		if err := watch(claim.System, target); err != nil {
			return syntax.Errorf(claim.Span, "%v", err)
		}
		text, formula = claim.System.System.Name+" complies ", symbolic.Goal(claim.System)
	case claim.Model != nil:
		nameRelations(target, "norm", nil)
		c := Complies(claim.Model, target)
		text, formula, claim.Problem = claim.Model.Name+" complies ", c.Formula(), c
	default:
		premise := bailout.Must(network.CompileOperand(module, claim.Refiner))
		nameRelations(premise, "premise", nil)
		nameRelations(target, "conclusion", premise)
		c := Refines(premise, target)
		text, formula, claim.Problem = claim.Refiner.Name+" refines ", c.Formula(), c
	}
	claim.Formula = logic.Noted(0, text+claim.Target.Name, formula)
	return nil
}

// nameRelations numbers the relations of the clauses that have no name of their own, or that of a clause on the other side.
func nameRelations(n *network.Network, prefix string, other *network.Network) {
	taken := map[string]bool{}
	if other != nil {
		for _, c := range other.Clauses {
			taken[c.Name] = true
		}
	}
	for _, c := range n.Clauses {
		if !syntax.IsName(c.Name) || taken[c.Name] {
			for _, node := range c.Nodes {
				node.Relation.Name = fmt.Sprintf("%s'%d", prefix, node.ID+1)
			}
		}
		taken[c.Name] = true
	}
}

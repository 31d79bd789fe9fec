package system

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/logic/symbolic"
	"github.com/clprove/clprove/syntax"
)

// Prepare gives each `S complies C` of a module its formula. It is trusted.
//
// Each node of the contract's network becomes a history variable, true of the
// values for which an instance of the node is in force. The claim is that no step
// violates an instance that was in force before it.
func Prepare(module *logic.Module, claims ...*logic.Claim) (err error) {
	for _, claim := range claims {
		if claim.System != nil && claim.Formula == nil {
			err = errors.Join(err, prepare(module, claim))
		}
	}
	return err
}

func prepare(module *logic.Module, claim *logic.Claim) error {
	network, err := contract.Compile(module, claim.Target)
	if err != nil {
		return err
	}
	c, compliant := claim.System, logic.True
	c.History = make([]logic.History, len(network.Nodes))
	for i, node := range network.Nodes {
		if len(node.Overridden) > 0 {
			return syntax.Errorf(claim.Span, "clause `%s` is overridden, and a system is checked only against contracts without `overrides`; "+
				"write the exception as a condition", node.Clause.Name)
		}
		h := logic.History{First: logic.Never, Then: logic.Never}
		h.Symbol = &logic.Symbol{
			Name: fmt.Sprintf("%s'%d", node.Clause.Name, slices.Index(node.Clause.Nodes, node)+1),
			Kind: logic.Variable, Sort: logic.Bool,
		}
		if node.Norm != nil {
			h.Norm = fmt.Sprintf("%s, of clause %s", node.Norm, node.Clause.Name)
		}
		for _, v := range node.Vars {
			h.Params = append(h.Params, &logic.Symbol{Name: v.Name, Kind: logic.Constant, Sort: v.Sort})
			h.Symbol.Params = append(h.Symbol.Params, logic.Param{Name: v.Name, Sort: v.Sort})
		}
		c.History[i] = h
	}
	for _, clause := range network.Clauses {
		for _, edge := range clause.Start {
			h := &c.History[edge.To.ID]
			h.First = logic.Or(h.First, arrives(edge, h.Params, nil, logic.True))
		}
	}
	for i, node := range network.Nodes {
		was, _ := logic.Old(logic.Ref(c.History[i].Symbol, logic.Refs(node.Vars)...))
		for _, edge := range node.Edges {
			h := &c.History[edge.To.ID]
			h.Then = logic.Or(h.Then, arrives(edge, h.Params, node.Vars, was))
		}
		compliant = logic.And(compliant, symbolic.Forall(node.Vars, logic.Implies(was, logic.Not(node.Breach()))))
	}
	c.Property = logic.Always(logic.Next(symbolic.Core(compliant)))
	claim.Formula = logic.Noted(0, c.System.Name+" complies "+claim.Target.Name, symbolic.Goal(c))
	return nil
}

// arrives says that an edge puts its target in force for the values of params, if its source is.
func arrives(edge contract.Edge, params, sourceVars []*logic.Symbol, source *logic.Expr) *logic.Expr {
	bound, all := slices.Concat(sourceVars, edge.Match), logic.And(source, edge.Guard)
	var passed []*logic.Symbol
	var values formulas
	for i, arg := range edge.Args {
		// A variable that is only passed on needs no quantifier.
		if s := arg.Symbol(); slices.Contains(bound, s) && s.Sort == params[i].Sort && !slices.Contains(passed, s) {
			passed = append(passed, s)
			values = append(values, logic.Ref(params[i]))
		} else {
			all = logic.And(all, logic.Equal(logic.Ref(params[i]), symbolic.Core(arg)))
		}
	}
	return symbolic.Exists(bound, logic.Put(all, passed, values))
}

package system

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// Prepare gives each `S complies C` of a module its formula. It is trusted.
//
// Each node of the contract's network becomes a history variable, true of the
// values for which an instance of the node is in force. The claim is that no step
// violates an instance that was in force before it, and not overridden.
func Prepare(module *spec.Module, claims ...*spec.Claim) (err error) {
	for _, claim := range claims {
		if claim.System != nil && claim.Formula == nil {
			err = errors.Join(err, prepare(module, claim))
		}
	}
	return err
}

func prepare(module *spec.Module, claim *spec.Claim) error {
	network, err := contract.Compile(module, claim.Target)
	if err != nil {
		return err
	}
	c, compliant := claim.System, logic.True
	c.History = make([]spec.History, len(network.Nodes))
	for i, node := range network.Nodes {
		if node.Paused != nil {
			return syntax.Errorf(claim.Span, "a deadline of clause `%s` is overridden, and a system is not checked against one that starts afresh; "+
				"write the exception with `ends on`", node.Clause.Name)
		}
		h := spec.History{First: logic.Never, Then: logic.Never}
		h.Symbol = &logic.Symbol{
			Name: fmt.Sprintf("%s'%d", node.Clause.Name, slices.Index(node.Clause.Nodes, node)+1),
			Kind: logic.Variable, Sort: logic.Bool,
		}
		if node.Norm != nil {
			h.Norm = fmt.Sprintf("%s, of clause %s", notation.String(node.Norm), node.Clause.Name)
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
	for _, node := range network.Nodes {
		was, binding := wasInForce(c, node), logic.Not(suspended(c, node, false))
		for _, edge := range node.Edges {
			if edge.Role == contract.Repairs {
				edge.Guard = logic.And(edge.Guard, binding)
			}
			h := &c.History[edge.To.ID]
			h.Then = logic.Or(h.Then, arrives(edge, h.Params, node.Vars, was))
		}
		breach := symbolic.Exists(node.Match, logic.And(node.Violation, binding))
		compliant = logic.And(compliant, symbolic.Forall(node.Vars, logic.Implies(was, logic.Not(breach))))
	}
	c.Property = logic.Always(logic.Next(symbolic.Core(compliant)))
	claim.Formula = logic.Noted(0, c.System.Name+" complies "+claim.Target.Name, symbolic.Goal(c))
	return nil
}

func wasInForce(c *spec.SystemClaim, node *contract.Node) *logic.Expr {
	was, _ := logic.Old(logic.Ref(c.History[node.ID].Symbol, logic.Refs(node.Vars)...))
	return was
}

// suspended says that an instance of a node is overridden for the step: as a whole, or else for the values of its Match.
func suspended(c *spec.SystemClaim, node *contract.Node, whole bool) *logic.Expr {
	some := logic.Never
	for _, o := range node.Overridden {
		if !whole || !node.IsPartial(o.When) {
			when, _ := logic.Old(symbolic.Core(o.When))
			running := logic.Not(logic.Or(o.By.Late(), suspended(c, o.By, true)))
			some = logic.Or(some, symbolic.Exists(o.By.Vars, logic.And(wasInForce(c, o.By), when, running)))
		}
	}
	return some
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

package contract

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// norm enters O(α) else A, P(α) or F(α) else A.
func (c *compiler) norm(norm, reparation *logic.Expr, s scope) []Edge {
	branches := must(logic.Branches(c.action(norm)))
	if norm.Op() == logic.OpObliged {
		return c.duty(norm, branches, reparation, s)
	}
	// The alternatives of P and F do not depend on each other.
	var edges []Edge
	for _, b := range branches {
		if b.First.Op() == logic.OpTest {
			edges = append(edges, c.when(b.First.Arg(0), s, func(s scope) []Edge {
				return c.norm(norm.With(b.Rest), reparation, s)
			})...)
			continue
		}
		alternative := norm.With(sequence(b))
		kind, key := Permission, alternative
		if norm.Op() == logic.OpForbidden {
			kind, key = Prohibition, logic.New(logic.OpElse, alternative, reparation)
		}
		edges = append(edges, into(c.node(kind, key, s, func(n *Node, s scope) {
			describe(n, s, alternative, reparation)
			step := c.normStep(b.First)
			if kind == Permission {
				c.offer(n, s, step)
			}
			if b.Rest != nil {
				c.on(n, s, step, Continues, Inherited, func(s scope) []Edge { return c.norm(norm.With(b.Rest), reparation, s) })
			} else if kind == Prohibition {
				c.forbid(n, s, step, reparation)
			}
		}))...)
	}
	return edges
}

// action returns the action of a norm, which must be one of the standard semantics.
func (c *compiler) action(norm *logic.Expr) *logic.Expr {
	if in := norm.Symbol().Semantics; in.Name != "standard" || in.Exact || !in.UsesOk {
		refuse("`%s` is a norm of semantics %s, and norms in force are defined for `standard` only; remove the `semantics` line",
			c.quote(norm), in.Name)
	}
	return norm.Arg(0)
}

// normStep returns the condition for a step that decides whether a norm is violated.
func (c *compiler) normStep(g *logic.Expr) *logic.Expr {
	condition := c.stepCondition(g)
	for part := range logic.Subexprs(condition) {
		if part == logic.Ok {
			refuse("`%s` asks whether its own step is a violation; test ok afterwards, as in [a](ok => A)", c.quote(g))
		}
	}
	return condition
}

func sequence(b logic.Branch) *logic.Expr {
	if b.Rest == nil {
		return b.First
	}
	return logic.New(logic.OpSeq, b.First, b.Rest)
}

func describe(n *Node, s scope, norm, reparation *logic.Expr) {
	n.Norm = norm
	if s.given != logic.True {
		n.Norm = logic.New(logic.OpImplies, s.given, norm)
	}
	if reparation != logic.True {
		n.Else = reparation
	}
}

func (c *compiler) offer(n *Node, s scope, steps ...*logic.Expr) {
	c.needValues(s, steps...)
	n.Offers = [][]*logic.Expr{steps}
}

// forbid makes each match of a step a violation of n.
func (c *compiler) forbid(n *Node, s scope, step, reparation *logic.Expr) {
	if (c.keepBindings || c.overridden) && !s.inOr {
		step, s = c.openStep(step, s)
	}
	c.violate(n, s, step, reparation)
}

func (c *compiler) violate(n *Node, s scope, violation, reparation *logic.Expr) {
	n.Match, n.Violation, _ = c.match(s, violation)
	c.on(n, s, violation, Repairs, ByStep, func(s scope) []Edge { return c.enter(reparation, s) })
}

// duty enters the obligation to follow one of the branches whose tests hold.
func (c *compiler) duty(norm *logic.Expr, branches []logic.Branch, reparation *logic.Expr, s scope) []Edge {
	var steps []logic.Branch
	var tests []*logic.Expr
	var pass func(branches []logic.Branch, test *logic.Expr)
	pass = func(branches []logic.Branch, test *logic.Expr) {
		for _, b := range branches {
			if b.First.Op() == logic.OpTest {
				pass(must(logic.Branches(b.Rest)), logic.And(test, c.condition(b.First.Arg(0))))
			} else {
				steps = append(steps, b)
				tests = append(tests, test)
			}
		}
	}
	pass(branches, logic.True)
	c.needValues(s, tests...)
	var edges []Edge
	for _, outcome := range cases(logic.True, tests) {
		if left := chosen(steps, outcome.holds); len(left) > 0 {
			edges = append(edges, only(outcome.guard, ByCondition, into(c.dutyNode(norm, left, reparation, s)))...)
		}
	}
	return edges
}

// chosen returns the distinct items that are marked.
func chosen[T comparable](items []T, marked []bool) []T {
	var kept []T
	seen := map[T]bool{}
	for i, item := range items {
		if marked[i] && !seen[item] {
			kept = append(kept, item)
			seen[item] = true
		}
	}
	return kept
}

// dutyNode is the obligation to follow one of the branches, which all begin with a step.
func (c *compiler) dutyNode(norm *logic.Expr, branches []logic.Branch, reparation *logic.Expr, s scope) *Node {
	alternatives := make([]*logic.Expr, len(branches))
	for i, b := range branches {
		alternatives[i] = sequence(b)
	}
	norm = norm.With(logic.Chain(logic.OpChoice, alternatives))
	return c.node(Obligation, logic.New(logic.OpElse, norm, reparation), s, func(n *Node, s scope) {
		describe(n, s, norm, reparation)
		var firsts, unfinished, rests []*logic.Expr
		finished := logic.Never
		for _, b := range branches {
			step := c.normStep(b.First)
			firsts = append(firsts, step)
			if b.Rest == nil {
				finished = logic.Or(finished, step)
			} else {
				unfinished = append(unfinished, step)
				rests = append(rests, b.Rest)
			}
		}
		c.offer(n, s, firsts...)
		c.violate(n, s, logic.Not(logic.Or(firsts...)), reparation)
		for i, rest := range rests {
			stillOffered := norm.Symbol().Semantics.Norm(logic.OpPermitted, rest)
			c.on(n, s, logic.And(finished, unfinished[i]), Continues, Inherited, func(s scope) []Edge {
				return c.enter(stillOffered, s)
			})
		}
		for _, outcome := range cases(logic.Not(finished), unfinished) {
			if left := chosen(rests, outcome.holds); len(left) > 0 {
				rest := norm.With(logic.Chain(logic.OpChoice, slices.Clone(left)))
				c.on(n, s, outcome.guard, Continues, Inherited, func(s scope) []Edge { return c.norm(rest, reparation, s) })
			}
		}
	})
}

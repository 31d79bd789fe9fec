package network

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// norm enters O(α) else A, P(α) or F(α) else A.
func (c *compiler) norm(norm, reparation *logic.Expr, s scope) []Edge {
	branches := bailout.Must(logic.Branches(c.action(norm)))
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
	condition := c.withoutOutcomes(g)
	if readsOk(condition) {
		refuse("`%s` asks whether its own step is a violation; test ok afterwards, as in [a](ok => A)", c.quote(g))
	}
	Rewrite(condition, func(e *logic.Expr) *logic.Expr {
		if !e.Has(logic.ReadsState) || e.Sort() == logic.Action { // the arguments of an action are read before the step
			return e
		} else if e.Op() == logic.OpRef && slices.ContainsFunc(spec.ReadAfter(c.Module.Kept, e.Symbol()), func(s *logic.Symbol) bool { return s.Outcome }) {
			refuse("`%s` is read after the step, and so asks what that very step violates or meets; write old(…) around it", c.quote(e))
		}
		return nil
	})
	return condition
}

func readsOk(condition *logic.Expr) bool {
	return condition.Has(logic.ReadsStep) && slices.Contains(slices.Collect(logic.Subexprs(condition)), logic.Ok)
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

// either joins two conditions, of which one or both may be missing.
func either(a, b *logic.Expr) *logic.Expr {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return logic.Or(a, b)
}

// offer asks for each of the steps to be open.
func (c *compiler) offer(n *Node, s scope, steps ...*logic.Expr) {
	c.needValues(s, steps...)
	given := old(core(s.given))
	n.Options = []Option{{}}
	for _, step := range steps {
		n.Options[0].Offers = append(n.Options[0].Offers, logic.Implies(given, step))
		if o := &n.Options[0]; !step.Has(logic.ReadsStep | logic.ReadsState) {
			o.Anything = either(o.Anything, logic.Present(logic.And(given, step)))
		}
	}
	c.empower(n, s, steps...)
}

// forbid makes each match of a step a violation of n.
func (c *compiler) forbid(n *Node, s scope, step, reparation *logic.Expr) {
	if (c.keepBindings || c.overridden != logic.Never) && !s.inOr {
		step, s = c.openStep(step, s)
	}
	c.violate(n, s, step, reparation)
}

func (c *compiler) violate(n *Node, s scope, violation, reparation *logic.Expr) {
	n.OnStep.Match, n.OnStep.Violation, _ = c.match(s, violation)
	c.details[n].violation = logic.And(violation, old(core(s.given)))
	c.on(n, s, violation, Repairs, ByStep, func(s scope) []Edge { return c.repair(reparation, s) })
}

// duty enters the obligation to follow one of the branches whose tests hold.
func (c *compiler) duty(norm *logic.Expr, branches []logic.Branch, reparation *logic.Expr, s scope) []Edge {
	var steps []logic.Branch
	var tests []*logic.Expr
	var pass func(branches []logic.Branch, test *logic.Expr)
	pass = func(branches []logic.Branch, test *logic.Expr) {
		for _, b := range branches {
			if b.First.Op() == logic.OpTest {
				pass(bailout.Must(logic.Branches(b.Rest)), logic.And(test, c.condition(b.First.Arg(0))))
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
		n.OnStep.Fulfilled = logic.And(finished, old(core(s.given)))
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

// withinSteps enters O(g) within n steps else A, as a chain of n nodes. While it is overridden, it starts afresh.
func (c *compiler) withinSteps(e *logic.Expr, s scope) []Edge {
	norm, reparation := e.Arg(0), e.Arg(2)
	step := c.normStep(c.action(norm))
	c.needValues(s, step)
	count, _ := e.Arg(1).SmallInt(1, logic.MaxStepsWithin)
	var link func(left int, s scope) []Edge
	link = func(left int, s scope) []Edge {
		// The count makes the key, so that chains of different lengths stay apart.
		key := logic.New(logic.OpWithinSteps, norm, logic.Integer(int64(left)), e)
		return into(c.node(Obligation, key, s, func(n *Node, s scope) {
			describe(n, s, norm, reparation)
			n.StepsLeft, n.OnStep.Fulfilled, c.details[n].goal = left, logic.And(step, old(core(s.given))), step
			overridden := c.overridden
			if s.inOr {
				overridden = logic.Never
			}
			c.on(n, s, logic.And(logic.Not(step), overridden), Continues, Inherited, func(s scope) []Edge { return link(count, s) })
			if left > 1 {
				c.empower(n, s, step)
				c.on(n, s, logic.And(logic.Not(step), logic.Not(overridden)), Continues, Inherited, func(s scope) []Edge { return link(left-1, s) })
				return
			}
			c.offer(n, s, step)
			c.violate(n, s, logic.Not(step), reparation)
		}))
	}
	return link(count, s)
}

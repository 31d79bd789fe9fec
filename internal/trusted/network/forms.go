package network

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

// enter returns the edges that put a formula in force in the present state.
func (c *compiler) enter(e *logic.Expr, s scope) []Edge { return c.enterOnce(e, s, nil) }

// enterOnce is enter beneath repetitions that have taken no step since they began a round.
func (c *compiler) enterOnce(e *logic.Expr, s scope, rounds []*logic.Expr) []Edge {
	if !e.Has(logic.Modal) {
		if core(e) != logic.True {
			refuse("`%s` is a condition, which no one can be held to; write `%[1]s => O(a)` for a norm that depends on it, F(a) to forbid a step, or `assume` if it always holds", c.quote(e))
		}
		return nil
	}
	switch e.Op() {
	case logic.OpAnd:
		var edges []Edge
		for _, part := range logic.Operands(logic.OpAnd, e) {
			edges = append(edges, c.enter(part, s)...)
		}
		return edges
	case logic.OpOr:
		return c.either(e, s)
	case logic.OpImplies:
		return c.when(e.Arg(0), s, func(s scope) []Edge { return c.enter(e.Arg(1), s) })
	case logic.OpIte:
		return slices.Concat(
			c.when(e.Arg(0), s, func(s scope) []Edge { return c.enter(e.Arg(1), s) }),
			c.when(logic.Not(e.Arg(0)), s, func(s scope) []Edge { return c.enter(e.Arg(2), s) }))
	case logic.OpForall:
		return c.each(e, s)
	case logic.OpLet:
		return c.let(e, s)
	case logic.OpBox:
		return c.box(e, s, rounds)
	case logic.OpNext:
		return c.await(logic.Any, e.Arg(0), s)
	case logic.OpAlways:
		return c.renew(e, logic.True, e.Arg(0), logic.False, s)
	case logic.OpUnless, logic.OpUntil:
		return c.renew(e, logic.True, e.Arg(0), e.Arg(1), s)
	case logic.OpFinally:
		if e.Arg(0).Op() == logic.OpObliged {
			c.note("`" + c.quote(e) + "` is read as `" + c.quote(e.Arg(0)) + " eventually`")
			return c.enter(logic.New(logic.OpSometime, e.Arg(0)), s)
		}
		return c.enter(logic.New(logic.OpUntil, logic.True, e.Arg(0)), s)
	case logic.OpEndsOn:
		s.ended = logic.Or(s.ended, c.normStep(e.Arg(1)))
		return c.enter(e.Arg(0), s)
	case logic.OpObliged, logic.OpPermitted, logic.OpForbidden:
		return c.norm(e, logic.True, s)
	case logic.OpElse:
		return c.norm(e.Arg(0), e.Arg(1), s)
	case logic.OpWithinSteps:
		return c.withinSteps(e, s)
	case logic.OpSometime:
		return c.atOnce(e, s, c.sometime)
	case logic.OpWithinTime, logic.OpBy, logic.OpFor:
		return c.atOnce(e, s, c.timed)
	case logic.OpAt, logic.OpAfter:
		return c.atOnce(e, s, c.trigger)
	case logic.OpEvery:
		return c.atOnce(e, s, c.every)
	}
	refuse("`%s` %s", c.quote(e), advice(e))
	return nil
}

// advice says why a formula puts no norms in force, and what would.
func advice(e *logic.Expr) string {
	switch e.Op() {
	case logic.OpNot:
		return "negates a norm; write P(a) for !F(a), F(a) for !P(a), and P(!a) for !O(a)"
	case logic.OpDiamond:
		return "is a diamond, which says what can happen and not what must; write P(a) to offer a step, or [a]A for what follows it"
	case logic.OpIff, logic.OpEqual, logic.OpNotEqual:
		return "uses a norm as a condition; write each direction that has a fact on its left, as in busy => O(a)"
	case logic.OpMu:
		return "is a least fixpoint; write `O(a) eventually`, or `A until B`"
	case logic.OpNu:
		return "is a fixpoint; write `always A`, `A unless B`, or [α*]A"
	case logic.OpExists:
		return "asks for some instance of a norm; write O(a(?x)) for some match of a step"
	}
	return "puts no norm in force; write it with O, P, F, [α], always and =>"
}

// maxQuoted is how many characters of a formula a message shows.
const maxQuoted = 80

func (c *compiler) quote(e *logic.Expr) string {
	text := []rune(notation.Print(c.Module.Semantics, e))
	if len(text) > maxQuoted {
		text = append(text[:maxQuoted], '…')
	}
	return string(text)
}

func (c *compiler) note(text string) { c.clause.Notes = union(c.clause.Notes, []string{text}) }

// condition translates what must be a condition on one state.
func (c *compiler) condition(b *logic.Expr) *logic.Expr {
	if b.Op() == logic.OpAlways && !b.Arg(0).Has(logic.Modal) {
		refuse("`%s` stands where a condition must; `always` takes only what comes right after it, so add brackets, as in always (p => O(a))", c.quote(b))
	}
	if b.Has(logic.Modal) {
		refuse("`%s` stands where a condition must, and a norm or a modality is none; use facts, comparisons and done(a) there, or write [a]A for what follows a step", c.quote(b))
	}
	if b.Has(logic.ReadsPast) && slices.Contains(slices.Collect(logic.Subexprs(core(b))), old(logic.Ref(logic.Now))) {
		refuse("`old(now)` would be the time of whichever step came last, related or not; keep the time that is meant, as in `var last: Time = 0 on login := now`")
	}
	return core(b)
}

func (c *compiler) stepCondition(g *logic.Expr) *logic.Expr {
	return c.condition(logic.New(logic.OpDone, g))
}

// when returns what comes into force if b holds. A condition waits for the next
// step if that must match one of its variables, or if it is renewed and reads the time.
func (c *compiler) when(b *logic.Expr, s scope, then func(scope) []Edge) []Edge {
	condition := c.condition(b)
	open := s.open.among(c.free(b))
	c.renewsOk = c.renewsOk || s.holds != nil && readsOk(condition)
	switch {
	case open == "" && (s.holds == nil || logic.Drift(condition) == logic.Steady):
		return only(condition, ByCondition, then(s.assuming(condition)))
	case condition.Present() && s.given == logic.True:
		s.given = b
	case condition.Present():
		s.given = logic.New(logic.OpAnd, s.given, b)
	case open != "":
		c.refuseOpen(open)
	case b.Op() == logic.OpAnd:
		return c.when(b.Arg(0), s, func(s scope) []Edge { return c.when(b.Arg(1), s, then) })
	default:
		refuse("`%s` speaks both of the last step and of the time of the next one; put the step in a box, as in [a](now > limit => A)", c.quote(b))
	}
	return then(s)
}

// each enters a forall.
func (c *compiler) each(e *logic.Expr, s scope) []Edge {
	x, body, s := c.openBinder(e, s, true)
	if !c.enumerated[c.closed(e)] {
		return c.enter(body, s)
	}
	s.open = s.open.without(c.position[x])
	edges := c.enter(body, s)
	for i := range edges {
		edges[i].Match = append([]*logic.Symbol{x}, edges[i].Match...)
	}
	return edges
}

// closed binds the variables of a formula, which are new each time that the clause is begun again.
func (c *compiler) closed(e *logic.Expr) *logic.Expr { return logic.Forall(c.list(c.free(e)), e) }

// let enters `let x = t in A`.
func (c *compiler) let(e *logic.Expr, s scope) []Edge {
	own, value, body := logic.LetOf(e)
	c.refuseOpen(s.open.among(c.free(value)))
	x, body, s := c.openBinder(logic.Bind(logic.OpForall, own, body), s, false)
	x.Name, x.As = own.Name, own.As
	s.open, s.local = s.open.without(c.position[x]), s.local.with(c.position[x])
	c.lets[x] = value
	if s.holds != nil && logic.Drift(value) != logic.Steady {
		c.note("`" + x.Name + "` is read anew at each step, so its value depends on when unrelated steps are logged")
	}
	edges := c.enter(body, s)
	for _, edge := range edges {
		for part := range logic.Subexprs(edge.Guard) {
			if part.Sort() == logic.Action && part.Mentions(x) && !value.Rigid() {
				refuse("`%s` is fixed after the step that `done` asks about; ask about that step outside the `let`", x.Name)
			}
		}
	}
	return giving(logic.Substitution{x: value}, edges)
}

// box enters [α]A.
func (c *compiler) box(e *logic.Expr, s scope, rounds []*logic.Expr) []Edge {
	α, after := bailout.Must(logic.Expand(e.Arg(0))), e.Arg(1)
	box := func(α, after *logic.Expr) *logic.Expr { return logic.New(logic.OpBox, α, after) }
	switch {
	case α.IsStep():
		return c.await(α, after, s)
	case α.Op() == logic.OpTest:
		return c.when(α.Arg(0), s, func(s scope) []Edge { return c.enterOnce(after, s, rounds) })
	case α.Op() == logic.OpSeq:
		return c.box(box(α.Arg(0), box(α.Arg(1), after)), s, rounds)
	case α.Op() == logic.OpChoice:
		return append(c.box(box(α.Arg(0), after), s, rounds), c.box(box(α.Arg(1), after), s, rounds)...)
	case α.Op() == logic.OpPick:
		_, body, s := c.openBinder(α, s, !c.inRound(after))
		return c.box(box(body, after), s, rounds)
	case α.Op() != logic.OpStar:
		refuse("`%s` %s", c.quote(e), advice(e))
	case slices.Contains(rounds, e):
		return nil
	case α.Arg(0).IsStep() && logic.Idle(c.stepCondition(α.Arg(0))) != logic.Never:
		// Unrelated steps go round it, as they do round an `always`.
		return c.renew(e, c.withoutOutcomes(α.Arg(0)), after, logic.False, s)
	}
	c.repetitions[e] = true
	rounds = append(slices.Clip(rounds), e)
	return append(c.enterOnce(after, s, rounds), c.box(box(α.Arg(0), e), s, rounds)...)
}

// await enters [g]A for a single step g.
func (c *compiler) await(g, after *logic.Expr, s scope) []Edge {
	if after == logic.True {
		return nil
	}
	inRound := c.inRound(after)
	return into(c.node(Watcher, logic.New(logic.OpBox, g, after), s, func(n *Node, s scope) {
		guard, cause := c.stepCondition(g), ByStep
		if g == logic.Any || inRound {
			cause = Inherited
		}
		c.hearMisses(n, g, after, s)
		if c.keepBindings && !s.inOr && !inRound {
			guard, s = c.openStep(guard, s)
		}
		c.on(n, s, guard, Starts, cause, func(s scope) []Edge { return c.enter(after, s) })
	}))
}

// inRound reports whether a step that has this after it lies beneath a *. What
// it matches is then forgotten, or each round would add to the variables.
func (c *compiler) inRound(after *logic.Expr) bool {
	for after.Op() == logic.OpBox && !c.repetitions[after] {
		after = after.Arg(1)
	}
	return c.repetitions[after]
}

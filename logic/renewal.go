package logic

import "slices"

// A round is one of the times that `always`, `unless`, `until` or a * puts its body in force.
// Unrelated steps make rounds too, and must change nothing. So a period does not start with each
// round, and a condition on the time is read at the time of the step that is judged.
type round struct {
	t      *translator
	again  bool    // it is not the first
	goesOn *Expr   // the step leads to another round
	holds  *Expr   // the conditions on the way from the top of the body
	timely *Expr   // those of them that time alone can change
	lets   []*Expr // for each binder on the way, innermost first, the term that it names, or nil

	memo map[[3]*Expr]*Expr
}

// rounds returns the core formulas for the first round of a body, and for each later one, while a condition holds.
func (t *translator) rounds(body, goesOn, while *Expr) (first, later *Expr) {
	if !body.Has(Data) && !while.Has(Data) {
		return t.formula(body), t.formula(body)
	}
	read := func(again bool) *Expr {
		r := round{t, again, goesOn, True, True, nil, map[[3]*Expr]*Expr{}}
		if while.Present() {
			r = r.assuming(while)
		}
		return t.formula(r.formula(body))
	}
	return read(false), read(true)
}

func (r round) assuming(condition *Expr) round {
	if r.holds = And(r.holds, r.inAnyRound(condition)); Drift(condition) != Steady {
		r.timely = And(r.timely, condition)
	}
	return r
}

// inAnyRound puts terms in place of the variables of `let`, whose values are those of one round.
func (r round) inAnyRound(e *Expr) *Expr {
	return mapLoose(e, func(v *Expr, depth int) *Expr {
		if i := v.head.Index - depth; i < len(r.lets) && r.lets[i] != nil {
			return Shift(r.lets[i], depth)
		}
		return v
	})
}

// when is `written => body`. A condition on the last step is an event, like a box, and renews nothing.
func (r round) when(written, body *Expr) *Expr {
	condition := r.t.formula(written)
	switch {
	case condition.Present() && Drift(condition) != Steady:
		return r.assuming(condition).formula(body)
	case condition.Present():
		return Implies(condition, r.t.formula(r.assuming(condition).formula(body)))
	case condition.Op() == OpAnd && Drift(condition) != Steady:
		return Implies(condition.args[0], r.when(condition.args[1], body))
	}
	return Implies(condition, r.t.formula(r.judged(body)))
}

// formula returns a part of the body as this round reads it. That is e itself if e has nothing to do with time.
func (r round) formula(e *Expr) *Expr {
	key := [3]*Expr{e, r.holds, r.timely}
	if r.memo[key] == nil {
		r.memo[key] = e
		if r.timely != True || e.Has(Periodic) || e.Has(Modal) && Drift(r.t.formula(e)) != Steady {
			r.memo[key] = r.read(e)
		}
	}
	return r.memo[key]
}

func (r round) read(e *Expr) *Expr {
	plain := func(i int) bool { return !e.args[i].Has(Modal) }
	switch op := e.Op(); {
	case !e.Has(Modal):
	case op == OpAnd:
		return e.Map(r.formula)
	case op == OpEndsOn:
		return e.With(r.formula(e.args[0]), e.args[1])
	case op == OpForall:
		return e.With(r.beneath().formula(e.args[0]))
	case op == OpLet:
		all, inner := e.args[0], r.beneath()
		named := all.args[0].args[0]
		inner.lets[0] = inner.inAnyRound(r.t.formula(named.args[1]))
		return all.With(all.args[0].With(named, inner.formula(all.args[0].args[1])))
	case op == OpImplies && plain(0):
		return r.when(e.args[0], e.args[1])
	case op == OpIte && plain(0):
		return And(r.when(e.args[0], e.args[1]), r.when(Not(e.args[0]), e.args[2]))
	case op == OpOr && (plain(0) || plain(1)):
		i := slices.IndexFunc(e.args, func(arg *Expr) bool { return !arg.Has(Modal) })
		return r.when(Not(e.args[i]), e.args[1-i])
	case op == OpBox && e.args[0].Op() == OpTest && !e.args[0].Has(Modal):
		return r.when(e.args[0].args[0], e.args[1])
	case op == OpFor: // the norm holds while it is renewed, and the period starts with the step that ends that
		norm := e.args[0]
		if norm.Op() == OpForbidden {
			norm = New(OpElse, norm, e.args[2])
		}
		return And(r.judged(norm), Implies(r.timely, Next(Or(And(r.goesOn, r.holds), r.t.formula(e)))))
	case op == OpAt || op == OpAfter || op == OpEvery:
		return Implies(And(r.timely, r.anew(Never)), r.t.formula(e))
	case !slices.ContainsFunc(Operands(OpOr, e), func(duty *Expr) bool { return duty.Op() != OpWithinTime && duty.Op() != OpBy }):
		met := Never
		for _, duty := range Operands(OpOr, e) {
			met = Or(met, r.t.pendingStep(duty.args[0]))
		}
		return Implies(And(r.timely, r.anew(met)), r.t.formula(e))
	}
	return r.judged(e)
}

func (r round) beneath() round {
	r.goesOn, r.holds, r.timely = Shift(r.goesOn, 1), Shift(r.holds, 1), Shift(r.timely, 1)
	r.lets, r.memo = append([]*Expr{nil}, r.lets...), map[[3]*Expr]*Expr{}
	for i, term := range r.lets {
		if term != nil {
			r.lets[i] = Shift(term, 1)
		}
	}
	return r
}

// anew says that a period starts in this round: its conditions have just become true, or the step has met its duty.
func (r round) anew(met *Expr) *Expr {
	if !r.again {
		return True
	}
	before := must(Old(r.holds))
	if Drift(r.holds)&Falls != 0 { // time may have made them false since the last state
		before = And(before, atStep(r.holds))
	}
	return Or(Not(before), met)
}

// judged returns e for just the steps at whose time the conditions hold.
func (r round) judged(e *Expr) *Expr {
	if r.timely == True {
		return e
	}
	if !e.Has(Modal) {
		return Implies(r.timely, r.t.formula(e))
	}
	judged := atStep(r.timely)
	if ReadsWindow(r.timely) {
		// No state says what a window holds just before a step that takes time.
		judged = And(judged, Instantly())
	}
	return narrowed(r.t.formula(e), judged, r.timely, func(condition *Expr, _ int) *Expr { return condition })
}

// atStep restates a condition for a successor, at the time of the step to it.
func atStep(condition *Expr) *Expr {
	return replace(must(Old(condition)), must(Old(Ref(Now))), Ref(Now))
}

// renewed translates `always`, `unless`, `until` and [g*], given the fixpoint that each is when all rounds are alike.
// A round is the last once stops holds, or once its step is one of which goesOn is false.
func (t *translator) renewed(body, goesOn, stops *Expr, fixpoint func(body, goesOn *Expr) *Expr) *Expr {
	first, later := t.rounds(body, goesOn, Not(stops))
	if stops.Present() && Drift(stops) == Rises {
		goesOn = And(goesOn, Not(atStep(stops)))
	}
	if first == later {
		return fixpoint(later, goesOn)
	}
	return Or(stops, And(first, Next(Implies(goesOn, fixpoint(later, goesOn)))))
}

// Idle returns what a core condition says of a step in which nothing is done.
func Idle(condition *Expr) *Expr {
	if !condition.Has(ReadsStep) {
		return condition
	}
	return Replace(condition, func(e *Expr, args []*Expr) *Expr {
		if e.Op() == OpContains || e.Op() == OpExactly {
			return Truth(len(args) == 0)
		}
		return Rebuild(e, args)
	})
}

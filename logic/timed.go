package logic

import "slices"

// A model has no state for the instant at which a period ends. So what comes into force at
// that instant is said of the state before it, and only of the steps that come after it.

// An end is when a period is over.
type end struct {
	Moment
	late *Expr // the step into this state comes after it
}

// frozen names a value that is read once: forall x. x = value => body.
func frozen(name string, value *Expr, body func(x *Expr) *Expr) *Expr {
	x := &Symbol{Name: name, Kind: Witness, Sort: value.sort}
	return Bind(OpForall, x, Implies(New(OpEqual, Ref(x), value), body(Ref(x))))
}

// ending names the end of a period that starts now. A last day is named by
// `value = x`, this way round, so that [cameIntoForce] knows which `today` the days are counted from.
func ending(p Period, early bool, body func(end) *Expr) *Expr {
	c, now := p.Calendar, Ref(Now)
	at := p.End(p.Start(c.At(now)))
	if !p.EndsWithDay() {
		x := &Symbol{Name: "deadline", Kind: Witness, Sort: Real}
		late := New(OpLess, Ref(x), now)
		if early {
			late = Not(New(OpLess, now, Ref(x)))
		}
		return Bind(OpForall, x, Implies(New(OpEqual, Ref(x), at.Instant), body(end{c.At(Ref(x)), late})))
	}
	x := &Symbol{Name: "last_day", Kind: Witness, Sort: Int, As: Date}
	named, over := New(OpEqual, at.Day, Ref(x)), end{Moment{c.Apply(Midnight, plus(Ref(x), 1)), Ref(x)}, New(OpLess, Ref(x), c.Today())}
	if p.Unit == UpToDay {
		named = New(OpEqual, Ref(x), at.Day)
	}
	return Bind(OpForall, x, Implies(named, body(over)))
}

// repeated is nu Z. body(Z).
func repeated(body func(z *Expr) *Expr) *Expr {
	z := &Symbol{Name: "Z", Kind: Parameter, Sort: Bool}
	return Bind(OpNu, z, body(Ref(z)))
}

// timed translates a norm with a period. Once the period pauses, it says no more.
func (t *translator) timed(e *Expr) *Expr {
	norm, p, reparation := e.args[0], PeriodOf(e), t.formula(e.args[2])
	var names []*Symbol
	var values []*Expr
	done := t.pendingStep(norm.With(FixTime(norm.args[0], func(term *Expr) *Expr {
		names, values = append(names, &Symbol{Name: "x", Kind: Witness, Sort: term.sort}), append(values, term)
		return Ref(names[len(names)-1])
	})))
	paused := Not(p.While)
	formula := ending(p, false, func(over end) *Expr {
		late := over.late
		return repeated(func(z *Expr) *Expr {
			switch norm.Op() {
			case OpObliged:
				return And(CanMeet(Or(done, paused), late), Next(Implies(late, Not(Ok))), cameIntoForce(reparation, over), Next(Or(late, done, paused, z)))
			case OpForbidden:
				return Next(Or(late, And(Implies(done, And(Not(Ok), reparation)), Or(paused, z))))
			}
			return And(Possibly(And(done, Ok, Instantly())), Next(Or(late, paused, z)))
		})
	})
	for i, x := range names {
		formula = Bind(OpForall, x, Implies(New(OpEqual, Ref(x), values[i]), formula))
	}
	return Or(paused, formula)
}

// triggered translates [at T]A, [after D]A and [every D from d to e]A.
func (t *translator) triggered(e *Expr) *Expr {
	p, body := PeriodOf(e), t.formula(e.args[0])
	at := func(over end) *Expr {
		return repeated(func(z *Expr) *Expr { return And(cameIntoForce(body, over), Next(Or(over.late, z))) })
	}
	if e.Op() != OpEvery {
		return ending(p, true, at)
	}
	c, n := p.Calendar, &Symbol{Name: "n", Kind: Witness, Sort: Int}
	first, last := DatesOf(e)
	date := New(OpAdd, first, New(OpMul, p.Length, Ref(n)))
	if p.Unit == Months {
		date = c.Apply(AddMonths, first, New(OpMul, p.Length, Ref(n)))
	}
	wanted := And(Not(New(OpLess, Ref(n), Integer(0))), Not(New(OpLess, date, c.Today())))
	if last != nil {
		wanted = And(wanted, Not(New(OpLess, last, date)))
	}
	return Bind(OpForall, n, Implies(wanted, frozen("date", date, func(day *Expr) *Expr {
		return at(end{Moment{c.Apply(Midnight, day), day}, Not(New(OpLess, c.Today(), day))})
	})))
}

// cameIntoForce says of each step after the end of a period what a core formula, in force
// from that end on, says of it. What the formula offers is past by then.
func cameIntoForce(a *Expr, over end) *Expr {
	return narrowed(a, over.late, Never, func(condition *Expr, depth int) *Expr {
		if condition.Op() == OpEqual && condition.args[1] == Bound(0, Int) {
			condition = underBinders(condition, func(e *Expr, _ int) *Expr {
				if s := e.Symbol(); e.Op() == OpRef && s.Calendar != nil && s.Function == DayOf && e.args[0] == Ref(Now) {
					return Shift(over.Day, depth)
				}
				return nil
			})
		}
		return replace(condition, Ref(Now), Shift(over.Instant, depth))
	})
}

// narrowed returns a core formula that makes its demands only of the next steps that make
// judged true, and its offers only where offered holds. Its conditions on the present state go through read.
func narrowed(a, judged, offered *Expr, read func(condition *Expr, depth int) *Expr) *Expr {
	memo := map[placed]*Expr{}
	var walk func(e *Expr, depth int) *Expr
	walk = func(e *Expr, depth int) *Expr {
		here := placed{e, depth}
		if memo[here] != nil {
			return memo[here]
		}
		memo[here] = Truth(e.Op() == OpNu) // for a fixpoint that comes back with no step between
		either, none := e.Negated(OpAnd), e.Negated(OpForall)
		switch {
		case e.Op() == OpAnd:
			memo[here] = And(walk(e.args[0], depth), walk(e.args[1], depth))
		case either != nil:
			memo[here] = Or(walk(Not(either.args[0]), depth), walk(Not(either.args[1]), depth))
		case e.Op() == OpForall:
			memo[here] = Rebuild(e, []*Expr{walk(e.args[0], depth+1)})
		case none != nil:
			memo[here] = Not(Rebuild(none, []*Expr{Not(walk(Not(none.args[0]), depth+1))}))
		case !e.Has(Modal) && e.Op() == OpNot:
			memo[here] = Not(read(e.args[0], depth))
		case !e.Has(Modal):
			memo[here] = read(e, depth)
		case e.Op() == OpNext:
			memo[here] = Next(Implies(Shift(judged, depth), e.args[0]))
		case e.Negated(OpNext) != nil:
			memo[here] = Implies(Shift(offered, depth), e)
		case e.Op() == OpNu && depth < maxUnguarded:
			memo[here] = walk(Unfold(e), depth)
		case e.Negated(OpNu) != nil && depth < maxUnguarded:
			memo[here] = walk(Not(Unfold(e.args[0])), depth)
		default:
			refuse("what comes into force between two steps depends on its form, so it cannot be a parameter or the variable of a fixpoint")
		}
		return memo[here]
	}
	return must(Translate(walk(a, 0)))
}

// maxUnguarded bounds the quantifiers that narrowed passes, since a fixpoint may go round one with no step between.
const maxUnguarded = 1000

// CanMeet says that a duty can still be met in time: mu Y. <any>(ok and !late and (done or Y)).
func CanMeet(done, late *Expr) *Expr {
	return Not(New(OpNu, Not(Possibly(And(Ok, Not(Shift(late, 1)), Or(Shift(done, 1), Not(Recur(0))))))))
}

// Instantly says that the step into this state took no time.
func Instantly() *Expr { return New(OpEqual, must(Old(Ref(Now))), Ref(Now)) }

// overdue reports whether a core formula says only that a step after some times is a violation.
func overdue(e *Expr) bool {
	parts := Operands(OpAnd, Not(e))
	late := func(part *Expr) bool {
		if part.Op() == OpNot {
			part = part.args[0]
		}
		isEnd := func(term *Expr) bool { return term.Op() == OpBound }
		return part.Op() == OpLess && slices.ContainsFunc(part.args, isEnd) && part.Mentions(Now)
	}
	return len(parts) > 1 && parts[len(parts)-1] == Ok && !slices.ContainsFunc(parts[:len(parts)-1], func(part *Expr) bool { return !late(part) })
}

// endsOn translates `a ends on g`, where a is core: nothing that a demands of
// every successor is demanded of one that g reaches, unless that is a deadline
// which ran out before the step.
func (t *translator) endsOn(a, g *Expr) *Expr {
	type visit struct {
		placed
		positive bool
	}
	ended, memo := t.done(g), map[visit]*Expr{}
	var walk func(e *Expr, depth int, positive bool) *Expr
	walk = func(e *Expr, depth int, positive bool) *Expr {
		here := visit{placed{e, depth}, positive}
		if !e.Has(Modal) || e.Op() == OpRecur {
			return e
		}
		if memo[here] != nil {
			return memo[here]
		}
		switch e.Op() {
		case OpNot:
			memo[here] = Not(walk(e.args[0], depth, !positive))
		case OpAnd:
			memo[here] = And(walk(e.args[0], depth, positive), walk(e.args[1], depth, positive))
		case OpNu, OpForall:
			memo[here] = e.With(walk(e.args[0], depth+1, positive))
		case OpNext:
			after := walk(e.args[0], depth, positive)
			if positive && !overdue(after) {
				after = Or(Shift(ended, depth), after)
			}
			memo[here] = Next(after)
		default:
			refuse("`ends on` depends on the form of what it ends, so that cannot hold a parameter")
		}
		return memo[here]
	}
	return t.formula(walk(a, 0, true))
}

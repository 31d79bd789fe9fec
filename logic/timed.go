package logic

// timed translates the forms that last until some time. That time is read once,
// where the norm comes into force, and held in a bound variable:
//
//	forall d. d = time => nu Z. …
func (t *translator) timed(e *Expr) *Expr {
	norm, period := e.args[0], PeriodOf(e)
	end := period.End(period.Start(period.Calendar.At(Ref(Now)))).Instant
	if op := e.Op(); op == OpAt || op == OpAfter || op == OpEvery {
		return New(OpNu, Next(And(Shift(t.formula(norm), 1), Recur(0)))) // TODO(lead): not the translation
	}
	// From here on, Z is variable 0 and d is variable 1.
	done, z := Shift(t.pendingStep(norm), 2), Recur(0)
	reparation := Shift(t.formula(e.args[2]), 2)
	late := New(OpLess, Bound(1, Real), Ref(Now))
	var body *Expr
	switch norm.Op() {
	case OpObliged:
		body = And(CanMeet(done, late), Next(Implies(late, Not(Ok))), Next(And(Implies(late, reparation), Or(late, done, z))))
	case OpForbidden:
		body = Next(Or(late, And(Implies(done, And(Not(Ok), reparation)), z)))
	default:
		body = And(Possibly(And(done, Ok, Instantly())), Next(Or(late, z)))
	}
	frozen := Implies(New(OpEqual, Bound(0, Real), Shift(end, 1)), New(OpNu, body))
	return must(MakeNamed("deadline", Head{Op: OpForall, Sort: Real}, frozen))
}

// CanMeet says that a duty can still be met in time: mu Y. <any>(ok and !late and (done or Y)).
func CanMeet(done, late *Expr) *Expr {
	return Not(New(OpNu, Not(Possibly(And(Ok, Not(Shift(late, 1)), Or(Shift(done, 1), Not(Recur(0))))))))
}

// Instantly says that the step into this state took no time.
func Instantly() *Expr { return New(OpEqual, must(Old(Ref(Now))), Ref(Now)) }

// overdue reports whether a core formula is the one by which timed marks a late step.
func overdue(e *Expr) bool {
	if e.Op() != OpNot || e.args[0].Op() != OpAnd {
		return false
	}
	late := e.args[0].args[0]
	return e.args[0].args[1] == Ok && late.Op() == OpLess && late.args[0].Op() == OpBound && late.args[1] == Ref(Now)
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

package logic

// separately is the Text of the Period of a duty that needs a step of its own.
const separately = "separately"

// PeriodHead returns the head of a Period. A duty that is separate needs a step of its own.
func (c *Calendar) PeriodHead(unit Unit, separate bool) Head {
	head := Head{Op: OpPeriod, Index: int(unit), Symbol: c.symbols[DayOf]}
	if separate {
		head.Text = separately
	}
	return head
}

// PeriodOf returns the period of a WithinTime, By, For, At, After or Every that has a translation.
func PeriodOf(e *Expr) Period {
	period, t := e.args[1], new(translator)
	if period.Op() != OpPeriod {
		refuse("this deadline was written before periods were counted by a calendar")
	}
	p := Period{Calendar: period.Symbol().Calendar, Unit: Unit(period.head.Index), Length: t.formula(period.args[0]), While: t.formula(period.args[1])}
	p.Rolls = p.Calendar.Rolls && p.EndsWithDay() && (e.Op() == OpWithinTime || e.Op() == OpBy)
	return p
}

// Separately reports whether a WithinTime or a By is marked `separately`.
func Separately(e *Expr) bool { return e.args[1].head.Text == separately }

// DatesOf returns the first day of an Every, and the day after which it stops, or nil. Both are core.
func DatesOf(e *Expr) (first, last *Expr) {
	t := new(translator)
	if len(e.args) > 3 {
		last = t.formula(e.args[3])
	}
	return t.formula(e.args[2]), last
}

// LetOf takes `let x = value in body` apart. The x is a new witness, and the value is core.
func LetOf(e *Expr) (x *Symbol, value, body *Expr) {
	x = e.args[0].Variable()
	opened := Open(e.args[0], Ref(x))
	return x, new(translator).formula(opened.args[0].args[1]), opened.args[1]
}

// isLet reports whether e has the form `forall x. x = value => body`.
func isLet(e *Expr) bool {
	if e.Op() != OpForall || e.args[0].Op() != OpImplies || e.args[0].args[0].Op() != OpEqual {
		return false
	}
	x, value := e.args[0].args[0].args[0], e.args[0].args[0].args[1]
	if x.Op() == OpDate {
		x = x.args[0]
	}
	return x.Op() == OpBound && x.head.Index == 0 && !value.Has(Modal)
}

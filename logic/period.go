package logic

// A Unit says how the length of a period is counted.
type Unit uint8

// The units. With the last two, the length of a period is its end.
const (
	Seconds Unit = iota
	BusinessSeconds
	Days
	BusinessDays
	Months
	UpToInstant
	UpToDay
)

// A Period is what follows `within`, `for`, `by`, `after` or `at`. Its terms are core.
type Period struct {
	Calendar *Calendar
	Unit     Unit
	Length   *Expr
	While    *Expr // only time in which this holds counts; True if the period never pauses
	Rolls    bool  // a last day that is no workday gives way to the next one that is
}

// A Moment is where a period starts: an instant, and the day from which days are counted.
type Moment struct{ Instant, Day *Expr }

// At returns the moment of an instant.
func (c *Calendar) At(instant *Expr) Moment { return Moment{instant, c.Apply(DayOf, instant)} }

// EndsWithDay reports whether the period lasts through a whole last day. A step
// at its [Period.End], which is the midnight after that day, is then too late.
func (p Period) EndsWithDay() bool {
	return p.Unit != Seconds && p.Unit != BusinessSeconds && p.Unit != UpToInstant
}

// Start returns what the period must know of the moment at which it starts, or nil if its end is fixed.
func (p Period) Start(at Moment) *Expr {
	switch {
	case p.Unit == UpToInstant || p.Unit == UpToDay:
		return nil
	case p.EndsWithDay():
		return at.Day
	}
	return at.Instant
}

// End returns the moment at which the period ends, given its [Period.Start].
// After a last day, days are counted from that day and not from the next.
func (p Period) End(start *Expr) Moment {
	c, last := p.Calendar, p.Length
	switch p.Unit {
	case UpToInstant:
		return c.At(p.Length)
	case Seconds:
		return c.At(New(OpAdd, start, p.Length))
	case BusinessSeconds:
		end := c.Apply(OpenFor, New(OpAdd, c.Apply(Opening, start), p.Length))
		return c.At(unlessEmpty(p.Length, start, end))
	case Days:
		last = New(OpAdd, start, p.Length)
	case BusinessDays:
		last = unlessEmpty(p.Length, start, c.Apply(Workday, plus(New(OpAdd, c.Apply(Workdays, plus(start, 1)), p.Length), -1)))
	case Months:
		last = c.Apply(AddMonths, start, p.Length)
	}
	if p.Rolls {
		last = c.Apply(Workday, c.Apply(Workdays, last))
	}
	return Moment{c.Apply(Midnight, plus(last, 1)), last}
}

// Spent returns how much of a period that can pause has been counted, from its start up to a moment.
func (p Period) Spent(start *Expr, at Moment) *Expr {
	c := p.Calendar
	switch p.Unit {
	case BusinessSeconds:
		return New(OpSub, c.Apply(Opening, at.Instant), c.Apply(Opening, start))
	case Days:
		return New(OpSub, p.Resumed(start, at), start)
	case BusinessDays:
		return New(OpSub, c.Apply(Workdays, plus(p.Resumed(start, at), 1)), c.Apply(Workdays, plus(start, 1)))
	}
	return New(OpSub, at.Instant, start)
}

// Resumed returns the start of what is left of a paused period, if it goes on
// at a moment. That moment's day still counts, unless it is the first.
func (p Period) Resumed(start *Expr, at Moment) *Expr {
	if !p.EndsWithDay() {
		return at.Instant
	}
	return Ite(New(OpLess, start, at.Day), plus(at.Day, -1), start)
}

// unlessEmpty is the end of a period, or its start if it has no length.
func unlessEmpty(length, start, end *Expr) *Expr {
	if length.Op() == OpNumber && length.Number().Sign() > 0 {
		return end
	}
	return Ite(New(OpLess, Integer(0), length), end, start)
}

func plus(term *Expr, n int64) *Expr { return New(OpAdd, term, Integer(n)) }

package logic

// An Aggregate is what a term of history makes of its occurrences. Of none, it is 0.
type Aggregate string

// The aggregates.
const (
	Count Aggregate = "count"
	Sum   Aggregate = "sum"
	Min   Aggregate = "min"
	Max   Aggregate = "max"
)

// A Window says which occurrences count, among those up to and including the step into the present state.
type Window uint8

// The windows.
const (
	Ever       Window = iota // since the contract began
	InLast                   // those from which the Period would still be running
	InThis                   // those of the present Unit
	InPrevious               // those of the Unit before it
	Since                    // those after the latest step that matches Since
)

// A History describes the hidden variable for a term such as sum(x for pay(i, ?x) in last 12 months).
type History struct {
	Variable  *Symbol
	Params    []*Symbol // witnesses for the free variables of the term, which are the arguments of Variable
	Aggregate Aggregate
	Update    // the step that occurs, and what each occurrence contributes, read as in an update

	Window   Window
	Calendar *Calendar
	Period   Period
	Unit     CalendarUnit
	Since    *Expr
}

// Occurrences returns the ways for a step to hold an occurrence. Each Value is what it contributes.
func (h *History) Occurrences() []Effect {
	return (&Kept{Variable: h.Variable, Params: h.Params, Updates: []Update{h.Update}}).Effects()
}

// Reset returns the core condition for a step to empty the window, its own occurrences included.
func (h *History) Reset() *Expr {
	if h.Window != Since {
		return Never
	}
	return new(translator).done(h.Since)
}

// Number returns the number of the Unit in which a day lies.
func (h *History) Number(day *Expr) *Expr { return h.Calendar.Number(h.Unit, day) }

// Leaves returns the end of the window InLast for an occurrence at an instant. A
// negative length counts as none, or no occurrence could be in the window at its own step.
func (h *History) Leaves(instant *Expr) *Expr {
	p := h.Period
	p.Length = unlessEmpty(p.Length, Integer(0), p.Length)
	return p.End(p.Start(h.Calendar.At(instant))).Instant
}

// Left says of the present state that an occurrence at an instant has left the window InLast.
func (h *History) Left(instant *Expr) *Expr {
	end := h.Leaves(instant)
	if h.Period.EndsWithDay() {
		return Not(New(OpLess, Ref(Now), end))
	}
	return New(OpLess, end, Ref(Now))
}

// Extreme returns the lesser of two terms for Min, and the greater for Max.
func Extreme(which Aggregate, a, b *Expr) *Expr {
	if which == Min {
		return New(OpIte, New(OpLess, b, a), b, a)
	}
	return New(OpIte, New(OpLess, a, b), b, a)
}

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

// Left says of the present state that an occurrence at an instant has left the window InLast.
func (h *History) Left(instant *Expr) *Expr {
	end := h.Period.End(h.Period.Start(h.Calendar.At(instant))).Instant
	if h.Period.EndsWithDay() {
		return Not(New(OpLess, Ref(Now), end))
	}
	return New(OpLess, end, Ref(Now))
}

// Oldest returns the variable that the laws of a Count InLast need: a time that is
// no later than any occurrence in the window. No formula mentions it.
func (h *History) Oldest() *Kept {
	x := &Symbol{Name: "oldest of " + h.Variable.Name, Kind: Variable, Sort: Real, As: Time, Params: h.Variable.Params, History: h}
	first := New(OpWhere, h.Step, New(OpEqual, must(Old(h.of(h.Variable))), Integer(0)))
	return &Kept{Variable: x, Params: h.Params, Initial: Integer(0), Updates: []Update{{h.Pattern, first, Ref(Now)}}}
}

func (h *History) of(variable *Symbol) *Expr { return Ref(variable, Refs(h.Params)...) }

// Companions are the other hidden variables that a history's law reads, applied to its Params.
type Companions struct {
	Count   *Expr // the same history as a Count; needed for Min and Max, and InLast
	Present *Expr // the same history InThis; needed for InPrevious
	Oldest  *Expr // the [History.Oldest] of Count; needed for InLast
}

// Kept returns the variable as one that updates keep, and its law. InLast, the
// updates are right only while no occurrence leaves the window, and the law allows for that.
func (h *History) Kept(with Companions) (*Kept, Law) {
	k := &Kept{Variable: h.Variable, Params: h.Params, Initial: Integer(0), Updates: h.updates(with)}
	law, value := k.Law(), k.Target()
	bounds := True
	if h.Aggregate == Count {
		bounds = Not(New(OpLess, value, k.Initial))
	} else if with.Count != nil {
		bounds = Implies(Equal(with.Count, Integer(0)), Equal(value, k.Initial))
	}
	if h.Window == InLast {
		all := Or(Equal(must(Old(with.Count)), Integer(0)), Equal(must(Old(Ref(Now))), Ref(Now)), Not(h.Left(must(Old(with.Oldest)))))
		if h.Aggregate == Count {
			none := True
			for _, e := range h.Occurrences() {
				none = And(none, e.fewerThan(1))
			}
			bounds = And(bounds, Implies(none, Not(New(OpLess, must(Old(value)), value))), Or(Equal(value, k.Initial), Not(New(OpLess, Ref(Now), with.Oldest))))
		}
		law.Formula = forEach(h.Params, Implies(all, h.opened(law.Formula)))
		law.Complete = And(law.Complete, forEach(h.Params, all))
	}
	law.Formula = And(law.Formula, Forall(h.Params, bounds))
	return k, law
}

// opened undoes forEach over the Params.
func (h *History) opened(formula *Expr) *Expr {
	for _, x := range h.Params {
		formula = Open(formula, Ref(x))
	}
	return formula
}

func (h *History) updates(with Companions) (updates []Update) {
	zero, value, moved := Integer(0), h.of(h.Variable), Never
	if h.Window == InThis || h.Window == InPrevious {
		present := h.Number(h.Calendar.Today())
		before := must(Old(present))
		moved = Not(Equal(before, present))
		updates = append(updates, Update{Step: New(OpWhere, Any, moved), Value: zero})
		if h.Window == InPrevious {
			return append(updates, Update{Step: New(OpWhere, Any, Equal(plus(before, 1), present)), Value: with.Present})
		}
	}
	next := New(OpAdd, value, h.Value)
	if h.Aggregate == Min || h.Aggregate == Max {
		empty := Or(moved, Equal(must(Old(with.Count)), zero))
		updates = append(updates, Update{h.Pattern, New(OpWhere, h.Step, empty), h.Value})
		next = Extreme(h.Aggregate, value, h.Value)
	}
	updates = append(updates, Update{h.Pattern, h.Step, next})
	if h.Window == Since {
		updates = append(updates, Update{Step: New(OpWhere, Any, h.Reset()), Value: zero})
	}
	return updates
}

// Extreme returns the lesser of two terms for Min, and the greater for Max.
func Extreme(which Aggregate, a, b *Expr) *Expr {
	if which == Min {
		return New(OpIte, New(OpLess, b, a), b, a)
	}
	return New(OpIte, New(OpLess, a, b), b, a)
}

package logic

// Companions are the other hidden variables that a history's law reads, applied to its Params.
type Companions struct {
	Count          *Expr // the same history as a Count; needed for Min and Max, and InLast
	Present        *Expr // the same history InThis; needed for InPrevious
	Oldest, Newest *Expr // the [History.Times] of Count; needed for InLast
}

// Times returns two variables between whose values lie the times of the occurrences
// in the window of a Count InLast. The second is that of the latest. Only laws mention them.
func (h *History) Times() [2]*Kept {
	time := func(name string, step *Expr) *Kept {
		x := &Symbol{Name: name + h.Variable.Name, Kind: Variable, Sort: Real, As: Time, Params: h.Variable.Params, History: h, ShownIn: h.Calendar}
		return &Kept{Variable: x, Params: h.Params, Initial: Integer(0), Updates: []Update{{h.Pattern, step, Ref(Now)}}}
	}
	return [2]*Kept{time("oldest of ", New(OpWhere, h.Step, isZero(previous(h.value())))), time("newest of ", h.Step)}
}

func (h *History) value() *Expr { return Ref(h.Variable, Refs(h.Params)...) }

func previous(term *Expr) *Expr { return must(Old(term)) }

func isZero(term *Expr) *Expr { return Equal(term, Integer(0)) }

func atMost(a, b *Expr) *Expr { return Not(New(OpLess, b, a)) }

// Kept returns the variable as one that updates keep, and its law. InLast, the
// updates are right only while no occurrence leaves the window, and the law allows for that.
func (h *History) Kept(with Companions) (*Kept, Law) {
	k := &Kept{Variable: h.Variable, Params: h.Params, Initial: Integer(0), Updates: h.updates(with)}
	law := Law{Name: h.Variable.Name, Kind: Evolution, Complete: True}
	var step *Expr
	if h.picks() {
		step = h.extremeLaw(with)
	} else {
		law = k.Law()
		step = law.Formula
		for _, x := range h.Params {
			step = Open(step, Ref(x))
		}
	}
	if h.Window == InLast {
		count, gone := previous(with.Count), h.Left(previous(with.Newest))
		allStay := Or(isZero(count), Equal(previous(Ref(Now)), Ref(Now)), Not(h.Left(previous(with.Oldest))), And(Equal(count, Integer(1)), Not(gone)))
		step = Implies(allStay, step)
		law.Complete = And(law.Complete, Forall(h.Params, Or(allStay, And(gone, h.none()))))
	}
	law.Formula = And(Forall(h.Params, step), Forall(h.Params, h.bounds(with)))
	return k, law
}

// picks reports whether the value is that of one of the occurrences.
func (h *History) picks() bool {
	return (h.Aggregate == Min || h.Aggregate == Max) && h.Window != InPrevious
}

// each says that a condition holds of what each occurrence in the step contributes.
func (h *History) each(holds func(value *Expr) *Expr) *Expr {
	all := True
	for _, e := range h.Occurrences() {
		condition, variables, values := e.matches(1)
		all = And(all, forEach(variables, Implies(condition, holds(values[0]))))
	}
	return all
}

// NeverNegative says that the step contributes no amount whose leaving the window would raise the value.
func (h *History) NeverNegative() *Expr {
	if h.Aggregate != Sum && h.Aggregate != Max || h.Window != InLast && h.Window != InThis {
		return True
	}
	return Forall(h.Params, h.each(func(value *Expr) *Expr { return atMost(Integer(0), value) }))
}

func (h *History) none() *Expr { return h.each(func(*Expr) *Expr { return Never }) }

// moved says that the step has led into another instance of the Unit.
func (h *History) moved() *Expr {
	if h.Window != InThis && h.Window != InPrevious {
		return Never
	}
	present := h.Number(h.Calendar.Today())
	return Not(Equal(previous(present), present))
}

// extremeLaw says that the value is the least or the greatest of the one before and those of the step.
func (h *History) extremeLaw(with Companions) *Expr {
	value, empty := h.value(), Or(h.moved(), isZero(previous(with.Count)))
	bounded := func(other *Expr) *Expr {
		if h.Aggregate == Min {
			return atMost(value, other)
		}
		return atMost(other, value)
	}
	isNew := Not(h.each(func(other *Expr) *Expr { return Not(Equal(value, other)) }))
	attained := Or(isNew, And(Not(empty), Equal(value, previous(value))), And(empty, h.none(), isZero(value)))
	return Or(h.Reset(), And(h.each(bounded), Or(empty, bounded(previous(value))), attained))
}

// bounds holds however many occurrences the step has, and whichever leave the window.
func (h *History) bounds(with Companions) *Expr {
	value := h.value()
	bounds := Implies(h.Reset(), isZero(value))
	switch {
	case h.Aggregate != Count && with.Count != nil:
		return And(bounds, Implies(isZero(with.Count), isZero(value)))
	case h.Aggregate != Count:
		return bounds
	}
	bounds = And(bounds, atMost(Integer(0), value))
	if h.Window != InPrevious {
		bounds = And(bounds, Or(h.none(), h.Reset(), Not(isZero(value))))
	}
	if h.Window == InLast {
		lasts := Not(h.Left(with.Newest))
		bounds = And(bounds,
			Implies(h.none(), And(atMost(value, previous(value)), Or(isZero(previous(value)), Not(lasts), Not(isZero(value))))),
			Or(isZero(value), And(atMost(with.Oldest, with.Newest), atMost(with.Newest, Ref(Now)), lasts)))
	}
	return bounds
}

func (h *History) updates(with Companions) (updates []Update) {
	zero, moved := Integer(0), h.moved()
	if moved != Never {
		updates = append(updates, Update{Step: New(OpWhere, Any, moved), Value: zero})
	}
	if h.Window == InPrevious {
		present := h.Number(h.Calendar.Today())
		return append(updates, Update{Step: New(OpWhere, Any, Equal(plus(previous(present), 1), present)), Value: with.Present})
	}
	next := New(OpAdd, h.value(), h.Value)
	if h.picks() {
		updates = append(updates, Update{h.Pattern, New(OpWhere, h.Step, Or(moved, isZero(previous(with.Count)))), h.Value})
		next = Extreme(h.Aggregate, h.value(), h.Value)
	}
	updates = append(updates, Update{h.Pattern, h.Step, next})
	if h.Window == Since {
		updates = append(updates, Update{Step: New(OpWhere, Any, h.Reset()), Value: zero})
	}
	return updates
}

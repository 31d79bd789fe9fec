package evolution

import "github.com/clprove/clprove/logic"

type history struct{ *logic.History }

// Companions are the other hidden variables that a history's law reads, applied to its Params.
type Companions struct {
	Count          *logic.Expr // the same history as a Count; needed for Min and Max, and InLast
	Present        *logic.Expr // the same history InThis; needed for InPrevious
	Oldest, Newest *logic.Expr // the [Times] of Count; needed for InLast
}

// Times returns two variables between whose values lie the times of the occurrences
// in the window of a Count InLast. The second is that of the latest. Only laws mention them.
func Times(of *logic.History) [2]*logic.Kept {
	h := history{of}
	time := func(name string, step *logic.Expr) *logic.Kept {
		x := &logic.Symbol{Name: name + h.Variable.Name, Kind: logic.Variable, Sort: logic.Real, As: logic.Time, Params: h.Variable.Params, History: of, ShownIn: h.Calendar}
		return &logic.Kept{Variable: x, Params: h.Params, Initial: logic.Integer(0), Updates: []logic.Update{{Pattern: h.Pattern, Step: step, Value: logic.Ref(logic.Now)}}}
	}
	return [2]*logic.Kept{time("oldest of ", logic.New(logic.OpWhere, h.Step, isZero(previous(h.value())))), time("newest of ", h.Step)}
}

func (h history) value() *logic.Expr { return logic.Ref(h.Variable, logic.Refs(h.Params)...) }

func isZero(term *logic.Expr) *logic.Expr { return logic.Equal(term, logic.Integer(0)) }

func atMost(a, b *logic.Expr) *logic.Expr { return logic.Not(logic.New(logic.OpLess, b, a)) }

// OfHistory returns the variable as one that updates keep, and its law. InLast, the
// updates are right only while no occurrence leaves the window, and the law allows for that.
func OfHistory(of *logic.History, with Companions) (*logic.Kept, logic.Law) {
	h := history{of}
	k := &logic.Kept{Variable: h.Variable, Params: h.Params, Initial: logic.Integer(0), Updates: h.updates(with)}
	law := logic.Law{Name: h.Variable.Name, Kind: logic.Evolution, Complete: logic.True}
	var step *logic.Expr
	if h.picks() {
		step = h.extremeLaw(with)
	} else {
		law = Law(k)
		step = law.Formula
		for _, x := range h.Params {
			step = logic.Open(step, logic.Ref(x))
		}
	}
	if h.Window == logic.InLast {
		count, gone := previous(with.Count), h.Left(previous(with.Newest))
		allStay := logic.Or(isZero(count), logic.Equal(previous(logic.Ref(logic.Now)), logic.Ref(logic.Now)), logic.Not(h.Left(previous(with.Oldest))), logic.And(logic.Equal(count, logic.Integer(1)), logic.Not(gone)))
		step = logic.Implies(allStay, step)
		law.Complete = logic.And(law.Complete, logic.Forall(h.Params, logic.Or(allStay, logic.And(gone, h.none()))))
	}
	law.Formula = logic.And(logic.Forall(h.Params, step), logic.Forall(h.Params, h.bounds(with)))
	return k, law
}

// picks reports whether the value is that of one of the occurrences.
func (h history) picks() bool {
	return (h.Aggregate == logic.Min || h.Aggregate == logic.Max) && h.Window != logic.InPrevious
}

// each says that a condition holds of what each occurrence in the step contributes.
func (h history) each(holds func(value *logic.Expr) *logic.Expr) *logic.Expr {
	all := logic.True
	for _, e := range h.Occurrences() {
		condition, variables, values := matches(e, 1)
		all = logic.And(all, forEach(variables, logic.Implies(condition, holds(values[0]))))
	}
	return all
}

// NeverNegative says that the step contributes no amount whose leaving the window would raise the value.
func NeverNegative(of *logic.History) *logic.Expr {
	h := history{of}
	if h.Aggregate != logic.Sum && h.Aggregate != logic.Max || h.Window != logic.InLast && h.Window != logic.InThis {
		return logic.True
	}
	return logic.Forall(h.Params, h.each(func(value *logic.Expr) *logic.Expr { return atMost(logic.Integer(0), value) }))
}

func (h history) none() *logic.Expr {
	return h.each(func(*logic.Expr) *logic.Expr { return logic.Never })
}

// moved says that the step has led into another instance of the Unit.
func (h history) moved() *logic.Expr {
	if h.Window != logic.InThis && h.Window != logic.InPrevious {
		return logic.Never
	}
	present := h.Number(h.Calendar.Today())
	return logic.Not(logic.Equal(previous(present), present))
}

// extremeLaw says that the value is the least or the greatest of the one before and those of the step.
func (h history) extremeLaw(with Companions) *logic.Expr {
	value, empty := h.value(), logic.Or(h.moved(), isZero(previous(with.Count)))
	bounded := func(other *logic.Expr) *logic.Expr {
		if h.Aggregate == logic.Min {
			return atMost(value, other)
		}
		return atMost(other, value)
	}
	isNew := logic.Not(h.each(func(other *logic.Expr) *logic.Expr { return logic.Not(logic.Equal(value, other)) }))
	attained := logic.Or(isNew, logic.And(logic.Not(empty), logic.Equal(value, previous(value))), logic.And(empty, h.none(), isZero(value)))
	return logic.Or(h.Reset(), logic.And(h.each(bounded), logic.Or(empty, bounded(previous(value))), attained))
}

// bounds holds however many occurrences the step has, and whichever leave the window.
func (h history) bounds(with Companions) *logic.Expr {
	value := h.value()
	bounds := logic.Implies(h.Reset(), isZero(value))
	switch {
	case h.Aggregate != logic.Count && with.Count != nil:
		return logic.And(bounds, logic.Implies(isZero(with.Count), isZero(value)))
	case h.Aggregate != logic.Count:
		return bounds
	}
	bounds = logic.And(bounds, atMost(logic.Integer(0), value))
	if h.Window != logic.InPrevious {
		bounds = logic.And(bounds, logic.Or(h.none(), h.Reset(), logic.Not(isZero(value))))
	}
	if h.Window == logic.InLast {
		lasts := logic.Not(h.Left(with.Newest))
		bounds = logic.And(bounds,
			logic.Implies(h.none(), logic.And(atMost(value, previous(value)), logic.Or(isZero(previous(value)), logic.Not(lasts), logic.Not(isZero(value))))),
			logic.Or(isZero(value), logic.And(atMost(with.Oldest, with.Newest), atMost(with.Newest, logic.Ref(logic.Now)), lasts)))
	}
	return bounds
}

func (h history) updates(with Companions) (updates []logic.Update) {
	zero, moved := logic.Integer(0), h.moved()
	if moved != logic.Never {
		updates = append(updates, logic.Update{Step: logic.New(logic.OpWhere, logic.Any, moved), Value: zero})
	}
	if h.Window == logic.InPrevious {
		present := h.Number(h.Calendar.Today())
		return append(updates, logic.Update{Step: logic.New(logic.OpWhere, logic.Any, logic.Equal(logic.New(logic.OpAdd, previous(present), logic.Integer(1)), present)), Value: with.Present})
	}
	next := logic.New(logic.OpAdd, h.value(), h.Value)
	if h.picks() {
		updates = append(updates, logic.Update{Pattern: h.Pattern, Step: logic.New(logic.OpWhere, h.Step, logic.Or(moved, isZero(previous(with.Count)))), Value: h.Value})
		next = logic.Extreme(h.Aggregate, h.value(), h.Value)
	}
	updates = append(updates, logic.Update{Pattern: h.Pattern, Step: h.Step, Value: next})
	if h.Window == logic.Since {
		updates = append(updates, logic.Update{Step: logic.New(logic.OpWhere, logic.Any, h.Reset()), Value: zero})
	}
	return updates
}

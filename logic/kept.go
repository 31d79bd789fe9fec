package logic

import "slices"

// Kept describes a variable that only its updates change.
type Kept struct {
	Variable *Symbol
	Params   []*Symbol // witnesses for the variable's own arguments
	Initial  *Expr
	Updates  []Update
}

// An Update is `on Step := Value`. Value is read in the state that the step leaves, but at the time of the step.
type Update struct {
	Pattern []*Symbol // witnesses for the ?x of Step, free in Step and Value
	Step    *Expr
	Value   *Expr
}

// An Effect is an update of a kept variable in the form in which it is applied.
// The effects of a variable apply in order, each once for each of its matches.
type Effect struct {
	// With an Action, each occurrence of it in the step for which Guard holds is
	// a match, and gives values to Match. Without one, each value of Match that
	// makes Guard true is a match. Either may also speak of the variable's Params.
	Match  []*Symbol
	Action *Expr
	Guard  *Expr // core
	// Value is core and is read after the step: the variable itself has the value
	// that the matches so far have left, and all else but `now` stands under old.
	Value *Expr
}

// Target returns the variable applied to its Params.
func (k *Kept) Target() *Expr { return Ref(k.Variable, Refs(k.Params)...) }

// Start says that the variable has its first value.
func (k *Kept) Start() *Expr {
	start := New(OpEqual, k.Target(), k.Initial)
	for _, x := range slices.Backward(k.Params) {
		start = Bind(OpForall, x, start)
	}
	return start
}

// Effects returns the updates of the variable. `on a | b` gives one for each action,
// and an occurrence that fits several of those is a match of only the first.
func (k *Kept) Effects() []Effect {
	var effects []Effect
	t := new(translator)
	for _, u := range k.Updates {
		pattern := slices.DeleteFunc(slices.Clone(u.Pattern), func(x *Symbol) bool { return slices.Contains(k.Params, x) })
		value := replace(must(Old(t.formula(u.Value))), must(Old(k.Target())), k.Target())
		value = replace(value, must(Old(Ref(Now))), Ref(Now))
		each, plain := t.occurrences(u.Step, Effect{Match: pattern, Guard: True, Value: value})
		if !plain {
			each = []Effect{{Match: pattern, Guard: t.done(u.Step), Value: value}}
		}
		for i, e := range each {
			for _, earlier := range each[:i] {
				e.Guard = And(e.Guard, Not(earlier.takes(e.Action)))
			}
			effects = append(effects, e)
		}
	}
	return effects
}

// takes says that an occurrence is a match of e too, with the same values for all that Value reads.
func (e Effect) takes(action *Expr) *Expr {
	if e.Action.Symbol() != action.Symbol() {
		return Never
	}
	all, places := e.Guard, Placeholders(action.Symbol().Params)
	for i, arg := range e.Action.args {
		all = And(all, Equal(previous(arg), Ref(places[i])))
	}
	all = Exists(slices.DeleteFunc(slices.Clone(e.Match), func(x *Symbol) bool { return e.Value.Mentions(x) }), all)
	for i, arg := range action.args {
		all = replace(all, Ref(places[i]), previous(arg))
	}
	return all
}

// occurrences takes a step apart into single actions with conditions, if it has that form.
func (t *translator) occurrences(g *Expr, e Effect) (effects []Effect, plain bool) {
	switch g.Op() {
	case OpRef:
		e.Action = g.Map(t.formula)
		e.Match = slices.DeleteFunc(slices.Clone(e.Match), func(x *Symbol) bool { return !slices.Contains(g.args, Ref(x)) })
		return []Effect{e}, true
	case OpWhere:
		e.Guard = And(e.Guard, t.formula(g.args[1]))
		return t.occurrences(g.args[0], e)
	case OpPick:
		x := g.Variable()
		e.Match = append(slices.Clip(e.Match), x)
		return t.occurrences(Open(g, Ref(x)), e)
	case OpEither:
		left, leftPlain := t.occurrences(g.args[0], e)
		right, rightPlain := t.occurrences(g.args[1], e)
		return append(left, right...), leftPlain && rightPlain
	}
	return nil, false
}

func replace(e, part, by *Expr) *Expr {
	return underBinders(e, func(e *Expr, depth int) *Expr {
		if e == part {
			return Shift(by, depth)
		}
		return nil
	})
}

func previous(term *Expr) *Expr { return must(Old(term)) }

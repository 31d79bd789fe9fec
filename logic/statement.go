package logic

import "slices"

// Sequence returns the list of the statements. Those that are lists are spliced in.
func Sequence(statements ...*Expr) *Expr {
	list := Skip
	for _, s := range slices.Backward(statements) {
		list = New(OpThen, s, list)
	}
	return list
}

// flattened makes a Then or an Updated in the one form that taclets need to match:
// lists do not nest, and all the updates before a Run are its first operand.
func flattened(head Head, args []*Expr) (*Expr, error) {
	e, err := intern(head, args, "")
	if err != nil {
		return nil, err
	}
	switch first, rest := args[0], args[1]; {
	case e.Op() == OpUpdated && rest.Op() == OpRun:
		return rest.With(New(OpThen, first, rest.args[0]), rest.args[1], rest.args[2]), nil
	case e.Op() == OpUpdated:
	case rest.Op() != OpThen && rest.Op() != OpSkip && rest.Op() != OpRef:
		return New(OpThen, first, Sequence(rest)), nil
	case first == Skip:
		return rest, nil
	case rest == Skip && (first.Op() == OpThen || first.Op() == OpRef):
		return first, nil
	case first.Op() == OpThen:
		return New(OpThen, first.args[0], New(OpThen, first.args[1], rest)), nil
	}
	return e, nil
}

// Parallel returns the statement that runs all of these from the same values.
func Parallel(statements ...*Expr) *Expr {
	all := Skip
	for _, s := range statements {
		if all == Skip {
			all = s
		} else if s != Skip {
			all = New(OpParallel, all, s)
		}
	}
	return all
}

// Conditional returns the `if`, or nothing if neither branch does anything.
func Conditional(condition, yes, no *Expr) *Expr {
	if yes == Skip && no == Skip {
		return Skip
	}
	return New(OpIf, condition, Sequence(yes), Sequence(no))
}

// Each runs a statement for all values of a constant, which stands at that position among the arguments of what it writes.
func Each(variable *Symbol, position int, body *Expr) *Expr {
	if body == Skip {
		return Skip
	}
	bound := substitute(Shift(body, 1), Substitution{variable: Bound(0, variable.Sort)})
	return must(MakeNamed(variable.Name, Head{Op: OpEach, Sort: variable.Sort, Index: position}, bound))
}

// Placeholders returns a new constant for each parameter.
func Placeholders(params []Param) []*Symbol {
	constants := make([]*Symbol, len(params))
	for i, param := range params {
		constants[i] = &Symbol{Name: param.Name, Kind: Constant, Sort: param.Sort}
	}
	return constants
}

// AssignAll gives a value to each entry of a variable whose arguments begin with these.
func AssignAll(s *Symbol, leading []*Expr, value func(args []*Expr) *Expr) *Expr {
	keys := Placeholders(s.Params[len(leading):])
	args := slices.Concat(leading, Refs(keys))
	update := New(OpAssign, Ref(s, args...), value(args))
	for i, key := range slices.Backward(keys) {
		update = Each(key, len(leading)+i, update)
	}
	return update
}

// Noted returns e with a note.
func Noted(index int, text string, e *Expr) *Expr {
	return must(Make(Head{Op: OpNote, Index: index, Text: text}, e))
}

// Reduct returns what a formula about statements comes to, by one rule for the
// outermost form of the statement, or else nil. Whatever its parameters stand
// for, [Execute] gives both the same meaning.
func Reduct(e *Expr) (reduct *Expr, err error) {
	defer catch(&err)
	switch {
	case e.Op() == OpUpdated:
		return updateReduct(e.args[0], e.args[1]), nil
	case e.Op() == OpRun:
		return New(OpUpdated, e.args[0], runReduct(e.args[1], e.args[2])), nil
	}
	return nil, nil
}

func runReduct(s, after *Expr) *Expr {
	run := func(s, after *Expr) *Expr { return New(OpRun, Skip, s, after) }
	switch part := s.args; {
	case s.sort == UpdateSort:
		return New(OpUpdated, s, after)
	case s.Op() == OpThen:
		return run(part[0], run(part[1], after))
	case s.Op() == OpNote:
		return run(part[0], after)
	case s.Op() == OpAssert:
		return And(part[0], after)
	case s.Op() == OpAssume:
		return Implies(part[0], after)
	case s.Op() == OpIf:
		return byCases(part[0], run(part[1], after), run(part[2], after))
	case s.Op() == OpWhile:
		condition, invariant, progress, exit, forget, body := part[0], part[1], part[2], part[3], part[4], part[5]
		round := run(body, byCases(exit, after, And(invariant, progress)))
		return And(invariant, New(OpUpdated, forget, Implies(invariant, byCases(condition, round, after))))
	}
	// No assertion fails, and if the assumptions let it end, then it ends well.
	return And(run(s, True), Or(run(s, Never), New(OpUpdated, s, after)))
}

func updateReduct(s, after *Expr) *Expr {
	updated := func(s, after *Expr) *Expr { return New(OpUpdated, s, after) }
	switch part, core := s.args, must(Translate(after)); {
	case s == Skip || after == True:
		return after
	case s.Op() == OpThen:
		return updated(part[0], updated(part[1], after))
	case s.Op() == OpNote:
		return updated(part[0], after)
	case s.Op() == OpIf:
		return byCases(part[0], updated(part[1], after), updated(part[2], after))
	case core != after:
		return updated(s, core)
	case after.Op() == OpNot || after.Op() == OpAnd:
		return after.Map(func(operand *Expr) *Expr { return updated(s, operand) })
	case after.Op() == OpUpdated:
		if inner := updateReduct(after.args[0], after.args[1]); inner != nil {
			return updated(s, inner)
		}
	}
	return nil
}

func byCases(condition, yes, no *Expr) *Expr { return And(Implies(condition, yes), Or(condition, no)) }

// Falling says that a measure has fallen: one of its terms was at least 0 and is less, and none before that is more.
func Falling(before, after []*Expr) *Expr {
	if len(before) == 0 || len(after) == 0 {
		return Never
	}
	fell := And(Not(New(OpLess, before[0], Integer(0))), New(OpLess, after[0], before[0]))
	return Or(fell, And(Not(New(OpLess, before[0], after[0])), Falling(before[1:], after[1:])))
}

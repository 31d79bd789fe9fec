package logic

import "slices"

// Multiplied returns a core formula that means the same as core, in which the & and !
// that a Parameter leaves standing are multiplied out around it. Its result may allow more.
func Multiplied(core *Expr) (same *Expr, err error) {
	defer catch(&err)
	t := new(translator)
	return t.formula(Rewrite(core, func(e *Expr, multiply func(*Expr) *Expr) *Expr {
		switch op := e.Op(); {
		case !e.Has(Schematic):
		case op == OpBox && e.args[0].Op() == OpLeave:
			return e.With(t.leavingWords(e.args[0].args[0]), multiply(e.args[1]))
		case op == OpBox || op == OpApply && e.Symbol().Operator.Guards:
			return e.With(t.sumOfWords(e.args[0], op == OpBox || e.Symbol().Operator.Spreads), multiply(e.args[1]))
		case op == OpNot || op == OpAnd || op == OpNext || op == OpNu || op == OpForall:
			return e.Map(multiply)
		}
		return e
	})), nil
}

// leavingWords returns !α, by cases on a test with which α may begin.
func (t *translator) leavingWords(α *Expr) *Expr {
	α = t.sumOfWords(α, true)
	branches := t.branches(α, nil, nil)
	if i := slices.IndexFunc(branches, func(b Branch) bool { return b.First.Op() == OpTest }); i >= 0 {
		return orNever(t.leavingByTest(branches[i].First, branches))
	}
	return New(OpLeave, α)
}

func (t *translator) sumOfWords(α *Expr, split bool) *Expr {
	var all []*Expr
	for _, word := range t.words(α, split) {
		all = append(all, sequenceOf(word))
	}
	slices.SortStableFunc(all, compare)
	return choiceOf(slices.Compact(all))
}

func sequenceOf(word []*Expr) (α *Expr) {
	for _, part := range slices.Backward(word) {
		α = then(part, α)
	}
	return α
}

// words lists the alternatives of α as sequences of steps, tests, and parts that hold a Parameter.
// If split, an & gives up its first steps and tests, which lets the choices in a Parameter come later.
func (t *translator) words(α *Expr, split bool) (all [][]*Expr) {
	if α.Op() == OpLeave {
		α = t.expand(α)
	}
	switch op := α.Op(); {
	case op == OpChoice:
		return append(t.words(α.args[0], split), t.words(α.args[1], split)...)
	case op == OpExact && α.args[0].Op() == OpBoth && !α.IsStep():
		for _, word := range t.words(α.args[0], split) {
			all = append(all, nil)
			for _, part := range word {
				all[len(all)-1] = append(all[len(all)-1], New(OpExact, part))
			}
		}
		return all
	case op != OpSeq && op != OpBoth || α.IsStep():
		return [][]*Expr{{t.branches(α, nil, nil)[0].First}} // which is α, unless it is refused
	}
	rights := t.words(α.args[1], split)
	for _, left := range t.words(α.args[0], split) {
		for _, right := range rights {
			if t.grow(len(left) + len(right)); α.Op() == OpSeq {
				all = append(all, slices.Concat(left, right))
			} else {
				all = append(all, t.beside(left, right, split))
			}
		}
	}
	return all
}

// beside runs two words side by side. Tests take no step, so they go first. What is left of the & has its operands in order.
func (t *translator) beside(left, right []*Expr, split bool) (word []*Expr) {
	for len(left) > 0 && len(right) > 0 {
		switch l, r := left[0], right[0]; {
		case split && l.Op() == OpTest:
			word, left = append(word, l), left[1:]
		case split && r.Op() == OpTest:
			word, right = append(word, r), right[1:]
		case split && l.IsStep() && r.IsStep():
			word, left, right = append(word, New(OpBoth, l, r)), left[1:], right[1:]
		default:
			factors := t.factors(sequenceOf(right), t.factors(sequenceOf(left), nil))
			slices.SortStableFunc(factors, compare)
			return append(word, Chain(OpBoth, factors))
		}
	}
	return slices.Concat(word, left, right)
}

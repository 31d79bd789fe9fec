package logic

import (
	"cmp"
	"slices"
)

// A Branch is one way for an action to begin.
type Branch struct {
	First *Expr // a step or a test; or else what a Parameter keeps from being taken apart
	Rest  *Expr // nil if First is all
}

// Branches returns the ways for an action without * to begin.
func Branches(α *Expr) (branches []Branch, err error) {
	defer catch(&err)
	return new(translator).branches(α, nil, nil), nil
}

// Expand returns an action that means the same as α, and is not an & or ! of
// more than single steps, unless a Parameter is in the way. The action that has
// no run is false?.
func Expand(α *Expr) (expanded *Expr, err error) {
	defer catch(&err)
	return new(translator).expand(α), nil
}

func (t *translator) expand(α *Expr) *Expr {
	switch op := α.Op(); {
	case op != OpLeave && op != OpBoth && op != OpExact || α.IsStep():
		return α
	case op == OpExact:
		return New(OpExact, t.expand(α.args[0]))
	case op == OpBoth:
		return t.pairs(α)
	}
	return orNever(t.leaving(t.branches(α.args[0], nil, nil)))
}

// orNever writes nil, the action that has no run, as false?.
func orNever(α *Expr) *Expr {
	if α == nil {
		return New(OpTest, False)
	}
	return α
}

// branches appends the ways to begin α followed by rest.
func (t *translator) branches(α, rest *Expr, to []Branch) []Branch {
	t.grow(1)
	α = t.expand(α)
	switch {
	case α.Op() == OpChoice:
		return t.branches(α.args[1], rest, t.branches(α.args[0], rest, to))
	case α.Op() == OpSeq:
		return t.branches(α.args[0], then(α.args[1], rest), to)
	case α.Op() == OpStar:
		refuse("* cannot stand under & or !; write (!a)* to repeat a negation")
	case α.Op() == OpPick && !α.IsStep():
		refuse("under & or !, a ?x can be used only in its own step")
	}
	return append(to, Branch{α, rest})
}

// then is α . β, where a nil β is nothing more.
func then(α, β *Expr) *Expr {
	if β == nil {
		return α
	}
	return New(OpSeq, α, β)
}

// or is α + β, where nil is the action that has no run.
func or(α, β *Expr) *Expr {
	switch {
	case α == nil:
		return β
	case β == nil:
		return α
	}
	return New(OpChoice, α, β)
}

func choiceOf(branches []*Expr) (choice *Expr) {
	for _, β := range branches {
		choice = or(choice, β)
	}
	return choice
}

func (b Branch) opaque() bool { return b.First.Op() != OpTest && !b.First.IsStep() }

// pairs multiplies out α & β.
func (t *translator) pairs(both *Expr) (choice *Expr) {
	for _, word := range t.words(both, true) {
		if slices.ContainsFunc(word, func(part *Expr) bool { return Branch{First: part}.opaque() }) {
			return t.firstPairs(both)
		}
		choice = or(choice, sequenceOf(word))
	}
	return choice
}

// firstPairs multiplies out as much of α & β as comes before a Parameter.
func (t *translator) firstPairs(both *Expr) *Expr {
	α, β := both.args[0], both.args[1]
	if α.Op() == OpChoice {
		return or(New(OpBoth, α.args[0], β), New(OpBoth, α.args[1], β))
	}
	if !Sequences.Includes(both) {
		return both
	}
	left, right := t.branches(α, nil, nil)[0], t.branches(β, nil, nil)[0]
	if left.opaque() || right.opaque() {
		return both
	}
	rest := cmp.Or(left.Rest, right.Rest)
	if left.Rest != nil && right.Rest != nil {
		rest = New(OpBoth, left.Rest, right.Rest)
	}
	return then(New(OpBoth, left.First, right.First), rest)
}

// leaving returns the shortest runs that leave all the branches, or nil if there is none.
func (t *translator) leaving(branches []Branch) *Expr {
	t.grow(len(branches))
	if len(branches) == 0 {
		return nil
	}
	if slices.ContainsFunc(branches, Branch.opaque) {
		var whole *Expr
		for _, b := range branches {
			whole = or(whole, then(b.First, b.Rest))
		}
		return New(OpLeave, whole)
	}
	if i := slices.IndexFunc(branches, func(b Branch) bool { return b.First.Op() == OpTest }); i >= 0 {
		return t.leavingByTest(branches[i].First, branches)
	}

	// A step that finishes a branch leaves nothing, whatever else it matches.
	var firsts, finishing *Expr
	var open []Branch
	for _, b := range branches {
		firsts = or(firsts, b.First)
		if b.Rest == nil {
			finishing = or(finishing, b.First)
		} else {
			open = append(open, b)
		}
	}
	return or(New(OpLeave, firsts), t.leavingLater(open, 0, finishing))
}

// leavingByTest splits on a test with which some branches begin.
func (t *translator) leavingByTest(test *Expr, branches []Branch) *Expr {
	var holds, fails []Branch
	finished := false
	for _, b := range branches {
		switch {
		case b.First != test:
			holds = append(holds, b)
			fails = append(fails, b)
		case b.Rest == nil:
			finished = true
		default:
			holds = t.branches(b.Rest, nil, holds)
		}
	}
	if finished {
		holds = nil
	}
	return or(after(test, t.leaving(holds)), after(New(OpTest, Not(test.args[0])), t.leaving(fails)))
}

// after is α . β, where a nil β is the action that has no run.
func after(α, β *Expr) *Expr {
	if β == nil {
		return nil
	}
	return New(OpSeq, α, β)
}

// leavingLater returns the runs that leave after the first step, by cases on
// which of the open branches that step matches. So far it is known to match none
// of the choice of steps in missed, and the first steps of the open branches
// before position next.
//
// An outer ! or & reads the alternatives and not only the runs. So that they do
// not depend on whether two parameters stand for the same thing, the branches
// stay in order, and a step after which nothing leaves is kept, before false?.
func (t *translator) leavingLater(open []Branch, next int, missed *Expr) *Expr {
	t.grow(1 + len(open))
	if next < len(open) {
		g := open[next].First
		if slices.ContainsFunc(open[:next], func(b Branch) bool { return b.First == g }) {
			return t.leavingLater(open, next+1, missed)
		}
		compatible := slices.DeleteFunc(slices.Clone(open), func(b Branch) bool { return t.exclusive(g, b.First) })
		others := slices.DeleteFunc(slices.Clone(open), func(b Branch) bool { return b.First == g })
		return or(t.leavingLater(compatible, next+1, missed), t.leavingLater(others, next, or(missed, g)))
	}
	if len(open) == 0 {
		return nil
	}
	step := open[0].First
	var rests []Branch
	for _, b := range open {
		if b.First != open[0].First {
			step = New(OpWhere, step, New(OpDone, b.First))
		}
		rests = t.branches(b.Rest, nil, rests)
	}
	if missed != nil {
		step = New(OpWhere, step, New(OpDone, New(OpLeave, missed)))
	}
	return New(OpSeq, step, orNever(t.leaving(rests)))
}

// exclusive reports whether g and h are multisets of different names, so that no step matches both.
func (t *translator) exclusive(g, h *Expr) bool {
	g, h = t.done(g), t.done(h)
	namesakes := func(a, b *Expr) bool { return a.Symbol().Name == b.Symbol().Name }
	return g.Op() == OpExactly && h.Op() == OpExactly && !g.Has(Schematic) && !h.Has(Schematic) &&
		!slices.EqualFunc(g.args, h.args, namesakes)
}

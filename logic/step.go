package logic

import (
	"cmp"
	"slices"
)

// IsStep reports whether the action α is a single step: a condition on one
// transition. A choice is not, since it offers each branch.
func (α *Expr) IsStep() bool { return α.step }

// inferStep says whether α is a single step, and whether it is one or a choice of them.
func (α *Expr) inferStep() (step, steps bool) {
	switch α.Op() {
	case OpAny, OpEmpty, OpEither, OpWhere:
		step = true
	case OpRef:
		step = α.Symbol().Kind == ActionName || α.sort == Action && α.Symbol().Range == Steps
	case OpExact, OpPick:
		step = α.args[0].step
	case OpBoth:
		step = α.args[0].step && α.args[1].step
	case OpLeave:
		step = α.args[0].steps
	case OpChoice:
		return false, α.args[0].steps && α.args[1].steps
	}
	return step, step
}

// done returns the core condition that the step g puts on the state it reaches.
func (t *translator) done(g *Expr) *Expr {
	if g.Op() == OpRef {
		return t.condition(g)
	}
	return t.memoized(nil, g, nil, func() *Expr { return t.condition(g) }) // ! makes steps that share their parts
}

func (t *translator) condition(g *Expr) *Expr {
	if !g.IsStep() {
		refuse("a single step must stand here; write a | b for either of two, and [a][b] for one after the other")
	}
	switch g.Op() {
	case OpAny:
		return True
	case OpEmpty:
		return New(OpExactly)
	case OpEither:
		return Or(t.done(g.args[0]), t.done(g.args[1]))
	case OpWhere:
		return And(t.done(g.args[0]), t.formula(g.args[1]))
	case OpPick:
		return Not(binder(g, OpForall, Not(t.done(g.args[0]))))
	case OpLeave:
		none := True
		for _, h := range Operands(OpChoice, g.args[0]) {
			none = And(none, Not(t.done(h)))
		}
		return none
	case OpExact:
		return t.together(t.factors(g.args[0], nil), true)
	}
	return t.together(t.factors(g, nil), false)
}

// factors appends the operands of the &s at the top of g, with repeats.
func (t *translator) factors(g *Expr, to []*Expr) []*Expr {
	if g.Op() != OpBoth {
		return append(to, g)
	}
	t.grow(1)
	return t.factors(g.args[1], t.factors(g.args[0], to))
}

// together returns the condition that all the steps happen at once. The counts
// of their actions add up.
func (t *translator) together(steps []*Expr, exactly bool) *Expr {
	if len(steps) == 1 && steps[0].Op() != OpRef {
		if exactly {
			return t.done(New(OpExact, steps[0]))
		}
		return t.done(steps[0])
	}
	replace := func(i int, g *Expr) []*Expr {
		t.grow(len(steps))
		return slices.Concat(steps[:i], t.factors(g, nil), steps[i+1:])
	}
	var actions []*Expr
	rest := True
	for i, g := range steps {
		switch op := g.Op(); {
		case !g.IsStep():
			refuse("a single step must stand here")
		case op == OpRef:
			actions = append(actions, g.Map(t.formula))
		case op == OpBoth:
			return t.together(replace(i, g), exactly)
		case op == OpEither:
			return Or(t.together(replace(i, g.args[0]), exactly), t.together(replace(i, g.args[1]), exactly))
		case op == OpWhere:
			return And(t.together(replace(i, g.args[0]), exactly), t.formula(g.args[1]))
		case op == OpPick:
			steps = slices.Clone(steps)
			for j := range steps {
				steps[j] = Shift(steps[j], 1)
			}
			return Not(binder(g, OpForall, Not(t.together(replace(i, g.args[0]), exactly))))
		case op == OpExact || op == OpEmpty:
			refuse("{…} is a whole step and cannot stand under &; list every action inside the braces")
		case exactly:
			refuse("! and any cannot stand under & or in {…} where steps match exactly; list the steps with |")
		default:
			rest = And(rest, t.done(g))
		}
	}
	slices.SortStableFunc(actions, func(a, b *Expr) int { return cmp.Compare(a.Symbol().Name, b.Symbol().Name) })
	if exactly {
		return New(OpExactly, actions...)
	}
	return And(contains(actions), rest)
}

// contains splits a sorted multiset by name, unless a parameter might share a name with the rest.
func contains(actions []*Expr) *Expr {
	if slices.ContainsFunc(actions, func(a *Expr) bool { return a.Symbol().Kind == Parameter }) {
		return New(OpContains, actions...)
	}
	all := True
	for len(actions) > 0 {
		// By name and not by symbol: sorting leaves namesakes mixed, and no count may be split.
		n := 1
		for n < len(actions) && actions[n].Symbol().Name == actions[0].Symbol().Name {
			n++
		}
		all, actions = And(all, New(OpContains, actions[:n]...)), actions[n:]
	}
	return all
}

// plainActions returns the distinct actions of a non-empty multiset without
// arguments, and refuses every other step.
func plainActions(g *Expr) []*Expr {
	if g.Op() == OpExact {
		g = g.args[0]
	}
	actions := Operands(OpBoth, g)
	for _, a := range actions {
		if a.Op() != OpRef || len(a.args) > 0 || !a.IsStep() {
			refuse("in this semantics a step under O, P or F must be actions without arguments, joined by &; use + for a choice")
		}
	}
	return actions
}

// marks translates O_g to "every action of g is marked", and F_g to "some is".
func marks(op Op, g *Expr) *Expr {
	var each []*Expr
	for _, a := range plainActions(g) {
		each = append(each, New(op, a))
	}
	if op == OpMarkO {
		return And(each...)
	}
	return Or(each...)
}

package logic

// Sugar returns a formula that is easier to read than a core formula and has it
// as its translation. Each rewriting is kept only if it translates back.
func (s *Semantics) Sugar(core *Expr) *Expr {
	return (&sweetener{s, map[*Expr]*Expr{}, map[*Expr]*Expr{}}).formula(core)
}

type sweetener struct {
	semantics   *Semantics
	memo, steps map[*Expr]*Expr
}

func translatesTo(e, core *Expr) bool {
	got, _ := Translate(e)
	return got == core
}

func (w *sweetener) formula(e *Expr) *Expr {
	if e.sort == Action || len(e.args) == 0 {
		return e
	}
	if w.memo[e] == nil {
		sweet := w.rewrite(e)
		if sweet == nil || !translatesTo(sweet, e) {
			sweet = e.Map(w.formula)
		}
		w.memo[e] = sweet
	}
	return w.memo[e]
}

func (w *sweetener) negated(e *Expr) *Expr { return w.formula(Not(e)) }

// rewrite proposes another top for e, or returns nil.
func (w *sweetener) rewrite(e *Expr) *Expr {
	if g := w.step(e); g != nil && g.Op() != OpLeave {
		return New(OpDone, g)
	}
	switch e.Op() {
	case OpAnd:
		if forth := e.args[0]; forth.Op() == OpNot && forth.args[0].Op() == OpAnd {
			if a, b := forth.args[0].args[0], Not(forth.args[0].args[1]); e.args[1] == Implies(b, a) {
				return New(OpIff, w.formula(a), w.formula(b))
			}
		}
	case OpNext:
		if g, rest := w.splitStep(Not(e.args[0])); g != Any {
			return New(OpBox, g, w.negated(rest))
		}
	case OpLess:
		if args := e.Map(w.formula).args; constantFirst(e) {
			return New(OpGreater, args[1], args[0])
		}
	case OpNot:
		return w.dual(e.args[0])
	}
	return nil
}

// dual proposes a top for the negation of e, or returns nil.
func (w *sweetener) dual(e *Expr) *Expr {
	switch e.Op() {
	case OpTrue:
		return False
	case OpAnd:
		if left := w.formula(e.args[0]); !negative(left) {
			return New(OpImplies, left, w.negated(e.args[1]))
		}
		return New(OpOr, w.negated(e.args[0]), w.negated(e.args[1]))
	case OpNext:
		g, rest := w.splitStep(Not(e.args[0]))
		return New(OpDiamond, g, w.formula(rest))
	case OpBox:
		return New(OpDiamond, e.args[0], w.negated(e.args[1]))
	case OpForall:
		return must(MakeNamed(e.hint, Head{Op: OpExists, Sort: e.head.Sort}, w.negated(e.args[0])))
	case OpNu:
		if body, err := Translate(negateVariable(e.args[0])); err == nil {
			return must(MakeNamed(e.hint, Head{Op: OpMu}, w.negated(body)))
		}
	case OpEqual:
		return New(OpNotEqual, e.Map(w.formula).args...)
	case OpLess:
		args := e.Map(w.formula).args
		if constantFirst(e) {
			return New(OpAtMost, args[1], args[0])
		}
		return New(OpAtLeast, args...)
	}
	return nil
}

// constantFirst reports whether a comparison reads better turned round, as 5 < x does.
func constantFirst(e *Expr) bool {
	variability := func(term *Expr) int {
		switch {
		case term.Op() == OpNumber:
			return 0
		case term.Rigid() && term.Closed():
			return 1
		}
		return 2
	}
	return variability(e.args[0]) < variability(e.args[1])
}

// negative reports whether a formula starts with a negation, as a conjunction of denials does.
func negative(e *Expr) bool {
	for e.Op() == OpAnd {
		e = e.args[0]
	}
	return e.Op() == OpNot || e.Op() == OpNotEqual
}

// splitStep reads a condition on a successor as "g happened, and the rest". If it is none such, g is any.
func (w *sweetener) splitStep(e *Expr) (g, rest *Expr) {
	if g := w.step(e); g != nil {
		return g, True
	}
	if e.Op() == OpAnd {
		if g := w.step(e.args[0]); g != nil {
			return g, e.args[1]
		}
	}
	return Any, e
}

// step returns a step that can be written in this semantics and whose condition is e, or nil.
func (w *sweetener) step(e *Expr) *Expr {
	if !e.Has(ReadsStep) {
		return nil
	}
	g, known := w.steps[e]
	if !known {
		g = w.proposeStep(e)
		w.steps[e] = g
	}
	return g
}

// checked returns g if it is the step for e. Beyond a size, that is not worth the time.
func (w *sweetener) checked(g, e *Expr) *Expr {
	const largest = 200
	if size, _ := g.Extent(); size <= largest {
		if _, ok := w.semantics.written(g); ok && translatesTo(New(OpDone, g), e) {
			return g
		}
	}
	return nil
}

func (w *sweetener) proposeStep(e *Expr) *Expr {
	switch e.Op() {
	case OpContains, OpExactly:
		return w.checked(stepOf(e), e)
	case OpForall:
		if g := w.step(Not(e.args[0])); g != nil && g.Op() != OpLeave && picksFirst(g) {
			return New(OpLeave, must(MakeNamed(e.hint, Head{Op: OpPick, Sort: e.head.Sort}, g)))
		}
	case OpNot:
		if g := w.step(e.args[0]); g != nil && g.Op() == OpLeave {
			return g.args[0]
		} else if g != nil {
			return New(OpLeave, g)
		}
	case OpAnd:
		if g, h := w.step(e.args[0]), w.step(e.args[1]); g != nil && h != nil {
			if g.Op() == OpLeave && h.Op() == OpLeave {
				return New(OpLeave, New(OpEither, g.args[0], h.args[0]))
			}
			return w.checked(New(OpBoth, g, h), e)
		} else if g != nil && !e.Closed() && (g.Op() == OpRef || g.Op() == OpExact) && !e.args[1].Has(Modal|ReadsStep) {
			return New(OpWhere, g, w.formula(e.args[1]))
		}
	}
	return nil
}

// picksFirst reports whether g is one action, perhaps with a `where`, that has variable 0 as an argument.
func picksFirst(g *Expr) bool {
	for g.Op() == OpWhere || g.Op() == OpExact {
		g = g.args[0]
	}
	return g.Op() == OpRef && matches(g, 0) >= 0
}

package notation

import "github.com/clprove/clprove/logic"

// Sugar returns a formula that is easier to read than a core formula and has it
// as its translation. Each rewriting is kept only if it translates back.
func Sugar(s *logic.Semantics, core *logic.Expr) *logic.Expr {
	return (&sugarer{s, map[*logic.Expr]*logic.Expr{}, map[*logic.Expr]*logic.Expr{}}).formula(core)
}

type sugarer struct {
	semantics   *logic.Semantics
	memo, steps map[*logic.Expr]*logic.Expr
}

func translatesTo(e, core *logic.Expr) bool {
	got, _ := logic.Translate(e)
	return got == core
}

func (w *sugarer) formula(e *logic.Expr) *logic.Expr {
	if e.Sort() == logic.Action || len(e.Args()) == 0 {
		return e
	}
	if w.memo[e] == nil {
		sugared := w.rewrite(e)
		if sugared == nil || !translatesTo(sugared, e) {
			sugared = e.Map(w.formula)
		}
		w.memo[e] = sugared
	}
	return w.memo[e]
}

func (w *sugarer) negated(e *logic.Expr) *logic.Expr { return w.formula(logic.Not(e)) }

// rewrite proposes another top for e, or returns nil.
func (w *sugarer) rewrite(e *logic.Expr) *logic.Expr {
	if g := w.step(e); g != nil && g.Op() != logic.OpLeave {
		return logic.New(logic.OpDone, g)
	}
	switch e.Op() {
	case logic.OpAnd:
		if forth := e.Arg(0); forth.Op() == logic.OpNot && forth.Arg(0).Op() == logic.OpAnd {
			if a, b := forth.Arg(0).Arg(0), logic.Not(forth.Arg(0).Arg(1)); e.Arg(1) == logic.Implies(b, a) {
				return logic.New(logic.OpIff, w.formula(a), w.formula(b))
			}
		}
	case logic.OpNext:
		if g, rest := w.splitStep(logic.Not(e.Arg(0))); g != logic.Any {
			return logic.New(logic.OpBox, g, w.negated(rest))
		}
	case logic.OpLess:
		if args := e.Map(w.formula).Args(); constantFirst(e) {
			return logic.New(logic.OpGreater, args[1], args[0])
		}
	case logic.OpNot:
		return w.dual(e.Arg(0))
	}
	return nil
}

// dual proposes a top for the negation of e, or returns nil.
func (w *sugarer) dual(e *logic.Expr) *logic.Expr {
	switch e.Op() {
	case logic.OpTrue:
		return logic.False
	case logic.OpAnd:
		if left := w.formula(e.Arg(0)); !negative(left) {
			return logic.New(logic.OpImplies, left, w.negated(e.Arg(1)))
		}
		return logic.New(logic.OpOr, w.negated(e.Arg(0)), w.negated(e.Arg(1)))
	case logic.OpNext:
		g, rest := w.splitStep(logic.Not(e.Arg(0)))
		return logic.New(logic.OpDiamond, g, w.formula(rest))
	case logic.OpBox:
		return logic.New(logic.OpDiamond, e.Arg(0), w.negated(e.Arg(1)))
	case logic.OpForall:
		return rebind(logic.OpExists, e, w.negated(e.Arg(0)))
	case logic.OpNu:
		if body, err := logic.Translate(logic.NegateVariable(e.Arg(0))); err == nil {
			return rebind(logic.OpMu, e, w.negated(body))
		}
	case logic.OpEqual:
		return logic.New(logic.OpNotEqual, e.Map(w.formula).Args()...)
	case logic.OpLess:
		args := e.Map(w.formula).Args()
		if constantFirst(e) {
			return logic.New(logic.OpAtMost, args[1], args[0])
		}
		return logic.New(logic.OpAtLeast, args...)
	}
	return nil
}

// constantFirst reports whether a comparison reads better turned round, as 5 < x does.
func constantFirst(e *logic.Expr) bool {
	variability := func(term *logic.Expr) int {
		switch {
		case term.Op() == logic.OpNumber:
			return 0
		case term.Rigid() && term.Closed():
			return 1
		}
		return 2
	}
	return variability(e.Arg(0)) < variability(e.Arg(1))
}

// negative reports whether a formula starts with a negation, as a conjunction of denials does.
func negative(e *logic.Expr) bool {
	for e.Op() == logic.OpAnd {
		e = e.Arg(0)
	}
	return e.Op() == logic.OpNot || e.Op() == logic.OpNotEqual
}

// splitStep reads a condition on a successor as "g happened, and the rest". If it is none such, g is any.
func (w *sugarer) splitStep(e *logic.Expr) (g, rest *logic.Expr) {
	if g := w.step(e); g != nil {
		return g, logic.True
	}
	if e.Op() == logic.OpAnd {
		if g := w.step(e.Arg(0)); g != nil {
			return g, e.Arg(1)
		}
	}
	return logic.Any, e
}

// step returns a step that can be written in the semantics and whose condition is e, or nil.
func (w *sugarer) step(e *logic.Expr) *logic.Expr {
	if !e.Has(logic.ReadsStep) {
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
func (w *sugarer) checked(g, e *logic.Expr) *logic.Expr {
	const largest = 200
	if size, _ := g.Extent(); size <= largest {
		if _, ok := unmatched(w.semantics, g); ok && translatesTo(logic.New(logic.OpDone, g), e) {
			return g
		}
	}
	return nil
}

func (w *sugarer) proposeStep(e *logic.Expr) *logic.Expr {
	switch e.Op() {
	case logic.OpContains, logic.OpExactly:
		return w.checked(stepOf(e), e)
	case logic.OpForall:
		if g := w.step(logic.Not(e.Arg(0))); g != nil && g.Op() != logic.OpLeave && picksFirst(g) {
			return logic.New(logic.OpLeave, rebind(logic.OpPick, e, g))
		}
	case logic.OpNot:
		if g := w.step(e.Arg(0)); g != nil && g.Op() == logic.OpLeave {
			return g.Arg(0)
		} else if g != nil {
			return logic.New(logic.OpLeave, g)
		}
	case logic.OpAnd:
		if g, h := w.step(e.Arg(0)), w.step(e.Arg(1)); g != nil && h != nil {
			if g.Op() == logic.OpLeave && h.Op() == logic.OpLeave {
				return logic.New(logic.OpLeave, logic.New(logic.OpEither, g.Arg(0), h.Arg(0)))
			}
			return w.checked(logic.New(logic.OpBoth, g, h), e)
		} else if g != nil && !e.Closed() && (g.Op() == logic.OpRef || g.Op() == logic.OpExact) && !e.Arg(1).Has(logic.Modal|logic.ReadsStep) {
			return logic.New(logic.OpWhere, g, w.formula(e.Arg(1)))
		}
	}
	return nil
}

// picksFirst reports whether g is one action, perhaps with a `where`, that has variable 0 as an argument.
func picksFirst(g *logic.Expr) bool {
	for g.Op() == logic.OpWhere || g.Op() == logic.OpExact {
		g = g.Arg(0)
	}
	return g.Op() == logic.OpRef && matches(g, 0) >= 0
}

// rebind returns the binder op over a body, with the variable of the binder like. Their sorts agree, so it cannot fail.
func rebind(op logic.Op, like, body *logic.Expr) *logic.Expr {
	bound, _ := logic.MakeNamed(like.Hint(), logic.Head{Op: op, Sort: like.Head().Sort}, body)
	return bound
}

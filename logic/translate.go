package logic

import "slices"

const (
	// MaxGrowth bounds the work of one translation that its input does not
	// account for. & over choices and ! of overlapping choices grow exponentially.
	MaxGrowth = 500_000
	// MaxStepsWithin bounds the n of `within n steps`, which nests n modalities.
	MaxStepsWithin = 100_000
)

// Translate returns the core formula that e means, or the term e with its
// conditions translated. It fails on what the language refuses.
//
// A core formula is its own translation. A step is a condition on the state it
// reaches, so Next is the only modality. The operands of Contains and Exactly
// are basic actions, sorted by name, whose arguments are read in the previous
// state. Those of one Contains all have the same name. A constant with a value
// is replaced by it.
//
// What depends on the form of an action Parameter is left standing: as a Box or
// an Apply, or as an operand of Contains, Exactly or a mark. Translating again
// after a substitution goes on from there. So is a formula about statements that
// holds any Parameter.
func Translate(e *Expr) (core *Expr, err error) {
	core = e.core.Load()
	if core != nil {
		return core, nil
	}
	defer catch(&err)
	if !e.sort.OfValues() {
		refuse("an action or a statement is not a formula")
	}
	return new(translator).formula(e), nil
}

type translator struct {
	memo   map[modalKey]*Expr
	growth int
}

// A modalKey is an operator, or nil for the box, with its operands. A step's condition has only an action.
type modalKey struct {
	operator      *Symbol
	action, after *Expr
}

func (t *translator) memoized(operator *Symbol, α, after *Expr, compute func() *Expr) *Expr {
	key := modalKey{operator, α, after}
	if t.memo[key] == nil {
		result := compute()
		if t.memo == nil {
			t.memo = map[modalKey]*Expr{}
		}
		t.memo[key] = result
	}
	return t.memo[key]
}

func (t *translator) grow(by int) {
	t.growth += by
	if t.growth > MaxGrowth {
		refuse("this action has too many alternatives once & and ! are multiplied out (the limit is %d); split it into several norms", MaxGrowth)
	}
}

func (t *translator) formula(e *Expr) *Expr {
	core := e.core.Load()
	if core == nil {
		core = t.meaning(e)
		e.core.Store(core)
	}
	return core
}

func (t *translator) meaning(e *Expr) *Expr {
	arg := func(i int) *Expr { return t.formula(e.args[i]) }
	switch e.Op() {
	case OpFalse:
		return Never
	case OpNot:
		return Not(arg(0))
	case OpAnd:
		return And(arg(0), arg(1))
	case OpOr:
		return Or(arg(0), arg(1))
	case OpImplies:
		return Implies(arg(0), arg(1))
	case OpIff:
		return Iff(arg(0), arg(1))
	case OpIte:
		if e.sort == Bool {
			return And(Implies(arg(0), arg(1)), Or(arg(0), arg(2)))
		}
	case OpEqual:
		if e.args[0].sort == Bool {
			return Iff(arg(0), arg(1))
		}
	case OpNotEqual:
		return Not(t.formula(New(OpEqual, e.args...)))
	case OpAtMost:
		return Not(New(OpLess, arg(1), arg(0)))
	case OpGreater:
		return New(OpLess, arg(1), arg(0))
	case OpAtLeast:
		return Not(New(OpLess, arg(0), arg(1)))
	case OpRef:
		if value := e.Symbol().Value; value != nil {
			return t.formula(value)
		}
	case OpSelect, OpLength:
		return t.reduced(e.Map(t.formula))
	case OpForall, OpNu, OpLambda:
		return binder(e, e.Op(), arg(0))
	case OpExists:
		return Not(binder(e, OpForall, Not(arg(0))))
	case OpMu:
		return t.least(e, arg(0))
	case OpNext:
		return Next(arg(0))
	case OpAlways:
		return t.renewed(e.args[0], True, Never, func(a, _ *Expr) *Expr { return Always(a) })
	case OpFinally:
		return until(True, arg(0), True)
	case OpUntil:
		return t.renewed(e.args[0], True, arg(1), func(a, goesOn *Expr) *Expr { return until(a, arg(1), goesOn) })
	case OpUnless:
		return t.renewed(e.args[0], True, arg(1), func(a, goesOn *Expr) *Expr {
			return New(OpNu, Or(Shift(arg(1), 1), And(Shift(a, 1), Next(Implies(Shift(goesOn, 1), Recur(0))))))
		})
	case OpBox:
		if α := e.args[0]; α.Op() == OpStar && e.args[1].Has(Data) && α.args[0].IsStep() && Idle(t.done(α.args[0])) != Never {
			return t.renewed(e.args[1], t.done(α.args[0]), Never, func(a, _ *Expr) *Expr { return t.box(α, a) })
		}
		return t.box(e.args[0], arg(1))
	case OpDiamond:
		return Not(t.box(e.args[0], Not(arg(1))))
	case OpApply:
		checkNormAction(e.args[0], false, false, map[normPlace]bool{})
		return t.apply(e.Symbol(), e.args[0], arg(1))
	case OpObliged, OpPermitted, OpForbidden:
		return t.norm(e)
	case OpElse:
		return t.repaired(e.args[0], arg(1))
	case OpWithinSteps:
		return t.withinSteps(e.args[0], e.args[1], arg(2))
	case OpSometime:
		return t.sometime(e.args[0])
	case OpWithinTime, OpBy, OpFor:
		return t.timed(e)
	case OpAt, OpAfter, OpEvery:
		return t.triggered(e)
	case OpEndsOn:
		return t.endsOn(arg(0), e.args[1])
	case OpDone:
		return t.done(e.args[0])
	case OpContains, OpExactly:
		return t.together(e.args, e.Op() == OpExactly)
	case OpMarkO, OpMarkF:
		return marks(e.Op(), e.args[0])
	case OpNote, OpForm, OpDate, OpLet:
		return arg(0)
	case OpUpdated, OpRun:
		if e.Has(Schematic) {
			return e
		}
		return t.formula(executed(e))
	}
	return e.Map(t.formula)
}

// binder returns op over a core body, with the variable of the binder like.
func binder(like *Expr, op Op, body *Expr) *Expr {
	result := must(MakeNamed(like.hint, Head{Op: op, Sort: like.head.Sort}, body))
	checkBinder(result)
	return result
}

// least writes mu Z. A as !nu Z. !A[!Z/Z].
func (t *translator) least(like, body *Expr) *Expr {
	return Not(binder(like, OpNu, Not(t.formula(NegateVariable(body)))))
}

// NegateVariable puts !Z for Z in the body of a fixpoint.
func NegateVariable(body *Expr) *Expr {
	return mapLoose(body, func(v *Expr, depth int) *Expr {
		if v == Recur(depth) {
			return Not(v)
		}
		return v
	})
}

// until is mu Z. b or (a and [any](goesOn => Z) and <any>true).
func until(a, b, goesOn *Expr) *Expr {
	z := Implies(Shift(goesOn, 1), Not(Recur(0)))
	return Not(New(OpNu, Not(Or(Shift(b, 1), And(Shift(a, 1), Next(z), Possibly(True))))))
}

// box translates [α]after, where after is core.
func (t *translator) box(α, after *Expr) *Expr {
	return t.memoized(nil, α, after, func() *Expr {
		α = t.expand(α)
		switch {
		case α.IsStep():
			return Next(Implies(t.done(α), after))
		case α.Op() == OpTest:
			return Implies(t.formula(α.args[0]), after)
		case α.Op() == OpSeq:
			return t.box(α.args[0], t.box(α.args[1], after))
		case α.Op() == OpChoice:
			return And(t.box(α.args[0], after), t.box(α.args[1], after))
		case α.Op() == OpStar:
			return New(OpNu, And(Shift(after, 1), t.box(Shift(α.args[0], 1), Recur(0))))
		case α.Op() == OpPick:
			return binder(α, OpForall, t.box(α.args[0], Shift(after, 1)))
		case after == True:
			return True
		case α.Op() == OpLeave:
			// Which runs leave a choice does not depend on the order of its branches.
			branches := Operands(OpChoice, α.args[0])
			slices.SortStableFunc(branches, compare)
			α = New(OpLeave, choiceOf(branches))
		}
		return New(OpBox, α, after)
	})
}

// repaired translates O(α) else A and F(α) else A.
func (t *translator) repaired(norm, reparation *Expr) *Expr {
	violation := NormAction(norm)
	if norm.Op() == OpObliged {
		violation = New(OpLeave, violation)
	}
	return And(t.formula(norm), t.box(violation, reparation))
}

func (t *translator) withinSteps(duty, count, reparation *Expr) *Expr {
	n, ok := count.SmallInt(1, MaxStepsWithin)
	if !ok {
		refuse("the number of steps must be written out, from 1 to %d", MaxStepsWithin)
	}
	missed := Not(t.done(NormAction(duty)))
	result := t.repaired(duty, reparation)
	for range n - 1 {
		result = Next(Implies(missed, result))
	}
	return result
}

// sometime is mu Z. <any>ok and [!g](ok => Z).
func (t *translator) sometime(duty *Expr) *Expr {
	missed := Not(Shift(t.pendingStep(duty), 1))
	return Not(New(OpNu, Not(And(Possibly(Ok), Next(Implies(missed, Implies(Ok, Not(Recur(0)))))))))
}

// pendingStep returns the condition for the step of a norm that stays in force
// over several steps. Such a norm speaks of ok.
func (t *translator) pendingStep(norm *Expr) *Expr {
	if semantics := norm.Symbol().Semantics; !semantics.UsesOk {
		refuse("this form speaks of ok, which semantics %s does not have; write `eventually O(a)` or `within n steps`", semantics.Name)
	}
	return t.done(NormAction(norm))
}

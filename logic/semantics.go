package logic

// A Semantics defines O, P and F. It is data, read from a rule file.
type Semantics struct {
	Name      string
	Symbol    *Symbol // of kind SemanticsName; what its norms carry
	Exact     bool    // a step matches a & b only if it is exactly {a, b}
	Plain     bool    // each step under a norm is a non-empty multiset of actions without arguments
	UsesOk    bool    // goals may name ok
	UsesMarks bool    // goals may name O_a and F_a
	Operators []*Symbol
	Norms     map[Op]Definition // for OpObliged, OpPermitted and OpForbidden
}

// A Definition is a formula about one Parameter.
type Definition struct {
	Param *Symbol
	Body  *Expr
}

// An Operator, such as offer(α, K), is defined by recursion on the action. K is
// what must hold afterwards, so the operator of α . β is always that of α with
// that of β for K. The definitions may use earlier operators only.
type Operator struct {
	After  *Symbol    // the formula Parameter K
	Step   Definition // about a Parameter of range Steps
	Test   Definition // about a formula Parameter
	Either bool       // a choice needs either branch, and not both

	Guards  bool // a test B means B => K, or B and K; so tests commute
	Spreads bool // it also distributes over `and` in K; so it reads α . (β + γ) as α . β + α . γ
}

// Norm returns O(α), P(α) or F(α) of this semantics. The norm itself applies
// [Semantics.Matching], so α is as the user wrote it.
func (s *Semantics) Norm(op Op, α *Expr) *Expr {
	return must(Make(Head{Op: op, Symbol: s.Symbol}, α))
}

// Operator returns the operator of that name, or nil.
func (s *Semantics) Operator(name string) *Symbol {
	for _, operator := range s.Operators {
		if operator.Name == name {
			return operator
		}
	}
	return nil
}

// Matching returns what α means when it is written under this semantics.
func (s *Semantics) Matching(α *Expr) *Expr {
	if s.Exact {
		return New(OpExact, α)
	}
	return α
}

// Inexact returns an action as it was before [Semantics.Matching].
func Inexact(α *Expr) *Expr {
	switch {
	case α.Op() == OpExact:
		return α.args[0]
	case α.sort != Action:
		return α
	}
	return α.Map(Inexact)
}

// NormAction returns the action of an Obliged, Permitted or Forbidden, with its steps matched as its semantics says.
func NormAction(norm *Expr) *Expr { return norm.Symbol().Semantics.Matching(norm.args[0]) }

// norm translates O(α), P(α) or F(α) by its definition.
func (t *translator) norm(e *Expr) *Expr {
	semantics := e.Symbol().Semantics
	definition, defined := semantics.Norms[e.Op()]
	if !defined {
		refuse("semantics %s does not define this norm here", semantics.Name)
	}
	α := NormAction(e)
	checkNormAction(α, true, false, map[normPlace]bool{})
	return t.formula(substitute(definition.Body, Substitution{definition.Param: α}))
}

// A normPlace is a part of a norm's action, and where it stands.
type normPlace struct {
	action     *Expr
	last, left bool // no step need follow it; it stands beneath a !
}

// checkNormAction refuses what may not stand under O, P, F or an operator. An
// operator reads each alternative, even one that has no run, and those of !α are
// fixed only when they are single steps.
func checkNormAction(α *Expr, last, left bool, seen map[normPlace]bool) {
	if seen[normPlace{α, last, left}] || α.IsStep() {
		return
	}
	seen[normPlace{α, last, left}] = true
	switch α.Op() {
	case OpStar:
		refuse("* cannot stand under O, P or F; put the norm after the repetition, as in [a*]O(b)")
	case OpPick:
		refuse("under O or P, a ?x can be used only in its own step; write [a(?x)]O(b(x)) for the later one")
	case OpTest:
		if last {
			refuse("under O, P or F a test needs a step after it; write p? . a, or p => O(a)")
		}
		if left {
			refuse("! of a test cannot stand under O, P or F; put the test first, as in p? . !a")
		}
	case OpSeq:
		if left {
			refuse("! of a sequence cannot stand under O, P or F; write its ways out, as in !a + a . !b")
		}
		checkNormAction(α.args[0], false, false, seen)
		checkNormAction(α.args[1], last, false, seen)
	default:
		for _, arg := range α.args {
			checkNormAction(arg, last, left || α.Op() == OpLeave, seen)
		}
	}
}

// apply translates operator(α, after), where after is core.
func (t *translator) apply(operator *Symbol, α, after *Expr) *Expr {
	return t.memoized(operator, α, after, func() *Expr {
		by := operator.Operator
		define := func(d Definition, value *Expr) *Expr {
			return t.formula(substitute(d.Body, Substitution{d.Param: value, by.After: after}))
		}
		α = t.expand(α)
		switch {
		case α.IsStep():
			if operator.Semantics.Plain {
				plainActions(α)
			}
			return define(by.Step, α)
		case α.Op() == OpTest:
			return define(by.Test, α.args[0])
		case α.Op() == OpSeq:
			return t.apply(operator, α.args[0], t.apply(operator, α.args[1], after))
		case α.Op() == OpChoice && by.Either:
			return Or(t.apply(operator, α.args[0], after), t.apply(operator, α.args[1], after))
		case α.Op() == OpChoice:
			return And(t.apply(operator, α.args[0], after), t.apply(operator, α.args[1], after))
		}
		return must(Make(Head{Op: OpApply, Symbol: operator}, α, after))
	})
}

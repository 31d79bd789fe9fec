package infer

import (
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

// A Change is an equivalence of two core formulas, perhaps under further literals.
type Change struct {
	Old, New *logic.Expr
	Forth    Fact // Old ⊢ New
	Back     Fact // New ⊢ Old
}

// Negated is the change from !Old to !New.
func (c Change) Negated() Change {
	return Change{logic.Not(c.Old), logic.Not(c.New), c.Back, c.Forth}
}

// Found is the change from one formula to another that the search can tell is equivalent.
func (b *Builder) Found(from, to *logic.Expr) Change {
	return Change{from, to, b.Valid(from, logic.Not(to)), b.Valid(to, logic.Not(from))}
}

// Equivalence reads Γ ⊢ from <=> to as a change.
func (b *Builder) Equivalence(f Fact, from, to *logic.Expr) Change {
	iff := logic.Iff(from, to)
	direction := func(x, y *logic.Expr) Fact {
		return b.Unpack(b.Cut(b.part(iff, logic.Implies(x, y)), iff, f), x, logic.Not(y))
	}
	return Change{from, to, direction(from, to), direction(to, from)}
}

// Then makes one change after another.
func (b *Builder) Then(first, second Change) Change {
	return Change{first.Old, second.New, b.Cut(second.Forth, second.Old, first.Forth), b.Cut(first.Back, first.New, second.Back)}
}

// Fit restates a change for formulas that mean the same as its own.
func (b *Builder) Fit(c Change, from, to *logic.Expr) Change {
	return b.Then(b.Then(b.Found(from, c.Old), c), b.Found(c.New, to))
}

func newHole() *logic.Symbol {
	return &logic.Symbol{Name: "X", Kind: logic.Parameter, Sort: logic.Bool}
}

// Within makes a change inside a formula, which around builds about the part
// that changes. What the change rests on must be persistent if a modality is in between.
func (b *Builder) Within(around func(part *logic.Expr) *logic.Expr, c Change) Change {
	hole := newHole()
	template, l := Core(around(logic.Ref(hole))), b.lifter(hole, c)
	from, to := l.filled(template, true)
	return Change{from, to, l.entails(template, true), l.entails(template, false)}
}

// Beneath makes a change beneath a quantifier or a fixpoint, from one core
// formula to another. In c, the symbol stands for the bound variable.
func (b *Builder) Beneath(from, to *logic.Expr, variable *logic.Symbol, c Change) Change {
	if from.Op() == logic.OpNot { // exists and mu
		return b.beneath(from.Arg(0), to.Arg(0), variable, c.Negated(), logic.Not).Negated()
	}
	return b.beneath(from, to, variable, c, func(x *logic.Expr) *logic.Expr { return x })
}

func (b *Builder) beneath(from, to *logic.Expr, variable *logic.Symbol, c Change, value func(*logic.Expr) *logic.Expr) Change {
	direction := func(x, y *logic.Expr, body Fact) Fact {
		if x.Op() == logic.OpForall {
			return b.forall(x, y, logic.Ref(variable), body)
		}
		return b.fixpoint(x, y, b.Instance(body, logic.Substitution{variable: value(x)}))
	}
	return Change{from, to, direction(from, to, c.Forth), direction(to, from, c.Back)}
}

// forall is x ⊢ y for two quantified formulas, from the same for their bodies at a witness.
func (b *Builder) forall(x, y, witness *logic.Expr, body Fact) Fact {
	return b.Generalize(b.Cut(body, Opened(x, witness), b.Specialize(x, witness)), y, witness)
}

// fixpoint is x ⊢ y for two greatest fixpoints, from the same for their bodies at x.
func (b *Builder) fixpoint(x, y *logic.Expr, body Fact) Fact {
	return b.Coinduct(b.Cut(body, logic.Unfold(x), b.unfold(x)), x, y)
}

// A lifter carries a change outwards through core formulas that have a hole for it.
type lifter struct {
	*Builder
	hole   *logic.Symbol
	change Change
	lifted map[direction]Fact
}

type direction struct {
	template *logic.Expr
	forth    bool
}

func (b *Builder) lifter(hole *logic.Symbol, c Change) *lifter {
	return &lifter{b, hole, c, map[direction]Fact{}}
}

// filled returns the template with the old formula and with the new, or the other way round.
func (l *lifter) filled(template *logic.Expr, forth bool) (from, to *logic.Expr) {
	from = Instantiate(template, logic.Substitution{l.hole: l.change.Old})
	to = Instantiate(template, logic.Substitution{l.hole: l.change.New})
	if !forth {
		return to, from
	}
	return from, to
}

// entails is from ⊢ to, for the two formulas of [lifter.filled].
func (l *lifter) entails(template *logic.Expr, forth bool) Fact {
	f, known := l.lifted[direction{template, forth}]
	if !known {
		f = l.lift(template, forth)
		l.lifted[direction{template, forth}] = f
	}
	return f
}

func (l *lifter) lift(template *logic.Expr, forth bool) Fact {
	from, to := l.filled(template, forth)
	switch op := template.Op(); {
	case from == to:
		return Identity(from)
	case op == logic.OpRef && forth:
		return l.change.Forth
	case op == logic.OpRef:
		return l.change.Back
	case op == logic.OpNot:
		return l.entails(template.Arg(0), !forth)
	case op == logic.OpAnd:
		fromA, toA := l.filled(template.Arg(0), forth)
		fromB, toB := l.filled(template.Arg(1), forth)
		f := l.Cut(l.Both(toA, toB), toA, l.entails(template.Arg(0), forth))
		return l.Pack(l.Cut(f, toB, l.entails(template.Arg(1), forth)), fromA, fromB)
	case op == logic.OpNext:
		return l.modal(nil, template.Arg(0), forth)
	case op == logic.OpForall:
		witness := logic.Ref(&logic.Symbol{Name: "w", Kind: logic.Witness, Sort: template.Head().Sort})
		return l.forall(from, to, witness, l.entails(Opened(template, witness), forth))
	case op == logic.OpNu:
		return l.fixpoint(from, to, l.entails(Opened(template, from), forth))
	case op != logic.OpBox && op != logic.OpApply || template.Arg(0).Mentions(l.hole):
		bailout.Errorf("a formula cannot be rewritten at this place in %s", notation.String(from))
	case op == logic.OpBox:
		return l.modal(template.Arg(0), template.Arg(1), forth)
	}
	return l.operator(template, forth)
}

func (l *lifter) modal(label, body *logic.Expr, forth bool) Fact {
	from, to := l.filled(body, forth)
	return l.Successor(l.entails(body, forth), label, logic.Not(to), from)
}

// operator lifts through offer(α, K) or its like, where α holds a parameter. That takes an induction.
func (l *lifter) operator(template *logic.Expr, forth bool) Fact {
	from, to := l.filled(template.Arg(1), forth)
	implication := func(x, y *logic.Expr, forth bool) Fact {
		return l.Pack(l.entails(template.Arg(1), forth), x, logic.Not(y))
	}
	there, back := logic.Implies(from, to), logic.Implies(to, from)
	iff := l.Cut(l.Cut(l.Both(there, back), there, implication(from, to, forth)), back, implication(to, from, !forth))

	x, y := logic.Ref(newHole()), logic.Ref(newHole())
	α := template.Arg(0)
	lemma := l.Valid(logic.Always(logic.Iff(x, y)), template.With(α, x), logic.Not(template.With(α, y)))
	instance := l.Instance(lemma, logic.Substitution{x.Symbol(): from, y.Symbol(): to})
	return l.Cut(instance, logic.Always(logic.Iff(from, to)), l.necessitate(iff, logic.Iff(from, to)))
}

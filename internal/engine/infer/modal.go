package infer

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// Persistent reports whether a literal that holds in a state holds in all that
// can be reached from it: it is rigid, or an `always`.
func Persistent(literal *logic.Expr) bool {
	if literal.Op() == logic.OpNu {
		body := literal.Arg(0)
		return body.Op() == logic.OpAnd && body.Arg(1) == logic.Next(logic.Recur(0))
	}
	return literal.Rigid()
}

// box returns [label]a, where a nil label is any step.
func box(label, a *logic.Expr) *logic.Expr {
	if label == nil || a == logic.True {
		return logic.Next(a)
	}
	return logic.New(logic.OpBox, label, a)
}

// persist is a ⊢ [label]a.
func (b *Builder) persist(label, a *logic.Expr) Fact {
	var kept Fact
	switch {
	case !Persistent(a):
		bailout.Errorf("%s holds only in this state, and cannot be used beneath a modality", notation.String(a))
	case a.Rigid():
		kept = b.Axiom(sequent.Carry, a, logic.Not(logic.Next(a)))
	default:
		kept = b.Cut(b.part(logic.Unfold(a), logic.Next(a)), logic.Unfold(a), b.unfold(a))
	}
	if label == nil {
		return kept
	}
	return b.Step(sequent.Step{Rule: sequent.Reach}, []*logic.Expr{a, logic.Not(box(label, a))}, kept)
}

func (b *Builder) unfold(nu *logic.Expr) Fact {
	return b.Axiom(sequent.UnfoldLeft, nu, logic.Not(logic.Unfold(nu)))
}

// Release is always a ⊢ a.
func (b *Builder) Release(a *logic.Expr) Fact {
	always := logic.Always(a)
	return b.Cut(b.part(logic.Unfold(always), a), logic.Unfold(always), b.unfold(always))
}

// Successor is the modal rule. A nil label is any step. The literals Π are persistent.
//
//	        Π, boxes, diamond ⊢
//	───────────────────────────────────
//	 Π, [label]boxes, <label>diamond ⊢
func (b *Builder) Successor(f Fact, label, diamond *logic.Expr, boxes ...*logic.Expr) Fact {
	if diamond == logic.Never {
		return b.Truth()
	}
	if f.Has(logic.True) {
		f = b.Cut(f, logic.True, b.Truth())
	}
	literals := []*logic.Expr{logic.Not(box(label, logic.Not(diamond)))}
	for _, l := range f.without(diamond) {
		literals = append(literals, box(label, l))
	}
	result := b.Step(sequent.Step{Rule: sequent.Modal}, literals, f)
	for _, l := range f.without(append(slices.Clip(boxes), diamond)...) {
		result = b.Cut(result, box(label, l), b.persist(label, l))
	}
	return result
}

// Coinduct is the invariant rule, where nu is nu Z. A(Z) and the literals Π are persistent:
//
//	 Π, I ⊢ A(I)
//	─────────────
//	  Π, I ⊢ nu
func (b *Builder) Coinduct(f Fact, invariant, nu *logic.Expr) Fact {
	kept := Opened(nu, invariant)
	parts := append(f.without(invariant, logic.Not(kept)), invariant)
	stronger := logic.And(parts...)
	if stronger != invariant {
		hole := newHole()
		grown := Change{Old: invariant, New: stronger, Forth: b.Unpack(Identity(stronger), parts...)}
		f = b.Cut(b.lifter(hole, grown).entails(Opened(nu, logic.Ref(hole)), true), kept, f)
	}
	step := sequent.Step{Rule: sequent.Invariant, Args: []*logic.Expr{stronger, nu}}
	return b.Unpack(b.Step(step, []*logic.Expr{stronger, logic.Not(nu)}, b.Pack(f, parts...)), parts...)
}

// necessitate turns Π ⊢ a into Π ⊢ always a, where the literals Π are persistent.
func (b *Builder) necessitate(f Fact, a *logic.Expr) Fact {
	return b.Cut(b.Coinduct(f, logic.True, logic.Always(a)), logic.True, b.Truth())
}

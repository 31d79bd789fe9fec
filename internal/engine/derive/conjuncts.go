package derive

import (
	"github.com/clprove/clprove/internal/format/weakening"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// Unpack goes on from a last step that denies the conjunction of the formulas, as [logic.And] makes it, to one that denies them together.
func (b *Builder) Unpack(formulas []*logic.Expr) int {
	denial, whole := len(b.Proof)-1, formulas[0]
	var premises []int
	for _, next := range formulas[1:] {
		both := logic.And(whole, next)
		premises, whole = append(premises, b.By(sequent.AndRight, []*logic.Expr{whole, next}, []*logic.Expr{both})), both
	}
	return b.By(sequent.Propagate, formulas, nil, append(premises, denial)...)
}

// Weaken goes on from a last step that denies some conjuncts of whole, to one that denies whole.
func (b *Builder) Weaken(whole *logic.Expr, conjuncts []*logic.Expr) int {
	denial := len(b.Proof) - 1
	projections, _ := weakening.Projections(whole, conjuncts)
	premises := make([]int, 0, len(projections)+1)
	for _, p := range projections {
		premises = append(premises, b.By(sequent.AndLeft, p[:1], p[1:]))
	}
	return b.By(sequent.Propagate, []*logic.Expr{whole}, nil, append(premises, denial)...)
}

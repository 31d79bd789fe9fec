// Package derive helps to write proofs for the kernel. It checks nothing.
package derive

import (
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A Builder is a proof being written. The zero Builder is empty.
type Builder struct{ Proof sequent.Proof }

// Add appends a step, and returns its position.
func (b *Builder) Add(step sequent.Step) int {
	if len(b.Proof) == cap(b.Proof) { // steps are large, and append grows a long slice by only a quarter
		b.Proof = slices.Grow(b.Proof, len(b.Proof))
	}
	b.Proof = append(b.Proof, step)
	return len(b.Proof) - 1
}

// By appends the step left ⊢ right, of core formulas without focus.
func (b *Builder) By(rule sequent.Rule, left, right []*logic.Expr, premises ...int) int {
	return b.Add(sequent.Step{
		Rule: rule, Sequent: sequent.Sequent{Left: sequent.Plain(left...), Right: sequent.Plain(right...)},
		Premises: premises,
	})
}

// Splice appends a whole proof, and returns the position of its last step.
func (b *Builder) Splice(proof sequent.Proof) int {
	offset := len(b.Proof)
	for _, step := range proof {
		premises := make([]int, len(step.Premises))
		for i, p := range step.Premises {
			premises[i] = p + offset
		}
		step.Premises = premises
		b.Add(step)
	}
	return len(b.Proof) - 1
}

// Needed returns the proof of one step, without those that it does not rest on.
func (b *Builder) Needed(last int) (proof sequent.Proof) {
	positions := make([]int, last+1) // from 1 for a step that is needed
	positions[last] = 1
	for i := last; i >= 0; i-- {
		for _, premise := range b.Proof[i].Premises {
			positions[premise] |= positions[i]
		}
	}
	for i, step := range b.Proof[:last+1] {
		if positions[i] != 0 {
			step.Premises = slices.Clone(step.Premises)
			for k, premise := range step.Premises {
				step.Premises[k] = positions[premise] - 1
			}
			proof = append(proof, step)
			positions[i] = len(proof)
		}
	}
	return proof
}

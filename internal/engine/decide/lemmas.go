package decide

import (
	"context"
	"slices"

	"github.com/clprove/clprove/internal/engine/derive"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// Knowing returns a decider that takes some theorems about one state for further assumptions, each for all
// values of its parameters. Its proofs count only after [Decider.Cited], and its countermodels obey the laws of d.
func (d *Decider) Knowing(lemmas []*sequent.Theorem) (*Decider, error) {
	laws, proofs := slices.Clone(d.laws), map[*logic.Expr]sequent.Proof{}
	for _, lemma := range lemmas {
		general, proof := generalized(lemma)
		laws, proofs[general] = append(laws, logic.Law{Name: "lemma", Kind: logic.Assumption, Formula: general}), proof
	}
	knowing, err := New(laws, d.z3)
	if err == nil {
		knowing.plain, knowing.lemmas = d, proofs
	}
	return knowing, err
}

// generalized returns a theorem with a quantifier for each parameter, and the proof of that.
func generalized(lemma *sequent.Theorem) (*logic.Expr, sequent.Proof) {
	var b derive.Builder
	var witnesses []*logic.Symbol
	σ := logic.Substitution{}
	for _, s := range logic.Symbols(lemma.Statement()) {
		if s.Kind == logic.Parameter {
			witnesses = append(witnesses, &logic.Symbol{Name: s.Name, Kind: logic.Witness, Sort: s.Sort})
			σ[s] = logic.Ref(witnesses[len(witnesses)-1])
		}
	}
	general, _ := sequent.Instantiate(lemma.Statement(), σ) // a witness can stand for any term
	cited := b.By(sequent.Lemma, nil, []*logic.Expr{lemma.Statement()})
	last := b.By(sequent.Instance, nil, []*logic.Expr{general}, cited)
	b.Proof[cited].Lemma, b.Proof[last].Instances = lemma, []logic.Substitution{σ}
	for _, w := range slices.Backward(witnesses) {
		general = logic.Bind(logic.OpForall, w, general)
		last = b.By(sequent.ForallRight, nil, []*logic.Expr{general}, last)
		b.Proof[last].Args = []*logic.Expr{general, logic.Ref(w)}
	}
	return general, b.Proof
}

// Cited makes a proof by a decider from [Decider.Knowing] one that cites its lemmas. Any other outcome stays as it is.
func (d *Decider) Cited(ctx context.Context, o Outcome) Outcome {
	if o.Theorem == nil || d.plain == nil {
		return o
	}
	var b derive.Builder
	proved := map[int]int{}
	for i, step := range o.Proof {
		if step.Rule == sequent.Law && len(step.Right) == 1 && d.lemmas[step.Right[0].Expr] != nil {
			proved[i] = b.Splice(d.lemmas[step.Right[0].Expr])
		}
	}
	offset := len(b.Proof)
	b.Splice(o.Proof)
	for i, premise := range proved {
		b.Proof[offset+i].Rule, b.Proof[offset+i].Premises = sequent.Propagate, []int{premise}
	}
	return d.plain.Check(ctx, o.Theorem.Statement(), b.Proof)
}

package schema

import (
	"slices"

	"github.com/clprove/clprove/internal/engine/derive"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A lemma is a core formula and the way to prove it. Only the lemmas that the
// goal comes to need are written out.
type lemma struct {
	formula *logic.Expr
	write   func(*writer) int // appends ⊢ formula
}

// A writer writes each lemma once.
type writer struct {
	derive.Builder
	written map[*lemma]int
	truth   int
}

func (l *lemma) proof() sequent.Proof {
	w := &writer{written: map[*lemma]int{}}
	w.truth = w.By(sequent.Truth, nil, these(logic.True))
	w.cite(l)
	return w.Proof
}

func (w *writer) cite(l *lemma) int {
	step, written := w.written[l]
	if !written {
		step = l.write(w)
		w.written[l] = step
	}
	return step
}

func these(formulas ...*logic.Expr) []*logic.Expr { return formulas }

// given returns h₁ => … => hₙ => goal.
func given(hypotheses []*logic.Expr, goal *logic.Expr) *logic.Expr {
	for _, h := range slices.Backward(hypotheses) {
		goal = logic.Implies(h, goal)
	}
	return goal
}

// detach turns a step that proves given(hypotheses, goal) into hypotheses ⊢ goal.
func (w *writer) detach(hypotheses []*logic.Expr, goal *logic.Expr, step int) int {
	if len(hypotheses) == 0 {
		return step
	}
	premises, rest := []int{w.truth}, goal
	for _, h := range slices.Backward(hypotheses) {
		both := logic.And(h, logic.Not(rest))
		if both != h && both != logic.Not(rest) {
			premises = append(premises, w.By(sequent.AndRight, these(h, logic.Not(rest)), these(both)))
		}
		rest = logic.Not(both)
	}
	return w.By(sequent.Propagate, hypotheses, these(goal), append(premises, step)...)
}

// everywhere says of each valid formula that it holds here, after every step, and
// after each action that a box of theirs or of the goal is labelled with.
func everywhere(valid []*logic.Expr, goal *logic.Expr) []*logic.Expr {
	if len(valid) == 0 {
		return nil
	}
	z := logic.Recur(0)
	onward := logic.Next(z)
	for _, α := range labelsOf(append(slices.Clip(valid), goal)...) {
		onward = logic.And(onward, logic.New(logic.OpBox, α, z))
	}
	always := make([]*logic.Expr, len(valid))
	for i, e := range valid {
		always[i] = logic.New(logic.OpNu, logic.And(e, onward))
	}
	return always
}

// labelsOf returns the closed actions of the boxes in core formulas.
func labelsOf(formulas ...*logic.Expr) (labels []*logic.Expr) {
	for e := range logic.Subexprs(formulas...) {
		// A test in a label is not translated, so it may hold a box that is not core.
		if e.Op() == logic.OpBox && e.Arg(0).Closed() && isCore(logic.New(logic.OpBox, e.Arg(0), logic.Ok)) {
			labels = appendNew(labels, e.Arg(0))
		}
	}
	return labels
}

func isCore(e *logic.Expr) bool {
	core, _ := logic.Translate(e)
	return core == e
}

func appendNew[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

func formulasOf(lemmas []*lemma) []*logic.Expr {
	formulas := make([]*logic.Expr, len(lemmas))
	for i, l := range lemmas {
		formulas[i] = l.formula
	}
	return formulas
}

// using returns the lemma goal, from lemmas and a proof that it follows where they always hold.
func using(lemmas []*lemma, goal *logic.Expr, proof sequent.Proof) *lemma {
	return &lemma{goal, func(w *writer) int {
		if len(lemmas) == 0 {
			return w.Splice(proof)
		}
		premises := []int{w.truth}
		hypotheses := everywhere(formulasOf(lemmas), goal)
		for i, always := range hypotheses {
			premises = append(premises, w.Add(sequent.Step{
				Rule: sequent.Invariant, Sequent: sequent.Sequent{Left: sequent.Plain(logic.True), Right: sequent.Plain(always)},
				Premises: []int{w.cite(lemmas[i])}, Args: these(logic.True, always),
			}))
		}
		return w.By(sequent.Propagate, nil, these(goal), append(premises, w.detach(hypotheses, goal, w.Splice(proof)))...)
	}}
}

// reaching returns the lemma kept => [α]kept, from kept => [any]kept.
func reaching(kept, box *logic.Expr, step *lemma) *lemma {
	formula := logic.Implies(kept, box)
	return &lemma{formula, func(w *writer) int {
		reach := w.By(sequent.Reach, these(kept), these(box), w.detach(these(kept), logic.Next(kept), w.cite(step)))
		broken := these(logic.Not(formula))
		return w.By(sequent.Propagate, nil, these(formula),
			w.By(sequent.AndLeft, broken, these(kept)), w.By(sequent.AndLeft, broken, these(logic.Not(box))), reach)
	}}
}

// instance returns the lemma formula, which σ makes of a more general one. It returns nil for nil.
func (l *lemma) instance(formula *logic.Expr, σ logic.Substitution) *lemma {
	if l == nil {
		return nil
	}
	return &lemma{formula, func(w *writer) int {
		return w.Add(sequent.Step{
			Rule: sequent.Instance, Sequent: sequent.Sequent{Right: sequent.Plain(formula)},
			Premises: []int{w.cite(l)}, Instances: []logic.Substitution{σ},
		})
	}}
}

// multiplying returns the lemma formula, from what it is once multiplied out. It returns nil for nil.
func (l *lemma) multiplying(formula *logic.Expr) *lemma {
	if l == nil {
		return nil
	}
	return &lemma{formula, func(w *writer) int {
		return w.Add(sequent.Step{
			Rule: sequent.Multiply, Sequent: sequent.Sequent{Right: sequent.Plain(formula)},
			Premises: []int{w.cite(l)}, Args: these(formula),
		})
	}}
}

// quantified returns the lemma forall x. A(x), from A(w).
func (l *lemma) quantified(all, witness *logic.Expr) *lemma {
	return &lemma{all, func(w *writer) int {
		return w.Add(sequent.Step{
			Rule: sequent.ForallRight, Sequent: sequent.Sequent{Right: sequent.Plain(all)},
			Premises: []int{w.cite(l)}, Args: these(all, witness),
		})
	}}
}

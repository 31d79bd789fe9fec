// Package infer holds the derived rules that tactics are justified by. Each
// appends steps of the kernel to a proof. It is not trusted.
//
// It reads a sequent as literals: core formulas that cannot all hold. A formula
// on the right is the literal that denies it. A rule may return a fact with
// fewer literals than its figure shows, since that says more.
package infer

import (
	"slices"

	"github.com/clprove/clprove/internal/engine/derive"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A Fact is a sequent that a [Builder] has derived.
type Fact struct {
	step     int
	literals []*logic.Expr
	deferred *deferred // in place of the step
}

// obvious is the step of a fact A ⊢ A, which needs none.
const obvious = -1

// Identity is A ⊢ A.
func Identity(a *logic.Expr) Fact {
	return Fact{step: obvious, literals: []*logic.Expr{a, logic.Not(a)}}
}

// Has reports whether the fact rests on the literal.
func (f Fact) Has(literal *logic.Expr) bool { return slices.Contains(f.literals, literal) }

// without returns the literals of f but these.
func (f Fact) without(literals ...*logic.Expr) []*logic.Expr {
	return slices.DeleteFunc(slices.Clone(f.literals), within(literals, len(f.literals)))
}

func setOf(literals []*logic.Expr) map[*logic.Expr]bool {
	set := make(map[*logic.Expr]bool, len(literals))
	for _, l := range literals {
		set[l] = true
	}
	return set
}

// A Prover finds a proof of a formula.
type Prover func(goal *logic.Expr) (sequent.Proof, error)

// A Builder collects the steps of one proof.
type Builder struct {
	steps  derive.Builder
	prove  Prover
	proved map[*logic.Expr]Fact
}

// Build returns the proof of goal that justify makes. Small gaps are left to prove.
func Build(goal *logic.Expr, prove Prover, justify func(*Builder) Fact) (proof sequent.Proof, err error) {
	defer bailout.Catch(&err)
	b := &Builder{prove: prove, proved: map[*logic.Expr]Fact{}}
	b.propagate([]*logic.Expr{logic.Not(Core(goal))}, nil, justify(b))
	return b.steps.Proof, nil
}

// Core returns the translation of a formula that is known to have one.
func Core(e *logic.Expr) *logic.Expr { return bailout.Must(logic.Translate(e)) }

// Step appends a step of the kernel that concludes the literals from the premises.
func (b *Builder) Step(step sequent.Step, literals []*logic.Expr, premises ...Fact) Fact {
	for _, premise := range premises {
		step.Premises = append(step.Premises, b.written(premise).step)
	}
	distinct := make([]*logic.Expr, 0, len(literals))
	seen := make(map[*logic.Expr]bool, len(literals))
	for _, l := range literals {
		switch {
		case seen[l]:
			continue
		case l.Op() == logic.OpNot:
			step.Right = append(step.Right, sequent.Formula{Expr: l.Arg(0)})
		default:
			step.Left = append(step.Left, sequent.Formula{Expr: l})
		}
		seen[l] = true
		distinct = append(distinct, l)
	}
	return Fact{step: b.steps.Add(step), literals: distinct}
}

// Axiom appends a step of a rule that takes nothing but its conclusion.
func (b *Builder) Axiom(rule sequent.Rule, literals ...*logic.Expr) Fact {
	return b.Step(sequent.Step{Rule: rule}, literals)
}

// Truth is ⊢ true.
func (b *Builder) Truth() Fact {
	return b.Once(logic.True, func() Fact { return b.Axiom(sequent.Truth, logic.Never) })
}

// Once returns ⊢ goal, and derives it only the first time that it is asked for.
func (b *Builder) Once(goal *logic.Expr, justify func() Fact) Fact {
	f, known := b.proved[goal]
	if !known {
		f = justify()
		b.proved[goal] = f
	}
	return f
}

// Include is ⊢ goal, by a finished proof of that core formula.
func (b *Builder) Include(goal *logic.Expr, proof sequent.Proof) Fact {
	return b.Once(goal, func() Fact { return Fact{step: b.steps.Splice(proof), literals: []*logic.Expr{logic.Not(goal)}} })
}

// Included is [Builder.Include] for a proof that is yet to be found.
func (b *Builder) Included(goal *logic.Expr, find func() (sequent.Proof, error)) Fact {
	return b.Include(goal, bailout.Must(find()))
}

// Law is ⊢ law.
func (b *Builder) Law(law *logic.Expr) Fact { return b.Axiom(sequent.Law, logic.Not(law)) }

// Lemma is ⊢ A, where the theorem proves A.
func (b *Builder) Lemma(theorem *sequent.Theorem) Fact {
	return b.Once(theorem.Statement(), func() Fact {
		return b.Step(sequent.Step{Rule: sequent.Lemma, Lemma: theorem}, []*logic.Expr{logic.Not(theorem.Statement())})
	})
}

// Valid finds by search that the literals cannot all hold.
func (b *Builder) Valid(literals ...*logic.Expr) Fact {
	if f, closed := b.Closed(literals); closed {
		return f
	}
	goal := logic.Not(logic.And(literals...))
	f, known := b.proved[goal]
	if !known {
		f = b.Include(goal, bailout.Must(b.prove(goal)))
	}
	return b.Unpack(f, literals...)
}

// Clashing returns one or two of the literals that cannot hold by a single rule, or nil.
func Clashing(literals []*logic.Expr) []*logic.Expr {
	set := setOf(literals)
	var aboutStep []*logic.Expr
	for _, l := range literals {
		switch {
		case l == logic.Never:
			return []*logic.Expr{l}
		case l.Op() == logic.OpNot && set[l.Arg(0)]:
			return []*logic.Expr{l.Arg(0), l}
		case readsStep(l), l.Op() == logic.OpNot && readsStep(l.Arg(0)):
			aboutStep = append(aboutStep, l)
		}
	}
	for _, a := range aboutStep {
		if i := slices.IndexFunc(aboutStep, func(other *logic.Expr) bool { return sequent.Clash(a, other) }); i >= 0 {
			return []*logic.Expr{a, aboutStep[i]}
		}
	}
	return nil
}

func readsStep(e *logic.Expr) bool {
	op := e.Op()
	return op == logic.OpContains || op == logic.OpExactly || op == logic.OpMarkO || op == logic.OpMarkF
}

// Closed returns the fact for what [Clashing] finds.
func (b *Builder) Closed(literals []*logic.Expr) (Fact, bool) {
	switch clash := Clashing(literals); {
	case clash == nil:
		return Fact{}, false
	case len(clash) == 1:
		return b.Truth(), true
	case clash[0] == logic.Not(clash[1]):
		return Identity(clash[0]), true
	default:
		return b.Axiom(sequent.Actions, clash...), true
	}
}

// Cut removes the literal a from f:
//
//	 f: Γ, a ⊢     by: Π ⊢ a
//	─────────────────────────
//	        Γ, Π ⊢
func (b *Builder) Cut(f Fact, a *logic.Expr, by Fact) Fact {
	switch {
	case !f.Has(a):
		return f
	case !by.Has(logic.Not(a)) || f.step == obvious:
		return by
	case by.step == obvious:
		return f
	case f.deferred != nil && len(f.literals) > len(by.literals):
		return b.propagate(f.without(a), by.without(logic.Not(a)), by, f)
	}
	return b.propagate(f.without(a), by.without(logic.Not(a)), f, by)
}

// Restate puts the literal to in place of the literal from, which follows from it.
func (b *Builder) Restate(f Fact, from, to *logic.Expr) Fact {
	if from == to || !f.Has(from) {
		return f
	}
	return b.Cut(f, from, b.Valid(to, logic.Not(from)))
}

// part is whole ⊢ a, where whole is what [logic.And] makes of a and another.
func (b *Builder) part(whole, a *logic.Expr) Fact {
	switch {
	case whole == a:
		return Identity(a)
	case a == logic.True || whole == logic.Never:
		return b.Truth()
	}
	return b.Axiom(sequent.AndLeft, whole, logic.Not(a))
}

// Both is x, y ⊢ x and y.
func (b *Builder) Both(x, y *logic.Expr) Fact {
	whole := logic.And(x, y)
	if whole == x || whole == y {
		return Identity(whole)
	}
	return b.Axiom(sequent.AndRight, x, y, logic.Not(whole))
}

// Pack puts the conjunction of the literals in their place.
func (b *Builder) Pack(f Fact, literals ...*logic.Expr) Fact {
	rest := f.without(literals...)
	if len(literals) == 1 || len(rest) == len(f.literals) {
		return f
	}
	whole := logic.True
	premises := []Fact{f}
	for _, l := range literals {
		before := whole
		whole = logic.And(before, l)
		premises = append(premises, b.part(whole, l), b.part(whole, before))
	}
	slices.Reverse(premises)
	return b.propagate(rest, []*logic.Expr{whole}, premises...)
}

// Unpack is the inverse of [Builder.Pack].
func (b *Builder) Unpack(f Fact, literals ...*logic.Expr) Fact {
	if len(literals) == 1 || !f.Has(logic.And(literals...)) {
		return f
	}
	whole := logic.True
	premises := []Fact{b.Truth()}
	for _, l := range literals {
		premises, whole = append(premises, b.Both(whole, l)), logic.And(whole, l)
	}
	return b.propagate(f.without(whole), literals, append(premises, f)...)
}

// Instance applies a substitution to f.
func (b *Builder) Instance(f Fact, σ logic.Substitution) Fact {
	literals := make([]*logic.Expr, len(f.literals))
	for i, l := range f.literals {
		literals[i] = Instantiate(l, σ)
	}
	switch {
	case slices.Equal(literals, f.literals):
		return f
	case f.step == obvious:
		return Identity(literals[0])
	}
	return b.Step(sequent.Step{Rule: sequent.Instance, Instances: []logic.Substitution{σ}}, literals, f)
}

// Instantiate is [sequent.Instantiate] for use within [Build].
func Instantiate(e *logic.Expr, σ logic.Substitution) *logic.Expr {
	return bailout.Must(sequent.Instantiate(e, σ))
}

// Specialize is forall x. A(x) ⊢ A(term).
func (b *Builder) Specialize(all, term *logic.Expr) Fact {
	step := sequent.Step{Rule: sequent.ForallLeft, Args: []*logic.Expr{all, term}}
	return b.Step(step, []*logic.Expr{all, logic.Not(Opened(all, term))})
}

// Generalize turns Γ ⊢ A(witness) into Γ ⊢ forall x. A(x).
func (b *Builder) Generalize(f Fact, all, witness *logic.Expr) Fact {
	denied := logic.Not(Opened(all, witness))
	if !f.Has(denied) {
		return f
	}
	step := sequent.Step{Rule: sequent.ForallRight, Args: []*logic.Expr{all, witness}}
	return b.Step(step, append(f.without(denied), logic.Not(all)), f)
}

// Descend turns Γ, B ⊢ A(witness) into Γ ⊢ forall x: Int. A(x), where B is what [sequent.Below] gives.
func (b *Builder) Descend(f Fact, all, witness *logic.Expr) Fact {
	step := sequent.Step{Rule: sequent.Descent, Args: []*logic.Expr{all, witness}}
	return b.Step(step, append(f.without(logic.Not(Opened(all, witness)), sequent.Below(all, witness)), logic.Not(all)), f)
}

// Opened returns the core formula for the body of a binder, with value for its variable.
func Opened(binder, value *logic.Expr) *logic.Expr { return Core(logic.Open(binder, value)) }

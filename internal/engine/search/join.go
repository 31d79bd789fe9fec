package search

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/clprove/clprove/internal/engine/derive"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A joiner is a temporal operator that distributes over conjunction.
type joiner struct {
	apply frame
	body  func(e *logic.Expr) *logic.Expr // its inverse, or nil for a formula of another form
	least int                             // how many conjuncts are worth joining
	lemma func() sequent.Proof            // apply(A), apply(B) ⊢ apply(A and B), for the two holes
}

var holes = these(newParameter("A"), newParameter("B"))

var (
	// Joined, the invariants take one literal of a lemma.
	invariants *joiner
	// Apart, n formulas `eventually always A` can come to hold in 2ⁿ combinations.
	stabilities *joiner
)

func init() {
	invariants = newJoiner(logic.Always, invariantOf, 2)
	stabilities = newJoiner(stable, stableOf, 4)
}

func newJoiner(apply frame, body func(*logic.Expr) *logic.Expr, least int) *joiner {
	return &joiner{apply, body, least, sync.OnceValue(func() sequent.Proof {
		ss := &schemas{search: &search{ctx: context.Background()}}
		return ss.prove(these(apply(holes[0]), apply(holes[1]), logic.Not(apply(logic.And(holes...)))), math.MaxInt).proof
	})}
}

// stable returns `eventually always a`.
func stable(a *logic.Expr) *logic.Expr {
	return logic.Not(logic.New(logic.OpNu, logic.And(logic.Not(logic.Always(a)), logic.Not(putOff))))
}

// putOff is how `eventually` goes on.
var putOff = logic.And(logic.Next(logic.Not(logic.Recur(0))), logic.Possibly(logic.True))

func stableOf(e *logic.Expr) *logic.Expr {
	nu := e.Negated(logic.OpNu)
	if nu == nil || nu.Arg(0).Op() != logic.OpAnd || nu.Arg(0).Arg(1).Negated(logic.OpAnd) != putOff {
		return nil
	}
	if always := nu.Arg(0).Arg(0).Negated(logic.OpNu); always != nil {
		return invariantOf(always)
	}
	return nil
}

// A joining restates a conjunction with one conjunct in place of all those of one operator.
type joining struct {
	*joiner
	whole         *logic.Expr
	alike, others []*logic.Expr
	joined        *logic.Expr      // what stands for the alike; nil if there are none
	pairs         [][3]*logic.Expr // two formulas and what they make, from the leaves up
}

func (j *joiner) in(whole *logic.Expr) *joining {
	result := &joining{joiner: j, whole: whole}
	for _, e := range logic.Operands(logic.OpAnd, whole) {
		if j.body(e) != nil {
			result.alike = append(result.alike, e)
		} else {
			result.others = append(result.others, e)
		}
	}
	if len(result.alike) >= j.least || len(result.alike) == 1 {
		result.joined = result.join(result.alike)
	}
	return result
}

func (j *joining) join(formulas []*logic.Expr) *logic.Expr {
	if len(formulas) == 1 {
		return formulas[0]
	}
	a, b := j.join(formulas[:len(formulas)/2]), j.join(formulas[len(formulas)/2:])
	both := j.apply(logic.And(j.body(a), j.body(b)))
	j.pairs = append(j.pairs, [3]*logic.Expr{a, b, both})
	return both
}

func (j *joining) conjuncts() []*logic.Expr { return append(slices.Clip(j.others), j.joined) }

// formula returns the conjunction as it is restated.
func (j *joining) formula() *logic.Expr {
	if j.pairs == nil {
		return j.whole
	}
	return logic.And(j.conjuncts()...)
}

// restore turns a proof that denies the restated conjunction into one that denies the whole. It leaves nil as it is.
func (j *joining) restore(proof sequent.Proof) sequent.Proof {
	if j.pairs == nil || proof == nil {
		return proof
	}
	b := derive.Builder{Proof: proof}
	denial, lemma := b.Unpack(j.conjuncts()), b.Splice(j.lemma())
	var premises []int
	for _, pair := range j.pairs {
		step := b.By(sequent.Instance, pair[:2], pair[2:], lemma)
		b.Proof[step].Instances = []logic.Substitution{{holes[0].Symbol(): j.body(pair[0]), holes[1].Symbol(): j.body(pair[1])}}
		premises = append(premises, step)
	}
	conjuncts := slices.Concat(j.others, j.alike)
	b.By(sequent.Propagate, conjuncts, nil, append(premises, denial)...)
	b.Weaken(j.whole, conjuncts)
	return b.Proof
}

package schema

import (
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// maxClauses bounds the splitting of a goal, which can grow exponentially.
const maxClauses = 32

// A prover looks for a proof of a core goal with parameters. It guesses lemmas,
// drops those that a small instance refutes, and proves the rest by induction.
// Its methods return a nil lemma when they fail.
type prover struct {
	ctx      context.Context
	search   *search.Prover
	names    *names
	searches int
	nesting  int
	parts    []*logic.Symbol // the new actions of the inductions under way
	attempts map[*logic.Expr]attempt
	inducted map[*logic.Expr]*lemma // nil while under way, and after a failure
}

type attempt struct {
	proof sequent.Proof
	err   error
}

var errSpent = errors.New("the searches are used up")

func newProver(ctx context.Context, d *decide.Decider, n *names) *prover {
	return &prover{ctx: ctx, search: d.Prover(), names: n, attempts: map[*logic.Expr]attempt{}, inducted: map[*logic.Expr]*lemma{}}
}

func (p *prover) isPart(α *logic.Symbol) bool { return slices.Contains(p.parts, α) }

func (p *prover) spent() bool { return p.searches >= maxSearches || p.ctx.Err() != nil }

// attempt runs the search alone.
func (p *prover) attempt(goal *logic.Expr) attempt {
	a, known := p.attempts[goal]
	switch {
	case known:
	case p.spent():
		a.err = errSpent
	default:
		p.searches++
		a.proof, a.err = p.search.Prove(p.ctx, goal, searchLimit)
		p.attempts[goal] = a
	}
	return a
}

// from returns the search's proof that goal follows where the assumptions always hold, or nil.
func (p *prover) from(assumptions []*logic.Expr, goal *logic.Expr) sequent.Proof {
	return p.attempt(given(everywhere(assumptions, goal), goal)).proof
}

func (p *prover) directly(goal *logic.Expr) *lemma { return p.combine(nil, goal) }

// combine proves a goal by the search, with the help of some lemmas.
func (p *prover) combine(lemmas []*lemma, goal *logic.Expr) *lemma {
	if proof := p.from(formulasOf(lemmas), goal); proof != nil {
		return using(lemmas, goal, proof)
	}
	return nil
}

// plausible reports whether the first few instances of a conjecture hold.
func (p *prover) plausible(conjecture *logic.Expr) bool {
	tried := 0
	for σ := range p.names.instances(conjecture) {
		if instance, err := sequent.Instantiate(conjecture, σ); err == nil && p.attempt(instance).err != nil {
			return false
		}
		tried++
		if tried == quickInstances {
			break
		}
	}
	return true
}

// prove takes each clause of a goal on its own, or else the goal whole, since
// one half of an equivalence may need the other as its hypothesis.
func (p *prover) prove(goal *logic.Expr) *lemma {
	if same, err := logic.Multiplied(goal); err == nil && same != goal {
		return p.prove(same).multiplying(goal)
	}
	var lemmas []*lemma
	for _, clause := range clauses(goal) {
		l := p.proveClause(clause)
		if l == nil {
			return p.induct(goal)
		}
		if l.formula == goal {
			return l
		}
		lemmas = append(lemmas, l)
	}
	return p.combine(lemmas, goal)
}

// proveClause proves a disjunction, or a part of it.
func (p *prover) proveClause(clause []*logic.Expr) *lemma {
	whole := logic.Or(clause...)
	if l := p.byLemmas(whole); l != nil {
		return l
	}
	// A hypothesis that is not needed only weakens the induction hypothesis.
	needed := needed(clause, func(fewer []*logic.Expr) bool { return p.plausible(logic.Or(fewer...)) })
	if l := p.induct(logic.Or(needed...)); l != nil {
		return l
	}
	return p.induct(whole)
}

// needed drops each item, from the last, without which the rest are enough.
func needed[T any](items []T, enough func([]T) bool) []T {
	for i := len(items) - 1; i >= 0; i-- {
		if fewer := slices.Delete(slices.Clone(items), i, i+1); enough(fewer) {
			items = fewer
		}
	}
	return items
}

// clauses writes a formula as a conjunction of disjunctions, as far as maxClauses allows.
func clauses(e *logic.Expr) [][]*logic.Expr {
	whole := [][]*logic.Expr{{e}}
	if conjuncts := logic.Operands(logic.OpAnd, e); len(conjuncts) > 1 {
		var all [][]*logic.Expr
		for _, conjunct := range conjuncts {
			all = append(all, clauses(conjunct)...)
			if len(all) > maxClauses {
				return whole
			}
		}
		return all
	}
	denied := hypothesesOf(e)
	if len(denied) == 1 {
		return whole
	}
	all := [][]*logic.Expr{nil}
	for _, h := range denied {
		parts := clauses(logic.Not(h))
		if len(all)*len(parts) > maxClauses {
			parts = [][]*logic.Expr{{logic.Not(h)}}
		}
		var product [][]*logic.Expr
		for _, clause := range all {
			for _, part := range parts {
				product = append(product, slices.Concat(clause, part))
			}
		}
		all = product
	}
	return all
}

// hypothesesOf returns formulas that all hold where the goal fails.
func hypothesesOf(goal *logic.Expr) []*logic.Expr {
	return logic.Operands(logic.OpAnd, logic.Not(goal))
}

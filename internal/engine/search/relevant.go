package search

import (
	"context"
	"slices"

	"github.com/clprove/clprove/internal/engine/derive"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A theorem about a large contract mostly needs a few of its clauses. So the search first tries the premises
// that share rare symbols with the conclusion, then those that share rare symbols with these, and so on.
const (
	manyPremises   = 32
	relevantShare  = 4   // it tries at most one part in so many of the premises
	rareTolerance  = 3   // a symbol is rare in a premise if it occurs at most so many times as often as the rarest there
	relevantEffort = 300 // of one attempt, in states and conflicts
)

// fromRelevantPremises returns a proof that uses few of the goal's many premises, or nil.
func (t task) fromRelevantPremises(ctx context.Context) sequent.Proof {
	conclusion, negation := t.goal, logic.Not(t.formula)
	for conclusion.Op() == logic.OpImplies {
		conclusion = conclusion.Arg(1)
	}
	if size, _ := negation.Extent(); conclusion == t.goal || size < smallGoal {
		return nil
	}
	denied, err := logic.Translate(conclusion)
	if err != nil || denied == logic.Never {
		return nil
	}
	hypothesis := logic.True
	for rest := negation; rest != logic.Not(denied); rest = rest.Arg(1) {
		if rest.Op() != logic.OpAnd {
			return nil // the translation has not kept the implication
		}
		hypothesis = logic.And(hypothesis, rest.Arg(0))
	}
	premises := t.premisesOf(hypothesis)
	if premises.count < manyPremises {
		return nil
	}
	chosen, taken, named := logic.Operands(logic.OpAnd, logic.Not(denied)), map[*logic.Expr]bool{}, map[*logic.Symbol]bool{}
	for _, e := range chosen {
		taken[e] = true
	}
	take := func(s *logic.Symbol) {
		if named[s] {
			return
		}
		named[s] = true
		for _, e := range premises.byRareSymbol[s] {
			if !taken[e] {
				chosen, taken[e] = append(chosen, e), true
			}
		}
	}
	take(nil)
	for followed, tried := 0, 0; followed < len(chosen); {
		for end := len(chosen); followed < end; followed++ {
			for _, s := range t.symbolsOf(chosen[followed]) {
				take(s)
			}
		}
		if relevantShare*len(chosen) > premises.count {
			break
		}
		if len(chosen) < 2*tried && (followed < len(chosen) || len(chosen) == tried) {
			continue
		}
		tried = len(chosen)
		part := task{Prover: t.Prover, formula: logic.Not(logic.And(chosen...)), limit: relevantEffort, draft: t.draft}
		if found, _ := part.run(ctx, t.lawIndex.about(part.formula, false)); found.Proof != nil {
			b := derive.Builder{Proof: found.Proof}
			b.Unpack(chosen)
			b.Weaken(negation, chosen)
			return b.Proof
		}
	}
	return nil
}

// A premiseIndex is the conjuncts of a hypothesis.
type premiseIndex struct {
	hypothesis   *logic.Expr
	count        int
	byRareSymbol map[*logic.Symbol][]*logic.Expr
}

// premisesOf keeps its last answer, since theorems about one contract come together.
func (p *Prover) premisesOf(hypothesis *logic.Expr) *premiseIndex {
	if last := p.premises.Load(); last != nil && last.hypothesis == hypothesis {
		return last
	}
	premises := logic.Operands(logic.OpAnd, hypothesis)
	index := &premiseIndex{hypothesis: hypothesis, count: len(premises)}
	if index.count >= manyPremises {
		index.byRareSymbol = p.byRareSymbol(premises)
		p.premises.Store(index)
	}
	return index
}

// byRareSymbol lists each premise under the symbols that are rare in it, or under nil if it has no symbol.
func (p *Prover) byRareSymbol(premises []*logic.Expr) map[*logic.Symbol][]*logic.Expr {
	symbols, uses := make([][]*logic.Symbol, len(premises)), make(map[*logic.Symbol]int, len(premises))
	for i, e := range premises {
		symbols[i] = p.symbolsOf(e)
		for _, s := range symbols[i] {
			uses[s]++
		}
	}
	index := make(map[*logic.Symbol][]*logic.Expr, len(uses))
	for i, e := range premises {
		if len(symbols[i]) == 0 {
			index[nil] = append(index[nil], e)
			continue
		}
		rarest := slices.MinFunc(symbols[i], func(a, b *logic.Symbol) int { return uses[a] - uses[b] })
		for _, s := range symbols[i] {
			if uses[s] <= rareTolerance*uses[rarest] {
				index[s] = append(index[s], e)
			}
		}
	}
	return index
}

func (p *Prover) symbolsOf(premise *logic.Expr) []*logic.Symbol {
	known, ok := p.symbols.Load(premise)
	if !ok {
		known = logic.Symbols(premise)
		p.symbols.Store(premise, known)
	}
	return known.([]*logic.Symbol)
}

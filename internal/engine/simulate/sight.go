package simulate

import (
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// A sight is something that a walk has brought about: so many instances of a node, or such a level of a total.
type sight struct {
	node  *network.Node
	total *logic.Symbol
	level int
	// lead is how far that is ahead of its like: the clause of that name in another network, or a total of the same acts.
	lead int
}

// isNew reports whether the walk has a sight that none has had.
func (w *walk) isNew() bool {
	before := len(w.seen)
	w.seeNodes()
	w.seeTotals()
	return len(w.seen) > before
}

func (w *walk) seeNodes() {
	const mostCounted = 2
	counts, ofClause, least := map[*network.Node]int{}, map[*network.Clause]int{}, map[string]int{}
	for _, end := range w.ends {
		for _, i := range end.Instances() {
			counts[i.Node]++
			ofClause[i.Node.Clause]++
		}
	}
	for _, n := range w.Networks {
		for _, c := range n.Clauses {
			if known, seen := least[c.Name]; !seen || ofClause[c] < known {
				least[c.Name] = ofClause[c]
			}
		}
	}
	for n, count := range counts {
		if !slices.Contains(w.Focus, n.Clause) {
			count = 1
		}
		w.seen[sight{node: n, level: min(count, mostCounted), lead: min(ofClause[n.Clause]-least[n.Clause.Name], 1)}] = true
	}
}

func (w *walk) seeTotals() {
	levels := map[*logic.Symbol]int{}
	for _, end := range w.ends {
		for _, a := range end.Values() {
			if total := a.Target.Symbol(); slices.Contains(w.totals, total) {
				levels[total] = max(levels[total], w.level(total, a.Value.Number()))
			}
		}
	}
	for total, level := range levels {
		lead := 0
		for _, other := range w.totals {
			if other.History.Aggregate == total.History.Aggregate && sameActs(other.History, total.History) {
				lead = max(lead, level-levels[other])
			}
		}
		w.seen[sight{total: total, level: level, lead: lead}] = true
	}
}

func sameActs(a, b *logic.History) bool {
	return a.Step.MentionsFunc(func(s *logic.Symbol) bool { return s.Kind == logic.ActionName && b.Step.Mentions(s) })
}

// level is a small count itself, and for an amount how many of the numbers in the clauses it exceeds.
func (w *walk) level(total *logic.Symbol, value *big.Rat) (level int) {
	const mostCounted = 6
	if total.History.Aggregate == logic.Count {
		return int(min(value.Num().Int64(), mostCounted))
	}
	for _, n := range w.numbers {
		if value.Cmp(n) > 0 {
			level++
		}
	}
	return level
}

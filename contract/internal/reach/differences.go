package reach

import "github.com/clprove/clprove/logic"

// Deadlines are all of the form x + c < y. Such atoms contradict each other
// just when they form a cycle of negative weight, which is found here some
// hundred times faster than Z3 can be asked.

const (
	// maxOffset and maxDifferences keep the sums of scaled weights within 64 bits.
	// The first is over a thousand years in seconds.
	maxOffset, maxDifferences = 1 << 36, 1 << 11
)

// A point is a real constant or variable, or zero if it has no symbol.
type point struct {
	symbol *logic.Symbol
	state  int32 // relative in a difference, absolute in a graph
}

// A difference says that left - right < bound.
type difference struct {
	left, right point
	bound       int64
}

func offset(e *logic.Expr) (p point, c int64, ok bool) {
	switch s := e.Symbol(); {
	case e.Op() == logic.OpNumber:
		n := e.Number().Num()
		return p, n.Int64(), e.Number().IsInt() && n.IsInt64() && -maxOffset < n.Int64() && n.Int64() < maxOffset
	case e.Op() == logic.OpAdd && e.Arg(1).Op() == logic.OpNumber:
		p, c, ok = offset(e.Arg(0))
		_, more, small := offset(e.Arg(1))
		return p, c + more, ok && small && -maxOffset < c+more && c+more < maxOffset
	case s == nil || s.Sort != logic.Real || len(s.Params) > 0:
		return p, 0, false
	case e.Op() == logic.OpOld:
		return point{s, -1}, 0, true
	}
	return point{symbol: e.Symbol()}, 0, true
}

// IsDifference reports whether a comparison is between real variables with whole offsets.
func IsDifference(comparison *logic.Expr) bool {
	_, _, left := offset(comparison.Arg(0))
	_, _, right := offset(comparison.Arg(1))
	return left && right
}

func differenceOf(formula *logic.Expr) *difference {
	if formula.Op() != logic.OpLess || !IsDifference(formula) {
		return nil
	}
	left, c, _ := offset(formula.Arg(0))
	right, d, _ := offset(formula.Arg(1))
	return &difference{left, right, d - c}
}

// negativeCycle looks among the differences in a group for some that contradict
// each other (Bellman and Ford). It also says whether the group has nothing else.
func (s *System) negativeCycle(group []placed) (cycle []placed, complete bool) {
	if len(group) >= maxDifferences {
		return nil, false
	}
	type arc struct {
		from, to int
		weight   int64 // to - from <= weight, scaled so that "less" is one unit less
		atom     placed
	}
	index := map[point]int{}
	number := func(p point, state int32) int {
		if p.symbol != nil && p.symbol.Kind == logic.Variable {
			p.state += state
		}
		if _, known := index[p]; !known {
			index[p] = len(index)
		}
		return index[p]
	}
	var arcs []arc
	for _, p := range group {
		if d := s.wire(p.lit).atom.difference; d == nil {
			continue
		} else if left, right := number(d.left, p.state), number(d.right, p.state); p.lit.Negated() {
			arcs = append(arcs, arc{left, right, -d.bound * maxDifferences, p})
		} else {
			arcs = append(arcs, arc{right, left, d.bound*maxDifferences - 1, p})
		}
	}
	distance, via := make([]int64, len(index)), make([]*arc, len(index))
	last := -1
	for range len(index) + 1 {
		last = -1
		for i, a := range arcs {
			if distance[a.from]+a.weight < distance[a.to] {
				distance[a.to], via[a.to], last = distance[a.from]+a.weight, &arcs[i], a.to
			}
		}
		if last < 0 {
			return nil, len(arcs) == len(group)
		}
	}
	for range len(index) {
		last = via[last].from
	}
	sum := int64(0)
	for a := via[last]; ; a = via[a.from] {
		cycle = append(cycle, a.atom)
		sum = sum + a.weight
		if a.from == last {
			break
		}
	}
	if sum >= 0 { // the cycle is its own proof, so it is checked
		return nil, false
	}
	return cycle, false
}

package logic

import "math"

// maxCases bounds the range of whole numbers that is taken case by case. It covers the days of a year.
const maxCases = 366

// Cases returns the values that matter to the core formula
// `forall n: Int. least <= n and n <= most and … => A`, where both bounds are
// written out. For any other formula, or a wide range, ok is false.
func Cases(all *Expr) (values []*Expr, ok bool) {
	if all.Op() != OpForall || all.head.Sort != Int || all.args[0].Op() != OpNot {
		return nil, false
	}
	const far = math.MaxInt32 / 4
	least, most, n := -2*far, 2*far, Bound(0, Int)
	for _, guard := range Operands(OpAnd, all.args[0].args[0]) {
		denied := guard.Op() == OpNot
		if denied {
			guard = guard.args[0]
		}
		if guard.Op() != OpLess {
			continue
		}
		below, isBelow := guard.args[0].SmallInt(-far, far)
		above, isAbove := guard.args[1].SmallInt(-far, far)
		switch {
		case isAbove && guard.args[0] == n && denied:
			least = max(least, above)
		case isAbove && guard.args[0] == n:
			most = min(most, above-1)
		case isBelow && guard.args[1] == n && denied:
			most = min(most, below)
		case isBelow && guard.args[1] == n:
			least = max(least, below+1)
		}
	}
	if most-least >= maxCases {
		return nil, false
	}
	for value := least; value <= most; value++ {
		values = append(values, Integer(int64(value)))
	}
	return values, true
}

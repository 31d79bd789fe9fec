package values

import (
	"math"

	"github.com/clprove/clprove/logic"
)

// maxCases bounds the range of whole numbers that is taken case by case. It covers the days of a year.
const maxCases = 366

// Cases returns the values that matter to the core formula
// `forall n: Int. least <= n and n <= most and … => A`, where both bounds are
// written out. For any other formula, or a wide range, ok is false.
func Cases(all *logic.Expr) (values []*logic.Expr, ok bool) {
	if all.Op() != logic.OpForall || all.Head().Sort != logic.Int || all.Arg(0).Op() != logic.OpNot {
		return nil, false
	}
	const far = math.MaxInt32 / 4
	least, most, n := -2*far, 2*far, logic.Bound(0, logic.Int)
	for _, guard := range logic.Operands(logic.OpAnd, all.Arg(0).Arg(0)) {
		denied := guard.Op() == logic.OpNot
		if denied {
			guard = guard.Arg(0)
		}
		if guard.Op() != logic.OpLess {
			continue
		}
		below, isBelow := guard.Arg(0).SmallInt(-far, far)
		above, isAbove := guard.Arg(1).SmallInt(-far, far)
		switch {
		case isAbove && guard.Arg(0) == n && denied:
			least = max(least, above)
		case isAbove && guard.Arg(0) == n:
			most = min(most, above-1)
		case isBelow && guard.Arg(1) == n && denied:
			most = min(most, below)
		case isBelow && guard.Arg(1) == n:
			least = max(least, below+1)
		}
	}
	if most-least >= maxCases {
		return nil, false
	}
	for value := least; value <= most; value++ {
		values = append(values, logic.Integer(int64(value)))
	}
	return values, true
}

package model

import (
	"math/big"

	"github.com/clprove/clprove/logic"
)

// Compute applies an arithmetic operator. Negate ignores y. The error is an [*Undefined].
func Compute(op logic.Op, x, y *big.Rat) (*big.Rat, error) {
	result, err := compute(op, x, y)
	return result.number, err
}

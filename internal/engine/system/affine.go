package system

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// An equation has a factor for each of some variables, and last a constant. Their sum is 0.
type equation []*big.Rat

// affine returns the linear equations between the shared numbers that every step keeps, such as x = 2 * y.
// It starts with all equations, and keeps the combinations that each state which Z3 finds outside them obeys.
func (q *inquiry) affine(ctx context.Context) formulas {
	var numbers formulas
	c := q.claim.System
	for _, v := range c.System.Vars() {
		switch {
		case v.Owner.This != nil:
		case v.Shape == spec.Set:
			numbers = append(numbers, logic.Ref(v.Size))
		case v.Shape == spec.Scalar && v.Value.Sort.Numeric():
			numbers = append(numbers, logic.Ref(v.Value))
		}
	}
	equations := make([]equation, len(numbers)+1)
	for i := range equations {
		for range equations {
			equations[i] = append(equations[i], new(big.Rat))
		}
		equations[i][i].SetInt64(1)
	}
	written := func() (all formulas) {
		for _, e := range equations {
			all = append(all, e.formula(numbers))
		}
		return all
	}
	for step := c.Start; len(numbers) > 0; {
		before, _ := logic.Old(logic.And(conjunction(q.invariants), logic.And(written()...)))
		given := with(q.laws, step, logic.Not(logic.And(written()...)))
		if step != c.Start {
			given = append(given, before)
		}
		switch found, err := q.decider.Solver().SolveRoughly(ctx, []smt.State{{Formulas: given}}); {
		case err != nil:
			return nil
		case found.Unsat && step != c.Start:
			return written()
		case found.Unsat:
			step = logic.Or(c.Steps...)
		default:
			fewer := obeying(equations, numbers, found.States[0].Values)
			if len(fewer) == len(equations) {
				return nil
			}
			equations = fewer
		}
	}
	return nil
}

// obeying returns a basis of the combinations of the equations that hold in a state.
func obeying(equations []equation, numbers formulas, state model.Valuation) (kept []equation) {
	var pivot equation
	var miss *big.Rat
	for _, e := range equations {
		sum := new(big.Rat).Set(e[len(numbers)])
		for i, number := range numbers {
			if value := state.Of(number); value != nil {
				sum.Add(sum, new(big.Rat).Mul(e[i], value.Number()))
			}
		}
		switch {
		case sum.Sign() == 0:
			kept = append(kept, e)
		case pivot == nil:
			pivot, miss = e, sum
		default:
			e = slices.Clone(e)
			for i := range e {
				share := new(big.Rat).Mul(pivot[i], sum)
				e[i] = new(big.Rat).Sub(e[i], share.Quo(share, miss))
			}
			kept = append(kept, e)
		}
	}
	return kept
}

// formula writes an equation with whole factors, none of them negative.
func (e equation) formula(numbers formulas) *logic.Expr {
	scale := big.NewRat(1, 1)
	for _, factor := range e {
		scale.Mul(scale, new(big.Rat).SetInt(new(big.Rat).Mul(factor, scale).Denom()))
	}
	sides := map[int]*logic.Expr{}
	for i, factor := range e {
		term := logic.Number(new(big.Rat).Abs(new(big.Rat).Mul(factor, scale)))
		if i < len(numbers) && term == logic.Integer(1) {
			term = numbers[i]
		} else if i < len(numbers) {
			term = logic.New(logic.OpMul, term, numbers[i])
		}
		if sum := sides[factor.Sign()]; sum != nil {
			term = logic.New(logic.OpAdd, sum, term)
		}
		sides[factor.Sign()] = term
	}
	return logic.Equal(cmp.Or(sides[1], logic.Integer(0)), cmp.Or(sides[-1], logic.Integer(0)))
}

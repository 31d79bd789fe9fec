package finite

import (
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// sizes are the numbers of entries that are tried in turn.
var sizes = [...]int{1, 2, 3, 5}

// ErrNone says that no small model was found.
var ErrNone = errors.New("no small values were found")

// Solve finds a small state in which closed core formulas without modalities hold. Its constants
// include a witness for each variable of which the formulas say that some value will do.
func Solve(ctx context.Context, solver *smt.Session, formulas []*logic.Expr) (*model.Structure, error) {
	all := witnessed(logic.And(formulas...), true)
	for _, size := range sizes {
		x := New(size)
		expanded, err := x.Formula(all)
		if err != nil {
			return nil, err
		}
		found, err := solver.Solve(ctx, []smt.State{{Formulas: append(x.Limits, expanded)}})
		if err != nil {
			return nil, err
		} else if found.Unsat {
			continue
		}
		s := &model.Structure{Domain: found.Elements, Before: found.States[0].Before, States: []model.State{{Values: found.States[0].Values}}}
		for _, a := range x.Values(found.Constants) {
			if kind := a.Target.Symbol().Kind; kind == logic.Constant || kind == logic.Witness {
				s.Constants = append(s.Constants, a)
			} else {
				s.States[0].Values = append(slices.Clip(s.States[0].Values), a)
			}
		}
		return s, nil
	}
	return nil, ErrNone
}

// witnessed gives each existential quantifier that is under no other quantifier a witness.
func witnessed(e *logic.Expr, positive bool) *logic.Expr {
	switch op := e.Op(); {
	case !e.Has(logic.Quantifies):
	case op == logic.OpNot:
		return logic.Not(witnessed(e.Arg(0), !positive))
	case op == logic.OpAnd:
		return logic.And(witnessed(e.Arg(0), positive), witnessed(e.Arg(1), positive))
	case op == logic.OpForall && !positive:
		return witnessed(core(logic.Open(e, logic.Ref(&logic.Symbol{Name: e.Hint(), Kind: logic.Witness, Sort: e.Head().Sort}))), false)
	}
	return e
}

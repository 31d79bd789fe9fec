package verdict

import (
	"context"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
)

// ByBreach replays a run, and seals that `A refines B` or `M complies C` is false
// if it complies with A, or is a run of the finite model M, and does not comply with B or C.
func ByBreach(ctx context.Context, module *spec.Module, claim *spec.Claim, run *trace.Run) (Sealed, *trace.Breach, error) {
	if claim.Refiner == nil && claim.Model == nil || claim.Target == nil || run.Module != module {
		return Sealed{}, nil, errOtherGoal
	}
	target, err := network.CompileOperand(module, claim.Target)
	stops := false
	if err == nil && claim.Model != nil {
		run, stops, err = trace.Along(ctx, claim.Model, run)
	}
	var breach *trace.Breach
	if err == nil {
		breach, err = trace.Breaks(ctx, target, run, stops)
	}
	var premise *network.Network
	if err == nil && claim.Refiner != nil {
		if premise, err = network.CompileOperand(module, claim.Refiner); err == nil {
			err = trace.Keeps(ctx, premise, run)
		}
	}
	if err != nil {
		return Sealed{}, nil, err
	}
	return seal(claim, false), breach, nil
}

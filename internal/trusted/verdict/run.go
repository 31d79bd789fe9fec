package verdict

import (
	"context"
	"errors"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/smt"
)

// BySystemRun replays a run of a system or a procedure, and seals that the claim is false if the run breaks it.
func BySystemRun(ctx context.Context, module *spec.Module, claim *spec.Claim, run *concrete.Run, solver *smt.Session) (Sealed, *concrete.Story, error) {
	if claim.System == nil {
		return Sealed{}, nil, errors.New("the claim is not about a system")
	}
	story, err := concrete.Replay(ctx, module, claim, run, solver)
	if err == nil && story.Fault == nil {
		err = carriesToRuns(module, claim, false)
	}
	if err != nil {
		return Sealed{}, nil, err
	}
	return seal(claim, false), story, nil
}

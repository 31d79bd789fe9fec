package batch

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/verdict"
)

// acceptRun has a run of a system or a procedure replayed, if there is one, and keeps it as the evidence.
func (r *Result) acceptRun(ctx context.Context, decider *decide.Decider, run *concrete.Run, evidence *prooffile.Evidence) {
	if run == nil {
		return
	}
	var err error
	if r.Sealed, r.Run, err = verdict.BySystemRun(ctx, r.File.Module, r.Claim, run, decider.Solver()); err != nil {
		r.Reason = "the run that was found does not bear out the claim: " + err.Error()
		return
	}
	text, _ := json.Marshal(run) // it holds only strings
	evidence.Run, r.Gap = string(text), nil
}

func (t *task) replayRun(ctx context.Context, w *worker, o *outcome) error {
	var run concrete.Run
	err := json.Unmarshal([]byte(o.evidence.Run), &run)
	if err == nil {
		o.Sealed, o.Run, err = verdict.BySystemRun(ctx, t.unit.Module, t.claim, &run, w.solver)
	}
	if err != nil {
		return fmt.Errorf("%s: the saved run does not bear out the claim: %w", o.entry.Place(), err)
	}
	return nil
}

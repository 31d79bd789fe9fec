package batch

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/internal/trusted/verdict"
)

// acceptBreach has a run against a `refines`, or the `complies` of a finite model, replayed if there is one, and keeps it as the evidence.
func (r *Result) acceptBreach(ctx context.Context, run *trace.Run, evidence *prooffile.Evidence) {
	if run == nil {
		return
	}
	var err error
	if r.Sealed, r.Breach, err = verdict.ByBreach(ctx, r.File.Module, r.Claim, run); err != nil {
		r.Reason = "the run that was found does not bear out the claim: " + err.Error()
		return
	}
	text, _ := json.Marshal(run.Saved()) // it holds only strings
	evidence.Run, r.Gap = string(text), nil
}

func (t *task) replayBreach(ctx context.Context, o *outcome) error {
	var saved trace.Saved
	var run *trace.Run
	err := json.Unmarshal([]byte(o.evidence.Run), &saved)
	if err == nil {
		run, err = trace.Load(t.unit.Module, saved)
	}
	if err == nil {
		o.Sealed, o.Breach, err = verdict.ByBreach(ctx, t.unit.Module, t.claim, run)
	}
	if err != nil {
		return fmt.Errorf("%s: the saved run does not bear out the claim: %w", o.entry.Place(), err)
	}
	return nil
}

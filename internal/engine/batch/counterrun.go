package batch

import (
	"context"
	"encoding/json"

	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/smt"
)

// A counterrun is what a search has found against a claim: a run of a system or a procedure, one of contracts, or neither.
type counterrun struct {
	ofCode      *concrete.Run
	ofContracts *trace.Run
}

// acceptRun has a run replayed as it will be saved, if there is one, and keeps it as the evidence.
func (r *Result) acceptRun(ctx context.Context, solver *smt.Session, run counterrun, evidence *prooffile.Evidence) {
	var saved any = run.ofCode
	if run.ofContracts != nil {
		saved = run.ofContracts.Saved()
	} else if run.ofCode == nil {
		return
	}
	text, _ := json.Marshal(saved) // it holds only strings and numbers
	if err := r.replayRun(ctx, solver, string(text)); err != nil {
		r.Reason = "the run that was found does not bear out the claim: " + err.Error()
		return
	}
	evidence.Run, r.Gap = string(text), nil
}

// replayRun has a verdict sealed on a saved run.
func (r *Result) replayRun(ctx context.Context, solver *smt.Session, text string) (err error) {
	if r.Claim.Target == nil || r.Claim.System != nil {
		var run concrete.Run
		if err = json.Unmarshal([]byte(text), &run); err == nil {
			r.Sealed, r.Run, err = verdict.BySystemRun(ctx, r.File.Module, r.Claim, &run, solver)
		}
		return err
	}
	var saved trace.Saved
	if err := json.Unmarshal([]byte(text), &saved); err != nil {
		return err
	}
	run, err := trace.Load(r.File.Module, saved)
	if err == nil {
		r.Sealed, r.Breach, err = verdict.ByBreach(ctx, r.File.Module, r.Claim, run)
	}
	return err
}

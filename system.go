package clprove

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/system"
	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/concrete"
)

// verify settles a claim about a system or a procedure. It takes in a run itself, and returns all else.
func (t *task) verify(ctx context.Context, decider *decide.Decider, o *outcome, evidence *prooffile.Evidence) decide.Outcome {
	found := system.Settle(ctx, decider, t.unit.Module, t.claim)
	o.acceptRun(found.Run, found.Story, evidence)
	return found.Outcome
}

// refuteByRun looks for a run against a claim whose script has failed.
func (t *task) refuteByRun(ctx context.Context, decider *decide.Decider, o *outcome, evidence *prooffile.Evidence) {
	found := system.Refute(ctx, decider, t.unit.Module, t.claim)
	o.acceptRun(found.Run, found.Story, evidence)
}

// acceptRun concludes from a run that has been replayed, if there is one.
func (r *Result) acceptRun(run *concrete.Run, story *concrete.Story, evidence *prooffile.Evidence) {
	if run != nil {
		text, _ := json.Marshal(run) // it holds only strings
		evidence.Run, r.Run, r.Gap = string(text), story, nil
		r.conclude(false)
	}
}

func (t *task) replayRun(ctx context.Context, w *worker, o *outcome) error {
	if t.claim.System == nil {
		return fmt.Errorf("%s: a run is saved, and the claim is not about a system", o.entry.Place())
	}
	var run concrete.Run
	err := json.Unmarshal([]byte(o.evidence.Run), &run)
	if err == nil {
		o.Run, err = concrete.Replay(ctx, t.unit.Module, t.claim, &run, w.solver)
	}
	if err != nil {
		return fmt.Errorf("%s: the saved run does not bear out the claim: %w", o.entry.Place(), err)
	}
	o.conclude(false)
	return nil
}

package batch

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// A given is what a saved proof about conflicts needs for its goal to be stated: plans, or else a run and its clash.
type given struct {
	Plans conduct.Plans `json:"plans,omitempty"`
	*analysis.Witness
}

// searchConflicts settles conflict_free(c), or with onlyRefute looks just for a conflict.
func (r *Result) searchConflicts(ctx context.Context, solver *smt.Session, onlyRefute bool, evidence *prooffile.Evidence) {
	report := analysis.ConflictsOf(ctx, r.Claim, solver, analysis.Options{Limit: 1, Brief: true, Unproved: onlyRefute})
	saved := given{Plans: report.Plans}
	switch {
	case report.Conflicts != nil:
		r.Conflict, r.Gap, saved.Witness = &report.Conflicts[0], nil, &report.Conflicts[0].Witness
	case report.Free():
		r.Theorem, r.Proof, r.Steps = report.Theorem, report.Proof.Steps(), len(report.Proof.Packed.Lines)
	case onlyRefute:
		return
	default:
		r.Reason = report.Undecided.Error()
		return
	}
	text, _ := json.Marshal(saved) // it holds only strings and numbers
	r.Sealed, r.goal, evidence.Given, evidence.Proof = report.Sealed, report.Goal, string(text), report.Proof.Packed
}

// restate gives the result the goal that a saved proof about conflicts is of, and returns how to seal a theorem of it.
func (r *Result) restate(text string) (seal func(*sequent.Theorem) error, err error) {
	var saved given
	if err := json.Unmarshal([]byte(text), &saved); err != nil {
		return nil, fmt.Errorf("what is given with the proof cannot be read: %w", err)
	}
	if saved.Witness == nil {
		planned := r.Claim.Problem.(*conduct.Freedom).With(saved.Plans)
		r.goal = planned.Problem().Formula()
		return func(theorem *sequent.Theorem) (err error) {
			r.Sealed, err = verdict.ByFreedom(r.File.Module, r.Claim, planned, theorem)
			r.Theorem = theorem
			return err
		}, nil
	}
	stated, told, err := saved.Recall(r.Claim)
	if err != nil {
		return nil, fmt.Errorf("the saved run does not bear out the claim: %w", err)
	}
	r.goal = stated.Problem().Formula()
	return func(theorem *sequent.Theorem) (err error) {
		r.Sealed, err = verdict.ByConflict(r.File.Module, r.Claim, stated, theorem)
		r.Conflict = told
		return err
	}, nil
}

package batch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// alongRuns is what is saved for a claim that is read by the norms in force: nothing beside its proof, or a run against it.
type alongRuns struct {
	Run   *trace.Saved  `json:"run,omitempty"`
	Plans conduct.Plans `json:"plans,omitempty"`
}

// The translation of a claim that the norms in force may settle has one such part of the time before them, and one after.
const translationShare = 8

// searchBoth settles a claim by its translation, whose theorem others can cite, or else by the norms in force.
func (t *task) searchBoth(ctx context.Context, decider *decide.Decider, draft *search.Draft) outcome {
	if hasScript(t.claim) || !verdict.Inexact(t.unit.Module, t.claim) {
		return t.search(ctx, decider, draft)
	}
	stated, err := conduct.Entails(t.unit.Module, t.claim)
	if err != nil {
		o := t.search(ctx, decider, draft)
		if !o.decided() {
			if placed, is := errors.AsType[syntax.ErrorList](err); is {
				err = errors.New(placed[0].Message)
			}
			o.Reason += "; it cannot be read along runs, since " + err.Error()
		}
		return o
	}
	translated := false
	if verdict.CanBearOut(t.unit.Module, t.claim) {
		brief, cancel := context.WithTimeout(ctx, min(t.Timeout/translationShare, time.Second))
		defer cancel()
		if o := t.search(brief, decider, draft); o.decided() {
			return o
		}
		translated = brief.Err() == nil
	}
	most, cancel := context.WithTimeout(ctx, t.Timeout-2*t.Timeout/translationShare)
	defer cancel()
	o := t.unknown("")
	if o.searchRuns(most, stated, decider.Solver()) && (o.holds() || t.unit.Question != nil) {
		o.evidence.Question = t.unit.Question
	} else if o.evidence = nil; !o.decided() && !translated {
		if late := t.search(ctx, decider, draft); late.decided() {
			return late
		}
	}
	if !o.decided() && most.Err() != nil {
		o.Reason = t.outOfTime()
	}
	return o
}

// searchRuns reports whether it has settled the claim.
func (o *outcome) searchRuns(ctx context.Context, stated *conduct.Entailment, solver *smt.Session) bool {
	found, run := analysis.Entail(ctx, stated, solver)
	var given alongRuns
	if run != nil {
		given.Run = new(run.Saved())
	}
	var needs *conduct.Freedom
	var seal func(conduct.Plans, *sequent.Theorem) error
	err := found.Reason
	if err == nil {
		needs, seal, err = o.stateAlongRuns(ctx, stated, given)
	}
	if err == nil && needs != nil {
		premise := &spec.Claim{Kind: spec.Theorem, ConflictFree: needs.Network.Contract, Problem: needs}
		switch report := analysis.ConflictsOf(ctx, premise, solver, analysis.Options{Limit: 1, Brief: true}); {
		case report.Free():
			found.Theorem, found.Proof, given.Plans, o.goal = report.Theorem, report.Proof.Steps(), report.Plans, report.Goal
		case report.Conflicts != nil:
			err = errors.New("a run is against the claim, but its premise has a conflict and may have no model with that run; `clprove conflicts` tells it")
		default:
			err = report.Undecided
		}
	}
	if err == nil {
		err = seal(given.Plans, found.Theorem)
	}
	if err != nil {
		o.Reason = err.Error()
		return false
	}
	text, _ := json.Marshal(given) // it holds only strings and numbers
	o.Proof, o.Steps, o.evidence = found.Proof, len(found.Proof), &prooffile.Evidence{}
	if found.Theorem == nil {
		o.evidence.Run = string(text)
	} else {
		o.evidence.Given = string(text)
		o.evidence.Proof, _ = sequent.Pack(found.Proof) // as the kernel has done already
	}
	return true
}

// stateAlongRuns gives the result the goal that is left to prove, if one is, and returns how to seal a theorem of it.
func (r *Result) stateAlongRuns(ctx context.Context, stated *conduct.Entailment, given alongRuns) (needs *conduct.Freedom, seal func(conduct.Plans, *sequent.Theorem) error, err error) {
	if given.Run == nil {
		r.goal = stated.Goal()
		return nil, func(_ conduct.Plans, theorem *sequent.Theorem) (err error) {
			if r.Sealed, err = verdict.ByEntailment(r.File.Module, r.Claim, stated, theorem); err == nil {
				r.Theorem = theorem
			}
			return err
		}, nil
	}
	run, err := stated.Counterrun(ctx, *given.Run)
	if err != nil {
		return nil, nil, fmt.Errorf("the run does not bear out the claim: %w", err)
	} else if needs = run.Needs(); needs != nil {
		r.goal = needs.With(given.Plans).Problem().Formula()
	}
	return needs, func(plans conduct.Plans, theorem *sequent.Theorem) (err error) {
		if r.Sealed, err = verdict.ByCounterrun(r.File.Module, r.Claim, run, plans, theorem); err == nil {
			r.Breach = run.Breach()
		}
		return err
	}, nil
}

// restateAlongRuns is [Result.stateAlongRuns] for what has been saved.
func (r *Result) restateAlongRuns(ctx context.Context, text string) (seal func(*sequent.Theorem) error, err error) {
	var given alongRuns
	if err := json.Unmarshal([]byte(text), &given); err != nil {
		return nil, fmt.Errorf("what is saved cannot be read: %w", err)
	}
	stated, err := conduct.Entails(r.File.Module, r.Claim)
	if err != nil {
		return nil, err
	}
	_, withPlans, err := r.stateAlongRuns(ctx, stated, given)
	return func(theorem *sequent.Theorem) error { return withPlans(given.Plans, theorem) }, err
}

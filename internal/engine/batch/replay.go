package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// replay settles a claim by its saved evidence. The goal comes from the claim, never from the entry.
func (t *task) replay(ctx context.Context, w *worker) outcome {
	if !aboutValidity(t.claim) && t.unit.Entries == nil {
		return t.evaluate(ctx, w)
	}
	o := t.unknown("")
	err := t.replayInto(ctx, w, &o)
	if err == nil {
		return o
	}
	if _, noAnswer := errors.AsType[*smt.Undecided](err); o.entry != nil && ctx.Err() == nil && !noAnswer && t.unit.saved().damage == nil {
		err = cmp.Or(o.entry.Outdated(t.unit.names()), err)
	}
	o = t.unknown(err.Error())
	if ctx.Err() == nil && !leavesOpen(err) {
		o.Sealed = verdict.Unsupported(t.claim)
	}
	return o
}

// leavesOpen reports whether an error says nothing against the evidence.
func leavesOpen(err error) bool {
	if lemma, ok := errors.AsType[*unsettledLemma](err); ok {
		return lemma.status == verdict.Undecided
	}
	_, noAnswer := errors.AsType[*smt.Undecided](err)
	_, outdated := errors.AsType[prooffile.Outdated](err)
	return noAnswer || outdated
}

func (t *task) replayInto(ctx context.Context, w *worker, o *outcome) (err error) {
	saved := t.unit.saved()
	o.entry = saved.byName[t.claim.Name]
	switch {
	case saved.damage != nil:
		return saved.damage
	case o.entry == nil:
		return fmt.Errorf("%s: step 1 is missing: nothing is saved for this claim; run `clprove check --save`", t.unit.ProofPath)
	case !aboutValidity(t.claim): // a lone goal, whose entry holds only its text
		o.Result = t.evaluate(ctx, w).Result
		return o.entry.Intact()
	}
	seal := func(theorem *sequent.Theorem) error { o.accept(theorem, nil, nil); return nil }
	if given := t.savedNotes().Given; given != "" && t.claim.ConflictFree != nil {
		if seal, err = o.restate(given); err != nil {
			return fmt.Errorf("%s: %w", o.entry.Place(), err)
		}
	}
	notes, inexact := t.savedNotes(), verdict.Inexact(t.unit.Module, t.claim)
	if inexact && notes.Given != "" {
		if seal, err = o.restateAlongRuns(ctx, notes.Given); err != nil {
			return fmt.Errorf("%s: %w", o.entry.Place(), err)
		}
	}
	if o.evidence, err = o.entry.Decode(t.unit.names().About(o.goal)); err != nil {
		return err
	}
	if o.evidence.Run != "" && inexact {
		if seal, err = o.restateAlongRuns(ctx, o.evidence.Run); err == nil {
			err = seal(nil)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", o.entry.Place(), err)
		}
	} else if o.evidence.Run != "" {
		if err = o.replayRun(ctx, w.solver, o.evidence.Run); err != nil {
			return fmt.Errorf("%s: the saved run does not bear out the claim: %w", o.entry.Place(), err)
		}
	} else if o.evidence.Model != nil {
		err = t.replayModel(ctx, w, o)
	} else {
		err = t.replayProof(ctx, w, o, seal)
	}
	if err != nil {
		return err
	}
	if hasScript(t.claim) && o.evidence.Script != scriptChecksum(t.claim) {
		return fmt.Errorf("%s: the saved proof checks, but the script has changed since and may be broken; run `clprove check --save`", t.claim.Span.Location())
	}
	o.Saved, o.Vacuous = true, o.evidence.Vacuous
	return o.entry.Intact()
}

func (t *task) replayProof(ctx context.Context, w *worker, o *outcome, seal func(*sequent.Theorem) error) error {
	proof := o.evidence.Proof
	atStep := func(position int, err error) error {
		return fmt.Errorf("%s: %w", o.entry.PlaceOfStep(position), err)
	}
	for _, position := range slices.Sorted(maps.Keys(o.evidence.Cites)) {
		var err error
		if proof.Lines[position].Lemma, err = t.lemma(ctx, o.evidence.Cites[position]); err != nil {
			return atStep(position, &sequent.StepError{Step: position, Rule: proof.Lines[position].Rule, Reason: err})
		}
	}
	theory, err := t.unit.theory()
	if err != nil {
		return err
	}
	theorem, err := sequent.Kernel{Theory: theory, Solver: w.solver}.CheckPacked(ctx, o.Goal(), proof)
	if wrong, ok := errors.AsType[*sequent.StepError](err); ok {
		if wrong.Reason == sequent.ErrOtherGoal && o.entry.Intact() == nil {
			wrong.Reason = errors.New("the claim has changed since this proof of it was saved; run `clprove check --save`")
		}
		return atStep(wrong.Step, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", o.entry.Place(), err)
	}
	o.Steps = len(proof.Lines)
	if err = seal(theorem); t.KeepProofs && o.Theorem != nil {
		o.Proof = prooffile.Unpack(proof)
	}
	return err
}

func (t *task) replayModel(ctx context.Context, w *worker, o *outcome) error {
	countermodel, err := t.refute(ctx, w, o.Result, o.evidence)
	if err != nil {
		return fmt.Errorf("%s: state 0 of the model does not bear out the claim: %w", o.entry.Place(), err)
	}
	o.accept(nil, countermodel, o.evidence.Instance)
	return nil
}

func (t *task) refute(ctx context.Context, w *worker, r Result, evidence *prooffile.Evidence) (*model.Countermodel, error) {
	goal, err := verdict.Instantiate(r.Goal(), evidence.Instance)
	if err != nil {
		return nil, err
	}
	return model.Refutes(ctx, evidence.Model, goal, t.unit.Module.Laws, w.solver)
}

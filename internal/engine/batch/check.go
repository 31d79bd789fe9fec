package batch

import (
	"context"
	"fmt"

	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/evidence"
	"github.com/clprove/clprove/internal/engine/gate"
	"github.com/clprove/clprove/internal/engine/program"
	"github.com/clprove/clprove/internal/engine/schema"
	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/internal/engine/system"
	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// check settles a claim by whatever means its form calls for.
func (t *task) check(ctx context.Context, w *worker) outcome {
	if !aboutValidity(t.claim) {
		o := t.evaluate(ctx, w)
		if t.unit.Question != nil && o.decided() {
			o.evidence = &prooffile.Evidence{Notes: prooffile.Notes{Question: t.unit.Question}}
		}
		return o
	}
	decider, err := w.deciderFor(t.unit)
	if err != nil {
		return t.unknown(err.Error())
	}
	o, reused := t.reuse(ctx, w)
	if !reused {
		if t.Save {
			w.solver.Forget(ctx) // or the bytes would depend on which claims this worker met before
		}
		o = t.searchBoth(ctx, decider, &w.draft)
	}
	if o.Theorem != nil && o.holds() {
		o.Vacuous = ""
		t.settled.Store(new(o))
		o.Vacuous, o.VacuityOpen = t.unit.gate.Vacuous(ctx, decider, t.claim, o.Steps)
		if o.Vacuous != o.evidence.Vacuous {
			o.evidence.Vacuous, o.entry = o.Vacuous, nil
		}
	}
	return o
}

// reuse returns the saved evidence, if the claim and its script are still what it was made for.
func (t *task) reuse(ctx context.Context, w *worker) (outcome, bool) {
	if !t.Save || t.Fresh || t.savedNotes().Script != scriptChecksum(t.claim) {
		return outcome{}, false
	}
	o := t.replay(ctx, w)
	return o, o.holds()
}

func (t *task) savedNotes() (notes prooffile.Notes) {
	if entry := t.unit.saved().byName[t.claim.Name]; entry != nil {
		notes, _ = entry.Notes() // a damaged entry has none
	}
	return notes
}

// search runs the claim's script, or else looks for a proof or a countermodel.
func (t *task) search(ctx context.Context, decider *decide.Decider, draft *search.Draft) outcome {
	if t.Save || t.KeepProofs {
		draft = nil // the proof outlives this turn of the worker
	}
	o := t.unknown("")
	evidence := &prooffile.Evidence{Notes: prooffile.Notes{Question: t.unit.Question}}
	var found decide.Outcome
	var run counterrun
	var instance logic.Substitution
	decider, lemmas := t.knowingLemmas(ctx, decider)
	switch goal := o.Goal(); {
	case hasScript(t.claim):
		script := t.runScript(ctx, decider, evidence)
		found, instance, o.Gap, o.Tree = script.Outcome, script.Instance, script.Gap, script.Tree
		if t.claim.System != nil && found.Theorem == nil {
			run.ofCode = system.Refute(ctx, decider, t.unit.Module, t.claim)
		} else if t.claim.Target != nil && found.Theorem == nil {
			_, run.ofContracts = analysis.Settle(ctx, t.unit.Module, t.claim, decider.Solver())
		} else if t.claim.ConflictFree != nil && found.Theorem == nil {
			found.Countermodel = nil // of the goal, whose conditions are only sufficient
			o.searchConflicts(ctx, decider.Solver(), true, evidence)
		}
	case t.claim.ConflictFree != nil:
		o.searchConflicts(ctx, decider.Solver(), false, evidence)
	case t.claim.System != nil && t.claim.System.Property == nil:
		found, run.ofCode = program.Settle(ctx, decider, t.unit.Module, t.claim)
	case t.claim.System != nil:
		found, run.ofCode, o.Invariants = system.Settle(ctx, decider, t.unit.Module, t.claim)
	case t.claim.Target != nil:
		found, run.ofContracts = analysis.Settle(ctx, t.unit.Module, t.claim, decider.Solver())
	case goal.Has(logic.Schematic):
		general := schema.Decide(ctx, decider, t.unit.Module, goal)
		found, instance = general.Outcome, general.Instance
	case t.LeaveWitnesses && !t.Save && t.claim.Kind != spec.Theorem:
		found = decider.In(draft).Settle(ctx, goal)
	default:
		found = decider.In(draft).Decide(ctx, goal)
	}
	o.acceptRun(ctx, decider.Solver(), run, evidence)
	found = lemmas.cite(ctx, decider, found, evidence)
	if found.Reason != nil && !o.decided() {
		o.Reason = found.Reason.Error()
	}
	o.accept(found.Theorem, found.Countermodel, instance)
	switch {
	case evidence.Given != "":
	case o.Theorem != nil:
		o.Proof, o.Steps = found.Proof, len(found.Proof)
		if t.Save {
			evidence.Proof, _ = sequent.Pack(found.Proof) // as the kernel has done already
		}
	case o.Countermodel != nil:
		evidence.Model, evidence.Instance = o.Countermodel.Structure(), instance
	}
	// A lone goal is a question, so either answer is worth saving.
	if o.holds() || o.decided() && t.unit.Question != nil {
		o.evidence = evidence
	}
	return o
}

// encode gives an outcome its entry.
func (t *task) encode(o *outcome) {
	entry, err := prooffile.Encode(t.claim.Name, o.evidence, t.unit.names().About(o.goal))
	if err != nil {
		o.unsaved = fmt.Errorf("%s: %s is settled, but cannot be saved: %w", t.claim.Span.Location(), t.claim.Name, err)
		return
	}
	o.entry = entry
}

// evaluate settles a claim M |= A. Such a claim
// has no proof to save, so replay settles it in the same way.
func (t *task) evaluate(ctx context.Context, w *worker) outcome {
	limits := evidence.Limits{Holds: evidence.DefaultLimit, Fails: evidence.DefaultLimit}
	judgement, err := evidence.Judge(ctx, t.unit.Module, t.claim, nil, limits, w.solver)
	if err != nil {
		return t.unknown(err.Error())
	}
	o := t.unknown("")
	if o.Sealed, o.Judgement = judgement.Sealed, judgement; o.holds() && judgement.Holds {
		o.Vacuous = gate.FalsePremise(ctx, t.unit.Module, t.claim, nil, w.solver)
	}
	return o
}

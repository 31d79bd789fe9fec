package batch

import (
	"cmp"
	"context"
	"time"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/engine/evidence"
	"github.com/clprove/clprove/internal/engine/load"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A Result is what became of one claim. The zero Result is undecided.
type Result struct {
	File    *load.File
	Claim   *spec.Claim
	Sealed  verdict.Sealed
	Reason  string // why the verdict is unknown
	Mistake error  // in the input, for which the claim was not looked at
	Skipped bool   // the run was interrupted before it came to this claim
	Saved   bool   // the evidence is that of a file of saved proofs
	Elapsed time.Duration

	Gap *calculus.Gap // why its script has not proved it

	// Vacuous says why a proved theorem says less than it seems to, or is "".
	// VacuityOpen is set if a test for that had no answer in its time.
	Vacuous     string
	VacuityOpen bool

	// If the [Result.Goal] is valid:
	Theorem    *sequent.Theorem
	Proof      sequent.Proof // only with [Options.KeepProofs]
	Steps      int
	Invariants []*logic.Expr  // that were found for a system, and that the user has not stated
	Tree       *calculus.Node // of its script, if that has been run; only with [Options.KeepProofs]

	// If it is not:
	Countermodel *model.Countermodel
	Run          *concrete.Story    // in its place, for a claim about a system or a procedure
	Instance     logic.Substitution // of the claim's parameters, for which it fails
	Breach       *trace.Breach      // the run that refutes a `complies` or a `refines`

	Conflict *analysis.Conflict // that refutes a `conflict_free`

	goal *logic.Expr // in place of the claim's own, if the evidence says what it is

	// For a claim `M |= A`:
	Judgement *evidence.Judgement
}

// Goal returns the formula whose validity settles the claim, or nil if the claim is about a finite model.
func (r Result) Goal() *logic.Expr { return cmp.Or(r.goal, verdict.Goal(r.Claim)) }

// Printer returns the printer for the formulas of the claim.
func (r Result) Printer() notation.Printer { return notation.For(r.File.Module.Semantics, r.Claim) }

func aboutValidity(claim *spec.Claim) bool { return verdict.Goal(claim) != nil }

func (r Result) decided() bool { return r.Sealed.Verdict() != verdict.Unknown }

func (r Result) holds() bool { return r.Sealed.Status() == verdict.Holds }

// accept has a verdict sealed on a theorem or a countermodel, if there is one.
func (r *Result) accept(theorem *sequent.Theorem, countermodel *model.Countermodel, instance logic.Substitution) {
	var err error
	if theorem != nil {
		if r.Sealed, err = verdict.ByTheorem(r.File.Module, r.Claim, theorem); err == nil {
			r.Theorem = theorem
		}
	} else if countermodel != nil {
		if r.Sealed, err = verdict.ByCountermodel(r.File.Module, r.Claim, countermodel, instance); err == nil {
			r.Countermodel, r.Instance = countermodel, instance
		}
	}
	if err != nil {
		r.Reason = err.Error()
	}
}

// maxTellingTime bounds the work on which parts of a claim fail where. Past it, a countermodel is told without them.
const maxTellingTime = 2 * time.Second

// Story returns the countermodel in the words of the claim, or the evidence for a claim about a model, or nil.
func (r Result) Story() *evidence.Story {
	switch {
	case r.Judgement != nil:
		return r.Judgement.Story
	case r.Countermodel == nil:
		return nil
	}
	claim := *r.Claim
	if r.Instance != nil {
		var err error
		if claim.Formula, err = r.Instance.Apply(claim.Formula); err != nil {
			claim.Formula = r.Countermodel.Goal()
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), maxTellingTime)
	defer cancel()
	story := evidence.TellOf(ctx, r.Countermodel, &claim, nil)
	story.Calendar = r.File.Module.Calendar
	return story
}

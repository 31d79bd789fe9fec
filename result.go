package clprove

import (
	"time"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/contract/analysis"
	"github.com/clprove/clprove/internal/engine/evidence"
	"github.com/clprove/clprove/internal/engine/schema"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A Verdict is what was found about the subject of a claim, whatever the claim says of it.
type Verdict uint8

// The verdicts. The last two are for a `satisfy`.
const (
	Unknown Verdict = iota
	Proved
	Refuted
	Satisfiable
	Unsatisfiable
)

func (v Verdict) String() string {
	return [...]string{"unknown", "proved", "refuted", "satisfiable", "unsatisfiable"}[v]
}

// A Status says whether a claim is borne out.
type Status uint8

// The statuses.
const (
	Undecided Status = iota
	Holds
	Fails // it is false, or its saved evidence is missing or wrong
)

func (s Status) String() string { return [...]string{"undecided", "holds", "fails"}[s] }

// A Result is what became of one claim. The zero Result is undecided.
type Result struct {
	File    *File
	Claim   *spec.Claim
	Verdict Verdict
	Status  Status
	Reason  string // why the verdict is Unknown
	Skipped bool   // the run was interrupted before it came to this claim
	Saved   bool   // the evidence is that of a file of saved proofs
	Elapsed time.Duration

	Gap *calculus.Gap // why its script has not proved it

	// Vacuous says why a proved theorem says less than it seems to, or is "".
	// VacuityOpen is set if a test for that had no answer in its time.
	Vacuous     string
	VacuityOpen bool

	// If the [Result.Goal] is valid:
	Theorem *sequent.Theorem
	Proof   sequent.Proof // only with [Options.KeepProofs]
	Steps   int
	Tree    *calculus.Node // of its script, if that has been run; only with [Options.KeepProofs]

	// If it is not:
	Countermodel *model.Countermodel
	Run          *concrete.Story    // in its place, for a claim about a system or a procedure
	Instance     logic.Substitution // of the claim's parameters, for which it fails
	Breach       *analysis.Breach   // the run that refutes a `complies` or a `refines`

	// For a claim `M |= A`:
	Judgement *evidence.Judgement
}

// Goal returns the formula whose validity settles the claim, or nil if the claim is about a model or about contracts.
func (r Result) Goal() *logic.Expr {
	switch {
	case !aboutValidity(r.Claim):
		return nil
	case r.Claim.Kind == spec.Satisfy:
		return logic.Not(r.Claim.Formula)
	}
	return r.Claim.Formula
}

func aboutValidity(claim *spec.Claim) bool {
	return claim.Model == nil && claim.Target == nil || claim.System != nil
}

// conclude sets the verdict and the status, once the goal, or the relation claimed, is known to be true or false.
func (r *Result) conclude(isTrue bool) {
	verdicts := map[bool]Verdict{true: Proved, false: Refuted}
	if r.Claim.Kind == spec.Satisfy {
		verdicts = map[bool]Verdict{true: Unsatisfiable, false: Satisfiable}
	}
	r.Verdict, r.Status = verdicts[isTrue], Fails
	if isTrue == (r.Claim.Kind == spec.Theorem) {
		r.Status = Holds
	}
}

// accept concludes from a theorem or a countermodel, if it is one of this very goal.
func (r *Result) accept(theorem *sequent.Theorem, countermodel *model.Countermodel, instance logic.Substitution) {
	switch {
	case theorem != nil && theorem.Proves(r.Goal()):
		r.Theorem = theorem
		r.conclude(true)
	case countermodel != nil && r.Claim.System != nil:
		r.Reason = "a claim about a system is refuted only by a run; a model of its formula may just show that an invariant is too weak"
	case countermodel != nil && refutes(countermodel, r.Goal(), instance):
		r.Countermodel, r.Instance = countermodel, instance
		r.conclude(false)
	case theorem != nil || countermodel != nil:
		r.Reason = internalError("the evidence is for another goal")
	}
}

func refutes(countermodel *model.Countermodel, goal *logic.Expr, instance logic.Substitution) bool {
	goal, err := instantiate(goal, instance)
	if err != nil || countermodel.Goal() == nil {
		return false
	}
	want, _ := logic.Translate(goal)
	got, err := logic.Translate(countermodel.Goal())
	return err == nil && got == want
}

// instantiate returns an instance of a goal, as the user would write it.
func instantiate(goal *logic.Expr, instance logic.Substitution) (*logic.Expr, error) {
	if instance == nil {
		return goal, nil
	}
	return schema.Instantiate(goal, instance)
}

package clprove

import (
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/engine/batch"
	"github.com/clprove/clprove/internal/trusted/verdict"
)

// A Verdict is what was found about the subject of a claim, whatever the claim says of it.
type Verdict = verdict.Verdict

// The verdicts. The last two are for a `satisfy`.
const (
	Unknown       = verdict.Unknown
	Proved        = verdict.Proved
	Refuted       = verdict.Refuted
	Satisfiable   = verdict.Satisfiable
	Unsatisfiable = verdict.Unsatisfiable
)

// A Status says whether a claim is borne out.
type Status = verdict.Status

// The statuses. A claim fails if it is false, or if its saved evidence is missing or wrong.
const (
	Undecided = verdict.Undecided
	Holds     = verdict.Holds
	Fails     = verdict.Fails
)

// A Result is what became of one claim. The zero Result is undecided.
//
// Its details are the Claim and its File, the Reason why it is unknown, why it is
// Vacuous, and the evidence: a Theorem, a Countermodel, a Run or a Judgement.
type Result struct {
	// These are copies, for reading, of what the field Sealed says.
	Verdict Verdict
	Status  Status

	batch.Result
}

func resultOf(r batch.Result) Result { return Result{r.Sealed.Verdict(), r.Sealed.Status(), r} }

func resultsOf(results []batch.Result) []Result {
	all := make([]Result, len(results))
	for i, r := range results {
		all[i] = resultOf(r)
	}
	return all
}

// Mistakes joins the mistakes in the input that the results report, each once.
func Mistakes(results []Result) error {
	var errs []error
	for _, r := range results {
		if r.Mistake != nil && !slices.ContainsFunc(errs, func(err error) bool { return err.Error() == r.Mistake.Error() }) {
			errs = append(errs, r.Mistake)
		}
	}
	return errors.Join(errs...)
}

// Package verdict is the only maker of verdicts. It is trusted.
//
// Each function takes a claim and some evidence, and returns a [Sealed] verdict
// only if the evidence is about that very claim, under the laws of its module.
// The evidence is a theorem of the kernel, a countermodel or a judgement of the
// evaluator, or a run that is replayed here.
package verdict

import (
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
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

// Sealed is a verdict that rests on checked evidence. The zero Sealed is unknown and undecided.
type Sealed struct {
	claim   *spec.Claim
	verdict Verdict
	status  Status
}

// Claim returns the claim that s is about, or nil.
func (s Sealed) Claim() *spec.Claim { return s.claim }

// Verdict returns what was found.
func (s Sealed) Verdict() Verdict { return s.verdict }

// Status returns whether the claim is borne out.
func (s Sealed) Status() Status { return s.status }

// Unsupported is the verdict on a claim whose saved evidence is missing or wrong: it is unknown, and the claim fails.
func Unsupported(claim *spec.Claim) Sealed { return Sealed{claim, Unknown, Fails} }

// seal is for a claim whose [Goal], or whose relation of a model to a formula, is known to be true or false.
func seal(claim *spec.Claim, isTrue bool) Sealed {
	verdicts := map[bool]Verdict{true: Proved, false: Refuted}
	if claim.Kind == spec.Satisfy {
		verdicts = map[bool]Verdict{true: Unsatisfiable, false: Satisfiable}
	}
	if isTrue == (claim.Kind == spec.Theorem) {
		return Sealed{claim, verdicts[isTrue], Holds}
	}
	return Sealed{claim, verdicts[isTrue], Fails}
}

// Goal returns the formula whose validity settles the claim, or nil for a claim M |= A about a finite model.
func Goal(claim *spec.Claim) *logic.Expr {
	switch {
	case claim.Formula == nil || claim.Model != nil && claim.Target == nil:
		return nil
	case claim.Kind == spec.Satisfy:
		return logic.Not(claim.Formula)
	}
	return claim.Formula
}

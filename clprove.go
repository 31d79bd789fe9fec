// Package clprove proves and refutes claims in CL, the contract logic of
// obligations, permissions and prohibitions. The command line is built on it.
//
// [Prove] decides one goal. [Load] reads files, [Check] settles their claims,
// and [Replay] checks their saved proofs with no search. A claim is called
// proved only on the word of the kernel, package sequent, and refuted only on
// that of the evaluator, package model.
package clprove

import (
	"context"
	"time"

	"github.com/clprove/clprove/internal/base/await"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// DefaultTimeout is the time allowed for each claim, unless [Options] say otherwise.
const DefaultTimeout = time.Minute

// Options steer [Check] and [Replay]. The zero Options are the defaults.
type Options struct {
	Timeout time.Duration // for each claim
	Workers int           // claims under way at once; 0 is one for each core
	Solver  smt.Config
	Shard   Shard

	// Save writes the proofs and models beside each file. What is saved there
	// and still checks is not searched for again, unless Fresh is set.
	Save, Fresh bool
	// KeepProofs keeps each proof in its [Result], which takes memory.
	KeepProofs bool
	// LeaveWitnesses saves the time that shrinking takes, for the model of a `refute` or a
	// `satisfy` that holds. Set it if nobody will read those. It does not apply under Save.
	LeaveWitnesses bool
	// OnResult hears of each result in file order, as soon as those before it are in.
	OnResult func(Result)
}

// Prove decides one goal, in which undeclared names declare themselves. For
// declarations or options, pass [ReadGoal]'s file to [Check].
func Prove(ctx context.Context, goal string) (Result, error) {
	file, err := await.Result(ctx, func() (*File, error) { return ReadGoal(syntax.NewSource(goalName, goal), Setting{}) })
	if err != nil {
		return Result{}, err
	}
	results, err := Check(ctx, []*File{file}, Options{KeepProofs: true})
	return results[0], err
}

// Check settles every theorem, refute and satisfy of the files, and returns the
// results in file order. If ctx ends, the rest are unknown. An error is a
// failure to save, and leaves the results good.
func Check(ctx context.Context, files []*File, options Options) ([]Result, error) {
	return newRun(ctx, files, options, (*task).check).results()
}

// Replay is [Check] with the saved proofs and models in place of search. A
// claim whose evidence is missing or wrong fails.
func Replay(ctx context.Context, files []*File, options Options) []Result {
	options.Save = false
	results, _ := newRun(ctx, files, options, (*task).replay).results()
	return results
}

// Translate returns the formula of Cμ that a formula or a sequent means.
func Translate(formula *syntax.Source, setting Setting) (string, error) {
	file, err := ReadGoal(formula, setting)
	if err != nil {
		return "", err
	}
	claim := file.Claims[0]
	if !aboutValidity(claim) {
		return "", syntax.Errorf(claim.Span, "only a formula has a translation; leave out |=, `complies` or `refines`")
	}
	core, err := logic.Translate(claim.Formula)
	if err != nil {
		return "", err
	}
	if size, _ := core.Extent(); size > notation.MaxPrinted {
		return "", syntax.Errorf(claim.Span, "the translation has more than %d operators, which is too long to print; translate a part of it",
			notation.MaxPrinted)
	}
	return notation.PrintCore(file.Module.Semantics, core), nil
}

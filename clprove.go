// Package clprove proves and refutes claims in CL, the contract logic of
// obligations, permissions and prohibitions. The command line is built on it.
//
// [Prove] decides one goal. [Load] reads files, [Check] settles their claims,
// and [Replay] checks their saved proofs with no search. A verdict needs a theorem
// of the kernel, a countermodel that the evaluator has checked, or a replayed
// run; docs/trust.md lists the code on which each rests.
package clprove

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/clprove/clprove/internal/base/await"
	"github.com/clprove/clprove/internal/base/memory"
	"github.com/clprove/clprove/internal/engine/batch"
	"github.com/clprove/clprove/internal/engine/load"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// DefaultTimeout is the time allowed for each claim, unless [Options] say otherwise.
const DefaultTimeout = batch.DefaultTimeout

// A Shard is one of Count parts of all claims. The zero Shard is the whole.
type Shard = batch.Shard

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

func (o Options) forBatch() batch.Options {
	options := batch.Options{
		Timeout: o.Timeout, Workers: o.Workers, Solver: o.Solver, Shard: o.Shard,
		Save: o.Save, Fresh: o.Fresh, KeepProofs: o.KeepProofs, LeaveWitnesses: o.LeaveWitnesses,
	}
	if o.OnResult != nil {
		options.OnResult = func(r batch.Result) { o.OnResult(resultOf(r)) }
	}
	return options
}

// Prove decides one goal, in which undeclared names declare themselves. For
// declarations or options, pass [ReadGoal]'s file to [Check].
func Prove(ctx context.Context, goal string) (Result, error) {
	file, err := await.Result(ctx, func() (*File, error) { return ReadGoal(syntax.NewSource(load.GoalName, goal), Setting{}) })
	if err != nil {
		return Result{}, err
	}
	results, err := Check(ctx, []*File{file}, Options{KeepProofs: true})
	return results[0], err
}

// Check settles every theorem, refute and satisfy of the files, and returns the
// results in file order. If ctx ends, the rest are unknown. The error joins
// their [Mistakes] and any failure to save, and leaves the results good.
func Check(ctx context.Context, files []*File, options Options) ([]Result, error) {
	results, err := batch.Check(ctx, files, options.forBatch())
	all := resultsOf(results)
	return all, errors.Join(Mistakes(all), err)
}

// Replay is [Check] with the saved proofs and models in place of search. A
// claim whose evidence is missing or wrong fails.
func Replay(ctx context.Context, files []*File, options Options) []Result {
	return resultsOf(batch.Replay(ctx, files, options.forBatch()))
}

// A Workbench is what a proof by hand needs. It is for one goroutine, and must be closed.
type Workbench struct{ *batch.Workbench }

// NewWorkbench prepares for a proof of a claim, which need not be one of the
// file's own. What the proof cites is settled on first need, until ctx ends.
func NewWorkbench(ctx context.Context, file *File, claim *Claim, options Options) (*Workbench, error) {
	bench, err := batch.NewWorkbench(ctx, file, claim, options.forBatch())
	if err != nil {
		return nil, err
	}
	return &Workbench{bench}, nil
}

// Conclude returns the result that a theorem of the workbench's claim gives.
func (b *Workbench) Conclude(ctx context.Context, theorem *sequent.Theorem) Result {
	return resultOf(b.Workbench.Conclude(ctx, theorem))
}

// Translate returns the formula of Cμ that a formula or a sequent means.
func Translate(formula *syntax.Source, setting Setting) (string, error) {
	file, err := ReadGoal(formula, setting)
	if err != nil {
		return "", err
	}
	claim := file.Claims[0]
	if claim.Model != nil || claim.ConflictFree != nil || claim.Target != nil && claim.System == nil {
		return "", syntax.Errorf(claim.Span, "only a formula has a translation; leave out |=, `complies`, `refines` or `conflict_free`")
	}
	for part := range logic.Subexprs(claim.Formula) {
		if network.LeavesOut(part) {
			return "", syntax.Errorf(claim.Span, "no formula says when the clauses of this contract are overridden; translate them one by one")
		}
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

// limit bounds the time and the memory of one analysis.
func (o Options) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, release := memory.Guard(ctx)
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(o.Timeout, DefaultTimeout))
	return ctx, func() { cancel(); release() }
}

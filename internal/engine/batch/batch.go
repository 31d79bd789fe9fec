// Package batch settles the claims of files on several workers: it picks the
// search for each, keeps time limits, and reads and writes saved proofs. It
// cannot make a verdict, and only passes on those that package verdict seals.
package batch

import (
	"context"
	"time"

	"github.com/clprove/clprove/internal/engine/load"
	"github.com/clprove/clprove/smt"
)

// DefaultTimeout is the time allowed for each claim, unless [Options] say otherwise.
const DefaultTimeout = time.Minute

// Options are those of package clprove, which describes them.
type Options struct {
	Timeout time.Duration
	Workers int
	Solver  smt.Config
	Shard   Shard

	Save, Fresh, KeepProofs, LeaveWitnesses bool

	OnResult func(Result)
}

// Check settles every theorem, refute and satisfy of the files, and returns the
// results in file order. If ctx ends, the rest are unknown. An error is a
// failure to save, and leaves the results good.
func Check(ctx context.Context, files []*load.File, options Options) ([]Result, error) {
	return newRun(ctx, files, options, (*task).check).results()
}

// Replay is [Check] with the saved proofs and models in place of search. A
// claim whose evidence is missing or wrong fails.
func Replay(ctx context.Context, files []*load.File, options Options) []Result {
	options.Save = false
	results, _ := newRun(ctx, files, options, (*task).replay).results()
	return results
}

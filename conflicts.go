package clprove

import (
	"context"
	"math/big"
	"time"

	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/engine/gate"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

type (
	// A ConflictReport lists the conflicts of a contract, shortest run first, or has the proof that there is none.
	ConflictReport = analysis.Report
	// A Conflict is a run after which some norms cannot all be followed.
	Conflict = analysis.Conflict
)

// ConflictOptions steer [Conflicts]. Of the Options it reads the Timeout and the Solver.
type ConflictOptions struct {
	Options
	Start       *time.Time // when the contract starts; by default before every date that it names
	Interleaved bool       // keep to runs whose steps hold at most one action beyond those obliged
	Limit       int        // how many conflicts to report at most, if it is positive
}

// Conflicts searches every run of a contract. An error is a mistake in the input.
func Conflicts(ctx context.Context, module *Module, contract *Contract, options ConflictOptions) (ConflictReport, error) {
	ctx, cancel := options.limit(ctx)
	defer cancel()
	solver := smt.New(options.Solver)
	defer solver.Close()
	if err := gate.Declarations(ctx, module, solver); err != nil {
		return ConflictReport{}, err
	}
	runs := conduct.Runs{Interleaved: options.Interleaved}
	if at := options.Start; at != nil {
		seconds := big.NewRat(int64(at.Nanosecond()), int64(time.Second))
		runs.Start = logic.Number(seconds.Add(seconds, big.NewRat(at.Unix(), 1)))
	}
	return analysis.Conflicts(ctx, module, contract, solver, analysis.Options{Runs: runs, Limit: options.Limit})
}

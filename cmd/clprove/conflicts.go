package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/ui/render"
)

type conflictsCmd struct {
	File        string `arg:"" help:"A .cl or .rcl file."`
	Interleaved bool   `help:"Keep to runs whose steps hold at most one action beyond those obliged."`
	Max         uint   `default:"50" placeholder:"N" help:"Report at most this many conflicts of each contract, or all if 0 (default: ${default})."`
	Start       string `placeholder:"TIME" help:"When the contract starts (default: before every date that it names)."`
	Show        bool   `help:"Print the invariant that shows a contract to be conflict-free."`
	analysisFlags
}

func (conflictsCmd) Help() string {
	return `A conflict is a run after which every step is a violation, or something offered
cannot be done without one, or a pending duty can never be met.

Examples:

	clprove conflicts examples/sale.cl
	clprove conflicts --interleaved --json contract.rcl`
}

func (c conflictsCmd) Run(ctx context.Context, term *terminal) error {
	module, contracts, err := c.load(term, c.File)
	if err != nil {
		return err
	}
	options := clprove.ConflictOptions{
		Options: c.options(), Interleaved: c.Interleaved, Limit: int(c.Max),
	}
	if start, err := timeFlag("--start", c.Start, logs.Format{Zone: cmp.Or(term.zone, calendar.Of(module.Calendar).Zone())}); err != nil {
		return err
	} else if start != nil {
		seconds, _ := start.Rat().Float64()
		options.Start = new(time.Unix(int64(seconds), 0))
	}
	status := exitHolds
	var reports []clprove.ConflictReport
	for _, contract := range contracts {
		report, mistake := clprove.Conflicts(ctx, module, contract, options)
		if mistake != nil {
			if err == nil || err.Error() != mistake.Error() { // one in the declarations is the same for each contract
				err = errors.Join(err, mistake)
			}
			continue
		}
		warnOf(term, report)
		if reports = append(reports, report); report.Conflicts != nil {
			status = status.and(exitFalse)
		} else if !report.Free() {
			status = status.and(exitUndecided)
		}
	}
	if err != nil {
		return err
	}
	if c.JSON {
		return cmp.Or[error](render.ConflictsJSON(term.stdout, reports, c.Show), status)
	}
	return cmp.Or[error](term.print(func(w io.Writer) {
		for i, report := range reports {
			if i > 0 && (reports[i-1].Conflicts != nil || c.Show) {
				fmt.Fprintln(w)
			}
			if term.style.Conflicts(w, report); c.Show && report.Free() {
				term.style.Invariant(w, report)
			}
		}
	}), status)
}

// warnOf says where a clause is not read as written, or may not say what its author meant.
func warnOf(term *terminal, report clprove.ConflictReport) {
	if report.Network != nil {
		warnOfReadings(term, report.Network)
	}
	for _, remark := range analysis.StartsOnly(report.Contract) {
		term.warnf("%s: %s", remark.Span.Location(), remark.Message)
	}
}

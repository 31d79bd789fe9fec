package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/internal/ui/report"
	"github.com/clprove/clprove/syntax"
)

type reportCmd struct {
	File   string   `arg:"" help:"A .cl or .rcl file."`
	Log    []string `arg:"" optional:"" help:"A log to check against its contracts; - is standard input."`
	Output string   `short:"o" placeholder:"FILE" help:"Where to write the page, or - for standard output (default: x.report.html beside x.cl)."`
	Title  string   `placeholder:"TEXT" help:"The heading of the page (default: the name of the file)."`
	judgeFlags
	solverFlags
	watchFlags
}

func (reportCmd) Help() string {
	return "The exit status is the gravest of those of check, conflicts and monitor.\n\n" +
		"Examples:\n\n\tclprove report examples/sale.cl\n\tclprove report examples/invoices.cl examples/invoices.csv -o march.html"
}

func (c *reportCmd) Run(ctx context.Context, term *terminal) error {
	output := cmp.Or(c.Output, strings.TrimSuffix(c.File, filepath.Ext(c.File))+".report.html")
	if err := c.refuseOutput(output); err != nil {
		return err
	}
	file, err := workbenchFlags{Timeout: c.Timeout}.loadOne(c.File)
	if err != nil {
		return err
	}
	term.warnAll(file.Module)
	contracts, err := analysisFlags{Contract: c.Contract}.choose(file.Module)
	if err != nil && (len(c.Log) > 0 || c.Contract != "") {
		return err
	} else if err != nil && len(file.Claims) == 0 {
		return fmt.Errorf("there is nothing to report: %s has no contract and no claim", c.File)
	}
	watch, err := c.watch(term, file.Module, contracts)
	if err != nil {
		return err
	}
	findings, status := report.Findings{Title: c.Title, Module: file.Module}, exitHolds
	if len(c.Log) > 0 {
		if findings.Log, status, err = c.follow(ctx, term, watch); err != nil {
			return err
		}
	}

	progress := term.startProgress(len(file.Claims))
	findings.Results, err = clprove.Check(ctx, []*clprove.File{file}, clprove.Options{
		Timeout: time.Duration(c.Timeout), Solver: c.solver(), KeepProofs: true,
		OnResult: func(clprove.Result) { progress.advance(func(io.Writer) {}) },
	})
	for _, contract := range watch.Contracts {
		options := clprove.Options{Timeout: time.Duration(c.Timeout), Solver: c.solver()}
		findings.Contracts = append(findings.Contracts, report.Analyse(ctx, file.Module, contract, options))
	}
	if err := errors.Join(err, progress.stop()); err != nil {
		return err
	}
	status = status.and(statusOf(findings.Results))
	for _, found := range findings.Contracts {
		if found.Conflicts != nil {
			status = status.and(exitFalse)
		} else if found.Refused == nil && !found.Free() {
			status = status.and(exitUndecided)
		}
	}
	var totals []report.Total
	err = term.writeTo(output, func(w io.Writer) (err error) {
		totals, err = report.Write(w, findings)
		return err
	})
	if err != nil || output == "-" {
		return cmp.Or[error](err, status)
	}
	return cmp.Or[error](c.announce(term, output, totals), status)
}

func (c *reportCmd) refuseOutput(output string) error {
	if output == "-" && c.JSON {
		return errors.New("--json and --output - both write to standard output; leave one out")
	}
	return refuseOverwriting(output, append([]string{c.File}, c.Log...)...)
}

// follow checks the log. If that is interrupted, the page has what was found by then.
func (c *reportCmd) follow(ctx context.Context, term *terminal, watch clprove.Watch) (*report.Log, exitStatus, error) {
	closeLogs, err := term.openLogs(&watch.Log, c.Log...)
	if err != nil {
		return nil, exitBadInput, err
	}
	defer closeLogs()
	log, err := report.Follow(ctx, watch, c.settings())
	if err != nil {
		return nil, exitBadInput, err
	}
	status := statusOfLog(log.Violations()+log.Voids, len(log.Doubts))
	if log.Stopped != nil {
		status = status.and(exitUndecided)
	}
	return log, status, nil
}

func (c *reportCmd) announce(term *terminal, output string, totals []report.Total) error {
	if c.JSON {
		return render.JSON(term.stdout, struct {
			Page   string         `json:"page"`
			Totals []report.Total `json:"totals"`
		}{output, totals})
	}
	return term.print(func(w io.Writer) {
		for _, total := range totals {
			render.Lines(w, total.Subject+": "+total.Finding)
		}
		fmt.Fprintln(w, "wrote", syntax.Printable(output))
	})
}

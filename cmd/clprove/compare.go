package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/ui/render"
)

type lintCmd struct {
	File string `arg:"" help:"A .cl or .rcl file."`
	analysisFlags
}

func (lintCmd) Help() string {
	return "The exit status is 1 if there is a warning. A note does not change it.\n\nExample:\n\n\tclprove lint examples/sale.cl"
}

func (c lintCmd) Run(ctx context.Context, term *terminal) error {
	module, contracts, err := c.load(term, c.File)
	if err != nil {
		return err
	}
	found, err := clprove.Lint(ctx, module, contracts, c.options())
	if err != nil {
		return err
	}
	for _, n := range found.Networks {
		warnOfReadings(term, n)
	}
	remarks, undecided := found.Remarks, found.Undecided
	status := exitHolds
	if slices.ContainsFunc(remarks, func(r analysis.Remark) bool { return !r.Check.Advisory() }) {
		status = exitFalse
	} else if undecided != nil {
		status = exitUndecided
	}
	if c.JSON {
		return cmp.Or[error](render.RemarksJSON(term.stdout, remarks, undecided), status)
	}
	return cmp.Or[error](term.print(func(w io.Writer) {
		term.style.Remarks(w, remarks)
		if undecided != nil {
			render.Lines(w, "unknown whether there is more: "+undecided.Error())
		} else if remarks == nil {
			fmt.Fprintln(w, "no findings")
		}
	}), status)
}

type diffCmd struct {
	Old string `arg:"" help:"The earlier version: a .cl or .rcl file."`
	New string `arg:"" help:"The later version."`
	analysisFlags
}

func (diffCmd) Help() string {
	return `Contracts and clauses are matched by name. The exit status is 0 if the meaning is the same, and 1 if it is not.

Example:

	clprove diff examples/sale.cl examples/sale_repaired.cl`
}

func (c diffCmd) Run(ctx context.Context, term *terminal) error {
	before, old, err := c.load(term, c.Old)
	after, next, otherErr := c.load(term, c.New)
	if err = errors.Join(err, otherErr); err != nil {
		return err
	}
	changes, err := clprove.Diff(ctx, clprove.Version{Module: before, Contracts: old}, clprove.Version{Module: after, Contracts: next}, c.options())
	if err != nil {
		return err
	}
	status := exitHolds
	for _, change := range changes {
		if change.Stricter != nil || change.Laxer != nil || change.Redeclared {
			status = status.and(exitFalse)
		} else if change.Relation() != analysis.Same {
			status = status.and(exitUndecided)
		}
	}
	if c.JSON {
		text := render.Style{}.Diff(c.Old, c.New, before.Source.Text, after.Source.Text)
		return cmp.Or[error](render.ChangesJSON(term.stdout, text, changes), status)
	}
	return cmp.Or[error](term.print(func(w io.Writer) {
		text := term.style.Diff(c.Old, c.New, before.Source.Text, after.Source.Text)
		fmt.Fprint(w, text)
		for i, change := range changes {
			if i > 0 || text != "" {
				fmt.Fprintln(w)
			}
			term.style.Change(w, change)
		}
	}), status)
}

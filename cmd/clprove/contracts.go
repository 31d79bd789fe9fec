package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/analysis"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/smt"
)

// contractCommands are the commands that analyse a contract.
type contractCommands struct {
	Conflicts conflictsCmd `cmd:"" group:"Contracts" help:"Find the conflicts of each contract in a file."`
	Lint      lintCmd      `cmd:"" group:"Contracts" help:"Find superfluous clauses, idle reparations and unused actions."`
	Diff      diffCmd      `cmd:"" group:"Contracts" help:"Show what changed between two contracts, in text and in meaning."`
}

// analysisFlags are shared by conflicts, lint and diff.
type analysisFlags struct {
	Contract string `placeholder:"NAME" help:"Analyse only this contract."`
	judgeFlags
	solverFlags
}

// load reads a file, and returns the contracts to analyse: its own, or else those that it imports.
func (f analysisFlags) load(term *terminal, path string) (*spec.Module, []*spec.Contract, error) {
	module, err := readWithin(f.Timeout, func() (*spec.Module, error) { return clprove.NewLoader().Load(path) })
	if err != nil {
		return nil, nil, err
	}
	term.warnAll(module)
	contracts, err := f.choose(module)
	return module, contracts, err
}

func (f analysisFlags) choose(module *spec.Module) ([]*spec.Contract, error) {
	chosen := slices.DeleteFunc(slices.Clone(module.Contracts), func(c *spec.Contract) bool {
		return f.Contract != c.Name && (f.Contract != "" || c.Span.Source != module.Source)
	})
	switch {
	case len(chosen) > 0:
		return chosen, nil
	case f.Contract != "":
		return nil, fmt.Errorf("%s has no contract named %q", module.Source.Name, f.Contract)
	case len(module.Contracts) == 0:
		return nil, fmt.Errorf("%s has no contract", module.Source.Name)
	}
	return module.Contracts, nil
}

// compile returns the networks of a file's contracts, and prints where a clause is not read as written.
func (f analysisFlags) compile(term *terminal, path string) (networks []*contract.Network, err error) {
	module, contracts, err := f.load(term, path)
	if err != nil {
		return nil, err
	}
	for _, c := range contracts {
		network, failure := readWithin(f.Timeout, func() (*contract.Network, error) { return contract.Compile(module, c) })
		if failure != nil {
			err = errors.Join(err, failure)
			continue
		}
		networks = append(networks, network)
		for _, clause := range network.Clauses {
			for _, note := range clause.Notes {
				term.warnf("%s: %s", clause.Span.Location(), note)
			}
		}
	}
	return networks, err
}

// explainTimeout says what to do about a search that ran out of time.
func explainTimeout(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return decide.ErrOutOfTime
	}
	return err
}

type lintCmd struct {
	File string `arg:"" help:"A .cl or .rcl file."`
	analysisFlags
}

func (lintCmd) Help() string {
	return "The exit status is 1 if there is a warning. A note does not change it.\n\nExample:\n\n\tclprove lint examples/sale.cl"
}

func (c lintCmd) Run(ctx context.Context, term *terminal) error {
	networks, err := c.compile(term, c.File)
	if err != nil {
		return err
	}
	z3 := smt.New(c.solver())
	defer z3.Close()
	remarks := analysis.LintActions(networks[0].Module)
	var undecided error
	for _, network := range networks {
		ctx, cancel := c.limit(ctx)
		found, err := analysis.Lint(ctx, network, z3)
		cancel()
		remarks, undecided = append(remarks, found...), cmp.Or(undecided, explainTimeout(err))
	}
	slices.SortStableFunc(remarks, func(a, b analysis.Remark) int {
		return cmp.Or(cmp.Compare(a.Span.Source.Name, b.Span.Source.Name), cmp.Compare(a.Span.Start, b.Span.Start))
	})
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
	z3 := smt.New(c.solver())
	defer z3.Close()
	status := exitHolds
	var changes []analysis.Change
	for _, pair := range pairContracts(old, next) {
		ctx, cancel := c.limit(ctx)
		older := analysis.Version{Module: before, Contract: pair[0]}
		newer := analysis.Version{Module: after, Contract: pair[1]}
		change, err := analysis.Diff(ctx, older, newer, z3)
		cancel()
		if err != nil {
			return err
		}
		change.Undecided = explainTimeout(change.Undecided)
		changes = append(changes, change)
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

// pairContracts matches contracts by name, unless each file has just one. One without a match faces an empty contract.
func pairContracts(old, next []*spec.Contract) (pairs [][2]*spec.Contract) {
	if len(old) == 1 && len(next) == 1 {
		return [][2]*spec.Contract{{old[0], next[0]}}
	}
	namesake := func(c *spec.Contract, among []*spec.Contract) *spec.Contract {
		if i := slices.IndexFunc(among, func(other *spec.Contract) bool { return other.Name == c.Name }); i >= 0 {
			return among[i]
		}
		return &spec.Contract{Name: c.Name}
	}
	for _, c := range next {
		pairs = append(pairs, [2]*spec.Contract{namesake(c, old), c})
	}
	for _, c := range old {
		if other := namesake(c, next); !slices.Contains(next, other) {
			pairs = append(pairs, [2]*spec.Contract{c, other})
		}
	}
	return pairs
}

package clprove

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/engine/gate"
	"github.com/clprove/clprove/internal/trusted/merge"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/smt"
)

type (
	// A Remark is a finding of [Lint], with its place.
	Remark = analysis.Remark
	// A Change compares two versions of a contract, as a whole and clause by clause.
	Change = analysis.Change
)

// Findings are what [Lint] has found, in the order of the text.
type Findings struct {
	Remarks   []Remark
	Undecided error              // why there may be more
	Networks  []*network.Network // of the contracts
}

// Lint finds the parts of some contracts of a module that do nothing, and likely
// slips. The timeout is for each contract. An error is a mistake in the input.
func Lint(ctx context.Context, module *Module, contracts []*Contract, options Options) (Findings, error) {
	solver := smt.New(options.Solver)
	defer solver.Close()
	mistakes := gate.Declarations(ctx, module, solver)
	var networks []*network.Network
	for _, contract := range contracts {
		n, err := network.Compile(module, contract)
		networks, mistakes = append(networks, n), errors.Join(mistakes, err)
	}
	if mistakes != nil {
		return Findings{}, mistakes
	}
	found := Findings{Remarks: analysis.LintActions(module), Networks: networks}
	for _, n := range networks {
		ctx, cancel := options.limit(ctx)
		remarks, err := analysis.Lint(ctx, n, solver)
		cancel()
		found.Remarks, found.Undecided = append(found.Remarks, remarks...), cmp.Or(found.Undecided, err)
	}
	slices.SortStableFunc(found.Remarks, func(a, b Remark) int {
		return cmp.Or(cmp.Compare(a.Span.Source.Name, b.Span.Source.Name), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return found, nil
}

// Traps returns the findings of [Lint] on the traps of a first draft, which need
// no search. A contract that does not say which norms are in force has none.
func Traps(module *Module, contracts ...*Contract) (remarks []Remark) {
	for _, contract := range contracts {
		if n, err := network.Compile(module, contract); err == nil {
			remarks = append(remarks, analysis.Traps(n)...)
		}
	}
	return remarks
}

// A Version is some contracts of a module.
type Version struct {
	Module    *Module
	Contracts []*Contract
}

// Diff compares the contracts of two versions. They are matched by name, unless each version has just one, and
// one without a match faces an empty contract. The timeout is for each pair. An error is a mistake in the input.
func Diff(ctx context.Context, before, after Version, options Options) (changes []Change, err error) {
	solver := smt.New(options.Solver)
	defer solver.Close()
	if err := errors.Join(gate.Declarations(ctx, before.Module, solver), gate.Declarations(ctx, after.Module, solver)); err != nil {
		return nil, err
	}
	for _, pair := range pairContracts(before.Contracts, after.Contracts) {
		ctx, cancel := options.limit(ctx)
		change, err := analysis.Diff(ctx, merge.Version{Module: before.Module, Contract: pair[0]}, merge.Version{Module: after.Module, Contract: pair[1]}, solver)
		if cancel(); err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func pairContracts(old, next []*Contract) (pairs [][2]*Contract) {
	if len(old) == 1 && len(next) == 1 {
		return [][2]*Contract{{old[0], next[0]}}
	}
	namesake := func(c *Contract, among []*Contract) *Contract {
		if i := slices.IndexFunc(among, func(other *Contract) bool { return other.Name == c.Name }); i >= 0 {
			return among[i]
		}
		return &Contract{Name: c.Name}
	}
	for _, c := range next {
		pairs = append(pairs, [2]*Contract{namesake(c, old), c})
	}
	for _, c := range old {
		if other := namesake(c, next); !slices.Contains(next, other) {
			pairs = append(pairs, [2]*Contract{c, other})
		}
	}
	return pairs
}

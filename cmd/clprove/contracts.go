package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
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

func (f analysisFlags) options() clprove.Options {
	return clprove.Options{Timeout: time.Duration(f.Timeout), Solver: f.solver()}
}

// warnOfReadings says where a clause is not read as written.
func warnOfReadings(term *terminal, n *network.Network) {
	for _, clause := range n.Clauses {
		for _, note := range clause.Notes {
			term.warnf("%s: %s", clause.Span.Location(), note)
		}
	}
}

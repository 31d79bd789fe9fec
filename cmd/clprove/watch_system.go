package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/engine/watch"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/smt"
)

// systemFlags make monitor follow the automata and the triples of a system.
type systemFlags struct {
	System      string `group:"Systems" placeholder:"NAME" help:"Check the automata and triples of this system (default, in a file without contracts: the first that has any)."`
	TrustProofs bool   `group:"Systems" help:"Skip the triples, and the paths of the others, that are proved of the system's own code."`
	solverFlags
}

// applies reports whether the log is that of a system.
func (f systemFlags) applies(module *spec.Module) bool {
	return f.System != "" || f.TrustProofs || len(module.Contracts) == 0 && len(module.Systems) > 0
}

func (f systemFlags) choose(module *spec.Module) (*spec.System, error) {
	for _, system := range module.Systems {
		watched := slices.ContainsFunc(system.Machines, func(m *spec.Machine) bool { return m.Watches })
		if watched && (f.System == "" || f.System == system.Name) {
			return system, nil
		}
	}
	if f.System != "" {
		return nil, fmt.Errorf("%s has no system named %q with an automaton", module.Source.Name, f.System)
	}
	return nil, fmt.Errorf("%s has no system with an automaton", module.Source.Name)
}

func (c *monitorCmd) watchSystem(ctx context.Context, term *terminal, module *spec.Module) error {
	if c.Contract != "" {
		return fmt.Errorf("--contract does not go with a system; check the log once for each")
	}
	system, err := c.choose(module)
	if err != nil {
		return err
	}
	given, err := c.watch(term, watch.Vocabulary(module, system), nil)
	if err != nil {
		return err
	}
	ctx, cancel := c.Timeout.bound(ctx)
	defer cancel()
	closeLogs, err := term.openLogs(&given.Log, c.Log...)
	if err != nil {
		return err
	}
	defer closeLogs()
	report, solver := &render.SystemReport{Out: term.stdout, Style: term.style, JSON: c.JSON}, smt.New(c.solver())
	defer solver.Close()
	given.Log.Warn, given.Log.Doubt, given.Log.Follow = given.Warn, report.Doubt, c.Follow
	w := watch.Watch{
		Module: module, System: system, Solver: solver, Found: report.Found, Warn: given.Warn,
		Facts: given.Facts, Start: given.Start, Until: given.Until,
	}
	if c.TrustProofs {
		if w.Trusted, err = watch.Trust(ctx, module, system, solver); err != nil {
			term.warnf("nothing was proved, so every triple is checked: %v", err)
			w.Trusted = nil
		}
		report.Trusting(w.Trusted)
	}
	steps, err := w.Run(ctx, given.Log)
	if err != nil && ctx.Err() == nil {
		return err
	}
	if failed := report.Finish(steps); failed != nil {
		return failed
	}
	return statusOfLog(report.Violations, report.Doubts).and(term.report(err))
}

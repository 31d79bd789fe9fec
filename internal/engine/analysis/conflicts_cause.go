package analysis

import (
	"context"
	"slices"
	"time"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// An Answer is a yes or a no that may be missing.
type Answer uint8

// The answers.
const (
	Open Answer = iota
	Yes
	No
)

// asideTime is the time for all the questions that only add to the explanation of conflicts.
const asideTime = 4 * time.Second

// maxAside bounds the rounds of such a question. Beyond that it costs more than the conflict did.
const maxAside = 4

// explain completes a finding. The context bounds the questions about its cause.
func (c *conflictSearch) explain(ctx context.Context, f *finding) Conflict {
	told := f
	if !c.options.Brief {
		ctx, cancel := context.WithTimeout(ctx, asideTime/2)
		defer cancel()
		var clean *finding
		f.NeedsViolation, clean = c.needs(ctx, f, c.compliance())
		if f.NeedsConcurrency = No; !c.freedom.Runs().Interleaved {
			f.NeedsConcurrency, _ = c.needs(ctx, f, c.interleaving())
		}
		// A run that is as short and violates nothing tells the story better.
		if clean != nil && clean.run.Steps() == f.run.Steps() && len(clean.clauses) == len(f.clauses) {
			told = clean
		}
	}
	conflict := f.Conflict
	conflict.Kind, conflict.Norms, conflict.Run = told.Kind, told.Norms, told.end.Tell(f.clauses)
	for _, clause := range f.clauses {
		conflict.Clauses = append(conflict.Clauses, clause.Clause)
	}
	var formulas []*logic.Expr
	for _, n := range conflict.Norms {
		formulas = append(formulas, n.Formula)
	}
	named := logic.Symbols(formulas...)
	for _, law := range c.module.Laws {
		unnamed := func(s *logic.Symbol) bool { return s.Kind != logic.Member && !slices.Contains(named, s) }
		if law.Kind != logic.Evolution && !law.Formula.MentionsFunc(unnamed) {
			conflict.Laws = append(conflict.Laws, law)
		}
	}
	return conflict
}

// A restriction is a property of runs, stated only as far as the runs so far call for, since all of it would bring in
// the whole contract. It returns conditions on a transition that rule out the run of a finding, or nil if that has the property.
type restriction func(f *finding) []*logic.Expr

// needs answers whether every run to the conflict of a finding lacks a property. If one has it, it returns that too.
func (c *conflictSearch) needs(ctx context.Context, f *finding, excludes restriction) (Answer, *finding) {
	for round, latest := 0, f; ; round++ {
		conditions := excludes(latest)
		if conditions == nil {
			return No, latest
		} else if round == maxAside || ctx.Err() != nil {
			return Open, nil
		}
		answer := c.engine.Check(ctx, c.selection().only(&f.suspect, c.freedom.Plans(), f.clauses), conditions...)
		if answer.Holds {
			return Yes, nil
		} else if answer.Run == nil {
			return Open, nil
		}
		s := f.suspect
		s.run, s.among = runOf(c.module, answer.Run), f.clauses
		var err error
		if latest, err = c.confirm(ctx, &s); err != nil {
			return Open, nil
		}
	}
}

// compliance is the property of violating nothing.
func (c *conflictSearch) compliance() restriction {
	var heeded []*network.Clause
	return func(f *finding) (conditions []*logic.Expr) {
		var violated []*network.Clause
		for at := range f.run.States() {
			violated = append(violated, f.end.Violated(at)...)
		}
		if violated == nil {
			return nil
		}
		heeded = inOrder(slices.Concat(heeded, f.clauses, violated))
		return c.freedom.Complies(heeded...)
	}
}

// interleaving is the property of holding, in each step, at most one action beyond those obliged.
func (c *conflictSearch) interleaving() restriction {
	restricted := map[*logic.Symbol]bool{}
	return func(f *finding) []*logic.Expr {
		grown := false
		for _, step := range slices.DeleteFunc(f.run.States(), func(s trace.State) bool { return len(s.Done) < 2 }) {
			for _, action := range step.Done {
				grown, restricted[action.Symbol()] = grown || !restricted[action.Symbol()], true
			}
		}
		if !grown {
			return nil
		}
		return []*logic.Expr{c.freedom.Interleaved(func(s *logic.Symbol) bool { return restricted[s] })}
	}
}

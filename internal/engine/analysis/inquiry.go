package analysis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// A search decides the conditions of one problem. Nothing that it says is believed.
type search interface {
	Check(ctx context.Context, safe *logic.Expr, step ...*logic.Expr) reach.Answer
	CheckBriefly(ctx context.Context, safe *logic.Expr, step ...*logic.Expr) reach.Answer
	CheckAll(ctx context.Context, safe []*logic.Expr) []reach.Answer
	CheckWithin(ctx context.Context, safe []*logic.Expr, work int) []reach.Answer
	Prove(ctx context.Context, problem *safety.Problem) (*reach.Proof, error)
}

// An inquiry is what the questions about one module share.
type inquiry struct {
	ctx    context.Context
	module *spec.Module
	solver *smt.Session
	kernel sequent.Kernel

	laws      []logic.Law                     // but for the conflicts
	conflicts map[*logic.Symbol][]conflictLaw // by one of their actions
	follows   map[[2]*logic.Expr]bool         // see [inquiry.mayFollow]
}

type conflictLaw struct {
	logic.Law
	actions []*logic.Symbol
}

// newSearch starts the search for a problem. Tests replace it by one that lies.
var newSearch = func(p *safety.Problem, laws []logic.Law, solver *smt.Session, candidates []*logic.Expr) search {
	return reach.New(p, laws, solver, reach.Options{Free: logic.Ref(conduct.Tick), Candidates: candidates})
}

func newInquiry(ctx context.Context, module *spec.Module, solver *smt.Session) (*inquiry, error) {
	theory, err := sequent.NewTheory(module.Laws)
	q := &inquiry{ctx: ctx, module: module, solver: solver, kernel: sequent.Kernel{Theory: theory, Solver: solver}, conflicts: map[*logic.Symbol][]conflictLaw{}, follows: map[[2]*logic.Expr]bool{}}
	for _, law := range module.Laws {
		if actions := actionsIn(law.Formula); law.Kind == logic.Conflict && len(actions) > 0 {
			q.conflicts[actions[0]] = append(q.conflicts[actions[0]], conflictLaw{law, actions})
		} else {
			q.laws = append(q.laws, law)
		}
	}
	return q, err
}

// share returns the inquiry with a part of the time that is left, so that a hard question leaves some for the next.
func (q *inquiry) share(part float64) (*inquiry, context.CancelFunc) {
	own, cancel := *q, func() {}
	if deadline, ok := q.ctx.Deadline(); ok {
		own.ctx, cancel = context.WithTimeout(q.ctx, time.Duration(part*float64(time.Until(deadline))))
	}
	return &own, cancel
}

// searchPart is [inquiry.search] for a problem about a few clauses.
func (q *inquiry) searchPart(p *safety.Problem, candidates []*logic.Expr) search {
	formulas := slices.Concat(p.Step, p.Safe)
	for _, d := range p.Definitions {
		formulas = append(formulas, d.Then)
	}
	return newSearch(p, q.lawsFor(formulas), q.solver, candidates)
}

// lawsFor leaves out the conflicts of each action that some formulas do not name, since no step then needs it.
func (q *inquiry) lawsFor(formulas []*logic.Expr) []logic.Law {
	laws := slices.Clone(q.laws)
	for _, law := range laws {
		formulas = append(formulas, law.Formula)
	}
	named := actionsIn(formulas...)
	for _, action := range named {
		for _, law := range q.conflicts[action] {
			if !slices.ContainsFunc(law.actions, func(a *logic.Symbol) bool { return !slices.Contains(named, a) }) {
				laws = append(laws, law.Law)
			}
		}
	}
	return laws
}

func (q *inquiry) search(p *safety.Problem, candidates []*logic.Expr) search {
	return newSearch(p, q.module.Laws, q.solver, candidates)
}

// prove has the kernel check the proof of a problem whose conditions the search has found to hold.
func (q *inquiry) prove(s search, c interface{ Unsupported() error }, p *safety.Problem) (*sequent.Theorem, *reach.Proof, error) {
	if err := c.Unsupported(); err != nil {
		return nil, nil, err
	}
	proof, err := s.Prove(q.ctx, p)
	if err != nil {
		return nil, nil, err
	}
	theorem, err := q.kernel.CheckPacked(q.ctx, p.Formula(), proof.Packed)
	if _, unanswered := errors.AsType[*smt.Undecided](err); err != nil && q.ctx.Err() != nil {
		err = whyStopped(q.ctx)
	} else if err != nil && !unanswered {
		err = fmt.Errorf("the kernel rejected the proof, which is a fault in clprove: %w", err)
	}
	if err == nil {
		err = verdict.Establishes(q.module, theorem, p.Formula())
	}
	if err != nil {
		return nil, nil, err
	}
	return theorem, proof, nil
}

package evidence

import (
	"context"
	"errors"
	"fmt"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A Judgement is the evaluator's verdict on a claim about a model, with the evidence for it.
type Judgement struct {
	Sealed  verdict.Sealed
	Holds   bool     // the formula is true at the start; a copy, for reading
	Failing []string // the clauses that the claim asks for at the start, and that fail

	Story   *Story // nil if there is none to show
	NoStory string // and then why, if it was looked for

	SolverQueries int    // quantifiers that Z3 settled
	SolverVersion string // if there were any
}

// Limits are the most states that evidence may have, for each verdict. With 0 none is looked for.
type Limits struct{ Holds, Fails int }

// Judge checks a claim's formula at the start of its model, or of the graph if it names none. The solver may be nil.
func Judge(ctx context.Context, module *spec.Module, claim *spec.Claim, graph *model.Graph, limits Limits, solver *smt.Session) (*Judgement, error) {
	evaluation, err := verdict.ByEvaluation(ctx, module, claim, graph, solver)
	if err != nil {
		return nil, err
	}
	checker := evaluation.Checker
	j := &Judgement{Sealed: evaluation.Sealed, Holds: evaluation.Root.Holds, SolverQueries: checker.SolverQueries()}
	if j.SolverQueries > 0 {
		j.SolverVersion = solver.Version()
	}
	limit := limits.Holds
	if !j.Holds {
		limit, j.Failing = limits.Fails, failingClauses(ctx, checker, claim)
	}
	if limit == 0 {
		return j, nil
	}
	switch j.Story, err = find(ctx, checker, claim, evaluation.Root, limit, solver); {
	case errors.Is(err, errTooLarge):
		j.NoStory = fmt.Sprintf("none was found within the limit of %d states, which `mc --evidence-limit` raises", limit)
	case ctx.Err() != nil && err != nil:
		j.NoStory = "there was no time left to find it"
	case err != nil:
		j.NoStory = err.Error()
	}
	return j, nil
}

func failingClauses(ctx context.Context, checker *model.Checker, claim *spec.Claim) (failing []string) {
	names, seen := clauseNames(claim), map[*logic.Expr]bool{}
	var visit func(e *logic.Expr)
	visit = func(e *logic.Expr) {
		switch {
		case seen[e]:
		case names[e] != "":
			if verdict, err := checker.Check(ctx, e); err == nil && !verdict.Holds {
				failing = append(failing, names[e])
			}
		case e.Op() == logic.OpAnd:
			visit(e.Arg(0))
			visit(e.Arg(1))
		}
		seen[e] = true
	}
	visit(claim.Formula)
	return failing
}

// A Culprit is where the run of some evidence goes wrong.
type Culprit struct {
	Finding        // the innermost part of the formula that fails there
	Within  string // the clause that it is a part of, or ""
	Steps   int    // of the run, before it
}

// Culprit returns the last place on the story's run at which a part of the formula fails, if there is one.
func (s *Story) Culprit() (c Culprit, found bool) {
	for steps, transition := range append([]int32{Start}, s.Run...) {
		for _, finding := range s.Findings[transition] {
			if !finding.Holds {
				c.Finding, c.Steps, found = finding, steps, true
				if finding.Clause != "" {
					c.Within = finding.Clause
				}
			}
		}
	}
	return c, found
}

// Package program settles claims about procedures. It searches, and is not trusted:
// a proof is of the claim's formula and goes to the kernel, and a run goes to package concrete.
package program

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/inputs"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// Settle proves a claim about procedures, or finds an input that breaks it.
// Easy proofs come first, since most claims have one, then inputs, and then harder proofs.
func Settle(ctx context.Context, decider *decide.Decider, module *spec.Module, claim *spec.Claim) (decide.Outcome, *concrete.Run) {
	p := newProver(ctx, decider, claim)
	open := p.attempt(easy)
	var found inputs.Result
	if open != nil { // random calls need no Z3, which may have crashed on a false goal
		searching, cancel := share(ctx, open)
		found = inputs.Search(searching, module, claim, decider.Solver())
		cancel()
		if found.Run != nil {
			return decide.Outcome{}, found.Run
		}
	}
	for effort := easy + 1; effort <= utmost && open != nil && open.mayHold() && found.Annotation == nil && found.Weakness == nil && ctx.Err() == nil; effort++ {
		open = p.attempt(effort)
	}
	switch {
	case open == nil:
		return p.checked(), nil
	case isUnusable(open.reason):
		return decide.Outcome{Reason: open.reason}, nil
	}
	if open.solve(ctx, decider.Solver(), claim); open.values != nil {
		if run := inputs.Try(ctx, module, claim, open.values, decider.Solver()); run != nil {
			return decide.Outcome{}, run
		}
	}
	var lines []string
	if story := found.Annotation; story != nil {
		lines = []string{story.End, "  in the call " + story.Call}
		for _, line := range story.Lines() {
			lines = append(lines, "  "+line)
		}
	} else if weak := found.Weakness; weak != nil && slices.ContainsFunc(claim.System.Procedures, abstracts) {
		lines = []string{Trouble(&weak.Check), "  " + weak.State}
	} else {
		lines = open.explain(ctx, module, claim)
	}
	if found.Annotation == nil && open.mayBeUndefined(claim) {
		lines = append(lines, "a specification here calls a method that may throw or be outside its contract; such a call has no known value")
	}
	if found.Reached != "" && open.reason != errAlways {
		lines = append(lines, "no run "+found.Reached+" breaks the claim")
	}
	return decide.Outcome{Reason: errors.New(strings.Join(lines, "\n"))}, nil
}

// share gives the search for inputs a part of the time that is left: most of it if there can be no proof.
func share(ctx context.Context, open *gap) (context.Context, func()) {
	deadline, ok := ctx.Deadline()
	switch {
	case !ok:
		return context.WithCancel(ctx)
	case open.mayHold():
		return context.WithTimeout(ctx, time.Until(deadline)/3)
	}
	return context.WithTimeout(ctx, time.Until(deadline)*4/5)
}

func isUnusable(err error) bool {
	undecided, ok := errors.AsType[*smt.Undecided](err)
	return ok && (undecided.Cause == smt.Missing || undecided.Cause == smt.Broken)
}

// checked gives the finished proof to the kernel.
func (p *prover) checked() decide.Outcome {
	proof := p.finish()
	theorem, err := p.decider.Kernel().Check(p.ctx, p.claim.Formula, proof)
	if _, unanswered := errors.AsType[*smt.Undecided](err); errors.As(err, new(*sequent.StepError)) && !unanswered {
		err = fmt.Errorf("the kernel rejected the proof, which is a fault in clprove: %w", err)
	}
	if err != nil {
		return decide.Outcome{Reason: err}
	}
	return decide.Outcome{Theorem: theorem, Proof: proof}
}

type formulas = []*logic.Expr

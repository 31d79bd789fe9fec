package calculus

import (
	"context"
	"errors"
	"fmt"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/internal/engine/schema"
	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/syntax"
)

// A Setting is what a proof needs from outside.
type Setting struct {
	Decider *decide.Decider // for the laws of the library's module
	// Lemma settles a claim of the module or of an import. It is called only for those that a step uses.
	Lemma func(context.Context, *spec.Claim) (*sequent.Theorem, error)
}

// A Judgement is a verdict on a formula. If that has parameters, a countermodel is of the Instance.
type Judgement struct {
	decide.Outcome
	Instance logic.Substitution
}

// Judge proves or refutes a formula by search.
func (a *Attempt) Judge(ctx context.Context, formula *logic.Expr) Judgement {
	return judge(ctx, a.setting.Decider, a.Library.Module, formula)
}

func judge(ctx context.Context, decider *decide.Decider, module *spec.Module, formula *logic.Expr) Judgement {
	if !formula.Has(logic.Schematic) {
		return Judgement{Outcome: decider.Decide(ctx, formula)}
	}
	found := schema.Decide(ctx, decider, module, formula)
	return Judgement{found.Outcome, found.Instance}
}

// proof returns the proof of a judgement, or why there is none.
func (j Judgement) proof(formula *logic.Expr) (sequent.Proof, error) {
	switch j.Verdict() {
	case decide.Proved:
		return j.Proof, nil
	case decide.Refuted:
		return nil, fmt.Errorf("%s is not valid", notation.String(formula))
	}
	return nil, j.Reason
}

// proveShipped proves a shipped taclet. Each is small, and needs neither a law nor Z3.
func proveShipped(r *Rule) (sequent.Proof, error) {
	if core := infer.Core(r.statement); core.Op() == logic.OpEqual { // both sides have one translation
		return sequent.Proof{{Rule: sequent.FirstOrder, Sequent: sequent.Sequent{Right: sequent.Plain(core)}}}, nil
	}
	decider, err := decide.New(nil, nil)
	if err != nil {
		return nil, err
	}
	return judge(context.Background(), decider, r.Module, r.statement).proof(r.statement)
}

// Finish has the kernel check a proof that has no open goal.
func (a *Attempt) Finish(ctx context.Context) decide.Outcome {
	if len(a.Open) > 0 {
		return decide.Outcome{Reason: errors.New("the proof has open goals")}
	}
	bridge := func(goal *logic.Expr) (sequent.Proof, error) {
		if proof, err := a.setting.Decider.Prover().Prove(ctx, goal, 0); err == nil {
			return proof, nil
		}
		return a.Judge(ctx, goal).proof(goal)
	}
	proof, err := infer.Build(a.Claim.Formula, bridge, a.Root.justify)
	var theorem *sequent.Theorem
	if err == nil {
		theorem, err = a.setting.Decider.Kernel().Check(ctx, a.Claim.Formula, proof)
	}
	if err != nil {
		return decide.Outcome{Reason: fmt.Errorf("the script closes every goal, but the kernel has not accepted it: %w", err)}
	}
	return decide.Outcome{Theorem: theorem, Proof: proof}
}

func (n *Node) justify(b *infer.Builder) infer.Fact {
	premises := make([]infer.Fact, len(n.Children))
	for i, child := range n.Children {
		premises[i] = child.justify(b)
	}
	return n.conclude(b, premises)
}

// Met is the goal that a line of a script met, as it is printed.
type Met = prooffile.Met

// A Result is what became of a claim with a script.
type Result struct {
	Judgement       // on the claim: Proved by the script, or Refuted by the search after it
	Trace     []Met // if Proved: to be saved, and given to the next run
	Tree      *Node // if Proved
	Gap       *Gap  // if the script is broken, or leaves a goal open
}

// Run runs the script of a claim. If that proves nothing, it looks for the reason.
// The saved trace, if any, is that of the last run that did prove it.
func (lib *Library) Run(ctx context.Context, claim *spec.Claim, setting Setting, saved []Met) Result {
	a := lib.Begin(claim, setting)
	var trace []meeting
	a.observe = func(line *syntax.Step, open []*Node, after bool) {
		if !after && len(open) > 0 && line.Kind != syntax.CaseStep && line.Kind != syntax.WithinStep && line.Kind != syntax.BlockStep {
			trace = append(trace, meeting{line, open[0].stored})
		}
	}
	broken := a.Replay(ctx)
	if broken != nil || len(a.Open) > 0 {
		return a.diagnose(ctx, &Gap{Broken: broken, Open: a.Open, Drift: drift(a.Printer(), trace, saved, broken)})
	}
	result := Result{Judgement: Judgement{Outcome: a.Finish(ctx)}, Tree: a.Root}
	for _, m := range trace {
		result.Trace = append(result.Trace, m.print(a.Printer()))
	}
	return result
}

// Replay runs the claim's own script, and stops at a step that fails. The goals
// that are open are then those of that very moment, and no line can be undone.
func (a *Attempt) Replay(ctx context.Context) *StepError {
	for _, line := range a.Claim.Decl.Proof.Parts {
		open, err := a.line(ctx, line)
		if err != nil {
			a.Open = a.Root.leaves(nil)
			return err
		}
		a.Open = open
	}
	return nil
}

func (n *Node) leaves(open []*Node) []*Node {
	if n.Step == "" {
		return append(open, n)
	}
	for _, child := range n.Children {
		open = child.leaves(open)
	}
	return open
}

// GoalsAt returns the goals that are open at a byte offset in a claim's script,
// in the innermost block around it. If a step before that fails, it returns the error.
func (lib *Library) GoalsAt(ctx context.Context, claim *spec.Claim, setting Setting, offset int) ([]*Goal, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	a := lib.Begin(claim, setting)
	open, reached := a.Open, false
	a.observe = func(line *syntax.Step, now []*Node, after bool) {
		if !reached && (!after || line.End <= offset) {
			open = now
		}
		if after && line.End > offset || !after && line.Start >= offset {
			reached = true
			stop()
		}
	}
	if err := a.Replay(ctx); err != nil && !reached && err.Cause.Span.End <= offset {
		return nil, err
	}
	goals := make([]*Goal, len(open))
	for i, n := range open {
		goals[i] = n.Goal()
	}
	return goals, nil
}

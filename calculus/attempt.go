package calculus

import (
	"context"

	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

const (
	// MaxSteps bounds the tactics that one step of a script may run, and the rules
	// that one `simp` may apply. Whatever needs more is going round in circles.
	MaxSteps = 100_000
	// MaxFormulas bounds a goal. Each step reads all of its goal, and the kernel's
	// sequents may be as wide, so a rule that feeds itself must stop long before MaxSteps.
	MaxFormulas = 5000
	// maxCallDepth bounds how deep named tactics call each other, and so the stack.
	maxCallDepth = 1000
)

// A Node is a goal in the tree of a proof.
type Node struct {
	Step     string // the tactic that was applied to it, or "" while it is open
	Place    syntax.Span
	Parent   *Node
	Children []*Node

	stored   storedGoal
	conclude func(*infer.Builder, []infer.Fact) infer.Fact // the step's [Inference.Justify]
}

// Goal returns the goal of the node.
func (n *Node) Goal() *Goal { return n.stored.goal() }

// An Attempt is a proof under way. It is for one goroutine.
type Attempt struct {
	Library *Library
	Claim   *spec.Claim
	Root    *Node
	Open    []*Node // the first is the one that the next step works on

	setting Setting
	trail   []*Node // the nodes that are no longer open, oldest first
	history []snapshot
	budget  int
	// observe hears of each line of the script, with the goals before it and then with those after it.
	observe func(line *syntax.Step, open []*Node, after bool)
}

// Printer returns the printer for the goals.
func (a *Attempt) Printer() notation.Printer {
	return notation.For(a.Library.Module.Semantics, a.Claim)
}

type snapshot struct {
	open  []*Node
	trail int
}

// Begin starts a proof of a theorem or a taclet.
func (lib *Library) Begin(claim *spec.Claim, setting Setting) *Attempt {
	root := &Node{stored: storedGoal{}.next((&Goal{Locals: claim.Params}).Add(right(claim.Formula)))}
	return &Attempt{Library: lib, Claim: claim, Root: root, Open: []*Node{root}, setting: setting}
}

// A StepError says why a tactic failed on a goal.
type StepError struct {
	Cause *syntax.Error
	Node  *Node // of that goal; nil if none was left
	fatal bool  // `try`, `repeat` and `orelse` do not go on after it
	late  bool  // it is for lack of time
}

func (e *StepError) Error() string { return e.Cause.Error() }

func (e *StepError) Unwrap() error { return e.Cause }

// Do runs one line of a script. If that fails, with a [*StepError], nothing has changed.
func (a *Attempt) Do(ctx context.Context, line *syntax.Step) error {
	before := snapshot{a.Open, len(a.trail)}
	open, err := a.line(ctx, line)
	if err != nil {
		a.rewind(before.trail)
		return err
	}
	a.Open = open
	a.history = append(a.history, before)
	return nil
}

func (a *Attempt) line(ctx context.Context, line *syntax.Step) ([]*Node, *StepError) {
	a.budget = MaxSteps
	return (&frame{Attempt: a, ctx: ctx}).line(line, a.Open)
}

// Undo takes back the last line that [Attempt.Do] ran, and reports whether there was one.
func (a *Attempt) Undo() bool {
	if len(a.history) == 0 {
		return false
	}
	last := a.history[len(a.history)-1]
	a.Open, a.history = last.open, a.history[:len(a.history)-1]
	a.rewind(last.trail)
	return true
}

func (a *Attempt) rewind(length int) {
	for _, n := range a.trail[length:] {
		*n = Node{stored: n.stored, Parent: n.Parent}
	}
	a.trail = a.trail[:length]
}

package calculus

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/evidence"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Gap says why a script has not proved its claim.
type Gap struct {
	Broken *StepError // the step that failed, or nil
	Open   []*Node
	Drift  *Drift // or nil

	Finding  Finding
	False    *FalseGoal // for GoalFalse
	Searched error      // for NoCountermodel: how far the search has looked
}

// A FalseGoal is an open goal that has a countermodel.
type FalseGoal struct {
	*Node
	// Culprit is the node on the way to it whose step led from a goal that is not
	// known to be false to one that is. It is nil if the claim is false.
	Culprit  *Node
	Instance logic.Substitution
	Story    *evidence.Story
}

// A Finding is what the search says of a script's gap.
type Finding uint8

// The findings.
const (
	NoCountermodel Finding = iota // none was found, and no proof either
	ClaimFalse                    // the claim itself has a countermodel
	GoalFalse                     // an open goal has one, and the claim is not known to
	GoalsTrue                     // the search proves every open goal
)

// A Drift is a line of a script that meets another goal than it did when the proof was saved.
type Drift struct {
	Line       syntax.Span
	Saved, Now string
}

// A meeting is a line of a script, and the goal that it met.
type meeting struct {
	line   *syntax.Step
	stored storedGoal
}

func (m meeting) print(in notation.Printer) Met {
	return Met{Step: oneLine(m.line.Span), Goal: m.stored.goal().Print(in)}
}

// drift compares the goal of the line that broke, or else the first that differs.
// Lines are paired by their text, so that others may have been added or removed.
func drift(in notation.Printer, trace []meeting, saved []Met, broken *StepError) (found *Drift) {
	goals := map[string][]string{}
	for _, met := range saved {
		goals[met.Step] = append(goals[met.Step], met.Goal)
	}
	for i, m := range trace {
		step := oneLine(m.line.Span)
		if len(goals[step]) == 0 {
			continue
		}
		was, now := goals[step][0], m.print(in).Goal
		goals[step] = goals[step][1:]
		if was != now && (found == nil || broken != nil && i == len(trace)-1) {
			found = &Drift{m.line.Span, was, now}
		}
	}
	return found
}

// judgeWithin gives one search half of the time that is left, so that others can follow.
func (a *Attempt) judgeWithin(ctx context.Context, n *Node) Judgement {
	if deadline, limited := ctx.Deadline(); limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	return a.Judge(ctx, n.Goal().Formula())
}

// diagnose tells a false claim from a proof that took a wrong turn.
func (a *Attempt) diagnose(ctx context.Context, gap *Gap) Result {
	result := Result{Gap: gap}
	suspects := gap.Open
	switch {
	case gap.Broken != nil:
		result.Reason = errors.New(gap.Broken.Cause.Span.Location() + ": " + gap.Broken.Cause.Message)
		if i := slices.Index(suspects, gap.Broken.Node); i > 0 {
			suspects = slices.Concat(suspects[i:], suspects[:i])
		}
	case len(gap.Open) == 1:
		result.Reason = errors.New("the script leaves 1 goal open")
	default:
		result.Reason = fmt.Errorf("the script leaves %d goals open", len(gap.Open))
	}
	claim := Judgement{Outcome: decide.Outcome{Reason: errors.New("only a run refutes a claim about a system")}}
	if a.Claim.System == nil {
		claim = a.judgeWithin(ctx, a.Root)
	}
	if claim.Verdict() == decide.Refuted {
		gap.Finding, result.Judgement = ClaimFalse, claim
		return result
	}
	gap.Searched = claim.Reason
	proved := len(suspects) > 0 || claim.Verdict() == decide.Proved
	for _, n := range suspects {
		found := claim
		if n != a.Root {
			found = a.judgeWithin(ctx, n)
		}
		switch found.Verdict() {
		case decide.Refuted:
			gap.Finding, gap.False = GoalFalse, a.Explain(ctx, n, found)
			return result
		case decide.Unknown:
			proved, gap.Searched = false, found.Reason
		}
	}
	if proved {
		gap.Finding = GoalsTrue
	}
	return result
}

// Explain tells how a goal that has been refuted fails, and since when.
func (a *Attempt) Explain(ctx context.Context, n *Node, refuted Judgement) *FalseGoal {
	story := evidence.Tell(ctx, refuted.Countermodel, a.setting.Decider.Solver())
	return &FalseGoal{n, a.culprit(ctx, n), refuted.Instance, story}
}

// culprit halves the way from the claim to a false goal, so it takes few searches.
func (a *Attempt) culprit(ctx context.Context, n *Node) *Node {
	var way []*Node // towards the root
	for ; n.Parent != nil; n = n.Parent {
		way = append(way, n.Parent)
	}
	if a.Claim.System != nil && way != nil {
		return way[len(way)-1] // the step that chose the invariants
	}
	i, _ := slices.BinarySearchFunc(way, struct{}{}, func(n *Node, _ struct{}) int {
		if a.judgeWithin(ctx, n).Verdict() == decide.Refuted {
			return -1
		}
		return 1
	})
	if i == len(way) {
		return nil
	}
	return way[i]
}

package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
)

// maxExplored bounds the runs that [inquiry.explore] replays.
const maxExplored = 1000

// explore walks a model breadth first beside the monitor, and returns a shortest run that violates a contract
// without periods, or nil. It is for long runs, since the search for an invariant pays for each step of a run many times over.
func (q *inquiry) explore(finite *spec.FiniteModel, n *network.Network) *trace.Run {
	if finite.GivesTime() || slices.ContainsFunc(n.Nodes, func(node *network.Node) bool { return node.Timers != nil }) {
		return nil
	}
	exits := make([][]spec.ModelTransition, len(finite.States))
	for _, t := range finite.Transitions {
		exits[t.From] = append(exits[t.From], t)
	}
	type path struct {
		end   int
		steps []trace.State
	}
	state := func(i int) trace.State {
		return trace.State{Name: finite.States[i].Name, Values: finite.States[i].Values}
	}
	queue, seen := []path{{}}, map[string]bool{}
	for i := 0; i < min(len(queue), maxExplored) && q.ctx.Err() == nil; i++ {
		p := queue[i]
		run := &trace.Run{Module: q.module, Start: state(0), Transitions: p.steps}
		replayed, err := trace.Replay(n, run)
		if err != nil {
			return nil // such as for a constant without a value
		} else if replayed.Violated(len(p.steps)) != nil || replayed.Void(len(p.steps)) {
			return run
		}
		var key strings.Builder
		fmt.Fprint(&key, p.end)
		for _, instance := range replayed.Instances() {
			fmt.Fprint(&key, " ", instance.Node.ID, notation.Strings(instance.Args))
		}
		for _, a := range replayed.Values() {
			fmt.Fprint(&key, " ", notation.String(a.Target), "=", notation.String(a.Value))
		}
		if seen[key.String()] {
			continue
		}
		seen[key.String()] = true
		for _, t := range exits[p.end] {
			step := state(t.To)
			if step.Done = t.Done; len(queue) < maxExplored {
				queue = append(queue, path{t.To, append(slices.Clip(p.steps), step)})
			}
		}
	}
	return nil
}

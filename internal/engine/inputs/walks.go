package inputs

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// walksPerRound is how many random runs share the attempts of one call of [RandomRuns].
const walksPerRound = 8

// RandomRuns looks for a long run that breaks a claim about a system, by trying so many random events on the interpreter.
// Each run leaves out some events, since one that fills a buffer, say, is unlikely while the buffer is also emptied.
func RandomRuns(ctx context.Context, module *spec.Module, claim *spec.Claim, solver *smt.Session, attempts int) Result {
	w := &walker{search: search{ctx: ctx, module: module, claim: claim, solver: solver}, Rand: rand.New(rand.NewPCG(uint64(attempts), 1))}
	w.numbers = []*logic.Expr{logic.Integer(0), logic.Integer(1), logic.Integer(2)}
	for e := range logic.Subexprs(append(slices.Clip(claim.System.Programs), claim.System.Property)...) {
		if n := e.Number(); n != nil && n.IsInt() {
			w.numbers = append(w.numbers, e)
		}
	}
	for i := 0; i < walksPerRound && ctx.Err() == nil; i++ {
		events := slices.DeleteFunc(slices.Clone(w.system().Events), func(e *spec.Event) bool { return i > 0 && w.IntN(3) == 0 })
		if run := w.walk(events, 2+i%2*2, attempts/walksPerRound); w.breaks(run, run.Steps) {
			w.shorten(run, attempts)
			break
		}
	}
	return w.Result
}

type walker struct {
	search
	*rand.Rand
	numbers []*logic.Expr // for the arguments of events
}

func (w *walker) system() *spec.System {
	if written := w.claim.System.Written; written != nil {
		return written
	}
	return w.claim.System.System
}

// walk returns the enabled ones of some random events, up to the first fault. No time passes, and all that is open starts with its first value.
func (w *walker) walk(events []*spec.Event, instances, attempts int) *concrete.Run {
	run, state := &concrete.Run{Population: map[string][]string{}}, concrete.NewWorld(w.ctx, w.system(), w.solver)
	for _, sort := range concrete.Sorts(w.module) {
		state.Population[sort] = population(w.module, w.claim, sort, instances)
		for _, member := range state.Population[sort] {
			run.Population[sort.Name] = append(run.Population[sort.Name], concrete.Text(member))
		}
	}
	for ; attempts > 0 && len(events) > 0; attempts-- {
		event, step := events[w.IntN(len(events))], concrete.Event{}
		if event.Action == nil {
			continue
		}
		var args []*logic.Expr
		for _, param := range event.Action.Params {
			choices := state.Members(param.Sort)
			if param.Sort.Numeric() {
				choices = w.numbers
			}
			if len(choices) == 0 {
				return run
			}
			args = append(args, choices[w.IntN(len(choices))])
			step.Args = append(step.Args, concrete.Text(args[len(args)-1]))
		}
		enabled := true
		err := concrete.Try(func() { enabled = state.Step(event, args, logic.Integer(0)) })
		if _, fault := errors.AsType[*concrete.Fault](err); fault || err == nil && enabled {
			step.Name = event.Action.Name
			run.Steps = append(run.Steps, step)
		}
		if err != nil {
			break
		}
	}
	return run
}

// breaks reports whether a run with other steps breaks the claim, and then keeps it as the result.
func (w *walker) breaks(run *concrete.Run, steps []concrete.Event) bool {
	changed := *run
	changed.Steps = steps
	_, err := concrete.Replay(w.ctx, w.module, w.claim, &changed, w.solver)
	if err == nil {
		w.Run = &changed
	}
	return err == nil
}

// shorten cuts off the end of a run that breaks the claim, and then leaves out ever smaller parts, for as long as the effort lasts.
func (w *walker) shorten(run *concrete.Run, effort int) {
	run.Steps = run.Steps[:sort.Search(len(run.Steps), func(n int) bool { return w.breaks(run, run.Steps[:n]) })]
	for size := len(run.Steps) / 2; size > 0; size = size * 2 / 3 {
		for from := 0; from+size <= len(run.Steps) && effort > 0; effort -= 1 + len(run.Steps)/32 {
			if fewer := slices.Delete(slices.Clone(run.Steps), from, from+size); w.breaks(run, fewer) {
				run.Steps = fewer
			} else {
				from += 1 + size/4
			}
		}
	}
}

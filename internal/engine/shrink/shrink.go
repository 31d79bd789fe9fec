// Package shrink makes countermodels small and plain. It is not trusted: it
// keeps a change only if the evaluator accepts the result.
package shrink

import (
	"context"
	"slices"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// Work is counted, never timed, so that the result is the same on every machine.
// A unit is about a tenth of a microsecond.
const (
	budget     = 300_000
	minTrials  = 16     // with fewer in the budget, the model is left as it is
	solverCost = 10_000 // of a trial that may need Z3

	// A model that stays too large to take in gains little from being tidied, so it
	// is left once this much work has dropped no state.
	readableStates = 12
	maxIdleWork    = budget / 8
)

type shrinker struct {
	ctx      context.Context
	best     *model.Countermodel
	solver   *smt.Session
	parts    int // of the goal and the laws
	left     int
	idleWork int // the work since a state was last dropped
}

// Countermodel returns a countermodel to the same goal that is no larger than c,
// and usually the least that single changes can reach. The solver may be nil.
func Countermodel(ctx context.Context, c *model.Countermodel, solver *smt.Session) *model.Countermodel {
	if size(c.Structure())*minTrials > budget {
		return c
	}
	s := &shrinker{ctx: ctx, best: c, left: budget}
	var formulas []*logic.Expr
	for _, law := range append([]logic.Law{{Formula: c.Goal()}}, c.Laws()...) {
		core, _ := logic.Translate(law.Formula) // it has been evaluated
		formulas = append(formulas, core)
	}
	readsOk := false
	for e := range logic.Subexprs(formulas...) {
		s.parts, readsOk = s.parts+1, readsOk || e == logic.Ok
	}
	if s.cost(c.Structure())*minTrials > budget {
		return c
	}
	if !s.try(func(*model.Structure) {}) {
		s.solver = solver
	}
	for before := (*model.Countermodel)(nil); before != s.best; {
		before = s.best
		s.dropSteps()
		s.dropDetails()
		if readsOk {
			s.dropViolations()
		}
		s.mergeStates()
		s.simplifyNumbers()
	}
	return s.best
}

func size(m *model.Structure) int {
	n := len(m.Constants)
	for _, state := range m.States {
		n += 2 + len(state.Next) + len(state.Values) + len(state.Done)
	}
	return n
}

func (s *shrinker) cost(m *model.Structure) int {
	n := size(m)
	cost := 30 + 4*s.parts + 2*n + s.parts*n/64
	if s.solver != nil {
		cost += solverCost
	}
	return cost
}

func (s *shrinker) spent() bool {
	return s.left <= 0 || s.ctx.Err() != nil ||
		s.idleWork > maxIdleWork && s.solver == nil && len(s.best.Structure().States) > readableStates
}

// try keeps a change if the goal is still false after it.
func (s *shrinker) try(change func(*model.Structure)) bool {
	if s.spent() {
		return false
	}
	m := s.best.Structure().Clone()
	change(m)
	dropUnreachable(m)
	s.left, s.idleWork = s.left-s.cost(m), s.idleWork+s.cost(m)
	c, err := model.Refutes(s.ctx, m, s.best.Goal(), s.best.Laws(), s.solver)
	if err == nil {
		if len(m.States) < len(s.best.Structure().States) {
			s.idleWork = 0
		}
		s.best = c
	}
	return err == nil
}

// dropUnreachable keeps the states that can be reached, nearest first.
func dropUnreachable(m *model.Structure) {
	numbers := slices.Repeat([]int{-1}, len(m.States))
	numbers[0] = 0
	kept := []model.State{m.States[0]}
	for i := 0; i < len(kept); i++ {
		next := kept[i].Next
		for j, old := range next {
			if numbers[old] < 0 {
				numbers[old] = len(kept)
				kept = append(kept, m.States[old])
			}
			next[j] = numbers[old]
		}
		slices.Sort(next)
		kept[i].Next = slices.Compact(next)
	}
	m.States = kept
}

// thin drops what it can from a list that is spread over the structure: all of
// it if possible, then halves, and so on. keep is to be called once for each
// member, always in the same order, and says whether it stays.
func (s *shrinker) thin(filter func(m *model.Structure, keep func() bool)) {
	count := func() (n int) {
		filter(s.best.Structure().Clone(), func() bool { n++; return true })
		return n
	}
	members := count()
	for chunk := members; chunk > 0; chunk /= 2 {
		for from := 0; from < members && !s.spent(); {
			if s.try(func(m *model.Structure) {
				i := -1
				filter(m, func() bool { i++; return i < from || i >= from+chunk })
			}) {
				members = count()
			} else {
				from += chunk
			}
		}
	}
}

func keepSome[List ~[]T, T any](list *List, keep func() bool) {
	*list = slices.DeleteFunc(*list, func(T) bool { return !keep() })
}

func (s *shrinker) dropSteps() {
	s.thin(func(m *model.Structure, keep func() bool) {
		for i := range m.States {
			keepSome(&m.States[i].Next, keep)
		}
	})
}

// dropDetails drops actions and values. A date stays, since one that is left out lies in 1970.
func (s *shrinker) dropDetails() {
	s.thin(func(m *model.Structure, keep func() bool) {
		drop := func(a logic.Assignment) bool {
			return a.Target != logic.Ok && logic.As(a.Target, nil) == nil && !keep()
		}
		for i := range m.States {
			state := &m.States[i]
			keepSome(&state.Done, keep)
			state.Other = state.Other && keep()
			state.Values = slices.DeleteFunc(state.Values, drop)
		}
		keepSome(&m.Before, keep)
		m.Constants = slices.DeleteFunc(m.Constants, drop)
		keepSome(&m.Domain, keep)
	})
}

func (s *shrinker) dropViolations() {
	s.thin(func(m *model.Structure, keep func() bool) {
		for i := range m.States {
			if state := &m.States[i]; state.Step().Violation && !keep() {
				others := slices.DeleteFunc(state.Values, func(a logic.Assignment) bool { return a.Target == logic.Ok })
				state.Values = append(others, logic.Assignment{Target: logic.Ok, Value: logic.True})
			}
		}
	})
}

// mergeStates lets one state stand for another. The start stands only for its
// like, since a model is harder to read if it must begin with a step.
func (s *shrinker) mergeStates() {
	for gone := len(s.best.Structure().States) - 1; gone > 0; gone = min(gone, len(s.best.Structure().States)) - 1 {
		states := s.best.Structure().States
		for stays := range states {
			if stays == gone || stays == 0 && !sameStep(states[0].Step(), states[gone].Step()) {
				continue
			}
			if s.spent() {
				return
			}
			if s.try(func(m *model.Structure) { redirect(m, gone, stays) }) {
				break
			}
		}
	}
}

func sameStep(a, b model.Step) bool {
	return a.Other == b.Other && a.Violation == b.Violation && slices.Equal(a.Done, b.Done)
}

func redirect(m *model.Structure, gone, stays int) {
	for _, state := range m.States {
		for i, next := range state.Next {
			if next == gone {
				state.Next[i] = stays
			}
		}
	}
}

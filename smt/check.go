package smt

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/clprove/clprove/logic"
)

// An Answer says whether some formulas can all hold in one state.
type Answer struct {
	Unsat bool
	Core  []int // if Unsat: the positions, in order, of formulas that already cannot
}

// Check asks whether closed core formulas without modalities can all hold in
// one state, whatever the state before it was. Every error but a failure to
// write the log is an [*Undecided].
//
// Z3 may satisfy a quantifier by a step that holds infinitely many actions, and
// a hard query by a calendar that is not quite the real one.
// Only [Session.Solve] vouches for a model.
func (s *Session) Check(ctx context.Context, formulas []*logic.Expr) (Answer, error) {
	solution, err := s.CheckStates(ctx, []State{{Formulas: formulas}})
	answer := Answer{Unsat: solution.Unsat}
	for _, place := range solution.Core {
		answer.Core = append(answer.Core, place.Formula)
	}
	return answer, err
}

// Contradictory is [Session.Check] without the core, and so a little faster.
func (s *Session) Contradictory(ctx context.Context, formulas []*logic.Expr) (bool, error) {
	solution, err := s.settle(ctx, []State{{Formulas: formulas}}, wantVerdict)
	return solution.Unsat, err
}

func (s *Session) settle(ctx context.Context, states []State, want want) (Solution, error) {
	if s == nil {
		return Solution{}, errNoSession
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(states) == 1 && len(states[0].Predecessors) == 0 && want != wantModel {
		return s.memory.answer(states[0].Formulas, want, func() (Solution, error) { return s.answer(ctx, states, want, rounds[:]) })
	}
	return s.answer(ctx, states, want, rounds[:])
}

func (s *Session) prepare(states []State, want want, spare int, general *query, w window, e effort) (*query, error) {
	q, err := encode(states, want, spare, general, w, e)
	if err != nil {
		return nil, err
	}
	return q, s.log(q)
}

// attempt checks the text, on top of the first keep scopes. A limit of zero is none.
func (s *Session) attempt(ctx context.Context, keep int, text string, q *query, limit Work) (sat bool, err error) {
	if err := s.start(ctx); err != nil {
		return false, err
	}
	if s.process.scopes < keep {
		return false, undecided(Broken, "Z3 has ended")
	}
	bounded, way, patience := ctx, q.way, limit.patience(q.nonlinear)
	if limit > 0 {
		var cancel func()
		bounded, cancel = context.WithTimeout(ctx, patience+grace)
		defer cancel()
		way = fmt.Sprintf("(set-option :rlimit %d)\n(set-option :timeout %d)\n%s\n(set-option :rlimit 0)\n(set-option :timeout 4294967295)",
			limit*stepsPerWork, patience.Milliseconds(), way)
	}
	began := time.Now()
	defer func() {
		if Spend(ctx, 1); errors.Is(err, ErrWork) {
			Spend(ctx, limit)
		}
	}()
	var verdict, reason string
	err = s.ask(bounded, s.process.enter(keep)+text+way, func(r reply) bool {
		verdict = r.atom
		return verdict == "sat" || verdict == "unsat" || verdict == "unknown"
	})
	switch {
	case err == nil && verdict != "unknown":
		return verdict == "sat", nil
	case limit > 0 && time.Since(began) >= patience && ctx.Err() == nil: // Z3 may report that as an error
		return false, undecided(GaveUp, "Z3 said unknown: %w", ErrWork)
	case err == nil:
		err = s.ask(ctx, "(get-info :reason-unknown)", func(r reply) (ok bool) {
			reason, ok = r.info(":reason-unknown")
			return ok
		})
	}
	if err != nil {
		return false, err
	}
	if limit > 0 && (reason == "unknown" || strings.Contains(reason, "canceled") || strings.Contains(reason, "resource limit")) {
		return false, undecided(GaveUp, "Z3 said unknown: %w", ErrWork)
	}
	return false, undecided(GaveUp, "Z3 said unknown: %.200q", reason)
}

// core returns the formulas that Z3 used, and those whose texts it may have.
func (s *Session) core(ctx context.Context, q *query, states []State) (core []Place, err error) {
	used := make([]bool, len(q.places))
	err = s.ask(ctx, "(get-unsat-core)", func(r reply) bool {
		for _, name := range r.list {
			digits, named := strings.CutPrefix(name.atom, labelPrefix)
			i, err := strconv.Atoi(digits)
			if !named || err != nil || i < 0 || i >= len(used) {
				return false
			}
			used[i] = true
		}
		return r.list != nil
	})
	for i, place := range q.places {
		if used[i] || q.widens(states[place.State].Formulas[place.Formula]) {
			core = append(core, place)
		}
	}
	return core, err
}

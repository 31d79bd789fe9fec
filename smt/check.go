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
// Z3 may satisfy a quantifier by a step that holds infinitely many actions.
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
		return s.memory.answer(states[0].Formulas, want, func() (Solution, error) { return s.answer(ctx, states, want) })
	}
	return s.answer(ctx, states, want)
}

func (s *Session) answer(ctx context.Context, states []State, want want) (Solution, error) {
	switch q, sat, err := s.decide(ctx, states, want); {
	case err != nil:
		return Solution{}, err
	case sat && want == wantModel:
		return s.solution(ctx, q, states)
	case sat || want == wantVerdict:
		return Solution{Unsat: !sat}, nil
	default:
		core, err := s.core(ctx, q)
		if err == nil && q.way == afresh && len(core) < len(q.places) && !s.confirms(ctx, states, core) {
			core = q.places
		}
		return Solution{Unsat: err == nil, Core: core}, err
	}
}

// confirms reports whether a core has no model. Z3's tactics do not all keep track of what they use.
func (s *Session) confirms(ctx context.Context, states []State, core []Place) bool {
	part := make([]State, len(states))
	for i, state := range states {
		part[i].Predecessors = state.Predecessors
	}
	for _, at := range core {
		part[at.State].Formulas = append(part[at.State].Formulas, states[at.State].Formulas[at.Formula])
	}
	_, sat, err := s.decide(ctx, part, wantVerdict)
	return err == nil && !sat
}

// The ways to ask. Z3's qe tactic is not among them: it gives wrong answers.
const (
	plainly = "(check-sat)"               // quick to start, and good with functions
	afresh  = "(check-sat-using default)" // decides quantified and nonlinear arithmetic
)

// Where a quantifier ranges over the arguments of an action or a variable, a
// finite model is sought with this many spare rows in its table. With
// anyModel the query is left as it is, and only then is unsat a contradiction.
const anyModel, fewRows, moreRows, mostRows = 0, 1, 3, 12

// A plan is one way to put a query.
type plan struct {
	spare int
	way   string
}

// plans lists what to try on a hard query, the likeliest first.
func (q *query) plans(want want) []plan {
	switch {
	case q.unbounded && want == wantVerdict:
		return []plan{{anyModel, plainly}, {anyModel, afresh}, {fewRows, afresh}}
	case q.unbounded:
		return []plan{{fewRows, plainly}, {anyModel, plainly}, {moreRows, plainly}, {fewRows, afresh}, {anyModel, afresh}, {mostRows, afresh}}
	case q.nested:
		return []plan{{anyModel, afresh}, {anyModel, plainly}}
	}
	return []plan{{anyModel, plainly}, {anyModel, afresh}}
}

// rounds are the times that each plan gets in turn, so that the quickest is soon found.
var rounds = [...]time.Duration{50 * time.Millisecond, 500 * time.Millisecond, 10 * time.Second}

// grace is how long Z3 may overrun a time limit before it is killed. It does not always keep them.
const grace = time.Second

var errSlow = errors.New("it ran out of time")

// decide reports whether the states have a model. It leaves the query that told in force.
func (s *Session) decide(ctx context.Context, states []State, want want) (q *query, sat bool, err error) {
	if q, err = s.prepare(states, want, anyModel, nil); err != nil {
		return nil, false, err
	}
	if !q.hard {
		q.way = plainly
		sat, err = s.attempt(ctx, 0, q.text, q.way, 0)
		return q, sat, err
	}
	queries, plans := map[int]*query{anyModel: q}, q.plans(want)
	failure := undecided(GaveUp, "Z3 found neither a contradiction nor a finite model of the quantifiers")
	for _, limit := range rounds {
		var slow []plan
		for _, p := range plans {
			if queries[p.spare] == nil {
				if queries[p.spare], err = s.prepare(states, want, p.spare, queries[anyModel]); err != nil {
					return nil, false, err
				}
			}
			q = queries[p.spare]
			q.way = p.way
			sat, err = s.attempt(ctx, 0, q.text, q.way, limit)
			switch mayBeInfinite := q.unbounded && p.spare == anyModel; {
			case errors.Is(err, errSlow):
				slow, failure = append(slow, p), err
			case gaveUp(err):
				failure = err
			case err != nil, !sat && p.spare == anyModel, sat && (want != wantModel || !mayBeInfinite):
				return q, sat, err
			}
		}
		plans = slow
	}
	return nil, false, failure
}

func (s *Session) prepare(states []State, want want, spare int, general *query) (*query, error) {
	q, err := encode(states, want, spare, general)
	if err != nil {
		return nil, err
	}
	return q, s.log(q)
}

// attempt checks the text, on top of the first keep scopes. A limit of zero is none.
func (s *Session) attempt(ctx context.Context, keep int, text, way string, limit time.Duration) (sat bool, err error) {
	if err := s.start(ctx); err != nil {
		return false, err
	}
	if s.process.scopes < keep {
		return false, undecided(Broken, "Z3 has ended")
	}
	bounded := ctx
	if limit > 0 {
		var cancel func()
		bounded, cancel = context.WithTimeout(ctx, limit+grace)
		defer cancel()
		way = fmt.Sprintf("(set-option :timeout %d)\n%s\n(set-option :timeout 4294967295)", limit.Milliseconds(), way)
	}
	began := time.Now()
	var verdict, reason string
	err = s.ask(bounded, s.process.enter(keep)+text+way, func(r reply) bool {
		verdict = r.atom
		return verdict == "sat" || verdict == "unsat" || verdict == "unknown"
	})
	switch {
	case err == nil && verdict != "unknown":
		return verdict == "sat", nil
	case limit > 0 && time.Since(began) >= limit && ctx.Err() == nil: // Z3 may report that as an error
		return false, undecided(GaveUp, "Z3 said unknown: %w", errSlow)
	case err == nil:
		err = s.ask(ctx, "(get-info :reason-unknown)", func(r reply) (ok bool) {
			reason, ok = r.info(":reason-unknown")
			return ok
		})
	}
	if err != nil {
		return false, err
	}
	return false, undecided(GaveUp, "Z3 said unknown: %.200q", reason)
}

// core returns the formulas that Z3 used.
func (s *Session) core(ctx context.Context, q *query) (core []Place, err error) {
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
		if used[i] {
			core = append(core, place)
		}
	}
	return core, err
}

package smt

import (
	"context"
	"errors"
	"slices"
)

// pursue puts the query to Z3 by one plan after another.
func (s *Session) pursue(ctx context.Context, states []State, general *query, limits []Work) (Solution, error) {
	most := allowance(ctx)
	if !general.hard {
		return s.follow(ctx, states, general, plan{anyModel, plainly}, most)
	}
	if general.calendars != nil && len(general.text) > maxQuick && len(limits) > 1 {
		limits = limits[1:]
	}
	queries, plans, failure := map[int]*query{anyModel: general}, general.plans(), errNoFiniteModel
	for _, limit := range allowed(ctx, limits) {
		var slow []plan
		for _, p := range plans {
			var solution Solution
			var err error
			if queries[p.spare] == nil {
				queries[p.spare], err = s.prepare(states, general.want, p.spare, general, general.window, 0)
			}
			if err == nil {
				solution, err = s.follow(ctx, states, queries[p.spare], p, limit)
			}
			if !gaveUp(err) {
				return solution, err
			}
			if errors.Is(err, ErrWork) {
				slow = append(slow, p)
			}
			if err != errNoFiniteModel {
				failure = err
			}
		}
		plans = slow
	}
	return Solution{}, failure
}

var errNoFiniteModel error = &Undecided{
	GaveUp, errors.New("Z3 found neither a contradiction nor a finite model of the quantifiers"),
}

// follow asks in one way, and returns an answer only if it holds of the states as they were given.
func (s *Session) follow(ctx context.Context, states []State, q *query, p plan, limit Work) (Solution, error) {
	q.way = p.way
	sat, err := s.attempt(ctx, 0, q.text, q, limit)
	switch finite := p.spare != anyModel; {
	case err != nil:
		return Solution{}, err
	case sat && q.want != wantModel:
		return Solution{}, nil
	case sat && q.approximate && !q.window.confined && !q.window.whole: // its dates are not real, so it will not be shown
		return Solution{}, nil
	case sat && (finite || !q.unbounded):
		return s.solution(ctx, q, states)
	case sat, finite && (q.want == wantVerdict || q.window.confined):
		return Solution{}, errNoFiniteModel
	case q.want == wantVerdict, q.window.confined:
		return Solution{Unsat: true}, nil
	}
	// Z3's tactics do not all keep track of what they use. And what has no
	// finite model mostly has no model at all, which is easier to show of the core.
	core, err := s.core(ctx, q, states)
	switch {
	case err != nil:
		return Solution{}, err
	case p == plan{anyModel, plainly}, len(core) < len(q.places) && s.confirms(ctx, states, core):
		return Solution{Unsat: true, Core: core}, nil
	case p.spare == anyModel:
		return Solution{Unsat: true, Core: q.places}, nil
	}
	return Solution{}, errNoFiniteModel
}

// confirms reports whether Z3 soon finds that the core has no model.
func (s *Session) confirms(ctx context.Context, states []State, core []Place) bool {
	part := make([]State, len(states))
	for i, state := range states {
		part[i].Predecessors = state.Predecessors
	}
	for _, at := range core {
		part[at.State].Formulas = append(part[at.State].Formulas, states[at.State].Formulas[at.Formula])
	}
	solution, _ := s.answer(ctx, part, wantVerdict, rounds[:2])
	return solution.Unsat
}

// The ways to ask. Z3's qe tactic is not among them: it gives wrong answers.
const (
	plainly = "(check-sat)"               // quick to start, and good with functions
	afresh  = "(check-sat-using default)" // decides quantified and nonlinear arithmetic
	// Z3's older arithmetic ends on mixtures of days and instants on which its usual one branches for ever.
	bySimplex = "(check-sat-using (using-params smt :arith.solver 2))"
)

// Where a quantifier ranges over the arguments of an action or a variable, a
// finite model is sought with this many spare rows in its table. With
// anyModel the query is left as it is, and only then is unsat a contradiction.
const anyModel, fewRows, moreRows, mostRows = 0, 1, 2, 8

// A plan is one way to put a query.
type plan struct {
	spare int
	way   string
}

// plans lists what to try on a hard query, the likeliest first.
func (q *query) plans() []plan {
	if q.calendars != nil {
		return slices.Insert(q.usualPlans(), 1, plan{anyModel, bySimplex})
	}
	return q.usualPlans()
}

func (q *query) usualPlans() []plan {
	switch {
	case q.unbounded && q.want == wantVerdict:
		return []plan{{anyModel, plainly}, {anyModel, afresh}, {fewRows, plainly}, {fewRows, afresh}}
	case q.unbounded && q.want == wantCore &&
		!slices.ContainsFunc(q.functions, func(f *function) bool { return f.role == count && f.open > 0 }):
		return []plan{{anyModel, plainly}, {fewRows, plainly}, {anyModel, afresh}, {moreRows, afresh}}
	case q.unbounded:
		return []plan{
			{fewRows, plainly}, {anyModel, plainly}, {moreRows, plainly}, {fewRows, afresh}, {anyModel, afresh},
			{mostRows, afresh},
		}
	case q.nested:
		return []plan{{anyModel, afresh}, {anyModel, plainly}}
	}
	return []plan{{anyModel, plainly}, {anyModel, afresh}}
}

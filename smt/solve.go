package smt

import (
	"context"
	"strings"

	"github.com/clprove/clprove/logic"
)

// A State is what must hold in one of several states. They share constants and witnesses.
type State struct {
	Formulas []*logic.Expr // closed, core and without modalities
	// Predecessors are the positions of the states whose variables old(…) and
	// the arguments of actions read. The formulas must hold after each. If there
	// is none, the past is free.
	Predecessors []int
}

func (s State) pasts(position int) (frames []frame) {
	for _, p := range s.Predecessors {
		frames = append(frames, frame(p))
	}
	if frames == nil {
		return []frame{pastOf(position)}
	}
	return frames
}

// A Place is the position of a state, and of a formula in it.
type Place struct{ State, Formula int }

// A Solution is a finite model of some states, or says that they have none.
// A value is a Number, a Text, a member of an enum, True or False. What is left
// out is false, 0, or the first value of its sort.
type Solution struct {
	Unsat bool
	Core  []Place // if Unsat: what already has no model

	Constants []logic.Assignment // of constants and witnesses
	Elements  []*logic.Expr      // all the values of each opaque sort, as Texts; the first of a sort is its default
	States    []StateValues
}

// StateValues is one state of a [Solution].
type StateValues struct {
	Values []logic.Assignment // of variables, term parameters, marks and logic.Ok
	Before []logic.Assignment // of the variables in its first predecessor, or in its free past
	Done   []*logic.Expr      // the multiset of actions, with values for arguments
	Other  bool               // the step also holds an action that its formulas do not name
}

// Solve finds values for the states, as small and round as a few more queries
// can make them. Its errors are those of [Session.Check].
func (s *Session) Solve(ctx context.Context, states []State) (Solution, error) {
	return s.settle(ctx, states, wantModel)
}

// SolveRoughly is [Session.Solve] with the first values that Z3 finds.
func (s *Session) SolveRoughly(ctx context.Context, states []State) (Solution, error) {
	if s == nil {
		return Solution{}, errNoSession
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.rough = true
	defer func() { s.rough = false }()
	return s.answer(ctx, states, wantModel, rounds[:])
}

// CheckStates is [Session.Solve] without the values, for a caller that needs only Unsat and Core.
func (s *Session) CheckStates(ctx context.Context, states []State) (Solution, error) {
	return s.settle(ctx, states, wantCore)
}

// A valuation holds what Z3 printed for each term that was asked for.
type valuation map[string]reply

// terms returns all that a model of q is read from.
func (q *query) terms() (terms []string) {
	for _, f := range q.functions {
		for _, key := range f.keys {
			terms = append(append(terms, key...), f.at(key))
		}
	}
	for _, d := range q.domains {
		terms = append(terms, d.elements...)
		if d.first != "" {
			terms = append(terms, d.first)
		}
		for _, text := range d.texts {
			terms = append(terms, d.names[text])
		}
	}
	return terms
}

func (s *Session) values(ctx context.Context, terms []string) (valuation, error) {
	values := valuation{}
	if len(terms) == 0 {
		return values, nil
	}
	return values, s.ask(ctx, "(get-value ("+strings.Join(terms, " ")+"))", func(r reply) bool {
		for i, pair := range r.list {
			if len(r.list) != len(terms) || len(pair.list) != 2 {
				return false
			}
			values[terms[i]] = pair.list[1]
		}
		return len(r.list) > 0
	})
}

func (s *Session) solution(ctx context.Context, q *query, states []State) (Solution, error) {
	values, err := s.values(ctx, q.terms())
	if err != nil {
		return Solution{}, err
	}
	if !s.rough {
		values = s.prefer(ctx, q, values)
	}
	return decode(q, states, values)
}

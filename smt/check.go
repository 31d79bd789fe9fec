package smt

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	if s == nil {
		return Answer{}, errNoSession
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	q, err := encode([]State{{Formulas: formulas}}, wantCore, 0)
	if err != nil {
		return Answer{}, err
	}
	if sat, err := s.decide(ctx, q); sat || err != nil {
		return Answer{}, err
	}
	core, err := s.core(ctx, q)
	return Answer{err == nil, core}, err
}

// Contradictory is [Session.Check] without the core, and so a little faster.
func (s *Session) Contradictory(ctx context.Context, formulas []*logic.Expr) (bool, error) {
	if s == nil {
		return false, errNoSession
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	q, err := encode([]State{{Formulas: formulas}}, wantVerdict, 0)
	if err != nil {
		return false, err
	}
	sat, err := s.decide(ctx, q)
	return err == nil && !sat, err
}

// The ways to ask. None of them is best for all hard queries.
const (
	plainly     = "(check-sat)"
	eliminating = "(check-sat-using (then simplify qe smt))"
	afresh      = "(check-sat-using default)"
)

// rounds are the times that each way gets in turn, so that the quickest is soon found.
var rounds = [...]time.Duration{200 * time.Millisecond, 2 * time.Second, 15 * time.Second}

// grace is how long Z3 may overrun a time limit before it is killed. It does not always keep them.
const grace = time.Second

func (q *query) ways() []string {
	switch {
	case q.quantified && !q.quantifiedFunctions && !q.nonlinear:
		return []string{eliminating, plainly, afresh}
	case q.quantified:
		return []string{plainly, afresh, eliminating}
	case q.nonlinear:
		return []string{plainly, afresh}
	}
	return nil
}

var errSlow = errors.New("it ran out of time")

// decide reports whether the query has a model, and leaves it in force for more questions.
func (s *Session) decide(ctx context.Context, q *query) (sat bool, err error) {
	if err := s.log(q); err != nil {
		return false, err
	}
	ways := q.ways()
	if ways == nil {
		q.way = plainly
		return s.attempt(ctx, 0, q.text, plainly, 0)
	}
	for _, limit := range rounds {
		var slow []string
		for _, q.way = range ways {
			if sat, err = s.attempt(ctx, 0, q.text, q.way, limit); !gaveUp(err) {
				return sat, err
			}
			if errors.Is(err, errSlow) {
				slow = append(slow, q.way)
			}
		}
		ways = slow
	}
	return false, err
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
	case limit > 0 && time.Since(began) >= limit && ctx.Err() == nil && (err == nil || bounded.Err() != nil):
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

// core returns the positions in q.places of the formulas that Z3 used.
func (s *Session) core(ctx context.Context, q *query) (core []int, err error) {
	if q.way != plainly {
		// Z3's tactics do not all keep track of what they use.
		for i := range q.places {
			core = append(core, i)
		}
		return core, nil
	}
	err = s.ask(ctx, "(get-unsat-core)", func(r reply) bool {
		for _, name := range r.list {
			digits, named := strings.CutPrefix(name.atom, labelPrefix)
			i, err := strconv.Atoi(digits)
			if !named || err != nil || i < 0 || i >= len(q.places) {
				return false
			}
			core = append(core, i)
		}
		return r.list != nil
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(core)
	return slices.Compact(core), nil
}

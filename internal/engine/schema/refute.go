package schema

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
)

// maxDoubts bounds the instances that get the decider's whole effort and are still not settled.
const maxDoubts = 2

// A refuter looks for a false instance of a goal.
type refuter struct {
	ctx     context.Context
	decider *decide.Decider
	names   *names
	goal    *logic.Expr
	tried   map[*logic.Expr]bool
	held    int
	doubts  []error
}

func newRefuter(ctx context.Context, d *decide.Decider, module *spec.Module, goal *logic.Expr) *refuter {
	return &refuter{ctx: ctx, decider: d, names: newNames(module, goal), goal: goal, tried: map[*logic.Expr]bool{}}
}

// refute tries the instances from one position up to another.
func (r *refuter) refute(from, to int) (Outcome, bool) {
	position := 0
	for σ := range r.names.instances(r.goal) {
		position++
		if position > to || len(r.doubts) == maxDoubts || r.ctx.Err() != nil {
			break
		}
		if position <= from {
			continue
		}
		instance, err := verdict.Instantiate(r.goal, σ)
		if err != nil || r.tried[instance] {
			continue
		}
		r.tried[instance] = true
		if _, err := r.decider.Prover().Prove(r.ctx, instance, searchLimit); err == nil {
			r.held++
			continue
		}
		switch outcome := r.decider.Decide(r.ctx, instance); outcome.Verdict() {
		case decide.Refuted:
			return Outcome{outcome, σ}, true
		case decide.Proved:
			r.held++
		default:
			r.doubts = append(r.doubts, fmt.Errorf("the instance %s is not settled: %w", notation.String(instance), outcome.Reason))
		}
	}
	return Outcome{}, false
}

// whyUnknown explains that there is no verdict, given why the search alone found no proof.
func (r *refuter) whyUnknown(reason error) error {
	switch {
	case r.ctx.Err() != nil:
		return r.ctx.Err()
	case len(r.doubts) > 0:
		return r.doubts[0]
	case !errors.Is(reason, search.ErrNoProof):
		return reason
	case slices.ContainsFunc(slices.Collect(logic.Subexprs(r.goal)), isAboutStatements):
		return fmt.Errorf("%w by taking the statements apart, and none of %d small instances is false; "+
			"no rule looks into an assignment or a statement's parameter, so state it without parameters", reason, r.held)
	}
	return fmt.Errorf("%w by induction, and none of %d small instances is false; state it for a narrower kind of action, or write a script", reason, r.held)
}

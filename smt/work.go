package smt

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"
)

// Work limits a query by the steps that Z3 counts (its rlimit), so that a loaded
// machine gives the same answer. One unit is about a millisecond of an idle machine.
type Work int

// ErrWork is the reason for giving up on a query that has had its share of work.
var ErrWork = errors.New("the query has had its share of work")

// rounds are the shares that each plan gets in turn, so that the quickest is soon found.
var rounds = [...]Work{50, 500, 10_000}

// maxQuick is the size of a query about dates beyond which the first round is too short for any plan.
const maxQuick = 8000

const stepsPerWork = 2000

// patience is when Z3 is stopped all the same. In nonlinear arithmetic it counts hardly any of its steps.
func (w Work) patience(nonlinear bool) time.Duration {
	if nonlinear {
		return time.Duration(w) * 3 * time.Millisecond
	}
	return time.Duration(w) * 30 * time.Millisecond
}

// grace is how long Z3 may overrun a time limit before it is killed. It does not always keep them.
const grace = time.Second

type allowanceKey struct{}

// Allowing returns a context in which no way of asking a query gets more than so much work.
func Allowing(ctx context.Context, most Work) context.Context {
	return context.WithValue(ctx, allowanceKey{}, most)
}

type budget struct {
	left atomic.Int64
	end  context.CancelFunc
}

type budgetKey struct{}

// WithBudget is [context.WithTimeout] by work done: the context ends once queries and callers of [Spend] have used so much.
func WithBudget(ctx context.Context, total Work) (context.Context, context.CancelFunc) {
	b := new(budget)
	b.left.Store(int64(total))
	ctx, b.end = context.WithCancel(Allowing(context.WithValue(ctx, budgetKey{}, b), total/4))
	return ctx, b.end
}

// Spend charges work to the innermost budget of the context, if it has one.
func Spend(ctx context.Context, work Work) {
	if b, ok := ctx.Value(budgetKey{}).(*budget); ok && b.left.Add(-int64(work)) < 0 {
		b.end()
	}
}

// allowance is 0 if there is none.
func allowance(ctx context.Context) Work {
	most, _ := ctx.Value(allowanceKey{}).(Work)
	return most
}

// allowed cuts the shares off at the allowance.
func allowed(ctx context.Context, limits []Work) []Work {
	most := allowance(ctx)
	if i := slices.IndexFunc(limits, func(limit Work) bool { return limit >= most }); most > 0 && i >= 0 {
		return append(limits[:i:i], most)
	}
	return limits
}

// Package gate guards against empty success. Before a question is answered, it
// refuses declarations that allow no state or no run. After a claim is proved,
// it says whether that was for a reason that has nothing to do with its conclusion.
//
// Its searches are bounded. What they find is proved, and what they miss leaves a verdict as it was.
package gate

import (
	"context"
	"errors"
	"sort"
	"sync"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// maxWork bounds all the searches for one answer. It is not a time, so that a loaded machine gives the same answer.
const maxWork smt.Work = 2000

// One search may cost between so many states and conflicts.
const leastEffort, maxEffort = 100, 5000

// What costs a unit of work: so many states and conflicts, or the compiling of so many clauses.
const effortPerWork, clausesPerWork = 20, 10

// A Gate serves the claims of one module, and remembers what they may share. It is safe for concurrent use.
type Gate struct {
	module  *spec.Module
	answers sync.Map // to each question that has had one
	joint   func() map[*logic.Expr]*jointTest

	once         sync.Once
	declarations *syntax.Error
}

// New returns the gate of a module.
func New(module *spec.Module) *Gate {
	return &Gate{module: module, joint: sync.OnceValue(func() map[*logic.Expr]*jointTest { return jointTests(module) })}
}

// Admit returns the mistake in the input that would make any answer to the claim empty, or nil.
func (g *Gate) Admit(ctx context.Context, claim *spec.Claim, solver *smt.Session) *syntax.Error {
	g.once.Do(func() { g.declarations = declarations(ctx, g.module, solver) })
	if g.declarations != nil || claim.System == nil || claim.System.Property == nil {
		return g.declarations
	}
	return g.firstState(ctx, claim.System.System, solver)
}

// Declarations returns an error, with its place, if the module's assumptions allow no state, no first state or no first step.
func Declarations(ctx context.Context, module *spec.Module, solver *smt.Session) error {
	if mistake := declarations(ctx, module, solver); mistake != nil {
		return mistake
	}
	return nil
}

func declarations(ctx context.Context, module *spec.Module, solver *smt.Session) *syntax.Error {
	var assumptions, others []logic.Law
	for _, law := range module.Laws {
		if law.Kind == logic.Assumption {
			assumptions = append(assumptions, law)
		} else {
			others = append(others, law)
		}
	}
	if assumptions == nil {
		return nil
	}
	decider, err := decide.New(others, solver)
	if err != nil {
		return nil // no claim of the module will be settled either
	}
	ctx, cancel := smt.WithBudget(ctx, maxWork)
	defer cancel()
	start := logic.True
	for _, kept := range module.Kept {
		start = logic.And(start, kept.Start())
	}
	// Each stage asks for more than the last.
	type stage struct {
		needs func(assumed *logic.Expr) *logic.Expr
		why   string
	}
	stages := []stage{
		{func(a *logic.Expr) *logic.Expr { return a }, "no state is possible, since this assumption contradicts itself or those before it"},
		{func(a *logic.Expr) *logic.Expr { return logic.And(a, start) }, "no run can start, since the first values of the variables break this assumption"},
		{func(a *logic.Expr) *logic.Expr { return logic.And(a, start, logic.Possibly(a)) }, "no run can take a step, since each first step breaks this assumption"},
	}
	fails := func(s stage, count int) bool {
		assumed := logic.True
		for _, law := range assumptions[:count] {
			assumed = logic.And(assumed, law.Formula)
		}
		return decider.Prove(ctx, logic.Not(s.needs(assumed)), maxEffort).Theorem != nil
	}
	if !fails(stages[2], len(assumptions)) {
		return nil
	}
	first := stages[sort.Search(2, func(i int) bool { return fails(stages[i], len(assumptions)) })]
	blamed := assumptions[sort.Search(len(assumptions)-1, func(i int) bool { return fails(first, i+1) })]
	return syntax.Errorf(spec.SpanOf(blamed), "%s; correct it, or everything would follow", first.why)
}

// An inquiry is the questions about one claim.
type inquiry struct {
	*Gate
	ctx     context.Context
	decider *decide.Decider
	claim   *spec.Claim
	effort  int
	open    bool // a question had no answer
}

// compiles charges for some contracts that a question is about to compile.
func (q *inquiry) compiles(contracts ...*spec.Contract) {
	for _, c := range contracts {
		smt.Spend(q.ctx, smt.Work(len(c.Clauses)/clausesPerWork))
	}
}

// valid reports whether the kernel accepts a proof of the formula.
func (q *inquiry) valid(formula *logic.Expr) bool {
	core, err := logic.Translate(formula)
	if err != nil || core == logic.Never {
		return false
	}
	return remembered(q, core, func() (bool, error) {
		found := q.decider.Prove(q.ctx, core, q.effort)
		if errors.Is(found.Reason, search.ErrNoProof) {
			return false, nil
		} else if found.Theorem == nil {
			smt.Spend(q.ctx, smt.Work(q.effort/effortPerWork))
		}
		return found.Theorem != nil, found.Reason
	})
}

// remembered answers a question that other claims of the module may ask too. An error leaves it open.
func remembered[Q comparable, A any](q *inquiry, question Q, ask func() (A, error)) A {
	if known, ok := q.answers.Load(question); ok {
		return known.(A)
	}
	answer, err := ask()
	if err != nil {
		q.open = true
	} else {
		q.answers.Store(question, answer)
	}
	return answer
}

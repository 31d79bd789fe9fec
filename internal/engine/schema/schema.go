// Package schema settles goals with parameters, which claim every well-formed
// instance. It proves them by induction on their actions, and refutes them by a
// small instance. It is not trusted: the kernel checks its proofs, and the
// evaluator its countermodels.
//
// It knows no operator by name, so it serves a user's semantics as it does the
// built-in ones.
package schema

import (
	"context"
	"slices"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// The limits count work and not time, so that every machine finds the same proof.
const (
	quickInstances = 80     // tried before an induction, and on each conjecture
	maxInstances   = 3000   // tried before giving up
	maxSearches    = 5000   // for all the conjectures and cases of one goal; the laws in proofs/ take at most a tenth
	searchLimit    = 20_000 // states and conflicts, for each of those
	maxNesting     = 3      // inductions within the cases of inductions
)

// An Outcome is a verdict on every instance of a goal.
type Outcome struct {
	decide.Outcome
	// Instance is set if the verdict is Refuted, and the countermodel is of that
	// instance. Its values may hold new actions, facts, constants and variables.
	Instance logic.Substitution
}

// Decide proves all the instances of a goal, refutes one, or says why it cannot.
// The names that it makes up differ from those of the module, which may be nil.
func Decide(ctx context.Context, d *decide.Decider, module *spec.Module, goal *logic.Expr) Outcome {
	core, err := logic.Translate(goal)
	if err != nil {
		return Outcome{Outcome: decide.Outcome{Reason: err}}
	}
	if found, instance, is := d.DecideValues(ctx, goal); is {
		return Outcome{found, instance}
	}
	direct := d.Prove(ctx, goal, searchLimit)
	if direct.Verdict() == decide.Proved {
		return Outcome{Outcome: direct}
	}
	if reduced, ok := byReductions(ctx, d, core); ok {
		return Outcome{Outcome: reduced}
	}
	r := newRefuter(ctx, d, module, goal)
	if outcome, found := r.refute(0, quickInstances); found {
		return outcome
	}
	if !mayDivideByZero(core) {
		if l := newProver(ctx, d, r.names).prove(core); l != nil {
			return Outcome{Outcome: d.Check(ctx, goal, l.proof())}
		}
	}
	if outcome, found := r.refute(quickInstances, maxInstances); found {
		return outcome
	}
	// The goal may be large rather than in need of an induction.
	direct = d.Prove(ctx, goal, 0)
	if direct.Verdict() != decide.Proved {
		direct.Reason = r.whyUnknown(direct.Reason)
	}
	return Outcome{Outcome: direct}
}

// mayDivideByZero says whether a goal must be left to the decider, which guards its divisions.
func mayDivideByZero(core *logic.Expr) bool {
	for e := range logic.Subexprs(core) {
		if op := e.Op(); op == logic.OpDivide || op == logic.OpDiv || op == logic.OpMod {
			if divisor := e.Arg(1); divisor.Op() != logic.OpNumber || divisor.Number().Sign() == 0 {
				return true
			}
		}
	}
	return false
}

// parametersOf returns the parameters in the roots, in the order of their first occurrences.
func parametersOf(roots ...*logic.Expr) []*logic.Symbol {
	return slices.DeleteFunc(logic.Symbols(roots...), func(s *logic.Symbol) bool { return s.Kind != logic.Parameter })
}

func mentions(e *logic.Expr, s *logic.Symbol) bool {
	return e.Has(logic.Schematic) && e.Mentions(s)
}

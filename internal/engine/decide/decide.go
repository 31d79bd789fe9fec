// Package decide settles one goal. It runs the search, and has the kernel check
// the proof or the evaluator the countermodel.
package decide

import (
	"context"
	"errors"
	"fmt"

	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// A Verdict says whether a goal is valid. The zero Verdict is Unknown.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota
	Proved
	Refuted
)

func (v Verdict) String() string { return [...]string{"unknown", "proved", "refuted"}[v] }

// An Outcome is the evidence that was found, or the reason why there is none.
type Outcome struct {
	Theorem      *sequent.Theorem    // if Proved
	Proof        sequent.Proof       // if Proved
	Countermodel *model.Countermodel // if Refuted
	Reason       error               // if Unknown
}

// Verdict returns what the evidence shows.
func (o Outcome) Verdict() Verdict {
	switch {
	case o.Theorem != nil:
		return Proved
	case o.Countermodel != nil:
		return Refuted
	}
	return Unknown
}

// A Decider settles goals from some laws. It is as safe for concurrent use as its Z3 session.
type Decider struct {
	laws   []logic.Law
	kernel sequent.Kernel
	z3     *smt.Session
	prover *search.Prover
	draft  *search.Draft

	plain  *Decider // without the lemmas of [Decider.Knowing], or nil
	lemmas map[*logic.Expr]sequent.Proof
}

// New returns a decider. With a nil session, a goal that needs Z3 is Unknown.
func New(laws []logic.Law, z3 *smt.Session) (*Decider, error) {
	theory, err := sequent.NewTheory(laws)
	if err != nil {
		return nil, err
	}
	prover, err := search.New(laws, z3)
	return &Decider{laws: laws, kernel: sequent.Kernel{Theory: theory, Solver: z3}, z3: z3, prover: prover}, err
}

// In returns a decider that writes in a draft. The Proof of its [Outcome] is good only until the draft is next used.
func (d Decider) In(draft *search.Draft) *Decider {
	d.draft = draft
	return &d
}

// Laws returns the laws that its models obey.
func (d *Decider) Laws() []logic.Law { return d.laws }

// Kernel returns the kernel that checks its proofs, whose Solver is its Z3 session.
func (d *Decider) Kernel() sequent.Kernel { return d.kernel }

// Prover returns its search, for proofs that will be checked as part of a larger one.
func (d *Decider) Prover() *search.Prover { return d.prover }

func (d *Decider) search(ctx context.Context, goal *logic.Expr) Outcome {
	if guarded := guardDivisions(goal); guarded != nil {
		return d.withDivisions(ctx, goal, guarded)
	}
	found, err := d.prover.SearchIn(ctx, goal, d.draft)
	if err == nil && found.Proof == nil {
		return Outcome{Countermodel: found.Countermodel}
	}
	return d.checked(ctx, goal, found.Proof, err)
}

// Prove looks only for a proof, so its verdict is Proved or Unknown. If limit is
// not 0, it gives up after that many states and conflicts, on every machine alike.
func (d *Decider) Prove(ctx context.Context, goal *logic.Expr, limit int) Outcome {
	if g := d.aboutValues(goal); g != nil {
		return g.settle(ctx, false, limit == 0)
	}
	if guarded := guardDivisions(goal); guarded != nil {
		return d.proveDefined(ctx, goal, guarded, limit)
	}
	proof, err := d.prover.Prove(ctx, goal, limit)
	return d.checked(ctx, goal, proof, err)
}

// checked has the kernel check the proof that a search has found, unless it ended in err.
func (d *Decider) checked(ctx context.Context, goal *logic.Expr, proof sequent.Proof, err error) Outcome {
	if err != nil {
		return Outcome{Reason: err}
	}
	theorem, err := d.kernel.Check(ctx, goal, proof)
	if _, undecided := errors.AsType[*smt.Undecided](err); err != nil && !undecided && ctx.Err() == nil {
		err = fmt.Errorf("the kernel rejected the proof that the search found, which is a fault in clprove: %w", err)
	}
	if err != nil {
		return Outcome{Reason: err}
	}
	return Outcome{Theorem: theorem, Proof: proof}
}

// Check has the kernel check a proof that was put together from several searches.
func (d *Decider) Check(ctx context.Context, goal *logic.Expr, proof sequent.Proof) Outcome {
	return d.checked(ctx, goal, proof, nil)
}

// Solver returns the session with Z3, or nil.
func (d *Decider) Solver() *smt.Session { return d.z3 }

package analysis

import (
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/base/await"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// Options say which conflicts to look for.
type Options struct {
	conduct.Runs
	Limit    int  // how many to report at most, if it is positive
	Brief    bool // leave their causes open, and whether there are more than the limit
	Unproved bool // if none is found, do not go on to prove that there is none
}

// A Report lists the conflicts of a contract, shortest run first. None names all the clauses of an earlier one.
type Report struct {
	Contract  *spec.Contract
	Network   *network.Network // nil if time ran out before it was compiled
	Conflicts []Conflict
	More      bool  // there are more than the limit
	Undecided error // if not nil, why there may be others

	// Sealed is the verdict on the claim that there is no conflict. The Theorem and its Proof are
	// of the problem with the Plans, or else of the Witness of the first conflict.
	Sealed  verdict.Sealed
	Theorem *sequent.Theorem
	Proof   *reach.Proof
	Plans   conduct.Plans
	Goal    *logic.Expr
}

// Free reports whether the contract is proved to have no conflict.
func (r Report) Free() bool { return r.Sealed.Verdict() == verdict.Proved }

// ConflictKind says what goes wrong at the end of a conflict's run.
type ConflictKind uint8

// The kinds of conflict.
const (
	NoStep   ConflictKind = iota // every step is a violation
	NoOffer                      // so is every step that takes up an offer
	NeverMet                     // no compliant steps meet a pending duty
)

// A Conflict is a run after which some norms cannot all be followed.
type Conflict struct {
	Kind    ConflictKind
	Clauses []*spec.Clause // none can be spared
	Norms   []trace.Norm   // of those, in force after the run; the one that offers or is pending comes first
	Laws    []logic.Law    // the `conflict` and `assume` declarations about the actions of the norms
	Run     *trace.Run
	Witness Witness
	Movable bool // a later pause or override may move the deadline of the pending duty

	NeedsViolation   Answer // every run to it violates some clause on the way
	NeedsConcurrency Answer // every run to it has a step with two actions that are not obliged
}

// A Witness is what states a conflict to the kernel. It can be written as JSON.
type Witness struct {
	Run   trace.Saved   `json:"run"`
	Clash conduct.Clash `json:"clash"`
}

// Recall replays the run of a witness against a claim conflict_free(c). It returns what must be proved, and the conflict that this would be.
func (w Witness) Recall(claim *spec.Claim) (_ *conduct.Conflict, told *Conflict, err error) {
	defer bailout.Catch(&err)
	net := claim.Problem.(*conduct.Freedom).Network
	end := bailout.Must(trace.Replay(net, bailout.Must(trace.Load(net.Module, w.Run))))
	stated, told := bailout.Must(w.Clash.Conflict(end, conduct.Whole(net))), &Conflict{Witness: w}
	var clauses []*network.Clause
	for _, i := range w.Clash.Clauses {
		clauses, told.Clauses = append(clauses, net.Clauses[i]), append(told.Clauses, net.Clauses[i].Clause)
	}
	for i, instance := range end.Instances() {
		if w.Clash.Wishes != nil && i == w.Clash.Instance {
			told.Kind, told.Norms = kindOf(conduct.Wishes(instance), w.Clash.Wishes), slices.Insert(told.Norms, 0, end.Describe(instance))
			told.Movable = instance.Node.Urgent != logic.Never
		} else if demands(instance, clauses) {
			told.Norms = append(told.Norms, end.Describe(instance))
		}
	}
	told.Run = end.Tell(clauses)
	return stated, told, nil
}

// kindOf returns the kind of a conflict in which one wish of each option is denied.
func kindOf(options [][]conduct.Wish, denied []int) ConflictKind {
	for i, at := range denied {
		if options[i][at].Duty {
			return NeverMet
		}
	}
	return NoOffer
}

// demands reports whether an instance is of one of the clauses, and asks something of the next step.
func demands(i trace.Instance, clauses []*network.Clause) bool {
	return !i.Suspended && i.Node.OnStep.Violation != logic.Never && slices.Contains(clauses, i.Node.Clause)
}

// Conflicts finds the conflicts of a contract. The error is for one that does not say which norms are in force.
func Conflicts(ctx context.Context, module *spec.Module, contract *spec.Contract, solver *smt.Session, options Options) (Report, error) {
	f, err := await.Result(ctx, func() (*conduct.Freedom, error) { return conduct.ConflictFree(module, contract, options.Runs) })
	if err != nil && err == context.Cause(ctx) {
		return Report{Contract: contract, Undecided: whyStopped(ctx)}, nil
	} else if err != nil {
		return Report{}, err
	}
	return ConflictsOf(ctx, &spec.Claim{Name: contract.Name, Kind: spec.Theorem, ConflictFree: contract, Problem: f}, solver, options), nil
}

// ConflictsOf is [Conflicts] for a claim conflict_free(c) that has been stated. It does not read the options' Runs.
func ConflictsOf(ctx context.Context, claim *spec.Claim, solver *smt.Session, options Options) Report {
	f := claim.Problem.(*conduct.Freedom)
	c := &conflictSearch{claim: claim, freedom: f, options: options, report: Report{Contract: claim.ConflictFree, Network: f.Network}}
	c.doubt(c.run(ctx, solver))
	if c.report.Undecided != nil && ctx.Err() != nil {
		c.report.Undecided = whyStopped(ctx)
	}
	return c.report
}

func whyStopped(ctx context.Context) error {
	switch cause := context.Cause(ctx); cause {
	case context.DeadlineExceeded:
		return decide.ErrOutOfTime
	case context.Canceled:
		return errors.New("interrupted")
	default:
		return cause
	}
}

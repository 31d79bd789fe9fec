package trace

import (
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A Breach is a run that does not comply with a clause.
type Breach struct {
	Clause *spec.Clause // nil if the run ends with an act that is void
	Run    *Run
	At     int // the position in the given run at which this one ends
	// Open is nil if the run violates the clause. Otherwise it is the duty that is open when the run stops, or while it repeats.
	Open *Norm
	// Shows is set if the run is against a formula. It says how, in words that can follow "a run that".
	Shows string
}

// ErrComplies says that a run shows nothing against a contract.
var ErrComplies = errors.New("the monitor finds no breach on the run")

// Breaks replays a run, and returns how it fails to comply. If it stops, no step can follow it.
func Breaks(ctx context.Context, n *network.Network, run *Run, stops bool) (*Breach, error) {
	end, err := Replay(n, run)
	if err != nil {
		return nil, err
	}
	for at := range run.States() {
		switch violated := end.Violated(at); {
		case len(violated) == 0 && !end.Void(at):
		case at < len(run.Transitions) || run.Repeats > 0:
			return Breaks(ctx, n, run.Prefix(at), false)
		case len(violated) == 0:
			return &Breach{Run: end.Tell(nil), At: at}, nil
		default:
			return &Breach{Clause: violated[0].Clause, Run: end.Tell(violated[:1]), At: at}, nil
		}
	}
	open, _, err := unmet(ctx, n, run)
	for _, i := range end.Instances() {
		if stops && err == nil && holds(ctx, i, i.Node.Open(), end, end, State{}) == logic.True {
			open = append(open, i)
		}
	}
	// A duty that time alone may meet or end is not open for ever.
	if i := slices.IndexFunc(open, func(i Instance) bool { return !i.Suspended && (i.Node.Timeless() || i.Node.Timers != nil) }); i >= 0 {
		clause := open[i].Node.Clause
		return &Breach{Clause: clause.Clause, Run: end.Tell([]*network.Clause{clause}), At: len(run.Transitions), Open: new(end.Describe(open[i]))}, nil
	}
	return nil, errors.Join(err, ErrComplies)
}

// Keeps returns nil if a run violates nothing and, should it repeat, complies for ever however time passes.
func Keeps(ctx context.Context, n *network.Network, run *Run) error {
	end, err := Replay(n, run)
	for at := 0; err == nil && at <= len(run.Transitions); at++ {
		if len(end.Violated(at)) > 0 || end.Void(at) {
			err = errors.New("the run violates the premise")
		}
	}
	if err != nil || run.Repeats == 0 {
		return err
	}
	_, settled, err := unmet(ctx, n, run)
	if err == nil && !settled {
		err = errors.New("the premise may be violated, or have a duty open, while the run repeats")
	}
	return err
}

// unmet checks that the steps which a run repeats lead back to where they start, and returns the duties that they
// leave open. It is settled if they surely meet every duty, and nothing in force depends on the time.
func unmet(ctx context.Context, n *network.Network, run *Run) (open []Instance, settled bool, err error) {
	from := len(run.Transitions) - run.Repeats
	first, err := Replay(n, run.Prefix(from))
	if err != nil || run.Repeats == 0 {
		return nil, false, err
	}
	before, settled := first, true
	open = slices.DeleteFunc(first.Instances(), func(i Instance) bool { return !i.Node.Owed() })
	for i, step := range run.Transitions[from:] {
		after, err := Replay(n, run.Prefix(from+i+1))
		if err != nil {
			return nil, false, err
		}
		for _, i := range before.Instances() {
			stays := holds(ctx, i, i.Node.Stays(), before, after, step)
			settled = settled && i.Node.Timeless() && (!i.Node.Owed() || i.Node.Kind == network.Obligation && stays != nil)
		}
		open = slices.DeleteFunc(open, func(i Instance) bool {
			return step.Tick || holds(ctx, i, i.Node.Stays(), before, after, step) != logic.True
		})
		before, settled = after, settled && !step.Tick
	}
	if !sameState(first, before) {
		return nil, false, errors.New("the steps that repeat do not lead back to the state before them")
	}
	return open, settled && len(open) == 0, nil
}

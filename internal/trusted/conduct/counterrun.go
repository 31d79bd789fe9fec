package conduct

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// A Counterrun is a run at whose end the conclusion of an [Entailment] fails, while its premise holds all along.
type Counterrun struct {
	claim  *spec.Claim
	breach *trace.Breach
	needs  *Freedom
}

// Claim returns the claim that the run is against.
func (c *Counterrun) Claim() *spec.Claim { return c.claim }

// Breach tells the run.
func (c *Counterrun) Breach() *trace.Breach { return c.breach }

// Needs returns nil if the run alone is a model of the premise. Otherwise it is a path
// of one, if the premise has no conflict: that model also has the steps which the premise offers.
func (c *Counterrun) Needs() *Freedom { return c.needs }

// Counterrun replays a run, and returns it if it is against a direction of the claim.
func (e *Entailment) Counterrun(ctx context.Context, saved trace.Saved) (c *Counterrun, err error) {
	for _, direction := range e.Directions() {
		if c, err = direction.counterrun(ctx, saved); err == nil {
			break
		}
	}
	return c, err
}

func (e *Entailment) counterrun(ctx context.Context, saved trace.Saved) (_ *Counterrun, err error) {
	defer bailout.Catch(&err)
	saved.Repeats = 0
	run := bailout.Must(trace.Load(e.Module(), saved))
	ours, theirs := bailout.Must(trace.Replay(e.Ours.Network, run)), bailout.Must(trace.Replay(e.Theirs.Network, run))
	first := bailout.Must(trace.Replay(e.Ours.Network, run.Prefix(0)))
	if slices.ContainsFunc(e.conditions, func(c *logic.Expr) bool { return !e.isInitial(c) && first.Settle(ctx, c) != logic.True }) {
		return nil, errors.New("the run does not start where the conditions of the claim hold")
	}
	among := func(nodes []*network.Node) func(trace.Instance) bool {
		return func(i trace.Instance) bool { return slices.Contains(nodes, i.Node) }
	}
	var asked []*network.Clause // what the last step, or the time before it, violates of the conclusion
	var excused, ok, offering, everOffering bool
	states := run.States()
	for at, state := range states {
		if at > 0 && !states[at-1].Tick {
			asked, excused = nil, false
		}
		excused = excused || slices.ContainsFunc(ours.Violated(at), func(c *network.Clause) bool { return slices.Contains(e.Ours.Clauses, c) })
		asked = append(asked, slices.DeleteFunc(theirs.Violated(at), func(c *network.Clause) bool { return c == e.alarms || !slices.Contains(e.Theirs.Clauses, c) })...)
		ok = e.ok == nil && !excused || e.ok != nil && state.Value(e.ok) == logic.True
		if ours.Void(at) || ok && excused && !state.Tick {
			return nil, errors.New("the run is no path of a model of the premise")
		}
		offering = slices.ContainsFunc(ours.InstancesAt(at), among(those(e.Ours.Nodes(), offers)))
		everOffering = everOffering || offering
	}
	stepped, instances := !states[len(states)-1].Tick, theirs.Instances()
	c := &Counterrun{claim: e.claim, breach: &trace.Breach{At: len(run.Transitions), Run: ours.Tell(e.Ours.Clauses)}}
	switch {
	case slices.ContainsFunc(instances, func(i trace.Instance) bool {
		return i.Node.Clause == e.alarms && theirs.Settle(ctx, logic.Put(rings(i.Node), i.Node.Vars, i.Args)) == logic.True
	}):
		c.breach.Shows = "leads to where the conclusion is false"
	case stepped && ok && asked != nil:
		c.breach.Clause, c.breach.Run, c.breach.Shows = asked[0].Clause, theirs.Tell(asked[:1]), "ends with a step which only the conclusion counts as a violation"
	case stepped && !offering && slices.ContainsFunc(instances, func(i trace.Instance) bool { return !i.Suspended && among(those(e.norms(), surelyOffers))(i) }):
		c.breach.Shows = "leads to where only the conclusion asks for a step to be possible"
	default:
		return nil, errors.New("the monitor finds nothing against the conclusion at the end of the run")
	}
	if e.claim.Kind == spec.Satisfy {
		c.breach.Shows = "bears it out"
	}
	if everOffering {
		c.needs = e.freedom(run)
	}
	return c, nil
}

// isInitial reports whether a condition is a part of what the monitor makes true at its start.
func (e *Entailment) isInitial(condition *logic.Expr) bool {
	return slices.ContainsFunc(e.Initial, func(first *logic.Expr) bool { return slices.Contains(logic.Operands(logic.OpAnd, first), condition) })
}

// freedom states that the premise has no conflict, on runs among which is the given one.
func (e *Entailment) freedom(run *trace.Run) *Freedom {
	f := bailout.Must(ConflictFree(e.Module(), e.premise, Runs{}))
	some := func(holds func(network.Option) bool) bool {
		return slices.ContainsFunc(f.Network.Nodes, func(n *network.Node) bool { return slices.ContainsFunc(n.Options, holds) })
	}
	// Without a conflict some path meets such a duty. In a model all must, also those through the steps that are offered.
	if some(func(o network.Option) bool { return o.Offers != nil }) &&
		some(func(o network.Option) bool {
			return slices.ContainsFunc(o.Duties, func(d network.Duty) bool { return d.Timer == nil })
		}) {
		bailout.Errorf("the premise may have no model, since the steps that it offers could put off an `eventually` or `until` for ever")
	}
	end := bailout.Must(trace.Replay(f.Network, run))
	for at := range run.States() {
		if end.Void(at) {
			bailout.Errorf("the run uses a power that the premise does not give")
		}
	}
	if !end.Starts(f.Begins()) {
		f = bailout.Must(ConflictFree(e.Module(), e.premise, Runs{Start: cmp.Or(run.Start.Time(), logic.Integer(0))}))
	}
	nameRelations(f.Network, "norm", nil)
	return f
}

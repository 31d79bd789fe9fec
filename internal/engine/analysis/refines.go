package analysis

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/engine/simulate"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// Settle looks for a proof of `A refines B` or of `M complies C` for a finite model, or else for a run against it, which is yet to be replayed.
func Settle(ctx context.Context, module *spec.Module, claim *spec.Claim, solver *smt.Session) (decide.Outcome, *trace.Run) {
	q, err := newInquiry(ctx, module, solver)
	if err != nil {
		return decide.Outcome{Reason: err}, nil
	}
	if c, ok := claim.Problem.(*conduct.Compliance); ok {
		if run := q.explore(claim.Model, c.Theirs.Network); run != nil {
			return decide.Outcome{}, run
		}
		return q.settle(c.Comparison, append(timetable(c, claim.Model), occupancy(c, claim.Model)...), []*logic.Expr{c.Stops, c.Loops}, nil, func(broken *logic.Expr, run *reach.Run) (*trace.Run, error) {
			return q.alongModel(c, claim.Model, broken, run)
		})
	}
	c := claim.Problem.(*conduct.Comparison)
	simulated := func() *trace.Run {
		premise := conduct.Whole(c.Ours.Network)
		return simulate.Search(q.ctx, seeking(func(ends []*trace.Replayed) simulate.Progress {
			if violatedLast(ends[0], premise) != nil {
				return simulate.Lost
			} else if violatedLast(ends[1], c.Theirs) != nil {
				return simulate.Reached
			}
			return simulate.Open
		}, c.Theirs, premise, c.Theirs))
	}
	return q.settle(c, nil, []*logic.Expr{c.Duties}, simulated, func(broken *logic.Expr, run *reach.Run) (*trace.Run, error) {
		if broken == c.Duties {
			return q.endless(c)
		}
		return runOf(module, run), nil
	})
}

// settle prefers a shortest run that ends in a violation to one that breaks a condition on open duties.
func (q *inquiry) settle(c *conduct.Comparison, candidates, ofDuties []*logic.Expr, simulated func() *trace.Run, realise func(broken *logic.Expr, run *reach.Run) (*trace.Run, error)) (decide.Outcome, *trace.Run) {
	if err := c.Unsupported(); err != nil {
		return decide.Outcome{Reason: err}, nil
	}
	s := q.search(c.Problem, append(pairings(c), candidates...))
	violations := slices.DeleteFunc(slices.Clone(c.Safe), func(e *logic.Expr) bool { return slices.Contains(ofDuties, e) })
	if simulated != nil && slices.ContainsFunc(violations, func(e *logic.Expr) bool { return s.CheckBriefly(q.ctx, e).Reason != nil }) {
		if run := simulated(); run != nil {
			return decide.Outcome{}, run
		}
	}
	var reason error
	for _, conditions := range [][]*logic.Expr{violations, ofDuties} {
		var shortest *trace.Run
		for i, answer := range s.CheckAll(q.ctx, conditions) {
			var run *trace.Run
			if answer.Run != nil {
				run, answer.Reason = realise(conditions[i], answer.Run)
			}
			if reason = cmp.Or(reason, answer.Reason); run != nil && (shortest == nil || run.Steps() < shortest.Steps()) {
				shortest = run
			}
		}
		if shortest != nil {
			return decide.Outcome{}, shortest
		}
	}
	if reason != nil {
		return decide.Outcome{Reason: reason}, nil
	}
	theorem, proof, err := q.prove(s, c, c.Problem)
	if err != nil {
		return decide.Outcome{Reason: err}, nil
	}
	return decide.Outcome{Theorem: theorem, Proof: proof.Steps()}, nil
}

var errUncovered = errors.New("a duty of the conclusion that has no deadline can outlast the duties that the premise has open, " +
	"and no run was found that complies with the premise and repeats one step for ever without meeting it")

// endless looks for a run that complies with the premise, and whose last step can repeat for ever while a duty of the conclusion is open.
func (q *inquiry) endless(c *conduct.Comparison) (*trace.Run, error) {
	repeats, open := logic.Not(c.Ticks()), logic.Never
	same := func(variable *logic.Symbol) {
		args := logic.Placeholders(variable.Params)
		value := logic.Ref(variable, logic.Refs(args)...)
		before, _ := logic.Old(value)
		repeats = logic.And(repeats, logic.Forall(args, logic.Equal(value, before)))
	}
	for _, variable := range q.module.Facts() {
		same(variable)
	}
	for _, k := range q.module.Kept {
		same(k.Variable)
	}
	staying := func(n *network.Node) *logic.Expr { return network.Exists(n.Vars, logic.And(n.Active(), n.Stays())) }
	for _, n := range c.Ours.Nodes() {
		if same(n.Relation); !n.Timeless() || n.Owed() && n.Kind != network.Obligation {
			repeats = logic.And(repeats, logic.Not(network.Exists(n.Vars, n.InForce())))
		} else if n.Owed() {
			repeats = logic.And(repeats, logic.Not(network.Exists(n.Vars, logic.And(n.InForce(), n.Stays()))))
		}
	}
	for _, n := range c.Theirs.Part().Nodes {
		if same(n.Relation); n.Pending() && n.Timeless() {
			open = logic.Or(open, staying(n))
		}
	}
	forEver := &logic.Symbol{Name: "repeats", Kind: logic.Variable, Sort: logic.Bool}
	p := c.With(logic.Not(logic.Ref(forEver)))
	p.Definitions = append(slices.Clip(p.Definitions), safety.Definition{Symbol: forEver, First: logic.Never, Then: logic.And(repeats, open)})
	answer := q.search(p, nil).Check(q.ctx, p.Safe[0])
	if answer.Run == nil {
		return nil, errUncovered
	}
	run := runOf(q.module, answer.Run)
	run.Repeats = 1
	return run, nil
}

// maxRounds bounds how often a loop of a model is taken before the contract is expected to come back to a state too.
const maxRounds = 8

// alongModel names the states of a model in a run that breaks a condition. If that is about loops, it makes the run repeat.
func (q *inquiry) alongModel(c *conduct.Compliance, finite *spec.FiniteModel, broken *logic.Expr, found *reach.Run) (*trace.Run, error) {
	run, mark := runOf(q.module, found), 0
	for i := range run.Transitions {
		position := 0
		for j, bit := range c.Bits {
			if found.Value(i+1, bit) == logic.True {
				position |= 1 << j
			}
		}
		if run.Transitions[i].Name = finite.States[position].Name; found.Value(i+1, c.Mark) == logic.True {
			mark = i + 1
		}
	}
	if broken != c.Loops {
		return run, nil
	}
	loop := slices.DeleteFunc(slices.Clone(run.Transitions[mark:]), func(s trace.State) bool { return s.Tick })
	for i := range loop {
		loop[i].Values = run.States()[mark].Values // no time passes, and the model gives all else
	}
	run.Transitions, run.Repeats = run.Transitions[:mark], len(loop)
	for range maxRounds {
		run.Transitions = slices.Concat(run.Transitions, loop)
		if along, stops, err := trace.Along(q.ctx, finite, run); err != nil {
			return nil, err
		} else if breach, _ := trace.Breaks(q.ctx, c.Theirs.Network, along, stops); breach != nil {
			return run, nil
		}
	}
	return nil, errors.New("the model can take a loop while a duty is open, and the contract does not come back to a state on it, so the duty may yet be met")
}

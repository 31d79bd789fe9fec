package conduct

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// Runs says which runs of a contract count. In the zero Runs all do that start before every date that it names.
type Runs struct {
	Start       *logic.Expr // the instant at which they start
	Interleaved bool        // no step holds more than one action beyond those obliged
}

// Plans say, for the ID of a node with a duty, how many steps may prepare the one that meets it.
// They are hints: any plans give a problem that is valid only if there is no conflict.
type Plans map[int]int

// MaxPlan is the most steps that a plan may have. Each can multiply the size of a condition.
const MaxPlan = 12

// A Freedom is the claim that no run of a contract leads to a conflict. It never changes.
type Freedom struct {
	*Machine
	Network *network.Network

	runs    Runs
	plans   Plans
	demands *Demands
	groups  []Condition
	ofNodes [][]Condition
	base    *safety.Problem
}

// ConflictFree states the claim, with no plans.
func ConflictFree(module *spec.Module, contract *spec.Contract, runs Runs) (_ *Freedom, err error) {
	defer bailout.Catch(&err)
	net := bailout.Must(network.Compile(module, contract))
	m := New(module, net)
	f := &Freedom{Machine: m, Network: net, runs: runs, plans: Plans{}, demands: m.Demands(net, nil), base: m.Problem()}
	f.groups = f.demands.Groups()
	for _, n := range net.Nodes {
		f.ofNodes = append(f.ofNodes, f.demands.Followable(n, 0))
	}
	if m.Timed {
		f.base.Start = append(f.base.Start, f.Begins())
	}
	if runs.Interleaved {
		f.base.Step = append(f.base.Step, f.Interleaved(func(*logic.Symbol) bool { return true }))
	}
	return f, nil
}

// scriptPlan is the length of each plan in the goal of a script, which is fixed before any search.
const scriptPlan = 2

func stateFreedom(module *spec.Module, claim *spec.Claim) error {
	f, err := ConflictFree(module, claim.ConflictFree, Runs{})
	if err != nil {
		return err
	}
	if nameRelations(f.Network, "norm", nil); claim.Decl != nil && claim.Decl.Proof != nil {
		plans := Plans{}
		for _, n := range f.Network.Nodes {
			plans[n.ID] = scriptPlan
		}
		f = f.With(plans)
	}
	claim.Problem, claim.Formula = f, logic.Noted(0, "conflict_free("+claim.ConflictFree.Name+")", f.Problem().Formula())
	return nil
}

// Runs says which runs the claim is about.
func (f *Freedom) Runs() Runs { return f.runs }

// Begins says when its runs start.
func (f *Freedom) Begins() *logic.Expr {
	if f.runs.Start != nil && f.Timed {
		return logic.Equal(logic.Ref(logic.Now), f.runs.Start)
	}
	return StartsEarly(f.Network)
}

// Plans returns the plans of the claim.
func (f *Freedom) Plans() Plans { return maps.Clone(f.plans) }

// With returns the claim with further plans. It ignores those that are for no node, or too long.
func (f *Freedom) With(plans Plans) *Freedom {
	planned := *f
	planned.plans, planned.ofNodes = f.Plans(), slices.Clone(f.ofNodes)
	for id, steps := range plans {
		if id >= 0 && id < len(f.ofNodes) && steps <= MaxPlan {
			planned.plans[id], planned.ofNodes[id] = steps, f.demands.Followable(f.Network.Nodes[id], steps)
		}
	}
	return &planned
}

// Groups returns the conditions for there to be a compliant step.
func (f *Freedom) Groups() []Condition { return slices.Clone(f.groups) }

// Of returns the conditions for the instances of a node to be followed.
func (f *Freedom) Of(n *network.Node) []Condition { return slices.Clone(f.ofNodes[n.ID]) }

// Problem returns the claim.
func (f *Freedom) Problem() *safety.Problem {
	p := *f.base
	p.Safe = slices.Clone(p.Safe)
	for _, c := range slices.Concat(f.groups, slices.Concat(f.ofNodes...)) {
		p.Safe = append(p.Safe, c.Formula)
	}
	return &p
}

// Interleaved says that a step holds at most one of some actions, beyond those whose names a duty in force asks for.
func (f *Freedom) Interleaved(among func(*logic.Symbol) bool) *logic.Expr {
	asking := map[*logic.Symbol][]*logic.Expr{}
	for _, n := range f.Network.Nodes {
		if n.Kind != network.Obligation && n.Kind != network.Alternatives {
			continue
		}
		asked := logic.Not(n.OnStep.Violation)
		if n.OnStep.Fulfilled != nil {
			asked = logic.And(asked, n.OnStep.Fulfilled)
		}
		for _, o := range n.Options {
			for _, duty := range o.Duties {
				asked = logic.And(asked, duty.Met)
			}
		}
		usage := f.demands.usageOf(asked)
		for _, name := range usage.names {
			if usage.wanted[name] && n.Norm.Mentions(name) {
				asking[name] = append(asking[name], old(network.Exists(n.Vars, n.Active())))
			}
		}
	}
	one, two := logic.Never, logic.Never
	for _, s := range f.Module.Symbols {
		if s.Kind != logic.ActionName || !among(s.Symbol) {
			continue
		}
		x, y, unasked := arguments(s.Symbol), arguments(s.Symbol), logic.Not(some(asking[s.Symbol]))
		first, second := logic.Ref(s.Symbol, logic.Refs(x)...), logic.Ref(s.Symbol, logic.Refs(y)...)
		once := logic.And(unasked, logic.Exists(x, logic.New(logic.OpContains, first)))
		twice := logic.And(unasked, logic.Exists(slices.Concat(x, y), logic.New(logic.OpContains, first, second)))
		one, two = logic.Or(one, once), logic.Or(two, twice, logic.And(one, once))
	}
	return logic.Not(two)
}

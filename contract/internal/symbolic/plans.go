package symbolic

import (
	"context"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/logic"
)

// A Planner looks ahead from the states in which a pending duty cannot be met at once.
//
// A plan says which actions and facts are preferred in each of the next few
// steps, while time stands still. The norms in force overrule it, so it yields
// compliant steps in every state, and one plan frees the duty in many.
type Planner struct {
	*Clashes // with time frozen
	// Shared is set if instances with data take part. Each of those stands for
	// many, so one and the same plan must then serve in every state.
	Shared bool

	duty    *Instance
	settled reach.Lit
	token   reach.Lit
	blocked reach.Lit

	value      func(reach.Lit) reach.Lit // of a state wire after the steps so far
	conditions []condition
	preferred  map[reach.Lit]bool            // the inputs of which a plan consists
	settings   map[*logic.Expr][]*logic.Expr // the values that it may give each variable
}

// Planner returns a planner for a duty, which no compliant step meets where blocked holds.
func (c *Contract) Planner(ctx context.Context, duty *Instance, blocked reach.Lit) (p *Planner, err error) {
	defer catch(&err)
	from, settled := c.Fulfilment(duty)
	p = &Planner{Clashes: c.newClashes(ctx, true), duty: duty, settled: settled, token: from[1], blocked: blocked,
		preferred: map[reach.Lit]bool{}}
	p.solve(nil, p.triggers())
	if p.Doubt != nil {
		return nil, p.Doubt
	}
	p.findSettings()
	p.value = func(wire reach.Lit) reach.Lit {
		if slices.Contains(from, wire) {
			return reach.True
		} else if slices.Contains(from, wire.Not()) {
			return reach.False
		} else if p.Kind(wire) == reach.Input && !p.preferred[wire] {
			return reach.False
		}
		return wire
	}
	return p, nil
}

// triggers lists the actions that edges and kept variables wait for, about the duty's own values where they have some.
func (p *Planner) triggers() (all []*logic.Expr) {
	var guards []*logic.Expr
	for _, cl := range p.clauses {
		for _, i := range cl.instances {
			for _, l := range i.links {
				guards = append(guards, l.guard)
			}
		}
	}
	for _, kept := range p.Module.Kept {
		for _, effect := range kept.Effects() {
			if effect.Action != nil {
				guards = append(guards, p.Simplify(logic.New(logic.OpContains, clearing(kept, effect))))
			}
		}
	}
	own := logic.Symbols(p.duty.Args...)
	seen := map[*logic.Expr]bool{}
	for e := range logic.Subexprs(guards...) {
		if e.Op() != logic.OpContains {
			continue
		}
		// An argument that is not fixed becomes a value of the duty, or else any one value.
		e = e.Map(func(action *logic.Expr) *logic.Expr {
			return action.Map(func(arg *logic.Expr) *logic.Expr {
				if arg.Closed() && !arg.MentionsFunc(func(s *logic.Symbol) bool { return s.Kind == logic.Witness && !slices.Contains(own, s) }) {
					return arg
				}
				for _, w := range own {
					if w.Kind == logic.Witness && w.Sort == arg.Sort() && !w.Sort.Numeric() {
						return logic.Ref(w)
					}
				}
				return someValue(arg.Sort())
			})
		})
		if !seen[e] {
			seen[e] = true
			all = append(all, e)
		}
	}
	return all
}

// clearing returns the action of an effect. If that takes an amount off the variable, the amount is all of it.
func clearing(kept *logic.Kept, effect logic.Effect) *logic.Expr {
	target := kept.Target()
	for _, x := range effect.Match {
		if len(kept.Params) == 0 && target.Sort().Numeric() && x.Sort.Accepts(target.Sort()) &&
			effect.Value == logic.New(logic.OpSub, target, logic.Ref(x)) {
			return substitute(logic.Substitution{x: target}, effect.Action)
		}
	}
	return effect.Action
}

// Extend lets plans be one step longer. It returns the condition, on a state
// and a plan, that after the plan the duty is met or can be at once.
func (p *Planner) Extend() (wins reach.Lit, err error) {
	defer catch(&err)
	before := p.Rewriter(p.value)
	var musts []reach.Lit
	plan := &strategy{eliminator: p.rules, offered: func(int) reach.Lit { return reach.True }, values: map[reach.Lit]reach.Lit{}}
	plan.settle = func(choice, compelled, barred reach.Lit) reach.Lit {
		preferred := reach.False
		if p.plannable(choice) {
			preferred = p.Input()
			p.preferred[preferred] = true
		}
		if !p.readsData(compelled, barred) {
			return p.Or(compelled, p.And(preferred, barred.Not()))
		}
		// The step must not depend on which instances the machine happens to follow.
		musts = append(musts, p.Implies(compelled, preferred), p.Implies(barred, preferred.Not()))
		return preferred
	}
	chosen := map[*logic.Expr][]reach.Lit{}
	var during func(reach.Lit) reach.Lit
	during = p.Rewriter(func(leaf reach.Lit) reach.Lit {
		if atom := p.menu.atoms[leaf]; atom != nil && atom.Op() != logic.OpRef {
			giveUp("the steps that would free a duty depend on a value that is left open")
		} else if atom != nil || p.isChoice[leaf] {
			return plan.value(leaf)
		}
		if p.Kind(leaf) == reach.After {
			return during(p.withSettings(p.Atom(leaf), chosen, func(atom *logic.Expr) reach.Lit {
				return p.afterPlan(atom, &musts)
			}))
		}
		return leaf
	})
	step := func(l reach.Lit) reach.Lit { return before(during(l)) }
	known := map[reach.Lit]reach.Lit{}
	p.value = func(wire reach.Lit) reach.Lit {
		switch kind := p.Kind(wire); {
		case p.preferred[wire]:
			return wire
		case kind == reach.Input: // no unseen instance helps
			return reach.False
		}
		if _, done := known[wire]; !done {
			known[wire] = step(p.Next(wire))
		}
		return known[wire]
	}
	// A clash that only the passing of time would avoid is none, but it stops a plan.
	for _, w := range p.Stuck() {
		if w.data {
			musts = append(musts, w.Holds.Not())
		}
	}
	for _, l := range p.laws {
		if l.Kind == logic.Assumption &&
			slices.ContainsFunc(slices.Collect(logic.Subexprs(l.core)), func(e *logic.Expr) bool { return p.settings[e] != nil }) {
			musts = append(musts, p.Then(l.core))
		}
	}
	p.conditions = append(p.conditions, condition{&musts, step})

	freed := p.Or(p.settled, p.And(p.token, p.blocked.Not()))
	wins = p.Rewriter(p.value)(freed)
	// Reading a later step can add to what an earlier one needs.
	for _, c := range slices.Backward(p.conditions) {
		for i := 0; i < len(*c.musts); i++ {
			wins = p.And(wins, c.read((*c.musts)[i]))
		}
	}
	p.Shared = p.readsData(wins)
	return wins, nil
}

// A condition lists what one step of a plan needs, over the state before that step.
type condition struct {
	musts *[]reach.Lit
	read  func(reach.Lit) reach.Lit
}

// afterPlan returns an atom about a planned step as a circuit over the choices.
func (p *Planner) afterPlan(atom *logic.Expr, musts *[]reach.Lit) reach.Lit {
	if !atom.MentionsFunc(func(s *logic.Symbol) bool { return p.kept[s] }) || !atom.Has(logic.ReadsState) {
		return p.menu.ground(atom, false)
	}
	for _, kept := range p.Module.Kept {
		if kept.Variable == atom.Symbol() {
			law := kept.Law().Formula
			for _, arg := range atom.Args() {
				law = logic.Open(law, arg)
			}
			becomes := func(value bool) reach.Lit {
				return p.menu.ground(p.Simplify(contract.Replace(p.Simplify(must(logic.Translate(law))), atom, logic.Truth(value))), false)
			}
			*musts = append(*musts, p.Iff(becomes(true), becomes(false).Not()))
			return becomes(true)
		}
	}
	return p.menu.ground(atom, false)
}

// plannable reports whether a plan may prefer a choice: it must not name a value of some other instance.
func (p *Planner) plannable(choice reach.Lit) bool {
	own := logic.Symbols(p.duty.Args...)
	for e, l := range p.menu.choices {
		if l == choice {
			return !e.MentionsFunc(func(s *logic.Symbol) bool { return s.Kind == logic.Witness && !slices.Contains(own, s) })
		}
	}
	return true
}

// readsData reports whether the circuits read an instance with witnesses.
func (p *Planner) readsData(roots ...reach.Lit) bool {
	for leaf := range p.Leaves(roots...) {
		if p.withData[leaf] || p.Kind(leaf) == reach.Before && p.Atom(leaf).Has(logic.Witnessed) {
			return true
		}
	}
	return false
}

// Preferred reports whether an input is part of a plan.
func (p *Planner) Preferred(input reach.Lit) bool { return p.preferred[input] }

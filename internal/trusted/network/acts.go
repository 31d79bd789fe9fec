package network

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// Powers and `separately` are both about single acts of a step: which of them
// has effect, and which duty gets it.

// solely returns what a condition on a step says if, of all acts of that name, the step holds only the one with these arguments.
func solely(condition *logic.Expr, name *logic.Symbol, args []*logic.Symbol) *logic.Expr {
	return Rewrite(condition, func(e *logic.Expr) *logic.Expr {
		switch {
		case e.Op() != logic.OpContains || e.Arg(0).Symbol() != name:
			return nil
		case len(e.Args()) > 1:
			refuse("a step with `%s` twice cannot be a power, or be owed separately; give it a parameter for the number", name.Name)
		}
		return logic.AllEqual(arguments(e.Arg(0)), logic.Refs(args))
	})
}

// arguments returns those of an action, which are read in the state that the step leaves.
func arguments(action *logic.Expr) []*logic.Expr {
	args := make([]*logic.Expr, len(action.Args()))
	for i, arg := range action.Args() {
		args[i] = old(arg)
	}
	return args
}

func parameters(action *logic.Symbol) (params []*logic.Symbol) {
	for _, p := range action.Params {
		params = append(params, witness(p.Sort))
	}
	return params
}

// ways lists the disjuncts of a condition.
func ways(condition *logic.Expr) []*logic.Expr {
	all := logic.Operands(logic.OpAnd, logic.Not(condition))
	for i, denied := range all {
		all[i] = logic.Not(denied)
	}
	return all
}

// askedFor lists the actions that a condition on a step can need.
func askedFor(condition *logic.Expr) (names []*logic.Symbol) {
	var s Sketch
	s.Propose(condition)
	for _, c := range s.candidates {
		names = union(names, []*logic.Symbol{c.name})
	}
	return names
}

// empower notes that a node offers the steps, or asks for them.
func (c *compiler) empower(n *Node, s scope, steps ...*logic.Expr) {
	for _, step := range steps {
		if step.MentionsFunc(func(s *logic.Symbol) bool { return s.Power }) {
			for _, way := range ways(step) {
				c.details[n].grants = append(c.details[n].grants, logic.And(old(core(s.given)), way))
			}
		}
	}
}

// Granted narrows an offer to the steps that use none of the powers which another asks for, and it does not.
func Granted(offer, wanted *logic.Expr) *logic.Expr {
	if !wanted.MentionsFunc(func(s *logic.Symbol) bool { return s.Power }) {
		return offer
	}
	own := askedFor(offer)
	for _, action := range askedFor(wanted) {
		if args := parameters(action); action.Power && !slices.Contains(own, action) {
			offer = logic.And(offer, logic.Not(logic.Exists(args, logic.New(logic.OpContains, logic.Ref(action, logic.Refs(args)...)))))
		}
	}
	return offer
}

// power returns the entry for an action, which is at first always void.
func (b *builder) power(action *logic.Symbol) *Power {
	i := slices.IndexFunc(b.Powers, func(p Power) bool { return p.Action == action })
	if i < 0 {
		i, b.Powers = len(b.Powers), append(b.Powers, Power{action, parameters(action), logic.Never})
	}
	return &b.Powers[i]
}

// grant gives effect to the powers that the clause's norms offer.
func (c *compiler) grant() {
	for _, n := range c.clause.Nodes {
		for _, step := range c.details[n].grants {
			for _, action := range askedFor(step) {
				if !action.Power {
					continue
				}
				for _, k := range c.Module.Kept {
					if readsAfter(step, k.Variable) {
						refuse("whether `%s` has effect cannot depend on what its own step does to `%s`; write old(…) around that", action.Name, k.Variable.Name)
					}
				}
				p := c.power(action)
				p.Effective = logic.Or(p.Effective, Exists(n.Vars, logic.And(old(n.Active()), solely(step, action, p.Params))))
			}
		}
	}
}

// readsAfter reports whether a guard reads a variable in the state that the step reaches.
func readsAfter(guard *logic.Expr, variable *logic.Symbol) bool {
	return logic.Replace(guard, func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
		if e.Op() == logic.OpRef && e.Symbol() == variable {
			return bailout.Must(logic.Make(logic.Head{Op: logic.OpOld, Symbol: variable}, args...))
		}
		return e.With(args...)
	}) != guard
}

// A turn is the place of a duty among those that each need a step of their own.
type turn struct {
	goal   *logic.Expr
	asks   []*logic.Symbol
	serial *logic.Symbol
	met    *logic.Expr // stands for "the step is this duty's", until [compiler.takeTurns] knows the others
}

func (c *compiler) awaitTurn(n *Node, goal *logic.Expr, serial *logic.Symbol) *logic.Expr {
	t := &turn{goal, askedFor(goal), serial, logic.Ref(witness(logic.Bool))}
	if t.asks == nil {
		return goal
	}
	c.details[n].turn = t
	return t.met
}

// takeTurns gives each act to the oldest of the duties that it would meet. Of two that began together, the one that is written first is older.
func (c *compiler) takeTurns() {
	for _, n := range c.clause.Nodes {
		own := c.details[n].turn
		if own == nil {
			continue
		}
		met := logic.Never
		for _, action := range own.asks {
			args := parameters(action)
			done := logic.New(logic.OpContains, logic.Ref(action, logic.Refs(args)...))
			met = logic.Or(met, Exists(args, logic.And(done, meets(own.goal, action, args), logic.Not(c.taken(n, action, args)))))
		}
		n.OnStep.Fulfilled = met
		n.OnStep.Edges = rewritten(n.OnStep.Edges, func(e *logic.Expr) *logic.Expr { return Replace(e, own.met, met) })
	}
}

// meets says that one act of the step serves a goal.
func meets(goal *logic.Expr, action *logic.Symbol, args []*logic.Symbol) *logic.Expr {
	some := logic.Never
	for _, way := range ways(goal) {
		if slices.Contains(askedFor(way), action) {
			some = logic.Or(some, solely(way, action, args))
		}
	}
	return some
}

// taken says that an act goes to a duty that is older than the instance of n.
func (c *compiler) taken(n *Node, action *logic.Symbol, args []*logic.Symbol) *logic.Expr {
	own, some, before := c.details[n], logic.Never, true
	for _, clause := range c.Clauses {
		for _, rival := range clause.Nodes {
			other := c.details[rival]
			before = before && other.timing != own.timing
			if other.turn == nil || !slices.Contains(other.turn.asks, action) {
				continue
			}
			vars, σ := renamed(rival.Vars)
			theirs, ours := σ[other.turn.serial], logic.Ref(own.turn.serial)
			older := logic.New(logic.OpLess, theirs, ours)
			if before {
				older = logic.Not(logic.New(logic.OpLess, ours, theirs))
			}
			some = logic.Or(some, Exists(vars, logic.And(substitute(logic.And(old(rival.InForce()), meets(other.turn.goal, action, args)), σ), older)))
		}
	}
	return some
}

// renamed returns new variables in place of these.
func renamed(vars []*logic.Symbol) (fresh []*logic.Symbol, σ logic.Substitution) {
	σ = logic.Substitution{}
	for i, x := range vars {
		fresh = append(fresh, witness(x.Sort))
		σ[x] = logic.Ref(fresh[i])
	}
	return fresh, σ
}

package symbolic

import (
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/logic"
)

// wire gives each instance its latch, and each link its gates.
func (c *Contract) wire() {
	var all []*Instance
	for _, cl := range c.clauses {
		all = append(all, cl.instances...)
	}
	for _, i := range all {
		starts := c.atStart(i.starts)
		i.latch = c.Latch(starts == reach.True)
		for _, deadline := range i.Deadlines {
			c.Hint(c.Now(i.Apply(contract.Passed(deadline))))
		}
		c.withData[i.latch] = i.Copy != NoCopy || i.ghost
		i.Active = i.latch
		if starts != reach.True {
			i.Active = c.Or(i.latch, c.And(c.First, starts))
		}
	}
	for _, i := range all {
		c.judge(i)
	}
	for _, i := range all {
		for j := range i.links {
			l := &i.links[j]
			l.taken = c.taken(i, *l)
			c.Feed(l.to.latch, l.taken)
		}
	}
}

// A suspension is one way for an instance to be overridden during a step.
type suspension struct {
	when   reach.Lit
	step   *logic.Expr // what the step must be like
	held   *logic.Expr // what [contract.Held] then is
	end    *logic.Expr // the deadline of the overriding instance, or nil
	copies []copyOf    // of that instance, if it has a deadline
}

// judge works out when an instance is in force, and when it is violated.
func (c *Contract) judge(i *Instance) {
	if i.wired {
		return
	}
	i.wired, i.InForce, i.partly, i.wholly = true, i.Active, logic.Never, logic.Never
	lapses := i.Lapses()
	for _, override := range i.Overridden {
		partial := override.When.Mentions(i.Match...)
		for _, by := range c.ofNode[override.By] {
			c.judge(by)
			when := past(by.Apply(i.Apply(override.When)))
			if partial || lapses {
				i.lift(logic.And(c.hole(by.judged), when, logic.Not(logic.Or(by.Apply(by.Late()), by.wholly))), partial)
			}
			if partial {
				continue
			}
			overrides, now := c.And(by.InForce, c.Then(when)), logic.Ref(logic.Now)
			if len(by.Deadlines) == 0 {
				i.suspensions = append(i.suspensions, suspension{overrides, logic.True, now, nil, nil})
				continue
			}
			end := by.values[by.Deadlines[0]]
			over := logic.New(logic.OpLess, end, now)
			i.suspensions = append(i.suspensions,
				suspension{overrides, over, end, end, copiesOf(by)}, suspension{overrides, logic.Not(over), now, end, copiesOf(by)})
		}
		if slices.ContainsFunc(c.ofNode[override.By], func(by *Instance) bool { return by.Copy != NoCopy }) {
			c.overrideUnseen(i, partial)
		}
	}
	for _, s := range i.suspensions {
		i.InForce = c.And(i.InForce, s.when.Not())
	}
	if i.judged = i.InForce; lapses {
		i.judged = i.Active
	}
	i.Breach = c.Simplify(logic.And(i.unexcused(), logic.Not(i.wholly)))
	i.Violated = c.And(i.judged, c.Then(i.Breach))
	if i.Paused != nil {
		i.Violated = c.Or(i.Violated, c.whilePaused(i, i.Apply(i.Paused.Breach())))
	}
}

func (i *Instance) lift(steps *logic.Expr, partial bool) {
	if partial {
		i.partly = logic.Or(i.partly, steps)
	} else {
		i.wholly = logic.Or(i.wholly, steps)
	}
}

// unexcused says that the step violates the instance, unless that is overridden as a whole.
func (i *Instance) unexcused() *logic.Expr {
	return exists(i.Match, logic.And(i.Apply(i.Violation), logic.Not(i.partly)))
}

// overrideUnseen allows for an overriding instance that the machine does not follow.
func (c *Contract) overrideUnseen(i *Instance, partial bool) {
	unseen := c.Input()
	c.unseen = append(c.unseen, unseen)
	if partial || i.Lapses() {
		some := &logic.Symbol{Name: "_", Kind: logic.Variable, Sort: logic.Bool}
		var args []*logic.Expr
		for _, x := range i.Match {
			if partial {
				some.Params = append(some.Params, logic.Param{Name: x.Name, Sort: x.Sort})
				args = append(args, logic.Ref(x))
			}
		}
		c.ghosts[some] = true
		i.lift(logic.And(c.hole(unseen), past(logic.Ref(some, args...))), partial)
	}
	if partial {
		return
	}
	held := &logic.Symbol{Name: "_", Kind: logic.Variable, Sort: logic.Real}
	c.ghosts[held] = true
	now := logic.Ref(logic.Now)
	during := logic.And(logic.Not(logic.New(logic.OpLess, now, logic.Ref(held))), logic.Not(logic.New(logic.OpLess, logic.Ref(held), past(now))))
	i.suspensions = append(i.suspensions, suspension{unseen, during, logic.Ref(held), nil, nil})
}

// whilePaused says that the instance is suspended, and the step makes a formula over Held true.
func (c *Contract) whilePaused(i *Instance, formula *logic.Expr) reach.Lit {
	var ways []reach.Lit
	for _, s := range i.suspensions {
		ways = append(ways, c.And(s.when, c.Then(s.step), c.Then(c.withOk(substitute(logic.Substitution{contract.Held: s.held}, formula)))))
	}
	return c.And(i.Active, c.Or(ways...))
}

func (c *Contract) taken(i *Instance, l link) reach.Lit {
	guard, source := l.guard, i.Active
	if l.paused {
		return c.whilePaused(i, exists(l.match, guard))
	}
	if l.role == contract.Repairs || i.Paused != nil {
		source = i.judged
	}
	if l.role == contract.Repairs {
		guard = logic.And(guard, logic.Not(logic.Or(substitute(l.matched, i.partly), i.wholly)))
	}
	return c.And(source, c.Then(c.withOk(exists(l.match, guard))))
}

// withOk puts in place of ok what it says: that the step violates nothing.
func (c *Contract) withOk(guard *logic.Expr) *logic.Expr {
	if !guard.Has(logic.ReadsStep) {
		return guard
	}
	return contract.Rewrite(guard, func(e *logic.Expr) *logic.Expr {
		switch {
		case !e.Has(logic.ReadsStep):
			return e
		case e != logic.Ok:
			return nil
		case c.ok == nil:
			violated := c.Violation(c.Network.Clauses...)
			if slices.ContainsFunc(c.Instances, func(i *Instance) bool { return i.Copy != NoCopy && i.Violation != logic.Never }) {
				c.unseen = append(c.unseen, c.Input())
				violated = c.Or(violated, c.unseen[len(c.unseen)-1])
			}
			c.ok = c.hole(violated.Not())
		}
		return c.ok
	})
}

// Violation says that the step violates an instance of one of the clauses.
func (c *Contract) Violation(clauses ...*contract.Clause) reach.Lit {
	var each []reach.Lit
	for _, source := range clauses {
		for _, i := range c.Of(source) {
			each = append(each, i.Violated)
		}
	}
	return c.Or(each...)
}

// Faithful says that the step starts no instance of the clauses, or of those
// that override them, that the machine does not follow. A run of such steps
// does to those clauses just what the machine says.
func (c *Contract) Faithful(clauses ...*contract.Clause) reach.Lit {
	var none []reach.Lit
	for _, unseen := range c.unseen {
		none = append(none, unseen.Not())
	}
	for _, l := range c.laws {
		if l.Complete != nil {
			none = append(none, c.Then(must(logic.Translate(l.Complete))))
		}
	}
	seen := map[*contract.Clause]bool{}
	for todo := slices.Clone(clauses); len(todo) > 0; todo = todo[1:] {
		if seen[todo[0]] {
			continue
		}
		seen[todo[0]] = true
		for _, n := range todo[0].Nodes {
			for _, override := range n.Overridden {
				todo = append(todo, override.By.Clause)
			}
		}
		none = append(none, c.noGhostsIn(c.clauses[todo[0].Index]))
		for _, e := range c.clauses[todo[0].Index].escapes {
			if missed := exists(e.match, e.guard); e.from == nil {
				none = append(none, c.And(c.First, c.atStart(missed)).Not())
			} else {
				none = append(none, c.And(e.from.Active, c.Then(c.withOk(missed))).Not())
			}
		}
	}
	return c.And(none...)
}

// noGhostsIn says that whatever a ghost starts, a real instance starts too.
func (c *Contract) noGhostsIn(cl *clause) reach.Lit {
	var all []reach.Lit
	for _, ghost := range cl.instances {
		for _, l := range ghost.links {
			if !ghost.ghost || l.to.ghost {
				continue
			}
			really := reach.False
			for _, real := range c.Of(cl.Clause) {
				for _, other := range real.links {
					if other.to == l.to {
						really = c.Or(really, other.taken)
					}
				}
			}
			all = append(all, c.Implies(l.taken, really))
		}
	}
	return c.And(all...)
}

// Unexcused returns, for each instance of a clause, a wire that is true while it
// is active if no step since it began has made excuse true.
func (c *Contract) Unexcused(source *contract.Clause, excuse reach.Lit) map[*Instance]reach.Lit {
	instances := c.clauses[source.Index].instances
	latches := map[*Instance]reach.Lit{}
	for _, i := range instances {
		latches[i] = c.Latch(true)
	}
	for _, i := range instances {
		for _, l := range i.links {
			taken := l.taken
			if l.role == contract.Continues && i.Kind != contract.Watcher && !i.ghost {
				taken = c.And(taken, latches[i], excuse.Not())
			}
			c.Feed(latches[l.to], taken)
		}
	}
	return latches
}

// Fulfilment follows a pending duty through what continues it. In a state with
// the given wires the duty is this instance, and settled holds once it has been
// met, or suspended.
func (c *Contract) Fulfilment(duty *Instance) (from []reach.Lit, settled reach.Lit) {
	settled = c.Latch(false)
	c.Feed(settled, settled)
	tokens, todo := map[*Instance]reach.Lit{duty: c.Latch(false)}, []*Instance{duty}
	from = []reach.Lit{settled.Not(), tokens[duty]}
	for ; len(todo) > 0; todo = todo[1:] {
		i := todo[0]
		done := reach.True
		if i.Met != nil {
			done = c.Or(c.Then(c.withOk(i.Apply(i.Met))), i.InForce.Not())
		}
		c.Feed(settled, c.And(tokens[i], done))
		for _, l := range i.links {
			if l.role != contract.Continues || l.paused || l.to.ghost {
				continue
			}
			if _, known := tokens[l.to]; !known {
				tokens[l.to] = c.Latch(false)
				todo = append(todo, l.to)
				from = append(from, tokens[l.to].Not())
			}
			c.Feed(tokens[l.to], c.And(tokens[i], l.taken))
		}
	}
	return from, settled
}

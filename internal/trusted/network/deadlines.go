package network

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// A timing is the nodes of one norm that lasts: for a period, or until it is met.
type timing struct {
	*compiler
	scope            scope
	kind             Kind
	norm, reparation *logic.Expr
	step             *logic.Expr // the condition for the norm's action
	period           *logic.Period

	vars   []*logic.Symbol    // those that the clause binds
	fixed  []*logic.Symbol    // those that are read once, where the norm comes into force
	values logic.Substitution // for the fixed ones
	serial *logic.Symbol      // the age of a duty that needs a step of its own; one of the fixed
	start  *logic.Symbol      // of the period, or nil if its end does not depend on that
	left   *logic.Symbol      // how much of a period that can pause is still to come

	// A period that can pause is paused, or running, or so near its end that it can no longer pause.
	// An overridden duty is held.
	running, paused, ending, held *Node
}

// phases lists the nodes that the norm has.
func (t *timing) phases() []*Node {
	return slices.DeleteFunc([]*Node{t.running, t.paused, t.ending, t.held}, func(n *Node) bool { return n == nil })
}

// sometime enters O(g) eventually.
func (c *compiler) sometime(e *logic.Expr, s scope) []Edge {
	t := c.timing(e, s)
	return t.begin(s, t.values)
}

// timed enters a norm with a period.
func (c *compiler) timed(e *logic.Expr, s scope) []Edge {
	if e.Op() == logic.OpFor && s.holds != nil {
		return c.lingering(e, s)
	}
	if s.serial == nil && e.Op() != logic.OpFor && logic.Separately(e) {
		if s.serial = logic.Ref(Transitions); s.inOr {
			refuse("`separately` cannot stand in an `or`; give the alternatives one deadline, as in O(a | b) within 30 days separately")
		}
	}
	t := c.timing(e, s)
	edges := t.begin(s, t.values)
	if s.holds != nil && !s.inOr {
		edges = only(logic.And(c.anew(s, c.normStep(e.Arg(0).Arg(0))), c.noneOpen(s, t)), ByStep, edges)
	}
	return edges
}

// moment returns where the periods in a scope start.
func (c *compiler) moment(s scope) logic.Moment {
	if s.at.Instant != nil {
		return s.at
	}
	return c.Module.Calendar.At(logic.Ref(logic.Now))
}

// begin returns the edge on which the period starts, with these values for the fixed variables.
func (t *timing) begin(s scope, fixed logic.Substitution) []Edge {
	σ, at := logic.Substitution{}, t.moment(s)
	for x, value := range fixed {
		σ[x] = substitute(value, logic.Substitution{startInstant: at.Instant, startDay: at.Day})
	}
	if t.serial != nil {
		σ[t.serial] = s.serial
	}
	if t.start != nil {
		σ[t.start] = t.period.Start(at)
	}
	if t.left != nil {
		σ[t.left] = substitute(t.period.Length, σ)
	}
	return giving(σ, into(t.running))
}

// These stand in the values of a timing for the moment at which its period starts.
var startInstant, startDay = witness(logic.Real), witness(logic.Int)

// timing returns the one timing for a formula in a scope.
func (c *compiler) timing(e *logic.Expr, s scope) *timing {
	norm := e.Arg(0)
	kind := map[logic.Op]Kind{logic.OpObliged: Obligation, logic.OpPermitted: Permission, logic.OpForbidden: Prohibition}[norm.Op()]
	separate := s.serial != nil && kind == Obligation && !s.inOr
	s, vars := c.narrow(s, e)
	key := nodeKey{e, s}
	key.scope.serial = logic.Truth(separate)
	if t := c.timings[key]; t != nil {
		return t
	}
	t := &timing{compiler: c, scope: s, kind: kind, norm: norm, reparation: logic.True, vars: vars, values: logic.Substitution{}}
	c.timings[key] = t
	if separate {
		t.serial = witness(logic.Int)
		t.fixed = append(t.fixed, t.serial)
	}
	if e.Op() != logic.OpSometime {
		t.reparation, t.norm = e.Arg(2), norm.With(logic.FixTime(c.action(norm), t.fix))
		t.measure(logic.PeriodOf(e))
	}
	t.step = c.normStep(c.action(t.norm))
	if kind != Prohibition {
		c.needValues(s, t.step)
	}
	t.running = t.phase(Running, t.start, t.left)
	if t.left != nil {
		t.paused, t.ending = t.phase(ByWhile, t.start, t.left), t.phase(Running, t.start, t.left)
	}
	if t.restarts() {
		t.held = t.phase(ByOverride)
	}
	return t
}

// restarts reports whether an override may make the period start afresh.
func (t *timing) restarts() bool {
	return t.kind == Obligation && t.period != nil && t.overridden != logic.Never && !t.scope.inOr
}

// fix returns a variable that keeps the value which a term has where the norm comes into force.
func (t *timing) fix(term *logic.Expr) *logic.Expr {
	t.refuseOpen(t.scope.open.among(t.free(term)))
	if term.Rigid() && !term.Mentions(startInstant, startDay) {
		return term
	}
	x := witness(term.Sort())
	t.fixed, t.values[x] = append(t.fixed, x), term
	return logic.Ref(x)
}

// measure gives the timing its period, and the variables for it.
func (t *timing) measure(p logic.Period) {
	t.period = &p
	// A fixed end that may start afresh is kept as the time that was given for it.
	if t.restarts() && p.Unit == logic.UpToDay {
		p.Unit, p.Length = logic.Days, logic.New(logic.OpSub, p.Length, logic.Ref(startDay))
	} else if t.restarts() && p.Unit == logic.UpToInstant {
		p.Unit, p.Length = logic.Seconds, logic.New(logic.OpSub, p.Length, logic.Ref(startInstant))
	}
	p.Length = t.fix(p.Length)
	if start := p.Start(t.moment(t.scope)); start != nil {
		t.start = witness(start.Sort())
	}
	if p.While != logic.True {
		t.needValues(t.scope, p.While)
		if !p.While.Present() || logic.Drift(p.While) != logic.Steady {
			refuse("`while (%s)` must be a condition that only a step can change; keep a var, as in `var held: Bool = false on hold := true`", t.quote(p.While))
		}
		t.left = witness(t.start.Sort)
	}
}

// phase makes one of the nodes. All of them react to steps alike.
func (t *timing) phase(waits Pause, own ...*logic.Symbol) *Node {
	own = slices.DeleteFunc(own, func(x *logic.Symbol) bool { return x == nil })
	s := t.scope
	n := t.newNode(t.kind, slices.Concat(t.vars, t.fixed, own), s.ended, func(n *Node) {
		describe(n, s, t.norm, t.reparation)
		switch t.kind {
		case Obligation:
			t.oblige(n)
		case Prohibition:
			t.forbid(n, s, t.step, t.reparation)
			t.stay(n, s, logic.True)
		default:
			t.offer(n, s, t.step)
			t.stay(n, s, logic.True)
		}
		if t.period == nil {
			n.Norm = logic.New(logic.OpSometime, t.norm)
		} else if n != t.held {
			t.count(n)
		}
	})
	n.Waits, t.details[n].timing = waits, t
	return n
}

func (t *timing) oblige(n *Node) {
	met := t.step
	if t.serial != nil {
		met = t.awaitTurn(n, t.step, t.serial)
	}
	n.OnStep.Fulfilled, t.details[n].goal = met, t.step
	t.stay(n, t.scope, logic.Not(met))
	if n.Waits == Running {
		n.Options = []Option{{Duties: []Duty{{Met: t.step}}}}
	}
	if n != t.held {
		t.empower(n, t.scope, t.step)
	}
}

// count says what time does to a node: its period ends, pauses or goes on.
func (t *timing) count(n *Node) {
	p, now := *t.period, t.moment(t.scope)
	var start *logic.Expr
	if t.start != nil {
		start = logic.Ref(t.start)
	}
	if t.left != nil {
		p.Length = logic.Ref(t.left)
	}
	if n == t.paused {
		n.Urgent = p.While
		onTick(n, logic.True, Continues, Inherited, giving(logic.Substitution{t.start: p.Resumed(start, now)}, into(t.running)))
		return
	}
	end := p.End(start)
	n.Timers = []Timer{timerFor(p, end)}
	expired := n.Timers[0].Expired()
	if t.kind == Obligation {
		n.Options[0].Duties[0].Timer, n.OnTick.Violation = &n.Timers[0], expired
		s := t.scope
		if s.at = end; t.serial != nil {
			s.serial = logic.Ref(t.serial)
		}
		onTick(n, expired, Repairs, ByStep, t.repair(t.reparation, s))
	}
	if t.left != nil && n == t.running {
		n.Urgent = logic.Not(p.While)
		spent := p.Spent(start, now)
		some := logic.New(logic.OpLess, spent, p.Length)
		rest := logic.Substitution{t.start: p.Resumed(start, now), t.left: logic.New(logic.OpSub, p.Length, spent)}
		onTick(n, logic.And(logic.Not(expired), some), Continues, Inherited, giving(rest, into(t.paused)))
		onTick(n, logic.And(logic.Not(expired), logic.Not(some)), Continues, Inherited, into(t.ending))
	}
}

func timerFor(p logic.Period, end logic.Moment) Timer {
	if p.EndsWithDay() {
		return Timer{End: end.Instant, Early: true, LastDay: end.Day}
	}
	return Timer{End: end.Instant}
}

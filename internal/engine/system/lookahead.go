package system

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

// An effort is how far a proof looks ahead. Each step multiplies its formulas by the number of events.
type effort uint8

const (
	byInvariants    effort = iota // not at all: the invariants must say enough of later states
	lookingAhead                  // through the steps that the claim names
	strengthening                 // and with what that needs as a part of the invariant
	unfoldingInner                // or one step into each `always` that follows something
	unfoldingAlways               // or one step into an `always` that the claim starts with
)

// effortFor returns the least effort that can serve: no invariant relates a step to the one directly after it.
func effortFor(c *spec.SystemClaim) effort {
	var steps func(e *logic.Expr, beneath bool) bool
	steps = func(e *logic.Expr, beneath bool) bool {
		if !e.Has(logic.Modal) || e.Op() == logic.OpNext && beneath {
			return e.Has(logic.Modal)
		}
		return slices.ContainsFunc(e.Args(), func(arg *logic.Expr) bool {
			return steps(arg, e.Op() == logic.OpNext || beneath && e.Op() != logic.OpNu)
		})
	}
	if c.Property != nil && steps(symbolic.Core(c.Property), false) {
		return lookingAhead
	}
	return byInvariants
}

// A lookahead guesses what must hold in a state for a modal formula to hold there,
// by applying the events' updates to what must hold later.
type lookahead struct {
	*spec.SystemClaim
	ctx       context.Context
	invariant *logic.Expr // holds in every state that can be reached
	settled   map[*logic.Expr]bool
	effort    effort
	outermost formulas // the conjuncts of the property
	known     map[*logic.Expr]*logic.Expr
	ranker    *ranker
	supposed  map[*logic.Expr]*logic.Expr // what each least fixpoint needs, inside its own body
	events    []*spec.Event               // all, or those that may be enabled in the states that it is asked about
	effects   map[*spec.Event]*effect
}

func newLookahead(ctx context.Context, c *spec.SystemClaim, invariants formulas, effort effort, ranker *ranker) lookahead {
	l := lookahead{
		c, ctx, logic.True, map[*logic.Expr]bool{c.Runs: true, c.Moves: true}, effort, nil,
		map[*logic.Expr]*logic.Expr{}, ranker, map[*logic.Expr]*logic.Expr{}, nil, map[*spec.Event]*effect{},
	}
	if c.Property != nil {
		l.events, l.outermost = c.System.Events, logic.Operands(logic.OpAnd, c.Claimed)
	}
	for _, i := range invariants {
		l.invariant, l.settled[i] = logic.And(l.invariant, i), true
	}
	return l
}

// at returns a lookahead that makes another effort.
func (l lookahead) at(effort effort) lookahead {
	if l.effort != effort {
		l.effort, l.known = effort, map[*logic.Expr]*logic.Expr{}
	}
	return l
}

// supposing returns a lookahead that takes a condition to be enough for a least fixpoint.
func (l lookahead) supposing(mu, condition *logic.Expr) lookahead {
	l.supposed, l.known = maps.Clone(l.supposed), map[*logic.Expr]*logic.Expr{}
	l.supposed[mu] = condition
	for _, d := range fairDisjuncts(l.System, mu) {
		l.supposed[d.formula] = logic.Never
	}
	return l
}

func (l lookahead) needs(e *logic.Expr) *logic.Expr {
	if err := l.ctx.Err(); err != nil {
		bailout.With(err)
	}
	if l.known[e] == nil {
		l.known[e] = l.guess(e)
	}
	return l.known[e]
}

func (l lookahead) guess(e *logic.Expr) *logic.Expr {
	switch op := e.Op(); {
	case l.settled[e]:
		return logic.True
	case l.supposed[e] != nil:
		return l.supposed[e]
	case e.Negated(logic.OpNu) != nil:
		r := l.ranking(e)
		return logic.Or(r.leaving, r.region)
	case op == logic.OpAnd:
		return logic.And(l.needs(e.Arg(0)), l.needs(e.Arg(1)))
	case !e.Has(logic.Modal):
		return e
	case op == logic.OpForall:
		w := witness(e)
		return logic.Forall([]*logic.Symbol{w.Symbol()}, l.needs(symbolic.Core(logic.Open(e, w))))
	case op == logic.OpNu:
		outermost := slices.Contains(l.outermost, e)
		if outermost && l.effort != strengthening && l.effort != unfoldingAlways {
			l = l.at(byInvariants)
		}
		needed := l.needs(symbolic.Core(logic.Open(e, logic.True)))
		if outermost && l.effort == unfoldingAlways || !outermost && l.effort == unfoldingInner {
			needed = l.needs(symbolic.Core(logic.Open(e, needed)))
		}
		if hint := l.Hints[e]; hint != nil {
			return logic.And(hint, needed)
		}
		return needed
	case op == logic.OpNot && e.Arg(0).Op() == logic.OpAnd:
		return logic.Or(l.needs(logic.Not(e.Arg(0).Arg(0))), l.needs(logic.Not(e.Arg(0).Arg(1))))
	case op == logic.OpNext || op == logic.OpNot && e.Arg(0).Op() == logic.OpNext:
		return l.ofStep(e)
	}
	panic(bailout.Of(errChoice))
}

// ofStep is guess for a box or a diamond.
func (l lookahead) ofStep(e *logic.Expr) *logic.Expr {
	if l.effort == byInvariants {
		return logic.True
	}
	every, some := logic.True, logic.Never
	events := l.events
	if len(events) < len(l.System.Events) { // in later states any may be
		l.events, l.known = l.System.Events, map[*logic.Expr]*logic.Expr{}
	}
	for _, event := range events {
		if e.Op() == logic.OpNext {
			every = logic.And(every, logic.Forall(event.Args, logic.Implies(l.effectOf(event).enabled, l.after(event, l.needs(e.Arg(0))))))
		} else {
			some = logic.Or(some, logic.Exists(event.Args, l.way(event, l.needs(logic.Not(e.Arg(0).Arg(0))))))
		}
	}
	if e.Op() == logic.OpNext {
		return every
	}
	return some
}

// way says that an event is enabled, and makes the condition true.
func (l lookahead) way(event *spec.Event, condition *logic.Expr) *logic.Expr {
	return logic.And(l.effectOf(event).enabled, l.after(event, condition))
}

// An effect is what an event does from any state.
type effect struct {
	enabled, known *logic.Expr
	later          *logic.Symbol // the time after it
	view           symbolic.View
}

func (l lookahead) effectOf(event *spec.Event) *effect {
	if l.effects[event] == nil {
		later := &logic.Symbol{Name: "later", Kind: logic.Constant, Sort: logic.Real}
		x := symbolic.Step(symbolic.NewCompiler(logic.Witness, map[string]int{}).Event(l.System, event), nil, logic.Ref(later))
		view := symbolic.View{Now: x.After, Step: symbolic.Alone(event)}
		view.Now = symbolic.Remember(l.SystemClaim, view, false)
		l.effects[event] = &effect{symbolic.Enabled(l.System, nil, event), x.Known, later, view}
	}
	return l.effects[event]
}

// after applies the update of an event to a condition on the state that it leads to.
func (l lookahead) after(event *spec.Event, condition *logic.Expr) *logic.Expr {
	x := l.effectOf(event)
	later, result := x.later, x.view.Read(condition)
	if result.Mentions(later) {
		result = logic.Implies(symbolic.AtMost(logic.Ref(logic.Now), logic.Ref(later)), result)
	}
	if !result.Has(logic.Witnessed) && !result.Mentions(later) && size(result) <= maxNeeded {
		return result
	}
	own := logic.Symbols(condition)
	isNew := func(s *logic.Symbol) bool { return s == later || s.Kind == logic.Witness && !slices.Contains(own, s) }
	if result.MentionsFunc(isNew) {
		result = logic.Implies(x.known, result)
	}
	fresh := slices.DeleteFunc(logic.Symbols(result), func(s *logic.Symbol) bool { return !isNew(s) })
	if slices.ContainsFunc(fresh, func(s *logic.Symbol) bool { return len(s.Params) > 0 }) {
		return logic.True // no formula says "whatever this array becomes", so the invariant must do
	}
	if size(result) > maxNeeded {
		bailout.With(errTooLarge)
	}
	return logic.Forall(fresh, result)
}

func size(e *logic.Expr) int {
	n, _ := e.Extent()
	return n
}

// maxNeeded bounds a guess, written out. Z3 does not settle larger ones in useful time.
const maxNeeded = 2_000_000

var errTooLarge = errors.New("what must hold before these steps is too large to work out; state an `invariant` that says it")

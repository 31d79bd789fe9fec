package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

func (r systemReader) triple(d *syntax.Triple) *spec.Triple {
	if !r.machine.Watches {
		fail(d.Name.Span, "a triple stands in an automaton; write `requires` and `ensures` on a procedure here")
	}
	if d.Entry != nil {
		return r.tripleOfCalls(d)
	}
	on := r.tripleEvent(d.Event)
	return &spec.Triple{
		Name: d.Name.Text, Span: d.Span, Owner: r.machine, Event: on.event, Names: on.names,
		Pre: logic.And(r.inStates(d.States), on.matches, r.condition(d.Pre, false).Formula), Post: r.condition(d.Post, true).Formula,
	}
}

func (r systemReader) tripleEvent(label *syntax.Expr) trigger {
	on := r.event(label)
	if slices.Contains(r.system.Signals, on.event) {
		fail(label.Span, "a triple is about an action, and `%s` is a signal", label)
	}
	if on.matches.Has(logic.ReadsPast) {
		fail(label.Span, "the arguments here are read before the event, so they need no `old`")
	}
	return on
}

// A callStack is an automaton that keeps, for each call that has begun and not ended, what its exit needs to know of its entry.
type callStack struct {
	*spec.Machine
	span        syntax.Span
	entry, exit *spec.Event
	open        *spec.Var // how many such calls there are; the others are maps from 1 to that
	saved       map[*logic.Expr]*spec.Var
	saving      []*spec.Statement
}

func (s *callStack) variable(name string, shape spec.Shape, keys, sort *logic.Sort, first *logic.Expr) *spec.Var {
	v := newVar(name, shape, s.Machine, keys, sort)
	v.Initial, s.Vars = first, append(s.Vars, v)
	return v
}

func (s *callStack) depth() *logic.Expr { return logic.Ref(s.open.Value, s.open.Own()...) }

func (s *callStack) assign(v *spec.Var, value *logic.Expr, keys ...*logic.Expr) *spec.Statement {
	return &spec.Statement{Kind: spec.Assign, Span: s.span, Target: spec.Location{Var: v, Keys: keys}, Value: value}
}

// recall puts what was saved for a call in place of each old(…) and each argument of the entry. The function reads the stack.
func (s *callStack) recall(c spec.Condition, at func(*spec.Var) *logic.Expr) *logic.Expr {
	return logic.Rewrite(c.Formula, func(e *logic.Expr, recall func(*logic.Expr) *logic.Expr) *logic.Expr {
		if e.Op() != logic.OpOld && !slices.Contains(s.entry.Args, e.Symbol()) {
			return e.Map(recall)
		}
		if !e.Closed() || e.Has(logic.ReadsState) || e.Mentions(s.exit.Args...) || e.Mentions(nestedCalls) {
			fail(c.Span, "`old` here is saved at the entry, so it cannot depend on a quantified variable or on what is known only later; name each value that is needed")
		}
		if s.saved[e] == nil {
			s.saved[e] = s.variable(notation.String(e)+"'", spec.Map, logic.Int, e.Sort(), nil)
			s.saving = append(s.saving, s.assign(s.saved[e], e, s.depth()))
		}
		return at(s.saved[e])
	})
}

// nestedCalls is how many calls are open inside the one that a `keeping` is about.
var nestedCalls = &logic.Symbol{Name: "nested", Kind: logic.Constant, Sort: logic.Int}

// tripleOfCalls gives the system a stack, on which entries and exits pair up as brackets do.
// It returns a triple about the exit alone: if the call on top began as the pre-condition says, the post-condition holds.
func (r systemReader) tripleOfCalls(d *syntax.Triple) *spec.Triple {
	entry := r.tripleEvent(d.Entry)
	pre := logic.And(r.inStates(d.States), r.condition(d.Pre, false).Formula)
	var keeping []spec.Condition
	r.scoped(func() {
		r.bring(nestedCalls)
		for _, a := range d.Keeping {
			keeping = append(keeping, r.condition(a.Body, true))
		}
	})
	exit := r.tripleEvent(d.Event)
	switch {
	case exit.event == entry.event:
		fail(d.Event.Span, "a call begins and ends with two different actions; drop `from` and `to` for a triple about one")
	case exit.matches.Mentions(entry.event.Args...):
		fail(d.Event.Span, "an exit ends the latest call that is open, whatever its arguments; to pair calls by an identifier, "+
			"write `foreach` its sort, and `this` in both events")
	}
	s := &callStack{
		Machine: &spec.Machine{Name: d.Name.Text, Watches: true, Hidden: true, This: r.machine.This},
		span:    d.Span, entry: entry.event, exit: exit.event, saved: map[*logic.Expr]*spec.Var{},
	}
	zero, one := logic.Integer(0), logic.Integer(1)
	s.open = s.variable("open'", spec.Scalar, nil, logic.Int, zero)
	due, depth := s.variable("due'", spec.Map, logic.Int, logic.Bool, logic.False), s.depth()
	old := func(e *logic.Expr) *logic.Expr { return bailout.Must(logic.Old(e)) }
	entryOf := func(v *spec.Var, call *logic.Expr) *logic.Expr { return logic.Ref(v.Value, v.Own(call)...) }
	post := s.recall(r.condition(d.Post, true), func(v *spec.Var) *logic.Expr { return old(entryOf(v, depth)) })

	hint := func(c spec.Condition) {
		c.Formula = logic.Forall([]*logic.Symbol{s.This}, c.Formula)
		r.system.Invariants = append(r.system.Invariants, c)
	}
	hint(spec.Condition{Formula: symbolic.AtMost(zero, depth), Span: d.Span})
	for _, c := range keeping {
		call := &logic.Symbol{Name: "call", Kind: logic.Constant, Sort: logic.Int}
		n := logic.Ref(call)
		kept, _ := logic.Substitution{nestedCalls: logic.New(logic.OpSub, depth, n)}.Apply(s.recall(c, func(v *spec.Var) *logic.Expr { return entryOf(v, n) }))
		c.Formula = logic.Bind(logic.OpForall, call, logic.Implies(logic.And(symbolic.AtMost(one, n), symbolic.AtMost(n, depth), entryOf(due, n)), kept))
		hint(c)
	}
	someOpen := logic.New(logic.OpLess, zero, depth)
	s.Transitions = []*spec.Transition{
		{Span: d.Entry.Span, Event: entry.event, Names: entry.names, Guard: old(entry.matches), Body: []*spec.Statement{
			s.assign(s.open, logic.New(logic.OpAdd, depth, one)), s.assign(due, old(pre), depth),
			{Kind: spec.If, Span: d.Span, Value: entryOf(due, depth), Body: s.saving},
		}},
		{Span: d.Event.Span, Event: exit.event, Names: exit.names, Guard: logic.And(old(exit.matches), someOpen), Body: []*spec.Statement{
			s.assign(due, logic.False, depth), s.assign(s.open, logic.New(logic.OpSub, depth, one)),
		}},
	}
	r.system.Machines = append(r.system.Machines, s.Machine)
	return &spec.Triple{
		Name: d.Name.Text, Span: d.Span, Owner: r.machine, Event: exit.event, Names: exit.names,
		Pre: logic.And(exit.matches, someOpen, entryOf(due, depth)), Post: post,
	}
}

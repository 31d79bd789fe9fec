package reach

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A Run is a first state and those that follow it. It lists the values that
// bear on the question. Any other is false or 0, or follows from a definition or a law.
type Run struct {
	Constants []logic.Assignment
	Elements  []*logic.Expr // the texts that it uses
	States    []smt.StateValues
}

// Value returns that of a variable, applied to literals, in a state.
func (r *Run) Value(state int, target *logic.Expr) *logic.Expr {
	for _, a := range slices.Concat(r.States[state].Values, r.Constants) {
		if a.Target == target {
			return a.Value
		}
	}
	switch sort := target.Sort(); {
	case sort.Numeric():
		return logic.Integer(0)
	case sort.Finite():
		return sort.Values()[0]
	}
	return nil
}

// realise looks for a run that follows a path. If there is none, it tracks the relations that stand in the way.
func (q *search) realise(path *obligation) *Run {
	run, blamed := q.unroll(path, 0, true)
	if run == nil && q.free != logic.Never {
		run, blamed = q.unroll(path, 2, true)
	}
	known := len(q.step.tracked)
	for _, relation := range blamed {
		q.step.tracked, q.everTracked = with(q.step.tracked, relation), with(q.everTracked, relation)
	}
	if run == nil && len(q.step.tracked) == known {
		bailout.With(errStuck)
	}
	return run
}

// deepen tries longer and longer runs, up to some number of steps.
func (q *search) deepen(most int) *Run {
	const padding = 4
	for q.length = max(q.length, q.top); q.length <= most; q.length++ {
		path := new(obligation)
		for range q.length {
			path = &obligation{next: path}
		}
		if run, _ := q.unroll(path, padding, false); run != nil {
			return run
		}
	}
	return nil
}

// unroll looks for a run along a path, with more free transitions before each state is left.
// If there is none, it returns the relations on which that rests.
func (q *search) unroll(path *obligation, padding int, guided bool) (_ *Run, blamed []*logic.Symbol) {
	s := q.firstState()
	defer s.release()
	s.exact = true
	var goals []sat.Lit
	last := 0
	advance := func(kind *logic.Expr) {
		last++
		s.addStep(q.scope, last)
		s.layers = append(s.layers, &layer{index: &q.complete, frame: last})
		goals = append(goals, s.lit(kind, last))
	}
	for o := path; o != nil; o = o.next {
		if guided {
			goals = append(goals, s.lit(o.denial(), last).Not())
		}
		for i := 0; i < padding && q.free != logic.Never && (o.free || !guided); i++ {
			advance(q.free)
		}
		if o.free {
			advance(q.free)
		} else if o.next != nil {
			advance(logic.Not(q.free))
		}
	}
	if s.solve(append(goals, s.lit(q.safe, last).Not())...) {
		return s.run(last), nil
	}
	s.derivation(s.core, map[sat.ID]bool{}, func(id sat.ID) {
		for _, l := range s.sat.Log.Lits(id) {
			if n := s.node(l); n.cell != nil && n.cell.symbol.Kind == logic.Variable && n.expr.Present() && n.expr != q.free {
				blamed = with(blamed, n.cell.symbol)
			}
		}
	})
	return nil, blamed
}

// derivation visits the clauses from which one comes, each after its own premises.
func (s *solver) derivation(id sat.ID, seen map[sat.ID]bool, visit func(sat.ID)) {
	if !seen[id] {
		seen[id] = true
		for _, premise := range s.sat.Log.Premises(id) {
			s.derivation(premise, seen, visit)
		}
		visit(id)
	}
}

// run reads the last solution.
func (s *solver) run(last int) *Run {
	r := &Run{States: make([]smt.StateValues, last+1)}
	valueOf := func(term *logic.Expr, frame int) *logic.Expr {
		value := s.literal(term.Sort(), s.value(s.copied(term, frame)))
		if value.Op() == logic.OpText {
			r.Elements = with(r.Elements, value)
		}
		return value
	}
	applied := func(symbol *logic.Symbol, args []*logic.Expr, frame int) *logic.Expr {
		values := make([]*logic.Expr, len(args))
		for i, arg := range args {
			values[i] = valueOf(arg, frame)
		}
		return logic.Ref(symbol, values...)
	}
	assign := func(c *cell, target, value *logic.Expr) {
		if a := (logic.Assignment{Target: target, Value: value}); c.symbol.Kind == logic.Constant {
			r.Constants = with(r.Constants, a)
		} else if c.frame >= 0 {
			r.States[c.frame].Values = with(r.States[c.frame].Values, a)
		}
	}
	for _, l := range s.needed {
		n := s.node(l)
		for _, term := range n.expr.Args() {
			if n.kind != comparison && n.cell == nil {
				break
			}
			walk(term, func(e *logic.Expr) bool {
				if symbol := e.Symbol(); unknown(symbol) && e.Sort() != logic.Bool && symbol.Kind != logic.ActionName && n.expr.Op() != logic.OpExactly {
					assign(s.cell(key{symbol, e.Op() == logic.OpOld}, n.frame, 1), applied(symbol, e.Args(), n.frame), valueOf(e, n.frame))
				}
				return true
			})
		}
		switch c := n.cell; {
		case c == nil:
		case c.symbol == exactSymbol:
			r.States[c.frame].Other = len(c.held) == 0
		case c.symbol == okSymbol:
			assign(c, logic.Ok, logic.Bool.Values()[1-l&1])
		case c.symbol.Kind != logic.ActionName:
			assign(c, applied(c.symbol, n.args, 0), logic.Bool.Values()[1-l&1])
		case l&1 == 0:
			action, done := applied(c.symbol, n.args, 0), &r.States[c.frame].Done
			for len(slices.DeleteFunc(slices.Clone(*done), func(other *logic.Expr) bool { return other != action })) < c.times {
				*done = append(*done, action)
			}
		}
	}
	return r
}

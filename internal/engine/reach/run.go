package reach

import (
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A Run is a first state and those that follow it. It lists the values that
// bear on the question. Any other is false or 0, or follows from a definition or a law.
// It may skip free transitions that concern only relations on which the question does not depend.
type Run struct {
	Constants []logic.Assignment
	Elements  []*logic.Expr // the texts that it uses
	States    []smt.StateValues
	Shortest  bool // no run with fewer steps breaks the condition. It is false only if IC3 was overtaken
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

// run reads the last solution.
func (s *solver) run(last int) *Run {
	r := &Run{Shortest: true, States: make([]smt.StateValues, last+1)}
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
		case c == nil || c.symbol.Kind == logic.Witness:
		case c.symbol == exactSymbol:
			r.States[c.frame].Other = len(c.held) == 0
		case c.symbol == okSymbol:
			assign(c, logic.Ok, logic.Bool.Values()[1-l&1])
		case c.symbol.Kind != logic.ActionName:
			assign(c, applied(c.symbol, n.args, 0), logic.Bool.Values()[1-l&1])
		}
	}
	for _, at := range s.shape.slots {
		for _, p := range s.shape.places[at] {
			if l, known := s.lits[placed{p.used, 0}]; known && s.marks[l]&isNeeded != 0 {
				r.States[at.frame].Done = append(r.States[at.frame].Done, applied(at.symbol, p.args, 0))
			}
		}
	}
	return r
}

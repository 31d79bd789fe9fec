package reach

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/trusted/calendar"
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

// usualStart is when a run begins if it can: at nine on a Monday, in seconds.
const usualStart = 1799053200

// preferUsualValues keeps the last solution, but has it begin as near to the usual time as it can, and gives its actions positive amounts.
func (s *solver) preferUsualValues() {
	var wishes [][]*logic.Expr
	now, zone := logic.Ref(logic.Now), int64(0)
	for c := range s.columns {
		if is(c, logic.DayOf) {
			zone = calendar.Of(c.Symbol().Calendar).Offset(usualStart)
		}
	}
	atLeast := func(term *logic.Expr, n int64) *logic.Expr { return atMost(logic.Integer(n), term) }
	begins := []*logic.Expr{logic.Equal(now, logic.Integer(usualStart-zone))}
	for days := int64(0); days < 30_000; days = 4*days + 7 {
		begins = append(begins, atLeast(now, usualStart-zone-days*calendar.Day))
	}
	wishes = append(wishes, begins)
	for _, at := range s.shape.slots {
		for _, p := range s.shape.places[at] {
			for i, arg := range p.args {
				if as := at.symbol.Params[i].As; arg.Sort().Numeric() && s.isNeeded(p.used) && as == nil {
					wishes = append(wishes, []*logic.Expr{atLeast(arg, 1), atLeast(arg, 0)})
				} else if arg.Sort().Numeric() && s.isNeeded(p.used) {
					unit := map[*logic.Sort]int64{logic.Date: calendar.Day, logic.Time: 1}[as]
					wishes = append(wishes, []*logic.Expr{atLeast(arg, usualStart/unit)})
				}
			}
		}
	}
	var literals []*logic.Expr
	for _, l := range s.needed {
		if s.node(l).kind == comparison {
			literals = append(literals, s.statement(l))
		}
	}
	for _, choices := range wishes {
		for _, wish := range choices {
			before := maps.Clone(s.model.numbers)
			if core, err := s.model.compute(append(literals, wish)); core == nil && err == nil {
				literals = append(literals, wish)
				break
			}
			s.model.numbers = before
		}
	}
}

func (s *solver) isNeeded(atom *logic.Expr) bool {
	l, known := s.lits[placed{atom, 0}]
	return known && s.marks[l]&isNeeded != 0
}

// run reads the last solution.
func (s *solver) run(last int) *Run {
	r := &Run{States: make([]smt.StateValues, last+1)}
	valueOf := func(term *logic.Expr, frame int) *logic.Expr {
		value := s.literal(term.Sort(), s.model.value(s.copied(term, frame)))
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
			if s.isNeeded(p.used) {
				r.States[at.frame].Done = append(r.States[at.frame].Done, applied(at.symbol, p.args, 0))
			}
		}
	}
	return r
}

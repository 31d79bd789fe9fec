package concrete

import (
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/logic/symbolic"
)

// A Path is the states along one run, the first at position 0. They may hold values or terms.
type Path struct {
	System *logic.System
	Steps  int
	// At reads a formula without modalities at a position.
	At func(position int, condition *logic.Expr) *logic.Expr
	// Some returns values to try for the variable of a quantifier. All returns
	// every value of a sort, or nil if there are infinitely many.
	Some func(forall *logic.Expr) []*logic.Expr
	All  func(*logic.Sort) []*logic.Expr

	known map[point]*logic.Expr
}

type point struct {
	formula  *logic.Expr
	position int
}

// Fails returns a condition under which the path alone shows a core formula to be false at a position.
func (p *Path) Fails(formula *logic.Expr, position int) *logic.Expr {
	if p.known == nil {
		p.known = map[point]*logic.Expr{}
	}
	here := point{formula, position}
	if p.known[here] == nil {
		p.known[here] = logic.Never // a fixpoint that comes back to itself shows nothing
		p.known[here] = p.fails(formula, position)
	}
	return p.known[here]
}

func (p *Path) fails(e *logic.Expr, i int) *logic.Expr {
	if !e.Has(logic.Modal) {
		return logic.Not(p.At(i, e))
	}
	result := logic.Never
	switch e.Op() {
	case logic.OpAnd:
		return logic.Or(p.Fails(e.Arg(0), i), p.Fails(e.Arg(1), i))
	case logic.OpNu:
		return p.Fails(logic.Unfold(e), i)
	case logic.OpNext:
		if i < p.Steps {
			return p.Fails(e.Arg(0), i+1)
		}
	case logic.OpForall:
		for _, value := range p.Some(e) {
			result = logic.Or(result, p.Fails(symbolic.Core(logic.Open(e, value)), i))
		}
	case logic.OpNot:
		return p.holds(e.Arg(0), i)
	}
	return result
}

// holds is fails for the negation of a modal formula.
func (p *Path) holds(e *logic.Expr, i int) *logic.Expr {
	holds := func(part *logic.Expr) *logic.Expr { return p.Fails(logic.Not(part), i) }
	switch e.Op() {
	case logic.OpAnd:
		if first := holds(e.Arg(0)); first != logic.Never {
			return logic.And(first, holds(e.Arg(1)))
		}
	case logic.OpNu:
		return holds(logic.Unfold(e))
	case logic.OpNext:
		return logic.Not(p.At(i, p.possible(logic.Not(e.Arg(0)))))
	case logic.OpForall:
		if values := p.All(e.Head().Sort); values != nil {
			all := logic.True
			for _, value := range values {
				all = logic.And(all, holds(symbolic.Core(logic.Open(e, value))))
			}
			return all
		}
	}
	return logic.Never
}

// possible holds wherever some successor satisfies the formula: an event is enabled that fits what it says of the step.
func (p *Path) possible(formula *logic.Expr) *logic.Expr {
	ofStep, some := logic.True, logic.Never
	for _, part := range logic.Operands(logic.OpAnd, formula) {
		if !part.Has(logic.Modal|logic.ReadsMarks) && !readsPresent(part) {
			ofStep = logic.And(ofStep, part)
		}
	}
	for _, event := range p.System.Events {
		fits := symbolic.View{Step: symbolic.Alone(event)}.Read(ofStep)
		some = logic.Or(some, symbolic.Exists(event.Args, logic.And(fits, symbolic.Enabled(p.System, nil, event))))
	}
	return some
}

// readsPresent reports whether e reads a variable after the step. The arguments of actions are read before it.
func readsPresent(e *logic.Expr) bool {
	if !e.Has(logic.ReadsState) || e.Sort() == logic.Action {
		return false
	}
	reads := e.Op() == logic.OpRef && e.Symbol().Kind == logic.Variable
	for _, arg := range e.Args() {
		reads = reads || readsPresent(arg)
	}
	return reads
}

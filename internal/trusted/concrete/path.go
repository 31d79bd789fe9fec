package concrete

import (
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

// A Path is the states along one run, the first at position 0. They may hold values or terms.
type Path struct {
	System *spec.System
	Steps  int
	// At reads a formula without modalities at a position.
	At func(position int, condition *logic.Expr) *logic.Expr
	// Some returns values to try for the variable of a quantifier. All returns
	// every value of a sort, or nil if there are infinitely many.
	Some func(forall *logic.Expr) []*logic.Expr
	All  func(*logic.Sort) []*logic.Expr
	// Births are those of [Births], if one of them can go on for ever from the last state.
	Births map[*spec.Event]int
	// Returns is nil if each position is to count as a state of its own.
	*Returns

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
		if e != forEver {
			return p.Fails(p.unfold(e), i)
		}
	case logic.OpNext:
		if i < p.Steps {
			return p.Fails(e.Arg(0), i+1)
		}
		return p.failsAgain(e)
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
		if e == forEver {
			return logic.True
		}
		if len(p.Births) > 0 && i == p.Steps {
			return logic.Or(p.holdsThroughBirths(e), holds(p.unfold(e)))
		}
		return holds(p.unfold(e))
	case logic.OpNext:
		none := logic.Not(p.At(i, p.possible(logic.Not(e.Arg(0)), nil)))
		if i == p.Steps {
			return logic.Or(none, p.failsAgain(logic.Not(e)))
		}
		return logic.Or(none, p.afterEach(e.Arg(0), i))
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

// forEver is true, and stands where a greatest fixpoint has been unfolded often enough.
var forEver = logic.New(logic.OpNu, logic.Recur(0))

// unfold returns what a greatest fixpoint comes to. Where the path returns, that is its body applied to true once for
// each position. Each round but the last that matters loses a position, so those left satisfy the body of themselves.
func (p *Path) unfold(nu *logic.Expr) *logic.Expr {
	if p.Returns == nil {
		return logic.Unfold(nu)
	}
	approximant := forEver
	for range p.Steps + 1 {
		approximant = symbolic.Core(logic.Open(nu, approximant))
	}
	return approximant
}

// failsAgain is fails at the last position for a box or a diamond, which does not read the step into its state.
func (p *Path) failsAgain(e *logic.Expr) *logic.Expr {
	some := logic.Never
	for i := 0; p.Returns != nil && i < p.Steps; i++ {
		if back := p.Back(i); back != logic.Never {
			some = logic.Or(some, logic.And(back, p.fairFrom(i), p.Fails(e, i)))
		}
	}
	return some
}

// afterEach says that the formula holds after each step that the path takes from the state at i, and that no other step could make it false.
func (p *Path) afterEach(formula *logic.Expr, i int) *logic.Expr {
	if p.Returns == nil || p.Took == nil || formula == logic.Never {
		return logic.Never
	}
	all := logic.Not(p.At(i, p.possible(logic.Not(formula), func(event *spec.Event) *logic.Expr {
		taken := logic.Never
		for j := range p.Steps {
			taken = logic.Or(taken, logic.And(p.Same(i, j), p.Took(j, event)))
		}
		return taken
	})))
	for j := 0; j < p.Steps && all != logic.Never; j++ {
		if same := p.Same(i, j); same != logic.Never {
			all = logic.And(all, logic.Implies(same, p.Fails(logic.Not(formula), j+1)))
		}
	}
	return all
}

// possible holds wherever some successor satisfies the formula: an event is enabled that fits what it says of the step.
// If except is not nil, it gives the condition on an event's arguments under which that does not count.
func (p *Path) possible(formula *logic.Expr, except func(*spec.Event) *logic.Expr) *logic.Expr {
	ofStep, some := logic.True, logic.Never
	for _, part := range logic.Operands(logic.OpAnd, formula) {
		if !part.Has(logic.Modal|logic.ReadsMarks) && !readsPresent(part) {
			ofStep = logic.And(ofStep, part)
		}
	}
	for _, event := range p.System.Events {
		fits := symbolic.View{Step: symbolic.Alone(event)}.Read(ofStep)
		if except != nil {
			fits = logic.And(fits, logic.Not(except(event)))
		}
		some = logic.Or(some, logic.Exists(event.Args, logic.And(fits, symbolic.Enabled(p.System, nil, event))))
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

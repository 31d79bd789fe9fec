package reach

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A reader turns the refutations of a solver into lines. Besides the literals of its clause, a line may assume
// that some definitions hold, and that some witnesses are such that the bodies of their quantifiers are false if any are.
type reader struct {
	*prover
	newSolver func() *solver
	top       int // the frame of the state of which the lines speak
	shown     map[*logic.Expr]int
	unfolded  map[[2]sequent.Literal]reading // the clauses by a definition

	s        *solver
	usual    int               // how many nodes its first goal took
	literals []sequent.Literal // by variable
	lines    map[sat.ID]reading
	seen     map[sat.ID]bool
	witness  map[sequent.Literal]sat.ID // the clause for each assumption about witnesses
}

type reading struct {
	line    int
	assumed []sequent.Literal
}

func (p *prover) newReader(newSolver func() *solver, top int) *reader {
	return &reader{prover: p, newSolver: newSolver, top: top, shown: map[*logic.Expr]int{}, unfolded: map[[2]sequent.Literal]reading{}}
}

// show writes a line that derives a formula from facts.
func (r *reader) show(goal *logic.Expr) {
	const mostNodes = 300 // of a solver that serves another goal
	if r.top == 1 && r.within(r.step, goal) || r.lawOf[goal] != nil {
		r.shown[goal] = r.derive([]*logic.Expr{goal}, goal)
		return
	}
	if r.s == nil || len(r.s.nodes) > 3*r.usual+mostNodes || len(r.s.births) > 0 && r.usual < mostNodes {
		r.s.release()
		defer func() { r.usual = len(r.s.nodes) }()
		r.s, r.literals = r.newSolver(), r.literals[:0]
		r.lines, r.seen, r.witness = map[sat.ID]reading{}, map[sat.ID]bool{}, map[sequent.Literal]sat.ID{}
	}
	s := r.s
	for denied := s.lit(goal, r.top).Not(); s.solve(denied); s.deepest++ {
		if s.deepest > 2*usualDepth {
			bailout.With(errUnproved)
		}
		s.thorough = true
	}
	s.derivation(s.core, r.seen, r.read)
	for _, used := range s.blamed() {
		if !used.layer.ofSteps && !s.started {
			r.include(used.formula)
		}
	}
	r.shown[goal] = r.discharge(r.lines[s.core].line)
}

// conclude derives a conjunction of formulas that have been shown, from conjunctions that hold the facts which they use.
func (r *reader) conclude(goal *logic.Expr, given ...*logic.Expr) int {
	r.s.release()
	r.s = nil
	var prove func(goal *logic.Expr) int
	prove = func(goal *logic.Expr) int {
		line, shown := r.shown[goal]
		switch {
		case goal == logic.True:
			return r.truth()
		case !shown:
			return r.derive(given, goal, prove(goal.Arg(0)), prove(goal.Arg(1)), r.conjoin(goal))
		}
		var premises []int
		for _, l := range r.Lines[line].Literals {
			fact := r.formulaOf(l)
			if i := slices.IndexFunc(given, func(whole *logic.Expr) bool { return r.within(whole, fact) }); i >= 0 {
				premises = append(premises, r.conjunct(given[i], fact))
			} else if law := r.lawOf[fact]; law != nil {
				premises = append(premises, r.line(sequent.Law, r.sequent(nil, law)), r.conjunct(law, fact))
			}
		}
		return r.derive(given, goal, append(premises, line)...)
	}
	return prove(goal)
}

// formula is what a literal of the solver says.
func (r *reader) formula(l sat.Lit) *logic.Expr { return r.formulaOf(r.literal(l)) }

func (r *reader) literal(l sat.Lit) sequent.Literal {
	for int(l>>1) >= len(r.literals) {
		r.literals = append(r.literals, 0)
	}
	if r.literals[l>>1] == 0 {
		n := r.s.node(l)
		r.literals[l>>1] = r.add(r.inFrame(n.expr, n.frame))
	}
	return r.literals[l>>1] ^ sequent.Literal(l&1)
}

func (r *reader) inFrame(e *logic.Expr, frame int) *logic.Expr {
	if frame < r.top {
		return bailout.Must(logic.Old(e))
	}
	return e
}

// read writes the line for a clause.
func (r *reader) read(id sat.ID) {
	clause := r.s.sat.Log.Lits(id)
	denied := make([]sequent.Literal, len(clause))
	for i, l := range clause {
		denied[i] = r.literal(l.Not())
	}
	why := byPropagation
	if int(id) < len(r.s.origins) {
		why = r.s.origins[id]
	}
	var premises []int
	var assumed []sequent.Literal
	switch why {
	case byTheory:
		r.lines[id] = reading{line: r.theory(clause, denied)}
		return
	case byTruth, byAndLeft, byAndRight:
		r.lines[id] = reading{line: r.axiom(axioms[why], denied)}
		return
	case byConjunct:
		premises = []int{r.conjunct(r.formula(clause[0].Not()), r.formula(clause[1]))}
	case byInstance:
		premises, _ = r.instantiate(r.formula(clause[0].Not()), r.s.arguments[id])
	case byWitness:
		some := logic.New(logic.OpAnd, r.formula(clause[0].Not()), r.formula(clause[1].Not()))
		assumed, premises = []sequent.Literal{r.add(some) ^ 1}, []int{r.conjoin(some)}
		r.witness[assumed[0]] = id
	case byDefinition:
		if known, ok := r.unfolded[[2]sequent.Literal(denied)]; ok {
			r.lines[id] = known
			return
		}
		defer func() { r.unfolded[[2]sequent.Literal(denied)] = r.lines[id] }()
		assumed, premises = r.unfold(r.s.node(clause[0]))
	default:
		for _, premise := range r.s.sat.Log.Premises(id) {
			premises = append(premises, r.lines[premise].line)
			for _, l := range r.lines[premise].assumed {
				assumed = with(assumed, l)
			}
		}
	}
	r.lines[id] = reading{r.line(sequent.Propagate, append(denied, assumed...), premises...), assumed}
}

var axioms = [...]sequent.Rule{byTruth: sequent.Truth, byAndLeft: sequent.AndLeft, byAndRight: sequent.AndRight}

// theory writes the side goals for a clause that holds by the meaning of its atoms.
func (r *reader) theory(clause []sat.Lit, denied []sequent.Literal) int {
	var literals []*logic.Expr
	for _, l := range clause {
		if r.s.node(l).kind != comparison {
			return r.axiom(sequent.FirstOrder, denied)
		}
		literals = append(literals, r.formula(l.Not()))
	}
	goals, err := r.sideGoals(literals)
	if err != nil || len(goals) == 1 {
		return r.axiom(sequent.FirstOrder, denied)
	}
	var premises []int
	for _, goal := range goals {
		last := len(goal) - 1
		premises = append(premises, r.axiom(sequent.FirstOrder, r.sequent(goal[:last], logic.Not(goal[last]))))
	}
	return r.line(sequent.Propagate, denied, premises...)
}

// unfold returns lines by which a defined atom and its value imply each other.
func (r *reader) unfold(n *node) (assumed []sequent.Literal, premises []int) {
	definition, whole := n.cell.definition.Is(n.cell.value), r.step
	if r.s.started {
		whole = r.start
	} else if n.frame == 0 {
		r.include(definition)
		definition = r.inFrame(definition, 0)
		whole = definition
	}
	if whole == logic.Never {
		return []sequent.Literal{r.add(whole)}, []int{r.truth()}
	}
	premises, same := r.instantiate(definition, n.args)
	premises = append([]int{r.conjunct(whole, definition)}, premises...)
	for _, half := range logic.Operands(logic.OpAnd, same) {
		premises = append(premises, r.conjunct(same, half), r.conjoin(logic.Not(half)))
	}
	return []sequent.Literal{r.add(whole)}, append(premises, r.conjoin(same), r.truth())
}

// discharge derives a line without its assumptions about witnesses, the latest first.
func (r *reader) discharge(line int) int {
	born := func(l sequent.Literal) int {
		if id, ok := r.witness[l]; ok {
			return r.s.births[r.s.arguments[id][0].Symbol()].serial
		}
		return -1
	}
	rest := slices.SortedStableFunc(slices.Values(r.Lines[line].Literals), func(a, b sequent.Literal) int { return born(a) - born(b) })
	for len(rest) > 0 && born(rest[len(rest)-1]) >= 0 {
		assumption := rest[len(rest)-1]
		rest = slices.Clip(rest[:len(rest)-1])
		some, at := r.formulaOf(assumption^1), r.s.arguments[r.witness[assumption]]
		all := logic.Not(some.Arg(0))
		falseOf := func(e *logic.Expr) []sequent.Literal { return append(rest, r.add(e)^1) }
		general := r.line(sequent.Propagate, falseOf(some.Arg(1)), line, r.conjunct(some, some.Arg(1)))
		for i := len(at) - 1; i >= 0; i-- {
			outer := instance(all, at[:i])
			general = r.line(sequent.ForallRight, falseOf(outer), general)
			r.Lines[general].Details = &sequent.Details{Args: []*logic.Expr{outer, at[i]}}
		}
		line = r.line(sequent.Propagate, rest, general, line, r.conjunct(some, some.Arg(0)))
	}
	return line
}

package reach

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A theory remembers what Z3 said about atoms, for all the searches of a system.
// What holds of some states of a run holds of later ones too.
type theory struct {
	z3         *smt.Session
	consistent map[string]bool
	impossible map[atomLit][][]placed // each set under its first member
}

func newTheory(z3 *smt.Session) theory {
	return theory{z3, map[string]bool{}, map[atomLit][][]placed{}}
}

// An atomLit is an atom or its negation. It is the After of a formula wherever there is one.
type atomLit = Lit

// A placed is an atom about one state of a run. One that is the same in all states is at state -1.
type placed struct {
	lit   atomLit
	state int32
}

const everywhere = -1

func (s *System) place(t timed) placed {
	switch w := s.wire(t.lit); {
	case w.kind == After:
		return placed{t.lit, t.at + 1}
	case w.atom.formula.Rigid():
		return placed{t.lit, everywhere}
	default:
		return placed{w.a.Is(!t.lit.Negated()), t.at}
	}
}

func (p placed) shifted(by int32) placed {
	if p.state != everywhere {
		p.state += by
	}
	return p
}

func (s *System) literal(l Lit) *logic.Expr {
	if l.Negated() {
		return logic.Not(s.Atom(l))
	}
	return s.Atom(l)
}

// contradictions returns sets of the needed atoms that cannot hold together.
func (s *solver) contradictions() (sets [][]timed, err error) {
	var atoms []placed
	origin := map[placed]timed{}
	for _, t := range s.needed {
		if s.hasData(t.lit) {
			atoms = append(atoms, s.place(t))
			origin[s.place(t)] = t
		}
	}
	report := func(set []placed, shift int32) {
		together := make([]timed, len(set))
		for i, p := range set {
			t, present := origin[p.shifted(shift)]
			if !present {
				return
			}
			together[i] = t
		}
		sets = append(sets, together)
	}
	for _, p := range atoms {
		for _, set := range s.theory.impossible[p.lit] {
			report(set, p.state-set[0].state)
		}
	}
	if len(sets) > 0 {
		return sets, nil
	}
	for _, group := range s.groups(atoms) {
		core, err := s.ask(group)
		if err != nil {
			return nil, err
		}
		if core != nil {
			// A shift is found from the first member, so that must be one that moves.
			slices.SortStableFunc(core, func(p, q placed) int { return cmp.Compare(q.state, p.state) })
			s.theory.impossible[core[0].lit] = append(s.theory.impossible[core[0].lit], core)
			report(core, 0)
		}
	}
	return sets, nil
}

// groups splits atoms into parts that share no symbol, each with its latest atoms first.
func (s *System) groups(atoms []placed) [][]placed {
	leader := map[*logic.Symbol]*logic.Symbol{}
	find := func(symbol *logic.Symbol) *logic.Symbol {
		for leader[symbol] != nil {
			symbol = leader[symbol]
		}
		return symbol
	}
	first := func(p placed) *logic.Symbol {
		if symbols := s.wire(p.lit).atom.symbols; len(symbols) > 0 {
			return find(symbols[0])
		}
		return nil
	}
	for _, p := range atoms {
		for _, symbol := range s.wire(p.lit).atom.symbols {
			if root := find(symbol); root != first(p) {
				leader[root] = first(p)
			}
		}
	}
	slices.SortFunc(atoms, func(p, q placed) int { return cmp.Or(cmp.Compare(q.state, p.state), cmp.Compare(p.lit, q.lit)) })
	var groups [][]placed
	index := map[*logic.Symbol]int{}
	for _, p := range atoms {
		i, known := index[first(p)]
		if !known {
			i = len(groups)
			groups = append(groups, nil)
			index[first(p)] = i
		}
		groups[i] = append(groups[i], p)
	}
	return groups
}

// ask returns atoms of the group that contradict each other, or nil.
func (s *solver) ask(group []placed) ([]placed, error) {
	if cycle, complete := s.negativeCycle(group); cycle != nil || complete || s.blind {
		return cycle, nil
	}
	latest := group[0].state
	var key []byte
	for _, p := range group {
		key = binary.AppendVarint(binary.AppendVarint(key, int64(p.lit)), int64(p.shifted(-latest-2).state))
	}
	if s.theory.consistent[string(key)] {
		return nil, nil
	}
	states := Chain(int(max(latest, 0)) + 1)
	members := make([][]placed, len(states))
	for _, p := range group {
		i := max(p.state, 0)
		states[i].Formulas = append(states[i].Formulas, s.literal(p.lit))
		members[i] = append(members[i], p)
	}
	answer, err := s.theory.z3.CheckStates(s.ctx, states)
	if !answer.Unsat {
		s.theory.consistent[string(key)] = err == nil
		return nil, err
	}
	var core []placed
	for _, place := range answer.Core {
		core = append(core, members[place.State][place.Formula])
	}
	if core == nil {
		return group, nil
	}
	return core, nil
}

// Chain returns n states without formulas, each the successor of the one before.
func Chain(n int) []smt.State {
	states := make([]smt.State, n)
	for i := 1; i < n; i++ {
		states[i].Predecessors = []int{i - 1}
	}
	return states
}

// freeSymbols returns the symbols of a formula whose values a model chooses.
func freeSymbols(formula *logic.Expr) []*logic.Symbol {
	return slices.DeleteFunc(logic.Symbols(formula), func(s *logic.Symbol) bool { return s.Kind == logic.Member })
}

// IsValue reports whether e is a number, a text, a member of an enum or a truth value.
func IsValue(e *logic.Expr) bool {
	switch e.Op() {
	case logic.OpNumber, logic.OpText, logic.OpTrue:
		return true
	case logic.OpNot:
		return e.Arg(0) == logic.True
	}
	return e.Op() == logic.OpRef && e.Symbol().Kind == logic.Member
}

// Ground reports whether all the arguments of e are values.
func Ground(e *logic.Expr) bool {
	return !slices.ContainsFunc(e.Args(), func(arg *logic.Expr) bool { return !IsValue(arg) })
}

// Plain reports whether a formula is a fact, or one action some number of times, with values for arguments.
func Plain(formula *logic.Expr) bool {
	if formula.Op() == logic.OpContains {
		first := formula.Arg(0)
		return Ground(first) && !slices.ContainsFunc(formula.Args(), func(a *logic.Expr) bool { return a != first })
	}
	return formula.Op() == logic.OpRef && formula.Symbol().Kind != logic.Member && Ground(formula)
}

package reach

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
)

// instantiation is what a solver remembers of quantifiers.
type instantiation struct {
	paths        map[edge]int32            // numbers a literal with a list of terms
	consequences map[int32]sat.Lit         // by such a number
	arguments    map[sat.ID][]*logic.Expr  // of the clauses by an instance or a witness
	births       map[*logic.Symbol]birth   // of the witnesses
	names        map[placed]*logic.Expr    // the witness for a term that changes from state to state
	terms        map[*logic.Symbol]placed  // the reverse
	tried        map[int32][][]*logic.Expr // the choices that have been instantiated
	reasons      map[int32][]sat.Lit       // why no choice was left
	incomplete   int                       // the last pass in which an instance was left out
	endless      int                       // likewise, for a variable that no atom binds
	unguarded    []partial
	choices      []choice
	chooser      *solver
}

type edge struct {
	from int32
	term *logic.Expr
}

func newInstantiation() instantiation {
	return instantiation{
		paths: map[edge]int32{}, consequences: map[int32]sat.Lit{}, arguments: map[sat.ID][]*logic.Expr{}, births: map[*logic.Symbol]birth{},
		names: map[placed]*logic.Expr{}, terms: map[*logic.Symbol]placed{}, tried: map[int32][][]*logic.Expr{},
		reasons: map[int32][]sat.Lit{},
	}
}

// path numbers a list that begins with a literal. The numbers are negative, and so no literals.
func (s *solver) path(from int32, terms ...*logic.Expr) int32 {
	for _, term := range terms {
		next, known := s.paths[edge{from, term}]
		if !known {
			next = -1 - int32(len(s.paths))
			s.paths[edge{from, term}] = next
		}
		from = next
	}
	return from
}

// derived returns the literal that derive gives, once it has been called. It has it called once, and until then returns None.
func (s *solver) derived(path int32, generation uint8, derive func() sat.Lit) sat.Lit {
	if l, known := s.consequences[path]; known {
		return l
	}
	s.later(generation, func() {
		if _, known := s.consequences[path]; !known {
			s.consequences[path] = derive()
		}
	})
	return sat.None
}

// instantiate needs the instances of a true quantifier at the atoms that match it.
func (s *solver) instantiate(all sat.Lit) {
	n := s.node(all)
	b := s.block(n.expr)
	if b.crowded && s.shape == nil {
		return
	}
	s.match(b.breach, n.frame, nil, func(env bindings) bool {
		if terms := env.terms(b.variables); slices.Contains(terms, nil) {
			s.unguarded = append(s.unguarded, partial{all, terms})
		} else {
			s.instantiateAt(all, terms)
		}
		return true
	})
}

func (s *solver) instantiateAt(all sat.Lit, terms []*logic.Expr) {
	if s.generationOf(terms...) >= s.deepest {
		s.incomplete = s.pass
	} else {
		s.need(s.instanceAt(all, terms))
	}
}

func (s *solver) instanceAt(all sat.Lit, terms []*logic.Expr) sat.Lit {
	at := s.node(all).placed
	return s.derived(s.path(int32(all), terms...), max(s.generationOf(terms...)+1, s.node(all).generation), func() sat.Lit {
		body := s.lit(instance(at.expr, terms), at.frame)
		s.arguments[s.clause(byInstance, all.Not(), body)] = terms
		return body
	})
}

// reuses reports whether a false quantifier is left to [solver.exemplify].
func (s *solver) reuses(n *node) bool { return n.generation > 0 || s.sparing }

// exemplify needs values at which a false quantifier's body is false. It tries those of the needed atoms before
// new ones, for which other quantifiers would ask for more again. It reports whether it has added an atom.
func (s *solver) exemplify(all sat.Lit) bool {
	n := s.node(all)
	b, open, met := s.block(n.expr), sat.None, n.a != sat.None && s.marks[n.a.Not()] != 0
	if met {
		s.need(n.a.Not())
		return false
	}
	s.match(b.breach, n.frame, nil, func(env bindings) bool {
		terms := env.terms(b.variables)
		if slices.Contains(terms, nil) || s.generationOf(terms...) >= s.deepest {
			return true
		}
		switch l := s.instanceAt(all, terms); {
		case l == sat.None:
			met = !s.narrowing
		case s.marks[l.Not()] != 0 || s.sat.False(l) && !s.narrowing:
			s.need(l.Not())
			met = true
		case !s.sat.True(l) && open == sat.None:
			open = l.Not()
		}
		return !met
	})
	switch generation := n.generation; {
	case met || s.narrowing:
		return false
	case open != sat.None:
		s.undecided = append(s.undecided, open)
		return false
	case n.a == sat.None:
		s.later(generation, func() { s.skolemize(all, nil) })
	default:
		s.need(n.a.Not())
	}
	return true
}

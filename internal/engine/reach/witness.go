package reach

import (
	"strconv"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
)

type birth struct {
	serial     int
	generation uint8
}

// A label tells witnesses apart. All solvers use the same ones, so that they ask the theory the same questions.
type label struct {
	name   string
	sort   *logic.Sort
	number int
}

func (e *Engine) witness(l label) *logic.Expr {
	if e.witnesses[l] == nil {
		name := l.name
		if l.number > 0 {
			name += strconv.Itoa(l.number)
		}
		e.witnesses[l] = logic.Ref(&logic.Symbol{Name: name, Kind: logic.Witness, Sort: l.sort})
	}
	return e.witnesses[l]
}

func (s *solver) fresh(sort *logic.Sort, generation uint8) *logic.Expr {
	w := s.witness(label{"w'", sort, len(s.births) + 1})
	s.births[w.Symbol()] = birth{len(s.births), generation}
	return w
}

func (s *solver) generationOf(terms ...*logic.Expr) (latest uint8) {
	for _, term := range terms {
		if term != nil && term.Has(logic.Witnessed) {
			latest = max(latest, s.births[term.Symbol()].generation, s.generationOf(term.Args()...))
		}
	}
	return latest
}

// skolemize names values at which a quantifier's body is false, if there are any.
func (s *solver) skolemize(all sat.Lit, at []*logic.Expr) {
	n := *s.node(all)
	if n.a != sat.None {
		return
	}
	for _, x := range s.block(n.expr).variables[len(at):] {
		at = append(at, s.fresh(x.Sort, n.generation))
	}
	body := s.lit(instance(n.expr, at), n.frame)
	s.node(all).a = body
	s.arguments[s.clause(byWitness, all, body.Not())] = at
}

// rigid returns a term with the same value in every state as this one has in the frame.
func (s *solver) rigid(term *logic.Expr, frame int) *logic.Expr {
	switch symbol := term.Symbol(); {
	case term.Rigid():
		return term
	case term.Op() == logic.OpOld && len(symbol.Params) == 0:
		return s.name(logic.Ref(symbol), frame-1)
	case term.Sort() == logic.Bool || term.Op() == logic.OpIte || unknown(symbol):
		return s.name(term, frame)
	}
	return term.Map(func(arg *logic.Expr) *logic.Expr { return s.rigid(arg, frame) })
}

func (s *solver) name(term *logic.Expr, frame int) *logic.Expr {
	at := placed{term, frame}
	if term.Rigid() {
		at.frame = 0
	}
	if s.names[at] == nil {
		generation := s.generationOf(term)
		if len(term.Args()) > 0 && term.Sort().Kind == logic.Opaque && term.Op() != logic.OpIte { // f(x), f(f(x)), … must end
			generation++
		}
		w := s.fresh(term.Sort(), generation)
		s.names[at], s.terms[w.Symbol()] = w, at
	}
	return s.names[at]
}

// naming returns the literal that says that some value equals what w names. That value is w.
func (s *solver) naming(w *logic.Symbol) sat.Lit {
	c := s.cell(key{symbol: w}, 0, 1)
	if c.names == sat.None {
		at := s.terms[w]
		none := s.lit(logic.Bind(logic.OpForall, w, logic.Not(logic.Equal(logic.Ref(w), at.expr))), at.frame)
		c.names = none.Not()
		s.clause(byTheory, c.names)
		s.node(none).a = sat.None // whatever witness it had before
		s.skolemize(none, []*logic.Expr{logic.Ref(w)})
	}
	return c.names
}

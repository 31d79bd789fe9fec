package reach

import (
	"math/big"
	"slices"
	"strconv"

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

type birth struct {
	serial     int
	generation uint8
}

// A partial is a quantifier with terms for some of its variables, and nil for the others.
type partial struct {
	lit   sat.Lit
	terms []*logic.Expr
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
		w := s.fresh(term.Sort(), s.generationOf(term))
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

// instantiateUnguarded needs the instances for the variables that no atom binds.
func (s *solver) instantiateUnguarded() {
	const fewChoices = 2
	for _, p := range s.unguarded {
		n := s.node(p.lit)
		choices := 0
		for i, x := range s.block(n.expr).variables {
			if p.terms[i] == nil && x.Sort == logic.Bool {
				choices++
			}
		}
		s.complete(n.placed, p.terms, choices <= fewChoices, func(terms []*logic.Expr) {
			if s.generationOf(terms...) >= s.deepest {
				s.endless = s.pass
			}
			if choices <= fewChoices {
				s.instantiateAt(p.lit, terms)
			} else {
				s.offer(partial{p.lit, terms})
			}
		})
	}
}

// complete yields the terms with each value that matters in place of each nil. It leaves truth values open unless told otherwise.
func (s *solver) complete(all placed, terms []*logic.Expr, truthValues bool, yield func([]*logic.Expr)) {
	for i, x := range s.block(all.expr).variables {
		if terms[i] != nil || x.Sort == logic.Bool && !truthValues {
			continue
		}
		for _, point := range s.testPoints(all, terms, x) {
			s.tally()
			more := slices.Clone(terms)
			more[i] = point
			s.complete(all, more, truthValues, yield)
		}
		return
	}
	yield(terms)
}

// testPoints returns values for a variable. If a quantifier's body holds at these, it most likely holds at all.
func (s *solver) testPoints(all placed, terms []*logic.Expr, x *logic.Symbol) (points []*logic.Expr) {
	switch {
	case x.Sort == logic.Bool:
		return []*logic.Expr{logic.True, logic.Never}
	case x.Sort.Finite():
		return x.Sort.Values()
	case !x.Sort.Numeric():
		points = s.neededTerms(func(_, term *logic.Expr) bool { return term.Sort() == x.Sort })
		if points == nil {
			return []*logic.Expr{s.witness(label{"some'", x.Sort, 0})}
		}
		return points
	}
	var comparisons []*logic.Expr
	var functions []*logic.Symbol
	for e := range logic.Subexprs(s.expand(s.opening(all.expr, terms), all.frame)) {
		if e.Op() == logic.OpEqual || e.Op() == logic.OpLess {
			comparisons = append(comparisons, e)
		} else if unknown(e.Symbol()) && slices.Contains(e.Args(), logic.Ref(x)) {
			functions = with(functions, e.Symbol())
		}
	}
	if functions != nil {
		points = s.neededTerms(func(parent, term *logic.Expr) bool {
			return slices.Contains(functions, parent.Symbol()) && x.Sort.Accepts(term.Sort())
		})
	}
	bounds := slices.DeleteFunc(boundaries(logic.Ref(x), comparisons), func(b *logic.Expr) bool { return !b.Closed() || s.open(b) })
	for _, point := range around(bounds, x.Sort) {
		points = with(points, s.rigid(point, all.frame))
	}
	if points == nil {
		return []*logic.Expr{logic.Integer(0)}
	}
	return points
}

// around returns values of a sort at, beside and between some bounds.
func around(bounds []*logic.Expr, sort *logic.Sort) (points []*logic.Expr) {
	const mostPaired = 6
	for _, offset := range []int64{0, 1, -1} {
		for _, b := range bounds {
			if !sort.Accepts(b.Sort()) {
				b = logic.New(logic.OpFloor, b)
			}
			points = with(points, linearOf(b).plus(one, constant(big.NewRat(offset, 1))).term())
		}
	}
	for i := 0; sort == logic.Real && i < min(len(bounds), mostPaired); i++ {
		for _, b := range bounds[:i] {
			points = with(points, linearOf(b).plus(one, linearOf(bounds[i])).times(big.NewRat(1, 2)).term())
		}
	}
	return points
}

// neededTerms returns the operands that are wanted, anywhere in the needed atoms.
func (s *solver) neededTerms(wanted func(parent, term *logic.Expr) bool) (terms []*logic.Expr) {
	for _, l := range s.needed {
		if n := s.node(l); n.cell != nil || n.kind == comparison {
			walk(n.expr, func(parent *logic.Expr) bool {
				for _, term := range parent.Args() {
					if term.Closed() && wanted(parent, term) {
						terms = with(terms, s.rigid(term, n.frame))
					}
				}
				return true
			})
		}
	}
	return terms
}

// opening is the body of a quantifier at some terms, with its own variables where there are none.
func (s *solver) opening(all *logic.Expr, terms []*logic.Expr) *logic.Expr {
	b := s.block(all)
	if !slices.ContainsFunc(terms, func(term *logic.Expr) bool { return term != nil }) {
		return b.body
	}
	terms = slices.Clone(terms)
	for i, x := range b.variables {
		if terms[i] == nil {
			terms[i] = logic.Ref(x)
		}
	}
	return instance(all, terms)
}

// expand writes out, over the atoms that are needed, each quantifier in e that holds a variable of an enclosing block.
func (s *solver) expand(e *logic.Expr, frame int) *logic.Expr {
	memo := map[*logic.Expr]*logic.Expr{}
	var expand func(e *logic.Expr) *logic.Expr
	expand = func(e *logic.Expr) *logic.Expr {
		if !e.Has(logic.Data) || !s.open(e) {
			return e
		}
		if memo[e] != nil {
			return memo[e]
		}
		result := e
		switch e.Op() {
		case logic.OpNot:
			result = logic.Not(expand(e.Arg(0)))
		case logic.OpAnd:
			result = logic.And(expand(e.Arg(0)), expand(e.Arg(1)))
		case logic.OpForall:
			b := s.block(e)
			result = logic.True
			s.match(b.breach, frame, nil, func(env bindings) bool {
				s.complete(placed{e, frame}, env.terms(b.variables), true, func(terms []*logic.Expr) {
					result = logic.And(result, expand(instance(e, terms)))
				})
				return true
			})
		default:
			for _, x := range logic.Symbols(e) {
				if !s.variables[x] || x.Sort != logic.Bool || e.Symbol() == x {
					continue
				}
				yes, no := logic.Put(e, []*logic.Symbol{x}, []*logic.Expr{logic.True}), logic.Put(e, []*logic.Symbol{x}, []*logic.Expr{logic.Never})
				result = logic.And(logic.Implies(logic.Ref(x), expand(yes)), logic.Or(logic.Ref(x), expand(no)))
				break
			}
		}
		memo[e] = result
		return result
	}
	return expand(e)
}

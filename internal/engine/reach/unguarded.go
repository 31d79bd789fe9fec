package reach

import (
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
)

// A partial is a quantifier with terms for some of its variables, and nil for the others.
type partial struct {
	lit   sat.Lit
	terms []*logic.Expr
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
		triggers := s.triggers(all, x)
		points = s.neededTerms(func(parent, term *logic.Expr, frame int) bool {
			return term.Sort() == x.Sort && (triggers == nil || unknown(parent.Symbol()) && slices.Contains(triggers, s.cell(key{parent.Symbol(), parent.Op() == logic.OpOld}, frame, 1)))
		})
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
		points = s.neededTerms(func(parent, term *logic.Expr, _ int) bool {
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

// triggers returns the functions at whose arguments a variable of a quantifier matters, or nil if it may matter at any value.
// One that gives a function its value matters only where that is read.
func (s *solver) triggers(all placed, x *logic.Symbol) (cells []*cell) {
	body, variable := s.block(all.expr).body, logic.Ref(x)
	if !s.ofCommands || s.thorough {
		return nil
	}
	if body.Op() == logic.OpEqual && body.Has(logic.ReadsPast) && body.Arg(0).Op() == logic.OpRef && slices.Contains(body.Arg(0).Args(), variable) {
		body = body.Arg(0)
	} else if all.frame > 0 {
		return nil
	}
	for e := range logic.Subexprs(body) {
		if unknown(e.Symbol()) && slices.Contains(e.Args(), variable) {
			cells = append(cells, s.cell(key{e.Symbol(), e.Op() == logic.OpOld}, all.frame, 1))
		}
	}
	return cells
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
func (s *solver) neededTerms(wanted func(parent, term *logic.Expr, frame int) bool) (terms []*logic.Expr) {
	s.effort += len(s.needed)
	for _, l := range s.needed {
		if n := s.node(l); n.cell != nil || n.kind == comparison {
			walk(n.expr, func(parent *logic.Expr) bool {
				for _, term := range parent.Args() {
					if term.Closed() && wanted(parent, term, n.frame) {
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

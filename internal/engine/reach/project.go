package reach

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// mostInstances bounds those of one relation in a cube. Its lemma would have too many matches, and be one of an endless series.
const mostInstances = 4

// preimage returns states like frame 0 of the last solution, from each of which the goals can be reached in the same way.
//
// That is so, except that the states may hold more instances of the relations that are not tracked.
func (s *solver) preimage(goals ...sat.Lit) (c cube) {
	for _, l := range s.needed {
		if n := s.node(l); n.kind == flag && l&1 == 0 && n.cell.frame == 0 && slices.Contains(s.tracked, n.cell.symbol) {
			goals = append(slices.Clip(goals), l)
		}
	}
	s.narrow(goals...)
	for _, l := range s.needed {
		switch n := s.node(l); {
		case n.kind == comparison:
			c = append(c, s.oriented(s.statement(l)))
		case n.kind != flag || !n.expr.Present() || n.cell.frame > 0 || n.cell.symbol.Kind == logic.Witness:
		case l&1 == 1:
			c = append(c, logic.Not(n.expr))
		default:
			c = append(c, n.expr.Map(func(arg *logic.Expr) *logic.Expr {
				if symbol := arg.Symbol(); arg.Sort().Finite() || symbol != nil && symbol.Kind == logic.Witness {
					return arg
				}
				w := s.standIn(arg)
				c = append(c, logic.Equal(w, arg))
				return w
			}))
		}
	}
	if c.holdsData() {
		c = s.project(c)
	}
	instances := map[*logic.Symbol]int{}
	for _, l := range c {
		if instances[l.Symbol()]++; l.Op() == logic.OpRef && instances[l.Symbol()] > mostInstances {
			bailout.With(errStuck)
		}
	}
	return s.renamed(s.closed(c))
}

// standIn returns a new witness with the value of a term.
func (s *solver) standIn(term *logic.Expr) *logic.Expr {
	s.standIns++
	w := s.witness(label{"v'", term.Sort(), s.standIns})
	s.model.numbers[entry{symbol: w.Symbol()}] = s.model.value(term)
	return w
}

// oriented says, of two numbers that differ, which is less.
func (s *solver) oriented(literal *logic.Expr) *logic.Expr {
	same := literal.Negated(logic.OpEqual)
	if same == nil || !same.Arg(0).Sort().Numeric() {
		return literal
	}
	if less := logic.New(logic.OpLess, same.Args()...); s.model.holds(less) {
		return less
	}
	return logic.New(logic.OpLess, same.Arg(1), same.Arg(0))
}

// project rids a cube of the variables of frame 1, and of as many witnesses as it can. What is left holds in the model.
func (s *solver) project(c cube) cube {
	for e := range logic.Subexprs(c...) {
		if symbol := e.Symbol(); s.isCopy[symbol] && len(symbol.Params) > 0 {
			return s.project(c.put(e, s.standIn(e)))
		}
	}
	c = c.put(nil, nil)
	foreign := slices.DeleteFunc(logic.Symbols(c...), func(x *logic.Symbol) bool { return x.Kind != logic.Witness && !s.isCopy[x] })
	for _, x := range foreign { // equations first, which lose nothing
		if value := c.solve(logic.Ref(x)); value != nil {
			c = c.put(logic.Ref(x), value)
		}
	}
	for _, x := range foreign {
		c = s.eliminate(c, logic.Ref(x))
	}
	for _, l := range slices.Clone(c) {
		if rest := slices.DeleteFunc(slices.Clone(c), func(other *logic.Expr) bool { return other == l || !isComparison(other) }); isComparison(l) && s.refutes(append(rest, logic.Not(l))) {
			c = slices.DeleteFunc(c, func(other *logic.Expr) bool { return other == l })
		}
	}
	return c
}

func (s *solver) eliminate(c cube, x *logic.Expr) cube {
	const fewMembers = 3 // up to which a lemma for each is no loss
	var about, rest cube
	for _, l := range c {
		if contains(l, x) {
			about = append(about, l)
		} else {
			rest = append(rest, l)
		}
	}
	switch value := about.solve(x); {
	case about == nil:
		return c
	case value != nil:
		return c.put(x, value)
	case x.Sort() == logic.Bool:
		return c.put(x, logic.Truth(s.model.holds(x)))
	case x.Sort().Finite() && (len(x.Sort().Members) <= fewMembers || !about.anchors(x)):
		return c.put(x, s.literal(x.Sort(), s.model.value(x)))
	case about.anchors(x):
		return c
	case !x.Sort().Numeric():
		return rest // it only differs from others
	}
	if resolvents, ok := s.resolve(about, x); ok {
		return append(rest, resolvents...).put(nil, nil)
	}
	for e := range logic.Subexprs(about...) {
		if f := e.Symbol(); is(e, logic.DayOf) && x.Sort() == logic.Real && contains(e, x) {
			day := s.standIn(e)
			begun := logic.Not(logic.New(logic.OpLess, e.Arg(0), f.Calendar.Apply(logic.Midnight, day)))
			lasts := logic.New(logic.OpLess, e.Arg(0), f.Calendar.Apply(logic.Midnight, logic.New(logic.OpAdd, day, logic.Integer(1))))
			return s.eliminate(s.eliminate(append(c.put(e, day), normal(begun), normal(lasts)), x), day)
		}
	}
	for _, point := range around(boundaries(x, about), x.Sort()) {
		if !slices.ContainsFunc(about.put(x, point), func(l *logic.Expr) bool { return l == logic.Never || isComparison(l) && !s.model.holds(l) }) {
			return c.put(x, point)
		}
	}
	return c.put(x, logic.Number(s.model.value(x)))
}

// resolve eliminates a number that has only linear bounds. It compares the greatest lower one in the model with all others.
func (s *solver) resolve(about cube, x *logic.Expr) (resolvents cube, ok bool) {
	type bound struct {
		linear
		strict bool
		value  *big.Rat
	}
	var lower, upper []bound
	for _, l := range about {
		c, numeric := constraintOf(l)
		if !numeric || c.relation == logic.OpEqual || c.relation == logic.OpNotEqual {
			return nil, false
		}
		at, ok := c.solve(x)
		if !ok {
			return nil, false
		}
		if b := (bound{at, c.relation == logic.OpLess, s.model.value(at.term())}); c.factor(x).Sign() < 0 {
			lower = append(lower, b)
		} else {
			upper = append(upper, b)
		}
	}
	if lower == nil || upper == nil {
		return nil, true
	}
	best := slices.MaxFunc(lower, func(a, b bound) int {
		return cmp.Or(a.value.Cmp(b.value), truthValue(a.strict).Cmp(truthValue(b.strict)))
	})
	if !x.Sort().Accepts(best.term().Sort()) || x.Sort() == logic.Int && best.strict {
		return nil, false
	}
	order := func(a, b bound, strict bool) {
		c := constraint{a.plus(minusOne, b.linear), logic.OpAtMost}
		if strict {
			c.relation = logic.OpLess
		}
		resolvents = append(resolvents, c.formula())
	}
	for _, b := range lower {
		order(b, best, b.strict && !best.strict)
	}
	for _, b := range upper {
		order(best, b, b.strict || best.strict)
	}
	return resolvents, true
}

// closed adds to a cube what the tracked relations are not true of: first single lists of its witnesses, and then all other values.
func (s *solver) closed(c cube) cube {
	const mostLists = 8
	variables := logic.Refs(c.variables())
	for _, relation := range s.tracked {
		if s.cell(key{symbol: relation}, 0, 1).definition != nil {
			continue
		}
		params := witnesses(relation.Params)
		held, listed := []entry{}, logic.Never
		for _, l := range c {
			if l.Symbol() == relation {
				held, listed = append(held, s.model.entry(l)), logic.Or(listed, logic.AllEqual(logic.Refs(params), l.Args()))
			}
		}
		lists := [][]*logic.Expr{nil}
		for _, p := range params {
			var longer [][]*logic.Expr
			for _, list := range lists {
				for _, x := range variables {
					if x.Sort() == p.Sort && !slices.Contains(list, x) && len(longer) < mostLists {
						longer = append(longer, append(slices.Clip(list), x))
					}
				}
			}
			lists = longer
		}
		for _, list := range lists {
			if atom := logic.Ref(relation, list...); !slices.Contains(held, s.model.entry(atom)) {
				c = with(c, logic.Not(atom))
			}
		}
		if only := logic.Forall(params, logic.Implies(logic.Ref(relation, logic.Refs(params)...), listed)); only != logic.True {
			c = with(c, only)
		}
	}
	return c
}

// renamed gives the witnesses of a cube the names of the parameters for which they stand. No solver uses those for its own.
func (s *solver) renamed(c cube) cube {
	s.standIns = 0
	var from []*logic.Symbol
	var to []*logic.Expr
	rename := func(x *logic.Symbol, name string) {
		if x == nil || x.Kind != logic.Witness && !s.isCopy[x] || slices.Contains(from, x) {
			return
		}
		l := label{name, x.Sort, 0}
		for ; slices.Contains(to, s.witness(l)); l.number++ {
		}
		from, to = append(from, x), append(to, s.witness(l))
	}
	if !c.holdsData() {
		return c
	}
	for e := range logic.Subexprs(c...) {
		for i, arg := range e.Args() {
			if unknown(e.Symbol()) && !slices.Contains([]string{"", "_"}, e.Symbol().Params[i].Name) {
				rename(arg.Symbol(), e.Symbol().Params[i].Name)
			}
		}
	}
	for _, x := range logic.Symbols(c...) {
		rename(x, "x")
	}
	for i, l := range c {
		c[i] = logic.Put(l, from, to)
	}
	return c
}

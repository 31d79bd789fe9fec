package system

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A ranking is a guess at where a least fixpoint holds, and why.
type ranking struct {
	exit    *logic.Expr // the disjuncts of its body that do not come back to it
	leaving *logic.Expr // what they need
	local   *logic.Expr // what its body needs of this state alone, as `until` does
	region  *logic.Expr // where the terms fall, in dictionary order, until it is left
	terms   formulas

	stated *spec.Measure // the user's first, or nil
	won    []place
	lost   bool // some state may be outside the region
}

// A ranker finds rankings, and remembers them.
type ranker struct {
	solver    *smt.Session
	laws      formulas
	given     *spec.Measure // the only one to use, or nil
	level     level
	claimsAll bool // it claims the states that it has not ranked too, so that the proof fails at a step from one
	known     map[*logic.Expr]*ranking
	cut       bool // Z3 has had too little work for a question
}

// A level is how hard a ranker tries. Each costs several times as much as the one before, unless that has ranked all states.
type level uint8

const (
	byControl level = iota // it tells states apart by their control states
	byData                 // and by what their guards compare
	nesting                // and it puts one measure inside another
)

func newRanker(solver *smt.Session, laws formulas, level level) *ranker {
	return &ranker{solver: solver, laws: laws, level: level, known: map[*logic.Expr]*ranking{}}
}

const (
	maxCells   = 200  // each round asks about each cell, and may rank only one
	fewEvents  = 16   // with no more, every cell is tried for each layer
	maxQueries = 1500 // for one fixpoint, which takes a second or two
)

// A cell is the states in which some terms have given values.
type cell struct {
	values  map[*logic.Expr]*logic.Expr
	formula *logic.Expr
	given   *logic.Expr   // all that is known in it
	enabled []*spec.Event // those that may be; nil until it is asked for
}

// A place is a cell with the measure that it has.
type place struct {
	*cell
	terms   formulas
	helpful *helpful // nil if each step from it lowers the measure
}

func (l lookahead) ranking(mu *logic.Expr) *ranking {
	r := l.ranker.known[mu]
	if r == nil {
		r = l.rank(mu)
		l.ranker.known[mu] = r
	}
	if r.lost && l.ranker.claimsAll {
		last := formulas{logic.Integer(int64(len(r.won)))}
		if r.stated != nil {
			last = append(last, r.stated.Terms...)
		}
		r.region, r.terms, r.lost = r.local, measureOf(append(r.won, place{cell: &cell{formula: logic.True}, terms: last})), false
	}
	return r
}

// rank works outwards from the fixpoint's way out, in ever finer cells.
func (l lookahead) rank(mu *logic.Expr) *ranking {
	nu, ahead := logic.Not(mu), l.at(max(l.effort, lookingAhead))
	stays := slices.DeleteFunc(logic.Operands(logic.OpAnd, nu.Arg(0)), func(e *logic.Expr) bool { return !e.Closed() })
	r := &ranking{exit: logic.Not(logic.And(stays...)), stated: l.ranker.given}
	r.leaving, r.local = ahead.needs(r.exit), l.at(byInvariants).supposing(mu, logic.True).needs(logic.Not(logic.Unfold(nu)))
	if r.stated != nil {
		r.region, r.terms = r.local, r.stated.Terms
		return r
	}
	g, measureTerms := &guess{lookahead: ahead, mu: mu, r: r, answers: map[*logic.Expr]bool{}, bounds: map[*logic.Expr]*logic.Expr{}}, measureTermsFor(l.System, mu)
	var measures []formulas
	for i, m := range measureTerms.stated {
		r.stated, measures = cmp.Or(r.stated, &measureTerms.stated[i]), append(measures, m.Terms)
	}
	g.plain = logic.And(slices.DeleteFunc(logic.Operands(logic.OpAnd, l.invariant), alternates)...)
	cells := []*cell{{formula: logic.True, given: logic.And(g.plain, r.local)}}
	stage := func(by formulas, depth int) {
		for _, term := range by {
			cells = g.split(cells, term)
		}
		r.won = append(r.won, g.layers(cells, aim{among(cellsOf(r.won)), logic.True, logic.True}, len(r.won), measures, depth)...)
		cells = without(cells, r.won)
	}
	stage(nil, 1)
	for _, term := range measureTerms.numbers {
		if len(cells) > 0 && g.mayFall(term) {
			measures = append(measures, formulas{term})
		}
	}
	stage(measureTerms.controls, 1)
	for _, m := range l.System.Machines {
		if m.Unborn != nil && len(cells) > 0 {
			stage(formulas{logic.Ref(m.Control.Value, logic.Ref(m.Unborn))}, 1)
		}
	}
	if l.ranker.level == nesting {
		stage(nil, 2)
	}
	if l.ranker.level >= byData {
		stage(measureTerms.conditions, 1)
	}
	if l.ranker.level == nesting {
		stage(nil, 2)
	}
	r.region, r.terms, r.lost = r.local, measureOf(r.won), len(cells) > 0
	if r.lost {
		r.region = logic.And(r.local, among(cellsOf(r.won)))
	}
	return r
}

// A guess is the search for one ranking.
type guess struct {
	lookahead
	mu      *logic.Expr
	r       *ranking
	plain   *logic.Expr // the invariants, but for those with which Z3 is slow to find that something is possible
	answers map[*logic.Expr]bool
	bounds  map[*logic.Expr]*logic.Expr // one for each term, so that questions come up again
}

// An aim is what counts as coming nearer, inside the measures that have been chosen so far.
type aim struct {
	lower  *logic.Expr // after the step: one of them has fallen
	level  *logic.Expr // after the step: none of them has risen
	pinned *logic.Expr // before it: their bounds are their values
}

// layers ranks as many of the cells as it can. A layer is the cells from which the body of the fixpoint leads
// to the layers before. If there is none, it is the largest group of cells in which some measure falls.
func (g *guess) layers(cells []*cell, a aim, first int, measures []formulas, depth int) (won []place) {
	for since := 0; len(cells) > 0 && len(g.answers) < maxQueries; {
		nearer := a
		nearer.lower = logic.Or(a.lower, logic.And(a.level, among(cellsOf(won))))
		ahead, body := g.supposing(g.mu, logic.Or(g.r.leaving, logic.And(g.r.local, nearer.lower))), logic.Not(logic.Unfold(logic.Not(g.mu)))
		last, layer := cellsOf(won[since:]), []place(nil)
		since = len(won)
		try := func(c *cell, ahead lookahead) {
			failing := c.read(logic.Not(ahead.needs(body)))
			if failing.Has(logic.Witnessed) {
				failing = logic.And(failing, a.pinned)
			}
			if g.impossible(c.given, failing) {
				layer = append(layer, place{cell: c})
			}
		}
		// Mostly only a cell with a step into the last layer can be new, and a long chain then takes few reads.
		for _, c := range cells {
			leads := func(event *spec.Event) bool { return c.read(g.after(event, among(last))) != logic.Never }
			if len(g.System.Events) > fewEvents && last != nil && slices.ContainsFunc(g.enabledIn(c), leads) {
				own := ahead
				own.events, own.known = c.enabled, map[*logic.Expr]*logic.Expr{}
				try(c, own)
			}
		}
		if layer == nil {
			for _, c := range cells {
				try(c, ahead)
			}
		}
		if layer == nil {
			layer = g.helped(cells, nearer, false)
		}
		for i := 0; layer == nil && depth > 0 && i < len(measures); i++ {
			layer = g.loop(cells, nearer, measures[i], slices.Delete(slices.Clone(measures), i, i+1), depth-1)
		}
		if layer == nil {
			layer = g.helped(cells, nearer, true)
		}
		if layer == nil {
			break
		}
		won, cells = append(won, prefixed(layer, formulas{logic.Integer(int64(first + len(won)))})...), without(cells, layer)
	}
	return won
}

// loop ranks the largest group of the cells that no run stays in unless the measure falls again and again.
func (g *guess) loop(cells []*cell, a aim, measure formulas, others []formulas, depth int) []place {
	var bounds formulas
	for i, term := range measure {
		g.bounds[term] = cmp.Or(g.bounds[term], newBound(i))
		bounds = append(bounds, g.bounds[term])
	}
	for {
		won := g.layers(cells, aim{
			lower:  logic.Or(a.lower, logic.And(a.level, among(cells), falls(measure, bounds))),
			level:  logic.And(a.level, atMost(measure, bounds)),
			pinned: logic.And(a.pinned, logic.AllEqual(measure, bounds)),
		}, 0, others, depth)
		if len(won) == len(cells) || won == nil {
			return prefixed(won, measure)
		}
		cells = cellsOf(won)
	}
}

func (g *guess) enabledIn(c *cell) []*spec.Event {
	if c.enabled == nil {
		c.enabled = slices.DeleteFunc(slices.Clone(g.System.Events), func(e *spec.Event) bool { return c.read(g.effectOf(e).enabled) == logic.Never })
	}
	return c.enabled
}

// mayFall reports whether some step may lower a term that is at least 0.
func (g *guess) mayFall(term *logic.Expr) bool {
	bound := newBound(0)
	stays := g.needs(logic.Next(logic.Not(falls(formulas{term}, formulas{bound}))))
	return !g.impossible(g.plain, logic.And(logic.Equal(term, bound), logic.Not(stays)))
}

// impossible reports whether Z3 shows that the two cannot both hold.
func (g *guess) impossible(given, condition *logic.Expr) bool {
	if condition == logic.True || condition == logic.Never {
		return condition == logic.Never
	}
	both := logic.And(given, condition)
	if _, asked := g.answers[both]; !asked {
		never, err := g.ranker.solver.Contradictory(g.ctx, with(g.ranker.laws, given, condition))
		g.answers[both], g.ranker.cut = never, g.ranker.cut || errors.Is(err, smt.ErrWork)
	}
	if err := g.ctx.Err(); err != nil {
		bailout.With(err)
	}
	return g.answers[both]
}

// excluded reports whether an invariant that is not plain rules out a cell, of which it has just been said that nothing is so.
func (g *guess) excluded(c *cell, is *logic.Expr) bool {
	return is.Op() == logic.OpForall && g.impossible(g.invariant, logic.And(g.r.local, c.formula))
}

// alternates reports whether a formula says that for all of something, something exists.
func alternates(e *logic.Expr) bool {
	for e.Op() == logic.OpForall && e.Arg(0).Op() == logic.OpForall {
		e = e.Arg(0)
	}
	return e.Op() == logic.OpForall && e.Arg(0).Has(logic.Quantifies)
}

// split tells the states of each cell apart by a condition or a term of an enumerated sort, unless that makes too many.
func (g *guess) split(cells []*cell, term *logic.Expr) (finer []*cell) {
	values := formulas{logic.True, logic.Never}
	if term.Sort() != logic.Bool {
		values = logic.Refs(term.Sort().Members)
	}
	for _, c := range cells {
		var parts []*cell
		for _, value := range values {
			is := logic.Equal(term, value)
			part := &cell{values: map[*logic.Expr]*logic.Expr{term: value}, formula: logic.And(c.formula, is)}
			if known := part.read(c.given); known != logic.Never && !g.excluded(part, is) &&
				(known == logic.True && term.Sort() != logic.Bool || !g.impossible(c.given, is)) {
				maps.Copy(part.values, c.values)
				part.given, parts = logic.And(known, is), append(parts, part)
			}
		}
		if len(parts) == 1 {
			parts[0].formula = c.formula
		}
		if finer = append(finer, parts...); len(finer) > max(maxCells, len(values)) {
			return cells
		}
	}
	return finer
}

// read puts the cell's values into a formula, which often settles it.
func (c *cell) read(formula *logic.Expr) *logic.Expr {
	return logic.Replace(formula, func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
		if value := c.values[e]; value != nil {
			return value
		}
		return logic.Rebuild(e, args)
	})
}

func among(cells []*cell) *logic.Expr {
	some := logic.Never
	for _, c := range cells {
		some = logic.Or(some, c.formula)
	}
	return some
}

func cellsOf(places []place) (cells []*cell) {
	for _, p := range places {
		cells = append(cells, p.cell)
	}
	return cells
}

func without(cells []*cell, places []place) []*cell {
	gone := cellsOf(places)
	return slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return slices.Contains(gone, c) })
}

func prefixed(places []place, terms formulas) []place {
	for i := range places {
		places[i].terms = with(terms, places[i].terms...)
	}
	return places
}

// measureOf joins the measures of some cells into one, without the terms that never change. The last cell is taken to be all the rest.
func measureOf(places []place) (terms formulas) {
	for i := 0; slices.ContainsFunc(places, func(p place) bool { return i < len(p.terms) }); i++ {
		var joined *logic.Expr
		for _, p := range slices.Backward(places) {
			// A cell with a shorter measure is never compared by this term, but while a fair event is awaited it must not rise.
			if term := append(slices.Clip(p.terms), logic.Integer(0))[min(i, len(p.terms))]; i < len(p.terms) || p.helpful != nil {
				joined = logic.Ite(p.formula, term, cmp.Or(joined, term))
			}
		}
		if !joined.Rigid() {
			terms = append(terms, joined)
		}
	}
	return terms
}

package fallback

import (
	"errors"
	"math/big"
	"slices"
	"strconv"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
)

// maxNumerals bounds the numbers of a goal that are tried as values, with their neighbours.
const maxNumerals = 8

// A problem is a goal and its laws, with what they speak of.
type problem struct {
	goal *logic.Expr
	laws []*logic.Expr

	modal     bool
	readsPast bool // a formula reads the state before a step
	numeric   bool // some number is free to choose
	counts    bool // there is an opaque sort, or an action with arguments

	actions  []*logic.Symbol
	most     map[*logic.Symbol]int // how often one step is asked to hold an action
	numerals []*logic.Expr
	texts    map[*logic.Sort][]*logic.Expr
}

func newProblem(goal *logic.Expr, laws []logic.Law) (*problem, error) {
	var cores []*logic.Expr
	for _, law := range append([]logic.Law{{Formula: goal}}, laws...) {
		core, err := logic.Translate(law.Formula)
		if err != nil {
			return nil, err
		}
		if core.Has(logic.Schematic) {
			return nil, errors.New("a formula with parameters has no models")
		}
		cores = append(cores, core)
	}
	p := &problem{
		goal: cores[0], laws: cores[1:], modal: cores[0].Has(logic.Modal),
		most: map[*logic.Symbol]int{}, texts: map[*logic.Sort][]*logic.Expr{},
	}
	for e := range logic.Subexprs(cores...) {
		p.note(e)
	}
	return p, nil
}

func (p *problem) note(e *logic.Expr) {
	switch e.Op() {
	case logic.OpNumber:
		if len(p.numerals) < maxNumerals {
			p.numerals = append(p.numerals, e)
		}
	case logic.OpText:
		p.texts[e.Sort()] = append(p.texts[e.Sort()], e)
	case logic.OpRef, logic.OpOld, logic.OpBound:
		p.numeric = p.numeric || e.Sort().Numeric()
		p.counts = p.counts || e.Sort().Kind == logic.Opaque
		p.readsPast = p.readsPast || e.Op() == logic.OpOld
	case logic.OpContains, logic.OpExactly:
		p.readsPast = p.readsPast || e.Has(logic.ReadsState)
		times := map[*logic.Symbol]int{}
		for _, action := range e.Args() {
			s := action.Symbol()
			times[s]++
			if p.most[s] == 0 {
				p.actions = append(p.actions, s)
			}
			p.most[s] = max(p.most[s], times[s])
			p.counts = p.counts || len(s.Params) > 0
			p.numeric = p.numeric || slices.ContainsFunc(s.Params, func(param logic.Param) bool { return param.Sort.Numeric() })
		}
	}
}

// pool returns the values of a sort that a round tries, plainest first.
func (p *problem) pool(sort *logic.Sort, s size) (values []*logic.Expr) {
	switch {
	case sort.Finite():
		return sort.Values()
	case sort == logic.Date || sort == logic.Time:
		return p.dates(sort, s)
	case sort.Kind == logic.Opaque:
		values = slices.Clone(p.texts[sort])
		for i := 1; len(values) < len(p.texts[sort])+s.copies-min(len(p.texts[sort]), 1); i++ {
			if text := logic.Text(sort, sort.Name+strconv.Itoa(i)); !slices.Contains(values, text) {
				values = append(values, text)
			}
		}
		return values
	}
	add := func(n *big.Rat) {
		if v := logic.Number(n); sort.Accepts(v.Sort()) && !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	for n := range int64(s.radius) + 1 {
		add(big.NewRat(n, 1))
		add(big.NewRat(-n, 1))
	}
	for _, numeral := range append([]*logic.Expr{logic.Integer(0), logic.Integer(1)}, p.numerals...) {
		for _, offset := range []*big.Rat{new(big.Rat), big.NewRat(1, 1), big.NewRat(-1, 1), big.NewRat(1, 2), big.NewRat(-1, 2)} {
			add(offset.Add(offset, numeral.Number()))
		}
	}
	return values
}

// dates is pool for days and instants: the numbers that a round tries, as days or seconds after a usual day.
func (p *problem) dates(sort *logic.Sort, s size) (values []*logic.Expr) {
	origin, numbers := big.NewRat(calendar.UsualDay, 1), p.pool(logic.NewParam("", sort).Sort, s)
	if sort == logic.Time {
		origin.SetInt64(calendar.UsualDay*calendar.Day + 9*3600)
	}
	for _, n := range numbers {
		if n.Number().Cmp(new(big.Rat).Quo(origin, big.NewRat(2, 1))) < 0 { // else it is a date already
			n = logic.Number(new(big.Rat).Add(origin, n.Number()))
		}
		if !slices.Contains(values, n) {
			values = append(values, n)
		}
	}
	return values
}

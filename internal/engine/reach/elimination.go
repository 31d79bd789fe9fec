package reach

import (
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// Nearly all that the theory is asked is a few linear comparisons. Fourier–Motzkin elimination settles
// those far sooner than a query to Z3, which can also branch for ever over days and seconds together.

// A row compares a sum of multiples of columns, and a constant, with zero.
type row struct {
	terms    []multiple // by column
	constant int64
	relation logic.Op
	literal  *logic.Expr // from which it comes
	from     []*row      // or else these; with neither, it is an axiom or a case
	cut      bool        // it follows from them only for whole numbers
}

type multiple struct {
	*column
	factor int64
}

// A column is a term that is not a sum.
type column struct {
	id     int
	term   *logic.Expr
	whole  bool
	axioms []*row
	args   []*column // those in its arguments
}

// errTooHard is the bailout of an elimination that would overflow, or grow too large.
var errTooHard = errors.New("too hard for elimination")

func (r *row) factor(x *column) int64 {
	for _, t := range r.terms {
		if t.column == x {
			return t.factor
		}
	}
	return 0
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// combined returns j·a + k·b.
func combined(j, a, k, b int64) int64 {
	if math.Abs(float64(j)*float64(a))+math.Abs(float64(k)*float64(b)) > 1<<61 {
		bailout.With(errTooHard)
	}
	return j*a + k*b
}

// cancel adds to a positive multiple of r the multiple of other that rids it of x.
func (r *row) cancel(x *column, other *row) *row {
	j, k := other.factor(x), -r.factor(x)
	if j < 0 {
		j, k = -j, -k
	}
	g := gcd(j, k)
	j, k = j/g, k/g
	sum := &row{constant: combined(j, r.constant, k, other.constant), relation: r.relation, from: []*row{r, other}}
	if other.relation == logic.OpLess {
		sum.relation = logic.OpLess
	}
	for a, b := r.terms, other.terms; len(a)+len(b) > 0; {
		var p, q multiple
		takeA, takeB := len(b) == 0 || len(a) > 0 && a[0].id <= b[0].id, len(a) == 0 || len(b) > 0 && b[0].id <= a[0].id
		if takeB {
			q, p.column, b = b[0], b[0].column, b[1:]
		}
		if takeA {
			p, a = a[0], a[1:]
		}
		if p.factor = combined(j, p.factor, k, q.factor); p.factor != 0 {
			sum.terms = append(sum.terms, p)
		}
	}
	return sum.reduced()
}

// reduced divides a new row by what its numbers have in common, and rounds its constant if its columns are whole.
func (r *row) reduced() *row {
	g, whole := int64(0), true
	for _, t := range r.terms {
		g, whole = gcd(g, t.factor), whole && t.whole
	}
	switch inequality := r.relation == logic.OpLess || r.relation == logic.OpAtMost; {
	case g == 0:
		return r
	case whole && inequality:
		if r.relation == logic.OpLess {
			r.constant, r.relation, r.cut = r.constant+1, logic.OpAtMost, true
		}
		if excess := r.constant % g; excess != 0 {
			r.constant, r.cut = r.constant+(g-excess)%g, true
		}
	case whole && r.constant%g != 0:
		r.terms = nil // the sum cannot be zero
	default:
		g = gcd(g, r.constant)
	}
	if r.terms != nil {
		r.constant /= g
	}
	for i := range r.terms {
		r.terms[i].factor /= g
	}
	return r
}

func (r *row) constraint() constraint {
	c := constraint{constant(big.NewRat(r.constant, 1)), r.relation}
	for _, t := range r.terms {
		c.monomials = append(c.monomials, monomial{t.term, big.NewRat(t.factor, 1)})
	}
	return c
}

// An elimination takes one column after another out of some rows.
type elimination struct {
	rows    []*row
	stages  []stage
	refuted *row
}

// A stage is a column, and the rows that held it when it was taken out.
type stage struct {
	*column
	rows []*row
}

func eliminate(rows []*row) *elimination {
	const mostRows = 2000
	e := new(elimination)
	for _, r := range rows {
		e.add(r)
	}
	for len(e.rows) > 0 && e.refuted == nil {
		x, equation := e.pivot()
		var holding []*row
		e.rows = slices.DeleteFunc(e.rows, func(r *row) bool {
			if r.factor(x) != 0 {
				holding = append(holding, r)
			}
			return r.factor(x) != 0
		})
		e.stages = append(e.stages, stage{x, holding})
		for i, r := range holding {
			if equation != nil && r != equation {
				e.add(r.cancel(x, equation))
			}
			for _, other := range holding[:i] {
				if equation == nil && r.relation != logic.OpNotEqual && other.relation != logic.OpNotEqual && (r.factor(x) < 0) != (other.factor(x) < 0) {
					e.add(r.cancel(x, other))
				}
			}
			if len(e.rows) > mostRows {
				bailout.With(errTooHard)
			}
		}
	}
	return e
}

// add keeps a row, unless another says more.
func (e *elimination) add(r *row) {
	if r.terms == nil {
		if e.refuted == nil && !r.constraint().holdsOf(big.NewRat(r.constant, 1)) {
			e.refuted = r
		}
		return
	}
	for i, other := range e.rows {
		switch {
		case r.relation == logic.OpEqual || r.relation == logic.OpNotEqual:
		case other.relation == logic.OpEqual || other.relation == logic.OpNotEqual || !slices.Equal(other.terms, r.terms):
		case r.constant > other.constant || r.constant == other.constant && r.relation == logic.OpLess:
			e.rows[i] = r
			return
		default:
			return
		}
	}
	e.rows = append(e.rows, r)
}

// pivot chooses the next column: one that an equation gives, else the one with the fewest pairs of bounds. Whole numbers go last.
func (e *elimination) pivot() (best *column, equation *row) {
	var fallback *row
	for _, r := range e.rows {
		if r.relation != logic.OpEqual {
			continue
		}
		if i := slices.IndexFunc(r.terms, func(t multiple) bool { return !t.whole }); i >= 0 {
			return r.terms[i].column, r
		}
		if i := slices.IndexFunc(r.terms, func(t multiple) bool { return t.factor == 1 || t.factor == -1 }); i >= 0 {
			return r.terms[i].column, r
		}
		fallback = r
	}
	if fallback != nil {
		return fallback.terms[0].column, fallback
	}
	type count struct {
		*column
		bounds [2]int
	}
	var counts []count
	for _, r := range e.rows {
		for _, t := range r.terms {
			i := slices.IndexFunc(counts, func(c count) bool { return c.column == t.column })
			if i < 0 {
				i, counts = len(counts), append(counts, count{column: t.column})
			}
			counts[i].bounds[uint64(t.factor)>>63]++
		}
	}
	least := math.MaxInt
	for _, c := range counts {
		price := c.bounds[0] * c.bounds[1]
		if c.whole {
			price += math.MaxInt32
		}
		if price <= least {
			best, least = c.column, price
		}
	}
	return best, nil
}

// values gives each column, the last first, the plainest value that its rows allow. If there is
// none, it returns the row that only asks for two numbers to differ and is in the way, or nil.
func (e *elimination) values() (values map[*column]*big.Rat, obstacle *row) {
	values = map[*column]*big.Rat{}
	for _, at := range slices.Backward(e.stages) {
		var within interval
		for _, r := range at.rows {
			rest := big.NewRat(r.constant, 1)
			for _, t := range r.terms {
				if t.column != at.column && values[t.column] == nil {
					values[t.column] = zero
				} else if t.column != at.column {
					rest = add(rest, multiply(big.NewRat(t.factor, 1), values[t.column]))
				}
			}
			k := r.factor(at.column)
			within.restrict(multiply(big.NewRat(-1, k), rest), r.relation, k < 0)
			if r.relation == logic.OpNotEqual {
				obstacle = r
			}
		}
		if values[at.column] = within.plainest(at.whole); values[at.column] == nil {
			return nil, obstacle
		}
		obstacle = nil
	}
	return values, nil
}

// An interval is the numbers between two ends, either of which may be nil, less some.
type interval struct {
	low, high *big.Rat
	except    []*big.Rat
}

func (v *interval) restrict(bound *big.Rat, relation logic.Op, below bool) {
	if relation == logic.OpLess || relation == logic.OpNotEqual {
		v.except = append(v.except, bound)
	}
	if relation == logic.OpNotEqual {
		return
	}
	if (below || relation == logic.OpEqual) && (v.low == nil || v.low.Cmp(bound) < 0) {
		v.low = bound
	}
	if (!below || relation == logic.OpEqual) && (v.high == nil || v.high.Cmp(bound) > 0) {
		v.high = bound
	}
}

func (v *interval) has(n *big.Rat) bool {
	return (v.low == nil || v.low.Cmp(n) <= 0) && (v.high == nil || n.Cmp(v.high) <= 0) &&
		!slices.ContainsFunc(v.except, func(other *big.Rat) bool { return other.Cmp(n) == 0 })
}

// plainest returns the whole number nearest to zero, or else a fraction if that is allowed, or else nil.
func (v *interval) plainest(whole bool) *big.Rat {
	from := zero
	if v.low != nil && v.low.Sign() > 0 {
		from = floor(v.low)
	} else if v.high != nil && v.high.Sign() < 0 {
		from = floor(v.high)
	}
	for distance := range int64(len(v.except) + 2) {
		for _, sign := range []int64{1, -1} {
			if n := add(from, big.NewRat(sign*distance, 1)); v.has(n) {
				return n
			}
		}
	}
	for n, tries := v.high, 0; !whole && tries < len(v.except)+2; tries++ {
		if n = multiply(big.NewRat(1, 2), add(v.low, n)); v.has(n) {
			return n
		}
	}
	return nil
}

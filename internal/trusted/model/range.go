package model

import (
	"iter"
	"math"
	"slices"

	"github.com/clprove/clprove/logic"
)

const (
	// widestRange bounds the values of a quantifier that are tried one by one.
	widestRange = 1000
	// far bounds the finite ends of an interval, so that sums of them are exact.
	far = 1 << 40
	// rangeWork bounds the parts of a formula that are looked at for a range.
	rangeWork = 2000
)

// An interval holds the whole numbers between its ends, which may be infinite.
type interval struct{ least, most float64 }

var allNumbers = interval{math.Inf(-1), math.Inf(1)}

func (a interval) plus(b interval) interval  { return interval{a.least + b.least, a.most + b.most} }
func (a interval) minus(b interval) interval { return interval{a.least - b.most, a.most - b.least} }

// widened returns an interval around a whose ends are not too far.
func (a interval) widened() interval {
	if a.least < -far {
		a.least = allNumbers.least
	}
	if a.most > far {
		a.most = allNumbers.most
	}
	return interval{min(a.least, far), max(a.most, -far)}
}

// A box has an interval for the variable of each open quantifier, innermost first. The nil box is empty.
type box []interval

// A ranger finds the numbers outside which the body of a quantifier is certainly true.
type ranger struct {
	*Reader
	at   reading // the quantifier
	work int
}

// inRange returns the values for which the body of a quantifier over Int may be false, if its comparisons leave few.
func (r *Reader) inRange(at reading) (iter.Seq[*logic.Expr], bool) {
	if at.expr.Head().Sort != logic.Int {
		return nil, false
	}
	b := (&ranger{r, at, rangeWork}).narrow(at.expr.Arg(0), false, box{allNumbers})
	return func(yield func(*logic.Expr) bool) {
		if b != nil {
			for n := b[0].least; n <= b[0].most && yield(logic.Integer(int64(n))); n++ {
			}
		}
	}, b == nil || b[0].most-b[0].least < widestRange
}

// narrow returns a box that holds all the points of b at which a formula has the wanted value.
func (g *ranger) narrow(e *logic.Expr, wanted bool, b box) box {
	if g.work--; b == nil || g.work < 0 || e.Closed() {
		return b
	}
	switch op := e.Op(); {
	case op == logic.OpNot:
		return g.narrow(e.Arg(0), !wanted, b)
	case op == logic.OpAnd && wanted:
		parts := logic.Operands(logic.OpAnd, e)
		for _, part := range parts {
			b = g.narrow(part, true, b)
		}
		for i := len(parts) - 2; i >= 0 && len(b) > 1; i-- { // the last bound of i < j < n is one of i too
			b = g.narrow(parts[i], true, b)
		}
	case op == logic.OpAnd:
		return hull(g.narrow(e.Arg(0), false, b), g.narrow(e.Arg(1), false, b))
	case op == logic.OpForall && !wanted:
		if b = g.narrow(e.Arg(0), false, slices.Concat(box{allNumbers}, b)); b != nil {
			return b[1:]
		}
	case (op == logic.OpLess || op == logic.OpEqual && wanted) && e.Arg(0).Sort() == logic.Int && e.Arg(1).Sort() == logic.Int && reads(e, len(b)):
		var difference interval
		if op == logic.OpLess && wanted {
			difference = interval{allNumbers.least, -1}
		} else if op == logic.OpLess {
			difference.most = allNumbers.most
		}
		x, y := g.interval(e.Arg(0), b), g.interval(e.Arg(1), b)
		return g.confine(e.Arg(1), x.minus(difference), g.confine(e.Arg(0), y.plus(difference), b))
	}
	return b
}

func hull(a, b box) box {
	if a == nil || b == nil {
		return slices.Concat(a, b)
	}
	both := make(box, len(a))
	for i := range a {
		both[i] = interval{min(a[i].least, b[i].least), max(a[i].most, b[i].most)}
	}
	return both
}

// reads reports whether e may read one of the n innermost variables.
func reads(e *logic.Expr, n int) bool {
	switch size, _ := e.Extent(); {
	case e.Closed():
		return false
	case e.Op() == logic.OpBound:
		return e.Head().Index < n
	case e.Op().Binds() || size > rangeWork:
		return true
	}
	return slices.ContainsFunc(e.Args(), func(arg *logic.Expr) bool { return reads(arg, n) })
}

// interval holds the values that an Int term has in a box.
func (g *ranger) interval(e *logic.Expr, b box) interval {
	switch g.work--; {
	case g.work < 0:
	case !reads(e, len(b)):
		inner := g.at.scope
		for range b {
			inner = &scope{outer: inner}
		}
		if v, err := g.read(reading{e, inner, g.at.before}); err == nil && v.number != nil {
			n, _ := v.number.Num().Float64()
			return interval{n, n}.widened()
		}
	case e.Op() == logic.OpBound:
		return b[e.Head().Index]
	case e.Op() == logic.OpAdd:
		return g.interval(e.Arg(0), b).plus(g.interval(e.Arg(1), b)).widened()
	case e.Op() == logic.OpSub:
		return g.interval(e.Arg(0), b).minus(g.interval(e.Arg(1), b)).widened()
	}
	return allNumbers
}

// confine returns a box that holds all the points of b at which an Int term lies in an interval.
func (g *ranger) confine(e *logic.Expr, to interval, b box) box {
	switch to = to.widened(); {
	case b == nil || g.work < 0 || !reads(e, len(b)):
	case e.Op() == logic.OpBound:
		b = slices.Clone(b)
		v := &b[e.Head().Index]
		if *v = (interval{max(v.least, to.least), min(v.most, to.most)}); v.least > v.most {
			return nil
		}
	case e.Op() == logic.OpAdd:
		x, y := g.interval(e.Arg(0), b), g.interval(e.Arg(1), b)
		return g.confine(e.Arg(1), to.minus(x), g.confine(e.Arg(0), to.minus(y), b))
	case e.Op() == logic.OpSub:
		x, y := g.interval(e.Arg(0), b), g.interval(e.Arg(1), b)
		return g.confine(e.Arg(1), x.minus(to), g.confine(e.Arg(0), to.plus(y), b))
	}
	return b
}

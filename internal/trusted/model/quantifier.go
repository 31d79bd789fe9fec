package model

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

var errUnguarded = &Undefined{"a quantifier ranges over all numbers, with no action or equation that says which to try"}

// A generic value stands for every value of an infinite sort but those it has met.
// It meets a value by being compared with it, and is then taken to differ from
// it. All else that is asked of it is undefined. So what holds of the generic value
// holds of all the values that it has not met, and only the rest need be tried.
type generic struct {
	name   *logic.Expr
	met    []*logic.Expr
	hasMet map[*logic.Expr]bool
}

type genericKey struct {
	depth int
	sort  *logic.Sort
}

func isGeneric(v value) bool { return v.written != nil && v.written.Has(logic.Witnessed) }

func (s *generic) meet(v *logic.Expr) {
	if s.hasMet == nil {
		s.hasMet = map[*logic.Expr]bool{}
	}
	if !s.hasMet[v] && s.name.Sort().Accepts(v.Sort()) {
		s.hasMet[v] = true
		s.met = append(s.met, v)
	}
}

func (r *Reader) equal(x, y value) (bool, error) {
	if x.number != nil && y.number != nil {
		return compare(x.number, y.number) == 0, nil
	}
	if x.written == y.written {
		return true, nil
	}
	if x.written != nil && x.written.Sort().Key != nil {
		return r.alike(x, y)
	}
	// Of two generic values, the later meets the earlier.
	for _, s := range slices.Backward(r.generics) {
		if s.name == y.written {
			x, y = y, x
		}
		if s.name == x.written {
			if isGeneric(y) && !s.name.Sort().Accepts(y.written.Sort()) {
				return false, errUnguarded // a Real that may be whole or not
			}
			s.meet(y.expr())
			break
		}
	}
	return false, nil
}

// instances yields enough values to settle a quantifier. Each
// must be wholly evaluated before the next is asked for. Samples are tried as
// well if stuck reports that the generic value was not enough.
func (r *Reader) instances(all *logic.Expr, stuck func() bool) iter.Seq[*logic.Expr] {
	return func(yield func(*logic.Expr) bool) {
		sort := all.Head().Sort
		values, complete := values.Cases(all)
		if !complete {
			values, complete = r.domain(sort)
		}
		if !complete {
			s := r.newGeneric(sort)
			r.generics = append(r.generics, s)
			goOn := yield(s.name)
			r.generics = r.generics[:len(r.generics)-1]
			if !goOn {
				return
			}
			if stuck() {
				for _, sample := range values {
					s.meet(sample)
				}
			}
			values = s.met
		}
		slices.Values(values)(yield)
	}
}

func (r *Reader) domain(sort *logic.Sort) (values []*logic.Expr, complete bool) {
	if sort.Finite() {
		return sort.Values(), true
	}
	return r.World.Domain(sort)
}

func (r *Reader) newGeneric(sort *logic.Sort) *generic {
	key := genericKey{len(r.generics), sort}
	if r.spare == nil {
		r.spare = map[genericKey]*logic.Expr{}
	}
	if r.spare[key] == nil {
		r.spare[key] = logic.Ref(&logic.Symbol{Name: "_", Kind: logic.Witness, Sort: sort})
	}
	return &generic{name: r.spare[key]}
}

func (r *Reader) forall(at reading) (value, error) {
	var undefined error
	values, bounded := r.inRange(at)
	if !bounded {
		values = r.instances(at.expr, func() bool { return undefined != nil })
	}
	for v := range values {
		if err := r.ctx.Err(); err != nil {
			return value{}, err
		}
		holds, err := r.read(reading{at.expr.Arg(0), &scope{outer: at.scope, value: v}, at.before})
		if err == nil && !holds.isTrue() {
			return holds, nil
		}
		undefined = cmp.Or(undefined, err)
	}
	if errors.Is(undefined, errUnguarded) && r.Solver != nil {
		return r.solve(at)
	}
	return truth(true), undefined
}

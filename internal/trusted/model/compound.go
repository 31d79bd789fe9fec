package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// A sequence is a value if it is a [values.Seq] of values. A map is one if its
// translation is a closed lambda that reads nothing of a World.

const (
	maxElements = 1 << 16 // of a sequence, or the range of a sum
	maxCalls    = 5000    // how deep calls nest
)

func isCompoundValue(e *logic.Expr) bool {
	if e.Sort().Kind == logic.Seqs {
		return e.Op() == logic.OpForm && !slices.ContainsFunc(e.Args()[1:], func(element *logic.Expr) bool {
			return !IsValue(element) || !e.Sort().Element.Accepts(element.Sort())
		}) && e == values.Seq(e.Sort().Element, e.Args()[1:]...)
	}
	core, err := closedCore(e)
	return err == nil && core.Op() == logic.OpLambda && core.Rigid() &&
		!core.MentionsFunc(func(s *logic.Symbol) bool {
			return s.Kind != logic.Member && !values.IsUnspecified(s) || s.Sort.Key != nil
		})
}

// entries returns a function that gives those of a map or a sequence. That of a written lambda is read in place.
func (r *Reader) entries(of reading) (func(key *logic.Expr) (value, error), error) {
	of, err := r.spelled(of)
	return func(key *logic.Expr) (value, error) {
		if err := r.ctx.Err(); err != nil {
			return value{}, err
		} else if of.expr.Op() == logic.OpLambda {
			return r.read(reading{of.expr.Arg(0), &scope{outer: of.scope, value: key}, of.before})
		} else if isGeneric(valueOf(key)) {
			return value{}, errUnguarded
		} else if i, within := key.SmallInt(0, len(of.expr.Args())-2); within {
			return valueOf(of.expr.Arg(i + 1)), nil
		}
		return r.lookUp(values.Unspecified(of.expr.Sort().Element), false)
	}, err
}

// spelled returns a lambda for a map, and the value of a sequence.
func (r *Reader) spelled(of reading) (reading, error) {
	if of.expr.Op() == logic.OpLambda {
		return of, nil
	}
	v, err := r.read(of)
	switch {
	case err != nil:
		return of, err
	case isGeneric(v):
		return of, errUnguarded
	case of.expr.Sort().Kind == logic.Seqs:
		return reading{expr: v.written}, nil
	}
	core, err := closedCore(v.written)
	if err == nil && core.Op() != logic.OpLambda {
		err = &Undefined{"a map has no value"}
	}
	return reading{expr: core}, err
}

// compound evaluates a Lambda, a Select, a SeqOf or a Length.
func (r *Reader) compound(at reading) (value, error) {
	switch e := at.expr; e.Op() {
	case logic.OpLambda:
		f := filler{Reader: r, outer: at.scope, filled: map[filling]*logic.Expr{}}
		filled := f.lambda(filling{e, nil, at.before})
		return value{written: filled}, f.err
	case logic.OpLength:
		s, err := r.spelled(at.operand(0))
		return valueOf(logic.Integer(int64(len(s.expr.Args()) - 1))), err
	}
	second, err := r.read(at.operand(1))
	if err != nil {
		return value{}, err
	}
	if at.expr.Op() == logic.OpSelect {
		entry, err := r.entries(at.operand(0))
		if err != nil {
			return value{}, err
		}
		return entry(second.expr())
	}
	list, err := r.between(at.operand(0), valueOf(logic.Integer(0)), second)
	if err != nil || slices.ContainsFunc(list, isGeneric) {
		return value{}, orUnguarded(err)
	}
	return value{written: values.Seq(at.expr.Sort().Element, exprs(list)...)}, nil
}

func orUnguarded(err error) error {
	if err == nil {
		return errUnguarded
	}
	return err
}

func exprs(list []value) []*logic.Expr {
	written := make([]*logic.Expr, len(list))
	for i, v := range list {
		written[i] = v.expr()
	}
	return written
}

// between returns the entries of a map for the keys from one number up to another.
func (r *Reader) between(of reading, from, to value) (list []value, err error) {
	entry, err := r.entries(of)
	if err != nil || from.number == nil || to.number == nil {
		return nil, orUnguarded(err)
	}
	for key := from; compare(key.number, to.number) < 0; key, _ = compute(logic.OpAdd, key.number, logic.Integer(1).Number()) {
		v, err := entry(key.expr())
		if err != nil {
			return nil, err
		}
		if list = append(list, v); len(list) > maxElements {
			return nil, &Undefined{fmt.Sprintf("a sequence or a sum has more than the limit of %d elements", maxElements)}
		}
	}
	return list, nil
}

// alike reports whether two maps or sequences have the same entries.
func (r *Reader) alike(x, y value) (bool, error) {
	if isGeneric(x) || isGeneric(y) {
		return false, errUnguarded
	}
	if x.written.Sort().Kind == logic.Maps {
		core, err := closedCore(values.Alike(x.written, y.written))
		if err != nil {
			return false, err
		}
		same, err := r.read(reading{expr: core})
		return same.isTrue(), err
	}
	xs, ys := x.written.Args()[1:], y.written.Args()[1:]
	for i := range min(len(xs), len(ys)) {
		if same, err := r.equal(valueOf(xs[i]), valueOf(ys[i])); !same {
			return false, err
		}
	}
	return len(xs) == len(ys), nil
}

// call evaluates a defined or a built-in function.
func (r *Reader) call(at reading) (value, error) {
	s := at.expr.Symbol()
	switch values.BuiltinOf(s) {
	case "":
	case values.SizeOf:
		return r.size(at.operand(0))
	default:
		return r.fold(at)
	}
	args, err := r.arguments(at)
	if err != nil {
		return value{}, err
	} else if s.Definition.Value == nil {
		return value{}, &Undefined{fmt.Sprintf("the measure of `%s` does not fall in one of its calls", s.Name)}
	} else if r.calls == maxCalls {
		return value{}, &Undefined{fmt.Sprintf("the calls of `%s` nest deeper than the limit of %d", s.Name, maxCalls)}
	}
	call, body := reading{expr: logic.Ref(s, exprs(args)...)}, reading{expr: s.Definition.Value}
	if got, known := r.called[call.expr]; known {
		return got.value, got.err
	}
	for _, arg := range call.expr.Args() {
		body = reading{expr: body.expr.Arg(0), scope: &scope{outer: body.scope, value: arg}}
	}
	if r.called == nil {
		r.called = map[*logic.Expr]result{}
	}
	r.called[call.expr] = result{err: &Undefined{fmt.Sprintf("the value of `%s` depends on itself", s.Name)}}
	r.calls++
	v, err := r.read(body)
	r.calls--
	if r.called[call.expr] = (result{v, err}); len(r.generics) > 0 && (call.expr.Has(logic.Witnessed) || err != nil) {
		delete(r.called, call.expr) // a generic value must meet again what it is compared with
	}
	return v, err
}

// fold evaluates a sum, a product or a maximum.
func (r *Reader) fold(at reading) (value, error) {
	from, err := r.read(at.operand(1))
	to, other := r.read(at.operand(2))
	var list []value
	if err == nil && other == nil {
		list, err = r.between(at.operand(0), from, to)
	}
	if err != nil || other != nil || slices.ContainsFunc(list, isGeneric) {
		return value{}, orUnguarded(cmp.Or(err, other))
	}
	op, total := logic.OpAdd, valueOf(logic.Integer(0))
	switch values.BuiltinOf(at.expr.Symbol()) {
	case values.ProductOf:
		op, total = logic.OpMul, valueOf(logic.Integer(1))
	case values.MaxOf:
		if len(list) == 0 {
			return value{}, &Undefined{"an empty range has no greatest or least entry"}
		}
		return slices.MaxFunc(list, func(x, y value) int { return compare(x.number, y.number) }), nil
	}
	for _, v := range list {
		if total, err = compute(op, total.number, v.number); err != nil {
			break
		}
	}
	return total, err
}

// size counts the members of a set among the values that settle whether it has any.
func (r *Reader) size(of reading) (value, error) {
	of, err := r.spelled(of)
	if err != nil {
		return value{}, err
	}
	none, err := logic.Make(logic.Head{Op: logic.OpForall, Sort: of.expr.BoundSort()}, logic.Not(of.expr.Arg(0)))
	if err != nil {
		return value{}, err
	}
	candidates, bounded := r.inRange(reading{none, of.scope, of.before})
	if !bounded {
		candidates = r.instances(none, func() bool { return false })
	}
	members, outer := int64(0), len(r.generics)
	for key := range candidates {
		holds, err := r.read(reading{of.expr.Arg(0), &scope{outer: of.scope, value: key}, of.before})
		switch {
		case err != nil || len(r.generics) == outer && isGeneric(valueOf(key)):
			return value{}, orUnguarded(err)
		case holds.isTrue() && len(r.generics) > outer:
			return valueOf(logic.Integer(-1)), nil
		case holds.isTrue():
			members++
		}
	}
	return valueOf(logic.Integer(members)), nil
}

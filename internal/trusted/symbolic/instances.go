package symbolic

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// summing ends an event: each sum changes by as much as its terms have for the instances that the event names.
func summing(f *Frame, system *spec.System, event *spec.Event) *logic.Expr {
	var all []*logic.Expr
	for _, v := range system.Vars() {
		if v.Sum == nil {
			continue
		}
		var places []int
		for _, t := range system.Changers(v.Sum) {
			if t.Event == event {
				places = append(places, t.Names[0])
			}
		}
		if places == nil {
			continue
		}
		slices.Sort(places)
		all = append(all, logic.AssignAll(v.Value, nil, func(key []*logic.Expr) *logic.Expr {
			total, counted := logic.Ref(v.Value, key...), []*logic.Expr(nil)
			for _, i := range slices.Compact(slices.Clone(places)) {
				instance, again := logic.Ref(event.Args[i]), logic.Never
				for _, other := range counted {
					again = logic.Or(again, logic.Equal(instance, other))
				}
				term := v.Sum.At(instance, key...)
				change := logic.New(logic.OpSub, term, View{Now: f.view.Before}.apply(term))
				total, counted = logic.New(logic.OpAdd, total, logic.Ite(again, logic.Integer(0), change)), append(counted, instance)
			}
			return total
		}), assume(bounded(v)))
	}
	return logic.Sequence(all...)
}

// bounded says, if v is a sum, that it is at least 0 and any one or two of its terms if none is negative, and at most 0 if none is positive.
func bounded(v *spec.Var) *logic.Expr {
	if v.Sum == nil {
		return logic.True
	}
	return Everywhere(v.Value, func(key []*logic.Expr) *logic.Expr {
		each, zero := []*logic.Symbol{v.Sum.Each}, logic.Integer(0)
		total, term := logic.Ref(v.Value, key...), v.Sum.At(logic.Ref(v.Sum.Each), key...)
		other := &logic.Symbol{Name: "other", Kind: logic.Constant, Sort: v.Sum.Each.Sort}
		two := logic.New(logic.OpAdd, term, logic.Ite(logic.Equal(logic.Ref(other), logic.Ref(v.Sum.Each)), zero, v.Sum.At(logic.Ref(other), key...)))
		return logic.And(
			logic.Implies(logic.Forall(each, AtMost(zero, term)), logic.And(AtMost(zero, total), logic.Forall(append(each, other), AtMost(two, total)))),
			logic.Implies(logic.Forall(each, AtMost(term, zero)), AtMost(total, zero)))
	})
}

// supply lets a claim take an instance of each infinite life cycle to be unborn, wherever it asks for some
// step, instance or outcome. Outside those parts it can fail only by finitely many states, and
// some instance is unborn in all of them. So free constants can stand for the instances.
func supply(c *spec.SystemClaim) {
	unborn := logic.True
	for _, m := range c.System.Machines {
		if m.Unborn != nil {
			unborn = logic.And(unborn, logic.Equal(logic.Ref(m.Control.Value, logic.Ref(m.Unborn)), m.Control.Initial))
		}
	}
	if unborn == logic.True {
		return
	}
	c.Counts = overUnborn(c.System, c.Programs...)
	finite := true
	supplied := Core(logic.Rewrite(c.Claimed, func(e *logic.Expr, walk func(*logic.Expr) *logic.Expr) *logic.Expr {
		switch op := e.Op(); {
		case !e.Has(logic.Modal) && !overUnborn(c.System, e) || op == logic.OpRecur:
			return e
		case op == logic.OpForall:
			x := e.Variable()
			return logic.Bind(op, x, walk(logic.Open(e, logic.Ref(x))))
		case op == logic.OpAnd || op == logic.OpNext || op == logic.OpNu:
			return e.Map(walk)
		case e.Negated(logic.OpAnd) != nil:
			return logic.Or(walk(logic.Not(e.Arg(0).Arg(0))), walk(logic.Not(e.Arg(0).Arg(1))))
		}
		c.Counts, finite = true, finite && e.Closed()
		return logic.Implies(unborn, e)
	}))
	if finite { // else a fixpoint comes back through a choice of steps, which could be the birth of that very instance
		c.Claimed = supplied
	}
}

// overUnborn reports whether some expressions, or the functions that they call, range over the instances of an infinite life cycle.
func overUnborn(system *spec.System, roots ...*logic.Expr) bool {
	for e := range logic.Subexprs(values.WithDefinitions(roots...)...) {
		if e.Op().Binds() && e.Op() != logic.OpEach &&
			slices.ContainsFunc(system.Machines, func(m *spec.Machine) bool { return m.Unborn != nil && m.This.Sort == e.BoundSort() }) {
			return true
		}
	}
	return false
}

// Unborn returns what a condition of a machine with control states comes to in the first of them.
func Unborn(m *spec.Machine, condition *logic.Expr) *logic.Expr {
	own := logic.Ref(m.Control.Value, m.Control.Own()...)
	return logic.Replace(Core(condition), func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
		if e == own {
			return m.Control.Initial
		}
		return logic.Rebuild(e, args)
	})
}

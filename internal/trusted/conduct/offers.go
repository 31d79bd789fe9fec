package conduct

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
)

// Optional reports whether a node offers a step that it does not demand.
func Optional(n *network.Node) bool {
	return slices.ContainsFunc(n.Options, func(o network.Option) bool {
		return len(o.Offers) > 1 || len(o.Offers) == 1 && (n.Kind != network.Obligation)
	})
}

// An Offering tells what the instances of some nodes offer.
type Offering struct {
	Nodes []*network.Node
	// Some says that an instance of the node binds, and makes the condition true.
	Some func(n *network.Node, condition *logic.Expr) *logic.Expr
	// Holds says that a condition on the present state is true.
	Holds func(condition *logic.Expr) *logic.Expr
	// Serves says that the step of one offer does for that of another.
	Serves func(given, wanted *logic.Expr) *logic.Expr
	// Piecemeal lets different offers serve the parts of a step.
	Piecemeal bool
}

// Covers says that, whichever of their options are followed, the instances offer all that some option of a norm does.
func (o Offering) Covers(wanted []network.Option) *logic.Expr {
	has := func(option network.Option, offer *logic.Expr) *logic.Expr {
		return anyOf(option.Offers, func(given *logic.Expr) *logic.Expr {
			when, step := conditional(option, given)
			return logic.And(o.Serves(network.Granted(step, offer), offer), o.Holds(when))
		})
	}
	served := func(option network.Option, step *logic.Expr) *logic.Expr {
		return logic.Or(has(option, step), anyOf(o.Nodes, func(n *network.Node) *logic.Expr {
			if len(n.Options) != 1 {
				return logic.Never
			}
			return o.Some(n, has(n.Options[0], step))
		}))
	}
	with := func(option network.Option) *logic.Expr {
		return anyOf(wanted, func(w network.Option) *logic.Expr {
			return allOf(w.Offers, func(offer *logic.Expr) *logic.Expr {
				when, step := conditional(w, offer)
				if !o.Piecemeal {
					return logic.Implies(o.Holds(when), served(option, step))
				}
				return logic.Implies(o.Holds(when), allOf(logic.Operands(logic.OpAnd, logic.Not(step)), func(denied *logic.Expr) *logic.Expr {
					part := logic.Not(denied)
					unoffered := logic.And(part, logic.Not(o.jointly(part)))
					return logic.Or(served(option, part), o.Holds(impossible(unoffered)))
				}))
			})
		})
	}
	return logic.Or(with(network.Option{}), anyOf(o.Nodes, func(n *network.Node) *logic.Expr {
		if len(n.Options) < 2 {
			return logic.Never
		}
		return o.Some(n, allOf(n.Options, with))
	}))
}

// jointly returns the steps that the nodes without variables offer between them, less those that lack a power which wanted uses.
func (o Offering) jointly(wanted *logic.Expr) *logic.Expr {
	return anyOf(o.Nodes, func(n *network.Node) *logic.Expr {
		if len(n.Options) != 1 || len(n.Vars) > 0 {
			return logic.Never
		}
		return anyOf(n.Options[0].Offers, func(offer *logic.Expr) *logic.Expr {
			when, step := conditional(n.Options[0], offer)
			stands, err := logic.Old(o.Some(n, o.Holds(when)))
			if err != nil {
				return logic.Never
			}
			return logic.And(stands, network.Granted(step, wanted))
		})
	})
}

// conditional takes apart an offer that stands only while a condition holds before the step.
func conditional(o network.Option, offer *logic.Expr) (when, step *logic.Expr) {
	if o.Anything != nil && !offer.Has(logic.ReadsStep|logic.ReadsState) {
		return o.Anything, logic.True
	}
	when, step = logic.True, logic.Never
	for _, part := range logic.Operands(logic.OpAnd, logic.Not(offer)) {
		if part.Has(logic.ReadsStep | logic.ReadsState) {
			step = logic.Or(step, logic.Not(part))
		} else {
			when = logic.And(when, logic.Present(part))
		}
	}
	return when, step
}

// sameStep is a condition on the present state that is enough for two conditions on the next step to be one.
func sameStep(a, b *logic.Expr) *logic.Expr {
	if byForm := same(a, b, false); byForm != logic.Never {
		return byForm
	}
	return logic.And(Includes(a, b), Includes(b, a))
}

// Includes is a condition on the present state that is enough for each next step that makes b true to make a true.
func Includes(a, b *logic.Expr) *logic.Expr {
	byForm := same(a, b, false)
	if byForm == logic.True || !Related(a, b) {
		return byForm
	}
	return logic.Or(byForm, impossible(logic.And(b, logic.Not(a))))
}

// Related reports whether two formulas have an action in common, or one of them names none.
func Related(a, b *logic.Expr) bool {
	action := func(s *logic.Symbol) bool { return s.Kind == logic.ActionName }
	return !a.MentionsFunc(action) || !b.MentionsFunc(action) || a.MentionsFunc(func(s *logic.Symbol) bool { return action(s) && b.Mentions(s) })
}

// impossible is the condition on the present state for no next step to make a condition true.
func impossible(step *logic.Expr) *logic.Expr {
	var sketch network.Sketch
	sketch.Propose(step)
	return logic.Not(sketch.Possible(step))
}

// same compares by form, up to the values of terms and the order of conjuncts. The arguments of an action are read before the step.
func same(a, b *logic.Expr, before bool) *logic.Expr {
	known := func(e *logic.Expr) bool {
		return e.Closed() && e.Sort().OfValues() && (e.Rigid() || before && e.Present())
	}
	within := func(parts, others []*logic.Expr) *logic.Expr {
		return allOf(parts, func(x *logic.Expr) *logic.Expr {
			return anyOf(others, func(y *logic.Expr) *logic.Expr { return same(x, y, before) })
		})
	}
	switch {
	case a == b:
		return logic.True
	case known(a) && known(b) && (a.Sort().Accepts(b.Sort()) || b.Sort().Accepts(a.Sort())):
		return logic.Equal(a, b)
	case a.Head() != b.Head() || len(a.Args()) != len(b.Args()):
		return logic.Never
	case a.Op() == logic.OpAnd:
		ours, theirs := logic.Operands(logic.OpAnd, a), logic.Operands(logic.OpAnd, b)
		return logic.And(within(ours, theirs), within(theirs, ours))
	}
	all := logic.True
	for i, arg := range a.Args() {
		all = logic.And(all, same(arg, b.Arg(i), before || a.Sort() == logic.Action))
	}
	return all
}

func allOf[T any](items []T, condition func(T) *logic.Expr) *logic.Expr {
	conditions := make([]*logic.Expr, len(items))
	for i, item := range items {
		conditions[i] = condition(item)
	}
	return safety.All(conditions)
}

func anyOf[T any](items []T, condition func(T) *logic.Expr) *logic.Expr {
	return logic.Not(allOf(items, func(item T) *logic.Expr { return logic.Not(condition(item)) }))
}

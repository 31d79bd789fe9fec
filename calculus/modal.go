package calculus

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A modality is an item [α]A, <α>A or next A, taken apart.
type modality struct {
	action *logic.Expr // nil if the item is none of these
	body   Item
	some   bool // it says that some run exists: a diamond on the left, or a box on the right
}

func modalityOf(it Item) modality {
	e := it.Formula
	m := modality{some: it.Right != (e.Op() == logic.OpDiamond)}
	switch e.Op() {
	case logic.OpNext:
		m.action = logic.Any
	case logic.OpBox, logic.OpDiamond:
		m.action = e.Arg(0)
	default:
		return modality{}
	}
	m.body = Item{Name: it.Name, Formula: e.Arg(len(e.Args()) - 1), Right: it.Right}
	return m
}

// label returns the kernel's label for an action that a parameter keeps from being taken apart, or nil.
func label(α *logic.Expr) *logic.Expr {
	if core := infer.Core(logic.New(logic.OpBox, α, logic.Ok)); core.Op() == logic.OpBox && core.Arg(1) == logic.Ok {
		return core.Arg(0)
	}
	return nil
}

func persistent(it Item) bool { return infer.Persistent(it.Literal()) }

func modal(c *Call) Inference {
	g := c.Goal
	target := c.First(c.target(), "a box on the right or a diamond on the left, of one step or one parameter; `split` takes longer actions apart", func(it Item) bool {
		m := modalityOf(it)
		return m.some && (m.action.IsStep() || label(m.action) != nil)
	})
	diamond := modalityOf(g.Items[target])
	α, happened := diamond.action, logic.True
	var items, direct, guarded []Item // all; those that hold after α; and those that hold if the step matches their own
	if α.IsStep() && α != logic.Any {
		happened = logic.New(logic.OpDone, α)
		items = append(items, c.New(left(happened)))
	}
	for i, it := range g.Items {
		switch m := modalityOf(it); {
		case i == target:
			items = append(items, m.body)
		case persistent(it):
			items = append(items, it)
		case m.action == nil || m.some:
		case m.action == logic.Any && α.IsStep(), m.action == α && !α.IsStep():
			items = append(items, m.body)
			guarded = append(guarded, m.body)
		case m.action == α:
			items = append(items, m.body)
			direct = append(direct, m.body)
		case m.action.IsStep() && α.IsStep():
			join := logic.OpImplies
			if it.Right {
				join = logic.OpAnd
			}
			m.body.Formula = logic.New(join, logic.New(logic.OpDone, m.action), m.body.Formula)
			items = append(items, m.body)
			guarded = append(guarded, m.body)
		}
	}
	return leading(g.With(items), func(b *infer.Builder, f infer.Fact) infer.Fact {
		done, boxes := infer.Core(happened), literals(guarded)
		for _, l := range literals(direct) {
			f, boxes = b.Cut(f, l, b.Both(done, logic.Not(l))), append(boxes, logic.Implies(done, l))
		}
		reached := diamond.body.Literal()
		return b.Successor(b.Pack(f, done, reached), label(α), logic.And(done, reached), boxes...)
	})
}

func carry(c *Call) Inference {
	it := c.Goal.Items[c.First(c.target(), "a formula of constants, variables and facts",
		func(it Item) bool { return it.Formula.Present() })]
	holds := it.Formula
	if it.Right {
		holds = logic.New(logic.OpNot, holds)
	}
	carried := left(logic.New(logic.OpNext, must(logic.Old(holds))))
	return c.adding(carried, func(b *infer.Builder) infer.Fact {
		denied := logic.Not(logic.Next(must(logic.Old(it.Literal()))))
		return b.Restate(b.Axiom(sequent.Carry, it.Literal(), denied), denied, logic.Not(carried.Literal()))
	})
}

func invariant(c *Call) Inference {
	g := c.Goal
	target := c.First(c.Step.At, "`always`, `[α*]`, `unless` or `nu` on the right, or the negation of one on the left", func(it Item) bool {
		return logic.Not(it.Literal()).Op() == logic.OpNu
	})
	nu, formula := logic.Not(g.Items[target].Literal()), c.Formula(c.target())
	assumed := c.New(left(formula))
	assumed.Name = cmp.Or(assumed.Name, unusedName("inv", g.Items))
	lasting := slices.DeleteFunc(slices.Clone(g.Items), func(it Item) bool { return !persistent(it) })
	goals := []*Goal{g.Replace(target, right(formula)).Labelled("initially")}
	parts := c.obligations(g.Items[target], nu, formula)
	for k, part := range parts {
		goals = append(goals, g.With(slices.Concat(lasting, []Item{assumed, right(part)})).Labelled([...]string{"preserved", "suffices"}[k]))
	}
	return Inference{goals, func(b *infer.Builder, premises []infer.Fact) infer.Fact {
		f, shown, held := premises[1], infer.Core(parts[0]), infer.Core(formula)
		if len(parts) == 2 {
			wanted := infer.Core(parts[1])
			f = b.Cut(b.Cut(b.Both(wanted, shown), wanted, premises[2]), shown, f)
			shown = logic.And(wanted, shown)
		}
		f = b.Restate(f, logic.Not(shown), logic.Not(infer.Opened(nu, held)))
		return b.Cut(b.Coinduct(f, held, nu), held, premises[0])
	}}
}

// obligations returns what an invariant must imply: that it is kept, and for `always A` and `[α*]A` also A.
func (c *Call) obligations(it Item, nu, invariant *logic.Expr) []*logic.Expr {
	e, next := it.Formula, logic.New(logic.OpNext, invariant)
	switch op := e.Op(); {
	case op == logic.OpAlways:
		return []*logic.Expr{next, e.Arg(0)}
	case op == logic.OpBox && e.Arg(0).Op() == logic.OpStar:
		return []*logic.Expr{e.With(e.Arg(0).Arg(0), invariant), e.Arg(1)}
	case op == logic.OpUnless:
		return []*logic.Expr{logic.New(logic.OpOr, e.Arg(1), logic.New(logic.OpAnd, e.Arg(0), next))}
	case op == logic.OpNu:
		return []*logic.Expr{logic.Open(e, invariant)}
	}
	return []*logic.Expr{notation.Sugar(c.frame.Library.Module.Semantics, infer.Opened(nu, infer.Core(invariant)))}
}

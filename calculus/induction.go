package calculus

import (
	"slices"

	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// An inductionOn is an induction under way.
type inductionOn struct {
	claim     *logic.Expr // core
	variable  *logic.Symbol
	params    []*logic.Symbol      // the claim's others, to which a hypothesis may give any values
	instances []logic.Substitution // those of the hypotheses that the proof uses
}

// A hypothesis is the claim of an induction, for a smaller action.
type hypothesis struct {
	*inductionOn
	smaller *logic.Expr
}

// caseLabels follows the order of [sequent.Cases].
var caseLabels = [...]string{"step", "sequence", "choice", "guarded", "test"}

// onInteger is induction on a `forall n: Int` on the right, whose variable gets the name. It reports whether there is one.
func onInteger(c *Call, name string) (Inference, bool) {
	g := c.Goal
	i := slices.IndexFunc(g.Items, func(it Item) bool {
		return it.Right && it.Formula.Op() == logic.OpForall && it.Formula.Head().Sort == logic.Int
	})
	if i < 0 || c.taken(name) {
		return Inference{}, false
	}
	written, w := g.Items[i].Formula, logic.Ref(&logic.Symbol{Name: name, Kind: logic.Witness, Sort: logic.Int})
	smaller := logic.New(logic.OpAnd, logic.New(logic.OpAtMost, logic.Integer(0), w), logic.New(logic.OpLess, logic.Bound(0, logic.Int), w))
	body := right(logic.Open(written, w))
	ih := Item{Name: unusedName("ih", g.Items), Formula: written.With(logic.New(logic.OpImplies, smaller, written.Arg(0)))}
	return leading(g.Replace(i, ih, body).Knowing(w.Symbol()), func(b *infer.Builder, f infer.Fact) infer.Fact {
		all := infer.Core(written)
		f = b.Restate(f, body.Literal(), logic.Not(infer.Opened(all, w)))
		return b.Descend(b.Restate(f, ih.Literal(), sequent.Below(all, w)), all, w)
	}), true
}

func induction(c *Call) Inference {
	if measure := c.measureOf(); len(measure) > 0 {
		return byMeasure(c, measure)
	} else if c.Step.With != nil {
		c.Fail("only an induction on a measure takes `with`")
	}
	if inference, ok := onInteger(c, c.Name(c.target())); ok {
		return inference
	}
	g, formula := c.Goal, c.Goal.Formula()
	on := &inductionOn{claim: infer.Core(formula)}
	for _, s := range logic.Symbols(formula) {
		switch {
		case s.Kind != logic.Parameter:
		case s.Name == c.Name(c.target()) && s.Sort == logic.Action:
			on.variable = s
		default:
			on.params = append(on.params, s)
		}
	}
	α := on.variable
	switch {
	case α == nil:
		c.Fail("the goal has no parameter `%s` that stands for an action; for induction on an integer, give a new name for the variable of a `forall n: Int` on the right", c.target())
	case α.Range == logic.Steps:
		c.Fail("`%s` is a single step, which has no parts", α.Name)
	case α.Range == logic.Actions:
		c.Fail("`%s` may hold a *, and there is no induction on that; use `invariant`, or declare a Sequence", α.Name)
	}
	fresh := func(name string, sort *logic.Sort, over logic.Range) *logic.Expr {
		return logic.Ref(c.Fresh(&logic.Symbol{Name: name, Kind: logic.Parameter, Sort: sort, Range: over}))
	}
	parts := []*logic.Expr{
		fresh("g", logic.Action, logic.Steps), fresh("B", logic.Bool, logic.Actions),
		fresh("β", logic.Action, α.Range), fresh("γ", logic.Action, α.Range),
	}
	forms := sequent.Cases(α.Range, parts[0], parts[1], parts[2], parts[3])

	var goals, claims []*Goal
	for k, form := range forms {
		at := func(e, action *logic.Expr) *logic.Expr {
			instance := must(logic.Substitution{α: action}.Apply(e))
			must(logic.Translate(instance))
			return instance
		}
		claim := &Goal{}
		for _, it := range g.Items {
			claim.Items = append(claim.Items, Item{Name: it.Name, Formula: at(it.Formula, form.Form), Right: it.Right})
		}
		var hypotheses []Item
		for _, smaller := range form.Smaller {
			name := unusedName("ih", slices.Concat(hypotheses, g.Items))
			hypotheses = append(hypotheses, Item{
				Name: name, Formula: logic.New(logic.OpAlways, at(formula, smaller)),
				general: &hypothesis{on, smaller},
			})
		}
		claims = append(claims, claim)
		goal := g.With(slices.Concat(hypotheses, claim.Items)).Knowing(logic.Symbols(form.Form)...)
		goals = append(goals, goal.Labelled(caseLabels[k]))
	}
	return Inference{goals, func(b *infer.Builder, premises []infer.Fact) infer.Fact {
		premises = slices.Clone(premises)
		for k, form := range forms {
			wanted := infer.Instantiate(on.claim, logic.Substitution{α: form.Form})
			f := b.Restate(claims[k].Pack(b, premises[k]), logic.Not(infer.Core(claims[k].Formula())), logic.Not(wanted))
			for i, smaller := range form.Smaller {
				σ := logic.Substitution{α: smaller}
				on.instances = append(on.instances, σ)
				f = b.Restate(f, goals[k].Items[i].Literal(), logic.Always(infer.Instantiate(on.claim, σ)))
			}
			premises[k] = f
		}
		step := sequent.Step{
			Rule: sequent.Induction, Args: append([]*logic.Expr{on.claim, logic.Ref(α)}, parts...),
			Instances: on.instances,
		}
		on.instances = nil
		return g.Unpack(b, b.Step(step, []*logic.Expr{logic.Not(on.claim)}, premises...))
	}}
}

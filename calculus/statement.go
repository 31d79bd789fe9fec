package calculus

import (
	"slices"

	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// stepSet is the set of the taclets that `step` chooses from.
const stepSet = "step"

// Stepping returns the tactic `step`. If a goal has no statements, enter may lead it to one that has; it may be nil.
func Stepping(enter func(*Call) (Inference, bool)) Tactic {
	return Tactic{
		Name: stepSet, Usage: "step [RULE]", MaxArgs: 1, Cites: true,
		Doc: "apply a taclet to the first statement, and then apply or simplify the updates",
		Run: func(c *Call) Inference {
			inference, ok := c.stepRun()
			if !ok && c.target() == nil {
				inference, ok = c.eachProgram()
			}
			if !ok && c.target() == nil && enter != nil {
				inference, ok = enter(c)
			}
			if !ok {
				c.Fail("this goal has no statements on its right; close it with `smt` or `auto`")
			}
			return inference.Then(c.tidy)
		},
	}
}

func isRun(it Item) bool { return it.Right && it.Formula.Op() == logic.OpRun }

// stepRun applies a rule to the first formula about statements, if there is one.
func (c *Call) stepRun() (Inference, bool) {
	i := slices.IndexFunc(c.Goal.Items, isRun)
	if i < 0 {
		return Inference{}, false
	}
	g, set := c.Goal.Replace(i, right(c.prepared(c.Goal.Items[i].Formula))), c.set(stepSet)
	if c.target() != nil {
		set = newRuleSet(c.rules(c.target()))
	}
	in, ok := firstMatch([]*ruleSet{set}, g, i, AnyNumber)
	if !ok {
		if fits, ok := firstMatch([]*ruleSet{c.set(stepSet)}, g, i, AnyNumber); ok {
			c.Fail("`%s` does not apply to the first statement; `%s` does", c.target(), fits.Name)
		}
		c.Fail("no rule applies to the first statement")
	}
	inference := c.infer(in, g, i)
	for _, next := range inference.Goals {
		if next.Label == continuing {
			next.Label = g.Label
		}
	}
	return inference, true
}

// continuing labels a branch that only goes on, and so keeps the label of its goal.
const continuing = "rest"

// eachProgram takes apart a conjunction of formulas about statements, such as the claim of a procedure that relies on others.
func (c *Call) eachProgram() (Inference, bool) {
	for i, it := range c.Goal.Items {
		parts := spine(it.Formula, func(e *logic.Expr) bool { return e.Op() == logic.OpRun })
		if !it.Right || parts[0].Op() != logic.OpRun {
			continue
		}
		labels := make([]string, len(parts))
		for k, part := range parts {
			labels[k] = part.Arg(1).Head().Text
		}
		return c.Goal.showing(i, parts, labels), true
	}
	return Inference{}, false
}

// spine takes conjuncts off the end of e while they are of some kind. It returns what is left, and then them.
func spine(e *logic.Expr, takes func(*logic.Expr) bool) []*logic.Expr {
	if e.Op() != logic.OpAnd || !takes(e.Arg(1)) {
		return []*logic.Expr{e}
	}
	return append(spine(e.Arg(0), takes), e.Arg(1))
}

// showing leaves a goal for each of the conjuncts of the item at position i, which is on the right.
func (g *Goal) showing(i int, conjuncts []*logic.Expr, labels []string) Inference {
	var inference Inference
	var cores []*logic.Expr
	for k, conjunct := range conjuncts {
		if core := infer.Core(conjunct); core != logic.True {
			cores, inference.Goals = append(cores, core), append(inference.Goals, g.Replace(i, right(conjunct)).Labelled(labels[k]))
		}
	}
	inference.Justify = func(b *infer.Builder, premises []infer.Fact) infer.Fact {
		whole := logic.And(cores...)
		f := b.Truth()
		if whole != logic.True {
			f = b.Unpack(infer.Identity(whole), cores...)
		}
		for k, core := range cores {
			f = b.Cut(f, core, premises[k])
		}
		return b.Restate(f, logic.Not(whole), g.Items[i].Literal())
	}
	return inference
}

// tidy applies the updates of a goal's new formulas, or simplifies those that statements follow. It closes a goal that is plainly true.
func (c *Call) tidy(g *Goal) Inference {
	var items, assumed []Item
	var packed [][]*logic.Expr // the conjuncts of each new formula on the left
	shown := ""
	for _, it := range g.Items {
		switch {
		case it.Formula.Has(logic.Schematic) || slices.Contains(c.Goal.Items, it):
		case !it.Right:
			var cores []*logic.Expr
			for _, conjunct := range spine(c.applied(it.Formula), func(*logic.Expr) bool { return true }) {
				core := infer.Core(conjunct)
				if cores = append(cores, core); core != logic.True && !slices.Contains(literals(items), core) {
					assumed = append(assumed, left(conjunct))
				}
			}
			packed = append(packed, cores)
			continue
		case isRun(it) && !onlyMerges(it.Formula):
			it.Formula = c.prepared(it.Formula)
		default:
			shown = it.Name
		}
		items = append(items, it)
	}
	g = g.With(append(items, assumed...))
	if c.Claim().System != nil {
		g = g.Knowing(slices.DeleteFunc(Nameable(g.Formula()), func(s *logic.Symbol) bool { return slices.Contains(g.Locals, s) })...)
	}
	all := leading(g, func(b *infer.Builder, f infer.Fact) infer.Fact {
		for _, conjuncts := range packed {
			f = b.Pack(f, conjuncts...)
		}
		return f
	})
	if shown != "" {
		all = all.Then(func(g *Goal) Inference { return c.sideGoals(g, g.Named(shown)) })
	}
	return all.Then(func(g *Goal) Inference {
		if inference, closed := closed(g); closed {
			return inference
		}
		return weakening(g)
	})
}

// sideGoals applies the update of the item at position i, and leaves a goal for each of its conditions.
// A condition's note gives the label, but for an invariant where its loop is reached.
func (c *Call) sideGoals(g *Goal, i int) Inference {
	e := g.Items[i].Formula
	if e.Op() != logic.OpUpdated {
		return weakening(g.Replace(i, right(c.applied(e))))
	}
	conditions := logic.Conditions(e.Arg(1))
	labels := make([]string, len(conditions))
	for k, condition := range conditions {
		if condition.Op() == logic.OpNote && g.Label != spec.InvariantFirst.String() {
			labels[k] = condition.Head().Text
		}
		conditions[k] = c.applied(e.With(e.Arg(0), condition))
	}
	return g.showing(i, conditions, labels)
}

// Readable restores the connectives of a formula that has lost them, if that leaves its translation as it is.
func (c *Call) Readable(e *logic.Expr) *logic.Expr {
	if sugared := notation.Sugar(c.frame.Library.Module.Semantics, e); infer.Core(sugared) == infer.Core(e) {
		return sugared
	}
	return e
}

// Nameable returns the symbols of the formulas that a script about a system needs to be told of.
func Nameable(formulas ...*logic.Expr) []*logic.Symbol {
	return slices.DeleteFunc(logic.Symbols(formulas...), func(s *logic.Symbol) bool {
		return s.Kind != logic.Constant && s.Kind != logic.Variable && s.Kind != logic.Witness
	})
}

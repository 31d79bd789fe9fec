package calculus

import (
	"slices"

	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// byEquation rewrites the terms of an atom, by a rule that says that two terms are equal.
func (c *Call) byEquation(r *Rule, m matcher, items []Item, p place) *equation {
	if !isAtom(p.formula) {
		return nil
	}
	for _, term := range termsOf(p.formula) {
		in, ok := c.instanceAt(r, m, items, p, term)
		if !ok || in.of(r.Into) == term || !term.Sort().Accepts(in.of(r.Into).Sort()) {
			continue
		}
		c.spend(r)
		same := logic.New(logic.OpEqual, r.Find.Formula, r.Into)
		if c.Step.Backwards {
			same = logic.New(logic.OpEqual, r.Into, r.Find.Formula)
		}
		rule, to := c.establish(in, append(slices.Clone(r.Assumes), right(same))), replaced(p.formula, term, in.of(r.Into))
		return &equation{from: p.formula, to: to, derive: func(b *infer.Builder) infer.Change {
			from, to, same := infer.Core(p.formula), infer.Core(to), infer.Core(in.of(same))
			return b.Equivalence(b.Cut(b.Axiom(sequent.FirstOrder, same, logic.Not(logic.Iff(from, to))), same, rule(b)), from, to)
		}}
	}
	return nil
}

// isAtom reports whether a formula is about terms, and reads them all in one state.
func isAtom(e *logic.Expr) bool {
	switch e.Op() {
	case logic.OpEqual, logic.OpNotEqual, logic.OpLess, logic.OpAtMost, logic.OpGreater, logic.OpAtLeast, logic.OpRef, logic.OpOld, logic.OpSelect, logic.OpForm:
		return !e.Has(logic.Modal | logic.ReadsStep)
	}
	return false
}

// termsOf lists the closed parts of an atom that are printed, each before its own.
func termsOf(atom *logic.Expr) (terms []*logic.Expr) {
	logic.Rewrite(atom, func(e *logic.Expr, visit func(*logic.Expr) *logic.Expr) *logic.Expr {
		if e.Closed() {
			terms = append(terms, e)
		}
		for i, arg := range e.Args() {
			if i > 0 || e.Op() != logic.OpForm {
				visit(arg)
			}
		}
		return e
	})
	return terms
}

func replaced(e, term, by *logic.Expr) *logic.Expr {
	return logic.Rewrite(e, func(e *logic.Expr, replace func(*logic.Expr) *logic.Expr) *logic.Expr {
		if e == term {
			return by
		} else if e.Op() == logic.OpRound {
			return e.With(replace(e.Arg(0)), e.Arg(1))
		}
		return e.Map(replace)
	})
}

// rewriteByWritten rewrites with an equation that the call spells out, and leaves that to be shown.
func rewriteByWritten(c *Call) Inference {
	it := Item{Name: unusedName("eq", c.Goal.Items), Formula: c.Formula(c.target())}
	shown, used := c.Goal.Add(right(it.Formula)).Labelled("show"), c.Goal.Add(it).Labelled("use")
	c.Goal = used
	rewritten := c.rewriteBy([]*Rule{assumed(it)})
	return byCases(it.Formula, 0, 1, shown, used).Then(func(g *Goal) Inference {
		if g == used {
			return rewritten
		}
		return weakening(g)
	})
}

// byMeasure is induction on all the parameters and witnesses of a goal. `with` asks for an instance of the hypothesis.
func byMeasure(c *Call, measure []*logic.Expr) Inference {
	g := c.Goal
	claim, σ := infer.Core(g.Formula()), logic.Substitution{}
	var instances []logic.Substitution
	for _, b := range c.Step.With {
		i := slices.IndexFunc(g.Locals, func(s *logic.Symbol) bool { return s.Name == b.Name.Text })
		if i < 0 {
			c.failAt(b.Name.Span, "the goal has no parameter or witness `%s`", b.Name.Text)
		}
		σ[g.Locals[i]], instances = infer.Core(c.Term(b.Value, g.Locals[i].Sort)), []logic.Substitution{σ}
	}
	hypotheses, err := sequent.Smaller(claim, measure, instances)
	if err != nil {
		c.Fail("there is no such induction here: %v", err)
	}
	next := g
	for _, h := range hypotheses {
		next = next.Add(Item{Name: unusedName("ih", next.Items), Formula: c.Readable(h)})
	}
	return leading(next, func(b *infer.Builder, f infer.Fact) infer.Fact {
		step := sequent.Step{Rule: sequent.Measure, Args: append([]*logic.Expr{claim}, measure...), Instances: instances}
		return g.Unpack(b, b.Step(step, []*logic.Expr{logic.Not(claim)}, g.Pack(b, f)))
	})
}

// measureOf returns the terms after `decreases`, or else the measure of the number, the sequence or the set that the call names, or nil.
func (c *Call) measureOf() (measure []*logic.Expr) {
	for _, term := range c.Step.Decreases {
		measure = append(measure, infer.Core(c.Term(term, logic.Int)))
	}
	switch {
	case (measure == nil) == (c.target() == nil):
		c.abort("write `%s`", c.tactic.Usage)
	case measure == nil:
		named := slices.DeleteFunc(slices.Clone(c.Goal.Locals), func(s *logic.Symbol) bool { return s.Name != c.Name(c.target()) })
		measure = values.UsualMeasure(named)
	}
	return measure
}

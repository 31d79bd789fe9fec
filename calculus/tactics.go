package calculus

import (
	"errors"
	"slices"
	"sync"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/logic"
)

var (
	listBuiltIns sync.Once
	builtInList  []Tactic
)

// builtIns returns the tactics that every script has.
func builtIns() []Tactic {
	listBuiltIns.Do(func() {
		builtInList = []Tactic{
			{Name: "intro", Usage: "intro [NAME, …] [at PLACE]", Takes: At, MaxArgs: AnyNumber, Run: intro,
				Doc: "assume the left of `=>` or the operand of `!`, or name the variable of a quantifier"},
			{Name: "split", Usage: "split [PLACE] [as NAME, …]", Takes: As, MaxArgs: 1, Run: split,
				Doc: "apply the left or right rule of a formula's outermost operator"},
			{Name: "close", Usage: "close", Run: closeGoal,
				Doc: "close a goal that has one formula on both sides, `true` on the right or `false` on the left"},
			{Name: "apply", Usage: "apply RULE [with X := VALUE, …] [at PLACE] [as NAME, …]", Takes: With | At | As, MinArgs: 1, MaxArgs: 1, Cites: true, Run: apply,
				Doc: "apply a taclet, or reason with a theorem or an assumption"},
			{Name: "rewrite", Usage: "rewrite RULE or EQUATION [backwards] [with X := VALUE, …] [at PLACE]", Takes: Backwards | With | At, MinArgs: 1, MaxArgs: 1, Cites: true, Run: rewrite,
				Doc: "replace one side of an equivalence or an equation by the other"},
			{Name: "use", Usage: "use RULE [with X := VALUE, …] [as NAME]", Takes: With | As, MinArgs: 1, MaxArgs: 1, Cites: true, Run: use,
				Doc: "add an instance of a theorem, an axiom or an `assume` on the left"},
			{Name: "unfold", Usage: "unfold PLACE [at NAME]", Takes: At, MinArgs: 1, MaxArgs: 1, Run: unfold,
				Doc: "replace an operator by its definition, unfold a fixpoint once, or show the bodies of defines"},
			{Name: "simp", Usage: "simp [SET or RULE, …]", MaxArgs: AnyNumber, Cites: true, Run: simp,
				Doc: "apply the set `simp`, and what else is named, until nothing changes"},
			{Name: "cut", Usage: "cut FORMULA [as NAME]", Takes: As, MinArgs: 1, MaxArgs: 1, Run: cut,
				Doc: "prove a formula (case show), and go on with it (case use)"},
			{Name: "cases", Usage: "cases FORMULA [as NAME]", Takes: As, MinArgs: 1, MaxArgs: 1, Run: cases,
				Doc: "suppose a formula (case yes), and suppose its negation (case no)"},
			{Name: "hide", Usage: "hide PLACE, …", MinArgs: 1, MaxArgs: AnyNumber, Run: hide,
				Doc: "drop formulas"},
			{Name: "modal", Usage: "modal [PLACE] [as NAME]", Takes: As, MaxArgs: 1, Run: modal,
				Doc: "go to the state after a box on the right or a diamond on the left"},
			{Name: "carry", Usage: "carry PLACE [as NAME]", Takes: As, MinArgs: 1, MaxArgs: 1, Run: carry,
				Doc: "restate a condition on this state for the next, with `old`"},
			{Name: "invariant", Usage: "invariant FORMULA [at PLACE] [as NAME]", Takes: At | As, MinArgs: 1, MaxArgs: 1, Run: invariant,
				Doc: "prove `always`, `[α*]`, `unless` or `nu` by a formula that each step keeps"},
			{Name: "induction", Usage: "induction NAME or decreases TERM, … [with X := VALUE, …]", Takes: Decreases | With, MaxArgs: 1, Run: induction,
				Doc: "induction on a parameter, a measure, or a `forall n: Int` on the right; the hypotheses are ih and ih2"},
			{Name: "instantiate", Usage: "instantiate TERM, … [at PLACE] [as NAME]", Takes: At | As, MinArgs: 1, MaxArgs: AnyNumber, Run: instantiate,
				Doc: "add an instance of `forall` on the left or `exists` on the right"},
			Stepping(nil),
			{Name: "smt", Usage: "smt", Run: firstOrder,
				Doc: "close a goal by its formulas without modalities, with Z3 if they hold data"},
			{Name: "auto", Usage: "auto", Run: func(c *Call) Inference { return c.Search(c.Goal) },
				Doc: "search for a proof of the goal"},
		}
	})
	return builtInList
}

func closeGoal(c *Call) Inference {
	inference, ok := closed(c.Goal)
	if !ok {
		c.Fail("no formula stands on both sides")
	}
	return inference
}

// Search closes the call's goal by a search for a proof of g, which has some of its items.
func (c *Call) Search(g *Goal) Inference {
	formula := g.Formula()
	found := c.frame.Judge(c.Context(), formula)
	switch {
	case found.Verdict() == decide.Refuted && len(g.Items) < len(c.Goal.Items):
		c.Fail("the formulas without modalities are not enough")
	case found.Verdict() == decide.Refuted:
		c.Fail("this goal is false")
	case c.Context().Err() != nil && found.Verdict() != decide.Proved:
		c.abort("%v", stopped(c.Context()))
	case found.Verdict() != decide.Proved:
		c.late = errors.Is(found.Reason, decide.ErrOutOfTime)
		c.Fail("the search gave up: %s", found.Reason)
	}
	return closing(func(b *infer.Builder) infer.Fact { return g.Unpack(b, b.Include(infer.Core(formula), found.Proof)) })
}

func firstOrder(c *Call) Inference {
	return c.Search(c.Goal.With(slices.DeleteFunc(slices.Clone(c.Goal.Items), func(it Item) bool {
		return it.Literal().Has(logic.Modal)
	})))
}

func intro(c *Call) Inference {
	if len(c.Step.Args) == 0 {
		return c.introduce("")
	}
	inference := weakening(c.Goal)
	for _, arg := range c.Step.Args {
		inference = inference.Then(func(g *Goal) Inference {
			c.Goal = g
			return c.introduce(c.Name(arg))
		})
	}
	c.checkNames(inference.Goals[0])
	return inference
}

func (c *Call) introduce(name string) Inference {
	g := c.Goal
	i := c.First(c.Step.At, "`=>`, `!` or `forall` on the right, or `exists` on the left together with `at`", func(it Item) bool {
		op := it.Formula.Op()
		if !it.Right {
			return op == logic.OpExists && c.Step.At != nil
		}
		return op == logic.OpImplies || op == logic.OpNot || op == logic.OpForall
	})
	it := g.Items[i]
	e := it.Formula
	switch e.Op() {
	case logic.OpNot:
		return weakening(g.Replace(i, Item{Name: name, Formula: e.Arg(0)}))
	case logic.OpImplies:
		parts := []Item{{Name: name, Formula: e.Arg(0)}, right(e.Arg(1))}
		return leading(g.Replace(i, parts...), func(b *infer.Builder, f infer.Fact) infer.Fact {
			return b.Pack(f, literals(parts)...)
		})
	}
	if name == "" || c.taken(name) {
		c.Fail("the quantifier's variable needs a new name; write `intro x`")
	}
	witness := &logic.Symbol{Name: name, Kind: logic.Witness, Sort: e.Head().Sort}
	body := Item{Formula: logic.Open(e, logic.Ref(witness)), Right: it.Right}
	return leading(g.Replace(i, body).Knowing(witness), func(b *infer.Builder, f infer.Fact) infer.Fact {
		all := logic.Not(it.Literal())
		return b.Generalize(b.Restate(f, body.Literal(), logic.Not(infer.Opened(all, logic.Ref(witness)))), all, logic.Ref(witness))
	})
}

func instantiate(c *Call) Inference {
	universal := func(it Item) bool {
		return it.Formula.Op() == logic.OpForall && !it.Right || it.Formula.Op() == logic.OpExists && it.Right
	}
	items := []Item{c.Goal.Items[c.First(c.Step.At, "`forall` on the left or `exists` on the right", universal)]}
	var terms []*logic.Expr
	for k, arg := range c.Step.Args {
		it := items[k]
		if !universal(it) {
			c.failAt(arg.Span, "no quantifier is left for this term")
		}
		term := must(c.Scope().Expr(arg, it.Formula.Head().Sort))
		if !term.Rigid() {
			c.failAt(arg.Span, "this may differ from state to state, and a bound variable does not; name its value first, as in `cut exists v: %s. v = %s`",
				term.Sort().Name, arg)
		}
		terms, items = append(terms, term), append(items, Item{Formula: logic.Open(it.Formula, term), Right: it.Right})
	}
	last := items[len(terms)]
	must(logic.Translate(last.Formula))
	return c.adding(last, func(b *infer.Builder) infer.Fact {
		f := infer.Identity(last.Literal())
		for k, term := range slices.Backward(terms) {
			all, instance := items[k].Literal(), items[k+1].Literal()
			specialized := b.Restate(b.Specialize(all, term), logic.Not(infer.Opened(all, term)), logic.Not(instance))
			f = b.Cut(f, instance, specialized)
		}
		return f
	})
}

// byCases proves the goal from one that denies a formula and one that asserts it.
func byCases(formula *logic.Expr, denied, asserted int, goals ...*Goal) Inference {
	return Inference{goals, func(b *infer.Builder, premises []infer.Fact) infer.Fact {
		return b.Cut(premises[asserted], infer.Core(formula), premises[denied])
	}}
}

func cut(c *Call) Inference {
	it := c.New(left(c.Formula(c.target())))
	// It comes first, so that the steps after it work on it.
	show := c.Goal.With(slices.Concat([]Item{{Name: it.Name, Formula: it.Formula, Right: true}}, c.Goal.Items))
	return byCases(it.Formula, 0, 1, show.Labelled("show"), c.Goal.Add(it).Labelled("use"))
}

func cases(c *Call) Inference {
	it := c.New(left(c.Formula(c.target())))
	negated := Item{Name: it.Name, Formula: logic.New(logic.OpNot, it.Formula)}
	return byCases(it.Formula, 1, 0, c.Goal.Add(it).Labelled("yes"), c.Goal.Add(negated).Labelled("no"))
}

func hide(c *Call) Inference {
	hidden := map[int]bool{}
	for _, arg := range c.Step.Args {
		for _, i := range c.Select(arg) {
			hidden[i] = true
		}
	}
	var kept []Item
	for i, it := range c.Goal.Items {
		if !hidden[i] {
			kept = append(kept, it)
		}
	}
	return weakening(c.Goal.With(kept))
}

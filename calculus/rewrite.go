package calculus

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// An equation says that two formulas are equivalent. The nil equation changes nothing.
type equation struct {
	from, to *logic.Expr
	derive   func(*infer.Builder) infer.Change

	builder *infer.Builder // that derived is of
	derived infer.Change
}

func (eq *equation) change(b *infer.Builder) infer.Change {
	if eq.builder != b {
		from, to := infer.Core(eq.from), infer.Core(eq.to)
		if from == to {
			eq.derived = b.Found(from, to)
		} else {
			eq.derived = b.Fit(eq.derive(b), from, to)
		}
		eq.builder = b
	}
	return eq.derived
}

// result returns what the equation makes of e.
func (eq *equation) result(e *logic.Expr) *logic.Expr {
	if eq == nil {
		return e
	}
	return eq.to
}

func (eq *equation) then(next *equation) *equation {
	if eq == nil || next == nil {
		return cmp.Or(eq, next)
	}
	return &equation{from: eq.from, to: next.to, derive: func(b *infer.Builder) infer.Change {
		return b.Then(eq.change(b), next.change(b))
	}}
}

// evident is an equation that the search finds at once, such as a definition.
func evident(from, to *logic.Expr) *equation {
	return &equation{from: from, to: to, derive: func(b *infer.Builder) infer.Change {
		return b.Found(infer.Core(from), infer.Core(to))
	}}
}

// A place is where a subformula stands.
type place struct {
	formula *logic.Expr
	item    string // the name of the item that it is part of
	modal   bool   // it is read in other states than the goal's
}

// holding returns the same place with another formula in it.
func (p place) holding(formula *logic.Expr) place { return place{formula, p.item, p.modal} }

// A rewriter gives an equation for the subformula at a place, or nil.
type rewriter func(place) *equation

// remembering asks r once about each place, since formulas share their parts.
func remembering(r rewriter) rewriter {
	known := map[place]*equation{}
	return func(p place) *equation {
		eq, asked := known[p]
		if !asked {
			eq = r(p)
			known[p] = eq
		}
		return eq
	}
}

// outermost applies r at each place where it gives something, and not beneath those.
func outermost(r rewriter) rewriter {
	var walk rewriter
	walk = remembering(func(p place) *equation {
		if eq := r(p); eq != nil {
			return eq
		}
		return inParts(p, walk)
	})
	return walk
}

// inParts applies r to each formula that is an immediate part of the one at p.
func inParts(p place, r rewriter) *equation {
	switch p.formula.Op() {
	case logic.OpForall, logic.OpExists, logic.OpMu, logic.OpNu:
		return beneathBinder(p, r)
	case logic.OpNot, logic.OpAnd, logic.OpOr, logic.OpImplies, logic.OpIff, logic.OpIte, logic.OpEqual, logic.OpNotEqual:
	default:
		p.modal = true
	}
	var all *equation
	for _, path := range partsOf(p.formula, nil) {
		whole := all.result(p.formula)
		inner := r(p.holding(partAt(whole, path)))
		if inner == nil {
			continue
		}
		around := func(part *logic.Expr) *logic.Expr { return replaceAt(whole, path, part) }
		all = all.then(&equation{from: whole, to: around(inner.to), derive: func(b *infer.Builder) infer.Change {
			return b.Within(around, inner.change(b))
		}})
	}
	return all
}

func beneathBinder(p place, r rewriter) *equation {
	e := p.formula
	variable := &logic.Symbol{Name: e.Hint(), Kind: logic.Witness, Sort: e.Head().Sort}
	if e.Op() == logic.OpMu || e.Op() == logic.OpNu {
		variable.Kind, variable.Sort, p.modal = logic.Parameter, logic.Bool, true
	}
	inner := r(p.holding(logic.Open(e, logic.Ref(variable))))
	if inner == nil {
		return nil
	}
	to := logic.Bind(e.Op(), variable, inner.to)
	if _, err := logic.Translate(to); err != nil {
		return nil // the fixpoint's variable would stand under a negation
	}
	return &equation{from: e, to: to, derive: func(b *infer.Builder) infer.Change {
		return b.Beneath(infer.Core(e), infer.Core(to), variable, inner.change(b))
	}}
}

// partsOf returns the paths to the nearest formulas in e that an equivalent one can replace.
func partsOf(e *logic.Expr, path []int) (paths [][]int) {
	first := 0
	switch e.Op() {
	case logic.OpRef, logic.OpOld, logic.OpPick, logic.OpEndsOn, logic.OpRun, logic.OpUpdated:
		return nil
	case logic.OpElse, logic.OpWithinSteps, logic.OpSometime, logic.OpWithinTime, logic.OpBy, logic.OpFor:
		first = 1 // the norm is part of the form
	}
	for i := first; i < len(e.Args()); i++ {
		switch arg, further := e.Arg(i), append(slices.Clip(path), i); {
		case arg.Sort() == logic.Bool:
			paths = append(paths, further)
		case arg.Sort() == logic.Action && !hasLongParameter(arg):
			paths = append(paths, partsOf(arg, further)...)
		}
	}
	return paths
}

// hasLongParameter reports whether a parameter may keep an action from being taken apart.
func hasLongParameter(α *logic.Expr) bool {
	return α.Has(logic.Schematic) && α.MentionsFunc(func(s *logic.Symbol) bool {
		return s.Kind == logic.Parameter && s.Sort == logic.Action && s.Range != logic.Steps
	})
}

func partAt(e *logic.Expr, path []int) *logic.Expr {
	for _, i := range path {
		e = e.Arg(i)
	}
	return e
}

func replaceAt(e *logic.Expr, path []int, part *logic.Expr) *logic.Expr {
	if len(path) == 0 {
		return part
	}
	args := slices.Clone(e.Args())
	args[path[0]] = replaceAt(args[path[0]], path[1:], part)
	return e.With(args...)
}

// instanceAt matches what a rule finds with the formula at a place, or a term of that. Its assumptions are sought among the items.
func (c *Call) instanceAt(r *Rule, m matcher, items []Item, p place, target *logic.Expr) (in instance, ok bool) {
	if m = m.fork(); !m.match(r.Find.Formula, target) {
		return in, false
	}
	if in, ok = complete(r, m, items, nil); !ok {
		return in, false
	}
	relied := in.assumed
	if r.assumption != nil {
		relied = append(relied, *r.assumption)
	}
	for _, it := range relied {
		if it.Name == p.item {
			return in, false // an assumption that is rewritten by itself is lost
		}
		if p.modal && !infer.Persistent(it.Literal()) {
			c.nearMiss = "the assumption `" + it.Name + "` holds only in this state, and cannot be used beneath a modality; one that holds `always` can"
			return in, false
		}
	}
	return in, true
}

// byRule rewrites the formula at a place itself.
func (c *Call) byRule(r *Rule, m matcher, items []Item, p place) *equation {
	if r.Into.Sort() != logic.Bool {
		return c.byEquation(r, m, items, p)
	}
	in, ok := c.instanceAt(r, m, items, p, p.formula)
	if !ok {
		return nil
	}
	to := in.of(r.Into)
	if to == p.formula {
		return nil
	}
	c.spend(r)
	rule := c.establish(in, append(slices.Clone(r.Assumes), right(logic.New(logic.OpIff, r.Find.Formula, r.Into))))
	return &equation{from: p.formula, to: to, derive: func(b *infer.Builder) infer.Change {
		return b.Equivalence(rule(b), infer.Core(p.formula), infer.Core(to))
	}}
}

// rewriting applies r to the items at the positions. It reports whether any has changed.
func rewriting(g *Goal, positions []int, r rewriter) (Inference, bool) {
	result := g
	type rewritten struct {
		*equation
		right bool
	}
	var changes []rewritten
	for _, i := range positions {
		it := g.Items[i]
		if eq := r(place{formula: it.Formula, item: it.Name}); eq != nil {
			if result == g {
				result = g.With(slices.Clone(g.Items))
			}
			result.Items[i] = Item{Name: it.Name, Also: it.Also, Formula: eq.to, Right: it.Right}
			changes = append(changes, rewritten{eq, it.Right})
		}
	}
	return leading(result, func(b *infer.Builder, f infer.Fact) infer.Fact {
		for _, eq := range changes {
			if lost := (Item{Formula: eq.to, Right: eq.right}).Literal(); !f.Has(lost) {
				continue
			}
			change := eq.change(b)
			if eq.right {
				change = change.Negated()
			}
			f = b.Cut(f, change.New, change.Forth)
		}
		return f
	}), changes != nil
}

// rewritable returns the positions of the items that a rewrite goes through
// unless told otherwise: not those that it relies on, nor the hypotheses of an induction.
func (g *Goal) rewritable(by []*Rule) (positions []int) {
	for i, it := range g.Items {
		if it.general == nil && !slices.ContainsFunc(by, func(r *Rule) bool { return r.assumption != nil && r.Name == it.Name }) {
			positions = append(positions, i)
		}
	}
	return positions
}

// rewriteAt applies r where `at` says: in the formula of that name, in the subformulas of that pattern, or everywhere.
func (c *Call) rewriteAt(by []*Rule, r rewriter) (Inference, bool) {
	positions, everywhere := c.Goal.rewritable(by), outermost(r)
	if c.Step.At == nil {
		return rewriting(c.Goal, positions, everywhere)
	}
	if i := c.Goal.Named(nameOf(c.Step.At)); i >= 0 {
		return rewriting(c.Goal, []int{i}, everywhere)
	}
	return rewriting(c.Goal, positions, outermost(only(c.pattern(c.Step.At), everywhere)))
}

func only(fits func(*logic.Expr) bool, r rewriter) rewriter {
	return func(p place) *equation {
		if !fits(p.formula) {
			return nil
		}
		return r(p)
	}
}

func rewrite(c *Call) Inference {
	if op := c.target().Op; op == syntax.Eq || op == syntax.Iff {
		return rewriteByWritten(c)
	}
	return c.rewriteBy(c.withVariables(c.rules(c.target())))
}

func (c *Call) rewriteBy(found []*Rule) Inference {
	var rules []*Rule
	var matchers []matcher
	for _, named := range found {
		r := named.equation()
		if r == nil {
			c.Fail("`%s` is not an equivalence or an equation; `apply` or `use` it", named.Name)
		}
		if c.Step.Backwards {
			r.Find, r.Into = left(r.Into), r.Find.Formula
		}
		rules, matchers = append(rules, r), append(matchers, c.matcher(r))
	}
	inference, changed := c.rewriteAt(rules, func(p place) *equation {
		for i, r := range rules {
			if eq := c.byRule(r, matchers[i], c.Goal.Items, p); eq != nil {
				return eq
			}
		}
		return nil
	})
	if !changed {
		c.failToMatch("`%s` rewrites nothing here", rules[0].Name)
	}
	return inference
}

// bySets rewrites the formula at a place itself, by the first rule of the sets that can.
func (c *Call) bySets(sets []*ruleSet, items []Item, p place) *equation {
	for _, set := range sets {
		for _, r := range set.rewriting.candidates(p.formula) {
			if eq := c.byRule(r.Rule, matcher{variables: r.Params}, items, p); eq != nil {
				return eq
			}
		}
	}
	return nil
}

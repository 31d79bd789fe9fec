package calculus

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

// An instance is a rule with values for its variables.
type instance struct {
	*Rule
	values  logic.Substitution
	assumed []Item // the formulas of the goal that match Assumes
}

// of returns the instance of a formula of the rule.
func (in instance) of(e *logic.Expr) *logic.Expr { return must(in.values.Apply(e)) }

func (in instance) items(schematic []Item) []Item {
	items := make([]Item, len(schematic))
	for i, it := range schematic {
		items[i] = Item{Formula: in.of(it.Formula), Right: it.Right}
	}
	return items
}

// results returns the formulas that the rule brings in.
func (r *Rule) results() []*logic.Expr {
	if r.Rewrites() {
		return []*logic.Expr{r.Into}
	}
	var all []*logic.Expr
	for _, branch := range r.Branches {
		for _, it := range branch.Items {
			all = append(all, it.Formula)
		}
	}
	return all
}

// complete goes on from a match of what a rule finds: it looks for the rule's
// assumptions among the items, and checks its conditions.
func complete(r *Rule, m matcher, items []Item, assumed []Item) (instance, bool) {
	if len(assumed) < len(r.Assumes) {
		wanted := r.Assumes[len(assumed)]
		for _, it := range items {
			if it.Right != wanted.Right {
				continue
			}
			if next := m.fork(); next.match(wanted.Formula, it.Formula) {
				if in, ok := complete(r, next, items, append(slices.Clip(assumed), it)); ok {
					return in, true
				}
			}
		}
		return instance{}, m.miss("it assumes %s on the %s", notation.String(wanted.Formula), sideOf(wanted))
	}
	in := instance{r, m.values, assumed}
	for _, p := range r.Params {
		switch value := m.values[p]; {
		case value == nil && r.assumption == nil && slices.Contains(logic.Symbols(r.results()...), p):
			return in, m.miss("it needs a value for %s; add `with %[1]s := …`", p.Name)
		case value != nil && r.assumption != nil && value.Has(logic.Witnessed):
			return in, m.miss("a hypothesis of the induction cannot take a witness for %s", p.Name)
		}
	}
	for _, e := range r.results() {
		result, err := m.values.Apply(e)
		if err == nil {
			_, err = logic.Translate(result)
		}
		if err != nil {
			return in, m.miss("its result would be ill-formed: %v", err)
		}
	}
	for _, condition := range r.Requires {
		args := make([]*logic.Expr, len(condition.args))
		for i, arg := range condition.args {
			args[i] = in.of(arg)
		}
		if !condition.holds(args) {
			return in, m.miss("it requires %s", condition.Text)
		}
	}
	return in, true
}

func sideOf(it Item) string {
	if it.Right {
		return "right"
	}
	return "left"
}

// matchAt matches a rule that works on a sequent with the item at position i.
func matchAt(r *Rule, m matcher, g *Goal, i int) (instance, bool) {
	if it := g.Items[i]; it.Right != r.Find.Right {
		return instance{}, false
	} else if m = m.fork(); !m.match(r.Find.Formula, it.Formula) {
		return instance{}, false
	}
	return complete(r, m, g.Items, nil)
}

// establish makes sure that a rule has been proved. It returns the way to derive
// the instance of a sequent that follows from the rule by propositional reasoning.
func (c *Call) establish(in instance, schematic []Item) func(*infer.Builder) infer.Fact {
	if in.assumption != nil {
		return func(b *infer.Builder) infer.Fact {
			statement, f := in.assumedStatement(b)
			return b.Cut(b.Valid(append(literals(in.items(schematic)), statement)...), statement, f)
		}
	}
	lemma := c.lemma(in.Rule)
	return func(b *infer.Builder) infer.Fact {
		wanted := literals(in.items(schematic))
		if f, closed := b.Closed(wanted); closed {
			return f
		}
		statement, general := infer.Core(in.statement), literals(schematic)
		f := b.Instance(b.Cut(b.Valid(append(general, statement)...), statement, lemma(b)), in.values)
		for i, l := range general {
			f = b.Restate(f, infer.Instantiate(l, in.values), wanted[i])
		}
		return f
	}
}

// assumedStatement returns what a formula on the left says, with the fact that it does.
func (in instance) assumedStatement(b *infer.Builder) (*logic.Expr, infer.Fact) {
	statement := infer.Core(in.statement)
	if h := in.assumption.general; h != nil {
		σ := logic.Substitution{h.variable: h.smaller}
		maps.Copy(σ, in.values)
		h.instances, statement = append(h.instances, σ), infer.Instantiate(h.claim, σ)
	}
	if in.statement == in.assumption.Formula {
		return statement, infer.Identity(statement)
	}
	return statement, b.Release(statement)
}

// lemma returns the way to derive the statement of a rule, or ends the script if it has no proof.
func (c *Call) lemma(r *Rule) func(*infer.Builder) infer.Fact {
	if r.Shipped {
		return func(b *infer.Builder) infer.Fact { return b.Included(infer.Core(r.statement), r.shippedProof) }
	}
	a := c.frame.Attempt
	if r.Claim == a.Claim {
		c.abort("`%s` cites itself", r.Name)
	}
	if a.setting.Lemma == nil {
		c.abort("`%s` cannot be used: nothing settles the claims of this file", r.Name)
	}
	theorem, err := a.setting.Lemma(c.Context(), r.Claim)
	switch {
	case err != nil:
		c.abort("the step is refused: %v", err)
	case !theorem.Proves(r.statement):
		c.abort("the step is refused: it cites %s, which is not proved", r.Name)
	}
	return func(b *infer.Builder) infer.Fact { return b.Lemma(theorem) }
}

// infer applies an instance of a rule that works on a sequent. The position i is -1 if the rule finds nothing.
func (c *Call) infer(in instance, g *Goal, i int) Inference {
	c.spend(in.Rule)
	c.checkWidth(g)
	schematic := slices.Clone(in.Assumes)
	if i >= 0 {
		schematic = append(schematic, in.Find)
	}
	var result Inference
	var added []*Goal
	for _, branch := range in.Branches {
		schematic = append(schematic, left((&Goal{Items: branch.Items}).Formula()))
		items := in.items(branch.Items)
		added = append(added, &Goal{Items: slices.Clone(items)})
		for k := range items {
			items[k] = c.New(items[k])
		}
		if i < 0 || branch.Keeps {
			result.Goals = append(result.Goals, g.Add(items...).Labelled(branch.Label))
		} else {
			result.Goals = append(result.Goals, g.Replace(i, items...).Labelled(branch.Label))
		}
	}
	rule := c.establish(in, schematic)
	result.Justify = func(b *infer.Builder, premises []infer.Fact) infer.Fact {
		f := rule(b)
		for k, part := range added {
			f = b.Cut(f, infer.Core(part.Formula()), part.Pack(b, premises[k]))
		}
		return f
	}
	return result
}

// withVariables leaves out the rules of one name that lack a variable of `with`, unless all do.
func (c *Call) withVariables(rules []*Rule) []*Rule {
	fitting := slices.DeleteFunc(slices.Clone(rules), func(r *Rule) bool {
		for _, b := range c.Step.With {
			if !slices.ContainsFunc(r.Params, func(p *logic.Symbol) bool { return p.Name == b.Name.Text }) {
				return true
			}
		}
		return false
	})
	if len(fitting) == 0 {
		return rules
	}
	return fitting
}

func apply(c *Call) Inference {
	rules := c.withVariables(c.rules(c.target()))
	if rules[0].Rewrites() {
		return rewrite(c)
	}
	selected := c.Select(c.Step.At)
	for _, r := range rules {
		m := c.matcher(r)
		for _, reading := range r.readings(c.Step.At != nil) {
			if reading.Find.Formula == nil {
				if in, ok := complete(reading, m, c.Goal.Items, nil); ok {
					return c.infer(in, c.Goal, -1)
				}
				continue
			}
			for _, i := range selected {
				if in, ok := matchAt(reading, m, c.Goal, i); ok {
					return c.infer(in, c.Goal, i)
				}
			}
		}
	}
	c.failToMatch("`%s` does not apply here", rules[0].Name)
	return Inference{}
}

func use(c *Call) Inference {
	name := c.Name(c.target())
	for _, law := range c.frame.Library.Module.Laws {
		if law.Name == name && c.Goal.Named(name) < 0 {
			return c.adding(left(law.Formula), func(b *infer.Builder) infer.Fact { return b.Law(infer.Core(law.Formula)) })
		}
	}
	rules := c.rules(c.target())
	// Of the shipped rules of one name, take that of the file's semantics.
	r := *rules[max(0, slices.IndexFunc(rules, func(r *Rule) bool {
		return r.Shipped && r.Module.Semantics == c.frame.Library.Module.Semantics
	}))]
	r.Assumes, r.Requires, r.Into = nil, nil, r.statement
	in, ok := complete(&r, c.matcher(&r), nil, nil)
	if !ok {
		c.failToMatch("`%s` cannot be used", name)
	}
	return c.adding(left(in.of(r.statement)), c.establish(in, []Item{right(r.statement)}))
}

// adding adds a new formula, which the fact shows to follow from the goal's others.
func (c *Call) adding(it Item, follows func(*infer.Builder) infer.Fact) Inference {
	return leading(c.Goal.Add(c.New(it)), func(b *infer.Builder, f infer.Fact) infer.Fact {
		return b.Cut(f, it.Literal(), follows(b))
	})
}

// firstMatch returns the first rule of the sets that matches the item at position i, and has at most so many branches.
func firstMatch(sets []*ruleSet, g *Goal, i, branches int) (instance, bool) {
	it := g.Items[i]
	for _, set := range sets {
		for _, r := range set.side(it).candidates(it.Formula) {
			if len(r.Branches) > branches {
				continue
			}
			if in, ok := matchAt(r.Rule, matcher{variables: r.Params}, g, i); ok {
				return in, true
			}
		}
	}
	return instance{}, false
}

func split(c *Call) Inference {
	sets := []*ruleSet{c.set("split")}
	for _, i := range c.Select(c.target()) {
		if in, ok := firstMatch(sets, c.Goal, i, AnyNumber); ok {
			return c.infer(in, c.Goal, i)
		}
		// An operator, or a norm of a user's semantics, may have no rule but its definition.
		if e := c.Goal.Items[i].Formula; e.Symbol() != nil && e.Op() != logic.OpRef {
			if inference, changed := rewriting(c.Goal, []int{i}, byDefinition); changed {
				return inference
			}
		}
	}
	c.Fail("no left or right rule applies; try `unfold`, `modal`, `intro` or `instantiate`")
	return Inference{}
}

func (c *Call) set(name string) *ruleSet { return c.frame.Library.set(name, c.frame.Claim) }

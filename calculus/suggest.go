package calculus

import (
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Suggestion is a step that applies to a goal.
type Suggestion struct{ Step, Doc string }

// Applicable lists the rules that apply to the first open goal, at the formulas
// that a name selects or the subformulas that a pattern does. Nil selects all.
func (a *Attempt) Applicable(at *syntax.Expr) (found []Suggestion, err error) {
	g := a.Open[0].Goal()
	c := &Call{Step: &syntax.Step{}, Goal: g, frame: &frame{Attempt: a}}
	if cause := syntax.Catch(func() { found = c.applicable(at) }); cause != nil {
		return nil, cause
	}
	return found, nil
}

func (c *Call) applicable(at *syntax.Expr) (found []Suggestion) {
	g := c.Goal
	var rules []*Rule
	for _, r := range c.frame.Library.Rules() {
		if !slices.Contains(c.frame.Library.Lookup(r.Name), r) {
			continue // another rule has its name
		}
		if r.Claim.Decl.Taclet == nil {
			r = r.equation()
		}
		if r != nil && r.Claim != c.frame.Claim {
			rules = append(rules, r)
		}
	}
	set, listed := newRuleSet(rules), map[string]bool{}
	suggest := func(verb string, r *Rule, place string) {
		if step := verb + " " + r.Name + " at " + place; !listed[step] {
			listed[step] = true
			found = append(found, Suggestion{step, r.Text})
		}
	}
	named := -1
	fits := func(*logic.Expr) bool { return true }
	if at != nil {
		named = g.Named(nameOf(at))
		if named < 0 {
			fits = c.pattern(at)
		}
	}
	for i, it := range g.Items {
		if named >= 0 && i != named {
			continue
		}
		if isRun(it) {
			ready := g.Replace(i, right(c.prepared(it.Formula)))
			for _, r := range c.set(stepSet).onRight.candidates(ready.Items[i].Formula) {
				if _, ok := matchAt(r.Rule, matcher{variables: r.Params}, ready, i); ok {
					found = append(found, Suggestion{"step " + r.Name, r.Text})
				}
			}
			continue
		}
		for _, r := range set.side(it).candidates(it.Formula) {
			if _, ok := matchAt(r.Rule, matcher{variables: r.Params}, g, i); ok && fits(it.Formula) {
				suggest("apply", r.Rule, it.Name)
			}
		}
		where := it.Name
		if at != nil {
			where = at.String()
		}
		outermost(only(fits, func(p place) *equation {
			for _, r := range set.rewriting.candidates(p.formula) {
				if m := (matcher{variables: r.Params}).fork(); m.match(r.Find.Formula, p.formula) {
					if _, ok := complete(r.Rule, m, g.Items, nil); ok {
						suggest("rewrite", r.Rule, where)
					}
				}
			}
			return nil
		}))(place{formula: it.Formula})
	}
	return found
}

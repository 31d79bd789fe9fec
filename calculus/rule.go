package calculus

import (
	"maps"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/syntax"
)

// A Rule is a taclet, or a theorem or an assumption that is read as one.
type Rule struct {
	Name, Text string
	Params     []*logic.Symbol
	Assumes    []Item
	Find       Item        // its Formula is nil if the rule finds nothing
	Into       *logic.Expr // what a rule that rewrites puts in the place of Find, and else nil
	Branches   []Branch    // of a rule that does not rewrite
	Requires   []Condition
	Sets       []string

	Claim   *spec.Claim  // that the rule is sound; nil for an assumption
	Module  *spec.Module // that declares Claim
	Shipped bool

	shippedProof func() (sequent.Proof, error)
	assumption   *Item       // from which the rule follows, if it has no Claim
	statement    *logic.Expr // what the Claim or the assumption says
}

// A Branch is one of the goals that a rule leaves.
type Branch struct {
	Label string
	Items []Item
	Keeps bool // the formula that was found stays
}

// Rewrites reports whether the rule replaces a subformula by an equivalent one.
func (r *Rule) Rewrites() bool { return r.Into != nil }

// A Condition restricts the values of a taclet's variables.
type Condition struct {
	Text  string // as it was written
	args  []*logic.Expr
	holds func([]*logic.Expr) bool
}

// conditions returns the tests that may follow `requires`.
func conditions() map[string]func([]*logic.Expr) bool {
	each := func(holds func(*logic.Expr) bool) func([]*logic.Expr) bool {
		return func(args []*logic.Expr) bool {
			return !slices.ContainsFunc(args, func(e *logic.Expr) bool { return !holds(e) })
		}
	}
	return map[string]func([]*logic.Expr) bool{
		"atomic":   each(func(e *logic.Expr) bool { return e.Op() == logic.OpRef || e == logic.Ok }),
		"compound": each(func(e *logic.Expr) bool { return e.Op() != logic.OpRef && len(e.Args()) > 0 }),
		"rigid":    each((*logic.Expr).Rigid),
		"local":    each(func(e *logic.Expr) bool { return !e.Has(logic.Modal) }),
		"distinct": func(args []*logic.Expr) bool {
			seen := map[*logic.Expr]bool{}
			for _, e := range args {
				seen[e] = true
			}
			return len(seen) == len(args)
		},
	}
}

// must returns a value, or gives up with the error that came in its place.
func must[T any](value T, err error) T {
	switch err := err.(type) {
	case nil:
		return value
	case syntax.ErrorList:
		panic(err[0])
	}
	panic(&syntax.Error{Message: err.Error()})
}

// taclet reads the rule that a claim was written as.
func taclet(claim *spec.Claim, scope *elaborate.Scope) *Rule {
	written := claim.Decl.Taclet
	scope = scope.With(claim.Params...)
	items := func(sequents ...*syntax.Expr) (all []Item) {
		onLeft, onRight := syntax.Sides(sequents...)
		for i, e := range slices.Concat(onLeft, onRight) {
			all = append(all, Item{Formula: must(scope.Formula(e)), Right: i >= len(onLeft)})
		}
		return all
	}
	r := &Rule{Text: written.Text, Assumes: items(written.Assumes)}
	for _, set := range written.Sets {
		r.Sets = append(r.Sets, set.Text)
	}
	for _, e := range written.Requires {
		c := Condition{Text: e.String(), holds: conditions()[e.Text]}
		if e.Op != syntax.Name || c.holds == nil || len(e.Args) == 0 {
			panic(syntax.Errorf(e.Span, "expected a condition such as rigid(x); the conditions are %s",
				strings.Join(slices.Sorted(maps.Keys(conditions())), ", ")))
		}
		for _, arg := range e.Args {
			c.args = append(c.args, must(scope.Expr(arg, nil)))
		}
		r.Requires = append(r.Requires, c)
	}
	if written.Rewrites() {
		r.Find, r.Into = left(must(scope.Formula(written.Find))), must(scope.Formula(written.Branches[0].Replace))
		return r
	}
	if written.Find != nil {
		r.Find = items(written.Find)[0]
	}
	for _, branch := range written.Branches {
		r.Branches = append(r.Branches, Branch{branch.Label.Text, items(branch.Replace, branch.Add), branch.Replace == nil})
	}
	return r
}

// equation reads a statement `H => (A <=> B)` or `H => x = y` as a rule that rewrites, or returns nil.
func (r Rule) equation() *Rule {
	if r.Rewrites() {
		return &r
	}
	conclusion := r.statement
	for r.Assumes = nil; conclusion.Op() == logic.OpImplies; conclusion = conclusion.Arg(1) {
		for _, premise := range logic.Operands(logic.OpAnd, conclusion.Arg(0)) {
			r.Assumes = append(r.Assumes, left(premise))
		}
	}
	if conclusion.Op() != logic.OpIff && conclusion.Op() != logic.OpEqual {
		return nil
	}
	r.Find, r.Into = left(conclusion.Arg(0)), conclusion.Arg(1)
	return &r
}

// readings returns the ways to apply a rule. A statement `A => B => C` reduces
// C to A and B, or `B => C` to A; and on the left it turns A into `B => C`.
func (r *Rule) readings(forwards bool) []*Rule {
	if r.Claim != nil && r.Claim.Decl.Taclet != nil {
		return []*Rule{r}
	}
	var all []*Rule
	backwards := *r
	for conclusion := r.statement; ; conclusion = conclusion.Arg(1) {
		reading := backwards
		reading.Find = right(conclusion)
		all = append(all, &reading)
		if conclusion.Op() != logic.OpImplies {
			break
		}
		for _, premise := range logic.Operands(logic.OpAnd, conclusion.Arg(0)) {
			backwards.Branches = append(slices.Clip(backwards.Branches), Branch{Items: []Item{right(premise)}})
		}
	}
	if forwards && r.statement.Op() == logic.OpImplies {
		reading := *r
		reading.Find, reading.Branches = left(r.statement.Arg(0)), []Branch{{Items: []Item{left(r.statement.Arg(1))}}}
		all = append(all, &reading)
	}
	return all
}

// assumed reads a formula on the left as a rule. One that holds always says its operand.
func assumed(it Item) *Rule {
	r := &Rule{Name: it.Name, assumption: &it, statement: it.Formula}
	if it.Formula.Op() == logic.OpAlways {
		r.statement = it.Formula.Arg(0)
	}
	if it.general != nil {
		r.Params = it.general.params
	}
	return r
}

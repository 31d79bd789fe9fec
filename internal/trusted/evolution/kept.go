// Package evolution states, as laws, what a step does to a kept variable or a term of history. It is trusted.
package evolution

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// MaxKnownMatches is for how many matches in one step the laws of a kept
// variable give its value. They list every order in which the matches can apply.
const MaxKnownMatches = 3

// matches returns the condition for a step to hold n different matches of e,
// with their variables, and the value that each gives.
func matches(e logic.Effect, n int) (condition *logic.Expr, variables []*logic.Symbol, values []*logic.Expr) {
	condition = logic.True
	var actions []*logic.Expr
	var earlier []logic.Substitution
	for range n {
		σ := logic.Substitution{}
		for _, x := range e.Match {
			fresh := &logic.Symbol{Name: x.Name, Kind: logic.Witness, Sort: x.Sort}
			σ[x] = logic.Ref(fresh)
			variables = append(variables, fresh)
		}
		condition = logic.And(condition, substitute(e.Guard, σ))
		values = append(values, substitute(e.Value, σ))
		if e.Action != nil {
			actions = append(actions, substitute(e.Action, σ))
			continue
		}
		for _, τ := range earlier {
			same := logic.True
			for _, x := range e.Match {
				same = logic.And(same, logic.New(logic.OpEqual, σ[x], τ[x]))
			}
			condition = logic.And(condition, logic.Not(same))
		}
		earlier = append(earlier, σ)
	}
	if actions != nil {
		condition = logic.And(logic.New(logic.OpContains, actions...), condition)
	}
	return condition, variables, values
}

func fewerThan(e logic.Effect, n int) *logic.Expr {
	condition, variables, _ := matches(e, n)
	return forEach(variables, logic.Not(condition))
}

// A tally is one way for the effects so far to have matched.
type tally struct {
	variables []*logic.Symbol
	condition *logic.Expr
	values    []*logic.Expr // one for each order of the matches
	matches   int
}

// Law returns what every step does to the variable.
func Law(k *logic.Kept) logic.Law {
	target := k.Target()
	tallies := []tally{{condition: logic.True, values: []*logic.Expr{previous(target)}}}
	for _, e := range k.Effects() {
		var next []tally
		for _, t := range tallies {
			next = append(next, t.after(e, target)...)
		}
		tallies = next
	}
	law, unlisted := trend(k), logic.True
	for _, t := range tallies {
		var options []*logic.Expr
		for _, value := range t.values {
			options = append(options, logic.New(logic.OpEqual, target, value))
		}
		law = logic.And(law, forEach(t.variables, logic.Implies(t.condition, logic.Or(options...))))
		unlisted = logic.And(unlisted, forEach(t.variables, logic.Not(t.condition)))
	}
	return logic.Law{Name: k.Variable.Name, Kind: logic.Evolution, Formula: forEach(k.Params, law), Complete: forEach(k.Params, logic.Not(unlisted))}
}

// after splits a tally by how often one more effect matches.
func (t tally) after(e logic.Effect, target *logic.Expr) []tally {
	if !occurs(e.Value, target) && !slices.ContainsFunc(e.Match, func(x *logic.Symbol) bool { return occurs(e.Value, logic.Ref(x)) }) {
		t.values = slices.Clone(t.values)
		for i, value := range t.values {
			t.values[i] = logic.New(logic.OpIte, fewerThan(e, 1), value, e.Value) // however often it matches
		}
		return []tally{t}
	}
	var all []tally
	for n := 0; t.matches+n <= MaxKnownMatches; n++ {
		condition, variables, values := matches(e, n)
		all = append(all, tally{
			slices.Concat(t.variables, variables), logic.And(t.condition, condition, fewerThan(e, n+1)),
			inEachOrder(t.values, values, target), t.matches + n,
		})
	}
	return all
}

func occurs(e, part *logic.Expr) bool {
	return slices.Contains(slices.Collect(logic.Subexprs(e)), part)
}

// inEachOrder applies all the updates to each starting value.
func inEachOrder(starts, updates []*logic.Expr, target *logic.Expr) []*logic.Expr {
	if len(updates) == 0 {
		return starts
	}
	var results []*logic.Expr
	for i, update := range updates {
		for _, value := range inEachOrder(starts, slices.Concat(updates[:i], updates[i+1:]), target) {
			if result := replace(update, target, value); !slices.Contains(results, result) {
				results = append(results, result)
			}
		}
		if change(update, target) != nil {
			break // sums do not depend on the order
		}
	}
	return results
}

// change returns what a value adds to the variable, if that does not depend on the variable.
func change(value, target *logic.Expr) *logic.Expr {
	switch op := value.Op(); {
	case op != logic.OpAdd && op != logic.OpSub:
	case value.Arg(0) == target && !occurs(value.Arg(1), target) && op == logic.OpAdd:
		return value.Arg(1)
	case value.Arg(0) == target && !occurs(value.Arg(1), target):
		return logic.New(logic.OpNegate, value.Arg(1))
	}
	return nil
}

// trend holds for any number of matches that each only add something: when none
// adds a positive amount, the variable falls by at least what any one takes
// away, and likewise upwards.
func trend(k *logic.Kept) *logic.Expr {
	target := k.Target()
	before, law := previous(target), logic.True
	for _, atMost := range []logic.Op{logic.OpAtMost, logic.OpAtLeast} {
		premise, conclusion := logic.True, logic.True
		for _, e := range k.Effects() {
			condition, variables, values := matches(e, 1)
			amount := change(values[0], target)
			if amount == nil {
				premise = logic.And(premise, fewerThan(e, 1))
				continue
			}
			premise = logic.And(premise, forEach(variables, logic.Implies(condition, logic.New(atMost, amount, logic.Integer(0)))))
			conclusion = logic.And(conclusion, forEach(variables, logic.Implies(condition, logic.New(atMost, target, logic.New(logic.OpAdd, before, amount)))))
		}
		if conclusion != logic.True {
			law = logic.And(law, logic.Implies(premise, conclusion))
		}
	}
	return law
}

func previous(term *logic.Expr) *logic.Expr { return bailout.Must(logic.Old(term)) }

func substitute(e *logic.Expr, σ logic.Substitution) *logic.Expr { return bailout.Must(σ.Apply(e)) }

// replace puts one closed term in place of another.
func replace(e, part, by *logic.Expr) *logic.Expr {
	return logic.Rewrite(e, func(e *logic.Expr, rewrite func(*logic.Expr) *logic.Expr) *logic.Expr {
		if e == part {
			return by
		}
		return e.Map(rewrite)
	})
}

func forEach(variables []*logic.Symbol, body *logic.Expr) *logic.Expr {
	for _, x := range slices.Backward(variables) {
		body = logic.Bind(logic.OpForall, x, body)
	}
	return body
}

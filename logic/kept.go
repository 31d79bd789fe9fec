package logic

import "slices"

// MaxKnownMatches is for how many matches in one step the laws of a kept
// variable give its value. They list every order in which the matches can apply.
const MaxKnownMatches = 3

// Kept describes a variable that only its updates change.
type Kept struct {
	Variable *Symbol
	Params   []*Symbol // witnesses for the variable's own arguments
	Initial  *Expr
	Updates  []Update
}

// An Update is `on Step := Value`. Value is read in the state that the step leaves, but at the time of the step.
type Update struct {
	Pattern []*Symbol // witnesses for the ?x of Step, free in Step and Value
	Step    *Expr
	Value   *Expr
}

// An Effect is an update of a kept variable in the form in which it is applied.
// The effects of a variable apply in order, each once for each of its matches.
type Effect struct {
	// With an Action, each occurrence of it in the step for which Guard holds is
	// a match, and gives values to Match. Without one, each value of Match that
	// makes Guard true is a match. Either may also speak of the variable's Params.
	Match  []*Symbol
	Action *Expr
	Guard  *Expr // core
	// Value is core and is read after the step: the variable itself has the value
	// that the matches so far have left, and all else but `now` stands under old.
	Value *Expr
}

// Target returns the variable applied to its Params.
func (k *Kept) Target() *Expr { return Ref(k.Variable, Refs(k.Params)...) }

// Start says that the variable has its first value.
func (k *Kept) Start() *Expr { return forEach(k.Params, New(OpEqual, k.Target(), k.Initial)) }

// Effects returns the updates of the variable. `on a | b` gives one for each action,
// and an occurrence that fits several of those is a match of only the first.
func (k *Kept) Effects() []Effect {
	var effects []Effect
	t := new(translator)
	for _, u := range k.Updates {
		pattern := slices.DeleteFunc(slices.Clone(u.Pattern), func(x *Symbol) bool { return slices.Contains(k.Params, x) })
		value := replace(must(Old(t.formula(u.Value))), must(Old(k.Target())), k.Target())
		value = replace(value, must(Old(Ref(Now))), Ref(Now))
		each, plain := t.occurrences(u.Step, Effect{Match: pattern, Guard: True, Value: value})
		if !plain {
			each = []Effect{{Match: pattern, Guard: t.done(u.Step), Value: value}}
		}
		for i, e := range each {
			for _, earlier := range each[:i] {
				e.Guard = And(e.Guard, Not(earlier.takes(e.Action)))
			}
			effects = append(effects, e)
		}
	}
	return effects
}

// takes says that an occurrence is a match of e too, with the same values for all that Value reads.
func (e Effect) takes(action *Expr) *Expr {
	if e.Action.Symbol() != action.Symbol() {
		return Never
	}
	all, places := e.Guard, Placeholders(action.Symbol().Params)
	for i, arg := range e.Action.args {
		all = And(all, Equal(previous(arg), Ref(places[i])))
	}
	all = Exists(slices.DeleteFunc(slices.Clone(e.Match), func(x *Symbol) bool { return e.Value.Mentions(x) }), all)
	for i, arg := range action.args {
		all = replace(all, Ref(places[i]), previous(arg))
	}
	return all
}

// occurrences takes a step apart into single actions with conditions, if it has that form.
func (t *translator) occurrences(g *Expr, e Effect) (effects []Effect, plain bool) {
	switch g.Op() {
	case OpRef:
		e.Action = g.Map(t.formula)
		e.Match = slices.DeleteFunc(slices.Clone(e.Match), func(x *Symbol) bool { return !slices.Contains(g.args, Ref(x)) })
		return []Effect{e}, true
	case OpWhere:
		e.Guard = And(e.Guard, t.formula(g.args[1]))
		return t.occurrences(g.args[0], e)
	case OpPick:
		x := g.Variable()
		e.Match = append(slices.Clip(e.Match), x)
		return t.occurrences(Open(g, Ref(x)), e)
	case OpEither:
		left, leftPlain := t.occurrences(g.args[0], e)
		right, rightPlain := t.occurrences(g.args[1], e)
		return append(left, right...), leftPlain && rightPlain
	}
	return nil, false
}

func replace(e, part, by *Expr) *Expr {
	return underBinders(e, func(e *Expr, depth int) *Expr {
		if e == part {
			return Shift(by, depth)
		}
		return nil
	})
}

func forEach(variables []*Symbol, body *Expr) *Expr {
	for _, x := range slices.Backward(variables) {
		body = Bind(OpForall, x, body)
	}
	return body
}

// matches returns the condition for a step to hold n different matches of e,
// with their variables, and the value that each gives.
func (e Effect) matches(n int) (condition *Expr, variables []*Symbol, values []*Expr) {
	condition = True
	var actions []*Expr
	var earlier []Substitution
	for range n {
		σ := Substitution{}
		for _, x := range e.Match {
			fresh := &Symbol{Name: x.Name, Kind: Witness, Sort: x.Sort}
			σ[x] = Ref(fresh)
			variables = append(variables, fresh)
		}
		condition = And(condition, substitute(e.Guard, σ))
		values = append(values, substitute(e.Value, σ))
		if e.Action != nil {
			actions = append(actions, substitute(e.Action, σ))
			continue
		}
		for _, τ := range earlier {
			same := True
			for _, x := range e.Match {
				same = And(same, New(OpEqual, σ[x], τ[x]))
			}
			condition = And(condition, Not(same))
		}
		earlier = append(earlier, σ)
	}
	if actions != nil {
		condition = And(New(OpContains, actions...), condition)
	}
	return condition, variables, values
}

func (e Effect) fewerThan(n int) *Expr {
	condition, variables, _ := e.matches(n)
	return forEach(variables, Not(condition))
}

// A tally is one way for the effects so far to have matched.
type tally struct {
	variables []*Symbol
	condition *Expr
	values    []*Expr // one for each order of the matches
	matches   int
}

// Law returns what every step does to the variable.
func (k *Kept) Law() Law {
	target := k.Target()
	tallies := []tally{{condition: True, values: []*Expr{must(Old(target))}}}
	for _, e := range k.Effects() {
		var next []tally
		for _, t := range tallies {
			next = append(next, t.after(e, target)...)
		}
		tallies = next
	}
	law, unlisted := k.trend(), True
	for _, t := range tallies {
		var options []*Expr
		for _, value := range t.values {
			options = append(options, New(OpEqual, target, value))
		}
		law = And(law, forEach(t.variables, Implies(t.condition, Or(options...))))
		unlisted = And(unlisted, forEach(t.variables, Not(t.condition)))
	}
	return Law{Name: k.Variable.Name, Kind: Evolution, Formula: forEach(k.Params, law), Complete: forEach(k.Params, Not(unlisted))}
}

// after splits a tally by how often one more effect matches.
func (t tally) after(e Effect, target *Expr) []tally {
	if !occurs(e.Value, target) && !slices.ContainsFunc(e.Match, func(x *Symbol) bool { return occurs(e.Value, Ref(x)) }) {
		t.values = slices.Clone(t.values)
		for i, value := range t.values {
			t.values[i] = New(OpIte, e.fewerThan(1), value, e.Value) // however often it matches
		}
		return []tally{t}
	}
	var all []tally
	for n := 0; t.matches+n <= MaxKnownMatches; n++ {
		condition, variables, values := e.matches(n)
		all = append(all, tally{
			slices.Concat(t.variables, variables), And(t.condition, condition, e.fewerThan(n+1)),
			inEachOrder(t.values, values, target), t.matches + n,
		})
	}
	return all
}

func occurs(e, part *Expr) bool { return slices.Contains(slices.Collect(Subexprs(e)), part) }

// inEachOrder applies all the updates to each starting value.
func inEachOrder(starts, updates []*Expr, target *Expr) []*Expr {
	if len(updates) == 0 {
		return starts
	}
	var results []*Expr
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
func change(value, target *Expr) *Expr {
	switch op := value.Op(); {
	case op != OpAdd && op != OpSub:
	case value.args[0] == target && !occurs(value.args[1], target) && op == OpAdd:
		return value.args[1]
	case value.args[0] == target && !occurs(value.args[1], target):
		return New(OpNegate, value.args[1])
	}
	return nil
}

// trend holds for any number of matches that each only add something: when none
// adds a positive amount, the variable falls by at least what any one takes
// away, and likewise upwards.
func (k *Kept) trend() *Expr {
	target := k.Target()
	before, law := must(Old(target)), True
	for _, atMost := range []Op{OpAtMost, OpAtLeast} {
		premise, conclusion := True, True
		for _, e := range k.Effects() {
			condition, variables, values := e.matches(1)
			amount := change(values[0], target)
			if amount == nil {
				premise = And(premise, e.fewerThan(1))
				continue
			}
			premise = And(premise, forEach(variables, Implies(condition, New(atMost, amount, Integer(0)))))
			conclusion = And(conclusion, forEach(variables, Implies(condition, New(atMost, target, New(OpAdd, before, amount)))))
		}
		if conclusion != True {
			law = And(law, Implies(premise, conclusion))
		}
	}
	return law
}

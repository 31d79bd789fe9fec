package network

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// A scope is what surrounds a part of a clause.
type scope struct {
	ended *logic.Expr // the step that cancels everything here
	given *logic.Expr // conditions that wait for the next step: for its time, or for it to match their variables
	open  varSet      // quantified, and not yet matched by a step
	kept  varSet      // carried along for reports, whether or not anything reads them
	inOr  bool
	// repairs keeps what follows an `else` apart from a like norm elsewhere in the clause, for [Node.Primary].
	repairs bool
	entry
}

// repair enters a reparation.
func (c *compiler) repair(e *logic.Expr, s scope) []Edge {
	s.repairs = c.read[c.clause.Violated] || c.read[c.clause.Met]
	return c.enter(e, s)
}

// An entry is how a formula comes into force. No node remembers it.
type entry struct {
	at      logic.Moment // where its periods start; zero for the present
	serial  *logic.Expr  // the age of its duties, if each needs a step of its own
	renewal              // zero unless an `always` or its like puts it in force at each step
}

// A varSet is a set of a clause's variables: their positions as runes, in order.
// It is a string so that a scope can be a key.
type varSet string

// firstRune lies above the surrogates, which a string cannot hold.
const firstRune = 0x10000

func (s varSet) with(t varSet) varSet {
	if s == t || t == "" {
		return s
	}
	runes := []rune(s + t)
	slices.Sort(runes)
	return varSet(slices.Compact(runes))
}

func (s varSet) without(t varSet) varSet {
	gone := []rune(t)
	return varSet(slices.DeleteFunc([]rune(s), func(r rune) bool { return slices.Contains(gone, r) }))
}

func (s varSet) among(t varSet) varSet { return s.without(s.without(t)) }

// variables keeps the witnesses that stand for a clause's bound variables.
type variables struct {
	all      []*logic.Symbol
	binders  []*logic.Expr
	position map[*logic.Symbol]varSet
	opened   map[nodeKey]*logic.Symbol
	freeIn   map[*logic.Expr]varSet
	lets     logic.Substitution // the values of the `let`s that are being entered
}

func newVariables() variables {
	return variables{
		position: map[*logic.Symbol]varSet{}, opened: map[nodeKey]*logic.Symbol{},
		freeIn: map[*logic.Expr]varSet{}, lets: logic.Substitution{},
	}
}

func (v *variables) list(set varSet) []*logic.Symbol {
	var symbols []*logic.Symbol
	for _, r := range set {
		symbols = append(symbols, v.all[r-firstRune])
	}
	return symbols
}

func (v *variables) free(e *logic.Expr) varSet {
	if !e.Has(logic.Witnessed) {
		return ""
	}
	set, known := v.freeIn[e]
	if !known {
		set = v.position[e.Symbol()]
		for _, arg := range e.Args() {
			set = set.with(v.free(arg))
		}
		v.freeIn[e] = set
	}
	return set
}

// openBinder returns the variable of a binder, its body, and the scope of that body.
func (c *compiler) openBinder(binder *logic.Expr, s scope, keep bool) (*logic.Symbol, *logic.Expr, scope) {
	key := nodeKey{binder, scope{kept: s.kept, open: s.open}}
	x := c.opened[key]
	if x == nil {
		x = binder.Variable()
		x.Name = c.nameOf(binder)
		c.opened[key], c.position[x] = x, varSet(rune(firstRune+len(c.all)))
		c.all = append(c.all, x)
		c.binders = append(c.binders, binder)
	}
	s.open = s.open.with(c.position[x])
	if keep && c.keepBindings && Named(x) {
		s.kept = s.kept.with(c.position[x])
	}
	return x, logic.Open(binder, logic.Ref(x)), s
}

// openStep returns the condition for a step, with each ?x that only the step
// uses as an open variable, so that each match of it counts on its own.
func (c *compiler) openStep(condition *logic.Expr, s scope) (*logic.Expr, scope) {
	parts := logic.Operands(logic.OpAnd, condition)
	for i, part := range parts {
		if part.Op() != logic.OpNot || part.Arg(0).Op() != logic.OpForall {
			continue
		}
		if x, unmet, inner := c.openBinder(part.Arg(0), s, true); Pins(logic.Not(unmet), logic.Ref(x)) {
			parts[i], s = c.openStep(logic.Not(unmet), inner)
		}
	}
	return logic.And(parts...), s
}

// narrow drops from a scope what a formula has no use for, and lists the variables that then have values.
func (c *compiler) narrow(s scope, formula *logic.Expr) (scope, []*logic.Symbol) {
	used := c.free(formula).with(c.free(s.ended)).with(c.free(s.given))
	s.kept = s.kept.without(s.open.without(used))
	s.open, s.entry = s.open.among(used), entry{}
	return s, c.list(used.with(s.kept).without(s.open))
}

// match adds to the guard of a step what its scope asks, and returns the open
// variables that the step matches, and the scope after it.
func (c *compiler) match(s scope, guard *logic.Expr) ([]*logic.Symbol, *logic.Expr, scope) {
	guard = logic.And(guard, old(core(s.given)), logic.Not(s.ended))
	matched := s.open.among(c.free(guard))
	for _, x := range c.list(matched) {
		if !Pins(guard, logic.Ref(x)) {
			c.refuseOpen(c.position[x])
		}
	}
	s.open, s.given = s.open.without(matched), logic.True
	return c.list(matched), guard, s
}

// needValues refuses a scope in which the formulas would have an open variable.
func (c *compiler) needValues(s scope, formulas ...*logic.Expr) {
	for _, e := range append(formulas, s.given, s.ended) {
		c.refuseOpen(s.open.among(c.free(e)))
	}
}

func (c *compiler) refuseOpen(open varSet) {
	for _, r := range open {
		bailout.With(unmatched{c.all[r-firstRune], c.binders[r-firstRune]})
	}
}

// unmatched is the error for a variable whose value is needed before a step has matched it.
type unmatched struct {
	variable *logic.Symbol
	binder   *logic.Expr
}

func (u unmatched) Error() string {
	return fmt.Sprintf("`%s` is needed before a step has matched it, so there would be an instance for every %s; "+
		"start with the step that brings it in, as in [open(?%[1]s)](…), or keep a var with an argument", u.variable.Name, u.variable.Sort.Name)
}

// Pins reports whether a core condition can hold only where the variable, a
// witness or a Bound, is an argument of an action in the step.
func Pins(condition, variable *logic.Expr) bool {
	type visit struct {
		e, variable *logic.Expr
		holds       bool
	}
	memo := map[visit]bool{}
	var pins func(e, variable *logic.Expr, holds bool) bool
	pins = func(e, variable *logic.Expr, holds bool) bool {
		result, known := memo[visit{e, variable, holds}]
		if known {
			return result
		}
		switch e.Op() {
		case logic.OpTrue:
			result = !holds
		case logic.OpNot:
			result = pins(e.Arg(0), variable, !holds)
		case logic.OpAnd:
			left, right := pins(e.Arg(0), variable, holds), pins(e.Arg(1), variable, holds)
			result = left && right || holds && (left || right)
		case logic.OpForall:
			result = pins(e.Arg(0), logic.Shift(variable, 1), holds)
		case logic.OpContains, logic.OpExactly:
			result = holds && slices.ContainsFunc(e.Args(), func(a *logic.Expr) bool { return slices.Contains(a.Args(), variable) })
		}
		memo[visit{e, variable, holds}] = result
		return result
	}
	return pins(condition, variable, true)
}

package elaborate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// closedAction elaborates an action whose ?x nothing after it can use.
func (r *reader) closedAction(e *syntax.Expr) *logic.Expr { return (&pattern{reader: r}).closed(e) }

// openAction elaborates an action in which each ?x and _ is still a free
// witness. A ?x that has the name of one of the given witnesses is that one.
func (r *reader) openAction(e *syntax.Expr, given ...*logic.Symbol) (*logic.Expr, *pattern) {
	p := &pattern{reader: r, shared: slices.Clone(given)}
	return p.read(e), p
}

// observer returns the pattern for an action that is only waited for, and so may be what happens to a clause.
func (r *reader) observer() *pattern { return &pattern{reader: r, observes: true} }

func (r *pattern) read(e *syntax.Expr) (α *logic.Expr) {
	inScope := len(r.locals)
	α = r.action(e)
	r.visible, r.locals = slices.Clone(r.locals[inScope:]), r.locals[:inScope]
	return α
}

func (r *pattern) closed(e *syntax.Expr) *logic.Expr {
	α, _ := r.close(r.read(e), nil)
	return α
}

// basic applies an action to the arguments of e, which may be patterns.
func (r *pattern) basic(e *syntax.Expr, action *logic.Symbol) *logic.Expr {
	return call(e, action, func(arg *syntax.Expr, sort *logic.Sort) *logic.Expr {
		if isPattern(arg) {
			return logic.Ref(r.patternVariable(arg, sort))
		}
		return r.ofSort(arg, sort)
	})
}

// action leaves in scope each ?x to which every run of the action gives a value.
func (r *pattern) action(e *syntax.Expr) *logic.Expr {
	op := notation.OpOf(e.Op)
	switch e.Op {
	case syntax.TwoWays:
		return r.action(e.Args[1])
	case syntax.Name, syntax.String:
		if e.Qualifier == "" {
			return r.namedAction(e)
		}
	case syntax.Any:
		return logic.Any
	case syntax.Sequence, syntax.Together:
		return r.chain(e, op, r.action)
	case syntax.Choice:
		return r.branches(e, op, r.action)
	case syntax.Either:
		return r.branches(e, op, func(g *syntax.Expr) *logic.Expr {
			return r.step(g, "| joins single steps; write + for a choice between longer actions")
		})
	case syntax.Leave, syntax.Star:
		α := r.confined(e.Args[0])
		if e.Op == syntax.Leave && α.Op() == logic.OpTest {
			opposite := logic.New(logic.OpTest, logic.Not(α.Arg(0)))
			fail(e.Span, "! of a test would never fire; write %s for the opposite test", notation.Print(r.semantics, opposite))
		}
		return apply(e, op, α)
	case syntax.Test:
		return apply(e, op, r.formula(e.Args[0]))
	case syntax.Where:
		g := r.step(e.Args[0], "`where` follows a single step; put it on the step that it is about")
		return apply(e, op, g, r.formula(e.Args[1]))
	case syntax.Exact:
		if len(e.Args) == 0 {
			return logic.Empty
		}
		return apply(e, op, r.chain(e, logic.OpBoth, r.action))
	case syntax.Wildcard:
		fail(e.Span, "_ stands for an argument; write `any` for every step")
	}
	fail(e.Span, "expected an action; write (A)? to test a formula")
	return nil
}

// step elaborates an action that must be a single step.
func (r *pattern) step(e *syntax.Expr, otherwise string) *logic.Expr {
	g := r.action(e)
	if !g.IsStep() {
		fail(e.Span, "%s", otherwise)
	}
	return g
}

func (r *pattern) namedAction(e *syntax.Expr) *logic.Expr {
	if l := r.local(e.Text); l != nil && l.symbol != nil && l.symbol.Sort == logic.Action {
		return r.basic(e, l.symbol)
	}
	found := r.lookup(key{actions, e.Text}, e.Span)
	if found != nil && !found.implicit && len(found.symbol.Params) == len(e.Args) {
		return r.basic(e, found.symbol)
	}
	if found == nil && r.names[key{values, e.Text}] == nil {
		if outcome := r.outcome(e); outcome != nil {
			return outcome
		}
	}
	if label := r.wholeLabel(e); label != nil {
		return logic.Ref(label)
	}
	if found != nil {
		return r.basic(e, found.symbol)
	}
	value := r.lookup(key{values, e.Text}, e.Span)
	switch {
	case value != nil && value.define != nil && value.define.Body.Sort() == logic.Action:
		return r.expand(e, value.define)
	case value != nil && !value.implicit || r.local(e.Text) != nil:
		fail(e.Span, "`%s` is not an action; write %[1]s? to test a formula, or %[1]s => A to make it a condition", e.Text)
	case (e.Text == "assert" || e.Text == "assume") && len(e.Args) == 1:
		fail(e.Span, "this reads as an action, and none is declared; for the statement, put a space after `%s`", e.Text)
	case r.open:
		return r.basic(e, r.declareByUse(e, logic.ActionName, logic.Action))
	}
	err := r.unknown(actions, e.Text, e.Span, "action", fmt.Sprintf("declare it with `action %s`", syntax.Named(syntax.Name, e.Text)))
	if len(e.Args) > 0 {
		panic(err)
	}
	// Going on finds the other misspelt names of this formula.
	r.report(err)
	return logic.Any
}

// wholeLabel returns the action, if any, whose name is all of e, as an imported model's r1(d1) is.
func (r *pattern) wholeLabel(e *syntax.Expr) *logic.Symbol {
	if len(e.Args) == 0 {
		return nil
	}
	for _, label := range []string{e.Span.Excerpt(), e.String(), strings.ReplaceAll(e.String(), " ", "")} {
		if found := r.lookup(key{actions, label}, e.Span); found != nil && len(found.symbol.Params) == 0 {
			return found.symbol
		}
	}
	return nil
}

// isAction reports whether e, which could be of any sort, is an action. Its first name decides.
func (r *resolver) isAction(e *syntax.Expr) bool {
	if e.Op == syntax.TwoWays {
		e = e.Args[1]
		for e.Op != syntax.Name && len(e.Args) > 0 {
			e = e.Args[0]
		}
	}
	if e.Op != syntax.Name || e.Qualifier != "" {
		return e.Op.IsAction()
	}
	if l := r.local(e.Text); l != nil {
		return l.symbol != nil && l.symbol.Sort == logic.Action
	}
	if value := r.lookup(key{values, e.Text}, e.Span); value != nil {
		return value.define != nil && value.define.Body.Sort() == logic.Action
	}
	return r.names[key{actions, e.Text}] != nil
}

// outcome elaborates violated(c) or met(c), or returns nil.
func (r *pattern) outcome(e *syntax.Expr) *logic.Expr {
	if e.Text != "violated" && e.Text != "met" || len(e.Args) != 1 {
		return nil
	}
	name := e.Args[0]
	if name.Op == syntax.TwoWays {
		name = name.Args[0]
	}
	k := clauseKey(name.Qualifier, name.Text)
	if name.Qualifier == "" && r.contract != nil {
		k = clauseKey(r.contract.Name, name.Text)
	}
	found := r.names[k]
	switch {
	case name.Op != syntax.Name || len(name.Args) > 0 || found == nil && r.open && name.Qualifier == "":
		return nil
	case found == nil || found.clause == nil:
		panic(r.unknown(values, strings.TrimPrefix(k.name, "."), name.Span, "clause", "outside its contract, a clause is named as in sla.uptime"))
	case r.contract != nil && found.contract != r.contract:
		fail(name.Span, "this is a clause of another contract; `%s` takes one of its own", e.Text)
	case !r.observes:
		fail(e.Span, "`%s` is what happens to a clause, and nobody does it; it stands in [ ] and in count(…) or done(… in last …)", e.Span.Excerpt())
	}
	r.reference(name.Span, found)
	if e.Text == "met" {
		return logic.Ref(found.clause.Met)
	}
	return logic.Ref(found.clause.Violated)
}

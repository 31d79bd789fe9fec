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
func (c *reader) closedAction(e *syntax.Expr) *logic.Expr { return (&pattern{reader: c}).closed(e) }

// openAction elaborates an action in which each ?x and _ is still a free
// witness. A ?x that has the name of one of the given witnesses is that one.
func (c *reader) openAction(e *syntax.Expr, given ...*logic.Symbol) (*logic.Expr, *pattern) {
	p := &pattern{reader: c, shared: slices.Clone(given)}
	return p.read(e), p
}

// observer returns the pattern for an action that is only waited for, and so may be what happens to a clause.
func (c *reader) observer() *pattern { return &pattern{reader: c, observes: true} }

func (c *pattern) read(e *syntax.Expr) (α *logic.Expr) {
	inScope := len(c.locals)
	α = c.action(e)
	c.visible, c.locals = slices.Clone(c.locals[inScope:]), c.locals[:inScope]
	return α
}

func (c *pattern) closed(e *syntax.Expr) *logic.Expr {
	α, _ := c.close(c.read(e), nil)
	return α
}

// basic applies an action to the arguments of e, which may be patterns.
func (c *pattern) basic(e *syntax.Expr, action *logic.Symbol) *logic.Expr {
	return call(e, action, func(arg *syntax.Expr, sort *logic.Sort) *logic.Expr {
		if isPattern(arg) {
			return logic.Ref(c.patternVariable(arg, sort))
		}
		return c.ofSort(arg, sort)
	})
}

// action leaves in scope each ?x to which every run of the action gives a value.
func (c *pattern) action(e *syntax.Expr) *logic.Expr {
	op := notation.OpOf(e.Op)
	switch e.Op {
	case syntax.TwoWays:
		return c.action(e.Args[1])
	case syntax.Name, syntax.String:
		if e.Qualifier == "" {
			return c.namedAction(e)
		}
	case syntax.Any:
		return logic.Any
	case syntax.Sequence, syntax.Together:
		return c.chain(e, op, c.action)
	case syntax.Choice:
		return c.branches(e, op, c.action)
	case syntax.Either:
		return c.branches(e, op, func(g *syntax.Expr) *logic.Expr {
			return c.step(g, "| joins single steps; write + for a choice between longer actions")
		})
	case syntax.Leave, syntax.Star:
		α := c.confined(e.Args[0])
		if e.Op == syntax.Leave && α.Op() == logic.OpTest {
			opposite := logic.New(logic.OpTest, logic.Not(α.Arg(0)))
			fail(e.Span, "! of a test would never fire; write %s for the opposite test", notation.Print(c.semantics, opposite))
		}
		return apply(e, op, α)
	case syntax.Test:
		return apply(e, op, c.formula(e.Args[0]))
	case syntax.Where:
		g := c.step(e.Args[0], "`where` follows a single step; put it on the step that it is about")
		return apply(e, op, g, c.formula(e.Args[1]))
	case syntax.Exact:
		if len(e.Args) == 0 {
			return logic.Empty
		}
		return apply(e, op, c.chain(e, logic.OpBoth, c.action))
	case syntax.Wildcard:
		fail(e.Span, "_ stands for an argument; write `any` for every step")
	}
	fail(e.Span, "expected an action; write (A)? to test a formula")
	return nil
}

// step elaborates an action that must be a single step.
func (c *pattern) step(e *syntax.Expr, otherwise string) *logic.Expr {
	g := c.action(e)
	if !g.IsStep() {
		fail(e.Span, "%s", otherwise)
	}
	return g
}

func (c *pattern) namedAction(e *syntax.Expr) *logic.Expr {
	if l := c.local(e.Text); l != nil && l.symbol != nil && l.symbol.Sort == logic.Action {
		return c.basic(e, l.symbol)
	}
	found := c.lookup(key{actions, e.Text}, e.Span)
	if found != nil && !found.implicit && len(found.symbol.Params) == len(e.Args) {
		return c.basic(e, found.symbol)
	}
	if found == nil && c.names[key{values, e.Text}] == nil {
		if outcome := c.outcome(e); outcome != nil {
			return outcome
		}
	}
	if label := c.wholeLabel(e); label != nil {
		return logic.Ref(label)
	}
	if found != nil {
		return c.basic(e, found.symbol)
	}
	value := c.lookup(key{values, e.Text}, e.Span)
	switch {
	case value != nil && value.define != nil && value.define.Body.Sort() == logic.Action:
		return c.expand(e, value.define)
	case value != nil && !value.implicit || c.local(e.Text) != nil:
		fail(e.Span, "`%s` is not an action; write %[1]s? to test a formula, or %[1]s => A to make it a condition", e.Text)
	case (e.Text == "assert" || e.Text == "assume") && len(e.Args) == 1:
		fail(e.Span, "this reads as an action, and none is declared; for the statement, put a space after `%s`", e.Text)
	case c.open:
		return c.basic(e, c.declareByUse(e, logic.ActionName, logic.Action))
	}
	err := c.unknown(actions, e.Text, e.Span, "action", fmt.Sprintf("declare it with `action %s`", syntax.Named(syntax.Name, e.Text)))
	if len(e.Args) > 0 {
		panic(err)
	}
	// Going on finds the other misspelt names of this formula.
	c.report(err)
	return logic.Any
}

// wholeLabel returns the action, if any, whose name is all of e, as an imported model's r1(d1) is.
func (c *pattern) wholeLabel(e *syntax.Expr) *logic.Symbol {
	if len(e.Args) == 0 {
		return nil
	}
	for _, label := range []string{e.Span.Excerpt(), e.String(), strings.ReplaceAll(e.String(), " ", "")} {
		if found := c.lookup(key{actions, label}, e.Span); found != nil && len(found.symbol.Params) == 0 {
			return found.symbol
		}
	}
	return nil
}

// isAction reports whether e, which could be of any sort, is an action. Its first name decides.
func (c *resolver) isAction(e *syntax.Expr) bool {
	if e.Op == syntax.TwoWays {
		e = e.Args[1]
		for e.Op != syntax.Name && len(e.Args) > 0 {
			e = e.Args[0]
		}
	}
	if e.Op != syntax.Name || e.Qualifier != "" {
		return e.Op.IsAction()
	}
	if l := c.local(e.Text); l != nil {
		return l.symbol != nil && l.symbol.Sort == logic.Action
	}
	if value := c.lookup(key{values, e.Text}, e.Span); value != nil {
		return value.define != nil && value.define.Body.Sort() == logic.Action
	}
	return c.names[key{actions, e.Text}] != nil
}

// outcome elaborates violated(c) or met(c), or returns nil.
func (c *pattern) outcome(e *syntax.Expr) *logic.Expr {
	if e.Text != "violated" && e.Text != "met" || len(e.Args) != 1 {
		return nil
	}
	name := e.Args[0]
	if name.Op == syntax.TwoWays {
		name = name.Args[0]
	}
	k := clauseKey(name.Qualifier, name.Text)
	if name.Qualifier == "" && c.contract != nil {
		k = clauseKey(c.contract.Name, name.Text)
	}
	found := c.names[k]
	switch {
	case name.Op != syntax.Name || len(name.Args) > 0 || found == nil && c.open && name.Qualifier == "":
		return nil
	case found == nil || found.clause == nil:
		panic(c.unknown(values, strings.TrimPrefix(k.name, "."), name.Span, "clause", "outside its contract, a clause is named as in sla.uptime"))
	case c.contract != nil && found.contract != c.contract:
		fail(name.Span, "this is a clause of another contract; `%s` takes one of its own", e.Text)
	case !c.observes:
		fail(e.Span, "`%s` is what happens to a clause, and nobody does it; it stands in [ ] and in count(…) or done(… in last …)", e)
	}
	c.reference(name.Span, found)
	if e.Text == "met" {
		return logic.Ref(found.clause.Met)
	}
	return logic.Ref(found.clause.Violated)
}

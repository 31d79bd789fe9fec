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
func (c *context) closedAction(e *syntax.Expr) *logic.Expr {
	α, p := c.openAction(e)
	α, _ = p.close(α, nil)
	return α
}

// observed is openAction for an action that is only waited for, and so may be what happens to a clause.
func (c *context) observed(e *syntax.Expr) (*logic.Expr, *pattern) {
	return c.patterned(e, &pattern{observes: true})
}

func (c *context) closedObserved(e *syntax.Expr) *logic.Expr {
	α, p := c.observed(e)
	α, _ = p.close(α, nil)
	return α
}

// openAction elaborates an action in which each ?x and _ is still a free
// witness. A ?x that has the name of one of the given witnesses is that one.
func (c *context) openAction(e *syntax.Expr, given ...*logic.Symbol) (*logic.Expr, *pattern) {
	return c.patterned(e, &pattern{shared: slices.Clone(given)})
}

func (c *context) patterned(e *syntax.Expr, p *pattern) (*logic.Expr, *pattern) {
	outer, inScope := c.pattern, len(c.locals)
	c.pattern = p
	α := c.action(e)
	p.visible = append(p.visible, c.locals[inScope:]...)
	c.pattern, c.locals = outer, c.locals[:inScope]
	return α, p
}

// action leaves in scope each ?x to which every run of the action gives a value.
func (c *context) action(e *syntax.Expr) *logic.Expr {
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
func (c *context) step(e *syntax.Expr, otherwise string) *logic.Expr {
	g := c.action(e)
	if !g.IsStep() {
		fail(e.Span, "%s", otherwise)
	}
	return g
}

func (c *context) namedAction(e *syntax.Expr) *logic.Expr {
	if l := c.local(e.Text); l != nil && l.symbol != nil && l.symbol.Sort == logic.Action {
		return c.call(e, l.symbol)
	}
	found := c.lookup(key{actions, e.Text}, e.Span)
	if found != nil && !found.implicit && len(found.symbol.Params) == len(e.Args) {
		return c.call(e, found.symbol)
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
		return c.call(e, found.symbol)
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
		return c.call(e, c.declareByUse(e, logic.ActionName, logic.Action))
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
func (c *context) wholeLabel(e *syntax.Expr) *logic.Symbol {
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
func (c *context) isAction(e *syntax.Expr) bool {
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

package calculus

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Tactic is a step that scripts can call by name.
type Tactic struct {
	Name, Usage, Doc string
	Takes            Parts // besides its arguments
	MinArgs, MaxArgs int
	Cites            bool // its arguments name rules
	// Run reduces the call's goal, or gives up by [Call.Fail].
	Run func(*Call) Inference
}

// Parts is a set of the optional parts of a call.
type Parts uint8

// The parts.
const (
	At Parts = 1 << iota
	As
	With
	Backwards
	Decreases
)

// AnyNumber is the MaxArgs of a tactic that takes a list.
const AnyNumber = 1 << 30

// A Call is a tactic at work on a goal.
type Call struct {
	Step *syntax.Step
	Goal *Goal

	frame    *frame
	tactic   *Tactic
	used     int // how many names of `as` have been given out
	fatal    bool
	late     bool // it has failed for lack of time
	nearMiss string
}

func (c *Call) run() Inference {
	s, t := c.Step, c.tactic
	var given Parts
	for i, present := range []bool{s.At != nil, s.As != nil, s.With != nil, s.Backwards, s.Decreases != nil} {
		if present {
			given |= 1 << i
		}
	}
	if given&^t.Takes != 0 || len(s.Args) < t.MinArgs || len(s.Args) > t.MaxArgs {
		c.abort("write `%s`", t.Usage)
	}
	inference := t.Run(c)
	if c.used < len(s.As) {
		c.failAt(s.As[c.used].Span, "no new formula is left to take the name `%s`", s.As[c.used].Text)
	}
	for _, g := range inference.Goals {
		c.checkWidth(g)
		if given&As != 0 {
			c.checkNames(g)
		}
	}
	return inference
}

func (c *Call) checkWidth(g *Goal) {
	if len(g.Items) > MaxFormulas {
		c.abort("this makes a goal of more than %d formulas, which is the limit; a step may be feeding itself", MaxFormulas)
	}
}

func (c *Call) checkNames(g *Goal) {
	seen := make(map[string]bool, len(g.Items))
	for _, it := range g.Items {
		if seen[it.Name] {
			c.Fail("there is already a formula named `%s`; choose another name", it.Name)
		}
		seen[it.Name] = true
	}
}

// Context is done when the tactic must stop.
func (c *Call) Context() context.Context { return c.frame.ctx }

// Fail gives up on the call.
func (c *Call) Fail(format string, args ...any) { c.failAt(c.Step.Span, format, args...) }

func (c *Call) failAt(at syntax.Span, format string, args ...any) {
	panic(syntax.Errorf(at, format, args...))
}

// failToMatch gives up, and says what came close.
func (c *Call) failToMatch(format string, args ...any) {
	if c.nearMiss != "" {
		c.Fail("%s: %s", fmt.Sprintf(format, args...), c.nearMiss)
	}
	c.Fail(format, args...)
}

// abort gives up on the whole script.
func (c *Call) abort(format string, args ...any) {
	c.fatal = true
	c.Fail(format, args...)
}

// spend counts one application of a rule against the limit and the time.
func (c *Call) spend(r *Rule) {
	c.frame.budget--
	if c.frame.budget < 0 {
		c.abort("this has applied %d rules, which is the limit; the last was `%s`, which may feed itself", MaxSteps, r.Name)
	}
	if c.Context().Err() != nil {
		c.abort("%v", stopped(c.Context()))
	}
}

func stopped(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return decide.ErrOutOfTime
	}
	return errors.New("interrupted")
}

// Scope returns the names that the call's arguments may use.
func (c *Call) Scope() *elaborate.Scope {
	scope := c.frame.Library.scope()
	if about := c.Claim().System; about != nil {
		scope = scope.In(about.System)
	}
	return scope.With(c.Goal.Locals...)
}

// Claim returns the claim that is being proved.
func (c *Call) Claim() *spec.Claim { return c.frame.Claim }

// Decider returns what settles the goals of the claim's file.
func (c *Call) Decider() *decide.Decider { return c.frame.setting.Decider }

// Formula elaborates an argument.
func (c *Call) Formula(e *syntax.Expr) *logic.Expr { return must(c.Scope().Formula(e)) }

// Term elaborates an argument of a sort.
func (c *Call) Term(e *syntax.Expr, sort *logic.Sort) *logic.Expr {
	term := must(c.Scope().Expr(e, sort))
	must(logic.Translate(term))
	return term
}

// Name returns an argument that must be a bare name.
func (c *Call) Name(e *syntax.Expr) string {
	if nameOf(e) == "" {
		c.failAt(e.Span, "a name must stand here; write `%s`", c.tactic.Usage)
	}
	return e.Text
}

// New gives a new formula the next name of `as`, if there is one.
func (c *Call) New(it Item) Item {
	if c.used < len(c.Step.As) {
		it.Name = c.Step.As[c.used].Text
		c.used++
	}
	return it
}

// pattern reads a formula in which _ stands for anything.
func (c *Call) pattern(e *syntax.Expr) func(*logic.Expr) bool {
	m := matcher{wild: true}
	written := withoutWildcards(e, logic.Bool, &m.variables)
	if name := nameOf(e); name != "" {
		if _, err := c.Scope().Expr(e, logic.Bool); err != nil {
			var known []string
			for _, it := range c.Goal.Items {
				known = append(known, it.Name)
			}
			c.failAt(e.Span, "the goal has no formula named `%s`; %s", name, elaborate.Suggest(name, known, "write a formula's name, or a pattern such as O(_)"))
		}
	}
	pattern := must(c.Scope().With(m.variables...).Expr(written, logic.Bool))
	return func(target *logic.Expr) bool { return m.match(pattern, target) }
}

// Select returns the positions of the formulas that a name or a pattern stands for. Nil stands for all.
func (c *Call) Select(e *syntax.Expr) []int {
	fits := func(*logic.Expr) bool { return true }
	if e != nil {
		if i := c.Goal.Named(nameOf(e)); i >= 0 {
			return []int{i}
		}
		fits = c.pattern(e)
	}
	var found []int
	for i, it := range c.Goal.Items {
		if fits(it.Formula) {
			found = append(found, i)
		}
	}
	if e != nil && found == nil {
		c.failAt(e.Span, "no formula of the goal has this form")
	}
	return found
}

// First returns the position of the first formula that e selects and that is of the kind wanted.
func (c *Call) First(e *syntax.Expr, kind string, wanted func(Item) bool) int {
	selected := c.Select(e)
	i := slices.IndexFunc(selected, func(i int) bool { return wanted(c.Goal.Items[i]) })
	if i < 0 {
		c.Fail("`%s` needs %s", c.tactic.Name, kind)
	}
	return selected[i]
}

// target returns the one optional argument.
func (c *Call) target() *syntax.Expr {
	if len(c.Step.Args) == 0 {
		return nil
	}
	return c.Step.Args[0]
}

// rules returns what a name stands for: a formula on the left, or else rules of the library.
func (c *Call) rules(e *syntax.Expr) []*Rule {
	name := c.Name(e)
	if i := c.Goal.Named(name); i >= 0 && !c.Goal.Items[i].Right {
		return []*Rule{assumed(c.Goal.Items[i])}
	}
	found := c.frame.Library.Lookup(name)
	if len(found) == 0 {
		var known []string
		for _, r := range c.frame.Library.Rules() {
			known = append(known, r.Name)
		}
		for _, it := range c.Goal.Items {
			known = append(known, it.Name)
		}
		c.failAt(e.Span, "there is no rule, theorem or assumption `%s`; %s", name,
			elaborate.Suggest(name, slices.DeleteFunc(known, func(k string) bool { return k == name }), "`clprove rules` lists the rules"))
	}
	return found
}

// matcher starts a match for a rule, with the values that `with` gives.
func (c *Call) matcher(r *Rule) matcher {
	m := matcher{variables: r.Params, nearMiss: &c.nearMiss}.fork()
	for _, b := range c.Step.With {
		i := slices.IndexFunc(r.Params, func(p *logic.Symbol) bool { return p.Name == b.Name.Text })
		if i < 0 {
			c.failAt(b.Name.Span, "`%s` has no variable `%s`", r.Name, b.Name.Text)
		}
		if !m.bind(r.Params[i], must(c.Scope().Expr(b.Value, r.Params[i].Sort))) {
			c.failToMatch("`%s` cannot take this value", b.Name.Text)
		}
	}
	return m
}

// Fresh numbers a new symbol if its name is taken, and returns it.
func (c *Call) Fresh(s *logic.Symbol) *logic.Symbol {
	for stem, n := s.Name, 2; c.taken(s.Name); n++ {
		s.Name = numbered(stem, n)
	}
	return s
}

// taken reports whether the goal has a symbol of that name. The file's other
// names do not count, so that a new declaration changes no proof.
func (c *Call) taken(name string) bool {
	named := func(s *logic.Symbol) bool { return s.Name == name }
	return slices.ContainsFunc(c.Goal.Locals, named) || c.Goal.Formula().MentionsFunc(named)
}

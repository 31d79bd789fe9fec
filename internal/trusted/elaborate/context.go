package elaborate

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxPending bounds a chain of declarations that each use a later one, and so the stack.
const maxPending = 2000

// A context is the state of elaborating one declaration. What cannot go on
// panics with a *syntax.Error, which try catches.
type context struct {
	*Scope
	semantics   *logic.Semantics
	locals      []local // innermost last
	binders     int     // how many quantifiers and fixpoints enclose this place
	depth       int     // of the enclosing chains of operands
	pattern     *pattern
	contract    *spec.Contract // whose clause this is
	matched     []string       // the names of the ?x so far
	mentions    []mention
	readAsNorms *syntax.Expr // a name that stands for a list of clauses, so that its overrides need no formula
	suspects    []suspect
	errors      syntax.ErrorList
	failed      bool
	lacksTime   bool // `now` is used, and the module has no law for it
	ahead       bool // see [claimsAhead]

	system    *spec.System
	machine   *spec.Machine
	procedure *spec.Procedure
	loops     int                      // how many enclose this place
	finished  map[*spec.Procedure]bool // of the machines; false while one is underway
}

// A local is a parameter, a ?x, or else the variable of the binder at a level.
type local struct {
	name   string
	symbol *logic.Symbol
	level  int
	sort   *logic.Sort // as written; nil for a fixpoint's variable
}

func (l local) written() *logic.Sort {
	if l.symbol != nil {
		return l.symbol.Written()
	}
	return l.sort
}

// isValue reports whether l stands for a term or a truth value, and not for an action, a statement or any formula.
func (l local) isValue() bool {
	if s := l.symbol; s != nil {
		return s.Sort.OfValues() && len(s.Params) == 0 && (s.Sort != logic.Bool || s.Kind != logic.Parameter)
	}
	return l.sort != nil
}

// A mention is a place where a contract is named.
type mention struct {
	contract *spec.Contract
	span     syntax.Span
	whole    bool // and not one of its clauses
}

// A suspect is a subformula that translation might refuse. Parts come before their whole.
type suspect struct {
	formula *logic.Expr
	span    syntax.Span
}

// reported gives up on a declaration for a fault that has its message elsewhere.
var reported = &syntax.Error{}

func (s *Scope) newContext() *context {
	return &context{Scope: s, semantics: s.module.Semantics, locals: slices.Clone(s.locals), system: s.system}
}

// try runs f, and reports whether all has gone well so far.
func (c *context) try(f func()) bool {
	if err := syntax.Catch(f); err != nil {
		c.report(err)
	}
	return !c.failed
}

func (c *context) report(err *syntax.Error) {
	c.failed = true
	if err != reported {
		c.errors = append(c.errors, err)
	}
}

func fail(at syntax.Span, format string, args ...any) { panic(syntax.Errorf(at, format, args...)) }

// try runs one part of a file's elaboration in a context of its own.
func (u *unit) try(f func(*context)) bool {
	c := u.scope.newContext()
	ok := c.try(func() { f(c) })
	u.errors = append(u.errors, c.errors...)
	return ok
}

// complete elaborates the declaration of an entity, unless that has been done, and reports whether it is sound.
func (u *unit) complete(e *entity) bool {
	if finish := e.finish; finish != nil {
		e.finish, e.state = nil, underway
		u.pending++
		if u.try(finish) {
			e.state = ready
		} else {
			e.state = failed
		}
		u.pending--
	}
	return e.state == ready
}

// lookup returns the finished entity that a name stands for, or nil.
func (c *context) lookup(k key, at syntax.Span) *entity {
	e := c.names[k]
	if c.ahead && e != nil && (e.finish != nil || e.state != ready || e.contract != nil) {
		panic(reported)
	}
	if e == nil || c.unit == nil {
		return e
	}
	c.reference(at, e)
	switch {
	case e.state == underway:
		fail(at, "`%s` is defined in terms of itself; write a repetition with `always`, * or `nu Z. …`", k.name)
	case e.finish != nil && c.unit.pending >= maxPending:
		fail(at, "more than %d declarations each use a later one; move `%s` up", maxPending, k.name)
	case !c.unit.complete(e):
		panic(reported)
	}
	return e
}

func (c *context) reference(at syntax.Span, to *entity) {
	if c.unit != nil && c.unit.OnReference != nil && to.span.Source != nil {
		c.unit.OnReference(at, to.span)
	}
}

func (c *context) local(name string) *local {
	for i := len(c.locals) - 1; i >= 0; i-- {
		if c.locals[i].name == name {
			return &c.locals[i]
		}
	}
	return nil
}

// unknown explains that a name is not declared. The advice is given if no known name is close to it.
func (c *context) unknown(space namespace, name string, at syntax.Span, what, advice string) *syntax.Error {
	if c.ahead || c.unit != nil && (c.unit.broken || c.unit.skipped(name)) || len(c.errors) > syntax.MaxErrors {
		return reported
	}
	var known []string
	for k := range c.names {
		if k.space == space && !strings.Contains(k.name, "(") {
			known = append(known, k.name)
		}
	}
	for _, l := range c.locals {
		isAction := l.symbol != nil && l.symbol.Sort == logic.Action
		if space == actions && isAction || space == values && !isAction {
			known = append(known, l.name)
		}
	}
	switch space {
	case values:
		known = append(known, "true", "false", "always", "eventually", "next", "now", "today")
		for _, m := range []*spec.Machine{c.machine, c.ownMachine()} {
			known = append(known, fieldNames(m)...)
		}
	case actions:
		known = append(known, "any")
	case sorts:
		known = append(known, "Formula", "Action", "Sequence", "Step", "Statement", "Update")
	case semantics:
		known = append(known, "standard", "cl2007")
	}
	return syntax.Errorf(at, "unknown %s `%s`; %s", what, name, Suggest(name, known, advice))
}

// skipped reports whether a declaration of name may have been lost to a syntax error.
func (s *session) skipped(name string) bool {
	name = name[strings.LastIndexByte(name, '.')+1:]
	return slices.ContainsFunc(s.order, func(u *unit) bool { return u.file.Skipped[name] })
}

// Suggest returns "did you mean …?" with the known name closest to a misspelt one, or else the advice.
func Suggest(name string, known []string, advice string) string {
	const longestName = 200 // the distance takes quadratic time
	length := utf8.RuneCountInString(name)
	best, least := "", (length+1)/3
	letters := func(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }
	for _, candidate := range known {
		if gap := utf8.RuneCountInString(candidate) - length; gap > least || -gap > least || length > longestName {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance == 2 && slices.Equal(letters(name), letters(candidate)) {
			distance = 1 // two letters swapped
		}
		if distance < least || distance == least && (best == "" || candidate < best) {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return advice
	}
	return fmt.Sprintf("did you mean `%s`?", best)
}

// build makes an expression, or fails at the syntax that it stands for.
func build(at *syntax.Expr, head logic.Head, args ...*logic.Expr) *logic.Expr {
	e, err := logic.MakeNamed(hint(at, head), head, args...)
	check(at.Span, err)
	return e
}

func hint(at *syntax.Expr, head logic.Head) string {
	if head.Op.Binds() {
		return at.Text
	}
	return ""
}

func apply(at *syntax.Expr, op logic.Op, args ...*logic.Expr) *logic.Expr {
	return build(at, logic.Head{Op: op}, args...)
}

func check(at syntax.Span, err error) {
	if err != nil {
		fail(at, "%v", err)
	}
}

// suspect notes a formula, so that a refusal of its translation can be placed.
func (c *context) suspect(at *syntax.Expr, formula *logic.Expr) *logic.Expr {
	c.suspects = append(c.suspects, suspect{formula, at.Span})
	return formula
}

// translatable returns e if it has a translation, and else blames the first part that has none.
func (c *context) translatable(e *logic.Expr, at syntax.Span) *logic.Expr {
	if c.failed {
		panic(reported)
	}
	if _, err := logic.Translate(e); err != nil {
		for _, s := range c.suspects {
			_, err := logic.Translate(s.formula)
			check(s.span, err)
		}
		check(at, err)
	}
	return e
}

// ownsModule reports whether the module may still be added to.
func (s *Scope) ownsModule() bool { return s.unit != nil || s.open }

func (c *context) warn(at syntax.Span, format string, args ...any) {
	c.failed = c.failed || c.ahead
	if c.ownsModule() && len(c.module.Warnings) < syntax.MaxErrors {
		c.module.Warnings = append(c.module.Warnings, syntax.Errorf(at, format, args...))
	}
}

// usesTime adds, once, the law that time does not run backwards.
func (c *context) usesTime() {
	if slices.ContainsFunc(c.module.Laws, isTimeLaw) {
		return
	}
	c.lacksTime = !c.ownsModule()
	if c.lacksTime {
		return
	}
	now := logic.Ref(logic.Now)
	before, _ := logic.Old(now)
	c.module.Laws = append(c.module.Laws, logic.Law{
		Name: logic.Now.Name, Kind: logic.Evolution, Formula: logic.New(logic.OpAtMost, before, now),
	})
}

func isTimeLaw(law logic.Law) bool { return law.Kind == logic.Evolution && law.Name == logic.Now.Name }

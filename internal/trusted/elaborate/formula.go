package elaborate

import (
	"strings"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

const (
	// MaxDepth bounds the depth of an expression once its chains and defines
	// are unfolded, and so the stack of all that walks it.
	MaxDepth = 100_000
	// MaxDigits bounds the length of a number, since arithmetic on it takes quadratic time.
	MaxDigits = 10_000
	// MaxBinders bounds the quantifiers and fixpoints around one place, since each is checked against all of its body.
	MaxBinders = 500
)

func (c *context) formula(e *syntax.Expr) *logic.Expr { return c.ofSort(e, logic.Bool) }

// ofSort elaborates what must be of a sort, or of any if that is nil.
func (c *context) ofSort(e *syntax.Expr, sort *logic.Sort) *logic.Expr {
	if sort == logic.Action || sort == nil && c.isAction(e) {
		return c.closedAction(e)
	}
	if sort != nil && !sort.OfValues() {
		statements := logic.Sequence(c.program(e))
		if !sort.Accepts(statements.Sort()) {
			fail(e.Span, "expected an update, but this may assert or assume something")
		}
		return statements
	}
	refuseMiswrittenDate(e, sort == logic.Date || sort == logic.Time)
	value := c.value(e, sort)
	switch {
	case sort == nil:
		return value
	case sort == logic.Time && value.Sort() == logic.Date:
		return c.startOf(untyped(value))
	case value.Op() == logic.OpForm && e.Op == syntax.Date && sort == logic.Time:
		return value.Arg(0) // its place shows that it is a time
	}
	return untyped(wantSort(e, value, sort))
}

// wantSort returns a value if it may stand where one of a sort does.
func wantSort(e *syntax.Expr, value *logic.Expr, sort *logic.Sort) *logic.Expr {
	advice := ""
	switch found := value.Sort(); {
	case sort.Accepts(found) || sort == logic.Time && found.Numeric():
		return value
	case sort == logic.Bool:
		advice = "; compare it with something"
	case sort == logic.Int && found == logic.Real:
		advice = "; write `div` for division of whole numbers, or floor(…), or declare a Real"
	case sort == logic.Date && isInstant(value):
		advice = "; write day_of(…) for the day of a time, or `today`"
	case sort == logic.Date:
		advice = "; write one such as 2027-03-31"
	case found == logic.Date && sort.Numeric():
		advice = "; declare a Date to hold it, or subtract another date, as in (today - due) / 1 day"
	}
	fail(e.Span, "expected %s, but this is %s%s", describe(sort), describe(value.Sort()), advice)
	return nil
}

func describe(sort *logic.Sort) string {
	switch sort {
	case logic.Bool:
		return "a formula"
	case logic.Action:
		return "an action"
	}
	return "a value of sort " + sort.Name
}

// value elaborates a formula or a term. The sort that is hoped for, if any,
// only settles that of a string or an undeclared name.
func (c *context) value(e *syntax.Expr, hoped *logic.Sort) *logic.Expr {
	op := notation.OpOf(e.Op)
	switch e.Op {
	case syntax.TwoWays:
		return c.value(e.Args[0], hoped)
	case syntax.Name:
		return c.name(e, hoped)
	case syntax.Index, syntax.Field, syntax.InState, syntax.Absent, syntax.In:
		return c.member(e)
	case syntax.Number:
		return logic.Number(number(e))
	case syntax.String:
		return c.text(e, hoped)
	case syntax.Date:
		return dateLiteral(e, c.module.Calendar)
	case syntax.Add, syntax.Sub:
		refuseMiswrittenDate(e, false)
		return c.sum(e, op)
	case syntax.Neg, syntax.Mul, syntax.Quo:
		refuseMiswrittenDate(e, false)
		return arithmetic(e, op, c.operands(e, logic.Real))
	case syntax.Div, syntax.Mod:
		return apply(e, op, c.operands(e, logic.Int)...)
	case syntax.Power:
		return power(e, c.ofSort(e.Args[0], logic.Real), c.ofSort(e.Args[1], logic.Real))
	case syntax.Percent:
		return arithmetic(e, logic.OpDivide, append(c.operands(e, logic.Real), logic.Integer(100)))
	case syntax.Eq, syntax.Ne, syntax.Lt, syntax.Le, syntax.Gt, syntax.Ge:
		return c.comparison(e, op)
	case syntax.If:
		condition := c.formula(e.Args[0])
		yes, no := c.both(e.Args[1], e.Args[2], hoped)
		wantAlike(e.Args[2], yes, no)
		return typed(apply(e, logic.OpIte, condition, untyped(yes), untyped(no)), yes.Sort())
	case syntax.Aggregate:
		return c.history(e)
	case syntax.At, syntax.After, syntax.Every:
		return c.suspect(e, c.trigger(e, op))
	case syntax.Let:
		return c.let(e)
	case syntax.Duration:
		return c.seconds(e)
	case syntax.True, syntax.False, syntax.Not, syntax.Implies, syntax.Iff, syntax.Until, syntax.Unless,
		syntax.Always, syntax.Eventually, syntax.Next:
		return apply(e, op, c.operands(e, logic.Bool)...)
	case syntax.And, syntax.Or:
		return c.chain(e, op, c.formula)
	case syntax.Forall, syntax.Exists:
		x := logic.NewParam(e.Text, c.writtenSort(syntax.Ident{Text: e.Args[0].Text, Span: e.Args[0].Span}))
		return build(e, logic.Head{Op: op, Sort: x.Sort}, c.beneath(e, x.Written()))
	case syntax.Mu, syntax.Nu:
		return c.suspect(e, build(e, logic.Head{Op: op}, c.beneath(e, nil)))
	case syntax.Updated, syntax.Running:
		return c.aboutProgram(e)
	case syntax.Statements:
		fail(e.Span, "a formula must follow an update, as in {x := 1} x > 0")
	case syntax.Box, syntax.Diamond:
		if e.Op == syntax.Box && c.isProgram(e.Args[0]) {
			return c.aboutProgram(e)
		}
		return c.suspect(e, c.modality(e, op))
	case syntax.Done:
		return c.suspect(e, apply(e, op, c.semanticsOf(e).Matching(c.closedAction(e.Args[0]))))
	case syntax.EndsOn:
		return c.suspect(e, apply(e, op, c.formula(e.Args[0]), c.semantics.Matching(c.closedObserved(e.Args[1]))))
	case syntax.Xor:
		return c.suspect(e, c.exclusiveChoice(e))
	case syntax.Norm, syntax.Within, syntax.By, syntax.For, syntax.Sometime, syntax.Else:
		return c.suspect(e, c.norm(e))
	case syntax.Wildcard, syntax.Bind:
		fail(e.Span, "`%s` can only be a whole argument of an action; write pay(?x) where (x > 5) to say more of it", e)
	}
	if e.Op.IsAction() {
		fail(e.Span, "an action cannot stand here; write O(…), <…>true or done(…) to say something of it")
	}
	fail(e.Span, "this is a whole goal, and cannot be part of a formula")
	return nil
}

func (c *context) operands(e *syntax.Expr, sort *logic.Sort) []*logic.Expr {
	args := make([]*logic.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.ofSort(arg, sort)
	}
	return args
}

// chain joins the operands of e from the left.
func (c *context) chain(e *syntax.Expr, op logic.Op, operand func(*syntax.Expr) *logic.Expr) *logic.Expr {
	depth := min(len(e.Args), logic.LongestChain)
	c.depth += depth
	if c.depth > MaxDepth {
		fail(e.Span, "chains inside chains make this deeper than the limit of %d; write them as one chain, without brackets", MaxDepth)
	}
	operands := make([]*logic.Expr, len(e.Args))
	for i, arg := range e.Args {
		operands[i] = operand(arg)
	}
	c.depth -= depth
	return logic.Chain(op, operands)
}

// both elaborates two operands that are to be compared, the one that shows its sort first.
func (c *context) both(a, b *syntax.Expr, hoped *logic.Sort) (left, right *logic.Expr) {
	showsNoSort := func(e *syntax.Expr) bool { return e.Op == syntax.String || c.open && c.undeclared(e) }
	if showsNoSort(a) && !showsNoSort(b) {
		right, left = c.both(b, a, hoped)
		return left, right
	}
	left = c.value(a, hoped)
	return left, c.value(b, widen(left.Sort()))
}

// wantAlike refuses a second operand that has no sort in common with the first.
func wantAlike(e *syntax.Expr, first, second *logic.Expr) {
	if widen(first.Sort()) != widen(second.Sort()) {
		fail(e.Span, "expected %s, but this is %s", describe(first.Sort()), describe(second.Sort()))
	}
}

func widen(sort *logic.Sort) *logic.Sort {
	if sort == logic.Int {
		return logic.Real
	}
	return sort
}

// text elaborates a string, whose sort comes from its place.
func (c *context) text(e *syntax.Expr, sort *logic.Sort) *logic.Expr {
	if sort == nil {
		sort = c.onlyTextSort(e)
	}
	switch sort.Kind {
	case logic.BuiltIn:
		fail(e.Span, "expected %s, but this is a string; strings are the values of a `sort`", describe(sort))
	case logic.Enumerated:
		var names []string
		for _, member := range sort.Members {
			if member.Name == e.Text {
				return logic.Ref(member)
			}
			names = append(names, member.Name)
		}
		fail(e.Span, "%s is not a value of %s; %s", e, sort.Name, Suggest(e.Text, names, "it has "+strings.Join(names, ", ")))
	}
	return logic.Text(sort, e.Text)
}

func (c *context) onlyTextSort(e *syntax.Expr) *logic.Sort {
	var found []*logic.Sort
	for _, sort := range c.module.Sorts {
		if sort.Kind == logic.Opaque {
			found = append(found, sort)
		}
	}
	if len(found) == 0 && c.open && c.LookupSort("Text") == nil {
		found = append(found, &logic.Sort{Name: "Text", Kind: logic.Opaque})
		c.names[key{sorts, "Text"}] = &entity{sort: found[0]}
		c.module.Sorts = append(c.module.Sorts, found[0])
	}
	if len(found) != 1 {
		fail(e.Span, "nothing here says of which sort this string is; write it as in Invoice(%s), for a declared `sort Invoice`", e)
	}
	return found[0]
}

// beneath elaborates the body of a binder, whose variable has no sort if it is that of a fixpoint.
func (c *context) beneath(e *syntax.Expr, written *logic.Sort) *logic.Expr {
	if c.binders == MaxBinders {
		fail(e.Span, "quantifiers and fixpoints nest deeper here than the limit of %d", MaxBinders)
	}
	c.locals = append(c.locals, local{name: e.Text, level: c.binders, sort: written})
	c.binders++
	body := c.formula(e.Args[len(e.Args)-1])
	c.binders--
	c.locals = c.locals[:len(c.locals)-1]
	return body
}

func (c *context) modality(e *syntax.Expr, op logic.Op) *logic.Expr {
	quantifier := logic.OpForall
	if op == logic.OpDiamond {
		quantifier = logic.OpExists
	}
	α, p := c.observed(e.Args[0])
	after := p.within(c, func() *logic.Expr { return c.formula(e.Args[1]) })
	α, outer := p.close(α, occurring(p.shared, after))
	return quantify(quantifier, outer, apply(e, op, c.semanticsOf(e).Matching(α), after))
}

package elaborate

import (
	"math/big"
	"slices"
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
	value := c.value(e, sort)
	if sort != nil && !sort.Accepts(value.Sort()) {
		advice := ""
		switch {
		case sort == logic.Bool:
			advice = "; compare it with something"
		case sort == logic.Int && value.Sort() == logic.Real:
			advice = "; write `div` for division of whole numbers, or declare a Real"
		}
		fail(e.Span, "expected %s, but this is %s%s", describe(sort), describe(value.Sort()), advice)
	}
	return value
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
	case syntax.Neg, syntax.Add, syntax.Sub, syntax.Mul, syntax.Quo, syntax.Lt, syntax.Le, syntax.Gt, syntax.Ge:
		return arithmetic(e, op, c.operands(e, logic.Real))
	case syntax.Div, syntax.Mod:
		return apply(e, op, c.operands(e, logic.Int)...)
	case syntax.Eq, syntax.Ne:
		left, right := c.alike(e.Args[0], e.Args[1], nil)
		return c.suspect(e, apply(e, op, left, right))
	case syntax.If:
		condition := c.formula(e.Args[0])
		yes, no := c.alike(e.Args[1], e.Args[2], hoped)
		return apply(e, logic.OpIte, condition, yes, no)
	case syntax.Duration:
		return c.seconds(e)
	case syntax.True, syntax.False, syntax.Not, syntax.Implies, syntax.Iff, syntax.Until, syntax.Unless,
		syntax.Always, syntax.Eventually, syntax.Next:
		return apply(e, op, c.operands(e, logic.Bool)...)
	case syntax.And, syntax.Or:
		return c.chain(e, op, c.formula)
	case syntax.Forall, syntax.Exists:
		return c.binder(e, logic.Head{Op: op, Sort: c.sort(syntax.Ident{Text: e.Args[0].Text, Span: e.Args[0].Span})})
	case syntax.Mu, syntax.Nu:
		return c.suspect(e, c.binder(e, logic.Head{Op: op}))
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
		return c.suspect(e, apply(e, op, c.formula(e.Args[0]), c.semantics.Matching(c.closedAction(e.Args[1]))))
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

func number(e *syntax.Expr) *big.Rat {
	if len(e.Text) > MaxDigits {
		fail(e.Span, "this number has more than the limit of %d digits", MaxDigits)
	}
	whole, fraction, _ := strings.Cut(e.Text, ".")
	numerator, _ := new(big.Int).SetString(whole+fraction, 10)
	return new(big.Rat).SetFrac(numerator, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(len(fraction))), nil))
}

// arithmetic reads -4 and 1/3 as numbers, which is how numbers are printed.
func arithmetic(e *syntax.Expr, op logic.Op, args []*logic.Expr) *logic.Expr {
	if !slices.ContainsFunc(args, func(arg *logic.Expr) bool { return arg.Op() != logic.OpNumber }) {
		switch {
		case op == logic.OpNegate:
			return logic.Number(new(big.Rat).Neg(args[0].Number()))
		case op == logic.OpDivide && args[1].Number().Sign() != 0:
			if fraction := new(big.Rat).Quo(args[0].Number(), args[1].Number()); !fraction.IsInt() {
				return logic.Number(fraction)
			}
		}
	}
	return apply(e, op, args...)
}

// alike elaborates two operands that must have a common sort, the one that shows it first.
func (c *context) alike(a, b *syntax.Expr, hoped *logic.Sort) (left, right *logic.Expr) {
	showsNoSort := func(e *syntax.Expr) bool { return e.Op == syntax.String || c.open && c.undeclared(e) }
	if showsNoSort(a) && !showsNoSort(b) {
		right, left = c.alike(b, a, hoped)
		return left, right
	}
	left = c.value(a, hoped)
	right = c.value(b, widen(left.Sort()))
	if widen(left.Sort()) != widen(right.Sort()) {
		fail(b.Span, "expected %s, but this is %s", describe(left.Sort()), describe(right.Sort()))
	}
	return left, right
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

// seconds elaborates a duration.
func (c *context) seconds(e *syntax.Expr) *logic.Expr {
	unit := syntax.UnitSeconds(e.Text)
	if unit == 0 {
		fail(e.Span, "steps are counted only in O(a) within n steps; write a time here, such as 3 days")
	}
	amount := c.ofSort(e.Args[0], logic.Real)
	switch {
	case amount.Op() == logic.OpNumber:
		return logic.Number(new(big.Rat).Mul(amount.Number(), big.NewRat(unit, 1)))
	case unit == 1:
		return amount
	}
	return apply(e, logic.OpMul, amount, logic.Integer(unit))
}

func (c *context) binder(e *syntax.Expr, head logic.Head) *logic.Expr {
	if c.binders == MaxBinders {
		fail(e.Span, "quantifiers and fixpoints nest deeper here than the limit of %d", MaxBinders)
	}
	c.locals = append(c.locals, local{name: e.Text, level: c.binders, sort: head.Sort})
	c.binders++
	body := c.formula(e.Args[len(e.Args)-1])
	c.binders--
	c.locals = c.locals[:len(c.locals)-1]
	return build(e, head, body)
}

func (c *context) modality(e *syntax.Expr, op logic.Op) *logic.Expr {
	quantifier := logic.OpForall
	if op == logic.OpDiamond {
		quantifier = logic.OpExists
	}
	α, p := c.openAction(e.Args[0])
	after := p.within(c, func() *logic.Expr { return c.formula(e.Args[1]) })
	α, outer := p.close(α, occurring(p.shared, after))
	return quantify(quantifier, outer, apply(e, op, c.semanticsOf(e).Matching(α), after))
}

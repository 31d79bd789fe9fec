package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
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

// A reader elaborates the expressions of one declaration. It tells their kinds
// apart, and leaves each to the reader for that kind, which embeds it.
type reader struct {
	resolver
	depth          int      // of the enclosing chains of operands
	matched        []string // the names of the ?x so far
	mentions       []mention
	expanded       []*spec.Define
	spelled        []spec.Binder
	aboutAllModels bool         // the formula is that of a claim which may be read by the norms in force
	readAsNorms    *syntax.Expr // a name that stands for a list of clauses, so that its overrides need no formula
}

func (s *Scope) newReader() *reader {
	return &reader{resolver: resolver{Scope: s, environment: environment{locals: slices.Clone(s.given)}, semantics: s.module.Semantics, system: s.system}}
}

// A mention is a place where a contract is named.
type mention struct {
	contract *spec.Contract
	span     syntax.Span
	whole    bool // and not one of its clauses
}

func (r *reader) formula(e *syntax.Expr) *logic.Expr { return r.ofSort(e, logic.Bool) }

// ofSort elaborates what must be of a sort, or of any if that is nil.
func (r *reader) ofSort(e *syntax.Expr, sort *logic.Sort) *logic.Expr {
	if sort == logic.Action || sort == nil && r.isAction(e) {
		return r.closedAction(e)
	}
	if sort != nil && !sort.OfValues() {
		statements := logic.Sequence(programReader{r}.program(e))
		if !sort.Accepts(statements.Sort()) {
			fail(e.Span, "expected an update, but this may assert or assume something")
		}
		return statements
	}
	refuseMiswrittenDate(e, sort == logic.Date || sort == logic.Time)
	value := r.asElements(r.value(e, sort), sort)
	switch {
	case sort == nil:
		return value
	case sort == logic.Time && value.Sort() == logic.Date:
		return termReader{r}.startOf(untyped(value))
	case value.Op() == logic.OpForm && e.Op == syntax.Date && sort == logic.Time:
		return value.Arg(0) // its place shows that it is a time
	}
	return untyped(wantSort(e, value, sort))
}

// value elaborates a formula or a term. The sort that is expected, if any,
// only settles that of a string or an undeclared name.
func (r *reader) value(e *syntax.Expr, expected *logic.Sort) *logic.Expr {
	op := notation.OpOf(e.Op)
	switch e.Op {
	case syntax.TwoWays:
		return r.value(e.Args[0], expected)
	case syntax.Name:
		return r.name(e, expected)
	case syntax.Index, syntax.Field, syntax.InState, syntax.Absent, syntax.In, syntax.Total:
		return memberReader{r}.member(e)
	case syntax.Number:
		return logic.Number(number(e))
	case syntax.String:
		return r.text(e, expected)
	case syntax.Date:
		return dateLiteral(e, r.module.Calendar)
	case syntax.Add, syntax.Sub:
		refuseMiswrittenDate(e, false)
		return termReader{r}.sum(e, op)
	case syntax.Neg, syntax.Mul, syntax.Quo:
		refuseMiswrittenDate(e, false)
		if e.Op == syntax.Quo && e.Args[0].Op == syntax.Number && e.Args[1].Op == syntax.Duration && e.Args[1].Span.Start == e.Args[0].Span.End+1 {
			fail(e.Span, "this would divide by a duration; write (%s/%s) %s for a fraction of one, or put spaces around the /", e.Args[0], e.Args[1].Args[0], e.Args[1].Text)
		}
		return arithmetic(e, op, r.operands(e, logic.Real))
	case syntax.Div, syntax.Mod:
		return apply(e, op, r.operands(e, logic.Int)...)
	case syntax.Power:
		return power(e, r.ofSort(e.Args[0], logic.Real), r.ofSort(e.Args[1], logic.Real))
	case syntax.Percent:
		return arithmetic(e, logic.OpDivide, append(r.operands(e, logic.Real), logic.Integer(100)))
	case syntax.Eq, syntax.Ne, syntax.Lt, syntax.Le, syntax.Gt, syntax.Ge:
		return termReader{r}.comparison(e, op)
	case syntax.If:
		condition := r.formula(e.Args[0])
		yes, no := r.both(e.Args[1], e.Args[2], expected)
		wantAlike(e.Args[2], yes, no)
		sort := yes.Sort()
		if sort == nullSort {
			sort = no.Sort()
		}
		return typed(apply(e, logic.OpIte, condition, untyped(yes), untyped(no)), sort)
	case syntax.Aggregate:
		return historyReader{r}.history(e)
	case syntax.At, syntax.After, syntax.Every:
		return r.suspect(e, normReader{r}.trigger(e, op))
	case syntax.Let:
		return r.let(e)
	case syntax.Duration:
		return termReader{r}.seconds(e)
	case syntax.True, syntax.False, syntax.Not, syntax.Implies, syntax.Iff, syntax.Until, syntax.Unless,
		syntax.Always, syntax.Eventually, syntax.Next:
		return apply(e, op, r.operands(e, logic.Bool)...)
	case syntax.And, syntax.Or:
		return r.chain(e, op, r.formula)
	case syntax.Forall, syntax.Exists:
		x := logic.NewParam(e.Text, r.writtenSort(syntax.Ident{Text: e.Args[0].Text, Span: e.Args[0].Span}))
		body := r.overObjects(op, x.Written(), r.beneath(e, x.Written()))
		if isSetSort(e.Args[0].Text) {
			join := map[logic.Op]logic.Op{logic.OpForall: logic.OpImplies, logic.OpExists: logic.OpAnd}[op]
			body = apply(e, join, finite(e.Args[0].Text, logic.Bound(0, x.Sort)), body)
		}
		return r.named(e.Text, build(e, logic.Head{Op: op, Sort: x.Sort}, body))
	case syntax.Lambda:
		var elements *logic.Sort
		if expected != nil {
			elements = expected.Element
		}
		return valueReader{r}.lambda(e, e.Text, r.sort(syntax.Ident{Text: e.Args[0].Text, Span: e.Args[0].Span}), elements)
	case syntax.Ranged:
		return valueReader{r}.ranged(e, expected)
	case syntax.Mu, syntax.Nu:
		return r.suspect(e, r.named(e.Text, build(e, logic.Head{Op: op}, r.beneath(e, nil))))
	case syntax.Updated, syntax.Running:
		return programReader{r}.aboutProgram(e)
	case syntax.Through:
		fail(e.Span, "a range stands only in a `for`, or as the index of an array in an `assignable`")
	case syntax.Statements:
		fail(e.Span, "a formula must follow an update, as in {x := 1} x > 0")
	case syntax.Box, syntax.Diamond:
		if e.Op == syntax.Box && r.isProgram(e.Args[0]) {
			return programReader{r}.aboutProgram(e)
		}
		return r.suspect(e, r.modality(e, op))
	case syntax.Done:
		return r.suspect(e, apply(e, op, r.semanticsOf(e).Matching(r.closedAction(e.Args[0]))))
	case syntax.EndsOn:
		return r.suspect(e, apply(e, op, r.formula(e.Args[0]), r.semantics.Matching(r.closedAction(e.Args[1]))))
	case syntax.Xor:
		return r.suspect(e, normReader{r}.exclusiveChoice(e))
	case syntax.Norm, syntax.Within, syntax.By, syntax.For, syntax.Sometime, syntax.Else:
		return r.suspect(e, normReader{r}.norm(e))
	case syntax.Wildcard, syntax.Bind:
		fail(e.Span, "`%s` can only be a whole argument of an action; write pay(?x) where (x > 5) to say more of it", e)
	}
	if e.Op.IsAction() {
		fail(e.Span, "an action cannot stand here; write O(…), <…>true or done(…) to say something of it")
	}
	fail(e.Span, "this is a whole goal, and cannot be part of a formula")
	return nil
}

func (r *reader) operands(e *syntax.Expr, sort *logic.Sort) []*logic.Expr {
	args := make([]*logic.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = r.ofSort(arg, sort)
	}
	return args
}

// chain joins the operands of e from the left.
func (r *reader) chain(e *syntax.Expr, op logic.Op, operand func(*syntax.Expr) *logic.Expr) *logic.Expr {
	depth := min(len(e.Args), logic.LongestChain)
	r.depth += depth
	if r.depth > MaxDepth {
		fail(e.Span, "chains inside chains make this deeper than the limit of %d; write them as one chain, without brackets", MaxDepth)
	}
	operands := make([]*logic.Expr, len(e.Args))
	for i, arg := range e.Args {
		operands[i] = operand(arg)
	}
	r.depth -= depth
	return logic.Chain(op, operands)
}

// both elaborates two operands that are to be compared, the one that shows its sort first.
func (r *reader) both(a, b *syntax.Expr, expected *logic.Sort) (left, right *logic.Expr) {
	showsNoSort := func(e *syntax.Expr) bool {
		return e.Op == syntax.String || r.isListing(e) || r.open && r.undeclared(e)
	}
	if showsNoSort(a) && (!showsNoSort(b) || len(a.Args) == 0 && len(b.Args) > 0) {
		right, left = r.both(b, a, expected)
		return left, right
	}
	left = r.value(a, expected)
	return left, r.value(b, widen(left.Sort()))
}

// beneath elaborates the body of a binder, whose variable has no sort if it is that of a fixpoint.
func (r *reader) beneath(e *syntax.Expr, written *logic.Sort) *logic.Expr {
	return r.binding(e, e.Text, written, func() *logic.Expr { return r.formula(e.Args[len(e.Args)-1]) })
}

func (r *reader) binding(e *syntax.Expr, name string, written *logic.Sort, read func() *logic.Expr) *logic.Expr {
	if r.binders == MaxBinders {
		fail(e.Span, "quantifiers and fixpoints nest deeper here than the limit of %d", MaxBinders)
	}
	r.locals = append(r.locals, local{name: name, level: r.binders, sort: written})
	r.binders++
	body := read()
	r.binders--
	r.locals = r.locals[:len(r.locals)-1]
	return body
}

func (r *reader) modality(e *syntax.Expr, op logic.Op) *logic.Expr {
	quantifier := logic.OpForall
	if op == logic.OpDiamond {
		quantifier = logic.OpExists
	}
	p := r.observer()
	α := p.read(e.Args[0])
	after := p.within(func() *logic.Expr { return r.formula(e.Args[1]) })
	α, outer := p.close(α, occurring(p.shared, after))
	return r.quantify(quantifier, outer, apply(e, op, r.semanticsOf(e).Matching(α), after))
}

// let elaborates `let x = t in A`.
func (r *reader) let(e *syntax.Expr) *logic.Expr {
	value := r.value(e.Args[0], nil)
	if value.Has(logic.Modal) {
		fail(e.Args[0].Span, "`let` fixes a value, so this can hold no modality or norm; name a formula with `define`")
	}
	written := writtenSortOf(value)
	sort := logic.NewParam(e.Text, written).Sort
	if isReference(written) {
		fail(e.Args[0].Span, "`let` cannot fix a reference; name it with `define`")
	}
	fixed := apply(e, logic.OpEqual, typed(logic.Bound(0, sort), written), logic.Shift(value, 1))
	all := r.named(e.Text, build(e, logic.Head{Op: logic.OpForall, Sort: sort}, apply(e, logic.OpImplies, fixed, r.beneath(e, written))))
	return apply(e, logic.OpLet, all)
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

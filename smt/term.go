package smt

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/logic"
)

const (
	// maxInline is the length up to which a term is repeated. A longer one is
	// named by a let, so that the text grows with the number of distinct terms.
	// (Z3 takes quadratic time over a chain of define-fun.)
	maxInline = 48
	// maxQuery bounds the bytes of a query. Beneath quantifiers, sharing can be lost.
	maxQuery = 64 << 20
)

// A reading is an expression and the frame in which it is read.
type reading struct {
	expr  *logic.Expr
	frame frame
}

// A termKey is all that the text of a term depends on.
type termKey struct {
	reading
	past frame
}

// A scope holds the terms that are named directly beneath one quantifier.
type scope struct {
	variable string
	copies   int // how often the cases of this quantifier and those around it write out its body
	terms    map[termKey]string
	lets     strings.Builder
	depth    int
}

func newScope(variable string, copies int) *scope {
	return &scope{variable: variable, copies: copies, terms: map[termKey]string{}}
}

func (s *scope) around(body string) string {
	return s.lets.String() + body + strings.Repeat(")", s.depth)
}

// read returns a short text for a term or a formula of the current state.
func (c *encoder) read(r reading) string {
	key, home := c.keyOf(r), c.scopes[0]
	if !r.expr.Closed() {
		home = c.scopes[len(c.scopes)-1]
	}
	text, known := home.terms[key]
	if known || c.refusal != nil {
		return text
	}
	text = c.shorten(home, c.spell(r))
	home.terms[key] = text
	return text
}

func (c *encoder) keyOf(r reading) termKey {
	key := termKey{r, rigid}
	switch {
	case r.expr.Rigid():
		key.frame = rigid
	case readsPast(r.expr):
		key.past = c.past
	}
	return key
}

// shorten returns a text, or a name for it if it is long.
func (c *encoder) shorten(home *scope, text string) string {
	c.size += len(text)
	if c.size > maxQuery {
		c.refusal = undecided(GaveUp, "the query for Z3 would be larger than %d MB", maxQuery>>20)
	}
	if len(text) <= maxInline {
		return text
	}
	name := c.fresh("t")
	home.lets.WriteString("(let ((" + name + " " + text + "))\n")
	home.depth++
	return name
}

// as reads a part of whole as a value of the given sort: an Int may stand for a Real.
func (c *encoder) as(sort *logic.Sort, whole reading, part *logic.Expr) string {
	whole.expr = part
	text := c.read(whole)
	switch {
	case sort != logic.Real || part.Sort() == logic.Real:
		return text
	case part.Op() == logic.OpNumber && len(part.Head().Text) < maxInline:
		return numeral(part.Number(), sort)
	}
	return apply("to_real", text)
}

var operators = map[logic.Op]string{
	logic.OpAdd: "+", logic.OpSub: "-", logic.OpMul: "*", logic.OpNegate: "-",
	logic.OpDivide: "/", logic.OpDiv: "div", logic.OpMod: "mod",
	logic.OpTrue: "true", logic.OpNot: "not", logic.OpAnd: "and", logic.OpEqual: "=", logic.OpLess: "<",
}

func (c *encoder) spell(r reading) string {
	e := r.expr
	switch e.Op() {
	case logic.OpRef, logic.OpOld:
		return c.reference(r)
	case logic.OpBound:
		return c.scopes[len(c.scopes)-1-e.Head().Index].variable
	case logic.OpNumber:
		c.numbers = append(c.numbers, e)
		return numeral(e.Number(), e.Sort())
	case logic.OpText:
		c.domain(e.Sort()).terms++
		return c.quoted(e)
	case logic.OpIte:
		return c.conditional(r)
	case logic.OpRound:
		return c.round(r)
	case logic.OpFloor:
		c.hard = true
		return apply("to_int", c.as(logic.Real, r, e.Arg(0)))
	case logic.OpForall:
		return c.forall(r)
	case logic.OpLambda:
		return c.lambda(r)
	case logic.OpSelect, logic.OpLength, logic.OpSeqOf:
		return c.operation(r)
	case logic.OpOk:
		return c.function(subject{okay, nil, r.frame}, logic.Bool).name
	case logic.OpMarkO:
		return apply("=", c.function(subject{mark, e.Arg(0).Symbol(), r.frame}, logic.Int).name, markO)
	case logic.OpMarkF:
		return apply("=", c.function(subject{mark, e.Arg(0).Symbol(), r.frame}, logic.Int).name, markF)
	case logic.OpContains:
		return c.contains(c.occurrences(e))
	case logic.OpExactly:
		return c.exactly(c.occurrences(e))
	case logic.OpEqual, logic.OpLess:
		if e.Arg(0).Sort().Key != nil {
			return c.same(r)
		}
		if simpler := ofInstants(e); simpler != nil {
			return c.read(reading{simpler, r.frame})
		}
		c.compared(e)
	case logic.OpMul:
		c.nonlinear = c.nonlinear || !isNumeral(e.Arg(0)) && !isNumeral(e.Arg(1))
		c.hard = c.hard || c.nonlinear
	case logic.OpDivide, logic.OpDiv, logic.OpMod:
		c.nonlinear = c.nonlinear || !isNumeral(e.Arg(1))
		c.hard = c.hard || c.nonlinear
	}
	if operators[e.Op()] == "" {
		c.refusal = undecided(GaveUp, "Z3 takes only core formulas, and %s is not one", e.Op())
	}
	sort := e.Sort()
	if slices.ContainsFunc(e.Args(), func(arg *logic.Expr) bool { return arg.Sort() == logic.Real }) {
		sort = logic.Real
	}
	args := make([]string, len(e.Args()))
	for i, arg := range e.Args() {
		args[i] = c.as(sort, r, arg)
	}
	if sort == logic.Real && e.Sort() == logic.Bool {
		c.separate(e, args[0], args[1])
	}
	return apply(operators[e.Op()], args...)
}

// isNumeral reports whether e is a number with or without a sign.
func isNumeral(e *logic.Expr) bool {
	return e.Op() == logic.OpNumber || e.Op() == logic.OpNegate && e.Arg(0).Op() == logic.OpNumber
}

// arguments reads the arguments of a symbol, each as of its declared sort.
func (c *encoder) arguments(r reading) []string {
	args := make([]string, len(r.expr.Args()))
	for i, arg := range r.expr.Args() {
		args[i] = c.as(r.expr.Symbol().Params[i].Sort, r, arg)
	}
	return args
}

func (c *encoder) reference(r reading) string {
	e, s := r.expr, subject{value, r.expr.Symbol(), r.frame}
	switch kind := s.symbol.Kind; {
	case s.symbol.Calendar != nil:
		return c.dated(r)
	case kind == logic.Member:
		c.sort(e.Sort())
		return member(e.Sort(), slices.Index(e.Sort().Members, s.symbol))
	case kind == logic.Constant || kind == logic.Witness:
		s.frame = rigid
	case e.Op() == logic.OpOld:
		s.frame = c.past
	}
	f := c.function(s, e.Sort())
	c.computes = c.computes || isComputable(e)
	if d := c.domain(e.Sort()); d != nil {
		d.terms++
	}
	return c.call(f, c.arguments(r), e.Closed())
}

func (c *encoder) forall(r reading) string {
	sort := r.expr.Head().Sort
	if d := c.domain(sort); d != nil {
		d.quantified = true
	}
	copies := c.scopes[len(c.scopes)-1].copies
	if r.expr.Closed() {
		copies = 1
	}
	if cases := c.cases(r.expr); cases != nil && copies*len(cases) <= maxCases {
		for i, value := range cases {
			cases[i] = c.body(r, newScope(value, copies*len(cases)))
		}
		return and(cases...)
	}
	x, binding := c.variables(sort)
	c.hard = true
	c.nested = c.nested || len(c.scopes) > 1
	// Instances leave the meaning as it is. Beside a calendar, whether Z3 finds them itself is a matter of luck.
	instants := instantsBeside(r.expr.Arg(0), instantDepth, nil)
	instants = instants[:min(len(instants), max(maxCases/copies-1, 0))]
	copies *= 1 + len(instants)
	all := apply("forall", binding, c.body(r, newScope(x[0], copies)))
	for _, instant := range instants {
		all = and(c.body(r, newScope(c.as(logic.Real, r, instant), copies)), all)
	}
	return all
}

// instantDepth is how deep in a quantifier's body instants are looked for.
const instantDepth = 6

// instantsBeside adds, once each, the midnights at which a body's comparisons of the day of its variable change their value.
func instantsBeside(body *logic.Expr, depth int, instants []*logic.Expr) []*logic.Expr {
	for i, arg := range body.Args() {
		if op := body.Op(); depth > 0 && (op == logic.OpNot || op == logic.OpAnd) {
			instants = instantsBeside(arg, depth-1, instants)
		} else if s := arg.Symbol(); op == logic.OpLess && s != nil && s.Calendar != nil && arg == s.Calendar.Apply(logic.DayOf, logic.Bound(0, logic.Real)) {
			if day := body.Arg(1 - i); day.Closed() && day.Sort() == logic.Int {
				if i == 1 {
					day = logic.New(logic.OpAdd, day, logic.Integer(1))
				}
				if instant := s.Calendar.Apply(logic.Midnight, day); !slices.Contains(instants, instant) {
					instants = append(instants, instant)
				}
			}
		}
	}
	return instants
}

func (c *encoder) body(all reading, inner *scope) string {
	c.scopes = append(c.scopes, inner)
	body := c.as(logic.Bool, all, all.expr.Arg(0))
	c.scopes = c.scopes[:len(c.scopes)-1]
	return inner.around(body)
}

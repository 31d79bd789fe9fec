package parse

import (
	"math/big"
	"slices"
	"strings"
)

// precedence orders the binary operators from the loosest.
var precedence = map[string]int{
	"<==>": 1, "<=!=>": 1, "==>": 2, "<==": 2, "||": 3, "&&": 4, "|": 5, "^": 6, "&": 7, "==": 8, "!=": 8,
	"<": 9, ">": 9, "<=": 9, ">=": 9, "<:": 9, "<:=": 9, "instanceof": 9, "<<": 10, ">>": 10, ">>>": 10, "+": 11, "-": 11, "*": 12, "/": 12, "%": 12,
}

var (
	assignments = strings.Fields("= += -= *= /= %= &= |= ^= <<= >>= >>>=")
	quantifiers = strings.Fields(`\forall \exists \sum \product \num_of \max \min \bsum \seq_def \infinite_union \let \choose`)
	comparisons = []string{"<", "<=", ">", ">="}
)

func (p *parser) node(first int, kind ExprKind, text string, args ...*Expr) *Expr {
	if kind == Index || kind == Select && text == "length" {
		p.read[args[0].Span.End] = true
	} else if (kind == Assignment || kind == Postfix) && args[0].Kind == Index {
		p.read[args[0].Args[0].Span.End] = false
	}
	return &Expr{Kind: kind, Span: p.since(first), Text: text, Args: args}
}

func (p *parser) expr() *Expr {
	defer p.nest()()
	first := p.at
	if p.atLambda() {
		p.Lambdas = true
		p.skip()
		if p.expect("->"); p.is("{") {
			p.skip()
		} else {
			p.expr()
		}
		return p.node(first, Refused, "a lambda")
	}
	e := p.binary(0)
	if p.is("?") || p.is(assignments...) {
		p.continues()
	}
	switch {
	case p.accept("?"):
		then := p.expr()
		p.expect(":")
		return p.node(first, Conditional, "", e, then, p.expr())
	case p.is(assignments...):
		op := strings.TrimSuffix(p.next().text, "=")
		return p.node(first, Assignment, op, e, p.expr())
	}
	return e
}

// continues refuses an expression that goes on here across the edge of a JML comment. The compiler sees only its part in Java.
func (p *parser) continues() {
	if p.peek().jml != p.token(p.at-1).jml {
		fail(p.since(p.at), "an expression is all in Java or all in JML; a `;` may be missing before this")
	}
}

func (p *parser) atLambda() bool {
	i := p.at
	if p.is("(") {
		for i++; p.token(i).kind == word || slices.Contains([]string{",", "<", ">", "[", "]", "."}, p.token(i).text); {
			i++
		}
	}
	return p.token(i+1).text == "->"
}

// binary reads operators that bind tighter than a level. In JML, a < b <= c is a chain.
func (p *parser) binary(level int) *Expr {
	defer p.nest()()
	first := p.at
	e := p.unary()
	var compared *Expr // the right side of the comparison that e ends in
	for precedence[p.peek().text] > level {
		p.continues()
		op := p.next()
		if op.text == "instanceof" {
			t := p.typ()
			if e = p.node(first, InstanceOf, "", e); p.peek().isName() && !op.jml {
				e.Vars = []*Variable{{Name: p.name(), Type: t}}
			}
			e.Type = t
			continue
		}
		tighter := precedence[op.text]
		if op.text == "==>" {
			tighter--
		}
		right, compares := p.binary(tighter), op.jml && slices.Contains(comparisons, op.text)
		if compares && compared != nil {
			e = p.node(first, Binary, "&&", e, p.node(first, Binary, op.text, compared, right))
		} else {
			e = p.node(first, Binary, op.text, e, right)
		}
		if compared = nil; compares {
			compared = right
		}
	}
	return e
}

func (p *parser) one(at int) *Expr {
	return &Expr{Kind: Number, Span: p.since(at), Value: big.NewInt(1), Type: &Type{Name: "int"}}
}

func (p *parser) unary() *Expr {
	defer p.nest()()
	first, t := p.at, p.peek()
	if before := p.token(first - 1); t.jml != before.jml && (t.jml || before.kind == operator && !strings.Contains(";)]}", before.text)) {
		p.continues()
	}
	switch {
	case p.accept("++", "--"):
		return p.node(first, Assignment, t.text[:1], p.unary(), p.one(first))
	case p.accept("+", "-", "!", "~"):
		return p.node(first, Unary, t.text, p.unary())
	case p.atCast():
		p.at++
		to := p.typ()
		p.expect(")")
		operand := p.unary
		if p.atLambda() {
			operand = p.expr
		}
		e := p.node(first, Cast, "", operand())
		e.Type = to
		return e
	}
	return p.postfix()
}

func (p *parser) atCast() bool {
	after := p.afterType(p.at + 1)
	if !p.is("(") || after < 0 || p.token(after).text != ")" {
		return false
	}
	t := p.token(after + 1)
	return !p.token(p.at+1).isName() || t.text != "instanceof" && t.kind != operator || t.text == "(" || t.text == "!" || t.text == "~"
}

func (p *parser) postfix() *Expr {
	first := p.at
	for e := p.primary(); ; {
		if p.is("(", ".", "[", "++", "--") {
			p.continues()
		}
		switch t := p.peek(); {
		case p.is("(") && (e.Kind == Name || e.Kind == Select):
			e = p.node(first, Call, "", append([]*Expr{e}, p.arguments()...)...)
		case p.is(".") && p.token(p.at+1).text == "new":
			p.at++
			p.primary()
			e = p.node(first, Refused, "an inner class")
		case p.accept("."):
			if refusal := p.typeParameters(); refusal != nil {
				e = p.node(first, Refused, refusal.What)
			}
			if p.peek().kind != word && !p.isJML("*") {
				p.expected("a name")
			}
			e = p.node(first, Select, p.next().text, e)
		case p.accept("["):
			e = p.index(first, e)
		case p.accept("++", "--"):
			e = p.node(first, Postfix, t.text[:1], e, p.one(first))
		case p.accept("::"):
			p.Lambdas = true
			p.next()
			e = p.node(first, Refused, "a method reference")
		default:
			return e
		}
	}
}

func (p *parser) index(first int, array *Expr) *Expr {
	kind, args := Slice, []*Expr{array, nil, nil}
	if !p.peek().jml || !p.accept("*") {
		if args[1] = p.expr(); !p.peek().jml || !p.accept("..") {
			kind, args = Index, args[:2]
		} else if !p.accept("*") && !p.is("]") {
			args[2] = p.expr()
		}
	}
	p.expect("]")
	return p.node(first, kind, "", args...)
}

func (p *parser) arguments() (args []*Expr) {
	if p.expect("("); !p.is(")") {
		args = list(p, p.expr)
	}
	p.expect(")")
	return args
}

// initial reads the value of a variable, which may be the elements of an array.
func (p *parser) initial() *Expr {
	defer p.nest()()
	first := p.at
	if !p.accept("{") {
		return p.expr()
	}
	var elements []*Expr
	for !p.is("}") {
		if elements = append(elements, p.initial()); !p.accept(",") {
			break
		}
	}
	p.expect("}")
	return p.node(first, Elements, "", elements...)
}

func (p *parser) primary() *Expr {
	first, t := p.at, p.peek()
	typed := func(kind ExprKind, of *Type, args ...*Expr) *Expr {
		return &Expr{Kind: kind, Span: p.since(first), Type: of, Args: args}
	}
	switch after := p.afterType(p.at); {
	case t.kind == number:
		return p.number()
	case t.kind == quoted:
		return p.quoted()
	case t.kind == informal:
		p.at++
		return p.node(first, Refused, "an informal description")
	case p.is("(") && strings.HasPrefix(p.token(p.at+1).text, `\lbl`):
		p.at += 2
		p.name()
		fallthrough
	case p.accept("("):
		e := *p.expr()
		p.expect(")")
		e.Span = p.since(first)
		return &e
	case p.is(quantifiers...) && p.token(p.at+1).text != "(":
		return p.quantifier(p.token(first-1).text == "(", p.next().text)
	case p.is(`\infinite_union`):
		p.at += 2
		e := p.quantifier(true, t.text)
		p.expect(")")
		return e
	case p.accept("switch"):
		p.skip()
		p.skip()
		return p.node(first, Refused, "a `switch` that gives a value")
	case p.accept(`\type`):
		p.expect("(")
		of := p.typ()
		p.expect(")")
		return typed(TypeLiteral, of)
	case after > 0 && p.token(after).text == "." && p.token(after+1).text == "class":
		of := p.typ()
		p.at += 2
		return typed(TypeLiteral, of)
	case p.accept("new"):
		of := p.typ()
		if of.Dims > 0 {
			return typed(Elements, of, p.initial().Args...)
		}
		if p.is("(") {
			if args := p.arguments(); !p.is("{") {
				return typed(New, of, args...)
			}
			return p.node(first, Refused, p.anonymous(p.inside, of))
		}
		var lengths []*Expr
		for len(lengths) == 0 || p.is("[") && p.token(p.at+1).text != "]" {
			p.expect("[")
			lengths, of.Dims = append(lengths, p.expr()), of.Dims+1
			p.expect("]")
		}
		return typed(NewArray, p.brackets(of), lengths...)
	case !t.isName() && !p.is("this", "super", "null", "true", "false") && (t.kind != word || t.text[0] != '\\'):
		p.expected("an expression")
	}
	return p.node(first, Name, p.next().text)
}

// quantifier reads one with or without its parentheses. Without them, a semicolon before a keyword ends the clause.
func (p *parser) quantifier(enclosed bool, keyword string) *Expr {
	first, e := p.at-1, &Expr{Kind: Quantifier, Text: keyword}
	modifiers := p.modifiers()
	e.Vars = p.variables(modifiers, p.typ())
	p.expect(";")
	p.accept(";")
	most := map[string]int{`\let`: 1, `\bsum`: 3, `\seq_def`: 3}[e.Text]
	if most == 0 {
		most = 2
	}
	for e.Args = []*Expr{p.expr()}; len(e.Args) < most && p.accept(";"); e.Args = append(e.Args, p.expr()) {
		_, modifier := jmlModifiers[p.peek().text]
		if _, java := javaModifiers[p.peek().text]; !enclosed && (!p.peek().jml || modifier || java || p.atCase() || p.atClassClause() ||
			p.is("assert", "assume", "set", "|}", "}") && p.token(p.at+1).text != ".") {
			p.at--
			break
		}
	}
	e.Span = p.since(first)
	return e
}

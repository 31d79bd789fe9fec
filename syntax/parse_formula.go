package syntax

import "slices"

// goal = formula [ ( "|=" | "complies" | "refines" ) formula ] | [ formulas ] "|-" [ formulas ]
func (p *parser) goal() *Expr {
	first := p.peek(0)
	var left []*Expr
	if !p.at(tokTurnstile) {
		left = commaList(p, p.formula)
	}
	if len(left) == 1 && !p.at(tokTurnstile) {
		op := Satisfies
		switch {
		case p.acceptWord("complies"):
			op = Complies
		case p.acceptWord("refines"):
			op = Refines
		case !p.accept(tokModels):
			return left[0]
		}
		return p.node(first, op, "", left[0], p.formula())
	}
	premises := p.node(first, List, "", left...)
	p.expect(tokTurnstile, "`|-` after a list of formulas")
	var right []*Expr
	afterTurnstile := p.peek(0)
	if !p.at(tokEOF) && !p.at(tokRParen) && !p.at(tokRBrace) && !p.atWord("proof") && !p.atDeclaration() {
		right = commaList(p, p.formula)
	}
	return p.node(first, Sequent, "", premises, p.node(afterTurnstile, List, "", right...))
}

// formula parses a formula or a term: only sorts tell them apart.
func (p *parser) formula() *Expr { return p.infix(levelEndsOn) }

// infix = operand { operator operand }, for the operators that bind at least as
// tightly as lowest. That level also says whether this is an action.
func (p *parser) infix(lowest level) *Expr {
	depth := p.depth
	p.enter()
	first := p.peek(0)
	operand, operatorHere := (*parser).operand, (*parser).formulaOperator
	if lowest >= levelChoice {
		operand, operatorHere = (*parser).actionOperand, (*parser).actionOperator
	}
	left := operand(p)
	for {
		op := operatorHere(p)
		info := operators[op]
		if op == 0 || info.level < lowest {
			p.depth = depth
			return left
		}
		p.next()
		p.mark(roleInfix)
		args := []*Expr{left, nil}
		switch {
		case op == EndsOn:
			p.expectWord("on")
			args[1] = p.action()
			if after := operatorHere(p); after != 0 && after != EndsOn {
				p.fail(p.peek(0), "`ends on` takes all that stands before it; write (A ends on g) %s …", p.text(p.peek(0)))
			}
		case info.grouping == groupsRight:
			args[1] = p.infix(info.level)
		default:
			args[1] = p.infix(info.level + 1)
		}
		for info.grouping == chains && operatorHere(p) == op {
			p.next()
			p.mark(roleInfix)
			args = append(args, p.infix(info.level+1))
		}
		if info.grouping == groupsNot && operators[operatorHere(p)].level == info.level {
			p.fail(p.peek(0), "`%s` does not chain; write two of them joined by `and`, or add brackets", p.text(p.peek(0)))
		}
		left = p.node(first, op, "", args...)
		p.enter() // the tree grows to the left
	}
}

var formulaOperators = [...]Op{
	tokIff: Iff, tokImplies: Implies, tokUntil: Until, tokUnless: Unless,
	tokOr: Or, tokBar: Or, tokAnd: And, tokAmp: And, tokXor: Xor,
	tokEq: Eq, tokNe: Ne, tokLt: Lt, tokLe: Le, tokGt: Gt, tokGe: Ge,
	tokPlus: Add, tokMinus: Sub, tokStar: Mul, tokSlash: Quo, tokCaret: Power, tokNorm: 0,
}

// formulaOperator returns the infix operator that the current token is, or 0.
func (p *parser) formulaOperator() Op {
	t := p.tokens[p.pos]
	if t.kind == tokName {
		switch p.text(t) {
		case "div":
			return Div
		case "mod":
			return Mod
		case "in":
			return In
		case "ends":
			return EndsOn
		}
	}
	return formulaOperators[t.kind]
}

var prefixOperators = [...]Op{
	tokNot: Not, tokAlways: Always, tokEventually: Eventually, tokNext: Next,
	tokForall: Forall, tokExists: Exists, tokMu: Mu, tokNu: Nu, tokTrue: True, tokFalse: False,
}

// operand = prefix operand | modality | updated | "[" statements "]" operand | binder
// | "if" formula "then" term "else" term | trigger | let | norm | atom [ unit | "%" ]
func (p *parser) operand() *Expr {
	first := p.peek(0)
	if first.kind == tokLBracket && p.atTrigger() {
		return p.trigger()
	}
	if p.peek(2).kind == tokEq && p.peek(1).kind == tokName && p.atWord("let") {
		return p.let()
	}
	if p.peek(2).kind == tokColon && p.peek(1).kind == tokName && p.atWord("lambda") {
		return p.lambda()
	}
	if p.peek(2).kind == tokColon && p.peek(1).kind == tokName && p.atWord("sum") && !p.peek(1).startsLine {
		return p.total()
	}
	if first.kind == tokLBracket && p.atStatements() {
		return p.running(first, p.node(first, Statements, ""))
	}
	if p.atModality() {
		return p.modality()
	}
	switch first.kind {
	case tokLBrace:
		return p.updated()
	case tokNot, tokAlways, tokEventually, tokNext:
		p.next()
		return p.node(first, prefixOperators[first.kind], "", p.infix(levelPrefix))
	case tokMinus:
		p.next()
		return p.node(first, Neg, "", p.infix(levelNeg))
	case tokForall, tokExists:
		return p.quantifier()
	case tokMu, tokNu:
		p.next()
		name := p.newName()
		p.expect(tokDot, "`.` after the fixpoint variable")
		return p.node(first, prefixOperators[first.kind], name.Text, p.formula())
	case tokIf:
		return p.conditional()
	}
	if p.atNorm() {
		return p.norm()
	}
	e := p.postfix()
	switch {
	case p.accept(tokPercent):
		p.mark(roleSuffix)
		if after := p.peek(0); after.kind == tokNumber && !after.startsLine {
			p.fail(after, "%% makes a percentage; write `mod` for a remainder")
		}
		return p.node(first, Percent, "", e)
	case !p.peek(0).startsLine && p.unitAt(0) != "":
		return p.node(first, Duration, p.unit(), e)
	}
	return e
}

// qualifierLength is how many tokens a `name .` takes here.
func (p *parser) qualifierLength() int {
	if p.at(tokName) && p.peek(1).kind == tokDot {
		return 2
	}
	return 0
}

func (p *parser) atModality() bool {
	kind := p.peek(p.qualifierLength()).kind
	return kind == tokLBracket || kind == tokLt || kind == tokLAngle
}

// modality = [ name "." ] ( "[" action "]" | "<" action ">" ) operand
func (p *parser) modality() *Expr {
	first, qualifier := p.peek(0), p.qualifier()
	op, closer, what := Box, tokRBracket, "`]`"
	switch p.next().kind {
	case tokLt:
		op, closer, what = Diamond, tokGt, "`>`"
	case tokLAngle:
		op, closer, what = Diamond, tokRAngle, "`⟩`"
	}
	action := p.action()
	p.closeAction(closer, what)
	e := p.node(first, op, "", action, p.infix(levelPrefix))
	e.Qualifier = qualifier
	return e
}

// quantifier = ( "forall" | "exists" ) params "." formula
func (p *parser) quantifier() *Expr {
	first := p.next()
	params := p.params()
	p.expect(tokDot, "`.` after the sort")
	for range params {
		p.enter()
	}
	body := p.formula()
	for i := len(params) - 1; i >= 0; i-- {
		sort := &Expr{Op: Name, Text: params[i].Sort.Text, Span: params[i].Sort.Span}
		body = p.node(first, prefixOperators[first.kind], params[i].Name.Text, sort, body)
	}
	return body
}

// total = "sum" name ":" sort "." term
func (p *parser) total() *Expr {
	first, name, sort := p.next(), p.newName(), p.sort()
	p.expect(tokDot, "`.` after the sort")
	return p.node(first, Total, name.Text, &Expr{Op: Name, Text: sort.Text, Span: sort.Span}, p.infix(levelIf))
}

// let = "let" name "=" term "in" formula
func (p *parser) let() *Expr {
	first := p.next()
	name := p.newName()
	p.next()
	p.mark(roleInfix)
	value := p.infix(levelIf)
	p.expectWord("in")
	return p.node(first, Let, name.Text, value, p.formula())
}

func (p *parser) conditional() *Expr {
	first := p.next()
	condition := p.formula()
	p.expect(tokThen, "`then`")
	yes := p.infix(levelIf)
	if !p.at(tokElse) {
		if no := p.takeElse(&yes); no != nil {
			return p.node(first, If, "", condition, yes, no)
		}
	}
	p.expect(tokElse, "`else` (put a branch with `and`, `or` or a comparison in brackets; with no other branch, write A => B)")
	return p.node(first, If, "", condition, yes, p.infix(levelIf))
}

// takeElse removes and returns the reparation with which a `then` has just ended, since that is the `else` of its `if`.
func (p *parser) takeElse(e **Expr) *Expr {
	for end := int(p.tokens[p.pos-1].end); (*e).Span.End == end; {
		switch found := *e; found.Op {
		case Else:
			if found.Args[1].Span.End < found.Args[0].Span.End { // written O_{A}(α)
				return nil
			}
			if rest := found.Args[1]; rest.Op == Else && rest.Span.End == end {
				panic(Errorf(rest.Span, "either `else` could belong to the `if`; put each branch in brackets"))
			}
			*e = found.Args[0]
			return found.Args[1]
		case Box, Diamond:
			e = &found.Args[1]
		case Not, Always, Eventually, Next, At, After, Every:
			e = &found.Args[0]
		default:
			return nil
		}
	}
	return nil
}

// atNorm reports whether O, P, F, O_{ or F_{ comes next, perhaps after the name of a semantics.
func (p *parser) atNorm() bool {
	ahead := p.qualifierLength()
	t := p.peek(ahead)
	return t.kind == tokNorm || p.peek(ahead+1).kind == tokLBrace && (p.text(t) == "O_" || p.text(t) == "F_")
}

// norm = bareNorm [ ( "within" period | "by" term ) [ "separately" ] | "for" period | "eventually" ] [ "else" operand ]
func (p *parser) norm() *Expr {
	first := p.peek(0)
	e, reparation := p.bareNorm()
	switch {
	case p.acceptWord("within"):
		e = p.node(first, Within, "", e, p.period())
	case p.acceptWord("for"):
		e = p.node(first, For, "", e, p.period())
	case p.acceptWord("by"):
		e = p.node(first, By, "", e, p.infix(levelIf))
	case p.accept(tokEventually):
		e = p.node(first, Sometime, "", e)
	}
	if (e.Op == Within || e.Op == By) && p.acceptWord("separately") {
		e = p.node(first, e.Op, "separately", e.Args...)
	}
	p.refuseWording(e)
	if reparation == nil && p.accept(tokElse) {
		reparation = p.infix(levelPrefix)
	}
	if reparation != nil {
		return p.node(first, Else, "", e, reparation)
	}
	return e
}

// bareNorm = [ name "." ] ( "O" | "P" | "F" | ( "O_" | "F_" ) "{" formula "}" ) "(" action ")"
func (p *parser) bareNorm() (norm, reparation *Expr) {
	first := p.peek(0)
	qualifier := p.qualifier()
	letter := p.next()
	if letter.kind != tokNorm {
		p.next()
		p.mark(roleJoins)
		reparation = p.formula()
		p.expect(tokRBrace, "`}`")
	}
	p.expect(tokLParen, "`(` after "+p.text(letter))
	p.mark(roleJoins)
	action := p.action()
	p.closeAction(tokRParen, "`)`")
	norm = p.node(first, Norm, p.text(letter)[:1], action)
	norm.Qualifier = qualifier
	return norm, reparation
}

func (p *parser) qualifier() string {
	if p.qualifierLength() == 0 {
		return ""
	}
	name := p.text(p.next())
	p.next()
	p.mark(roleJoins)
	return name
}

// atom = "true" | "false" | number | date | string | history | "_" | "?" name | "(" formula ")"
// | [ name "." ] ( "done" "(" action ")" | name [ arguments ] )
func (p *parser) atom() *Expr {
	first := p.peek(0)
	switch first.kind {
	case tokTrue, tokFalse:
		return p.node(p.next(), prefixOperators[first.kind], "")
	case tokNumber:
		return p.node(p.next(), Number, p.text(first))
	case tokDate:
		if after := p.peek(1); after.kind == tokClock {
			p.fail(after, "join a date and its time with T, as in %sT%s", p.text(first), p.text(after))
		}
		return p.node(p.next(), Date, p.text(first))
	case tokString:
		return p.node(first, String, p.quoted().Text)
	case tokQuestion:
		p.next()
		p.mark(rolePrefix)
		return p.node(first, Bind, p.newName().Text)
	case tokLParen:
		p.next()
		e := p.formula()
		p.closeFormula()
		return e
	case tokDot:
		if after := p.peek(1); after.kind == tokNumber && after.start == first.end {
			p.fail(first, "a decimal has digits on both sides of its point; write 0.%s", p.text(after))
		}
	case tokName:
		if !p.atDeclaration() && !p.atClause() {
			return p.reference()
		}
	}
	p.expected("a formula or a term")
	return nil
}

func (p *parser) closeFormula() {
	if p.at(tokElse) {
		p.fail(p.peek(0), "`else` comes straight after a norm; write O(a) else A, or F(a) else A")
	}
	p.expect(tokRParen, "`)`")
}

func (p *parser) reference() *Expr {
	first := p.peek(0)
	if p.acceptWord("_") {
		return p.node(first, Wildcard, "")
	}
	qualifier := p.qualifier()
	var e *Expr
	if name := p.label(); qualifier == "" && p.atRanged(name.Text) {
		e = p.ranged(first, name.Text)
	} else if slices.Contains(aggregates, name.Text) && p.atHistory() {
		e = p.history(first, name.Text)
	} else if name.Text == "done" && p.accept(tokLParen) {
		p.mark(roleJoins)
		step := p.action()
		p.closeAction(tokRParen, "`)`")
		e = p.node(first, Done, "", step)
	} else {
		e = p.node(first, Name, name.Text, p.arguments()...)
	}
	e.Qualifier = qualifier
	return e
}

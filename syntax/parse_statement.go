package syntax

import "slices"

// updated = "{" statements "}" ( "[" statements "]" operand | operand )
//
// Where nothing can follow them, as in an argument, the braces hold a value of their own.
func (p *parser) updated() *Expr {
	first := p.peek(0)
	update := p.braced()
	switch {
	case p.at(tokLBracket):
		return p.running(first, update)
	case (p.at(tokComma) || p.at(tokRParen) || p.at(tokEOF) || p.stepDepth > 0 && p.atEndOfValue()) && !onlyNames(update):
		return update
	case p.atWord("where") && onlyNames(update): // it is a step, so its reading as an action must be the longer
		return update
	}
	return p.node(first, Updated, "", update, p.infix(levelPrefix))
}

func (p *parser) atEndOfValue() bool {
	return p.peek(0).startsLine || p.at(tokThen) || p.at(tokRBrace) || p.atWord("at", "as", "orelse", "qed")
}

// onlyNames reports whether braces might as well hold a multiset of actions.
func onlyNames(e *Expr) bool {
	return e.Op == Name || (e.Op == Statements || e.Op == Parallel) && !slices.ContainsFunc(e.Args, func(s *Expr) bool { return !onlyNames(s) })
}

func (p *parser) running(first token, update *Expr) *Expr {
	p.next()
	body := p.statements(tokRBracket, "`;` or `]`")
	return p.node(first, Running, "", update, body, p.infix(levelPrefix))
}

// atStatements reports whether the "[" here holds something that no action does.
// Names joined by ";" may be either, and are left to their kinds.
func (p *parser) atStatements() bool {
	for i, open := p.pos+1, 0; open >= 0; i++ {
		switch t, before := p.tokens[i], p.tokens[i-1]; t.kind {
		case tokDefine:
			return true
		case tokLParen, tokName, tokNumber, tokNot, tokTrue, tokFalse, tokForall, tokExists, tokMinus:
			begins := i == p.pos+2 || i > p.pos+2 && p.tokens[i-2].kind == tokSemicolon // a statement may begin with the token before
			if word := p.text(before); begins && (word == "assert" || word == "assume") && t.start > before.end && p.text(t) != "where" {
				return true
			}
			i = max(i, int(t.partner))
		case tokLBrace:
			if before.kind == tokName || before.kind == tokNumber || before.kind == tokRParen {
				return true
			}
		case tokLBracket:
			if open++; before.kind != tokName || t.start > before.end {
				return false // only an index stands here outside round brackets
			}
		case tokRBracket:
			open--
		case tokEOF, tokRParen:
			return false
		}
	}
	return false
}

func (p *parser) braced() *Expr {
	p.expect(tokLBrace, "`{`")
	return p.statements(tokRBrace, "`;` or `}`")
}

// statements = [ parallel { ";" parallel } ], and the bracket that closes them
func (p *parser) statements(closer tokenKind, what string) *Expr {
	first, depth := p.peek(0), p.depth
	var list []*Expr
	for more := !p.at(closer); more; {
		p.enter() // a list is as deep as it is long
		list = append(list, p.parallel())
		if more = p.accept(tokSemicolon); more {
			p.mark(roleSuffix)
		}
	}
	e := p.node(first, Statements, "", list...)
	p.expect(closer, what)
	p.depth = depth
	return e
}

// parallel = simple { "," simple }
func (p *parser) parallel() *Expr {
	first, parts := p.peek(0), commaList(p, p.simpleStatement)
	if len(parts) == 1 {
		return parts[0]
	}
	return p.node(first, Parallel, "", parts...)
}

// simple = term ":=" formula | name | "{" statements "}" | ( "assert" | "assume" ) formula
// | "if" formula braced [ "else" braced ]
// | "while" formula "invariant" formula "progress" formula "exit" formula "forget" braced "do" braced
func (p *parser) simpleStatement() *Expr {
	p.enter()
	first := p.peek(0)
	after := func(word string, part func() *Expr) *Expr {
		p.expectWord(word)
		return part()
	}
	switch {
	case p.at(tokLBrace):
		return p.braced()
	case p.accept(tokIf):
		condition, yes, no := p.formula(), p.braced(), p.node(first, Statements, "")
		if p.accept(tokElse) {
			no = p.braced()
		}
		return p.node(first, Branching, "", condition, yes, no)
	case p.peek(1).kind == tokDefine:
	case p.acceptWord("assert"):
		return p.node(first, Asserting, "", p.formula())
	case p.acceptWord("assume"):
		return p.node(first, Assuming, "", p.formula())
	case p.acceptWord("while"):
		return p.node(first, Looping, "", p.formula(), after("invariant", p.formula), after("progress", p.formula),
			after("exit", p.formula), after("forget", p.braced), after("do", p.braced))
	}
	if !p.at(tokName) {
		p.expected("a statement")
	}
	target := p.postfix()
	if p.accept(tokDefine) {
		return p.node(first, Becomes, "", target, p.formula())
	}
	if p.at(tokEq) {
		p.fail(p.peek(0), "`=` compares; write `:=` to assign")
	}
	return target
}

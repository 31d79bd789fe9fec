package syntax

// maxBlocks bounds how deep statements nest. Each loop multiplies the work of a bounded search.
const maxBlocks = 200

// procedureDecl = "procedure" name ( "like" name | [ "(" [ variables ] ")" ] [ ":" sort ] ) { specification } [ body ]
func (p *parser) procedureDecl() Decl {
	d := &ProcedureDecl{Keyword: ProcedureKind(p.keyword()), Name: p.newName()}
	if p.acceptKeyword("like") {
		d.Like = p.ident()
	} else {
		if p.accept(tokLParen) {
			p.mark(roleJoins)
			if !p.at(tokRParen) {
				d.Params = p.variables()
			}
			p.expect(tokRParen, "`,` or `)`")
		}
		if p.at(tokColon) {
			d.Result = p.sort()
		}
	}
	for p.specification(d) {
	}
	d.HasBody = p.at(tokLBrace)
	if d.HasBody {
		d.Body = p.body()
	}
	return d
}

// specification = ( "requires" | "ensures" ) assertion | "assignable" ( "nothing" | terms )
// | "decreases" term | "virtual" variables | "needs" names | "from" action "to" action { "keeping" assertion }
func (p *parser) specification(d *ProcedureDecl) bool {
	switch {
	case p.acceptKeyword("requires"):
		d.Requires = append(d.Requires, p.assertion())
	case p.acceptKeyword("ensures"):
		d.Ensures = append(d.Ensures, p.assertion())
	case p.acceptKeyword("assignable"):
		d.Framed = true
		if !p.acceptWord("nothing") {
			d.Assignable = append(d.Assignable, commaList(p, p.formula)...)
		}
	case d.Decreases == nil && p.acceptKeyword("decreases"):
		d.Decreases = p.formula()
	case p.acceptKeyword("virtual"):
		d.Virtual = append(d.Virtual, p.variables()...)
	case p.acceptKeyword("needs"):
		d.Needs = append(d.Needs, commaList(p, p.ident)...)
	case p.acceptKeyword("from"):
		d.Entry = p.action()
		p.expectWord("to")
		for d.Exit = p.action(); p.acceptKeyword("keeping"); {
			d.Invariants = append(d.Invariants, p.assertion())
		}
	default:
		return false
	}
	return true
}

// assertion = [ name ":" ] formula
func (p *parser) assertion() (a Assertion) {
	if p.at(tokName) && p.peek(1).kind == tokColon {
		a.Name = p.newName()
		p.next()
	}
	a.Body = p.formula()
	return a
}

// variables = variableGroup { "," variableGroup }
func (p *parser) variables() (all []*Variable) {
	for _, group := range commaList(p, p.variableGroup) {
		all = append(all, group...)
	}
	return all
}

// variableGroup = names ":" type
func (p *parser) variableGroup() (group []*Variable) {
	names := commaList(p, p.newName)
	t := p.variableType()
	for _, name := range names {
		group = append(group, &Variable{Name: name, Type: t})
	}
	return group
}

// type = sort | "array" "of" sort | "set" "of" sort | "map" sort "to" sort
func (p *parser) variableType() Type {
	switch word := p.sort(); {
	case word.Text == "array" && p.acceptWord("of"):
		return Type{Shape: ArrayShape, Key: Ident{Text: "Int"}, Sort: p.ident()}
	case word.Text == "set" && p.acceptWord("of"):
		return Type{Shape: SetShape, Key: p.ident(), Sort: Ident{Text: "Bool"}}
	case word.Text == "map" && p.at(tokName) && !p.peek(0).startsLine:
		key := p.ident()
		p.expectWord("to")
		return Type{Shape: MapShape, Key: key, Sort: p.ident()}
	default:
		return Type{Sort: word}
	}
}

// body = "{" { statement [ ";" ] } "}"
func (p *parser) body() (body []*Statement) {
	p.blockDepth++
	if p.blockDepth > maxBlocks {
		p.fail(p.peek(0), "statements nest deeper than the limit of %d; move some into a procedure", maxBlocks)
	}
	defer func() { p.blockDepth-- }()
	p.block(func() bool { return p.peek(0).startsLine && (p.atWord("var") || !p.atDeclaration()) }, func() {
		body = append(body, p.statement())
		if p.at(tokSemicolon) {
			p.next()
			p.mark(roleSuffix)
		}
	})
	return body
}

// statement = "var" name [ ":" type ] ":=" formula | term [ ":=" formula ] | "break" | "return" [ formula ]
// | "assert" formula | "reset" name | "if" formula body [ "else" ( body | statement ) ]
// | "while" formula { "invariant" assertion | "decreases" term } body
func (p *parser) statement() *Statement {
	first, s := p.peek(0), &Statement{}
	switch {
	case p.acceptKeyword("var"):
		s.Kind, s.Local = VarStatement, &Variable{Name: p.newName()}
		if p.at(tokColon) {
			s.Local.Type = p.variableType()
		}
		p.expect(tokDefine, "`:=` and the first value")
		s.Value = p.formula()
	case p.acceptKeyword("break"):
		s.Kind = BreakStatement
	case p.acceptKeyword("return"):
		s.Kind = ReturnStatement
		if !p.peek(0).startsLine && !p.at(tokRBrace) && !p.at(tokSemicolon) {
			s.Value = p.formula()
		}
	case p.acceptKeyword("assert"):
		s.Kind, s.Value = AssertStatement, p.formula()
	case p.acceptKeyword("reset"):
		s.Kind, s.Target = ResetStatement, p.formula()
	case p.accept(tokIf):
		s.Kind, s.Value = IfStatement, p.formula()
		s.Span, s.Body = p.spanFrom(first), p.body()
		if p.accept(tokElse) {
			if p.at(tokIf) {
				s.Else = []*Statement{p.statement()}
			} else {
				s.Else = p.body()
			}
		}
		return s
	case p.acceptKeyword("while"):
		s.Kind, s.Value = WhileStatement, p.formula()
		for s.Span = p.spanFrom(first); !p.at(tokLBrace); {
			if p.acceptWord("invariant") {
				s.Invariants = append(s.Invariants, p.assertion())
			} else if s.Decreases == nil && p.acceptWord("decreases") {
				s.Decreases = p.formula()
			} else {
				p.expected("`invariant`, one `decreases`, or `{`")
			}
		}
		s.Body = p.body()
		return s
	default:
		p.refuseShorthand()
		s.Kind, s.Value = CallStatement, p.formula()
		if p.accept(tokDefine) {
			s.Kind, s.Target = AssignStatement, s.Value
			s.Value = p.formula()
		} else if s.Value.Op == Eq {
			p.fail(first, "`=` compares; write `:=` to assign")
		}
	}
	s.Span = p.spanFrom(first)
	return s
}

// refuseShorthand explains x += 1 and x++, if this line holds one.
func (p *parser) refuseShorthand() {
	for ahead := 1; !p.peek(ahead).startsLine && p.peek(ahead).kind != tokEOF && p.peek(ahead).kind != tokSemicolon; ahead++ {
		sign, after := p.peek(ahead), p.peek(ahead+1)
		if sign.kind == tokDefine || sign.kind == tokRBrace {
			return
		}
		if tokPlus <= sign.kind && sign.kind <= tokSlash && after.start == sign.end && (after.kind == tokEq || after.kind == tokPlus) {
			p.fail(sign, "there is no `%s%s`; write x := x %[1]s …", p.text(sign), p.text(after))
		}
	}
}

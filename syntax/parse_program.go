package syntax

import "slices"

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
				d.Params = p.variables(p.newName)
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
// | "signals" name ":" formula | "decreases" terms | "virtual" variables | "needs" names | "from" action "to" action { "keeping" assertion }
func (p *parser) specification(d *ProcedureDecl) bool {
	switch {
	case p.acceptKeyword("requires"):
		d.Requires = append(d.Requires, p.assertion())
	case p.acceptKeyword("ensures"):
		d.Ensures = append(d.Ensures, p.assertion())
	case p.acceptKeyword("assignable"):
		d.Framed, d.Assignable = true, append(d.Assignable, p.locations()...)
	case p.atPair("signals"):
		p.next()
		class := p.ident()
		p.expect(tokColon, "`:` and what holds when such an object is thrown")
		d.Signals = append(d.Signals, Assertion{class, p.formula()})
	case d.Decreases == nil && p.acceptKeyword("decreases"):
		d.Decreases = commaList(p, p.formula)
	case p.acceptKeyword("virtual"):
		d.Virtual = append(d.Virtual, p.variables(p.newName)...)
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

func (p *parser) locations() []*Expr {
	if p.acceptWord("nothing") {
		return nil
	}
	return commaList(p, p.formula)
}

// through = formula [ "to" formula ]
func (p *parser) through() *Expr {
	first, e := p.peek(0), p.formula()
	if !p.acceptWord("to") {
		return e
	}
	p.mark(roleInfix)
	return p.node(first, Through, "", e, p.formula())
}

// atPair reports whether a word comes next with a name after it, so that it cannot be a name itself.
func (p *parser) atPair(word string) bool {
	return p.atWord(word) && p.peek(1).kind == tokName && !p.peek(1).startsLine && !slices.Contains([]string{"div", "mod", "in"}, p.text(p.peek(1)))
}

// brackets returns a sort with the pairs of brackets after it, which make it one of arrays.
func (p *parser) brackets(sort Ident) Ident {
	for p.at(tokLBracket) && p.peek(1).kind == tokRBracket && p.peek(0).start == p.tokens[p.pos-1].end {
		p.next()
		p.mark(roleJoins)
		sort.Text, sort.Span.End = sort.Text+"[]", int(p.next().end)
		p.mark(roleSuffix)
	}
	return sort
}

// classDecl = "class" name "{" { [ "ghost" ] "var" variables } "}"
func (p *parser) classDecl() Decl {
	d := &ClassDecl{Name: p.newName()}
	p.block(func() bool { return p.atWord("var", "ghost") }, func() {
		ghost := p.acceptWord("ghost")
		p.expectWord("var")
		for _, field := range p.variables(p.fieldName) {
			field.Ghost, d.Fields = ghost, append(d.Fields, field)
		}
	})
	return d
}

// fieldName parses the name of a field. It always follows a point, so it may be `next`.
func (p *parser) fieldName() Ident {
	if p.at(tokNext) {
		return p.label()
	}
	return p.newName()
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
func (p *parser) variables(name func() Ident) (all []*Variable) {
	for _, group := range commaList(p, func() []*Variable { return p.variableGroup(name) }) {
		all = append(all, group...)
	}
	return all
}

// variableGroup = names ":" type
func (p *parser) variableGroup(name func() Ident) (group []*Variable) {
	names := commaList(p, name)
	t := p.variableType()
	for _, name := range names {
		group = append(group, &Variable{Name: name, Type: t})
	}
	return group
}

// type = sort | "array" "of" sort | "set" "of" sort | "map" sort "to" sort
func (p *parser) variableType() Type {
	p.expect(tokColon, "`:` and a sort, as in `x: Int`")
	switch word := p.text(p.peek(0)); {
	case word == "array" && p.text(p.peek(1)) == "of":
		p.next()
		p.expectWord("of")
		return Type{Shape: ArrayShape, Key: Ident{Text: "Int"}, Sort: p.sortName(1)}
	case word == "set" && p.text(p.peek(1)) == "of":
		p.next()
		p.expectWord("of")
		return Type{Shape: SetShape, Key: p.ident(), Sort: Ident{Text: "Bool"}}
	case word == "map" && p.peek(1).kind == tokName && !p.peek(1).startsLine:
		p.next()
		key := p.ident()
		p.expectWord("to")
		return Type{Shape: MapShape, Key: key, Sort: p.sortName(1)}
	}
	return Type{Sort: p.sortName(0)}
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

// statement = [ "ghost" ] "var" name [ ":" type ] ":=" computed | term [ ":=" computed ] | "break" | "return" [ computed ]
// | "assert" formula | "reset" name | "if" formula body [ "else" ( body | statement ) ]
// | ( "while" formula | "for" name ":=" through ) loop | "throw" computed | "try" body { "catch" name ":" sort body }
func (p *parser) statement() *Statement {
	first, s := p.peek(0), &Statement{}
	ghost := p.atWord("ghost") && p.text(p.peek(1)) == "var" && !p.peek(1).startsLine && p.accept(tokName)
	switch {
	case p.acceptKeyword("var"):
		s.Kind, s.Local = VarStatement, &Variable{Name: p.newName(), Ghost: ghost}
		if p.at(tokColon) {
			s.Local.Type = p.variableType()
		}
		p.expect(tokDefine, "`:=` and the first value")
		p.computed(s)
	case p.acceptKeyword("break"):
		s.Kind = BreakStatement
	case p.acceptKeyword("return"):
		s.Kind = ReturnStatement
		if !p.peek(0).startsLine && !p.at(tokRBrace) && !p.at(tokSemicolon) {
			p.computed(s)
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
		s.Span = p.spanFrom(first)
		return p.loop(s)
	case p.atPair("for"):
		p.next()
		s.Kind, s.Local = ForStatement, &Variable{Name: p.newName()}
		p.expect(tokDefine, "`:=` and a range, as in for i := 0 to n - 1")
		if s.Value = p.through(); s.Value.Op != Through {
			p.expected("`to` and the last value")
		}
		s.Span = p.spanFrom(first)
		return p.loop(s)
	case p.atPair("throw"):
		p.next()
		s.Kind = ThrowStatement
		p.computed(s)
	case p.peek(1).kind == tokLBrace && p.acceptWord("try"):
		s.Kind, s.Span, s.Body = TryStatement, p.spanFrom(first), p.body()
		for s.Catches == nil || p.atPair("catch") {
			start := p.peek(0)
			p.expectWord("catch")
			caught := &Variable{Name: p.newName(), Type: Type{Sort: p.sort()}}
			s.Catches = append(s.Catches, &Statement{Local: caught, Span: p.spanFrom(start), Body: p.body()})
		}
		return s
	default:
		p.refuseShorthand()
		s.Kind, s.Value = CallStatement, p.formula()
		if p.accept(tokDefine) {
			s.Kind, s.Target = AssignStatement, s.Value
			p.computed(s)
		} else if s.Value.Op == Eq {
			p.fail(first, "`=` compares; write `:=` to assign")
		}
	}
	s.Span = p.spanFrom(first)
	return s
}

// computed = formula | "new" sort [ "[" formula "]" ]
func (p *parser) computed(s *Statement) {
	if !p.atPair("new") {
		s.Value = p.formula()
		return
	}
	p.next()
	s.New, s.Value = p.brackets(p.ident()), nil
	if !p.peek(0).startsLine && p.accept(tokLBracket) {
		p.mark(roleJoins)
		s.New.Text, s.Value = s.New.Text+"[]", p.formula()
		p.expect(tokRBracket, "`]`")
		p.mark(roleSuffix)
	}
}

// loop = { "invariant" assertion | "decreases" terms | "assignable" ( "nothing" | terms ) } body
func (p *parser) loop(s *Statement) *Statement {
	for !p.at(tokLBrace) {
		switch {
		case p.acceptWord("invariant"):
			s.Invariants = append(s.Invariants, p.assertion())
		case p.acceptWord("assignable"):
			s.Framed, s.Assignable = true, append(s.Assignable, p.locations()...)
		case s.Kind == ForStatement:
			p.expected("`invariant` or `{`")
		case s.Decreases == nil && p.acceptWord("decreases"):
			s.Decreases = commaList(p, p.formula)
		default:
			p.expected("`invariant`, one `decreases`, or `{`")
		}
	}
	s.Body = p.body()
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

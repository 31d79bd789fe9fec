package parse

func (p *parser) block() *Statement {
	s := &Statement{Kind: Block, Span: p.since(p.at)}
	for p.expect("{"); !p.accept("}"); {
		s.Body = append(s.Body, p.statement())
	}
	return s
}

// body reads the part of an `if` or a loop. To the compiler a JML statement is a comment, so Java's own still follows it.
func (p *parser) body() []*Statement {
	inJava := !p.token(p.at - 1).jml
	body := []*Statement{p.statement()}
	for inJava && p.token(p.at-1).jml {
		body = append(body, p.statement())
	}
	return body
}

func (p *parser) condition() *Expr {
	p.expect("(")
	e := p.expr()
	p.expect(")")
	return e
}

func (p *parser) statement() *Statement {
	defer p.nest()()
	if s := p.jmlStatement(); s != nil {
		return s
	}
	first, s := p.at, &Statement{}
	if p.peek().jml && !p.inModel {
		if modifiers := p.modifiers(); !modifiers.Has(Ghost) && p.peek().jml {
			fail(p.since(p.at), "`%s` is no statement of JML", p.peek().text)
		}
		p.at = first
	}
	switch t := p.peek(); {
	case p.is("{"):
		return p.block()
	case p.is(";"):
		s.Kind = Block
	case p.accept("if"):
		s.Kind, s.Expr, s.Span = If, p.condition(), p.since(first)
		if s.Body = p.body(); p.accept("else") {
			s.Else = p.body()
		}
		return s
	case p.accept("while"):
		s.Kind, s.Expr, s.Span, s.Body = For, p.condition(), p.since(first), p.body()
		return s
	case p.accept("do"):
		s.Kind, s.Body = Do, p.body()
		first = p.at
		p.expect("while")
		s.Expr = p.condition()
	case p.accept("for"):
		return p.loop()
	case p.accept("switch"):
		return p.choice()
	case p.accept("try"):
		return p.try()
	case p.accept("synchronized"):
		p.condition()
		p.block()
		return &Statement{Kind: Beyond, Span: p.span(t.start, t.end), Text: "threads (`synchronized`)"}
	case p.accept("break", "continue"):
		if s.Kind = Break; t.text == "continue" {
			s.Kind = Continue
		}
		if !p.is(";") {
			s.Text = p.name().Text
		}
	case p.accept("return"):
		if s.Kind = Return; !p.is(";") {
			s.Expr = p.expr()
		}
	case p.accept("throw"):
		s.Kind, s.Expr = Throw, p.expr()
	case p.accept("assert"):
		if s.Kind, s.Expr = JavaAssert, p.expr(); p.accept(":") {
			p.expr() // only a failure computes it
		}
	case t.isName() && p.token(p.at+1).text == ":":
		p.at += 2
		return &Statement{Kind: Labelled, Span: p.since(first), Text: t.text, Body: p.body()}
	default:
		modifiers := p.modifiers()
		if p.atClass() {
			s.Span = p.since(p.at)
			s.Text = p.local("a local class", func() { p.class(p.inside, modifiers) })
			return s
		}
		s = p.simple(modifiers)
	}
	s.Span = p.since(first)
	p.expect(";")
	return s
}

// simple reads a declaration or an expression.
func (p *parser) simple(modifiers Modifiers) *Statement {
	first := p.at
	if after := p.afterType(p.at); after > 0 && p.token(after).isName() {
		t := p.typ()
		return &Statement{Kind: Declare, Vars: p.variables(modifiers|p.modifiers(), t), Span: p.since(first)}
	}
	return &Statement{Kind: Evaluate, Expr: p.expr(), Span: p.since(first)}
}

func (p *parser) loop() *Statement {
	first, s := p.at-1, &Statement{Kind: For}
	simple := func() *Statement { return p.simple(p.modifiers()) }
	if p.expect("("); !p.is(";") {
		s.Parts = list(p, simple)
	}
	if len(s.Parts) == 1 && len(s.Parts[0].Vars) == 1 && p.accept(":") {
		s.Kind, s.Vars, s.Parts, s.Expr = ForEach, s.Parts[0].Vars, nil, p.expr()
		p.read[s.Expr.Span.End] = s.Expr.Kind == Name || s.Expr.Kind == Select
	} else {
		if p.expect(";"); !p.is(";") {
			s.Expr = p.expr()
		}
		if p.expect(";"); !p.is(")") {
			s.Else = list(p, simple)
		}
	}
	p.expect(")")
	s.Span, s.Body = p.since(first), p.body()
	return s
}

func (p *parser) choice() *Statement {
	first := p.at - 1
	s := &Statement{Kind: Switch, Expr: p.condition(), Span: p.since(first)}
	for p.expect("{"); !p.accept("}"); {
		branch := &Statement{Kind: Branch, Span: p.since(p.at), Exprs: []*Expr{nil}}
		if !p.accept("default") {
			p.expect("case")
			branch.Exprs = list(p, func() *Expr { return p.binary(0) })
		}
		if p.accept("->") {
			branch.Body = append(p.body(), &Statement{Kind: Break, Span: branch.Span})
		} else {
			for p.expect(":"); !p.is("case", "default", "}"); {
				branch.Body = append(branch.Body, p.statement())
			}
		}
		s.Parts = append(s.Parts, branch)
	}
	return s
}

func (p *parser) try() *Statement {
	s := &Statement{Kind: Try, Span: p.since(p.at - 1)}
	if p.is("(") {
		s.Kind, s.Text = Beyond, "`try` with resources"
		p.skip()
	}
	s.Body = p.block().Body
	for first := p.at; p.accept("catch"); first = p.at {
		p.expect("(")
		p.modifiers()
		catch := &Statement{Kind: Catch, Vars: []*Variable{{Type: p.typ()}}}
		for p.accept("|") {
			catch.Vars = append(catch.Vars, &Variable{Type: p.typ()})
		}
		catch.Vars[0].Name = p.name()
		p.expect(")")
		catch.Span, catch.Body = p.since(first), p.block().Body
		s.Parts = append(s.Parts, catch)
	}
	if p.accept("finally") {
		s.Else = []*Statement{p.block()}
	}
	return s
}

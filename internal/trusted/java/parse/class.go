package parse

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/syntax"
)

func (p *parser) file() {
	for p.peek().kind != end {
		modifiers := p.modifiers()
		switch {
		case p.accept(";"):
		case p.accept("package"):
			p.Package = p.path()
		case p.accept("import"):
			p.accept("static")
			p.Imports = append(p.Imports, p.path())
		case p.atClass():
			p.class(nil, modifiers)
		default:
			p.expected("a class")
		}
	}
}

func (p *parser) path() string {
	path := p.name().Text
	for p.accept(".") {
		path += "." + p.next().text
	}
	p.expect(";")
	return path
}

func (p *parser) atClass() bool {
	return p.is("class", "interface", "enum", "@") || p.is("record", "sealed") && p.token(p.at+1).kind == word && p.token(p.at+2).text != ";"
}

func (p *parser) class(outer *Class, modifiers Modifiers) {
	defer p.nest()()
	p.accept("sealed")
	p.accept("@")
	keyword := p.next().text
	c := &Class{Name: p.name(), Modifiers: modifiers, Interface: keyword == "interface", Outer: outer}
	p.Classes = append(p.Classes, c)
	if refusal := p.typeParameters(); refusal != nil {
		c.Refusal = refusal
	}
	if keyword == "record" {
		c.Refusal = &Refusal{c.Name.Span, "a record"}
		p.skip()
	}
	if !c.Interface && p.accept("extends") {
		c.Extends = p.typ()
	}
	if p.accept("implements", "extends") {
		c.Implements = list(p, p.typ)
	}
	if p.accept("permits") {
		list(p, p.typ)
	}
	p.expect("{")
	if keyword == "enum" {
		for c.Refusal = (&Refusal{c.Name.Span, "an enum"}); !p.is("}", ";"); {
			if p.is("{") {
				c.Unread = true
				p.anonymous(c, &Type{Name: c.Name.Text, Span: c.Name.Span})
			} else {
				p.skip()
			}
		}
	}
	p.members(c)
}

func (p *parser) members(c *Class) {
	for !p.accept("}") {
		p.tolerantly(c)
	}
}

// local reads a class that is declared in code, and refuses it as what it is, which it returns.
func (p *parser) local(what string, read func()) string {
	inside, inModel, first := p.inside, p.inModel, len(p.Classes)
	read()
	for _, c := range p.Classes[first:] {
		c.Local, c.Refusal = true, &Refusal{c.Name.Span, what}
	}
	p.inside, p.inModel = inside, inModel
	return what
}

// anonymous reads the body of a class without a name, as [parser.local] does.
func (p *parser) anonymous(outer *Class, super *Type) string {
	return p.local("an anonymous class", func() {
		c := &Class{Name: syntax.Ident{Text: strconv.Itoa(len(p.Classes)), Span: super.Span}, Outer: outer, Extends: super}
		p.Classes = append(p.Classes, c)
		p.expect("{")
		p.members(c)
	})
}

// tolerantly reads a member. If its JML cannot be read, it reads the member without that and refuses it, so that the others are checked.
// It refuses the whole class if the JML may be about more than one method.
func (p *parser) tolerantly(c *Class) {
	first, before, classes := p.at, *c, p.Classes
	var refusal *Refusal
	for ofClass := false; ; {
		err := func() (err error) {
			defer bailout.Catch(&err)
			p.member(c)
			return nil
		}()
		mistake, failed := errors.AsType[*syntax.Error](err)
		if !failed && refusal != nil && !ofClass && len(c.Methods) > len(before.Methods) {
			m := c.Methods[len(c.Methods)-1]
			m.Refusal, m.Unread = refusal, true
		} else if !failed && refusal != nil {
			c.Refusal, c.Unread = refusal, true
		}
		if !failed {
			return
		}
		from, _ := slices.BinarySearchFunc(p.tokens, mistake.Span.Start, func(t token, at int) int { return t.start - at })
		if !p.token(from).jml && p.token(from-1).jml && from > first {
			from--
		}
		if !p.token(from).jml || p.inside != c {
			bailout.With(err)
		}
		to := from
		for p.tokens[to].jml {
			to++
		}
		for from > first && p.tokens[from-1].jml {
			from--
		}
		for p.at = from; p.at < to; p.at++ {
			ofClass = ofClass || from == first && (p.atClassClause() || p.is("ghost", "model"))
		}
		refusal = cmp.Or(refusal, &Refusal{mistake.Span, "this JML as it is written: " + mistake.Message})
		p.tokens, p.at, *c, p.Classes = slices.Delete(p.tokens, from, to), first, before, classes
		if p.is("}") {
			c.Refusal, c.Unread = refusal, true
			return
		}
	}
}

func (p *parser) typeParameters() *Refusal {
	first := p.at
	if !p.is("<") || p.afterArguments(p.at) < 0 {
		return nil
	}
	p.at = p.afterArguments(p.at)
	return &Refusal{p.since(first), "generics"}
}

func (p *parser) member(c *Class) {
	p.inside, p.inModel = c, false
	start := p.at
	modifiers := p.modifiers()
	if p.atClassClause() {
		c.Clauses = append(c.Clauses, p.classClause(modifiers))
		return
	}
	var cases []*Case
	if p.atCase() {
		modifiers &^= Private | Protected | Public // those in JML are the first case's
		for _, t := range p.tokens[start:p.at] {
			if !t.jml {
				modifiers |= javaModifiers[t.text]
			}
		}
		for p.atCase() {
			cases = append(cases, p.cases(&modifiers)...)
			modifiers |= p.modifiers()
		}
	}
	m := &Method{Modifiers: modifiers, Cases: cases, Refusal: p.typeParameters()}
	switch following := p.token(p.at + 1).text; {
	case p.is(";", "{") && cases == nil:
		if !p.accept(";") {
			c.setUp(modifiers, p.block())
		}
		return
	case p.atClass() && cases == nil:
		p.class(c, modifiers)
		return
	case !p.is(c.Name.Text) || following != "(" && following != "{":
		first := p.peek()
		if first.jml && p.token(p.at+1).kind != word && p.afterType(p.at) <= p.at+1 {
			p.expected("a clause of JML")
		}
		m.Result = p.typ()
		if m.Modifiers |= p.modifiers(); p.token(p.at+1).text != "(" {
			p.fields(c, m, first)
			return
		}
	}
	p.method(m)
	c.Methods = append(c.Methods, m)
}

// fields reads the rest of a declaration that might have been the method m.
func (p *parser) fields(c *Class, m *Method, first token) {
	switch at := p.span(first.start, first.end); {
	case first.jml && !m.Modifiers.Has(Ghost|Model):
		fail(at, "`%s` is no clause of JML; a field in a JML comment is `ghost` or `model`", first.text)
	case m.Cases != nil:
		fail(m.Cases[0].Span, "a method must follow this specification")
	}
	if c.Interface && !m.Modifiers.Has(Instance) {
		m.Modifiers |= Static
		if !m.Modifiers.Has(Ghost | Model) {
			m.Modifiers |= Final
		}
	}
	var members []*Expr
	for _, v := range p.variables(m.Modifiers, m.Result) {
		if c.Fields, members = append(c.Fields, v), append(members, v.name()); v.Value != nil {
			c.setUp(v.Modifiers, initialiser(v))
		}
	}
	p.expect(";")
	for first := p.at; p.isJML("in", "maps"); first = p.at {
		locations := members
		if p.next().text == "maps" {
			locations = list(p, p.expr)
			p.expect(`\into`)
		}
		for _, group := range list(p, p.expr) {
			c.Clauses = append(c.Clauses, &Clause{Kind: Group, Span: p.since(first), Subject: group, Exprs: locations})
		}
		p.endOfJML()
	}
}

func (c *Class) setUp(modifiers Modifiers, s *Statement) {
	if modifiers.Has(Static) {
		c.Statics = append(c.Statics, s)
	} else {
		c.Setup = append(c.Setup, s)
	}
}

func (v *Variable) name() *Expr { return &Expr{Kind: Name, Span: v.Name.Span, Text: v.Name.Text} }

// initialiser returns the assignment of a field's first value.
func initialiser(v *Variable) *Statement {
	at := syntax.Span{Source: v.Name.Span.Source, Start: v.Name.Span.Start, End: v.Value.Span.End}
	s := &Statement{Kind: Evaluate, Span: at, Expr: &Expr{Kind: Assignment, Span: at, Args: []*Expr{v.name(), v.Value}}}
	if v.Modifiers.Has(Ghost) {
		s.Kind = Set
	}
	return s
}

func (p *parser) variables(modifiers Modifiers, t *Type) []*Variable {
	return list(p, func() *Variable {
		v := &Variable{Name: p.name(), Modifiers: modifiers, Type: p.brackets(t)}
		if p.accept("=") {
			v.Value = p.initial()
		}
		return v
	})
}

func (p *parser) method(m *Method) {
	m.Name = p.name()
	if p.accept("(") && !p.accept(")") {
		m.Params = list(p, func() *Variable {
			v := &Variable{Modifiers: p.modifiers(), Type: p.typ()}
			if v.Modifiers |= p.modifiers(); p.accept("...") {
				m.Variadic = true
				v.Type.Dims++
				p.inside.Arrays = append(p.inside.Arrays, v.Type)
			}
			v.Name = p.name()
			v.Type = p.brackets(v.Type)
			return v
		})
		p.expect(")")
	}
	if m.Result != nil {
		m.Result = p.brackets(m.Result)
	}
	if p.accept("throws") {
		m.Throws = list(p, p.typ)
	}
	if p.accept("default") {
		p.initial()
	}
	if p.inModel = p.peek().jml; !p.accept(";") {
		m.Body = p.block()
	}
}

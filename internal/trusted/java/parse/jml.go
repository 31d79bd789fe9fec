package parse

import (
	"slices"
	"strings"
)

// maxCases bounds the cases of a method, since nested ones multiply.
const maxCases = 1000

var (
	behaviours = map[string]Behaviour{
		"behavior": Either, "behaviour": Either, "normal_behavior": Normal, "normal_behaviour": Normal, "model_behavior": Normal,
		"model_behaviour": Normal, "exceptional_behavior": Exceptional, "exceptional_behaviour": Exceptional,
	}
	clauseKinds = map[string]ClauseKind{
		"requires": Requires, "pre": Requires, "ensures": Ensures, "post": Ensures, "signals": Signals, "exsures": Signals,
		"signals_only": SignalsOnly, "diverges": Diverges, "accessible": Accessible, "reads": Accessible, "old": Old,
		"assignable": Assignable, "assigns": Assignable, "assigning": Assignable, "modifies": Assignable, "modifiable": Assignable,
		"modifying": Assignable, "writes": Assignable, "writable": Assignable, "writing": Assignable,
		"loop_writes": Assignable, "loop_assigns": Assignable, "loop_modifies": Assignable, "loop_assignable": Assignable,
		"measured_by": Decreases, "decreases": Decreases, "decreasing": Decreases, "loop_decreases": Decreases, "loop_variant": Decreases,
		"loop_invariant": LoopInvariant, "maintaining": LoopInvariant, "maintains": LoopInvariant,
		"invariant": Invariant, "initially": Initially, "constraint": Constraint, "represents": Represents, "axiom": Axiom,
	}
	// The keywords of JML that are read only to be refused by name.
	otherClauses = strings.Fields(`when callable captures duration working_space forall determines loop_determines separates loop_separates
		new_objects breaks continues returns recommends`)
	otherBehaviours = strings.Fields(`loop_contract break_behavior break_behaviour continue_behavior continue_behaviour return_behavior
		return_behaviour implies_that for_example example normal_example exceptional_example refining code`)
	classClauses = strings.Fields("readable monitors_for static_initializer initializer")
)

// keyword returns the next token without the endings that any keyword may have, or "" if it is not JML.
func (p *parser) keyword() string {
	if !p.peek().jml {
		return ""
	}
	return strings.TrimSuffix(strings.TrimSuffix(p.peek().text, "_redundantly"), "_free")
}

func (p *parser) atClause() bool {
	kind := clauseKinds[p.keyword()]
	return kind != Unsupported && kind < Invariant || slices.Contains(otherClauses, p.keyword())
}

func (p *parser) atCase() bool {
	_, heavy := behaviours[p.keyword()]
	return heavy || p.atClause() || p.isJML("also", "{|") || p.isJML(otherBehaviours...)
}

// A class's `accessible` has a subject and a colon.
func (p *parser) atClassClause() bool {
	kind := clauseKinds[p.keyword()]
	return kind >= Invariant || slices.Contains(classClauses, p.keyword()) ||
		kind == Accessible && (p.token(p.at+2).text == ":" || p.token(p.at+1).text == "<" && p.token(p.at+5).text == ":")
}

func (p *parser) classClause(modifiers Modifiers) *Clause {
	c := p.clause(clauseKinds[p.keyword()])
	c.Modifiers = modifiers
	return c
}

// cases reads cases that `also` joins. The modifiers among them that are not about visibility are the method's.
func (p *parser) cases(modifiers *Modifiers) (all []*Case) {
	defer p.nest()()
	for p.accept("also"); ; {
		*modifiers |= p.modifiers() &^ (Private | Protected | Public)
		first, c := p.at, &Case{}
		for ; p.isJML(otherBehaviours...); p.at++ {
			c.Clauses = append(c.Clauses, &Clause{Keyword: p.peek().text, Span: p.since(p.at)})
		}
		if behaviour, heavy := behaviours[p.keyword()]; heavy {
			c.Behaviour, p.at = behaviour, p.at+1
		}
		for p.atClause() && !p.atClassClause() {
			c.Clauses = append(c.Clauses, p.clause(clauseKinds[p.keyword()]))
		}
		if c.Span = p.since(first); p.accept("{|") {
			for _, inner := range p.cases(modifiers) {
				all = append(all, &Case{inner.Span, c.Behaviour, slices.Concat(c.Clauses, inner.Clauses)})
			}
			p.expect("|}")
		} else if all = append(all, c); p.at == first {
			p.expected("a clause of a method's specification")
		}
		if len(all) > maxCases {
			fail(c.Span, "this specification has more cases than the limit of %d", maxCases)
		}
		if !p.peek().jml || !p.accept("also") {
			return all
		}
	}
}

func (p *parser) clause(kind ClauseKind) *Clause {
	first := p.at
	c := &Clause{Kind: kind, Keyword: p.next().text}
	if strings.HasSuffix(c.Keyword, "_free") {
		c.Kind = Unsupported
	}
	if p.is("<") {
		c.Kind, c.Keyword = Unsupported, c.Keyword+"<…>"
	}
	if c.Kind == Represents || c.Kind == Accessible && p.token(p.at+1).text == ":" {
		if c.Subject = p.postfix(); p.accept(`\such_that`) {
			p.expr()
			c.Exprs, c.Span = []*Expr{p.node(first, Refused, "JML's `\\such_that`")}, p.since(first)
			p.endOfJML()
			return c
		} else if p.is("<") && p.token(p.at+1).text == "-" {
			p.at += 2
		} else if !p.accept(":") {
			p.expect("=")
		}
	} else if c.Kind != Unsupported && p.peek().isName() && p.token(p.at+1).text == ":" {
		p.at += 2 // its label
	}
	switch c.Kind {
	case Unsupported:
		for p.peek().jml && !p.is(";") {
			p.skip()
		}
	case Old:
		c.Vars = p.variables(p.modifiers(), p.typ())
	case SignalsOnly:
		if !p.accept(`\nothing`) {
			c.Types = list(p, p.typ)
		}
	case Signals:
		p.expect("(")
		if c.Vars = []*Variable{{Type: p.typ()}}; !p.is(")") {
			c.Vars[0].Name = p.name()
		}
		if p.expect(")"); !p.is(";") {
			c.Exprs = []*Expr{p.expr()}
		}
	case Assignable, Accessible, Decreases, Represents:
		if c.Exprs = list(p, p.expr); c.Subject != nil && p.accept(`\measured_by`) {
			c.Measure = list(p, p.expr)
		}
	default:
		c.Exprs = []*Expr{p.expr()}
	}
	c.Span = p.since(first)
	p.endOfJML()
	return c
}

// endOfJML takes the semicolon, which the end of a comment may stand for.
func (p *parser) endOfJML() {
	if p.peek().jml {
		p.expect(";")
	}
}

// jmlStatement reads a statement that only JML has, or returns nil.
func (p *parser) jmlStatement() *Statement {
	first, s := p.at, &Statement{}
	switch {
	case p.isJML("assert", "assert_redundantly", "assume", "assume_redundantly", "check", "hence_by"):
		if s.Kind = Assert; strings.HasPrefix(p.next().text, "assume") {
			s.Kind = Assume
		}
		if p.peek().isName() && p.token(p.at+1).text == ":" {
			p.at += 2
		}
		if s.Expr = p.expr(); p.isJML(":", ",") && p.token(p.at+1).kind == quoted {
			p.at += 2 // its message
		} else if p.is(`\by`) {
			p.warn(p.since(p.at), "this script is for KeY, and is not read; the assertion is checked without it")
			for p.peek().jml && !p.is("{", ";") {
				p.skip()
			}
			if p.skip(); p.isJML(";") {
				p.at++
			}
			s.Span = s.Expr.Span
			return s
		}
	case p.isJML("set") && p.token(p.at+1).kind != operator || p.isJML("set") && p.token(p.at+1).text == "(":
		p.at++
		s.Kind, s.Expr = Set, p.expr()
	case p.isJML("unreachable"):
		p.at++
		s.Kind, s.Expr = Assert, &Expr{Kind: Name, Text: "false", Span: p.since(first)}
	case p.isJML("show", "split", "reachable", "merge_point", "merge_proc", "merge_params"):
		p.warn(p.since(first), "this only guides another tool, and is not read")
		p.clause(Unsupported)
		return &Statement{Kind: Block, Span: p.since(first)}
	case p.isJML("debug", "havoc", "halt", "use"):
		s.Text = "JML's `" + p.clause(Unsupported).Keyword + "`"
		s.Span = p.since(first)
		return s
	case p.atCase() || p.isJML("public", "private", "protected"):
		return p.specified()
	default:
		return nil
	}
	s.Span = p.since(first)
	p.endOfJML()
	return s
}

// specified reads a statement with the specification before it.
func (p *parser) specified() *Statement {
	var modifiers Modifiers
	cases := p.cases(&modifiers)
	s := p.statement()
	loop := s
	for loop.Kind == Labelled {
		loop = loop.Body[0]
	}
	contract := slices.ContainsFunc(cases[0].Clauses, func(c *Clause) bool { return c.Kind == Requires || c.Kind == Ensures })
	if len(cases) > 1 || cases[0].Behaviour != Lightweight || contract || loop.Kind != For && loop.Kind != Do && loop.Kind != ForEach {
		if len(cases[0].Clauses) > 0 && cases[0].Clauses[0].Kind == LoopInvariant && !contract {
			fail(cases[0].Span, "a loop must follow this specification")
		}
		return &Statement{Kind: Beyond, Span: cases[0].Span, Text: "a contract for a block or a loop"}
	}
	loop.Clauses = slices.Concat(cases[0].Clauses, loop.Clauses)
	return s
}

package syntax

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// declarationRule returns the rule for what follows a declaration's keyword, or nil for any other word.
func declarationRule(keyword string) func(*parser) Decl {
	switch keyword {
	case "semantics":
		return (*parser).semanticsDecl
	case "import":
		return func(p *parser) Decl { return &ImportDecl{Path: p.quoted()} }
	case "party":
		return func(p *parser) Decl { return &PartyDecl{Names: commaList(p, p.newName)} }
	case "enum":
		return (*parser).enumDecl
	case "sort":
		return func(p *parser) Decl { return &SortDecl{Names: commaList(p, p.newName)} }
	case "const", "var":
		return (*parser).varDecl
	case "fact":
		return (*parser).factDecl
	case "calendar":
		return (*parser).calendarDecl
	case "action", "power":
		return (*parser).actionDecl
	case "conflict":
		return func(p *parser) Decl { return p.conflictDecl(tokHash, "`#`") }
	case "exclusive":
		return func(p *parser) Decl { return p.conflictDecl(tokComma, "`,`") }
	case "assume":
		return (*parser).assumeDecl
	case "define":
		return (*parser).defineDecl
	case "function":
		return (*parser).functionDecl
	case "contract":
		return (*parser).contractDecl
	case "theorem", "lemma", "refute", "satisfy", "axiom":
		return (*parser).claimDecl
	case "taclet":
		return (*parser).tacletDecl
	case "tactic":
		return (*parser).tacticDecl
	case "system":
		return (*parser).systemDecl
	case "class":
		return (*parser).classDecl
	case "procedure":
		return (*parser).procedureDecl
	case "model":
		return (*parser).modelDecl
	}
	return nil
}

func (p *parser) declaration() Decl {
	first := p.peek(0)
	rule := declarationRule(p.text(first))
	switch {
	case rule != nil:
	case p.at(tokElse):
		p.closeFormula()
	case p.atWord("clause"):
		p.fail(first, "a clause stands inside a contract; write contract name { clause … }")
	case first.startsLine:
		p.expected("a declaration such as `action`, `contract` or `theorem`")
	default:
		p.expected("an operator or a new declaration")
	}
	p.next()
	decl := rule(p)
	decl.setPlace(p.spanFrom(first))
	return decl
}

// keyword returns the word that the current declaration starts with. A rule calls it before it reads on.
func (p *parser) keyword() string { return p.text(p.tokens[p.pos-1]) }

// atDeclaration reports whether a declaration surely starts here. Its keywords
// are not reserved, but no formula has one at the start of a line with a name after it.
func (p *parser) atDeclaration() bool {
	return p.atHeading() && declarationRule(p.text(p.peek(0))) != nil
}

func (p *parser) atClause() bool { return p.atHeading() && p.atWord("clause", "initially") }

// atHeading reports whether a line starts here with two words that no formula puts side by side.
func (p *parser) atHeading() bool {
	if t := p.tokens[p.pos]; !t.startsLine || t.kind != tokName {
		return false
	}
	switch second := p.peek(1); p.text(second) {
	case "div", "mod", "ends", "where", "in", "by", "on", "complies", "refines", "violation", "for", "since", "to":
		return false
	default:
		return !second.startsLine && (second.kind == tokName || second.kind == tokString)
	}
}

// params = names ":" sort { "," names ":" sort }
func (p *parser) params() []Param {
	var params []Param
	for more := true; more; more = p.accept(tokComma) {
		names := commaList(p, p.newName)
		sort := p.sort()
		for _, name := range names {
			params = append(params, Param{name, sort})
		}
	}
	return params
}

func (p *parser) sort() Ident {
	p.expect(tokColon, "`:` and a sort, as in `x: Int`")
	return p.sortName(0)
}

// signature = name [ "(" params ")" ]
func (p *parser) signature(name Ident) Signature {
	s := Signature{Name: name}
	if p.accept(tokLParen) {
		p.mark(roleJoins)
		s.Params = p.params()
		p.expect(tokRParen, "`,` or `)`")
	}
	return s
}

func (p *parser) newSignature() Signature { return p.signature(p.newName()) }

// enumDecl = "enum" name "{" names [ "," ] "}"
func (p *parser) enumDecl() Decl {
	d := &EnumDecl{Name: p.newName()}
	p.expect(tokLBrace, "`{`")
	for more := true; more; more = p.accept(tokComma) && !p.at(tokRBrace) {
		d.Values = append(d.Values, p.newName())
	}
	p.expect(tokRBrace, "`,` or `}`")
	return d
}

// varDecl = ( "const" | "var" ) signatures ":" sort [ "=" formula ] { "on" action ":=" formula }
func (p *parser) varDecl() Decl {
	d := &VarDecl{Const: p.keyword() == "const"}
	d.Names = commaList(p, p.newSignature)
	d.Sort = p.sort()
	if p.accept(tokEq) {
		p.mark(roleInfix)
		d.Value = p.formula()
	}
	for p.acceptWord("on") {
		step := p.action()
		p.closeAction(tokDefine, "`:=`")
		d.Updates = append(d.Updates, Update{step, p.formula()})
	}
	return d
}

// factDecl = "fact" signatures
func (p *parser) factDecl() Decl {
	return &VarDecl{Names: commaList(p, p.newSignature), Sort: Ident{Text: "Bool"}}
}

// actionDecl = ( "action" | "power" ) signatures [ "by" name ] { "," signatures [ "by" name ] }
func (p *parser) actionDecl() Decl {
	d := &ActionDecl{Power: p.keyword() == "power"}
	assigned := 0
	for more := true; more; more = p.accept(tokComma) {
		name := p.newName
		if p.at(tokString) {
			name = p.quoted
		}
		signature := p.signature(name())
		d.Actions = append(d.Actions, ActionSignature{Signature: signature, Phrase: p.phrase(signature)})
		if p.acceptWord("by") {
			for by := p.ident(); assigned < len(d.Actions); assigned++ {
				d.Actions[assigned].By = by
			}
		}
	}
	return d
}

// PhraseHole matches the place of an argument in the phrase of an action.
var PhraseHole = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^{}]*\}`) })

// phrase = [ string ], after a signature
func (p *parser) phrase(of Signature) string {
	if !p.at(tokString) {
		return ""
	}
	at, phrase := p.peek(0), p.quoted()
	for _, hole := range PhraseHole().FindAllString(phrase.Text, -1) {
		if !slices.ContainsFunc(of.Params, func(param Param) bool { return "{"+param.Name.Text+"}" == hole }) {
			p.fail(at, "the phrase has %s, but `%s` has no parameter of that name", hole, of.Name.Text)
		}
	}
	return strings.TrimSpace(phrase.Text)
}

// conflictDecl = "conflict" action "#" action { "#" action } | "exclusive" action "," action { "," action }
func (p *parser) conflictDecl(separator tokenKind, what string) Decl {
	d := &ConflictDecl{Actions: []*Expr{p.action()}}
	p.expect(separator, what+" and another action")
	for more := true; more; more = p.accept(separator) {
		d.Actions = append(d.Actions, p.action())
	}
	return d
}

// assumeDecl = "assume" [ name ":" ] formula
func (p *parser) assumeDecl() Decl {
	d := &AssumeDecl{}
	if p.peek(1).kind == tokColon {
		d.Name = p.label()
		p.next()
	}
	d.Body = p.formula()
	return d
}

// defineDecl = "define" signature ":=" twoWays
func (p *parser) defineDecl() Decl {
	d := &DefineDecl{Signature: p.newSignature()}
	p.expect(tokDefine, "`:=`")
	d.Body = p.twoWays()
	return d
}

// claimDecl = ( "theorem" | "lemma" | "refute" | "satisfy" | "axiom" ) signature ":" goal proof
func (p *parser) claimDecl() Decl {
	d := &ClaimDecl{Kind: ClaimKind(p.keyword())}
	d.Signature = p.signature(p.label())
	p.expect(tokColon, "`:` after the name")
	d.Goal = p.goal()
	d.Proof = p.proof(d.Kind)
	return d
}

// contractDecl = "contract" name "{" { clause } "}"
func (p *parser) contractDecl() Decl {
	d := &ContractDecl{Name: p.newName()}
	p.block(p.atClause, func() { d.Clauses = append(d.Clauses, p.clause()) })
	return d
}

// clause = [ "initially" ] "clause" name { string | "initially" | "overrides" names } ":" [ "initially" ] formula
func (p *parser) clause() *Clause {
	first := p.peek(0)
	if p.at(tokElse) {
		p.closeFormula()
	}
	c := &Clause{Initially: p.acceptWord("initially")}
	if !p.acceptWord("clause") {
		p.expected("an operator, `clause` or `}`")
	}
	c.Name = p.label()
	for !p.accept(tokColon) {
		switch {
		case p.at(tokString) && c.Text == "":
			c.Text = p.quoted().Text
		case p.acceptWord("initially"):
			c.Initially = true
		case p.acceptWord("overrides"):
			c.Overrides = append(c.Overrides, commaList(p, p.label)...)
		default:
			p.expected("`:` after the name")
		}
	}
	if p.acceptWord("initially") {
		c.Initially = true
	}
	c.Body = p.formula()
	c.Span = p.spanFrom(first)
	return c
}

// modelDecl = "model" name "{" { state | edge } "}"
func (p *parser) modelDecl() Decl {
	d := &ModelDecl{Name: p.newName()}
	atEdge := func() bool { return p.at(tokName) && p.peek(1).kind == tokImplies }
	p.block(func() bool { return p.peek(0).startsLine && (atEdge() || p.atWord("state")) }, func() {
		switch {
		case atEdge():
			d.Edges = append(d.Edges, p.edge())
		case p.acceptWord("state"):
			d.States = append(d.States, p.state())
		default:
			p.expected("`state`, a step such as `s -> t: a`, or `}`")
		}
	})
	return d
}

// state = "state" name [ "{" [ formula { "," formula } ] "}" ]
func (p *parser) state() State {
	s := State{Name: p.ident()}
	if p.accept(tokLBrace) {
		if !p.at(tokRBrace) {
			s.Values = commaList(p, p.formula)
		}
		p.expect(tokRBrace, "`,` or `}`")
	}
	return s
}

// edge = name "->" name ":" action [ "violation" ]
func (p *parser) edge() Edge {
	e := Edge{From: p.ident()}
	p.next()
	p.mark(roleInfix)
	e.To = p.ident()
	p.expect(tokColon, "`:` and the actions of the step, or {} for none")
	e.Label = p.action()
	e.Violation = p.peek(1).kind != tokImplies && p.acceptWord("violation")
	return e
}

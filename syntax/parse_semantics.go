package syntax

// semanticsDecl = "semantics" ( string | name [ "{" { steps | uses | operator | normDef } "}" ] )
func (p *parser) semanticsDecl() Decl {
	if p.at(tokString) {
		return &UseSemanticsDecl{Name: p.quoted(), IsPath: true}
	}
	name := p.ident()
	if !p.at(tokLBrace) {
		return &UseSemanticsDecl{Name: name}
	}
	d := &SemanticsDecl{Name: name}
	atItem := func() bool { return p.peek(0).startsLine && (p.at(tokNorm) || p.atWord("steps", "uses", "operator")) }
	p.block(atItem, func() {
		switch {
		case p.acceptWord("steps"):
			d.ExactSteps = p.expectWord("contain", "exact") == "exact"
			d.PlainSteps = p.acceptWord("plain")
		case p.acceptWord("uses"):
			for more := true; more; more = p.accept(tokComma) || p.atWord("ok", "marks") {
				if p.expectWord("ok", "marks") == "ok" {
					d.UsesOK = true
				} else {
					d.UsesMarks = true
				}
			}
		case p.acceptWord("operator"):
			d.Operators = append(d.Operators, p.operatorDef())
		case p.at(tokNorm):
			d.Norms = append(d.Norms, p.normDef())
		default:
			p.expected("`steps`, `uses`, `operator`, a definition of O, P or F, or `}`")
		}
	})
	return d
}

// operatorDef = "operator" name "(" name ")" "{" "step" name ":" formula
// "choice" ":" ( "both" | "either" ) "test" name ":" formula "}"
func (p *parser) operatorDef() *OperatorDef {
	d := &OperatorDef{Name: p.newName(), Rest: p.oneParam()}
	p.expect(tokLBrace, "`{`")
	d.StepVar, d.Step = p.operatorCase("step")
	p.expectWord("choice")
	p.expect(tokColon, "`:`")
	d.Either = p.expectWord("both", "either") == "either"
	d.TestVar, d.Test = p.operatorCase("test")
	p.expect(tokRBrace, "`}`")
	return d
}

func (p *parser) operatorCase(keyword string) (Ident, *Expr) {
	p.expectWord(keyword)
	name := p.newName()
	p.expect(tokColon, "`:`")
	return name, p.formula()
}

// normDef = ( "O" | "P" | "F" ) "(" name ")" ":=" formula
func (p *parser) normDef() *NormDef {
	letter := p.next()
	d := &NormDef{Name: Ident{p.text(letter), p.span(letter)}, Param: p.oneParam()}
	p.expect(tokDefine, "`:=`")
	d.Body = p.formula()
	return d
}

func (p *parser) oneParam() Ident {
	p.expect(tokLParen, "`(`")
	p.mark(roleJoins)
	name := p.newName()
	p.expect(tokRParen, "`)`")
	return name
}

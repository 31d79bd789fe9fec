package syntax

// action = actionOperand { ( "+" | "." | "|" | "&" ) actionOperand }
func (p *parser) action() *Expr { return p.infix(levelChoice) }

// actionOperator returns the infix operator that the current token is in an action, or 0.
func (p *parser) actionOperator() Op {
	switch p.tokens[p.pos].kind {
	case tokPlus:
		return Choice
	case tokDot, tokSemicolon:
		return Sequence
	case tokBar:
		return Either
	case tokAmp:
		return Together
	}
	return 0
}

// closeAction reads the bracket that ends an action.
func (p *parser) closeAction(closer tokenKind, what string) {
	switch t := p.peek(0); t.kind {
	case tokAnd:
		p.fail(t, "`%s` joins formulas; write a & b for actions at the same time, or a . b for one after the other", p.text(t))
	case tokOr:
		p.fail(t, "`%s` joins formulas; write a + b for a choice that is offered, or a | b for a step that matches either", p.text(t))
	}
	p.expect(closer, what)
}

// actionOperand = "!" actionOperand | actionAtom { "*" }
func (p *parser) actionOperand() *Expr {
	first := p.peek(0)
	if p.accept(tokNot) {
		return p.node(first, Leave, "", p.infix(levelLeave))
	}
	e := p.actionAtom()
	for p.accept(tokStar) {
		p.enter()
		e = p.node(first, Star, "", e)
	}
	return e
}

// actionAtom = atom "?" | "any" | "{" [ named { "," named } ] "}"
// | ( "(" action ")" | named ) [ "where" "(" formula ")" ]
func (p *parser) actionAtom() *Expr {
	first := p.peek(0)
	var e *Expr
	switch {
	case p.atTest():
		if p.at(tokNorm) {
			e, _ = p.bareNorm()
		} else {
			e = p.atom()
		}
		p.expect(tokQuestion, "`?`")
		return p.node(first, Test, "", e)
	case p.accept(tokAny):
		e = p.node(first, Any, "")
	case p.accept(tokLBrace):
		var members []*Expr
		if !p.at(tokRBrace) {
			members = commaList(p, p.action)
		}
		p.closeAction(tokRBrace, "`,` or `}`")
		e = p.node(first, Exact, "", members...)
	case p.accept(tokLParen):
		e = p.action()
		p.closeAction(tokRParen, "`)`")
	default:
		e = p.namedAction()
	}
	if p.acceptWord("where") {
		p.expect(tokLParen, "`(`: the condition of `where` stands in brackets")
		condition := p.formula()
		p.closeFormula()
		e = p.node(first, Where, "", e, condition)
	}
	return e
}

// atTest reports whether a "?" follows the next name, call or bracket. The
// scanner has paired the brackets, so (A)? is told from (α) without backtracking.
func (p *parser) atTest() bool {
	last := p.pos
	switch p.peek(0).kind {
	case tokName, tokNorm, tokTrue, tokFalse:
		if p.peek(1).kind == tokLParen {
			last++
		}
	case tokLParen:
	default:
		return false
	}
	last = max(last, int(p.tokens[last].partner))
	return p.tokens[last+1].kind == tokQuestion
}

// namedAction = ( name | string ) [ arguments ]
func (p *parser) namedAction() *Expr {
	first := p.peek(0)
	var name Ident
	switch {
	case p.at(tokString):
		name = p.quoted()
	case p.atWord("_"):
		return p.node(p.next(), Wildcard, "")
	case p.at(tokName) && !p.atDeclaration() && !p.atClause():
		name = p.ident()
	default:
		p.expected("an action")
	}
	return p.node(first, Name, name.Text, p.arguments()...)
}

// An argList is the outcome of parsing one list of arguments.
type argList struct {
	args []*Expr
	end  int
	err  *Error
}

// arguments = [ "(" twoWays { "," twoWays } ")" ]
//
// The outcome is kept, since twoWays may come here twice at each level of nesting.
func (p *parser) arguments() []*Expr {
	if !p.at(tokLParen) {
		return nil
	}
	if (p.blockDepth > 0 || p.keyword() == "seq" || p.keyword() == "set") && p.peek(1).kind == tokRParen { // an empty list, or the call of a procedure
		p.next()
		p.mark(roleJoins)
		p.next()
		return nil
	}
	open := p.pos
	list, known := p.argLists[open]
	if !known {
		list.err = Catch(func() {
			p.next()
			p.mark(roleJoins)
			list.args = commaList(p, p.twoWays)
			p.expect(tokRParen, "`,` or `)`")
			p.refuseCommaInNumber(open)
		})
		list.end = p.pos
		if p.argLists == nil {
			p.argLists = map[int]argList{}
		}
		p.argLists[open] = list
	}
	p.pos = list.end
	if list.err != nil {
		panic(list.err)
	}
	return list.args
}

// twoWays = formula | action
//
// Only a declaration, perhaps in another file, says which of them an argument
// is, and they group differently. The reading that gets further wins; a tie keeps both.
func (p *parser) twoWays() *Expr {
	first, start, depth := p.peek(0), p.pos, p.depth
	var formula, action *Expr
	formulaErr := Catch(func() { formula = p.formula() })
	formulaEnd := p.pos
	if formulaErr == nil && (p.at(tokComma) || p.at(tokRParen)) && !mayBeCompoundAction(formula) {
		return formula
	}
	p.pos, p.depth = start, depth
	actionErr := Catch(func() { action = p.action() })
	p.depth = depth
	switch {
	case p.pos < formulaEnd || p.pos == formulaEnd && (actionErr != nil || formulaErr == nil && !mayBeCompoundAction(formula)):
		p.pos = start
		return p.formula()
	case actionErr != nil:
		panic(actionErr)
	case p.pos == formulaEnd && formulaErr == nil:
		for i := start; i < p.pos; i++ {
			// Only the declaration says whether a.b is a sequence or a field, so it stays as it is written.
			if t := &p.tokens[i]; t.kind == tokDot && p.tokens[i-1].end == t.start && t.end == p.tokens[i+1].start {
				t.role = roleJoins
			}
		}
		return p.node(first, TwoWays, "", formula, action)
	}
	return action
}

func mayBeCompoundAction(e *Expr) bool {
	return e.Op == Add || e.Op == Or || e.Op == And || e.Op == Not || e.Op == Field || e.Op == Name && e.Qualifier != ""
}

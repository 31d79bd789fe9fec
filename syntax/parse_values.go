package syntax

import "slices"

// maxSortDepth bounds how deep sorts nest.
const maxSortDepth = 8

// sortName = name | ( "seq" | "array" | "set" ) "of" sortName | "map" sortName "to" sortName
//
// Its Text is its words, with one space between them.
func (p *parser) sortName(depth int) Ident {
	first, sort := p.peek(0), p.ident()
	if depth > maxSortDepth {
		p.fail(first, "sorts nest deeper than the limit of %d", maxSortDepth)
	}
	switch {
	case (sort.Text == "seq" || sort.Text == "array" || sort.Text == "set") && p.acceptWord("of"):
		sort.Text += " of " + p.sortName(depth+1).Text
	case sort.Text == "map" && p.atMapSort():
		sort.Text += " " + p.sortName(depth+1).Text
		sort.Text += " " + p.expectWord("to") + " " + p.sortName(depth+1).Text
	default:
		return p.brackets(sort)
	}
	sort.Span = p.spanFrom(first)
	return sort
}

// atMapSort tells the keys of a map from what may follow a sort that is named `map`.
func (p *parser) atMapSort() bool {
	return p.at(tokName) && !p.peek(0).startsLine && !p.atWord("to", "on", "decreases", "requires", "ensures", "assignable")
}

// functionDecl = "function" signature ":" sortName [ "decreases" terms ] ":=" formula
func (p *parser) functionDecl() Decl {
	d := &FunctionDecl{Signature: p.newSignature()}
	d.Result = p.sort()
	if p.acceptWord("decreases") {
		d.Decreases = commaList(p, p.formula)
	}
	p.expect(tokDefine, "`:=` and the function's value")
	d.Body = p.formula()
	return d
}

// lambda = "lambda" name ":" sortName "." formula
func (p *parser) lambda() *Expr {
	first, name, sort := p.next(), p.newName(), p.sort()
	p.expect(tokDot, "`.` after the sort")
	return p.node(first, Lambda, name.Text, &Expr{Op: Name, Text: sort.Text, Span: sort.Span}, p.formula())
}

// atRanged reports whether a name and the brackets here are such as sum(x for 0 <= k < n).
func (p *parser) atRanged(name string) bool {
	if !p.at(tokLParen) || !slices.Contains([]string{"sum", "product", "count", "min", "max", "seq"}, name) {
		return false
	}
	after := false
	for i := p.pos + 2; i < int(p.peek(0).partner); i = max(i, int(p.tokens[i].partner)) + 1 {
		if kind := p.tokens[i].kind; after && (kind == tokLe || kind == tokLt) {
			return true
		}
		after = after || p.text(p.tokens[i]) == "for"
	}
	return false
}

// ranged = name "(" formula "for" term "<=" name "<" term ")"
func (p *parser) ranged(first token, name string) *Expr {
	p.next()
	p.mark(roleJoins)
	body := p.formula()
	p.expectWord("for")
	from := p.infix(levelSum)
	p.expect(tokLe, "`<=`, as in for 0 <= k < n")
	p.mark(roleInfix)
	variable := p.newName()
	p.expect(tokLt, "`<`, as in for 0 <= k < n")
	p.mark(roleInfix)
	to := p.infix(levelSum)
	p.expect(tokRParen, "`)`")
	return p.node(first, Ranged, name, &Expr{Op: Name, Text: variable.Text, Span: variable.Span}, from, to, body)
}

// refuseCommaInNumber refuses min(x, 10,000) and its like, whose list starts at a token and has just ended.
// Any other list has a fixed length. One with no spaces, such as seq(1,2,3), is taken as it stands.
func (p *parser) refuseCommaInNumber(open int) {
	name := p.text(p.tokens[open-1])
	extreme := name == "min" || name == "max"
	if !extreme && name != "seq" && name != "set" {
		return
	}
	inside, between := 0, false
	for i := open + 1; i < p.pos-1; i++ {
		switch before, t, after := p.tokens[i-1], p.tokens[i], p.tokens[i+1]; {
		case t.kind == tokLParen:
			i = int(t.partner)
		case t.kind != tokComma:
		case before.kind == tokNumber && after.kind == tokNumber && after.start == before.end+1 && (extreme || digits(p.text(after)) == 3):
			inside, between = i, between || p.text(after)[0] == '0' && digits(p.text(after)) > 1
		default:
			between = between || extreme || after.start > t.end
		}
	}
	if inside > 0 && between {
		p.fail(p.tokens[inside], "this comma would part two numbers; write one as in 1250.50, or put a space after the comma")
	}
}

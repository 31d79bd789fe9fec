package rcl

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/syntax"
)

// maxDepth bounds the nesting of clauses and actions, which are read by recursion.
const maxDepth = 400

// Parse reads an RCL contract. The contract is named after its file, and its clauses c1, c2, ….
func Parse(source *syntax.Source) (*syntax.File, error) {
	var file *syntax.File
	if err := syntax.Catch(func() {
		p := &parser{tokens: scan(source)}
		p.names = newNames(p.tokens)
		file = p.contract(source)
	}); err != nil {
		return nil, err
	}
	return file, nil
}

type parser struct {
	tokens []token
	at     int
	depth  int
	inBox  bool
	*names
}

func (p *parser) peek() token { return p.tokens[p.at] }

func (p *parser) sees(marks ...string) bool {
	return !p.peek().isName && slices.Contains(marks, p.peek().text)
}

func (p *parser) accept(mark string) bool {
	if !p.sees(mark) {
		return false
	}
	p.at++
	return true
}

func (p *parser) expect(mark string) {
	if !p.accept(mark) {
		p.fail(fmt.Sprintf("%q", mark))
	}
}

func (p *parser) fail(wanted string) {
	found := "the end of the file"
	if p.peek().text != "" {
		found = fmt.Sprintf("%q", p.peek().span.Excerpt())
	}
	panic(syntax.Errorf(p.peek().span, "expected %s, found %s", wanted, found))
}

func (p *parser) name(what string) token {
	if !p.peek().isName {
		p.fail(what)
	}
	p.at++
	return p.tokens[p.at-1]
}

// since covers the tokens from start to the last one read.
func (p *parser) since(start int) syntax.Span {
	span := p.tokens[start].span
	span.End = p.tokens[p.at-1].span.End
	return span
}

func (p *parser) node(start int, op syntax.Op, args ...*syntax.Expr) *syntax.Expr {
	return &syntax.Expr{Op: op, Args: args, Span: p.since(start)}
}

func (p *parser) descend() {
	p.depth++
	if p.depth > maxDepth {
		panic(syntax.Errorf(p.peek().span, "this is nested more than %d levels deep", maxDepth))
	}
}

// contract = [ conflicts ] clause ";" { clause ";" }
//
// Each conjunct at the top is a clause of its own, so that a finding can name it.
func (p *parser) contract(source *syntax.Source) *syntax.File {
	conflicts := p.conflicts()
	start := p.at
	contract := &syntax.ContractDecl{Name: syntax.Ident{Text: p.contractName(source.Name), Span: p.peek().span}}
	for more := true; more; more = !p.sees("") {
		for _, body := range p.conjuncts() {
			if body.Op == syntax.False { // broken from the start, so no step complies
				body = box(body.Span, &syntax.Expr{Op: syntax.Any, Span: body.Span}, body)
			}
			name := syntax.Ident{Text: fmt.Sprint("c", len(contract.Clauses)+1), Span: body.Span}
			contract.Clauses = append(contract.Clauses, &syntax.Clause{Span: body.Span, Name: name, Initially: true, Body: body})
		}
		p.expect(";")
	}
	contract.Span = p.since(start)
	return &syntax.File{Source: source, Decls: slices.Concat(p.declarations(), conflicts, []syntax.Decl{contract})}
}

// conflicts = "conflict" "{" { ( "global" | "relativized" ) "{" pair { "," pair } "}" ";" } "}" ";"
func (p *parser) conflicts() (decls []syntax.Decl) {
	if !p.accept("conflict") {
		return nil
	}
	p.expect("{")
	for p.sees("global", "relativized") {
		samePerformer := p.sees("relativized")
		p.at++
		p.expect("{")
		for more := true; more; more = p.accept(",") {
			start := p.at
			p.expect("(")
			first := p.conflicting(p.name("an action"), samePerformer)
			p.expect(",")
			second := p.conflicting(p.name("an action"), samePerformer)
			p.expect(")")
			decls = append(decls, &syntax.ConflictDecl{Span: p.since(start), Actions: []*syntax.Expr{first, second}})
		}
		p.expect("}")
		p.expect(";")
	}
	p.expect("}")
	p.expect(";")
	return decls
}

func (p *parser) conjuncts() []*syntax.Expr {
	all := []*syntax.Expr{p.alternatives()}
	for p.accept("^") {
		all = append(all, p.alternatives())
	}
	return all
}

// clause = alternatives { "^" alternatives }
func (p *parser) clause() *syntax.Expr {
	p.descend()
	start := p.at
	all := p.conjuncts()
	p.depth--
	return junction(syntax.And, p.since(start), all)
}

// alternatives = simple { "-" simple } | simple { "|" simple }
func (p *parser) alternatives() *syntax.Expr {
	start, op := p.at, syntax.Xor
	all := []*syntax.Expr{p.simple()}
	for p.sees("-", "|") {
		if p.sees("|") {
			op = syntax.Or
		}
		p.at++
		all = append(all, p.simple())
	}
	// CL's (+) joins obligations, or permissions, that have no reparation.
	if slices.ContainsFunc(all, func(e *syntax.Expr) bool { return e.Op != syntax.Norm || e.Text != all[0].Text || e.Text == "F" }) {
		op = syntax.Or
	}
	return junction(op, p.since(start), all)
}

// simple = "true" | "false" | "(" clause ")" | parties "[" action "]" [ "(" clause ")" ] | parties norm
func (p *parser) simple() *syntax.Expr {
	start := p.at
	switch {
	case p.accept("true"):
		return p.node(start, syntax.True)
	case p.accept("false"):
		return p.node(start, syntax.False)
	case p.accept("("):
		inner := p.clause()
		p.expect(")")
		return inner
	}
	who := p.parties()
	if !p.accept("[") {
		return p.norm(start, who)
	}
	p.inBox = true
	trigger := p.action(who)
	p.inBox = false
	p.expect("]")
	body := p.node(start, syntax.True)
	if p.sees("(") {
		body = p.simple()
	}
	return box(p.since(start), trigger, body)
}

// norm = ( "O" | "P" | "F" ) "(" action ")" [ "_/" clause "/_" ]
func (p *parser) norm(start int, who relation) *syntax.Expr {
	if !p.sees("O", "P", "F") {
		p.fail(`a clause: O(…), P(…), F(…) or […](…)`)
	}
	kind := p.peek().text
	p.at++
	who.anyPair = kind == "F"
	p.expect("(")
	action := p.action(who)
	p.expect(")")
	norm := p.node(start, syntax.Norm, action)
	norm.Text = kind
	if kind == "P" || !p.accept("_/") {
		return norm
	}
	penalty := p.clause()
	p.expect("/_")
	if penalty.Op == syntax.False { // RCL's way to say that there is no reparation
		return norm
	}
	return p.node(start, syntax.Else, norm, penalty)
}

// parties = [ "{" name [ "," name ] "}" ]
func (p *parser) parties() (who relation) {
	if p.accept("{") {
		who.from = p.party(p.name("a party"))
		if p.accept(",") {
			who.to = p.party(p.name("a party"))
		}
		p.expect("}")
	}
	return who
}

// action = operand { ( "+" | "." | "&" ) operand }
//
// The three operators bind alike, from the left.
func (p *parser) action(who relation) *syntax.Expr {
	start, depth := p.at, p.depth
	p.descend()
	left := p.operand(who)
	for p.sees("+", ".", "&") {
		op := map[string]syntax.Op{"+": syntax.Choice, ".": syntax.Sequence, "&": syntax.Together}[p.peek().text]
		p.at++
		parts := parts(op, left)
		if len(parts) == 1 {
			p.descend()
		}
		left = chain(op, p.tokens[start].span, join(op, parts, p.operand(who)))
		left.Span = p.since(start)
	}
	p.depth = depth
	return left
}

// operand = [ "!" ] ( name | "0" | "1" | "(" action ")" ) [ "*" ]
//
// In a box it may also be name "." operand, so that a + b . c is a + (b . c) there.
func (p *parser) operand(who relation) *syntax.Expr {
	start := p.at
	negated := p.accept("!")
	var action *syntax.Expr
	switch {
	case p.accept("1"):
		action = p.node(start, syntax.Any)
	case p.accept("0"):
		action = p.node(start, syntax.Leave, p.node(start, syntax.Any))
	case p.accept("("):
		action = p.action(who)
		p.expect(")")
	default:
		action = p.performed(p.name("an action"), who)
		if p.inBox && !negated && p.accept(".") {
			p.descend()
			return p.node(start, syntax.Sequence, join(syntax.Sequence, []*syntax.Expr{action}, p.operand(who))...)
		}
	}
	if negated {
		action = negation(p.since(start), action)
	}
	if p.accept("*") {
		action = p.node(start, syntax.Star, action)
	}
	return action
}

func chain(op syntax.Op, span syntax.Span, operands []*syntax.Expr) *syntax.Expr {
	if len(operands) == 1 {
		return operands[0]
	}
	return &syntax.Expr{Op: op, Args: operands, Span: span}
}

func parts(op syntax.Op, e *syntax.Expr) []*syntax.Expr {
	if e.Op == op {
		return e.Args
	}
	return []*syntax.Expr{e}
}

// join adds to a chain. A step of RCL is a set, so a & a is one a, where CL would count two.
func join(op syntax.Op, left []*syntax.Expr, right *syntax.Expr) []*syntax.Expr {
	for _, part := range parts(op, right) {
		same := func(e *syntax.Expr) bool { return e.Text == part.Text && e.String() == part.String() }
		if op != syntax.Together || !slices.ContainsFunc(left, same) {
			left = append(left, part)
		}
	}
	return left
}

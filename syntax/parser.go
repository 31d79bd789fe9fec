package syntax

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// MaxNesting bounds how deep an expression nests, and so the stack of all that walks it.
// Generated benchmarks reach about 2,000. A chain of `and` or `or` is one level.
const MaxNesting = 20_000

// ParseFile parses the declarations of a source. After an error it goes on at
// the next declaration or clause, and returns what it understood with an [ErrorList].
func ParseFile(source *Source) (*File, error) { return newParser(source).file() }

// file = { declaration }
func (p *parser) file() (*File, error) {
	file := &File{Source: p.source, Skipped: p.skipped}
	atKeyword := func() bool { return p.peek(0).startsLine && declarationRule(p.text(p.peek(0))) != nil }
	p.items(func() bool { return false }, atKeyword, func() {
		file.Decls = append(file.Decls, p.declaration())
	})
	return file, p.errors.Err()
}

// ParseGoal parses a formula, a sequent, M |= A, M complies C or A refines B.
func ParseGoal(source *Source) (*Expr, error) { return parseWhole(source, (*parser).goal) }

// ParseFormula parses a formula or a term.
func ParseFormula(source *Source) (*Expr, error) { return parseWhole(source, (*parser).formula) }

// ParseAction parses an action.
func ParseAction(source *Source) (*Expr, error) { return parseWhole(source, (*parser).action) }

func parseWhole[T any](source *Source, rule func(*parser) *T) (*T, error) {
	var e *T
	p := newParser(source)
	if len(p.errors) == 0 {
		p.try(func() {
			e = rule(p)
			if !p.at(tokEOF) {
				p.expected("an operator or the end")
			}
		})
	}
	if len(p.errors) > 0 {
		return nil, p.errors
	}
	return e, nil
}

// A parser reads tokens by recursive descent. A rule that fails panics with an
// *Error, which try catches where the parser can go on.
type parser struct {
	source     *Source
	tokens     []token
	pos        int // index of the current token
	depth      int
	stepDepth  int // of the enclosing steps of a script
	blockDepth int // of the enclosing statements
	errors     ErrorList
	skipped    map[string]bool
	argLists   map[int]argList // by the index of their "("
	nodeStore  []Expr          // nodes are allocated in batches
}

func newParser(source *Source) *parser {
	if len(source.Text) > MaxFileSize {
		return &parser{source: source, tokens: scan(""), errors: ErrorList{{Message: source.Name + ": " + tooLarge()}}}
	}
	return &parser{source: source, tokens: scan(source.Text), skipped: map[string]bool{}}
}

// try runs a rule and records its error, if any.
func (p *parser) try(rule func()) bool {
	depth := p.depth
	err := Catch(rule)
	if err != nil {
		p.depth = depth
		p.report(err)
	}
	return err == nil
}

func (p *parser) report(err *Error) {
	if n := len(p.errors); n == 0 || p.errors[n-1].Span != err.Span {
		p.errors = append(p.errors, err)
	}
}

// items parses item after item until done. After an error it skips to where one starts.
func (p *parser) items(done, atItem func() bool, item func()) {
	for !p.at(tokEOF) && !done() && len(p.errors) <= MaxErrors {
		start := p.pos
		p.tokens[start].role = roleItem
		if p.try(item) {
			continue
		}
		if p.pos == start {
			p.next()
		}
		for !p.at(tokEOF) && !atItem() && !done() {
			p.next()
		}
		for _, t := range p.tokens[start:p.pos] {
			p.skipped[p.text(t)] = true
		}
	}
}

// block parses "{" { item } "}". A declaration that is no item ends a block whose "}" is missing.
func (p *parser) block(atItem func() bool, item func()) {
	p.expect(tokLBrace, "`{`")
	p.mark(roleOpensBlock)
	first, known := p.pos, len(p.errors)
	p.items(func() bool {
		if p.at(tokRBrace) {
			// While skipping, the brace of a multiset or a state must not end the block.
			return len(p.errors) == known || p.closesBlock(first)
		}
		return p.atDeclaration() && !atItem()
	}, atItem, item)
	if p.accept(tokRBrace) {
		p.mark(roleClosesBlock)
	} else if len(p.errors) == known {
		p.expected("`}`")
	}
}

// closesBlock guesses whether the current "}" ends the block that starts at the token first.
func (p *parser) closesBlock(first int) bool {
	for i := p.pos - 1; i >= first && p.tokens[i].kind != tokRBrace; i-- {
		if p.tokens[i].kind == tokLBrace {
			return p.peek(0).startsLine
		}
	}
	return true
}

// peek returns the token that lies ahead of the current one by so many.
func (p *parser) peek(ahead int) token { return p.tokens[min(p.pos+ahead, len(p.tokens)-1)] }

func (p *parser) at(kind tokenKind) bool { return p.tokens[p.pos].kind == kind }

func (p *parser) text(t token) string { return p.source.Text[t.start:t.end] }

func (p *parser) span(t token) Span { return Span{p.source, int(t.start), int(t.end)} }

// spanFrom covers first and all that has been read since.
func (p *parser) spanFrom(first token) Span {
	return Span{p.source, int(first.start), int(max(first.start, p.tokens[max(p.pos-1, 0)].end))}
}

func (p *parser) next() token {
	t := p.tokens[p.pos]
	if t.kind != tokEOF {
		p.pos++
		if p.depth > 0 && t.role != roleItem {
			p.mark(roleInner)
		}
	}
	return t
}

// mark records the role of the token just read.
func (p *parser) mark(r role) { p.tokens[p.pos-1].role = r }

func (p *parser) accept(kind tokenKind) bool {
	if !p.at(kind) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(kind tokenKind, what string) token {
	if !p.at(kind) {
		p.missing(what, p.peek(0).startsLine)
	}
	return p.next()
}

// atWord reports whether the current token is one of these unreserved keywords.
func (p *parser) atWord(words ...string) bool {
	return p.at(tokName) && slices.Contains(words, p.text(p.peek(0)))
}

func (p *parser) acceptWord(word string) bool { return p.atWord(word) && p.accept(tokName) }

func (p *parser) expectWord(words ...string) string {
	if !p.atWord(words...) {
		p.expected("`" + strings.Join(words, "` or `") + "`")
	}
	return p.text(p.next())
}

// fail gives up with an error at t.
func (p *parser) fail(t token, format string, args ...any) {
	panic(Errorf(p.span(t), format, args...))
}

// expected gives up because the current token is not what the grammar needs.
func (p *parser) expected(what string) {
	p.missing(what, p.atDeclaration() || p.atClause())
}

// missing is expected, with a say in whether the fault lies at the end of the line before.
func (p *parser) missing(what string, onLineBefore bool) {
	const longestQuote = 40
	t := p.peek(0)
	found := "`" + p.text(t) + "`"
	switch {
	case t.kind == tokIllegal:
		p.fail(t, "%s", whyIllegal(p.text(t)))
	case t.kind == tokEOF:
		found = "the end"
	case len(found) > longestQuote:
		found = strings.ToValidUTF8(found[:longestQuote], "") + "…`"
	}
	if p.pos > 0 && (onLineBefore || t.kind == tokEOF) {
		t.start = p.tokens[p.pos-1].end
		t.end = t.start
	}
	p.fail(t, "expected %s, found %s", what, found)
}

func (p *parser) enter() {
	p.depth++
	if p.depth > MaxNesting {
		p.fail(p.peek(0), "this nests deeper than the limit of %d; name its parts with `define`", MaxNesting)
	}
}

// node makes an Expr that starts at first and ends with the last token read.
func (p *parser) node(first token, op Op, text string, args ...*Expr) *Expr {
	const batch = 128
	if len(p.nodeStore) == 0 {
		p.nodeStore = make([]Expr, min(batch, len(p.tokens)))
	}
	e := &p.nodeStore[0]
	p.nodeStore = p.nodeStore[1:]
	e.Op, e.Text, e.Args, e.Span = op, text, args, p.spanFrom(first)
	return e
}

// commaList parses item { "," item }.
func commaList[T any](p *parser, item func() T) []T {
	list := []T{item()}
	for p.accept(tokComma) {
		list = append(list, item())
	}
	return list
}

// ident parses a name that is being used.
func (p *parser) ident() Ident {
	if !p.at(tokName) || p.atDeclaration() || p.atClause() {
		p.expected("a name")
	}
	t := p.next()
	return Ident{p.text(t), p.span(t)}
}

// newName parses a name that is being declared.
func (p *parser) newName() Ident {
	if t := p.peek(0); IsReserved(p.text(t)) {
		p.fail(t, "`%s` is reserved; choose another name", p.text(t))
	}
	return p.ident()
}

// label parses the name of a claim, clause or assumption, which is never read
// as part of a formula and so may be any word.
func (p *parser) label() Ident {
	if t := p.peek(0); wordKind(p.text(t)) != tokName {
		return Ident{p.text(p.next()), p.span(t)}
	}
	return p.ident()
}

// quoted parses a string.
func (p *parser) quoted() Ident {
	t := p.expect(tokString, "a string in double quotes")
	if strings.ContainsRune(p.text(t), unicode.ReplacementChar) {
		p.fail(t, notUTF8)
	}
	value, err := strconv.Unquote(Plain(p.text(t)))
	if err != nil {
		p.fail(t, `unknown escape in this string; write \\ for a backslash and \" for a quote`)
	}
	return Ident{value, p.span(t)}
}

package parse

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/syntax"
)

// maxDepth bounds how deep expressions, statements and classes nest.
const maxDepth = 2000

type parser struct {
	*File
	text   string
	tokens []token
	at     int
	depth  int
	inside *Class
	read   map[int]bool // by where it ends: only the length or an element of this name is read

	inModel bool // in the body of a model method, where Java's statements stand in a JML comment
}

// Source parses a file. The error is the first mistake in it, a [*syntax.Error].
func Source(source *syntax.Source) (file *File, err error) {
	defer bailout.Catch(&err)
	p := &parser{File: &File{Source: source, Words: map[string]bool{}, Exposed: map[string]int{}}, text: source.Text, read: map[int]bool{}}
	p.scan()
	p.file()
	for _, t := range p.tokens {
		if t.kind == word && !p.read[t.end] && t.jml {
			p.Exposed["@"+t.text]++
		} else if t.kind == word && !p.read[t.end] {
			p.Exposed[t.text]++
		}
	}
	return p.File, nil
}

func fail(at syntax.Span, format string, args ...any) {
	bailout.With(syntax.Errorf(at, format, args...))
}

func (p *parser) warn(at syntax.Span, message string) {
	p.Warnings = append(p.Warnings, &syntax.Error{Span: at, Message: message})
}

func (p *parser) span(start, end int) syntax.Span {
	return syntax.Span{Source: p.Source, Start: start, End: end}
}

// since returns the span from a token to the last one that was taken.
func (p *parser) since(first int) syntax.Span {
	return p.span(p.tokens[first].start, p.tokens[max(first, p.at-1)].end)
}

func (p *parser) token(i int) token { return p.tokens[min(i, len(p.tokens)-1)] }

func (p *parser) peek() token { return p.tokens[p.at] }

func (p *parser) next() token {
	if p.peek().kind == end {
		p.expected("more")
	}
	p.at++
	return p.tokens[p.at-1]
}

func (p *parser) is(texts ...string) bool { return slices.Contains(texts, p.peek().text) }

// isJML is for the words that only JML reserves.
func (p *parser) isJML(texts ...string) bool { return p.peek().jml && p.is(texts...) }

func (p *parser) accept(texts ...string) bool {
	found := p.is(texts...) && (p.inModel || !p.isJML("else", "catch", "finally")) // which the compiler would not see
	if found {
		p.at++
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected("`" + text + "`")
	}
}

func (p *parser) expected(what string) {
	found := "`" + p.peek().text + "`"
	if p.peek().kind == end {
		found = "the end of the file"
	}
	fail(p.since(p.at), "expected %s, found %s", what, found)
}

// nest counts a level of nesting, until its result is called.
func (p *parser) nest() func() {
	if p.depth++; p.depth > maxDepth {
		fail(p.since(p.at), "the text nests deeper here than the limit of %d levels", maxDepth)
	}
	return func() { p.depth-- }
}

var reserved = strings.Fields(`abstract assert break case catch class const continue default do else enum extends false final finally for
	goto if implements import instanceof interface native new null package private protected public return static strictfp super switch
	synchronized this throw throws transient true try volatile while`)

var primitives = strings.Fields(`boolean byte char short int long float double void \bigint \real \seq \locset \map \set \TYPE \free \datagroup`)

func (t token) isName() bool {
	return t.kind == word && t.text[0] != '\\' && !slices.Contains(reserved, t.text) && !slices.Contains(primitives, t.text)
}

func (p *parser) name() syntax.Ident {
	if !p.peek().isName() {
		p.expected("a name")
	}
	t := p.next()
	return syntax.Ident{Text: t.text, Span: p.span(t.start, t.end)}
}

// list reads one or more items with commas between them.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// skip passes a token or, if that opens a bracket, all up to the one that closes it.
func (p *parser) skip() {
	for depth := 0; ; {
		switch p.next().text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth <= 0 {
			return
		}
	}
}

// afterArguments returns where the type arguments that open at a token end, or -1.
func (p *parser) afterArguments(i int) int {
	for depth := 0; ; i++ {
		switch t := p.token(i); {
		case t.text == "<":
			depth++
		case t.text == ">" || t.text == ">>" || t.text == ">>>":
			if depth -= len(t.text); depth <= 0 {
				return i + 1
			}
		case t.kind != word && !slices.Contains([]string{",", ".", "?", "[", "]", "&", "@"}, t.text):
			return -1
		}
	}
}

// afterType returns where a type that starts at a token would end, or -1.
func (p *parser) afterType(i int) int {
	if !p.token(i).isName() && !slices.Contains(primitives, p.token(i).text) {
		return -1
	}
	for i++; p.token(i).text == "." && p.token(i+1).isName(); {
		i += 2
	}
	if p.token(i).text == "<" {
		if i = p.afterArguments(i); i < 0 {
			return -1
		}
	}
	for i = p.atBrackets(i); p.token(i).text == "[" && p.token(i+1).text == "]"; {
		i += 2
	}
	return i
}

// atBrackets passes a word about null that stands before a pair of brackets.
func (p *parser) atBrackets(i int) int {
	after := i + 1
	if p.token(i).text == "@" && annotations[p.token(after).text].Has(Nullable|NonNull) {
		after++
	} else if !p.token(i).jml || !jmlModifiers[p.token(i).text].Has(Nullable|NonNull) {
		return i
	}
	if p.token(after).text == "[" && p.token(after+1).text == "]" {
		return after
	}
	return i
}

func (p *parser) typ() *Type {
	first := p.at
	if !p.peek().isName() && !p.is(primitives...) {
		p.expected("a type")
	}
	t := &Type{Name: p.next().text}
	for p.is(".") && p.token(p.at+1).isName() {
		t.Name += p.next().text + p.next().text
	}
	if p.is("<") && p.afterArguments(p.at) > 0 {
		t.Generic, p.at = true, p.afterArguments(p.at)
	}
	t.Span = p.since(first)
	return p.brackets(t)
}

// brackets returns t with the pairs of brackets that follow.
func (p *parser) brackets(t *Type) *Type {
	more := *t
	if after := p.atBrackets(p.at); after > p.at && t.Dims == 0 {
		word := p.token(after - 1).text
		p.at, more.OfArray = after, jmlModifiers[word]|annotations[word]
	}
	for p.is("[") && p.token(p.at+1).text == "]" {
		p.at, more.Dims = p.at+2, more.Dims+1
	}
	if more.Dims > 0 && p.inside != nil {
		p.inside.Arrays = append(p.inside.Arrays, &more)
	}
	return &more
}

var (
	javaModifiers = map[string]Modifiers{
		"static": Static, "final": Final, "abstract": Abstract, "private": Private, "public": Public, "protected": Protected,
		"synchronized": Synchronized, "volatile": Volatile, "native": 0, "transient": 0, "strictfp": 0, "default": 0,
	}
	jmlModifiers = map[string]Modifiers{
		"pure": Pure, "spec_pure": Pure, "strictly_pure": Pure | StrictlyPure, "helper": Helper, "ghost": Ghost, "model": Model,
		"instance": Instance, "nullable": Nullable, "nullable_by_default": Nullable, "non_null": NonNull, "non_null_by_default": NonNull,
		"two_state": TwoState, "no_state": NoState, "spec_public": 0, "spec_protected": 0, "spec_bigint_math": SpecBigintMath, "code_safe_math": SafeMath,
		"code_java_math": JavaMath, "code_bigint_math": BigintMath, "spec_java_math": SpecJavaMath, "spec_safe_math": SpecSafeMath,
		"function": Pure, "heap_free": Pure,
	}
	annotations = map[string]Modifiers{
		"Pure": Pure, "Helper": Helper, "Nullable": Nullable, "NonNull": NonNull, "NullableByDefault": Nullable, "NonNullByDefault": NonNull,
		"CodeSafeMath": SafeMath, "CodeJavaMath": JavaMath, "CodeBigintMath": BigintMath,
		"SpecSafeMath": SpecSafeMath, "SpecJavaMath": SpecJavaMath, "SpecBigintMath": SpecBigintMath,
		"Requires": Annotated, "Ensures": Annotated, "Invariant": Annotated, "Assignable": Annotated, "Signals": Annotated, "SpecCase": Annotated, "Also": Annotated,
	}
)

func (p *parser) modifiers() (all Modifiers) {
	for unseen := Modifiers(0); ; { // by the compiler
		t, following := p.peek(), p.token(p.at+1).text
		if m, ok := javaModifiers[t.text]; ok && following != "(" && following != ":" && following != "->" {
			if all, p.at = all|m, p.at+1; t.jml {
				unseen |= m & Final
			}
		} else if m, ok := jmlModifiers[t.text]; ok && t.jml && following != "(" {
			all, p.at = all|m, p.at+1
		} else if t.text == "@" && following != "interface" {
			p.at++
			name := p.typ().Name
			if all |= annotations[name[strings.LastIndexByte(name, '.')+1:]]; p.is("(") {
				p.skip()
			}
		} else if all.Has(Ghost | Model) {
			return all
		} else {
			return all &^ unseen
		}
	}
}

package lsp

import (
	"hash/maphash"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/trusted/java"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

// A subject is what gets a verdict: a claim, or else a contract.
type subject struct {
	claim    *spec.Claim
	contract *spec.Contract
	span     syntax.Span
	key      fingerprint
}

// A fingerprint is the sum of the hashes of all the text that a verdict depends on.
type fingerprint uint64

var seed = maphash.MakeSeed()

func fingerprintOf(text string) fingerprint { return fingerprint(maphash.String(seed, text)) }

// A part is some text, with the parts that it names.
type part struct {
	text    string
	own     fingerprint
	names   []*part
	linked  bool
	visited int
}

// dependencies finds what a subject rests on. It goes by the words of the text,
// so it may find too much, and never too little.
type dependencies struct {
	byName map[string][]*part
	visit  int
}

func subjectsOf(file *clprove.File, read map[string]*buffer) (subjects []subject) {
	d, module := &dependencies{byName: map[string][]*part{}}, file.Module
	var imports fingerprint
	for path, b := range read {
		if b != nil && b.source != module.Source {
			imports += fingerprintOf(path + "\n" + b.source.Text)
		}
	}
	var always, inScripts []syntax.Span
	scripted := false
	for _, decl := range module.Decls {
		name := inertName(decl)
		if claim, ok := decl.(*syntax.ClaimDecl); ok {
			scripted = scripted || claim.Proof != nil
			if claim.Taclet != nil {
				inScripts = append(inScripts, claim.Span) // a script may use it through a set
			}
		}
		if name == "" {
			always = append(always, decl.Place())
		} else {
			d.byName[name] = append(d.byName[name], newPart(decl.Place().Excerpt()))
		}
	}
	if java.IsSource(module.Source.Name) { // whose methods may depend on all of it
		always = []syntax.Span{{Source: module.Source, End: len(module.Source.Text)}}
	}
	common, ofScripts := joined(always), joined(inScripts)
	if scripted {
		for _, tactic := range file.Library.Tactics() {
			if tactic.Run == nil {
				ofScripts += "\n" + tactic.Doc // its body, which may cite a claim of this file
			}
		}
	}
	base, scriptBase := imports+d.closure(newPart(common)), d.closure(newPart(ofScripts))
	for _, c := range module.Contracts {
		if c.Span.Source == module.Source {
			subjects = append(subjects, subject{
				contract: c, span: c.Span, key: base + d.closure(newPart("contract\n"+c.Span.Excerpt())),
			})
		}
	}
	for _, c := range file.Claims {
		key := base + d.closure(newPart(c.Name+"\n"+c.Span.Excerpt()))
		if c.Decl != nil && c.Decl.Proof != nil {
			key += scriptBase
		}
		subjects = append(subjects, subject{claim: c, span: c.Span, key: key})
	}
	return subjects
}

// inertName returns the name of a declaration that affects only what names it, and "" for any other.
func inertName(decl syntax.Decl) string {
	switch d := decl.(type) {
	case *syntax.ClaimDecl:
		return d.Name.Text
	case *syntax.DefineDecl:
		return d.Name.Text
	case *syntax.ContractDecl:
		return d.Name.Text
	case *syntax.ModelDecl:
		return d.Name.Text
	}
	return ""
}

func joined(spans []syntax.Span) string {
	var text []byte
	for _, s := range spans {
		text = append(append(text, s.Excerpt()...), '\n')
	}
	return string(text)
}

func newPart(text string) *part { return &part{text: text, own: fingerprintOf(text)} }

// closure sums a part and all that it leads to.
func (d *dependencies) closure(root *part) (sum fingerprint) {
	d.visit++
	for pending := []*part{root}; len(pending) > 0; {
		p := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if p.visited == d.visit {
			continue
		}
		if !p.linked {
			for lexeme := range syntax.Lexemes(p.text) {
				if lexeme.IsWord() {
					p.names = append(p.names, d.byName[p.text[lexeme.Start:lexeme.End]]...)
				}
			}
		}
		p.linked = true
		p.visited = d.visit
		sum = sum + p.own
		pending = append(pending, p.names...)
	}
	return sum
}

// name returns the place of the subject's name, or else of its first word.
func (s subject) name() syntax.Span {
	if s.claim != nil && s.claim.Decl != nil && s.claim.Decl.Name.Span.Source != nil {
		return s.claim.Decl.Name.Span
	}
	if s.claim != nil {
		return nameIn(s.span, s.claim.Name)
	}
	return nameIn(s.span, s.contract.Name)
}

// nameIn finds a declaration's name after its keyword, and else returns its first line.
func nameIn(declaration syntax.Span, name string) syntax.Span {
	text := declaration.Excerpt()
	for lexeme := range syntax.Lexemes(text) {
		if lexeme.Start > 0 && text[lexeme.Start:lexeme.End] == name {
			return syntax.Span{
				Source: declaration.Source, Start: declaration.Start + lexeme.Start,
				End: declaration.Start + lexeme.End,
			}
		}
	}
	declaration.End = min(declaration.End, lineOf(declaration).End)
	return declaration
}

// lineOf returns the line on which a span starts.
func lineOf(s syntax.Span) syntax.Span {
	number, _ := s.Source.Position(s.Start)
	return s.Source.Line(number)
}

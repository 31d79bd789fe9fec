package lsp

import (
	"context"
	"slices"

	"github.com/clprove/clprove/syntax"
)

// wordAt returns the word under the cursor, or else an empty span there.
func (l *loaded) wordAt(offset int) syntax.Span {
	word := syntax.Span{Source: l.source, Start: offset, End: offset}
	line := lineOf(word)
	for lexeme := range syntax.Lexemes(line.Excerpt()) {
		if at := (syntax.Span{Source: l.source, Start: line.Start + lexeme.Start, End: line.Start + lexeme.End}); lexeme.IsWord() && covers(at, offset) {
			return at
		}
	}
	return word
}

// nameOf returns the place of the very name within a use, which may go on with arguments or start with a contract.
func (u use) nameOf() syntax.Span {
	if u.at.Excerpt() == u.declaration.Excerpt() {
		return u.at
	}
	text := u.at.Excerpt()
	for lexeme := range syntax.Lexemes(text) {
		if text[lexeme.Start:lexeme.End] == u.declaration.Excerpt() {
			return syntax.Span{Source: u.at.Source, Start: u.at.Start + lexeme.Start, End: u.at.Start + lexeme.End}
		}
	}
	return u.at
}

// declarationAt returns where the name under the cursor is declared.
func (l *loaded) declarationAt(offset int) (syntax.Span, bool) {
	word := l.wordAt(offset)
	if word.Start == word.End {
		return syntax.Span{}, false
	}
	for _, u := range l.uses {
		if u.declaration == word || u.at.Source == l.source && covers(u.at, offset) && u.nameOf() == word {
			return u.declaration, true
		}
	}
	if !l.inScript(offset) {
		return syntax.Span{}, false
	}
	// The words of a script are read only when it runs, so they are looked up by their spelling.
	name := word.Excerpt()
	if rules := l.library().Lookup(name); len(rules) > 0 {
		return rules[0].Claim.Decl.Name.Span, !rules[0].Shipped
	}
	for _, m := range withImports(l.module) {
		for _, decl := range m.Decls {
			if d, ok := decl.(*syntax.TacticDecl); ok && d.Name.Text == name {
				return d.Name.Span, true
			}
		}
	}
	for _, symbol := range l.module.Symbols {
		if symbol.Name == name {
			return symbol.Span, true
		}
	}
	return syntax.Span{}, false
}

// inScript reports whether the cursor is in a proof or a tactic. The text there need not parse.
func (l *loaded) inScript(offset int) bool {
	text, inside := l.source.Text[:offset], false
	for lexeme := range syntax.Lexemes(text) {
		switch text[lexeme.Start:lexeme.End] {
		case "proof", "tactic":
			inside = true
		case "qed", "theorem", "refute", "satisfy", "taclet", "contract", "define", "model", "system", "procedure":
			inside = false
		}
	}
	return inside
}

func (l *loaded) definition(_ context.Context, p params) *location {
	offset := l.offset(p.Position)
	target, _ := l.declarationAt(offset)
	for _, decl := range l.module.Decls {
		if imported := l.imported(decl); imported != nil && covers(decl.Place(), offset) {
			target = syntax.Span{Source: imported.Source}
		}
	}
	if there, found := l.locate(target); found {
		return &there
	}
	return nil
}

// references lists the uses of a name in this file and in those that it imports.
func (l *loaded) references(_ context.Context, p params) []location {
	declaration, found := l.declarationAt(l.offset(p.Position))
	if !found {
		return nil
	}
	places, seen := []syntax.Span{}, map[syntax.Span]bool{}
	if p.Context.IncludeDeclaration {
		places = append(places, declaration)
	}
	for _, u := range l.uses {
		if u.declaration == declaration {
			places = append(places, u.nameOf())
		}
	}
	var locations []location
	for _, place := range places {
		if there, found := l.locate(place); found && !seen[place] {
			locations = append(locations, there)
			seen[place] = true
		}
	}
	return locations
}

// symbols outlines the file.
func (l *loaded) symbols(context.Context, params) []documentSymbol {
	var outline []documentSymbol
	symbol := func(kind symbolKind, name syntax.Ident, detail string, whole syntax.Span) documentSymbol {
		return documentSymbol{
			Name: name.Text, Detail: detail, Kind: kind, Range: l.rangeOf(whole),
			SelectionRange: l.rangeOf(name.Span),
		}
	}
	for _, decl := range l.module.Decls {
		switch d := decl.(type) {
		case *syntax.ClaimDecl:
			outline = append(outline, symbol(symbolBoolean, d.Name, string(d.Kind), d.Span))
		case *syntax.DefineDecl:
			outline = append(outline, symbol(symbolFunction, d.Name, "define", d.Span))
		case *syntax.FunctionDecl:
			outline = append(outline, symbol(symbolFunction, d.Name, "function", d.Span))
		case *syntax.TacticDecl:
			outline = append(outline, symbol(symbolFunction, d.Name, "tactic", d.Span))
		case *syntax.SystemDecl:
			outline = append(outline, symbol(symbolStruct, d.Name, "system", d.Span))
		case *syntax.ProcedureDecl:
			outline = append(outline, symbol(symbolFunction, d.Name, "procedure", d.Span))
		case *syntax.ClassDecl:
			outline = append(outline, symbol(symbolStruct, d.Name, "class", d.Span))
		case *syntax.ModelDecl:
			outline = append(outline, symbol(symbolStruct, d.Name, "model", d.Span))
		case *syntax.ContractDecl:
			whole := symbol(symbolModule, d.Name, "contract", d.Span)
			for _, clause := range d.Clauses {
				whole.Children = append(whole.Children, symbol(symbolField, clause.Name, clause.Text, clause.Span))
			}
			outline = append(outline, whole)
		}
	}
	return slices.DeleteFunc(outline, func(s documentSymbol) bool { return s.Name == "" })
}

// formatting has no edit for a text that does not parse, whose errors are on show already.
func (l *loaded) formatting(context.Context, params) []textEdit {
	text, err := syntax.Format(l.source)
	if err != nil || text == l.source.Text {
		return nil
	}
	return []textEdit{{l.rangeOf(syntax.Span{End: len(l.source.Text)}), text}}
}

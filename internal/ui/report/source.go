package report

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

// maxQuoted is how many characters of a clause, a claim or a declaration are quoted: some hundred lines.
const maxQuoted = 20_000

// quote returns source text as it was written, less the indentation that its lines share.
func quote(s syntax.Span) string {
	if s.Source == nil {
		return ""
	}
	number, _ := s.Source.Position(s.Start)
	first := s.Source.Line(number).Excerpt()
	indent := first[:len(first)-len(strings.TrimLeft(first, " \t"))]
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(shorten(s.Excerpt(), maxQuoted))
	return strings.TrimSpace(strings.ReplaceAll(text, "\n"+indent, "\n"))
}

// afterColon returns what follows the first colon of a declaration.
func afterColon(s syntax.Span) syntax.Span {
	text, passed := s.Excerpt(), false
	for lexeme := range syntax.Lexemes(text) {
		if passed {
			s.Start += lexeme.Start
			break
		}
		passed = text[lexeme.Start:lexeme.End] == ":"
	}
	return s
}

// bodyOf returns the formula of a clause as it was written, or as it is printed if that was in another notation.
func bodyOf(clause *spec.Clause) string {
	if text := clause.Span.Excerpt(); strings.HasPrefix(text, "clause") || strings.HasPrefix(text, "initially") {
		return quote(afterColon(clause.Span))
	}
	return shorten(notation.String(clause.Formula), maxQuoted)
}

// statementOf returns a claim's keyword, and what follows its name up to its script.
func statementOf(claim *spec.Claim) (keyword, statement string) {
	d := claim.Decl
	if d == nil || d.Name.Span.Source == nil {
		return "claim", quote(claim.Span)
	}
	rest := syntax.Span{Source: d.Source, Start: d.Name.Span.End, End: d.End}
	if d.Proof != nil {
		rest.End = d.Proof.Start
	}
	if d.Taclet != nil {
		return "taclet", quote(rest)
	}
	if d.Params == nil {
		rest = afterColon(rest)
	}
	return string(d.Kind), quote(rest)
}

// introOf returns the paragraphs of the comment with which a file starts, if a blank line follows it.
func introOf(source *syntax.Source) []string {
	var lines []string
	for number := 1; ; number++ {
		line := strings.TrimSpace(source.Line(number).Excerpt())
		if line == "" {
			return paragraphs(lines)
		}
		if !strings.HasPrefix(line, "//") {
			return nil
		}
		lines = append(lines, line)
	}
}

// commentBefore returns the paragraphs of the comment just above a declaration.
func commentBefore(s syntax.Span) []string {
	if s.Source == nil {
		return nil
	}
	var lines []string
	number, column := s.Source.Position(s.Start)
	for number--; number > 0 && column == 1 && strings.HasPrefix(s.Source.Line(number).Excerpt(), "//"); number-- {
		lines = append(lines, s.Source.Line(number).Excerpt())
	}
	slices.Reverse(lines)
	return paragraphs(lines)
}

// headingsBefore returns the comments that head a part of the file: those between the
// declaration before a claim and the claim, with a blank line after them.
func headingsBefore(claim *spec.Claim) []string {
	s := claim.Span
	if s.Source == nil {
		return nil
	}
	var lines []string
	number, _ := s.Source.Position(s.Start)
	for number--; number > 0; number-- {
		line := s.Source.Line(number).Excerpt()
		blank := strings.TrimSpace(line) == ""
		if !blank && !strings.HasPrefix(line, "//") {
			break
		} else if blank || lines != nil {
			lines = append(lines, line)
		}
	}
	for number == 0 && lines != nil && strings.TrimSpace(lines[len(lines)-1]) != "" {
		lines = lines[:len(lines)-1] // the introduction of the file is shown at the top
	}
	slices.Reverse(lines)
	return paragraphs(lines)
}

func paragraphs(comments []string) (all []string) {
	var text strings.Builder
	for _, line := range comments {
		text.WriteString(strings.TrimSpace(strings.TrimPrefix(line, "//")) + "\n")
	}
	for paragraph := range strings.SplitSeq(text.String(), "\n\n") {
		paragraph = strings.TrimSpace(paragraph)
		if paragraph != "" {
			all = append(all, shorten(paragraph, maxQuoted))
		}
	}
	return all
}

// declarationsOf quotes all of a file that has no section of its own, up to a limit.
func declarationsOf(module *spec.Module) string {
	var quoted []string
	for _, decl := range module.Decls {
		switch d := decl.(type) {
		case *syntax.ContractDecl:
			continue
		case *syntax.ClaimDecl:
			if d.Kind != syntax.Axiom {
				continue
			}
		}
		quoted = append(quoted, quote(decl.Place()))
	}
	return shorten(strings.TrimSpace(strings.Join(quoted, "\n")), 10*maxQuoted)
}

// Package rcl reads RCL, the multi-party contract language of the RECALL tool.
//
// A contract becomes the tree of a .cl file whose places point into the RCL
// text. An action gets two parameters, the party that acts and the party acted
// towards.
package rcl

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clprove/clprove/syntax"
)

// A token is a name, a mark in its usual spelling, or "" at the end of the text.
type token struct {
	text   string
	isName bool
	span   syntax.Span
}

// usualSpelling tells the marks from the names, and gives each mark one spelling.
func usualSpelling(text string) (mark string, isMark bool) {
	switch text {
	case "_Obliged":
		return "O", true
	case "_Permitted":
		return "P", true
	case "_Prohibited":
		return "F", true
	case "AND", "ˆ", "∧": // typesetting turns ^ into ˆ
		return "^", true
	case "OR":
		return "|", true
	case "XOR", "−", "–":
		return "-", true
	case "∗":
		return "*", true
	case "O", "P", "F", "true", "false", "conflict", "global", "relativized", "_/", "/_",
		"{", "}", "(", ")", "[", "]", ",", ";", "+", ".", "&", "*", "!", "^", "|", "-", "0", "1":
		return text, true
	}
	return "", false
}

func inName(r rune) bool {
	return r != 'ˆ' && (r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r))
}

func scan(source *syntax.Source) []token {
	var tokens []token
	for at := 0; at < len(source.Text); {
		rest := source.Text[at:]
		r, size := utf8.DecodeRuneInString(rest)
		place := func() syntax.Span { return syntax.Span{Source: source, Start: at, End: at + size} }
		switch {
		case unicode.IsSpace(r):
		case strings.HasPrefix(rest, "//"):
			size = strings.IndexAny(rest, "\r\n")
			if size < 0 {
				size = len(rest)
			}
		case strings.HasPrefix(rest, "/*"):
			inside, _, closed := strings.Cut(rest[2:], "*/")
			if !closed {
				panic(syntax.Errorf(place(), "this comment has no closing */"))
			}
			size = len(inside) + len("/**/")
		default:
			if strings.HasPrefix(rest, "_/") || strings.HasPrefix(rest, "/_") {
				size = 2
			} else if inName(r) {
				size = len(rest) - len(strings.TrimLeftFunc(rest, inName))
			}
			if mark, isMark := usualSpelling(rest[:size]); isMark {
				tokens = append(tokens, token{text: mark, span: place()})
			} else if unicode.IsLetter(r) {
				tokens = append(tokens, token{text: rest[:size], isName: true, span: place()})
			} else {
				panic(syntax.Errorf(place(), "%q has no meaning in RCL", rest[:size]))
			}
		}
		at += size
	}
	end := len(strings.TrimRightFunc(source.Text, unicode.IsSpace))
	return append(tokens, token{span: syntax.Span{Source: source, Start: end, End: end}})
}

package report

import (
	"strings"

	"github.com/clprove/clprove/syntax"
)

// A piece is a stretch of source text, with the class that colours it, or "".
type piece struct {
	Class syntax.Class
	Text  string
}

func highlight(code string) (pieces []piece) {
	plain := 0
	for lexeme := range syntax.Lexemes(code) {
		if lexeme.Class != syntax.NameClass && lexeme.Class != syntax.SymbolClass {
			pieces = append(pieces, piece{"", code[plain:lexeme.Start]}, piece{lexeme.Class, code[lexeme.Start:lexeme.End]})
			plain = lexeme.End
		}
	}
	return append(pieces, piece{"", code[plain:]})
}

// prose sets what a comment has between backquotes as code.
func prose(comment string) (pieces []piece) {
	parts := strings.Split(comment, "`")
	if len(parts)%2 == 0 {
		return []piece{{"", comment}}
	}
	for i, part := range parts {
		pieces = append(pieces, piece{[...]syntax.Class{"", syntax.NameClass}[i%2], part})
	}
	return pieces
}

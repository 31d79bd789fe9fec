package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// scan splits text into tokens, the last of which is tokEOF. It cannot fail:
// what is no token becomes tokIllegal, which the parser reports when it gets there.
func scan(text string) []token {
	tokens := make([]token, 0, len(text)/2+2)
	var open []int
	for at := 0; ; {
		start := skipSpace(text, at)
		kind, size := scanToken(text[start:])
		switch {
		case kind == tokLParen:
			open = append(open, len(tokens))
		case kind == tokRParen && len(open) > 0:
			tokens[open[len(open)-1]].partner = int32(len(tokens))
			open = open[:len(open)-1]
		}
		startsLine := at == 0 || hasLineBreak(text[at:start])
		at = start + size
		tokens = append(tokens, token{kind: kind, startsLine: startsLine, start: int32(start), end: int32(at)})
		if kind == tokEOF {
			return tokens
		}
	}
}

func hasLineBreak(text string) bool { return lineLength(text) < len(text) }

func lineLength(text string) int {
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' {
			return i
		}
	}
	return len(text)
}

// skipSpace returns the first offset from at that is in neither space nor a comment.
func skipSpace(text string, at int) int {
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == '/' {
			size = commentLength(text[at:])
		} else if !isSpace(r) {
			size = 0
		}
		if size == 0 {
			break
		}
		at += size
	}
	return at
}

// isSpace also takes the invisible spaces that come with pasted text.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// commentLength is the length of the whole comment that text starts with, or 0.
func commentLength(text string) int {
	if strings.HasPrefix(text, "//") {
		return lineLength(text)
	}
	if strings.HasPrefix(text, "/*") {
		if end := strings.Index(text[2:], "*/"); end >= 0 {
			return end + len("/**/")
		}
	}
	return 0
}

func scanToken(text string) (kind tokenKind, size int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case text == "":
		return tokEOF, 0
	case r == '_' || unicode.IsLetter(r):
		size = wordLength(text)
		return wordKind(text[:size]), size
	case isDigit(text[0]):
		if kind, size := scanTime(text); size > 0 {
			return kind, size
		}
		size = digits(text)
		if strings.HasPrefix(text[size:], ".") {
			fraction := digits(text[size+1:])
			if fraction == 0 {
				return tokIllegal, size + 1
			}
			size += 1 + fraction
		}
		return tokNumber, size
	case r == '"':
		return scanString(text)
	case strings.HasPrefix(text, "/*"):
		return tokIllegal, len(text)
	}
	if symbol, ok := longSymbol(text); ok {
		return symbol.kind, len(symbol.text)
	}
	return symbolKind(r), size
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func digits(text string) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// wordLength ends a word after a leading μ or ν, as in μZ, unless it goes on as a Greek word.
func wordLength(text string) int {
	if first, size := utf8.DecodeRuneInString(text); first == 'μ' || first == 'µ' || first == 'ν' {
		if second, _ := utf8.DecodeRuneInString(text[size:]); !unicode.Is(unicode.Greek, second) || !unicode.IsLower(second) {
			return size
		}
	}
	for i, r := range text {
		if !continuesWord(r) {
			return i
		}
	}
	return len(text)
}

func continuesWord(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || r == '\'' || isDigit(byte(r)) || unicode.IsLetter(r)
	}
	return unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) || isJoiner(r)
}

// isJoiner reports whether r is one of the two invisible characters in the spelling of Persian and Indic words.
func isJoiner(r rune) bool { return unicode.Is(unicode.Join_Control, r) }

func scanString(text string) (tokenKind, int) {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '"':
			return tokString, i + 1
		case '\n', '\r':
			return tokIllegal, i
		case '\\':
			if strings.HasPrefix(text[i+1:], `"`) || strings.HasPrefix(text[i+1:], `\`) {
				i++
			}
		}
	}
	return tokIllegal, len(text)
}

const notUTF8 = "this is not UTF-8 text; save the file as UTF-8"

// whyIllegal explains a tokIllegal.
func whyIllegal(text string) string {
	r, _ := utf8.DecodeRuneInString(text)
	switch {
	case r == '"':
		return `this string has no closing " on its line`
	case r == '/':
		return "this comment has no closing */"
	case isDigit(text[0]):
		return fmt.Sprintf("a decimal has digits on both sides of its point; write %s0", text)
	case r == unicode.ReplacementChar:
		return notUTF8
	case r == 0:
		return "a zero byte, as in UTF-16 without a byte-order mark; save the file as UTF-8"
	case unicode.Is(unicode.Quotation_Mark, r):
		return fmt.Sprintf(`unexpected %c; write a string between straight double quotes: "…"`, r)
	case unicode.Is(unicode.Sc, r):
		return fmt.Sprintf("unexpected character %#U; write an amount as a plain number, such as 1250.50", r)
	case unicode.Is(unicode.Dash, r):
		return fmt.Sprintf("unexpected dash %c; write a plain -", r)
	}
	return fmt.Sprintf("unexpected character %#U", r)
}

// IsName reports whether text can be written as a name, without quotes.
func IsName(text string) bool {
	kind, size := scanToken(text)
	return kind == tokName && size == len(text) && text != "_"
}

// IsReserved reports whether a user may not declare name.
func IsReserved(name string) bool {
	return wordKind(name) != tokName || name == "other" || name == "_" ||
		strings.HasPrefix(name, "O_") || strings.HasPrefix(name, "F_")
}

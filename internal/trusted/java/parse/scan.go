package parse

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	number
	quoted
	operator
	informal // (* … *)
)

type token struct {
	kind       tokenKind
	jml        bool // it stands in a JML comment
	text       string
	start, end int
}

// The operators, each before those that it begins with.
var (
	jmlOperators = strings.Fields("<=!=> <==> ==> <== <:= <: {| |}")
	operators    = strings.Fields(">>>= <<= >>= >>> ... .. -> :: ++ -- && || == != <= >= += -= *= /= %= &= |= ^= << >>" +
		" ( ) { } [ ] ; , . @ = < > ! ~ ? : + - * / & | ^ %")
)

func (p *parser) scan() {
	p.scanRange(0, len(p.text), false)
	p.tokens = append(p.tokens, token{start: len(p.text), end: len(p.text)})
}

// scanRange scans a file, or the inside of a JML comment.
func (p *parser) scanRange(at, limit int, jml bool) {
	for fresh := true; at < limit; {
		rest := p.text[at:limit]
		r, size := utf8.DecodeRuneInString(rest)
		kind, length := operator, 0
		switch {
		case unicode.IsSpace(r) || r == '\x1a':
			at, fresh = at+size, fresh || r == '\n' || r == '\r'
			continue
		case jml && r == '@' && (fresh || strings.Trim(rest, "@ \t") == ""):
			at++
			continue
		case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"):
			at = p.comment(at, limit, jml)
			continue
		case jml && strings.HasPrefix(rest, "(*") && strings.Contains(rest[2:], "*)"):
			kind, length = informal, strings.Index(rest[2:], "*)")+4
		case InName(r) && !unicode.IsDigit(r) || jml && r == '\\':
			kind, length = word, size+prefix(rest[size:], InName)
		case digit(rest, 0) || r == '.' && digit(rest, 1):
			kind, length = number, numberLength(rest)
		case r == '"' || r == '\'':
			kind, length = quoted, p.quotedLength(at, rest)
		default:
			begins := func(op string) bool { return strings.HasPrefix(rest, op) }
			if i := slices.IndexFunc(jmlOperators, begins); jml && i >= 0 {
				length = len(jmlOperators[i])
			} else if i := slices.IndexFunc(operators, begins); i >= 0 {
				length = len(operators[i])
			} else {
				fail(p.span(at, at+size), "%q cannot stand here", r)
			}
		}
		p.tokens = append(p.tokens, token{kind, jml, rest[:length], at, at + length})
		if kind == word {
			p.Words[rest[:length]] = true
		}
		if kind == word && jml {
			p.Words["@"+rest[:length]] = true
		}
		at, fresh = at+length, false
	}
}

// InName reports whether a character can be part of a name.
func InName(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' }

func digit(s string, i int) bool { return i < len(s) && '0' <= s[i] && s[i] <= '9' }

// prefix returns the length of the longest start of s whose characters all pass.
func prefix(s string, pass func(rune) bool) int { return len(s) - len(strings.TrimLeftFunc(s, pass)) }

// numberLength takes in a fraction and an exponent, but not the `..` of a range.
func numberLength(s string) int {
	exponent := "eE"
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X") {
		exponent = "pP"
	}
	for n := 0; ; n++ {
		n += prefix(s[n:], InName)
		point := strings.HasPrefix(s[n:], ".") && !strings.HasPrefix(s[n:], "..")
		if sign := digit(s, n+1) && (s[n] == '+' || s[n] == '-'); !point && !(sign && strings.Contains(exponent, s[n-1:n])) {
			return n
		}
	}
}

func (p *parser) quotedLength(at int, s string) int {
	quote := s[:1]
	if strings.HasPrefix(s, `"""`) {
		quote = s[:3]
	}
	for i := len(quote); i < len(s) && (s[i] != '\n' || len(quote) == 3); i++ {
		if s[i] == '\\' {
			i++
		} else if strings.HasPrefix(s[i:], quote) {
			return i + len(quote)
		}
	}
	fail(p.span(at, at+1), "this literal has no closing %s", quote)
	return 0
}

// Java reads these escapes before it looks for the end of a comment.
func hidesAnEnd(comment string) bool {
	return strings.Contains(comment, `\u`) && regexp.MustCompile(`(?i)\\u+00(0a|0d|2a|2f)`).MatchString(comment)
}

// comment passes a comment, and scans its inside if it is JML. Of the keys in //+KEY@ and //-KEY@, only ESC is defined.
func (p *parser) comment(at, limit int, nested bool) (next int) {
	inside := p.text[at+2 : limit]
	if p.text[at+1] == '/' {
		inside = inside[:prefix(inside, func(r rune) bool { return r != '\n' && r != '\r' })]
		next = at + 2 + len(inside)
	} else if before, _, closed := strings.Cut(inside, "*/"); closed {
		inside, next = before, at+4+len(before)
	} else {
		fail(p.span(at, at+2), "this comment has no closing */")
	}
	if hidesAnEnd(inside) {
		fail(p.span(at, at+2), "a Unicode escape may end this comment early; write the character itself")
	}
	keys, body, marked := strings.Cut(inside, "@")
	switch first := strings.TrimLeft(body, " \t@"); {
	case !marked:
	case strings.TrimSpace(keys) == "" && keys != "" || keys == "*":
		name := first[:prefix(first, InName)]
		if _, ok := behaviours[name]; !nested && first != body && (ok || clauseKinds[name] != Unsupported || name == "assert") {
			p.warn(p.span(at, at+3+len(keys)), "this comment is not JML, since a space or a * stands before its @")
		}
	case keys != "" && (keys[0] != '+' && keys[0] != '-' || strings.ContainsAny(keys, " \t\n")):
	case strings.Contains(keys+"-", "-ESC-") || strings.Contains(keys, "-ESC+") ||
		len(keys) > 1 && strings.Contains(keys, "+") && !slices.Contains(strings.FieldsFunc(keys, unicode.IsSymbol), "ESC"):
		p.warn(p.span(at, at+3+len(keys)), "this JML comment is for other tools, and is not read")
	default:
		p.scanRange(at+2+len(keys), at+2+len(inside), true)
	}
	return next
}

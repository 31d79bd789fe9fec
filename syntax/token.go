package syntax

import "strings"

// A tokenKind is a class of tokens. All spellings of an operator share one.
type tokenKind uint8

const (
	tokEOF tokenKind = iota
	tokIllegal
	tokName // also every keyword that is one only in its own place
	tokNumber
	tokString
	tokDate  // 2027-03-31, or 2027-03-31T14:30
	tokClock // 09:00

	tokLParen
	tokRParen
	tokLBracket
	tokRBracket
	tokLBrace
	tokRBrace
	tokLAngle // ⟨
	tokRAngle // ⟩
	tokComma
	tokColon
	tokDefine // :=
	tokDot
	tokSemicolon // ; ·
	tokQuestion
	tokHash
	tokAt
	tokDagger    // †
	tokTurnstile // |-
	tokModels    // |=
	tokAmp       // &, which joins actions as well as formulas
	tokBar       // |, likewise
	tokPlus
	tokMinus
	tokStar
	tokSlash
	tokCaret
	tokPercent
	tokEq
	tokNe
	tokLt
	tokLe
	tokGt
	tokGe
	tokIff
	tokImplies
	tokXor

	tokNot
	tokAnd
	tokOr
	tokUntil
	tokUnless
	tokAlways
	tokEventually
	tokNext
	tokForall
	tokExists
	tokMu
	tokNu
	tokTrue
	tokFalse
	tokIf
	tokThen
	tokElse
	tokAny
	tokNorm // O P F
)

type token struct {
	kind       tokenKind
	startsLine bool  // nothing but space and comments is before it on its line
	role       role  // set by the parser, for the formatter
	start, end int32 // byte offsets
	partner    int32 // of "(": the index of its ")", or 0
}

// wordKind tells the reserved words from names.
func wordKind(word string) tokenKind {
	switch word {
	case "not":
		return tokNot
	case "and":
		return tokAnd
	case "or":
		return tokOr
	case "until", "U":
		return tokUntil
	case "unless":
		return tokUnless
	case "always":
		return tokAlways
	case "eventually":
		return tokEventually
	case "next":
		return tokNext
	case "forall":
		return tokForall
	case "exists":
		return tokExists
	case "mu", "μ", "µ":
		return tokMu
	case "nu", "ν":
		return tokNu
	case "true":
		return tokTrue
	case "false":
		return tokFalse
	case "if":
		return tokIf
	case "then":
		return tokThen
	case "else":
		return tokElse
	case "any":
		return tokAny
	case "O", "P", "F":
		return tokNorm
	}
	return tokName
}

type spelling struct {
	text string
	kind tokenKind
}

// longSymbols are the operators of several characters, each before its own prefixes.
var longSymbols = [...]spelling{
	{"(+)", tokXor}, {"<=>", tokIff}, {"<->", tokIff}, {"=>", tokImplies}, {"->", tokImplies},
	{"<=", tokLe}, {">=", tokGe}, {"!=", tokNe}, {":=", tokDefine},
	{"|-", tokTurnstile}, {"|=", tokModels}, {"||", tokOr}, {"&&", tokAnd},
}

func longSymbol(text string) (spelling, bool) {
	if len(text) > 1 && strings.IndexByte("+=->|&", text[1]) >= 0 {
		for _, s := range longSymbols {
			if strings.HasPrefix(text, s.text) {
				return s, true
			}
		}
	}
	return spelling{}, false
}

// symbolKind classifies the operators of one character.
func symbolKind(r rune) tokenKind {
	switch r {
	case '(':
		return tokLParen
	case ')':
		return tokRParen
	case '[':
		return tokLBracket
	case ']':
		return tokRBracket
	case '{':
		return tokLBrace
	case '}':
		return tokRBrace
	case '⟨', '〈':
		return tokLAngle
	case '⟩', '〉':
		return tokRAngle
	case ',':
		return tokComma
	case ':':
		return tokColon
	case '.':
		return tokDot
	case ';', '·', '⋅':
		return tokSemicolon
	case '?':
		return tokQuestion
	case '@':
		return tokAt
	case '†':
		return tokDagger
	case '#':
		return tokHash
	case '⊢':
		return tokTurnstile
	case '⊨':
		return tokModels
	case '&':
		return tokAmp
	case '|':
		return tokBar
	case '+':
		return tokPlus
	case '-', '−':
		return tokMinus
	case '*', '∗':
		return tokStar
	case '/':
		return tokSlash
	case '^':
		return tokCaret
	case '%':
		return tokPercent
	case '=':
		return tokEq
	case '≠':
		return tokNe
	case '<':
		return tokLt
	case '≤':
		return tokLe
	case '>':
		return tokGt
	case '≥':
		return tokGe
	case '≡', '⇔', '↔':
		return tokIff
	case '⇒', '→':
		return tokImplies
	case '⊕':
		return tokXor
	case '!', '~', '¬':
		return tokNot
	case '∧':
		return tokAnd
	case '∨':
		return tokOr
	case '□':
		return tokAlways
	case '◇', '♦', '◊':
		return tokEventually
	case '○':
		return tokNext
	case '∀':
		return tokForall
	case '∃':
		return tokExists
	case '⊤':
		return tokTrue
	case '⊥':
		return tokFalse
	}
	return tokIllegal
}

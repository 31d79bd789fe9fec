package syntax

import (
	"iter"
	"slices"
	"strings"
)

// A Class is how a stretch of text is highlighted.
type Class string

// The classes.
const (
	NameClass    Class = "name"
	KeywordClass Class = "keyword"
	NormClass    Class = "norm"
	NumberClass  Class = "number"
	StringClass  Class = "string"
	SymbolClass  Class = "symbol"
	CommentClass Class = "comment"
)

// A Lexeme is a token or a comment, by its byte offsets.
type Lexeme struct {
	Class      Class
	Start, End int
}

// keywords are the words of the language, most of which are keywords only in their own place.
const keywords = `action assume axiom clause conflict const contract define enum exclusive fact function lambda lemma import model party
	refute satisfy semantics sort state tactic taclet theorem var
	by complies done ends for initially old on overrides refines violation where within div mod
	calendar zone workdays holidays roll power after every from to let separately since business
	always and any else eventually exists false forall if mu next not nu or then true unless until
	proof qed all as at backwards case orelse repeat try with assumes find replacewith requires sets
	system procedure machine component lifecycle automaton extends foreach signal timer link provided required
	triple when sends invariant ensures assignable decreases while return break assert weakly strongly fair
	observable promote protocol together keeping`

// Keywords lists the words that editors highlight and complete.
func Keywords() []string { return strings.Fields(keywords) }

// Lexemes splits any text, well formed or not, into all that is not space. It
// does not parse, so a name that is spelt as a keyword has that class.
func Lexemes(text string) iter.Seq[Lexeme] {
	return func(yield func(Lexeme) bool) {
		words := Keywords()
		for at := 0; at < len(text); {
			start := skipSpace(text, at)
			for ; at < start; at++ {
				if size := commentLength(text[at:]); size > 0 {
					if !yield(Lexeme{CommentClass, at, at + size}) {
						return
					}
					at += size - 1
				}
			}
			kind, size := scanToken(text[start:])
			at = start + size
			class := SymbolClass
			switch {
			case kind == tokEOF:
				return
			case kind == tokNorm:
				class = NormClass
			case kind == tokNumber || kind == tokDate || kind == tokClock:
				class = NumberClass
			case kind == tokString:
				class = StringClass
			case slices.Contains(words, text[start:at]):
				class = KeywordClass
			case kind == tokName:
				class = NameClass
			}
			if !yield(Lexeme{class, start, at}) {
				return
			}
		}
	}
}

// IsWord reports whether the lexeme could be a name.
func (l Lexeme) IsWord() bool { return l.Class == NameClass || l.Class == KeywordClass }

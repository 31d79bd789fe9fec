package prooffile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
)

// A scanner reads an entry line by line, and a line word by word. It gives up by panicking with a fault.
type scanner struct {
	entry  *Entry
	unread string // the lines after this one
	rest   string // of this line
	line   int
}

func newScanner(e *Entry) scanner {
	s := scanner{entry: e, unread: e.text, line: e.line - 1}
	s.nextLine()
	s.rest = ""
	return s
}

func (s *scanner) failf(format string, args ...any) {
	bailout.Errorf(format, args...)
}

// place, when deferred, puts an error at the present line, which where describes.
func (s *scanner) place(err *error, where func() string) {
	if *err != nil {
		*err = fmt.Errorf("%s: %s: %w", s.entry.placeOf(s.line), where(), *err)
	}
}

func (s *scanner) nextLine() {
	if s.rest != "" {
		s.expected("the end of the line")
	}
	if s.unread == "" {
		s.failf("the entry stops here without its `end`, so the file has been cut")
	}
	s.rest, s.unread, _ = strings.Cut(s.unread, "\n")
	s.line++
}

func (s *scanner) expected(what string) {
	if s.rest == "" {
		s.failf("expected %s, but the line ends", what)
	}
	s.failf("expected %s, not %.20q", what, s.rest)
}

// skip passes a word of n bytes, if a word ends there.
func (s *scanner) skip(n int) bool {
	switch {
	case n == len(s.rest):
		s.rest = ""
	case s.rest[n] == ' ':
		s.rest = s.rest[n+1:]
	default:
		return false
	}
	return true
}

func (s *scanner) accept(keyword string) bool {
	return strings.HasPrefix(s.rest, keyword) && s.skip(len(keyword))
}

// word reads a name, or a text in quotes.
func (s *scanner) word() (word string) {
	if s.rest == "" {
		s.expected("a word")
	}
	if s.rest[0] != '"' {
		word, s.rest, _ = strings.Cut(s.rest, " ")
		return word
	}
	quoted, err := strconv.QuotedPrefix(s.rest)
	if err == nil {
		word, err = strconv.Unquote(quoted)
	}
	if err != nil || !s.skip(len(quoted)) {
		s.expected("a text in quotes")
	}
	return word
}

// maxDigits keeps a number within an int.
const maxDigits = 9

// number reads a word that is prefix and digits, if that comes next.
func (s *scanner) number(prefix string) (n int, ok bool) {
	if !strings.HasPrefix(s.rest, prefix) {
		return 0, false
	}
	n, end := digitsAt(s.rest, len(prefix))
	return n, end > len(prefix) && s.skip(end)
}

// digitsAt returns the number that starts at an offset, and where it ends.
func digitsAt(text string, at int) (n, end int) {
	limit := min(len(text), at+maxDigits)
	for end = at; end < limit && text[end]-'0' <= 9; end++ {
		n = 10*n + int(text[end]-'0')
	}
	return n, end
}

func endsWord(text string, at int) bool { return at == len(text) || text[at] == ' ' }

// notes reads the lines that come before the tables.
func (s *scanner) notes() (notes Notes) {
	for {
		s.nextLine()
		switch {
		case s.accept("goal"):
			notes.Question = &Question{Goal: s.word(), Semantics: s.word(), With: s.word()}
		case notes.Question != nil && s.accept("source"):
			notes.Question.Sources = append(notes.Question.Sources, s.word())
		case s.accept("script"):
			notes.Script = s.word()
		case s.accept("met"):
			notes.Trace = append(notes.Trace, Met{s.word(), s.word()})
		case s.accept("given"):
			notes.Given = s.word()
		case s.accept("edition"):
			notes.Edition, _ = s.number("")
		case s.accept("vacuous"):
			notes.Vacuous = s.word()
		default:
			return notes
		}
	}
}

// Notes reads only the notes of an entry.
func (e *Entry) Notes() (notes Notes, err error) {
	s := newScanner(e)
	defer s.place(&err, func() string { return "before step 1" })
	defer bailout.Catch(&err)
	return s.notes(), nil
}

package syntax

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/clprove/clprove/internal/trusted/bailout"
)

const (
	// MaxErrors is how many errors one run lists: more would scroll the first, which matter most, away.
	MaxErrors = 50
	// windowRadius is how many characters of a long line are shown on each side of the caret.
	windowRadius = 60
)

// An Error is a message about a place in a source.
type Error struct {
	Span    Span
	Message string
}

// Errorf makes an [Error] at a place.
func Errorf(at Span, format string, args ...any) *Error {
	return &Error{at, fmt.Sprintf(format, args...)}
}

// Error returns "file:line:column: message", then the source line and a caret.
func (e *Error) Error() string {
	if e.Span.Source == nil {
		return Printable(e.Message)
	}
	source := e.Span.Source
	number, _ := source.Position(e.Span.Start)
	line := source.Line(number)
	caret := min(e.Span.Start, line.End)
	before := []rune(Printable(source.Text[line.Start:caret]))
	after := []rune(Printable(source.Text[caret:line.End]))
	if len(before)+len(after) > 2*windowRadius {
		if len(before) > windowRadius {
			before = append([]rune("…"), before[len(before)-windowRadius:]...)
		}
		if len(after) > windowRadius {
			after = append(after[:windowRadius], '…')
		}
	}
	return fmt.Sprintf("%s\n  %s%s\n  %s^", Printable(e.Span.Location()+": "+e.Message),
		string(before), string(after), strings.Repeat(" ", columns(before)))
}

// Printable replaces whatever a terminal would obey rather than show.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsGraphic(r) && !isJoiner(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// columns is how many terminal cells the text takes.
func columns(text []rune) int {
	cells := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			cells += 2
		case !unicode.Is(unicode.Mn, r):
			cells++
		}
	}
	return cells
}

// An ErrorList is the errors of one run, in the order they were found.
type ErrorList []*Error

// Error lists the first [MaxErrors] errors.
func (list ErrorList) Error() string {
	var texts []string
	for _, e := range list[:min(len(list), MaxErrors)] {
		texts = append(texts, e.Error())
	}
	if len(list) > MaxErrors {
		texts = append(texts, "too many errors; the rest are not shown")
	}
	return strings.Join(texts, "\n")
}

// Unwrap lets errors.As find the first [Error].
func (list ErrorList) Unwrap() []error {
	errs := make([]error, len(list))
	for i, e := range list {
		errs[i] = e
	}
	return errs
}

// Err returns the list as an error, or nil if it is empty.
func (list ErrorList) Err() error {
	if len(list) == 0 {
		return nil
	}
	return list
}

// Catch runs f and returns the [Error] that it panicked with, if any. A recursive
// descent gives up on one declaration that way; any other panic passes through.
func Catch(f func()) (err *Error) {
	defer bailout.CatchValue(&err)
	f()
	return nil
}

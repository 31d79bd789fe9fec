// Package render prints the result values of the engines: as text for people,
// and as JSON and other formats for programs.
package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fatih/color"
	"golang.org/x/term"

	"github.com/clprove/clprove/syntax"
)

// A Style marks up text for a terminal. The zero Style leaves text as it is.
type Style struct{ coloured bool }

// StyleFor returns a style that has colour only if w is a terminal and the user has not declined it.
func StyleFor(w io.Writer) Style {
	return Style{IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Good marks what holds.
func (s Style) Good(text string) string { return s.paint(text, color.FgGreen) }

// Bad marks what fails.
func (s Style) Bad(text string) string { return s.paint(text, color.FgRed) }

// Doubt marks a warning, or what is undecided.
func (s Style) Doubt(text string) string { return s.paint(text, color.FgYellow) }

// Strong marks a name or a heading.
func (s Style) Strong(text string) string { return s.paint(text, color.Bold) }

// Faint marks an aside.
func (s Style) Faint(text string) string { return s.paint(text, color.Faint) }

func (s Style) paint(text string, attribute color.Attribute) string {
	if !s.coloured {
		return text
	}
	paint := color.New(attribute)
	paint.EnableColor()
	return paint.Sprint(text)
}

// JSON writes a value as one line of JSON.
func JSON[T any](w io.Writer, value T) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // formulas are full of <, > and &
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(inertJSON(text.Bytes()))
	return err
}

// obeyed reports whether a terminal would act on r rather than show it.
func obeyed(r rune) bool {
	const lastMark = '\u200f' // the marks of direction, unlike the overrides after them, belong in Arabic and Hebrew text
	return unicode.IsControl(r) || r > lastMark && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// inertJSON escapes what the encoder leaves of that. It can only be inside a string.
func inertJSON(text []byte) []byte {
	var inert []byte
	for {
		at := bytes.IndexFunc(text, func(r rune) bool { return r > '~' && obeyed(r) })
		if at < 0 && inert == nil {
			return text
		} else if at < 0 {
			return append(inert, text...)
		}
		r, size := utf8.DecodeRune(text[at:])
		inert = fmt.Appendf(append(inert, text[:at]...), `\u%04x`, r)
		text = text[at+size:]
	}
}

// Lines writes a text of several lines, less whatever a terminal would obey.
func Lines(w io.Writer, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(w, syntax.Printable(strings.TrimSuffix(line, "\n")))
	}
}

// Count returns "1 step" or "2 steps".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Package render prints the result values of the engines: as text for people,
// and as JSON and other formats for programs.
package render

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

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
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false) // formulas are full of <, > and &
	return encoder.Encode(value)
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

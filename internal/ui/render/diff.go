package render

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/clprove/clprove/syntax"
)

// diffContext is how many unchanged lines stand on each side of a change, as in diff -u.
const diffContext = 3

// A diffLine is a line with its sign, and how many lines of each text come before it.
type diffLine struct {
	sign          byte
	text          string
	before, after int
}

// Diff returns the unified diff of two texts, or "" if they are the same.
func (s Style) Diff(oldName, newName, before, after string) string {
	if before == after {
		return ""
	}
	var out strings.Builder
	out.WriteString(s.Strong("--- "+syntax.Printable(oldName)) + "\n" + s.Strong("+++ "+syntax.Printable(newName)) + "\n")
	for lines := diffLines(before, after); ; {
		first := slices.IndexFunc(lines, func(l diffLine) bool { return l.sign != ' ' })
		if first < 0 {
			return out.String()
		}
		last := first
		for i := first; i < len(lines) && i <= last+2*diffContext+1; i++ {
			if lines[i].sign != ' ' {
				last = i
			}
		}
		end := min(last+diffContext+1, len(lines))
		s.hunk(&out, lines[max(first-diffContext, 0):end])
		lines = lines[end:]
	}
}

func diffLines(before, after string) []diffLine {
	differ := diffmatchpatch.New()
	a, b, texts := differ.DiffLinesToRunes(before, after)
	var lines []diffLine
	var line diffLine
	for _, run := range differ.DiffCharsToLines(differ.DiffMainRunes(a, b, false), texts) {
		line.sign = "- +"[run.Type-diffmatchpatch.DiffDelete]
		for line.text = range strings.Lines(run.Text) {
			lines = append(lines, line)
			line = line.next()
		}
	}
	return lines
}

// next returns l with itself counted.
func (l diffLine) next() diffLine {
	if l.sign != '+' {
		l.before++
	}
	if l.sign != '-' {
		l.after++
	}
	return l
}

// Harmless replaces what a terminal would obey, but for tabs and the ends of lines. Unlike
// syntax.Printable it keeps each kind of space, which may be all that two lines differ in.
func Harmless(text string) string {
	var out strings.Builder
	for i, r := range text {
		if obeyed(r) && r != '\t' && r != '\n' && !strings.HasPrefix(text[i:], "\r\n") {
			r = unicode.ReplacementChar
		}
		out.WriteRune(r)
	}
	return out.String()
}

func (s Style) hunk(out *strings.Builder, lines []diffLine) {
	// An empty range names the line before it.
	extent := func(from, to int) string { return fmt.Sprintf("%d,%d", min(from+1, to), to-from) }
	start, end := lines[0], lines[len(lines)-1].next()
	out.WriteString(s.Faint("@@ -"+extent(start.before, end.before)+" +"+extent(start.after, end.after)+" @@") + "\n")
	for _, line := range lines {
		text, ended := strings.CutSuffix(string(line.sign)+Harmless(line.text), "\n")
		switch line.sign {
		case '-':
			text = s.Bad(text)
		case '+':
			text = s.Good(text)
		}
		out.WriteString(text + "\n")
		if !ended {
			out.WriteString("\\ No newline at end of file\n")
		}
	}
}

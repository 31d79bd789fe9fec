package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"github.com/clprove/clprove/syntax"
)

// A buffer is a text twice over: as the editor holds it, which is what
// positions count, and normalised, which is what spans count. Their lines correspond.
type buffer struct {
	uri         string
	raw, source *syntax.Source
}

func newBuffer(uri, text string) *buffer {
	return &buffer{uri, &syntax.Source{Text: text}, syntax.NewSource(pathOf(uri), text)}
}

// edit returns the text after a change.
func edit(raw *syntax.Source, c change) *syntax.Source {
	if c.Range == nil {
		return &syntax.Source{Text: c.Text}
	}
	start := rawOffset(raw, c.Range.Start)
	return &syntax.Source{Text: raw.Text[:start] + c.Text + raw.Text[max(start, rawOffset(raw, c.Range.End)):]}
}

// rawOffset takes a position past the end of its line, or of the text, for that end.
func rawOffset(raw *syntax.Source, p position) int {
	line, left := raw.Line(min(max(p.Line, 0), len(raw.Text))+1), p.Character
	for i, r := range line.Excerpt() {
		left -= utf16.RuneLen(r)
		if left < 0 {
			return line.Start + i
		}
	}
	return line.End
}

// offset returns the place of a position in the normalised text.
func (b *buffer) offset(p position) int {
	at := rawOffset(b.raw, p)
	number, _ := b.raw.Position(at)
	line := b.source.Line(number)
	return min(line.Start+len(norm.NFC.String(b.raw.Text[b.raw.Line(number).Start:at])), line.End)
}

// position is the inverse of offset.
func (b *buffer) position(offset int) position {
	number, _ := b.source.Position(offset)
	p, rest := position{Line: number - 1}, b.raw.Line(number).Excerpt()
	for left := offset - b.source.Line(number).Start; left > 0 && rest != ""; {
		segment := rest[:norm.NFC.NextBoundaryInString(rest, true)]
		for _, r := range segment {
			p.Character += utf16.RuneLen(r)
		}
		left, rest = left-len(norm.NFC.String(segment)), rest[len(segment):]
	}
	return p
}

func (b *buffer) rangeOf(s syntax.Span) textRange {
	return textRange{b.position(s.Start), b.position(s.End)}
}

// pathOf returns the absolute path that a URI names. A buffer that has no file gets one in the working directory.
func pathOf(uri string) string {
	path := url.PathEscape(uri)
	if u, err := url.Parse(uri); err == nil && u.Scheme == "file" {
		path = u.Path
		if u.Host != "" && u.Host != "localhost" {
			path = "//" + u.Host + path
		} else if drive := filepath.VolumeName(strings.TrimPrefix(path, "/")); drive != "" {
			path = path[1:]
		}
	}
	if absolute, err := filepath.Abs(filepath.FromSlash(path)); err == nil {
		return absolute
	}
	return path
}

func uriOf(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// covers reports whether a cursor is on a span, or just after it.
func covers(s syntax.Span, offset int) bool { return s.Start <= offset && offset <= s.End }

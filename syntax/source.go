// Package syntax turns the text of a .cl file into a tree, and a tree back into text.
//
// It knows nothing of what names mean. Every node carries the [Span] it came
// from, and every [Error] shows its place, the source line and a caret.
package syntax

import (
	"fmt"
	"io"
	"os"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// MaxFileSize bounds a source text, in bytes. A tree takes about fifty times the
// memory of its text; the largest contracts and goals in use are under 1 MiB.
const MaxFileSize = 16 << 20

// NewReader decodes text as people save it: UTF-8, or UTF-16 with a byte-order
// mark. It yields UTF-8 in normal form C, with U+FFFD for bytes that are neither.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, transform.Chain(unicode.BOMOverride(unicode.UTF8.NewDecoder()), norm.NFC))
}

// Plain returns a text as it is compared with others: in normal form C, and with a
// space for each no-break space. Texts that look alike are then the same value.
func Plain(text string) string {
	if strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) < 0 {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r == '\u00a0' || r == '\u2007' || r == '\u202f' {
			return ' '
		}
		return r
	}, norm.NFC.String(text))
}

// A Source is a decoded text with the name that messages call it by.
type Source struct {
	Name string
	Text string
	// LinesBefore counts the lines of the file that precede Text, where that is only a part of it.
	LinesBefore int

	indexLines sync.Once
	lineStarts []int
}

// NewSource wraps text that is already UTF-8, such as a command-line argument or an editor's buffer.
func NewSource(name, text string) *Source {
	return &Source{Name: name, Text: norm.NFC.String(text)}
}

// ReadSource decodes all of r, or refuses it once it passes [MaxFileSize].
func ReadSource(name string, r io.Reader) (*Source, error) { return readSource(name, r, 0) }

func readSource(name string, r io.Reader, likelySize int64) (*Source, error) {
	var text strings.Builder
	text.Grow(int(min(likelySize, MaxFileSize)))
	if _, err := io.CopyBuffer(&text, io.LimitReader(NewReader(r), MaxFileSize+1), make([]byte, 4096)); err != nil {
		return nil, err
	}
	if text.Len() > MaxFileSize {
		return nil, fmt.Errorf("%s: %s", name, tooLarge())
	}
	return &Source{Name: name, Text: text.String()}, nil
}

func tooLarge() string {
	return fmt.Sprintf("the text is larger than the limit of %d MiB; split it into files that import each other", MaxFileSize>>20)
}

// ReadFile reads and decodes the file at path.
func ReadFile(path string) (*Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return readSource(path, file, info.Size())
}

// Position gives the line and the column, in characters, of a byte offset. Both count from 1.
func (s *Source) Position(offset int) (line, column int) {
	starts := s.lines()
	line = sort.SearchInts(starts, offset+1)
	return line, utf8.RuneCountInString(s.Text[starts[line-1]:offset]) + 1
}

// Line gives the bytes that make up a line, without its ending. Lines count from 1.
func (s *Source) Line(line int) Span {
	starts := s.lines()
	if line > len(starts) {
		return Span{s, len(s.Text), len(s.Text)}
	}
	start, end := starts[line-1], len(s.Text)
	if line < len(starts) {
		end = starts[line]
	}
	return Span{s, start, start + len(strings.TrimRight(s.Text[start:end], "\r\n"))}
}

func (s *Source) lines() []int {
	s.indexLines.Do(func() {
		s.lineStarts = []int{0}
		for i := range len(s.Text) {
			if c := s.Text[i]; c == '\n' || c == '\r' && !strings.HasPrefix(s.Text[i+1:], "\n") {
				s.lineStarts = append(s.lineStarts, i+1)
			}
		}
	})
	return s.lineStarts
}

// A Span is a stretch of a source, in bytes. The zero Span is no place.
type Span struct {
	Source     *Source
	Start, End int
}

// Place returns s, so that a node which embeds a Span is a [Decl].
func (s Span) Place() Span { return s }

// Excerpt returns the text that s covers.
func (s Span) Excerpt() string {
	if s.Source == nil {
		return ""
	}
	return s.Source.Text[s.Start:s.End]
}

// Location returns "file:line:column", or "" for no place.
func (s Span) Location() string {
	if s.Source == nil {
		return ""
	}
	line, column := s.Source.Position(s.Start)
	return fmt.Sprintf("%s:%d:%d", s.Source.Name, s.Source.LinesBefore+line, column)
}

// Package prooffile reads and writes saved proofs and models, in the format of
// docs/proofs/proof-format.md.
//
// It is not trusted. What it reads is only evidence: the claim comes from
// elsewhere, and the kernel or the evaluator decides whether the evidence fits it.
package prooffile

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

const (
	// Extension ends the name of a file of saved proofs.
	Extension = ".clproof"
	// MaxSize bounds a file, in bytes. That is some twenty million steps, which
	// take several times as much memory once they are read.
	MaxSize = 1 << 30

	readSize = 64 << 10

	header      = "clproof 2"
	entryPrefix = "claim "
)

// An Entry is the text that is saved for one claim. It stands on its own.
type Entry struct {
	Name string
	text string // from the word "claim" to the checksum
	path string // of the file that it was read from, if any
	line int    // where it starts in that file
}

// Place returns the file and the line at which the entry starts, as a message gives them.
func (e *Entry) Place() string { return e.placeOf(e.line) }

func (e *Entry) placeOf(line int) string { return fmt.Sprintf("%s:%d:1", e.path, line) }

// ReadFile returns the entries of the file at path.
func ReadFile(path string) ([]*Entry, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tooLarge := fmt.Errorf("%s: the file is larger than the limit of %d MiB", path, MaxSize>>20)
	var text strings.Builder
	if info, err := file.Stat(); err == nil {
		if info.Size() > MaxSize {
			return nil, tooLarge
		}
		text.Grow(int(info.Size()))
	}
	// Bytes that are not UTF-8 need no mending here, since they match no word.
	decoded := transform.NewReader(bufio.NewReaderSize(file, min(text.Cap(), readSize)), unicode.BOMOverride(transform.Nop))
	if _, err := io.Copy(&text, io.LimitReader(decoded, MaxSize+1)); err != nil {
		return nil, err
	}
	if text.Len() > MaxSize {
		return nil, tooLarge
	}
	return Parse(path, norm.NFC.String(text.String()))
}

// Parse splits the text of a file into its entries, without reading them yet.
func Parse(path, text string) ([]*Entry, error) {
	first, rest, _ := strings.Cut(plainLines(text), "\n")
	if first != header {
		if version, ok := strings.CutPrefix(first, "clproof "); ok {
			return nil, fmt.Errorf("%s:1:1: the format has version %.20q, and this clprove reads only `%s`", path, version, header)
		}
		return nil, fmt.Errorf("%s:1:1: this is not a file of saved proofs, which starts `%s`", path, header)
	}
	var entries []*Entry
	seen := map[string]bool{}
	for line := 2; rest != ""; {
		if rest[0] == '\n' {
			rest, line = rest[1:], line+1
			continue
		}
		e := &Entry{path: path, line: line}
		title, _, _ := strings.Cut(rest, "\n")
		name, ok := strings.CutPrefix(title, entryPrefix)
		if !ok {
			return nil, fmt.Errorf("%s: expected `claim NAME`", e.Place())
		}
		if seen[name] {
			return nil, fmt.Errorf("%s: there is a second entry for %s", e.Place(), name)
		}
		length := strings.Index(rest, "\n"+entryPrefix) + 1
		if length == 0 {
			length = len(rest)
		}
		e.Name, e.text = name, rest[:length]
		rest, line = rest[length:], line+strings.Count(e.text, "\n")
		e.text = strings.TrimRight(e.text, "\n")
		entries = append(entries, e)
		seen[name] = true
	}
	return entries, nil
}

// plainLines undoes what editors and version control do to the ends of lines, which is no edit.
func plainLines(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	var plain strings.Builder
	copied, start := 0, 0
	for line := range strings.SplitSeq(text, "\n") {
		if kept := len(strings.TrimRight(line, " \t")); kept < len(line) {
			plain.WriteString(text[copied : start+kept])
			copied = start + len(line)
		}
		start += len(line) + 1
	}
	return plain.String() + text[copied:]
}

// Format returns the text of a file with these entries.
func Format(entries []*Entry) []byte {
	size := len(header) + 1
	for _, e := range entries {
		size += len(e.text) + 2
	}
	text := append(make([]byte, 0, size), header+"\n"...)
	for _, e := range entries {
		text = append(append(append(text, '\n'), e.text...), '\n')
	}
	return text
}

// Same reports whether two lists of entries would make the same file.
func Same(a, b []*Entry) bool {
	return slices.EqualFunc(a, b, func(x, y *Entry) bool { return x.text == y.text })
}

// Intact returns an error if the entry is not as it was written. Ask the kernel
// first: it can name the step, and this catches the edits that stay valid.
func (e *Entry) Intact() error {
	body := e.text[:strings.LastIndexByte(e.text, '\n')+1]
	if e.text[len(body):] != endLine(body) {
		return fmt.Errorf("%s: %w", e.placeOf(e.line+strings.Count(body, "\n")), errEdited)
	}
	return nil
}

var errEdited = errors.New("the steps above do not have the checksum that ends them, so the entry has been cut or edited")

func endLine(body string) string { return "end " + Checksum(body) }

// Checksum returns a short mark of a text. It shows up accidents, and is no defence against forgery.
func Checksum(text string) string {
	sum := crc32.NewIEEE()
	io.Copy(sum, io.LimitReader(strings.NewReader(text), int64(len(text)))) // in pieces, so as not to copy all of it
	return fmt.Sprintf("%08x", sum.Sum32())
}

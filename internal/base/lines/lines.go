// Package lines decodes text that is read a line at a time: logs, models and the REPL's input.
package lines

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader decodes UTF-16 with a byte-order mark, drops that of UTF-8, and ends
// each line in LF. It holds nothing back, so a line can be read as soon as it
// ends. It therefore leaves normal form, and bytes that are not UTF-8, to its caller.
func NewReader(r io.Reader) io.Reader {
	return WithLineFeeds(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
}

// WithLineFeeds is [NewReader] for a text without a byte-order mark, which need not be copied.
func WithLineFeeds(r io.Reader) io.Reader { return &lineFeeds{input: r} }

// lineFeeds turns CRLF, and a CR alone, into LF. It does not wait to see what follows a CR.
type lineFeeds struct {
	input   io.Reader
	afterCR bool
}

func (l *lineFeeds) Read(buffer []byte) (int, error) {
	n, err := l.input.Read(buffer)
	if !l.afterCR && bytes.IndexByte(buffer[:n], '\r') < 0 {
		return n, err
	}
	kept := buffer[:0]
	for _, c := range buffer[:n] {
		if c == '\r' {
			kept = append(kept, '\n')
		} else if c != '\n' || !l.afterCR {
			kept = append(kept, c)
		}
		l.afterCR = c == '\r'
	}
	return len(kept), err
}

package logs

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

// A program writes the same keys line after line. So once the parser has read a
// line, another of its shape needs only its values found, which is several times as fast.

const (
	maxShapes   = 8
	maxAttempts = 64 // to learn one
)

// A shape is a valid JSON object with holes where its values were.
type shape struct {
	holes []hole
	end   string
}

type hole struct {
	before string // with the opening quote of a string
	form   form
	key    *key
	listed bool
}

// shapeOf returns the shape of a line, given the cells that the parser found in it, or nil.
func shapeOf(line []byte, cells []cell) *shape {
	s, start := new(shape), 0
	for i := 0; i < len(line); {
		from, end, kind := i, i+1, noValue
		switch c := line[i]; {
		case c == '"':
			for ; line[end] != '"'; end++ {
				if line[end] == '\\' {
					end++
				}
			}
			if from, i = i+1, end+1; bytes.TrimSpace(line[i:])[0] != ':' {
				kind = loose
			}
		case c == '-' || c-'0' <= 9, c == 't' || c == 'f':
			end = i + bytes.IndexAny(line[i:], ",]} \t\r\n")
			if i, kind = end, number; c == 't' || c == 'f' {
				kind = truth
			}
		default:
			i++
		}
		if kind == noValue {
			continue
		} else if len(s.holes) == len(cells) || cells[len(s.holes)].form != kind || len(cells[len(s.holes)].text) == 0 {
			return nil
		}
		c := cells[len(s.holes)]
		s.holes, start = append(s.holes, hole{string(line[start:from]), kind, c.key, c.element}), end
	}
	if s.end = string(line[start:]); len(s.holes) != len(cells) {
		return nil
	}
	return s
}

// learn parses all of a line, and keeps its shape if that gives the same cells.
func (j *jsonLines) learn(line []byte) error {
	defer func(skim *key) { j.skim = skim }(j.skim)
	j.skim = nil
	if err := j.parse(line); err != nil {
		return err
	}
	parsed := j.cells
	if s := shapeOf(line, parsed); s != nil {
		j.cells, j.escaped = nil, nil
		if j.match(s, line) && slices.EqualFunc(parsed, j.cells, func(a, b cell) bool { return bytes.Equal(a.text, b.text) }) {
			j.shapes = append(j.shapes, s)
		}
	}
	j.cells = parsed
	return nil
}

// matchAny gives the row the cells of a line that has a known shape.
func (j *jsonLines) matchAny(line []byte) bool {
	for i, s := range j.shapes {
		if j.match(s, line) {
			j.shapes[0], j.shapes[i] = s, j.shapes[0]
			return true
		}
		j.cells = j.cells[:0]
	}
	return false
}

// match takes only plain values, and leaves all else to the parser.
func (j *jsonLines) match(s *shape, line []byte) bool {
	j.escaped = j.escaped[:0]
	rest := line
	for i := range s.holes {
		h := &s.holes[i]
		if len(rest) < len(h.before) || string(rest[:len(h.before)]) != h.before {
			return false
		}
		var text []byte
		switch rest = rest[len(h.before):]; h.form {
		case loose:
			text, rest = j.plainString(rest)
		case number:
			text, rest = plainNumber(rest)
		default:
			for _, word := range [...]string{"true", "false"} {
				if text == nil && bytes.HasPrefix(rest, []byte(word)) {
					text, rest = rest[:len(word)], rest[len(word):]
				}
			}
		}
		if len(text) == 0 {
			return false
		}
		j.add(h.key, field{text, h.form}, h.listed)
		if h.key == j.skim && len(rest) > 0 {
			j.timePrefix = append(j.timePrefix[:0], line[:len(line)-len(rest)+1]...)
			return true
		}
	}
	return string(rest) == s.end
}

// special marks the bytes of a JSON string that need a second look.
var special = func() (marks [256]bool) {
	for c := range marks {
		marks[c] = c < ' ' || c == '"' || c == '\\' || c >= utf8.RuneSelf
	}
	return marks
}()

// plainString splits a text before its closing quote. It returns nothing for escapes other than \", \\ and \/.
func (j *jsonLines) plainString(text []byte) (value, rest []byte) {
	start, from, ascii := len(j.escaped), 0, true
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case !special[c]:
		case c == '"':
			if value = text[:i]; from > 0 {
				j.escaped = append(j.escaped, text[from:i]...)
				value = j.escaped[start:]
			}
			if !ascii && !utf8.Valid(value) {
				return nil, nil
			}
			return trim(value), text[i:]
		case c >= utf8.RuneSelf:
			ascii = false
		case c == '\\' && i+1 < len(text) && strings.IndexByte(`"\/`, text[i+1]) >= 0:
			j.escaped = append(j.escaped, text[from:i]...)
			i++
			from = i
		default:
			return nil, nil
		}
	}
	return nil, nil
}

// plainNumber splits a text after a JSON number that has no exponent.
func plainNumber(text []byte) (value, rest []byte) {
	digits := func(i int) int {
		for i < len(text) && text[i]-'0' <= 9 {
			i++
		}
		return i
	}
	start := 0
	if len(text) > 0 && text[0] == '-' {
		start = 1
	}
	end := digits(start)
	if end == start || text[start] == '0' && end > start+1 {
		return nil, nil
	}
	if end+1 < len(text) && text[end] == '.' && text[end+1]-'0' <= 9 {
		end = digits(end + 1)
	}
	return text[:end], text[end:]
}

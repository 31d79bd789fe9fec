package logs

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/go-faster/jx"
)

// maxNesting is how deep objects are looked into. What lies deeper is only checked.
const maxNesting = 16

// jsonObjects makes a row of a JSON object. A nested key is joined to its parents by points.
type jsonObjects struct {
	*reader
	decoder jx.Decoder
	object  []byte
	escaped []byte // the strings of the object
}

func (j *jsonObjects) written() string { return string(j.object) }

// errSkimmed ends the parsing of an object whose time is known.
var errSkimmed = errors.New("the rest is not wanted")

func (j *jsonObjects) parse(object []byte) error {
	j.object, j.escaped = object, j.escaped[:0]
	j.decoder.ResetBytes(object)
	err := j.members(&j.root, "", 0)
	if err == errSkimmed {
		return nil
	} else if _, ours := err.(*mistake); ours {
		return err
	} else if err != nil || j.decoder.Skip() != io.EOF {
		return malformed(object)
	}
	return checkEncoding(object)
}

func (j *jsonObjects) members(parent *key, joint string, depth int) error {
	members, err := j.decoder.ObjIter()
	if err != nil {
		return err
	}
	for members.Next() {
		k := j.within(parent, joint, members.Key())
		if err := j.member(k, false, depth); err != nil {
			return err
		} else if k == j.skim {
			return errSkimmed
		}
	}
	return members.Err()
}

// member adds the cells of the value that comes next.
func (j *jsonObjects) member(k *key, element bool, depth int) (err error) {
	f, kind := field{form: noValue}, j.decoder.Next()
	switch {
	case k.facts && kind != jx.Object && kind != jx.Null:
		return mistakef([]byte(k.name), `"facts" must be an object, such as {"traffic": 120}`)
	case kind == jx.String:
		start := len(j.escaped)
		j.escaped, err = j.decoder.StrAppend(j.escaped)
		f = field{bytes.TrimSpace(j.escaped[start:]), loose}
	case kind == jx.Null:
		f, err = field{}, j.decoder.Null()
	case kind == jx.Object && !element && depth < maxNesting && k.action == 0 && k.fact == nil:
		return j.members(k, ".", depth+1)
	case kind == jx.Array && !element && k.fact == nil:
		return j.elements(k, depth)
	default:
		if f.text, err = j.decoder.Raw(); kind == jx.Number {
			f.form = number
		} else if kind == jx.Bool {
			f.form = truth
		}
		f.text = bytes.TrimSpace(f.text)
	}
	if len(f.text) > 0 || k.action > 0 || kind == jx.String && (element || k.isArgument() && k.fact == nil) {
		j.add(k, f, element)
	}
	return err
}

func (j *jsonObjects) elements(k *key, depth int) error {
	elements, err := j.decoder.ArrIter()
	if err != nil {
		return err
	}
	start := len(j.cells)
	for elements.Next() {
		if err := j.member(k, true, depth); err != nil {
			return err
		}
	}
	if len(j.cells) > start {
		j.cells[start].element = false // so that a second list under the key is seen
	} else if k.action > 0 {
		j.add(k, field{}, false)
	}
	return elements.Err()
}

// malformed says what is wrong with a text that is not a JSON object.
func malformed(text []byte) error {
	if err := checkEncoding(text); err != nil {
		return err
	}
	if text[0] != '{' {
		return mistakef(nil, `each entry must be one JSON object, such as {"done": ["pay(20)"]}`)
	}
	var object map[string]json.RawMessage
	wrong, placed := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &object))
	if !placed {
		return mistakef(nil, "this entry is nested too deeply")
	}
	rest, cause := text[wrong.Offset-1:], wrong.Error()
	switch {
	case bytes.HasPrefix(rest, []byte("\u00a0")):
		cause = "it has a no-break space; use a plain one"
	case bytes.HasPrefix(rest, []byte("“")) || bytes.HasPrefix(rest, []byte("”")):
		cause = "it has a curly quote; use a straight one"
	}
	return mistakef(rest, "this line is not valid JSON: %s", cause)
}

// jsonLines reads a log that has one JSON object on each line.
type jsonLines struct {
	jsonObjects
	lines *lineReader

	shapes     []*shape
	attempts   int
	timePrefix []byte // of the last line that was skimmed, up to and beyond its time
}

func (j *jsonLines) String() string { return "JSON Lines" }

func (j *jsonLines) next() error {
	for {
		line, err := j.lines.next()
		if j.entry.Line, j.object = j.lines.number, nil; err != nil {
			return err
		}
		if len(j.timePrefix) > 0 && bytes.HasPrefix(line, j.timePrefix) {
			continue
		}
		if line = trim(line); len(line) == 0 || line[0] != '{' && isRemark(line) {
			continue
		}
		if j.object, j.timePrefix = line, j.timePrefix[:0]; j.matchAny(line) {
			return nil
		}
		if j.attempts++; j.attempts <= maxAttempts && len(j.shapes) < maxShapes {
			return j.learn(line)
		}
		return j.parse(line)
	}
}

// A jsonStream decodes the values of a JSON text one by one, and knows their lines.
type jsonStream struct {
	*json.Decoder
	limit  bounded
	unread bytes.Buffer // what the decoder has been given, from offset on
	offset int64
	line   int
}

func newJSONStream(text io.Reader, before int) *jsonStream {
	s := &jsonStream{limit: bounded{input: text}, line: before + 1}
	s.Decoder = json.NewDecoder(io.TeeReader(&s.limit, &s.unread))
	return s
}

// value returns the next value, and the line on which it starts.
func (s *jsonStream) value() (raw json.RawMessage, line int, err error) {
	s.limit.used = 0
	err = s.Decode(&raw)
	s.line += bytes.Count(s.unread.Next(int(s.InputOffset()-s.offset)), []byte("\n"))
	s.offset = s.InputOffset()
	return raw, s.line - bytes.Count(raw, []byte("\n")), invalidJSON(err)
}

// delimiter reads a bracket, or a key.
func (s *jsonStream) delimiter() (json.Token, error) {
	token, err := s.Token()
	if err == io.EOF {
		err = io.ErrUnexpectedEOF
	}
	return token, invalidJSON(err)
}

// end reads the last bracket of the text.
func (s *jsonStream) end() error {
	if _, err := s.delimiter(); err != nil {
		return err
	} else if _, err := s.Token(); err != io.EOF {
		return mistakef(nil, "there is more after the end of the JSON text")
	}
	return io.EOF
}

func invalidJSON(err error) error {
	_, syntactic := errors.AsType[*json.SyntaxError](err)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); syntactic || mistyped {
		return mistakef(nil, "what starts here is not valid: %v", err)
	}
	return err
}

// A jsonDocument reads objects that may span lines: an array of them, or one after another.
type jsonDocument struct {
	jsonObjects
	stream       *jsonStream
	array, begun bool
}

func newJSONDocument(r *reader, text io.Reader, array bool) *jsonDocument {
	return &jsonDocument{jsonObjects: jsonObjects{reader: r}, stream: newJSONStream(text, r.entry.Line), array: array}
}

func (j *jsonDocument) String() string { return "JSON" }

func (j *jsonDocument) next() (err error) {
	if j.array && !j.begun {
		j.begun = true
		_, _ = j.stream.Token() // the bracket has been seen
	}
	if j.array && !j.stream.More() {
		return j.stream.end()
	}
	if j.object, j.entry.Line, err = j.stream.value(); err == io.EOF && j.array {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}
	return j.parse(j.object)
}

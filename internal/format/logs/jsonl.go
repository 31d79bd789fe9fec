package logs

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/valyala/fastjson"
)

// jsonLines reads a log that has one JSON object on each line.
type jsonLines struct {
	*reader
	lines  *bufio.Scanner
	parser fastjson.Parser
	object *fastjson.Value
	buffer []byte // the text of the fields of this line that are not strings
	begun  bool

	times, acts []string
	visit       func(key []byte, value *fastjson.Value)
	found       found
}

// found is what the keys of one line hold.
type found struct {
	time, action, facts *fastjson.Value
	timeRank, actRank   int
	stray               []byte // a key that means nothing here
	err                 error
}

func newJSONLines(r *reader) *jsonLines {
	j := &jsonLines{reader: r, lines: bufio.NewScanner(r.input), times: r.timeNames(), acts: r.actionNames()}
	j.lines.Buffer(make([]byte, bufferSize), MaxLine)
	j.visit = j.sort
	return j
}

func (j *jsonLines) line() string { return j.lines.Text() }

func (j *jsonLines) next() error {
	var line []byte
	for len(line) == 0 {
		j.entry.Line++
		if !j.lines.Scan() {
			if errors.Is(j.lines.Err(), bufio.ErrTooLong) {
				return tooLong()
			}
			return cmp.Or(j.lines.Err(), io.EOF)
		}
		line = bytes.TrimSpace(j.lines.Bytes())
	}
	if err := checkEncoding(line); err != nil {
		return err
	}
	// The parser bounds the depth but lets some mistakes through, which the validator does not.
	var err error
	j.object, err = j.parser.ParseBytes(line)
	if err != nil || fastjson.ValidateBytes(line) != nil || j.object.Type() != fastjson.TypeObject {
		return malformed(line)
	}
	j.found, j.buffer = found{}, j.buffer[:0]
	j.object.GetObject().Visit(j.visit)
	err = cmp.Or(j.found.err, j.readTime(), j.readFacts(), j.readActions())
	j.begun = true
	return err
}

// malformed says what is wrong with a line that is not a JSON object.
func malformed(line []byte) error {
	var object map[string]json.RawMessage
	wrong, placed := errors.AsType[*json.SyntaxError](json.Unmarshal(line, &object))
	switch {
	case line[0] != '{':
		return mistakef(nil, `each line must be one JSON object, such as {"done": ["pay(20)"]}`)
	case !placed:
		return mistakef(nil, "this line is nested too deeply")
	}
	rest, cause := line[wrong.Offset-1:], wrong.Error()
	switch {
	case bytes.HasPrefix(rest, []byte("\u00a0")):
		cause = "it has a no-break space; use a plain one"
	case bytes.HasPrefix(rest, []byte("“")) || bytes.HasPrefix(rest, []byte("”")):
		cause = "it has a curly quote; use a straight one"
	}
	return mistakef(rest, "this line is not valid JSON: %s", cause)
}

// sort notes what one key of the line is for.
func (j *jsonLines) sort(key []byte, value *fastjson.Value) {
	f := &j.found
	rank := func(names []string) int {
		return slices.IndexFunc(names, func(name string) bool { return name == string(key) })
	}
	twice := false
	if i := rank(j.acts); i >= 0 {
		twice = f.action != nil && i == f.actRank
		if f.action == nil || i < f.actRank {
			f.action, f.actRank = value, i
		}
	} else if i := rank(j.times); i >= 0 {
		twice = f.time != nil && i == f.timeRank
		if f.time == nil || i < f.timeRank {
			f.time, f.timeRank = value, i
		}
	} else if string(key) == "facts" {
		twice, f.facts = f.facts != nil, value
	} else {
		f.stray = key
	}
	if twice {
		f.err = mistakef(key, "the key \"%s\" is given twice", key)
	}
}

// path finds a key, which may lead into nested objects, as meta.time does.
func (j *jsonLines) path(name string) *fastjson.Value {
	if value := j.object.Get(name); value != nil || !strings.Contains(name, ".") {
		return value
	}
	return j.object.Get(strings.Split(name, ".")...)
}

func isNull(value *fastjson.Value) bool { return value == nil || value.Type() == fastjson.TypeNull }

func (j *jsonLines) readTime() error {
	value := j.found.time
	if value == nil && j.format.Time != "" {
		value = j.path(j.format.Time)
		if value == nil && (j.begun || j.found.facts == nil) {
			return mistakef(nil, "this line has no key \"%s\", which --time names", j.format.Time)
		}
	}
	if isNull(value) {
		return nil
	}
	return j.setTime(j.fieldOf(value).text)
}

func (j *jsonLines) readFacts() (err error) {
	switch facts := j.found.facts; {
	case isNull(facts):
	case facts.Type() != fastjson.TypeObject:
		return mistakef([]byte(`"facts"`), `"facts" must be an object, such as {"traffic": 120}`)
	default:
		facts.GetObject().Visit(func(key []byte, value *fastjson.Value) {
			if err != nil || isNull(value) {
				return
			}
			var declared bool
			if declared, err = j.addFact(key, j.fieldOf(value)); !declared && err == nil {
				j.warnOf(key, j.values, "is not a declared var or const, so it is ignored")
			}
		})
	}
	return err
}

func (j *jsonLines) readActions() error {
	value := j.found.action
	if value == nil && j.format.Action != "" {
		value = j.path(j.format.Action)
	}
	if value == nil {
		if j.found.facts == nil && j.found.stray != nil {
			return mistakef(j.found.stray, "this line has neither \"%s\" nor \"facts\"; say with --action which key holds the action", j.acts[0])
		}
		return nil
	}
	j.entry.Acts = true
	events := value.GetArray()
	if value.Type() != fastjson.TypeArray && !isNull(value) {
		events = []*fastjson.Value{value}
	}
	for _, event := range events {
		f := j.fieldOf(event)
		if f.form != cell {
			return mistakef(f.text, `an action must be a string, such as "pay(20)"`)
		}
		if len(f.text) > 0 {
			if err := j.event(f.text); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *jsonLines) fieldOf(value *fastjson.Value) field {
	form := structure
	switch value.Type() {
	case fastjson.TypeString:
		return field{bytes.TrimSpace(value.GetStringBytes()), cell}
	case fastjson.TypeNumber:
		form = number
	case fastjson.TypeTrue, fastjson.TypeFalse:
		form = truth
	}
	start := len(j.buffer)
	j.buffer = value.MarshalTo(j.buffer) // a number keeps its digits
	return field{j.buffer[start:], form}
}

// field also looks inside an object under "args", and takes an array for its elements.
func (j *jsonLines) field(name string, to []field) []field {
	value := j.path(name)
	if value == nil {
		value = j.object.Get("args", name)
	}
	switch {
	case isNull(value) || value.Type() == fastjson.TypeObject:
	case value.Type() == fastjson.TypeArray:
		for _, element := range value.GetArray() {
			to = append(to, j.fieldOf(element))
		}
	default:
		to = append(to, j.fieldOf(value))
	}
	return to
}

// Package aut reads and writes Aldebaran files, as mCRL2 and CADP write them:
//
//	des (INITIAL, TRANSITIONS, STATES)
//	(FROM, "LABEL", TO)
//
// The label a|b is the step of a and b, and tau and i are the empty step.
package aut

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clprove/clprove/internal/base/lines"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// Extension ends the name of an Aldebaran file.
const Extension = ".aut"

const (
	// MaxLine bounds a line, in bytes. CADP bounds a label by 5000 characters.
	MaxLine = 1 << 20
	// maxReserved bounds the transitions for which room is made on the header's word alone.
	maxReserved = 1 << 16
)

// IsInternal reports whether a label is that of the empty step.
func IsInternal(label string) bool { return label == "tau" || label == "i" }

type reader struct {
	name  string
	lines *bufio.Scanner
	count int // of the lines read
	line  []byte
	at    int // in line

	graph   *model.Graph
	steps   model.StepTable
	labels  map[string]int32 // their steps
	actions map[string]*logic.Expr
	resolve func(label string) (*logic.Expr, error)
}

// Read reads a file, which messages call by name. It asks resolve for the action
// that each distinct label, or part of one between bars, stands for.
func Read(ctx context.Context, name string, in io.Reader, resolve func(label string) (*logic.Expr, error)) (*model.Graph, error) {
	r := &reader{
		name: name, lines: bufio.NewScanner(lines.NewReader(bufio.NewReaderSize(in, 1<<16))), resolve: resolve,
		graph: &model.Graph{OpenConstants: true, AllTexts: true}, labels: map[string]int32{}, actions: map[string]*logic.Expr{},
	}
	r.lines.Buffer(make([]byte, 1<<16), MaxLine)
	r.steps.Index(model.Step{})
	mistake := syntax.Catch(func() { r.file(ctx) })
	switch err := r.lines.Err(); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, bufio.ErrTooLong):
		r.count, r.line = r.count+1, nil
		return nil, r.errorf(0, "this line is longer than the limit of %d bytes", MaxLine)
	case err != nil:
		return nil, err
	case mistake != nil:
		return nil, mistake
	}
	r.graph.Steps = r.steps.Steps
	if r.graph.States > 2*len(r.graph.Transitions)+1 {
		dropIsolated(r.graph)
	}
	return r.graph, nil
}

func (r *reader) errorf(at int, format string, args ...any) *syntax.Error {
	source := &syntax.Source{Name: r.name, Text: string(r.line), LinesBefore: max(r.count-1, 0)}
	return syntax.Errorf(syntax.Span{Source: source, Start: at, End: at}, format, args...)
}

// next goes to the next line that is not blank.
func (r *reader) next() bool {
	for r.lines.Scan() {
		r.count, r.line, r.at = r.count+1, r.lines.Bytes(), 0
		r.skipSpace()
		if r.at < len(r.line) {
			return true
		}
	}
	r.line = nil
	return false
}

func (r *reader) file(ctx context.Context) {
	promised := r.header()
	header := *r
	header.line = slices.Clone(r.line)
	g := r.graph
	g.Transitions = make([]model.Transition, 0, min(promised, maxReserved))
	for r.next() && ctx.Err() == nil {
		if n := len(g.Transitions); n == promised {
			panic(r.errorf(0, "the header counts %d transitions, but this is one more", promised))
		} else if n == cap(g.Transitions) {
			g.Transitions = slices.Grow(g.Transitions, min(3*n, promised-n))
		}
		g.Transitions = append(g.Transitions, r.transition())
	}
	if len(g.Transitions) < promised {
		panic(header.errorf(0, "the header counts %d transitions, but the file ends after %d, at line %d",
			promised, len(g.Transitions), r.count))
	}
}

// header reads des (INITIAL, TRANSITIONS, STATES), and returns the second.
func (r *reader) header() (transitions int) {
	if !r.next() || !bytes.HasPrefix(r.line[r.at:], []byte("des")) {
		panic(r.errorf(0, "an .aut file starts with `des (INITIAL, TRANSITIONS, STATES)`"))
	}
	r.at += len("des")
	r.expect('(')
	initialAt := r.at
	r.number()
	r.expect(',')
	transitions = r.size("transitions")
	r.expect(',')
	r.graph.States = r.size("states")
	r.end()
	r.at = initialAt
	r.graph.Initial = r.state()
	return transitions
}

func (r *reader) size(what string) int {
	n, at := r.number()
	if n > model.MaxSize {
		panic(r.errorf(at, "a model can have at most %d %s", model.MaxSize, what))
	}
	return int(n)
}

// transition reads (FROM, LABEL, TO). The label ends at the last comma, since it may hold commas and quotes.
func (r *reader) transition() (t model.Transition) {
	r.expect('(')
	t.From = r.state()
	r.expect(',')
	start := r.at
	length := bytes.LastIndexByte(r.line[start:], ',')
	if length < 0 || bytes.IndexByte(r.line[start+length:], '"') >= 0 {
		panic(r.errorf(len(r.line), "this line is cut short; a transition is (FROM, \"LABEL\", TO)"))
	}
	r.at = start + length + 1
	t.To = r.state()
	r.end()
	step, known := r.labels[string(r.line[start:start+length])]
	if !known {
		written := string(r.line[start : start+length])
		step = r.step(written, start)
		r.labels[written] = step
	}
	t.Step = step
	return t
}

func (r *reader) step(written string, at int) int32 {
	label := syntax.Plain(strings.TrimSpace(written))
	switch quoted := strings.HasPrefix(label, `"`); {
	case strings.ContainsRune(label, utf8.RuneError):
		panic(r.errorf(at, "this label is not UTF-8; save the file as UTF-8"))
	case label == "" || quoted && (len(label) == 1 || !strings.HasSuffix(label, `"`)):
		panic(r.errorf(at, "expected a label, as a word or between two quotes"))
	case quoted:
		label = label[1 : len(label)-1]
	case strings.Contains(label, `"`) || len(splitOutsideBrackets(label, ',')) > 1:
		panic(r.errorf(at, "put this label between quotes, and each transition on a line of its own"))
	}
	if len(splitOutsideBrackets(label, '"')) > 1 && strings.Contains(strings.Join(strings.Fields(label), ""), ")(") {
		panic(r.errorf(at, "put each transition on a line of its own"))
	}
	if IsInternal(label) {
		r.graph.Hidden = label
	}
	var step model.Step
	for _, part := range actionsOf(label) {
		if r.actions[part] == nil {
			action, err := r.resolve(part)
			if err != nil {
				panic(r.errorf(at, "in the label %s: %v", part, err))
			}
			r.actions[part] = action
		}
		step.Done = append(step.Done, r.actions[part])
	}
	return r.steps.Index(step)
}

// actionsOf returns the actions of the step that a label stands for.
func actionsOf(label string) []string {
	parts := splitOutsideBrackets(label, '|')
	if len(parts) > 1 && slices.Contains(parts, "") {
		return []string{label} // the bars are part of its text
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" || IsInternal(part) })
}

func splitOutsideBrackets(text string, separator byte) (parts []string) {
	depth, start, quoted := 0, 0, false
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' && separator != '"':
			quoted = !quoted
		case quoted:
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == separator && depth <= 0:
			parts = append(parts, strings.TrimSpace(text[start:i]))
			start = i + 1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

func (r *reader) skipSpace() {
	for r.at < len(r.line) && (r.line[r.at] <= ' ' || r.line[r.at] >= utf8.RuneSelf) {
		c, size := utf8.DecodeRune(r.line[r.at:])
		if !unicode.IsSpace(c) {
			return
		}
		r.at += size
	}
}

func (r *reader) expected(what string) *syntax.Error {
	if r.at == len(r.line) {
		return r.errorf(r.at, "this line is cut short; expected %s", what)
	}
	return r.errorf(r.at, "expected %s", what)
}

func (r *reader) expect(c byte) {
	r.skipSpace()
	if r.at == len(r.line) || r.line[r.at] != c {
		panic(r.expected("`" + string(c) + "`"))
	}
	r.at++
}

func (r *reader) end() {
	r.expect(')')
	r.skipSpace()
	if r.at < len(r.line) {
		panic(r.expected("the end of the line"))
	}
}

// number reads a whole number, and returns where it starts. One that is too large for any use stops growing.
func (r *reader) number() (n int64, start int) {
	r.skipSpace()
	start, end := r.at, r.at
	for ; end < len(r.line) && r.line[end]-'0' < 10; end++ {
		n = min(10*n+int64(r.line[end]-'0'), math.MaxInt64/100)
	}
	if end == start {
		panic(r.expected("a number"))
	}
	r.at = end
	return n, start
}

func (r *reader) state() int32 {
	n, at := r.number()
	if n >= int64(r.graph.States) {
		panic(r.errorf(at, "there is no state %s; the header counts %d, and they are numbered from 0",
			r.line[at:r.at], r.graph.States))
	}
	return int32(n)
}

// dropIsolated renumbers the states that are used, so that the others take no memory.
func dropIsolated(g *model.Graph) {
	numbers := map[int32]int32{}
	renumber := func(state *int32) {
		if _, known := numbers[*state]; !known {
			numbers[*state], g.Names = int32(len(g.Names)), append(g.Names, strconv.Itoa(int(*state)))
		}
		*state = numbers[*state]
	}
	renumber(&g.Initial)
	for i := range g.Transitions {
		renumber(&g.Transitions[i].From)
		renumber(&g.Transitions[i].To)
	}
	g.States = len(g.Names)
}

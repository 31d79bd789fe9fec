package logs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxActions bounds the actions that the lists of one row may stand for.
const maxActions = 1 << 16

// A reader turns the rows of one input into entries, in the order in which they are written.
type reader struct {
	*keys
	name    string
	input   io.Reader
	file    *io.SectionReader // the same input, if it is a file
	endless bool              // it is followed

	source    source
	unordered bool // the format says nothing of order, or costs too much to be read twice
	tabular   bool // all rows have the same keys
	cells     []cell
	fields    []field
	choices   [][]field // for each parameter
	listed    []field   // the arguments in order

	given map[string]monitor.Value // the facts of the row

	times timeColumn
	// skim lets a source end a row at this key, when only times are wanted.
	skim *key

	rows, understood int
	untimed          int // the first line that does something at no time
}

// read returns the next entry, which lasts until the next call, or [io.EOF].
func (r *reader) read() (*Entry, error) {
	err := r.nextRow()
	if err == nil {
		err = r.interpret()
	}
	if err == io.EOF {
		r.doubtWhole()
		return nil, err
	} else if err != nil {
		return nil, r.placed(err)
	}
	r.rows++
	r.understood += len(r.entry.Done)
	if r.explain != nil && r.rows <= explainedRows {
		r.explain(r.explanation())
	}
	return &r.entry, nil
}

func (r *reader) nextRow() error {
	if r.source == nil {
		if err := r.open(); err != nil {
			return err
		}
	}
	for {
		r.reset()
		r.cells = r.cells[:0]
		if err := r.source.next(); err != nil || r.format.Only == nil || !slices.ContainsFunc(r.cells, cell.excludes) {
			return err
		}
	}
}

func (c cell) excludes() bool {
	return slices.ContainsFunc(c.key.only, func(value string) bool { return !strings.EqualFold(value, string(c.text)) })
}

// add gives the row a cell.
func (r *reader) add(k *key, f field, element bool) {
	r.cells = append(r.cells, cell{}) // filled in place, since copying what has just been written stalls
	c := &r.cells[len(r.cells)-1]
	c.text, c.form, c.key, c.element = f.text, f.form, k, element
}

func (r *reader) interpret() error {
	if err := r.readTime(); err != nil {
		return err
	}
	if err := r.readActions(); err != nil {
		return err
	}
	if err := r.readFacts(); err != nil {
		return err
	}
	if !r.entry.Timed && r.untimed == 0 && (len(r.entry.Done) > 0 || len(r.entry.Facts) > 0 && r.rows > 0) {
		if r.untimed = r.entry.Line; r.timed {
			r.doubtUntimed()
		}
	}
	if !r.entry.Acts {
		return r.checkIdle()
	}
	return nil
}

// take appends the values under the key that fits a slot best, and notes their use.
func (r *reader) take(to []field, as use, slot int) ([]field, error) {
	first, last, least := 0, -1, uint8(math.MaxUint8)
	for i := range r.cells {
		if n := *r.cells[i].key.rank(slot); n > 0 && n <= least {
			if last = i; n < least {
				first, least = i, n
			}
		}
	}
	for i := first; i <= last; i++ {
		switch c := &r.cells[i]; {
		case i != first && *c.key.rank(slot) != least:
		case i == first || c.element:
			c.use, to = as, append(to, c.field)
		case slot == actionSlot || !bytes.Equal(c.text, r.cells[first].text):
			return nil, twice(&r.cells[first], c)
		}
	}
	return to, nil
}

func twice(first, second *cell) error {
	if first.key.name != second.key.name {
		return mistakef(second.text, "`%s` and `%s` stand for the same; leave one out with --ignore", first.key.name, second.key.name)
	}
	return mistakef(second.text, "`%s` is given twice", first.key.name)
}

func (r *reader) readActions() (err error) {
	if r.fields, err = r.take(r.fields[:0], forAction, actionSlot); err != nil {
		return err
	}
	r.entry.Acts = len(r.fields) > 0
	for _, f := range r.fields {
		if f.form != loose && (f.form != number || !r.tabular && r.format.Map == nil) {
			return mistakef(f.text, `an action must be a string, such as "pay(20)"`)
		}
		for rest, more := f.text, true; more; {
			event := rest
			if more = r.tabular && bytes.IndexByte(rest, '&') >= 0 && !r.isOneName(rest); more {
				event, rest, more = cut(rest, '&', '&')
			}
			if err := r.event(event); err != nil {
				return err
			}
		}
	}
	return nil
}

// event adds an action, and takes its arguments from the rest of the row if it is written without them.
func (r *reader) event(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	name, list, err := r.action(text)
	switch {
	case err != nil:
		return err
	case name == nil:
		r.entry.Other++
		return nil
	case list != nil || len(name.Params) == 0:
		return r.addAction(name, text, list)
	}
	return r.eachArguments(name, text, forAction, func(args []monitor.Value) {
		r.entry.Done = append(r.entry.Done, monitor.Action{Name: name, Args: args})
	})
}

// eachArguments yields the arguments that the row has for a symbol: once, or once for each choice from its lists.
func (r *reader) eachArguments(name *logic.Symbol, text []byte, as use, yield func([]monitor.Value)) error {
	combinations, err := r.findArguments(name, text, as)
	for i := 0; i < combinations && err == nil; i++ {
		start := len(r.scratch)
		for p, rest := 0, i; p < len(name.Params) && err == nil; p++ {
			choices, choice := r.choices[p], 0
			if rest > 0 {
				rest, choice = rest/len(choices), rest%len(choices)
			}
			err = r.addArgument(name, &name.Params[p], choices[choice])
		}
		yield(r.scratch[start:])
	}
	return err
}

// findArguments fills in the choices for each parameter, and returns how many combinations they have.
func (r *reader) findArguments(name *logic.Symbol, text []byte, as use) (combinations int, err error) {
	for len(r.choices) < len(name.Params) {
		r.choices = append(r.choices, nil)
	}
	combinations, missing := 1, ""
	for p, s := range r.params[name] {
		if r.choices[p], err = r.take(r.choices[p][:0], as, s); err != nil {
			return 0, err
		}
		if combinations *= len(r.choices[p]); combinations > maxActions {
			return 0, mistakef(text, "the lists of this entry stand for more than the limit of %d actions", maxActions)
		} else if combinations == 0 && missing == "" {
			missing = name.Params[p].Name
		}
	}
	if combinations > 0 {
		return combinations, nil
	}
	inOrder := r.listed[:0]
	for _, s := range r.positional {
		if inOrder, err = r.take(inOrder, as, s); err != nil {
			return 0, err
		}
	}
	if r.listed = inOrder; len(inOrder) < len(name.Params) {
		return 0, mistakef(text, "%s lacks its `%s`; give it in a column or key of that name, or say where it is with --args %[2]s=KEY", signature(name), missing)
	}
	for p := range name.Params {
		r.choices[p] = append(r.choices[p][:0], inOrder[p])
	}
	return 1, nil
}

// readFacts takes each cell that is named after a var or a const, and gave no action an argument.
func (r *reader) readFacts() error {
	for i := range r.cells {
		c := &r.cells[i]
		if c.key.fact == nil {
			if c.key.target != nil || !r.tabular && c.use == unused {
				r.noteKey(c.key)
			}
			continue
		}
		if c.use == forAction {
			continue
		}
		c.use = forFact
		start, name := len(r.entry.Facts), c.key.fact
		var err error
		if len(name.Params) == 0 || bytes.IndexByte(c.key.target, '(') >= 0 {
			err = r.addFact(c.key.target, c.field)
		} else {
			err = r.addFacts(c)
		}
		if err != nil {
			return err
		}
		if start == 0 {
			clear(r.given)
		}
		for _, fact := range r.entry.Facts[start:] {
			target := r.call(name, fact.Args)
			if value, is := r.given[target]; is && value != fact.Value {
				return twice(c, c)
			}
			r.given[target] = fact.Value
		}
	}
	return nil
}

// addFacts sets a var whose arguments are in the rest of the row.
func (r *reader) addFacts(c *cell) error {
	value, err := r.factValue(c.key.fact, c.field)
	if err != nil {
		return err
	}
	return r.eachArguments(c.key.fact, c.text, forFact, func(args []monitor.Value) {
		r.entry.Facts = append(r.entry.Facts, monitor.Fact{Name: c.key.fact, Args: args, Value: value})
	})
}

// A mistake is an error in an entry, with the text that it is about.
type mistake struct {
	about   string
	message string
}

func (m *mistake) Error() string { return m.message }

func mistakef(about []byte, format string, args ...any) error {
	return &mistake{string(about), fmt.Sprintf(format, args...)}
}

// placed gives an error the place of the present row.
func (r *reader) placed(err error) error {
	m, is := errors.AsType[*mistake](err)
	switch {
	case is:
	case isDamage(err):
		m = &mistake{message: "the file is damaged or cut off: " + err.Error()}
	default:
		return err
	}
	row := ""
	if r.source != nil {
		row = strings.ToValidUTF8(strings.ReplaceAll(r.source.written(), "\n", " "), "\uFFFD")
	}
	start := max(strings.Index(row, m.about), 0)
	source := &syntax.Source{Name: r.name, Text: row, LinesBefore: max(r.entry.Line-1, 0)}
	return syntax.Errorf(syntax.Span{Source: source, Start: start, End: start}, "%s", m.message)
}

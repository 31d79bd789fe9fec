package logs

import (
	"bytes"
	"io"
	"strings"

	"github.com/orisano/gosax"
)

// maxHeldEvents is how many events wait for the end of their trace, whose attributes may follow them.
const maxHeldEvents = 1 << 14

// xes reads the events of IEEE 1849. An attribute of the trace gets the key `case:name`, as pm4py gives it.
type xes struct {
	*reader
	xml  *xmlReader
	path []byte // for each open tag, t for a trace, e for an event, and - for any other

	trace  []cell // its attributes
	events []xesEvent
	done   int // how many of those have been given
	held   []cell
	buffer []byte
}

type xesEvent struct{ line, start int } // in held

func newXES(r *reader, text io.Reader) *xes {
	x := &xes{reader: r, xml: newXMLReader(text)}
	x.xml.lines = r.entry.Line
	return x
}

func (x *xes) String() string { return "XES" }

func (x *xes) written() string { return writtenCells(x.cells) }

func writtenCells(cells []cell) string {
	parts := make([]string, len(cells))
	for i, c := range cells {
		parts[i] = c.key.name + "=" + string(c.text)
	}
	return strings.Join(parts, ", ")
}

func (x *xes) next() error {
	for x.done == len(x.events) {
		if err := x.readTrace(); err != nil {
			x.entry.Line = x.xml.lines + 1
			return err
		}
	}
	event, end := x.events[x.done], len(x.held)
	if x.done++; x.done < len(x.events) {
		end = x.events[x.done].start
	}
	x.entry.Line, x.cells = event.line, append(append(x.cells, x.held[event.start:end]...), x.trace...)
	return nil
}

// readTrace holds the events up to the end of a trace, or one that is in none.
func (x *xes) readTrace() error {
	x.events, x.held, x.done = x.events[:0], x.held[:0], 0
	if len(x.path) <= 1 {
		x.trace, x.buffer = x.trace[:0], x.buffer[:0]
	} else {
		x.buffer = nil // the attributes of the trace still need the old one
	}
	for {
		if err := x.xml.next(); err != nil {
			return err
		}
		switch x.xml.kind {
		case gosax.EventStart:
			if err := x.start(); err != nil {
				return err
			}
		case gosax.EventEnd:
			if len(x.path) == 0 {
				return mistakef(nil, "this is not valid XML: `%s` ends, but has not begun", short(x.xml.name))
			}
			ended := x.path[len(x.path)-1]
			if x.path = x.path[:len(x.path)-1]; len(x.path) == 1 || ended == 'e' && len(x.events) >= maxHeldEvents {
				return nil
			}
		}
	}
}

func (x *xes) start() (err error) {
	tag, kind := string(x.xml.name), byte('-')
	switch in := string(x.path); {
	case in == "" && tag != "log":
		return mistakef(nil, "this XML is not XES, whose outermost tag is <log>")
	case tag == "trace" && in == "-":
		kind = 't'
	case tag == "event" && (in == "-" || in == "-t"):
		kind, x.events = 'e', append(x.events, xesEvent{x.xml.lines + 1, len(x.held)})
	case tag == "event" || tag == "trace":
		return mistakef(nil, "this <%s> is not where XES has them; OCEL is read as JSON only", short(x.xml.name))
	case in == "-t":
		x.trace, err = x.attribute(x.trace, x.key([]byte("case")), ":")
	case in == "-te" || in == "-e":
		x.held, err = x.attribute(x.held, &x.root, "")
	}
	x.path = append(x.path, kind)
	return err
}

func (x *xes) attribute(to []cell, parent *key, joint string) (_ []cell, err error) {
	var name, value []byte
	x.buffer, name, value, err = x.xml.attributes(x.buffer, "key", "value")
	f := field{text: bytes.TrimSpace(value)}
	switch string(x.xml.name) {
	case "int", "float":
		f.form = number
	case "list", "container":
		f = field{[]byte("…"), noValue}
	}
	if len(f.text) > 0 {
		to = append(to, cell{field: f, key: x.within(parent, joint, name)})
	}
	return to, err
}

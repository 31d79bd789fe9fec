package logs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/trusted/monitor"
)

var ocelStart = lazily(`^\{\s*"((objectTypes|eventTypes|objects|events)"\s*:\s*\[|ocel:(global-\w+|events|objects)")`)

func isOCEL(head []byte) bool { return head[0] == '{' && ocelStart().Match(head[:min(len(head), 100)]) }

// An ocelItem is an event or an object of OCEL 2.0. The fields with "ocel:" are what version 1.0 has in their place.
type ocelItem struct {
	ID            string
	Type          string
	Time          string
	Attributes    []ocelAttribute
	Relationships []struct{ ObjectID, Qualifier string }

	Activity     string                     `json:"ocel:activity"`
	Timestamp    string                     `json:"ocel:timestamp"`
	ObjectType   string                     `json:"ocel:type"`
	Objects      []string                   `json:"ocel:omap"`
	Values       map[string]json.RawMessage `json:"ocel:vmap"`
	ObjectValues map[string]json.RawMessage `json:"ocel:ovmap"`

	line   int
	change bool // it is no event: the object of this ID and Type gets a new value
}

type ocelAttribute struct {
	Name, Time string
	Value      json.RawMessage
	since      monitor.Value
}

// ocel reads an object-centric event log. An event has a cell for each of its objects,
// under the object's type and under its qualifier, and one for each value that the object then has.
type ocel struct {
	jsonObjects
	events  []*ocelItem
	objects map[string]*ocelItem
}

func (o *ocel) String() string { return "OCEL" }

func (o *ocel) written() string { return writtenCells(o.cells) }

// openOCEL reads all of the log, since the objects may follow the events.
func (r *reader) openOCEL(text io.Reader) error {
	o := &ocel{jsonObjects: jsonObjects{reader: r}, objects: map[string]*ocelItem{}}
	r.source = o
	s := newJSONStream(text, r.entry.Line)
	_, _ = s.Token() // the bracket has been seen
	for s.More() {
		name, err := s.delimiter()
		switch {
		case err != nil:
		case name == "events" || name == "ocel:events":
			err = o.readItems(s, func(event *ocelItem) { o.events = append(o.events, event) })
		case name == "objects" || name == "ocel:objects":
			err = o.readItems(s, func(object *ocelItem) { o.objects[object.ID] = object })
		default:
			_, r.entry.Line, err = s.value()
		}
		if err != nil {
			return err
		}
	}
	if err := s.end(); err != io.EOF {
		return err
	}
	return o.addChanges()
}

// readItems reads an array of items, or an object that has them by their IDs.
func (o *ocel) readItems(s *jsonStream, yield func(*ocelItem)) error {
	open, err := s.delimiter()
	if _, is := open.(json.Delim); err == nil && !is {
		return mistakef(nil, "the events and the objects of OCEL must each be a list")
	}
	for err == nil && s.More() {
		item := new(ocelItem)
		if open == json.Delim('{') {
			id, _ := s.Token() // an error comes again with the value
			item.ID, _ = id.(string)
		}
		var raw json.RawMessage
		if raw, item.line, err = s.value(); err == nil {
			err = cmp.Or(checkEncoding(raw), invalidJSON(json.Unmarshal(raw, item)))
		}
		o.entry.Line = item.line
		item.Type, item.Time = cmp.Or(item.Type, item.Activity, item.ObjectType), cmp.Or(item.Time, item.Timestamp)
		for _, values := range []map[string]json.RawMessage{item.Values, item.ObjectValues} {
			for _, name := range slices.Sorted(maps.Keys(values)) {
				item.Attributes = append(item.Attributes, ocelAttribute{Name: name, Value: values[name]})
			}
		}
		for _, id := range item.Objects {
			item.Relationships = append(item.Relationships, struct{ ObjectID, Qualifier string }{ObjectID: id})
		}
		yield(item)
	}
	if err == nil {
		_, err = s.delimiter()
	}
	return err
}

// addChanges orders the values of each object by time. One that is named after a var becomes a row, no earlier than the first event.
func (o *ocel) addChanges() (err error) {
	var first ocelAttribute
	for _, event := range o.events {
		if at, err := o.instant([]byte(event.Time)); err == nil && (first.Time == "" || at.Compare(first.since) < 0) {
			first = ocelAttribute{Time: event.Time, since: at}
		}
	}
	var changes []*ocelItem
	for _, id := range slices.Sorted(maps.Keys(o.objects)) {
		object := o.objects[id]
		for i, a := range object.Attributes {
			if o.entry.Line = object.line; a.Time != "" {
				if object.Attributes[i].since, err = o.instant([]byte(a.Time)); err != nil {
					return err
				}
			}
		}
		slices.SortStableFunc(object.Attributes, func(a, b ocelAttribute) int { return compareTimes(a.since, b.since) })
		for _, a := range object.Attributes {
			if compareTimes(a.since, first.since) < 0 {
				a.Time = first.Time
			}
			if o.key([]byte(a.Name)).fact != nil {
				changes = append(changes, &ocelItem{ID: id, Type: object.Type, Time: a.Time, Attributes: []ocelAttribute{a}, line: object.line, change: true})
			}
		}
	}
	o.events = append(changes, o.events...)
	return nil
}

func (o *ocel) next() error {
	if len(o.events) == 0 {
		return io.EOF
	}
	event := o.events[0]
	o.events, o.entry.Line, o.escaped = o.events[1:], event.line, o.escaped[:0]
	o.addText("ocel:timestamp", event.Time)
	if event.change {
		o.addText("ocel:type:"+event.Type, event.ID)
	} else {
		o.addText("ocel:activity", event.Type)
		o.addText("ocel:eid", event.ID)
	}
	for _, a := range event.Attributes {
		o.addValue(a.Name, a.Value)
	}
	now, _ := o.instant([]byte(event.Time)) // the reader reports a bad one
	seen := map[[2]string]bool{}
	once := func(name, id string) bool {
		defer func() { seen[[2]string{name, id}] = true }()
		return !seen[[2]string{name, id}]
	}
	for _, related := range event.Relationships {
		if id := related.ObjectID; related.Qualifier != "" && once(related.Qualifier, id) {
			o.addObject("ocel:qualifier:"+related.Qualifier, id)
		}
		object := o.objects[related.ObjectID]
		if object == nil || !once("", object.ID) {
			continue
		}
		o.addObject("ocel:type:"+object.Type, object.ID)
		for _, a := range slices.Backward(object.Attributes) {
			if name := "object:" + a.Name; compareTimes(a.since, now) <= 0 && o.key([]byte(name)).isArgument() && once(name, object.ID) {
				o.addValue(name, a.Value)
			}
		}
	}
	return nil
}

func (o *ocel) addText(name, text string) {
	if text != "" {
		o.add(o.key([]byte(name)), field{text: bytes.TrimSpace([]byte(text))}, false)
	}
}

func (o *ocel) addObject(name, id string) {
	o.add(o.key([]byte(name)), field{text: bytes.TrimSpace([]byte(id))}, true)
}

func (o *ocel) addValue(name string, value json.RawMessage) {
	if len(value) > 0 {
		o.decoder.ResetBytes(value)
		_ = o.member(o.key([]byte(name)), false, 0) // it has been decoded once
	}
}

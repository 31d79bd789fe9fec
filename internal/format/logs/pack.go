package logs

import (
	"encoding/binary"
	"math/big"

	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/logic"
)

// pack appends an entry as bytes that have no pointers and mean the same in every run.
func pack(to []byte, e *Entry) []byte {
	count := func(n int) { to = binary.AppendUvarint(to, uint64(n)) }
	text := func(s string) { count(len(s)); to = append(to, s...) }
	call := func(name *logic.Symbol, args []monitor.Value) {
		text(name.Name)
		for i, arg := range args {
			text(arg.Plain(name.Params[i].Sort))
		}
	}
	flags := 0
	if e.Timed {
		flags |= packedTimed
	}
	if e.Acts {
		flags |= packedActs
	}
	count(flags)
	count(e.Line)
	count(e.Other)
	if e.Time == (monitor.Value{}) {
		text("")
	} else {
		text(e.Time.Plain(logic.Real))
	}
	count(len(e.Done))
	for _, action := range e.Done {
		call(action.Name, action.Args)
	}
	count(len(e.Facts))
	for _, fact := range e.Facts {
		call(fact.Name, fact.Args)
		text(fact.Value.Plain(fact.Name.Sort))
	}
	return to
}

const (
	packedTimed = 1 << iota
	packedActs
)

// An unpacker reads what pack wrote into an entry of its own.
type unpacker struct {
	entry  Entry
	values []monitor.Value
	rest   []byte
}

func (u *unpacker) unpack(v *vocabulary, packed []byte) *Entry {
	u.rest, u.values = packed, u.values[:0]
	e, flags := &u.entry, u.count()
	e.Timed, e.Acts, e.Line, e.Other, e.Time = flags&packedTimed != 0, flags&packedActs != 0, u.count(), u.count(), u.value(logic.Real)
	e.Done, e.Facts = e.Done[:0], e.Facts[:0]
	for range u.count() {
		name := v.actions.exact[string(u.text())]
		e.Done = append(e.Done, monitor.Action{Name: name, Args: u.args(name)})
	}
	for range u.count() {
		name := v.values.exact[string(u.text())]
		e.Facts = append(e.Facts, monitor.Fact{Name: name, Args: u.args(name), Value: u.value(name.Sort)})
	}
	return e
}

func (u *unpacker) count() int {
	n, size := binary.Uvarint(u.rest)
	u.rest = u.rest[size:]
	return int(n)
}

func (u *unpacker) text() (text []byte) {
	n := u.count()
	text, u.rest = u.rest[:n], u.rest[n:]
	return text
}

func (u *unpacker) args(name *logic.Symbol) []monitor.Value {
	start := len(u.values)
	for _, param := range name.Params {
		u.values = append(u.values, u.value(param.Sort))
	}
	return u.values[start:]
}

func (u *unpacker) value(sort *logic.Sort) monitor.Value {
	switch text := u.text(); {
	case sort == logic.Bool:
		return monitor.Truth(string(text) == "true")
	case !sort.Numeric():
		return monitor.Text(string(text))
	case len(text) > longestNumber:
		r, _ := new(big.Rat).SetString(string(text))
		return monitor.Number(r)
	case len(text) > 0:
		value, _ := parseNumber(text)
		return value
	}
	return monitor.Value{}
}

package logs

import (
	"fmt"
	"slices"
	"strings"
)

// maxNotes is how many warnings, and how many doubts, one log gives. It can hold any number.
const maxNotes = 20

// A note tells a listener, who may be nil, of each topic once.
type note struct {
	listener func(string)
	told     map[string]bool
}

func (n *note) tell(topic, format string, args ...any) {
	if n.listener == nil || n.told[topic] || len(n.told) > maxNotes {
		return
	}
	if n.told == nil {
		n.told = map[string]bool{}
	}
	if n.told[topic] = true; len(n.told) > maxNotes {
		n.listener("the log has more of this kind, which are not listed")
	} else {
		n.listener(fmt.Sprintf(format, args...))
	}
}

// notes are where the reading of one input reports.
type notes struct {
	warnings, doubts note
	explain          func(string)

	called  string // what messages call the input
	timed   bool   // a row without a time is a doubt
	resumed bool   // so a log with nothing in it is none
}

func (v *vocabulary) here() string { return fmt.Sprintf("line %d of %s", v.entry.Line, v.called) }

// doubtName reports a name of the log that is nearly a declared one.
func (v *vocabulary) doubtName(name, near string) {
	v.doubts.tell(name, "`%s`, in %s, may mean `%s`; say so with --map %s, or else give --ignore %s",
		short(name), v.here(), near, shellWord(short(name)+"="+near), shellWord(short(name)))
}

func shellWord(word string) string {
	if strings.ContainsAny(word, " ()&*\"$;<>|") {
		return "'" + word + "'"
	}
	return word
}

// noteKey reports, once, a key that sets no fact though it may be meant to.
func (r *reader) noteKey(k *key) {
	if k.noted || k.ignored || k.nested != nil {
		return
	}
	k.noted = true
	name, _, _ := strings.Cut(k.name, "(")
	near := r.inputs.nearest(name)
	if last := r.inputs.find(name[strings.LastIndexAny(name, ".:")+1:]); near == "" && last != nil {
		near = last.Name
	}
	if k.target != nil {
		r.warnings.tell(k.name, "`%s`, in %s, is not a declared var or const, so it is ignored; %s", short(k.name), r.here(), advice(near))
	}
	if near != "" && !k.isKnown() {
		r.doubtName(k.name, near)
	}
}

func (r *reader) doubtUntimed() {
	if !r.format.Untimed {
		r.doubts.tell(" untimed", "line %d of %s has no time; say with --time which key or column holds it, or give --untimed to let a row without one take none",
			r.untimed, r.called)
	}
}

// checkIdle looks in a row without an action for signs that it was meant to have one.
func (r *reader) checkIdle() error {
	for _, c := range r.cells {
		if c.use != unused || c.key.ignored || c.key.target != nil || c.key.date || c.key.time > 0 {
			continue
		}
		name, _, _ := strings.Cut(string(c.text), "(")
		idle := len(r.entry.Facts) == 0 && !slices.ContainsFunc(r.cells, func(c cell) bool { return c.key.target != nil })
		switch {
		case idle && !r.tabular:
			return mistakef([]byte(c.key.name), "this entry has no action and sets no value; say with --action which key holds the action, or give --ignore %s", shellWord(c.key.name))
		case idle && c.key.isArgument(), r.actions.find(name) != nil:
			r.doubts.tell(" idle "+c.key.name, "%s has no action, but `%s` under `%s`; say with --action where the action is, or give --ignore %s",
				r.here(), short(c.text), c.key.name, shellWord(c.key.name))
		}
	}
	return nil
}

// doubtWhole reports a log that has ended with nothing understood.
func (r *reader) doubtWhole() {
	switch {
	case r.resumed:
	case r.rows == 0:
		r.doubts.tell(" empty", "%s has no entries, so nothing was checked", r.name)
	case r.understood == 0 && r.undeclared != "":
		r.doubts.tell(" foreign", "%s holds no action that the contract declares; say what one means, as in --map %s, or give --ignore '*' if none matters",
			r.name, shellWord(r.undeclared+"=ACTION"))
	}
}

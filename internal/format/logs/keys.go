package logs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// The usual keys of the time and of the action, best first.
var (
	timeKeys   = []string{"time:timestamp", "ocel:timestamp", "time", "timestamp", "@timestamp", "datetime", "complete timestamp", "date"}
	actionKeys = []string{"concept:name", "ocel:activity", "done", "action", "event", "activity"}
)

// A cell is one value of a row.
type cell struct {
	field
	key     *key
	element bool // it is one of a list under its key
	use     use
}

// A use is what a cell has given to its entry.
type use uint8

const (
	unused use = iota
	forTime
	forAction
	forFact
)

// A key is the name of a column, a JSON key or an attribute, with what it means to the module.
type key struct {
	name    string // as the log has it
	ignored bool
	noted   bool // any doubt about it has been raised

	// Each of these is 0 if the key is not for that, and else the lower the better.
	time, action uint8
	fits         []uint8 // by the number of a slot

	date   bool          // it may hold the day of a time that is only a clock
	facts  bool          // it is the JSON object of facts
	fact   *logic.Symbol // that it sets
	target []byte        // that fact, with any arguments; also under "facts" where none is declared
	only   []string      // the values that a row must have under it
	nested map[string]*key
}

// A slot is something that a row may have a cell for: a parameter, or a key that --args names.
type slot struct {
	name string
	sort string // the name of the parameter's sort, if no other parameter has it
}

// The slots of the time and of the action.
const timeSlot, actionSlot = -1, -2

// rank says how well the key fits a slot.
func (k *key) rank(slot int) *uint8 {
	switch slot {
	case timeSlot:
		return &k.time
	case actionSlot:
		return &k.action
	}
	return &k.fits[slot]
}

// maxKeys bounds the keys that are remembered. A JSON log can have any number.
const maxKeys = 1 << 14

// keys gives each name of a log its meaning.
type keys struct {
	*vocabulary
	root  key
	count int

	slots      []slot
	params     map[*logic.Symbol][]int // the slots of its parameters
	positional []int
}

func newKeys(v *vocabulary) *keys {
	k := &keys{vocabulary: v, params: map[*logic.Symbol][]int{}}
	numbers, renamed := map[slot]int{}, map[string]string{}
	number := func(s slot) int {
		if _, known := numbers[s]; !known {
			numbers[s], k.slots = len(k.slots), append(k.slots, s)
		}
		return numbers[s]
	}
	for _, arg := range v.format.Args {
		if param, name, is := strings.Cut(arg, "="); is {
			renamed[param] = name
		} else {
			k.positional = append(k.positional, number(slot{name: arg}))
		}
	}
	if k.positional == nil {
		k.positional = []int{number(slot{name: "args"})}
	}
	for _, symbol := range slices.Concat(v.actions.all, v.values.all) {
		for _, param := range symbol.Params {
			s := slot{name: cmp.Or(renamed[param.Name], param.Name)}
			shared := slices.ContainsFunc(symbol.Params, func(p logic.Param) bool { return p != param && p.Sort == param.Sort })
			if param.Sort.Kind == logic.Opaque && !shared && s.name == param.Name {
				s.sort = param.Sort.Name
			}
			k.params[symbol] = append(k.params[symbol], number(s))
		}
	}
	return k
}

// key returns the key of a name at the top of a row.
func (k *keys) key(name []byte) *key { return k.within(&k.root, "", name) }

// within returns the key of a name that is nested in another, as `meta.time` and `case:amount` are.
func (k *keys) within(parent *key, joint string, name []byte) *key {
	if found := parent.nested[string(name)]; found != nil {
		return found
	}
	if k.count++; k.count > maxKeys {
		k.root.nested, parent.nested, k.count = nil, nil, 0
	}
	if parent.nested == nil {
		parent.nested = map[string]*key{}
	}
	written := syntax.Plain(strings.TrimSpace(string(name)))
	var made *key
	if joint == "." && parent.facts {
		made = k.factKey(written)
	} else {
		made = k.newKey(parent.name + joint + written)
	}
	parent.nested[string(name)] = made
	return made
}

// factKey returns a key that can only set a fact.
func (k *keys) factKey(name string) *key {
	made := &key{name: name, fits: make([]uint8, len(k.slots)), target: []byte(k.mapped(name))}
	made.fact, _, _ = k.values.split(made.target)
	if made.ignored = k.ignores(name, made.fact != nil); made.ignored {
		made.fact = nil
	}
	return made
}

func (k *keys) newKey(name string) *key {
	made, known := k.factKey(name), k.mapped(name)
	for wanted, value := range k.format.Only {
		if fit(wanted, name) > 0 {
			made.only = append(made.only, value)
		}
	}
	if k.ignores(name, true) {
		made.target = nil
		return made
	}
	date, clock, joined := strings.Cut(k.format.Time, ",")
	if !joined {
		date, clock = "", date
	}
	made.time, made.action = place(known, clock, timeKeys), place(known, k.format.Action, actionKeys)
	made.facts = made.fact == nil && fold(known) == "facts"
	made.date = joined && fold(known) == fold(date) || k.format.Time == "" && fold(known) == "date"
	if made.fact != nil && known != cmp.Or(clock, "time") && known != cmp.Or(k.format.Action, "done") {
		made.time, made.action, made.date = 0, 0, false
	} else {
		made.fact, made.target = nil, nil
	}
	for i, s := range k.slots {
		if made.fits[i] = fit(s.name, known); made.fits[i] == 0 && s.sort != "" && fit(s.sort, known) > 0 {
			made.fits[i] = bySort + fit(s.sort, known)
		}
	}
	return made
}

// place ranks a name among the usual ones, or as the one that a flag gives.
func place(name, given string, usual []string) uint8 {
	if given != "" {
		return fit(given, name)
	}
	if i := slices.Index(usual, name); i >= 0 {
		return uint8(2*i + 1)
	}
	folded := fold(name)
	return uint8(2 * (slices.IndexFunc(usual, func(u string) bool { return fold(u) == folded }) + 1))
}

const (
	ofContext = 6  // the fit of an attribute of the trace or of an object, which is worse than the event's own
	bySort    = 16 // is worse than any fit by a parameter's name
)

// fit says how well a key answers to a name: 1 if it is that name, more if less well, and 0 if not at all.
func fit(wanted, name string) uint8 {
	want, have := fold(wanted), fold(name)
	last := name[strings.LastIndexByte(name, ':')+1:]
	unit := strings.IndexAny(name, "([（")
	switch {
	case name == wanted:
		return 1
	case want == have:
		return 2
	case want == "case" && (have == "caseconceptname" || have == "caseid"):
		return 3
	case fold(strings.TrimPrefix(name, "args.")) == want, unit > 0 && fold(name[:unit]) == want:
		return 4
	case fold(last) == want && !strings.HasSuffix(name, "concept:name"):
		if strings.HasPrefix(name, "case:") || strings.HasPrefix(name, "object:") {
			return ofContext
		}
		return 5
	}
	return 0
}

// isArgument reports whether some parameter could take its value from the key.
func (k *key) isArgument() bool { return slices.Max(k.fits) > 0 }

// isKnown reports whether the key means anything.
func (k *key) isKnown() bool {
	return k.time > 0 || k.action > 0 || k.date || k.fact != nil || k.only != nil || k.isArgument()
}

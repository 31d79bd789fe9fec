package concrete

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// longestTold bounds the elements of an array or a sequence that are written one by one.
const longestTold = 32

// A namer writes values as the source does. An object is written out once, and is then known by the path that led to it.
type namer struct {
	*World
	heap  *spec.Heap
	paths map[*logic.Expr]string
	later bool // the paths are those of an earlier state
}

// newNamer knows only the string literals. The heap may be nil.
func newNamer(w *World, h *spec.Heap) *namer {
	n := &namer{World: w, heap: h, paths: map[*logic.Expr]string{}}
	if h != nil {
		for _, v := range h.Literals() {
			n.paths[w.Eval(v.At())] = v.Field.Name
		}
	}
	return n
}

// named writes what a path holds.
func (n *namer) named(path string, value *logic.Expr, t *spec.Type) string {
	switch t = cmp.Or(t, &spec.Type{}); {
	case value.Sort().Kind == logic.Seqs:
		length, _ := n.Eval(logic.New(logic.OpLength, value)).SmallInt(0, 1<<31)
		element := &spec.Type{}
		if t.Kind == spec.References {
			element.Kind = spec.Reference
		}
		return "[" + listed(length, func(i int) string {
			return n.named(fmt.Sprintf("%s[%d]", path, i), n.Eval(logic.New(logic.OpSelect, value, logic.Integer(int64(i)))), element)
		}) + "]"
	case t.Kind == spec.Locations:
		return n.locations(value)
	case t.Kind == spec.Character:
		if c, ok := value.SmallInt(0, 0xffff); ok {
			return character(rune(c))
		}
	case t.Kind == spec.Reference && value == logic.Integer(0):
		return "null"
	case t.Kind == spec.Reference:
		return n.object(path, value)
	}
	return Written(value)
}

// character returns Java's literal for a char.
func character(c rune) string {
	if c < unicode.MaxASCII && unicode.IsPrint(c) {
		return strconv.QuoteRune(c)
	}
	return "(char) " + strconv.Itoa(int(c))
}

// JavaString returns Java's literal for a text, in ASCII. Java reads \u000a as the end of a line even there, so controls are in octal.
func JavaString(units []uint16) string {
	var b strings.Builder
	for _, c := range units {
		switch {
		case c == '"' || c == '\\':
			b.WriteString(`\` + string(rune(c)))
		case c < ' ':
			fmt.Fprintf(&b, `\%03o`, c)
		case c > '~':
			fmt.Fprintf(&b, `\u%04x`, c)
		default:
			b.WriteByte(byte(c))
		}
	}
	return `"` + b.String() + `"`
}

func listed(length int, item func(int) string) string {
	var items []string
	for i := range min(length, longestTold) {
		items = append(items, item(i))
	}
	if length > longestTold {
		items = append(items, "…")
	}
	return strings.Join(items, ", ")
}

func (n *namer) object(path string, object *logic.Expr) string {
	if known := n.paths[object]; known != "" && known != path {
		if n.later && strings.ContainsAny(known, ".[") && known[0] != '"' {
			return `\old(` + known + ")"
		}
		return known
	}
	n.paths[object] = path
	return n.contents(object)
}

// contents writes out an object that has a path.
func (n *namer) contents(object *logic.Expr) string {
	class, path := n.classOf(n.heap, object), n.paths[object]
	if class == nil {
		return Written(object)
	}
	var items []string
	for _, v := range class.Fields {
		items = append(items, fieldName(v)+" = "+n.named(path+"."+fieldName(v), n.Eval(v.At(object)), v.Type))
	}
	if class.Elements == nil {
		return class.Name + "{" + strings.Join(items, ", ") + "}"
	}
	element := func(i int) string {
		return n.named(fmt.Sprintf("%s[%d]", path, i), n.Eval(class.Elements.At(object, logic.Integer(int64(i)))), class.Element)
	}
	length := n.lengthOf(n.heap, object)
	if length <= longestTold && class.IsString() {
		units := make([]uint16, length)
		for i := range units {
			c, _ := n.Eval(class.Elements.At(object, logic.Integer(int64(i)))).SmallInt(0, 0xffff)
			units[i] = uint16(c)
		}
		return "new String(" + JavaString(units) + ")"
	}
	if length <= longestTold {
		return "{" + listed(length, element) + "}"
	}
	for _, entry := range n.Targets(class.Elements.Value) {
		if i, within := entry.Arg(1).SmallInt(0, length-1); within && entry.Arg(0) == object && n.Eval(entry) != n.Eval(class.Elements.Initial) {
			items = append(items, fmt.Sprintf("[%d] = %s", i, element(i)))
		}
	}
	return "new " + strings.Replace(class.Name, "[]", fmt.Sprintf("[%d]", length), 1) + "{" + listed(len(items), func(i int) string { return items[i] }) + "}"
}

// locations writes the fields and the elements that are in a set.
func (n *namer) locations(set *logic.Expr) string {
	var items []string
	allocated, _ := n.Eval(n.heap.Allocated.At()).SmallInt(0, 1<<31)
	for o := range min(allocated, longestTold) {
		object := logic.Integer(int64(o + 1))
		class, all := n.classOf(n.heap, object), 0
		var some []string
		try := func(key int, text string) {
			if all++; n.Holds(logic.New(logic.OpSelect, logic.New(logic.OpSelect, set, object), logic.Integer(int64(key)))) {
				some = append(some, n.path(object)+text)
			}
		}
		for _, v := range class.Fields {
			if v.Field != nil {
				try(v.Field.Number, "."+v.Field.Name)
			}
		}
		for i := range min(n.lengthOf(n.heap, object), longestTold) {
			try(i, fmt.Sprintf("[%d]", i))
		}
		if len(some) == all && all > 1 {
			some = []string{n.path(object) + ".*"}
		}
		items = append(items, some...)
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// path names an object, by its class and its number if no path has led to it.
func (n *namer) path(object *logic.Expr) string {
	if class := n.classOf(n.heap, object); n.paths[object] == "" && class != nil {
		return class.Name + "#" + Written(object)
	}
	return cmp.Or(n.paths[object], Written(object))
}

func fieldName(v *spec.Var) string {
	if v.Field != nil {
		return v.Field.Name
	}
	return v.Name[strings.LastIndex(v.Name, ".")+1:]
}

// entry writes an entry of a variable, and its value.
func (n *namer) entry(v *spec.Var, keys []*logic.Expr) string {
	path := v.Name
	if len(keys) == 1 {
		path = n.path(keys[0]) + "." + fieldName(v)
	}
	t := v.Type
	if len(keys) == 2 {
		path, t = n.path(keys[0])+"["+Written(keys[1])+"]", n.classOf(n.heap, keys[0]).Element
	}
	return path + " = " + n.named(path, n.Eval(v.At(keys...)), t)
}

// variables writes variables without keys. An object is written out at the first of them that holds it.
func (n *namer) variables(vars []*spec.Var) (told []string) {
	for _, v := range vars {
		if v.Type != nil && v.Type.Kind == spec.Reference && n.paths[n.Eval(v.At())] == "" {
			n.paths[n.Eval(v.At())] = v.Name
		}
	}
	for _, v := range vars {
		if v.Keyed() || v.Type == nil && v.Value.Sort.Key == nil {
			told = append(told, n.whole(v, nil))
		} else {
			told = append(told, n.entry(v, nil))
		}
	}
	return told
}

// in returns the namer for a later state of the run.
func (n *namer) in(w *World) *namer { return &namer{w, n.heap, n.paths, true} }

// changes writes what has changed in the static fields, and in the objects that there were at first.
func (n *namer) changes(w *World) (told []string) {
	for _, target := range sorted(w.work) {
		switch v, keys := spec.VarOf(target.Symbol()), target.Args(); {
		case v == nil || v.Heap == nil || !n.exists(v, keys) || n.Value(target, false) == w.work[target]:
		case len(keys) == 2 && n.paths[keys[0]] != "":
			told = append(told, n.paths[keys[0]]+" = "+n.in(w).contents(keys[0]))
		default:
			told = append(told, n.in(w).entry(v, keys))
		}
	}
	return slices.Compact(told)
}

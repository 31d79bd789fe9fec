// Package junit writes the call that breaks the contract of a Java method as a JUnit 5 test.
// All that comes from the user's files stands in string literals, or is made a plain name.
package junit

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// Header is the first line of each file.
const Header = "// Written by clprove.\n"

//go:embed ClproveRuntime.java
var runtime string

// A Failure is a claim, and the story of the call that refutes it.
type Failure struct {
	Claim *spec.Claim
	Story *concrete.Story
}

// Files returns the texts, by their names, of a test for each failure of a Java method, and of the class that they extend.
func Files(failures []Failure) map[string]string {
	files, taken := map[string]string{}, map[string]int{}
	for _, f := range failures {
		for _, p := range f.Claim.System.Procedures {
			if p.Name != f.Story.Run.Procedure || p.Method == nil {
				continue
			}
			name := identifier(p.Method.Class.Name + "_" + p.Method.Name)
			if taken[strings.ToLower(name)]++; taken[strings.ToLower(name)] > 1 {
				name += "$" + strconv.Itoa(taken[strings.ToLower(name)])
			}
			files[name+"Test.java"], files["ClproveRuntime.java"] = (&test{p: p, story: f.Story}).write(name+"Test"), runtime
		}
	}
	return files
}

// identifier keeps the letters and digits of ASCII.
func identifier(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
}

func quoted(text string) string { return concrete.JavaString(utf16.Encode([]rune(text))) }

// A test is one that is being written.
type test struct {
	p       *spec.Procedure
	story   *concrete.Story
	lines   []string
	members []string
	names   map[*logic.Symbol]string // of the parameters, the bound variables and the defined functions
}

func (t *test) line(format string, args ...any) {
	t.lines = append(t.lines, fmt.Sprintf(format, args...))
}

func (t *test) write(class string) string {
	t.names = map[*logic.Symbol]string{}
	if t.p.Method.Kind == spec.Model || t.story.Run.Answers != nil {
		t.line("notChecked(%s);", quoted(t.story.End+", since that takes a method without compiled code"))
	} else {
		t.arrange()
		t.call()
		t.assert()
	}
	return fmt.Sprintf(`%s
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

class %s extends ClproveRuntime {
    @Test
    @DisplayName(%s)
    void keepsItsContract() throws Exception {
        %s
    }
%s}
`, Header, class, quoted(t.story.Call), strings.Join(t.lines, "\n        "), strings.Join(t.members, ""))
}

// typeName returns what the JVM calls a type.
func (t *test) typeName(of *spec.Type) string {
	if i := slices.IndexFunc(t.p.Heap.Classes, func(c *spec.Type) bool { return c.Name == of.Name }); i >= 0 {
		of = t.p.Heap.Classes[i]
	}
	switch {
	case of.Element != nil && !of.IsString():
		return t.typeName(of.Element) + "[]"
	case of.Binary != "":
		return of.Binary
	}
	return of.Name
}

// compiled reports whether the JVM has a field.
func compiled(v *spec.Var) bool { return v.Field != nil && !v.Field.Ghost }

func (t *test) field(v *spec.Var) string {
	return quoted(t.typeName(v.Field.Class)) + ", " + quoted(v.Field.Name)
}

// literal writes the value that the entries give a variable.
func literal(entries []concrete.Entry, name string, of *spec.Type) string {
	i, refers := slices.IndexFunc(entries, func(e concrete.Entry) bool { return e.Name == name }), of != nil && of.Kind == spec.Reference
	switch {
	case refers && (i < 0 || entries[i].Value == "0"):
		return "null"
	case refers:
		return "o$" + entries[i].Value
	case i < 0:
		return "0"
	}
	return numeral(entries[i].Value)
}

func numeral(text string) string {
	if _, err := strconv.ParseInt(text, 10, 32); err == nil || text == "true" || text == "false" {
		return text
	}
	return "big(" + quoted(text) + ")"
}

// arrange builds the objects, and gives the static fields and the parameters their values.
func (t *test) arrange() {
	h, run := t.p.Heap, t.story.Run
	for i, o := range run.Objects {
		if class := concrete.ClassOf(h, o); class.IsString() {
			t.line("Object o$%d = known(%s);", i+1, t.text(i+1))
		} else if class.Elements != nil {
			t.line("Object o$%d = array(%s, %d);", i+1, quoted(t.typeName(class)), o.Length)
		} else {
			t.line("Object o$%d = object(%s);", i+1, quoted(t.typeName(class)))
		}
	}
	for i, o := range run.Objects {
		class := concrete.ClassOf(h, o)
		for _, v := range class.Fields {
			if compiled(v) {
				t.line("set(o$%d, %s, %s);", i+1, t.field(v), literal(o.Entries, v.Name, v.Type))
			}
		}
		for k, e := range o.Entries {
			if class.Elements != nil && !class.IsString() {
				t.line("set(o$%d, %s, %s);", i+1, numeral(e.Args[0]), literal(o.Entries[k:], e.Name, class.Element))
			}
		}
	}
	for _, v := range h.Vars {
		if compiled(v) && !v.Keyed() {
			t.line("set(null, %s, %s);", t.field(v), literal(run.Inputs, v.Name, v.Type))
		}
	}
	for _, v := range t.p.Params {
		t.names[v.Value] = identifier(v.Name) + "$"
		if v.Name != identifier(v.Name) || v.Name == "o" {
			t.names[v.Value] += "p" + strconv.Itoa(len(t.names))
		}
		t.line("Object %s = %s;", t.names[v.Value], literal(run.Inputs, v.Value.Name, v.Type))
	}
}

// text returns the expression for an object that is a string.
func (t *test) text(object int) string {
	for _, v := range t.p.Heap.Literals() {
		if literal(t.story.Run.Inputs, v.Name, nil) == strconv.Itoa(object) {
			return concrete.JavaString(v.Field.Text)
		}
	}
	o := t.story.Run.Objects[object-1]
	units := make([]uint16, min(o.Length, mostOperators))
	for _, e := range o.Entries {
		if i, _ := strconv.Atoi(e.Args[0]); i < len(units) {
			c, _ := strconv.Atoi(e.Value)
			units[i] = uint16(c)
		}
	}
	if len(units) < o.Length {
		t.line(`notChecked("the string is too long");`)
	}
	return "new String(" + concrete.JavaString(units) + ")"
}

func (t *test) call() {
	m, params, receiver := t.p.Method, t.p.Params, "null"
	if m.Kind == spec.OfInstance {
		params, receiver = params[1:], t.names[params[0].Value]
	}
	name, arguments := m.Name, []string{receiver}
	var types []string
	for _, v := range params {
		types, arguments = append(types, v.Type.Name[strings.LastIndex(v.Type.Name, ".")+1:]), append(arguments, t.names[v.Value])
	}
	if m.Kind == spec.Constructor {
		name = "new"
	}
	t.line("call(%s, %s, %s);", quoted(t.typeName(m.Class)), quoted(name+"("+strings.Join(types, ",")+")"), strings.Join(arguments, ", "))
}

// exceptions are those by which the JVM shows a fault.
var exceptions = map[spec.CheckKind]string{
	spec.InBounds:    "!(thrown instanceof IndexOutOfBoundsException || thrown instanceof NegativeArraySizeException)",
	spec.NonZero:     "!(thrown instanceof ArithmeticException)",
	spec.NonNull:     "!(thrown instanceof NullPointerException)",
	spec.RightClass:  "!(thrown instanceof ClassCastException || thrown instanceof ArrayStoreException)",
	spec.NoException: "thrown == null",
	spec.Asserted:    "!(thrown instanceof AssertionError)",
}

// assert checks all that it can of the contract, and says so if that leaves out the fault.
func (t *test) assert() {
	fault := t.story.Fault
	seen := fault.Kind == spec.Decreases || exceptions[fault.Kind] != "" && fault.Kind != spec.Asserted // which may be JML's
	if condition := exceptions[fault.Kind]; condition != "" {
		t.line("check(%s, %s);", quoted(t.story.End), condition)
	}
	if !slices.Contains(t.p.Changes(), t.p.Heap.Thrown) {
		t.line(`check("the method throws nothing", thrown == null);`)
	}
	if fault.Kind == spec.MayWrite {
		seen = t.frame() && !fault.Unseen
	}
	missed := false
	for _, c := range t.p.Ensures {
		condition, ok := t.condition(c.Formula)
		if ok {
			t.line("check(%s, %s);", quoted(c.Span.Location()+": "+concrete.Excerpt(c.Span)), condition)
		}
		if c.Span == fault.Span {
			seen, missed = true, missed || !ok
		}
	}
	if !seen || missed {
		t.line("notChecked(%s);", quoted(t.story.End+", which the compiled code does not show"))
	}
}

// frame checks that only what is assignable has changed, and reports whether that is all checked.
func (t *test) frame() (complete bool) {
	complete = true
	t.names[spec.Keys[0]], t.names[spec.Keys[1]] = "o$", "i$k"
	for _, v := range t.p.Changes() {
		keys := logic.Refs(spec.Keys[:len(v.Value.Params)])
		covered := t.p.Covers(func(e *logic.Expr) *logic.Expr { return e }, v, keys)
		if covered == logic.True {
			continue
		}
		before, _ := logic.Old(covered)
		condition, ok := t.condition(before)
		switch {
		case ok && compiled(v):
			t.line("checkField(%s, %s, o$ -> %s);", quoted(t.story.End), t.field(v), condition)
		case ok && len(keys) == 2:
			for i, o := range t.story.Run.Objects {
				if class := concrete.ClassOf(t.p.Heap, o); class.Elements == v && !class.IsString() {
					t.line("{ Object o$ = o$%d; checkElements(%s, o$, i$k -> %s); }", i+1, quoted(t.story.End), condition)
				}
			}
		default:
			complete = false
		}
	}
	return complete
}

// Package java gives Java and JML their meaning. It resolves names and types, and lowers each
// method to a [spec.Procedure] with a claim that it is correct. The world is closed: a program's
// classes are those of a file and of the files beside it that it needs. A method with
// a construct that is not supported gets a claim that says so. It is trusted.
package java

import (
	"cmp"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

// Integers says what arithmetic in code does with a result that its type cannot hold.
type Integers uint8

// The kinds of arithmetic.
const (
	Checked Integers = iota // it is a fault
	Wrap                    // it wraps around, as in the JVM
	Math                    // the types have no bounds, as in KeY by default
)

var integerNames = []string{Checked: "checked", Wrap: "wrap", Math: "math"}

// String returns its name on the command line.
func (i Integers) String() string { return integerNames[i] }

// UnmarshalText reads such a name.
func (i *Integers) UnmarshalText(name []byte) error {
	found := slices.Index(integerNames, string(name))
	if found < 0 {
		return fmt.Errorf("%q is not one of %s", name, strings.Join(integerNames, ", "))
	}
	*i = Integers(found)
	return nil
}

// A Loader reads Java files. The zero Loader reads from disk, and checks for overflow.
type Loader struct {
	Integers Integers
	Read     func(path string) (*syntax.Source, error)
	Folders  *Folders
}

// maxWork bounds the statements and the expansions of macros that one claim takes to lower.
const maxWork = 200_000

// A program is the classes of some files, and all that has been lowered of them.
type program struct {
	Loader
	heap           *spec.Heap
	library        *parse.File
	files          []*parse.File // the first is the one that is checked
	classes, types []*typ        // the latter with the arrays
	byName         map[string]*typ
	arrays         map[*typ]*typ
	elements       map[*typ]*spec.Var
	object, string *typ
	literals       map[string]*spec.Var
	loops          map[syntax.Span]*macro // in methods that specifications call
	needs          map[*parse.File][]*parse.File
	outside        []neighbour

	procedures []*procedure // in the order in which they were finished
	subjects   []*procedure // of the first file
	lowering   []*method
	functions  []*method // that specifications have used
	promises   []*method // whose contracts give them their values in specifications
	calls      int       // in specifications, so far
	readsText  bool
	work       int
}

// Load returns a module with the claims about the classes of a source. Each takes the contracts of other methods for true.
func (l Loader) Load(source *syntax.Source) (*spec.Module, error) {
	module := &spec.Module{Source: source}
	p, err := l.lower(source)
	if err != nil {
		return module, err
	}
	module.Warnings = p.files[0].Warnings
	for _, made := range p.subjects {
		if made.refusal == nil {
			module.Procedures = append(module.Procedures, made.Procedure)
		}
		if made.needsClaim() {
			claim := &spec.Claim{Name: made.Name, Kind: spec.Theorem, Span: made.Span}
			p.state(claim, made, true)
			module.Claims = append(module.Claims, claim)
		} else if m := made.source; m.implicit && !m.called && !m.class.abstract() {
			for _, f := range m.class.leftNull() {
				module.Warnings = append(module.Warnings, &syntax.Error{Span: f.Name.Span,
					Message: fmt.Sprintf("`new %s()` leaves `%s` null, and the methods are checked only for objects in which it has been set", m.class.Name, f.Name.Text)})
			}
		}
	}
	return module, nil
}

func (l Loader) lower(source *syntax.Source) (*program, error) {
	if l.Folders = cmp.Or(l.Folders, &Folders{}); l.Read == nil {
		l.Read = syntax.ReadFile
	}
	file, err := parse.Source(source)
	if err != nil {
		return nil, err
	}
	if separate, err := l.Read(strings.TrimSuffix(source.Name, filepath.Ext(source.Name)) + ".jml"); err == nil {
		return nil, unsupported(syntax.Span{Source: separate}, "a specification in a .jml file; move it into the .java file")
	}
	p := &program{
		Loader: l, heap: spec.NewHeap(), library: library(),
		byName: map[string]*typ{}, arrays: map[*typ]*typ{}, elements: map[*typ]*spec.Var{}, literals: map[string]*spec.Var{},
		loops: map[syntax.Span]*macro{}, needs: map[*parse.File][]*parse.File{},
	}
	if err := p.gather(file); err != nil {
		return nil, err
	}
	p.declare()
	p.lowerSubjects()
	return p, nil
}

//go:embed library.java
var libraryText string

var library = sync.OnceValue(func() *parse.File {
	text := ""
	for class := range strings.SplitAfterSeq(libraryText, "\n}\n") {
		head, members, _ := strings.Cut(class, "{\n")
		if !strings.Contains(members, "KIND[]") {
			text += class
			continue
		}
		text += head + "{\n"
		for _, kind := range strings.Fields("int long short char byte boolean Object") {
			same := "a[i] == b[i]"
			if kind == "Object" {
				same = "a[i] == null ? b[i] == null : a[i].equals(b[i])"
			}
			text += strings.NewReplacer("KIND", kind, "SAME", same).Replace(strings.TrimSuffix(members, "}\n"))
		}
		text += "}\n"
	}
	return bailout.Must(parse.Source(&syntax.Source{Name: "<library>", Text: text}))
})

func unsupported(at syntax.Span, what string) error {
	return syntax.Errorf(at, "clprove does not support %s", what)
}

// refuse gives up the method that is being lowered.
func refuse(at syntax.Span, format string, args ...any) {
	bailout.With(syntax.Errorf(at, format, args...))
}

func refuseIf(wrong bool, at syntax.Span, format string, args ...any) {
	if wrong {
		refuse(at, format, args...)
	}
}

// attempt returns the reason for which some lowering was given up, or nil.
func attempt(lower func()) (err error) {
	defer bailout.Catch(&err)
	lower()
	return nil
}

func (p *program) spend(at syntax.Span) {
	if p.work++; p.work > maxWork {
		refuse(at, "with all that it uses written out, this is larger than the limit of %d statements", maxWork)
	}
}

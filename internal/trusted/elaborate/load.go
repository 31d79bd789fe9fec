// Package elaborate turns syntax into logic. It resolves names, checks sorts,
// follows imports, expands defines and refuses what the language does not
// allow, each error at its place. It is trusted.
//
// [Load] reads a file. A [Scope] reads further goals and formulas against it.
package elaborate

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clprove/clprove/internal/trusted/java"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxImportDepth bounds a chain of imports, since each file takes over the names of all below it.
const maxImportDepth = 100

// A Loader says where files come from. The zero Loader reads them from disk.
type Loader struct {
	// Read returns the source at a path, named by that path.
	Read func(path string) (*syntax.Source, error)
	// Parse, if set, stands in for [syntax.ParseFile], so that files may be in other notations.
	Parse func(*syntax.Source) (*syntax.File, error)
	// Semantics is for the files that select none; nil is `standard`.
	Semantics *logic.Semantics
	// Zone is for a calendar that names none; nil is UTC.
	Zone *time.Location
	// Java reads the files of that language.
	Java java.Loader
	// OnReference, if set, hears of each use of a declared name.
	OnReference func(use, declaration syntax.Span)
}

// Load reads the file at path from disk; see [Loader.LoadSource].
func Load(path string) (*spec.Module, error) { return Loader{}.Load(path) }

// LoadText elaborates text as if it were the file at path; see [Loader.LoadSource].
func LoadText(path, text string) (*spec.Module, error) {
	return Loader{}.LoadSource(syntax.NewSource(path, text))
}

// Load reads the file at path; see [Loader.LoadSource].
func (l Loader) Load(path string) (*spec.Module, error) {
	source, err := l.read(path)
	if err != nil {
		return nil, err
	}
	return l.LoadSource(source)
}

// LoadSource elaborates a source and all that it imports. The error is a
// [syntax.ErrorList]. With it comes a module of what was understood, which
// may serve an editor but must not be judged.
func (l Loader) LoadSource(source *syntax.Source) (*spec.Module, error) {
	if l.Java.Read = l.read; java.IsSource(source.Name) {
		module, err := l.Java.Load(source)
		module.Semantics = NewScope(nil).module.Semantics
		return module, err
	}
	if l.Parse == nil {
		l.Parse = syntax.ParseFile
	}
	s := &session{Loader: l, units: map[string]*unit{}, party: &logic.Sort{Name: "Party", Kind: logic.Opaque}}
	s.hidden, s.arrays = map[key]*hiddenVariable{}, map[string]*entity{}
	root := s.parse(source)
	s.readCalendar()
	var all syntax.ErrorList
	for _, u := range s.order {
		u.elaborate()
		slices.SortStableFunc(u.errors, func(a, b *syntax.Error) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
		all = append(all, u.errors...)
	}
	return root.scope.module, all.Err()
}

func (l Loader) read(path string) (*syntax.Source, error) {
	if l.Read == nil {
		return syntax.ReadFile(path)
	}
	return l.Read(path)
}

// A session is one load: a file and its imports, which share the sort Party.
type session struct {
	Loader
	units    map[string]*unit // by absolute path
	order    []*unit          // each after its imports
	reading  []*unit          // the chain of imports being followed
	party    *logic.Sort
	heap     *spec.Heap         // nil until there is a class
	arrays   map[string]*entity // the classes of arrays
	begun    int                // how many procedures are being read
	unlinked []*spec.Procedure  // those that have been read meanwhile
	calendar *logic.Calendar
	hidden   map[key]*hiddenVariable
	broken   bool // an import is missing, so a name may be unknown through no fault of its own
}

// A unit is one file of a session.
type unit struct {
	*session
	file          *syntax.File
	imports       map[syntax.Decl]*unit
	scope         *Scope
	errors        syntax.ErrorList
	sooner, later []func()        // what remains to do once every name is known, in the order of the file
	pending       int             // how many declarations are waiting for a later one
	last          []func(*reader) // what needs all the laws of the file
	ahead         claimsAhead
	functions     []*function
}

func (s *session) parse(source *syntax.Source) *unit {
	file, err := s.Parse(source)
	if file == nil {
		file, s.broken = &syntax.File{Source: source}, true
	}
	u := &unit{session: s, file: file, imports: map[syntax.Decl]*unit{}}
	if err != nil && !errors.As(err, &u.errors) {
		only := &syntax.Error{Message: err.Error()}
		errors.As(err, &only)
		u.errors = syntax.ErrorList{only}
	}
	s.units[identity(source.Name)] = u
	s.reading = append(s.reading, u)
	for _, decl := range file.Decls {
		switch d := decl.(type) {
		case *syntax.ImportDecl:
			u.follow(d, d.Path)
		case *syntax.UseSemanticsDecl:
			if d.IsPath {
				u.follow(d, d.Name)
			}
		case *syntax.PartyDecl:
			s.party.Kind = logic.Enumerated
		}
	}
	s.reading = s.reading[:len(s.reading)-1]
	s.order = append(s.order, u)
	return u
}

// identity is the same for all paths to a file, through symbolic links too.
func identity(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// follow parses the file that a declaration of u names.
func (u *unit) follow(decl syntax.Decl, name syntax.Ident) {
	path := filepath.FromSlash(name.Text)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(u.file.Source.Name), path)
	}
	target := u.units[identity(path)]
	if i := slices.Index(u.reading, target); i >= 0 {
		var cycle []string
		for _, v := range append(slices.Clone(u.reading[i:]), target) {
			cycle = append(cycle, v.file.Source.Name)
		}
		u.broken = true
		u.errorf(name.Span, "files import each other: %s; move what they share to a file of its own", strings.Join(cycle, " -> "))
		return
	}
	if target == nil && len(u.reading) > maxImportDepth {
		u.broken = true
		u.errorf(name.Span, "imports nest deeper here than the limit of %d files", maxImportDepth)
		return
	}
	if target == nil {
		source, err := u.read(path)
		if err != nil {
			if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
				err = pathErr.Err
			}
			u.broken = true
			u.errorf(name.Span, "cannot read %s: %v", path, err)
			return
		}
		if java.IsSource(path) {
			target = u.importJava(source)
		} else {
			target = u.parse(source)
		}
	}
	u.imports[decl] = target
}

func (u *unit) errorf(at syntax.Span, format string, args ...any) {
	u.errors = append(u.errors, syntax.Errorf(at, format, args...))
}

// elaborate first learns every name of the file, so that declarations may come in any order.
func (u *unit) elaborate() {
	u.scope = NewScope(&spec.Module{Source: u.file.Source, Decls: u.file.Decls, Semantics: u.Semantics, Calendar: u.calendar})
	u.scope.unit, u.scope.module.Party = u, u.party
	u.scope.names[key{sorts, u.party.Name}] = &entity{sort: u.party}
	for _, decl := range u.file.Decls {
		if imported := u.imports[decl]; imported != nil {
			u.include(imported.scope, decl.Place())
		}
	}
	u.selectSemantics()
	for _, decl := range u.file.Decls {
		u.declare(decl)
	}
	for _, finish := range slices.Concat(u.sooner, []func(){u.defineFunctions}, u.later) {
		if len(u.errors) <= syntax.MaxErrors {
			finish()
		}
	}
	for _, check := range u.last {
		u.try(check)
	}
}

// include adds all that an imported file declares, or has itself imported.
func (u *unit) include(from *Scope, at syntax.Span) {
	m, other := u.scope.module, from.module
	m.Imports = union(m.Imports, []*spec.Module{other})
	m.Defined, m.Sorts = union(m.Defined, other.Defined), union(m.Sorts, other.Sorts)
	m.Symbols, m.Laws = union(m.Symbols, other.Symbols), union(m.Laws, other.Laws)
	m.Kept, m.Defines = union(m.Kept, other.Kept), union(m.Defines, other.Defines)
	m.Contracts, m.Models = union(m.Contracts, other.Contracts), union(m.Models, other.Models)
	m.Systems, m.Procedures = union(m.Systems, other.Systems), union(m.Procedures, other.Procedures)
	var clashes []string
	for key, theirs := range from.names {
		switch ours := u.scope.names[key]; {
		case ours == nil:
			u.scope.names[key] = theirs
		case ours != theirs && theirs.span.Source != nil && key.space != claims:
			clashes = append(clashes, "`"+key.name+"` is declared both at "+ours.span.Location()+" and at "+theirs.span.Location())
		}
	}
	if len(clashes) > 0 {
		u.errorf(at, "%s; rename one", slices.Min(clashes))
	}
}

// union appends to list what it lacks of more.
func union[T comparable](list, more []T) []T {
	seen := make(map[T]bool, len(list))
	for _, item := range list {
		seen[item] = true
	}
	for _, item := range more {
		if !seen[item] {
			list = append(list, item)
			seen[item] = true
		}
	}
	return list
}

// maxPending bounds a chain of declarations that each use a later one, and so the stack.
const maxPending = 2000

// try runs one part of a file's elaboration in a context of its own.
func (u *unit) try(f func(*reader)) bool {
	r := u.scope.newReader()
	ok := r.try(func() { f(r) })
	u.errors = append(u.errors, r.errors...)
	return ok
}

// complete elaborates the declaration of an entity, unless that has been done, and reports whether it is sound.
func (u *unit) complete(e *entity) bool {
	if finish := e.finish; finish != nil {
		e.finish, e.state = nil, underway
		u.pending++
		if u.try(finish) {
			e.state = ready
		} else {
			e.state = failed
		}
		u.pending--
	}
	return e.state == ready
}

// skipped reports whether a declaration of name may have been lost to a syntax error.
func (s *session) skipped(name string) bool {
	name = name[strings.LastIndexByte(name, '.')+1:]
	return slices.ContainsFunc(s.order, func(u *unit) bool { return u.file.Skipped[name] })
}

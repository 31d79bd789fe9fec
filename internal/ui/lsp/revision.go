package lsp

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/engine/load"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

// A revision is one state of an open file and of the buffers that it may import.
type revision struct {
	*buffer
	version int
	known   *knowledge // shared by the revisions of one file
	options clprove.Options

	text   lifetime
	ctx    context.Context // ends when the revision is stale
	cancel context.CancelFunc
	load   func() *loaded
	read   atomic.Pointer[map[string]*buffer] // by path, once it is loaded; nil for a file that is missing
}

// A lifetime ends when the text of a file changes, or the file is closed.
type lifetime struct {
	ctx context.Context
	end context.CancelFunc
}

// loaded is a revision that has been elaborated. It never changes.
type loaded struct {
	*revision
	module   *spec.Module  // of what was understood
	file     *clprove.File // nil if there are errors
	errors   []*syntax.Error
	uses     []use
	subjects []subject // none if there are errors
	library  func() *calculus.Library
}

// A use is a name where it is written, and where it is declared.
type use struct{ at, declaration syntax.Span }

func newRevision(text lifetime, b *buffer, version int, open map[string]*buffer, m *knowledge, options clprove.Options) *revision {
	r := &revision{buffer: b, version: version, known: m, options: options, text: text}
	r.ctx, r.cancel = context.WithCancel(text.ctx)
	r.load = sync.OnceValue(func() *loaded { return r.elaborate(open) })
	return r
}

func (r *revision) elaborate(open map[string]*buffer) *loaded {
	l, read := &loaded{revision: r}, map[string]*buffer{r.source.Name: r.buffer}
	loader := clprove.NewLoader()
	loader.OnReference = func(at, declaration syntax.Span) { l.uses = append(l.uses, use{at, declaration}) }
	loader.Read = func(path string) (*syntax.Source, error) {
		path = filepath.Clean(path)
		read[path] = open[path]
		if read[path] == nil {
			source, err := syntax.ReadFile(path)
			if err != nil {
				return nil, err
			}
			read[path] = &buffer{uriOf(path), source, source}
		}
		return read[path].source, nil
	}
	var err error
	if l.module, err = loader.LoadSource(r.source); err == nil {
		l.file, err = clprove.NewFile(l.module)
	}
	r.read.Store(&read)
	l.errors = flatten(err)
	l.library = sync.OnceValue(func() *calculus.Library {
		if l.file != nil {
			return l.file.Library
		}
		partial, _ := calculus.Load(l.module, load.Tactics()...) // good enough to look names up in
		return partial
	})
	if l.file != nil {
		l.subjects = subjectsOf(l.file, read)
	}
	return l
}

// flatten lists the errors that were joined into one.
func flatten(err error) (all []*syntax.Error) {
	switch e := err.(type) {
	case nil:
	case *syntax.Error:
		all = append(all, e)
	case interface{ Unwrap() []error }:
		for _, part := range e.Unwrap() {
			all = append(all, flatten(part)...)
		}
	default:
		all = append(all, &syntax.Error{Message: err.Error()})
	}
	return all
}

// mayRead reports whether a change to a file could change this revision.
func (r *revision) mayRead(path string) bool {
	read := r.read.Load()
	if read == nil {
		return true
	}
	_, found := (*read)[path]
	return found
}

// imports reports whether the revision is known to read other files.
func (r *revision) imports() bool {
	read := r.read.Load()
	return read != nil && len(*read) > 1
}

// locate returns where a span is, unless it is in no file of the user's.
func (l *loaded) locate(s syntax.Span) (location, bool) {
	if s.Source == nil {
		return location{}, false
	}
	b := (*l.read.Load())[s.Source.Name]
	if b == nil || b.source != s.Source {
		return location{}, false
	}
	return location{b.uri, b.rangeOf(s)}, true
}

// mistake turns an error into a diagnostic. One in another file is shown at the import that leads there.
func (l *loaded) mistake(e *syntax.Error, grade severity) diagnostic {
	d := diagnostic{Severity: grade, Source: "clprove", Message: e.Message}
	if e.Span.Source == l.source {
		d.Range = l.rangeOf(e.Span)
	} else if there, found := l.locate(e.Span); found {
		d.Message, d.Related = e.Span.Location()+": "+e.Message, []related{{there, e.Message}}
		hasIt := func(m *spec.Module) bool { return m.Source == e.Span.Source }
		for _, decl := range l.module.Decls {
			if imported := l.imported(decl); imported != nil && slices.ContainsFunc(withImports(imported), hasIt) {
				d.Range = l.rangeOf(decl.Place())
				break
			}
		}
	}
	return d
}

// imported returns the module that a declaration reads, or nil.
func (l *loaded) imported(decl syntax.Decl) *spec.Module {
	var path string
	switch d := decl.(type) {
	case *syntax.ImportDecl:
		path = filepath.FromSlash(d.Path.Text)
	case *syntax.UseSemanticsDecl:
		path = filepath.FromSlash(d.Name.Text)
	default:
		return nil
	}
	for _, m := range l.module.Imports {
		if m.Source.Name == filepath.Clean(path) || m.Source.Name == filepath.Join(filepath.Dir(l.source.Name), path) {
			return m
		}
	}
	return nil
}

// withImports lists a module and all that it imports, each once.
func withImports(m *spec.Module) []*spec.Module {
	all := []*spec.Module{m}
	for i := 0; i < len(all); i++ {
		for _, imported := range all[i].Imports {
			if !slices.Contains(all, imported) {
				all = append(all, imported)
			}
		}
	}
	return all
}

package java

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

// findClass returns the class that a name means inside another, or nil.
func (p *program) findClass(from *typ, name string) *typ {
	first, rest, dotted := strings.Cut(name, ".")
	var candidates []string
	for c := from; c != nil; c = c.outer {
		for _, super := range append([]*typ{c}, c.supers...) {
			candidates = append(candidates, super.Binary+"$"+first)
		}
	}
	for _, path := range from.file.Imports {
		if strings.HasSuffix(path, "."+first) {
			if p.qualified(path) == nil {
				return nil
			}
			candidates = append(candidates, p.qualified(path).Binary)
		}
	}
	candidates = append(candidates, strings.TrimPrefix(from.file.Package+"."+first, "."))
	for _, path := range from.file.Imports {
		if prefix, all := strings.CutSuffix(path, "*"); all {
			candidates = append(candidates, prefix+first)
		}
	}
	for _, candidate := range append(candidates, "java.lang."+first) {
		if c := p.byName[candidate]; c != nil && dotted {
			return p.byName[c.Binary+"$"+strings.ReplaceAll(rest, ".", "$")]
		} else if c != nil {
			return c
		}
	}
	return p.qualified(name)
}

// qualified returns the class of a full name, or nil. The library keeps those of java.util with the others.
func (p *program) qualified(name string) *typ {
	if c := p.libraryClass(name[strings.LastIndexByte(name, '.')+1:]); c != nil && strings.HasPrefix(name, "java.") {
		return c
	}
	for p.byName[name] == nil && strings.Contains(name, ".") {
		dot := strings.LastIndexByte(name, '.')
		name = name[:dot] + "$" + name[dot+1:]
	}
	return p.byName[name]
}

// resolve returns the type that is written inside a class, which may be one that is refused.
// Unless it is given a way to make them, it knows only the array types that the files name.
func (p *program) resolve(from *typ, written *parse.Type, arrayOf func(*typ) *typ) *typ {
	refused := func(err error) *typ {
		return &typ{Type: spec.Type{Name: written.Name + strings.Repeat("[]", written.Dims)}, refusal: err}
	}
	t := p.findClass(from, written.Name)
	if i := slices.IndexFunc(primitives, func(t *typ) bool { return t.Name == written.Name }); i >= 0 {
		t = primitives[i]
	} else if t == nil && (written.Name == `\datagroup` || strings.HasSuffix(written.Name, "JMLDataGroup")) {
		t = booleanType // it is only named in frames
	}
	switch {
	case written.Generic:
		return refused(unsupported(written.Span, "generics"))
	case slices.Contains([]string{"float", "double", "Float", "Double", `\real`}, written.Name) && t == nil:
		return refused(unsupported(written.Span, "floating-point numbers"))
	case (written.Name == "Thread" || written.Name == "Runnable") && t == nil:
		return refused(unsupported(written.Span, "threads"))
	case t == nil && written.Name[0] == '\\':
		return refused(unsupported(written.Span, "JML's `"+written.Name+"`"))
	case t == nil:
		return refused(syntax.Errorf(written.Span, "the class `%s` is neither in the files beside this one nor in clprove's library", written.Name))
	case t.file == p.library && t.abstract():
		return refused(unsupported(written.Span, "an object of the class `"+t.Name+"`"))
	case written.Dims > 0 && t.refusal != nil:
		return refused(t.refusal)
	}
	for range written.Dims {
		if arrayOf != nil && (t.reference() || t.min != nil || t == booleanType) {
			arrayOf(t)
		}
		if t = p.arrays[t]; t == nil {
			return refused(unsupported(written.Span, "an array of this type"))
		}
	}
	return t
}

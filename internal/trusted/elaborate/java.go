package elaborate

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/java"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

// importJava returns a unit that declares the methods of a Java file, as Class.method.
func (s *session) importJava(source *syntax.Source) *unit {
	u := &unit{session: s, scope: NewScope(&spec.Module{Source: source})}
	methods, err := s.Java.Import(source)
	if mistake, ok := err.(*syntax.Error); ok {
		s.reading[len(s.reading)-1].errors, s.broken = append(s.reading[len(s.reading)-1].errors, mistake), true
	}
	for _, m := range methods {
		u.scope.names[key{procedures, m.Name}] = &entity{span: m.Span, method: m}
	}
	s.units[identity(source.Name)] = u
	return u
}

// javaMethod returns the imported method of that name, or nil.
func (r *reader) javaMethod(name string, at syntax.Span) *java.Method {
	name = strings.ReplaceAll(name, " ", "")
	if e := r.names[key{procedures, name}]; e == nil || e.method == nil {
		return nil
	}
	return r.lookup(key{procedures, name}, at).method
}

// refuseOtherMethod fails if e, which is no imported method, begins with the name of a class of Java and not of a system.
func (r *reader) refuseOtherMethod(e *syntax.Expr) {
	written := e.Span.Excerpt()
	class, _, _ := strings.Cut(written, ".")
	var known []string
	for k, entity := range r.names {
		if entity.method != nil && strings.HasPrefix(k.name, class+".") {
			known = append(known, k.name)
		}
	}
	if slices.Sort(known); known != nil && r.names[key{models, class}] == nil && class != written {
		fail(e.Span, "unknown method `%s`; %s", written, Suggest(written, known, "name one of "+strings.Join(known, ", ")))
	}
}

// javaCallee returns the procedure for a call Class.method(…) in a machine, or nil if e is none.
func (r *codeReader) javaCallee(e *syntax.Expr) *spec.Procedure {
	m := r.javaMethod(e.Qualifier+"."+e.Text, e.Span)
	if m == nil || e.Op != syntax.Name {
		return nil
	}
	p, err := m.On(r.machine)
	if mistake, ok := err.(*syntax.Error); ok {
		fail(e.Span, "`%s` cannot be called here: at %s, %s", m.Name, mistake.Span.Location(), mistake.Message)
	}
	return p
}

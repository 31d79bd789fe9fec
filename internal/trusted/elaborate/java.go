package elaborate

import (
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

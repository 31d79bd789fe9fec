package java

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/logic"
)

// constantOf returns the value of a final field that the compiler knows, or that no code can read before it is set; else nil.
func (p *program) constantOf(f *field) *value {
	if f.state == waiting && f.Modifiers.Has(parse.Final) && f.Value != nil {
		f.state = underway
		attempt(func() {
			t := (&translator{program: p}).in(f.class, nil)
			if p.Integers != Math {
				t.integers = Wrap
			}
			if f.Value.Kind == parse.Elements {
				f.entries = t.tableOf(f)
			} else if f.Value.Any(effect) && !p.setFirst(f) {
				return
			} else if v := t.as(f.Value, f.typ); v.text != nil && f.typ == p.string || !f.typ.reference() && v.term != nil && settled(v.term) {
				if f.inlined = t.inlines(f.Value); f.inlined || p.setFirst(f) {
					f.constant = &v
				} else {
					f.eventual = v.term
				}
			}
		})
	}
	return f.constant
}

// inlines reports whether e is a constant expression to the compiler.
func (t *translator) inlines(e *parse.Expr) bool {
	switch e.Kind {
	case parse.Name, parse.Select:
		f := t.place(e).field
		return e.Is("true") || e.Is("false") || f != nil && t.constantOf(f) != nil && f.inlined && (e.Kind == parse.Name || t.className(e.Args[0]) != nil)
	case parse.Number, parse.String, parse.Unary, parse.Binary, parse.Conditional, parse.Cast:
		return !slices.ContainsFunc(e.Args, func(arg *parse.Expr) bool { return !t.inlines(arg) })
	}
	return false
}

// setFirst reports whether a field is static, and the initialisers before its own, those of superclasses too, cannot read it.
func (p *program) setFirst(f *field) bool {
	for _, class := range slices.Backward(f.class.supers) {
		for _, s := range class.decl.Statics {
			if s.Kind == parse.Block {
				return false
			} else if earlier := class.field(s.Expr.Args[0].Text); earlier == f {
				return true
			} else if earlier.Value.Any(func(e *parse.Expr) bool { return effect(e) || e.Kind == parse.Select }) && p.constantOf(earlier) == nil {
				return false
			}
		}
	}
	return false
}

func settled(term *logic.Expr) bool {
	return constant(term) != nil || term == logic.True || term == logic.Never
}

// tableOf returns the elements of a private static array of constants that no code writes or passes on, or else nil.
func (t *translator) tableOf(f *field) (entries []*logic.Expr) {
	if !f.Modifiers.Has(parse.Private) || f.class.file.Exposed[f.Name.Text] != 1 || f.typ.element == nil || f.typ.element.reference() || !t.setFirst(f) {
		return nil
	}
	for _, e := range f.Value.Args {
		if entries = append(entries, t.as(e, f.typ.element).term); !settled(entries[len(entries)-1]) {
			return nil
		}
	}
	return entries
}

// size returns the length of an array, which may be a table.
func (p *program) size(array value) *logic.Expr {
	if array.entries != nil {
		return integer(len(array.entries))
	}
	return p.lengthOf(array.term)
}

// entry returns an element of an array, which may be a table.
func (t *translator) entry(array value, index *logic.Expr) value {
	term := t.read(array.typ.Elements, array.term, index)
	for i, known := range array.entries {
		term = logic.Ite(logic.Equal(index, integer(i)), known, term)
	}
	return value{term: term, typ: array.typ.element}
}

package java

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A field is a field of Java, or a ghost or a model field.
type field struct {
	*parse.Variable
	class, typ *typ
	variable   *spec.Var // nil if its type is refused
	represents map[*parse.Clause]*macro

	// What the initialiser of a final one shows.
	state    progress
	constant *value        // that it has whenever it is read
	inlined  bool          // the compiler knows that
	eventual *logic.Expr   // a value that it has only once it is set
	entries  []*logic.Expr // if it is a table
}

// hidesReal reports whether f is JML's, and its name means another field to the compiler.
func (f *field) hidesReal() bool {
	ofJML := func(f *field) bool { return f.Modifiers.Has(parse.Ghost | parse.Model) }
	for c := f.class; c != nil && ofJML(f); c = c.outer {
		for _, super := range c.supers {
			if other := super.field(f.Name.Text); other != nil && !ofJML(other) && (other.class == c || !other.Modifiers.Has(parse.Private)) {
				return true
			}
		}
	}
	return false
}

// A method is a method or a constructor.
type method struct {
	*parse.Method
	class     *typ
	params    []*typ
	result    *typ
	implicit  bool      // it is the constructor of a class that declares none
	overrides []*method // directly or not
	variants  map[variant]*procedure
	macro     *macro
	recursive bool
	called    bool // in code
}

func (m *method) constructor() bool { return m.Result == nil }

func (m *method) static() bool { return m.Modifiers.Has(parse.Static) }

// has reports whether m or a method that it overrides has a modifier, or is in a class that has it.
func (m *method) has(modifier parse.Modifiers) bool {
	return slices.ContainsFunc(m.lineage(), func(m *method) bool { return (m.Modifiers | m.class.decl.Modifiers).Has(modifier) })
}

func (m *method) lineage() []*method { return append([]*method{m}, m.overrides...) }

func (m *method) specified() bool {
	return slices.ContainsFunc(m.lineage(), func(m *method) bool { return m.Cases != nil })
}

func (m *method) signature() string {
	var names []string
	for _, param := range m.params {
		names = append(names, param.Name)
	}
	return m.Name.Text + "(" + strings.Join(names, ",") + ")"
}

// fullName has the types of the parameters only if the name is overloaded.
func (m *method) fullName() string {
	if slices.ContainsFunc(m.class.methods, func(other *method) bool { return other != m && other.Name.Text == m.Name.Text }) {
		return m.class.Name + "." + m.signature()
	}
	return m.class.Name + "." + m.Name.Text
}

// declare learns the classes of the files, and their members.
func (p *program) declare() {
	declared := map[*parse.Class]*typ{}
	for _, file := range append([]*parse.File{p.library}, p.files...) {
		for _, decl := range file.Classes {
			c := &typ{sort: logic.Int, decl: decl, file: file, outer: declared[decl.Outer]}
			c.Type = spec.Type{Name: decl.Name.Text, Binary: strings.TrimPrefix(file.Package+"."+decl.Name.Text, "."), Kind: spec.Reference}
			if c.outer != nil {
				c.Name, c.Binary = c.outer.Name+"."+c.Name, c.outer.Binary+"$"+c.Name
			}
			if decl.Refusal != nil {
				c.refusal = unsupported(decl.Refusal.Span, decl.Refusal.What)
			}
			if other := p.byName[c.Binary]; other != nil && other.file != p.library {
				c.refusal = syntax.Errorf(decl.Name.Span, "`%s` is also declared at %s", c.Name, other.decl.Name.Span.Location())
			} else if other == nil {
				p.byName[c.Binary] = c
			}
			declared[decl], p.types, p.classes = c, append(p.types, c), append(p.classes, c)
		}
	}
	p.object, p.string = p.libraryClass("Object"), p.libraryClass("String")
	p.string.Elements, p.string.Element = p.heap.Add("String_chars", logic.Int, 2), &charType.Type
	for _, c := range p.classes {
		p.inherit(c)
	}
	for _, c := range p.classes {
		for _, written := range c.decl.Arrays {
			if c.file != p.library {
				p.resolve(c, written, p.arrayOf)
			}
		}
	}
	p.closeWorld()
	for _, c := range p.classes {
		p.members(c)
	}
	for _, c := range p.classes {
		p.override(c)
	}
	for _, c := range p.classes {
		for _, f := range c.fields {
			if !f.Modifiers.Has(parse.Static) && !f.Value.Any(effect) && p.constantOf(f) != nil { // it is no part of an object's state
				for _, sub := range c.objects {
					sub.Fields = slices.DeleteFunc(sub.Fields, func(v *spec.Var) bool { return v == f.variable })
				}
			}
		}
	}
}

func (p *program) libraryClass(name string) *typ { return p.byName["java.lang."+name] }

// inherit finds the supertypes of a class. An interface that is not among the files adds nothing to it.
func (p *program) inherit(c *typ) {
	if c.state == underway {
		c.refusal = syntax.Errorf(c.decl.Name.Span, "`%s` inherits from itself", c.Name)
	}
	if c.state != waiting {
		return
	}
	c.state = underway
	supers := []*typ{c}
	add := func(super *typ) {
		p.inherit(super)
		for _, above := range super.supers {
			if !slices.Contains(supers, above) {
				supers = append(supers, above)
			}
		}
	}
	if written := c.decl.Extends; written != nil {
		if super := p.resolve(c, written, nil); super.decl != nil {
			c.parent = super
			add(super)
			c.refusal = cmp.Or(c.refusal, super.refusal)
		} else {
			c.refusal = cmp.Or(super.refusal, unsupported(written.Span, "this superclass"))
		}
	}
	if c.parent == nil && c != p.object {
		c.parent = p.object
		add(p.object)
	}
	for _, written := range c.decl.Implements {
		if super := p.findClass(c, written.Name); super != nil {
			add(super)
			c.refusal = cmp.Or(c.refusal, super.refusal)
		}
	}
	c.supers, c.state = supers, finished
}

func (p *program) members(c *typ) {
	for _, decl := range c.decl.Fields {
		f, keys := &field{Variable: decl, class: c, typ: p.resolve(c, decl.Type, nil), represents: map[*parse.Clause]*macro{}}, 1
		if c.fields = append(c.fields, f); decl.Modifiers.Has(parse.Static) {
			keys = 0
		}
		if f.typ.refusal != nil || f.typ == voidType || c.file == p.library {
			continue
		}
		name := c.Name + "." + decl.Name.Text
		if slices.ContainsFunc(p.classes, func(other *typ) bool { return other != c && other.Name == c.Name }) {
			name = c.Binary + "." + decl.Name.Text
		}
		f.variable = p.describe(p.heap.Add(name, f.typ.sort, keys), f.typ)
		f.variable.Field = &spec.Field{Name: decl.Name.Text, Class: &c.Type, Ghost: decl.Modifiers.Has(parse.Ghost | parse.Model), Number: -len(p.heap.Vars)}
		for _, sub := range c.objects {
			if keys == 1 && (!decl.Modifiers.Has(parse.Model) || sub.abstract()) {
				sub.Fields = append(sub.Fields, f.variable)
			}
		}
	}
	decls := c.decl.Methods
	implicit := !c.decl.Interface && !slices.ContainsFunc(decls, func(m *parse.Method) bool { return m.Result == nil })
	if implicit {
		decls = append([]*parse.Method{{Name: c.decl.Name, Body: &parse.Statement{Kind: parse.Block, Span: c.decl.Name.Span}}}, decls...)
	}
	for _, decl := range decls {
		m := &method{Method: decl, class: c, result: c, implicit: implicit && decl.Result == nil, variants: map[variant]*procedure{}}
		if decl.Result != nil {
			m.result = p.resolve(c, decl.Result, nil)
		}
		for _, param := range decl.Params {
			m.params = append(m.params, p.resolve(c, param.Type, nil))
		}
		if c.file != p.library || m.refusal() == nil { // the library has a method for each kind of array
			c.methods = append(c.methods, m)
		}
	}
}

// refusal says why a method's declaration is not supported.
func (m *method) refusal() error {
	err := m.class.refusal
	for _, source := range slices.Backward(m.lineage()) { // it would inherit the JML that could not be read
		if source.Refusal != nil && (source == m || source.Unread) {
			err = unsupported(source.Refusal.Span, source.Refusal.What)
		}
	}
	for _, t := range append(slices.Clip(m.params), m.result) {
		err = cmp.Or(err, t.refusal)
	}
	return err
}

func (m *method) virtual() bool {
	return !m.constructor() && !m.Modifiers.Has(parse.Static|parse.Private)
}

// implementation returns the method that a call of m runs on an object of the class.
func (c *typ) implementation(m *method) *method {
	var found *method
	for _, super := range c.supers {
		for _, other := range super.methods {
			hidden := !m.Modifiers.Has(parse.Public|parse.Protected) && !m.class.decl.Interface && super.file.Package != m.class.file.Package
			if other.Name.Text != m.Name.Text || !m.virtual() || !other.virtual() || hidden || other.signature() != m.signature() {
				continue
			}
			if found == nil || found.class.decl.Interface && super.within(found.class) {
				found = other
			}
		}
	}
	return cmp.Or(found, m)
}

// override gives each method that a class uses the contracts that the class inherits for it.
func (p *program) override(c *typ) {
	for _, super := range c.supers {
		for _, m := range super.methods {
			if used := c.implementation(m); used != m && !slices.Contains(used.overrides, m) {
				used.overrides = append(used.overrides, m)
			}
		}
	}
}

// field returns the field of that name that a class has or inherits, or else a private one that only JML can mean, or nil.
func (c *typ) field(name string) (private *field) {
	for _, super := range c.supers {
		for _, f := range super.fields {
			if f.Name.Text == name && (super == c || !f.Modifiers.Has(parse.Private)) {
				return f
			} else if f.Name.Text == name && c.outer == nil {
				private = cmp.Or(private, f)
			}
		}
	}
	return private
}

// clauses returns a class's own clauses of a kind.
func (c *typ) clauses(kind parse.ClauseKind) []*parse.Clause {
	if c.decl == nil {
		return nil
	}
	return ofKind(c.decl.Clauses, kind)
}

func ofKind(clauses []*parse.Clause, kind parse.ClauseKind) []*parse.Clause {
	return slices.DeleteFunc(slices.Clone(clauses), func(c *parse.Clause) bool { return c.Kind != kind })
}

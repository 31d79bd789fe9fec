package parse

import (
	"slices"
	"strings"
)

// Any reports whether e, which may be nil, or a part of it passes a test.
func (e *Expr) Any(test func(*Expr) bool) bool {
	return e != nil && (test(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Any(test) }))
}

// Any reports whether an expression in s, which may be nil, passes a test.
func (s *Statement) Any(test func(*Expr) bool) bool {
	return s != nil && (s.Expr.Any(test) ||
		slices.ContainsFunc(s.Vars, func(v *Variable) bool { return v.Value.Any(test) }) ||
		slices.ContainsFunc(s.Clauses, func(c *Clause) bool { return (&Expr{Args: c.Exprs}).Any(test) }) ||
		slices.ContainsFunc(slices.Concat(s.Parts, s.Body, s.Else), func(part *Statement) bool { return part.Any(test) }))
}

// Is reports whether e is a name alone.
func (e *Expr) Is(name string) bool { return e.Kind == Name && e.Text == name }

// Assigns reports whether e is an assignment, as x++ is.
func (e *Expr) Assigns() bool { return e.Kind == Assignment || e.Kind == Postfix }

// Assigns reports whether s has an assignment to a name.
func (s *Statement) Assigns(name string) bool {
	return s.Any(func(e *Expr) bool { return e.Assigns() && e.Args[0].Is(name) })
}

// Callee returns the name of the method or the class that e calls, and the arguments, or else "".
func (e *Expr) Callee() (name string, args []*Expr) {
	switch e.Kind {
	case Call:
		return e.Args[0].Text, e.Args[1:]
	case New:
		return e.Type.Name[strings.LastIndexByte(e.Type.Name, '.')+1:], e.Args
	}
	return "", nil
}

// Conjuncts returns the operands of the && at the top of e.
func (e *Expr) Conjuncts() []*Expr {
	if e.Kind == Binary && (e.Text == "&&" || e.Text == "&") {
		return append(e.Args[0].Conjuncts(), e.Args[1].Conjuncts()...)
	}
	return []*Expr{e}
}

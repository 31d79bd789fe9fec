package logic

import (
	"slices"

	"github.com/clprove/clprove/syntax"
)

// partOfVar reports whether s is one of the symbols of a variable of a system or a procedure.
func partOfVar(s *Symbol) bool { return s.Var != nil && slices.Contains(s.Var.Symbols(), s) }

func isControl(e *Expr) bool {
	s := e.Symbol()
	return e.Op() == OpRef && partOfVar(s) && s.Var.Owner != nil && s.Var.Owner.Control == s.Var && s.Var.Owner.Name != ""
}

// varTree writes a symbol of a variable as the designer does, given the trees of its arguments.
func varTree(s *Symbol, args []*syntax.Expr) *syntax.Expr {
	v := s.Var
	tree := syntax.Named(syntax.Name, v.Name)
	if v.Owner != nil && v.Owner.Name != "" {
		tree = syntax.Named(syntax.Field, v.Name, ownerTree(v.Owner, args))
		args = args[len(v.Own()):]
	}
	switch {
	case s == v.Count:
		return syntax.Named(syntax.Field, "count", tree, args[0])
	case s == v.Size && v.Shape == Array:
		return syntax.Named(syntax.Field, "length", tree)
	case s == v.Size:
		return syntax.Named(syntax.Field, "size", tree)
	case v.Shape == Set:
		return syntax.New(syntax.In, args[0], tree)
	case v.Keyed():
		return syntax.New(syntax.Index, tree, args[0])
	}
	return tree
}

func ownerTree(m *Machine, args []*syntax.Expr) *syntax.Expr {
	if m.This == nil {
		return syntax.Named(syntax.Name, m.Name)
	}
	return args[0]
}

// stateTree writes that a machine is in a state, or is not, as m@state. It returns nil for any other comparison.
func (p *printer) stateTree(e *Expr) *syntax.Expr {
	control, state := e.args[0], e.args[1].Symbol()
	if !isControl(control) || state == nil || state.Kind != Member {
		return nil
	}
	tree := syntax.Named(syntax.InState, state.Name, ownerTree(control.Symbol().Var.Owner, p.arguments(control)))
	if e.Op() == OpNotEqual {
		return syntax.New(syntax.Not, tree)
	}
	return tree
}

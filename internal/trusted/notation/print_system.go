package notation

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// partOfVar reports whether s is one of the symbols of a variable of a system or a procedure.
func partOfVar(s *logic.Symbol) bool {
	return spec.VarOf(s) != nil && slices.Contains(spec.VarOf(s).Symbols(), s)
}

func isControl(e *logic.Expr) bool {
	s := e.Symbol()
	return e.Op() == logic.OpRef && partOfVar(s) && spec.VarOf(s).Owner != nil && spec.VarOf(s).Owner.Control == spec.VarOf(s) && spec.VarOf(s).Owner.Name != ""
}

// varTree writes a symbol of a variable as the designer does, given the trees of its arguments.
func varTree(s *logic.Symbol, args []*syntax.Expr) *syntax.Expr {
	v := spec.VarOf(s)
	tree := syntax.Named(syntax.Name, v.Name)
	if v.Owner != nil && v.Owner.Name != "" {
		tree = syntax.Named(syntax.Field, v.Name, ownerTree(v.Owner, args))
		args = args[len(v.Own()):]
	}
	switch {
	case s == v.Size && v.Shape == spec.Array:
		return syntax.Named(syntax.Field, "length", tree)
	case s == v.Size:
		return syntax.Named(syntax.Field, "size", tree)
	case v.Shape == spec.Set && len(args) > 0:
		return syntax.New(syntax.In, args[0], tree)
	}
	for _, key := range args {
		tree = syntax.New(syntax.Index, tree, key)
	}
	return tree
}

func ownerTree(m *spec.Machine, args []*syntax.Expr) *syntax.Expr {
	if m.This == nil {
		return syntax.Named(syntax.Name, m.Name)
	}
	return args[0]
}

// stateTree writes that a machine is in a state, or is not, as m@state. It returns nil for any other comparison.
func (p *printer) stateTree(e *logic.Expr) *syntax.Expr {
	control, state := e.Arg(0), e.Arg(1).Symbol()
	if !isControl(control) || state == nil || state.Kind != logic.Member {
		return nil
	}
	tree := syntax.Named(syntax.InState, state.Name, ownerTree(spec.VarOf(control.Symbol()).Owner, p.arguments(control)))
	if e.Op() == logic.OpNotEqual {
		return syntax.New(syntax.Not, tree)
	}
	return tree
}

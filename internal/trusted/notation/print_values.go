package notation

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// compound prints a Lambda, a Select, a Length or a SeqOf.
func (p *printer) compound(e *logic.Expr) *syntax.Expr {
	if tree := p.whole(e); tree != nil {
		return tree
	}
	switch e.Op() {
	case logic.OpLambda:
		return p.binder(e)
	case logic.OpLength:
		return p.method("length", e.Args())
	case logic.OpSeqOf:
		return p.method("slice", []*logic.Expr{e.Arg(0), logic.Integer(0), e.Arg(1)})
	}
	args := p.trees(e.Args())
	if values.IsSet(e.Arg(0).Sort()) {
		return syntax.New(syntax.In, args[1], args[0])
	}
	return syntax.New(syntax.Index, args...)
}

// whole prints an array, a set or a map of a system or a procedure as one value, or returns nil.
func (p *printer) whole(e *logic.Expr) *syntax.Expr {
	entries := e
	if e.Op() == logic.OpSeqOf {
		entries = e.Arg(0)
	}
	if entries.Op() != logic.OpLambda {
		return nil
	}
	entry, key := entries.Arg(0), logic.Bound(0, entries.BoundSort())
	v, args := spec.VarOf(entry.Symbol()), entry.Args()
	if v == nil || v.Value != entry.Symbol() || !v.Keyed() || len(args) != len(v.Own())+1 || args[len(args)-1] != key || uses(entry, 0) != 1 ||
		(v.Shape == spec.Array) != (e != entries) || e != entries && !isLengthOf(v, e.Arg(1), args) {
		return nil
	}
	var instance []*syntax.Expr
	if len(args) > 1 {
		instance = append(instance, p.tree(logic.Shift(args[0], -1)))
	}
	if entry.Op() == logic.OpOld {
		return syntax.Named(syntax.Name, "old", varTree(v.Value, instance))
	}
	return varTree(v.Value, instance)
}

// method prints first.name(others), or the range of a lambda as name(x for from <= k < to).
func (p *printer) method(name string, operands []*logic.Expr) *syntax.Expr {
	f := operands[0]
	if f.Op() != logic.OpLambda || len(operands) != 3 || name == "with" {
		return syntax.Named(syntax.Field, name, p.trees(operands)...)
	}
	if name == "slice" {
		name = "seq"
	}
	bounds, k := p.trees(operands[1:]), syntax.Named(syntax.Name, p.bind(f).name)
	body := p.tree(f.Arg(0))
	p.names.release(p.names.unbind())
	return syntax.Named(syntax.Ranged, name, k, bounds[0], bounds[1], body)
}

// isLengthOf reports whether a term is the length of the array that has an entry with these arguments. All its versions have one length.
func isLengthOf(v *spec.Var, length *logic.Expr, args []*logic.Expr) bool {
	of := spec.VarOf(length.Symbol())
	return of != nil && of.Size == length.Symbol() && (of == v || strings.HasPrefix(v.Name, of.Name+"'")) &&
		slices.Equal(logic.Shift(length, 1).Args(), args[:len(args)-1])
}

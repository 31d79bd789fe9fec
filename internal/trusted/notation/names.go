package notation

import (
	"cmp"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Printer writes the formulas of one claim, with the names that its text gave to bound variables.
type Printer struct {
	Semantics *logic.Semantics // if it is nil, each formula is written in that of its first norm
	Defines   []*spec.Define   // those that the claim uses, for whoever prints goals

	names   map[*logic.Expr]string
	renamed map[string]string // by their hints, for the binders that are made from those
}

// For returns the printer for a claim.
func For(s *logic.Semantics, claim *spec.Claim) Printer {
	p := Printer{s, claim.Defines, map[*logic.Expr]string{}, map[string]string{}}
	var binders []spec.Binder
	for _, contract := range claim.Named {
		for _, clause := range contract.Clauses {
			binders = append(binders, clause.Binders...)
		}
	}
	for _, b := range append(binders, claim.Binders...) {
		same := []*logic.Expr{b.Expr}
		if core, err := logic.Translate(b.Expr); err == nil && core.Sort() == logic.Bool {
			same = append(same, core, logic.Not(core))
		}
		for _, e := range same {
			if e.Op().Binds() {
				p.names[e], p.renamed[e.Hint()] = b.Name, b.Name
			}
		}
	}
	for _, b := range claim.Binders {
		delete(p.renamed, b.Name)
	}
	return p
}

// Inherit gives the binders of a formula the names of those in another, from which it was made by changing only what lies beneath them.
func (p Printer) Inherit(made, from *logic.Expr) {
	for made.Op() == from.Op() && len(made.Args()) > 0 && len(made.Args()) == len(from.Args()) {
		if made.Op().Binds() {
			p.names[made] = p.nameOf(from)
		}
		last := len(made.Args()) - 1
		made, from = made.Arg(last), from.Arg(last)
	}
}

// Print is as the function [Print].
func (p Printer) Print(e *logic.Expr) string { return p.Syntax(e).String() }

// Syntax returns the tree that [Printer.Print] writes.
func (p Printer) Syntax(e *logic.Expr) *syntax.Expr {
	s := p.Semantics
	if s == nil {
		s = semanticsOf(e)
	}
	return (&printer{semantics: s, root: e, written: p}).tree(e)
}

// nameOf returns the name that a binder's variable should have, if that is free.
func (p Printer) nameOf(binder *logic.Expr) string {
	if name, known := p.names[binder]; known {
		return name
	}
	return cmp.Or(p.renamed[binder.Hint()], binder.Hint())
}

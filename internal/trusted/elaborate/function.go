package elaborate

import (
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	vals "github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A function is one of the file's, with the claim that it terminates.
type function struct {
	vals.Function
	decl  *syntax.FunctionDecl
	claim *spec.Claim
}

// declareFunction finishes a name as soon as its sorts are known, so that bodies can call each other.
func (u *unit) declareFunction(d *syntax.FunctionDecl) {
	f := &function{decl: d}
	f.Symbol = vals.Declare(d.Name.Text, nil, nil)
	name := syntax.Ident{Text: "terminates(" + d.Name.Text + ")", Span: d.Name.Span}
	f.claim = &spec.Claim{Name: name.Text, Span: d.Span, Decl: &syntax.ClaimDecl{
		Span: d.Span, Kind: syntax.Theorem, Signature: syntax.Signature{Name: name}, Goal: &syntax.Expr{Op: syntax.Name, Text: name.Text, Span: name.Span},
	}}
	if u.functions = append(u.functions, f); len(u.functions) == 1 {
		u.last = append(u.last, func(*reader) { u.defineFunctions() })
	}
	u.declareSymbol(f.Symbol, d.Signature, func(r *reader, _ *spec.Declared) {
		result := logic.NewParam("", r.writtenSort(d.Result))
		f.Symbol.Sort, f.Symbol.As = result.Sort, result.As
	})
	u.later = append(u.later, func() {
		if f.Symbol.Sort != nil && u.try(f.read) {
			u.scope.module.Claims = append(u.scope.module.Claims, f.claim)
		}
	})
}

func (f *function) read(r *reader) {
	f.Provided = logic.True
	for i, param := range f.Symbol.Params {
		f.Params = append(f.Params, r.bring(param.Symbol(logic.Constant)))
		f.Provided = logic.And(f.Provided, finite(f.decl.Params[i].Sort.Text, logic.Ref(f.Params[i])))
	}
	rigid := func(e *syntax.Expr, sort *logic.Sort) *logic.Expr {
		value := r.translatable(r.ofSort(e, sort), e.Span)
		if !translated(value).Rigid() {
			fail(e.Span, "a function reads only its parameters and constants; pass it what it needs, or write a `define`")
		}
		return value
	}
	for _, term := range f.decl.Decreases {
		f.Measure = append(f.Measure, rigid(term, logic.Int))
	}
	if f.Measure == nil {
		f.Measure = vals.UsualMeasure(f.Params)
	}
	f.Body = rigid(f.decl.Body, f.Symbol.Written())
}

// defineFunctions defines them all at once, and keeps the claims of those that are recursive.
func (u *unit) defineFunctions() {
	var all []*vals.Function
	for _, f := range u.functions {
		if all = append(all, &f.Function); f.Body == nil {
			panic(reported)
		}
	}
	if mistake, ok := errors.AsType[*vals.Mistake](vals.Define(all...)); ok {
		fail(u.functions[slices.Index(all, mistake.In)].decl.Name.Span, "%s", mistake)
	}
	m := u.scope.module
	for _, f := range u.functions {
		if f.claim.Formula = f.Terminates; !f.Recursive {
			m.Claims = slices.DeleteFunc(m.Claims, func(c *spec.Claim) bool { return c == f.claim })
		}
	}
}

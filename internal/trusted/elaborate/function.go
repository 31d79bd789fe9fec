package elaborate

import (
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	vals "github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A function is one of the file's.
type function struct {
	vals.Function
	decl *syntax.FunctionDecl
}

// declareFunction finishes a name as soon as its sorts are known, so that bodies can call each other.
func (u *unit) declareFunction(d *syntax.FunctionDecl) {
	f := &function{decl: d}
	f.Symbol, f.Faults, u.functions = vals.Declare(d.Name.Text, nil, nil), true, append(u.functions, f)
	u.declareSymbol(f.Symbol, d.Signature, func(r *reader, _ *spec.Declared) {
		result := logic.NewParam("", r.writtenSort(d.Result))
		f.Symbol.Sort, f.Symbol.As = result.Sort, result.As
	})
	u.later = append(u.later, func() {
		if f.Cycle == nil {
			return
		}
		name := syntax.Ident{Text: "terminates(" + d.Name.Text + ")", Span: d.Name.Span}
		u.scope.module.Claims = append(u.scope.module.Claims, &spec.Claim{Name: name.Text, Span: d.Span, Formula: f.Terminates, Measured: &f.Function, Decl: &syntax.ClaimDecl{
			Span: d.Span, Kind: syntax.Theorem, Signature: syntax.Signature{Name: name}, Goal: &syntax.Expr{Op: syntax.Name, Text: name.Text, Span: name.Span},
		}})
	})
}

func (f *function) read(r *reader) {
	if e := r.names[key{values, f.Symbol.Name}]; e == nil || e.symbol != f.Symbol || !r.unit.complete(e) {
		panic(reported)
	}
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

// defineFunctions defines them all at once. It comes before the procedures and the systems, which look into them.
func (u *unit) defineFunctions() {
	var all []*vals.Function
	for _, f := range u.functions {
		if u.try(f.read) {
			all = append(all, &f.Function)
		}
	}
	if len(all) < len(u.functions) {
		return
	}
	if mistake, ok := errors.AsType[*vals.Mistake](vals.Define(all...)); ok {
		u.errorf(u.functions[slices.Index(all, mistake.In)].decl.Name.Span, "%s", mistake)
	}
}

package elaborate

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxExpansion bounds the size, written out, of what one use of a define or a
// contract stands for. Each define can double it, and it may have to be printed.
const maxExpansion = 2_000_000

func (u *unit) declareDefine(d *syntax.DefineDecl) {
	if action := u.scope.names[key{actions, d.Name.Text}]; action != nil {
		u.errorf(d.Name.Span, "`%s` is already an action, at %s; choose another name", d.Name.Text, action.span.Location())
	}
	define := &spec.Define{Name: d.Name.Text, Span: d.Name.Span}
	u.add(values, d.Name, &entity{define: define, finish: func(r *reader) { r.defineBody(d, define) }},
		func(m *spec.Module) { m.Defines = append(m.Defines, define) })
}

func (r *reader) defineBody(d *syntax.DefineDecl, define *spec.Define) {
	r.hasObjects = true
	define.Params = r.parameters(d.Params)
	for i, param := range d.Params {
		if param.Sort.Text == logic.Bool.Name {
			define.Params[i].Kind = logic.Variable // unlike a Formula, it may stand in a term
		}
	}
	define.Body = r.ofSort(d.Body, nil)
	if len(d.Params) == 0 && define.Body.Sort() != logic.Action {
		r.translatable(define.Body, d.Body.Span)
	}
	define.Uses = r.expanded
	define.Named, define.Starts = r.contractsIn(d.Span), r.startsContract(d.Body)
}

// expand puts the arguments of e into the body of a define. Binders are nameless, so nothing is captured.
func (r *reader) expand(e *syntax.Expr, define *spec.Define) *logic.Expr {
	var names []string
	for _, param := range define.Params {
		names = append(names, param.Name)
	}
	wantArgs(e, len(names), usage(e.Text, names))
	arguments := logic.Substitution{}
	for i, param := range define.Params {
		arg := r.ofSort(e.Args[i], param.Written())
		if param.Sort == logic.Action && !param.Range.Includes(arg) {
			kind := "a Sequence: single steps joined by ."
			if param.Range == logic.Steps {
				kind = "a single Step"
			}
			fail(e.Args[i].Span, "`%s` of `%s` must be %s; declare it an Action to take any", param.Name, e.Text, kind)
		}
		arguments[param] = arg
	}
	for _, contract := range define.Named {
		r.mentions = append(r.mentions, mention{contract, e.Span, define.Starts})
	}
	if !slices.Contains(r.expanded, define) {
		r.expanded = append(union(r.expanded, define.Uses), define)
	}
	body, err := arguments.Apply(define.Body)
	check(e.Span, err)
	return memberReader{r}.localsStay(withinLimits(e, body))
}

// withinLimits returns what the name e stands for, unless that is too large.
func withinLimits(e *syntax.Expr, meaning *logic.Expr) *logic.Expr {
	if size, depth := meaning.Extent(); size > maxExpansion || depth > MaxDepth {
		fail(e.Span, "written out, `%s` would pass the limit of %d symbols or %d levels; use fewer layers of `define`",
			cmp.Or(e.Text, e.Op.Text()), maxExpansion, MaxDepth)
	}
	return meaning
}

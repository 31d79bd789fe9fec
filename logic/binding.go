package logic

import (
	"fmt"
	"slices"
)

// A placed is a subexpression and the number of binders above it.
type placed struct {
	expr  *Expr
	depth int
}

// worthRemembering is the size below which an expression is walked again sooner than looked up.
const worthRemembering = 16

// underBinders rebuilds e, and counts the binders above each part. Where visit returns an expression, that replaces the
// subexpression. Where it returns nil, the operands are rewritten. Large shared parts
// are rewritten once.
func underBinders(e *Expr, visit func(e *Expr, depth int) *Expr) *Expr {
	var memo map[placed]*Expr
	var walk func(e *Expr, depth int) *Expr
	walk = func(e *Expr, depth int) *Expr {
		if result := memo[placed{e, depth}]; result != nil {
			return result
		}
		if result := visit(e, depth); result != nil {
			return result
		}
		inner := depth
		if e.Op().Binds() {
			inner++
		}
		result := e.Map(func(arg *Expr) *Expr { return walk(arg, inner) })
		if e.size >= worthRemembering {
			if memo == nil {
				memo = map[placed]*Expr{}
			}
			memo[placed{e, depth}] = result
		}
		return result
	}
	return walk(e, 0)
}

// mapLoose replaces each variable whose binder is outside e. It tells f how
// many binders of e lie above the variable.
func mapLoose(e *Expr, f func(variable *Expr, depth int) *Expr) *Expr {
	if e.Closed() {
		return e
	}
	return underBinders(e, func(e *Expr, depth int) *Expr {
		switch {
		case e.loose <= depth:
			return e
		case e.Op() == OpBound || e.Op() == OpRecur:
			return f(e, depth)
		}
		return nil
	})
}

func reindex(variable *Expr, by int) *Expr {
	head := variable.head
	head.Index += by
	return must(Make(head))
}

// Shift adapts e to a place beneath n more binders.
func Shift(e *Expr, n int) *Expr {
	return mapLoose(e, func(v *Expr, _ int) *Expr { return reindex(v, n) })
}

// Open returns the body of a binder with value in place of its variable. The
// value must be rigid if a quantifier's variable occurs beneath a modality or
// in an action.
func Open(binder, value *Expr) *Expr {
	return mapLoose(binder.args[0], func(v *Expr, depth int) *Expr {
		if v.head.Index == depth {
			return Shift(value, depth)
		}
		return reindex(v, -1)
	})
}

// Unfold returns the body of a Mu or Nu with the whole in place of its variable.
func Unfold(fixpoint *Expr) *Expr {
	body := fixpoint.unfolded.Load()
	if body == nil {
		body = Open(fixpoint, fixpoint)
		fixpoint.unfolded.Store(body)
	}
	return body
}

// Bind returns the binder op over body, with s as its variable. It is the inverse of [Open].
func Bind(op Op, s *Symbol, body *Expr) *Expr {
	head, variable := Head{Op: op, Sort: s.Sort}, Bound(0, s.Sort)
	if op == OpMu || op == OpNu {
		head, variable = Head{Op: op}, Recur(0)
	}
	return must(MakeNamed(s.Name, head, substitute(Shift(body, 1), Substitution{s: variable})))
}

// A Substitution gives values to symbols that take no arguments.
type Substitution map[*Symbol]*Expr

// Apply replaces all the symbols at once. No variable is captured. It fails if
// the result would be ill-formed.
func (σ Substitution) Apply(e *Expr) (result *Expr, err error) {
	defer catch(&err)
	for s, value := range σ {
		if len(s.Params) > 0 || !s.Sort.Accepts(value.sort) {
			return nil, fmt.Errorf("%s cannot take a value of sort %s", s.Name, value.sort.Name)
		}
	}
	return substitute(e, σ), nil
}

func substitute(e *Expr, σ Substitution) *Expr {
	onlyParameters, onlyWitnesses := true, true
	for s := range σ {
		onlyParameters = onlyParameters && s.Kind == Parameter
		onlyWitnesses = onlyWitnesses && s.Kind == Witness
	}
	return underBinders(e, func(e *Expr, depth int) *Expr {
		switch value := σ[e.Symbol()]; {
		case onlyParameters && !e.Has(Schematic), onlyWitnesses && !e.Has(Witnessed):
			return e
		case value == nil:
			return nil
		case e.Op() == OpOld:
			return Shift(must(Old(value)), depth)
		default:
			return Shift(value, depth)
		}
	})
}

// BoundSort returns the sort of a binder's variable.
func (e *Expr) BoundSort() *Sort {
	if e.Op() == OpLambda {
		return e.sort.Key
	}
	return e.head.Sort
}

// polarity says whether a subformula stands under an even or an odd number of
// negations. Zero stands for a place where neither is known to hold.
type polarity int8

// checkBinder refuses a core binder whose variable has the wrong sort, or whose
// fixpoint might not exist.
func checkBinder(binder *Expr) {
	type visit struct {
		placed
		sign polarity
	}
	seen := map[visit]bool{}
	var walk func(e *Expr, depth int, sign polarity)
	walk = func(e *Expr, depth int, sign polarity) {
		here := visit{placed{e, depth}, sign}
		if e.loose <= depth || seen[here] {
			return
		}
		seen[here] = true
		if (e.Op() == OpBound || e.Op() == OpRecur) && e.head.Index == depth {
			if e.head.Sort != binder.BoundSort() {
				refuse("a variable does not have the sort of its binder")
			}
			if e.Op() == OpRecur && sign != 1 {
				refuse("a fixpoint variable must stand under an even number of negations; the left of =>, either side of <=> and a test each count as one")
			}
		}
		if e.Op().Binds() {
			depth++
		}
		for i, arg := range e.args {
			switch op := e.Op(); {
			case op == OpNot:
				walk(arg, depth, -sign)
			case op == OpAnd || op == OpNext || op == OpNu || op == OpForall || op == OpBox && i == 1:
				walk(arg, depth, sign)
			default:
				walk(arg, depth, 0)
			}
		}
	}
	walk(binder.args[0], 0, 1)
}

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

// Forall quantifies a formula over those of the symbols that it mentions. Sorts are not empty, so the others do not matter.
func Forall(variables []*Symbol, body *Expr) *Expr {
	if len(variables) == 0 {
		return body
	}
	occurring := Symbols(body)
	for _, x := range slices.Backward(variables) {
		if slices.Contains(occurring, x) {
			body = Bind(OpForall, x, body)
		}
	}
	return body
}

// Exists is the dual of [Forall].
func Exists(variables []*Symbol, body *Expr) *Expr { return Not(Forall(variables, Not(body))) }

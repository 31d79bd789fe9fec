package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxPatternVariables bounds the ?x and _ of one action, since binding each walks all of it.
const maxPatternVariables = 200

// A pattern elaborates one action, and holds its ?x and _. Each is a witness until close binds it.
type pattern struct {
	*reader
	all      []*logic.Symbol
	shared   []*logic.Symbol // those not confined beneath a ! or a *; a second ?x is the same as the first
	observes bool            // see [reader.observer]
	visible  []local         // those that have a value after the action
}

func isPattern(e *syntax.Expr) bool { return e.Op == syntax.Bind || e.Op == syntax.Wildcard }

// patternVariable returns the witness for a ?x or a _.
func (r *pattern) patternVariable(e *syntax.Expr, sort *logic.Sort) *logic.Symbol {
	i := slices.IndexFunc(r.shared, func(s *logic.Symbol) bool { return s.Name == e.Text })
	if e.Op == syntax.Bind && i >= 0 {
		if r.shared[i].Written() != sort && (sort == logic.Date || r.shared[i].As == logic.Date || r.shared[i].Sort != logic.NewParam("", sort).Sort) {
			fail(e.Span, "`%s` is of sort %s here and %s before; give one another name", e, sort.Name, r.shared[i].Written().Name)
		}
		return r.bring(r.shared[i])
	}
	if len(r.all) == maxPatternVariables {
		fail(e.Span, "one action has more than the limit of %d ?x and _; split it", maxPatternVariables)
	}
	if e.Op == syntax.Bind && r.local(e.Text) != nil {
		r.warn(e.Span, "`?%s` matches any value, and hides the `%[1]s` from before; write %[1]s for the same value, or choose another name", e.Text)
	}
	witness := logic.NewParam(e.Text, sort).Symbol(logic.Witness)
	r.all = append(r.all, witness)
	r.shared = append(r.shared, witness)
	if e.Op == syntax.Bind {
		r.bring(witness)
		r.matched = append(r.matched, witness.Name)
	}
	return witness
}

// branches elaborates a choice, after which a ?x has a value only if each branch gives it one.
func (r *pattern) branches(e *syntax.Expr, op logic.Op, branch func(*syntax.Expr) *logic.Expr) *logic.Expr {
	inScope := len(r.locals)
	var common []local
	choice := r.chain(e, op, func(arg *syntax.Expr) *logic.Expr {
		α := branch(arg)
		bound := r.locals[inScope:]
		if arg == e.Args[0] {
			common = slices.Clone(bound)
		}
		common = slices.DeleteFunc(common, func(l local) bool { return !slices.Contains(bound, l) })
		r.locals = r.locals[:inScope]
		return α
	})
	r.locals = append(r.locals, common...)
	return choice
}

// confined elaborates the operand of a ! or a *, outside which its new ?x mean nothing.
func (r *pattern) confined(e *syntax.Expr) *logic.Expr {
	inScope, shared := len(r.locals), len(r.shared)
	α := r.action(e)
	r.locals, r.shared = r.locals[:inScope], r.shared[:shared]
	return α
}

// within reads what comes after the action, with the pattern's variables in scope.
func (r *pattern) within(read func() *logic.Expr) *logic.Expr {
	inScope := len(r.locals)
	r.locals = append(r.locals, r.visible...)
	after := read()
	r.locals = r.locals[:inScope]
	return after
}

// spanningSteps returns the variables that link one step of α to another.
func (r *pattern) spanningSteps(α *logic.Expr) (spanning []*logic.Symbol) {
	atHomes(r.shared, α, func(variables []*logic.Symbol, home *logic.Expr) *logic.Expr {
		if len(variables) > 0 && !home.IsStep() {
			spanning = union(spanning, variables)
		}
		return home
	})
	return spanning
}

// close binds each variable inside α, as narrowly as can be, except for those
// in outer. It returns these in the order of the pattern.
func (r *pattern) close(α *logic.Expr, outer []*logic.Symbol) (*logic.Expr, []*logic.Symbol) {
	free, inner := partition(r.all, outer)
	return atHomes(inner, α, func(variables []*logic.Symbol, home *logic.Expr) *logic.Expr {
		return r.quantify(logic.OpPick, variables, home)
	}), free
}

// atHomes replaces each part of α, given the variables for which it is the
// least part that they can be bound around. Each branch of a choice has its own.
func atHomes(variables []*logic.Symbol, α *logic.Expr, replace func([]*logic.Symbol, *logic.Expr) *logic.Expr) *logic.Expr {
	if len(variables) == 0 || !α.Has(logic.Witnessed) {
		return α
	}
	here, below := []*logic.Symbol(nil), variables
	switch α.Op() {
	case logic.OpChoice, logic.OpEither, logic.OpLeave, logic.OpStar, logic.OpPick:
	case logic.OpSeq, logic.OpBoth:
		here, below = partition(variables, occurring(occurring(variables, α.Arg(1)), α.Arg(0)))
	case logic.OpWhere:
		here, below = partition(variables, occurring(variables, α.Arg(1)))
	default:
		here, below = variables, nil
	}
	here = occurring(here, α)
	return replace(here, α.Map(func(part *logic.Expr) *logic.Expr { return atHomes(below, part, replace) }))
}

// occurring returns those of the variables that occur in e, in the order in which they do.
func occurring(variables []*logic.Symbol, e *logic.Expr) []*logic.Symbol {
	var found []*logic.Symbol
	seen := map[*logic.Expr]bool{}
	var visit func(e *logic.Expr)
	visit = func(e *logic.Expr) {
		if len(found) == len(variables) || !e.Has(logic.Witnessed) || seen[e] {
			return
		}
		seen[e] = true
		if slices.Contains(variables, e.Symbol()) {
			found = append(found, e.Symbol())
		}
		for _, arg := range e.Args() {
			visit(arg)
		}
	}
	visit(e)
	return found
}

// inEveryBranch reports whether each way for a step to match g gives x a value.
func inEveryBranch(x *logic.Symbol, g *logic.Expr) bool {
	switch g.Op() {
	case logic.OpEither:
		return inEveryBranch(x, g.Arg(0)) && inEveryBranch(x, g.Arg(1))
	case logic.OpRef:
		return slices.Contains(g.Args(), logic.Ref(x))
	}
	return g.Op() != logic.OpLeave &&
		slices.ContainsFunc(g.Args(), func(part *logic.Expr) bool { return part.Sort() == logic.Action && inEveryBranch(x, part) })
}

// partition splits a list by whether its members are in a set, keeping their order.
func partition(list, set []*logic.Symbol) (in, out []*logic.Symbol) {
	for _, x := range list {
		if slices.Contains(set, x) {
			in = append(in, x)
		} else {
			out = append(out, x)
		}
	}
	return in, out
}

// quantify binds the variables around a formula, the first outermost.
func (r *reader) quantify(quantifier logic.Op, variables []*logic.Symbol, formula *logic.Expr) *logic.Expr {
	for _, x := range slices.Backward(variables) {
		formula = r.named(x.Name, logic.Bind(quantifier, x, formula))
	}
	return formula
}

// named notes the name that the text gives to the variable of a binder.
func (r *reader) named(name string, binder *logic.Expr) *logic.Expr {
	r.spelled = append(r.spelled, spec.Binder{Expr: binder, Name: name})
	return binder
}

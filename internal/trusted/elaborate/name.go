package elaborate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// name elaborates a name, with its arguments, where a formula or a term stands.
func (r *reader) name(e *syntax.Expr, expected *logic.Sort) *logic.Expr {
	if member := (memberReader{r}).member(e); member != nil {
		return member
	}
	if e.Qualifier != "" {
		return r.qualified(e)
	}
	if r.isProgram(e) {
		fail(e.Span, "`%s` stands for statements; write [%[1]s]A or {%[1]s} A", e.Text)
	}
	if l := r.local(e.Text); l != nil && (l.symbol == nil || l.symbol.Sort != logic.Action) {
		return r.localValue(e, l)
	}
	if found := r.lookup(key{values, e.Text}, e.Span); found != nil {
		return r.declared(e, found)
	}
	if builtIn := r.builtIn(e, expected); builtIn != nil {
		return builtIn
	}
	if action := r.names[key{actions, e.Text}]; action != nil && !action.implicit || r.local(e.Text) != nil {
		fail(e.Span, "`%s` is an action; write done(%[1]s) for \"it has just happened\", or <%[1]s>true for \"it can happen\"", e.Text)
	}
	if r.names[key{models, e.Text}] != nil {
		fail(e.Span, "`%s` is a model; write %[1]s |= A", e.Text)
	}
	if r.names[key{procedures, e.Text}] != nil || procedureOf(r.machine, e.Text) != nil {
		fail(e.Span, "`%s` is a procedure; call it in a statement of its own, as in x := %[1]s(…), or claim correct(%[1]s)", e.Text)
	}
	if (e.Text == "violated" || e.Text == "met") && len(e.Args) == 1 && !r.open {
		fail(e.Span, "`%s` is what happens to a clause; write [%[1]s]A, or count(%[1]s) > 0", e.Span.Excerpt())
	}
	if slices.Contains(r.matched, e.Text) {
		fail(e.Span, "`%s` has no value here: a ?%[1]s holds after [ ], < > and in the `else` of F, if every branch has it outside ! and *; "+
			"write `forall %[1]s` around both places", e.Text)
	}
	if expected == nil {
		expected = logic.Real
	}
	if r.open {
		return r.call(e, r.declareByUse(e, logic.Variable, expected))
	}
	if expected != logic.Bool {
		panic(r.unknown(values, e.Text, e.Span, "name", fmt.Sprintf("declare it, as in `const %s: %s`", e.Text, expected.Name)))
	}
	// Going on finds the other misspelt names of this formula.
	r.report(r.unknown(values, e.Text, e.Span, "name", fmt.Sprintf("declare it, as in `fact %s`", e.Text)))
	return logic.True
}

func (r *reader) localValue(e *syntax.Expr, l *local) *logic.Expr {
	if l.symbol != nil {
		return r.call(e, l.symbol)
	}
	wantArgs(e, 0, e.Text)
	if l.sort == nil {
		return logic.Recur(r.binders - l.level - 1)
	}
	return typed(logic.Bound(r.binders-l.level-1, logic.NewParam("", l.sort).Sort), l.sort)
}

func (r *reader) declared(e *syntax.Expr, found *entity) *logic.Expr {
	switch {
	case found.symbol != nil:
		return r.call(e, found.symbol)
	case found.define != nil:
		if found.define.Body.Sort() == logic.Action {
			fail(e.Span, "`%s` is an action; write O(…), <…>true or done(…) to say something of it", e.Text)
		}
		return r.suspect(e, r.expand(e, found.define))
	}
	wantArgs(e, 0, e.Text)
	r.mentions = append(r.mentions, mention{found.contract, e.Span, found.clause == nil})
	if found.clause != nil {
		return withinLimits(e, found.clause.Formula)
	}
	if e == r.readAsNorms {
		return withinLimits(e, found.contract.Formula())
	}
	formula, err := network.Formula(r.module, found.contract)
	if err != nil && (formula == nil || !r.aboutAllModels) {
		fail(e.Span, "`%s` cannot stand in a formula: %s; name the clauses that are meant, as in %[1]s.%[3]s, or use `conflicts`, `refines` and `complies`",
			e.Text, strings.SplitN(err.Error(), "\n", 2)[0], found.contract.Clauses[0].Name)
	}
	return withinLimits(e, formula)
}

// qualified elaborates a clause of a contract, or a name of another semantics.
func (r *reader) qualified(e *syntax.Expr) *logic.Expr {
	k := clauseKey(e.Qualifier, e.Text)
	if found := r.lookup(k, e.Span); found != nil {
		return r.declared(e, found)
	}
	if r.LookupSemantics(e.Qualifier) == nil {
		panic(r.unknown(values, k.name, e.Span, "clause", "a clause is named after its contract, as in isp.delayed"))
	}
	found := r.ofSemantics(e)
	if found == nil {
		var known []string
		for _, operator := range r.semanticsOf(e).Operators {
			known = append(known, operator.Name)
		}
		fail(e.Span, "semantics %s has no `%s`; %s", e.Qualifier, e.Text, Suggest(e.Text, known, "its operators are "+strings.Join(known, ", ")))
	}
	return found
}

// builtIn elaborates a name that needs no declaration, or returns nil.
func (r *reader) builtIn(e *syntax.Expr, expected *logic.Sort) *logic.Expr {
	switch sort := r.LookupSort(e.Text); {
	case e.Text == logic.Now.Name:
		r.usesTime()
		return r.call(e, logic.Now)
	case r.isListing(e) && (!r.open || len(e.Args) > 0 && expected != logic.Bool || expected != nil && expected.Key != nil):
		return valueReader{r}.listing(e, expected)
	case e.Text == "old" && len(e.Args) > 0:
		wantArgs(e, 1, "old(x)")
		before, err := logic.Old(r.asElements(r.value(e.Args[0], expected), expected))
		check(e.Span, err)
		return memberReader{r}.localsStay(before)
	case e.Text == "count" && len(e.Args) == 1 && (!r.open || r.isAction(e.Args[0]) || r.mayNameAction(e.Args[0])):
		return historyReader{r}.history(&syntax.Expr{Op: syntax.Aggregate, Text: e.Text, Args: []*syntax.Expr{e.Args[0], syntax.New(syntax.Window)}, Span: e.Span})
	case sort != nil && len(e.Args) == 1 && e.Args[0].Op == syntax.String:
		return r.text(e.Args[0], sort)
	case len(e.Args) > 0:
		if term := (termReader{r}).function(e); term != nil {
			return term
		}
	}
	if term := (termReader{r}).ofCalendar(e); term != nil {
		return term
	}
	return r.ofSemantics(e)
}

// ofSemantics elaborates ok, a mark or an operator such as offer, or returns nil.
func (r *reader) ofSemantics(e *syntax.Expr) *logic.Expr {
	in := r.semanticsOf(e)
	switch {
	case e.Text == "ok":
		if !in.UsesOk {
			fail(e.Span, "semantics %s has no `ok`; write standard.ok for that of the default", in.Name)
		}
		wantArgs(e, 0, "ok")
		return logic.Ok
	case strings.HasPrefix(e.Text, "O_"):
		return r.mark(e, logic.OpMarkO)
	case strings.HasPrefix(e.Text, "F_"):
		return r.mark(e, logic.OpMarkF)
	}
	operator := in.Operator(e.Text)
	if operator == nil || len(e.Args) == 0 && r.open {
		return nil
	}
	wantArgs(e, 2, e.Text+"(α, K)")
	α, after := in.Matching(r.closedAction(e.Args[0])), r.formula(e.Args[1])
	return r.suspect(e, build(e, logic.Head{Op: logic.OpApply, Symbol: operator}, α, after))
}

// mark elaborates O_a or F_a, or O_(g) or F_(g) for any other step.
func (r *reader) mark(e *syntax.Expr, op logic.Op) *logic.Expr {
	step := &syntax.Expr{Op: syntax.Name, Text: e.Text[len("O_"):], Args: e.Args, Span: e.Span}
	if step.Text == "" {
		wantArgs(e, 1, e.Text+"a")
		step = e.Args[0]
	}
	if in := r.semanticsOf(e); !in.UsesMarks {
		fail(e.Span, "semantics %s has no marks; write %s(%s) for the norm, or cl2007.%s for the mark",
			in.Name, e.Text[:1], step, e.Text)
	}
	return r.suspect(e, apply(e, op, r.closedAction(step)))
}

func wantArgs(e *syntax.Expr, n int, usage string) {
	switch {
	case len(e.Args) == n:
	case n == 0:
		fail(e.Span, "`%s` takes no arguments; write %s", e.Text, usage)
	case n == 1:
		fail(e.Span, "`%s` takes 1 argument; write %s", e.Text, usage)
	default:
		fail(e.Span, "`%s` takes %d arguments; write %s", e.Text, n, usage)
	}
}

// usage shows a name with its parameters.
func usage(name string, params []string) string {
	if len(params) == 0 {
		return name
	}
	return name + "(" + strings.Join(params, ", ") + ")"
}

func (r *reader) call(e *syntax.Expr, symbol *logic.Symbol) *logic.Expr {
	return call(e, symbol, r.ofSort)
}

// call applies a symbol to the arguments of e.
func call(e *syntax.Expr, symbol *logic.Symbol, argument func(*syntax.Expr, *logic.Sort) *logic.Expr) *logic.Expr {
	if len(e.Args) != len(symbol.Params) {
		var names []string
		for _, param := range symbol.Params {
			names = append(names, param.Name)
		}
		advice := usage(e.Text, names)
		if symbol.Sort == logic.Action && len(names) > 0 {
			advice += ", or " + usage(e.Text, slices.Repeat([]string{"_"}, len(names))) + " for any"
		}
		wantArgs(e, len(names), advice)
	}
	args := make([]*logic.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = argument(arg, symbol.Params[i].Written())
	}
	return typed(build(e, logic.Head{Op: logic.OpRef, Symbol: symbol}, args...), symbol.As)
}

// declareByUse declares the name of e in an open scope, with parameters that fit its arguments.
func (r *reader) declareByUse(e *syntax.Expr, kind logic.SymbolKind, sort *logic.Sort) *logic.Symbol {
	if syntax.IsName(e.Text) && syntax.IsReserved(e.Text) {
		fail(e.Span, "`%s` is reserved; choose another name", e.Text)
	}
	symbol := logic.NewParam(e.Text, sort).Symbol(kind)
	symbol.ShownIn = r.module.Calendar
	for i, arg := range e.Args {
		param := logic.Param{Name: fmt.Sprint("x", i+1), Sort: logic.Real}
		if !isPattern(arg) {
			value := r.value(arg, nil)
			param = logic.NewParam(param.Name, widen(writtenSortOf(value)))
		}
		symbol.Params = append(symbol.Params, param)
	}
	if inner := r.names[keyOf(symbol)]; inner != nil {
		return inner.symbol // declared by one of its own arguments
	}
	r.names[keyOf(symbol)] = &entity{span: e.Span, symbol: symbol, implicit: true}
	r.module.Symbols = append(r.module.Symbols, spec.Declared{Symbol: symbol, Span: e.Span})
	return symbol
}

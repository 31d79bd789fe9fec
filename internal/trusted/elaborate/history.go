package elaborate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// history elaborates count(g …), done(g …), sum(x for g …), min(…) and max(…) as
// a hidden variable, whose arguments are the variables in scope that the term uses.
func (c *context) history(e *syntax.Expr) *logic.Expr {
	if c.machine != nil || c.procedure != nil {
		fail(e.Span, "`%s` is about the history of a contract; a system keeps what it needs in a var", e.Text)
	}
	outside, binders := c.locals, c.binders
	var standIns []*logic.Symbol
	c.locals, c.binders = slices.Clone(outside), 0
	for i, l := range outside {
		if l.isValue() {
			c.locals[i] = local{name: l.name, symbol: logic.NewParam(l.name, l.written()).Symbol(logic.Witness)}
			standIns = append(standIns, c.locals[i].symbol)
		} else if l.symbol == nil {
			c.locals[i].level -= binders
		}
	}
	h, written := c.readHistory(e)
	inside := c.locals
	c.locals, c.binders = outside, binders

	var args []*logic.Expr
	h.Params = occurring(standIns, partsOf(h))
	for _, x := range h.Params {
		i := slices.IndexFunc(inside, func(l local) bool { return l.symbol == x })
		args = append(args, untyped(c.localValue(&syntax.Expr{Span: e.Span}, &outside[i])))
	}
	term := build(e, logic.Head{Op: logic.OpRef, Symbol: c.hidden(e.Span, h, written)}, args...)
	if e.Text == "done" {
		return apply(e, logic.OpGreater, term, logic.Integer(0))
	}
	return typed(term, written)
}

// partsOf joins all that a history was written with.
func partsOf(h *logic.History) *logic.Expr {
	parts := logic.New(logic.OpAnd, logic.New(logic.OpDone, h.Step), logic.New(logic.OpEqual, h.Value, h.Value))
	switch h.Window {
	case logic.InLast:
		return logic.New(logic.OpAnd, parts, logic.New(logic.OpEqual, h.Period.Length, h.Period.Length))
	case logic.Since:
		return logic.New(logic.OpAnd, parts, logic.New(logic.OpDone, h.Since))
	}
	return parts
}

// readHistory returns a history that lacks its variable, and the sort of its value.
func (c *context) readHistory(e *syntax.Expr) (*logic.History, *logic.Sort) {
	h := &logic.History{Aggregate: logic.Count, Calendar: c.module.Calendar}
	g, p := c.observed(e.Args[0])
	h.Value = logic.Integer(1)
	written := logic.Int
	if len(e.Args) > 2 {
		term := p.within(c, func() *logic.Expr { return c.value(e.Args[2], logic.Real) })
		if h.Aggregate = logic.Aggregate(e.Text); h.Aggregate == logic.Sum || term.Sort() != logic.Date {
			wantSort(e.Args[2], term, logic.Real)
		}
		if h.Value, written = untyped(term), term.Sort(); h.Aggregate != logic.Sum && logic.As(term, nil) == logic.Time {
			written = logic.Time
		}
		if !h.Value.Present() {
			fail(e.Args[2].Span, "this value is read in one state, so it can hold only constants, variables and facts")
		}
	}
	h.Step, h.Pattern = p.close(g, occurring(p.shared, h.Value))
	c.window(h, e.Args[1])
	parts := partsOf(h)
	for part := range logic.Subexprs(parts) {
		if part == logic.Ok || part.Has(logic.Modal|logic.Schematic) {
			fail(e.Span, "a term of history can hold no norm, modality, `ok`, or parameter for an action or a formula")
		}
	}
	for _, step := range []*logic.Expr{h.Step, h.Since} {
		if step != nil && !step.IsStep() {
			fail(e.Span, "`%s` is about single steps; write a | b for either of two", e.Text)
		}
	}
	c.translatable(parts, e.Span)
	return h, written
}

func (c *context) window(h *logic.History, e *syntax.Expr) {
	switch words := strings.Fields(e.Text); {
	case len(words) == 0:
	case words[0] == "since":
		h.Window, h.Since = logic.Since, c.closedObserved(e.Args[0])
	case words[1] == "last":
		period := c.translatable(logic.New(logic.OpAfter, logic.True, c.period(e.Args[0], false)), e.Span)
		h.Window, h.Period = logic.InLast, logic.PeriodOf(period)
		if !h.Period.Length.Rigid() {
			fail(e.Args[0].Span, "the length of a window cannot depend on a var; write a number or a const")
		}
	default:
		c.usesTime()
		h.Window, h.Unit = logic.InThis, logic.CalendarUnit(words[2])
		if words[1] == "previous" {
			h.Window = logic.InPrevious
		}
	}
}

// hidden returns the variable for a history, which equal ones share, and gives the module its law.
func (c *context) hidden(at syntax.Span, h *logic.History, written *logic.Sort) *logic.Symbol {
	name := historyName(h)
	if known := c.names[key{values, name}]; known != nil {
		return known.symbol
	}
	if c.ahead {
		panic(reported)
	} else if !c.ownsModule() {
		fail(at, "this term of history is not in the file; state it there")
	}
	h.Variable = logic.NewParam(name, written).Symbol(logic.Variable)
	h.Variable.History, h.Variable.ShownIn = h, h.Calendar
	for _, x := range h.Params {
		h.Variable.Params = append(h.Variable.Params, logic.NewParam(x.Name, x.Written()))
	}
	return c.keepHidden(at, h.Variable, func() (*logic.Kept, logic.Law) { return h.Kept(c.companions(at, h, written)) })
}

func (c *context) companions(at syntax.Span, h *logic.History, written *logic.Sort) (with logic.Companions) {
	variant := func(written *logic.Sort, change func(*logic.History)) *logic.Expr {
		other := *h
		change(&other)
		other.Params = occurring(h.Params, partsOf(&other))
		return logic.Ref(c.hidden(at, &other, written), logic.Refs(other.Params)...)
	}
	if h.Window == logic.InPrevious {
		with.Present = variant(written, func(other *logic.History) { other.Window = logic.InThis })
	} else if h.Window == logic.InLast || h.Aggregate == logic.Min || h.Aggregate == logic.Max {
		with.Count = variant(logic.Int, func(other *logic.History) {
			other.Step, _ = (&pattern{all: h.Pattern}).close(h.Step, nil)
			other.Aggregate, other.Pattern, other.Value = logic.Count, nil, logic.Integer(1)
		})
	}
	if h.Window == logic.InLast {
		oldest := with.Count.Symbol().History.Oldest()
		variable := c.keepHidden(at, oldest.Variable, func() (*logic.Kept, logic.Law) { return oldest, oldest.Law() })
		with.Oldest = logic.Ref(variable, with.Count.Args()...)
	}
	return with
}

// A hiddenVariable is made once for all the files of a session, so that two which import the same names agree.
type hiddenVariable struct {
	entity *entity
	kept   *logic.Kept
	law    logic.Law
}

// keepHidden gives the module a hidden variable and its law, or its namesake if there is one.
func (c *context) keepHidden(at syntax.Span, variable *logic.Symbol, define func() (*logic.Kept, logic.Law)) *logic.Symbol {
	k := keyOf(variable)
	if known := c.names[k]; known != nil {
		return known.symbol
	}
	made := &hiddenVariable{entity: &entity{symbol: variable}}
	if c.unit != nil {
		made = cmp.Or(c.unit.hidden[k], made)
		c.unit.hidden[k] = made
	}
	c.names[k] = made.entity
	if kept, law := define(); made.kept == nil {
		made.kept, made.law = kept, law
		made.law.Span = at
	}
	c.module.Kept = append(c.module.Kept, made.kept)
	c.module.Laws = append(c.module.Laws, made.law)
	return made.entity.symbol
}

// historyName is the same for equal terms, whatever their variables are called, and in every run.
func historyName(h *logic.History) string {
	plain := *h
	plain.Variable = &logic.Symbol{Kind: logic.Variable, Sort: logic.Real, History: &plain}
	var args []*logic.Expr
	for i, x := range h.Params {
		param := logic.NewParam(fmt.Sprintf("%s'%d", x.Written().Name, i+1), x.Written())
		plain.Variable.Params = append(plain.Variable.Params, param)
		args = append(args, logic.Ref(param.Symbol(logic.Witness)))
	}
	return notation.Canonical(logic.Ref(plain.Variable, args...))
}

// outcome elaborates violated(c) or met(c), or returns nil.
func (c *context) outcome(e *syntax.Expr) *logic.Expr {
	if e.Text != "violated" && e.Text != "met" || len(e.Args) != 1 {
		return nil
	}
	name := e.Args[0]
	if name.Op == syntax.TwoWays {
		name = name.Args[0]
	}
	k := clauseKey(name.Qualifier, name.Text)
	if name.Qualifier == "" && c.contract != nil {
		k = clauseKey(c.contract.Name, name.Text)
	}
	found := c.names[k]
	switch {
	case name.Op != syntax.Name || len(name.Args) > 0 || found == nil && c.open && name.Qualifier == "":
		return nil
	case found == nil || found.clause == nil:
		panic(c.unknown(values, strings.TrimPrefix(k.name, "."), name.Span, "clause", "outside its contract, a clause is named as in sla.uptime"))
	case c.contract != nil && found.contract != c.contract:
		fail(name.Span, "this is a clause of another contract; `%s` takes one of its own", e.Text)
	case !c.pattern.observes:
		fail(e.Span, "`%s` is what happens to a clause, and nobody does it; it stands in [ ] and in count(…) or done(… in last …)", e)
	}
	c.reference(name.Span, found)
	if e.Text == "met" {
		return logic.Ref(found.clause.Met)
	}
	return logic.Ref(found.clause.Violated)
}

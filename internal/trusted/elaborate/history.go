package elaborate

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A historyReader elaborates the terms that look back.
type historyReader struct{ *reader }

// history elaborates count(g …), done(g …), sum(x for g …), min(…) and max(…) as
// a hidden variable, whose arguments are the variables in scope that the term uses.
func (r historyReader) history(e *syntax.Expr) *logic.Expr {
	if r.machine != nil || r.procedure != nil {
		fail(e.Span, "`%s` is about the history of a contract; a system keeps what it needs in a var", e.Text)
	}
	outside, binders := r.locals, r.binders
	var standIns []*logic.Symbol
	r.locals, r.binders = slices.Clone(outside), 0
	for i, l := range outside {
		if l.isValue() {
			r.locals[i] = local{name: l.name, symbol: logic.NewParam(l.name, l.written()).Symbol(logic.Witness)}
			standIns = append(standIns, r.locals[i].symbol)
		} else if l.symbol == nil {
			r.locals[i].level -= binders
		}
	}
	h, written := r.readHistory(e)
	inside := r.locals
	r.locals, r.binders = outside, binders

	var args []*logic.Expr
	h.Params = occurring(standIns, partsOf(h))
	for _, x := range h.Params {
		i := slices.IndexFunc(inside, func(l local) bool { return l.symbol == x })
		args = append(args, untyped(r.localValue(&syntax.Expr{Span: e.Span}, &outside[i])))
	}
	term := build(e, logic.Head{Op: logic.OpRef, Symbol: hiddenDeclarer{&r.resolver}.hidden(e.Span, h, written)}, args...)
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
func (r historyReader) readHistory(e *syntax.Expr) (*logic.History, *logic.Sort) {
	h := &logic.History{Aggregate: logic.Count, Calendar: r.module.Calendar}
	p := r.observer()
	g := p.read(e.Args[0])
	h.Value = logic.Integer(1)
	written := logic.Int
	if len(e.Args) > 2 {
		term := p.within(func() *logic.Expr { return r.value(e.Args[2], logic.Real) })
		if h.Aggregate = logic.Aggregate(e.Text); h.Aggregate == logic.Sum || term.Sort() != logic.Date {
			wantSort(e.Args[2], term, logic.Real)
		}
		if h.Value, written = untyped(term), term.Sort(); h.Aggregate != logic.Sum {
			written = writtenSortOf(term)
		}
		if !h.Value.Present() {
			fail(e.Args[2].Span, "this value is read in one state, so it can hold only constants, variables and facts")
		}
	}
	h.Step, h.Pattern = p.close(g, occurring(p.shared, h.Value))
	r.window(h, e.Args[1])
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
	r.translatable(parts, e.Span)
	if h.Variable = (&logic.Symbol{Kind: logic.Variable, Sort: logic.Real}); len(h.Occurrences()) > maxUpdates {
		fail(e.Args[0].Span, "this has more than the limit of %d alternatives; add up several terms", maxUpdates)
	}
	return h, written
}

func (r historyReader) window(h *logic.History, e *syntax.Expr) {
	switch words := strings.Fields(e.Text); {
	case len(words) == 0:
	case words[0] == "since":
		h.Window, h.Since = logic.Since, r.observer().closed(e.Args[0])
	case words[1] == "last":
		period := r.translatable(logic.New(logic.OpAfter, logic.True, normReader(r).period(e.Args[0], false)), e.Span)
		h.Window, h.Period = logic.InLast, logic.PeriodOf(period)
		if !h.Period.Length.Rigid() {
			fail(e.Args[0].Span, "the length of a window cannot depend on a var; write a number or a const")
		}
	default:
		r.usesTime()
		h.Window, h.Unit = logic.InThis, logic.CalendarUnit(words[2])
		if words[1] == "previous" {
			h.Window = logic.InPrevious
		}
	}
}

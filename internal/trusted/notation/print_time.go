package notation

import (
	"math/big"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// Show prints a value that may be a [logic.Date] or a [logic.Time], as a file would have it.
func Show(value *logic.Expr, as *logic.Sort, in *logic.Calendar) string {
	p := &printer{semantics: &logic.Semantics{}, root: value}
	return p.shown(value, as, in).String()
}

// The days that a date can be written for.
var firstDate, lastDate = int(calendar.Date(1, 1, 2)), int(calendar.Date(9999, 12, 30))

// shown prints a term that stands where a date, a time or, if as is nil, neither does.
func (p *printer) shown(e *logic.Expr, as *logic.Sort, in *logic.Calendar) *syntax.Expr {
	switch {
	case as == logic.Date:
		return p.date(e)
	case as == logic.Time && e.Op() == logic.OpNumber:
		seconds, _ := e.Number().Float64()
		digits, ends := e.Number().FloatPrec()
		if day := seconds / calendar.Day; float64(firstDate) < day && day < float64(lastDate) && ends && digits <= 9 {
			return syntax.Named(syntax.Date, strings.Replace(calendar.Of(in).FormatInstant(e.Number()), " ", "T", 1))
		}
	case p.isDate(e):
		return syntax.Named(syntax.Name, logic.Int.Name, p.date(e))
	}
	return p.ofKnownSort(e)
}

func (p *printer) isDate(e *logic.Expr) bool {
	binders := p.names.binders
	return logic.Date == logic.As(e, func(index int) *logic.Sort {
		if index >= len(binders) {
			return nil
		}
		return binders[len(binders)-1-index].as
	})
}

// date prints the number of a day as a date.
func (p *printer) date(e *logic.Expr) *syntax.Expr {
	if day, ok := e.SmallInt(firstDate, lastDate); ok {
		return syntax.Named(syntax.Date, calendar.FormatDay(int64(day)))
	}
	switch op := e.Op(); {
	case op == logic.OpDate:
		return p.date(e.Arg(0))
	case (op == logic.OpAdd || op == logic.OpSub) && !p.isDate(e.Arg(1)):
		return syntax.New(written[op], p.date(e.Arg(0)), p.count(e.Arg(1), "day"))
	case op == logic.OpIte:
		return syntax.New(syntax.If, p.tree(e.Arg(0)), p.date(e.Arg(1)), p.date(e.Arg(2)))
	case p.isDate(e):
		return p.tree(e)
	}
	return syntax.Named(syntax.Name, logic.Date.Name, p.tree(e))
}

// arithmetic prints an operator of numbers, some of which may be dates.
func (p *printer) arithmetic(e *logic.Expr) *syntax.Expr {
	if p.isDate(e) {
		return p.date(e)
	}
	operands := e.Args()
	var as *logic.Sort
	if e.Sort() == logic.Bool && e.Op() != logic.OpIte && slices.ContainsFunc(operands, p.isDate) &&
		operands[0].Sort() != logic.Real && operands[1].Sort() != logic.Real {
		as = logic.Date
	}
	tree := syntax.New(written[e.Op()])
	for _, operand := range operands {
		if operand.Sort().Numeric() || operand.Sort() == logic.Date {
			tree.Args = append(tree.Args, p.shown(operand, as, nil))
		} else {
			tree.Args = append(tree.Args, p.tree(operand))
		}
	}
	switch e.Op() {
	case logic.OpRound, logic.OpFloor:
		tree.Op, tree.Text = syntax.Name, e.Op().String()
	case logic.OpDivide:
		if operands[1] == logic.Integer(calendar.Day) {
			tree.Args[1] = p.count(logic.Integer(1), "day")
		}
	}
	return tree
}

var formOperators = map[string]syntax.Op{
	"+": syntax.Add, "-": syntax.Sub, "^": syntax.Power,
	"=": syntax.Eq, "!=": syntax.Ne, "<": syntax.Lt, "<=": syntax.Le, ">": syntax.Gt, ">=": syntax.Ge,
}

// marked prints a term that is a date only if its sort says so.
func (p *printer) marked(e *logic.Expr) *syntax.Expr {
	if e.Sort().Numeric() {
		return p.shown(e, nil, nil)
	}
	return p.tree(e)
}

// form prints a Form as it was written.
func (p *printer) form(e *logic.Expr) *syntax.Expr {
	text := e.Head().Text
	if strings.HasPrefix(text, ".") {
		return p.method(text[1:], e.Args()[1:])
	} else if (text == "seq" || text == "set") && len(e.Args()) == 1 {
		return syntax.Named(syntax.Number, text+"()")
	}
	var operands []*syntax.Expr
	for _, operand := range e.Args()[1:] {
		operands = append(operands, p.marked(operand))
	}
	switch {
	case formOperators[text] != 0 && len(operands) == 2:
		return syntax.New(formOperators[text], operands...)
	case syntax.UnitNamed(text) != syntax.Unit{} && len(operands) == 1:
		return syntax.Named(syntax.Duration, text, operands...)
	case len(operands) == 0:
		return syntax.Named(syntax.Date, text)
	}
	return syntax.Named(syntax.Name, text, operands...)
}

// special prints a reference that has a notation of its own, or returns nil.
func (p *printer) special(e *logic.Expr) *syntax.Expr {
	switch s := e.Symbol(); {
	case s.History != nil && s.History.Variable == s:
		return p.history(s.History, e.Args())
	case values.BuiltinOf(s) != "":
		return p.method(s.Name, e.Args())
	case s.Outcome:
		return syntax.Named(syntax.Number, s.Name) // the name is the notation, and needs no quotes
	case s.Calendar == nil:
	case e == s.Calendar.Today():
		return syntax.Named(syntax.Name, "today")
	case s.Function == logic.AddMonths:
		return syntax.New(syntax.Add, p.date(e.Arg(0)), p.count(e.Arg(1), "month"))
	}
	return nil
}

// occurred prints count(g PERIOD) > 0 as done(g PERIOD), or returns nil.
func (p *printer) occurred(e *logic.Expr) *syntax.Expr {
	count := e.Arg(0)
	if count.Op() != logic.OpRef || e.Arg(1) != logic.Integer(0) {
		return nil
	}
	h := count.Symbol().History
	if h == nil || h.Variable != count.Symbol() || h.Aggregate != logic.Count {
		return nil
	}
	tree := p.history(h, count.Args())
	if tree.Args[1].Text == "" { // without a period, done(g) is about the last step
		return nil
	}
	tree.Text = "done"
	return tree
}

func (p *printer) history(h *logic.History, args []*logic.Expr) *syntax.Expr {
	given := logic.Substitution{}
	for i, param := range h.Params {
		given[param] = args[i]
	}
	with := func(e *logic.Expr) *logic.Expr {
		result, _ := given.Apply(e)
		if result == nil {
			return e // an argument that cannot stand in a step, such as old(x), is shown by its parameter
		}
		return result
	}
	// The step and the term share their variables as the two parts of a box do.
	value, other := h.Value, logic.Ref(logic.Now)
	if h.Variable.As == logic.Date {
		value = logic.New(logic.OpDate, value)
		other = value
	}
	pair := with(logic.New(logic.OpBox, h.Step, logic.New(logic.OpEqual, value, other)))
	for _, x := range slices.Backward(h.Pattern) {
		pair = logic.Bind(logic.OpForall, x, pair)
	}
	box := p.pattern(pair, len(h.Pattern))
	window := syntax.New(syntax.Window)
	switch h.Window {
	case logic.InLast:
		window.Text, window.Args = "in last", []*syntax.Expr{p.length(h.Period.Unit, with(h.Period.Length))}
	case logic.InThis:
		window.Text = "in this " + string(h.Unit)
	case logic.InPrevious:
		window.Text = "in previous " + string(h.Unit)
	case logic.Since:
		window.Text, window.Args = "since", []*syntax.Expr{p.action(with(h.Since))}
	}
	tree := syntax.Named(syntax.Aggregate, string(h.Aggregate), box.Args[0], window)
	if h.Aggregate != logic.Count {
		tree.Args = append(tree.Args, box.Args[1].Args[0])
	}
	return tree
}

func (p *printer) let(e *logic.Expr) *syntax.Expr {
	binder := e.Arg(0)
	v, given := p.bind(binder), binder.Arg(0).Arg(0).Arg(1)
	name := v.name
	if v.as = nil; given.Sort() == logic.Date {
		v.as = logic.Date
	}
	tree := syntax.Named(syntax.Let, name, p.marked(given), p.tree(binder.Arg(0).Arg(1)))
	p.names.release(p.names.unbind())
	return tree
}

func (p *printer) trigger(e *logic.Expr) *syntax.Expr {
	tree := syntax.New(written[e.Op()], p.tree(e.Arg(0)), p.tree(e.Arg(1)))
	if at := e.Arg(1); e.Op() == logic.OpAt && at.Op() == logic.OpPeriod {
		if s := at.Arg(0).Symbol(); s != nil && s.Calendar != nil && s.Function == logic.Midnight {
			tree.Args[1] = p.date(at.Arg(0).Arg(0))
		}
	}
	for _, day := range e.Args()[2:] {
		tree.Args = append(tree.Args, p.date(day))
	}
	return tree
}

func (p *printer) deadline(e *logic.Expr) *syntax.Expr {
	var timed *syntax.Expr
	if norm := p.tree(e.Arg(0)); e.Op() == logic.OpWithinSteps {
		timed = syntax.New(syntax.Within, norm, p.count(e.Arg(1), "step"))
	} else if timed = syntax.New(written[e.Op()], norm, p.tree(e.Arg(1))); logic.Separately(e) {
		timed.Text = "separately"
	}
	if e.Arg(2) == logic.True {
		return timed
	}
	return syntax.New(syntax.Else, timed, p.tree(e.Arg(2)))
}

func (p *printer) period(e *logic.Expr) *syntax.Expr {
	unit, length := logic.Unit(e.Head().Index), e.Arg(0)
	switch {
	case unit == logic.UpToDay:
		return p.date(length)
	case unit == logic.UpToInstant:
		return p.marked(length)
	case e.Arg(1) != logic.True:
		return syntax.New(syntax.Pausing, p.length(unit, length), p.tree(e.Arg(1)))
	}
	return p.length(unit, length)
}

var unitWords = [...]string{
	logic.Seconds: "second", logic.BusinessSeconds: "business second",
	logic.Days: "day", logic.BusinessDays: "business day", logic.Months: "month",
}

// length prints that of a period as it was written, or else in the largest unit that fits.
func (p *printer) length(unit logic.Unit, length *logic.Expr) *syntax.Expr {
	if length.Op() == logic.OpForm && syntax.UnitNamed(length.Head().Text) != (syntax.Unit{}) {
		return p.form(length)
	}
	word := unitWords[unit]
	if prefix, inSeconds := strings.CutSuffix(word, "second"); inSeconds && length.Op() == logic.OpNumber {
		for _, larger := range []string{"hour", "minute"} {
			if amount := new(big.Rat).Quo(length.Number(), big.NewRat(syntax.UnitSeconds(larger), 1)); amount.IsInt() {
				return p.count(logic.Number(amount), prefix+larger)
			}
		}
	}
	return p.count(length, word)
}

func (p *printer) count(amount *logic.Expr, unit string) *syntax.Expr {
	if amount != logic.Integer(1) {
		unit += "s"
	}
	return syntax.Named(syntax.Duration, unit, p.shown(amount, nil, nil))
}

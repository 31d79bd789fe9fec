package syntax

import (
	"regexp"
	"strings"
	"sync"
	"time"
)

// A Unit is what a word such as `weeks` or `business days` measures. One of its lengths is set.
type Unit struct {
	Seconds, Days, Months, Steps int64
	Business                     bool // only workdays or business hours count
}

var units = map[string]Unit{
	"step": {Steps: 1}, "second": {Seconds: 1}, "minute": {Seconds: 60}, "hour": {Seconds: 60 * 60},
	"day": {Days: 1}, "week": {Days: 7}, "month": {Months: 1}, "quarter": {Months: 3}, "year": {Months: 12},
	"business second": {Seconds: 1, Business: true}, "business minute": {Seconds: 60, Business: true},
	"business hour": {Seconds: 60 * 60, Business: true}, "business day": {Days: 1, Business: true},
}

// UnitNamed returns the unit for a word in the singular or the plural, or the zero Unit.
func UnitNamed(word string) Unit { return units[strings.TrimSuffix(word, "s")] }

// UnitSeconds gives the length that a unit has in a term, or 0 if that varies.
func UnitSeconds(word string) int64 {
	if unit := UnitNamed(word); !unit.Business {
		return unit.Seconds + unit.Days*24*60*60
	}
	return 0
}

var (
	dateLiteral = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?|\b)`)
	})
	clockLiteral = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d\d?:\d\d\b`) })
)

// scanTime reads a date, perhaps with a time, or a time of day. The size is 0 if text starts with neither.
func scanTime(text string) (kind tokenKind, size int) {
	switch rest := text[digits(text):]; {
	case strings.HasPrefix(rest, "-"):
		return tokDate, len(dateLiteral().FindString(text))
	case strings.HasPrefix(rest, ":"):
		return tokClock, len(clockLiteral().FindString(text))
	}
	return tokIllegal, 0
}

// unitAt returns the unit that starts so many tokens ahead, or "".
func (p *parser) unitAt(ahead int) string {
	if p.peek(ahead).kind != tokName {
		return ""
	}
	word := p.text(p.peek(ahead))
	if word == "business" {
		word += " " + p.text(p.peek(ahead+1))
	}
	if UnitNamed(word) == (Unit{}) {
		return ""
	}
	return word
}

// unit = [ "business" ] name
func (p *parser) unit() string {
	word := p.unitAt(0)
	if word == "" {
		switch unit := p.unitAt(1); {
		case unit != "" && p.atWord("working", "work", "office"):
			p.fail(p.peek(0), "write `business %s`", unit)
		case unit != "" && p.atWord("calendar"):
			p.fail(p.peek(0), "leave out `calendar`: all %s count, unless `business` stands before them", strings.TrimSuffix(unit, "s")+"s")
		}
		p.expected("a unit (steps, seconds, minutes, hours, days, weeks, months, quarters, years, business days or business hours), as in `3 days` or `(n + 1) steps`")
	}
	p.acceptWord("business")
	p.next()
	return word
}

// duration = atom unit
func (p *parser) duration() *Expr {
	first := p.peek(0)
	amount := p.atom()
	return p.node(first, Duration, p.unit(), amount)
}

// period = duration [ "while" "(" formula ")" ]
func (p *parser) period() *Expr {
	first := p.peek(0)
	length := p.duration()
	if !p.acceptWord("while") {
		return length
	}
	p.expect(tokLParen, "`(`: the condition of `while` stands in brackets")
	condition := p.formula()
	p.closeFormula()
	return p.node(first, Pausing, "", length, condition)
}

// atTrigger reports whether "[" opens a time rather than an action, which may be named `at`, `after` or `every`.
func (p *parser) atTrigger() bool {
	word, third := p.text(p.peek(1)), p.peek(2)
	switch {
	case !p.at(tokLBracket) || word != "at" && word != "after" && word != "every":
		return false
	case third.kind == tokLParen:
		return third.partner > 0 && p.unitAt(int(third.partner)+1-p.pos) != ""
	}
	return third.kind == tokNumber || third.kind == tokDate || third.kind == tokIf || third.kind == tokName && p.text(third) != "where"
}

// trigger = "[" ( "at" term | "after" period | "every" ( unit | duration ) "from" term [ "to" term ] ) "]" operand
func (p *parser) trigger() *Expr {
	first := p.next()
	op, args := At, []*Expr{nil, nil}
	switch p.text(p.next()) {
	case "at":
		args[1] = p.infix(levelIf)
	case "after":
		op, args[1] = After, p.period()
	default:
		if start := p.peek(0); p.unitAt(0) != "" && p.unitAt(1) == "" {
			args[1] = p.node(start, Duration, p.unit(), p.node(start, Number, "1"))
		} else {
			args[1] = p.duration()
		}
		if !p.acceptWord("from") {
			p.expected("`from` and the first date, as in [every month from 2027-01-01]")
		}
		op, args = Every, append(args, p.infix(levelIf))
		if p.acceptWord("to") {
			args = append(args, p.infix(levelIf))
		}
	}
	p.expect(tokRBracket, "`]`")
	args[0] = p.infix(levelPrefix)
	return p.node(first, op, "", args...)
}

var aggregates = []string{"count", "done", "sum", "min", "max"}

// atHistory reports whether a `for`, an `in` or a `since` shows that the brackets here hold no arguments.
func (p *parser) atHistory() bool {
	if !p.at(tokLParen) || p.peek(1).kind == tokNorm {
		return false
	}
	for i := p.pos + 1; i < int(p.peek(0).partner); i = max(i, int(p.tokens[i].partner)) + 1 {
		before, word, after := p.tokens[i-1].kind, p.text(p.tokens[i]), p.tokens[i+1]
		switch before {
		case tokName, tokNumber, tokString, tokRParen, tokRBrace, tokAny, tokPercent:
		default:
			continue
		}
		if next := p.text(after); word == "for" || word == "since" && after.kind != tokRParen && after.kind != tokComma ||
			word == "in" && (next == "last" || next == "this" || next == "previous" || next == "the") && i+2 < int(p.peek(0).partner) {
			return true
		}
	}
	return false
}

// history = ( "count" | "done" ) "(" action window ")" | ( "sum" | "min" | "max" ) "(" term "for" action window ")"
func (p *parser) history(first token, name string) *Expr {
	p.next()
	p.mark(roleJoins)
	var term []*Expr
	if name != "count" && name != "done" {
		term = append(term, p.infix(levelIf))
		if !p.acceptWord("for") {
			p.expected("`for`, as in " + name + "(x for pay(?x) in last 30 days)")
		}
	}
	args := append([]*Expr{p.action(), p.window()}, term...)
	p.closeAction(tokRParen, "`in last`, `in this`, `in previous`, `since` or `)`")
	return p.node(first, Aggregate, name, args...)
}

// window = [ "in" "last" duration | "in" ( "this" | "previous" ) unit | "since" action ]
func (p *parser) window() *Expr {
	first := p.peek(0)
	switch {
	case p.acceptWord("since"):
		return p.node(first, Window, "since", p.action())
	case !p.acceptWord("in"):
		return p.node(first, Window, "")
	}
	which := p.expectWord("last", "this", "previous")
	if which == "last" {
		if unit := p.unitAt(0); unit != "" && p.peek(1).kind == tokRParen {
			p.fail(p.peek(0), "write `in last 1 %s` for a period that ends now, or `in previous %[1]s` for the one before this", unit)
		}
		return p.node(first, Window, "in last", p.duration())
	}
	return p.node(first, Window, "in "+which+" "+p.expectWord("day", "week", "month", "quarter", "year"))
}

// refuseWording explains a deadline that follows a norm in everyday words.
func (p *parser) refuseWording(norm *Expr) {
	switch t := p.peek(0); {
	case t.startsLine:
	case p.atWord("in") && p.peek(1).kind == tokNumber:
		p.fail(t, "write `within` before the period of a duty, and `for` before that of F or P")
	case p.atWord("before") && norm.Op == Norm && norm.Text == "O":
		p.fail(t, "write `by` and the last day that is in time, as in O(pay) by 2027-03-31")
	case p.atWord("separately") && norm.Op == Norm:
		p.fail(t, "`separately` follows a deadline, as in O(pay) within 30 days separately")
	case norm.Op == By && norm.Args[1].Op == Number && isMonth(p.text(t)):
		p.fail(t, "write a date with its year first, as in 2027-03-31")
	}
}

func isMonth(word string) bool {
	_, err := time.Parse("January", word)
	return err == nil
}

// calendarDecl = "calendar" "{" { "zone" string | "workdays" days { "," days } | "hours" clock "to" clock
// | "holidays" holiday { "," holiday } | "roll" "forward" } "}"
func (p *parser) calendarDecl() Decl {
	d := &CalendarDecl{}
	settings := []string{"zone", "workdays", "hours", "holidays", "roll"}
	word := func(kind tokenKind, what string) Ident {
		t := p.expect(kind, what)
		return Ident{p.text(t), p.span(t)}
	}
	seen := map[string]bool{}
	p.block(func() bool { return p.atWord(settings...) }, func() {
		first := p.peek(0)
		setting := p.expectWord(settings...)
		if seen[setting] && setting != "holidays" {
			p.fail(first, "the calendar already has its `%s`; keep one", setting)
		}
		seen[setting] = true
		switch setting {
		case "zone":
			d.Zone = p.quoted()
		case "workdays":
			d.Workdays = commaList(p, func() (days [2]Ident) {
				days[0] = word(tokName, "a day, such as monday")
				if days[1] = days[0]; p.acceptWord("to") {
					days[1] = word(tokName, "a day, such as friday")
				}
				return days
			})
		case "hours":
			d.Opens = word(tokClock, "a time of day, such as 09:00")
			p.expectWord("to")
			d.Closes = word(tokClock, "a time of day, such as 17:00")
		case "holidays":
			for more := true; more; more = p.accept(tokComma) {
				if p.at(tokString) {
					d.Countries = append(d.Countries, p.quoted())
				} else {
					d.Holidays = append(d.Holidays, word(tokDate, `a date such as 2027-12-24, or a country such as "NO"`))
				}
			}
		default:
			d.Rolls = p.expectWord("forward") != ""
		}
	})
	return d
}

// timed prints the forms of this file.
func (p *printer) timed(e *Expr, last bool) {
	switch e.Op {
	case Pausing:
		p.enclosed(e.Args[0])
		p.between(" while (", e.Args[1], ")")
	case Window:
		if e.Text != "" {
			p.write(" ", e.Text)
		}
		if len(e.Args) > 0 {
			p.between(" ", e.Args[0], "")
		}
	case Aggregate:
		p.write(e.Text, "(")
		if len(e.Args) > 2 {
			p.operand(e.Args[2], levelIf, false)
			p.write(" for ")
		}
		p.enclosed(e.Args[0])
		p.between("", e.Args[1], ")")
	default:
		p.write("[", operators[e.Op].text)
		for i, arg := range e.Args[1:] {
			p.write([...]string{" ", " from ", " to "}[i])
			if e.Op == Every && i == 0 && arg.Args[0].Op == Number && arg.Args[0].Text == "1" {
				p.write(arg.Text)
			} else {
				p.operand(arg, levelIf, false)
			}
		}
		p.write("]")
		p.operand(e.Args[0], levelPrefix, last)
	}
}

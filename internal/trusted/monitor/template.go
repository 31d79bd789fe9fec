package monitor

import (
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

// A template is a formula, printed once, with holes for the values of each instance.
type template struct {
	texts []string // one before each hole, and one after the last
	holes []hole
}

type hole struct {
	term    *logic.Expr
	read    reading
	sort    *logic.Sort // as it is written
	dates   *calendar.Calendar
	plain   bool // a text goes without quotes
	operand bool // a fraction needs brackets
}

// text returns the value in the hole, unless that needs what the log never gave.
func (h *hole) text() (text string, known bool) {
	var value Value
	if attempt(func() { value = h.read() }) != nil {
		return notation.String(h.term), false
	}
	if h.plain {
		return value.Plain(h.sort), true
	}
	text = value.Shown(h.sort, h.dates)
	if h.operand && h.term.Sort().Numeric() && strings.Contains(text, "/") {
		text = "(" + text + ")"
	}
	return text, true
}

// usualLength is room for most norms, so that filling one in allocates once.
const usualLength = 64

func (t *template) fill() string {
	if len(t.holes) == 0 {
		return strings.Join(t.texts, "")
	}
	var text strings.Builder
	text.Grow(usualLength)
	for i, part := range t.texts {
		text.WriteString(part)
		if i < len(t.holes) {
			value, _ := t.holes[i].text()
			text.WriteString(value)
		}
	}
	return text.String()
}

// A templateWriter makes the templates of one node.
type templateWriter struct {
	*reporter
	known []*logic.Symbol
	past  bool // the arguments of actions are read in the state that the present step leaves
}

// readable reports whether a term has a value in an instance.
func (w templateWriter) readable(term *logic.Expr) bool {
	return term.Closed() && term.Present() && !term.Has(logic.Quantifies) && !term.MentionsFunc(func(s *logic.Symbol) bool {
		return s.Kind == logic.Witness && !slices.Contains(w.known, s)
	})
}

func (w templateWriter) hole(term *logic.Expr, sort *logic.Sort) hole {
	core := bailout.Must(logic.Translate(term))
	if w.past {
		core = bailout.Must(logic.Old(core))
	}
	return hole{term: term, read: w.compiler.term(core), sort: sort, dates: w.dates}
}

// holeMark brackets the number of a hole in a printed formula. It is a letter, so the printer takes it for a name.
const holeMark = "\u01c2"

// template makes holes of the known variables, and of each argument of an action
// that has a value: now, if the formula is about the next step, or else at any time.
func (w templateWriter) template(formula *logic.Expr, imminent bool) template {
	var holes []hole
	memo := map[*logic.Expr]*logic.Expr{}
	// An argument of an action comes with the sort of its parameter.
	var mark func(e *logic.Expr, argument *logic.Sort) *logic.Expr
	mark = func(e *logic.Expr, argument *logic.Sort) *logic.Expr {
		known := e.Op() == logic.OpRef && slices.Contains(w.known, e.Symbol())
		if known || argument != nil && w.readable(e) && (imminent || e.Rigid()) {
			x := &logic.Symbol{Name: holeMark + strconv.Itoa(len(holes)) + holeMark, Kind: logic.Witness, Sort: e.Sort()}
			sort := argument
			if sort == nil {
				sort = e.Symbol().Written()
			}
			if sort == logic.Date || sort == logic.Time {
				x.As = sort
			}
			holes = append(holes, w.hole(e, sort))
			holes[len(holes)-1].operand = argument == nil
			return logic.Ref(x)
		}
		if memo[e] == nil {
			position := -1
			memo[e] = e.Map(func(arg *logic.Expr) *logic.Expr {
				if position++; e.Op() == logic.OpRef && e.Sort() == logic.Action {
					return mark(arg, e.Symbol().Params[position].Written())
				}
				return mark(arg, nil)
			})
		}
		return memo[e]
	}
	printed := notation.Print(w.module.Semantics, mark(formula, nil))
	t := template{texts: []string{""}}
	for i, part := range strings.Split(printed, holeMark) {
		if number, err := strconv.Atoi(part); i%2 == 1 && err == nil && 0 <= number && number < len(holes) {
			t.holes = append(t.holes, holes[number])
			t.texts = append(t.texts, "")
		} else {
			t.texts[len(t.texts)-1] += part
		}
	}
	return t
}

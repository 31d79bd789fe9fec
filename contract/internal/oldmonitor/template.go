package oldmonitor

import (
	"slices"
	"strconv"
	"strings"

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
		return value.Plain(h.term.Sort()), true
	}
	text = value.Written(h.term.Sort())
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

// A drafter makes the templates of one node.
type drafter struct {
	*Monitor
	known []*logic.Symbol
	past  bool // the arguments of actions are read in the state that the present step leaves
}

// readable reports whether a term has a value in an instance.
func (d drafter) readable(term *logic.Expr) bool {
	return term.Closed() && term.Present() && !term.Has(logic.Quantifies) && !term.MentionsFunc(func(s *logic.Symbol) bool {
		return s.Kind == logic.Witness && !slices.Contains(d.known, s)
	})
}

func (d drafter) hole(term *logic.Expr, argument bool) hole {
	core := must(logic.Translate(term))
	if d.past {
		core = must(logic.Old(core))
	}
	return hole{term: term, read: d.term(core), operand: !argument}
}

// holeMark brackets the number of a hole in a printed formula. It is a letter, so the printer takes it for a name.
const holeMark = "\u01c2"

// template makes holes of the known variables, and of each argument of an action
// that has a value: now, if the formula is about the next step, or else at any time.
func (d drafter) template(formula *logic.Expr, imminent bool) template {
	var holes []hole
	memo := map[*logic.Expr]*logic.Expr{}
	var punch func(e *logic.Expr, argument bool) *logic.Expr
	punch = func(e *logic.Expr, argument bool) *logic.Expr {
		switch {
		case argument && d.readable(e) && (imminent || e.Rigid()), e.Op() == logic.OpRef && slices.Contains(d.known, e.Symbol()):
			holes = append(holes, d.hole(e, argument))
			return logic.Ref(&logic.Symbol{
				Name: holeMark + strconv.Itoa(len(holes)-1) + holeMark, Kind: logic.Witness, Sort: e.Sort(),
			})
		case memo[e] == nil:
			isAction := e.Op() == logic.OpRef && e.Sort() == logic.Action
			memo[e] = e.Map(func(arg *logic.Expr) *logic.Expr { return punch(arg, isAction) })
		}
		return memo[e]
	}
	printed := notation.Print(d.module.Semantics, punch(formula, false))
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

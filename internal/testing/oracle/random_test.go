package oracle

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A move is a step, as a set of actions, and the fact p after it.
type move struct {
	done uint8
	p    bool
}

// The actions. The two values of pay stand for all: a contract names only the first.
const (
	a uint8 = 1 << iota
	b
	c
	pay0
	pay1
)

// A step is a condition on a move, where x is the action pay(x). It gives its
// matches: the actions that a `_` or `?y` stands for, or else all bits.
type step struct {
	text    string
	matches func(m move, x uint8) uint8
}

type operator uint8

const (
	obliged operator = iota
	permitted
	forbidden
	withinSteps
	eventually
	withinDays
	permittedDays
	forbiddenDays
	box
	each // [pay(?x)]A
	star
	both
	either
	given
	endsOn
)

// A formula is a clause or a part of one. The operand of a norm is its reparation.
type formula struct {
	text     string
	op       operator
	choices  [][]*step // an action: a choice between sequences
	n        int       // steps or days; for `given`, 1 if the condition is p and 0 if it is !p
	operands []*formula
	lasts    bool // an `always` or a `*` renews it
}

type clause struct {
	*formula
	overrides []int // earlier clauses
}

// A vocabulary is the declarations of a file.
type vocabulary struct {
	finite    bool // pay takes an enum, and else an Int
	exclusive bool // conflict a # b
	apart     bool // conflict c # pay(_)
}

func (v vocabulary) value(action uint8) string {
	return map[bool][2]string{true: {"one", "two"}, false: {"1", "2"}}[v.finite][action/pay1]
}

func (v vocabulary) String() string {
	text := "action a, b, c\nfact p\n"
	text += map[bool]string{true: "enum Item { one, two }\naction pay(item: Item)\n", false: "action pay(item: Int)\n"}[v.finite]
	if v.exclusive {
		text += "conflict a # b\n"
	}
	if v.apart {
		text += "conflict c # pay(_)\n"
	}
	return text
}

func (v vocabulary) moves() (all []move) {
	for done := range 2 * pay1 {
		if (!v.exclusive || done&(a|b) != a|b) && (!v.apart || done&c == 0 || done < pay0) {
			all = append(all, move{done, false}, move{done, true})
		}
	}
	return all
}

func (v vocabulary) actions(m move) []string {
	names := []string{}
	for i, name := range []string{"a", "b", "c", "pay(" + v.value(pay0) + ")", "pay(" + v.value(pay1) + ")"} {
		if m.done&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

func contractText(name string, clauses []clause) string {
	text := "contract " + name + " {\n"
	for i, c := range clauses {
		text += fmt.Sprintf("  clause c%d initially", i)
		for k, j := range c.overrides {
			text += fmt.Sprintf("%s c%d", map[bool]string{true: " overrides", false: ","}[k == 0], j)
		}
		text += ": " + c.text + "\n"
	}
	return text + "}\n"
}

// A scope says which forms may stand at a place.
type scope struct {
	or, eventually, days bool
	overridden           bool // a prohibition is of one step, so that it is plain what a clash suspends
	renewed              bool // no deadline may stand here: the rule of one duty at a time is not read
	bound                bool // x has a value
	alternative          bool // of an `or`, which may not start any number of instances
}

type generator struct {
	*rand.Rand
	vocabulary
}

func newGenerator(seed uint64) generator {
	r := rand.New(rand.NewPCG(seed, 14))
	return generator{r, vocabulary{r.IntN(2) == 0, r.IntN(2) == 0, seed%3 == 0}}
}

func plain(text string, holds func(m move, x uint8) bool) *step {
	return &step{text, func(m move, x uint8) uint8 { return map[bool]uint8{true: 0xff}[holds(m, x)] }}
}

func has(text string, some uint8) *step {
	return plain(text, func(m move, _ uint8) bool { return m.done&some != 0 })
}

var anyStep = plain("any", func(move, uint8) bool { return true })

func (g generator) step(s scope) *step {
	one := g.value(pay0)
	all := []*step{
		has("a", a), has("a", a), has("a", a), has("b", b), has("b", b), has("c", c), has("c", c), has("(a | b)", a|b), has("pay("+one+")", pay0),
		plain("(b & c)", func(m move, _ uint8) bool { return m.done&(b|c) == b|c }),
		plain("(!a)", func(m move, _ uint8) bool { return m.done&a == 0 }),
		plain("(a & !c)", func(m move, _ uint8) bool { return m.done&(a|c) == a }),
		plain("(a where (p))", func(m move, _ uint8) bool { return m.done&a != 0 && m.p }),
		{"pay(_)", func(m move, _ uint8) uint8 { return m.done & (pay0 | pay1) }},
		{"(pay(?y) where (y != " + one + "))", func(m move, _ uint8) uint8 { return m.done & pay1 }},
	}
	if s.bound && g.IntN(2) == 0 {
		return plain("pay(x)", func(m move, x uint8) bool { return m.done&x != 0 })
	}
	return all[g.IntN(len(all))]
}

// action returns a step, a choice or a sequence. Only a lone step names a variable of its own.
func (g generator) action(s scope, single bool) (string, [][]*step) {
	x, y, z := g.step(s), g.step(s), g.step(s)
	switch k := g.IntN(8); {
	case single || k > 2 || strings.Contains(x.text+y.text+z.text, "?"):
		return x.text, [][]*step{{x}}
	case k == 0:
		return x.text + " + " + y.text, [][]*step{{x}, {y}}
	case k == 1:
		return x.text + " . " + y.text, [][]*step{{x, y}}
	}
	return x.text + " . " + y.text + " + " + z.text, [][]*step{{x, y}, {z}}
}

func (g generator) norm(s scope, depth int) *formula {
	f := &formula{op: []operator{obliged, obliged, permitted, forbidden, forbidden, withinSteps, eventually}[g.IntN(7)], n: 1 + g.IntN(3)}
	f.lasts = s.renewed
	if s.days && !s.renewed && g.IntN(3) > 0 {
		f.op = []operator{withinDays, withinDays, permittedDays, forbiddenDays}[g.IntN(4)]
	} else if f.op == eventually && !s.eventually {
		f.op = forbidden
	}
	var action string
	action, f.choices = g.action(s, f.op > forbidden || f.op == forbidden && s.overridden)
	f.text = strings.NewReplacer("α", action, "#", fmt.Sprint(f.n)).Replace([]string{
		"O(α)", "P(α)", "F(α)", "O(α) within # steps", "O(α) eventually", "O(α) within # days", "P(α) for # days", "F(α) for # days",
	}[f.op])
	if depth > 0 && f.op != permitted && f.op != permittedDays && f.op != eventually {
		s.renewed = false
		f.operands = []*formula{g.formula(s, depth-1)}
		f.text += " else (" + f.operands[0].text + ")"
	}
	return f
}

func (g generator) formula(s scope, depth int) *formula {
	with := func(f formula, s scope, format string, operands int) *formula {
		var texts []any
		for range operands {
			f.operands = append(f.operands, g.formula(s, g.IntN(depth)))
			texts = append(texts, f.operands[len(texts)].text)
		}
		f.text = fmt.Sprintf(format, texts...)
		return &f
	}
	later, renewed := s, s
	later.renewed, renewed.renewed = false, true
	if s.alternative {
		later.days, renewed.days = false, false
	}
	switch k := g.IntN(12); {
	case depth == 0:
	case k < 2:
		return with(formula{op: star, choices: [][]*step{{anyStep}}}, renewed, "always (%s)", 1)
	case k == 2 && g.finite && !s.bound && !s.alternative:
		later.bound = true
		return with(formula{op: each}, later, "[pay(?x)](%s)", 1)
	case k < 5:
		if text, choices := g.action(s, false); !strings.Contains(text, "?") {
			return with(formula{op: box, choices: choices}, later, "["+text+"](%s)", 1)
		}
	case k == 5:
		if x := g.step(s); !strings.Contains(x.text, "?") {
			return with(formula{op: star, choices: [][]*step{{x}}}, renewed, "[("+x.text+")*](%s)", 1)
		}
	case k == 6:
		return with(formula{op: both}, s, "(%s) and (%s)", 2)
	case k < 9 && s.or:
		s.alternative = true
		return with(formula{op: either}, s, "(%s) or (%s)", 2)
	case k == 9:
		n := g.IntN(2)
		return with(formula{op: given, n: n}, s, []string{"!p", "p"}[n]+" => (%s)", 1)
	case k == 10:
		x := g.step(s)
		return with(formula{op: endsOn, choices: [][]*step{{x}}}, s, "(%s) ends on "+x.text, 1)
	}
	return g.norm(s, depth)
}

// periods returns a clause in which a step always starts a norm that lasts some days.
func (g generator) periods() *formula {
	trigger, f := has("c", c), &formula{}
	if g.IntN(2) == 0 {
		trigger = has("b", b)
	}
	for f.op < withinDays {
		f = g.norm(scope{days: true}, 0)
	}
	f = &formula{text: "[" + trigger.text + "](" + f.text + ")", op: box, choices: [][]*step{{trigger}}, operands: []*formula{f}}
	return &formula{text: "always " + f.text, op: star, choices: [][]*step{{anyStep}}, operands: []*formula{f}}
}

// contract returns a few clauses. With overrides they are shallow, so that their norms meet.
func (g generator) contract(s scope) []clause {
	if s.days && s.overridden {
		return []clause{{formula: g.periods()}, {g.periods(), []int{0}}}
	}
	clauses := make([]clause, 2+g.IntN(2))
	for i := range clauses {
		f := g.formula(s, 1+g.IntN(3))
		if renewed := s; s.overridden || g.IntN(3) == 0 {
			renewed.renewed = true
			f = g.formula(renewed, g.IntN(3))
			f = &formula{text: "always (" + f.text + ")", op: star, choices: [][]*step{{anyStep}}, operands: []*formula{f}}
		}
		clauses[i].formula = f
		for j := range i {
			if s.overridden && (j == i-1 || g.IntN(2) == 0) {
				clauses[i].overrides = append(clauses[i].overrides, j)
			}
		}
	}
	return clauses
}

package monitor_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

const randomDeclarations = `
sort Id
fact p
var flag(i: Id): Bool
action a, b, c, u(i: Id), v(i: Id)
conflict a # c
`

// amountDeclarations add numbers, and variables that the contract keeps.
const amountDeclarations = `
action pay(n: Int)
var owed: Int = 0 on pay(?n) := owed + n on c := 0
var seen(i: Id): Bool = false on u(i) := true on v(i) := false
`

// A generator writes random timed contracts and runs.
type generator struct {
	*rand.Rand
	data      bool // instances and arguments
	amounts   bool // those of amountDeclarations
	overrides bool
	periodic  bool // the clauses are those of periods
	bound     []string
	names     int // how many amounts have been named
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g *generator) id() string {
	if len(g.bound) > 0 && g.IntN(5) > 0 {
		return g.pick(g.bound...)
	}
	return g.pick(`"x"`, `"y"`)
}

func (g *generator) step() string {
	if g.amounts && g.IntN(3) == 0 {
		g.names++
		return strings.ReplaceAll(g.pick("pay(1)", "pay(2)", "pay(_)", "pay(owed)", "(pay(?#) where (# > 1))",
			"(pay(?#) where (# > old(owed)))", "(pay(_) where (owed > 2))", "(pay(_) & pay(_))"), "#", fmt.Sprint("n", g.names))
	}
	if g.data && g.IntN(4) > 0 {
		return strings.ReplaceAll(g.pick("u(#)", "v(#)", "v(#)", "u(#)", "v(_)", "(!u(#))", "(u(#) & b)", "(v(#) where (flag(#)))"), "#", g.id())
	}
	return g.pick("a", "b", "c", "a", "b", "(a & b)", "(a | c)", "(!a)", "(b where (p))", "any", "{}")
}

func (g *generator) action(sequences bool) string {
	switch n := g.IntN(8); {
	case n == 0:
		return "(" + g.action(sequences) + " + " + g.action(sequences) + ")"
	case n == 1 && sequences:
		return "(" + g.step() + " . " + g.action(sequences) + ")"
	case n == 2:
		return "(p? . " + g.step() + ")"
	}
	return g.step()
}

func (g *generator) condition() string {
	if g.amounts && g.IntN(2) == 0 {
		return g.pick("owed > 1", "owed = 0", "count(u("+g.id()+") in last 4 seconds) > 1", "(exists j: Id. seen(j) and j != "+g.id()+")",
			"(forall j: Id. !flag(j) or seen(j))", "owed > count(v("+g.id()+")) + 1", "now > 3 * count(u("+g.id()+"))", "seen("+g.id()+")", "!seen("+g.id()+")")
	}
	if g.data && g.IntN(2) == 0 {
		return g.pick("flag", "!flag") + "(" + g.id() + ")"
	}
	return g.pick("p", "!p", "done(b)", "now > 5")
}

func (g *generator) duration() string { return fmt.Sprint(1+g.IntN(6), " seconds") }

func (g *generator) norm(depth int) string {
	var norm string
	switch g.IntN(10) {
	case 0:
		return "P(" + g.action(true) + ")"
	case 1:
		return g.pick("P("+g.step()+") for "+g.duration(), "O("+g.step()+") eventually")
	case 2:
		norm = "O(" + g.action(true) + ")"
	case 3, 4:
		norm = "F(" + g.action(true) + ")"
	case 5:
		norm = fmt.Sprintf("O(%s) %s", g.step(), g.pick("within 2 steps", "within 3 steps", "within 9 steps", "by 7"))
	case 6, 7:
		norm = "O(" + g.step() + ") within " + g.duration()
	default:
		norm = "F(" + g.step() + ") for " + g.duration()
	}
	if depth > 0 && g.IntN(3) == 0 {
		norm += " else " + g.formula(depth-1)
	}
	return norm
}

func (g *generator) formula(depth int) string {
	if depth == 0 {
		return "(" + g.norm(0) + ")"
	}
	var text string
	switch n := g.IntN(13); {
	case n == 0:
		text = g.formula(depth-1) + " and " + g.formula(depth-1)
	case n == 1:
		text = g.formula(depth-1) + " or " + g.formula(depth-1)
	case n == 2:
		text = g.condition() + " => " + g.formula(depth-1)
	case n == 3:
		text = g.formula(depth-1) + g.pick(" unless ", " until ") + g.condition()
	case n == 4:
		text = g.formula(depth-1) + " ends on " + g.step()
	case n == 5:
		text = g.pick("always ", "next ") + g.formula(depth-1)
	case n == 6:
		text = "[(" + g.action(true) + ")*]" + g.formula(depth-1)
	case n == 7:
		text = "[" + g.action(true) + "]" + g.formula(depth-1)
	case n == 8 && g.data:
		text = g.forEach(depth - 1)
	default:
		text = g.norm(depth)
	}
	return "(" + text + ")"
}

func (g *generator) forEach(depth int) string {
	x := fmt.Sprint("i", len(g.bound))
	g.bound = append(g.bound, x)
	defer func() { g.bound = g.bound[:len(g.bound)-1] }()
	return fmt.Sprintf(g.pick("[u(?%s)]%s", "[v(?%s)]%s", "[u(?%s)]%s", "F(v(?%s)) else %s"), x, g.formula(depth))
}

// contract returns the text of a file with one contract, and its module.
func (g *generator) contract(t *testing.T) (string, *spec.Module) {
	return g.load(t, g.clauses())
}

// periods returns clauses about one step, each of which overrides an earlier one, most of them for a time.
func (g *generator) periods() (text string) {
	if g.data && g.IntN(3) == 0 {
		return fmt.Sprintf("  clause c0: always [u(?i)](O(v(i) & b) within %s %s)\n  clause c1 overrides c0: always %sF(v(_)) %s\n", g.duration(),
			g.pick("", "while (!p)", "else O(c) within 2 seconds", "else O(v(i) & b) within 2 seconds", "ends on a & b"), g.pick("[a]", "[c]", "[p?]"), g.pick("", "for "+g.duration()))
	}
	step, trigger := g.pick("a", "a", "(a & b)"), g.pick("always ", "always [b]", "[c]", "")
	if g.data && g.IntN(2) == 0 {
		step, trigger = "v(i0)", "always [u(?i0)]"
	}
	text = "  clause c0: " + trigger + g.pick("always ", "") + g.pick("F", "O") + "(" + step + ")" + g.pick("", " else O(c)") + "\n"
	for i := 1; i < 3; i++ {
		norm := g.pick("P(#) for @", "F(#) for @", "F(#) for @", "O(#) within @", "always P(#)")
		norm = strings.NewReplacer("#", step, "@", g.duration()).Replace(norm)
		text += fmt.Sprintf("  clause c%d initially overrides c%d: %s%s\n", i, g.IntN(i), g.pick(trigger, strings.TrimPrefix(trigger, "always ")), norm)
	}
	return text
}

func (g *generator) clauses() (text string) {
	if g.periodic {
		return g.periods()
	}
	for i := range 2 + g.IntN(2) {
		text += fmt.Sprint("  clause c", i, " initially")
		if g.overrides && i > 0 {
			text += fmt.Sprint(" overrides c", g.IntN(i))
		}
		if g.data && g.IntN(3) > 0 {
			text += ": always (" + g.forEach(2) + ")\n"
		} else {
			text += ": " + g.pick("always ", "always [b]", "[a]", "") + g.formula(2) + "\n"
		}
	}
	return text
}

// load returns the text of a file with a contract for each list of clauses, and its module.
func (g *generator) load(t *testing.T, contracts ...string) (string, *spec.Module) {
	text := randomDeclarations + "assume now >= 0\n"
	if g.amounts {
		text += amountDeclarations
	}
	for i, clauses := range contracts {
		text += fmt.Sprintf("contract k%d {\n%s}\n", i, clauses)
	}
	module, err := elaborate.LoadText("random.cl", text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return text, module
}

// A moment is a state of a run, with the step into it.
type moment struct {
	done   []*logic.Expr
	values []logic.Assignment
}

func (m moment) String() string { return fmt.Sprint(notation.Strings(m.done), m.values, "\n") }

// run returns a first state and so many steps after it.
func (g *generator) run(module *spec.Module, steps int) []moment {
	scope := elaborate.NewScope(module)
	id := scope.LookupSort("Id")
	ids := []*logic.Expr{logic.Text(id, "x"), logic.Text(id, "y"), logic.Text(id, "z")}
	facts := []*logic.Expr{logic.Ref(scope.LookupValue("p"))}
	actions := []*logic.Expr{logic.Ref(scope.LookupAction("a")), logic.Ref(scope.LookupAction("c")), logic.Ref(scope.LookupAction("b"))}
	for _, i := range ids {
		if g.data {
			facts = append(facts, logic.Ref(scope.LookupValue("flag"), i))
			actions = append(actions, logic.Ref(scope.LookupAction("u"), i), logic.Ref(scope.LookupAction("v"), i))
		}
	}
	for _, n := range []int64{1, 1, 2} {
		if g.amounts {
			actions = append(actions, logic.Ref(scope.LookupAction("pay"), logic.Integer(n)))
		}
	}
	run, now, holds := make([]moment, steps+1), int64(0), make([]bool, len(facts))
	for i := range run {
		for j, a := range actions {
			if i > 0 && g.IntN(len(actions)+1) == 0 && (j != 1 || run[i].done == nil) {
				run[i].done = append(run[i].done, a)
			}
		}
		for j, fact := range facts {
			holds[j] = holds[j] != (g.IntN(2+2*len(facts)) == 0)
			run[i].values = append(run[i].values, logic.Assignment{Target: fact, Value: map[bool]*logic.Expr{true: logic.True, false: logic.False}[holds[j]]})
		}
		now += int64(max(g.IntN(5)-1, 0))
		run[i].values = append(run[i].values, logic.Assignment{Target: logic.Ref(logic.Now), Value: logic.Integer(now)})
	}
	return run
}

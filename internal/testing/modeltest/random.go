// Package modeltest draws random graphs, and formulas that are dense in
// alternating fixpoints, for the tests of package model and those beneath it.
package modeltest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// MaxValue bounds the numbers in the graphs, which are whole and not negative.
const MaxValue = 2

const vocabulary = `
enum Level { low, high }
sort Invoice
const price: Int
var v: Int
var rate: Real
var level: Level
var current: Invoice
var owed(i: Invoice): Int
var seen(n: Int): Bool
fact p, q
action a, b, pay(amount: Int), send(i: Invoice)
`

var scope = sync.OnceValue(func() *elaborate.Scope {
	module, err := elaborate.LoadText("vocabulary.cl", vocabulary)
	if err != nil {
		panic(err)
	}
	return elaborate.NewScope(module)
})

func parse(text string, sort *logic.Sort) *logic.Expr {
	e, err := scope().Parse(syntax.NewSource("test", text), sort)
	if err != nil {
		panic(err)
	}
	return e
}

// Formula reads a formula in the vocabulary. It panics if there is none.
func Formula(text string) *logic.Expr { return parse(text, logic.Bool) }

// Term is [Formula] for a term.
func Term(text string) *logic.Expr { return parse(text, nil) }

// Actions is [Formula] for basic actions.
func Actions(texts ...string) (actions []*logic.Expr) {
	for _, text := range texts {
		actions = append(actions, parse(text, logic.Action))
	}
	return actions
}

// Values reads targets and their values, in turn.
func Values(texts ...string) (values model.Valuation) {
	for pair := range slices.Chunk(texts, 2) {
		target := Term(pair[0])
		values = append(values, logic.Assignment{Target: target, Value: parse(pair[1], target.Sort())})
	}
	return values
}

// A Generator draws graphs and formulas.
type Generator struct {
	*rand.Rand
	Data bool // formulas have terms, old(…) and patterns
}

// New returns a seeded generator.
func New(seed uint64, data bool) *Generator { return &Generator{rand.New(rand.NewPCG(seed, 5)), data} }

func (g *Generator) pick(from ...string) string { return from[g.IntN(len(from))] }

var steps = sync.OnceValue(func() []model.Step {
	return []model.Step{
		{}, {Done: Actions("a")}, {Done: Actions("b")}, {Done: Actions("a"), Violation: true}, {Done: Actions("a", "b"), Other: true},
		{Done: Actions("a", "a")}, {Done: Actions("pay(1)")}, {Done: Actions("pay(0)", "pay(2)", "b")},
	}
})

var valuations = sync.OnceValue(func() (all []model.Valuation) {
	for i := range 4 * (MaxValue + 1) {
		all = append(all, Values("p", strconv.FormatBool(i&1 != 0), "q", strconv.FormatBool(i&2 != 0), "v", strconv.Itoa(i/4)))
	}
	return append(all, nil)
})

// Graph returns a graph of up to so many states, with dead ends, and often with several strongly connected parts.
func (g *Generator) Graph(maxStates int) *model.Graph {
	valuation := func() model.Valuation { return valuations()[g.IntN(len(valuations()))] }
	graph := &model.Graph{States: 1 + g.IntN(maxStates), Steps: steps(), Before: valuation()}
	for from := range int32(graph.States) {
		graph.Values = append(graph.Values, valuation())
		for range g.IntN(3) + g.IntN(2) {
			to := g.Int32N(int32(graph.States))
			if g.IntN(2) == 0 {
				to = min(from+g.Int32N(2), int32(graph.States)-1)
			}
			graph.Transitions = append(graph.Transitions, model.Transition{
				From: from, To: to, Step: g.Int32N(int32(len(graph.Steps))),
			})
		}
	}
	g.Shuffle(len(graph.Transitions), func(i, j int) {
		graph.Transitions[i], graph.Transitions[j] = graph.Transitions[j], graph.Transitions[i]
	})
	return graph
}

// Formula returns a formula whose fixpoints may alternate and be unguarded.
func (g *Generator) Formula(depth int) *logic.Expr {
	var prefix string
	var variables []string
	for i := range g.IntN(4) {
		variables = append(variables, fmt.Sprint("X", i))
		prefix += g.pick("mu ", "nu ") + variables[i] + ". "
	}
	return Formula(prefix + g.formula(depth, variables))
}

func (g *Generator) formula(depth int, variables []string) string {
	if depth <= 0 {
		if len(variables) > 0 && g.IntN(4) > 0 {
			return g.pick("", "<any>", "[any]", "<a>", "[b]") + g.pick(variables...)
		}
		return g.atom()
	}
	part := func() string { return "(" + g.formula(depth-1-g.IntN(2), variables) + ")" }
	switch g.IntN(10) {
	case 0, 1, 2, 3:
		return part() + g.pick(" and ", " or ") + part()
	case 4:
		return g.atom() + g.pick(" and ", " or ") + part()
	case 5:
		return g.pick("[any]", "<any>", "[a]", "<!a>", "<b*>", "[(a + b)*]", "always ", "eventually ") + part()
	case 6:
		return "(" + g.formula(depth-2, nil) + ") => " + part()
	case 7:
		if g.Data {
			return fmt.Sprintf(g.pick("[pay(?x%[1]d)](x%[1]d > v or %s)", "<pay(?x%[1]d)>(x%[1]d != v and %s)",
				"forall x%[1]d: Int. x%[1]d = v + 1 => [any](x%[1]d > v and %s)"), depth, part())
		}
	}
	z := fmt.Sprint("Z", depth)
	return g.pick("mu ", "nu ") + z + ". " + g.formula(depth-1, append(slices.Clip(variables), z, z))
}

func (g *Generator) atom() string {
	if g.Data && g.IntN(2) == 0 {
		return g.pick("v > 0", "v = old(v)", "old(v) < v", "done(pay(v))", "done(pay(_))", "done(pay(?y) where (y > v))", "done({pay(v)})")
	}
	return g.pick("p", "!p", "q", "!q", "ok", "done(a)", "done(a & a)", "done({a})", "done({})", "true", "false")
}

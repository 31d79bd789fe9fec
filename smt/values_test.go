package smt_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

const valueDeclarations = `
const s, t: seq of Int
const a, b: map Int to Bool
const i, j: Int
function total(s: seq of Int): Int := if s.length = 0 then 0 else s[0] + total(s.slice(1, s.length))
function fib(n: Int): Int := if n < 2 then n else fib(n - 1) + fib(n - 2)`

// Each group has terms that the facts about pairs relate.
var valueTerms = [][]string{
	{"s.sum", "t.sum", "s.concat(t).sum", "s.reverse.sum", "s.with(i, 2).sum", "s.with(i, 1).with(j, -1).sum"},
	{"s.count(i)", "s.with(j, i).count(i)", "t.count(i)", "s.append(j).count(i)", "count(k in a for i <= k < j)", "count(k in b for i <= k < j)"},
	{"sum(k * k for i <= k < j)", "sum(k * k for j <= k < 3)", "sum(1 for i <= k < j)", "sum(-k for i <= k < j)", "product(k + 2 for i <= k < j)", "product(2 for i <= k < j)"},
	{"a.size", "b.size", "a.union(b).size", "a.minus(b).size", "a.add(i).size", "a.intersect(b).remove(j).size", "(lambda k: Int. k != i).size"},
	{"total(s)", "total(t)", "total(s.reverse)", "fib(i + 2)", "max(k * i for -1 <= k < 2)", "min(k * i for -1 <= k < 2)", "(if s = t then 1 else 0)", "(if a = b then 1 else 0)"},
}

// The evaluator says what is true of some small values. The theory must agree with all of that at once, and should know much of it.
func TestTheTheoryOfValuesIsTrue(t *testing.T) {
	module, err := elaborate.Loader{}.LoadSource(syntax.NewSource("values.cl", valueDeclarations))
	if err != nil {
		t.Fatal(err)
	}
	scope, session, g := elaborate.NewScope(module), smt.New(smt.Config{}), rand.New(rand.NewPCG(1, 2))
	defer session.Close()
	parse := func(text string, sort *logic.Sort) *logic.Expr {
		e, err := scope.Parse(syntax.NewSource("term", text), sort)
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	number := func() string { return fmt.Sprint(g.IntN(4) - 1) }
	list := func(of string) string {
		elements := make([]string, g.IntN(4))
		for k := range elements {
			elements[k] = number()
		}
		return of + "(" + strings.Join(elements, ", ") + ")"
	}
	const rounds = 25
	ctx, known := smt.Allowing(t.Context(), 50), 0
	for round := range rounds {
		given := map[string]string{"s": list("seq"), "t": list("seq"), "a": list("set"), "b": list("set"), "i": number(), "j": number()}
		var facts []*logic.Expr
		σ := logic.Substitution{}
		for _, name := range strings.Fields("s t a b i j") {
			symbol := scope.LookupValue(name)
			σ[symbol] = parse(given[name], symbol.Sort)
			facts = append(facts, logic.Equal(logic.Ref(symbol), σ[symbol]))
		}
		pinned, terms := len(facts), valueTerms[round%len(valueTerms)]
		for _, text := range terms {
			term := parse(text, logic.Int)
			instance, _ := σ.Apply(term)
			value, err := (&model.Reader{World: nowhere{}}).Value(ctx, instance)
			if err != nil {
				t.Fatalf("%s for %v: %v", text, given, err)
			}
			facts = append(facts, logic.Equal(term, value))
		}
		for k := range facts {
			facts[k], _ = logic.Translate(facts[k])
		}
		if contradictory, _ := session.Contradictory(ctx, facts); contradictory {
			t.Errorf("the theory denies %v", notation.Strings(facts))
		}
		if follows, _ := session.Contradictory(ctx, append(facts[:pinned:pinned], logic.Not(facts[pinned+g.IntN(len(terms))]))); follows {
			known++
		}
	}
	if known < rounds*2/3 {
		t.Errorf("only %d of %d values follow from the theory", known, rounds)
	}
}

// nowhere is a world in which all has its default value.
type nowhere struct{}

func (nowhere) Value(target *logic.Expr, _ bool) *logic.Expr { return model.Default(target.Sort()) }
func (nowhere) Targets(*logic.Symbol) []*logic.Expr          { return nil }
func (nowhere) LastStep() model.Step                         { return model.Step{} }
func (nowhere) Domain(*logic.Sort) ([]*logic.Expr, bool)     { return nil, false }

package logic_test

import (
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/testing/logictest"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

func parameter(name string, over logic.Range) *logic.Symbol {
	return &logic.Symbol{Name: name, Kind: logic.Parameter, Sort: logic.Action, Range: over}
}

func translate(t *testing.T, e *logic.Expr) *logic.Expr {
	t.Helper()
	core, err := logic.Translate(e)
	if err != nil {
		t.Fatalf("%s: %v", notation.String(e), err)
	}
	return core
}

func newScope(t *testing.T) *elaborate.Scope {
	t.Helper()
	m, err := elaborate.LoadText("test.cl", "action a, b, c action pay(n: Int) fact p, q var v: Int const k: Int const two: Int = 2")
	if err != nil {
		t.Fatal(err)
	}
	return elaborate.NewScope(m).With(parameter("g", logic.Steps), parameter("h", logic.Steps),
		parameter("s", logic.Sequences), parameter("α", logic.NormActions), parameter("β", logic.NormActions), parameter("ω", logic.Actions))
}

func parse(t *testing.T, scope *elaborate.Scope, text string, sort *logic.Sort) *logic.Expr {
	t.Helper()
	e, err := scope.Parse(syntax.NewSource("test", text), sort)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestSameTranslation(t *testing.T) {
	scope := newScope(t)
	for _, pair := range [][2]string{
		{"[a . b]p", "[a][b]p"},
		{"[a + b]p", "[a]p and [b]p"},
		{"[q?]p", "q => p"},
		{"<a>p", "![a]!p"},
		{"[a*]p", "nu Z. p and [a]Z"},
		{"always p", "[any*]p"},
		{"eventually p", "true until p"},
		{"p until q", "mu Z. q or (p and [any]Z and <any>true)"},
		{"p unless q", "nu Z. q or (p and [any]Z)"},
		{"[!(a . b)]p", "[!a + a . !b]p"},
		{"[(a . b) & c]p", "[(a & c) . b]p"},
		{"[(a + b) & c]p", "[a & c + b & c]p"},
		{"done(a & b & a)", "done(b & a & a)"},
		{"done({b, a})", "done({a, b})"},
		{"O(a) else p", "O(a) and [!a]p"},
		{"F(a) else p", "F(a) and [a]p"},
		{"O(a) within 2 steps else p", "[!a](O(a) else p)"},
		{"O(a) eventually", "mu Z. <any>ok and [!a](ok => Z)"},
		{"v > two", "2 < v"},
		{"P(α . β)", "permit(α, P(β))"},
		{"[!(β + α + β)]p", "[!(α + β)]p"},
		{"[ω . a]p", "[ω][a]p"},
	} {
		a, b := translate(t, parse(t, scope, pair[0], logic.Bool)), translate(t, parse(t, scope, pair[1], logic.Bool))
		if a != b {
			t.Errorf("%s is %s, but %s is %s", pair[0], notation.String(a), pair[1], notation.String(b))
		}
	}
}

func TestRefusals(t *testing.T) {
	scope := newScope(t)
	for text, want := range map[string]string{
		"O(a*)":                      "* cannot stand under O",
		"[a* & b]p":                  "* cannot stand under &",
		"[!(a*)]p":                   "* cannot stand under &",
		"O(a . p?)":                  "needs a step after it",
		"P(!(a . b))":                "! of a sequence",
		"P(!(p? . a))":               "! of a sequence",
		"P(!(p? + a) . b)":           "! of a test",
		"offer(!(g . a + h . b), p)": "! of a sequence",
		"offer(a*, p)":               "* cannot stand under O",
		"[{a} & b]p":                 "cannot stand under &",
		"cl2007.O(a | b)":            "joined by &",
		"mu Z. !Z":                   "even number of negations",
		"nu Z. [Z?]p":                "even number of negations",
		"nu Z. Z <=> p":              "even number of negations",
		"nu Z. permit(α, Z)":         "even number of negations",
	} {
		if _, err := scope.Parse(syntax.NewSource("test", text), logic.Bool); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestRanges(t *testing.T) {
	scope := newScope(t)
	for text, narrowest := range map[string]logic.Range{
		"a & !b": logic.Steps, "!(a + g)": logic.Steps, "a | b": logic.Steps, "pay(_)": logic.Steps,
		"a . s": logic.Sequences, "(a . b) & c": logic.Sequences,
		"a + b": logic.NormActions, "p? . a": logic.NormActions, "!(a . b)": logic.NormActions, "(a + p?) . α": logic.NormActions,
		"p?": logic.StarFree, "a . p?": logic.StarFree, "a + p?": logic.StarFree,
		"a*": logic.Actions, "ω . a": logic.Actions, "pay(?x) . pay(x)": logic.Actions,
	} {
		α := parse(t, scope, text, logic.Action)
		for r := logic.Actions; r <= logic.Steps; r++ {
			if r.Includes(α) != (r <= narrowest) {
				t.Errorf("range %d includes %s: %v", r, text, r.Includes(α))
			}
		}
	}
}

func TestNarrow(t *testing.T) {
	for text, want := range map[string]logic.Range{
		"[α]true":             logic.Actions,
		"O(([α]true)? . any)": logic.Actions,
		"[!α]true":            logic.StarFree,
		"[α & any]true":       logic.StarFree,
		"O(α . any)":          logic.StarFree,
		"permit(α, true)":     logic.StarFree,
		"O(any . α)":          logic.NormActions,
		"[α*]F(α + any)":      logic.NormActions,
		"F(!α)":               logic.NormActions,
	} {
		m, err := elaborate.LoadText("test.cl", "theorem t(α: Action): "+text)
		if err != nil {
			t.Fatal(err)
		}
		if got := m.Claims[0].Params[0].Range; got != want {
			t.Errorf("%s: α has range %d, want %d", text, got, want)
		}
	}
}

func TestNamesakesDoNotSplitACount(t *testing.T) {
	named := func() *logic.Expr {
		return logic.Ref(&logic.Symbol{Name: "a", Kind: logic.ActionName, Sort: logic.Action})
	}
	a, other := named(), named()
	core := translate(t, logic.New(logic.OpContains, a, other, a))
	if core.Op() != logic.OpContains || len(core.Args()) != 3 {
		t.Errorf("got %s", notation.String(core))
	}
}

// With B and C the same, nothing is left after the first step of the inner action.
func TestLeavingTwiceDoesNotDependOnNames(t *testing.T) {
	g := logictest.New(1, "standard")
	B, C := &logic.Symbol{Name: "B", Kind: logic.Parameter, Sort: logic.Bool}, &logic.Symbol{Name: "C", Kind: logic.Parameter, Sort: logic.Bool}
	schema := parse(t, elaborate.NewScope(nil).With(B, C), "<!!(any . B? + any . C? . any)>true", logic.Bool)
	σ := logic.Substitution{B: logic.Ok, C: logic.Ok}
	early, err := instance(schema, σ)
	late, err2 := instance(translate(t, schema), σ)
	if err != nil || err2 != nil || !agree(g, early, late) {
		t.Errorf("%s (%v) differs from %s (%v)", notation.String(early), err, notation.String(late), err2)
	}
}

func TestSubstitutionCapturesNothing(t *testing.T) {
	hole := &logic.Symbol{Name: "C", Kind: logic.Parameter, Sort: logic.Bool}
	scope := newScope(t).With(hole)
	body, err := logic.Substitution{hole: logic.Recur(0)}.Apply(parse(t, scope, "nu Y. C and [a]Y", logic.Bool))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := logic.New(logic.OpMu, body), parse(t, scope, "mu Z. nu Y. Z and [a]Y", logic.Bool); got != want {
		t.Errorf("got %s, want %s", notation.String(got), notation.String(want))
	}
}

func TestUnfoldAndOpen(t *testing.T) {
	scope := newScope(t)
	read := func(text string) *logic.Expr { return parse(t, scope, text, logic.Bool) }
	const nested = "nu Z. mu Y. [a]Z and [b]Y"
	if got := logic.Unfold(read(nested)); got != read("mu Y. [a]("+nested+") and [b]Y") {
		t.Errorf("unfolded to %s", notation.String(got))
	}
	if got := logic.Open(read("forall x: Int. exists y: Int. [pay(x)] y > x"), logic.Integer(3)); got != read("exists y: Int. [pay(3)] y > 3") {
		t.Errorf("opened to %s", notation.String(got))
	}
}

func TestMalformedExpressions(t *testing.T) {
	one := logic.Integer(1)
	for name, c := range map[string]struct {
		head logic.Head
		args []*logic.Expr
	}{
		"unknown operator":  {head: logic.Head{Op: 250}},
		"too few operands":  {logic.Head{Op: logic.OpAnd}, []*logic.Expr{logic.True}},
		"term as formula":   {logic.Head{Op: logic.OpNot}, []*logic.Expr{one}},
		"formula as action": {logic.Head{Op: logic.OpBox}, []*logic.Expr{logic.True, logic.True}},
		"stray index":       {head: logic.Head{Op: logic.OpTrue, Index: 1}},
		"negative index":    {head: logic.Head{Op: logic.OpRecur, Index: -1}},
		"unreduced number":  {head: logic.Head{Op: logic.OpNumber, Text: "2/4"}},
		"no symbol":         {head: logic.Head{Op: logic.OpRef}},
		"no sort":           {head: logic.Head{Op: logic.OpRef, Symbol: &logic.Symbol{Name: "x"}}},
		"action as witness": {head: logic.Head{Op: logic.OpRef, Symbol: &logic.Symbol{Kind: logic.Witness, Sort: logic.Action}}},
		"old constant":      {head: logic.Head{Op: logic.OpOld, Symbol: &logic.Symbol{Kind: logic.Constant, Sort: logic.Int}}},
		"modality in term":  {logic.Head{Op: logic.OpIte}, []*logic.Expr{logic.Next(logic.Ok), one, one}},
	} {
		if e, err := logic.Make(c.head, c.args...); err == nil {
			t.Errorf("%s: made %s", name, notation.String(e))
		}
	}
}

func TestATermCannotBeChangedThroughItsParts(t *testing.T) {
	two := logic.Integer(2)
	sum := logic.New(logic.OpAdd, two, two)
	sum.Args()[0] = sum
	two.Number().SetInt64(3)
	if got := notation.String(sum); got != "2 + 2" {
		t.Errorf("the sum became %s", got)
	}
}

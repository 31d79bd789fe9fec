package elaborate_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/testing/syntaxtest"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

const declarations = `
party client, provider
enum Level { low, high }
sort Invoice
const price: Real
var n: Int
var level: Level
var paid(i: Invoice): Bool
fact p, q
action a, b, "G !x", pay(amount: Real), bill(i: Invoice, amount: Real)
define both := a & b + a
define twice(α: Action) := α . α
define all(C: Formula) := forall x: Real. [pay(x)]C
define owed(m: Real) := O(pay(m * price))
define pick(c: Bool) := if c then 1 else 0
assume now >= 0
contract isp { clause one: O(a) clause two: F(b) }
`

func load(t testing.TB, text string) *spec.Module {
	t.Helper()
	m, err := elaborate.LoadText("test.cl", text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func goal(t testing.TB, s *elaborate.Scope, text string) *spec.Claim {
	t.Helper()
	claim, err := s.Goal(syntax.NewSource("goal", text))
	if err != nil {
		t.Fatal(err)
	}
	return claim
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func TestErrorFiles(t *testing.T) {
	syntaxtest.CheckErrors(t, "testdata/errors/*.cl", func(source *syntax.Source) error {
		_, err := elaborate.Loader{}.LoadSource(source)
		return err
	})
}

func TestWhatFormsStandFor(t *testing.T) {
	s := elaborate.NewScope(load(t, declarations))
	for written, want := range map[string]string{
		"p, q |- p, !q":                         "p and q => p or !q",
		"p |-":                                  "p => false",
		"isp => isp.two":                        "O(a) and F(b) => F(b)",
		"O(a) (+) O(b) (+) O(a . b)":            "O(a + b + a . b)",
		"O_{p}(a)":                              "O(a) else p",
		"O(twice(both))":                        "O((a & b + a) . (a & b + a))",
		"owed(2) and pick(p) = 1":               "O(pay(2 * price)) and if p then 1 else 0 = 1",
		"forall x: Real. all(x > 0)":            "forall x: Real. forall x1: Real. [pay(x1)]x > 0",
		"forall x: Real. [pay(x)]owed(x)":       "[pay(?x)]O(pay(x * price))",
		"exists x: Real. <pay(x)>x > 1":         "<pay(?x)>x > 1",
		"[pay(?x)]p":                            "[pay(_)]p",
		"F(pay(?x)) else owed(x)":               "forall x: Real. F(pay(x)) else O(pay(x * price))",
		"F(pay(?x) . pay(x))":                   "forall x: Real. F(pay(x) . pay(x))",
		"O(pay(?x) + bill(_, ?x))":              "O(pay(_) + bill(_, _))",
		"[pay(?x) + bill(_, ?x)]x > 1":          "forall x: Real. [pay(x) + bill(_, x)]x > 1",
		"O(a) within 48 hours":                  "O(a) within 48 hours",
		"O(a) by now + 1 minute":                "O(a) by now + 60",
		`level = "high" and paid(Invoice("7"))`: `level = high and paid("7")`,
		"1/3 + 1/4 < -(2.50)":                   "1 / 3 + 0.25 < -2.5",
		"[a where (n > old(n + 1))]p":           "[a where (n > old(n) + 1)]p",
		"cl2007.[a & b . a]cl2007.O_a":          "[{a, b} . {a}]cl2007.O_a",
	} {
		if got := goal(t, s, written).Formula; got != goal(t, s, want).Formula {
			t.Errorf("%s is %s, want %s", written, notation.String(got), want)
		}
	}
}

func TestDeclarations(t *testing.T) {
	m := load(t, `
		theorem t: (uses => p) => other_one.c => p and third   // names may come before their declarations
		define uses := isp
		contract isp { clause base "Text": O(accept("Ann")) within 3 days  clause special initially overrides base: P(reject("Ann")) }
		contract other_one { clause c: p }
		contract third { clause c: p }
		theorem r: isp and third refines O(pay(ann, 1))
		theorem schema(α: Action, β: Action): O(α) => [β]p
		var debt: Real = rate on pay(_, ?x) := debt - x on accept(?who) | reject(?who) := 0
		var agreed(who: Person): Bool = false on accept(?who) := true
		const rate: Real = 2 * base
		const base: Real = 1.5
		action pay(payer: Party, amount: Real) by payer, accept(who: Person), reject(who: Person) by ann
		exclusive accept(?who), reject(?who), pay(_, _)
		assume rate > 0
		party ann  sort Person  fact p
		model m { state s { p, debt = 2 } state t  s -> t: accept("x") & accept("x") violation  t -> s: {} }
		theorem c: m complies isp`)
	var laws []string
	for _, law := range m.Laws {
		if law.Complete != nil {
			laws = append(laws, "kept "+law.Name)
		} else {
			laws = append(laws, notation.String(law.Formula))
		}
	}
	names := func(contracts []*spec.Contract) (all []string) {
		for _, c := range contracts {
			all = append(all, c.Name)
		}
		return all
	}
	debt, agreed, isp, edge := m.Kept[0], m.Kept[1], m.Contracts[0], m.Models[0].Transitions[0]
	pay := m.Symbols[slices.IndexFunc(m.Symbols, func(d spec.Declared) bool { return d.Name == "pay" })]
	for _, c := range [][2]string{
		{fmt.Sprint(names(m.Claims[0].Assumed), names(m.Claims[0].Named)), "[isp other_one] [isp other_one third]"},
		{fmt.Sprint(len(m.Claims[1].Refiner.Clauses), " ", notation.String(m.Claims[1].Target.Clauses[0].Formula)), "3 O(pay(ann, 1))"},
		{fmt.Sprint(m.Claims[2].Params[0].Range == logic.NormActions, m.Claims[2].Params[1].Range == logic.Actions), "true true"},
		{fmt.Sprint(m.Claims[3].Model == m.Models[0], m.Claims[3].Target == isp), "true true"},
		{fmt.Sprint(isp.Clauses[0].Text, isp.Clauses[1].Initially, isp.Clauses[1].Overrides[0] == isp.Clauses[0]), "Texttrue true"},
		{fmt.Sprint(notation.String(debt.Initial), " ", len(debt.Updates), len(debt.Updates[0].Pattern), " ", notation.String(debt.Updates[0].Value)), "rate 2 2 debt - x"},
		{fmt.Sprint(len(agreed.Updates[0].Pattern), agreed.Updates[0].Step.Arg(0).Symbol() == agreed.Params[0]), "0 true"},
		{fmt.Sprint(pay.ByParam, m.Symbols[len(m.Symbols)-2].By.Name), "1ann"},
		{fmt.Sprint(edge.From, edge.To, notation.Strings(edge.Done), edge.Violation), `0 1 [accept("x") accept("x")] true`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
	s := elaborate.NewScope(m)
	for _, want := range []string{
		"old(now) <= now", "rate > 0",
		"forall who: Person. !done(accept(who)) or !done(reject(who))",
		"forall who: Person. !done(reject(who)) or !done(pay(_, _))",
	} {
		formula := goal(t, s, want).Formula
		if !slices.ContainsFunc(m.Laws, func(law logic.Law) bool { return law.Formula == formula }) {
			t.Errorf("no law %s among %q", want, laws)
		}
	}
}

func TestOpenScope(t *testing.T) {
	base := elaborate.NewScope(load(t, "action notify enum Level { low }"))
	s := base.Open()
	goal(t, s, `p and x > 1 and i mod 2 = 0 and l = low => O(p & notify & pay(5, "Ann", _)) within 1 day`)
	var got []string
	for _, d := range s.Module().Symbols {
		got = append(got, fmt.Sprint(d.Name, ":", d.Sort.Name, len(d.Params)))
	}
	if want := "notify:Action0 p:Bool0 x:Real0 i:Int0 l:Level0 p:Action0 pay:Action3"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	if len(s.Module().Laws) != 1 || len(base.Module().Laws) != 0 || base.LookupAction("pay") != nil {
		t.Error("what an open scope learns must be in its module, and only there")
	}
	for text, want := range map[string]string{"notify": "write done(notify)", "O(other)": "reserved", "O(pay(1))": "takes 3 arguments"} {
		_, err := s.Goal(syntax.NewSource("goal", text))
		wantError(t, err, want)
	}
}

func TestTimeNeedsItsLaw(t *testing.T) {
	_, err := elaborate.NewScope(load(t, "action a")).Goal(syntax.NewSource("goal", "O(a) within 1 day"))
	wantError(t, err, "speaks of time")
}

func TestHidingAPatternWarns(t *testing.T) {
	m := load(t, declarations+"theorem same: [pay(?x) . pay(?x)]O(pay(x)) theorem hides: [pay(?y)]O(pay(?y))")
	if len(m.Warnings) != 1 {
		t.Fatal(m.Warnings)
	}
	wantError(t, m.Warnings, "write y for the same value")
}

func TestWholeLabels(t *testing.T) {
	s := elaborate.NewScope(load(t, `action "r1(d1)", "c2(d1, true)", "s(1,2)"`))
	if got := notation.String(goal(t, s, "<r1(d1) . c2(d1,true) . s(1, 2)>true").Formula); got != `<"r1(d1)" . "c2(d1, true)" . "s(1,2)">true` {
		t.Error(got)
	}
}

func inMemory(files map[string]string) elaborate.Loader {
	return elaborate.Loader{Read: func(path string) (*syntax.Source, error) {
		text, ok := files[filepath.ToSlash(path)]
		if !ok {
			return nil, fs.ErrNotExist
		}
		return syntax.NewSource(path, text), nil
	}}
}

func TestImports(t *testing.T) {
	loader := inMemory(map[string]string{
		"lib/base.cl":  "party ann action a, b conflict a # b theorem t: true",
		"lib/left.cl":  `import "base.cl" party bob define duty := O(a)`,
		"lib/right.cl": `import "../lib/base.cl" fact p`,
		"mine.cl":      "semantics mine { operator box(K) { step g: [g]K choice: either test B: K } O(α) := box(α, false) }",
		"main.cl":      `semantics "mine.cl" import "lib/left.cl" import "lib/right.cl" theorem t: duty => O(a + b)`,
		"twin.cl":      "action a",
		"clash.cl":     `import "twin.cl" import "lib/left.cl"`,
		"ping.cl":      `import "pong.cl"`,
		"pong.cl":      `import "ping.cl"`,
		"plain.cl":     `semantics "twin.cl"`,
		"fake.cl":      "semantics standard { }",
	})
	m, err := loader.Load("main.cl")
	if err != nil {
		t.Fatal(err)
	}
	if len(m.Laws) != 1 || len(m.Symbols) != 3 || len(m.Party.Members) != 2 || len(m.Claims) != 1 {
		t.Errorf("a file imported twice must count once: %+v", m)
	}
	if got, want := notation.Print(m.Semantics, m.Claims[0].Formula), "standard.O(a) => O(a + b)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if core, _ := logic.Translate(m.Claims[0].Formula.Arg(1)); notation.PrintCore(m.Semantics, core) != "<a>true => [b]false" {
		t.Errorf("the user's O translates to %s", notation.PrintCore(m.Semantics, core))
	}
	for path, want := range map[string]string{
		"clash.cl": "`a` is declared both at", "ping.cl": "ping.cl -> pong.cl -> ping.cl",
		"plain.cl": "defines no semantics", "fake.cl": "is built in",
	} {
		_, err := loader.Load(path)
		wantError(t, err, want)
	}
}

func TestAnotherNotationsErrorIsKept(t *testing.T) {
	loader := elaborate.Loader{Parse: func(source *syntax.Source) (*syntax.File, error) {
		return nil, syntax.Errorf(syntax.Span{Source: source}, "foreign")
	}}
	_, err := loader.LoadSource(syntax.NewSource("x.rcl", ""))
	wantError(t, err, "x.rcl:1:1: foreign")
}

func TestLimits(t *testing.T) {
	layers := func(first, next string, n int) string {
		text := "fact p action a, b, c, d\n" + first
		for i := range n {
			text += fmt.Sprintf(next, i+1, i)
		}
		return text
	}
	for _, c := range [][2]string{
		{layers("define d0 := p\n", "define d%d := d%d and !d%[2]d\n", 60), "fewer layers"},
		{layers("define d0(A: Formula) := [a]A\n", "define d%d(A: Formula) := d%d(d%[2]d(A))\n", 60), "fewer layers"},
		{layers("const c0: Int = 2\n", "const c%d: Int = c%d * c%[2]d\n", 60), "fewer layers"},
		{layers("define d3000 := p\n", "define d%[2]d := d%[1]d\n", 3000), "each use a later one"},
		{"action a, b theorem t: O(a" + strings.Repeat(" & (a + b)", 40) + ")", "too many alternatives"},
		{"theorem t: 1 < " + strings.Repeat("9", elaborate.MaxDigits+1), "digits"},
	} {
		_, err := elaborate.LoadText("big.cl", c[0])
		wantError(t, err, c[1])
	}
	m := load(t, "fact p, q theorem t: p"+strings.Repeat(" and p and q", 15_000))
	if _, depth := m.Claims[0].Formula.Extent(); depth > logic.LongestChain+10 {
		t.Errorf("a long chain is %d deep", depth)
	}
	checkPrinting(t, elaborate.NewScope(m), m.Claims[0].Formula, false)
}

func FuzzLoad(f *testing.F) {
	paths, _ := filepath.Glob("testdata/errors/*.cl")
	for _, path := range paths {
		source, err := syntax.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(source.Text)
		for line := range strings.Lines(source.Text) {
			code, _, _ := strings.Cut(line, "//")
			f.Add(code)
		}
	}
	loader := inMemory(map[string]string{"base.cl": declarations})
	f.Fuzz(func(t *testing.T, text string) {
		m, err := loader.LoadSource(syntax.NewSource("fuzz.cl", text+"\nimport \"base.cl\""))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "fuzz.cl:") {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		for _, claim := range m.Claims {
			if claim.Formula != nil && len(claim.Params) == 0 {
				checkPrinting(t, elaborate.NewScope(m), claim.Formula, true)
			}
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	var text strings.Builder
	text.WriteString(declarations)
	for i := range 1000 {
		fmt.Fprintf(&text, "theorem t%d: (n > %[1]d => O(pay(%[1]d) + a & b) else F(a)) and p => always [a]q\n", i)
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		load(b, text.String())
	}
}

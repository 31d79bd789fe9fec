package syntax

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func mustParse(t testing.TB, text string) *Expr {
	t.Helper()
	e, err := ParseGoal(NewSource("goal", text))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func sameTree(a, b *Expr) bool {
	return a.Op == b.Op && a.Text == b.Text && a.Qualifier == b.Qualifier && slices.EqualFunc(a.Args, b.Args, sameTree)
}

func TestGroupingAndSpellings(t *testing.T) {
	for printed, same := range map[string]string{
		"p => q => r":                           "p → (q ⇒ r)",
		"p <=> q => r until s or t and !u":      "p ≡ (q -> (r U (s || (t && (not u)))))",
		"p until q unless r":                    "p until (q unless r)",
		"p and mu Z. q or <a>Z":                 "p ∧ (μZ. (q ∨ ⟨a⟩Z))",
		"(nu Z. Z) and forall x: Int. x >= 0":   "(νZ.Z) & ∀x:Int.(x ≥ 0)",
		"always eventually next true or false":  "(□◇○⊤) | ⊥",
		"always x > 5":                          "always (x > 5)",
		"-x * 2 + y div 3 - 1 != 0.5":           "((((-x) * 2) + (y div 3)) - 1) ≠ 0.5",
		"x = if p then 1 else 2 + y and q":      "(x = (if p then 1 else (2 + y))) and q",
		"O(a) else O(b) else P(c) and p":        "O_{O_{P(c)}(b)}(a) and p",
		"!cl2007.F(a) else p":                   "~(cl2007.F_{p}(a))",
		"O(a) (+) O(b) and p":                   "(O(a) ⊕ O(b)) and p",
		"O(a) within 3 days else p or q":        "(O(a) within (3) days else p) or q",
		"O(a) by start + 2 weeks":               "O(a) by (start + (2 weeks))",
		"p => O(a) eventually ends on b | c":    "(p => (O(a) eventually)) ends on (b | c)",
		"[a + b . c | d & !e*]p":                "[a + (b ; (c | (d & (!(e*)))))]p",
		"[p? . (p and q)? . f(x)? . a]p":        "[(p)? · (p & q)? · (f(x))? · (a)]p",
		"[pay(?x, _) where (x > old(y))]p":      "[(pay(?x, _)) where ((x > old(y)))]p",
		`<"G !TRUE" + "next" + r1(d1)>done({})`: `<"G !TRUE" + "next" + "r1"(d1)>done({})`,
		"forall x: Int. forall y: Int. x < y":   "forall x, y: Int. x < y",
		"p, q |- r":                             "(p), q ⊢ r",
		"shop |= isp.late":                      "shop ⊨ (isp . late)",
		"[state . step . days . end]νόμος":      "[state.step.days.end](νόμος)",
	} {
		e := mustParse(t, same)
		if !sameTree(e, mustParse(t, printed)) || e.String() != printed {
			t.Errorf("%s prints as %s, want %s", same, e, printed)
		}
	}
}

func TestArgumentsKeepBothReadings(t *testing.T) {
	args := mustParse(t, "f(a & b + c, a . b . c, x + 1, a*, p)").Args
	var got []Op
	for _, e := range slices.Concat(args, args[0].Args) {
		got = append(got, e.Op)
	}
	if want := []Op{TwoWays, Sequence, Add, Star, Name, And, Choice}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// A generator makes random trees, ill-sorted ones too: the grammar must tell them all apart.
type generator struct{ *rand.Rand }

func (g generator) pick(ops ...Op) Op { return ops[g.IntN(len(ops))] }

func (g generator) several(op Op, part func(int) *Expr, depth int) *Expr {
	e := New(op, part(depth), part(depth))
	if operators[op].grouping == chains && g.IntN(3) == 0 {
		e.Args = append(e.Args, part(depth))
	}
	return e
}

func (g generator) formula(depth int) *Expr {
	if depth--; depth < 0 {
		return []*Expr{Named(Name, "p"), Named(Number, "1.5"), Named(String, "a\"\n"), New(True),
			{Op: Name, Qualifier: "c", Text: "x"}, Named(Name, "f", Named(Bind, "x"), New(Wildcard))}[g.IntN(6)]
	}
	norm := Named(Norm, "O", g.action(depth/2))
	switch g.IntN(12) {
	case 0:
		return New(g.pick(Not, Neg, Always, Eventually, Next), g.formula(depth))
	case 1:
		return New(g.pick(Box, Diamond), g.action(depth), g.formula(depth))
	case 2:
		return Named(g.pick(Mu, Nu), "Z", g.formula(depth))
	case 3:
		return Named(g.pick(Forall, Exists), "x", Named(Name, "Int"), g.formula(depth))
	case 4:
		return New(If, g.formula(depth), g.formula(depth), g.formula(depth))
	case 5:
		timed := []*Expr{norm, New(Sometime, norm), New(By, norm, g.formula(depth)),
			New(g.pick(Within, For), norm, Named(Duration, "days", g.formula(depth)))}[g.IntN(4)]
		return []*Expr{timed, New(Else, timed, g.formula(depth))}[g.IntN(2)]
	case 6:
		return []*Expr{New(Done, g.action(depth)), New(EndsOn, g.formula(depth), g.action(depth))}[g.IntN(2)]
	}
	return g.several(g.pick(Add, Sub, Mul, Div, Eq, Lt, Gt, And, Or, Xor, Implies, Iff, Until, Unless), g.formula, depth)
}

func (g generator) action(depth int) *Expr {
	a := Named(Name, "a")
	if depth--; depth < 0 {
		return []*Expr{a, Named(Name, "G !x"), New(Any), New(Exact), New(Exact, a, a)}[g.IntN(5)]
	}
	switch g.IntN(6) {
	case 0:
		return New(g.pick(Leave, Star), g.action(depth))
	case 1:
		return New(Test, g.formula(depth))
	case 2:
		return New(Where, g.action(depth), g.formula(depth))
	}
	return g.several(g.pick(Choice, Sequence, Either, Together), g.action, depth)
}

func TestPrintedTreesParseBack(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	for range 4000 {
		e := g.formula(g.IntN(5))
		if back := mustParse(t, e.String()); !sameTree(e, back) {
			t.Fatalf("%s parses as %s", e, back)
		}
		checkFormat(t, "theorem t: "+e.String())
	}
}

// checkFormat checks that formatting keeps tokens and comments, and is idempotent.
func checkFormat(t *testing.T, text string) string {
	t.Helper()
	source := NewSource("before", text)
	once, err := Format(source)
	if err != nil {
		t.Fatal(err)
	}
	if twice, err := Format(NewSource("after", once)); err != nil || twice != once {
		t.Fatalf("%q is formatted as %q, then as %q: %v", text, once, twice, err)
	}
	sameKind := func(a, b token) bool { return a.kind == b.kind && (a.startsLine == b.startsLine || a.kind == tokEOF) }
	visible := func(text string) string { return strings.Join(strings.FieldsFunc(text, isSpace), "") }
	if !slices.EqualFunc(scan(source.Text), scan(once), sameKind) || visible(source.Text) != visible(once) {
		t.Fatalf("formatting changed %q to %q", text, once)
	}
	return once
}

func readFile(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestFormat(t *testing.T) {
	text, want := readFile(t, "testdata/format/shop.in"), readFile(t, "testdata/format/shop.golden")
	for _, ending := range []string{"\n", "\r\n"} {
		if got := checkFormat(t, strings.ReplaceAll(text, "\n", ending)); got != strings.ReplaceAll(want, "\n", ending) {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
	latin1, _ := ReadSource("latin1", strings.NewReader("// caf\xe9\n"))
	if got, err := Format(latin1); err == nil {
		t.Errorf("a comment that is not UTF-8 would be written as %q", got)
	}
}

func FuzzParse(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*/*.*")
	for _, path := range paths {
		f.Add(readFile(f, path))
		for line := range strings.Lines(readFile(f, path)) {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := ParseFile(NewSource("fuzz", text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "fuzz:") {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		if !strings.ContainsRune(text, utf8.RuneError) {
			checkFormat(t, text)
		}
		for _, decl := range file.Decls {
			if claim, ok := decl.(*ClaimDecl); ok {
				printed := claim.Goal.String()
				if again := mustParse(t, printed).String(); again != printed {
					t.Fatalf("%s parses as %s", printed, again)
				}
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	source := NewSource("goal", strings.Repeat("((p101 => (next (!p7))) and O(a & b . c)) or ", 2200)+"p")
	b.SetBytes(int64(len(source.Text)))
	for b.Loop() {
		if _, err := ParseGoal(source); err != nil {
			b.Fatal(err)
		}
	}
}

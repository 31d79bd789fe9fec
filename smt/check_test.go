package smt

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

const declarations = `
party client, provider
enum Level { low, normal, high }
enum Colour { red, green, blue }
sort Invoice
const price: Real
const cap: Real
const first: Invoice
var traffic: Int
var distinct: Int
var true_: Bool
var Größe: Real
var level: Level
var colour: Colour
var open(i: Invoice): Bool
var rate(n: Int): Real
var agrees(p: Party): Bool
fact busy
define tier(n: Int) := if n < 1 then 0 else if n < 2 then 1 else if n < 3 then 2 else if n < 4 then 3
  else if n < 5 then 4 else if n < 6 then 5 else if n < 7 then 6 else if n < 8 then 6.5 else 7
action lower, raise, pay(amount: Real), send(i: Invoice, to: Party)
`

// parser returns a function from formulas, separated by ";;", to core formulas.
func parser(t testing.TB, file string) func(string) []*logic.Expr {
	t.Helper()
	module, err := elaborate.LoadText("test.cl", file)
	if err != nil {
		t.Fatal(err)
	}
	scope := elaborate.NewScope(module)
	return func(text string) (formulas []*logic.Expr) {
		t.Helper()
		for part := range strings.SplitSeq(text, ";;") {
			f, err := scope.Parse(syntax.NewSource("formula", part), logic.Bool)
			if err == nil {
				f, err = logic.Translate(f)
			}
			if err != nil {
				t.Fatalf("%s: %v", part, err)
			}
			formulas = append(formulas, f)
		}
		return formulas
	}
}

func session(t testing.TB, config Config) *Session {
	s := New(config)
	t.Cleanup(s.Close)
	return s
}

var contradictions = []string{
	`2 * traffic = 201`,
	`0.1 + 0.2 != 0.3`,
	`traffic = 18446744073709551616 ;; traffic = 0`,
	`(-7) div 2 != -4 or (-7) mod 2 != 1 or 7 div (-2) != -3`,
	`7 / 2 != 3.5`,
	`traffic = price ;; price = 0.5`,
	`round(2.5, 0) != 3 or round(-2.5, 0) != -3 or round(1.005, 2) != 1.01 or round(1250, -2) != 1300`,
	`round(price, 2) - price > 0.005`,
	`(if busy then 1 else 0.5) < 0.5`,
	`price * price < 0`,
	`(exists n: Int. rate(n) = 1) <=> busy ;; !busy ;; rate(5) = 1`,
	`traffic >= 0 ;; tier(traffic) > traffic or tier(7) != 6.5`,
	`distinct > 1 ;; Größe > distinct ;; Größe <= 2`,
	`true_ ;; !true_`,
	`level != low ;; level != normal ;; level != high`,
	`first = "a|b) (assert false" ;; first = "x"`,
	`forall i: Invoice. false`,
	`forall p: Party. agrees(p) ;; !agrees(client)`,
	`rate(traffic) > rate(3) ;; traffic = 3`,
	`done(pay(price) & pay(cap)) ;; price = cap ;; !done(pay(cap) & pay(cap))`,
	`done(pay(2 * price)) ;; !done(pay(price + price))`,
	`done(lower & lower) ;; !done(lower)`,
	`done({}) ;; done(pay(_))`,
	`done({lower, pay(3)}) ;; done(pay(price)) ;; price != 3`,
	`done({pay(price), pay(3)}) ;; !done({pay(3), pay(price)})`,
	`done({lower}) ;; done(lower & lower)`,
	`done(pay(traffic) where (old(traffic) = 7)) ;; !done(pay(7))`,
	`done(pay(price)) ;; price > cap ;; !done(pay(?x) where (x > cap))`,
	`!(forall x: Int. exists y: Int. x = 2 * y or x = 2 * y + 1)`,
	`!(forall x: Real. forall y: Real. x < y => exists z: Real. x < z and z < y)`,
}

var consistent = []string{
	`2 * price = 201`,
	`true_`,
	`(if price < cap then price else cap) < cap`,
	`(if price >= cap then price else cap) > cap`,
	`(if price > cap then price else cap) > price`,
	`(if price <= cap then price else cap) < price`,
	`(exists n: Int. rate(n) = 1) <=> busy ;; rate(0) = 0`,
	`tier(traffic) = 3 ;; tier(traffic + 1) = 4`,
	`!true_`,
	`traffic div 0 = 5`,
	`level = high ;; colour = red`,
	`first = "a|b) (assert false"`,
	`forall i: Invoice. i = first`,
	`done(pay(price) & pay(cap)) ;; !done(pay(cap) & pay(cap))`,
	`done(pay(traffic)) ;; traffic = 7 ;; !done(pay(7))`,
	`done(lower) ;; !done(lower & lower) ;; !done({lower})`,
	`done(pay(_)) ;; !done(pay(?x) where (x > cap)) ;; ok`,
	`forall x: Int. exists y: Int. y > x + traffic`,
}

func TestVerdicts(t *testing.T) {
	s, parse := session(t, Config{}), parser(t, declarations)
	for _, text := range slices.Concat(contradictions, consistent) {
		want, formulas := slices.Contains(contradictions, text), parse(text)
		answer, err := s.Check(t.Context(), formulas)
		if err != nil || answer.Unsat != want {
			t.Errorf("Check(%s) = %v, %v", text, answer, err)
		}
		s.memory = memory{}
		if got, err := s.Contradictory(t.Context(), formulas); err != nil || got != want {
			t.Errorf("Contradictory(%s) = %v, %v", text, got, err)
		}
		if got, err := s.Solve(t.Context(), []State{{Formulas: formulas}}); err != nil || got.Unsat != want {
			t.Errorf("Solve(%s) = %v, %v", text, got, err)
		}
	}
	if s.Version() == "" {
		t.Error("no version")
	}
}

func TestMarksExcludeEachOther(t *testing.T) {
	s, parse := session(t, Config{}), parser(t, "semantics cl2007 action a, b")
	for text, want := range map[string]bool{`O_a ;; F_a`: true, `O_a ;; F_b`: false, `!O_a ;; !F_a`: false} {
		if got, err := s.Contradictory(t.Context(), parse(text)); err != nil || got != want {
			t.Errorf("%s: %v, %v", text, got, err)
		}
	}
}

func TestCore(t *testing.T) {
	formulas := parser(t, declarations)(`busy ;; traffic > 5 ;; price < 2 ;; traffic < 3`)
	answer, err := session(t, Config{}).Check(t.Context(), formulas)
	if err != nil || !slices.Equal(answer.Core, []int{1, 3}) {
		t.Errorf("got %v, %v", answer, err)
	}
}

func TestOnlyTheSameSetIsRemembered(t *testing.T) {
	folder := t.TempDir()
	s, parse := session(t, Config{LogDir: folder}), parser(t, declarations)
	for _, test := range []struct {
		text    string
		core    []int
		queries int
	}{
		{`busy ;; traffic > 5 ;; traffic < 3`, []int{1, 2}, 1},
		{`traffic < 3 ;; busy ;; traffic > 5`, []int{0, 2}, 1},
		{`traffic > 5 ;; traffic < 3`, []int{0, 1}, 2},
		{`traffic > 5 ;; busy`, nil, 3},
	} {
		answer, err := s.Check(t.Context(), parse(test.text))
		asked, _ := os.ReadDir(folder)
		if err != nil || !slices.Equal(answer.Core, test.core) || len(asked) != test.queries {
			t.Errorf("%s: %v, %v, after %d queries", test.text, answer, err, len(asked))
		}
	}
}

func TestModalitiesAreRefused(t *testing.T) {
	answer, err := session(t, Config{}).Check(t.Context(), parser(t, declarations)(`next busy ;; false`))
	if !gaveUp(err) || answer.Unsat {
		t.Errorf("got %v, %v", answer, err)
	}
}

func TestSharedTermsAreWrittenOnce(t *testing.T) {
	x := logic.Ref(&logic.Symbol{Name: "x", Kind: logic.Variable, Sort: logic.Int})
	sum := x
	for range 200 {
		sum = logic.New(logic.OpAdd, sum, sum)
	}
	q, err := encode([]State{{Formulas: []*logic.Expr{logic.New(logic.OpLess, sum, x)}}}, wantCore, anyModel, nil, window{}, 0)
	if err != nil || len(q.text) > 20_000 {
		t.Errorf("a sum of 2^200 terms: %v", err)
	}
}

func TestLoggedQueriesStandAloneAndHoldNoUserText(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "log")
	s, parse := session(t, Config{LogDir: folder}), parser(t, declarations)
	for _, text := range []string{`first = "a|b)" ;; first = "other text" ;; level = low`, `Größe > distinct ;; true_`} {
		if _, err := s.Check(t.Context(), parse(text)); err != nil {
			t.Fatal(err)
		}
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*.smt2"))
	var verdicts []byte
	for _, file := range files {
		text, _ := os.ReadFile(file)
		for _, name := range []string{"a|b", "other", "Größe", "true_", "first", "low"} {
			if strings.Contains(string(text), name) {
				t.Errorf("%s is in the query:\n%s", name, text)
			}
		}
		output, _ := exec.Command(s.config.Program, file).Output()
		verdicts = append(verdicts, output...)
	}
	if string(verdicts) != "unsat\nsat\n" {
		t.Errorf("Z3 says %q of the logged files", verdicts)
	}
}

func BenchmarkCheck(b *testing.B) {
	s, parse := session(b, Config{}), parser(b, declarations)
	var queries [][]*logic.Expr
	for i := range 100 {
		queries = append(queries, parse(fmt.Sprintf("traffic > %d ;; price > 0 ;; traffic < %d", i+50, i)))
	}
	for i := 0; b.Loop(); i++ {
		s.memory = memory{}
		if answer, err := s.Check(b.Context(), queries[i%len(queries)]); !answer.Unsat {
			b.Fatal(err)
		}
	}
}

package english

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/syntax"
)

const declarations = `
party buyer, seller
sort Invoice
const limit: Int = 5
action invoice(id: Invoice, amount: Int) "send {id} for {amount}", ship "ship the goods" by seller
action pay(amount: Int) "pay {amount}", cancel by buyer
action leak(who: Party) "disclose the terms" by who
action storm "a storm"
fact busy, late
define settles(n: Int) := pay(?x) where (x >= n)
`

func read(t *testing.T, formula string) string {
	t.Helper()
	file, err := clprove.LoadText("t.cl", declarations+"contract k { clause c: "+formula+" }")
	if err != nil {
		t.Fatal(err)
	}
	return NewReader(file.Module).Clause(file.Module.Contracts[0].Clauses[0]).String()
}

func TestSentences(t *testing.T) {
	for formula, want := range map[string]string{
		"always [invoice(?i, ?x)](O(pay(x)) within 30 days else always F(ship))": "Whenever the seller sends invoice i for x, " +
			"the buyer must pay x within 30 days. Failing that, the seller must never ship the goods.",
		"O(ship)":                     "The seller must ship the goods in the very next step.",
		"always (!busy => P(cancel))": "As long as “busy” does not hold, the buyer may do “cancel”.",
		"always F(leak(_))":           "No one may ever disclose the terms.",
		"[storm](O(ship) eventually and F(pay(_)) for 1 week)": "If next a storm happens, then all of these apply:\n" +
			"  - The seller must ship the goods sooner or later.\n  - The buyer must not pay any amount for the next week.",
		"always (count(storm) = 0 => F(cancel))":      "As long as it has not happened so far that a storm happens, the buyer must not do “cancel”.",
		"always [pay(?x)]O(settles(x)) by 2027-03-31": "Whenever the buyer pays x, the buyer must, by 2027-03-31, pay x′ in such a way that x′ is at least x.",
	} {
		if got := read(t, formula); got != want {
			t.Errorf("%s reads\n%s\nand not\n%s", formula, got, want)
		}
	}
}

func TestSentencesSayNoMoreThanTheirFormulas(t *testing.T) {
	for formula, want := range map[string]string{
		"always (late => O(ship) within 2 days)":         "At each moment at which “late” holds, the seller must ship the goods within 2 days.",
		"let limit = 7 in always F(pay(limit))":          "With limit fixed as 7, the buyer must never pay limit.",
		"always [invoice(?i, _)]F(invoice(?i, 1))":       "must not send any invoice (from here on called i) for 1",
		"always [!pay(_)]F(ship)":                        "Whenever a step is taken in which the buyer does not pay any amount,",
		"always [!leak(_)]F(ship)":                       "in which no one discloses the terms,",
		"always F(ship where (old(busy) or !old(late)))": "“busy” held before the step or “late” did not hold before the step.",
		"always F(ship where (old(count(storm)) > 1))":   "that a storm happens was more than 1 before the step.",
		"always (2027-01-01 < today => F(ship))":         "2027-01-01 is before today",
	} {
		if got := read(t, formula); !strings.Contains(got, want) {
			t.Errorf("%s reads\n%s\nand lacks\n%s", formula, got, want)
		}
	}
}

func TestPhrasesAreFittedToTheirSentence(t *testing.T) {
	for _, test := range [][3]string{
		{`a "Promptly sign and return the form"`, "a", "promptly signs and returns the form"},
		{`a "supply oil and gas"`, "a", "supplies oil and gas"},
		{`a(id: Invoice) "send invoice {id}"`, `a("A")`, `sends invoice "A"`},
		{`a(id: Invoice) "send the invoice {id}"`, "a(_)", "sends some invoice"},
		{`a(days: Int) "wait {days} days"`, "a(_)", "waits some number of days"},
		{`a(to_bank: Real) "pay {to_bank} to the bank"`, "a(_)", "pays some amount to the bank"},
		{`a(signed: Bool) "send the form"`, "a(_)", "sends the form"},
		{`a(signed: Bool) "send the form"`, "a(true)", "sends the form with “signed” being true"},
		{`a(to: Party)`, "a(seller)", "does “a” to the seller"},
	} {
		file, err := clprove.LoadText("t.cl", declarations+"action "+test[0]+" by buyer")
		if err != nil {
			t.Fatal(err)
		}
		if got := NewReader(file.Module).Done(test[1]); got != "The buyer "+test[2]+"." {
			t.Errorf("%s of %s reads: %s", test[1], test[0], got)
		}
	}
}

func TestParameterHidesAConstantAndAConditionalNormKeepsItsLimit(t *testing.T) {
	file, err := clprove.LoadText("t.cl", declarations+"define big(limit: Int) := limit > 3")
	if err != nil {
		t.Fatal(err)
	}
	reader := NewReader(file.Module)
	if terms := reader.Terms(); terms[len(terms)-1].Text != "“big” of limit means that limit is more than 3." {
		t.Error(terms)
	}
	if got := reader.InForce("busy => F(ship)", "through 2027-01-04"); !strings.HasSuffix(got, "(through 2027-01-04).") {
		t.Error(got)
	}
}

func TestConstantWithoutAValueIsAmongTheTerms(t *testing.T) {
	file, err := clprove.LoadText("t.cl", "const rent: Real")
	if err != nil {
		t.Fatal(err)
	}
	if terms := NewReader(file.Module).Terms(); len(terms) != 1 || !strings.HasPrefix(terms[0].Text, "“rent” has one value throughout") {
		t.Error(terms)
	}
}

func TestPhraseNamesOnlyParameters(t *testing.T) {
	_, err := clprove.LoadText("t.cl", `action pay(amount: Int) "pay {sum}"`)
	if err == nil || !strings.Contains(err.Error(), "t.cl:1:25: the phrase has {sum}") {
		t.Error(err)
	}
}

func TestNoExampleFallsBackOnItsFormula(t *testing.T) {
	files, err := clprove.Load(filepath.Join("..", "..", "..", "examples"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		reader := NewReader(file.Module)
		for _, contract := range file.Module.Contracts {
			for _, clause := range contract.Clauses {
				if text := reader.Clause(clause).String(); strings.ContainsAny(text, "`[?") {
					t.Errorf("%s: %s", file.Path, text)
				}
			}
		}
	}
}

// grammar lists the forms of statements (S), conditions (C), actions (A) and steps (G). Those with no parts come first.
var grammar = map[rune]struct {
	leaves int
	forms  []string
}{
	'S': {3, []string{
		"O(ship)", "P(ship)", "F(ship)", "O(A)", "P(A)", "F(A)", "O(G) within 2 days", "O(G) within 2 days separately", "O(G) within 2 steps",
		"F(G) for 2 days", "O(G) eventually", "O(G) within 2 days while (C)", "(O(G) else S)", "(S and S)", "(S or S)", "(C => S)", "always S", "[A]S", "<A>S",
		"next S", "eventually S", "(S until C)", "(S unless C)", "(S ends on G)", "[after 2 days]S", "(if C then (S) else (S))", "!S", "(S => S)", "[(!G)*]S", "C",
	}},
	'C': {3, []string{"busy", "late", "limit > 1", "!(C)", "(C and C)", "(C or C)", "(C => C)", "done(G)", "count(G in this month) > 0", "count(G since G) = 0"}},
	'A': {1, []string{"ship", "G", "(A + A)", "(A . A)"}},
	'G': {5, []string{"ship", "cancel", "pay(_)", "storm", "leak(_)", "(G & G)", "(G | G)", "(!G)", "(G where (C))", "{ship}"}},
}

func generate(random *rand.Rand, kind rune, depth int) string {
	forms := grammar[kind].forms
	if depth == 0 {
		forms = forms[:grammar[kind].leaves]
	}
	var text strings.Builder
	for _, letter := range forms[random.IntN(len(forms))] {
		if _, nested := grammar[letter]; nested {
			text.WriteString(generate(random, letter, random.IntN(depth)))
		} else {
			text.WriteRune(letter)
		}
	}
	return text.String()
}

func TestDifferentFormulasReadDifferently(t *testing.T) {
	file, err := clprove.LoadText("t.cl", declarations)
	if err != nil {
		t.Fatal(err)
	}
	reader, random, byReading := NewReader(file.Module), rand.New(rand.NewPCG(1, 2)), map[string]string{}
	for range 60_000 {
		e, err := syntax.ParseFormula(syntax.NewSource("", generate(random, 'S', 2+random.IntN(4))))
		if err != nil {
			t.Fatal(err)
		}
		formula, reading := e.String(), reader.Formula(e).String()
		if other, met := byReading[reading]; met && other != formula {
			t.Fatalf("%s and %s both read\n%s", formula, other, reading)
		}
		byReading[reading] = formula
	}
	if len(byReading) < 10_000 {
		t.Errorf("only %d formulas were tried", len(byReading))
	}
}

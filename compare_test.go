package clprove_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/engine/analysis"
)

const vocabulary = `
party buyer, seller
sort Invoice
const price: Real
var traffic: Int
fact p, q
action a, b, c, d, e, x, y
conflict x # y
action open(i: Invoice), ship(i: Invoice), bill(i: Invoice, amount: Real), remit(i: Invoice, amount: Real), pay(amount: Real)
assume price > 0
`

// contractText writes a contract whose clauses are separated by semicolons, and named c1, c2, …. One may begin "overrides c1:".
func contractText(name, clauses string) string {
	text := "\ncontract " + name + " {\n"
	for i, clause := range strings.Split(clauses, ";") {
		if clause = strings.TrimSpace(clause); !strings.HasPrefix(clause, "overrides") {
			clause = ": " + clause
		}
		text += fmt.Sprintf("clause c%d %s\n", i+1, clause)
	}
	return text + "}\n"
}

// declared loads "declarations @ clauses", or just clauses, as the contract k, and then some more text.
func declared(t *testing.T, text, more string) *clprove.File {
	t.Helper()
	extra, clauses, found := strings.Cut(text, "@")
	if !found {
		extra, clauses = "", text
	}
	file, err := clprove.LoadText("test.cl", vocabulary+extra+contractText("k", clauses)+more)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// ending sums a result up: the verdict, or else how many steps the run against the claim has, and how it ends.
func ending(t *testing.T, file *clprove.File) string {
	t.Helper()
	results, err := clprove.Check(t.Context(), []*clprove.File{file}, clprove.Options{})
	if err != nil {
		t.Fatal(err)
	}
	switch r := results[0]; {
	case r.Verdict == clprove.Unknown:
		return "unknown: " + r.Reason
	case r.Run != nil:
		return r.Run.End
	case r.Breach == nil && r.Vacuous != "":
		return "vacuous"
	case r.Breach == nil:
		return r.Verdict.String()
	case r.Breach.Run.Repeats > 0:
		return "repeats"
	case r.Breach.Open != nil:
		return fmt.Sprint("stops after ", r.Breach.Run.Steps())
	case r.Breach.Clause == nil:
		return fmt.Sprint("void after ", r.Breach.Run.Steps())
	default:
		return fmt.Sprint("violated after ", r.Breach.Run.Steps())
	}
}

func TestRefines(t *testing.T) {
	for _, test := range []struct{ premise, conclusion, want string }{
		{"O(a) within 15 days", "O(a) within 30 days", "proved"},
		{"O(a) within 30 days", "O(a) within 15 days", "violated after 0"},
		{"always [bill(?i, ?n)]O(remit(i, n)) within 15 days", "always [bill(?j, ?m)]O(remit(j, m)) within 30 days", "proved"},
		{"always [bill(?i, ?n)]O(remit(i, n)) within 30 days", "always [bill(?j, ?m)]O(remit(j, m)) within 15 days", "violated after 1"},
		{"always [open(?i)]O(ship(i)) within 24 hours", "always [open(?i)]O(ship(i)) within 2 days", "proved"},
		{"always [a]O(b) within 28 days", "always [a]O(b) within 1 month", "proved"},
		{"always [a]O(b) within 29 days", "always [a]O(b) within 1 month", "violated after 1"},
		{"always [a]F(b) for 10 days", "always [a]F(b) for 3 days", "proved"},
		{"always [a]F(b) for 3 days", "always [a]F(b) for 10 days", "violated after 2"},
		{"always [a]O(b) within 2 steps", "always [a]O(b) within 5 steps", "proved"},
		{"always [a]O(b); always [b]O(c)", "always [a] next O(c)", "proved"},
		{"always [a]O(x)", "always [a]F(y)", "proved"},
		{"always F(a)", "always [a]O(b)", "proved"},
		{"always (traffic > 50 => O(a))", "always (traffic > 100 => O(a))", "proved"},
		{"always (traffic > 100 => O(a))", "always (traffic > 50 => O(a))", "violated after 1"},
		{"always [a]O(b) within 9 days", "(always [a]O(b) within 9 days) ends on c", "proved"},
		{"(always [a]O(b) within 9 days) ends on c", "always [a]O(b) within 9 days", "violated after 1"},
		{"always O(a); overrides c1: [b]F(a)", "always O(a)", "violated after 2"},

		{"O(a) within 3 days", "O(a) eventually", "proved"},
		{"O(a) within 3 steps", "O(a | b) eventually", "proved"},
		{"always [open(?i)]O(ship(i)) within 3 days", "always [open(?i)]O(ship(i)) eventually", "proved"},
		{"always [open(?i)]O(ship(i) & a) eventually", "always [open(?i)]O(ship(i)) eventually", "proved"},
		{"O(a . b)", "O(b) eventually", "proved"},
		{"always F(a)", "O(a) eventually", "repeats"},
		{"always O(b)", "O(a) eventually", "repeats"},
		{"O(a | b) eventually", "O(a) eventually", "repeats"},
		{"O(a) within 3 days ends on c", "O(a) eventually", "repeats"},
		{"O(a) eventually; overrides c1: always (p => F(a))", "O(a) eventually", "unknown"},
		{"always [open(?i)]O(ship(_)) eventually", "always [open(?i)]O(ship(i)) eventually", "repeats"},
		{"always F(b)", "eventually (now > 2030-01-01)", "unknown"},
		{"next O(a)", "O(a) eventually", "unknown"},

		{"O(a); F(a)", "always F(b)", "vacuous"},
		{"always F(a)", "always P(a)", "vacuous"},
		{"always [a]O(b); always [a]F(b); always F(c)", "always F(c & d)", "proved"},
		{"always [a]O(b); always [a]F(b)", "always [a]O(b); always [a]F(b)", "proved"},
	} {
		got := ending(t, declared(t, test.premise, contractText("l", test.conclusion)+"theorem t: k refines l"))
		if got, _, _ := strings.Cut(got, ":"); got == test.want {
			continue
		}
		t.Errorf("%s refines %s: got %s, want %s", test.premise, test.conclusion, got, test.want)
	}
}

func TestAClauseOnItsOwnTakesAPowerAsGiven(t *testing.T) {
	const k = "power quit @ always [a]P(quit) for 5 days; always [quit]O(b) within 10 days"
	for conclusion, want := range map[string]string{"always [quit]O(b) within 20 days": "proved", "always [quit]O(b) within 5 days": "violated after 2"} {
		if got := ending(t, declared(t, k, "theorem t: k refines "+conclusion)); got != want {
			t.Errorf("%s: got %s, want %s", conclusion, got, want)
		}
	}
}

func TestModelsComply(t *testing.T) {
	const (
		shop = `model m { state idle  state loud { p, traffic = 150 }  state owing
			idle -> loud: a  loud -> owing: bill("7", 20)  loud -> idle: b violation  owing -> idle: remit("7", 20) & b } @`
		dead   = `model m { state s  state t  s -> t: b } @`
		timed  = `model m { state s  state t { now = 1 day }  state u { now = 3 days }  s -> t: a  t -> u: b } @`
		paying = `var debt: Real = 100 on pay(?n) := debt - n
			model m { state s { debt = 100 } state t { debt = 40 } state u { debt = 0 } s -> t: pay(60) t -> u: pay(40) } @`
	)
	for _, test := range []struct{ text, want string }{
		{shop + "always [bill(?i, ?n)]O(remit(i, n))", "proved"},
		{shop + "always [bill(?i, ?n)]O(remit(i, n + 1))", "violated after 3"},
		{shop + "always [a]O(b) within 2 steps", "proved"},
		{shop + "always [a]O(b)", "violated after 2"},
		{shop + "always (traffic > 100 => F(b))", "violated after 2"},
		{shop + "always (p => O(b + bill(_, _) + c))", "proved"},
		{shop + "always F(c); always P(d)", "proved"},
		{shop + "always F(bill(_, ?n) where (n > price))", "violated after 2"},
		{shop + "always [a]O(b) within 3 days", "violated after 1"},
		{shop + "always [a]O(b) eventually", "proved"},
		{shop + "always [bill(?i, ?n)]O(remit(i, n)) eventually", "proved"},
		{shop + "always [a]O(bill(_, _)) eventually", "repeats"},
		{shop + "O(c) eventually; overrides c1: always F(c)", "proved"},
		{dead + "always [b]O(a)", "stops after 1"},
		{dead + "always [b]O(a) within 3 steps", "stops after 1"},
		{dead + "always [b]O(a) eventually", "stops after 1"},
		{dead + "always [b](O(a) within 3 steps or O(c) within 2 steps)", "stops after 1"},
		{dead + "always [b](O(a) or F(c))", "proved"},
		{dead + "always [b]F(any)", "proved"},
		{dead + "always [b]O(!a)", "proved"},
		{timed + "always [a]O(b) within 48 hours", "proved"},
		{timed + "always [a]O(b) within 47 hours", "violated after 1"},
		{timed + "always F(b); overrides c1: always [a]P(b) for 48 hours", "proved"},
		{timed + "always F(b); overrides c1: always [a]P(b) for 1 day", "violated after 2"},
		{timed + "always [b]O(a) within 3 days", "violated after 2"},
		{paying + "always F(pay(?n) where (n > old(debt)))", "proved"},
		{paying + "always F(pay(?n) where (n >= old(debt)))", "violated after 2"},
		{"power quit  model m { state s  state t  s -> t: quit } @ always [a]P(quit); always F(b)", "void after 1"},
	} {
		if got := ending(t, declared(t, test.text, "theorem t: m complies k")); got != test.want {
			t.Errorf("%s: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestSystemsComply(t *testing.T) {
	const (
		cycle = "system m { state s, t, u  s -> t: a  t -> u: b  u -> s: c } @"
		dead  = "system m { state s, t  s -> t: b } @"
	)
	for _, test := range []struct{ text, want string }{
		{cycle + "always [a]O(c) eventually", "proved"},
		{cycle + "always [a]O(c) eventually; always F(d) for 3 days", "proved"},
		{cycle + "O(d) eventually", "then steps"},
		{cycle + "always [a]O(b) within 3 days", "then time passes"},
		{cycle + "always [a]O(b) within 3 days; overrides c1: always F(b)", "step 2 violates clause c2"},
		{cycle + "always [a]O(d) within 3 days; overrides c1: always F(d)", "proved"},
		{dead + "always [b]O(a)", "then no event is enabled"},
		{dead + "always [b]O(a) eventually", "then no event is enabled"},
		{dead + "always [b]F(a)", "proved"},
		{cycle + "always [a](F(a) for 3 days ends on c)", "proved"},
		{cycle + "always [a]F(b) for 3 days", "step 2 violates clause c1"},
		{cycle + "always F(b); overrides c1: always [a]P(b) for 5 days", "step 2 violates clause c1"},
		{"power quit  system m { on quit } @ always [a]P(quit); always F(b)", "step 1 uses a power"},
	} {
		if got := ending(t, declared(t, test.text, "theorem t: m complies k")); !strings.HasPrefix(got, test.want) {
			t.Errorf("%s: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestClaimsAboutContractsReplayWithoutSearch(t *testing.T) {
	path := filepath.Join(t.TempDir(), "claims.cl")
	text := vocabulary + contractText("k", "always [open(?i)]O(ship(i)) within 15 days") + contractText("l", "always [open(?i)]O(ship(i)) within 30 days") + `
		model m { state s  state t  s -> t: a  t -> s: b }
		theorem sooner: k refines l
		theorem some_time: k refines always [open(?i)]O(ship(i)) eventually
		refute later: l refines k
		refute never: k refines O(a) eventually
		theorem answers: m complies always [a]O(b) eventually
		refute loops: m complies O(c) eventually`
	replay := func(text string, save bool) (failed []string) {
		t.Helper()
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		files, err := clprove.Load(path)
		if err == nil && save {
			_, err = clprove.Check(t.Context(), files, clprove.Options{Save: true})
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range clprove.Replay(t.Context(), files, clprove.Options{}) {
			if r.Status != clprove.Holds {
				failed = append(failed, r.Claim.Name)
			}
		}
		return failed
	}
	if failed := replay(text, false); len(failed) != 6 {
		t.Errorf("with nothing saved, only %v fail", failed)
	}
	if failed := replay(text, true); failed != nil {
		t.Errorf("%v do not replay", failed)
	}
	changed := strings.NewReplacer("30 days", "10 days", "t -> s: b", "t -> s: c").Replace(text)
	if failed := strings.Join(replay(changed, false), " "); failed != "sooner later answers loops" {
		t.Errorf("once they are false, the claims that fail are %q", failed)
	}
}

func TestDiff(t *testing.T) {
	late := func(days int, reparation string) string {
		return fmt.Sprintf("always [a](O(b) within %d days else %s)", days, reparation)
	}
	fine := func(least int) string { return fmt.Sprintf("O(pay(?n) where (n >= %d)) within 30 days", least) }
	for _, test := range []struct{ before, after, want string }{
		{"always O(a); F(b)", "always O(a); F(b)", "same: same same"},
		{"O(a & b)", "O(b) and O(a)", "same: same"},
		{"O(a); F(b)", "F(b); O(a)", "same: neither neither"},
		{"always F(a); F(a)", "always F(a)", "same: same laxer"},
		{"O(a)", "O(a); F(b)", "stricter: same stricter"},
		{"always [a]O(b) within 30 days", "always [a]O(b) within 15 days", "stricter: stricter"},
		{"O(a + b)", "O(a)", "stricter: stricter"},
		{"O(a)", "O(a + b)", "laxer: laxer"},
		{"O(a + b)", "O(a | b)", "stricter: stricter"},
		{"O(a); P(b)", "O(a)", "stricter: same stricter"},
		{"P(b) for 10 days", "P(b) for 30 days", "laxer: laxer"},
		{"O(a) else O(pay(10))", "O(a) else O(pay(20))", "neither: neither"},
		{"O(a) else O(pay(?n) where (n >= 10))", "O(a) else O(pay(?n) where (n >= 20))", "stricter: stricter"},
		{"F(a) else P(b)", "F(a)", "stricter: stricter"},
		{"O(a) within 30 days else O(b)", "O(a) within 15 days", "neither: neither"},
		{late(30, "O(pay(10)) within 5 days"), late(15, "O(pay(20)) within 5 days"), "neither: neither"},
		{late(30, fine(10)), late(15, fine(20)), "stricter: stricter"},
		{late(15, fine(20)), late(30, fine(10)), "laxer: laxer"},
		{late(30, fine(20)), late(15, fine(10)), "neither: neither"},
		{late(30, "P(c) for 9 days"), late(15, "P(c) for 90 days"), "neither: neither"},
		{late(30, "(O(c) within 9 days else "+fine(10)+")"), late(15, "(O(c) within 5 days else "+fine(20)+")"), "stricter: stricter"},
		{late(30, "(O(c) within 9 days else "+fine(20)+")"), late(15, "(O(c) within 5 days else "+fine(10)+")"), "neither: neither"},
		{late(30, "O(c) within 9 days"), late(30, "O(c) within 5 days"), "stricter: stricter"},
		{"always [a](O(b) within 30 days and O(c) within 9 days)", "always [a](O(b) within 30 days and O(c) within 5 days)", "stricter: stricter"},
		{"O(b) within 3 steps else O(pay(10))", "O(b) within 2 steps else O(pay(20))", "neither: neither"},
		{"always [a]O(b) within 30 days; always [violated(c1)]" + fine(10), "always [a]O(b) within 15 days; always [violated(c1)]" + fine(10), "stricter: stricter same"},
		{"always [a]O(b) within 30 days; always [violated(c1)]" + fine(10), "always [a]O(b) within 15 days; always [violated(c1)]" + fine(20), "stricter: stricter stricter"},
		{"always [a]O(b) within 30 days; always [violated(c1)]" + fine(20), "always [a]O(b) within 15 days; always [violated(c1)]" + fine(10), "neither: stricter laxer"},
		{"always [a]O(b) within 30 days; always (count(violated(c1)) > 1 => F(c))", "always [a]O(b) within 15 days; always (count(violated(c1)) > 1 => F(c))", "stricter: stricter same"},
		{"always [open(?i)]O(a | a & ship(i)) within 5 days; always (count(violated(c1)) > 1 => F(c))", "always [open(_)]O(a) within 5 days; always (count(violated(c1)) > 1 => F(c))", "unknown: same same"},
		{"always F(a); always F(b); always [violated(c1)]O(c)", "always F(b); always F(a); always [violated(c1)]O(c)", "neither: neither neither same"},
		{"always [a]O(b) within 14 days while (p)", "always [a]O(b) within 7 days while (p)", "stricter: stricter"},
		{"always [open(?i)]O(ship(i)) within 5 hours while (p)", "always [open(?i)]O(ship(i)) within 9 hours while (p)", "laxer: laxer"},
		{"always P(pay(?n) where (n >= 10))", "always P(pay(?n) where (n > 10 or n = 10))", "same: same"},
		{"always P(pay(?n) where (n >= 10))", "always P(pay(?n) where (n > 10))", "stricter: stricter"},
		{"power draw(n: Real) @ always [a]P(draw(?n) where (n <= 100)) for 5 days", "power draw(n: Real) @ always [a]P(draw(?n) where (n <= 200)) for 5 days", "laxer: laxer"},
		{"always P(pay(?n) where (n <= 100))", "always P(pay(?n) where (10 <= n and n <= 200))", "neither: neither"},
		{"always [bill(_, ?m) where (m > 0)]P(pay(?n) where (n <= m))", "always [bill(_, ?m) where (m > 0)]P(pay(?n) where (n <= 2 * m))", "laxer: laxer"},
		{"always [open(?i)]P(ship(i)) for 14 days", "always [open(_)]P(ship(_)) for 14 days", "laxer: laxer"},
		{"power quit @ always (p => P(quit))", "power quit @ always P(quit where (old(p)))", "same: same"},
		{"power quit @ always (today <= 2027-06-30 => P(quit))", "power quit @ always P(quit where (today <= 2027-06-30))", "same: same"},
		{"always P(pay(10))", "always P(pay(20))", "neither: neither"},
		{"always P(a)", "always P(any)", "laxer: laxer"},
		{"always (P(any) or P(b))", "always P(b)", "same: same"},
		{"always (P(any) or P(any))", "always P(a)", "stricter: stricter"},
		{"power quit @ always P(quit)", "power quit @ always P(any)", "neither: neither"},
		{"power quit @ always P(quit & a)", "power quit @ always P(a)", "neither: neither"},
		{"power quit @ always P(quit & a)", "power quit @ always P(quit)", "laxer: laxer"},
		{"always P(any)", "always P(a | !a)", "same: same"},
		{"always (p => P(any))", "always P(any)", "laxer: laxer"},
		{"always P(any where (old(p)))", "always P(any where (not old(p)))", "neither: neither"},
		{"always P(a)", "always (P(a & b) and P(a & !b))", "same: same"},
		{"always P(pay(?n) where (n <= 100))", "always (P(pay(?n) where (n <= 50)) and P(pay(?n) where (n > 50 and n <= 200)))", "laxer: laxer"},
		{"always P(pay(?n) where (n <= 100))", "always (P(pay(?n) where (n <= 50)) and P(pay(?n) where (n > 60 and n <= 100)))", "stricter: stricter"},
		{"always P(a | b)", "always P(a); always P(b)", "same: stricter laxer"},
		{"always (today > 2027-05-18 => P(a | b))", "always (today > 2027-05-18 => P(a))", "stricter: stricter"},
		{"always P(pay(?n) where (n = 10))", "always P(pay(10))", "same: same"},
		{"always [bill(_, ?m)]P(pay(?n) where (2 * n <= m)) for 5 days", "always [bill(_, ?m)]P(pay(?n) where (n <= m / 2)) for 5 days", "same: same"},
		{"always F(c); O(a) within 30 days", "always F(c); O(a) within 15 days", "stricter: same stricter"},
		{"always F(open(?i)); overrides c1: always [ship(?i)]O(open(i)); F(a)", "always F(open(?i)); overrides c1: always [ship(?i)]O(open(i)); F(a | b)", "stricter: same same stricter"},
		{"calendar { roll forward } @ always [open(?i)]O(ship(i)) within 30 days", "calendar { roll forward } @ always [open(?i)]O(ship(i)) within 29 days", "stricter: stricter"},
		{"action due(d: Date) @ always [due(?d)](O(b) by d else O(c) within 5 days)", "action due(d: Date) @ always [due(?d)](O(b) by d + 5 days else O(c) within 5 days)", "laxer: laxer"},
		{"action due(d: Date) @ always [due(?d)](O(b) by d else O(c) within 9 days)", "action due(d: Date) @ always [due(?d)](O(b) by d + 5 days else O(c) within 1 day)", "neither: neither"},
		{"always [a]O(b) within 1 month", "always [a]O(b) by end_of_month(today)", "stricter: stricter"},
		{"always [a]O(b) within 10 days while (p)", "always [a]O(b) within 10 days", "stricter: stricter"},
		{"always [a](O(b) within 10 days while (p) else " + fine(20) + ")", late(10, fine(10)), "neither: neither"},
		{"always [bill(_, ?m)]O(pay(m)) within 9 days separately", "always [bill(_, ?m)]O(pay(m)) within 9 days", "laxer: laxer"},
		{"always [a]([after 10 days]always F(b) ends on c)", "always [a]([after 5 days]always F(b) ends on c)", "stricter: stricter"},
		{"always [a]let m = count(c) in O(pay(?n) where (n >= m)) eventually", "always [a]let m = count(c) + 9 in O(pay(?n) where (n >= m)) eventually", "stricter: stricter"},
		{"always (count(a in last 30 days) > 2 => F(b))", "always (count(a in last 60 days) > 2 => F(b))", "stricter: stricter"},
		{"always (count(a in last 30 days) > 1 => P(b))", "always (count(a) > 1 => P(b))", "laxer: laxer"},
		{"always (count(a in this week) > 1 => F(b))", "always (count(a in this month) > 1 => F(b))", "neither: neither"},
		{"var due: Real = 10 on pay(?n) := due - n @ always (due > 0 => F(b))", "var due: Real = 20 on pay(?n) := due - n @ always (due > 0 => F(b))", "stricter: stricter"},
		{"power quit @ always F(c); always [a]P(quit) for 9 days", "power quit @ always F(c)", "stricter: same stricter"},
		{"O(a) eventually", "O(a) within 3 steps", "stricter: stricter"},
		{"O(a); O(b) eventually", "O(a)", "laxer: same laxer"},
		{"const fine: Real = 10 @ F(a) else O(pay(fine))", "const fine: Real = 20 @ F(a) else O(pay(fine))", "neither: neither"},
		{"const fine: Real = 10 @ F(a) else O(pay(fine))", "F(a) else O(pay(10))", "same: same"},
		{"action send by buyer @ O(send)", "action send by seller @ O(send)", "neither: same"},
		{"action send by buyer @ O(a)", "action send by seller @ O(a)", "same: same"},
		{"enum L { low } action set(l: L) @ forall l: L. O(set(l))", "enum L { low, high } action set(l: L) @ forall l: L. O(set(l))", "neither: same"},
		{"enum L { low } action set(l: L) @ O(set(low))", "enum L { low, high } action set(l: L) @ O(set(low))", "same: same"},
		{"O(a)", "conflict a # b @ O(a)", "neither: same"},
		{"var due: Real = 0 on a := due + 1 @ always (due > 0 => F(b))", "var due: Real = 1 on a := due + 1 @ always (due > 0 => F(b))", "stricter: stricter"},
		{"always (P(a) and P(b))", "always (P(a) or P(b))", "stricter: stricter"},
		{"P(a) or P(b)", "P(b) or P(a)", "same: same"},
		{"always (today > 2027-05-18 => P(a))", "always (today > 2027-05-13 => P(a))", "laxer: laxer"},
		{"P(a)", "P(a & b)", "stricter: stricter"},
		{"always [open(?i)]P(ship(i) | a)", "always [open(?j)]P(a | ship(j))", "same: same"},
		{"always [a]O(b) within 2 weeks", "always [a]O(b) within 14 days", "same: same"},
		{"always F(a); F(a) else O(b)", "always F(a)", "laxer: same laxer"},
		{"O(a) eventually; O(a | b) eventually", "O(a) eventually", "same: same laxer"},
		{"calendar { holidays 2027-05-17 } @ O(a) within 5 business days", "O(a) within 5 business days", "neither: same"},
		{"calendar { holidays 2027-05-17 } @ O(a) within 5 days", "O(a) within 5 days", "same: same"},
		{"calendar { roll forward } @ O(a) within 5 days", "O(a) within 5 days", "neither: same"},
		{`calendar { zone "Europe/Oslo" } @ O(a) within 5 days`, "O(a) within 5 days", "neither: same"},
		{`calendar { zone "Europe/Oslo" } @ O(a) within 5 hours`, "O(a) within 5 hours", "same: same"},
		{"action quit @ always [a]P(quit)", "power quit @ always [a]P(quit)", "neither: same"},
		{"power quit @ always [a]P(quit) for 9 days; always [quit]O(b)", "power quit @ always [a]P(quit) for 5 days; always [quit]O(b)", "stricter: stricter same"},
		{"power quit @ always [a]P(quit) for 12 months", "power quit @ always [a]P(quit) for 1 year", "same: same"},
		{"power quit @ always [a]P(quit) for 14 days", "power quit @ always [a](P(quit) for 14 days and P(quit) for 7 days)", "same: same"},
		{"power quit @ always P(a | b)", "power quit @ always P(b | a)", "same: same"},
		{"always (count(a) > 2 => F(b))", "always (count(a) > 1 => F(b))", "stricter: stricter"},
		{"always (count(a) > 0 => F(b))", "always (count(c) > 0 => F(b))", "neither: neither"},
		{"always (count(a since d) > 0 => F(b))", "always (count(a since c) > 0 => F(b))", "neither: neither"},
		{"F(a); always (count(violated(c1) in last 3 months) > 0 => F(b)); F(c)", "F(a); always (count(violated(c1) in last 3 months) > 0 => F(b)); F(c | d)", "stricter: same same stricter"},
	} {
		version := func(text string) clprove.Version {
			module := declared(t, text, "").Module
			return clprove.Version{Module: module, Contracts: module.Contracts}
		}
		changes, err := clprove.Diff(t.Context(), version(test.before), version(test.after), clprove.Options{})
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(changes[0].Relation(), ":")
		for _, clause := range changes[0].Clauses {
			got += fmt.Sprint(" ", clause.Relation())
		}
		if got != test.want {
			t.Errorf("%s to %s: got %s (%v), want %s", test.before, test.after, got, changes[0].Undecided, test.want)
		}
	}
}

func TestLint(t *testing.T) {
	for clauses, want := range map[string]string{
		"always [a]O(b); always [c]F(d)":                                      "",
		"always F(a); always [b]F(a)":                                         "clause c2 is implied by c1",
		"always F(a); always F(a)":                                            "clause c2 is implied by c1",
		"always [c]O(a); always [c]O(b); always F(d); always [c]O(a & b)":     "clause c4 is implied by c1 and c2",
		"always O(x); always F(y)":                                            "clause c2 is implied by c1",
		"always O(a); always P(a)":                                            "clause c2 is implied by c1",
		"always F(a); always [a]O(pay(10))":                                   "",
		"always O(a); always [!a]P(b)":                                        "",
		"always F(a); always [a | c]O(b); always [c]O(b)":                     "clause c3 is implied by c2",
		"always O(a); always O(a + b)":                                        "",
		"always F(a); always (F(a) else O(b))":                                "clause c1 is implied by c2",
		"always [a]O(b) within 15 days; always [a]O(b) within 30 days":        "clause c2 is implied by c1",
		"always [x & y]O(a)":                                                  "clause c1 never puts a norm in force",
		"always (price < 0 => O(a))":                                          "clause c1 never puts a norm in force",
		"always (F(a) and [x & y]O(b))":                                       "in clause c1, O(b) never comes into force",
		"always (F(a) and (F(x & y) else O(b)))":                              "in clause c1, F(x & y) cannot be violated, so its reparation O(b) never comes into force",
		"always (F(a . b) else O(c)); always (O(d) within 3 steps else O(e))": "",
		"O(a)": "clause c1 applies only at the start; put `always` before its formula, or `initially` after its name",
		"always [open(?i)]O(ship(i)) within 5 days; always [open(?i)]O(ship(i)) eventually":          "clause c2 is implied by c1",
		"always [a]O(b) within 5 days; always [a]O(c) eventually":                                    "",
		"always [a]P(b) for 9 days; always [a]P(b) for 5 days":                                       "clause c2 is implied by c1",
		"always F(a); always F(a); always [violated(c2)]O(b)":                                        "clause c1 is implied by c2",
		"always [a]O(pay(5)) within 5 days separately; always [a]O(pay(5)) within 9 days separately": "",
	} {
		module := declared(t, clauses, "").Module
		found, err := clprove.Lint(t.Context(), module, module.Contracts, clprove.Options{})
		var messages []string
		for _, r := range found.Remarks {
			if r.Theorem != nil || r.Check == analysis.OnlyAtStart {
				messages = append(messages, r.Message)
			}
		}
		if got := strings.Join(messages, "; "); err != nil || found.Undecided != nil || got != want {
			t.Errorf("%s: got %q (%v, %v), want %q", clauses, got, err, found.Undecided, want)
		}
	}
}

func TestTraps(t *testing.T) {
	for clauses, want := range map[string]string{
		"always [a]O(b)": "",
		"always [a]O(b); always [c]O(d) within 3 days":                                       "c1 next-step",
		"always [a](O(b) within 3 days else O(c))":                                           "c1 next-step",
		"always [a]O(b) within 1 step; always [c]O(d) within 3 days":                         "",
		"always [a]P(b) for 14 days":                                                         "c1 idle-permission",
		"always P(b)":                                                                        "",
		"always F(b); overrides c1: always [a]P(b) for 14 days":                              "",
		"power quit @ always [a]P(quit) for 14 days":                                         "",
		"always [a]O(pay(1000)) within 45 days":                                              "c1 overlapping-duties",
		"always [a]O(pay(1000)) within 45 days separately":                                   "",
		"[every month from 2027-01-01]O(pay(1000)) within 45 days":                           "",
		"always (p => O(pay(1000)) within 45 days)":                                          "",
		"always [bill(?i, ?n)]O(remit(i, n)) within 30 days":                                 "",
		"always [bill(?i, ?n)](O(remit(i, n)) within 30 days else O(pay(40)) within 9 days)": "c1 overlapping-duties",
		"always (p => O(pay(9)) within 5 days); always (q => O(pay(9)) within 9 days)":       "c2 overlapping-duties",
		"always (count(a) > 0 => O(b) within 5 days)":                                        "c1 repeating-duty",
		"always (count(a) > count(b) => O(b) within 5 days)":                                 "",
		"F(a)": "c1 only-at-start",
	} {
		var got []string
		module := declared(t, clauses, "").Module
		for _, r := range clprove.Traps(module, module.Contracts...) {
			got = append(got, r.Clause.Name, string(r.Check))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", clauses, got, want)
		}
	}
}

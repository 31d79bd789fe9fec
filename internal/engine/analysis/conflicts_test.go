package analysis

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

const conflictDeclarations = `
party buyer, seller
sort Invoice
const price: Real
var traffic: Int
fact p, q
action a, b, c, d, e, erase, hold
action x, y
conflict x # y
action open(i: Invoice), accept(i: Invoice), reject(i: Invoice), ship(i: Invoice), settle(i: Invoice)
conflict accept(?i) # reject(?i)
action bill(i: Invoice, amount: Real), remit(i: Invoice, amount: Real), pay(amount: Real), greet(who: Party)
assume price > 0
`

// loadClauses reads a contract whose clauses are separated by semicolons, and named c1, c2, …. One may begin "overrides c1:".
func loadClauses(t testing.TB, header string, contracts ...string) *spec.Module {
	t.Helper()
	var text strings.Builder
	text.WriteString(header)
	for i, clauses := range contracts {
		fmt.Fprintf(&text, "\ncontract k%d {\n", i)
		for j, clause := range strings.Split(clauses, ";") {
			if clause = strings.TrimSpace(clause); !strings.HasPrefix(clause, "overrides") {
				clause = ": " + clause
			}
			fmt.Fprintf(&text, "clause c%d %s\n", j+1, clause)
		}
		text.WriteString("}\n")
	}
	module, err := elaborate.LoadText("test.cl", text.String())
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func conflictsIn(t *testing.T, module *spec.Module, options Options) Report {
	t.Helper()
	solver := smt.New(smt.Config{})
	defer solver.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	report, err := Conflicts(ctx, module, module.Contracts[0], solver, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// summary writes each conflict as its clauses and the length of its run.
func summary(r Report) string {
	var all []string
	for _, c := range r.Conflicts {
		var names []string
		for _, clause := range c.Clauses {
			names = append(names, clause.Name)
		}
		all = append(all, fmt.Sprintf("%s@%d", strings.Join(names, "+"), c.Run.Steps()))
	}
	if r.Free() {
		return "free"
	} else if r.Undecided != nil {
		all = append(all, "unknown: "+r.Undecided.Error())
	}
	return strings.Join(all, " ")
}

func TestConflicts(t *testing.T) {
	const consent = "var agreed(i: Invoice): Bool = false on accept(i) := true\n"
	const debt = "var debt: Real = 100 on pay(?n) := debt - n\n"
	for _, test := range []struct{ extra, clauses, want string }{
		{"", "O(a); F(a)", "c1+c2@0"},
		{"", "always O(a); [b]F(a); [b.b]F(a); always F(c)", "c1+c2@1 c1+c3@2"},
		{"", "O(a | b); F(a); next F(b); F(b)", "c1+c2+c4@0"},
		{"", "O(x); [a]O(y)", "free"},
		{"", "always O(a) by 2027-03-01", "c1@0"},
		{"", "always [a]O(a) by today", "c1@1"},
		{"", "always [a]O(a) within 0 seconds", "c1@1"},
		{"", "always [open(?i) | ship(?i)]O(ship(i)) by 2027-03-01", "c1@1"},
		{"", "always [a]O(b) by 2027-03-01; always [b]O(a) by 2027-03-01", "c1+c2@1"},
		{"", "always [a]O(b) by 2027-03-01; always [b]O(c) by 2027-03-01", "free"},
		{"", "always [a]O(a) by today + 1 day", "free"},
		{"", "always (p => O(a) by 2027-03-01)", "free"},
		{"", "always (count(a) < 3 => O(a) by 2027-03-01)", "free"},
		{"", "always (sum(n for pay(?n)) < 100 => O(pay(_)) by 2027-03-01)", "free"},
		{"", "always O(x); [a]P(y)", "c1+c2@1"},
		{"", "O(a & a); F(a & a & a)", "free"},
		{"", "O({a}); O(b)", "c1+c2@0"},
		{"", "O(a); F({a})", "free"},
		{"", "O(a) or O(b); F(a)", "free"},
		{"", "P(a) or P(b); F(a); F(b)", "c1+c2+c3@0"},
		{"", "always [a](!ok => O(b)); always F(b); [c]F(a)", "c1+c2@1"},
		{"", "always [greet(?who)]F(greet(who)); always O(greet(seller))", "c1+c2@1"},
		{"", "always (p => O(a)); always (!p => F(a))", "free"},
		{"assume !(p and q)\n", "always (p => O(a)); always (q => F(a))", "free"},
		{"assume !(p and q)\n", "O(a where (p)); O(b where (q))", "c1+c2@0"},
		{"conflict (a | b) # c\n", "[a]O(d); [c]F(d)", "free"},

		// Guards and amounts.
		{"", "always (traffic > 100 => O(a)); always (traffic < 101 => F(a))", "free"},
		{"", "always (traffic > 100 => O(a)); always (traffic < 102 => F(a))", "c1+c2@0"},
		{"", "always O(pay(price)); always F(pay(?n) where (n <= 0))", "free"},
		{"", "always O(pay(price)); always F(pay(?n) where (n > 50))", "c1+c2@0"},
		{"", "O(pay(?n) where (n > 10)); F(pay(?n) where (n > 20))", "free"},
		{"", "O(pay(?n) where (n > 20)); F(pay(?n) where (n > 10))", "c1+c2@0"},
		{"", "O(pay(_)); F(pay(5))", "free"},

		{"", "always O(pay(traffic)); always F(pay(?n) where (n > old(traffic)))", "free"},
		{"", "always O(pay(traffic)); always F(pay(?n) where (n > 5))", "c1+c2@0"},
		{"", "always O(pay(traffic) & bill(\"A\", traffic + 1)); always F(pay(?n) & bill(_, n))", "free"},

		// Instances.
		{"", "always [accept(?i)]O(ship(i)); always [reject(?i)]F(ship(i))", "free"},
		{"", "always [accept(?i)]O(ship(i)); always [reject(?i)] always F(ship(i))", "c1+c2@2"},
		{"", "always [open(?i)](O(accept(i)) and F(settle(i)))", "free"},
		{"", "always [bill(?i, ?n)](O(pay(n)) and F(pay(?m) where (m > n)))", "c1@1"},
		{"", "always [bill(?i, ?n)]O(remit(i, n)); always F(remit(_, ?n) where (n > 1000))", "c1+c2@1"},
		{"", "always [bill(?i, ?n) where (n <= 1000)]O(remit(i, n)) within 30 days; always F(remit(_, ?n) where (n > 1000))", "free"},
		{"", "always [open(?i)]O(ship(_)); always [reject(?i)] always F(ship(i))", "free"},
		{"", "[open(?i) . ship(i)][(accept(?j) . settle(j))*]O(a); next next next next next next F(a)", "c1+c2@6"},

		// Pending duties and deadlines.
		{"", "O(a) eventually; always F(a)", "c1+c2@0"},
		{"", "always [c]O(a) eventually; [(!b)*]F(a)", "free"},
		{"", "O(a) eventually; [(!b)*]F(a); [(!c)*]F(b)", "free"},
		{"", "[d]O(a) eventually; [(!b)*]F(a); [(!a)*]F(b); always F(e)", "c1+c2+c3@1"},
		{"", "O(a) eventually; always (p => F(a))", "free"},
		{"", "always [a]O(b) within 3 days; always (traffic > 100 => F(b))", "free"},
		{"assume traffic > 100\n", "always [a]O(b) within 3 days; always (traffic > 100 => F(b))", "c1+c2@1"},
		{"", "always [a]O(b) within 3 days; always (traffic > 100 => F(b)); always (traffic < 101 => F(b))", "c1+c2+c3@1"},
		{debt, "always [a]O(b) within 3 days; always (debt > 0 => F(b))", "free"},
		{"", "O(erase) within 30 days; F(erase) for 365 days", "c1+c2@0"},
		{"", "O(erase) within 30 days; overrides c1: F(erase) for 365 days", "free"},
		{"", "O(erase) within 30 days; F(erase) for 29 days", "free"},
		{"", "always [c]O(a); overrides c1: always [b]F(a) for 5 days", "free"},
		{"", "O(erase) within 30 days; F(erase) for 30 days", "c1+c2@0"},
		{"", "always [a]O(erase) within 30 days; always [hold]F(erase) for 10 days", "c1+c2@2"},
		{"", "always [a]O(erase) within 30 days; overrides c1: always [hold]F(erase) for 365 days", "free"},
		{"", "always [open(?i)]O(settle(i)) within 30 days; overrides c1: always [reject(?i)]F(settle(i)) for 365 days", "free"},
		{"", "always [open(?i)](O(settle(i)) within 30 days and F(settle(i)) for 5 days)", "c1@2"},
		{"", "always [open(?i)]O(settle(i)) within 30 days; F(settle(_)) for 5 days", "free"},
		{"", "always [open(?i)]O(ship(i)) within 5 days; always [open(?i)][(!settle(i))*]F(ship(i))", "free"},
		{"", "always [open(?i)]O(ship(i)) within 5 days; always [reject(?i)] always F(ship(i))", "c1+c2@1"},
		{"", "always [a](O(b) within 30 days ends on c); always [c] always F(b)", "c1+c2@1"},
		{"", "(always [a]O(b) within 30 days) ends on c; always [c] always F(b)", "free"},
		{"", "O(a) within 2 steps; overrides c1: F(a) and next F(a)", "free"},
		{"", "always [bill(_, ?n)]O(pay(n)); always F(pay(_))", "c1+c2@1"},
		{"", "always F(pay(_)); overrides c1: always [bill(_, ?n)]O(pay(n))", "free"},
		{"", "O(a) within 2 days or P(b); always F(a); always F(b)", "c1+c3@0"},
		{"", "O(a) within 5 days or P(b); always F(a); F(b) for 1 day", "c1+c2+c3@0"},
		{"", "O(b) within 3 days ends on c; [(!c)*]F(b)", "c1+c2@0"},
		{"", "always [a]O(b) within 3 days; always [c]F(b)", "free"},
		{"", "O(b) eventually; always [a]F(b) for 5 days; always [c]O(d) within 3 days", "free"},
		{"", "always P(a); always [c]F(a) for 365 days", "c1+c2@1"},
		{"", "O(a) within 3 days else always P(b); always F(b)", "c1+c2@0"},
		{"", "O(a) by 2027-03-31", "free"},
		{"", "[at 2027-03-01]O(a) by 2027-03-31; always (today >= 2027-03-01 => F(a))", "c1+c2@0"},
		{"", "always [open(?i)]O(accept(i) + reject(i))", "free"},
		{"", "always [bill(?i, ?n)]O(remit(i, ?m) where (m >= n)); always F(remit(_, ?m) where (m < 0))", "free"},
		{"", "always [bill(?i, ?n)]O(remit(i, _) where (sum(m for remit(i, ?m)) >= n)) within 30 days; always F(remit(_, ?m) where (m <= 0))", "free"},
		{"assume forall i: Invoice. i = \"A\" or i = \"B\"\n", "always O(ship(?i) where (i != \"A\" and i != \"B\"))", "c1@0"},

		// Kept variables.
		{consent, "always [open(?i)](agreed(i) => O(ship(i))); always forall i: Invoice. (!agreed(i) => F(ship(i)))", "free"},
		{consent, "always [open(?i)]O(ship(i)); always forall i: Invoice. (!agreed(i) => F(ship(i)))", "c1+c2@1"},
		{consent, "always [open(?i)]O(ship(i)) within 9 days; always forall i: Invoice. (!agreed(i) => F(ship(i)))", "free"},
		{debt, "always (debt > 0 => O(a)); always (debt <= 0 => F(a))", "free"},
		{debt, "always [a](debt > 0 => O(pay(debt))); always F(pay(_) where (debt < 0))", "free"},
		{debt, "always [a](debt > 0 => O(pay(_) where (debt = 0)) within 9 days ends on any where (debt <= 0)); always F(pay(?n) where (n <= 0))", "free"},
		{consent, "always [open(?i)]O(accept(i) & ship(i)); always F(ship(?i) where (!agreed(i)))", "free"},
		{debt, "always O(a); always (debt <= 0 => F(a))", "c1+c2@1"},
	} {
		t.Run(test.clauses, func(t *testing.T) {
			module := loadClauses(t, conflictDeclarations+test.extra, test.clauses)
			if got := summary(conflictsIn(t, module, Options{})); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

// Two instances can share out two choices, and a third then has none.
func TestClashOfThreeInstances(t *testing.T) {
	for _, clauses := range []string{
		"always [open(?i)]O(ship(i) | settle(i)); always F(ship(_) & ship(_) | settle(_) & settle(_))",
		"always [open(?i)]O(ship(i)); always F((ship(?i) & ship(?j) & ship(?k)) where (i != j and j != k and i != k))",
	} {
		report := conflictsIn(t, loadClauses(t, conflictDeclarations, clauses), Options{Brief: true})
		if !strings.HasPrefix(summary(report), "c1+c2@1") || len(report.Conflicts[0].Run.Transitions[0].Done) != 3 {
			t.Errorf("%s: got %s", clauses, summary(report))
		}
	}
}

func TestRunHasNoIdleUpdates(t *testing.T) {
	module := loadClauses(t, conflictDeclarations+"var debt: Real = 0 on bill(_, ?n) := debt + n on pay(?n) := debt - n\n", "always [a]O(b) within 3 days; always [a]F(b) for 9 days; always (debt > 9 => F(c))")
	report := conflictsIn(t, module, Options{})
	if summary(report) != "c1+c2@1" || fmt.Sprint(notation.Strings(report.Conflicts[0].Run.Transitions[0].Done)) != "[a]" {
		t.Errorf("got %s: %+v", summary(report), report.Conflicts)
	}
}

func TestCauses(t *testing.T) {
	for _, test := range []struct {
		clauses                string
		violation, concurrency Answer
		interleaved            string
	}{
		{"always [a]O(b); always [c]F(b)", No, Yes, "free"},
		{"always [a]O(b); always [c] next F(b)", No, No, "c1+c2@2"},
		{"always [a]O(b); always [c]F(b); [d]O(c)", No, No, "c1+c2@2"},
		{"O(a) else O(b); always F(b)", Yes, No, "c1+c2@1"},
		{"[a]O(b); always F(b); F(a)", Yes, No, "c1+c2@1"},
		{"always [open(?i)]O(ship(i)); always [reject(?i)]F(ship(i))", No, Yes, "free"},
	} {
		module := loadClauses(t, conflictDeclarations, test.clauses)
		report := conflictsIn(t, module, Options{})
		if len(report.Conflicts) != 1 {
			t.Fatalf("%s: %s", test.clauses, summary(report))
		}
		if c := report.Conflicts[0]; c.NeedsViolation != test.violation || c.NeedsConcurrency != test.concurrency {
			t.Errorf("%s: needs a violation: %v, concurrency: %v", test.clauses, c.NeedsViolation, c.NeedsConcurrency)
		}
		if got := summary(conflictsIn(t, module, Options{Runs: conduct.Runs{Interleaved: true}})); got != test.interleaved {
			t.Errorf("%s: interleaved: got %s, want %s", test.clauses, got, test.interleaved)
		}
	}
}

func TestLimit(t *testing.T) {
	module := loadClauses(t, "action a", "always O(a); next next F(a); F(a); next F(a)")
	report := conflictsIn(t, module, Options{Limit: 2})
	if got := summary(report); got != "c1+c3@0 c1+c4@1" || !report.More {
		t.Errorf("got %s, more: %v", got, report.More)
	}
}

func TestWhatIsNotShownIsUnknown(t *testing.T) {
	module := loadClauses(t, conflictDeclarations, "always (traffic > 100 => O(a)); always (traffic < 101 => F(a))")
	late, stop := context.WithTimeout(t.Context(), 0)
	defer stop()
	report, err := Conflicts(late, module, module.Contracts[0], nil, Options{})
	if err != nil || report.Free() || report.Undecided != decide.ErrOutOfTime {
		t.Errorf("a search that was cut short gave %s, %v", summary(report), err)
	}
	missing := smt.New(smt.Config{Program: "./no-such-z3"})
	defer missing.Close()
	if report, _ = Conflicts(t.Context(), module, module.Contracts[0], missing, Options{}); !strings.Contains(summary(report), "Z3") {
		t.Errorf("without Z3, guards gave %s", summary(report))
	}
	module = loadClauses(t, "action a\nassume now > 2030-01-01", "O(a) by 2027-01-01")
	if report = conflictsIn(t, module, Options{}); !strings.Contains(summary(report), "no run") {
		t.Errorf("with no run that starts in time: %s", summary(report))
	}
	if (Report{}).Free() {
		t.Error("the zero report is conflict-free")
	}
}

// A misleading search says of every condition that it holds, or shows a run to some other state.
type misleading struct {
	search
	holds bool
}

func (m misleading) Check(ctx context.Context, _ *logic.Expr, _ ...*logic.Expr) reach.Answer {
	if m.holds {
		return reach.Answer{Holds: true}
	}
	return m.search.Check(ctx, logic.Never)
}

func (m misleading) CheckWithin(ctx context.Context, safe []*logic.Expr, _ int) []reach.Answer {
	return m.CheckAll(ctx, safe)
}

func (m misleading) CheckAll(ctx context.Context, safe []*logic.Expr) (answers []reach.Answer) {
	for _, condition := range safe {
		answers = append(answers, m.Check(ctx, condition))
	}
	return answers
}

// Prove returns a good proof, of less than it was asked for.
func (m misleading) Prove(ctx context.Context, p *safety.Problem) (*reach.Proof, error) {
	return m.search.Prove(ctx, &safety.Problem{Definitions: p.Definitions, Start: p.Start, Step: p.Step})
}

func TestALyingSearchSettlesNoConflict(t *testing.T) {
	honest := newSearch
	defer func() { newSearch = honest }()
	for clauses, claimsFree := range map[string]bool{"[c]O(a); [b]F(a)": true, "[x]O(a); [y]F(a)": false, "[x]P(a); [y]F(a)": false} {
		// It calls a contract with a conflict free, or else finds a run and then says that nothing can be done after it.
		holds := claimsFree
		newSearch = func(p *safety.Problem, laws []logic.Law, solver *smt.Session, candidates []*logic.Expr) search {
			defer func() { holds = true }()
			return misleading{honest(p, laws, solver, candidates), holds}
		}
		report := conflictsIn(t, loadClauses(t, conflictDeclarations, clauses), Options{})
		if report.Sealed.Verdict() != verdict.Unknown || report.Conflicts != nil || !strings.Contains(summary(report), "kernel") {
			t.Errorf("%s: %s", clauses, summary(report))
		}
	}
}

// Choices that depend on each other densely are not resolved one by one, if they can all be followed.
func TestDenseChoices(t *testing.T) {
	const pairs = 12
	header, clauses := "", []string{"always [even0]P(odd1)"}
	for i := range pairs {
		header += fmt.Sprintf("action even%d, odd%[1]d\n", i)
		for j := range pairs {
			clauses = append(clauses,
				fmt.Sprintf("always O(even%d | odd%d | odd%d)", i, j, (i+j)%pairs),
				fmt.Sprintf("always F(odd%d & even%d & odd%d)", i, j, (i+j%(pairs-1)+1)%pairs))
		}
	}
	for extra, free := range map[string]bool{"O(any)": true, "[odd0](O(even1) and F(even1))": false} {
		module := loadClauses(t, header, strings.Join(append(clauses, extra), ";"))
		if report := conflictsIn(t, module, Options{Limit: 1}); report.Free() != free || !free && report.Conflicts == nil {
			t.Errorf("with %s: %s", extra, summary(report))
		}
	}
}

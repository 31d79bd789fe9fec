package elaborate_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

const dated = `
calendar {
  zone "Europe/Oslo"
  workdays monday to friday
  hours 09:00 to 17:00
  holidays 2027-05-17
  roll forward
}
sort Bill
const signed: Date
const grace: Real = 3 days
var n: Int
var seen: Time
fact p
action a, b, pay(i: Bill, x: Real), invoice(i: Bill, due: Date), login(t: Time)
contract k { clause one: always [violated(two)]O(a) within 1 day clause two: always F(b) }
`

func TestTimedFormsPrintAsWritten(t *testing.T) {
	s := elaborate.NewScope(load(t, dated)).Open()
	for _, text := range []string{
		"O(a) within 72 hours", "O(a) within 2 weeks", "O(a) within 1.5 days", "O(a) within n months",
		"O(a) within 5 business days while (!p) separately else F(b) for 1 year",
		"O(a) by 2027-03-31", "O(a) by 2027-03-31T14:30", "O(a) by end_of_month(today) + 3 days",
		"[invoice(?i, ?d)]O(pay(i, 10 * (today - d) / 1 day)) by d + 1 month",
		`[invoice("A", 2027-02-05) | login(2027-10-31T02:30+01:00)]p`,
		"[at 2027-03-31]p", "[at seen]p", "[after 3 business hours]p",
		"[every month from 2027-01-31 to 2027-12-31]p", "[every 2 weeks from signed]p",
		"now <= 2027-06-30", "signed - 2 business days < seen", "today > 2027-06-30", "Int(signed) mod 7 = 0",
		"let d = today in [a]O(b) by d", "let x = n + 1 in [a]n = x",
		"min(n, 2, 3) + abs(n) ^ 2 > ceil(n / 2) - floor(grace)", "max(signed, today) = 2027-01-01",
		"count(a) > count(a | b in last 3 months)", "!done(a in last 7 days)", "count(a) > 0", "count(violated(k.two) in this quarter) > 1",
		"[invoice(?i, _)]sum(y for pay(i, ?y) where (y > 0) in previous month) > max(y for pay(_, ?y) since a)",
		"max(today for a) + 1 day < today",
	} {
		formula := goal(t, s, text).Formula
		if got := notation.String(formula); got != text {
			t.Errorf("%s is printed as %s", text, got)
		}
		checkPrinting(t, s, formula, true)
	}
}

var timedProductions = map[byte][]string{
	'A': {"p", "O(a)", "!$A", "($A and $A)", "[$g]$A", "$t < $t", "$d = $d", "$d <= $i", "$i != $d", "done($g $w)", "(if p then ($A) else ($A))",
		"(O($g) within $D else $A)", "(F($g) for $D while (p))", "(O($g) by $d separately)", "(O($g) by $i)", "[at $d]$A", "[at $i]$A", "[after $D]$A",
		"[every 2 months from $d to $d]$A", "(let v = $d in (v > $d and $A))", "(let u = $t in (u > $t and $A))", "(forall e: Date. e < $d and $A)",
		"[invoice(?i, ?d)](sum(x for pay(i, ?x) where (today > d) $w) > $t)", "[login(?t)](t > $d)"},
	'g': {"a", "pay(_, _)", "($g | $g)", "invoice(_, $d)", "login($i)", "login($d)", `pay("A", $t)`, "(a where ($t > 0))"},
	'w': {"in this week", "in previous year", "in last 2 months", "in last 3 business hours", "since $g"},
	'D': {"2 weeks", "n business days", "($t) hours", "1 year", "0.5 days"},
	'd': {"today", "signed", "2027-02-28", "($d + $D)", "($d - $D)", "end_of_quarter($d)", "min($d, $d)", "(if p then $d else $d)", "day_of($i)", "max($d for $g)"},
	'i': {"now", "seen", "2027-10-31T02:30", "($i + 3 hours)", "midnight_of($d)"},
	't': {"n", "3", "2.5%", "($t + $t)", "($d - $d)", "abs($t)", "floor($t)", "max($t, $t)", "($t) ^ 2", "count($g $w)", "min($t for $g)", "Int($d)", "month_of($d)"},
}

func TestPrintedTimedFormulasReadBack(t *testing.T) {
	r, file := rand.New(rand.NewPCG(7, 8)), elaborate.NewScope(load(t, dated))
	for accepted := 0; accepted < 1000; {
		s := file.Open()
		if formula, err := s.Parse(syntax.NewSource("goal", generate(r, timedProductions, 'A', 1+r.IntN(3))), logic.Bool); err == nil {
			text := notation.String(formula)
			want, _ := logic.Translate(formula)
			if back, _ := logic.Translate(goal(t, s, text).Formula); back != want {
				t.Fatalf("%s reads back with another meaning, as %s", text, notation.String(goal(t, s, text).Formula))
			}
			accepted++
		}
	}
}

func TestCountDeclaresAnActionOnTheCommandLine(t *testing.T) {
	s := elaborate.NewScope(nil).Open()
	if goal(t, s, "count(a | pay(_)) >= 0"); s.LookupAction("a") == nil || s.LookupValue("count") != nil {
		t.Error("count is read as a variable")
	}
}

func TestValuesOfTerms(t *testing.T) {
	s := elaborate.NewScope(load(t, dated))
	for _, text := range []string{
		"2027-01-31 + 1 month = 2027-02-28", "2028-02-29 - 1 year = 2027-02-28", "2027-01-01 + 2 weeks = 2027-01-15",
		"2027-01-01 + grace = 2027-01-04", "(2027-04-01 - 2027-03-01) / 1 day = 31",
		"2027-05-14 + 1 business day = 2027-05-18", "2027-05-18 - 1 business day = 2027-05-14", "2027-05-15 + 0 business days = 2027-05-15",
		"2027-05-15 + (1 - 2) business days = 2027-05-14",
		"start_of_week(2027-01-03) = 2026-12-28", "end_of_week(2027-01-04) = 2027-01-10", "end_of_month(2028-02-01) = 2028-02-29",
		"start_of_quarter(2027-06-30) = 2027-04-01", "end_of_year(1969-03-01) = 1969-12-31",
		"2027-06-30T23:59 <= 2027-06-30", "2027-06-30T00:00 = 2027-06-30", "2027-07-01T00:00 > 2027-06-30",
		"!(2027-06-30 < 2027-06-30T12:00)", "!(2027-06-30 > 2027-06-30T12:00)", "2027-06-30 != 2027-06-29T23:59:59.5",
		"2027-06-30T02:00 = 2027-06-30T00:00Z", "2027-03-01T01:00 = 1803859200", "day_of(2027-06-30T23:00Z) = 2027-07-01",
		"min(3, 1, 2) = 1", "max(2027-01-01, 2027-02-01) = 2027-02-01", "abs(-2.5) = 2.5", "floor(-2.5) = -3", "ceil(2.1) = 3",
		"-2 ^ 2 = -4", "2 ^ 3 ^ 2 = 512", "2 ^ -2 = 0.25", "200 * 2.5% = 5", "100% = 1",
	} {
		holds, err := new(model.Reader).Holds(t.Context(), goal(t, s, text).Formula)
		if err != nil || !holds {
			t.Errorf("%s is %v, %v", text, holds, err)
		}
	}
}

func TestPeriods(t *testing.T) {
	s := elaborate.NewScope(load(t, dated))
	for text, want := range map[string]logic.Period{
		"O(a) within 2 weeks":          {Unit: logic.Days, Length: logic.Integer(14), Rolls: true},
		"O(a) within 1.5 days":         {Unit: logic.Seconds, Length: logic.Integer(129600)},
		"F(a) for 1 year":              {Unit: logic.Months, Length: logic.Integer(12)},
		"O(a) within 2 business hours": {Unit: logic.BusinessSeconds, Length: logic.Integer(7200)},
		"O(a) by 1970-01-03":           {Unit: logic.UpToDay, Length: logic.Integer(2), Rolls: true},
		"[after 3 business days]p":     {Unit: logic.BusinessDays, Length: logic.Integer(3)},
	} {
		want.Calendar, want.While = s.Module().Calendar, logic.True
		if got := logic.PeriodOf(goal(t, s, text).Formula); got != want {
			t.Errorf("%s has unit %d, length %s and rolls: %v", text, got.Unit, notation.String(got.Length), got.Rolls)
		}
	}
}

func TestTheFilesZoneComesBeforeTheLoaders(t *testing.T) {
	for text, want := range map[string]string{dated: "Europe/Oslo", "calendar { roll forward }": "given", "": "given"} {
		m, err := elaborate.Loader{Zone: time.FixedZone("given", 3600)}.LoadSource(syntax.NewSource("a.cl", text))
		if got := calendar.Of(m.Calendar).Zone().String(); err != nil || got != want {
			t.Errorf("the zone is %s, %v; want %s", got, err, want)
		}
	}
}

func TestNewWordsAreStillNames(t *testing.T) {
	m := load(t, `
sort Date
const Time, business, since, let, month: Int
var today: Date
var count(x: Int), sum(x: Int), min(x: Int, y: Int), power, calendar: Int
action at, after(n: Int), every, met(n: Int), separately
theorem t: [at][after(let)][every + met(month)]O(separately) and today = "x" and
  power > count(business) + min(since, Time) + sum(calendar - since)
`)
	if len(m.Kept) != 0 || len(m.Laws) != 0 {
		t.Errorf("the file has %d kept variables and %d laws", len(m.Kept), len(m.Laws))
	}
}

func TestEqualHistoriesShareAVariable(t *testing.T) {
	m := load(t, dated+`
define paid(j: Bill) := sum(z for pay(j, ?z) in this year)
theorem t: forall i: Bill. paid(i) = sum(y for pay(i, ?y) in this year)`)
	const name = `sum(x for pay(Bill'1, ?x) in this year)`
	if len(m.Kept) != 1 || m.Kept[0].Variable.Name != name || elaborate.NewScope(m).LookupValue(name) == nil {
		t.Errorf("there are %d variables, of which the first is %s", len(m.Kept), m.Kept[0].Variable.Name)
	}
}

func TestIfChoosesBetweenNorms(t *testing.T) {
	s := elaborate.NewScope(load(t, dated))
	for text, want := range map[string]string{
		"if p then O(a) else O(b)":                         "if p then (O(a)) else (O(b))",
		"if p then [a]O(a) within 1 day else F(b)":         "if p then ([a]O(a) within 1 day) else (F(b))",
		"if p then (O(a) else O(b)) else P(a)":             "if p then (O(a) else O(b)) else (P(a))",
		"if p then O(a) else if n > 0 then O(b) else P(a)": "if p then (O(a)) else if n > 0 then (O(b)) else (P(a))",
	} {
		if got := goal(t, s, text).Formula; got.Op() != logic.OpIte || notation.String(got) != want {
			t.Errorf("%s is read as %s", text, notation.String(got))
		}
	}
}

func TestAClauseNamedOnItsOwnOverridesNothing(t *testing.T) {
	s := elaborate.NewScope(load(t, "action a contract K { clause ban: F(a) clause rescue overrides ban: O(a) }"))
	claim := goal(t, s, "K refines K.ban and K.rescue")
	if len(claim.Refiner.Clauses[1].Overrides) != 1 || len(claim.Target.Clauses[1].Overrides) != 0 {
		t.Errorf("the contract has %v, and the two clauses %v", claim.Refiner.Clauses[1].Overrides, claim.Target.Clauses[1].Overrides)
	}
	if goal(t, s, "conflict_free(K)").ConflictFree != claim.Refiner {
		t.Error("conflict_free is about another contract")
	}
}

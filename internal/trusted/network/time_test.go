package network_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/engine/follow"
	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/syntax"
)

const timedDeclarations = `sort I
action a, b, c, d, go, hold, resume, x(i: I), y(i: I), pay(n: Real), sign(d: Date)
power quit
fact busy
var held: Bool = false on hold := true on resume := false
var debt: Real = 100 on pay(?n) := debt - n
`

// findings follows some clauses from 2027-01-01 through rows such as "01-02 go", up to a day of that year.
// It gives each violation as its clause, its time and the first letter of its status, and then the void acts.
func findings(t *testing.T, clauses, rows, until string) string {
	module, err := elaborate.LoadText("t.cl", timedDeclarations+"contract k { clause "+strings.ReplaceAll(clauses, ";", " clause")+" }")
	if err != nil {
		t.Fatal(err)
	}
	log := `{"time": "2027-01-01"}` + "\n"
	for row := range strings.SplitSeq(rows+"; "+until+" d", "; ") {
		when, action, _ := strings.Cut(row, " ")
		log += fmt.Sprintf(`{"time": "2027-%s", "done": [%q]}`+"\n", when, action)
	}
	var found []*monitor.Violation
	var told, void []string
	_, err = follow.Follow(t.Context(), follow.Watch{
		Module: module, Contracts: module.Contracts, Log: logs.Log{Inputs: []logs.Input{{Reader: strings.NewReader(log)}}},
		Observer: monitor.Observer{
			Found: func(v *monitor.Violation) { found = append(found, v) },
			Void:  func(monitor.VoidAct) { void = append(void, "void") },
		},
	})
	if _, refused := err.(syntax.ErrorList); refused {
		return "refused"
	} else if err != nil {
		t.Fatal(err)
	}
	for _, v := range found {
		when := string(v.At.Time.AppendTime(nil, calendar.UTC))[len("2027-"):len("2027-01-01T00:00")]
		told = append(told, fmt.Sprintf("%s@%s:%.1s", v.Clause.Name, strings.TrimSuffix(when, "T00:00"), v.Status))
	}
	return strings.Join(append(told, void...), " ")
}

func TestWhatTimeDoesToNorms(t *testing.T) {
	for _, c := range []struct{ clauses, rows, until, want string }{
		{"p: always (held => O(a) within 3 days)", "01-02 hold; 01-03 d; 01-04 d", "02-01", "p@01-06:u"},
		{"p: always (held => O(a) within 3 days)", "01-02 hold; 01-03 resume; 01-04 hold", "02-01", "p@01-06:u"},
		{"p: always (held => O(a) within 3 days)", "01-02 hold; 01-03 a; 01-10 a", "02-01", "p@01-07:u p@01-14:u"},
		{"p: always O(a) within 3 days", "01-02 a; 01-03 d", "02-01", "p@01-06:u"},
		{"p: always (held => F(a) for 3 days)", "01-02 hold; 01-03 a; 01-10 resume; 01-13 a; 01-14 a", "02-01", "p@01-03:u p@01-13:u"},
		{"p: always [go]O(a) within 10 days; h overrides p: always [b]F(a) for 15 days", "01-01 go; 01-02 b", "03-01", "p@01-28:u"},
		{"p: always [go]O(a) within 10 days; h overrides p: always [b]F(a) for 5 days", "01-01 go; 01-02 b", "03-01", "p@01-12:u"},
		{"p: always [go]O(a) within 10 days; h overrides p: always (held => F(a))", "01-01 go; 01-05 hold; 02-01 resume", "03-01", "p@02-12:u"},
		{"p: always [go]O(a) by 2027-01-11; h overrides p: always (held => F(a))", "01-01 go; 01-05 hold; 02-01 resume", "03-01", "p@02-12:u"},
		{"p: always [go]O(a) within 10 days; h overrides p: always [b]F(a) for 15 days", "01-01 go; 01-02 b; 01-10 b", "03-01", "p@02-05:u"},
		{`p: always [x(?i)]O(y(i)) within 10 days; h overrides p: always F(y(_)); q overrides h: always P(y("A"))`, `01-01 x("A"); 01-01 x("B")`, "03-01", "p@01-12:u"},
		{"p: always [go](O(a) within 2 days or O(b) within 5 days)", "01-01 go; 01-05 a", "03-01", "p@01-07:u"},
		{"p: always [go](O(a) within 2 days or O(b) within 5 days)", "01-01 go; 01-05 b", "03-01", ""},
		{"p: always [go]((O(a) within 2 days else O(c) within 1 day) or (O(b) within 2 days else O(d) within 9 days))", "01-01 go; 01-08 d", "03-01", "p@01-04:r"},
		{"p: always [go](F(a) for 2 days or O(b) within 5 days)", "01-01 go", "03-01", ""},
		{"p: always [go](F(a) for 2 days or O(b) within 5 days)", "01-01 go; 01-02 a", "03-01", "p@01-07:u"},
		{"p: always [go]O(a) within 3 days; q: always [violated(p)]O(b) within 4 days", "01-01 go", "03-01", "p@01-05:u q@01-09:u"},
		{"p: always F(a); q: always [violated(p)]O(b) within 4 days", "01-01 a", "03-01", "p@01-01:u q@01-06:u"},
		{"p: always [go]O(a) within 3 days; q: always [met(p)]O(b) within 4 days", "01-01 go; 01-02 a; 01-03 a", "03-01", "q@01-07:u"},
		{"p: always [go]O(a) within 3 days; q: always (count(violated(p)) >= 2 => P(quit)); r: always [quit]O(b) within 1 day", "01-01 go; 01-02 go; 01-05 quit; 01-07 quit", "03-01", "p@01-05:u p@01-06:u r@01-09:u void"},
		{"p: always [go]O(a) within 3 days; q: always (count(violated(p)) >= 1 => O(b) within 4 days)", "01-01 go; 01-20 d", "03-01", "refused"},
		{"p: always [go]O(a) within 3 days; q: always (count(violated(p)) >= 1 => F(b))", "01-01 go; 01-20 b", "03-01", "p@01-05:u q@01-20:u"},
		{"p: always [go]O(a) within 3 days; q: always [violated(p)](count(violated(p)) >= 2 => O(b) within 4 days)", "01-01 go; 01-02 go", "03-01", "p@01-05:u p@01-06:u q@01-10:u"},
		{"p: [every month from 2027-01-31 to 2027-04-30](O(a) within 5 days else O(a) within 40 days)", "03-01 a; 03-02 a; 04-01 a; 05-01 a", "09-01", "p@02-06:r"},
		{"p: always [go]O(a) within 9 days separately", "01-01 go; 01-01 go; 01-02 a", "03-01", "p@01-11:u"},
		{"p: always [go]O(a) within 9 days separately", "01-01 go; 01-01 go", "03-01", "p@01-11:u p@01-11:u"},
		{"p: always [go]O(a) within 9 days", "01-01T08:00 go; 01-01T09:00 go", "03-01", "p@01-11:u"},
		{"p: always [go]let n = debt in O(pay(n)) within 9 days", "01-01 go; 01-02 pay(10); 01-03 pay(100)", "03-01", ""},
		{"p: always [sign(?d)][at d]O(a) within 3 days", "01-10 sign(2027-01-08)", "03-01", "p@01-12:u"},
		{"p: always [go][after 3 days]always F(a)", "01-01 go; 01-04T23:00 a; 01-05 a", "03-01", "p@01-05:u"},
		{"p: always [go]([after 3 days]O(a) within 2 days) ends on b", "01-01 go; 01-03 b", "03-01", ""},
		{"p: always [go][after 3 days]O(a) within 2 days", "01-01 go", "03-01", "p@01-07:u"},
		{"p: F(a) unless now > 2027-01-10", "01-10T12:00 a; 01-11 a", "03-01", "p@01-10T12:00:u"},
		{"p: always (count(a in last 2 days) >= 2 => F(a))", "01-01 a; 01-01 a; 01-02 a; 01-20 a", "03-01", "p@01-02:u"},
		{"p: always (count(a in this month) >= 1 => F(a))", "01-01 a; 01-02 a; 02-01 a", "03-01", "p@01-02:u"},
		{"p: always (count(a in last 2 days) >= 2 => O(b) within 1 day)", "01-01 a; 01-01 a; 01-20 a; 01-20 a", "03-01", "p@01-03:u p@01-22:u"},
		{"p: [at 2027-02-01](count(a in previous month) >= 1 => O(b) within 1 day)", "01-05 a", "03-01", "p@02-03:u"},
		{"p: [every month from 2027-02-01 to 2027-03-01]O(pay(sum(n for pay(?n) in previous month))) within 35 days", "01-05 pay(7); 03-02 pay(7)", "03-20", ""},
		{"p: always [go](O(a) within 2 hours else O(b) within 1 hour else O(c) within 1 day)", "01-01 go; 01-01T03:00 b", "03-01", "p@01-01T02:00:r"},
		{"p: always [go]O(a) within 3 days while (!held)", "01-01 hold; 01-02 go; 01-10 resume", "03-01", "p@01-13:u"},
		{"p: always [go]F(a) for 3 days while (!held)", "01-01 go; 01-02 hold; 01-10 a; 01-11 resume; 01-13 a; 01-14 a", "03-01", "p@01-10:u p@01-13:u"},
		{"p: always [go](O(a) within 3 days else always F(b))", "01-01 go; 01-09 b", "03-01", "p@01-05:u p@01-09:u"},
		{"p: always [go]((O(a) within 3 days else O(b) within 3 days) ends on c)", "01-01 go; 01-06 c", "03-01", "p@01-05:u"},
		{"p: always (today >= 2027-02-01 => P(quit)); r: always [quit]O(b) within 1 day", "01-05 quit; 02-02 quit", "03-01", "r@02-04:u void"},
		{"p: always [go]P(quit) for 3 days; n overrides p: always (held => F(quit))", "01-01 go; 01-02 hold; 01-03 quit", "03-01", "void"},
		{"p: always [go]always (debt > 0 => O(pay(_)) within 3 days)", "01-01 go; 01-03 go; 01-04 pay(100)", "03-01", ""},
		{"p: always [go]always (debt > 0 => O(pay(_)) within 3 days)", "01-01 go; 01-03 go", "03-01", "p@01-05:u"},
		{"p: always (!busy => [go]O(a) within 3 days)", "01-01 go", "03-01", "p@01-05:u"},
		{"p: always [go][(!b)*]O(a) within 3 days", "01-01 go; 01-02 d; 01-03 d", "03-01", "p@01-05:u"},
		{"p: always [go](held => O(a) within 3 days)", "01-01 go; 01-02 hold", "03-01", ""},
		{"p: always (held => O(a) eventually)", "01-01 hold; 01-02 d", "03-01", ""},
		{"p: always [go]O(a) within 3 days; q: always (!ok => O(b) within 4 days)", "01-01 go", "03-01", "refused"},
	} {
		if got := findings(t, c.clauses, c.rows, c.until); got != c.want {
			t.Errorf("%s\nafter %s: got %q, want %q", c.clauses, c.rows, got, c.want)
		}
	}
}

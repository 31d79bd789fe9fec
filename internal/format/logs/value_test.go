package logs

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/calendar"
)

func TestAmounts(t *testing.T) {
	var examples []example
	for written, want := range map[string]string{
		"$1,250.00": "1250", "$1,250": "1250", "1.250,5 €": "1250.5", "1\u00a0250,5": "1250.5", "CHF 1'250.50": "1250.5", "1,25,000.5": "125000.5",
		"1,250,000": "1250000", "1.250.000": "1250000", "1.250": "1.25", "(12.5)": "-12.5", "($12.50)": "-12.5", "12.5-": "-12.5", "−12": "-12",
		"-$12": "-12", "$-12": "-12", "１２": "12", "2%": "0.02", "1.5E+3": "1500", "0,125": "0.125", "kr 100": "100", "100 EUR": "100",
	} {
		examples = append(examples, example{text: "action,id,amount\npay,A,\"" + written + `"`, want: `2 pay("A", ` + want + ")"})
	}
	for _, written := range []string{"n/a", "NaN", "about 12", "12 kg", "1,2,3", "12,34.5", "1 2", "--1", "(12", "-12-", "$12€", ".", "1e9999", "1/0", "5 MIO"} {
		examples = append(examples, example{text: "action,id,amount\npay,A,\"" + written + `"`, want: "log:2:…is not a number"})
	}
	const ambiguous = "log:2:…is ambiguous; say with --decimal point or --decimal comma…"
	check(t, append(examples, []example{
		{text: "action,id,amount\npay,A,\"1,250\"", want: ambiguous},
		{text: "action;id;amount\npay;A;1.250", want: ambiguous},
		{text: "action\tid\tamount\tdate\npay\tA\t1.250\t14.01.2027", want: ambiguous},
		{text: "action;id;amount\npay;A;1.250\npay;B;3,5", stream: true, want: ambiguous},
		{text: "action;id;amount\npay;A;1.250\npay;B;3,5", want: "2 pay(\"A\", 1250)\n3 pay(\"B\", 3.5)"},
		{text: "action;id;amount\npay;A;1.250\npay;B;3.5", want: "2 pay(\"A\", 1.25)\n3 pay(\"B\", 3.5)"},
		{text: "action;n\ncount;1.250", want: "2 count(1250)"},
		{text: "action,id,amount\npay,A,1.250", format: Format{Decimal: Comma}, want: `2 pay("A", 1250)`},
		{text: "action,id,amount\npay,A,1.25", format: Format{Decimal: Comma}, want: "log:2:…does not go with --decimal comma"},
		{text: `{"action": "pay", "id": "A", "amount": 1.250}`, format: Format{Decimal: Comma}, want: `1 pay("A", 1.25)`},
	}...))
}

func TestDates(t *testing.T) {
	oslo, _ := calendar.LoadZone("Europe/Oslo")
	var examples []example
	for _, written := range []string{"2028-01-31", "31/01/2028", "20280131", "2028-01-31 23:59", "2028-01-30T23:00:00Z", "2028-01-31T00:00:00+09:00", "1832932800"} {
		examples = append(examples, example{text: "action,id,due\nbill,A," + written, format: Format{Zone: oslo}, want: `2 bill("A", 2028-01-31)`})
	}
	check(t, examples)
}

func TestTypedValuesAreInTheZoneOfTheCalendar(t *testing.T) {
	module := testModule(t)
	v := newVocabulary(module, Format{})
	steps, err := Format{}.ParseRun(module, `bill("A", 2028-01-31) . seen(2027-07-01T09:00) & notify . {}`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	steps[2].Facts, err = Format{}.ParseFacts(module, []string{"expiry=2028-02-01", "busy"})
	for _, step := range steps {
		got = append(got, tell(v, &Entry{Step: step.Step, Acts: true}))
	}
	want := []string{`0 bill("A", 2028-01-31)`, "0 seen(2027-07-01 09:00 Europe/Oslo) notify", "0 expiry=2028-02-01 busy=true"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDoubts(t *testing.T) {
	timed := Log{Timed: true}
	const untimed = "doubt: line 3 of the log has no time; say with --time…"
	check(t, []example{
		{
			text: "action\nnotfy(1)\nnotfy & other & notify",
			want: "`notfy`, in line 2 of the log, is not a declared action, so it counts as `other`; did you mean `notify`?\n" +
				"doubt: `notfy`, in line 2 of the log, may mean `notify`; say so with --map notfy=notify, or else give --ignore notfy\n2 other\n3 notify other other",
		},
		{text: "action\nnotfy\nnotify\ncafé", format: Format{Ignore: []string{"NOT*", "café"}}, want: "2 other\n3 notify\n4 other"},
		{text: "action\nnotify\nlogin\nstep2", want: "2 notify\n`login`…declare it if it matters\n3 other\n`step2`…declare it if it matters\n4 other"},
		{text: "action\nRechnung", want: "`Rechnung`…\n2 other\ndoubt: log holds no action that the contract declares; …--map Rechnung=ACTION…"},
		{text: "action\nother", want: "2 other"},
		{text: "action,id\n", want: "doubt: log has no entries, so nothing was checked"},
		{text: "", want: "doubt: log has no entries, so nothing was checked"},
		{text: "action,opted_ot\nnotify,true", want: "doubt: `opted_ot`, in line 1 of the log, may mean `opted_out`…\n2 notify"},
		{text: "action,opted_ot\nnotify,true", format: Format{Map: map[string]string{"opted_ot": "opted_out"}}, want: "2 notify opted_out=true"},
		{text: "action,busy\nnotify,very", format: Format{Ignore: []string{"busy"}}, want: "2 notify"},
		{text: `{"action": "notify", "user": {"busy": true}}`, want: "doubt: `user.busy`…may mean `busy`…\n1 notify"},
		{text: `{"facts": {"trafic": 1}}`, want: "`trafic`…is not a declared var or const…\ndoubt: `trafic`…may mean `traffic`…\n1 (no action)"},
		{text: "time,what,traffic\n0,notify,1", want: "doubt: line 2 of the log has no action, but `notify` under `what`…\n2 1970-01-01 traffic=1 (no action)"},
		{text: "action,n\ncount,1\n,2", want: "2 count(1)\ndoubt: line 3 of the log has no action, but `2` under `n`…\n3 (no action)"},
		{text: "time,action\n0,notify\n,café", log: timed, want: "2 1970-01-01 notify\n" + untimed + "\n3 café"},
		{text: "action,busy\n,true\nnotify", log: timed, want: "2 busy=true (no action)\n" + untimed + "\n3 notify"},
		{text: "time,action\nsoon,notify", log: timed, format: Format{Ignore: []string{"time"}, Untimed: true}, want: "2 notify"},
		{text: "time,action\n2,notify\n,café\n1,notify", want: untimed + "\n4 …01Z notify\n2 …02Z notify\n3 café"},
		{text: "date,time,action\n2027-01-04,,notify", log: timed, want: "doubt: line 2 of the log has a date but no time of day…\n2 2027-01-04 notify"},
		{text: "action,id,amount\npay,Inv,1\npay,INV,1", want: "2 …\ndoubt: `INV`, in line 3 of the log, and `Inv` count as two values of Id…\n3 pay(\"INV\", 1)"},
		{text: "action,id,amount\npay,cash,1", want: "doubt: `cash`…and `Cash` count as two values…\n2 pay(\"cash\", 1)"},
		{text: "action,id,amount\npay,cash,1", format: Format{Map: map[string]string{"cash": "Cash"}}, want: `2 pay("Cash", 1)`},
		{text: "action,id,amount\npay,cash,1", format: Format{Ignore: []string{"Id"}}, want: `2 pay("cash", 1)`},
		{text: "action,id,amount\npay,A,$1\npay,A,€1", want: "2 …\ndoubt: `€1`, in line 3 of the log, is not in $…\n3 …"},
		{text: "action,id,amount\npay,A,1.250\npay,A,\"3,5\"", want: "2 …\ndoubt: `3,5`…has a decimal comma, but `1.250`…\n3 …"},
	})
}

func TestExplain(t *testing.T) {
	var got []string
	example{text: "Ledger\nDate;Action;ID;Amount;Busy;Note\n2027-01-04;Pay;A;19,90;yes;x", log: Log{Explain: func(text string) { got = append(got, text) }}}.transcript(t, testModule(t))
	want := strings.ReplaceAll(`log is read as a table with ';' between its cells, with its header in line 2.
line 3: 2027-01-04;Pay;A;19,90;yes;x
  time    2027-01-04 01:00 Europe/Oslo, from ~Date~
  action  pay("A", 19.9), from ~Action~, ~ID~, ~Amount~
  value   busy = true, from ~Busy~
  unused  ~Note~`, "~", "`")
	if len(got) != 1 || got[0] != want {
		t.Errorf("got %s", got)
	}
}

func TestTimes(t *testing.T) {
	oslo, _ := calendar.LoadZone("Europe/Oslo")
	havana, _ := calendar.LoadZone("America/Havana")
	for _, e := range []example{
		{text: "2027-01-05T09:00:00+01:00", want: "2027-01-05T08:00:00Z"},
		{text: "2027-01-05 09:00:00,5-0130", want: "2027-01-05T10:30:00.5Z"},
		{text: "2027-01-05 09:00:00+01", want: "2027-01-05T08:00:00Z"},
		{text: "2027-01-05t09:00z", want: "2027-01-05T09:00:00Z"},
		{text: "2027-01-05 09:00:00 UTC", format: Format{Zone: oslo}, want: "2027-01-05T09:00:00Z"},
		{text: "20270105T090000Z", want: "2027-01-05T09:00:00Z"},
		{text: "1799139600.001", want: "2027-01-05T09:00:00.001Z"},
		{text: "2027-07-05", format: Format{Zone: oslo}, want: "2027-07-04T22:00:00Z"},
		{text: "2027-03-28 03:00", format: Format{Zone: oslo}, want: "2027-03-28T01:00:00Z"},
		{text: "1.2.2027", format: Format{Dates: DayFirst}, want: "2027-02-01T00:00:00Z"},
		{text: "1/2/2027 3:04\u202fPM", format: Format{Dates: MonthFirst}, want: "2027-01-02T15:04:00Z"},
		{text: "5 Jan 2027 09:00", want: "2027-01-05T09:00:00Z"},
		{text: "20270105", format: Format{Dates: Unix}, want: "1970-08-23T14:35:05Z"},
		{text: "01/02/2027", want: "ambiguous: it could be 1 February 2027 or 2 January 2027"},
		{text: "25/12/2027", want: "2027-12-25T00:00:00Z"},
		{text: "20270105", want: "could be a date or Unix seconds"},
		{text: "1799139600001", want: "2027-01-05T09:00:00.001Z"},
		{text: "1799139600000001", want: "2027-01-05T09:00:00.000001Z"},
		{text: "202701040815", want: "2027-01-04T08:15:00Z"},
		{text: "20270104081530", format: Format{Zone: oslo}, want: "2027-01-04T07:15:30Z"},
		{text: "999139600000", want: "--dates ms"},
		{text: "1500", format: Format{Dates: Milliseconds}, want: "1970-01-01T00:00:01.5Z"},
		{text: "20270105", format: Format{Dates: YearFirst}, want: "2027-01-05T00:00:00Z"},
		{text: "46391", want: "--dates excel"},
		{text: "46391.5", format: Format{Dates: Excel}, want: "2027-01-04T12:00:00Z"},
		{text: "04-Jan-27", want: "2027-01-04T00:00:00Z"},
		{text: "Monday, January 4, 2027 3:04 pm", want: "2027-01-04T15:04:00Z"},
		{text: "Mon, 04 Jan 2027 08:15:00 GMT", format: Format{Zone: oslo}, want: "2027-01-04T08:15:00Z"},
		{text: "04/Jan/2027:08:15:00 -0100", want: "2027-01-04T09:15:00Z"},
		{text: "25/12/27", want: "--dates ymd"},
		{text: "25/12/27", format: Format{Dates: DayFirst}, want: "2027-12-25T00:00:00Z"},
		{text: "2027-10-31 02:30", format: Format{Zone: oslo, DST: Earlier}, want: "2027-10-31T00:30:00Z"},
		{text: "2027-10-31 02:30", format: Format{Zone: oslo, DST: Later}, want: "2027-10-31T01:30:00Z"},
		{text: "2027-03-28 02:30", format: Format{Zone: oslo, DST: Later}, want: "2027-03-28T01:30:00Z"},
		{text: "2027-03-14", format: Format{Zone: havana}, want: "2027-03-14T05:00:00Z"}, // which has no midnight
		{text: "2027-11-07", format: Format{Zone: havana}, want: "2027-11-07T04:00:00Z"}, // which has two
		{text: "2027-02-30", want: "is not a time"},
		{text: "2027-01-05 09:00 CST", want: "is not a time"},
		{text: "2027-10-31 02:30", format: Format{Zone: oslo}, want: "show it twice"},
		{text: "2027-03-28 02:30", format: Format{Zone: oslo}, want: "skip"},
	} {
		value, err := e.format.ParseTime(e.text)
		got := fmt.Sprint(err)
		if err == nil {
			got = inUTC(value)
		}
		if !strings.Contains(got, e.want) {
			t.Errorf("%s: got %s, want %s", e.text, got, e.want)
		}
	}
}

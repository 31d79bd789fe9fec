package logs

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

func testModule(t testing.TB) *spec.Module {
	module, err := elaborate.LoadText("t.cl", `
		party ann, bob
		sort Id
		fact busy
		var traffic: Int
		var known(i: Id): Bool
		action notify, café, pay(id: Id, amount: Real), greet(who: Party), count(n: Int)`)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// transcript returns a line for each entry and each warning, and then the error's first line.
func transcript(t testing.TB, module *spec.Module, name, text string, format Format) string {
	var lines []string
	log := Log{Name: name, Input: strings.NewReader(text), Module: module, Format: format, Warn: func(w string) { lines = append(lines, w) }}
	for entry, err := range log.Entries(t.Context()) {
		if err != nil {
			if _, placed := errors.AsType[*syntax.Error](err); !placed {
				t.Errorf("%v has no place", err)
			}
			lines = append(lines, strings.SplitN(err.Error(), "\n", 2)[0])
			break
		}
		lines = append(lines, tell(entry))
	}
	return strings.Join(lines, "\n")
}

func tell(entry *Entry) string {
	parts := []string{fmt.Sprint(entry.Line)}
	term := func(name *logic.Symbol, args []monitor.Value) string {
		terms := make([]*logic.Expr, len(args))
		for i, arg := range args {
			terms[i] = arg.Expr(name.Params[i].Sort)
		}
		return notation.String(logic.Ref(name, terms...))
	}
	if entry.Timed {
		parts = append(parts, string(entry.Time.AppendTime(nil)))
	}
	for _, a := range entry.Done {
		parts = append(parts, term(a.Name, a.Args))
	}
	for range entry.Other {
		parts = append(parts, "other")
	}
	for _, f := range entry.Facts {
		parts = append(parts, term(f.Name, f.Args)+"="+f.Value.Written(f.Name.Sort))
	}
	if !entry.Acts {
		parts = append(parts, "(no action)")
	}
	return strings.Join(parts, " ")
}

type example struct {
	text   string
	format Format
	want   string
}

func examples() []example {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("action\tid\tamount\r\npay\tÅ\t1\r\nnotify\t\t\r\n")
	const paid = `pay("A", 19.9)`
	return []example{
		{text: `{"facts": {"traffic": 1e2, "known(\"A\")": true}}` + "\n\n" + `{"done": []}`, want: "1 traffic=100 known(\"A\")=true (no action)\n3"},
		{text: "\ufeff\r\n" + `{"time": 5.25, "done": ["pay(\"A\", 19.90)", " notify ", "greet(ann)"]}` + "\r\n", want: "2 1970-01-01T00:00:05.25Z " + paid + " notify greet(ann)"},
		{text: `{"done": ["cafe\u0301", "pay(\"a,\\\")\", -1/4)"]}`, want: `1 café pay("a,\")", -0.25)`},
		{text: `{"event": "pay", "id": "A", "amount": "19.9"}`, want: "1 " + paid},
		{text: `{"action": "pay", "args": ["A", 19.9]}`, want: "1 " + paid},
		{text: `{"action": "pay", "args": {"amount": 19.9, "id": 7}}`, want: `1 pay("7", 19.9)`},
		{`{"m": {"at": "2027-01-05", "op": "pay"}, "id": "A", "sum": 19.9}`, Format{Time: "m.at", Action: "m.op", Args: []string{"amount=sum"}}, "1 2027-01-05T00:00:00Z " + paid},
		{text: `{"done": ["notfy(1)"]}` + "\n" + `{"done": ["notfy", "other"]}`, want: "`notfy`, in line 1 of the log, is not a declared action, so it counts as `other`; did you mean `notify`?\n1 other\n2 other other"},
		{text: "Date, Action, ID, Amount, Traffic\n2027-01-05, pay, A, 19.9,\n,,,,\n,notify & café,,,7\n", want: "2 2027-01-05T00:00:00Z " + paid + "\n4 notify café traffic=7"},
		{text: "sep=;\naction;busy\n;TRUE\n\"pay(\"\"A\"\", 19.9)\";no\n", want: "3 busy=true (no action)\n4 " + paid + " busy=false"},
		{text: "action;id;amount\npay;A;19,9\npay;A\u00a0B;0,125\npay;1,200;19.9", want: "2 " + paid + "\n3 pay(\"A B\", 0.125)\n4 pay(\"1,200\", 19.9)"},
		{text: "action;id;amount\npay;A;1.200", want: "log:2:7: `amount` of `pay` is of sort Real, but `1.200` is ambiguous between semicolons; write thousands with no separator, or add a 0 to the decimals"},
		{text: "action\rnotify\r\n\rcafé", want: "2 notify\n4 café"},
		{text: utf16, want: "2 pay(\"Å\", 1)\n3 notify"},
		{"op,x,y\ngreet,,bob\npay,A,19.9", Format{Action: "op", Args: []string{"x", "y"}}, "2 greet(bob)\n3 " + paid},

		{text: `{"done": []}` + "\n" + `{"done": ["a",]}`, want: "1\nlog:2:15: this line is not valid JSON: invalid character ']' looking for beginning of value"},
		{text: `{"time": 01, "done": []}`, want: "log:1:11: this line is not valid JSON: invalid character '1' after object key:value pair"},
		{text: `[{"done": []}]`, want: `log:1:1: each line must be one JSON object, such as {"done": ["pay(20)"]}`},
		{text: `{"done": [], "done": []}`, want: `log:1:3: the key "done" is given twice`},
		{text: `{"dnoe": ["notify"]}`, want: `log:1:3: this line has neither "done" nor "facts"; say with --action which key holds the action`},
		{text: `{"done": [3]}`, want: `log:1:11: an action must be a string, such as "pay(20)"`},
		{text: `{"done": ["count(1.5)"]}`, want: "log:1:18: `n` of `count` is of sort Int, but `1.5` is not a whole number"},
		{text: `{"done": ["count(\"1\")"]}`, want: "log:1:20: `n` of `count` is of sort Int, but `1` is a text"},
		{text: `{"done": ["pay(7, 1)"]}`, want: "log:1:16: `id` of `pay` is of sort Id, but `7` has no quotes; write \"7\""},
		{text: `{"done": ["greet(eve)"]}`, want: "log:1:18: `who` of `greet` is of sort Party, but `eve` is not one of ann, bob"},
		{text: `{"done": ["notify(1)"]}`, want: "log:1:12: `notify(1)` does not fit the declaration notify"},
		{text: `{"done": ["count"]}`, want: "log:1:12: count(n: Int) lacks an argument; give each in a column or key of its name, or say with --args where they are"},
		{text: `{"facts": {"busy": 3}}`, want: "log:1:20: `busy` is of sort Bool, but `3` is a number"},
		{text: "time,action\n7,notify\n6,notify", want: "2 1970-01-01T00:00:07Z notify\nlog:3:1: the time goes backwards, from 7 to 6; sort the log by time"},
		{text: "date,action\n46391,notify", want: "log:2:1: `46391` is ambiguous: it could be a spreadsheet's number for a day, or Unix seconds; format the column as year-month-day, or give --dates unix"},
		{text: "sep=\"\naction", want: "log:1:1: this row is not valid CSV: bare \" in non-quoted-field; put a cell that holds a quote in quotes, and write \"\" for the quote"},
		{text: "action|n\ncount|1,200", want: "log:2:7: `n` of `count` is of sort Int, but `1,200` is not a plain number; write a point for decimals, and no unit or separator of thousands"},
		{text: "action,n\ncount,1,200", want: "log:2:1: the header has 2 cells, but this row has 3; put a cell that holds `,` in quotes"},
		{text: "when,what\n1,notify", want: "log:1:1: the header has no column `done` or `action` or `event`; say with --action which column holds the action"},
		{text: "action\ncaf\xe9", want: "log:2:1: this is not UTF-8 text; save the log as UTF-8, or as UTF-16 with a byte-order mark"},
	}
}

func TestExamples(t *testing.T) {
	module := testModule(t)
	for _, e := range examples() {
		if got := transcript(t, module, "log", e.text, e.format); got != e.want {
			t.Errorf("%q:\ngot  %s\nwant %s", e.text, got, e.want)
		}
	}
}

func TestAnEndlessEntryIsRefused(t *testing.T) {
	for _, start := range []string{"{", "action\n\""} {
		if got := transcript(t, testModule(t), "log", start+strings.Repeat("x", 2*MaxLine), Format{}); !strings.Contains(got, "longer than the limit") {
			t.Errorf("%q…: got %.200s", start, got)
		}
	}
}

func TestTimes(t *testing.T) {
	oslo, err := time.LoadLocation("Europe/Oslo")
	if err != nil {
		t.Fatal(err)
	}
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
		{text: "25/12/2027", want: "the day or the month may come first"},
		{text: "20270105", want: "could be a date or Unix seconds"},
		{text: "1799139600000", want: "milliseconds"},
		{text: "2027-02-30", want: "is not a time"},
		{text: "2027-01-05 09:00 CST", want: "is not a time"},
		{text: "2027-10-31 02:30", format: Format{Zone: oslo}, want: "show it twice"},
		{text: "2027-03-28 02:30", format: Format{Zone: oslo}, want: "skip"},
	} {
		value, err := e.format.ParseTime(e.text)
		got := fmt.Sprint(err)
		if err == nil {
			got = string(value.AppendTime(nil))
		}
		if !strings.Contains(got, e.want) {
			t.Errorf("%s: got %s, want %s", e.text, got, e.want)
		}
	}
}

func TestEntriesComeAsTheyArrive(t *testing.T) {
	for _, lines := range [][]string{{"{\"done\": []}\n", "{\"done\": []}\n"}, {"action\nnotify\n", "notify\n"}} {
		input, output := io.Pipe()
		go io.WriteString(output, lines[0])
		entries := 0
		for _, err := range (Log{Input: input, Module: testModule(t)}).Entries(t.Context()) {
			if entries++; err != nil {
				t.Fatal(err)
			} else if entries < len(lines) {
				go io.WriteString(output, lines[entries])
			} else {
				output.Close()
			}
		}
		if entries != len(lines) {
			t.Errorf("%q has %d entries", lines, entries)
		}
	}
}

// fuzz checks that whatever is read has the declared sorts, and that any mistake has a place.
func fuzz(f *testing.F, name string) {
	module := testModule(f)
	for _, e := range examples() {
		f.Add(e.text)
	}
	f.Fuzz(func(t *testing.T, text string) { transcript(t, module, name, text, Format{}) })
}

func FuzzJSONLines(f *testing.F) { fuzz(f, "log.jsonl") }

func FuzzCSV(f *testing.F) { fuzz(f, "log.csv") }

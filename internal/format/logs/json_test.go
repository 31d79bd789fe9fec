package logs

import (
	"strings"
	"testing"
)

const paid = `pay("A", 19.9)`

func jsonExamples() []example {
	return []example{
		{text: `{"facts": {"traffic": 1e2, "known(\"A\")": true}}` + "\n\n" + `{"done": []}`, want: "1 traffic=100 known(\"A\")=true (no action)\n3"},
		{text: "\ufeff\r\n" + `{"time": 5.25, "done": ["pay(\"A\", 19.90)", " notify ", "greet(ann)"]}` + "\r\n", want: "2 1970-01-01T00:00:05.25Z " + paid + " notify greet(ann)"},
		{text: `{"done": ["cafe\u0301", "pay(\"a,\\\")\", -1/4)"]}`, want: `1 café pay("a,\")", -0.25)`},
		{text: `{"Event": "Pay", "ID": "A ", "amount": "19.9"}` + "\n" + `{"done": ["pay(\"A \", 19.9)"]}`, want: "1 " + paid + "\n2 " + paid},
		{text: `{"action": "pay", "args": ["A", 19.9]}`, want: "1 " + paid},
		{text: `{"action": "pay", "args": {"amount": 19.9, "id": 7}}`, want: `1 pay("7", 19.9)`},
		{text: `{"action": "pay", "id": ["A", "B"], "amount": 1}`, want: `1 pay("A", 1) pay("B", 1)`},
		{
			text:   `{"m": {"at": "2027-01-05", "op": "pay"}, "id": "A", "sum": 19.9}`,
			format: Format{Time: "m.at", Action: "m.op", Args: []string{"amount=sum"}}, want: "1 2027-01-05 " + paid,
		},
		{text: `{"action": "notify", "busy": true, "traffic": null, "i": "A", "known": 1}`, want: `1 notify busy=true known("A")=true`},
		{text: `{"time": 1, "traffic": 5}` + "\n" + `{"time": 2}`, want: "1 …01Z traffic=5 (no action)\n2 …02Z (no action)"},
		{text: "[\n {\"done\": [\"notify\"]},\n {\n  \"action\": \"café\"\n }\n]\n", want: "2 notify\n3 café"},
		{text: "{\n \"action\": \"café\"\n}\n{\n \"action\": \"notify\"\n}", want: "1 café\n4 notify"},
		{text: "// exported today\n{\"action\": \"notify\"}", name: "a.JSONL", want: "2 notify"},
		{text: `{"done": ["bill(\"D\", 2028-01-31)", "seen(2027-07-01T09:00+02:00)"], "expiry": "1 Feb 2028"}`, want: `1 bill("D", 2028-01-31) seen(2027-07-01 09:00 Europe/Oslo) expiry=2028-02-01`},

		{text: `{"done": []}` + "\n" + `{"done": ["a",]}`, want: "1\nlog:2:15: this line is not valid JSON: invalid character ']' looking for beginning of value"},
		{text: `{"time": 01, "done": []}`, want: "log:1:11: this line is not valid JSON: invalid character '1' after object key:value pair"},
		{text: `{"done": []} {"done": []}`, want: "log:1:…: this line is not valid JSON…"},
		{text: `[{"done": []}`, want: "1\nlog:1:1: the file is damaged or cut off…"},
		{text: `[{"done": []}] [{"done": []}]`, want: "1\nlog:1:1: there is more after the end…"},
		{text: `[1]`, want: `log:1:1: each entry must be one JSON object…`},
		{text: `{"done": [], "done": []}`, want: "log:1:…: `done` is given twice"},
		{text: `{"done": ["notify"], "done": ["café"]}`, want: "log:1:…: `done` is given twice"},
		{text: `{"action": "pay", "id": "A", "amount": 10, "amount": 1}`, want: "log:1:…: `amount` is given twice"},
		{text: `{"busy": true, "facts": {"busy": false}}`, want: "log:1:…: `busy` is given twice"},
		{text: `{"dnoe": ["notify"]}`, want: "log:1:3: this entry has no action and sets no value; say with --action…"},
		{text: `{"done": [3]}`, want: `log:1:11: an action must be a string, such as "pay(20)"`},
		{text: `{"done": ["count(1.5)"]}`, want: "log:1:18: `n` of `count` is of sort Int, but `1.5` is not a whole number"},
		{text: `{"done": ["count(\"1\")"]}`, want: "log:1:20: `n` of `count` is of sort Int, but `1` is a text"},
		{text: `{"done": ["pay(7, 1)"]}`, want: "log:1:16: `id` of `pay` is of sort Id, but `7` has no quotes; write \"7\""},
		{text: `{"done": ["greet(eve)"]}`, want: "log:1:18: `who` of `greet` is of sort Party, but `eve` is not one of ann, bob; say which it means with --map"},
		{text: `{"done": ["notify(1)"]}`, want: "log:1:12: `notify(1)` does not fit the declaration notify"},
		{text: `{"done": ["count"]}`, want: "log:1:12: count(n: Int) lacks its `n`; …--args n=KEY"},
		{text: `{"facts": {"busy": 3}}`, want: "log:1:20: `busy` is of sort Bool, but `3` is neither true nor false…"},
		{text: `{"facts": {"busy": [true]}}`, want: "log:1:20: `busy` is of sort Bool, but `[true]` is not a single value"},
		{text: `{"done": [], "facts": ["busy"]}`, want: `log:1:…: "facts" must be an object…`},
		{text: `{"done": ["bill(\"D\", 12)"]}`, want: "log:1:…: `due` of `bill` is of sort Date, but `12` is not a date…"},
	}
}

func TestJSON(t *testing.T) { check(t, jsonExamples()) }

func ocelExamples() []example {
	const log = `{"objectTypes": [],
"events": [
 {"id": "e2", "type": "Ship", "time": "2027-01-06T00:00:00Z", "relationships": [{"objectId": "o1", "qualifier": "first"}, {"objectId": "o1", "qualifier": "sent"}]},
 {"id": "e1", "type": "Ship", "time": "2027-01-04T00:00:00Z", "attributes": [{"name": "weight", "value": 9}],
  "relationships": [{"objectId": "o1", "qualifier": ""}, {"objectId": "o2", "qualifier": ""}]}],
"objects": [
 {"id": "o1", "type": "Order", "attributes": [{"name": "weight", "time": "2027-01-07T00:00:00Z", "value": "3"},
   {"name": "weight", "time": "1970-01-01T00:00:00Z", "value": "1"}, {"name": "weight", "time": "2027-01-05T00:00:00Z", "value": "2"}]},
 {"id": "o2", "type": "Order"},
 {"id": "A", "type": "Id", "attributes": [{"name": "known", "time": "1970-01-01T00:00:00Z", "value": "No"}, {"name": "known", "time": "2027-01-05T00:00:00Z", "value": true}]}]}`
	return []example{
		{text: log, want: `10 2027-01-04 known("A")=false (no action)
4 2027-01-04 ship("o1", 9) ship("o2", 9)
10 2027-01-05 known("A")=true (no action)
3 2027-01-06 ship("o1", 2)`},
		{text: log[:len(log)-1], want: "log:…cut off…"},
		{
			text: `{"ocel:events": {"e": {"ocel:activity": "ship", "ocel:timestamp": "2027-01-04", "ocel:omap": ["o"], "ocel:vmap": {"weight": 2}}}, "ocel:objects": {"o": {"ocel:type": "order"}}}`,
			want: `1 2027-01-04 ship("o", 2)`,
		},
		{text: "ocel:activity,ocel:type:order,weight\nship,\"['a', 'b']\",1", want: `2 ship("a", 1) ship("b", 1)`},
	}
}

func TestOCEL(t *testing.T) { check(t, ocelExamples()) }

// FuzzShape checks that a line means the same after one that has taught its shape as it does alone.
func FuzzShape(f *testing.F) {
	module := testModule(f)
	const lesson = `{"time": 1, "done": ["pay(\"A\", 1)", "café"], "facts": {"busy": true, "traffic": -2.0}, "x": null}`
	for _, change := range [][2]string{
		{"1,", "12.50,"}, {"1,", "01,"}, {"1,", "1.,"}, {"1,", "1e3,"}, {"1,", "-,"}, {"true", "false"}, {"true", "truefalse"}, {"true", "null"},
		{"A", `\\\\`}, {"A", `\u00e9`}, {"A", "\xe9"}, {"A", "\t"}, {"café", ""}, {"café", " notify "}, {"café", `\`}, {"null}", "null}}"}, {"null}", "null"},
	} {
		f.Add(strings.Replace(lesson, change[0], change[1], 1))
	}
	f.Fuzz(func(t *testing.T, line string) {
		read := func(first string) string {
			_, rest, _ := strings.Cut(example{text: first + "\n" + line, stream: true}.transcript(t, module), "\n")
			return rest
		}
		if got, want := read(lesson), read(strings.Replace(lesson, `"x"`, `"`+strings.Repeat("x", len(line)+2)+`"`, 1)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

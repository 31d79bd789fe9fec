package logs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

func testModule(t testing.TB) *spec.Module {
	module, err := elaborate.LoadText("t.cl", `
		calendar { zone "Europe/Oslo" }
		party ann, bob
		sort Id, Case, Order
		fact busy, opted_out
		var traffic: Int
		var known(i: Id): Bool
		var expiry: Date
		action notify, café, pay(id: Id, amount: Real), greet(who: Party), count(n: Int), bill(id: Id, due: Date), seen(moment: Time)
		action send_fine(case: Case, amount: Real), ship(o: Order, weight: Real), step1
		contract k { clause c: always F(pay("Cash", _)) }`)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// An example is a log, with a line for each entry, warning and doubt in it, and then the first line of any error.
// In want, … stands for any text.
type example struct {
	text   string
	format Format
	want   string

	name   string // of the file, if it matters
	stream bool
	log    Log
}

func (e example) transcript(t testing.TB, module *spec.Module) string {
	var lines []string
	log, input := e.log, io.Reader(strings.NewReader(e.text))
	if e.stream {
		input = iotest.OneByteReader(input)
	}
	log.Inputs, log.Module, log.Format = append([]Input{{cmp.Or(e.name, "log"), input}}, log.Inputs...), module, e.format
	log.Zone = cmp.Or(log.Zone, time.UTC)
	log.Warn = func(message string) { lines = append(lines, message) }
	log.Doubt = func(message string) { lines = append(lines, "doubt: "+message) }
	v := newVocabulary(module, Format{})
	for entry, err := range log.Entries(t.Context()) {
		if err != nil {
			if _, placed := errors.AsType[*syntax.Error](err); !placed && e.want == "" {
				t.Errorf("%v has no place", err)
			}
			lines = append(lines, strings.SplitN(err.Error(), "\n", 2)[0])
			break
		}
		lines = append(lines, tell(v, entry))
	}
	return strings.Join(lines, "\n")
}

func tell(v *vocabulary, entry *Entry) string {
	parts := []string{fmt.Sprint(entry.Line)}
	if entry.Timed {
		parts = append(parts, strings.TrimSuffix(inUTC(entry.Time), "T00:00:00Z"))
	}
	for _, a := range entry.Done {
		parts = append(parts, v.call(a.Name, a.Args))
	}
	for range entry.Other {
		parts = append(parts, "other")
	}
	for _, f := range entry.Facts {
		parts = append(parts, v.call(f.Name, f.Args)+"="+v.show(f.Value, f.Name.Written()))
	}
	if !entry.Acts {
		parts = append(parts, "(no action)")
	}
	return strings.Join(parts, " ")
}

func inUTC(seconds monitor.Value) string {
	r := seconds.Rat()
	nanoseconds := r.Mul(r, big.NewRat(1e9, 1))
	whole, rest := new(big.Int).DivMod(new(big.Int).Div(nanoseconds.Num(), nanoseconds.Denom()), big.NewInt(1e9), new(big.Int))
	return time.Unix(whole.Int64(), rest.Int64()).UTC().Format(time.RFC3339Nano)
}

func check(t *testing.T, examples []example) {
	t.Helper()
	module := testModule(t)
	for _, e := range examples {
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(e.want), "…", ".*") + "$"
		if got := e.transcript(t, module); !regexp.MustCompile(pattern).MatchString(got) {
			t.Errorf("%.300q:\ngot  %s\nwant %s", e.text, got, e.want)
		}
	}
}

func TestAnEndlessEntryIsRefused(t *testing.T) {
	long := strings.Repeat("x", 2*MaxLine)
	for _, start := range []string{"{", "action\n\"", `<log a="`, `["`} {
		check(t, []example{{text: start + long, want: "log:…longer than the limit…"}})
	}
}

func TestEntriesComeAsTheyArrive(t *testing.T) {
	for _, lines := range [][]string{{"{\"done\": []}\n", "{\"done\": []}\n"}, {"action\nnotify\n", "notify\n"}} {
		input, output := io.Pipe()
		go io.WriteString(output, lines[0])
		entries := 0
		for _, err := range (Log{Inputs: []Input{{Reader: input}}, Module: testModule(t)}).Entries(t.Context()) {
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

// TestDamagedLogs checks what FuzzLog does, on seeded changes to the examples.
func TestDamagedLogs(t *testing.T) {
	module, random := testModule(t), rand.New(rand.NewPCG(1, 2))
	const marks = "\"'\\<>/!?[]{}()&;,:=-. \n09e#"
	damaged := func(text string) string {
		for range 1 + random.IntN(3) {
			at := random.IntN(len(text) + 1)
			kept := [...]int{at, min(at+1, len(text)), len(text)}[random.IntN(3)]
			text = text[:at] + string(marks[random.IntN(len(marks))]) + text[kept:]
		}
		return text
	}
	for _, e := range slices.Concat(jsonExamples(), tableExamples(), xesExamples(), ocelExamples()) {
		for range min(len(e.text)/4, 300) {
			example{text: damaged(e.text), format: e.format, stream: e.stream}.transcript(t, module)
		}
	}
	const sheet = `<row r="1"><c t="s"><v>0</v></c><c r="C1" t="str"><v><![CDATA[n]]></v></c></row><row><c t="inlineStr"><is><t>count</t></is></c><c r="C2" s="3"><v>1</v></c></row>`
	for range 100 {
		example{text: workbookOf("", damaged(sheet))}.transcript(t, module)
	}
}

// FuzzLog checks that whatever is read has the declared sorts, and that any mistake has a place.
func FuzzLog(f *testing.F) {
	module := testModule(f)
	for _, e := range slices.Concat(jsonExamples(), tableExamples(), xesExamples(), ocelExamples()) {
		f.Add(e.text)
	}
	f.Fuzz(func(t *testing.T, text string) { example{text: text}.transcript(t, module) })
}

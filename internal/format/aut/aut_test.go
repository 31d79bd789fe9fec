package aut

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

func read(t *testing.T, text string) (*model.Graph, error) {
	return Read(t.Context(), "m.aut", strings.NewReader(text), func(label string) (*logic.Expr, error) {
		return logic.Ref(&logic.Symbol{Name: label, Kind: logic.ActionName, Sort: logic.Action}), nil
	})
}

const (
	mixed = `des (1, 7, 3)   
(0, i, 1)
(0,"tau",2)

( 1 , "c2(d1, true)|é" , 2 )
(1, GATE, 0)
(2,"G !TRUE !"a, b"",0)
(2,"f(x|y)",2)
(2, "a | a", 1)`
	normal = `des (1,7,3)
(0,"tau",1)
(0,"tau",2)
(1,"c2(d1, true)|é",2)
(1,"GATE",0)
(2,"G !TRUE !"a, b"",0)
(2,"f(x|y)",2)
(2,"a|a",1)
`
)

func TestReadsFilesAsTheyAreSaved(t *testing.T) {
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(mixed)) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	for name, text := range map[string]string{
		"mixed": mixed, "normal": normal, "BOM": "\ufeff" + mixed, "UTF-16": wide, "CRLF": strings.ReplaceAll(mixed, "\n", "\r\n"),
		"decomposed": strings.ReplaceAll(mixed, "é", "e\u0301"), "no-break": strings.ReplaceAll(mixed, " ", "\u00a0"),
		"CR": strings.ReplaceAll(mixed, "\n", "\r"),
	} {
		var written strings.Builder
		g, err := read(t, text)
		if err == nil {
			err = Write(&written, g)
		}
		if err != nil || written.String() != normal {
			t.Fatalf("%s: %v\n%s", name, err, &written)
		}
		for i, actions := range []int{0, 0, 2, 1, 1, 1, 2} {
			if got := len(g.Steps[g.Transitions[i].Step].Done); got != actions {
				t.Errorf("%s: transition %d has %d actions", name, i, got)
			}
		}
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "m.aut:1:1: an .aut file starts with",
		"(0,a,1)":                              "m.aut:1:1: an .aut file starts with",
		"des (0,2,2)\n(0,a,1)\n":               "m.aut:1:1: the header counts 2 transitions, but the file ends after 1, at line 2",
		"des (0,1,2)\n(0,a,1)\n\n(1,a,0)":      "m.aut:4:1: the header counts 1 transitions, but this is one more",
		"des (0,1,2)\n(0,a,2)":                 "m.aut:2:6: there is no state 2",
		"des (0,1,2)\n(4294967296,a,1)":        "m.aut:2:2: there is no state 4294967296",
		"des (2,0,2)":                          "m.aut:1:6: there is no state 2",
		"des (0,0,0)":                          "m.aut:1:6: there is no state 0",
		"des (0,1,2)\n(-1,a,1)":                "m.aut:2:2: expected a number",
		"des (0,1,20)\n(0,a,1":                 "m.aut:2:7: this line is cut short",
		"des (0,1,2)\n(0,\"a":                  "m.aut:2:6: this line is cut short",
		"des (0,1,2)\n(0,\"f(a,1)\"":           "m.aut:2:12: this line is cut short",
		"des (0,1,2)\n(0,\"f(a,1)":             "m.aut:2:4: expected a label",
		"des (0,1,2)\n(0,,1)":                  "m.aut:2:4: expected a label",
		"des (0,1,2)\n(0,a,1) x":               "m.aut:2:9: expected the end of the line",
		"des (0,1,2)\n(0,a,1)(1,b,0)":          "m.aut:2:4: put this label between quotes",
		"des (0,1,2)\n(0,\"a\",1) (1,\"b\",0)": "m.aut:2:4: put each transition on a line",
		"des (0,1,2)\n(0,\"\xe9\",1)":          "m.aut:2:4: this label is not UTF-8",
		"des (0,1,2)\n(0,a,0 1/2 1)":           "m.aut:2:8: expected `)`",
		"des (0,1,1000000000000)\n(0,a,1)":     "m.aut:1:10: a model can have at most",
		"des (0,99999999999999999999999,2)":    "m.aut:1:8: a model can have at most",

		"des (0,1,2)\n(0," + strings.Repeat("a", MaxLine): "m.aut:2:1: this line is longer",
	} {
		if _, err := read(t, text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestHeaderAloneTakesNoMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, header := range []string{"des (0,1,1000000000000)", "des (0,2000000000,2000000000)"} {
		if _, err := read(t, header+"\n(0,a,1)"); err == nil {
			t.Errorf("%s was accepted", header)
		}
	}
	g, err := read(t, "des (7,1,2000000000)\n(7,a,1999999999)")
	if err != nil || g.States != 2 || g.Name(g.Initial) != "7" || g.Name(g.Transitions[0].To) != "1999999999" {
		t.Fatalf("got %+v, %v", g, err)
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 4<<20 {
		t.Errorf("%d bytes were allocated", after.TotalAlloc-before.TotalAlloc)
	}
}

// FuzzRead checks that a file is refused at a place, or else is read back the same once it is written.
func FuzzRead(f *testing.F) {
	f.Add(mixed)
	f.Add(normal)
	f.Add("des (0,1,2000000000)\r\n(0,a,1999999999)\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		g, err := read(t, text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "m.aut:") {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		var written strings.Builder
		if Write(&written, g) != nil {
			return // it says which label has no spelling
		}
		again, err := read(t, written.String())
		if err != nil || len(again.Transitions) != len(g.Transitions) {
			t.Fatalf("what was written is not read back: %v\n%s", err, &written)
		}
		for i, transition := range g.Transitions {
			if was, is := g.Steps[transition.Step].Done, again.Steps[again.Transitions[i].Step].Done; fmt.Sprint(notation.Strings(was)) != fmt.Sprint(notation.Strings(is)) {
				t.Fatalf("the step %v comes back as %v", notation.Strings(was), notation.Strings(is))
			}
		}
	})
}

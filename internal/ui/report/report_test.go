package report

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/ui/render"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const title = `</title><script>alert("title")</script>`

func pageOf(t *testing.T, text, log string) string {
	file, err := clprove.LoadText(filepath.Join(t.TempDir(), "private", "shop.cl"), text)
	must(t, err)
	f := Findings{Title: title, Module: file.Module}
	f.Results, err = clprove.Check(t.Context(), []*clprove.File{file}, clprove.Options{KeepProofs: true})
	must(t, err)
	for _, c := range file.Module.Contracts {
		report, err := clprove.Conflicts(t.Context(), file.Module, c, clprove.ConflictOptions{})
		must(t, err)
		f.Contracts = append(f.Contracts, Contract{Report: report})
	}
	if log != "" {
		watch := clprove.Watch{Module: file.Module, Contracts: file.Module.Contracts, Log: logs.Log{Inputs: []logs.Input{{Name: "shop.jsonl", Reader: strings.NewReader(log)}}}}
		f.Log, err = Follow(t.Context(), watch, []string{"--at 2027-03-01"})
		must(t, err)
	}
	var page strings.Builder
	_, err = Write(&page, f)
	must(t, err)
	return page.String()
}

func shopPage(t *testing.T) string {
	text, err := os.ReadFile("testdata/shop.cl")
	must(t, err)
	log, err := os.ReadFile("testdata/shop.jsonl")
	must(t, err)
	return pageOf(t, string(text), string(log))
}

func demand(t *testing.T, page string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(page, part) {
			t.Errorf("the page lacks %q", part)
		}
	}
}

func TestPageTellsEverythingAndKeepsTextAsText(t *testing.T) {
	page := shopPage(t)
	demand(t, page, "conflict-free", "1 conflict", "5 violations", "4 of 8 hold", "1 repaired · 1 open · 3 unrepaired",
		"proved, vacuously", "the script leaves 1 goal open", "induction hypothesis", "✗ violates dispatch", "&lt;script&gt;alert(3)")
	for _, markup := range []string{"<script", "<img", "<b>", "http:", "https:", "ZgotmplZ", "✗ violates <"} {
		if strings.Contains(page, markup) {
			t.Errorf("the page has %q", markup)
		}
	}
}

func TestPageSaysHowALogWasJudged(t *testing.T) {
	page := shopPage(t)
	demand(t, page, "in the zone UTC, with <code>--at 2027-03-01</code>", `repaired</span> <span class="aside">at step 4`,
		"The seller does “audit” and does “recall” in one step.")
	page = pageOf(t, "action a\ncontract k { clause c: always F(a) }", `{"done": ["unheard_of"]}`+"\n"+`{"done": []}`)
	if strings.Contains(page, `class="total good" href="#log"`) || !strings.Contains(page, "unheard_of") {
		t.Error("a log that was warned about is shown as good")
	}
}

func TestHeadingsStayAndTheFolderGoes(t *testing.T) {
	page := pageOf(t, "fact p\n\n// Part one\n\n// A remark\ntheorem t: p => p\nproof\n split nothing\nqed\n", "")
	demand(t, page, `<p class="heading" dir="auto">Part one</p>`, `<p class="aside" dir="auto">A remark</p>`, "shop.cl:8")
	if strings.Contains(page, "private") {
		t.Error("the page names the folder of the file")
	}
}

func TestRunOfASystemIsDrawn(t *testing.T) {
	page := pageOf(t, "action tick\nsystem clock {\nvar n: Int = 0\non tick { n := n + 1 }\n}\ntheorem small: clock |= always n < 2\n", "")
	demand(t, page, "A run of the system", ">step 2</text>", ">tick</text>", "It starts with <code>n = ", "At its end, <code>n &lt; ")
}

func TestComplianceOfASystemRestsOnTheKernel(t *testing.T) {
	page := pageOf(t, "action tick, stop\nsystem clock {\nstate running\nrunning -> running: tick\n}\ntheorem keeps: clock complies always F(stop)\n", "")
	demand(t, page, "1 of 1 hold", "Rests on the kernel")
}

func TestLargeThingsAreCutWithANote(t *testing.T) {
	var text strings.Builder
	text.WriteString("action a, b\nfact p\ncontract k { clause never: always F(b) }\nmodel ring {\n")
	for i := range 100 {
		fmt.Fprintf(&text, "state s%d\ns%[1]d -> s%d: a\n", i, (i+1)%100)
	}
	text.WriteString("}\ntheorem far: ring |= eventually p\ntheorem late: ring complies O(b) within 40 steps\n")
	fmt.Fprintf(&text, "theorem deep: %s(p and p) => %[1]sp\n", strings.Repeat("[a]", 200))
	for i := range maxDetailed {
		fmt.Fprintf(&text, "theorem t%d: p => p\n", i)
	}
	page := pageOf(t, text.String(), strings.Repeat(`{"done": ["b"]}`+"\n", 5000))
	demand(t, page, "it has 16 of 100 states", "it leaves out 25 steps", "The tree is cut", "the first 200 of 5000 violations", "models of 3 claims")
	if len(page) > 600_000 {
		t.Errorf("the page has %d bytes", len(page))
	}
}

func TestNothingInAPictureOverlaps(t *testing.T) {
	for seed := range uint64(300) {
		random, d := rand.New(rand.NewPCG(seed, 0)), render.Drawing{}
		words := func() string { return strings.Repeat("x", 1+random.IntN(60)) }
		for i := range 1 + random.IntN(12) {
			if d.Boxes = append(d.Boxes, render.Box{Title: words(), Lines: make([]render.Line, random.IntN(4))}); i > 0 {
				d.Arrows = append(d.Arrows, render.Arrow{From: random.IntN(i), To: i, Labels: []string{words()}})
			}
		}
		for range random.IntN(15) {
			d.Arrows = append(d.Arrows, render.Arrow{From: random.IntN(len(d.Boxes)), To: random.IntN(len(d.Boxes)), Labels: []string{words(), words()}})
		}
		p := NewPicture("", d)
		all := append(p.Boxes, p.Labels...)
		for i, a := range all {
			if a.X < 0 || a.Y < 0 || a.X+a.Width > p.Width || a.Y+a.Height > p.Height {
				t.Fatalf("seed %d: %v is outside the picture", seed, a)
			}
			for _, b := range all[:i] {
				if a.X < b.X+b.Width && b.X < a.X+a.Width && a.Y < b.Y+b.Height && b.Y < a.Y+a.Height {
					t.Fatalf("seed %d: %v overlaps %v", seed, a, b)
				}
			}
		}
	}
}

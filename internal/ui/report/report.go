// Package report writes what is known of a file as one HTML page. The page has
// no script and loads nothing, and the template escapes all that users wrote.
package report

import (
	_ "embed"
	"fmt"
	"html"
	"html/template"
	"io"
	"path/filepath"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/internal/ui/english"
	"github.com/clprove/clprove/internal/ui/render"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// Findings are what a page shows.
type Findings struct {
	Title     string // by default the name of the file
	Module    *spec.Module
	Contracts []Contract
	Results   []clprove.Result // with their proofs
	Log       *Log             // or nil

	Awaited int                       // how many claims and contracts are still being looked at
	Link    func(Target) template.URL // where the workbench opens something; nil for a page on its own
}

// A Target is something that the workbench can open: a run or a claim.
type Target struct {
	Run   *trace.Run
	Of    []*spec.Contract // those that the run was found for; some may be nil, or stand for a formula
	Claim *clprove.Result
}

func (f Findings) link(to Target) template.URL {
	if f.Link == nil {
		return ""
	}
	return f.Link(to)
}

// A Contract comes with its conflicts, or else with why they cannot be looked for.
type Contract struct {
	analysis.Report
	Refused error
	Awaited bool              // the search has not ended
	Traps   []analysis.Remark // of a first draft
}

// A Total sums up one section of a page.
type Total struct {
	Subject string      `json:"subject"`
	Finding string      `json:"finding"`
	Tone    render.Tone `json:"-"`
	Anchor  string      `json:"anchor"`
}

// Templates returns the template of the page, with its parts: "findings" for a [Page], "picture" for a [Picture], and "code".
func Templates() (*template.Template, error) {
	return template.New("page").Funcs(template.FuncMap{
		"code": highlight, "prose": prose, "count": render.Count, "style": func() template.CSS { return template.CSS(pageStyle) },
	}).Parse(pageTemplate)
}

// Write writes the page, and returns what it says at its top.
func Write(w io.Writer, f Findings) ([]Total, error) {
	t, err := Templates()
	if err != nil {
		return nil, err
	}
	var out strings.Builder
	p := NewPage(f)
	if err := t.Execute(&out, p); err != nil {
		return nil, err
	}
	_, err = io.WriteString(w, f.Harmless(out.String()))
	return p.Totals, err
}

// Harmless takes out of a page the folder of the file, which is its author's own business,
// and any override of direction, which could make a clause read as another.
func (f Findings) Harmless(page string) string {
	if folder := filepath.Dir(f.Module.Source.Name); filepath.IsAbs(folder) && filepath.Dir(folder) != folder {
		page = strings.ReplaceAll(page, strings.ReplaceAll(html.EscapeString(folder), "+", "&#43;")+string(filepath.Separator), "")
	}
	return render.Harmless(page)
}

// A Page is findings as they are shown.
type Page struct {
	Title, File, Semantics string
	Awaited                int
	Terms                  []english.Passage
	Intro                  []string
	Totals                 []Total
	Contracts              []contractView
	Log                    *logView
	Claims                 []claimView
	Undetailed             int
	Declarations           string
}

// A badge is a few words with a tone, which may link to the rest of the story.
type badge struct {
	Text, Anchor string
	Tone         render.Tone
}

// NewPage prepares findings to be shown.
func NewPage(f Findings) *Page {
	source := f.Module.Source
	p := &Page{Title: f.Title, File: filepath.Base(source.Name), Semantics: f.Module.Semantics.Name, Awaited: f.Awaited}
	if p.Title == "" {
		p.Title = strings.TrimSuffix(p.File, filepath.Ext(p.File))
	}
	p.Intro, p.Declarations = introOf(source), declarationsOf(f.Module)
	reader := english.NewReader(f.Module)
	if f.Contracts != nil {
		p.Terms = reader.Terms()
	}
	anchors := map[*spec.Clause]string{}
	for i, c := range f.Contracts {
		view := f.contractOf(c, fmt.Sprint("contract-", i+1), reader)
		for k, clause := range c.Contract.Clauses {
			anchors[clause] = view.Clauses[k].Anchor
		}
		p.Contracts = append(p.Contracts, view)
		p.Totals = append(p.Totals, Total{"contract " + view.Name, view.Verdict.Text, view.Verdict.Tone, view.Anchor})
	}
	if f.Log != nil {
		p.Log = f.Log.view(anchors, reader)
		total := Total{"log " + p.Log.Name, render.Count(p.Log.Violations, "violation"), render.Bad, "log"}
		switch {
		case p.Log.Violations+p.Log.Voids > 0:
			if p.Log.Voids > 0 {
				total.Finding += ", " + render.Count(p.Log.Voids, "void act")
			}
			if p.Log.Stopped != "" {
				total.Finding += " so far"
			}
		case p.Log.Stopped != "":
			total.Finding, total.Tone = "not read to its end", render.Doubt
		case p.Log.Doubts != nil:
			total.Finding, total.Tone = "not understood", render.Doubt
		case p.Log.Warnings != nil:
			total.Finding, total.Tone = "no violations, but "+render.Count(len(p.Log.Warnings), "warning"), render.Doubt
		default:
			total.Finding, total.Tone = "no violations", render.Good
		}
		p.Totals = append(p.Totals, total)
	}
	p.addClaims(f)
	return p
}

// Package report writes what is known of a file as one HTML page. The page has
// no script and loads nothing, and the template escapes all that users wrote.
package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/trusted/spec"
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
}

// A Contract comes with its conflicts, or else with why they cannot be looked for.
type Contract struct {
	analysis.Report
	Refused error
	Traps   []analysis.Remark // of a first draft
}

// A Total sums up one section of a page.
type Total struct {
	Subject string      `json:"subject"`
	Finding string      `json:"finding"`
	Tone    render.Tone `json:"-"`
	Anchor  string      `json:"anchor"`
}

// Write writes the page, and returns what it says at its top.
func Write(w io.Writer, f Findings) ([]Total, error) {
	t, err := template.New("page").Funcs(template.FuncMap{"code": highlight, "prose": prose, "count": render.Count}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var out strings.Builder
	p := newPage(f)
	if err := t.Execute(&out, p); err != nil {
		return nil, err
	}
	_, err = io.WriteString(w, render.Harmless(out.String())) // an override of direction could make a clause read as another
	return p.Totals, err
}

type page struct {
	Title, File, Semantics string
	Style                  template.CSS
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

func newPage(f Findings) *page {
	source := f.Module.Source
	p := &page{Title: f.Title, File: filepath.Base(source.Name), Semantics: f.Module.Semantics.Name, Style: template.CSS(pageStyle)}
	if p.Title == "" {
		p.Title = strings.TrimSuffix(p.File, filepath.Ext(p.File))
	}
	p.Intro, p.Declarations = introOf(source), declarationsOf(f.Module)
	anchors := map[*spec.Clause]string{}
	for i, c := range f.Contracts {
		view := contractOf(c, fmt.Sprint("contract-", i+1), f.Log)
		for k, clause := range c.Contract.Clauses {
			anchors[clause] = view.Clauses[k].Anchor
		}
		p.Contracts = append(p.Contracts, view)
		p.Totals = append(p.Totals, Total{"contract " + view.Name, view.Verdict.Text, view.Verdict.Tone, view.Anchor})
	}
	if f.Log != nil {
		p.Log = f.Log.view(anchors)
		total := Total{"log " + p.Log.Name, render.Count(p.Log.Violations, "violation"), render.Bad, "log"}
		switch {
		case p.Log.Voids > 0:
			total.Finding += ", " + render.Count(p.Log.Voids, "void act")
		case p.Log.Violations > 0:
		case p.Log.Stopped != "":
			total.Finding, total.Tone = "not read to its end", render.Doubt
		case p.Log.Doubts != nil:
			total.Finding, total.Tone = "not understood", render.Doubt
		default:
			total.Finding, total.Tone = "no violations", render.Good
		}
		p.Totals = append(p.Totals, total)
	}
	p.addClaims(f.Results)
	return p
}

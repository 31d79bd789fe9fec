// Package report writes what is known of a file as one HTML page. The page has
// no script and loads nothing, and the template escapes all that users wrote.
package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/contract/analysis"
	"github.com/clprove/clprove/internal/render"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxDetailed is how many claims get a proof or a drawing, those that do not hold first. More make a page slow to open.
const maxDetailed = 200

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// Findings are what a page shows.
type Findings struct {
	Title     string // by default the name of the file
	Module    *logic.Module
	Contracts []Contract
	Results   []clprove.Result // with their proofs
	Log       *Log             // or nil
}

// A Contract comes with its conflicts, or else with why they cannot be looked for.
type Contract struct {
	analysis.Report
	Refused error
}

// A Total sums up one section of a page.
type Total struct {
	Subject string `json:"subject"`
	Finding string `json:"finding"`
	Tone    string `json:"-"`
	Anchor  string `json:"anchor"`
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
type badge struct{ Text, Tone, Anchor string }

type contractView struct {
	Name, Anchor string
	Verdict      badge
	Notes        []string
	Clauses      []clauseView
	Conflicts    []conflictView
}

type clauseView struct {
	Name, Anchor, Text, Formula, Marks string
	Badges                             []badge
}

type conflictView struct {
	Number        int
	Title, Anchor string
	Clauses       []*logic.Clause
	Clash         []clashLine
	Picture       *picture
}

type clashLine struct {
	Text string
	Item bool
}

type claimView struct {
	Kind, Name, Anchor, Statement string
	Comment                       []string
	Verdict                       badge
	Vacuous, Trust, Story         string
	Holds                         bool
	Proof                         *proof
	Witness                       string // what the picture is of
	Picture                       *picture
}

func newPage(f Findings) *page {
	source := f.Module.Source
	p := &page{Title: f.Title, File: filepath.Base(source.Name), Semantics: f.Module.Semantics.Name, Style: template.CSS(pageStyle)}
	if p.Title == "" {
		p.Title = strings.TrimSuffix(p.File, filepath.Ext(p.File))
	}
	p.Intro, p.Declarations = introOf(source), declarationsOf(f.Module)
	anchors := map[*logic.Clause]string{}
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
		total := Total{"log " + p.Log.Name, render.Count(p.Log.Violations, "violation"), "bad", "log"}
		if p.Log.Violations == 0 && p.Log.Stopped != "" {
			total.Finding, total.Tone = "not read to its end", "doubt"
		} else if p.Log.Violations == 0 {
			total.Finding, total.Tone = "no violations", "good"
		}
		p.Totals = append(p.Totals, total)
	}
	p.addClaims(f.Results)
	return p
}

func contractOf(c Contract, anchor string, log *Log) contractView {
	view := contractView{Name: c.Contract.Name, Anchor: anchor, Verdict: badge{Text: render.Count(len(c.Conflicts), "conflict"), Tone: "bad"}}
	switch {
	case c.Refused != nil:
		first, _, _ := strings.Cut(c.Refused.Error(), "\n")
		view.Verdict, view.Notes = badge{Text: "not analysed", Tone: "plain"}, []string{"Conflicts were not looked for: " + first}
	case c.Free():
		view.Verdict = badge{Text: "conflict-free", Tone: "good"}
	case c.Conflicts == nil:
		view.Verdict = badge{Text: "unknown", Tone: "doubt"}
	}
	if c.Undecided != nil {
		view.Notes = append(view.Notes, "There may be conflicts that are not shown: "+c.Undecided.Error())
	}
	if c.More {
		view.Verdict.Text = "over " + view.Verdict.Text
		view.Notes = append(view.Notes, "There are more conflicts than are shown. The command clprove conflicts --max 0 lists them all.")
	}
	for i, conflict := range c.Conflicts {
		one := conflictView{Number: i + 1, Title: render.ConflictTitle(conflict), Anchor: fmt.Sprint(anchor, "-conflict-", i+1), Clauses: conflict.Clauses}
		one.Picture = newPicture("The run to the conflict of "+one.Title, render.DrawRun(conflict.Run))
		var clash strings.Builder
		render.Clash(&clash, conflict)
		for line := range strings.Lines(strings.TrimSpace(clash.String())) {
			one.Clash = append(one.Clash, clashLine{strings.TrimSpace(line), strings.HasPrefix(line, "    ")})
		}
		view.Conflicts = append(view.Conflicts, one)
	}
	for i, clause := range c.Contract.Clauses {
		one := clauseView{Name: clause.Name, Anchor: fmt.Sprint(anchor, "-clause-", i+1), Text: clause.Text, Formula: bodyOf(clause)}
		if clause.Initially {
			one.Marks = "initially "
		}
		for _, other := range clause.Overrides {
			one.Marks += "overrides " + other.Name + " "
		}
		for _, conflict := range view.Conflicts {
			if slices.Contains(conflict.Clauses, clause) {
				one.Badges = append(one.Badges, badge{Text: fmt.Sprint("conflict ", conflict.Number), Tone: "bad", Anchor: conflict.Anchor})
			}
		}
		if log != nil && log.byClause[clause] > 0 {
			one.Badges = append(one.Badges, badge{Text: render.Count(log.byClause[clause], "violation"), Tone: "bad", Anchor: "log"})
		}
		view.Clauses = append(view.Clauses, one)
	}
	return view
}

func toneOf(status clprove.Status) string {
	return [...]string{clprove.Undecided: "doubt", clprove.Holds: "good", clprove.Fails: "bad"}[status]
}

func (p *page) addClaims(results []clprove.Result) {
	if len(results) == 0 {
		return
	}
	counts := map[clprove.Status]int{}
	for _, r := range results {
		counts[r.Status]++
	}
	total := Total{"claims", fmt.Sprintf("%d of %d hold", counts[clprove.Holds], len(results)), "good", "claims"}
	for _, status := range []clprove.Status{clprove.Undecided, clprove.Fails} {
		if counts[status] > 0 {
			total.Tone = toneOf(status)
		}
	}
	p.Totals = append(p.Totals, total)
	others := len(results) - counts[clprove.Holds]
	room := map[bool]int{false: maxDetailed, true: maxDetailed - others} // by whether a claim holds
	for i, r := range results {
		view := claimOf(r, fmt.Sprint("claim-", i+1))
		if room[view.Holds]--; room[view.Holds] >= 0 {
			view.detail(r)
		} else {
			p.Undetailed++
		}
		p.Claims = append(p.Claims, view)
	}
}

func claimOf(r clprove.Result, anchor string) claimView {
	view := claimView{Name: r.Claim.Name, Anchor: anchor, Vacuous: r.Vacuous, Holds: r.Status == clprove.Holds, Comment: commentBefore(r.Claim.Span)}
	view.Kind, view.Statement = statementOf(r.Claim)
	view.Verdict = badge{Text: [...]string{clprove.Undecided: "? ", clprove.Holds: "✓ ", clprove.Fails: "✗ "}[r.Status] + r.Verdict.String(), Tone: toneOf(r.Status)}
	if r.Vacuous != "" {
		view.Verdict.Text, view.Verdict.Tone = view.Verdict.Text+", vacuously", "doubt"
	}
	if trust := render.TrustOf(r); trust != nil {
		if view.Trust = trust.String(); trust.Axioms != nil {
			view.Verdict.Text += ", from " + render.Count(len(trust.Axioms), "axiom")
		}
	}
	return view
}

func (view *claimView) detail(r clprove.Result) {
	view.Proof, r.Proof = newProof(r), nil
	var story strings.Builder
	render.Style{}.Verdict(&story, r, render.Detail{Show: true})
	_, view.Story, _ = strings.Cut(story.String(), "\n") // the first line is the verdict
	switch {
	case r.Breach != nil:
		view.Witness = "A run that violates " + r.Breach.Clause.Name
		view.Picture = newPicture(view.Witness, render.DrawRun(r.Breach.Run))
		return
	case r.Run != nil && len(r.Run.Steps) > 0:
		view.Witness = "A run of the system"
		view.Picture = newPicture(view.Witness, render.DrawSystemRun(r.Run))
		return
	case !render.HasWitness(r):
		return
	case r.Judgement != nil:
		view.Witness = "Evidence"
	case r.Claim.Kind == logic.Satisfy:
		view.Witness = "Model"
	default:
		view.Witness = "Countermodel"
	}
	view.Picture = newPicture(view.Witness+" for "+r.Claim.Name, render.DrawStory(r.Story()))
}

// A piece is a stretch of source text, with the class that colours it, or "".
type piece struct {
	Class syntax.Class
	Text  string
}

func highlight(code string) (pieces []piece) {
	plain := 0
	for lexeme := range syntax.Lexemes(code) {
		if lexeme.Class != syntax.NameClass && lexeme.Class != syntax.SymbolClass {
			pieces, plain = append(pieces, piece{"", code[plain:lexeme.Start]}, piece{lexeme.Class, code[lexeme.Start:lexeme.End]}), lexeme.End
		}
	}
	return append(pieces, piece{"", code[plain:]})
}

// prose sets what a comment has between backquotes as code.
func prose(comment string) (pieces []piece) {
	parts := strings.Split(comment, "`")
	if len(parts)%2 == 0 {
		return []piece{{"", comment}}
	}
	for i, part := range parts {
		pieces = append(pieces, piece{[...]syntax.Class{"", syntax.NameClass}[i%2], part})
	}
	return pieces
}

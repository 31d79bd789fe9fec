package report

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/english"
	"github.com/clprove/clprove/internal/ui/render"
)

// maxTraps is how many likely slips of a contract a page tells.
const maxTraps = 20

type contractView struct {
	Name, Anchor string
	Verdict      badge
	Notes        []string
	Clauses      []clauseView
	Conflicts    []conflictView
}

type clauseView struct {
	Name, Anchor, Text, Formula, Marks string
	Reads                              english.Passage
	Badges                             []badge
}

type conflictView struct {
	Number        int
	Title, Anchor string
	Clauses       []*spec.Clause
	Clash         []clashLine
	Picture       *Picture
	Steps         []render.Told
	Link          template.URL
}

type clashLine struct {
	Text string
	Item bool
}

func (f Findings) contractOf(c Contract, anchor string, reader *english.Reader) contractView {
	view := contractView{
		Name: c.Contract.Name, Anchor: anchor,
		Verdict: badge{Text: render.Count(len(c.Conflicts), "conflict"), Tone: render.Bad},
	}
	switch {
	case c.Awaited:
		view.Verdict = badge{Text: "being analysed", Tone: render.Plain}
	case c.Refused != nil:
		first, _, _ := strings.Cut(c.Refused.Error(), "\n")
		view.Verdict, view.Notes = badge{Text: "not analysed", Tone: render.Plain}, []string{"Conflicts were not looked for: " + first}
	case c.Free():
		view.Verdict = badge{Text: "conflict-free", Tone: render.Good}
	case c.Conflicts == nil:
		view.Verdict = badge{Text: "unknown", Tone: render.Doubt}
	}
	if c.Undecided != nil {
		view.Notes = append(view.Notes, "There may be conflicts that are not shown: "+c.Undecided.Error())
	}
	if c.More {
		view.Verdict.Text = "over " + view.Verdict.Text
		view.Notes = append(view.Notes, "There are more conflicts than are shown. The command clprove conflicts --max 0 lists them all.")
	}
	for _, trap := range c.Traps[:min(len(c.Traps), maxTraps)] {
		view.Notes = append(view.Notes, strings.ToUpper(trap.Message[:1])+trap.Message[1:]+".")
	}
	if len(c.Traps) > maxTraps {
		view.Notes = append(view.Notes, "There are more likely slips than are shown. The command clprove lint lists them all.")
	}
	for i, conflict := range c.Conflicts {
		one := conflictView{
			Number: i + 1, Title: render.ConflictTitle(conflict), Anchor: fmt.Sprint(anchor, "-conflict-", i+1),
			Clauses: conflict.Clauses, Steps: render.TellRun(conflict.Run, reader), Link: f.link(Target{Run: conflict.Run, Of: []*spec.Contract{c.Contract}}),
		}
		one.Picture = NewPicture("The run to the conflict of "+one.Title, render.DrawRun(conflict.Run))
		var clash strings.Builder
		render.Clash(&clash, conflict)
		for line := range strings.Lines(strings.TrimSpace(clash.String())) {
			one.Clash = append(one.Clash, clashLine{strings.TrimSpace(line), strings.HasPrefix(line, "    ")})
		}
		view.Conflicts = append(view.Conflicts, one)
	}
	for i, clause := range c.Contract.Clauses {
		one := clauseView{
			Name: clause.Name, Anchor: fmt.Sprint(anchor, "-clause-", i+1), Text: clause.Text,
			Formula: bodyOf(clause), Reads: reader.Clause(clause),
		}
		if clause.Initially {
			one.Marks = "initially "
		}
		for _, other := range clause.Overrides {
			one.Marks += "overrides " + other.Name + " "
		}
		for _, conflict := range view.Conflicts {
			if slices.Contains(conflict.Clauses, clause) {
				one.Badges = append(one.Badges, badge{
					Text: fmt.Sprint("conflict ", conflict.Number), Tone: render.Bad, Anchor: conflict.Anchor,
				})
			}
		}
		if log := f.Log; log != nil && log.byClause[clause] > 0 {
			one.Badges = append(one.Badges, badge{
				Text: render.Count(log.byClause[clause], "violation"), Tone: render.Bad, Anchor: "log",
			})
		}
		view.Clauses = append(view.Clauses, one)
	}
	return view
}

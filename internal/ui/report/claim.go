package report

import (
	"fmt"
	"html/template"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/render"
)

// maxDetailed is how many claims get a proof or a drawing, those that do not hold first. More make a page slow to open.
const maxDetailed = 200

type claimView struct {
	Kind, Name, Anchor, Statement string
	Headings, Comment             []string
	Link                          template.URL
	Verdict                       badge
	Failed, First                 string // of the run of a system
	Vacuous, Trust, Story         string
	Holds                         bool
	Proof                         *proof
	Witness                       string // what the picture is of
	Picture                       *Picture
}

func toneOf(status clprove.Status) render.Tone {
	return [...]render.Tone{clprove.Undecided: render.Doubt, clprove.Holds: render.Good, clprove.Fails: render.Bad}[status]
}

func (p *Page) addClaims(f Findings) {
	results := f.Results
	if len(results) == 0 {
		return
	}
	counts := map[clprove.Status]int{}
	for _, r := range results {
		counts[r.Status]++
	}
	total := Total{"claims", fmt.Sprintf("%d of %d hold", counts[clprove.Holds], len(results)), render.Good, "claims"}
	if f.Awaited > 0 {
		total.Finding, total.Tone = total.Finding+" so far", render.Plain
	}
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
		view.Headings = headingsBefore(r.Claim)
		if view.Link = f.link(Target{Claim: &r}); r.Breach != nil {
			view.Link = f.link(Target{Run: r.Breach.Run, Of: append([]*spec.Contract{r.Claim.Refiner, r.Claim.Target}, r.Claim.Named...)})
		}
		room[view.Holds]--
		if room[view.Holds] >= 0 {
			view.detail(r)
		} else {
			p.Undetailed++
		}
		p.Claims = append(p.Claims, view)
	}
}

func claimOf(r clprove.Result, anchor string) claimView {
	view := claimView{
		Name: r.Claim.Name, Anchor: anchor, Vacuous: r.Vacuous, Holds: r.Status == clprove.Holds,
		Comment: commentBefore(r.Claim.Span),
	}
	view.Kind, view.Statement = statementOf(r.Claim)
	signs := [...]string{clprove.Undecided: "? ", clprove.Holds: "✓ ", clprove.Fails: "✗ "}
	view.Verdict = badge{Text: signs[r.Status] + r.Verdict.String(), Tone: toneOf(r.Status)}
	if r.Vacuous != "" {
		view.Verdict.Text, view.Verdict.Tone = view.Verdict.Text+", vacuously", render.Doubt
	}
	if trust := render.TrustOf(r); trust != nil {
		view.Trust = trust.String()
		if trust.Axioms != nil {
			view.Verdict.Text += ", from " + render.Count(len(trust.Axioms), "axiom")
		}
	}
	return view
}

// FirstValues lists the values with which the run of a system starts: those that are declared, and those that the run has chosen.
func FirstValues(r clprove.Result) (values []string) {
	if claim := r.Claim.System; claim != nil && claim.System != nil {
		for _, m := range claim.System.Decl.Machines {
			for _, v := range m.Vars {
				if v.Value != nil {
					values = append(values, strings.TrimPrefix(m.Name.Text+"."+v.Name.Text, ".")+" = "+v.Value.String())
				}
			}
		}
	}
	return append(values, r.Run.Given...)
}

func (view *claimView) detail(r clprove.Result) {
	view.Proof, r.Proof = newProof(r), nil
	var story strings.Builder
	render.Style{}.Verdict(&story, r, render.Detail{Show: true})
	_, view.Story, _ = strings.Cut(story.String(), "\n") // the first line is the verdict
	switch {
	case r.Conflict != nil:
		view.Witness = "The run to a conflict"
		view.Picture = NewPicture(view.Witness, render.DrawRun(r.Conflict.Run))
		return
	case r.Breach != nil:
		view.Witness = "A run that " + render.Failing(r.Breach)
		view.Picture = NewPicture(view.Witness, render.DrawRun(r.Breach.Run))
		return
	case r.Run != nil && len(r.Run.Steps) > 0:
		view.Witness, view.Failed = "A run of the system", r.Run.Failed
		view.First = strings.Join(FirstValues(r), ", ")
		view.Picture = NewPicture(view.Witness, render.DrawSystemRun(r.Run))
		return
	case !render.HasWitness(r):
		return
	case r.Judgement != nil:
		view.Witness = "Evidence"
	case r.Claim.Kind == spec.Satisfy:
		view.Witness = "Model"
	default:
		view.Witness = "Countermodel"
	}
	view.Picture = NewPicture(view.Witness+" for "+r.Claim.Name, render.DrawStory(r.Story()))
}

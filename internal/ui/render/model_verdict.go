package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/clprove/clprove/internal/engine/evidence"
	"github.com/clprove/clprove/syntax"
)

// A ModelVerdict is what `mc` found on one model.
type ModelVerdict struct {
	Name      string
	Judgement *evidence.Judgement // nil if unknown
	Reason    string              // and then why
}

func (v ModelVerdict) word() string {
	switch {
	case v.Judgement == nil:
		return "unknown"
	case v.Judgement.Holds:
		return "holds"
	}
	return "fails"
}

type judgementJSON struct {
	Failing    []string     `json:"failing_clauses,omitempty"`
	Culprit    *culpritJSON `json:"culprit,omitempty"`
	Evidence   *Model       `json:"evidence,omitempty"`
	NoEvidence string       `json:"no_evidence,omitempty"`
}

type culpritJSON struct {
	Clause  string `json:"clause,omitempty"`
	Formula string `json:"formula"`
	State   string `json:"state"`
	Step    int    `json:"step"` // of the run; 0 is the start
}

func judgementOf(j *evidence.Judgement) judgementJSON {
	return judgementJSON{j.Failing, culpritOf(j), modelJSON(j.Story), j.NoStory}
}

func culpritOf(j *evidence.Judgement) *culpritJSON {
	if j.Holds || j.Story == nil {
		return nil
	}
	culprit, found := j.Story.Culprit()
	if !found || !isPrintable(culprit.Formula) {
		return nil
	}
	t, last := newTeller(Style{}, j.Story), int32(evidence.Start)
	if culprit.Steps > 0 {
		last = t.Run[culprit.Steps-1]
	}
	return &culpritJSON{culprit.Within, t.print(culprit.Formula), t.Graph.Name(t.target(last)), culprit.Steps}
}

func trustOfJudgement(j *evidence.Judgement) *Trust {
	return &Trust{Checker: "evaluator", SideGoals: j.SolverQueries, Z3: j.SolverVersion}
}

// ModelVerdictsJSON writes the verdicts as one JSON object.
func ModelVerdictsJSON(w io.Writer, verdicts []ModelVerdict) error {
	type verdictJSON struct {
		Name    string `json:"name"`
		Verdict string `json:"verdict"`
		Reason  string `json:"reason,omitempty"`
		Trusts  *Trust `json:"trusts,omitempty"`
		judgementJSON
	}
	list := make([]verdictJSON, len(verdicts))
	for i, v := range verdicts {
		list[i] = verdictJSON{Name: v.Name, Verdict: v.word(), Reason: v.Reason}
		if v.Judgement != nil {
			list[i].Trusts, list[i].judgementJSON = trustOfJudgement(v.Judgement), judgementOf(v.Judgement)
		}
	}
	return JSON(w, map[string][]verdictJSON{"results": list})
}

// ModelVerdict writes a verdict, with the evidence if the formula fails or detail asks for it.
func (s Style) ModelVerdict(w io.Writer, v ModelVerdict, detail Detail) {
	paint := s.Bad
	if v.Judgement == nil {
		paint = s.Doubt
	} else if v.Judgement.Holds {
		paint = s.Good
	}
	fmt.Fprintln(w, paint(v.word()), "on", syntax.Printable(v.Name))
	if v.Judgement == nil {
		Lines(w, v.Reason)
		return
	}
	if detail.Show || !v.Judgement.Holds {
		s.Evidence(w, v.Judgement)
	}
	if detail.Trust {
		fmt.Fprintln(w, "trusts:", trustOfJudgement(v.Judgement))
	}
}

// Evidence writes what fails and where, and the part of the model that shows the verdict.
func (s Style) Evidence(w io.Writer, j *evidence.Judgement) {
	culprit := culpritOf(j)
	if len(j.Failing) > 1 || len(j.Failing) == 1 && (culprit == nil || culprit.Clause != j.Failing[0]) {
		Lines(w, "clauses that fail: "+strings.Join(j.Failing, ", "))
	}
	if j.Story == nil {
		Lines(w, "no evidence: "+j.NoStory)
		return
	}
	if culprit != nil && len([]rune(culprit.Formula)) <= maxToldFormula {
		text := fmt.Sprintf("%s fails in state %s, after step %d:", culprit.Formula, culprit.State, culprit.Step)
		if culprit.Step == 0 {
			text = fmt.Sprintf("%s fails in state %s, at the start:", culprit.Formula, culprit.State)
		}
		if culprit.Clause != "" {
			text = "in clause " + culprit.Clause + ", " + text
		}
		Lines(w, text)
	}
	s.Story(w, j.Story)
}

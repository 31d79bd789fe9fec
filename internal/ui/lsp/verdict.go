package lsp

import (
	"cmp"
	"maps"
	"strings"
	"sync"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/syntax"
)

// A verdict is what is shown of a subject. It is only text, so it keeps no old module alive.
type verdict struct {
	status   clprove.Status
	label    string // a few words
	story    string // all there is to tell
	problems []problem
	// place is where the subject was, if the story names lines. It is good only there.
	place string
}

// A problem is a diagnostic whose offsets count from the start of its subject.
type problem struct {
	start, end int
	grade      severity
	message    string
}

func (v *verdict) complain(s subject, at syntax.Span, grade severity, message string) {
	v.problems = append(v.problems, problem{at.Start - s.span.Start, at.End - s.span.Start, grade, message})
}

func verdictOnClaim(s subject, r clprove.Result) *verdict {
	var story strings.Builder
	render.Style{}.Verdict(&story, r, render.Detail{Show: true, Trust: r.Status == clprove.Holds})
	v := &verdict{status: r.Status, story: story.String()}
	v.label, _, _ = strings.Cut(v.story, "\n")
	if strings.Contains(v.story, s.span.Source.Name) || r.Run != nil {
		v.place = s.span.Location()
	}
	if r.Vacuous != "" {
		v.story += r.Vacuous + "\n"
		v.complain(s, s.name(), severityWarning, s.claim.Name+" is vacuous: "+r.Vacuous)
	}
	if r.Status == clprove.Fails && r.Run != nil && r.Run.Fault != nil && s.claim.Decl == nil && r.Run.Fault.Span.Source == s.span.Source {
		v.complain(s, r.Run.Fault.Span, severityError, strings.TrimSpace(v.story)) // at the line of Java
	} else if r.Status == clprove.Fails {
		v.complain(s, s.name(), severityError, s.claim.Name+" does not hold: it is "+v.label)
	}
	switch gap := r.Gap; {
	case gap != nil && gap.Broken != nil:
		at := gap.Broken.Cause.Span
		if at.Source != s.span.Source || at.Start < s.span.Start || at.End > s.span.End {
			at = s.name() // the step is in a tactic that the script calls
		}
		v.complain(s, at, severityError, gap.Broken.Cause.Message)
	case gap != nil:
		qed := syntax.Span{Start: s.span.End - len("qed"), End: s.span.End}
		v.complain(s, qed, severityWarning, "the script leaves "+render.Count(len(gap.Open), "goal")+" open")
	case r.Status == clprove.Undecided:
		v.complain(s, s.name(), severityWarning, s.claim.Name+" is undecided: "+r.Reason)
	}
	return v
}

func verdictOnContract(s subject, r clprove.ConflictReport, traps []clprove.Remark) *verdict {
	var story strings.Builder
	render.Style{}.Conflicts(&story, r)
	v := &verdict{story: story.String()}
	switch {
	case r.Free():
		v.status, v.label = clprove.Holds, "conflict-free"
	case r.Conflicts == nil:
		v.label = "unknown"
		v.complain(s, s.name(), severityWarning, "the search for conflicts has no answer: "+cmp.Or(r.Undecided, errNoAnswer).Error())
	default:
		v.status, v.label, v.place = clprove.Fails, render.Count(len(r.Conflicts), "conflict"), s.span.Location()
	}
	for _, c := range r.Conflicts {
		for _, clause := range c.Clauses {
			v.complain(s, nameIn(clause.Span, clause.Name), severityError, "conflict: "+render.ConflictTitle(c))
		}
	}
	for _, trap := range traps {
		if !trap.Check.Advisory() {
			v.complain(s, nameIn(trap.Span, trap.Clause.Name), severityWarning, trap.Message)
		}
	}
	return v
}

// knowledge holds the verdicts on the revisions of a file.
type knowledge struct {
	mutex    sync.Mutex
	verdicts map[fingerprint]*verdict
}

// spareVerdicts is how many verdicts on earlier revisions are kept, so that undoing an edit costs nothing.
const spareVerdicts = 1000

func (m *knowledge) recall(s subject) *verdict {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if v := m.verdicts[s.key]; v != nil && (v.place == "" || v.place == s.span.Location()) {
		return v
	}
	return nil
}

func (m *knowledge) keep(s subject, v *verdict) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.verdicts == nil {
		m.verdicts = map[fingerprint]*verdict{}
	}
	m.verdicts[s.key] = v
}

// trim forgets all but the verdicts on these subjects, once there are too many others.
func (m *knowledge) trim(subjects []subject) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.verdicts) <= 2*len(subjects)+spareVerdicts {
		return
	}
	kept := map[fingerprint]*verdict{}
	for _, s := range subjects {
		if v := m.verdicts[s.key]; v != nil {
			kept[s.key] = v
		}
	}
	m.verdicts = kept
}

// forgetUndecided gives what had no answer another try, and reports whether there was any.
func (m *knowledge) forgetUndecided() bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	before := len(m.verdicts)
	maps.DeleteFunc(m.verdicts, func(_ fingerprint, v *verdict) bool { return v.status == clprove.Undecided })
	return len(m.verdicts) < before
}

package render

import (
	"fmt"
	"io"

	"github.com/clprove/clprove/internal/engine/watch"
	"github.com/clprove/clprove/syntax"
)

// A SystemReport prints what the monitor finds in the log of a system.
type SystemReport struct {
	Out   io.Writer
	Style Style
	JSON  bool

	Violations int
	Doubts     int
	whole      systemLogJSON
}

type systemLogJSON struct {
	Violations []systemViolationJSON `json:"violations"`
	Pending    []struct{}            `json:"pending"` // a system has none, but scripts expect the key
	Trusted    []trustedJSON         `json:"trusted,omitempty"`
	Doubts     []string              `json:"doubts,omitempty"`
	Steps      int                   `json:"steps"`
}

type systemViolationJSON struct {
	Step      int               `json:"step"`
	Line      int               `json:"line,omitempty"`
	File      string            `json:"file,omitempty"`
	Clause    string            `json:"clause"` // the triple or the bad state
	Kind      string            `json:"kind"`
	Automaton string            `json:"automaton"`
	Bindings  map[string]string `json:"bindings"`
	Event     string            `json:"event"`
	Status    string            `json:"status"`
}

type trustedJSON struct {
	Triple  string   `json:"triple"`
	Whole   bool     `json:"whole"`
	Skipped []string `json:"skipped_paths,omitempty"`
	Checked []string `json:"checked_paths,omitempty"`
}

func (r *SystemReport) line(mark, format string, args ...any) {
	if !r.JSON {
		fmt.Fprintln(r.Out, mark+syntax.Printable(fmt.Sprintf(format, args...)))
	}
}

// Trusting says what is not checked, because it is proved.
func (r *SystemReport) Trusting(all []watch.Trusted) {
	for _, t := range all {
		r.whole.Trusted = append(r.whole.Trusted, trustedJSON{t.Triple.Name, t.Whole, t.Proved, t.Open})
		switch {
		case t.Whole:
			r.line("", "triple %s is proved, and is skipped", t.Triple.Name)
		case t.Proved == nil:
			r.line("", "triple %s is proved on no path, and is checked", t.Triple.Name)
		default:
			r.line("", "triple %s is proved on %d of %s:", t.Triple.Name, len(t.Proved), Count(len(t.Proved)+len(t.Open), "path"))
			for _, path := range t.Proved {
				r.line("", "  skipped: %s", path)
			}
			for _, path := range t.Open {
				r.line("", "  checked: %s", path)
			}
		}
	}
}

// Found reports a violation.
func (r *SystemReport) Found(v watch.Violation) {
	r.Violations++
	item := systemViolationJSON{v.Step, v.Line, v.File, v.State, "bad state", v.Automaton, map[string]string{}, v.Event, "unrepaired"}
	place, subject := fmt.Sprintf("step %d (line %d)", v.Step, v.Line), v.Automaton
	if v.Line == 0 {
		place = "after the log"
	} else if v.File != "" {
		place = fmt.Sprintf("step %d (line %d of %s)", v.Step, v.Line, v.File)
	}
	if v.Instance != "" {
		item.Bindings["this"], subject = v.Instance, subject+" "+v.Instance
	}
	if mark := r.Style.Bad("violated") + " at "; v.Triple == nil {
		r.line(mark, "%s: %s brings %s to the bad state %s", place, v.Event, subject, v.State)
	} else {
		item.Clause, item.Kind = v.Triple.Name, "triple"
		r.line(mark, "%s: %s breaks the triple %s of %s", place, v.Event, v.Triple.Name, subject)
	}
	if r.JSON {
		r.whole.Violations = append(r.whole.Violations, item)
	}
}

// Doubt reports why the log may have been misunderstood.
func (r *SystemReport) Doubt(message string) {
	r.Doubts, r.whole.Doubts = r.Doubts+1, append(r.whole.Doubts, message)
	r.line(r.Style.Doubt("doubt: "), "%s", message)
}

// Finish ends the report of a log that was read up to that many steps.
func (r *SystemReport) Finish(steps int) error {
	if !r.JSON {
		verdict := Count(r.Violations, "violation")
		if r.Doubts > 0 {
			verdict += ", " + Count(r.Doubts, "doubt")
		}
		_, err := fmt.Fprintf(r.Out, "%s: %s\n", Count(steps, "step"), verdict)
		return err
	}
	r.whole.Steps, r.whole.Pending = steps, []struct{}{}
	r.whole.Violations = append([]systemViolationJSON{}, r.whole.Violations...)
	return JSON(r.Out, r.whole)
}

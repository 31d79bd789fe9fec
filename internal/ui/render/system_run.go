package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/syntax"
)

// systemRun tells the run of a system, or the call of a procedure, that breaks a claim.
func (s Style) systemRun(w io.Writer, story *concrete.Story) {
	line := func(format string, args ...any) { fmt.Fprintln(w, syntax.Printable(fmt.Sprintf(format, args...))) }
	switch {
	case story.Call != "":
		line("by the call %s:", story.Call)
	case len(story.Steps) == 0:
		line("in the first state:")
	default:
		line("by a run of %s:", Count(len(story.Steps), "step"))
	}
	for _, note := range story.Lines() {
		line("  %s", note)
	}
	events, width := make([]string, len(story.Steps)), 0
	for i, scene := range story.Steps {
		events[i] = scene.Event
		if scene.When() != "" {
			events[i] += " at " + scene.When()
		}
		width = max(width, len([]rune(events[i])))
	}
	for i, scene := range story.Steps {
		line("%s", strings.TrimRight(fmt.Sprintf("%3d. %-*s  %s", i+1, width, events[i], strings.Join(scene.Changes, ", ")), " "))
	}
	line("  %s", story.End)
}

package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/clprove/clprove/internal/engine/evidence"
	"github.com/clprove/clprove/syntax"
)

// DOT writes a story as a Graphviz graph. A violation is a dashed arrow, and the run of evidence is bold.
func DOT(w io.Writer, story *evidence.Story) error {
	t, g, out := newTeller(Style{}, story), story.Graph, bufio.NewWriter(w)
	_, into := t.arrange(t.allTransitions())
	into[g.Initial] = append([]int32{evidence.Start}, into[g.Initial]...)
	fmt.Fprintln(out, "digraph model {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n  start [shape=point];")
	if constants := t.values(g.Constants); constants != "" {
		fmt.Fprintf(out, "  label=%s;\n", dotLabel(constants))
	}
	for state := range int32(g.States) {
		t.lines = []string{t.state(state)}
		t.tellFindings("", into[state]...)
		fmt.Fprintf(out, "  %d [label=%s];\n", state, dotLabel(t.lines...))
	}
	if start := t.step(g.Steps[0]); start != "{}" {
		fmt.Fprintf(out, "  start -> %d [label=%s];\n", g.Initial, dotLabel(start))
	} else {
		fmt.Fprintf(out, "  start -> %d;\n", g.Initial)
	}
	onRun := map[int32]bool{}
	for _, number := range story.Run {
		onRun[number] = true
	}
	for number, transition := range g.Transitions {
		attributes := "label=" + dotLabel(t.stepOf(int32(number)))
		if g.Steps[transition.Step].Violation && story.ReadsOk {
			attributes += ", style=dashed"
		}
		if onRun[int32(number)] {
			attributes += ", penwidth=2"
		}
		fmt.Fprintf(out, "  %d -> %d [%s];\n", transition.From, transition.To, attributes)
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

// dotLabel quotes lines of text. Graphviz reads HTML entities even in a plain label.
func dotLabel(lines ...string) string {
	var label strings.Builder
	for i, line := range lines {
		if i > 0 {
			label.WriteString(`\n`)
		}
		for _, r := range syntax.Printable(line) {
			switch r {
			case '"', '\\':
				label.WriteString(`\` + string(r))
			case '&':
				label.WriteString("&amp;")
			default:
				label.WriteRune(r)
			}
		}
	}
	return `"` + label.String() + `"`
}

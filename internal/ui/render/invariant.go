package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// Invariant prints what holds in every state of a contract and rules out a conflict, and what the names in it stand for.
func (s Style) Invariant(w io.Writer, r analysis.Report) {
	if len(r.Proof.Invariant) == 0 {
		fmt.Fprintln(w, "It needs no invariant: its norms can be followed together, whichever are in force.")
		return
	}
	fmt.Fprintln(w, "In every state:")
	for _, text := range invariantTexts(r) {
		fmt.Fprintf(w, "  %s\n", syntax.Printable(text))
	}
	named, heading := map[*logic.Symbol]bool{}, "where\n"
	for _, symbol := range logic.Symbols(r.Proof.Invariant...) {
		named[symbol] = true
	}
	for _, n := range r.Network.Nodes {
		if named[n.Relation] {
			fmt.Fprintf(w, "%s  %s %s %s\n", heading, syntax.Printable(notation.String(n.InForce())), s.Faint("says that"), nodeSentence(r.Network, n))
			heading = ""
		}
	}
}

func invariantTexts(r analysis.Report) (texts []string) {
	for _, part := range r.Proof.Invariant {
		texts = append(texts, notation.PrintCore(r.Network.Module.Semantics, part))
	}
	return texts
}

// nodeSentence says what it is for an instance of a node to be in force.
func nodeSentence(of *network.Network, n *network.Node) string {
	var timers []string
	for _, t := range n.Timers {
		if t.LastDay != nil {
			timers = append(timers, " through day "+notation.String(t.LastDay))
		} else {
			timers = append(timers, " until "+notation.String(t.End))
		}
	}
	limit := strings.Join(timers, " or") + map[network.Pause]string{network.ByWhile: ", paused", network.ByOverride: ", overridden"}[n.Waits]
	if n.Kind != network.Watcher {
		return normSentence(of.Module, trace.Norm{Clause: n.Clause.Clause, Formula: n.Norm, StepsLeft: n.StepsLeft}) + syntax.Printable(limit)
	}
	var awaited []string
	for _, e := range n.OnStep.Edges {
		if text := notation.PrintCore(of.Module.Semantics, e.Guard); e.To != n && e.Guard != logic.True && !slices.Contains(awaited, text) {
			awaited = append(awaited, text)
		}
	}
	if awaited != nil {
		limit = " for " + strings.Join(awaited, ", or ") + limit
	}
	return syntax.Printable(clauseLabel(n.Clause.Clause) + " waits" + limit)
}

package aut

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// Write writes the steps of a graph. The format has no place for its values and violations; see [Loses].
func Write(w io.Writer, g *model.Graph) error {
	labels := make([]string, len(g.Steps))
	for i, step := range g.Steps {
		var parts []string
		for _, action := range step.Done {
			text := action.Symbol().Name
			if len(action.Args()) > 0 {
				if text = notation.String(action); strings.Contains(text, "'") || strings.Contains(text, `\"`) {
					return fmt.Errorf("a label of an .aut file cannot hold the quotes in %s; use another value", text)
				}
				text = strings.ReplaceAll(text, `"`, "'") // to mCRL2, any double quote ends the label
			}
			if !slices.Equal(actionsOf(text), []string{text}) || strings.ContainsAny(text, "\r\n") {
				return fmt.Errorf("the action %v would mean something else as a label of an .aut file; rename it", notation.String(action))
			}
			parts = append(parts, text)
		}
		labels[i] = strings.Join(parts, "|")
		if parts == nil {
			labels[i] = cmp.Or(g.Hidden, "tau")
		}
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "des (%d,%d,%d)\n", g.Initial, len(g.Transitions), g.States)
	for _, t := range g.Transitions {
		fmt.Fprintf(out, "(%d,\"%s\",%d)\n", t.From, labels[t.Step], t.To)
	}
	return out.Flush()
}

// Loses reports whether g has values or violations, which an .aut file cannot hold.
func Loses(g *model.Graph) bool {
	return slices.ContainsFunc(g.Values, func(v model.Valuation) bool { return len(v) > 0 }) ||
		slices.ContainsFunc(g.Steps, func(s model.Step) bool { return s.Violation })
}

// WriteBlock writes a graph that [Read] gave as a .cl file: its actions, which
// must have no parameters, and a model of that name.
func WriteBlock(w io.Writer, name string, g *model.Graph) error {
	out := bufio.NewWriter(w)
	labels, declared := make([]string, len(g.Steps)), map[*logic.Expr]bool{}
	for i, step := range g.Steps {
		var parts []string
		for _, action := range step.Done {
			parts = append(parts, notation.String(action))
			if !declared[action] {
				fmt.Fprintln(out, "action", notation.String(action))
			}
			declared[action] = true
		}
		labels[i] = strings.Join(parts, " & ")
		if parts == nil {
			labels[i] = "{}"
		}
	}
	if len(declared) > 0 {
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "model %s {\n  state s%s\n", syntax.Named(syntax.Name, name), g.Name(g.Initial))
	for state := range int32(g.States) {
		if state != g.Initial {
			fmt.Fprintf(out, "  state s%s\n", g.Name(state))
		}
	}
	for _, t := range g.Transitions {
		fmt.Fprintf(out, "  s%s -> s%s: %s\n", g.Name(t.From), g.Name(t.To), labels[t.Step])
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

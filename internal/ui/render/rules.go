package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

// glossaryColumn is where the explanations of a glossary stand, unless every term is shorter.
const glossaryColumn = 44

// Glossary writes terms with their explanations beside them.
func (s Style) Glossary(w io.Writer, rows [][2]string) {
	width := 0
	for _, row := range rows {
		if n := len([]rune(row[0])); n <= glossaryColumn {
			width = max(width, n)
		}
	}
	for _, row := range rows {
		term := syntax.Printable(row[0])
		switch n := len([]rune(term)); {
		case row[1] == "":
			fmt.Fprintf(w, "  %s\n", term)
		case n > width:
			fmt.Fprintf(w, "  %s\n  %*s  %s\n", term, width, "", s.Faint(syntax.Printable(row[1])))
		default:
			fmt.Fprintf(w, "  %-*s  %s\n", width, term, s.Faint(syntax.Printable(row[1])))
		}
	}
}

// Tactics lists tactics with what they do.
func (s Style) Tactics(w io.Writer, tactics []calculus.Tactic) {
	var rows [][2]string
	for _, t := range tactics {
		rows = append(rows, [2]string{t.Usage, t.Doc})
	}
	s.Glossary(w, rows)
}

// Rules lists rules by file, each with what it finds and what it leaves.
func (s Style) Rules(w io.Writer, rules []*calculus.Rule) {
	var rows [][2]string
	for i, r := range rules {
		if i == 0 || r.Module != rules[i-1].Module {
			fmt.Fprintln(w, s.Strong(syntax.Printable(r.Module.Source.Name)))
		}
		rows = append(rows, [2]string{r.Name, summary(r)})
		if i == len(rules)-1 || r.Module != rules[i+1].Module {
			s.Glossary(w, rows)
			rows = nil
		}
	}
}

func summary(r *calculus.Rule) string {
	in := notation.For(r.Module.Semantics, r.Claim)
	sequent := func(items ...calculus.Item) string {
		onLeft, onRight := sidesText(in, items)
		return OutlineStep{Left: onLeft, Right: onRight}.Sequent()
	}
	switch {
	case r.Claim.Kind == spec.Axiom:
		return "axiom: " + in.Print(r.Claim.Formula)
	case r.Claim.Decl.Taclet == nil:
		return "theorem: " + in.Print(r.Claim.Formula)
	case r.Rewrites():
		return in.Print(r.Find.Formula) + "  ~>  " + in.Print(r.Into)
	}
	var found []calculus.Item
	if r.Find.Formula != nil {
		found = append(found, r.Find)
	}
	leaves := []string{"closed"}
	for i, branch := range r.Branches {
		leaves = append(leaves[:i], sequent(branch.Items...))
	}
	return sequent(append(found, r.Assumes...)...) + "  ~>  " + strings.Join(leaves, "  ;  ")
}

// Rule writes a rule with its figure.
func (s Style) Rule(w io.Writer, r *calculus.Rule) {
	var params []string
	for _, p := range r.Claim.Decl.Params {
		params = append(params, p.Name.Text+": "+p.Sort.Text)
	}
	heading := r.Name
	if params != nil {
		heading += "(" + strings.Join(params, ", ") + ")"
	}
	fmt.Fprintln(w, s.Strong(syntax.Printable(heading)), s.Faint(syntax.Printable("("+r.Claim.Span.Location()+")")))
	if r.Text != "" {
		Lines(w, r.Text)
	}
	fmt.Fprintln(w)
	s.figure(w, r)
	fmt.Fprintln(w)
	if len(r.Sets) > 0 {
		Lines(w, "sets: "+strings.Join(r.Sets, ", "))
	}
}

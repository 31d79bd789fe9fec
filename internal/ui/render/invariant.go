package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/trusted/bailout"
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
			instance, sentence := nodeSentence(r.Network, n)
			fmt.Fprintf(w, "%s  %s %s %s\n", heading, instance, s.Faint("says that"), sentence)
			heading = ""
		}
	}
}

// foundInvariants writes those that the search has found for a system.
func foundInvariants(r clprove.Result) (texts []string) {
	for _, invariant := range r.Invariants {
		texts = append(texts, notation.Print(r.File.Module.Semantics, clausal(r.File.Module.Semantics, invariant)))
	}
	return texts
}

// clausal writes a core condition as `forall x. A and B => C or D`, however its parts are nested.
func clausal(s *logic.Semantics, e *logic.Expr) *logic.Expr {
	each := func(op logic.Op, parts []*logic.Expr) *logic.Expr {
		for i, part := range parts {
			parts[i] = clausal(s, part)
		}
		return logic.Chain(op, parts)
	}
	bind := func(op logic.Op, all *logic.Expr, turn func(*logic.Expr) *logic.Expr) *logic.Expr {
		x := all.Variable()
		return logic.Bind(op, x, clausal(s, turn(logic.Open(all, logic.Ref(x)))))
	}
	switch {
	case e.Op() == logic.OpForall:
		return bind(logic.OpForall, e, func(body *logic.Expr) *logic.Expr { return body })
	case e.Negated(logic.OpForall) != nil:
		return bind(logic.OpExists, e.Arg(0), logic.Not)
	case e.Op() == logic.OpAnd:
		return each(logic.OpAnd, logic.Operands(logic.OpAnd, e))
	case e.Negated(logic.OpAnd) == nil:
		return notation.Sugar(s, e)
	}
	var given, options []*logic.Expr
	for _, part := range logic.Operands(logic.OpAnd, e.Arg(0)) {
		if part.Op() == logic.OpNot && (given != nil || part.Arg(0).Op() != logic.OpAnd || part.Arg(0).Arg(0).Op() != logic.OpNot) || part.Op() == logic.OpForall {
			options = append(options, logic.Not(part))
		} else {
			given = append(given, part)
		}
	}
	if given == nil {
		return each(logic.OpOr, options)
	} else if last := len(given) - 1; options == nil {
		given, options = given[:last], []*logic.Expr{logic.Not(given[last])}
	}
	return logic.New(logic.OpImplies, each(logic.OpAnd, given), each(logic.OpOr, options))
}

func invariantTexts(r analysis.Report) (texts []string) {
	for _, part := range r.Proof.Invariant {
		texts = append(texts, notation.PrintCore(r.Network.Module.Semantics, part))
	}
	return texts
}

// nodeSentence writes an instance of a node, and says what it is for that to be in force.
func nodeSentence(of *network.Network, n *network.Node) (instance, sentence string) {
	names := logic.Substitution{}
	for i, x := range n.Vars {
		if !network.Named(x) {
			names[x] = logic.Ref(&logic.Symbol{Name: fmt.Sprint("x", i+1), Kind: logic.Witness, Sort: x.Sort, As: x.As})
		}
	}
	named := func(e *logic.Expr) *logic.Expr { return bailout.Must(names.Apply(e)) }
	var ends, awaited []string
	for _, t := range n.Timers {
		if t.LastDay != nil {
			ends = append(ends, " through "+notation.Show(named(t.LastDay), logic.Date, of.Module.Calendar))
		} else {
			ends = append(ends, " until "+notation.String(named(t.End)))
		}
	}
	for _, e := range n.OnStep.Edges {
		if text := notation.PrintCore(of.Module.Semantics, named(e.Guard)); e.To != n && e.Guard != logic.True && !slices.Contains(awaited, text) {
			awaited = append(awaited, text)
		}
	}
	switch sentence = clauseLabel(n.Clause.Clause) + " waits"; {
	case n.Kind != network.Watcher:
		sentence = normSentence(of.Module, trace.Norm{Clause: n.Clause.Clause, Formula: named(n.Norm), StepsLeft: n.StepsLeft})
	case awaited != nil:
		sentence += " for " + strings.Join(awaited, ", or ")
	}
	sentence += strings.Join(ends, " or") + map[network.Pause]string{network.ByWhile: ", paused", network.ByOverride: ", overridden"}[n.Waits]
	return syntax.Printable(notation.String(named(n.InForce()))), syntax.Printable(sentence)
}

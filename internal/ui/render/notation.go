package render

import (
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/syntax"
)

const (
	// longestInline is how many operators a formula may have before it gets a name. That is about a line.
	longestInline = 28

	focusOpen, focusClose = "⟦", "⟧"
)

// A formatter writes the core formulas of a proof in the words of its goal.
type formatter struct {
	printer       notation.Printer
	written       map[*logic.Expr]*logic.Expr // by its translation, a formula that the user wrote
	restored      map[*logic.Expr]*logic.Expr
	short         map[*logic.Expr]*logic.Expr
	texts         map[*logic.Expr]string
	abbreviations []Abbreviation
}

func newFormatter(module *spec.Module, printer notation.Printer, goal *logic.Expr) *formatter {
	n := &formatter{
		printer: printer, texts: map[*logic.Expr]string{},
		written: map[*logic.Expr]*logic.Expr{}, restored: map[*logic.Expr]*logic.Expr{}, short: map[*logic.Expr]*logic.Expr{},
	}
	roots := []*logic.Expr{goal}
	for _, law := range module.Laws {
		roots = append(roots, law.Formula)
	}
	for e := range logic.Subexprs(roots...) {
		if core := translation(e); core != nil && e.Op() != logic.OpNot && n.written[core] == nil &&
			core != logic.True && core != logic.Never {
			n.written[core] = e
		}
	}
	for _, contract := range module.Contracts {
		for _, clause := range contract.Clauses {
			n.name(clause.Formula, contract.Name+"."+clause.Name)
		}
		n.name(contract.Formula(), contract.Name)
	}
	return n
}

// translation returns the core of a closed formula, and else nil.
func translation(e *logic.Expr) *logic.Expr {
	if e.Sort() != logic.Bool || !e.Closed() {
		return nil
	}
	core, _ := logic.Translate(e)
	return core
}

// name has e written as a name from now on. A bare norm stays, as `else` and `within` need it.
func (n *formatter) name(e *logic.Expr, name string) {
	if len(e.Args()) > 0 && !isNorm(e) {
		n.short[e] = logic.Ref(&logic.Symbol{Name: name, Kind: logic.Variable, Sort: logic.Bool})
	}
}

func isNorm(e *logic.Expr) bool {
	return e.Op() == logic.OpObliged || e.Op() == logic.OpPermitted || e.Op() == logic.OpForbidden
}

// sequent writes each formula on the side where it needs no negation.
func (n *formatter) sequent(s sequent.Sequent) (left, right []string) {
	sides := [2][]string{{}, {}}
	for side, formulas := range [2][]sequent.Formula{s.Left, s.Right} {
		for _, f := range formulas {
			e, at := n.surface(f.Expr), side
			if !f.Focused && f.Ranks == nil && e.Op() == logic.OpNot {
				e, at = e.Arg(0), 1-side
			}
			text := n.print(e)
			if f.Focused {
				text = focusOpen + text + focusClose
			} else if f.Ranks != nil {
				text = focusOpen + text + focusClose + levels(*f.Ranks)
			}
			if idle := e == logic.True && at == 0 || e == logic.False && at == 1; !idle && !slices.Contains(sides[at], text) {
				sides[at] = append(sides[at], text)
			}
		}
	}
	return sides[0], sides[1]
}

// levels writes ranks by their levels, as in (<1 2).
func levels(ranks sequent.Ranks) string {
	words := make([]string, len(ranks))
	for i, rank := range ranks {
		words[i] = strconv.Itoa(rank.Level)
		if rank.Below {
			words[i] = "<" + words[i]
		}
	}
	return "(" + strings.Join(words, " ") + ")"
}

// surface returns a readable formula with this translation.
func (n *formatter) surface(core *logic.Expr) *logic.Expr {
	if e := n.asWritten(core); e != nil {
		return e
	}
	if n.restored[core] == nil {
		n.restored[core] = logic.Rewrite(notation.Sugar(n.printer.Semantics, core), n.restore)
	}
	return n.restored[core]
}

func (n *formatter) asWritten(core *logic.Expr) *logic.Expr {
	if core == nil || n.written[core] != nil {
		return n.written[core]
	}
	if denied := n.written[logic.Not(core)]; denied != nil {
		return logic.Not(denied)
	}
	return nil
}

// asAlways writes nu Z. A and next Z as always A.
func asAlways(e *logic.Expr) *logic.Expr {
	if e.Op() == logic.OpNu && e.Arg(0).Op() == logic.OpAnd {
		if a, again := e.Arg(0).Arg(0), e.Arg(0).Arg(1); a.Closed() && again == logic.Next(logic.Recur(0)) {
			return logic.New(logic.OpAlways, a)
		}
	}
	return e
}

// tidy takes apart the conditions on a step that translation wraps around what
// the user wrote: done(a) and !B, done(a) => A |- becomes done(a), A |- B. The
// result follows from s by propositional logic, and s from it.
func (n *formatter) tidy(s sequent.Sequent) (tidied sequent.Sequent) {
	var facts []*logic.Expr
	known := map[*logic.Expr]bool{}
	var assert func(e *logic.Expr)
	assert = func(e *logic.Expr) {
		switch {
		case known[e]:
		case e.Op() == logic.OpAnd && n.asWritten(e) == nil:
			assert(e.Arg(0))
			assert(e.Arg(1))
		default:
			facts = append(facts, e)
		}
		known[e] = true
	}
	kept := [2]*[]sequent.Formula{&tidied.Left, &tidied.Right}
	for side, formulas := range [2][]sequent.Formula{s.Left, s.Right} {
		for _, f := range formulas {
			switch {
			case f != sequent.Formula{Expr: f.Expr}:
				*kept[side] = append(*kept[side], f)
			case side == 0:
				assert(f.Expr)
			default:
				assert(logic.Not(f.Expr))
			}
		}
	}
	for i := 0; i < len(facts); i++ { // assert adds to them
		denied := logic.Not(facts[i])
		switch wrapped := denied.Op() == logic.OpAnd && n.asWritten(denied) == nil; {
		case wrapped && known[denied.Arg(0)]:
			assert(logic.Not(denied.Arg(1)))
		case wrapped && known[denied.Arg(1)]:
			assert(logic.Not(denied.Arg(0)))
		case facts[i].Op() == logic.OpNot && denied.Op() != logic.OpAnd:
			tidied.Right = append(tidied.Right, sequent.Formula{Expr: denied})
		default:
			tidied.Left = append(tidied.Left, sequent.Formula{Expr: facts[i]})
		}
	}
	return tidied
}

func (n *formatter) print(e *logic.Expr) string {
	if n.texts[e] == "" {
		n.texts[e] = n.text(n.shorten(e))
	}
	return n.texts[e]
}

// text prints e, with the name of a clause as contract.clause.
func (n *formatter) text(e *logic.Expr) string {
	var qualify func(tree *syntax.Expr)
	qualify = func(tree *syntax.Expr) {
		if contract, clause, dotted := strings.Cut(tree.Text, "."); dotted && tree.Op == syntax.Name {
			tree.Qualifier, tree.Text = contract, clause
		}
		for _, arg := range tree.Args {
			qualify(arg)
		}
	}
	tree := n.printer.Syntax(e)
	qualify(tree)
	return tree.String()
}

// shorten names the parts of e that are too long for a line, innermost first.
func (n *formatter) shorten(e *logic.Expr) *logic.Expr {
	if n.short[e] != nil {
		return n.short[e]
	}
	var short *logic.Expr
	if e.Op() == logic.OpLet { // only its body may go: forall x. x = t => body
		binder := e.Arg(0)
		short = e.With(binder.With(binder.Arg(0).With(binder.Arg(0).Arg(0), n.shorten(binder.Arg(0).Arg(1)))))
	} else {
		short = e.Map(n.shorten)
	}
	n.short[e] = short
	if size, _ := short.Extent(); size > longestInline && translation(e) != nil && !isNorm(e) {
		name := "Φ" + strconv.Itoa(len(n.abbreviations)+1)
		n.abbreviations = append(n.abbreviations, Abbreviation{name, n.text(short)})
		n.name(e, name)
	}
	return n.short[e]
}

// restore puts back each largest part of e that the user wrote.
func (n *formatter) restore(e *logic.Expr, restore func(*logic.Expr) *logic.Expr) *logic.Expr {
	if written := n.asWritten(translation(e)); written != nil && e.Sort() == logic.Bool && e.Has(logic.Modal) {
		return written
	}
	if e.Op() == logic.OpLet {
		return e
	}
	return asAlways(e).Map(restore)
}

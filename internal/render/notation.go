package render

import (
	"slices"
	"strconv"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

const (
	// longestInline is how many operators a formula may have before it gets a name. That is about a line.
	longestInline = 28

	focusOpen, focusClose = "⟦", "⟧"
)

// A notation writes the core formulas of a proof in the words of its goal.
type notation struct {
	semantics     *logic.Semantics
	written       map[*logic.Expr]*logic.Expr // by its translation, a formula that the user wrote
	restored      map[*logic.Expr]*logic.Expr
	short         map[*logic.Expr]*logic.Expr
	texts         map[*logic.Expr]string
	abbreviations []Abbreviation
}

func newNotation(module *logic.Module, goal *logic.Expr) *notation {
	n := &notation{
		semantics: module.Semantics, texts: map[*logic.Expr]string{},
		written: map[*logic.Expr]*logic.Expr{}, restored: map[*logic.Expr]*logic.Expr{}, short: map[*logic.Expr]*logic.Expr{},
	}
	roots := []*logic.Expr{goal}
	for _, law := range module.Laws {
		roots = append(roots, law.Formula)
	}
	for e := range logic.Subexprs(roots...) {
		if core := translation(e); core != nil && e.Op() != logic.OpNot && n.written[core] == nil && core != logic.True && core != logic.Not(logic.True) {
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
func (n *notation) name(e *logic.Expr, name string) {
	if len(e.Args()) > 0 && !isNorm(e) {
		n.short[e] = logic.Ref(&logic.Symbol{Name: name, Kind: logic.Variable, Sort: logic.Bool})
	}
}

func isNorm(e *logic.Expr) bool {
	return e.Op() == logic.OpObliged || e.Op() == logic.OpPermitted || e.Op() == logic.OpForbidden
}

// sequent writes each formula on the side where it needs no negation.
func (n *notation) sequent(s sequent.Sequent) (left, right []string) {
	sides := [2][]string{{}, {}}
	for side, formulas := range [2][]sequent.Formula{s.Left, s.Right} {
		for _, f := range formulas {
			e, at := n.surface(f.Expr), side
			if !f.Focused && e.Op() == logic.OpNot {
				e, at = e.Arg(0), 1-side
			}
			text := n.print(e)
			if f.Focused {
				text = focusOpen + text + focusClose
			}
			if idle := e == logic.True && at == 0 || e == logic.False && at == 1; !idle && !slices.Contains(sides[at], text) {
				sides[at] = append(sides[at], text)
			}
		}
	}
	return sides[0], sides[1]
}

// surface returns a readable formula with this translation.
func (n *notation) surface(core *logic.Expr) *logic.Expr {
	if e := n.asWritten(core); e != nil {
		return e
	}
	if n.restored[core] == nil {
		n.restored[core] = n.restore(n.semantics.Sugar(core), map[*logic.Expr]*logic.Expr{})
	}
	return n.restored[core]
}

func (n *notation) asWritten(core *logic.Expr) *logic.Expr {
	if core == nil || n.written[core] != nil {
		return n.written[core]
	}
	if denied := n.written[logic.Not(core)]; denied != nil {
		return logic.Not(denied)
	}
	return nil
}

// restore puts back each largest part of e that the user wrote.
func (n *notation) restore(e *logic.Expr, memo map[*logic.Expr]*logic.Expr) *logic.Expr {
	if memo[e] == nil {
		if memo[e] = n.asWritten(translation(e)); memo[e] == nil || e.Sort() != logic.Bool || !e.Has(logic.Modal) {
			memo[e] = e.Map(func(arg *logic.Expr) *logic.Expr { return n.restore(arg, memo) })
		}
	}
	return memo[e]
}

func (n *notation) print(e *logic.Expr) string {
	if n.texts[e] == "" {
		n.texts[e] = n.semantics.Print(n.shorten(e))
	}
	return n.texts[e]
}

// shorten names the parts of e that are too long for a line, innermost first.
func (n *notation) shorten(e *logic.Expr) *logic.Expr {
	if n.short[e] != nil {
		return n.short[e]
	}
	short := e.Map(n.shorten)
	n.short[e] = short
	if size, _ := short.Extent(); size > longestInline && translation(e) != nil && !isNorm(e) {
		name := "Φ" + strconv.Itoa(len(n.abbreviations)+1)
		n.abbreviations = append(n.abbreviations, Abbreviation{name, n.semantics.Print(short)})
		n.name(e, name)
	}
	return n.short[e]
}

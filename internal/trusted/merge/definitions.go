package merge

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/evolution"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// definitions gives the formulas that decide the value of a symbol: of a kept variable,
// a constant, and what happens to a clause. Who may use a power
// decides none, since versions are compared only on acts that have effect in both.
type definitions struct {
	formulas map[*logic.Symbol][]*logic.Expr
	violated map[*logic.Symbol]*spec.Clause
}

// ok stands among the definitions for the fact of that name, which every clause decides.
var ok = &logic.Symbol{Name: "ok", Kind: logic.ActionName}

func definitionsOf(v Version) definitions {
	d, violated := map[*logic.Symbol][]*logic.Expr{}, map[*logic.Symbol]*spec.Clause{}
	for _, k := range v.Module.Kept {
		d[k.Variable] = []*logic.Expr{k.Start(), evolution.Law(k).Formula}
	}
	for _, declared := range v.Module.Symbols {
		if declared.Value != nil {
			d[declared.Symbol] = []*logic.Expr{declared.Value}
		}
	}
	for _, c := range v.Contract.Clauses {
		// What happens to a clause stands for all that the clause does.
		own := logic.Ref(c.Violated)
		violated[c.Violated] = c
		d[c.Violated], d[c.Met], d[ok] = append(d[c.Violated], c.Formula), []*logic.Expr{own}, append(d[ok], own)
		for _, loser := range c.Overrides {
			d[loser.Violated] = append(d[loser.Violated], own)
		}
		for e := range logic.Subexprs(c.Formula) {
			if s := e.Symbol(); s != nil && s.Kind == logic.ActionName && sharesSteps(c) {
				d[s] = append(d[s], own)
			}
		}
	}
	return definitions{d, violated}
}

// patterns lists each ?x and _ of a clause. They make one formula, but only each value of a ?x is counted on its own.
func patterns(e *syntax.Expr) string {
	text := map[syntax.Op]string{syntax.Bind: "?", syntax.Wildcard: "_"}[e.Op]
	for _, arg := range e.Args {
		text += patterns(arg)
	}
	return text
}

// sharesSteps reports whether a clause may have duties that each need a step of their own.
func sharesSteps(c *spec.Clause) bool {
	return slices.ContainsFunc(slices.Collect(logic.Subexprs(c.Formula)), func(e *logic.Expr) bool {
		return e.Op() == logic.OpEvery || (e.Op() == logic.OpWithinTime || e.Op() == logic.OpBy) && logic.Separately(e)
	})
}

// of writes out all that decides a kept variable, or that a clause is met. For any other symbol it is "".
// That a clause is violated is the same thing in both versions, since they are compared only while they agree on it.
func (d definitions) of(s *logic.Symbol) string {
	if s.Kind != logic.Variable && !s.Outcome || d.violated[s] != nil {
		return ""
	}
	var text strings.Builder
	seen := map[*logic.Symbol]bool{s: true}
	for todo := []*logic.Symbol{s}; len(todo) > 0; todo = todo[1:] {
		if c := d.violated[todo[0]]; c != nil && c.Written != nil {
			text.WriteString(patterns(c.Written))
		}
		for _, formula := range d.formulas[todo[0]] {
			text.WriteString(todo[0].Name + ": " + notation.String(formula) + "\n")
			for e := range logic.Subexprs(formula) {
				read := e.Symbol()
				if e == logic.Ok {
					read = ok
				}
				// Which duty gets an act matters only to a clause. That the act is done does not depend on it.
				if read != nil && !seen[read] && (read.Kind != logic.ActionName || read.Outcome && d.violated[read] == nil || todo[0].Kind != logic.Variable) {
					seen[read], todo = true, append(todo, read)
				}
			}
		}
	}
	return text.String()
}

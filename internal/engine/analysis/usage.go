package analysis

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// LintActions finds the actions that a file declares and nothing uses, or that just one place of one clause does.
func LintActions(module *spec.Module) (remarks []Remark) {
	places, user := map[*logic.Symbol]int{}, map[*logic.Symbol]*spec.Clause{}
	for _, c := range module.Contracts {
		for _, clause := range c.Clauses {
			visits := map[*logic.Expr]int{}
			var visit func(e *logic.Expr)
			visit = func(e *logic.Expr) {
				visits[e]++
				if visits[e] > 2 { // a third time tells nothing new
					return
				}
				if e.Sort() == logic.Action {
					for _, name := range actionsIn(e) {
						places[name], user[name] = places[name]+1, clause
					}
					return
				}
				for _, arg := range e.Args() {
					visit(arg)
				}
			}
			visit(clause.Formula)
		}
	}
	var elsewhere []*logic.Expr
	for _, law := range module.Laws {
		elsewhere = append(elsewhere, law.Formula)
	}
	for _, claim := range module.Claims {
		elsewhere = append(elsewhere, claim.Formula)
	}
	for _, m := range module.Models {
		for _, t := range m.Transitions {
			elsewhere = append(elsewhere, t.Done...)
		}
	}
	for _, name := range actionsIn(slices.DeleteFunc(elsewhere, func(e *logic.Expr) bool { return e == nil })...) {
		places[name] += 2
	}
	for _, declared := range module.Symbols {
		switch clause := user[declared.Symbol]; {
		case declared.Kind != logic.ActionName || declared.Span.Source != module.Source:
		case places[declared.Symbol] == 0:
			remarks = append(remarks, Remark{
				Check: Unused, Span: declared.Span, Message: fmt.Sprintf("action %s is never used", declared.Name),
			})
		case places[declared.Symbol] == 1:
			remarks = append(remarks, Remark{Check: UsedOnce, Span: declared.Span, Clause: clause,
				Message: fmt.Sprintf("action %s occurs only once, in clause %s", declared.Name, clause.Name)})
		}
	}
	return remarks
}

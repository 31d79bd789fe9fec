package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// redeclarations lists the declarations that change what the clauses say, though no run over the merged module shows it.
func redeclarations(before, after Version) (notes []string) {
	var formulas []*logic.Expr
	for _, clause := range slices.Concat(before.Contract.Clauses, after.Contract.Clauses) {
		formulas = append(formulas, clause.Formula)
	}
	used, rangedOver := map[string]bool{}, map[string]bool{}
	for e := range logic.Subexprs(formulas...) {
		switch s := e.Symbol(); {
		case e.Head().Sort != nil && e.Op().Binds():
			rangedOver[e.Head().Sort.Name] = true
		case s == nil:
		case s.Kind == logic.ActionName:
			used[s.Name] = true
		case s.Kind == logic.Variable || s.Kind == logic.Constant && s.Value == nil:
			rangedOver[s.Sort.Name] = true
		}
	}
	parties, values := responsible(before.Module), members(before.Module)
	for name, party := range responsible(after.Module) {
		if old := parties[name]; used[name] && old != "" && old != party {
			notes = append(notes, fmt.Sprintf("%s was by %s, and is now by %s", name, old, party))
		}
	}
	for name, list := range members(after.Module) {
		if old := values[name]; rangedOver[name] && old != "" && old != list {
			notes = append(notes, fmt.Sprintf("%s had the values %s, and now has %s", name, old, list))
		}
	}
	slices.Sort(notes)
	return notes
}

// responsible says who answers for each action that names someone.
func responsible(module *spec.Module) map[string]string {
	parties := map[string]string{}
	for _, d := range module.Symbols {
		if d.By != nil {
			parties[d.Name] = d.By.Name
		} else if d.ByParam > 0 {
			parties[d.Name] = fmt.Sprint("its argument ", d.ByParam)
		}
	}
	return parties
}

// members lists the values of each sort that has a list of them.
func members(module *spec.Module) map[string]string {
	lists := map[string]string{}
	for _, sort := range slices.Concat(module.Sorts, []*logic.Sort{module.Party}) {
		if sort == nil || sort.Kind != logic.Enumerated {
			continue
		}
		var names []string
		for _, member := range sort.Members {
			names = append(names, member.Name)
		}
		slices.Sort(names)
		lists[sort.Name] = strings.Join(names, ", ")
	}
	return lists
}

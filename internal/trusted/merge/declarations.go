package merge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// Declarations are those in which two files differ. No run over the common module shows these differences.
type Declarations struct {
	Dropped, Added []logic.Law
	Changed        []string // the others that make a clause say something else
}

// Differ reports whether there is any.
func (d Declarations) Differ() bool { return len(d.Dropped)+len(d.Added)+len(d.Changed) > 0 }

func redeclarations(before, after *spec.Module, networks [2]*network.Network) (notes []string) {
	old, next := described(before), described(after)
	note := func(name string) {
		if was, is := old[name], next[name]; was != "" && is != "" && was != is {
			notes = append(notes, fmt.Sprintf("%s was %s, and is now %s", name, was, is))
		}
	}
	var formulas []*logic.Expr
	for _, n := range networks {
		formulas = append(formulas, n.Contract.Formula())
		for _, clause := range n.Clauses {
			formulas = append(formulas, clause.Formulas()...)
		}
	}
	for _, k := range networks[0].Module.Kept {
		formulas = append(formulas, bailout.Must(logic.Translate(k.Start())))
	}
	for _, law := range networks[0].Module.Laws {
		formulas = append(formulas, bailout.Must(logic.Translate(law.Formula)))
	}
	for e := range logic.Subexprs(formulas...) {
		switch s := e.Symbol(); {
		case e.Head().Sort != nil && e.Op().Binds():
			note("the sort " + e.Head().Sort.Name)
		case (e.Op() == logic.OpWithinTime || e.Op() == logic.OpBy) && logic.PeriodOf(e).EndsWithDay() && before.Calendar.Rolls != after.Calendar.Rolls:
			notes = append(notes, "only one of the calendars rolls a last day forward")
		case s == nil:
		case s.Calendar != nil && e.Op() == logic.OpRef:
			if part := calendar.Of(before.Calendar).Difference(calendar.Of(after.Calendar), s.Function); part != "" {
				notes = append(notes, fmt.Sprintf("the calendars differ in their %s", part))
			}
		case s.Kind == logic.ActionName:
			note(s.Name)
			note("who does " + s.Name)
		case s.Kind == logic.Variable || s.Kind == logic.Constant:
			note("the sort " + s.Sort.Name)
		}
	}
	slices.Sort(notes)
	return slices.Compact(notes)
}

// described says, by their names, what the declarations of actions and of enums add to their signatures.
func described(module *spec.Module) map[string]string {
	texts := map[string]string{}
	for _, d := range module.Symbols {
		if d.Kind == logic.ActionName {
			texts[d.Name] = map[bool]string{false: "an action", true: "a power"}[d.Power]
		}
		if d.By != nil {
			texts["who does "+d.Name] = d.By.Name
		} else if d.ByParam > 0 {
			texts["who does "+d.Name] = fmt.Sprint("its argument ", d.ByParam)
		}
	}
	for _, sort := range append(slices.Clip(module.Sorts), module.Party) {
		if sort == nil || sort.Kind != logic.Enumerated {
			continue
		}
		var names []string
		for _, member := range sort.Members {
			names = append(names, member.Name)
		}
		slices.Sort(names)
		texts["the sort "+sort.Name] = "{" + strings.Join(names, ", ") + "}"
	}
	return texts
}

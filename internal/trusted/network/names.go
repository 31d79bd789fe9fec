package network

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// nameOf returns what the clause calls the variable of a binder. The binder's own
// hint will not do: pay(?x) and pay(_) are one expression, named by whichever was read first.
func (c *compiler) nameOf(binder *logic.Expr) string {
	hint := cmp.Or(binder.Hint(), anonymous)
	if !c.keepBindings || c.clause.Written == nil {
		return hint
	}
	x := logic.Ref(&logic.Symbol{Name: hint, Kind: logic.Witness, Sort: binder.Head().Sort})
	var places []place
	for action := range logic.Subexprs(logic.Open(binder, x)) {
		if i := slices.Index(action.Args(), x); i >= 0 && action.Op() == logic.OpRef && action.Sort() == logic.Action {
			places = append(places, place{action.Symbol().Name, i})
		}
	}
	names := namesAt(c.clause.Written, places, nil)
	if names == nil || slices.Contains(names, hint) {
		return hint
	}
	return names[0]
}

// A place is one argument of an action.
type place struct {
	action string
	index  int
}

// namesAt lists, as they are written, the patterns and the quantified variables that stand in some places.
func namesAt(e *syntax.Expr, places []place, quantified []string) (names []string) {
	if e.Op == syntax.Forall {
		quantified = append(slices.Clip(quantified), e.Text)
	}
	for i, arg := range e.Args {
		switch {
		case e.Op != syntax.Name || !slices.Contains(places, place{e.Text, i}):
			names = append(names, namesAt(arg, places, quantified)...)
		case arg.Op == syntax.Wildcard:
			names = append(names, anonymous)
		case arg.Op == syntax.Bind, arg.Op == syntax.Name && slices.Contains(quantified, arg.Text):
			names = append(names, arg.Text)
		}
	}
	return names
}

package conduct

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/evolution"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
)

// relateTotals adds what holds of two kept variables that the same acts update, and does not follow from the law of each.
// The runs must start with the first values.
func (c *Comparison) relateTotals() {
	for _, a := range c.m.Module.Kept {
		for _, b := range c.m.Module.Kept {
			if a == b || !a.Variable.Sort.Numeric() || a.Variable.Sort != b.Variable.Sort || !sameSorts(a.Params, b.Params) {
				continue
			}
			x, y := a.Target(), logic.Ref(b.Variable, logic.Refs(a.Params)...)
			relation := logic.Not(logic.New(logic.OpLess, y, x))
			if inside := narrower(historyOf(a), historyOf(b)); inside != logic.Never && inside != logic.True {
				always := fact(fmt.Sprint("inside'", len(c.Related)))
				c.Definitions = append(c.Definitions, safety.Definition{Symbol: always.Symbol(), First: logic.True, Then: logic.And(old(always), inside)})
				c.Related, relation = append(c.Related, always), logic.Implies(always, relation)
			} else if moveTogether(a, b) {
				first := logic.New(logic.OpSub, core(a.Initial), logic.Put(core(b.Initial), b.Params, logic.Refs(a.Params)))
				relation = logic.Equal(logic.New(logic.OpSub, x, y), first)
			} else if inside == logic.Never {
				continue
			}
			relation = logic.Forall(a.Params, relation)
			c.Step, c.Related = append(c.Step, relation), append(c.Related, relation)
		}
	}
}

// historyOf returns the term whose value a variable is, or nil. The variables that only help to keep a term have its History too.
func historyOf(k *logic.Kept) *logic.History {
	if h := k.Variable.History; h != nil && h.Variable == k.Variable {
		return h
	}
	return nil
}

var unitsAround = map[logic.CalendarUnit][]logic.CalendarUnit{
	logic.Day: {logic.Week, logic.Month, logic.Quarter, logic.Year}, logic.Month: {logic.Quarter, logic.Year}, logic.Quarter: {logic.Year},
}

// narrower is a condition on a transition. As long as all have made it true, one total is no more than another:
// they add up the same amounts, none is negative, and none leaves the window of b before that of a.
func narrower(a, b *logic.History) *logic.Expr {
	if a == nil || b == nil || a.Aggregate != b.Aggregate || a.Aggregate != logic.Count && a.Aggregate != logic.Sum {
		return logic.Never
	} else if u, alike := restated(b.Update, b.Params, a.Update, a.Params); !alike || u.Value != a.Value {
		return logic.Never
	}
	inside, now := logic.Never, logic.Ref(logic.Now)
	switch {
	case a.Window != logic.InLast && a.Window != logic.InThis:
	case b.Window == logic.Ever, a.Window == logic.InThis && b.Window == logic.InThis && slices.Contains(unitsAround[a.Unit], b.Unit):
		inside = logic.True
	case a.Window != logic.InLast || b.Window != logic.InLast || a.Period.Length.Op() != logic.OpNumber || b.Period.Length.Op() != logic.OpNumber:
	case a.Period.Unit == b.Period.Unit:
		inside = logic.Truth(a.Period.Length.Number().Cmp(b.Period.Length.Number()) <= 0)
	default:
		inside = logic.New(logic.OpLess, a.Leaves(now), b.Leaves(now))
	}
	return logic.And(inside, evolution.NeverNegative(a))
}

// moveTogether reports whether the same steps add the same amounts to two variables, and nothing else changes them.
func moveTogether(a, b *logic.Kept) bool {
	return a.Variable.History == nil && b.Variable.History == nil &&
		a.Initial.Rigid() && b.Initial.Rigid() && len(a.Updates) > 0 && slices.EqualFunc(a.Updates, b.Updates, func(u, w logic.Update) bool {
		op := u.Value.Op()
		if op != logic.OpAdd && op != logic.OpSub || w.Value.Op() != op || u.Value.Arg(0) != a.Target() || w.Value.Arg(0) != b.Target() {
			return false
		}
		w, alike := restated(w, b.Params, u, a.Params)
		return alike && w.Value.Arg(1) == u.Value.Arg(1) && !u.Value.Arg(1).Mentions(a.Variable, b.Variable)
	})
}

// restated returns an update in the variables of another, if they are for the same steps.
func restated(u logic.Update, params []*logic.Symbol, other logic.Update, otherParams []*logic.Symbol) (_ logic.Update, alike bool) {
	from, to := slices.Concat(params, u.Pattern), slices.Concat(otherParams, other.Pattern)
	if !sameSorts(params, otherParams) || !sameSorts(from, to) {
		return u, false
	}
	rename := func(e *logic.Expr, rewrite func(*logic.Expr) *logic.Expr) *logic.Expr {
		if i := slices.Index(from, e.Symbol()); i >= 0 {
			return logic.Ref(to[i])
		}
		return e.Map(rewrite)
	}
	u.Step, u.Value = logic.Rewrite(u.Step, rename), logic.Rewrite(u.Value, rename)
	return u, u.Step == other.Step
}

func sameSorts(a, b []*logic.Symbol) bool {
	return slices.EqualFunc(a, b, func(x, y *logic.Symbol) bool { return x.Sort == y.Sort })
}

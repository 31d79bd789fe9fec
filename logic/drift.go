package logic

import "strings"

// A Trend says how a term, or the truth of a condition, can change while only time passes.
type Trend uint8

// The trends. A condition rises when it becomes true. What can go either way has both.
const (
	Steady Trend = 0
	Rises  Trend = 1
	Falls  Trend = 2
)

func (t Trend) reversed() Trend { return t&Rises<<1 | t&Falls>>1 }

// Drift returns the trend of a core term or condition. A total over a window is taken to fall as the window moves on.
func Drift(e *Expr) Trend {
	if !e.Has(ReadsState) {
		return Steady
	}
	trends := map[*Expr]Trend{}
	for part := range Subexprs(e) {
		var any Trend
		for _, arg := range part.args {
			any |= trends[arg]
		}
		arg := func(i int) Trend { return trends[part.args[i]] }
		positive := func(i int) bool { return part.args[i].Op() == OpNumber && part.args[i].number.Sign() >= 0 }
		switch op, s := part.Op(), part.Symbol(); {
		case op == OpRef && s == Now:
			trends[part] = Rises
		case op == OpRef && s.History != nil && any == Steady:
			trends[part] = s.History.trend()
		case op == OpAnd || op == OpForall || op == OpAdd || op == OpFloor || op == OpRound || op == OpRef && s.Calendar != nil,
			op == OpMul && (positive(0) || positive(1)), (op == OpDivide || op == OpDiv) && positive(1):
			trends[part] = any
		case op == OpNot || op == OpNegate:
			trends[part] = any.reversed()
		case op == OpSub:
			trends[part] = arg(0) | arg(1).reversed()
		case op == OpLess:
			trends[part] = arg(0).reversed() | arg(1)
		case any != Steady:
			trends[part] = Rises | Falls
		}
	}
	return trends[e]
}

// trend allows for a deadline that is missed, and counted, between two steps.
func (h *History) trend() Trend {
	missed := func(s *Symbol) bool { return s.Outcome && strings.HasPrefix(s.Name, "violated") }
	switch counted := h.Step.MentionsFunc(missed); {
	case counted && h.Aggregate == Count && h.Window == Ever:
		return Rises
	case counted || h.Window == Since && h.Since.MentionsFunc(missed):
		return Rises | Falls
	case h.Window == Ever || h.Window == Since:
		return Steady
	case h.Window == InPrevious || h.Aggregate == Min:
		return Rises | Falls
	}
	return Falls
}

// FixTime returns an action whose arguments no longer read `now`. In its place stands what fix
// gives for it, or for the whole argument where nothing else in that can change.
func FixTime(action *Expr, fix func(term *Expr) *Expr) *Expr {
	now := Ref(Now)
	switch {
	case action.sort != Action:
		return action
	case action.Op() != OpRef:
		return action.Map(func(part *Expr) *Expr { return FixTime(part, fix) })
	}
	return action.Map(func(written *Expr) *Expr {
		switch arg := must(Translate(written)); {
		case !arg.Mentions(Now):
			return written
		case arg.Closed() && replace(arg, now, Integer(0)).Rigid():
			return fix(arg)
		default:
			return replace(arg, now, fix(now))
		}
	})
}

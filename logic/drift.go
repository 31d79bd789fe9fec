package logic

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

// ReadsWindow reports whether e has a term of history that time alone can change.
func ReadsWindow(e *Expr) bool {
	return e.MentionsFunc(func(s *Symbol) bool { return s.History != nil && s.History.trend() != Steady })
}

func (h *History) trend() (t Trend) {
	if h.Step.MentionsFunc(func(s *Symbol) bool { return s.ByTime }) {
		t = Rises
	}
	switch {
	case h.Window == Since && h.Since.MentionsFunc(func(s *Symbol) bool { return s.ByTime }):
	case h.Window == Ever || h.Window == Since:
		return t
	case h.Window == InPrevious || h.Aggregate == Min:
		return Rises | Falls
	}
	return t | Falls
}

// FixTime returns an action whose arguments no longer change with the time. In place of `now` and of each
// window of history stands what fix gives for it, or for the whole argument where nothing else in that can change.
func FixTime(action *Expr, fix func(term *Expr) *Expr) *Expr {
	switch {
	case action.sort != Action:
		return action
	case action.Op() != OpRef:
		return action.Map(func(part *Expr) *Expr { return FixTime(part, fix) })
	}
	replacing := func(arg *Expr, by func(*Expr) *Expr) *Expr {
		return underBinders(arg, func(e *Expr, _ int) *Expr {
			if e.Op() == OpRef && e.Symbol().Kind == Variable && e.Closed() && Drift(e) != Steady {
				return by(e)
			}
			return nil
		})
	}
	return action.Map(func(written *Expr) *Expr {
		switch arg := must(Translate(written)); {
		case Drift(arg) == Steady:
			return written
		case arg.Closed() && replacing(arg, func(e *Expr) *Expr { return Ref(&Symbol{Kind: Constant, Sort: e.sort}) }).Rigid():
			return fix(arg)
		default:
			return replacing(arg, fix)
		}
	})
}

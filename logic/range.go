package logic

// A Range is a set of actions that a Parameter stands for. Each holds the ones
// after it. The zero Range is the widest.
type Range uint8

// The ranges. Users declare Actions, Sequences or Steps. The other two are what
// is left of Actions where the parameter stands under a norm, & or !.
const (
	Actions     Range = iota // every action
	StarFree                 // no *, and no ?x that spans steps
	NormActions              // star-free, and each alternative ends in a step
	Sequences                // steps joined by .
	Steps                    // single steps
)

// Includes reports whether every instance of α is in the range.
func (r Range) Includes(α *Expr) bool { return rangeOf(α, map[*Expr]Range{}) >= r }

func rangeOf(α *Expr, memo map[*Expr]Range) Range {
	if known, ok := memo[α]; ok {
		return known
	}
	arg := func(i int) Range { return rangeOf(α.args[i], memo) }
	r := Actions
	switch op := α.Op(); {
	case α.IsStep():
		r = Steps
	case op == OpRef:
		r = α.Symbol().Range
	case op == OpTest:
		r = StarFree
	case op == OpExact:
		r = arg(0)
	case op == OpBoth:
		r = min(arg(0), arg(1))
	case op == OpLeave:
		r = min(arg(0), NormActions)
	case op == OpChoice:
		r = min(arg(0), arg(1), NormActions)
	case op == OpSeq && arg(0) == StarFree:
		r = min(arg(1), NormActions)
	case op == OpSeq:
		r = min(arg(0), arg(1), Sequences)
	}
	memo[α] = r
	return r
}

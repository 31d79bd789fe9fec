package network

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// maxCases bounds the ways in which one step can turn out for one node. They
// double with each alternative that can be followed along with the others.
const maxCases = 1 << 12

// An outcome is one way for a list of conditions to come out.
type outcome struct {
	guard *logic.Expr
	holds []bool
}

// cases splits base by which of the conditions hold. It leaves out what
// propositional logic rules out.
func cases(base *logic.Expr, conditions []*logic.Expr) []outcome {
	var all []outcome
	var split func(guard *logic.Expr, holds []bool)
	split = func(guard *logic.Expr, holds []bool) {
		for len(holds) < len(conditions) {
			next := conditions[len(holds)]
			if same := slices.Index(conditions[:len(holds)], next); same >= 0 {
				holds = append(holds, holds[same])
				continue
			}
			yes, no := logic.And(guard, next), logic.And(guard, logic.Not(next))
			canHold := consistent(yes)
			if canHold && consistent(no) {
				split(yes, append(slices.Clone(holds), true))
				guard, canHold = no, false
			}
			holds = append(holds, canHold)
		}
		all = append(all, outcome{guard, holds})
		if len(all) > maxCases {
			refuse("one step can leave the alternatives in more than the limit of %d different ways; split the clause, or begin with a step and put the rest after it, as in O(a + b) and [a]O(c)", maxCases)
		}
	}
	if consistent(base) {
		split(base, nil)
	}
	return all
}

// maxSplits bounds the search in consistent, which only saves edges that could never be taken.
const maxSplits = 200

// consistent reports false only if no values of its atoms make e true.
func consistent(e *logic.Expr) bool {
	splits := 0
	var search func(e *logic.Expr) bool
	search = func(e *logic.Expr) bool {
		splits++
		if e == logic.True || e == logic.Never || splits > maxSplits {
			return e != logic.Never
		}
		// The newest conjunct is the likeliest to contradict the others.
		atom := e
		for atom.Op() == logic.OpNot || atom.Op() == logic.OpAnd {
			atom = atom.Arg(len(atom.Args()) - 1)
		}
		return search(Replace(e, atom, logic.Never)) || search(Replace(e, atom, logic.True))
	}
	return search(e)
}

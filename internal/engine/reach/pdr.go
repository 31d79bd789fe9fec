package reach

import (
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// A search decides one condition by property-directed reachability (IC3). A lemma
// of level k holds in every run of at most k steps, with any number of free transitions.
// Lemmas are universally quantified over the witnesses of their cubes.
type search struct {
	*Engine
	scope  *scope
	safe   *logic.Expr
	lemmas index
	top    int // no run of fewer steps breaks the condition
	step   *solver
	start  *solver
	seen   map[placed]int // how often each cube has come up at each level

	guessed []*logic.Symbol // the relations about which it has made guesses
	path    *obligation     // from the first state, while a run along it is sought
	stuck   bool            // only a run can settle the question now
	length  int             // of the next run to try by unrolling
}

// An obligation is a cube from which the condition can be broken.
type obligation struct {
	cube
	next    *obligation
	free    bool // the transition to next is
	actions room // that it holds
}

// errStuck says that IC3 is getting nowhere: the same states keep coming up, or ever more instances.
var errStuck = errors.New("no progress")

func (e *Engine) newSearch(within *scope, safe *logic.Expr) *search {
	q := &search{Engine: e, scope: within, safe: safe}
	q.step = e.anyStep(within, &q.lemmas)
	return q
}

func (q *search) release() {
	q.step.release()
	q.start.release()
}

// broken reports whether a state of a level breaks the condition.
func (q *search) broken(level int) bool {
	q.step.level = level
	q.step.stepping(false)
	return q.step.solve(q.step.lit(q.safe, 0).Not())
}

// suspects returns states of the top level that break the condition, with few instances.
func (q *search) suspects() cube {
	broken := q.step.lit(q.safe, 0).Not()
	if q.step.sparing = len(q.step.births) > 0; q.step.sparing {
		defer func() { q.step.sparing = false }()
		if !q.step.solve(broken) {
			return cube{logic.Never} // more instances have shown that there are none
		}
	}
	if q.step.endless == q.step.pass {
		bailout.With(errStuck)
	}
	return q.step.preimage(broken)
}

// inductive establishes a condition without quantifiers if every step keeps it. That is often one lemma for many.
func (q *search) inductive() bool {
	broken := cube{logic.Not(q.safe)}
	if q.safe.Has(logic.Quantifies) || q.initial(broken) || q.enters(broken, forever, logic.True, q.step.lit(q.safe, 0)) {
		return false
	}
	q.establish(q.scope, q.safe)
	return true
}

// induct goes on until it has an invariant, or else a run.
func (q *search) induct() *Run {
	q.seen = map[placed]int{}
	for {
		for q.path != nil || q.broken(q.top) {
			if q.path == nil {
				q.path = q.block(&obligation{cube: q.suspects()}, q.top)
			}
			if q.path != nil {
				if run := q.realise(q.path); run != nil {
					return run
				}
				q.path = nil
				clear(q.seen)
			}
		}
		if !slices.ContainsFunc(q.step.blamed(), isProvisional) || q.propagate() {
			return nil
		}
		q.top++
	}
}

func isProvisional(p premise) bool { return p.level < forever }

// block shows that no run of k steps ends in a cube, or returns a path to it from the first state.
func (q *search) block(goal *obligation, k int) *obligation {
	const mostRepeats, manyFree, mostFree = 4, 6, 64
	at := placed{logic.And(goal.cube...), k}
	if q.seen[at]++; q.seen[at] > mostRepeats {
		bailout.With(errStuck)
	}
	if goal.holdsData() && q.monotone(goal.cube) || q.learn(goal.cube, forever) {
		return nil
	}
	// Free transitions stay within a level, so the cubes that they link are blocked together.
	linked, denials := []*obligation{goal}, []sat.Lit{q.step.lit(goal.denial(), 0)}
	for i := 0; i < len(linked); i++ {
		o := linked[i]
		if q.initial(o.cube) {
			return o
		}
		for k > 0 && q.enters(o.cube, k-1, logic.Not(q.free), denials[i]) {
			if first := q.block(q.predecessor(o, logic.Not(q.free)), k-1); first != nil {
				return first
			}
		}
		for q.free != logic.Never && q.enters(o.cube, k, q.free, denials...) {
			if before := q.predecessor(o, q.free); !q.learn(before.cube, k) {
				linked, denials = append(linked, before), append(denials, q.step.lit(before.denial(), 0))
			}
			if last := linked[len(linked)-1].cube; q.monotone(last) || len(linked) == manyFree && q.conjecture(logic.Symbols(slices.Concat(goal.cube, last)...)) {
				q.seen[at] = 0
				return nil // the cube may be gone now
			}
			if q.seen[at]++; len(linked) > mostFree || q.seen[at] > mostFree*mostFree {
				bailout.With(errStuck)
			}
		}
	}
	q.seen[at] = min(q.seen[at], mostRepeats-1)
	var lemmas []*fact
	for _, o := range linked[1:] {
		lemmas = append(lemmas, q.add(o.cube, k))
	}
	q.generalise(q.add(goal.cube, k))
	for _, f := range slices.Backward(lemmas) {
		q.generalise(f)
	}
	return nil
}

// initial reports whether the first state can be in a cube.
func (q *search) initial(c cube) bool {
	if q.start == nil {
		q.start = q.firstState()
	}
	return q.start.solve(q.start.all(c, 0)...)
}

func (s *solver) all(c cube, frame int) []sat.Lit {
	lits := make([]sat.Lit, len(c), len(c)+2)
	for i, l := range c {
		lits[i] = s.lit(l, frame)
	}
	return lits
}

// enters reports whether a transition of some kind leads into a cube from a state of a level.
func (q *search) enters(c cube, level int, kind *logic.Expr, outside ...sat.Lit) bool {
	q.step.level = level
	q.step.stepping(true)
	return q.step.solve(append(append(q.step.all(c, 1), q.step.lit(kind, 1)), outside...)...)
}

// predecessor returns the states from which the last solution enters a cube.
func (q *search) predecessor(o *obligation, kind *logic.Expr) *obligation {
	before := &obligation{q.step.preimage(append(q.step.all(o.cube, 1), q.step.lit(kind, 1))...), o, kind == q.free, room{}}
	for _, l := range q.step.needed {
		if c := q.step.node(l).cell; c != nil && l&1 == 0 && c.symbol.Kind == logic.ActionName {
			before.actions[c.symbol]++
		}
	}
	return before
}

// propagate moves lemmas up, and reports whether that leaves a level empty. Those above it are then invariants.
func (q *search) propagate() bool {
	for k := 0; k <= q.top; k++ {
		var staying, moving []*fact
		for _, f := range q.lemmas.all {
			if f.level == k && q.enters(f.cube, k, logic.Not(q.free)) {
				staying = append(staying, f)
			} else if f.level == k {
				moving = append(moving, f)
			}
		}
		if q.raise(moving, k) && staying == nil {
			for _, f := range q.lemmas.all {
				if f.level > k {
					f.level = -1
					q.establish(q.scope, f.formula)
				}
			}
			return true
		}
	}
	return false
}

// raise moves up those lemmas of level k that free transitions keep together, and reports whether they all are.
func (q *search) raise(lemmas []*fact, k int) bool {
	finished := false
	defer func() {
		for i := 0; !finished && i < len(lemmas); i++ { // the work has run out
			lemmas[i].level = k
		}
	}()
	for _, f := range lemmas {
		f.level = k + 1
	}
	count := len(lemmas)
	for changed := q.free != logic.Never; changed; {
		changed = false
		for _, f := range lemmas {
			if f.level > k && q.enters(f.cube, k+1, q.free) {
				f.level, changed, count = k, true, count-1
			}
		}
	}
	finished = true
	return count == len(lemmas)
}

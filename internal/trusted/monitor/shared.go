package monitor

import (
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// A shared value is that of a part of a formula which is the same for all
// instances. They wait for it to change, and not for what it reads.
type shared struct {
	reader
	state   *state
	key     uint64
	compute reading
	value   Value
	err     error
	queued  bool

	// The bounds that instances compare it with: those above it, and the negations of those that it has reached.
	above, reached thresholds
}

func (c *compiler) shares(e *logic.Expr) bool {
	return c.plain != nil && len(e.Args()) > 0 && common(e)
}

// common reports whether e reads variables, and nothing that belongs to an instance or a step.
func common(e *logic.Expr) bool { return !e.Rigid() && !e.Has(logic.Witnessed|logic.ReadsStep) }

func (c *compiler) share(e *logic.Expr) *shared {
	if c.shared[e] == nil {
		s := &shared{state: c.state, key: c.newKey(), compute: c.plain.term(e)}
		s.owner, s.awake, s.above.key, s.reached.key = s, true, c.newKey(), c.newKey()
		c.shared[e] = s
	}
	return c.shared[e]
}

func (s *shared) wake() {
	if !s.queued {
		s.queued, s.state.stale = true, append(s.state.stale, s)
	}
}

func (s *shared) propagate() {
	x := &s.state.index
	s.queued = false
	if x.waiting.get(s.key) == nil && s.above.size()+s.reached.size() == 0 {
		return // it is computed when it is next asked for
	}
	s.refresh()
	if s.err == nil && s.above.size()+s.reached.size() > 0 {
		s.above.pass(x, s.value, true)
		s.reached.pass(x, s.value.negated(), false)
	}
}

func (s *shared) refresh() {
	if !s.awake {
		return
	}
	x, before, failed := &s.state.index, s.value, s.err != nil
	first := len(x.reads)
	// A failure counts only for those who ask: their guards may rule it out.
	s.err = attempt(func() { s.value = s.compute() })
	x.sleep(&s.reader, first)
	if s.value != before || failed || s.err != nil {
		x.fire(s.key)
	}
}

func (s *shared) peek() Value {
	if s.refresh(); s.err != nil {
		bailout.With(s.err)
	}
	return s.value
}

func (s *shared) get() Value {
	s.state.read(s.key)
	return s.peek()
}

// threshold compiles a comparison between what all instances share and what each has
// for itself, such as `now > seen(c) + 90 days`. An instance then waits for
// the shared side to cross its own. It returns nil for any other comparison.
func (c *compiler) threshold(less *logic.Expr) test {
	if c.plain == nil || less.Has(logic.Divides) {
		return nil
	}
	zero := logic.Integer(0)
	moving, own := zero, zero
	var split func(e *logic.Expr, positive bool)
	split = func(e *logic.Expr, positive bool) {
		op := map[bool]logic.Op{true: logic.OpAdd, false: logic.OpSub}
		switch {
		case common(e):
			moving = logic.New(op[!positive], moving, e)
		case e.Op() == logic.OpAdd || e.Op() == logic.OpSub:
			split(e.Arg(0), positive)
			split(e.Arg(1), positive == (e.Op() == logic.OpAdd))
		default:
			own = logic.New(op[positive], own, e)
		}
	}
	split(less.Arg(0), false)
	split(less.Arg(1), true)
	if moving == zero || !own.Has(logic.Witnessed) {
		return nil
	}
	// The comparison is now moving < own.
	s, bound := c.share(moving), c.term(own)
	return func() bool {
		limit := bound()
		if s.peek().Compare(limit) < 0 {
			s.above.await(&c.index, limit)
			return true
		}
		s.reached.await(&c.index, limit.negated())
		return false
	}
}

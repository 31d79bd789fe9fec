package concrete

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

// Returns says where a [Path] comes back to a state, so that it can show what is never
// reached. Its functions give conditions that read no variable.
type Returns struct {
	// Back says that the last state is the one at an earlier position, and that the steps since then repeat.
	Back func(position int) *logic.Expr
	// Fair is what the steps that repeat must obey: see [Fair].
	Fair []spec.Fairness
	// Same says that two positions agree on all that is [Remembered].
	Same func(i, j int) *logic.Expr
	// Took says that the step from a position is the event, with its own constants for
	// arguments. If it is nil, nothing is concluded about all the steps from a state that has any.
	Took func(position int, event *spec.Event) *logic.Expr
}

// Live reports whether a claim about runs holds a least fixpoint, and so may ask that something comes about.
func Live(c *spec.SystemClaim) bool {
	return c.Property != nil && symbolic.Denies(symbolic.Core(c.Property), logic.OpNu)
}

// Fair returns the fairness of a claim's system, unless that makes no difference to the claim.
func Fair(c *spec.SystemClaim) []spec.Fairness {
	if c.Claimed == symbolic.Core(c.Property) {
		return nil
	}
	return c.System.Fair
}

// fairFrom says that it is fair to repeat the steps from a position for ever.
func (p *Path) fairFrom(first int) *logic.Expr {
	all := logic.True
	for _, fair := range p.Fair {
		instances, enabled, done := symbolic.FairStep(p.System, fair.Event)
		params := make([]logic.Param, len(instances))
		for i, instance := range instances {
			params[i].Sort = instance.Sort
		}
		for _, args := range Tuples(params, p.All) {
			sometimes := func(condition *logic.Expr) *logic.Expr {
				some := logic.Never
				for i := first + 1; i <= p.Steps; i++ {
					some = logic.Or(some, logic.Not(p.Fails(symbolic.Core(logic.Put(condition, instances, args)), i)))
				}
				return some
			}
			excused := sometimes(logic.Not(enabled))
			if fair.Strong {
				excused = logic.Not(sometimes(enabled))
			}
			all = logic.And(all, logic.Or(sometimes(done), excused))
		}
	}
	return all
}

// Remembered returns the symbols that decide which steps can follow a state, and what the claim says of
// those. Sizes and counts follow from them, and a timer counts by how long it has run.
func Remembered(c *spec.SystemClaim) (symbols []*logic.Symbol) {
	for _, v := range c.System.Vars() {
		symbols = append(symbols, v.Value)
	}
	for _, h := range c.History {
		symbols = append(symbols, h.Symbol)
	}
	if symbolic.Core(c.Property).Mentions(logic.Now) {
		symbols = append(symbols, logic.Now)
	}
	return symbols
}

// Determined reports whether a state and an event's arguments decide all that the claim can see
// after it. They do not decide the time, a variable of the file, or what a procedure without a body does.
func Determined(c *spec.SystemClaim, event *spec.Event) bool {
	acts := event.Acts()
	if len(slices.CompactFunc(event.Acts(), func(a, b *logic.Expr) bool { return a.Symbol() == b.Symbol() })) < len(acts) {
		return false // the step does not say in which order the event has them
	}
	var decided []*logic.Symbol
	var bodies [][]*spec.Statement
	for _, m := range c.System.Machines {
		for _, v := range m.Vars {
			if !m.Watches && v.Sum == nil || !slices.Contains(c.System.Events, spec.Idle) {
				decided = append(decided, v.Symbols()...)
			}
		}
		for _, t := range m.Transitions {
			if t.Event == event || m.Watches {
				bodies = append(bodies, t.Body)
			}
		}
	}
	for seen := map[*spec.Procedure]bool{nil: true}; len(bodies) > 0; bodies = bodies[1:] {
		for s := range spec.Statements(bodies[0]) {
			if !seen[s.Callee] {
				if s.Callee.Abstract {
					return false
				}
				seen[s.Callee], bodies = true, append(bodies, s.Callee.Body)
			}
		}
	}
	property := symbolic.Core(c.Property)
	return !property.Has(logic.ReadsMarks) &&
		!property.MentionsFunc(func(s *logic.Symbol) bool { return s.Kind == logic.Variable && !slices.Contains(decided, s) })
}

// agrees reports whether two states of one run give the symbols the same values everywhere.
func (w *World) agrees(other *World, symbols []*logic.Symbol) bool {
	for _, s := range symbols {
		// An entry that neither lists has its first value in both, unless it is a timer.
		targets := slices.Concat(w.Targets(s), other.Targets(s))
		if spec.VarOf(s) != nil && spec.VarOf(s).Shape == spec.Timer {
			targets = w.everywhere(s)
		}
		if slices.ContainsFunc(targets, func(e *logic.Expr) bool { return w.Value(e, false) != other.Value(e, false) }) {
			return false
		}
	}
	return true
}

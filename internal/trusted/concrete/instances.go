package concrete

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// total adds up a sum, and so does not rely on how proofs keep track of it.
func (w *World) total(sum *spec.Sum, target *logic.Expr, before bool) *logic.Expr {
	total := sum.Over(w.Members(sum.Each.Sort), target.Args()...)
	if before {
		total = bailout.Must(logic.Old(total))
	}
	return w.evalApart(total)
}

// addUnborn gives each infinite life cycle instances that the run never names. They start as
// its first instance does, and stay alike. No formula can tell infinitely many such
// from as many as it nests quantifiers, so the run shows what it would with all of them.
func (r *replay) addUnborn() {
	c := r.claim.System
	if !c.Counts {
		return
	}
	copies := map[*logic.Expr][]*logic.Expr{}
	r.unborn = map[*logic.Expr]bool{}
	for _, m := range r.System.Machines {
		if m.Unborn == nil {
			continue
		}
		sort, depths := m.This.Sort, map[*logic.Expr]int{}
		first := r.Members(sort)[0]
		// The claim's quantifiers may stand around those of an event or a procedure.
		for i := range 1 + nesting(c.Claimed, sort, depths) + nesting(r.claim.Formula, sort, depths) {
			instance := logic.Text(sort, "unborn "+strings.ToLower(sort.Name)+" "+strconv.Itoa(i+1))
			if slices.Contains(r.Population[sort], instance) {
				stopf("%s is among its instances", Written(instance))
			}
			r.unborn[instance], copies[first] = true, append(copies[first], instance)
			r.Population[sort] = append(r.Population[sort], instance)
		}
	}
	given := r.Input
	r.Input = func(s *logic.Symbol) []logic.Assignment {
		all := given(s)
		for place := range s.Params {
			for _, a := range all {
				for _, instance := range copies[a.Target.Arg(place)] {
					args := a.Target.Args()
					args[place] = instance
					all = append(all, logic.Assignment{Target: a.Target.With(args...), Value: a.Value})
				}
			}
		}
		return all
	}
}

// nesting returns how deep the binders over a sort nest in a formula and the functions that it calls.
func nesting(e *logic.Expr, sort *logic.Sort, known map[*logic.Expr]int) int {
	depth, seen := known[e]
	if seen || !e.Has(logic.Quantifies|logic.Compound) {
		return depth
	}
	known[e] = 0 // for a recursion
	for _, arg := range e.Args() {
		depth = max(depth, nesting(arg, sort, known))
	}
	switch s := e.Symbol(); {
	case e.Op().Binds() && e.BoundSort() == sort:
		depth++
	case values.BuiltinOf(s) == values.SizeOf && depth > 0:
		stopf("it cannot count a set that may hold infinitely many unborn instances")
	case s != nil && s.Definition != nil && s.Definition.Value != nil:
		depth += nesting(s.Definition.Value, sort, known)
	}
	known[e] = depth
	return depth
}

// untold reports whether a story leaves out a target, of which the designer knows nothing.
func (w *World) untold(target *logic.Expr) bool {
	v := spec.VarOf(target.Symbol())
	return v != nil && v.Owner != nil && v.Owner.Hidden || slices.ContainsFunc(target.Args(), func(arg *logic.Expr) bool { return w.unborn[arg] })
}

// Births returns the events that take one instance of an infinite life cycle out of `start`, and move nothing else, with
// the place of that instance among their arguments. It returns none if fairness, time or a quantifier could stop them from repeating.
func Births(c *spec.SystemClaim) map[*spec.Event]int {
	if !c.Counts || c.System.Fair != nil || symbolic.Timed(c) || slices.ContainsFunc(c.Programs, readsAll) {
		return nil
	}
	births, others, places := map[*spec.Event]int{}, map[*spec.Event]bool{}, map[*spec.Event][]int{}
	for _, m := range c.System.Machines {
		for _, t := range m.Transitions {
			if earlier := places[t.Event]; m.Unborn == nil || t.Names == nil || earlier != nil && earlier[0] != t.Names[0] {
				others[t.Event] = true
			} else if symbolic.Unborn(m, t.Guard) != logic.Never {
				births[t.Event] = t.Names[0]
			}
			places[t.Event] = t.Names
		}
	}
	maps.DeleteFunc(births, func(event *spec.Event, _ int) bool { return others[event] })
	return births
}

// readsAll reports whether e may read instances that nothing names.
func readsAll(e *logic.Expr) bool {
	for part := range logic.Subexprs(e) {
		if v := spec.VarOf(part.Symbol()); part.Op() == logic.OpRef && v != nil && v.Sum != nil ||
			(part.Op() == logic.OpForall || part.Op() == logic.OpExists) && part.Head().Sort.Kind == logic.Opaque {
			return true
		}
	}
	return false
}

// endlessBirth returns the name of one of the [Births] that is enabled for the unborn instances, or "".
func (w *World) endlessBirth(c *spec.SystemClaim) string {
	births := Births(c)
	for _, event := range c.System.Events {
		if place, isBirth := births[event]; isBirth {
			members := w.Members(event.Args[place].Sort) // the last is unborn
			enabled := logic.Put(symbolic.Enabled(c.System, nil, event), event.Args[place:place+1], members[len(members)-1:])
			if w.Holds(logic.Exists(event.Args, enabled)) {
				return event.Action.Name
			}
		}
	}
	return ""
}

// holdsThroughBirths says that a greatest fixpoint, such as the negation of an `eventually` or an `until`, holds
// in the last state because it does on the run of births from there. Those must change nothing that it reads.
func (p *Path) holdsThroughBirths(nu *logic.Expr) *logic.Expr {
	if readsAll(nu) || nu.MentionsFunc(func(s *logic.Symbol) bool { return s.Kind == logic.Variable && spec.VarOf(s) == nil }) {
		return logic.Never
	}
	var born []*logic.Symbol
	for event := range p.Births {
		for _, act := range event.Acts() {
			born = append(born, act.Symbol())
		}
	}
	afterBirth := func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
		if op := e.Op(); op == logic.OpOk || (op == logic.OpContains || op == logic.OpExactly) && !e.Mentions(born...) {
			return logic.Truth(op == logic.OpOk)
		}
		return logic.Rebuild(e, args)
	}
	// A box fails if a birth leads back to the fixpoint, or to false.
	here := logic.Replace(nu.Arg(0), func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
		if e.Op() != logic.OpNext {
			return logic.Rebuild(e, args)
		}
		if after := logic.Replace(e.Arg(0), afterBirth); after == logic.Not(logic.Recur(0)) || after == logic.Never {
			return logic.Never
		}
		return e
	})
	if !here.Closed() || here.Has(logic.Modal|logic.ReadsStep|logic.ReadsPast|logic.ReadsMarks) {
		return logic.Never
	}
	return p.At(p.Steps, here)
}

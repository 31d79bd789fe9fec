package elaborate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxJoint bounds the actions of one step of a system. A transition is read once for each way in which it fits them.
const maxJoint = 4

// labelsOf returns the actions of a label, sorted by name.
func labelsOf(label *syntax.Expr) []*syntax.Expr {
	if label.Op != syntax.Together {
		return []*syntax.Expr{label}
	}
	return slices.SortedStableFunc(slices.Values(label.Args), func(a, b *syntax.Expr) int { return cmp.Compare(a.Text, b.Text) })
}

func eventName(label *syntax.Expr) string {
	var names []string
	for _, part := range labelsOf(label) {
		names = append(names, part.Text)
	}
	return strings.Join(names, " & ")
}

// joinEvents adds an event for each a & b that a `together` or a transition has, and gives the machines their transitions on those.
func (r systemReader) joinEvents(d *syntax.SystemDecl) {
	labels := slices.Clone(d.Together)
	for _, m := range d.Machines {
		for _, t := range byEvent(m.Transitions) {
			if t.Event.Op == syntax.Together {
				labels = append(labels, t.Event)
			}
		}
	}
	if labels == nil {
		return
	}
	for i, label := range labels {
		r.joint(label, i < len(d.Together))
	}
	for i, m := range d.Machines {
		r.machine = r.system.Machines[i]
		written := byEvent(m.Transitions)
		places := r.places(written)
		for _, event := range r.system.Events {
			r.machine.Transitions = append(r.machine.Transitions, r.transitionsOn(event, written, places)...)
		}
	}
}

// joint adds the event of a label. That of a `together` has only the names of events.
func (r systemReader) joint(label *syntax.Expr, bare bool) {
	if label.Op != syntax.Together || len(label.Args) > maxJoint {
		fail(label.Span, "from 2 to %d actions, joined by &, must stand here", maxJoint)
	}
	symbol := &logic.Symbol{Name: eventName(label), Kind: logic.ActionName, Sort: logic.Action}
	var parts spec.Joint
	for i, part := range labelsOf(label) {
		if part.Op != syntax.Name || r.signal(part.Text) >= 0 || bare && len(part.Args) > 0 {
			fail(part.Span, "an action must stand here: by its name after `together`, and with its arguments in a transition")
		}
		action := r.actionNamed(part)
		isOn := func(t *spec.Transition) bool { return t.Event.Action == action }
		if bare && !slices.ContainsFunc(r.system.Events, func(e *spec.Event) bool { return e.Action == action }) {
			fail(part.Span, "no transition of `%s` is on `%s` alone; give it one, or write a transition on `%s`", r.system.Name, part.Text, label)
		}
		for _, m := range r.system.Machines {
			if m.Hidden && slices.ContainsFunc(m.Transitions, isOn) {
				fail(part.Span, "`%s` begins or ends a call for the triple `%s`, so it must happen alone", part.Text, m.Name)
			}
		}
		for _, param := range action.Params {
			param.Name += strconv.Itoa(i + 1)
			symbol.Params = append(symbol.Params, param)
		}
		parts, symbol.ShownIn = append(parts, action), action.ShownIn
	}
	symbol.Origin = parts
	eventOf(r.system, symbol.Name, func() *logic.Symbol { return symbol })
}

// places returns, for each action that the transitions mention, the arguments for which one of them has `this`.
func (r systemReader) places(written []*syntax.Transition) map[string][]int {
	places := map[string][]int{}
	for _, t := range r.machine.Transitions {
		if t.Event.Action != nil {
			places[t.Event.Action.Name] = append(places[t.Event.Action.Name], t.Names...)
		}
	}
	for _, t := range written {
		if t.Event.Op != syntax.Together {
			continue
		}
		for _, part := range t.Event.Args {
			here := places[part.Text]
			for i, arg := range part.Args {
				if arg.String() == "this" && i < len(r.actionNamed(part).Params) {
					here = append(here, i)
				}
			}
			places[part.Text] = here
		}
	}
	return places
}

// A fitted transition covers some of the actions of an event.
type fitted struct {
	*spec.Transition
	written *syntax.Transition
	covers  uint // a bit for each
}

// transitionsOn returns what the machine lacks on an event. An instance takes one transition in a step.
// One that covers more of the actions goes first. An instance that the event concerns cannot
// take one that leaves out an action which concerns it, or on which it has a transition enabled.
func (r systemReader) transitionsOn(event *spec.Event, written []*syntax.Transition, places map[string][]int) (all []*spec.Transition) {
	m, acts := r.machine, event.Acts()
	// This one is never enabled, and only says whom the event concerns.
	blocking := &spec.Transition{Span: r.system.Decl.Span, Event: event, Guard: logic.Never, Plain: true}
	offsets, concerns, mentioned := []int{0}, make([]*logic.Expr, len(acts)), false
	for i, act := range acts {
		own, has := places[act.Symbol().Name]
		concerns[i], mentioned = logic.Truth(has && m.This == nil), mentioned || has
		for _, place := range slices.Compact(slices.Sorted(slices.Values(own))) {
			if m.This != nil && act.Arg(place).Sort() == m.This.Sort {
				concerns[i] = logic.Or(concerns[i], logic.New(logic.OpEqual, act.Arg(place), logic.Ref(m.This)))
				blocking.Names = append(blocking.Names, offsets[i]+place)
			}
		}
		offsets = append(offsets, offsets[i]+len(act.Args()))
	}
	var fits []fitted
	for _, t := range written {
		if len(acts) > 1 && t.Limit == nil {
			fits = append(fits, r.fitting(t, event, offsets)...)
		}
	}
	for i, f := range fits {
		t := *f.Transition
		for j, other := range fits {
			wider := other.covers&f.covers == f.covers && other.covers != f.covers
			if wider || j < i && other.written == f.written && other.covers == f.covers {
				t.Guard = logic.And(t.Guard, logic.Not(other.Guard))
			} else if other.covers&^f.covers != 0 && !m.Watches {
				t.Guard = logic.And(t.Guard, logic.Not(logic.And(logic.Or(concerns...), other.Guard)))
			}
		}
		for k := range acts {
			if f.covers&(1<<k) == 0 && !m.Watches {
				t.Guard = logic.And(t.Guard, logic.Not(concerns[k]))
			}
		}
		all = append(all, &t)
	}
	if mentioned && !m.Watches && logic.Or(concerns...) != logic.Never {
		all = append(all, blocking)
	}
	return all
}

// fitting reads a transition once for each way in which its label is a part of an event.
func (r systemReader) fitting(d *syntax.Transition, event *spec.Event, offsets []int) (fits []fitted) {
	labels, acts := []*syntax.Expr{d.Event}, event.Acts()
	if d.Event.Op == syntax.Together {
		labels = d.Event.Args
	}
	var choose func(chosen []int, covers uint)
	choose = func(chosen []int, covers uint) {
		if len(chosen) < len(labels) {
			for i, act := range acts {
				if covers&(1<<i) == 0 && act.Symbol().Name == labels[len(chosen)].Text {
					choose(append(chosen, i), covers|1<<i)
				}
			}
			return
		}
		r.scoped(func() {
			on := trigger{event: event, matches: logic.True}
			for k, i := range chosen {
				r.match(&on, labels[k], acts[i].Symbol(), offsets[i])
			}
			fits = append(fits, fitted{r.transition(d, on), d, covers})
		})
	}
	choose(nil, 0)
	return fits
}

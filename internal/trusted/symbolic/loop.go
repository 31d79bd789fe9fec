package symbolic

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// byInvariant writes a loop with its invariants, among which is that its condition has a value.
func (c *Compiler) byInvariant(f *Frame, loop *spec.Statement) *logic.Expr {
	// Each round begins with no exception in flight, since a throw leaves the loop or is caught in it.
	written := slices.DeleteFunc(spec.Written(loop.Body), func(v *spec.Var) bool { return v.Heap != nil && v == v.Heap.Thrown })
	limiting := f.limit(loop, written)
	invariant := c.checklist().all(f, spec.InvariantKept, loop.Invariants).defined(f, loop.Span, loop.Value).named("invariant")
	forget, known := c.forget(f, written)
	progress := c.checklist()
	if d := loop.Decreases; d != nil {
		var first []*logic.Expr
		measure := f.view.all(d.Terms)
		for i, term := range measure {
			first = append(first, local("measure", logic.Int))
			forget = logic.Sequence(forget, assign(first[i], term))
		}
		progress.add(spec.Decreases, d.Span, logic.Falling(first, measure))
	} else if !f.diverges() {
		progress.add(spec.Decreases, loop.Span, logic.Never)
	}
	body := c.Block(f, loop.Body)
	if known != logic.True {
		body = logic.Sequence(assume(known), body)
	}
	return logic.Sequence(limiting, logic.New(logic.OpWhile, f.Read(loop.Value), invariant, progress.named("decreases"), f.jumped(loop.Body), forget, body), assume(known))
}

// limit restricts the frame to what a loop may write on the heap, and returns the update that records this.
func (f *Frame) limit(loop *spec.Statement, written []*spec.Var) *logic.Expr {
	outer, recording := f.limits, logic.Skip
	f.limits = map[*spec.Var]*logic.Symbol{}
	maps.Copy(f.limits, outer)
	for _, v := range written {
		frame := loop.Frame
		if !frame.Framed {
			frame = evidentFrame(loop, v, written)
		}
		if !frame.Framed || v.Heap == nil || !v.Framed() {
			continue
		}
		f.limits[v] = &logic.Symbol{Name: "assignable'" + v.Name, Kind: logic.Variable, Sort: logic.Bool, Params: v.Value.Params}
		recording = logic.Parallel(recording, logic.AssignAll(f.limits[v], nil, func(keys []*logic.Expr) *logic.Expr {
			covered := frame.Covers(f.Read, v, keys)
			if outer[v] != nil {
				covered = logic.And(covered, logic.Ref(outer[v], keys...))
			}
			return covered
		}))
	}
	return recording
}

// evidentFrame returns the objects whose entries of v a loop writes, if they are the same in
// every round. That is checked as a frame that is written would be.
func evidentFrame(loop *spec.Statement, v *spec.Var, written []*spec.Var) spec.Frame {
	changes := func(s *logic.Symbol) bool { return slices.Contains(written, spec.VarOf(s)) }
	frame := spec.Frame{Framed: v.Heap != nil && v.Keyed()}
	for s := range spec.Statements(loop.Body) {
		switch {
		case !frame.Framed:
		case s.Kind == spec.Call && slices.Contains(s.Callee.Changes(), v), s.Target.Var == v && s.Target.Keys[0].MentionsFunc(changes):
			frame.Framed = false
		case s.Target.Var == v:
			frame.Assignable = append(frame.Assignable, spec.Location{Var: v, Where: logic.Equal(logic.Ref(spec.Keys[0]), s.Target.Keys[0])})
		}
	}
	return frame
}

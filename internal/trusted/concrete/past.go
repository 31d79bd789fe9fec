package concrete

import (
	"sort"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A view says in which states of the running body an expression is read. Each is a tick of the world's clock.
type view struct {
	now   int                     // 0 for the present
	old   int                     // when the running procedure was called; 0 in a transition
	alias map[*spec.Var]*spec.Var // what each keyed parameter stands for; it never changes
}

// An overwritten value is what work held until the first write after a tick. Nil is nothing.
type overwritten struct {
	tick  int
	value *logic.Expr
}

// present returns a view in which later writes are not seen.
func (w *World) present() view {
	w.clock++
	return view{w.clock, w.view.old, w.view.alias}
}

// overwrite gives a target a value in work, or none if that is nil.
func (w *World) overwrite(target, value *logic.Expr) {
	if past := w.past[target]; w.clock > 0 && (len(past) == 0 || past[len(past)-1].tick < w.clock) {
		w.past[target] = append(past, overwritten{w.clock, w.work[target]})
	}
	if w.work[target] = value; value == nil {
		delete(w.work, target)
	}
}

// workAt returns what work held for a target at a tick, or nil.
func (w *World) workAt(target *logic.Expr, tick int) *logic.Expr {
	if tick > 0 {
		past := w.past[target]
		if i := sort.Search(len(past), func(i int) bool { return past[i].tick >= tick }); i < len(past) {
			return past[i].value
		}
	}
	return w.work[target]
}

// forgetWork starts a body afresh.
func (w *World) forgetWork() {
	clear(w.work)
	clear(w.past)
	w.view, w.clock, w.wroteShared = view{}, 0, 0
}

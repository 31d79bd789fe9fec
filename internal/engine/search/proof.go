package search

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/engine/derive"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// An origin is the rule by which a clause of the log holds. A clause without one
// follows from its premises by propagation or, if it has none, says what a
// literal implies of its children.
type origin struct {
	rule      sequent.Rule
	args      []*logic.Expr
	instances []logic.Substitution
	provedBy  sat.ID        // of a hypothesis: the later clause that takes its place
	proof     sequent.Proof // of a clause that another search has derived
}

// record logs a clause that holds by a rule.
func (c *closure) record(rule sequent.Rule, lits []sat.Lit, premises ...sat.ID) sat.ID {
	id := c.solver.Log.Record(lits, premises...)
	c.origins[id] = &origin{rule: rule}
	return id
}

// derive logs that left ⊢ right holds by a rule.
func (c *closure) derive(rule sequent.Rule, left, right []*logic.Expr, premises ...sat.ID) sat.ID {
	var clause []sat.Lit
	for _, e := range left {
		clause = append(clause, c.lit(e).Not())
	}
	for _, e := range right {
		clause = append(clause, c.lit(e))
	}
	return c.record(rule, clause, premises...)
}

// with gives a logged step the arguments of its rule.
func (c *closure) with(step sat.ID, args ...*logic.Expr) sat.ID {
	c.origins[step].args = args
	return step
}

func these(formulas ...*logic.Expr) []*logic.Expr { return formulas }

// A writer turns the part of the log that a clause rests on into a proof.
type writer struct {
	*closure
	*Draft
	derive.Builder
	steps  []int32 // by clause: its position in the proof
	ahead  []citation
	merges map[sat.Lit]*merge
}

// A citation is a modal step whose premise is proved later.
type citation struct {
	step    int
	premise sat.ID
}

func (c *closure) newWriter(d *Draft) *writer {
	d.reset()
	w := &writer{closure: c, Draft: d, steps: d.positions.take(c.solver.Log.Len()), merges: map[sat.Lit]*merge{}}
	w.Proof, w.order.Successors = d.written[:0], w.premises
	// Focus is erased only outside a cycle, so each cycle's steps go together.
	w.order.Found = func(cycle []sat.ID) {
		slices.Sort(cycle)
		for _, id := range cycle {
			w.steps[id] = int32(w.write(id))
		}
		for _, cited := range w.ahead {
			w.Proof[cited.step].Premises[0] = int(w.steps[cited.premise])
		}
		w.ahead = w.ahead[:0]
	}
	return w
}

// step returns the position of a clause, which it derives if that is not yet done.
func (w *writer) step(id sat.ID) int {
	w.order.Walk(id)
	return int(w.steps[id])
}

// premises returns the premises of a clause, with a hypothesis replaced by its proof.
func (w *writer) premises(id sat.ID) []sat.ID {
	premises := w.solver.Log.Premises(id)
	for len(premises) == 1 {
		o := w.origins[premises[0]]
		if o == nil || o.provedBy == 0 {
			break
		}
		premises = []sat.ID{o.provedBy}
	}
	return premises
}

func (w *writer) write(id sat.ID) int {
	lits, premises, o := w.solver.Log.Lits(id), w.premises(id), w.origins[id]
	if o == nil && len(premises) == 0 && lits[0] != lits[1].Not() {
		return w.definition(lits[0].Not(), lits[1:])
	}
	if o != nil && o.proof != nil {
		return w.Splice(o.proof)
	}
	step := sequent.Step{Rule: sequent.Propagate, Sequent: w.sequent(lits), Premises: w.cited.take(len(premises))}
	if o != nil {
		step.Rule, step.Args, step.Instances = o.rule, o.args, o.instances
	}
	for i, premise := range premises {
		step.Premises[i] = int(w.steps[premise])
		if premise > id {
			w.ahead = append(w.ahead, citation{len(w.Proof), premise})
		}
	}
	return w.Add(step)
}

// sequent writes a clause, without its switches.
func (w *writer) sequent(clause []sat.Lit) sequent.Sequent {
	formulas := w.formulas.take(len(clause))
	left, right := 0, len(clause)
	for _, l := range clause {
		n := &w.nodes[l&^1]
		switch {
		case n.expr == nil:
		case l&1 == 1:
			formulas[left] = sequent.Formula{Expr: n.formula(), Focused: n.focused}
			left++
		default:
			right--
			formulas[right] = sequent.Formula{Expr: n.formula(), Focused: n.focused}
		}
	}
	slices.Reverse(formulas[right:])
	return sequent.Sequent{Left: formulas[:left:left], Right: formulas[right:]}
}

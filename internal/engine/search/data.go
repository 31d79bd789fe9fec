package search

import (
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// data is the part of a search that knows about data. Z3 checks the atoms of
// each state, and the rest only adds valid formulas to what a state needs:
// instances of quantifiers, and what its successors may know of it.
type data struct {
	*search
	z3        *smt.Session
	satisfied map[string]bool // sets of atoms in which Z3 found no contradiction
	topics    map[*logic.Expr][]topic
	sides     [][]sat.Lit // long lemmas, such as that some tier applies
	doubt     error       // why the search may have missed a proof

	past       map[*logic.Symbol]bool // the variables that something reads in the previous state
	carries    map[sat.Lit]sat.Lit    // for an atom, the box that tells it to the successors
	carried    map[sat.Lit]bool       // the atoms that are only such news
	predicates []sat.Lit              // conditions that each state must decide; see refine
	pinned     int                    // how many of them come from unroll

	known     map[*state]symbolSet // the witnesses that a state speaks of
	witnesses map[*logic.Expr][]*logic.Symbol
	quantifiers
}

type symbolSet map[*logic.Symbol]bool

func newData(s *search, z3 *smt.Session, formulas []*logic.Expr) *data {
	d := &data{
		search: s, z3: z3, satisfied: map[string]bool{}, topics: map[*logic.Expr][]topic{},
		past: symbolSet{}, carries: map[sat.Lit]sat.Lit{}, carried: map[sat.Lit]bool{},
		known: map[*state]symbolSet{}, witnesses: map[*logic.Expr][]*logic.Symbol{},
		quantifiers: newQuantifiers(),
	}
	for e := range logic.Subexprs(formulas...) {
		d.generations[e] = 0
	}
	d.notePast(formulas...)
	return d
}

// notePast notes the variables that the formulas read in the previous state.
func (d *data) notePast(formulas ...*logic.Expr) {
	for e := range logic.Subexprs(formulas...) {
		if e.Op() == logic.OpOld {
			d.past[e.Symbol()] = true
		} else if e.Sort() == logic.Action && e.Has(logic.ReadsState) {
			for _, symbol := range logic.Symbols(e) {
				d.past[symbol] = true
			}
		}
	}
}

// firstOrder reports whether Z3 can be asked about a literal.
func (d *data) firstOrder(l sat.Lit) bool {
	n := &d.nodes[l]
	return n.kind == atom && n.expr != logic.True && !n.expr.Has(logic.Modal)
}

func (d *data) formulas(lits []sat.Lit) []*logic.Expr {
	formulas := make([]*logic.Expr, len(lits))
	for i, l := range lits {
		formulas[i] = d.nodes[l].formula()
	}
	return formulas
}

// consistent reports whether the atoms that the walk needs can all hold, as far
// as Z3 can tell. If not, it learns why.
func (d *data) consistent() bool {
	atoms := slices.DeleteFunc(slices.Clone(d.walk.needed), func(l sat.Lit) bool { return !d.firstOrder(l) })
	if d.splitOnLemma() {
		return false
	}
	groups := d.unchecked(d.essential(atoms))
	if len(groups) == 0 {
		return true
	}
	// The largest is asked about alone: it is the likeliest to come again as it is.
	slices.SortStableFunc(groups, func(a, b []sat.Lit) int { return len(a) - len(b) })
	last := len(groups) - 1
	return d.check(groups[:last]) && d.check(groups[last:])
}

func (d *data) check(groups [][]sat.Lit) bool {
	if len(groups) == 0 {
		return true
	}
	atoms := slices.Concat(groups...)
	answer, err := d.z3.Check(d.ctx, d.formulas(atoms))
	if err != nil {
		d.tolerate(err)
	}
	if !answer.Unsat {
		for _, group := range groups {
			d.satisfied[keyOf(group)] = true
		}
		return true
	}
	var lemma []sat.Lit
	for _, i := range answer.Core {
		lemma = append(lemma, atoms[i].Not())
	}
	d.solver.Add(d.record(sequent.FirstOrder, lemma))
	if len(lemma) >= manyAtoms {
		d.sides = append(d.sides, lemma)
	}
	return false
}

// tolerate goes on if only this one query was too hard, since a proof may not need it.
func (d *data) tolerate(err error) {
	if undecided, ok := errors.AsType[*smt.Undecided](err); !ok || undecided.Cause != smt.GaveUp {
		bailout.With(err)
	}
	d.doubt = err
}

// extend adds to the needs of the state in the walk, and reports whether there was anything to add.
func (d *data) extend(extra *extras) bool {
	needed := slices.Clone(d.walk.needed)
	return d.instantiate(needed, extra) || d.decidePredicates(needed, extra) || d.carry(needed, extra)
}

// also makes child needed wherever parent is. It reports whether that is new.
func (e *extras) also(parent, child sat.Lit) bool {
	if slices.Contains(e.implied[parent], child) {
		return false
	}
	if e.implied == nil {
		e.implied = map[sat.Lit][]sat.Lit{}
	}
	e.implied[parent] = append(e.implied[parent], child)
	return true
}

package search

import (
	"encoding/binary"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
)

// manyAtoms is the size from which it pays to make a query smaller.
const manyAtoms = 16

// A topic is a symbol, as read in this state or the one before. Atoms without a
// common topic cannot contradict each other.
type topic struct {
	symbol *logic.Symbol
	past   bool
}

// everything is the topic of an atom that speaks of the whole step, or of how many values a sort has.
var everything topic

func (d *data) topicsOf(atom *logic.Expr) []topic {
	if topics, known := d.topics[atom]; known {
		return topics
	}
	var topics []topic
	seen := map[*logic.Expr]bool{}
	var visit func(e *logic.Expr)
	visit = func(e *logic.Expr) {
		if seen[e] {
			return
		}
		seen[e] = true
		switch s := e.Symbol(); {
		case e.Op() == logic.OpExactly, e.Op() == logic.OpForall && e.Head().Sort.Kind == logic.Opaque:
			topics = append(topics, everything)
		case e.Op() == logic.OpOk:
			topics = append(topics, topic{past: true}) // a topic of its own
		case s != nil && s.Kind != logic.Member && s.Calendar == nil:
			topics = append(topics, topic{s, e.Op() == logic.OpOld})
		}
		for _, arg := range e.Args() {
			if e.Sort() == logic.Action {
				arg, _ = logic.Old(arg) // it is Present
			}
			visit(arg)
		}
	}
	visit(atom)
	d.topics[atom] = topics
	return topics
}

// groups splits atoms so that no two groups have a common topic. Each keeps its order.
func (d *data) groups(atoms []sat.Lit) [][]sat.Lit {
	if len(atoms) < manyAtoms {
		return [][]sat.Lit{atoms}
	}
	leader, first := make([]int, len(atoms)), map[topic]int{}
	find := func(i int) int {
		for ; leader[i] != i; i = leader[i] {
			leader[i] = leader[leader[i]]
		}
		return i
	}
	for i, l := range atoms {
		leader[i] = i
		for _, t := range d.topicsOf(d.nodes[l].expr) {
			if j, met := first[t]; met {
				leader[find(i)] = find(j)
			} else {
				first[t] = i
			}
		}
	}
	if _, linked := first[everything]; linked {
		return [][]sat.Lit{atoms}
	}
	groups := make([][]sat.Lit, len(atoms))
	for i, l := range atoms {
		groups[find(i)] = append(groups[find(i)], l)
	}
	return slices.DeleteFunc(groups, func(group []sat.Lit) bool { return group == nil })
}

// unchecked returns the groups that hold data and that Z3 has not yet found consistent.
func (d *data) unchecked(atoms []sat.Lit) [][]sat.Lit {
	slices.Sort(atoms)
	return slices.DeleteFunc(d.groups(atoms), func(group []sat.Lit) bool {
		return !slices.ContainsFunc(group, func(l sat.Lit) bool { return d.nodes[l].expr.Has(logic.Data) }) ||
			d.satisfied[keyOf(group)]
	})
}

func keyOf(atoms []sat.Lit) string {
	key := make([]byte, 0, 4*len(atoms))
	for _, l := range atoms {
		key = binary.LittleEndian.AppendUint32(key, uint32(l))
	}
	return string(key)
}

// splitOnLemma has the state say which literal of a long lemma is true, since that
// one may stand for all the others. It reports whether the walk must start again.
func (d *data) splitOnLemma() bool {
	for _, lemma := range d.sides {
		i := slices.IndexFunc(lemma, func(l sat.Lit) bool { return !d.walk.needs(l.Not()) })
		if i < 0 || slices.ContainsFunc(lemma[i+1:], func(l sat.Lit) bool { return !d.walk.needs(l.Not()) }) {
			continue
		}
		if l := lemma[i]; !d.walk.needs(l) && !slices.Contains(d.walk.extras.cases, l) {
			d.add(d.nodes[l].formula())
			d.walk.extras.cases = append(d.walk.extras.cases, l)
			return true
		}
	}
	return false
}

// essential drops many disjunctions if the other atoms imply them all, as one
// tier of a tariff rules out every other.
func (d *data) essential(atoms []sat.Lit) (kept []sat.Lit) {
	for _, group := range d.groups(atoms) {
		var disjunctions, others []sat.Lit
		for _, l := range group {
			if n := &d.nodes[l]; n.negated && n.expr.Op() == logic.OpAnd {
				disjunctions = append(disjunctions, l)
			} else {
				others = append(others, l)
			}
		}
		if len(disjunctions) >= manyAtoms && others != nil {
			implied, err := d.z3.Contradictory(d.ctx, append(d.formulas(others), logic.Not(logic.And(d.formulas(disjunctions)...))))
			if err != nil {
				d.tolerate(err)
			} else if implied {
				group = others
			}
		}
		kept = append(kept, group...)
	}
	return kept
}

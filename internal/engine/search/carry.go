package search

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// carry tells the successors what they can use of this state's atoms: the rigid
// ones, and the others if anything reads the past.
func (d *data) carry(needed []sat.Lit, extra *extras) (added bool) {
	modalities := slices.DeleteFunc(slices.Clone(needed), func(l sat.Lit) bool {
		n := &d.nodes[l]
		return n.kind != box && n.kind != diamond || d.carried[n.children[0]]
	})
	if !slices.ContainsFunc(modalities, func(l sat.Lit) bool { return d.nodes[l].kind == diamond }) {
		return false
	}
	var news []sat.Lit
	live := d.witnessesOf(modalities)
	for _, l := range needed {
		e := d.nodes[l].expr
		switch {
		case !d.firstOrder(l) || !e.Present() || !d.speaksOnlyOf(e, live):
		case e.Rigid() && slices.Contains(d.laws, l):
		case e.Rigid() || d.past[e.Symbol()] || len(d.past) > 0 && e.Has(logic.Data):
			news = append(news, l)
		}
	}
	for _, l := range d.essential(news) {
		added = extra.also(l, d.carrier(l)) || added
	}
	return added
}

// carrier returns the literal [any]old(l), which l implies.
func (d *data) carrier(l sat.Lit) sat.Lit {
	if box, known := d.carries[l]; known {
		return box
	}
	formula := d.nodes[l].formula()
	old, _ := logic.Old(formula) // it is Present
	if news := d.lit(old); d.nodes[news].posting == 0 && (formula.Rigid() || d.nodes[news].kind == undefined) {
		d.carried[news] = true
	}
	d.carries[l] = d.add(logic.Next(old))
	d.solver.Add(d.record(sequent.Carry, []sat.Lit{l.Not(), d.carries[l]}))
	return d.carries[l]
}

func (d *data) witnessesIn(e *logic.Expr) []*logic.Symbol {
	if !e.Has(logic.Witnessed) {
		return nil
	}
	if _, known := d.witnesses[e]; !known {
		d.witnesses[e] = slices.DeleteFunc(logic.Symbols(e), func(s *logic.Symbol) bool { return d.pools.ages[s] == 0 })
	}
	return d.witnesses[e]
}

// witnessesOf returns the search's own witnesses in the literals.
func (d *data) witnessesOf(lits []sat.Lit) symbolSet {
	var set symbolSet
	for _, l := range lits {
		for _, w := range d.witnessesIn(d.nodes[l].expr) {
			if set == nil {
				set = symbolSet{}
			}
			set[w] = true
		}
	}
	return set
}

func (d *data) speaksOnlyOf(e *logic.Expr, witnesses symbolSet) bool {
	return !slices.ContainsFunc(d.witnessesIn(e), func(w *logic.Symbol) bool { return !witnesses[w] })
}

// oldestFirst puts witnesses in the order in which they were made.
func (d *data) oldestFirst(witnesses symbolSet) []*logic.Symbol {
	return slices.SortedFunc(maps.Keys(witnesses), func(a, b *logic.Symbol) int { return d.pools.ages[a] - d.pools.ages[b] })
}

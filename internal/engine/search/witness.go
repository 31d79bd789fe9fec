package search

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A witness names the value that an existential formula speaks of.
type witness struct {
	exists sat.Lit
	term   *logic.Expr
	body   sat.Lit // what exists says of term
	guess  bool    // the demand already speaks of term, so a failure proves nothing
}

// pools holds a few witnesses for each existential formula. States take turns
// with them, so that a formula under `always` leaves the search finite.
type pools struct {
	of   map[sat.Lit]*pool
	ages map[*logic.Symbol]int // from 1
}

type pool struct {
	witnesses []witness
	turn      int
}

// present returns the witness that the state in the walk has for a formula, or nil.
func (d *data) present(exists sat.Lit) *logic.Expr {
	if p := d.pools.of[exists]; p != nil {
		for _, w := range p.witnesses {
			if d.walk.needs(w.body) {
				return w.term
			}
		}
	}
	return nil
}

// unwitnessed returns a witness that the state in the walk lacks, or nil.
func (d *data) unwitnessed(demand []sat.Lit, extra *extras) *witness {
	for _, exists := range d.existentials() {
		if d.present(exists) != nil || slices.Contains(extra.skipped, exists) {
			continue
		}
		w := d.takeTurn(exists, d.witnessesOf(demand))
		if w.guess {
			extra.skipped = append(extra.skipped, exists)
			d.limited = true
		}
		return &w
	}
	return nil
}

// existentials lists the formulas of the state that call for a witness.
// First-order ones do only if a quantifier over modalities waits for terms.
func (d *data) existentials() []sat.Lit {
	var modal, firstOrder, values []sat.Lit
	waiting := false
	needed := slices.Clone(d.walk.needed)
	for _, l := range needed {
		switch n := d.nodes[l]; {
		case n.kind == existential:
			modal = append(modal, l)
		case n.kind == atom && n.negated && n.expr.Op() == logic.OpForall:
			firstOrder = append(firstOrder, l)
		case n.kind == universal && d.narrowed(l) == l:
			waiting = true
			for _, term := range d.candidates(n.expr, needed) {
				if !term.Rigid() {
					values = append(values, d.hasValue(term))
				}
			}
		}
	}
	if !waiting {
		return modal
	}
	return slices.Concat(modal, firstOrder, values)
}

// hasValue returns the valid literal `exists x. x = term`. Its witness keeps the term's value from state to state.
func (d *data) hasValue(term *logic.Expr) sat.Lit {
	differs := logic.Not(logic.New(logic.OpEqual, logic.Bound(0, term.Sort()), term))
	all, _ := logic.Make(logic.Head{Op: logic.OpForall, Sort: term.Sort()}, differs)
	l := d.lit(all).Not()
	if !d.valued[l] {
		d.valued[l] = true
		d.solver.Add(d.record(sequent.FirstOrder, []sat.Lit{l}))
	}
	return l
}

// takeTurn returns the next witness for a formula that is not in use, or else a guess.
func (d *data) takeTurn(exists sat.Lit, inUse symbolSet) witness {
	p := d.pools.of[exists]
	if p == nil {
		p = &pool{}
		d.pools.of[exists] = p
	}
	size := 2 + 2*d.effort
	for range size {
		i := p.turn % size
		p.turn = i + 1
		if i == len(p.witnesses) {
			p.witnesses = append(p.witnesses, d.newWitness(exists))
		}
		if w := p.witnesses[i]; !inUse[w.term.Symbol()] {
			return w
		}
	}
	w := p.witnesses[p.turn-1]
	w.guess = true
	return w
}

func (d *data) newWitness(exists sat.Lit) witness {
	all := d.nodes[exists].expr
	term := d.newSymbol(cmp.Or(all.Hint(), "x"), all.Head().Sort)
	generation := d.generation(all)
	if !d.valued[exists] {
		generation++
	}
	body := logic.Not(core(logic.Open(all, term)))
	d.date(body, generation)
	w := witness{exists: exists, term: term, body: d.add(body)}
	d.post(w.body)
	return w
}

func (d *data) newSymbol(name string, sort *logic.Sort) *logic.Expr {
	age := len(d.pools.ages) + 1
	symbol := &logic.Symbol{Name: fmt.Sprintf("%s_%d", name, age), Kind: logic.Witness, Sort: sort}
	d.pools.ages[symbol] = age
	return logic.Ref(symbol)
}

// introduce meets the demand with a witness added. If the witness is to blame
// for a failure, it learns that and returns neither a state nor a failure.
func (d *data) introduce(w *witness, demand []sat.Lit) (*state, *failure) {
	st, f := d.explore(append(slices.Clip(demand), w.body))
	if f == nil {
		return st, nil
	}
	core := d.core(f.clause)
	i := slices.Index(core, w.body)
	if i < 0 {
		return nil, f
	}
	if !w.guess {
		core[i] = w.exists
		d.learn(d.with(d.record(sequent.ForallRight, negations(core), f.clause), d.nodes[w.exists].expr, w.term), f.tentative)
	}
	return nil, nil
}

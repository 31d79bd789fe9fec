package search

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A tableau shows that some items, its core, force one of a position's options.
type tableau struct {
	core []item

	// A connective, with the tableau after all its parts, or after each.
	whole    item
	parts    []item
	branches []*tableau

	// Or a leaf. With neither of these, the core is a formula and its negation.
	option *option
	lemma  sat.ID
}

// An option is one way to make a position's items true within a state.
type option struct {
	modalities []item
	atoms      []sat.Lit
	arrivals   []*arrival // one for each diamond that leads to alternation,
	diamonds   []item
	settled    []*state // and the models of the other successors
	node       int32
}

// An expansion enumerates the options of one position.
type expansion struct {
	*game
	position *position
	room     int       // for further options
	leaves   []sat.Lit // the atoms and modalities that are present
}

// expand finds more of a position's options, and its tableau if that is all of them.
func (g *game) expand(p *position) {
	e := &expansion{game: g, position: p, room: len(p.options) + 1}
	items := slices.Clone(p.items)
	for _, law := range g.laws {
		items = append(items, item{law, g.histories.empty})
	}
	p.tableau, _ = e.assume(items, len(g.order))
}

// assume adds items, and goes on with the connectives before a place in the
// order. It returns nil if there are too many options, and else the core
// without those of the items that were new.
func (e *expansion) assume(items []item, before int) (t *tableau, rest []item) {
	var replaced, added []item
	leaves := len(e.leaves)
	for _, it := range items {
		old := e.present[it.lit]
		if old != nil && !it.history.beats(old) {
			continue
		}
		if old == nil && !e.shapes.connective(it.lit) {
			e.leaves = append(e.leaves, it.lit)
		}
		e.present[it.lit] = it.history
		replaced = append(replaced, item{it.lit, old})
		added = append(added, it)
		if opposite := e.present[it.lit.Not()]; opposite != nil {
			t = &tableau{core: []item{it, {it.lit.Not(), opposite}}}
		} else if it.lit == e.truth.Not() {
			t = &tableau{core: []item{it}, lemma: e.record(sequent.Truth, []sat.Lit{e.truth})}
		}
		if t != nil {
			break
		}
	}
	if t == nil {
		t = e.next(before)
	}
	for _, it := range slices.Backward(replaced) {
		e.present[it.lit] = it.history
	}
	e.leaves = e.leaves[:leaves]
	if t == nil {
		return nil, nil
	}
	return t, slices.DeleteFunc(slices.Clone(t.core), func(it item) bool { return slices.Contains(added, it) })
}

// next takes apart the last connective that is present. Nothing that is left
// leads to it, so it has its final history.
func (e *expansion) next(before int) *tableau {
	for before--; before >= 0 && e.present[e.order[before]] == nil; before-- {
	}
	if before < 0 {
		return e.leaf()
	}
	whole := item{e.order[before], e.present[e.order[before]]}
	t := &tableau{whole: whole, parts: e.partsOf(whole), core: []item{whole}}
	cases := [][]item{t.parts}
	if e.shapes.of[whole.lit].kind == disjunction && len(t.parts) == 2 {
		if e.priority(t.parts[1].lit) > e.priority(t.parts[0].lit) {
			slices.Reverse(t.parts)
		}
		cases = [][]item{t.parts[:1], t.parts[1:]}
	}
	for _, assumed := range cases {
		branch, rest := e.assume(assumed, before)
		if branch == nil || len(rest) == len(branch.core) {
			return branch // the connective played no part in it
		}
		t.branches = append(t.branches, branch)
		for _, it := range rest {
			if !slices.Contains(t.core, it) {
				t.core = append(t.core, it)
			}
		}
	}
	return t
}

// priority says which side of a disjunction to try first.
func (e *expansion) priority(l sat.Lit) int {
	switch sh := e.shapes.of[l]; {
	case e.present[l] != nil:
		return 3
	case sh.kind == atom:
		return 2
	case !sh.alternates:
		return 1
	}
	return 0
}

// partsOf returns the parts of an item. A history is lost on leaving a cycle.
func (g *game) partsOf(whole item) (parts []item) {
	sh, h := g.shapes.of[whole.lit], whole.history
	if sh.priority != 0 {
		h = g.histories.unfolded(h, sh.priority, g.nodes[whole.lit].negated)
	}
	for _, l := range sh.parts {
		if g.shapes.of[l].cycle == sh.cycle {
			parts = append(parts, item{l, h})
		} else {
			parts = append(parts, item{l, g.histories.empty})
		}
	}
	return parts
}

func (e *expansion) items(lits []sat.Lit) []item {
	items := make([]item, len(lits))
	for i, l := range lits {
		items[i] = item{l, e.present[l]}
	}
	return items
}

// closedBy returns the leaf for a lemma against some of what is present.
func (e *expansion) closedBy(lemma sat.ID) *tableau {
	return &tableau{core: e.items(e.core(lemma)), lemma: lemma}
}

// leaf finds or makes the option for the atoms and modalities that are present.
func (e *expansion) leaf() *tableau {
	e.checkpoint()
	for _, o := range e.position.options {
		if !slices.ContainsFunc(o.modalities, func(it item) bool { return e.present[it.lit] != it.history }) {
			return &tableau{core: o.modalities, option: o}
		}
	}
	if clashes := e.clashes(e.leaves); clashes != nil {
		return e.closedBy(clashes[0])
	}
	o := &option{}
	var boxes, diamonds []sat.Lit
	for _, l := range e.leaves {
		switch n := &e.nodes[l]; e.shapes.of[l].kind {
		case box:
			boxes = append(boxes, l)
		case diamond:
			diamonds = append(diamonds, l)
		default:
			if !n.negated || n.expr.Op() == logic.OpExactly {
				o.atoms = append(o.atoms, l)
			}
		}
	}
	// The plain search settles a successor that does not alternate, and refutes many that do.
	var hard []sat.Lit
	for _, d := range diamonds {
		demand := e.demandOf(d, boxes, nil)
		if slices.ContainsFunc(demand, e.shapes.alternates) {
			hard = append(hard, d)
		}
		st, f := e.successor(demand)
		if f != nil {
			return e.closedBy(e.modalLemma(f, d, boxes))
		}
		if !slices.Contains(hard, d) {
			o.settled = append(o.settled, st)
		}
	}
	e.room--
	if e.room < 0 {
		return nil
	}
	for _, d := range e.items(hard) {
		o.diamonds, o.arrivals = append(o.diamonds, d), append(o.arrivals, e.arrive(e.crossing(d, e.items(boxes))))
	}
	if hard != nil {
		o.modalities = e.items(slices.Concat(boxes, hard))
	}
	e.position.options = append(e.position.options, o)
	return &tableau{core: o.modalities, option: o}
}

// crossing returns a diamond and those of the modalities that are boxes for its step.
func (g *game) crossing(d item, modalities []item) []item {
	return append(slices.DeleteFunc(slices.Clone(modalities), func(it item) bool {
		return g.shapes.of[it.lit].kind != box || g.nodes[it.lit].label() != g.nodes[d.lit].label()
	}), d)
}

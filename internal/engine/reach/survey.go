package reach

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
)

// survey sorts the needed atoms into their cells, and takes up the instances and the facts on which they bear.
func (s *solver) survey() {
	s.pass, s.touched, s.unguarded, s.choices = s.pass+1, s.touched[:0], s.unguarded[:0], s.choices[:0]
	if s.effort += len(s.needed); s.shape == nil {
		s.epochs++
		s.epoch = s.epochs
	}
	count := len(s.needed)
	for _, l := range s.needed {
		n := s.node(l)
		for _, c := range n.reads {
			s.touch(c)
		}
		if c := n.cell; c != nil && l&1 == 0 {
			c.held = append(s.touch(c).held, l)
		} else if c != nil {
			c.denied = append(s.touch(c).denied, l)
		}
	}
	for _, symbol := range s.tracked {
		s.touch(s.cell(key{symbol: symbol}, 0, 1))
		s.touch(s.cell(key{symbol: symbol}, 1, 1))
	}
	s.consulting = true
	for _, l := range s.needed[:count] {
		if n := s.node(l); l&1 == 0 && n.kind == quantifier {
			s.instantiate(l)
		}
	}
	s.consulting = false
	for _, l := range s.needed[:count] {
		if n := s.node(l); l&1 == 0 && n.kind == wide {
			s.bearing(s.wide[n.expr], n.frame, func(f *fact) { s.takeConjunct(l, f) })
		}
	}
	for _, in := range s.layers {
		if !in.off && (in.ofSteps || !s.narrowing) {
			s.bearing(in.index, in.frame, func(f *fact) { s.take(in, f) })
		}
	}
	for _, c := range s.touched {
		s.distinguish(c)
	}
	for _, l := range s.needed[:count] {
		if n := s.node(l); l&1 == 1 && n.kind == quantifier && s.reuses(n) && s.exemplify(l.Not()) {
			break
		}
	}
	if s.head == len(s.needed) && len(s.pending) == 0 && len(s.undecided) == 0 {
		s.instantiateUnguarded()
	}
}

func (s *solver) touch(c *cell) *cell {
	if c.touched != s.pass {
		c.touched, c.held, c.denied, s.touched = s.pass, c.held[:0], c.denied[:0], append(s.touched, c)
	}
	return c
}

// bearing calls take for the facts of an index that the needed atoms might break.
func (s *solver) bearing(x *index, frame int, take func(*fact)) {
	if len(x.all) == 0 {
		return
	}
	try := func(facts []*fact) {
		for _, f := range facts {
			if f.level >= s.level && (s.shape == nil || f.defines) && s.possible(f.breach, frame, nil) {
				take(f)
			}
		}
	}
	if try(x.constant); s.thorough {
		try(x.all)
	}
	for _, c := range s.touched {
		k := key{c.symbol, c.frame == frame-1}
		if c.frame != frame && c.frame != everywhere && !k.old {
			continue
		}
		try(x.byUse[k])
		if c.symbol.Kind == logic.ActionName && len(c.held) > 0 { // a whole step says of every action whether it is done
			try(x.byUse[key{symbol: exactSymbol}])
		}
		if s.shape == nil && (len(c.held) > 0 || c.definition != nil && slices.Contains(s.tracked, c.symbol)) {
			try(x.byTruth[k])
		}
	}
}

// take assumes a fact from now on. The solution needs it only while it might be broken.
func (s *solver) take(in *layer, f *fact) {
	at := occurrence{f, in.frame}
	if l, known := s.taken[at]; known {
		s.need(l)
		return
	}
	s.later(0, func() {
		if _, known := s.taken[at]; !known {
			s.taken[at] = s.lit(f.formula, in.frame)
			s.premises = append(s.premises, premise{f, in, s.taken[at]})
		}
	})
}

type occurrence struct {
	*fact
	frame int
}

func (s *solver) takeConjunct(whole sat.Lit, f *fact) {
	n := s.node(whole)
	frame := n.frame
	s.need(s.derived(s.path(int32(whole), f.formula), n.generation, func() sat.Lit {
		part := s.lit(f.formula, frame)
		s.clause(byConjunct, whole.Not(), part)
		if n := s.node(whole); len(s.nodes) > 2*int(n.linked) { // those that the solver has anyway would else take a survey each
			n.linked = int32(len(s.nodes))
			for _, other := range s.wide[n.expr].all {
				if l, known := s.lits[placed{logic.Not(other.formula), frame}]; known && other != f {
					s.clause(byConjunct, whole.Not(), l.Not())
				}
			}
		}
		return part
	}))
}

// distinguish sees to it that a relation is not both true and false of the same values, and that a witness is what it names.
func (s *solver) distinguish(c *cell) {
	if _, names := s.terms[c.symbol]; names && c.names == sat.None {
		s.later(0, func() { s.naming(c.symbol) })
	} else if names {
		s.need(c.names)
	}
	if c.definition != nil {
		return
	}
	for _, held := range c.held {
		for _, denied := range c.denied {
			s.need(s.derived(s.path(int32(held), s.node(denied).expr), 0, func() sat.Lit {
				same := s.node(denied).a // of a whole step
				if c.symbol != exactSymbol {
					same = s.lit(logic.AllEqual(s.node(held).args, s.node(denied).args), 0)
				}
				s.clause(byTheory, held.Not(), denied.Not(), same.Not())
				return same.Not()
			}))
		}
	}
}

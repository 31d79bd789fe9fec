package search

import (
	"math"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/sequent"
)

// A pursuit looks for ways to end the focus on one eventuality, by IC3. Frame k holds lemmas about
// demands whose focus cannot end within k steps. If a frame is left empty, the lemmas above it
// rest only on each other, and are a proof by induction that their focus never ends.
type pursuit struct {
	*lasso
	frames  []layer
	changed int // the lowest frame whose lemmas may have come to hold for more steps
}

// A layer is one frame.
type layer struct {
	switched sat.Lit // assumed, it turns the lemmas on; 0 until there is one
	lemmas   []*bounded
	queue    []obligation // those that are next tried with this many steps
}

// An obligation is a demand, with the state that makes it.
type obligation struct {
	from   *visit
	demand []sat.Lit
}

// A bounded is a lemma that holds for as many steps as its frame says.
type bounded struct {
	obligation        // the demand that fails
	hypothesis sat.ID // which denies it, and stands for its latest derivation
	modal      sat.ID // which denies the modalities that make it
}

// forever is the steps of a failure that rests on no frame.
const forever = math.MaxInt

// reach returns the last state of a way from the start to the end of its focus, or else a clause against the start.
func (p *pursuit) reach(start obligation) (end *visit, refuted sat.ID) {
	for i := range p.frames {
		p.frames[i].queue = nil
	}
	for bound := 0; ; {
		if bound == len(p.frames) {
			p.frames = append(p.frames, layer{})
			p.push()
		}
		end, clause, steps := p.within(start, bound)
		if end != nil {
			return end, 0
		}
		if steps == forever {
			p.learn(start.from, clause, steps)
			return nil, clause
		}
		bound = steps + 1
	}
}

// within looks for a way of so many steps, and may find a longer one. If there is none, it says why, and for how many steps that holds.
func (p *pursuit) within(start obligation, bound int) (end *visit, clause sat.ID, steps int) {
	p.frames[bound].queue = append(p.frames[bound].queue, start)
	for level := bound; ; {
		for len(p.frames[level].queue) == 0 {
			level++
		}
		queue := &p.frames[level].queue
		o := (*queue)[len(*queue)-1]
		if clause, steps = p.refute(o.demand, level); clause == 0 {
			v := p.visit(o.from)
			if !p.anyFocused(v.demand) {
				return v, 0, 0
			}
			level--
			p.frames[level].queue = append(p.frames[level].queue, obligation{v, v.demand})
			continue
		}
		*queue = (*queue)[:len(*queue)-1]
		if o.from == start.from {
			return nil, clause, steps
		}
		p.learn(o.from, clause, steps)
		if steps < bound { // it may still lead there, by a longer way
			p.frames[steps+1].queue = append(p.frames[steps+1].queue, o)
		}
	}
}

// refute derives that the focus of a demand cannot end within so many steps, and says for how many that
// holds. If it may end, the clause is 0, and the walk holds a state that meets the demand.
func (p *pursuit) refute(demand []sat.Lit, level int) (clause sat.ID, steps int) {
	p.assumptions = append(p.assumptions[:0], demand...)
	if level == 0 {
		p.assumptions = append(p.assumptions, p.ending)
	}
	for _, f := range p.frames[max(level-1, 0):] {
		if f.switched != 0 {
			p.assumptions = append(p.assumptions, f.switched)
		}
	}
	clause = p.satisfy(demand, &p.noExtras)
	if clause == 0 {
		return 0, 0
	}
	p.marked.only(p.solver.Log.Lits(clause))
	if p.marked.has(p.ending.Not()) {
		return clause, 0
	}
	for i, f := range p.frames {
		if f.switched != 0 && p.marked.has(f.switched.Not()) {
			return clause, min(i+1, len(p.frames)-1)
		}
	}
	return clause, forever
}

// cube returns the demand that a clause denies, with the invariant, which it will need in order to hold for more steps.
func (p *pursuit) cube(clause sat.ID) []sat.Lit {
	cube := p.core(clause)
	if p.invariant != sat.None && !slices.Contains(cube, p.invariant) {
		cube = append(cube, p.invariant)
	}
	return cube
}

// learn keeps a state, and all like it, from making the demand that has failed. It returns the clause that denies that demand.
func (p *pursuit) learn(from *visit, clause sat.ID, steps int) sat.ID {
	if steps == forever {
		if p.changed = 0; from != nil {
			p.solver.AddLemma(p.lemma(from, &failure{clause: clause}))
		}
		return clause
	}
	b := &bounded{obligation: obligation{from, p.cube(clause)}}
	b.hypothesis = p.record(sequent.Propagate, negations(b.demand))
	p.origins[b.hypothesis].provedBy = clause
	b.modal = p.lemma(from, &failure{b.hypothesis, true})
	p.dropSubsumed(b, steps)
	f := &p.frames[steps]
	if f.switched == 0 {
		f.switched = p.newVar(nil)
	}
	f.lemmas, p.changed = append(f.lemmas, b), min(p.changed, steps)
	p.solver.Add(p.solver.Log.Record(append(slices.Clone(p.solver.Log.Lits(b.modal)), f.switched.Not()), b.modal))
	return b.hypothesis
}

// dropSubsumed has a new lemma stand for those, up to its frame, that say no more.
func (p *pursuit) dropSubsumed(b *bounded, steps int) {
	lits := p.solver.Log.Lits(b.modal)
	p.marked.only(lits)
	for i := range p.frames[:steps+1] {
		p.frames[i].lemmas = slices.DeleteFunc(p.frames[i].lemmas, func(other *bounded) bool {
			missing := len(lits)
			for _, lit := range p.solver.Log.Lits(other.modal) {
				if p.marked.has(lit) {
					missing--
				}
			}
			if missing == 0 {
				p.origins[other.hypothesis].provedBy = b.hypothesis
			}
			return missing == 0
		})
	}
}

// push moves each lemma to the highest frame in which it holds, and learns for good those above an empty frame.
func (p *pursuit) push() {
	for level := p.changed; level < len(p.frames)-1; level++ {
		f := &p.frames[level]
		for _, b := range slices.Clone(f.lemmas) {
			if !slices.Contains(f.lemmas, b) {
				continue
			}
			if clause, steps := p.refute(b.demand, level+1); clause != 0 {
				p.origins[b.hypothesis].provedBy = p.learn(b.from, clause, steps)
				f.lemmas = slices.DeleteFunc(f.lemmas, func(other *bounded) bool { return other == b })
			}
		}
		if len(f.lemmas) == 0 {
			for i := level + 1; i < len(p.frames); i++ {
				for _, b := range p.frames[i].lemmas {
					p.solver.AddLemma(p.erase(b.modal))
				}
				p.frames[i].lemmas = nil
			}
			break
		}
	}
	p.changed = len(p.frames)
}

// forget drops the frames.
func (p *pursuit) forget() {
	for _, f := range p.frames {
		if f.switched != 0 {
			p.solver.Retire(f.switched.Not())
		}
	}
	p.frames, p.changed = nil, 0
}

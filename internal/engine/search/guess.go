package search

import (
	"math"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
)

const (
	maxCutsPerAtom = 8 // that are kept for other cuts to meet
	crowded        = 8 // an atom in more facts than this is likely to be one of many that exclude each other
)

// A cut is a proved guess: a seed, or a weaker formula, with a value for the seed's part.
type cut struct {
	*fact
	seed     *seed
	template *logic.Expr
	value    *logic.Expr
}

// A guess is that a template holds of a value, because of a cut and the facts around some atoms.
type guess struct {
	from            cut
	template, value *logic.Expr
	trial
}

// A trial says which facts an attempt may use, and how hard it tries.
type trial struct {
	atoms  []*logic.Expr
	radius int // how often the atoms are widened by those nearby
	tier   int
}

// goOn plans the guesses that start from a cut, the bolder in later tiers, and its meetings with other facts.
func (sp *speculation) goOn(c cut) {
	sp.later(c.seed, 3, func() { sp.guessFar(c, 3) })
	sp.later(c.seed, 2, func() { sp.guessAlongLinks(c, 2, 1, sp.atoms) })
	sp.later(c.seed, 1, func() { sp.guessAlongLinks(c, 1, 0, sp.conditions) })
	sp.guessAlongLinks(c, 0, 0, sp.atoms)
	if len(sp.atoms(c.value)) > 1 { // one condition is likely to lead to another
		sp.guessAlongLinks(c, 0, 0, func(link *logic.Expr) []*logic.Expr {
			return slices.DeleteFunc(sp.conditions(link), func(e *logic.Expr) bool { return e.Op() != c.value.Op() || len(sp.atoms(e)) == 1 })
		})
	}

	sp.planMeeting(c, c.fact, trial{c.atoms, 1, 2})
	if len(c.atoms) < len(c.seed.atoms) { // one of its atoms has reached another
		sp.planMeeting(c, c.fact, trial{atoms: c.atoms})
	}
	for _, a := range sp.atoms(c.value) {
		for _, other := range slices.Concat(sp.byAtom[a], sp.cuts[a]) {
			if other != c.fact && (!other.links() || other.scope != c.scope) {
				sp.planMeeting(c, other, trial{atoms: union(c.atoms, other.atoms)})
			}
		}
	}
}

// compounds lists the conjunctions in e that have no modality and few atoms.
func (sp *speculation) compounds(e *logic.Expr) (found []*logic.Expr) {
	for part := range logic.Subexprs(e) {
		sp.work += nodeWork
		if n := len(sp.atomsIn[part]); part.Op() == logic.OpAnd && !part.Has(logic.Modal) && n > 1 && n <= maxSeedAtoms {
			found = append(found, part)
		}
	}
	return found
}

// conditions lists the compounds of e, and the negations of those and of its atoms.
func (sp *speculation) conditions(e *logic.Expr) []*logic.Expr {
	found := sp.compounds(e)
	for _, part := range slices.Concat(sp.atoms(e), found) {
		found = append(found, logic.Not(part))
	}
	return found
}

// guessAlongLinks plans to replace the cut's value by what each of its links offers.
func (sp *speculation) guessAlongLinks(c cut, tier, radius int, offers func(link *logic.Expr) []*logic.Expr) {
	present := sp.atoms(c.value)
	for i, a := range present {
		for _, link := range sp.byAtom[a] {
			if !link.links() || !c.scope.within(link.scope) || overlap(link.atoms, present[:i]) {
				continue
			}
			t := trial{union(c.atoms, link.atoms), radius, tier}
			if len(sp.byAtom[a]) > crowded && !link.modal() {
				t.tier += 2
			}
			for _, value := range offers(link.formula) {
				if !overlap(sp.atoms(value), present) {
					sp.plan(guess{c, c.template, value, t})
				}
			}
		}
	}
}

// guessFar plans to pass over an atom of which the seed does not hold.
func (sp *speculation) guessFar(c cut, tier int) {
	atoms := sp.nearby(sp.nearby(c.atoms, c.scope), c.scope)
	for _, value := range atoms {
		sp.plan(guess{c, c.template, value, trial{atoms: atoms, tier: tier}})
	}
}

// weaker returns an outermost part of a formula that begins as the whole does, as "twice" is of "three times", or nil.
func weaker(e *logic.Expr) *logic.Expr {
	if e.Op() == logic.OpNot {
		if part := weaker(e.Arg(0)); part != nil {
			return logic.Not(part)
		}
		return nil
	}
	var last *logic.Expr
	for part := range logic.Subexprs(e) {
		if part != e && part.Op() == e.Op() && part.Closed() {
			last = part
		}
	}
	return last
}

func (sp *speculation) plan(g guess) {
	if g.tier <= lastTier {
		sp.later(g.from.seed, g.tier, func() { sp.try(g) })
	}
}

// try goes on from a guess if it can prove it, and else plans to try harder or for less.
func (sp *speculation) try(g guess) {
	before, c := sp.work, g.from
	formula := sp.substitute(g.template, c.seed.part, g.value)
	if sp.known[placed{formula, c.scope}] {
		return
	}
	proved, ended := sp.entail([]*fact{c.fact}, c.scope, formula, g.trial)
	lone := c.seed.others == 0
	switch {
	case !ended:
		g.tier++
		sp.plan(g)
	case proved == nil && lone && g.radius == 0 && g.tier == 0:
		if g.template, g.tier = weaker(g.template), 2; g.template != nil {
			sp.plan(g)
		}
	case proved != nil && slices.Contains(proved.from, c.fact):
		if lone {
			sp.work = before + (sp.work-before)/provedDiscount
		}
		sp.isNew(formula, c.scope)
		sp.goOn(cut{proved, c.seed, g.template, g.value})
		if a := sp.atoms(g.value)[0]; lone && len(sp.cuts[a]) < maxCutsPerAtom {
			sp.cuts[a] = append(sp.cuts[a], proved)
		}
	}
}

// planMeeting plans to refute a cut together with another fact, or by itself.
func (sp *speculation) planMeeting(c cut, other *fact, t trial) {
	in := c.scope
	if other.scope.within(in) {
		in = other.scope
	}
	if !in.within(other.scope) || t.tier > lastTier {
		return
	}
	sp.later(c.seed, t.tier, func() {
		if _, ended := sp.entail(slices.Compact([]*fact{c.fact, other}), in, logic.Never, t); !ended {
			t.tier++
			sp.planMeeting(c, other, t)
		}
	})
}

// entail tries to prove a conclusion from some premises and the given facts around. If they contradict
// each other it tells the search instead. ended is false if a greater budget could help.
func (sp *speculation) entail(premises []*fact, in *scope, conclusion *logic.Expr, t trial) (proved *fact, ended bool) {
	if !in.open() {
		return nil, true
	}
	for range t.radius {
		t.atoms = sp.nearby(t.atoms, in)
	}
	premises = sp.over(t.atoms, in, premises)
	var formulas []*logic.Expr
	for _, f := range premises {
		formulas = append(formulas, f.formula)
	}
	formulas = append(formulas, logic.Not(conclusion))
	lemma := sp.refute(formulas, clashing(t.atoms), firstBudget*tierWeight(t.tier))
	if lemma.proof == nil {
		return nil, lemma.budget == math.MaxInt
	}
	var denied []*logic.Expr
	proved = &fact{formula: conclusion, atoms: sp.atoms(conclusion), scope: in}
	for _, i := range lemma.core {
		denied = append(denied, formulas[i])
		if i < len(premises) {
			proved.from = append(proved.from, premises[i])
		}
	}
	proved.derive = func() sat.ID { return sp.instantiate(lemma, denied...) }
	if len(proved.from) < len(denied) && conclusion != logic.Never {
		return proved, true
	}
	sp.solver.Add(sp.refutation(proved.from, proved.derive()))
	in.refuted, sp.learnt = true, true
	return nil, true
}

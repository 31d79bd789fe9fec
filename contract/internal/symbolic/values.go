package symbolic

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

// maxEntangled bounds the atoms about the same chosen values of which every subset is considered.
const maxEntangled = 10

// An entanglement is some atoms, with their signs, and the values in them that a step chooses.
type entanglement struct {
	atoms []reach.Lit
	terms []*logic.Expr
}

// relate adds the rules that atoms about the same chosen values obey: which
// of them no values make true together, and in which states.
func (k *Clashes) relate(atoms []reach.Lit) {
	for _, group := range k.entangle(atoms) {
		switch {
		case len(group.terms) == 1 && k.menu.atoms[group.atoms[0].Wire()] == group.terms[0] && len(group.atoms) <= 2 &&
			group.atoms[0].Wire() == group.atoms[len(group.atoms)-1].Wire():
			// A fact alone is free.
		case k.onlyDifferences(group):
		case !k.relateBounds(group):
			k.relateSubsets(group)
		}
	}
}

// chosenTerms lists what the step chooses in an atom: open values, and variables after it.
func (k *Clashes) chosenTerms(atom *logic.Expr) (terms []*logic.Expr) {
	for e := range logic.Subexprs(atom) {
		if e.Op() != logic.OpRef || e.Symbol().Kind != logic.Variable && !k.menu.chosen[e.Symbol()] {
			continue
		}
		if k.kept[e.Symbol()] {
			k.Doubt = fmt.Errorf("%w: a norm depends on what the step makes of %s, which the contract keeps",
				ErrBeyond, e.Symbol().Name)
		}
		if !e.Closed() || slices.ContainsFunc(e.Args(), func(arg *logic.Expr) bool { return len(k.chosenTerms(arg)) > 0 }) {
			giveUp("a norm's `where` reads %s after the step, for an argument that the step chooses; write old(…)", e.Symbol().Name)
		}
		terms = append(terms, e)
	}
	return terms
}

// entangle groups the atoms that some rule still wants, by the chosen values that they share.
func (k *Clashes) entangle(atoms []reach.Lit) (groups []*entanglement) {
	groupOf, applied := map[*logic.Expr]*entanglement{}, map[*logic.Symbol]*logic.Expr{}
	for _, atom := range atoms {
		group := &entanglement{atoms: slices.DeleteFunc([]reach.Lit{atom, atom.Not()}, func(l reach.Lit) bool { return k.rules.count[l] == 0 })}
		if len(group.atoms) == 0 {
			continue
		}
		for _, term := range k.chosenTerms(k.menu.atoms[atom]) {
			if other := applied[term.Symbol()]; other != nil && other != term && !(reach.Ground(other) && reach.Ground(term)) {
				giveUp("the `where` of some norms read %s after the step, for arguments that may be the same; write old(…)",
					term.Symbol().Name)
			}
			applied[term.Symbol()] = term
			switch other := groupOf[term]; other {
			case group:
			case nil:
				group.terms = append(group.terms, term)
				groupOf[term] = group
			default:
				other.atoms = append(other.atoms, group.atoms...)
				other.terms = append(other.terms, group.terms...)
				for _, moved := range group.terms {
					groupOf[moved] = other
				}
				group.atoms, group = nil, other
			}
		}
		if !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return slices.DeleteFunc(groups, func(g *entanglement) bool { return len(g.atoms) == 0 })
}

// sides returns the side of a comparison that is not the term, and whether the
// term is on the left. It returns nil unless the term stands alone on one side only.
func (k *Clashes) sides(atom reach.Lit, op logic.Op, term *logic.Expr) (other *logic.Expr, left bool) {
	e := k.menu.atoms[atom.Wire()]
	if i := slices.Index(e.Args(), term); e.Op() == op && i >= 0 && len(k.chosenTerms(e.Arg(1-i))) == 0 {
		return e.Arg(1 - i), i == 0
	}
	return nil, false
}

// onlyDifferences reports whether one value is only to differ from others, which it always can.
func (k *Clashes) onlyDifferences(group *entanglement) bool {
	return len(group.terms) == 1 && group.terms[0].Sort().Kind != logic.Enumerated && !slices.ContainsFunc(group.atoms, func(l reach.Lit) bool {
		other, _ := k.sides(l, logic.OpEqual, group.terms[0])
		return other == nil || !l.Negated()
	})
}

// relateBounds relates atoms that are all bounds on one real number, such as
// the time. Those can hold together if each lower one can with each upper one.
func (k *Clashes) relateBounds(group *entanglement) bool {
	if len(group.terms) != 1 || group.terms[0].Sort() != logic.Real {
		return false
	}
	type bound struct {
		atom reach.Lit
		at   *logic.Expr
	}
	var lower, upper []bound
	for _, l := range group.atoms {
		switch at, left := k.sides(l, logic.OpLess, group.terms[0]); {
		case at == nil:
			return false
		case left != l.Negated():
			upper = append(upper, bound{l, at})
		default:
			lower = append(lower, bound{l, at})
		}
	}
	for _, low := range lower {
		for _, high := range upper {
			crossed := logic.Not(logic.New(logic.OpLess, low.at, high.at))
			if low.atom.Negated() && high.atom.Negated() { // neither is strict
				crossed = logic.New(logic.OpLess, high.at, low.at)
			}
			k.rules.add([]reach.Lit{low.atom.Not(), high.atom.Not()}, noOffer, Way{Holds: k.Then(crossed), data: true})
		}
	}
	return true
}

// relateSubsets asks Z3 about each subset of the atoms that may have no values.
func (k *Clashes) relateSubsets(group *entanglement) {
	formula := func(subset uint) *logic.Expr {
		all := logic.True
		for i, l := range group.atoms {
			if subset>>min(i, bits.UintSize-1)&1 == 1 {
				if e := k.menu.atoms[l.Wire()]; l.Negated() {
					all = logic.And(all, logic.Not(e))
				} else {
					all = logic.And(all, e)
				}
			}
		}
		var variables []*logic.Symbol
		for _, term := range group.terms {
			x := &logic.Symbol{Name: term.Symbol().Name, Kind: logic.Witness, Sort: term.Sort()}
			variables, all = append(variables, x), contract.Replace(all, term, logic.Ref(x))
		}
		return k.Simplify(exists(variables, all))
	}
	never := func(e *logic.Expr) bool {
		return e != logic.True && must(k.z3.Contradictory(k.rules.ctx, []*logic.Expr{e}))
	}
	copies := map[copyOf]bool{}
	for _, l := range group.atoms {
		for _, symbol := range logic.Symbols(k.menu.atoms[l.Wire()]) {
			if index, is := k.copyOf[symbol]; is {
				copies[copyOf{index: index}] = true
			}
		}
	}
	if len(copies) > 1 {
		k.Doubt = fmt.Errorf("%w: any number of instances may restrict one value that a step chooses", ErrBeyond)
	}
	if never(logic.Not(formula(^uint(0)))) {
		return
	}
	if len(group.atoms) > maxEntangled {
		giveUp("more than %d conditions restrict the value %s of one step", maxEntangled, notation.String(group.terms[0]))
	}
	var hopeless []uint
	for subset := uint(1); subset < 1<<len(group.atoms); subset++ {
		var rule []reach.Lit
		for i, l := range group.atoms {
			if subset>>i&1 == 1 {
				rule = append(rule, l.Not())
			}
		}
		if slices.ContainsFunc(hopeless, func(part uint) bool { return part&subset == part }) {
			continue
		}
		if possible := formula(subset); never(possible) {
			hopeless = append(hopeless, subset)
			k.rules.add(rule, noOffer, Way{})
		} else if !never(logic.Not(possible)) {
			k.rules.add(rule, noOffer, Way{Holds: k.Then(possible).Not(), data: true})
		}
	}
}

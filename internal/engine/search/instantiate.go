package search

import (
	"fmt"
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// quantifiers is what the search remembers about quantifiers over modal formulas.
type quantifiers struct {
	effort  int  // more of it allows later generations of terms, and more witnesses
	limited bool // more effort might have found more

	// A term of the goal is of generation 0, and one that an instance or a
	// witness brings is of the generation after the terms that it came from.
	generations map[*logic.Expr]int
	instances   map[instance]sat.Lit
	narrowings  map[sat.Lit]sat.Lit
	valued      map[sat.Lit]bool // the literals of hasValue
	anyValue    map[*logic.Sort]*logic.Expr
	pools       pools
}

type instance struct {
	all  sat.Lit
	term *logic.Expr
}

func newQuantifiers() quantifiers {
	return quantifiers{
		generations: map[*logic.Expr]int{}, instances: map[instance]sat.Lit{}, narrowings: map[sat.Lit]sat.Lit{},
		valued: map[sat.Lit]bool{}, anyValue: map[*logic.Sort]*logic.Expr{},
		pools: pools{of: map[sat.Lit]*pool{}, ages: map[*logic.Symbol]int{}},
	}
}

func isTerm(e *logic.Expr) bool { return e.Sort() != logic.Bool && e.Sort() != logic.Action }

func (q *quantifiers) generation(e *logic.Expr) (latest int) {
	for part := range logic.Subexprs(e) {
		latest = max(latest, q.generations[part])
	}
	return latest
}

// date gives the new terms of a formula their generation.
func (q *quantifiers) date(formula *logic.Expr, generation int) {
	for e := range logic.Subexprs(formula) {
		if _, known := q.generations[e]; !known && isTerm(e) && e.Closed() {
			q.generations[e] = generation
		}
	}
}

// outOfTerms names the first universal formula that the search had to instantiate.
func (d *data) outOfTerms(reason error) error {
	first := slices.Min(slices.Collect(maps.Keys(d.narrowings)))
	return fmt.Errorf("%w; a script can go on with `instantiate` or `invariant`\nopen: %.400s ⊢", reason,
		notation.PrintCore((&logic.Semantics{UsesOk: true}), d.nodes[first].expr))
}

// instantiate adds the instances that the state's universal formulas call for.
func (d *data) instantiate(needed []sat.Lit, extra *extras) (added bool) {
	for _, l := range needed {
		if d.nodes[l].kind != universal {
			continue
		}
		if narrow := d.narrowed(l); narrow != l {
			added = extra.also(l, narrow) || added
			continue
		}
		for _, term := range d.candidates(d.nodes[l].expr, needed) {
			if !term.Rigid() {
				term = d.present(d.hasValue(term))
			}
			if term != nil {
				added = extra.also(l, d.instance(l, term)) || added
			}
		}
	}
	return added
}

func (d *data) instance(l sat.Lit, term *logic.Expr) sat.Lit {
	key := instance{l, term}
	if _, known := d.instances[key]; !known {
		all := d.nodes[l].expr
		body := core(logic.Open(all, term))
		d.date(body, max(d.generation(term), d.generation(all))+1)
		d.instances[key] = d.add(body)
		d.solver.Add(d.with(d.derive(sequent.ForallLeft, these(all), these(body)), all, term))
	}
	return d.instances[key]
}

// candidates returns the terms worth trying for a quantifier, among the formulas that a state needs.
func (d *data) candidates(all *logic.Expr, needed []sat.Lit) []*logic.Expr {
	sort := all.Head().Sort
	terms, guarded := d.guardedBy(all, needed)
	switch cases, bounded := values.Cases(all); {
	case bounded && !guarded:
		return cases
	case sort == logic.Bool:
		return these(logic.True, logic.Never)
	case sort.Kind == logic.Enumerated:
		terms = sort.Values()
	case !guarded:
		terms = d.termsAtHand(all, needed)
	}
	var chosen []*logic.Expr
	for _, term := range terms {
		switch {
		case !sort.Accepts(term.Sort()) || slices.Contains(chosen, term):
		case d.generation(term) > 1+2*d.effort:
			d.limited = true
		default:
			chosen = append(chosen, term)
		}
	}
	return chosen
}

// A place is an argument of an action or a variable.
type place struct {
	symbol   *logic.Symbol
	position int
}

// guardedBy handles `forall x. x = t => …` and `forall x. done(a(x)) => …`, of
// which only a few instances say anything.
func (d *data) guardedBy(all *logic.Expr, needed []sat.Lit) (terms []*logic.Expr, guarded bool) {
	body, depth := all.Arg(0), 0
	for ; body.Op() == logic.OpForall; depth++ {
		body = body.Arg(0)
	}
	if body.Op() != logic.OpNot {
		return nil, false
	}
	for _, guard := range logic.Operands(logic.OpAnd, body.Arg(0)) {
		inner := depth
		for ; guard.Op() == logic.OpNot && guard.Arg(0).Op() == logic.OpForall; inner++ { // the quantifier of a _
			guard = logic.Not(guard.Arg(0).Arg(0))
		}
		x := logic.Bound(inner, all.Head().Sort)
		if i := slices.Index(guard.Args(), x); guard.Op() == logic.OpEqual && i >= 0 && guard.Arg(1-i).Closed() {
			return these(guard.Arg(1 - i)), true
		}
		for _, action := range actionsOf(guard) {
			if i := slices.Index(action.Args(), x); i >= 0 {
				return d.doneAt(place{action.Symbol(), i}, needed), true
			}
		}
	}
	return nil, false
}

func actionsOf(e *logic.Expr) []*logic.Expr {
	if e.Op() == logic.OpContains || e.Op() == logic.OpExactly {
		return e.Args()
	}
	return nil
}

// doneAt returns the arguments at one place of the actions that the state's step must hold.
func (d *data) doneAt(at place, needed []sat.Lit) (terms []*logic.Expr) {
	for _, l := range needed {
		for _, action := range actionsOf(d.nodes[l].expr) {
			if !d.nodes[l].negated && action.Symbol() == at.symbol {
				old, _ := logic.Old(action.Arg(at.position)) // an argument is Present
				terms = append(terms, old)
			}
		}
	}
	return terms
}

// termsAtHand returns the terms that fit where the quantifier's variable stands
// elsewhere, or are compared with it, then the witnesses, and as a last resort any value.
func (d *data) termsAtHand(all *logic.Expr, needed []sat.Lit) (terms []*logic.Expr) {
	sort := all.Head().Sort
	x := logic.Ref(&logic.Symbol{Kind: logic.Witness, Sort: sort})
	patterns := map[place][]*logic.Expr{}
	for e := range logic.Subexprs(logic.Open(all, x)) {
		for i, arg := range e.Args() {
			switch {
			case e.Symbol() != nil && arg.Mentions(x.Symbol()):
				at := place{e.Symbol(), i}
				patterns[at] = append(patterns[at], arg)
			case arg != x:
			case (e.Op() == logic.OpEqual || e.Op() == logic.OpLess) && e.Arg(1-i).Closed() && !e.Arg(1-i).Mentions(x.Symbol()):
				terms = append(terms, e.Arg(1-i))
			}
		}
	}
	for e := range logic.Subexprs(d.formulas(needed)...) {
		for i, arg := range e.Args() {
			for _, pattern := range patterns[place{e.Symbol(), i}] {
				if term := solve(x.Symbol(), pattern, arg); term != nil {
					terms = append(terms, term)
				}
			}
		}
		// Further afield: whatever has the sort. A goal's own witnesses always count.
		if isTerm(e) && e.Closed() && (d.effort > 0 || e.Op() == logic.OpRef && e.Symbol().Kind == logic.Witness) {
			terms = append(terms, e)
		}
	}
	d.limited = d.limited || d.effort == 0
	if slices.ContainsFunc(terms, func(t *logic.Expr) bool { return sort.Accepts(t.Sort()) }) {
		return terms
	}
	if d.anyValue[sort] == nil {
		d.anyValue[sort] = logic.Ref(&logic.Symbol{Name: "some", Kind: logic.Witness, Sort: sort})
	}
	return these(d.anyValue[sort])
}

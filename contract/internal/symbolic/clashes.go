package symbolic

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/logic"
)

// Clashes are the conditions on a state under which the norms in force leave no
// step, or none that matches a given one. Whether a run leads there is not asked.
type Clashes struct {
	*Contract
	// Width is the largest number of instances of one clause, with different witnesses, that a clash needs.
	Width int
	// Doubt, if not nil, says why there may be clashes besides these.
	Doubt error

	menu     *menu
	rules    *eliminator
	demands  []demand
	offers   map[*logic.Expr]int
	isChoice map[reach.Lit]bool
	choices  []reach.Lit // but for the atoms of the menu
	chooses  map[reach.Lit]bool
	names    map[reach.Lit]reach.Lit // the choice that stands for a conjunction

	heeded map[normKey]reach.Lit
	norms  map[reach.Lit][]*Instance
}

// A demand is a condition on the step, which holds in some states.
type demand struct {
	when    Way
	offer   int
	formula *logic.Expr
	circuit reach.Lit
}

// A normKey is one norm as its author sees it, however many nodes and instances it has.
type normKey struct {
	clause *contract.Clause
	norm   *logic.Expr
	timed  bool
}

// Clashes works out the clashes of the contract, also with each of the steps given.
func (c *Contract) Clashes(ctx context.Context, offers []*logic.Expr) (k *Clashes, err error) {
	defer catch(&err)
	k = c.newClashes(ctx, false)
	k.solve(offers, nil)
	return k, nil
}

func (c *Contract) newClashes(ctx context.Context, frozen bool) *Clashes {
	return &Clashes{Contract: c, menu: c.newMenu(frozen), rules: newEliminator(ctx, c.System), offers: map[*logic.Expr]int{},
		isChoice: map[reach.Lit]bool{}, chooses: map[reach.Lit]bool{}, names: map[reach.Lit]reach.Lit{},
		heeded: map[normKey]reach.Lit{}, norms: map[reach.Lit][]*Instance{}}
}

// Heeded returns the input that lets the norm of an instance take part in a
// clash. A least set of true ones names the norms that are to blame.
func (k *Clashes) Heeded(i *Instance) reach.Lit {
	if k.menu.frozen {
		return reach.True
	}
	key := normKey{i.Clause, i.Norm, i.Deadlines != nil}
	l, known := k.heeded[key]
	if !known {
		l = k.Input()
		k.heeded[key] = l
	}
	if !slices.Contains(k.norms[l], i) {
		k.norms[l] = append(k.norms[l], i)
	}
	return l
}

// HeededBy returns the instances whose [Clashes.Heeded] is the input, if any.
func (k *Clashes) HeededBy(input reach.Lit) []*Instance { return k.norms[input] }

// Stuck returns the ways in which a state has no compliant step.
func (k *Clashes) Stuck() []Way { return k.rules.impossible[noOffer] }

// Blocked returns the further ways in which no compliant step matches an offer.
func (k *Clashes) Blocked(offer *logic.Expr) []Way { return k.rules.impossible[k.offers[offer]] }

// solve takes the demands apart. The extras are actions that a step might hold, though no norm asks for them.
func (k *Clashes) solve(offers, extras []*logic.Expr) {
	k.gather(offers)
	for i := range k.demands {
		k.demands[i].formula = k.menu.ask(k.demands[i].formula, true)
	}
	for _, extra := range extras {
		k.menu.ask(extra, true)
	}
	for i := range k.demands {
		k.demands[i].circuit = k.menu.ground(k.demands[i].formula, true)
	}
	var atoms []reach.Lit
	for _, l := range k.menu.choices {
		k.isChoice[l] = true
		if k.menu.atoms[l] != nil {
			atoms = append(atoms, l)
		} else {
			k.choices = append(k.choices, l)
		}
	}
	slices.Sort(atoms)
	slices.Sort(k.choices)
	for _, d := range k.demands {
		k.rules.effort += effortPerRule
		k.require(d.circuit, nil, d.offer, d.when)
	}
	k.rules.removeAll(k.choices, !k.menu.frozen)
	k.relate(atoms)
	k.rules.removeAll(atoms, false)
	if k.rules.incomplete {
		k.Doubt = fmt.Errorf("%w: the choices of too many norms depend on each other", ErrBeyond)
	}
	for _, ways := range k.rules.impossible {
		for _, w := range ways {
			k.Widen(w, nil)
		}
	}
}

// Widen makes Width allow for a way, together with the instance that makes the offer.
func (k *Clashes) Widen(w Way, offering *Instance) {
	k.Width = max(k.Width, width(union(w.copies, copiesOf(offering))))
}

// Enough reports whether more instances of each clause would add no clash. It is
// not enough that no clash needs them all: two instances may share out two
// choices and leave none for a third. So nothing that was derived may rest on
// them all, and no demand may speak of more actions at once than there are instances to ask for them.
func (k *Clashes) Enough() bool {
	copies := k.tracking.Copies
	return max(k.Width, k.rules.coupled) < copies &&
		!slices.ContainsFunc(k.demands, func(d demand) bool { return arity(d.formula, true) > copies })
}

// arity bounds how many actions with unnamed arguments a step needs in order to give a formula the value that is not wanted.
func arity(e *logic.Expr, wanted bool) (n int) {
	if !e.Has(logic.ReadsStep) {
		return 0
	}
	for _, arg := range e.Args() {
		switch op := e.Op(); {
		case op == logic.OpContains && !wanted && !arg.Closed():
			n++
		case op == logic.OpContains:
		case op == logic.OpAnd && !wanted:
			n += arity(arg, wanted)
		default:
			n = max(n, arity(arg, wanted != (op == logic.OpNot)))
		}
	}
	return n
}

func copiesOf(i *Instance) []copyOf {
	if i == nil || i.Copy == NoCopy {
		return nil
	}
	return []copyOf{{i.Clause, i.Copy}}
}

func (k *Clashes) gather(offers []*logic.Expr) {
	for _, i := range k.Instances {
		switch {
		case i.Breach == logic.Never:
		case i.Lapses() && !slices.ContainsFunc(i.Overridden, func(o contract.Override) bool { return o.By.Lapses() }):
			k.gatherLapsing(i)
		default:
			when := Way{k.And(i.judged, k.Heeded(i)), i.Copy != NoCopy, copiesOf(i)}
			k.demands = append(k.demands, demand{when: when, formula: logic.Not(i.Breach)})
		}
		if i.Paused != nil && i.Paused.Violation != logic.Never {
			k.gatherPaused(i)
		}
	}
	for _, offer := range offers {
		if k.offers[offer] == noOffer {
			k.offers[offer] = len(k.offers) + 1
			k.demands = append(k.demands, demand{offer: k.offers[offer], formula: k.Simplify(offer)})
		}
	}
	// An assumption matters if it is about the step, or about a variable that the demands read after it.
	var formulas []*logic.Expr
	for _, d := range k.demands {
		formulas = append(formulas, d.formula)
	}
	read := map[*logic.Symbol]bool{}
	note := func(formulas ...*logic.Expr) {
		for e := range logic.Subexprs(formulas...) {
			if e.Op() == logic.OpRef && e.Symbol().Kind == logic.Variable {
				read[e.Symbol()] = true
			}
		}
	}
	note(formulas...)
	for left, before := slices.Clone(k.laws), -1; len(left) != before; {
		before = len(left)
		left = slices.DeleteFunc(left, func(l law) bool {
			isKept := func(s *logic.Symbol) bool { return k.kept[s] }
			switch {
			case l.Kind == logic.Evolution && l.core.MentionsFunc(isKept):
				return true
			case l.core.MentionsFunc(isKept) && !l.core.Has(logic.ReadsStep):
				k.Doubt = errors.New("an `assume` about a kept variable may rule out a step that is obliged; state it as a prohibition")
				return true
			case !l.core.Has(logic.ReadsStep) && !k.menu.frozen &&
				!l.core.MentionsFunc(func(s *logic.Symbol) bool { return read[s] }):
				return false
			}
			note(l.core)
			k.demands = append(k.demands, demand{formula: l.core})
			return true
		})
	}
}

// gatherLapsing asks more than a norm does, since the exact demand would tie together all the instances that suspend it:
// a prohibition comes back when any one period is over, and a duty lets none run out. A clash that rests on this is not confirmed.
func (k *Clashes) gatherLapsing(i *Instance) {
	breach := k.Simplify(i.unexcused())
	add := func(when reach.Lit, barred *logic.Expr, others []copyOf) {
		copies := union(copiesOf(i), others)
		k.demands = append(k.demands, demand{when: Way{k.And(when, k.Heeded(i)), len(copies) > 0, copies}, formula: logic.Not(barred)})
	}
	add(i.InForce, breach, nil)
	if i.Kind != contract.Prohibition {
		breach = logic.True
	}
	for _, s := range i.suspensions {
		if s.end == s.held {
			add(k.And(i.Active, s.when), k.Simplify(logic.And(s.step, breach)), s.copies)
		}
	}
}

// gatherPaused adds the fresh deadline of a suspended duty, which the override that ends last sets.
func (k *Clashes) gatherPaused(i *Instance) {
	for _, s := range i.suspensions {
		if s.end != s.held {
			continue
		}
		last := k.And(i.Active, s.when, k.Heeded(i))
		for _, other := range i.suspensions {
			if other.end != nil {
				last = k.And(last, k.And(other.when, k.Then(logic.New(logic.OpLess, s.end, other.end))).Not())
			} else if k.Kind(other.when) != reach.Input {
				last = k.And(last, other.when.Not())
			}
		}
		late := substitute(logic.Substitution{contract.Held: s.end}, i.Apply(i.Paused.Breach()))
		k.demands = append(k.demands, demand{when: Way{last, true, copiesOf(i)}, formula: k.Simplify(logic.Not(late))})
	}
}

// hasChoice reports whether a circuit depends on the step.
func (k *Clashes) hasChoice(l reach.Lit) bool {
	l = l.Wire()
	if k.Kind(l) != reach.Gate {
		return k.isChoice[l]
	}
	has, known := k.chooses[l]
	if !known {
		a, b := k.Operands(l)
		has = k.hasChoice(a) || k.hasChoice(b)
		k.chooses[l] = has
	}
	return has
}

// require adds the rules that say: when the way holds, so does the circuit or one of the other choices.
func (k *Clashes) require(circuit reach.Lit, others []reach.Lit, offer int, when Way) {
	if k.Kind(circuit) == reach.Gate && !circuit.Negated() && k.hasChoice(circuit) {
		a, b := k.Operands(circuit)
		k.require(a, others, offer, when)
		k.require(b, others, offer, when)
		return
	}
	choices := slices.Clone(others)
	var conjunctions []reach.Lit
	var split func(l reach.Lit)
	split = func(l reach.Lit) {
		switch {
		case !k.hasChoice(l):
			when.Holds, when.data = k.And(when.Holds, l.Not()), when.data || l.Wire() != reach.True
		case k.Kind(l) != reach.Gate:
			choices = append(choices, l)
		case l.Negated():
			a, b := k.Operands(l)
			split(a.Not())
			split(b.Not())
		default:
			conjunctions = append(conjunctions, l)
		}
	}
	split(circuit)
	if len(conjunctions) == 0 {
		k.rules.add(choices, offer, when)
		return
	}
	for _, conjunction := range conjunctions[1:] {
		choices = append(choices, k.name(conjunction))
	}
	k.require(conjunctions[0], choices, offer, when)
}

// name returns a choice that implies a conjunction, so that it need not be multiplied out.
func (k *Clashes) name(conjunction reach.Lit) reach.Lit {
	l, known := k.names[conjunction]
	if !known {
		l = k.Input()
		k.names[conjunction] = l
		k.isChoice[l] = true
		k.choices = append(k.choices, l)
		k.require(conjunction, []reach.Lit{l.Not()}, noOffer, Way{})
	}
	return l
}

// Certify checks, apart from the resolution that found the clashes, that there
// are no others: it builds the step to take in each state, and has SAT confirm
// that this step meets every demand, and any one offer, unless a clash holds.
func (k *Clashes) Certify(ctx context.Context) error {
	wanted := make([]reach.Lit, len(k.offers)+1)
	premises := []reach.Lit{anyOf(k.System, k.Stuck()).Not()}
	for offer := 1; offer < len(wanted); offer++ {
		wanted[offer] = k.Input()
		premises = append(premises, k.Implies(wanted[offer], anyOf(k.System, k.rules.impossible[offer]).Not()))
	}
	least := &strategy{k.rules, func(offer int) reach.Lit { return wanted[offer] },
		func(_, compelled, _ reach.Lit) reach.Lit { return compelled }, map[reach.Lit]reach.Lit{}}
	step := k.Rewriter(func(leaf reach.Lit) reach.Lit {
		if k.isChoice[leaf] {
			return least.value(leaf)
		}
		return leaf
	})
	var failures []reach.Lit
	for _, d := range k.demands {
		failures = append(failures, k.And(wanted[d.offer], d.when.Holds, step(d.circuit).Not()))
	}
	holds, err := k.Contradicts(ctx, k.And(append(premises, k.AtMostOne(wanted[1:]))...), failures)
	if err == nil && !holds {
		err = errors.New("internal error: a step that was to comply does not; please report this")
	}
	return err
}

package search

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// values asks Z3 for values for all the states at once. Each state is
// consistent alone, but they share the constants and read each other's
// variables. If there are none it returns nil, and whether it has found a new
// predicate that keeps the search from building the same states again. Unless the
// values are wanted, a model is left empty.
func (d *data) values(root *state, wanted bool) (m *model.Structure, refined bool) {
	states, next := reachable(root)
	query := make([]smt.State, len(states))
	for i, st := range states {
		for _, l := range st.atoms {
			if d.firstOrder(l) && (!d.carried[l] || d.nodes[l].expr.Rigid()) {
				query[i].Formulas = append(query[i].Formulas, d.nodes[l].formula())
			}
		}
		for _, j := range next[i] {
			query[j].Predecessors = append(query[j].Predecessors, i)
		}
	}
	if !wanted && !d.linked(query) {
		return new(model.Structure), false
	}
	solve := d.z3.Solve
	if !wanted {
		solve = d.z3.CheckStates
	}
	solution, err := solve(d.ctx, query)
	if err != nil {
		d.tolerate(err)
		return nil, false
	}
	if solution.Unsat {
		return nil, d.refine(states, query, solution.Core) || d.unroll(states, query, solution.Core)
	}
	if !wanted {
		return new(model.Structure), false
	}
	m = &model.Structure{Constants: solution.Constants, Before: solution.States[0].Before, Domain: solution.Elements}
	for i, st := range solution.States {
		m.States = append(m.States, model.State{Done: st.Done, Other: st.Other, Values: st.Values, Next: next[i]})
	}
	return m, false
}

// withoutWitnesses returns m without the constants that the search made up.
func (d *data) withoutWitnesses(m *model.Structure) *model.Structure {
	plain := *m
	plain.Constants = slices.DeleteFunc(slices.Clone(m.Constants), func(constant logic.Assignment) bool {
		s := constant.Target.Symbol()
		return d.pools.ages[s] > 0 || d.anyValue[s.Sort] == constant.Target
	})
	return &plain
}

// linked reports whether states that are each consistent can contradict each other.
func (d *data) linked(query []smt.State) bool {
	return len(d.past) > 0 || len(query) > 1 && slices.ContainsFunc(query, func(st smt.State) bool {
		return slices.ContainsFunc(logic.Symbols(st.Formulas...), func(s *logic.Symbol) bool {
			return s.Kind == logic.Constant && s.Calendar == nil || s.Kind == logic.Witness
		})
	})
}

// refine makes a predicate of what each state in the core asks of the state
// before it and of the constants. From now on each state decides these and
// carries them to its successors, so the clash shows within one state.
func (d *data) refine(states []*state, query []smt.State, clash []smt.Place) (refined bool) {
	blamed := make([][]*logic.Expr, len(states))
	for _, at := range clash {
		blamed[at.State] = append(blamed[at.State], query[at.State].Formulas[at.Formula])
	}
	for i, formulas := range blamed {
		if len(formulas) == 0 || len(query[i].Predecessors) == 0 {
			continue
		}
		predicate := d.precondition(formulas, d.known[states[query[i].Predecessors[0]]])
		if len(logic.Symbols(predicate)) == 0 {
			continue
		}
		refined = d.addPredicate(predicate) || refined
	}
	return refined
}

// addPredicate reports whether the predicate is new. A state makes it true if it can.
func (d *data) addPredicate(predicate *logic.Expr) bool {
	l := d.add(predicate)
	if slices.Contains(d.predicates, l) || slices.Contains(d.predicates, l.Not()) {
		return false
	}
	d.add(logic.Not(predicate))
	d.predicates = append(d.predicates, l)
	return true
}

// maxPinned bounds the predicates of unroll, since a counter without an end would yield them for ever.
const maxPinned = 24

// unroll opens a loop whose variables cannot come back to their values. It takes
// the values on the way into the loop, and makes a predicate of each, so that
// states which differ only in them are told apart.
func (d *data) unroll(states []*state, query []smt.State, clash []smt.Place) (refined bool) {
	tree := slices.Clone(query)
	for i := range tree {
		tree[i].Predecessors = tree[i].Predecessors[:min(i, 1)] // the first comes before it
	}
	solution, err := d.z3.Solve(d.ctx, tree)
	if err != nil {
		d.tolerate(err)
		return false
	}
	if solution.Unsat {
		return d.refine(states, tree, solution.Core)
	}
	for _, at := range clash {
		for _, before := range query[at.State].Predecessors {
			for _, v := range solution.States[before].Values {
				if d.past[v.Target.Symbol()] && d.pinned < maxPinned &&
					d.addPredicate(core(logic.New(logic.OpNotEqual, v.Target, v.Value))) {
					d.pinned, refined = d.pinned+1, true
				}
			}
		}
	}
	return refined
}

// decidePredicates has the state decide each predicate whose witnesses it knows.
func (d *data) decidePredicates(needed []sat.Lit, extra *extras) (added bool) {
	known := d.witnessesOf(needed)
	for _, l := range d.predicates {
		if d.speaksOnlyOf(d.nodes[l].expr, known) && !slices.Contains(extra.cases, l) {
			extra.cases = append(extra.cases, l)
			added = true
		}
	}
	return added
}

// precondition says of a state, which knows these witnesses, that it can have a
// successor in which the formulas hold. It need not be exact, since the search
// only splits cases on it.
func (d *data) precondition(formulas []*logic.Expr, known symbolSet) *logic.Expr {
	p := projection{values: map[*logic.Expr]*logic.Expr{}}
	for i, e := range formulas {
		for e.Op() == logic.OpNot && e.Arg(0).Op() == logic.OpForall {
			e = logic.Not(core(logic.Open(e.Arg(0), p.hidden(e.Arg(0).Head().Sort))))
		}
		for _, conjunct := range logic.Operands(logic.OpAnd, e) {
			p.include(actionsOf(conjunct))
		}
		formulas[i] = e
	}
	all := logic.And(formulas...)
	own := symbolSet{}
	for _, w := range d.witnessesIn(all) {
		if !known[w] {
			own[w] = true
		}
	}
	condition := core(p.back(all))
	for _, s := range append(p.symbols, d.oldestFirst(own)...) {
		condition = exists(s, condition)
	}
	return condition
}

// A projection restates a formula about a state for the state before it.
type projection struct {
	step    []*logic.Expr // the actions that the step holds, and it is taken to hold no others
	values  map[*logic.Expr]*logic.Expr
	symbols []*logic.Symbol // for what only the later state can see
}

func newWitnessSymbol(sort *logic.Sort) *logic.Symbol {
	return &logic.Symbol{Name: "x", Kind: logic.Witness, Sort: sort}
}

func (p *projection) hidden(sort *logic.Sort) *logic.Expr {
	p.symbols = append(p.symbols, newWitnessSymbol(sort))
	return logic.Ref(p.symbols[len(p.symbols)-1])
}

func (p *projection) back(e *logic.Expr) *logic.Expr {
	if e.Rigid() {
		return e
	}
	if p.values[e] == nil {
		switch op := e.Op(); {
		case op == logic.OpOld:
			p.values[e] = logic.Ref(e.Symbol(), e.Map(p.back).Args()...)
		case op == logic.OpForall:
			w := newWitnessSymbol(e.Head().Sort)
			p.values[e] = logic.Not(exists(w, logic.Not(core(p.back(core(logic.Open(e, logic.Ref(w))))))))
		case op == logic.OpContains || op == logic.OpExactly:
			p.values[e] = holdsAll(p.step, e.Args())
		case op == logic.OpRef && e.Symbol().Kind != logic.Constant, op == logic.OpOk, op == logic.OpMarkO, op == logic.OpMarkF:
			p.values[e] = p.hidden(e.Sort())
		default:
			p.values[e] = e.Map(p.back)
		}
	}
	return p.values[e]
}

// include makes the step hold the actions, each as often as they do.
func (p *projection) include(actions []*logic.Expr) {
	unmatched := slices.Clone(p.step)
	for _, action := range actions {
		if i := slices.Index(unmatched, action); i >= 0 {
			unmatched = slices.Delete(unmatched, i, i+1)
		} else {
			p.step = append(p.step, action)
		}
	}
}

// maxMatched bounds the actions of a step that a projection matches in every order.
const maxMatched = 6

// holdsAll says that each of the actions is a different one of the step's. Arguments are already read in the earlier state.
func holdsAll(step, actions []*logic.Expr) *logic.Expr {
	if len(actions) == 0 {
		return logic.True
	}
	var ways []*logic.Expr
	for i, done := range step {
		if done.Symbol() != actions[0].Symbol() || slices.Contains(step[:i], done) || len(ways) == maxMatched {
			continue
		}
		way := logic.True
		if len(actions) <= maxMatched {
			way = holdsAll(slices.Concat(step[:i], step[i+1:]), actions[1:])
		}
		ways = append(ways, logic.And(way, logic.AllEqual(actions[0].Args(), done.Args())))
	}
	return logic.Or(ways...)
}

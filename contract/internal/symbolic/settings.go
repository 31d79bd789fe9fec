package symbolic

import (
	"math/big"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/logic"
)

// maxSettings bounds the values that a plan may give one variable.
const maxSettings = 9

// findSettings lists the values that a plan may give each variable that changes
// freely: those of its enum, or those at and around the numbers it is compared with.
// A variable that a norm or an update reads after its step stays as it is.
func (p *Planner) findSettings() {
	p.settings = map[*logic.Expr][]*logic.Expr{}
	var guards, demanded []*logic.Expr
	for _, cl := range p.clauses {
		for _, i := range cl.instances {
			guards = append(guards, p.Simplify(i.starts))
			for _, l := range i.links {
				guards = append(guards, l.guard)
			}
		}
	}
	for _, d := range p.demands {
		if !slices.ContainsFunc(p.laws, func(l law) bool { return l.core == d.formula && l.core.Present() }) {
			demanded = append(demanded, d.formula)
		}
	}
	for _, l := range p.laws {
		if l.Kind == logic.Evolution {
			demanded = append(demanded, l.core)
		}
	}
	fixed := slices.Collect(logic.Subexprs(demanded...))
	for e := range logic.Subexprs(guards...) {
		for side := 0; side < 2 && (e.Op() == logic.OpLess || e.Op() == logic.OpEqual); side++ {
			variable := present(e.Arg(side))
			if s := variable.Symbol(); s == nil || s.Kind != logic.Variable || len(s.Params) > 0 || s == logic.Now ||
				p.kept[s] || p.ghosts[s] || slices.Contains(fixed, variable) {
				continue
			}
			for _, value := range around(variable.Sort(), e.Arg(1-side)) {
				if known := p.settings[variable]; len(known) < maxSettings && !slices.Contains(known, value) {
					p.settings[variable] = append(known, value)
				}
			}
		}
	}
}

func around(sort *logic.Sort, bound *logic.Expr) (values []*logic.Expr) {
	switch {
	case sort.Kind == logic.Enumerated:
		return contract.Members(sort)
	case !sort.Numeric() || !bound.Rigid() || !bound.Closed() || bound.Has(logic.Witnessed) || !sort.Accepts(bound.Sort()):
		return nil
	}
	for _, offset := range []int64{-1, 1} {
		values = append(values, logic.New(logic.OpAdd, bound, logic.Number(big.NewRat(offset, 1))))
	}
	return append(values, bound)
}

// withSettings returns an atom about a planned step for each value that the plan may give its variables.
// The inputs that choose among those are made on first need.
func (p *Planner) withSettings(atom *logic.Expr, chosen map[*logic.Expr][]reach.Lit, ground func(*logic.Expr) reach.Lit) reach.Lit {
	for variable := range logic.Subexprs(atom) {
		// In the argument of an action, a variable is read before the step.
		if p.settings[variable] == nil || atom.Op() == logic.OpContains {
			continue
		}
		if atom.Has(logic.ReadsStep) {
			giveUp("the steps that would free a duty depend on a value that is left open")
		}
		for len(chosen[variable]) < len(p.settings[variable]) {
			input := p.Input()
			chosen[variable] = append(chosen[variable], input)
			p.preferred[input] = true
		}
		with := func(value *logic.Expr) reach.Lit {
			return p.withSettings(p.Simplify(contract.Replace(atom, variable, value)), chosen, ground)
		}
		result := with(past(variable))
		for i, value := range p.settings[variable] {
			result = p.Or(p.And(chosen[variable][i], with(value)), p.And(chosen[variable][i].Not(), result))
		}
		return result
	}
	return ground(atom)
}

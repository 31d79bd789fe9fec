package symbolic

import (
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/logic"
)

// An Interleaving describes the steps that hold at most one action beyond those obliged.
type Interleaving struct {
	*Contract
	obliging map[*logic.Symbol][]obligation
}

// An obligation is an instance, and some actions of one name that it asks for.
type obligation struct {
	*Instance
	contains *logic.Expr
}

// Interleaving notes what each duty asks for.
func (c *Contract) Interleaving() *Interleaving {
	v := &Interleaving{c, map[*logic.Symbol][]obligation{}}
	for _, i := range c.Instances {
		for _, contains := range c.Asks(i) {
			if name := contains.Arg(0).Symbol(); i.Kind == contract.Obligation || i.Kind == contract.Alternatives {
				v.obliging[name] = append(v.obliging[name], obligation{i, contains})
			}
		}
	}
	return v
}

// Asks returns the Contains that an instance offers, or that would meet it.
func (c *Contract) Asks(i *Instance) (asked []*logic.Expr) {
	seen := map[signed]bool{}
	var visit func(e *logic.Expr, wanted bool)
	visit = func(e *logic.Expr, wanted bool) {
		if e == nil || !e.Has(logic.ReadsStep) || seen[signed{e, wanted}] {
			return
		}
		seen[signed{e, wanted}] = true
		if e.Op() == logic.OpContains && wanted {
			asked = append(asked, e)
		}
		for _, arg := range e.Args() {
			visit(arg, wanted != (e.Op() == logic.OpNot))
		}
	}
	steps := slices.Concat(i.Offers...)
	if i.Met != nil {
		steps = append(steps, i.Met)
	}
	if i.StepsLeft > 1 {
		steps = append(steps, must(logic.Translate(logic.New(logic.OpDone, i.Norm.Arg(0)))))
	}
	for _, step := range steps {
		visit(c.Simplify(i.Apply(step)), true)
	}
	return asked
}

// Keep returns the condition on steps, for all the actions that bear on the
// roots. Which of them are obliged depends on further actions, and those on
// more: past limit state wires, if that is positive, the result is false.
//
// An instance that the machine does not follow may oblige an action too. The
// strict condition leaves those out, and the generous one assumes the most.
func (v *Interleaving) Keep(limit int, roots ...reach.Lit) (strict, generous reach.Lit, built bool) {
	for known := -1; ; {
		state, free := v.Influences(append(roots, strict)...)
		if limit > 0 && len(state) > limit {
			return strict, generous, false
		}
		if len(free) == known {
			return strict, generous, true
		}
		known = len(free)
		strict, generous = v.atMostOneExtra(free, false), v.atMostOneExtra(free, true)
	}
}

func (v *Interleaving) atMostOneExtra(free []reach.Lit, generous bool) reach.Lit {
	var names []*logic.Symbol
	atoms, withData := map[*logic.Symbol][]*logic.Expr{}, map[*logic.Symbol]bool{}
	for _, l := range free {
		if v.Kind(l) != reach.After {
			continue
		}
		for e := range logic.Subexprs(v.Atom(l)) {
			if e.Op() == logic.OpContains {
				name := e.Arg(0).Symbol()
				if atoms[name] == nil {
					names = append(names, name)
				}
				atoms[name], withData[name] = append(atoms[name], e), withData[name] || e != v.Atom(l) || !reach.Plain(e)
			}
		}
	}
	var extras []reach.Lit
	for _, name := range names {
		obliged := func(asked func(*logic.Expr) bool) reach.Lit {
			var some []reach.Lit
			for _, o := range v.obliging[name] {
				if o.Copy != NoCopy && generous {
					return reach.True
				} else if asked(o.contains) {
					some = append(some, o.InForce)
				}
			}
			return v.Or(some...)
		}
		if withData[name] { // any action of a name that is obliged counts as obliged
			free := obliged(func(*logic.Expr) bool { return true }).Not()
			extras = append(extras, v.And(free, v.Then(beyond(nil, name, 1))), v.And(free, v.Then(beyond(nil, name, 2))))
			continue
		}
		for _, atom := range atoms[name] {
			extras = append(extras, v.And(v.Then(atom), obliged(func(asked *logic.Expr) bool {
				return !reach.Plain(asked) || asked.Arg(0) == atom.Arg(0) && len(asked.Args()) >= len(atom.Args())
			}).Not()))
		}
	}
	return v.AtMostOne(extras)
}

package search

import (
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// What other things cost, in the units of [sat.Solver.Work].
const (
	nodeWork    = 20  // to look a formula up
	literalWork = 100 // to set a literal up
	stateWork   = 100 // to make a state, beside solving for it
)

var errBudget = errors.New("the attempt used up its budget")

// schemas refutes small sets of formulas, each by a search of its own. It puts
// parameters for their atoms, so that sets of one shape cost one search and one proof.
type schemas struct {
	*search
	lemmas     map[*logic.Expr]*schema // by the conjunction of the formulas
	parameters []*logic.Expr
	work       int
}

// A schema is what is known of a list of formulas over parameters.
type schema struct {
	budget int // the most that has not sufficed, or math.MaxInt if the search came to an end
	proof  sequent.Proof
	core   []int  // the positions of the formulas that the proof denies
	step   sat.ID // the proof in the log, once it is needed
}

// A match is a schema with atoms for its parameters.
type match struct {
	*schema
	atoms []*logic.Expr
}

// replace returns e with other formulas for its atoms. The memo says which, and is filled in.
func (ss *schemas) replace(e *logic.Expr, memo map[*logic.Expr]*logic.Expr, atom func(*logic.Expr) *logic.Expr) *logic.Expr {
	result := memo[e]
	switch {
	case result != nil:
		return result
	case isAtom(e):
		result = atom(e)
	case e.Op() == logic.OpNot:
		result = logic.Not(ss.replace(e.Arg(0), memo, atom))
	default:
		result = e.Map(func(part *logic.Expr) *logic.Expr { return ss.replace(part, memo, atom) })
	}
	memo[e] = result
	ss.work += nodeWork
	return result
}

// substitute returns e with a formula for one of its parts.
func (ss *schemas) substitute(e, part, value *logic.Expr) *logic.Expr {
	return ss.replace(e, map[*logic.Expr]*logic.Expr{part: value}, func(other *logic.Expr) *logic.Expr { return other })
}

// abstract puts parameters for all atoms but the kept, in the order in which they occur, and lists those atoms.
func (ss *schemas) abstract(formulas, kept []*logic.Expr) (shapes, atoms []*logic.Expr) {
	memo := map[*logic.Expr]*logic.Expr{}
	for _, e := range formulas {
		shapes = append(shapes, ss.replace(e, memo, func(atom *logic.Expr) *logic.Expr {
			if slices.Contains(kept, atom) {
				return atom
			}
			if len(atoms) == len(ss.parameters) {
				ss.parameters = append(ss.parameters, newParameter("X"+strconv.Itoa(len(atoms)+1)))
			}
			atoms = append(atoms, atom)
			return ss.parameters[len(atoms)-1]
		}))
	}
	return shapes, atoms
}

// clashing returns the atoms that are related to others by what they say of a step, which parameters would hide.
func clashing(atoms []*logic.Expr) (related []*logic.Expr) {
	for _, a := range atoms {
		for _, b := range atoms {
			if a != b && (sequent.Clash(a, b) || sequent.Clash(a, logic.Not(b))) {
				related = union(related, these(a, b))
			}
		}
	}
	return related
}

// refute tries, within a budget of work, to prove that the formulas cannot all hold.
func (ss *schemas) refute(formulas, kept []*logic.Expr, budget int) match {
	shapes, atoms := ss.abstract(formulas, kept)
	key := logic.True
	for _, shape := range shapes {
		key = logic.New(logic.OpAnd, key, shape)
	}
	if known := ss.lemmas[key]; known == nil || known.budget < budget {
		ss.lemmas[key] = ss.prove(shapes, budget)
	}
	return match{ss.lemmas[key], atoms}
}

func (ss *schemas) prove(formulas []*logic.Expr, budget int) *schema {
	s, result := newSearch(ss.ctx), &schema{budget: budget}
	defer s.recycle()
	s.timer = timer{budget, func() { bailout.With(errBudget) }}
	err := func() (err error) {
		defer bailout.Catch(&err)
		if clause, ok := s.contradict(formulas...); ok {
			result.proof = s.proof(clause)
			for _, l := range s.core(clause) {
				result.core = append(result.core, slices.Index(formulas, s.nodes[l].formula()))
			}
			slices.Sort(result.core)
		}
		result.budget = math.MaxInt
		return nil
	}()
	if err != errBudget && err != nil {
		bailout.With(err)
	}
	ss.work += s.work() + literalWork*len(s.nodes)
	return result
}

// instantiate logs that the formulas, for which the core of a schema stands, cannot all hold.
func (ss *schemas) instantiate(in match, formulas ...*logic.Expr) sat.ID {
	if in.step == 0 {
		in.step = ss.solver.Log.Record(nil)
		ss.origins[in.step] = &origin{proof: in.proof}
	}
	σ := logic.Substitution{}
	for i, atom := range in.atoms {
		σ[ss.parameters[i].Symbol()] = atom
	}
	step := ss.derive(sequent.Instance, formulas, nil, in.step)
	ss.origins[step].instances = []logic.Substitution{σ}
	return step
}

// project logs that a conjunction in a frame implies one of its sides in that frame.
func (ss *schemas) project(frame frame, both *logic.Expr, side int) sat.ID {
	in := ss.refute(these(frame(logic.And(holes...)), logic.Not(frame(holes[side]))), nil, math.MaxInt)
	for i, hole := range holes {
		in.atoms[slices.Index(in.atoms, hole)] = both.Arg(i)
	}
	return ss.instantiate(in, frame(both), logic.Not(frame(both.Arg(side))))
}

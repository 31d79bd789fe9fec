// Package search looks for a proof or a countermodel of a goal. It is not
// trusted: the kernel checks its proofs, and the evaluator its models.
//
// It tries to build a model of the goal's negation. One SAT solver chooses what
// is true in each state, and learns a lemma from every successor that has no
// model. If the first state has none, the lemmas are a proof. README.md
// says how least fixpoints and data fit in, and what the search for lassos adds.
package search

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// With data the search is not complete, and these bound how long it tries.
const (
	maxEffort      = 2  // see quantifiers.effort
	maxRefinements = 40 // each moves a condition on the data one step back
)

// smallGoal is the size below which a goal is searched as it stands.
const smallGoal = 64

// Errors that say why there is neither a proof nor a countermodel.
var (
	ErrNoProof = errors.New("no proof was found")
	errTerms   = errors.New("the terms at hand give neither a proof nor a countermodel")
	errValues  = errors.New("no proof was found, and no finite model has values that fit; a script can go on with `invariant`")
)

// A Prover searches from some laws. It is as safe for concurrent use as its Z3 session.
type Prover struct {
	laws     []logic.Law
	lawIndex *lawIndex
	z3       *smt.Session
	symbols  sync.Map // of each premise that a goal with many has had
	premises atomic.Pointer[premiseIndex]
}

// New returns a prover. With a nil session, a goal that needs Z3 is not decided.
func New(laws []logic.Law, z3 *smt.Session) (*Prover, error) {
	lawIndex, err := newLawIndex(laws)
	return &Prover{laws: laws, lawIndex: lawIndex, z3: z3}, err
}

// A Finding is a proof that the kernel has yet to check, or else a countermodel.
type Finding struct {
	Proof        sequent.Proof
	Countermodel *model.Countermodel
}

// Search returns a proof of ⊢ goal or a countermodel, or says why it has
// neither. It reads what a parameter leaves standing as an atom or a modality,
// and so never refutes a goal with parameters.
func (p *Prover) Search(ctx context.Context, goal *logic.Expr) (Finding, error) {
	return p.SearchIn(ctx, goal, nil)
}

// SearchIn is [Prover.Search], but unless the draft is nil, the proof is good only until the draft is next used.
func (p *Prover) SearchIn(ctx context.Context, goal *logic.Expr, draft *Draft) (Finding, error) {
	return task{Prover: p, goal: goal, refute: !goal.Has(logic.Schematic), draft: draft}.settle(ctx)
}

// Prove looks only for a proof. If limit is not 0, it gives up after that many
// states and conflicts, which is the same work on every machine.
func (p *Prover) Prove(ctx context.Context, goal *logic.Expr, limit int) (sequent.Proof, error) {
	found, err := task{Prover: p, goal: goal, limit: limit}.settle(ctx)
	return found.Proof, err
}

func (t task) settle(ctx context.Context) (Finding, error) {
	formula, err := logic.Translate(t.goal)
	if err != nil {
		return Finding{}, err
	}
	t.formula = formula
	if t.limit == 0 {
		if proof := t.fromRelevantPremises(ctx); proof != nil {
			return Finding{Proof: proof}, nil
		}
	}
	near := t.lawIndex.about(formula, false)
	found, err := t.run(ctx, near)
	// The other laws matter only to give their own symbols values, or if they contradict each other.
	if _, broken := errors.AsType[*model.BrokenLaw](err); broken {
		if all := t.lawIndex.about(formula, true); len(all) > len(near) {
			near = all
			found, err = t.run(ctx, all)
		}
	}
	if _, undefined := errors.AsType[*model.Undefined](err); undefined {
		found.Countermodel = t.whereLawsAreComplete(ctx, near)
	}
	if found.Countermodel != nil {
		return found, nil
	}
	return found, err
}

// whereLawsAreComplete looks for a countermodel among the states of which the laws say all there is to say.
func (t task) whereLawsAreComplete(ctx context.Context, laws []*logic.Expr) *model.Countermodel {
	complete := logic.True
	for i, l := range t.lawIndex.laws {
		if condition := t.laws[i].Complete; condition != nil && slices.Contains(laws, l.formula) {
			complete = logic.And(complete, core(condition))
		}
	}
	if complete == logic.True {
		return nil
	}
	t.formula = logic.Implies(logic.Always(complete), t.formula)
	found, _ := t.run(ctx, laws) // a proof would be of a weaker goal, and the first reason stands
	return found.Countermodel
}

// A task is one goal.
type task struct {
	*Prover
	goal, formula *logic.Expr
	limit         int
	refute        bool
	draft         *Draft
}

// run searches with the premises of the form `eventually always A` joined.
func (t task) run(ctx context.Context, laws []*logic.Expr) (Finding, error) {
	if size, _ := t.formula.Extent(); size < smallGoal {
		return t.depthFirst(ctx, laws)
	}
	stable := stabilities.in(logic.Not(t.formula))
	t.formula = logic.Not(stable.formula())
	found, err := t.depthFirst(ctx, laws)
	found.Proof = stable.restore(found.Proof)
	return found, err
}

// pose returns the literal of the formula that the first state must make true.
func (s *search) pose(formula *logic.Expr, laws []*logic.Expr) sat.Lit {
	root := s.add(formula)
	s.post(root)
	for _, law := range laws {
		s.laws = append(s.laws, s.add(law))
		s.solver.Add(s.derive(sequent.Law, nil, these(law)))
	}
	return root
}

// depthFirst is the main search, which gives the side searches their turns.
func (t task) depthFirst(ctx context.Context, laws []*logic.Expr) (found Finding, err error) {
	var sides []*sideSearch
	defer func() {
		for _, side := range sides {
			if err == errSettled && side.settled() {
				found, err = side.found, side.err
			}
			side.stop()
		}
	}()
	defer bailout.Catch(&err)
	s := newSearch(ctx)
	defer s.recycle()
	s.solver.Limit, s.draft = t.limit, t.draft
	root := s.pose(logic.Not(t.formula), laws)
	s.speculateLater(root)
	formulas := append(these(t.formula), laws...)
	if slices.ContainsFunc(formulas, func(e *logic.Expr) bool { return e.Has(logic.Data) }) {
		return t.withData(newData(s, t.z3, formulas), root)
	}
	if s.hasLeast && t.limit == 0 && !t.formula.Has(logic.Schematic) {
		sides = append(sides, t.lassos(s, laws))
	}
	var small *sideSearch
	if t.refute {
		small = t.smallModels(ctx)
		sides = append(sides, small)
	}
	st, proof := s.start(root, small)
	if proof == nil && t.refute {
		// With alternation, the model may go round a least fixpoint for ever, or may happen not to.
		if found, err := t.judge(ctx, s.structure(st)); err != ErrNoProof {
			return found, err
		}
	}
	if proof == nil {
		if !s.hasLeast || !s.shapesOf(root).alternates(root) {
			return Finding{}, ErrNoProof
		}
		st, proof = s.play(root)
	}
	switch {
	case proof != nil:
		return Finding{Proof: proof}, nil
	case !t.refute:
		return Finding{}, ErrNoProof
	}
	return t.judge(ctx, s.structure(st))
}

func (t task) judge(ctx context.Context, m *model.Structure) (Finding, error) {
	countermodel, err := model.Refutes(ctx, m, t.goal, t.laws, t.z3)
	if errors.Is(err, model.ErrGoalHolds) {
		err = ErrNoProof
	}
	return Finding{Countermodel: countermodel}, err
}

// withData searches again for as long as there are new predicates or new terms to try.
func (t task) withData(d *data, root sat.Lit) (Finding, error) {
	d.search.data = d
	for refinements := 0; ; {
		d.limited = false
		st, proof := d.start(root, nil)
		if proof != nil {
			return Finding{Proof: proof}, nil
		}
		m, refined := d.values(st, t.refute)
		err := errValues
		if m != nil && t.refute {
			var found Finding
			found, err = t.judge(d.ctx, d.withoutWitnesses(m))
			if _, undefined := errors.AsType[*model.Undefined](err); undefined && len(d.pools.ages) > 0 {
				found, err = t.judge(d.ctx, m) // the evaluator tries the witnesses' values for its quantifiers
			}
			if err == nil {
				return found, nil
			}
		} else if m != nil {
			err = ErrNoProof
		}
		if _, undefined := errors.AsType[*model.Undefined](err); len(d.narrowings) > 0 && undefined {
			err = d.outOfTerms(err)
		} else if len(d.narrowings) > 0 && err == ErrNoProof {
			err = d.outOfTerms(errTerms)
		}
		switch {
		case refined && refinements < maxRefinements:
			refinements++
		case d.limited && d.effort < maxEffort:
			d.effort++
		default:
			return Finding{}, cmp.Or(d.doubt, err)
		}
	}
}

func core(e *logic.Expr) *logic.Expr { return bailout.Must(logic.Translate(e)) }

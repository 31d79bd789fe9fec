package program

import (
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/derive"
	"github.com/clprove/clprove/internal/engine/finite"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// An effort is how hard a side goal is tried.
type effort uint8

const (
	easy effort = iota
	hard
	utmost
)

// work is what Z3 may spend on one question.
var work = [...]smt.Work{easy: 50, hard: 500, utmost: 1500}

// workForCheck is what each check adds to the work for a question about all of them.
const workForCheck = 2

// A prover takes a claim's formula apart until Z3 settles each part. What it has proved stays from one attempt to the next.
type prover struct {
	derive.Builder
	ctx     context.Context
	decider *decide.Decider
	claim   *spec.Claim
	goal    *logic.Expr
	laws    formulas
	axioms  []int // ⊢ true, and the laws

	checks     map[*logic.Expr]*spec.Check
	witnesses  map[*logic.Expr]*logic.Expr
	results    map[question]result
	bounds     map[*logic.Expr]*bounded
	parameters map[parameter]*logic.Symbol
}

// A question is whether a goal follows from a conjunction.
type question struct{ given, goal *logic.Expr }

// A result is the step that proves a question, or else the effort that has been made in vain.
type result struct {
	step  int
	open  *gap
	tried effort
}

func newProver(ctx context.Context, decider *decide.Decider, claim *spec.Claim) *prover {
	p := &prover{
		ctx: ctx, decider: decider, claim: claim, goal: symbolic.Core(claim.Formula), laws: Usable(decider.Laws()),
		checks: map[*logic.Expr]*spec.Check{}, witnesses: map[*logic.Expr]*logic.Expr{}, results: map[question]result{},
		bounds: map[*logic.Expr]*bounded{}, parameters: map[parameter]*logic.Symbol{},
	}
	for i, check := range claim.System.Checks {
		p.checks[check.Formula] = &claim.System.Checks[i]
	}
	p.axioms = []int{p.By(sequent.Truth, nil, formulas{logic.True})}
	for _, law := range p.laws {
		p.axioms = append(p.axioms, p.By(sequent.Law, nil, formulas{law}))
	}
	return p
}

// Usable returns the laws that hold of every state alike, as core formulas.
func Usable(laws []logic.Law) (usable formulas) {
	for _, law := range laws {
		if core := symbolic.Core(law.Formula); law.Kind == logic.Assumption && core.Present() {
			usable = append(usable, core)
		}
	}
	return usable
}

// attempt returns what stands in the way of a proof, or nil.
func (p *prover) attempt(e effort) *gap {
	if e == easy && len(p.checks) > 1 { // one question costs less than many
		enough := work[easy] + workForCheck*smt.Work(len(p.checks))
		if p.goal.Has(logic.Compound) { // it is asked in several ways, and with this little only in the likeliest
			enough = work[easy] - 1
		}
		step, proved := p.byBounds(nil, p.goal, enough)
		if !proved {
			var open *gap
			step, open = p.ask(nil, p.goal, enough)
			proved = open == nil
		}
		if proved {
			p.results[question{logic.True, p.goal}] = result{step: step}
		}
	}
	_, open := p.prove(nil, p.goal, nil, e)
	return open
}

// finish returns the steps that the proof of the goal needs.
func (p *prover) finish() sequent.Proof {
	return p.Needed(p.cut(nil, p.goal, p.results[question{logic.True, p.goal}].step))
}

// cut derives given ⊢ goal from the premises, taken in their order.
func (p *prover) cut(given formulas, goal *logic.Expr, premises ...int) int {
	return p.By(sequent.Propagate, given, formulas{goal}, slices.Concat(p.axioms, premises)...)
}

func with(given formulas, more ...*logic.Expr) formulas { return slices.Concat(given, more) }

// ask leaves given ⊢ goal to Z3. With no work, that may take as long as the kernel would let it.
func (p *prover) ask(given formulas, goal *logic.Expr, work smt.Work) (int, *gap) {
	left := with(p.laws, given...)
	var holds bool
	var err error
	if denial := with(left, logic.Not(goal)); work == 0 {
		holds, err = p.decider.Solver().Contradictory(p.ctx, denial)
	} else {
		holds, err = p.decider.Solver().Attempt(p.ctx, denial, work)
	}
	if err == nil && !holds {
		err = sequent.ErrSideGoal
	}
	if err != nil {
		return 0, &gap{given: left, goal: goal, reason: err}
	}
	return p.cut(given, goal, p.By(sequent.FirstOrder, left, formulas{goal})), nil
}

// prove returns the step given ⊢ goal, or else a gap. The check is that of which the goal is a part, or nil.
func (p *prover) prove(given formulas, goal *logic.Expr, check *spec.Check, e effort) (int, *gap) {
	q := question{logic.And(given...), goal}
	r, asked := p.results[q]
	if !asked || r.open != nil && r.open.mayHold() && r.tried < e {
		if check == nil && p.checks[goal] != nil {
			r.step, r.open = p.check(goal, p.checks[goal], e)
		} else {
			r.step, r.open = p.split(given, goal, check, e)
		}
		r.tried = e
		p.results[q] = r
	}
	return r.step, r.open
}

// check proves one check: as a whole if that is easy, and else in parts.
func (p *prover) check(goal *logic.Expr, check *spec.Check, e effort) (step int, open *gap) {
	if e == easy {
		if step, open = p.ask(nil, goal, work[easy]); open == nil {
			return step, nil
		} else if open.mayHold() && p.contradictsLaws(goal) {
			open.reason = errAlways
		}
	}
	if open == nil || open.mayHold() {
		step, open = p.split(nil, goal, check, e)
	}
	if open != nil {
		open.check = check
	}
	return step, open
}

// split takes the goal apart, and leaves to Z3 what cannot be.
func (p *prover) split(given formulas, goal *logic.Expr, check *spec.Check, e effort) (int, *gap) {
	switch both := logic.Not(goal); {
	case goal == logic.True:
		return p.cut(given, goal), nil
	case goal.Op() == logic.OpAnd:
		first, open := p.prove(given, goal.Arg(0), check, e)
		if open != nil && (!open.mayHold() || e > easy) {
			return 0, open
		}
		second, later := p.prove(given, goal.Arg(1), check, e) // which may be plainly false, and so the better one to tell of
		if open == nil || later != nil && !later.mayHold() {
			open = later
		}
		if open != nil {
			return 0, open
		}
		return p.cut(given, goal, first, second, p.By(sequent.AndRight, goal.Args(), formulas{goal})), nil
	case goal.Op() == logic.OpForall:
		if p.witnesses[goal] == nil || logic.And(given...).Mentions(p.witnesses[goal].Symbol()) {
			p.witnesses[goal] = logic.Ref(&logic.Symbol{Name: goal.Hint(), Kind: logic.Witness, Sort: goal.Head().Sort})
		}
		w := p.witnesses[goal]
		premise, open := p.prove(given, symbolic.Core(logic.Open(goal, w)), check, e)
		if open != nil {
			return 0, open
		}
		step := p.By(sequent.ForallRight, given, formulas{goal}, premise)
		p.Proof[step].Args = formulas{goal, w}
		return step, nil
	case both.Op() == logic.OpAnd:
		rest, open := p.prove(with(given, both.Arg(0)), logic.Not(both.Arg(1)), check, e)
		if open != nil {
			return 0, open
		}
		return p.cut(given, goal, p.By(sequent.AndLeft, formulas{both}, both.Args()[:1]), p.By(sequent.AndLeft, formulas{both}, both.Args()[1:]), rest), nil
	}
	return p.side(given, goal, e)
}

// side tries the ways to have Z3 prove a goal that is in one piece.
func (p *prover) side(given formulas, goal *logic.Expr, e effort) (int, *gap) {
	if e == easy {
		if step, proved := p.byBounds(given, goal, work[hard]); proved {
			return step, nil
		}
	}
	step, open := p.ask(given, goal, work[e])
	if open == nil || !open.mayHold() {
		return step, open
	}
	// Z3 never calls a goal about values false, so small ones are tried.
	if denial := with(p.decider.Assumed(), with(given, logic.Not(goal))...); e == hard && logic.And(denial...).Has(logic.Compound) {
		if small, err := finite.Solve(smt.Allowing(p.ctx, work[easy]), p.decider.Solver(), denial); err == nil {
			open.reason, open.values = sequent.ErrSideGoal, slices.Concat(small.States[0].Values, small.Constants)
		}
	}
	if e == utmost {
		return p.ask(given, goal, 0)
	}
	return 0, open
}

var errAlways = errors.New("the file's assumptions make it false on every run")

// contradictsLaws reports whether quantified laws, of which Z3 may never find a model, deny a goal outright.
func (p *prover) contradictsLaws(goal *logic.Expr) bool {
	if !logic.And(p.laws...).Has(logic.Quantifies) {
		return false
	}
	denied, _ := p.decider.Solver().Attempt(p.ctx, with(p.laws, goal), work[easy])
	return denied
}

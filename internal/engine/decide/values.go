package decide

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/engine/derive"
	"github.com/clprove/clprove/internal/engine/finite"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// A valueGoal is a condition on one state that speaks of maps, sequences or functions. Z3 gets it whole.
type valueGoal struct {
	*Decider
	derive.Builder
	goal      *logic.Expr   // as it was written
	opened    []*logic.Expr // its translation, and then what is left of that beneath each leading quantifier
	witnesses []*logic.Expr
	instance  logic.Substitution // that has been refuted
}

// assumptions returns the laws that are conditions on one state, as core formulas.
func (d *Decider) assumptions() (assumed []*logic.Expr) {
	for _, law := range d.laws {
		if core, _ := logic.Translate(law.Formula); law.Kind == logic.Assumption && core.Present() {
			assumed = append(assumed, core)
		}
	}
	return assumed
}

// Assumed returns the file's own conditions on one state, without the lemmas of [Decider.Knowing].
func (d *Decider) Assumed() []*logic.Expr { return cmp.Or(d.plain, d).assumptions() }

// aboutValues returns nil for any other goal.
func (d *Decider) aboutValues(goal *logic.Expr) *valueGoal {
	core, err := logic.Translate(goal)
	if err != nil || d.z3 == nil || !core.Present() || !core.Has(logic.Data) {
		return nil
	}
	g := &valueGoal{Decider: d, goal: goal}
	if d.plain == nil && !core.Has(logic.Compound) && !slices.ContainsFunc(d.laws, func(law logic.Law) bool { return law.Formula.Has(logic.Compound) }) {
		return nil
	}
	for g.opened = append(g.opened, core); core.Op() == logic.OpForall; g.opened = append(g.opened, core) {
		w := logic.Ref(&logic.Symbol{Name: core.Hint(), Kind: logic.Witness, Sort: core.Head().Sort})
		core, _ = logic.Translate(logic.Open(core, w))
		g.witnesses = append(g.witnesses, w)
	}
	return g
}

var errNoInduction = errors.New("no proof was found, by unfolding or by induction; state a `lemma` for a step in between, or write a script")

// settle tries a little for a proof, then for a countermodel if one is wanted, and then harder for a proof.
func (g *valueGoal) settle(ctx context.Context, refute, hard bool) Outcome {
	o := g.prove(smt.Allowing(ctx, 30))
	if !errors.Is(o.Reason, errNoInduction) {
		return o
	}
	if refute {
		if found := g.refute(ctx); found != nil {
			return Outcome{Countermodel: found}
		}
	}
	for i, work := range []smt.Work{100, 500, 2500} {
		if hard && (i == 0 || errors.Is(o.Reason, smt.ErrWork)) {
			o = g.prove(smt.Allowing(ctx, work))
		}
	}
	if errors.Is(o.Reason, errNoInduction) {
		o.Reason = errNoInduction
	}
	return o
}

func (g *valueGoal) prove(ctx context.Context) Outcome {
	claim, failure := g.opened[len(g.opened)-1], errNoInduction
	for _, measure := range append([][]*logic.Expr{nil}, measures(claim)...) {
		var hypotheses []*logic.Expr
		var instances []logic.Substitution
		if measure != nil {
			instances = predecessors(measure)
			hypotheses, _ = sequent.Smaller(claim, measure, instances)
		}
		given := slices.Concat(g.assumptions(), hypotheses)
		holds, err := g.z3.Contradictory(ctx, append(slices.Clip(given), logic.Not(claim)))
		if undecided, _ := errors.AsType[*smt.Undecided](err); err != nil && (undecided == nil || undecided.Cause != smt.GaveUp) {
			return Outcome{Reason: err}
		} else if errors.Is(err, smt.ErrWork) {
			failure = errors.Join(errNoInduction, smt.ErrWork)
		}
		if !holds {
			continue
		}
		wanted, steps := []*logic.Expr{claim}, []int(nil)
		for _, law := range g.assumptions() {
			steps = append(steps, g.By(sequent.Law, nil, []*logic.Expr{law}))
		}
		last := g.By(sequent.Propagate, hypotheses, wanted, append(steps, g.By(sequent.FirstOrder, given, wanted))...)
		if measure != nil {
			last = g.By(sequent.Measure, nil, wanted, last)
			g.Proof[last].Args, g.Proof[last].Instances = append(wanted, measure...), instances
		}
		for i, w := range slices.Backward(g.witnesses) {
			last = g.By(sequent.ForallRight, nil, g.opened[i:i+1], last)
			g.Proof[last].Args = []*logic.Expr{g.opened[i], w}
		}
		return g.Check(ctx, g.goal, g.Proof)
	}
	return Outcome{Reason: failure}
}

// maxMeasures bounds the inductions that are tried.
const maxMeasures = 4

func isVariable(s *logic.Symbol) bool { return s.Kind == logic.Witness || s.Kind == logic.Parameter }

// measures lists what an induction might go by: the measures of the calls in a claim, and the ranges of its sums.
func measures(claim *logic.Expr) (found [][]*logic.Expr) {
	for call := range logic.Subexprs(claim) {
		var measure []*logic.Expr
		if call.Symbol() == nil {
			continue
		} else if f, _ := call.Symbol().Origin.(*values.Function); f != nil && f.Cycle != nil {
			measure = f.MeasureAt(call.Args())
		} else if values.BuiltinOf(call.Symbol()) != "" && len(call.Args()) == 3 {
			measure = []*logic.Expr{logic.New(logic.OpSub, call.Arg(2), call.Arg(1))}
		}
		if !slices.ContainsFunc(measure, func(e *logic.Expr) bool { return !e.Closed() }) && slices.ContainsFunc(logic.Symbols(measure...), isVariable) &&
			!slices.ContainsFunc(found, func(other []*logic.Expr) bool { return slices.Equal(other, measure) }) {
			found = append(found, measure)
		}
	}
	size := func(measure []*logic.Expr) int { n, _ := measure[0].Extent(); return n }
	slices.SortStableFunc(found, func(a, b []*logic.Expr) int { return size(a) - size(b) })
	return found[:min(len(found), maxMeasures)]
}

// predecessors gives each variable of a measure the values next to its own, at which Z3 may not think of using a hypothesis.
func predecessors(measure []*logic.Expr) (instances []logic.Substitution) {
	one := logic.Integer(1)
	for _, s := range logic.Symbols(measure...) {
		var near []*logic.Expr
		switch x := logic.Ref; {
		case !isVariable(s):
		case s.Sort == logic.Int:
			near = []*logic.Expr{logic.New(logic.OpSub, x(s), one), logic.New(logic.OpAdd, x(s), one)}
		case s.Sort.Kind == logic.Seqs:
			length := values.Length(x(s))
			near = []*logic.Expr{values.Slice(x(s), logic.Integer(0), logic.New(logic.OpSub, length, one)), values.Slice(x(s), one, length)}
		}
		for _, value := range near {
			value, _ = logic.Translate(value)
			instances = append(instances, logic.Substitution{s: value})
		}
	}
	return instances
}

// refute tries a small state from Z3, or else the one in which nothing has a value of its own. It gives the parameters values too.
func (g *valueGoal) refute(ctx context.Context) *model.Countermodel {
	claim, plain := g.opened[len(g.opened)-1], cmp.Or(g.plain, g.Decider)
	s, err := finite.Solve(smt.Allowing(ctx, 500), g.z3, append(g.Assumed(), logic.Not(claim)))
	if err != nil {
		s = &model.Structure{States: []model.State{{}}}
	}
	for _, w := range g.witnesses {
		if s.Constants.Of(w) == nil {
			s.Constants = append(s.Constants, logic.Assignment{Target: w, Value: model.Default(w.Sort())})
		}
	}
	goal, state := g.goal, &s.States[0]
	for _, p := range logic.Symbols(goal) {
		if p.Kind == logic.Parameter {
			if g.instance == nil {
				g.instance = logic.Substitution{}
			}
			g.instance[p] = cmp.Or(state.Values.Of(logic.Ref(p)), model.Default(p.Sort))
			state.Values = slices.DeleteFunc(state.Values, func(a logic.Assignment) bool { return a.Target.Symbol() == p })
		}
	}
	if goal, err = verdict.Instantiate(goal, g.instance); err != nil {
		return nil
	}
	found, _ := model.Refutes(smt.Allowing(ctx, 50), s, goal, plain.laws, g.z3)
	return found
}

// DecideValues settles a condition on one state that has parameters, if it speaks of maps, sequences or functions.
// A countermodel is of the instance that it returns.
func (d *Decider) DecideValues(ctx context.Context, goal *logic.Expr) (o Outcome, instance logic.Substitution, is bool) {
	g := d.aboutValues(goal)
	if g == nil {
		return o, nil, false
	}
	if o = g.settle(ctx, true, true); o.Countermodel != nil {
		instance = g.instance
	}
	return o, instance, true
}

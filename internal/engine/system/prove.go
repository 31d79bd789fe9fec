package system

import (
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/engine/derive"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

type formulas = []*logic.Expr

// A prover writes a proof by symbolic execution. It asks nothing of Z3: each
// side goal is a step that the kernel, or the user, has yet to settle.
type prover struct {
	derive.Builder
	lookahead
	laws   formulas
	sides  map[int]*gap // by their positions in the proof
	checks map[*logic.Expr]*spec.Check

	itemized bool // side goals list their hypotheses one by one, for people to read

	axioms []int       // ⊢ true, and the laws
	runs   *logic.Expr // the premise at hand: Moves or Runs
	opened []int       // runs ⊢ each of its conjuncts
	kept   int         // runs, invariant ⊢ [any]invariant; 0 until it is proved

	descents map[*logic.Expr]*descent // of the least fixpoints whose bodies are being proved
	descent  *descent                 // the innermost, or nil
}

func newProver(ctx context.Context, c *spec.SystemClaim, ranker *ranker, invariants formulas, effort effort) *prover {
	p := &prover{
		laws: ranker.laws, sides: map[int]*gap{}, checks: map[*logic.Expr]*spec.Check{},
		descents: map[*logic.Expr]*descent{},
	}
	p.lookahead = newLookahead(ctx, c, invariants, effort, ranker)
	for i := range c.Checks {
		p.checks[c.Checks[i].Formula] = &c.Checks[i]
	}
	p.axioms = []int{p.By(sequent.Truth, nil, formulas{logic.True})}
	for _, law := range p.laws {
		p.axioms = append(p.axioms, p.By(sequent.Law, nil, formulas{law}))
	}
	return p
}

var errChoice = errors.New("this asks for some value before a step, which no invariant shows; name the value, or write `_` for it in the step")

// claim proves the formula of the claim.
func (p *prover) claim(formula *logic.Expr) (err error) {
	defer bailout.Catch(&err)
	core := symbolic.Core(formula)
	p.cut(nil, core, p.prove(nil, core))
	return nil
}

// cut derives left ⊢ goal from the premises, taken in their order.
func (p *prover) cut(left formulas, goal *logic.Expr, premises ...int) int {
	return p.By(sequent.Propagate, left, formulas{goal}, slices.Concat(p.axioms, premises)...)
}

// parts takes a conjunction apart, from the top down.
func (p *prover) parts(e *logic.Expr) (steps []int) {
	if e.Op() == logic.OpAnd {
		for _, part := range e.Args() {
			steps = append(append(steps, p.By(sequent.AndLeft, formulas{e}, formulas{part})), p.parts(part)...)
		}
	}
	return steps
}

func (p *prover) both(e *logic.Expr) int { return p.By(sequent.AndRight, e.Args(), formulas{e}) }

// whole puts a conjunction together from its leaves, from the bottom up.
func (p *prover) whole(e *logic.Expr) []int {
	if e.Op() != logic.OpAnd {
		return nil
	}
	return append(append(p.whole(e.Arg(0)), p.whole(e.Arg(1))...), p.both(e))
}

func with(left formulas, more ...*logic.Expr) formulas { return slices.Concat(left, more) }

// side leaves left ⊢ goal to Z3.
func (p *prover) side(left formulas, goal *logic.Expr, g gap) int {
	g.given = slices.DeleteFunc(with(p.laws, left...), func(e *logic.Expr) bool { return e == logic.True || e.Has(logic.Modal) })
	var steps []int
	g.goal, g.descent = goal, p.descent
	if p.itemized {
		if and := logic.Not(goal); and.Op() == logic.OpAnd && g.check != nil {
			steps = []int{
				p.By(sequent.AndLeft, formulas{and}, and.Args()[:1]),
				p.By(sequent.AndLeft, formulas{and}, and.Args()[1:]),
			}
			g.given, g.goal = with(g.given, and.Arg(0)), logic.Not(and.Arg(1))
		}
		var items formulas
		for _, given := range g.given {
			steps, items = append(steps, p.parts(given)...), append(items, logic.Operands(logic.OpAnd, given)...)
		}
		g.given = items
	}
	step := p.By(sequent.FirstOrder, g.given, formulas{g.goal})
	p.sides[step] = &g
	return p.cut(left, goal, append(steps, step)...)
}

func (p *prover) prove(left formulas, goal *logic.Expr) int {
	if err := p.ctx.Err(); err != nil {
		bailout.With(err)
	}
	switch {
	case goal == logic.True || slices.Contains(left, goal) || slices.Contains(left, logic.Never):
		return p.cut(left, goal)
	case p.checks[goal] != nil:
		return p.side(left, goal, gap{check: p.checks[goal]})
	case p.descent != nil && p.supposed[goal] != nil && p.descents[goal] == nil:
		return p.fairly(left, goal)
	case goal.Op() == logic.OpAnd:
		return p.cut(left, goal, p.prove(left, goal.Arg(0)), p.prove(left, goal.Arg(1)), p.both(goal))
	case !goal.Has(logic.Modal):
		return p.side(left, goal, gap{})
	case goal.Op() == logic.OpForall:
		return p.generalize(left, goal, func(instance, _ *logic.Expr) int { return p.prove(left, instance) })
	case goal.Op() == logic.OpNext:
		return p.box(left, goal)
	case goal.Op() == logic.OpNu:
		return p.coinduct(left, goal, p.needs(goal), p.prove)
	case goal.Negated(logic.OpNu) != nil:
		return p.reach(left, goal)
	case goal.Op() == logic.OpNot && goal.Arg(0).Op() == logic.OpAnd:
		return p.either(left, goal)
	case goal.Op() == logic.OpNot && goal.Arg(0).Op() == logic.OpNext:
		return p.diamond(left, goal)
	}
	panic(bailout.Of(errChoice))
}

func witness(forall *logic.Expr) *logic.Expr {
	return logic.Ref(&logic.Symbol{Name: forall.Hint(), Kind: logic.Witness, Sort: forall.Head().Sort})
}

// generalize proves left ⊢ forall x. A(x) by a proof of left ⊢ A(w).
func (p *prover) generalize(left formulas, all *logic.Expr, prove func(instance, w *logic.Expr) int) int {
	w := witness(all)
	premise := prove(symbolic.Core(logic.Open(all, w)), w)
	step := p.By(sequent.ForallRight, left, formulas{all}, premise)
	p.Proof[step].Args = formulas{all, w}
	return step
}

// either proves a disjunction, which is !(a and b).
func (p *prover) either(left formulas, goal *logic.Expr) int {
	and := goal.Arg(0)
	a, b := and.Arg(0), and.Arg(1)
	steps := []int{p.By(sequent.AndLeft, formulas{and}, formulas{a}), p.By(sequent.AndLeft, formulas{and}, formulas{b})}
	switch {
	case a.Op() == logic.OpAnd && (a.Arg(1) == p.Runs || a.Arg(1) == p.Moves) && len(left) == 0:
		if p.runs != a.Arg(1) {
			p.runs, p.opened, p.kept = a.Arg(1), nil, 0
		}
		start := formulas{a.Arg(0)}
		steps = append(steps, p.By(sequent.AndLeft, formulas{a}, start), p.By(sequent.AndLeft, formulas{a}, formulas{p.runs}))
		steps = append(steps, p.each(start, gap{atStart: true}), p.prove(with(start, p.runs, p.invariant), logic.Not(b)))
	case !a.Has(logic.Modal):
		steps = append(steps, p.prove(with(left, a), logic.Not(b)))
	case !b.Has(logic.Modal):
		steps = append(steps, p.prove(with(left, b), logic.Not(a)))
	default:
		enough := p.at(max(p.effort, lookingAhead)).needs(logic.Not(a))
		steps = append(steps, p.prove(with(left, enough), logic.Not(a)), p.prove(with(left, logic.Not(enough)), logic.Not(b)))
	}
	return p.cut(left, goal, steps...)
}

// each proves all the invariants by one side goal.
func (p *prover) each(left formulas, g gap) int {
	if p.invariant == logic.True {
		return p.axioms[0]
	}
	g.ofInvariant = true
	return p.side(left, p.invariant, g)
}

// coinduct is the invariant rule, with local as a further part of the invariant.
func (p *prover) coinduct(left formulas, nu, local *logic.Expr, prove func(left formulas, body *logic.Expr) int) int {
	invariant := logic.And(p.runs, p.invariant, local)
	body := symbolic.Core(logic.Open(nu, invariant))
	kept := p.cut(formulas{invariant}, body, append(p.parts(invariant), prove(formulas{p.runs, p.invariant, local}, body))...)
	step := p.By(sequent.Invariant, formulas{invariant}, formulas{nu}, kept)
	p.Proof[step].Args = formulas{invariant, nu}
	return p.cut(left, nu, p.prove(left, invariant), step)
}

func (p *prover) unfolded() []int {
	if p.opened == nil {
		p.opened = p.open(p.runs)
	}
	return p.opened
}

// successor applies the modal rule. It carries over what left says of this state.
// The box and the diamond are in left or follow from it, and close must show that
// their bodies cannot both hold after a step.
func (p *prover) successor(left formulas, goal, box, diamond *logic.Expr, before []int, close func(after formulas) int) int {
	after := formulas{p.runs, logic.Or(p.Steps...)}
	steps := slices.Concat(before, p.unfolded())
	if goal != logic.Next(p.invariant) && p.invariant != logic.True {
		after, steps = append(after, p.invariant), append(steps, p.keeps())
	}
	for _, e := range left {
		if e.Op() == logic.OpAnd && !e.Present() {
			steps = append(steps, p.parts(e)...)
		}
		for _, part := range presentParts(e) {
			old, _ := logic.Old(part)
			after, steps = append(after, old), append(steps, p.By(sequent.Carry, formulas{part}, formulas{logic.Next(old)}))
		}
	}
	modal := formulas{diamond}
	for _, e := range after {
		modal = append(modal, logic.Next(e))
	}
	if box != nil {
		modal = append(modal, box)
	}
	return p.cut(left, goal, append(steps, p.By(sequent.Modal, modal, nil, close(after)))...)
}

func presentParts(e *logic.Expr) formulas {
	parts := formulas{e}
	if !e.Present() {
		parts = logic.Operands(logic.OpAnd, e)
	}
	return slices.DeleteFunc(parts, func(part *logic.Expr) bool { return part == logic.True || !part.Present() })
}

// byEvents proves after ⊢ goal, with a side goal for each event that may have been the step, or for each group of many.
func (p *prover) byEvents(after formulas, goal *logic.Expr, g gap) int {
	if goal == logic.True {
		return p.axioms[0]
	}
	const together = 32
	group, steps := 1, []int(nil)
	if len(p.Steps) > together && !p.itemized && p.descent == nil && p.History == nil && !logic.And(goal, logic.And(after[1:]...)).Has(logic.Quantifies) {
		group = together // each side goal repeats the invariants, and Z3 is quick to tell such plain events apart
	}
	for i := 0; i < len(p.Steps); i += group {
		g.event = p.System.Events[i]
		if some := logic.Or(p.Steps[i:min(i+group, len(p.Steps))]...); some != logic.Never {
			steps = append(steps, p.side(with(after[2:], some), goal, g))
			if group > 1 {
				steps = append(steps, p.parts(logic.Not(some))...)
			}
		}
	}
	return p.cut(after, goal, append(steps, p.whole(logic.Not(after[1]))...)...)
}

// keeps proves, once, that every step keeps the invariants.
func (p *prover) keeps() int {
	if p.kept == 0 {
		goal := logic.Next(p.invariant)
		p.kept = p.successor(formulas{p.runs, p.invariant}, goal, nil, logic.Not(goal), nil, func(after formulas) int {
			return p.byEvents(after, p.invariant, gap{ofInvariant: true})
		})
	}
	return p.kept
}

// then proves after ⊢ body, given a proof of after ⊢ what the body needs.
func (p *prover) then(after formulas, body, needed *logic.Expr, reached int) int {
	return p.cut(after, body, reached, p.prove(formulas{p.runs, p.invariant, needed}, body))
}

func (p *prover) box(left formulas, goal *logic.Expr) int {
	if goal == logic.Next(p.invariant) {
		return p.cut(left, goal, append(slices.Clone(p.unfolded()), p.keeps())...)
	}
	body, given, before := goal.Arg(0), left, []int(nil)
	// What left says of the step before cannot be carried over, but what follows from it can.
	if p.effort > byInvariants && slices.ContainsFunc(left, func(e *logic.Expr) bool { return !e.Has(logic.Modal) && !e.Present() }) {
		needed := p.needs(goal)
		given, before = with(left, needed), []int{p.prove(left, needed)}
	}
	step := p.successor(given, goal, nil, logic.Not(goal), nil, func(after formulas) int {
		needed := p.needs(body)
		return p.then(after, body, needed, p.byEvents(after, needed, gap{}))
	})
	return p.cut(left, goal, append(before, step)...)
}

// diamond shows that some event is enabled, and leads where it should.
func (p *prover) diamond(left formulas, goal *logic.Expr) int {
	body := logic.Not(goal.Arg(0).Arg(0))
	needed := p.needs(body)
	var ways formulas
	var steps []int
	for i, event := range p.System.Events {
		way := p.way(event, needed)
		if way == logic.Never {
			continue
		}
		for _, arg := range slices.Backward(event.Args) {
			way = logic.Not(logic.Bind(logic.OpForall, arg, logic.Not(way)))
		}
		ways = append(ways, way)
		steps = append(steps, p.take(with(left, logic.Not(goal)), way, p.Offers[i], event, nil, func(given formulas, done *logic.Expr, offered []int) int {
			return p.successor(given, goal, logic.Not(goal), logic.Possibly(done), offered, func(after formulas) int {
				reached := p.axioms[0]
				if needed != logic.True {
					reached = p.side(with(after, done), needed, gap{event: event})
				}
				return p.then(with(after, done), body, needed, reached)
			})
		}))
	}
	some := p.By(sequent.Propagate, left, ways, append(slices.Clone(p.axioms), p.someWay(left, ways)...)...)
	return p.cut(left, goal, append(steps, some)...)
}

// someWay proves left ⊢ ways.
func (p *prover) someWay(left, ways formulas) []int {
	some := logic.Or(ways...)
	return append(p.whole(logic.Not(some)), p.side(left, some, gap{stuck: true}))
}

// take proves left ⊢ !way. It names the arguments of the event, and has finish make the step.
func (p *prover) take(left formulas, way, offer *logic.Expr, event *spec.Event, args formulas, finish func(given formulas, done *logic.Expr, offered []int) int) int {
	if len(args) < len(event.Args) {
		return p.generalize(left, logic.Not(way), func(instance, w *logic.Expr) int {
			return p.take(left, logic.Not(instance), offer, event, with(args, w), finish)
		})
	}
	steps := slices.Clone(p.unfolded())
	for _, arg := range args {
		instance, step := p.specialize(offer, arg)
		offer, steps = instance, append(steps, step)
	}
	if unless := logic.Not(offer); unless.Op() == logic.OpAnd {
		steps = append(steps, p.prove(append(logic.Operands(logic.OpAnd, way), way), unless.Arg(0)), p.both(unless))
		steps = append(p.parts(way), steps...)
	}
	return finish(with(left, way), logic.Put(symbolic.Exactly(event), event.Args, args), steps)
}

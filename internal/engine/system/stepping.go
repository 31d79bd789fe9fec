package system

import (
	"slices"

	"github.com/clprove/clprove/calculus"
	rules "github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// enterEvent takes a goal that assumes what an event has done, and puts the event's statements in the place of that.
func enterEvent(c *calculus.Call) (calculus.Inference, bool) {
	claim := c.Claim().System
	if claim == nil {
		return calculus.Inference{}, false
	}
	if claim.Property != nil && isWhole(c) {
		c.Fail("a claim about runs is opened by `execute`; `step` then goes into the goal of each event")
	}
	for i, step := range claim.Steps {
		effects := logic.Operands(logic.OpAnd, step)
		others := slices.DeleteFunc(slices.Clone(c.Goal.Items), func(it calculus.Item) bool { return slices.Contains(effects, it.Literal()) })
		if !slices.ContainsFunc(effects, func(effect *logic.Expr) bool {
			return !slices.ContainsFunc(c.Goal.Items, func(it calculus.Item) bool { return it.Literal() == effect })
		}) {
			return entering(c, i, effects, others), true
		}
	}
	return calculus.Inference{}, false
}

// entering leads to the goal {x := old(x), …} [event]A, where A is all that the other items say of the state after it.
// The kernel has Z3 confirm that this gives the first goal.
func entering(c *calculus.Call, i int, effects formulas, others []calculus.Item) calculus.Inference {
	claim := c.Claim().System
	event, arguments := claim.System.Events[i], logic.Substitution{}
	denials := formulas{logic.Not(claim.Steps[i])} // with one more argument named in each
	for k, arg := range event.Args {
		arguments[arg] = logic.Ref(c.Fresh(&logic.Symbol{Name: arg.Name, Kind: logic.Witness, Sort: arg.Sort}))
		denials = append(denials, rules.Opened(denials[k], arguments[arg]))
		effects = formulas{logic.Not(denials[k+1])}
	}
	changing := symbolic.StateSymbols(claim.System)
	for _, h := range claim.History {
		changing = append(changing, h.Symbol)
	}
	var stay []calculus.Item
	var later formulas // literals about the state after the event
	for _, it := range others {
		if it.Formula.Has(logic.Modal) || !it.Right && !readsNow(it.Formula, changing) {
			stay = append(stay, it)
		} else {
			later = append(later, it.Literal())
		}
	}
	after, added := logic.Not(logic.And(later...)), &calculus.Goal{}
	for _, effect := range slices.Backward(logic.Operands(logic.OpAnd, logic.Not(denials[len(event.Args)]))) {
		if slices.ContainsFunc(claim.History, func(h spec.History) bool { return effect.Mentions(h.Symbol) }) {
			after = logic.Implies(effect, after)
		} else if effect.Has(logic.ReadsStep) && after.Has(logic.ReadsStep) || effect == inTime() {
			added.Items = append(added.Items, calculus.Item{Formula: effect})
		}
	}
	statements, _ := arguments.Apply(claim.Programs[i])
	added.Items = append(added.Items, calculus.Item{Formula: logic.New(logic.OpRun, goingBack(claim.System), statements, after), Right: true})
	return calculus.Inference{
		Goals: []*calculus.Goal{c.Goal.With(slices.Concat(stay, added.Items))},
		Justify: func(b *rules.Builder, premises []rules.Fact) rules.Fact {
			shown := rules.Core(added.Formula())
			f := b.Cut(b.Axiom(sequent.FirstOrder, slices.Concat(formulas{shown}, effects, later)...), shown, added.Pack(b, premises[0]))
			for k, arg := range slices.Backward(event.Args) {
				f = b.Generalize(f, denials[k], arguments[arg])
			}
			return f
		},
	}
}

func readsNow(e *logic.Expr, symbols []*logic.Symbol) bool {
	for part := range logic.Subexprs(e) {
		if part.Op() == logic.OpRef && slices.Contains(symbols, part.Symbol()) {
			return true
		}
	}
	return false
}

func old(e *logic.Expr) *logic.Expr {
	before, _ := logic.Make(logic.Head{Op: logic.OpOld, Symbol: e.Symbol()}, e.Args()...)
	return before
}

func inTime() *logic.Expr { return symbolic.AtMost(old(logic.Ref(logic.Now)), logic.Ref(logic.Now)) }

// goingBack returns the update that gives a system the values that it had before the step.
func goingBack(system *spec.System) *logic.Expr {
	now := logic.Ref(logic.Now)
	update := logic.New(logic.OpAssign, logic.Ref(symbolic.Elapsed), logic.New(logic.OpSub, now, old(now)))
	for _, s := range symbolic.StateSymbols(system) {
		update = logic.Parallel(update, logic.AssignAll(s, nil, func(args formulas) *logic.Expr { return old(logic.Ref(s, args...)) }))
	}
	return update
}

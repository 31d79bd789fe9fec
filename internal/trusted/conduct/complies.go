package conduct

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A Compliance is the problem whether a finite model complies with a contract.
type Compliance struct {
	*Comparison
	Bits []*logic.Expr // of the position of the model's state
	// Mark may hold anywhere. The duties that are open there must not all stay so until the model is in that state again.
	Mark *logic.Expr
	// Stops and Loops are those of Safe that fail where a run stops, or may go on for ever, while a duty is open.
	Stops, Loops *logic.Expr
}

// Complies states that no run of a model violates a contract, or stops or goes on for ever while a duty is open.
// The model must obey the laws. Any time may pass between its steps, unless its states give the time.
func Complies(finite *spec.FiniteModel, n *network.Network) *Compliance {
	c := &Compliance{Comparison: follow(n), Mark: fact("mark'")}
	for i := range bits.Len(uint(len(finite.States) - 1)) {
		c.Bits = append(c.Bits, fact(fmt.Sprint("state'", i)))
	}
	states, leaves := make([]*logic.Expr, len(finite.States)), make([]bool, len(finite.States))
	for i, state := range finite.States {
		states[i] = logic.And(c.At(i), valuesIn(n.Module, state))
	}
	now := logic.Ref(logic.Now)
	time := func(state int) *logic.Expr { return now }
	if finite.GivesTime() && c.m.Timed {
		time = func(state int) *logic.Expr { return core(finite.States[state].Time()) }
	}
	steps := anyOf(finite.Transitions, func(t spec.ModelTransition) *logic.Expr {
		leaves[t.From] = true
		return logic.And(old(c.At(t.From)), core(logic.New(logic.OpExactly, t.Done...)), states[t.To], logic.Equal(now, time(t.To)))
	})
	stuck := logic.Never
	for i := range finite.States {
		stuck = logic.Or(stuck, logic.And(logic.Truth(!leaves[i]), c.At(i)))
	}
	waits := logic.True
	if time(0) != now {
		waits = logic.Or(stuck, anyOf(finite.Transitions, func(t spec.ModelTransition) *logic.Expr {
			return logic.And(c.At(t.From), logic.Not(network.Timer{End: time(t.To)}.Expired()))
		}))
	}
	c.Start = append(c.Start, states[0], logic.Equal(now, time(0)))
	c.Step = append(c.Step, logic.Or(c.Ticks(), steps), logic.Implies(c.Ticks(), logic.And(unchanged(c.Bits), waits)))
	for _, clause := range n.Clauses {
		c.Safe = append(c.Safe, logic.Not(c.violated(fmt.Sprint(clause.Index+1), c.Theirs.Only(clause))))
	}
	c.Safe = append(c.Safe, logic.Not(c.void()))
	c.Stops, c.Loops = logic.Not(logic.And(stuck, c.m.Stable(), anyOpen(n.Nodes))), logic.Not(c.returns())
	c.Safe = append(c.Safe, c.Stops, c.Loops)
	return c
}

// follow starts a problem about the runs of something else, whose acts may be void and which may start at any time.
func follow(n *network.Network) *Comparison {
	whole := Whole(n)
	c := compare(whole.Only(), whole)
	c.Start, c.Step = slices.Clip(c.m.start), slices.Clip(c.m.step)
	if c.m.counted != nil { // its steps are given exactly, so none could violate or meet the clause
		c.m.unsupported = errors.New("a total over `violated` or `met` cannot be followed along a model; write [violated(c)]A")
		c.Safe = append(c.Safe, logic.Never)
	}
	return c
}

// At says that the model is in the state at a position.
func (c *Compliance) At(position int) *logic.Expr {
	at := logic.True
	for i, bit := range c.Bits {
		if position>>i&1 == 0 {
			bit = logic.Not(bit)
		}
		at = logic.And(at, bit)
	}
	return at
}

// returns says that the model has come back to where it was at the mark, and that a duty has been open since.
// A run that goes on for ever with a duty open does so, since the model has only so many states.
func (c *Compliance) returns() *logic.Expr {
	marked := newSubset("marked", those(c.Theirs.Nodes(), (*network.Node).Owed))
	if len(marked.Nodes) == 0 {
		return logic.Never
	}
	c.Definitions, c.Subsets = append(c.Definitions, c.m.mark(marked, c.Mark, (*network.Node).InForce)...), append(c.Subsets, marked)
	moved := fact("moved'")
	c.Definitions = append(c.Definitions, safety.Definition{
		Symbol: moved.Symbol(), First: logic.Never, Then: logic.And(logic.Not(c.Mark), logic.Or(old(moved), logic.Not(c.Ticks()))),
	})
	back := moved
	for i, bit := range c.Bits {
		saved := fact(fmt.Sprint("saved'", i))
		c.Definitions = append(c.Definitions, safety.Definition{
			Symbol: saved.Symbol(), First: bit, Then: logic.Or(logic.And(c.Mark, bit), logic.And(logic.Not(c.Mark), old(saved))),
		})
		back = logic.And(back, logic.Iff(bit, saved))
	}
	return logic.And(back, c.m.Stable(), anyOf(marked.Nodes, func(n *network.Node) *logic.Expr {
		return network.Exists(n.Vars, logic.And(marked.Has(n), logic.Not(n.Suspended)))
	}))
}

func anyOpen(nodes []*network.Node) *logic.Expr {
	return anyOf(nodes, func(n *network.Node) *logic.Expr { return network.Exists(n.Vars, logic.And(n.InForce(), n.Open())) })
}

func fact(name string) *logic.Expr {
	return logic.Ref(&logic.Symbol{Name: name, Kind: logic.Variable, Sort: logic.Bool})
}

func unchanged(terms []*logic.Expr) *logic.Expr {
	return allOf(terms, func(term *logic.Expr) *logic.Expr { return logic.Equal(term, old(term)) })
}

// valuesIn says what each variable is in a state of a model, but for those that a contract keeps.
func valuesIn(module *spec.Module, state spec.ModelState) *logic.Expr {
	return allOf(module.Facts(), func(variable *logic.Symbol) *logic.Expr {
		args := logic.Placeholders(variable.Params)
		target := logic.Ref(variable, logic.Refs(args)...)
		is := logic.Equal(target, core(model.Default(variable.Sort)))
		for _, a := range slices.Backward(state.Values) {
			if a.Target.Op() == logic.OpRef && a.Target.Symbol() == variable {
				here := logic.AllEqual(target.Args(), a.Target.Map(core).Args())
				is = logic.Or(logic.And(here, logic.Equal(target, core(a.Value))), logic.And(logic.Not(here), is))
			}
		}
		return logic.Forall(args, is)
	})
}

package conduct

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/evolution"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// An Entailment is a claim `A => B` about all models, read by the norms in force and not by its translation.
//
// A model obeys some norms if ok is false after each step that violates them or comes after a deadline that is missed, and if
// what they offer or wait for is possible. Its paths are runs, so B follows if, on every run, B asks for none of that unless A does.
type Entailment struct {
	*Comparison // of the premise and the conclusion
	// The conditions of the problem. Holds fails only on a run that shows the claim false, and Covered may fail on others too.
	Holds, Covered *logic.Expr
	// Unoffered says that the conclusion asks for some step to be possible, and the premise for none.
	Unoffered *logic.Expr
	// Initial says that all kept variables have their first values, which the claim need not say.
	Initial []*logic.Expr

	claim      *spec.Claim
	premise    *spec.Contract
	conditions []*logic.Expr
	alarms     *network.Clause // has a prohibition in force where a bare condition of the conclusion is false; may be nil
	ok         *logic.Expr     // the fact that stands for ok in the conclusion, or nil
	goal       *logic.Expr
	directions []*Entailment // of `A <=> B`
}

// Entails states that a claim's formula is valid, or for a `satisfy` that its negation is. It fails if that has no such form.
func Entails(module *spec.Module, claim *spec.Claim) (e *Entailment, err error) {
	defer bailout.Catch(&err)
	goal := claim.Formula
	if claim.Kind == spec.Satisfy {
		goal = logic.Not(goal)
	}
	state := func(goal *logic.Expr, mutual bool) *Entailment {
		i := newImplication(module, claim)
		if mutual {
			i.premises, i.conclusion = goal.Args()[:1], goal.Arg(1)
		} else {
			i.conclude(goal)
		}
		return i.state(module, mutual)
	}
	if e = state(goal, goal.Op() == logic.OpIff); goal.Op() == logic.OpIff {
		for i := range 2 {
			e.directions = append(e.directions, state(logic.New(logic.OpImplies, goal.Arg(i), goal.Arg(1-i)), false))
			e.directions[i].goal = logic.Never
		}
	}
	return e, nil
}

// Claim returns the claim that e states.
func (e *Entailment) Claim() *spec.Claim { return e.claim }

// Goal returns the formula whose validity proves the claim. That of one direction of `A <=> B` is false.
func (e *Entailment) Goal() *logic.Expr { return e.goal }

// Module returns the module of its runs, which may have a fact for ok.
func (e *Entailment) Module() *spec.Module { return e.m.Module }

// Directions returns the implications that make up the claim. A run refutes one of these.
func (e *Entailment) Directions() []*Entailment {
	if e.directions == nil {
		return []*Entailment{e}
	}
	return slices.Clone(e.directions)
}

func (i *implication) state(module *spec.Module, mutual bool) *Entailment {
	e := &Entailment{claim: i.claim, conditions: i.conditions}
	if slices.ContainsFunc(i.premises, readsOk) || mutual && readsOk(i.conclusion) {
		bailout.Errorf("its premise reads `ok`")
	} else if slices.ContainsFunc(i.conditions, func(c *logic.Expr) bool { return c.Has(logic.ReadsStep) }) ||
		slices.ContainsFunc(atFirst(append(slices.Clip(i.premises), i.conclusion)...), func(c *logic.Expr) bool { return c.Has(logic.ReadsStep | logic.ReadsPast) }) {
		bailout.Errorf("it reads the step into its first state")
	}
	joint := ReadsOutcomes(module, i.conclusion)
	if readsOk(i.conclusion) {
		if joint || holdsOp(i.conclusion, logic.OpAt, logic.OpAfter, logic.OpEvery) {
			bailout.Errorf("it reads `ok` between steps")
		}
		own := *module
		e.ok, module = logic.Ref(&logic.Symbol{Name: "ok'", Kind: logic.Variable, Sort: logic.Bool}), &own
		own.Symbols = append(slices.Clip(own.Symbols), spec.Declared{Symbol: e.ok.Symbol()})
		i.conclusion = logic.Rewrite(i.conclusion, func(part *logic.Expr, rewrite func(*logic.Expr) *logic.Expr) *logic.Expr {
			if part == logic.Ok {
				return e.ok
			}
			return part.Map(rewrite)
		})
	}
	ours, theirs := e.compile(module, i, joint, mutual)
	e.Comparison = compare(ours, theirs)
	e.begin(i)
	if !mutual {
		e.Step = append(e.Step, logic.Not(e.m.Void(e.m.Networks[0])))
	}
	stepped, norms := logic.Not(e.m.tick), e.norms()
	excused, asked := e.sinceLastStep("premise", ours.Nodes()), e.sinceLastStep("conclusion", norms)
	e.Holds, e.Covered = logic.Implies(logic.And(stepped, asked), excused), e.covered(norms, ours.Nodes())
	path := logic.True // the run so far is one of a model of the premise
	switch {
	case mutual:
		e.Holds, e.Covered = logic.Implies(stepped, logic.Iff(asked, excused)), logic.And(e.Covered, e.covered(ours.Nodes(), norms))
	case e.ok != nil:
		path = fact("path'")
		e.Definitions = append(e.Definitions, safety.Definition{Symbol: path.Symbol(), First: logic.True, Then: logic.And(old(path), logic.Not(logic.And(stepped, excused, e.ok)))})
		e.Holds = logic.Not(logic.And(stepped, asked, e.ok))
	}
	if e.alarms != nil {
		e.Holds = logic.And(e.Holds, allOf(e.alarms.Nodes, func(n *network.Node) *logic.Expr {
			return logic.Not(network.Exists(n.Vars, logic.And(n.InForce(), rings(n))))
		}))
	}
	e.Holds = logic.Implies(path, e.Holds)
	e.Unoffered = logic.And(path, stepped, e.m.Stable(), Subset{Nodes: those(norms, surelyOffers)}.Active(), logic.Not(Subset{Nodes: those(ours.Nodes(), offers)}.Any()))
	e.Safe = append(e.Safe, e.Holds, e.Covered)
	e.goal = e.Formula()
	return e
}

// compile returns the two sides. If they are joint, the conclusion hears what happens to the clauses of the premise.
func (e *Entailment) compile(module *spec.Module, i *implication, joint, mutual bool) (ours, theirs Side) {
	premise, whole := i.contract(i.premises...)
	norms, alarms := i.part(i.conclusion, nil), i.part(i.conclusion, module.Semantics.Norm(logic.OpForbidden, logic.Any))
	conclusion, named := i.contract(norms)
	clauses := slices.Clip(conclusion.Clauses)
	if alarms != logic.True {
		clauses = append(clauses, &spec.Clause{Name: "the formula", Span: i.claim.Span, Formula: alarms})
	}
	if joint && !mutual && !named {
		// In one network, the conclusion could give powers, and take acts away from the duties of the premise.
		if norms.MentionsFunc(func(s *logic.Symbol) bool { return s.Power }) || takesTurns(norms) {
			bailout.Errorf("its conclusion has `violated` or `met` beside a power, `separately` or `every`")
		}
		for _, copied := range clauses {
			copied.Violated, copied.Met = nil, nil // or a breach would count twice
		}
		all := operand(module, &spec.Contract{Name: premise.Name, Clauses: slices.Concat(premise.Clauses, clauses)}, "norm", nil, whole && !slices.Contains(module.Contracts, premise), whole)
		ours, theirs = Whole(all).Only(all.Clauses[:len(premise.Clauses)]...), Whole(all).Only(all.Clauses[len(premise.Clauses):]...)
	} else {
		ours = Whole(operand(module, premise, "premise", nil, !slices.Contains(module.Contracts, premise), whole && !mutual))
		theirs = Whole(operand(module, &spec.Contract{Name: conclusion.Name, Clauses: clauses}, "conclusion", ours.Network, false, false))
	}
	if e.premise = premise; alarms != logic.True {
		if e.alarms = theirs.Clauses[len(theirs.Clauses)-1]; mutual {
			bailout.Errorf("a side of its <=> has a bare condition")
		}
	}
	if mutual {
		ours, theirs = ours.Unmatched(theirs), theirs.Unmatched(ours)
	} else if theirs.Network != ours.Network {
		if theirs = theirs.Unmatched(ours); e.alarms != nil {
			theirs = theirs.Only(append(theirs.Clauses, e.alarms)...)
		}
	}
	if joint && theirs.Network != ours.Network && len(theirs.Clauses) > 0 {
		bailout.Errorf("both its sides say what `violated` or `met` means")
	}
	return ours, theirs
}

// operand compiles a side. Only a whole contract that is given limits the powers, and beside other norms only those that it gives.
func operand(module *spec.Module, contract *spec.Contract, prefix string, other *network.Network, partial, limits bool) *network.Network {
	n := bailout.Must(network.Compile(module, contract))
	nameRelations(n, prefix, other)
	for i, p := range n.Powers {
		if !limits || partial && p.Effective == logic.Never {
			n.Powers[i].Effective = logic.True
		}
	}
	return n
}

// begin lets the runs start where the conditions of the claim hold. Unless it asks what time it then is, that is before every date that it names.
// A contract that has no formula has not put the first values of its variables among them, and gives them here.
func (e *Entailment) begin(i *implication) {
	givesValues := slices.ContainsFunc(i.premises, network.LeavesOut)
	for _, k := range e.m.Module.Kept {
		e.Initial = append(e.Initial, core(k.Start()))
	}
	early := []*logic.Expr{e.Ours.early, e.Theirs.early}
	e.Start = slices.DeleteFunc(slices.Clone(e.Start), func(c *logic.Expr) bool {
		return !givesValues && slices.Contains(e.Initial, c) || slices.Contains(early, c)
	})
	if !slices.Contains(logic.Symbols(atFirst(slices.Concat(i.conditions, i.premises, []*logic.Expr{i.conclusion})...)...), logic.Now) {
		e.conditions = slices.Concat(e.conditions, early)
	}
	for _, c := range e.conditions {
		if c.Present() { // of the others, a proof makes no use
			e.Start = append(e.Start, c)
		}
	}
}

// atFirst returns the conditions and the terms that some formulas read in their first state, outside all modalities.
func atFirst(formulas ...*logic.Expr) (read []*logic.Expr) {
	for _, e := range formulas {
		switch op := e.Op(); {
		case !e.Has(logic.Modal):
			read = append(read, core(e))
		case op == logic.OpNot, op == logic.OpAnd, op == logic.OpOr, op == logic.OpImplies, op == logic.OpIte, op == logic.OpForall, op == logic.OpLet, op == logic.OpNote:
			read = append(read, atFirst(e.Args()...)...)
		}
	}
	return read
}

// norms returns the nodes of the conclusion, without its alarms.
func (e *Entailment) norms() []*network.Node {
	return those(e.Theirs.Nodes(), func(n *network.Node) bool { return n.Clause != e.alarms })
}

// rings says of an instance among the alarms that its bare condition is false.
func rings(n *network.Node) *logic.Expr { return logic.Present(n.OnStep.Breach()) }

// sinceLastStep says that the transition into a state, or one of the ticks just before it, violated some of the nodes.
func (c *Comparison) sinceLastStep(name string, nodes []*network.Node) *logic.Expr {
	violated := fact("violated'" + name)
	c.Definitions = append(c.Definitions, safety.Definition{
		Symbol: violated.Symbol(), First: logic.Never, Then: logic.Or(anyOf(nodes, c.m.Breach), old(logic.And(c.m.tick, violated))),
	})
	return violated
}

func offers(n *network.Node) bool { return n.Options != nil }

// surelyOffers reports whether an instance is false in a state with no step.
func surelyOffers(n *network.Node) bool {
	return len(n.Options) == 1 && n.Kind != network.Alternatives && n.Norm.Op() != logic.OpImplies
}

// covered says that all which some nodes offer or wait for, other nodes do too, and no later.
func (c *Comparison) covered(nodes, others []*network.Node) *logic.Expr {
	waits := func(duty network.Duty) *logic.Expr {
		return anyOf(those(others, surelyOffers), func(n *network.Node) *logic.Expr {
			return network.Exists(n.Vars, logic.And(n.Active(), anyOf(n.Options[0].Duties, func(own network.Duty) *logic.Expr {
				if own.Timer == nil || duty.Timer == nil { // `until` and `eventually` also rule out endless paths
					return logic.Never
				} else if duty.Timer.Early && !own.Timer.Early {
					return logic.And(sameStep(own.Met, duty.Met), logic.New(logic.OpLess, own.Timer.End, duty.Timer.End))
				}
				return logic.And(sameStep(own.Met, duty.Met), logic.Not(logic.New(logic.OpLess, duty.Timer.End, own.Timer.End)))
			})))
		})
	}
	return logic.And(c.offered(Subset{Nodes: those(nodes, offers)}, others, true), logic.Implies(c.ready(), allOf(nodes, func(n *network.Node) *logic.Expr {
		each := allOf(n.Options, func(o network.Option) *logic.Expr { return allOf(o.Duties, waits) })
		// In a model, one side of an `or` holds on all paths, and a run tells only of one.
		return logic.Forall(n.Vars, logic.Implies(n.Active(), logic.And(each, logic.Truth(n.Kind != network.Alternatives))))
	})))
}

// ReadsOutcomes reports whether a formula reads `violated` or `met`, itself or through kept variables.
func ReadsOutcomes(module *spec.Module, formula *logic.Expr) bool {
	return slices.ContainsFunc(evolution.Reads(module.Kept, formula), func(s *logic.Symbol) bool { return s.Outcome })
}

func holdsOp(e *logic.Expr, ops ...logic.Op) bool {
	return slices.ContainsFunc(slices.Collect(logic.Subexprs(e)), func(part *logic.Expr) bool { return slices.Contains(ops, part.Op()) })
}

func readsOk(e *logic.Expr) bool { return holdsOp(e, logic.OpOk) }

func takesTurns(e *logic.Expr) bool {
	return slices.ContainsFunc(slices.Collect(logic.Subexprs(e)), func(part *logic.Expr) bool {
		return part.Op() == logic.OpEvery || (part.Op() == logic.OpWithinTime || part.Op() == logic.OpBy) && logic.Separately(part)
	})
}

package analysis

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A finding is a conflict with its evidence.
type finding struct {
	Conflict
	suspect suspect
	clauses []*network.Clause
	run     *trace.Run
	end     *trace.Replayed

	sealed  verdict.Sealed
	theorem *sequent.Theorem
	proof   *reach.Proof
	goal    *logic.Expr
}

// needsPlan says that a duty can be met after all, once so many steps have prepared it.
type needsPlan int

func (n needsPlan) Error() string {
	return "a duty can be met after other steps, and no plan for those is known to work in every state"
}

var errSpurious = errors.New("the steps that the proof tries do not serve in some state where other steps do")

// confirm has the monitor follow the run of a suspect, and proves that what it then has in force does clash.
func (c *conflictSearch) confirm(ctx context.Context, s *suspect) (*finding, error) {
	run := s.run
	if last := run.States()[len(run.Transitions)]; last.Closed { // a step needs the next instant
		later := logic.Number(new(big.Rat).Add(cmp.Or(last.Time(), logic.Integer(0)).Number(), logic.Integer(1).Number()))
		last.Closed, last.Values = false, append([]logic.Assignment{{Target: logic.Ref(logic.Now), Value: later}}, slices.DeleteFunc(slices.Clone(last.Values),
			func(a logic.Assignment) bool { return a.Target.Symbol() == logic.Now })...)
		run = run.Prefix(len(run.Transitions))
		run.Transitions = append(run.Transitions, last)
	}
	f, err := c.clashAfter(ctx, s, run, s.among)
	if err != nil {
		return nil, err
	}
	// A duty is asked about in its last second, and may be lost long before.
	idle := len(run.Transitions)
	for idle > 0 && run.Transitions[idle-1].Tick {
		idle--
	}
	sooner, cancel := context.WithTimeout(ctx, asideTime/2)
	defer cancel()
	for ; idle < len(run.Transitions) && sooner.Err() == nil; idle++ {
		if early, err := c.clashAfter(sooner, s, run.Prefix(idle), f.clauses); err == nil {
			return early, nil
		}
	}
	return f, nil
}

// An ending is the questions about what can be done after one run.
type ending struct {
	*conduct.Aftermath
	ctx     context.Context
	engine  search
	denied  []*logic.Expr // a condition for each wish; the first is for any step
	doubt   error         // why a question had no answer
	plan    needsPlan
	repeats bool // the duty may have to be met several times, and a plan does that in as many steps
}

// denies reports whether no steps that keep to some conditions grant a wish.
func (e *ending) denies(wish int, compliant []*logic.Expr) bool {
	answer := e.engine.Check(e.ctx, e.denied[wish], compliant...)
	if e.doubt = cmp.Or(e.doubt, answer.Reason); answer.Run != nil {
		run := runOf(e.Module, answer.Run)
		steps := run.Steps()
		for _, t := range run.Transitions {
			if e.repeats {
				steps += max(len(t.Done)-1, 0)
			}
		}
		e.plan = max(e.plan, needsPlan(steps-1))
	}
	return answer.Holds
}

func (c *conflictSearch) side() conduct.Side {
	if c.whole == nil {
		c.whole = new(conduct.Whole(c.freedom.Network))
	}
	return *c.whole
}

// clashAfter looks for a least set of the clauses that is in conflict after a run, and seals it.
func (c *conflictSearch) clashAfter(ctx context.Context, s *suspect, run *trace.Run, clauses []*network.Clause) (*finding, error) {
	end, err := trace.Replay(c.freedom.Network, run)
	if err != nil || end.Closed() {
		return nil, cmp.Or(err, errSpurious)
	}
	instances, wishes := end.Instances(), []conduct.Wish{{}}
	options := map[int][][]int{} // of an instance, as positions among the wishes
	for i, instance := range instances {
		if instance.Node != s.node || instance.Suspended {
			continue
		}
		for _, option := range conduct.Wishes(instance) {
			var positions []int
			for _, wish := range option {
				positions, wishes = append(positions, len(wishes)), append(wishes, wish)
			}
			options[i] = append(options[i], positions)
		}
	}
	e := &ending{Aftermath: conduct.After(end, c.side().Only(clauses...)), ctx: ctx}
	e.repeats = s.node != nil && e.Restarts(s.node)
	problem := e.Denies(wishes)
	e.engine, e.denied = c.search(problem, persisting(end, problem)), problem.Safe

	f := &finding{suspect: *s, run: run, end: end}
	clash, denied := &f.Witness.Clash, []int{0}
	if !e.denies(0, e.Complies(clauses...)) {
		for clash.Instance, denied = 0, nil; clash.Instance < len(instances); clash.Instance++ {
			if clash.Wishes, denied = e.deniedOf(options[clash.Instance], clauses); denied != nil {
				break
			}
		}
		switch {
		case denied == nil && e.plan > 0 && e.doubt == nil:
			return nil, e.plan
		case denied == nil:
			return nil, cmp.Or(e.doubt, errSpurious)
		}
		f.Kind, f.clauses = kindOf(conduct.Wishes(instances[clash.Instance]), clash.Wishes), []*network.Clause{s.node.Clause}
		f.Norms, f.Movable = []trace.Norm{end.Describe(instances[clash.Instance])}, instances[clash.Instance].Node.Urgent != logic.Never
	}
	deniesAll := func(compliant []*logic.Expr) bool {
		return !slices.ContainsFunc(denied, func(wish int) bool { return !e.denies(wish, compliant) })
	}
	others := slices.DeleteFunc(slices.Clone(clauses), func(c *network.Clause) bool { return slices.Contains(f.clauses, c) })
	f.clauses = inOrder(append(least(others, func(some []*network.Clause) bool { return deniesAll(e.Complies(slices.Concat(some, f.clauses)...)) }), f.clauses...))
	for _, clause := range f.clauses {
		clash.Clauses = append(clash.Clauses, clause.Index)
	}
	for _, i := range e.barring(instances, f.clauses, deniesAll) {
		if norm := end.Describe(i); !slices.Contains(f.Norms, norm) {
			f.Norms = append(f.Norms, norm)
		}
	}
	f.Witness.Run = run.Saved()
	return f, c.seal(ctx, f)
}

// persisting guesses invariants of an aftermath: what holds at its start holds in its first state, or for ever, or until a period is over.
func persisting(end *trace.Replayed, p *safety.Problem) (guesses []*logic.Expr) {
	defined, first := map[*logic.Symbol]bool{}, logic.Never
	for _, d := range p.Definitions {
		if defined[d.Symbol] = true; d.First == logic.True && d.Then == logic.Never {
			first = logic.Ref(d.Symbol)
		}
	}
	facts := slices.Clone(p.Start)
	for _, d := range p.Definitions {
		if d.Symbol.Sort == logic.Bool {
			facts = append(facts, logic.Forall(d.Params, logic.Implies(logic.Ref(d.Symbol, logic.Refs(d.Params)...), d.First)))
		}
	}
	for _, i := range end.Instances() {
		if at := func(e *logic.Expr) *logic.Expr { return logic.Put(e, i.Node.Vars, i.Args) }; defined[i.Node.Relation] {
			facts = append(facts, at(i.Node.InForce()))
			for _, t := range i.Node.Timers {
				guesses = append(guesses, at(logic.Or(i.Node.InForce(), t.Expired())))
			}
		}
	}
	for _, fact := range facts {
		guesses = append(guesses, fact, logic.Implies(first, fact))
	}
	return guesses
}

// deniedOf returns a wish of each option that the clauses deny: its position in the option, and among all. It returns nil if an option has none.
func (e *ending) deniedOf(options [][]int, clauses []*network.Clause) (positions, denied []int) {
	for _, option := range options {
		at := slices.IndexFunc(option, func(wish int) bool { return e.denies(wish, e.Complies(clauses...)) })
		if at < 0 {
			return nil, nil
		}
		positions, denied = append(positions, at), append(denied, option[at])
	}
	return positions, denied
}

// barring returns a least set of the instances of some clauses without whose demands on the next step the wishes would be granted.
// If what comes into force later is enough, it returns those that demand anything.
func (e *ending) barring(instances []trace.Instance, clauses []*network.Clause, denies func([]*logic.Expr) bool) []trace.Instance {
	instances = slices.DeleteFunc(slices.Clone(instances), func(i trace.Instance) bool { return !demands(i, clauses) })
	needed := least(instances, func(some []trace.Instance) bool {
		var compliant []*logic.Expr
		for _, c := range e.Complies(clauses...) {
			compliant = append(compliant, logic.Or(e.AtOnce(), c))
		}
		for _, i := range some {
			breach := logic.Put(network.Exists(i.Node.OnStep.Match, i.Node.OnStep.Violation), i.Node.Vars, i.Args)
			compliant = append(compliant, logic.Not(logic.And(e.AtOnce(), breach)))
		}
		return denies(compliant)
	})
	for _, c := range clauses {
		if of := func(i trace.Instance) bool { return i.Node.Clause == c }; !slices.ContainsFunc(needed, of) && slices.ContainsFunc(instances, of) {
			needed = append(needed, instances[slices.IndexFunc(instances, of)])
		}
	}
	slices.SortStableFunc(needed, func(a, b trace.Instance) int { return a.Node.Clause.Index - b.Node.Clause.Index })
	return needed
}

// seal has the kernel check that the clash of a finding stands.
func (c *conflictSearch) seal(ctx context.Context, f *finding) error {
	conflict, err := f.Witness.Clash.Conflict(f.end, c.side())
	if err != nil {
		return err
	}
	q, problem := *c.inquiry, conflict.Problem()
	engine := q.search(problem, persisting(f.end, problem))
	for _, answer := range engine.CheckAll(ctx, problem.Safe) {
		if !answer.Holds {
			return cmp.Or(answer.Reason, errors.New("the search does not repeat its answer, which is a fault in clprove"))
		}
	}
	q.ctx, f.goal = ctx, problem.Formula()
	if f.theorem, f.proof, err = q.prove(engine, c.freedom, problem); err == nil {
		f.sealed, err = verdict.ByConflict(c.module, c.claim, conflict, f.theorem)
	}
	return err
}

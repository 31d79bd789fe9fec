package watch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// Trusted is what has been proved of a triple, against the bodies of its system.
type Trusted struct {
	Triple *spec.Triple
	Whole  bool
	// If not all of it: the paths through those bodies on which it is proved, and the others.
	Proved, Open []string

	where *logic.Expr // the condition, before the event, under which it is proved
}

// maxPaths bounds the paths of one triple, each of which takes a proof. Later branches are not told apart.
const maxPaths = 64

// A branch is an `if`, with a flag that an instance raises when it enters it.
type branch struct {
	span    syntax.Span
	entered *logic.Symbol
	this    *logic.Symbol // or nil
}

// A path is a condition on the state before an event, and the branches that are then taken.
type path struct {
	condition *logic.Expr
	taken     []string
}

func (p path) String() string {
	if p.taken == nil {
		return "the path that enters no `if`"
	}
	return "the path through " + strings.Join(p.taken, " and ")
}

// Trust proves what it can of each triple. It assumes nothing of the state before
// the event but the pre-condition, since a log may be in any state. So it
// uses only the laws about constants.
func Trust(ctx context.Context, module *spec.Module, system *spec.System, solver *smt.Session) (all []Trusted, err error) {
	laws := slices.DeleteFunc(slices.Clone(module.Laws), func(law logic.Law) bool { return !symbolic.Core(law.Formula).Rigid() })
	decider, err := decide.New(laws, solver)
	if err != nil {
		return nil, err
	}
	proves := func(goal *logic.Expr) bool {
		found := decider.Prove(ctx, goal, 0)
		if u, ok := errors.AsType[*smt.Undecided](found.Reason); ok && u.Cause != smt.GaveUp {
			err = u
		}
		return found.Theorem.Proves(goal)
	}
	for _, t := range system.Triples {
		k, later := symbolic.NewCompiler(logic.Witness, map[string]int{}), &logic.Symbol{Name: "later", Kind: logic.Witness, Sort: logic.Real}
		var branches []branch
		var unentered logic.Store
		k.Entering = func(s *spec.Statement) *logic.Expr {
			params, instance := k.Instance(nil)
			b := branch{s.Span, &logic.Symbol{Name: "entered", Kind: logic.Variable, Sort: logic.Bool, Params: params}, k.This}
			branches, unentered = append(branches, b), unentered.With(logic.Term(b.entered, logic.Never))
			return logic.New(logic.OpAssign, logic.Ref(b.entered, instance...), logic.True)
		}
		// The automaton's own `this` is bound in its transitions, so the triple's needs another name.
		this, self := []*logic.Symbol{t.Owner.This}, []*logic.Symbol(nil)
		if t.Owner.This == nil {
			this = nil
		} else {
			self = []*logic.Symbol{{Name: "this", Kind: logic.Constant, Sort: t.Owner.This.Sort}}
		}
		statements := k.Event(system, t.Event)
		effect := symbolic.Step(statements, unentered, logic.Ref(later))
		pre := logic.And(logic.Put(t.Pre, this, logic.Refs(self)), symbolic.Enabled(system, nil, t.Event), symbolic.AtMost(logic.Ref(logic.Now), logic.Ref(later)))
		post := logic.Implies(effect.Known, symbolic.View{Now: effect.After}.Read(logic.Put(t.Post, this, logic.Refs(self))))
		for _, check := range effect.Assertions {
			post = logic.And(post, check.Formula)
		}
		post = logic.And(post, symbolic.Goal(&spec.SystemClaim{Procedures: k.Relied}))

		trusted := Trusted{Triple: t, where: logic.True, Whole: proves(logic.Implies(pre, post))}
		if !trusted.Whole {
			trusted.where = logic.Never
			for _, p := range paths(system, t.Event, branches, effect.After, func(c *logic.Expr) bool { return !proves(logic.Not(logic.And(pre, c))) }) {
				if proves(logic.Implies(logic.And(pre, p.condition), post)) {
					trusted.Proved, trusted.where = append(trusted.Proved, p.String()), logic.Or(trusted.where, p.condition)
				} else {
					trusted.Open = append(trusted.Open, p.String())
				}
			}
		}
		all = append(all, trusted)
	}
	return all, errors.Join(err, ctx.Err())
}

// paths splits the ways through the machines' bodies at each branch that the state before the event decides.
func paths(system *spec.System, event *spec.Event, branches []branch, after logic.Store, possible func(*logic.Expr) bool) []path {
	all := []path{{condition: logic.True}}
	for _, branch := range branches {
		var instance []*logic.Expr
		for _, m := range system.Machines {
			for _, t := range m.Transitions {
				if m.This == branch.this && t.Event == event && t.Names != nil && !m.Watches && instance == nil {
					instance = logic.Refs(event.Args[t.Names[0]:][:1])
				}
			}
		}
		if len(all) >= maxPaths || branch.this != nil && instance == nil {
			continue
		}
		taken := after.At(branch.entered, instance...)
		if taken.Has(logic.Witnessed) {
			continue
		}
		var split []path
		for _, p := range all {
			name := fmt.Sprintf("`%s` (%s)", concrete.Excerpt(branch.span), branch.span.Location())
			for _, part := range []path{{logic.And(p.condition, taken), append(slices.Clip(p.taken), name)}, {logic.And(p.condition, logic.Not(taken)), p.taken}} {
				if possible(part.condition) {
					split = append(split, part)
				}
			}
		}
		all = split
	}
	return all
}

package reach

import (
	"errors"
	"slices"
	"strconv"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// Commands are a transition system in which each step is one guarded command.
type Commands struct {
	Variables []safety.Definition // Then is not read. First is nil for any value
	Start     []*logic.Expr
	Moves     []Move
}

// A Move is a guarded command. Its formulas read the state before it by old(…), and any variable that is not listed is an input.
type Move struct {
	Guard   *logic.Expr
	Updates map[int]*logic.Expr // by the position of a variable, with its Params free. It may read the variables before that one
}

// A System is an [Engine] that knows its steps as guarded commands, and so can also list states and ask Z3 about each move.
type System struct {
	*Engine
	commands  Commands
	moves     map[*logic.Symbol]int // by the action that stands for each
	positions map[*logic.Symbol]int // of the variables
	unsure    bool                  // Z3 has run out of work on a candidate
}

// OfCommands returns an engine for guarded commands. It states each variable apart from the
// others, so that a question costs only as much as the moves that write what it reads.
func OfCommands(c Commands, laws []logic.Law, session *smt.Session) *System {
	problem, chosen := &safety.Problem{Start: c.Start}, logic.Ref(&logic.Symbol{Name: "move'", Kind: logic.Variable, Sort: logic.Int})
	moves, taken, writers := map[*logic.Symbol]int{}, make([]*logic.Expr, len(c.Moves)), make([][]int, len(c.Variables))
	for i, m := range c.Moves {
		action := &logic.Symbol{Name: "move'" + strconv.Itoa(i), Kind: logic.ActionName, Sort: logic.Action}
		moves[action], taken[i] = i, logic.New(logic.OpContains, logic.Ref(action))
		problem.Step = append(problem.Step, logic.Implies(taken[i], logic.And(m.Guard, logic.Equal(chosen, logic.Integer(int64(i))))))
		for v := range m.Updates {
			writers[v] = append(writers[v], i)
		}
	}
	cases := make([][]*logic.Expr, len(c.Variables))
	for v, d := range c.Variables {
		var idle, truths []*logic.Expr
		give := func(when, value *logic.Expr) {
			if d.Symbol.Sort == logic.Bool {
				truths = append(truths, logic.Not(logic.And(when, value)))
			} else {
				cases[v] = append(cases[v], logic.Implies(when, d.Is(value)))
			}
		}
		for _, i := range writers[v] {
			idle = append(idle, logic.Not(taken[i]))
			give(taken[i], c.Moves[i].Updates[v])
		}
		if give(safety.All(idle), unchanged(d)); d.Symbol.Sort == logic.Bool {
			if d.Then = logic.Not(safety.All(truths)); d.First == nil {
				d.First = logic.Ref(&logic.Symbol{Name: d.Symbol.Name + "'first", Kind: logic.Constant, Sort: logic.Bool, Params: d.Symbol.Params}, logic.Refs(d.Params)...)
			}
			problem.Definitions = append(problem.Definitions, d)
		}
	}
	e := &System{Engine: New(problem, laws, session, Options{}), commands: c, moves: moves, positions: map[*logic.Symbol]int{}}
	e.ofCommands = true
	for v, d := range c.Variables {
		if e.positions[d.Symbol] = v; d.Symbol.Sort != logic.Bool && d.First != nil {
			e.define(&e.start, d.Is(d.First), d.Symbol)
		}
		e.define(&e.scopes[0].step, safety.All(cases[v]), d.Symbol)
	}
	return e
}

// Moves returns the position of each move that a run takes.
func (e *System) Moves(run *Run) (moves []int) {
	for _, state := range run.States {
		for _, action := range state.Done {
			if move, is := e.moves[action.Symbol()]; is {
				moves = append(moves, move)
			}
		}
	}
	return moves
}

func unchanged(d safety.Definition) *logic.Expr {
	return bailout.Must(logic.Make(logic.Head{Op: logic.OpOld, Symbol: d.Symbol}, logic.Refs(d.Params)...))
}

// confirms asks Z3 whether a candidate holds at the start or, given what held before, after each move.
// Its own solver cannot tell, where a quantifier needs an instance that no atom suggests.
func (e *System) confirms(candidate *logic.Expr, before *index) bool {
	given := []*logic.Expr{logic.Not(candidate)}
	for _, f := range e.laws.all {
		given = append(given, f.formula)
	}
	follows := func(more ...*logic.Expr) bool {
		all := slices.Concat(given, more)
		holds, err := e.session.Contradictory(e.ctx, all)
		if u, ok := errors.AsType[*smt.Undecided](err); ok && u.Cause == smt.Stopped {
			bailout.With(ErrTime)
		} else if err != nil && (!ok || u.Cause != smt.GaveUp) {
			bailout.With(err)
		}
		e.unsure = e.unsure || errors.Is(err, smt.ErrWork)
		return holds
	}
	if before == nil {
		start, _ := e.problem.Conjuncts()
		for _, f := range e.start.all {
			start = append(start, f.formula)
		}
		return follows(start...)
	}
	for _, f := range slices.Concat(e.scopes[0].invariants.all, before.all) {
		if f.level >= 0 {
			given = append(given, bailout.Must(logic.Old(f.formula)))
		}
	}
	return !slices.ContainsFunc(e.commands.Moves, func(m Move) bool {
		changes := candidate.MentionsFunc(func(s *logic.Symbol) bool {
			v, listed := e.positions[s]
			return s.Kind == logic.Variable && (!listed || m.Updates[v] != nil)
		})
		if !changes {
			return false
		}
		step := m.Guard
		for v, d := range e.commands.Variables {
			value := m.Updates[v]
			if value == nil {
				value = unchanged(d)
			}
			step = logic.And(step, d.Is(value))
		}
		return !follows(step)
	})
}

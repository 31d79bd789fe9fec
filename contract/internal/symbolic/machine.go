// Package symbolic states the networks of contracts as circuits, so that all
// their runs can be searched at once. It adds no meaning to a network.
//
// A node without data is one latch. A node with data has any number of
// instances, and a machine follows a few: those whose values are witnesses,
// symbols that stand for any value and never change. What is shown of a few
// arbitrary instances holds of every choice of that many.
package symbolic

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A Machine is a system whose states and steps obey the declarations of a module.
type Machine struct {
	*reach.System
	Module *spec.Module

	z3      *smt.Session
	laws    []law
	initial []*logic.Expr // what holds in the first state only
	kept    map[*logic.Symbol]bool
	other   *logic.Expr // stands for the actions that the module does not declare

	simplified map[*logic.Expr]*logic.Expr
	after      map[*logic.Expr]reach.Lit
	holes      map[*logic.Symbol]reach.Lit
	witnesses  map[witnessKey]*logic.Symbol
	made       []*logic.Symbol // the witnesses, in order
	copyOf     map[*logic.Symbol]int
	ghosts     map[*logic.Symbol]bool
}

type law struct {
	logic.Law
	core *logic.Expr
}

// ErrBeyond marks what the analyses cannot decide, although it is a well-formed contract.
var ErrBeyond = errors.New("the analysis cannot decide this")

// A refusal carries an error up to an exported function.
type refusal struct{ error }

func giveUp(format string, args ...any) {
	panic(refusal{fmt.Errorf("%w: %s", ErrBeyond, fmt.Sprintf(format, args...))})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(refusal{err})
	}
	return value
}

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case refusal:
		*err = r.error
	default:
		panic(r)
	}
}

// New returns a machine that holds no contract yet.
func New(module *spec.Module, z3 *smt.Session) (m *Machine, err error) {
	defer catch(&err)
	m = &Machine{
		System: reach.New(z3), Module: module, z3: z3, kept: map[*logic.Symbol]bool{},
		other:      logic.Ref(&logic.Symbol{Name: "other", Kind: logic.ActionName, Sort: logic.Action}),
		simplified: map[*logic.Expr]*logic.Expr{}, after: map[*logic.Expr]reach.Lit{}, holes: map[*logic.Symbol]reach.Lit{},
		witnesses: map[witnessKey]*logic.Symbol{}, copyOf: map[*logic.Symbol]int{}, ghosts: map[*logic.Symbol]bool{},
	}
	for _, kept := range module.Kept {
		m.kept[kept.Variable] = true
		start := m.Simplify(must(logic.Translate(kept.Start())))
		m.initial = append(m.initial, start)
		m.Require(reach.Law{Holds: m.Implies(m.First, m.Now(start)), About: []*logic.Symbol{kept.Variable}})
	}
	for _, declared := range module.Laws {
		l := law{declared, m.Simplify(must(logic.Translate(declared.Formula)))}
		m.laws = append(m.laws, l)
		m.obey(l)
	}
	return m, nil
}

func (m *Machine) obey(l law) {
	about := logic.Symbols(l.core)
	keep := func(wanted func(*logic.Symbol) bool) {
		about = slices.DeleteFunc(about, func(s *logic.Symbol) bool { return !wanted(s) })
	}
	switch {
	case l.Kind == logic.Conflict && !l.core.Has(logic.ReadsState|logic.ReadsPast) && onlyForbids(l.core, true):
		keep(func(s *logic.Symbol) bool { return s.Kind == logic.ActionName })
		m.Require(reach.Law{Holds: m.Then(l.core), Step: true, About: about, OnlyWithAll: m.needsEach(l.core, about)})
		return
	case l.Kind == logic.Evolution:
		// Such a law only says what its own variable becomes, which always has an answer.
		keep(func(s *logic.Symbol) bool { return s == logic.Now || m.kept[s] })
	case !l.core.Has(logic.Data) || l.core.Has(logic.ReadsStep) ||
		slices.ContainsFunc(about, func(s *logic.Symbol) bool { return m.kept[s] }):
		about = nil
	default:
		keep(func(s *logic.Symbol) bool { return s.Kind != logic.Member })
	}
	m.Require(reach.Law{Holds: m.Then(l.core), Step: true, About: about})
	if l.core.Present() {
		m.Require(reach.Law{Holds: m.Now(l.core), About: about})
	}
}

// needsEach reports whether a law holds of every step that lacks any one of the actions.
func (m *Machine) needsEach(law *logic.Expr, names []*logic.Symbol) bool {
	return !slices.ContainsFunc(names, func(name *logic.Symbol) bool {
		return logic.True != m.Simplify(contract.Rewrite(law, func(e *logic.Expr) *logic.Expr {
			if e.Op() == logic.OpContains && e.Arg(0).Symbol() == name {
				return logic.Never
			}
			return nil
		}))
	})
}

// onlyForbids reports whether a formula that holds of a step holds of each part of it.
func onlyForbids(e *logic.Expr, holds bool) bool {
	if !e.Has(logic.ReadsStep) {
		return true
	}
	if e.Op() == logic.OpContains {
		return !holds
	}
	return !slices.ContainsFunc(e.Args(), func(arg *logic.Expr) bool { return !onlyForbids(arg, holds != (e.Op() == logic.OpNot)) })
}

// Then returns the wire for a core formula that is read in the state that the step reaches.
func (m *Machine) Then(formula *logic.Expr) reach.Lit { return m.then(m.Simplify(formula)) }

func (m *Machine) then(e *logic.Expr) reach.Lit {
	l, known := m.after[e]
	if known {
		return l
	}
	switch hole, isHole := m.holes[e.Symbol()]; {
	case isHole:
		l = hole
	case e == logic.True:
	case e.Op() == logic.OpNot:
		l = m.then(e.Arg(0)).Not()
	case e.Op() == logic.OpAnd:
		l = m.And(m.then(e.Arg(0)), m.then(e.Arg(1)))
	case e.Op() == logic.OpContains && reach.Plain(e) && len(e.Args()) > 1:
		l = m.And(m.then(e.With(e.Args()[1:]...)), m.After(e))
	case e.Op() == logic.OpEqual && e.Arg(0).Sort().Numeric() && reach.IsDifference(e) && e.MentionsFunc(isTime):
		less := func(i int) reach.Lit { return m.then(m.Simplify(logic.New(logic.OpLess, e.Arg(i), e.Arg(1-i)))) }
		l = m.And(less(0).Not(), less(1).Not())
	case e.Has(logic.ReadsState | logic.ReadsStep):
		l = m.After(e)
	default:
		l = m.Before(present(e))
	}
	m.after[e] = l
	return l
}

// isTime reports whether a symbol is now, or holds a time that the network or the machine has noted.
func isTime(s *logic.Symbol) bool {
	return s == logic.Now || !contract.Named(s) && s.Sort == logic.Real
}

// Now returns the wire for a core formula that reads only the present state.
func (m *Machine) Now(formula *logic.Expr) reach.Lit { return m.Then(past(formula)) }

// atStart returns the wire for a formula that is read in the first state, to which no step has led.
func (m *Machine) atStart(formula *logic.Expr) reach.Lit {
	return m.Now(present(contract.Rewrite(formula, func(e *logic.Expr) *logic.Expr {
		switch e.Op() {
		case logic.OpOk:
			return logic.True
		case logic.OpContains, logic.OpExactly:
			return logic.Truth(len(e.Args()) == 0)
		}
		return nil
	})))
}

// hole returns a formula that stands for a wire, for use under a quantifier.
func (m *Machine) hole(l reach.Lit) *logic.Expr {
	if l.Wire() == reach.True {
		return logic.Truth(l == reach.True)
	}
	symbol := &logic.Symbol{Name: "_", Kind: logic.Variable, Sort: logic.Bool}
	m.holes[symbol] = l
	m.Require(reach.Law{Holds: m.Iff(m.After(logic.Ref(symbol)), l), Step: true, About: []*logic.Symbol{symbol}})
	return logic.Ref(symbol)
}

// Package oldmonitor follows one run of some contracts, step by step, and says what
// is violated and what is in force.
//
// It interprets a [contract.Network]. Instances are indexed by their bindings
// and their deadlines, so that a step costs what it changes, however many are open.
package oldmonitor

import (
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Step is one entry of a log. The monitor keeps none of its slices.
type Step struct {
	Time  Value // in seconds
	Timed bool  // otherwise no time passes
	Done  []Action
	Other int // how many undeclared actions it also holds
	Facts []Fact
	Line  int // where the log has it, or 0
}

// An Action is an occurrence of a declared action, with arguments of the right sorts.
type Action struct {
	Name *logic.Symbol
	Args []Value
}

// A Fact gives a value to a var, from the state reached on, or to a const.
type Fact struct {
	Name  *logic.Symbol
	Args  []Value
	Value Value
}

// An Observer is told what a monitor finds. Any of its functions may be nil.
type Observer struct {
	Found   func(*Violation) // at the end of the step that violates
	Settled func(*Violation) // when one that was found Open is no longer so
	Warn    func(message string)
}

// A Monitor follows one run. It is not safe for concurrent use, and must not be used after an error.
type Monitor struct {
	Observer
	module *spec.Module

	// What has been compiled.
	tests       map[*logic.Expr]test
	readings    map[*logic.Expr]reading
	slots       map[*logic.Symbol]*Value
	order       map[*contract.Clause]int
	starts      []*edge
	firstValues []func()
	updates     []search
	laws        []law
	sources     uint64
	strangers   int64
	readsOk     bool

	// The state, and the step into it.
	actions   map[*logic.Symbol]*action
	variables map[*logic.Symbol]*variable
	now       *variable
	done      []*action
	changed   []*variable
	size      int
	ok        bool
	steps     int
	timed     bool // some time has been given

	// The instances.
	seed     maphash.Seed
	cells    map[uint64]*cell
	waiting  map[uint64]*link
	timers   timers
	awake    []*cell
	anything source // fires on a step that is not empty
	breach   source // fires on a step that is not ok

	judgement
	warned map[string]bool
}

// New prepares a run of one or more networks of a module. Call [Monitor.Start] next.
func New(observer Observer, networks ...*contract.Network) (m *Monitor, err error) {
	defer catch(&err)
	module := networks[0].Module
	m = &Monitor{
		Observer: observer, module: module, ok: true, seed: maphash.MakeSeed(),
		tests: map[*logic.Expr]test{}, readings: map[*logic.Expr]reading{}, slots: map[*logic.Symbol]*Value{},
		order: map[*contract.Clause]int{}, actions: map[*logic.Symbol]*action{}, variables: map[*logic.Symbol]*variable{},
		cells: map[uint64]*cell{}, waiting: map[uint64]*link{}, warned: map[string]bool{},
	}
	m.now, m.anything, m.breach = m.variable(logic.Now), m.newSource(), m.newSource()
	m.keep(module.Kept)
	for _, network := range networks {
		m.compile(network)
		for _, clause := range network.Clauses {
			for _, note := range clause.Notes {
				m.warnOnce(fmt.Sprintf("%s: in clause `%s`, %s", clause.Span.Location(), clause.Name, note))
			}
		}
	}
	m.compileLaws()
	return m, nil
}

// Start puts the contracts in force, at the time and with the facts of first.
func (m *Monitor) Start(first *Step) (err error) {
	defer catch(&err)
	m.timed = first.Timed
	if first.Timed {
		m.now.value, m.now.before = first.Time, first.Time
	}
	for _, fact := range first.Facts {
		m.give(fact)
	}
	for _, give := range m.firstValues {
		give()
	}
	m.forgetStep()
	m.begin(&Step{Line: first.Line})
	m.checkLaws(true)
	m.source = member{origin: m.origin()}
	for _, e := range m.starts {
		e.take()
	}
	m.commit()
	return nil
}

// ErrBackwards is the error for a time that is earlier than the one before.
var ErrBackwards = errors.New("the time goes backwards from the start or the step before")

// Step takes one step.
func (m *Monitor) Step(step *Step) (err error) {
	defer catch(&err)
	m.advance(step)
	m.size = len(step.Done) + step.Other
	for _, a := range step.Done {
		if known := m.actions[a.Name]; known != nil {
			if len(known.occurrences) == 0 {
				m.done = append(m.done, known)
			}
			known.occurrences = append(known.occurrences, a.Args)
			m.fire(&known.source, a.Args)
		}
	}
	if m.size > 0 {
		m.fire(&m.anything, nil)
	}
	for _, fact := range step.Facts {
		m.give(fact)
	}
	for _, update := range m.updates {
		update()
	}
	m.checkLaws(false)
	m.judge()
	return nil
}

// Wait lets time pass without a step. Only the deadlines that run out are
// judged, and they count as violated by the step after the last. It ends the run.
func (m *Monitor) Wait(until Value) (err error) {
	defer catch(&err)
	for _, c := range m.awake {
		c.awake, c.touched = false, false
	}
	m.awake, m.waitingOnly = m.awake[:0], true
	m.advance(&Step{Time: until, Timed: true})
	m.judge()
	m.steps--
	return nil
}

func (m *Monitor) advance(step *Step) {
	m.forgetStep()
	m.steps++
	m.begin(step)
	if !step.Timed {
		return
	}
	if m.timed && step.Time.Compare(m.now.value) < 0 {
		panic(failure{ErrBackwards})
	}
	if !m.timed && len(m.timers.all) > 0 {
		m.warnOnce("deadlines began before the log gave a time, so they are counted from 1970-01-01; give the first line a time")
	}
	m.timed = true
	m.set(m.now, nil, step.Time)
	m.ring()
}

// Steps returns how many steps have been taken.
func (m *Monitor) Steps() int { return m.steps }

// Now returns the present time, and whether the run has given one.
func (m *Monitor) Now() (Value, bool) { return m.now.value, m.timed }

// A law is a `conflict` or an `assume` that the log has kept to so far.
type law struct {
	logic.Law
	holds test
}

func (m *Monitor) compileLaws() {
	for _, l := range m.module.Laws {
		// What the log cannot settle is taken on trust, as it is everywhere else.
		if l.Kind != logic.Evolution {
			_ = attempt(func() { m.laws = append(m.laws, law{l, m.condition(must(logic.Translate(l.Formula)))}) })
		}
	}
}

// checkLaws warns, once for each, when the log does what the declarations rule out.
func (m *Monitor) checkLaws(first bool) {
	timeOnly := len(m.changed) == 0 || len(m.changed) == 1 && m.changed[0] == m.now
	if !first && timeOnly && m.size < 2 {
		return
	}
	m.laws = slices.DeleteFunc(m.laws, func(l law) bool {
		holds := true
		if attempt(func() { holds = l.holds() }) == nil && !holds {
			m.warnOnce(fmt.Sprintf("%s: the log breaks this declaration at step %d, so what is proved from it may not hold of the log",
				l.Span.Location(), m.steps))
		}
		return !holds
	})
}

func (m *Monitor) warnOnce(message string) {
	if !m.warned[message] && m.Warn != nil {
		m.warned[message] = true
		m.Warn(message)
	}
}

// within gives the failures of work the place of a clause.
func (m *Monitor) within(span syntax.Span, clause string, work func()) {
	if err := attempt(work); err != nil {
		panic(failure{syntax.Errorf(span, "in clause `%s`, %v", clause, err)})
	}
}

// A failure carries an error in the contract or the log up to an exported function.
type failure struct{ error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(failure{err})
	}
	return value
}

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = r.error
	default:
		panic(r)
	}
}

func attempt(work func()) (err error) {
	defer catch(&err)
	work()
	return nil
}

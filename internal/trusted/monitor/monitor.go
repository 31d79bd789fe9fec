// Package monitor follows one run of some contracts, and says what is violated
// and what is in force. It is trusted.
//
// It runs a [network.Network], and knows nothing of what the guards stand for. Each
// evaluation records what it read, and an instance that a step leaves as it is sleeps until some
// of that changes. So a step costs what it changes, however many instances are open.
package monitor

import (
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// A Step is one entry of a log. The monitor keeps none of its slices.
type Step struct {
	Time  Value // in seconds
	Timed bool  // otherwise no time passes
	Done  []Action
	Other int // how many undeclared actions it also holds
	Facts []Fact
	Line  int    // where the log has it, or 0
	File  string // which log has it, if there are several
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
	Found   func(*Violation) // at the end of the transition that violates
	Settled func(*Violation) // when one that was found Open is no longer so
	Void    func(VoidAct)
	Warn    func(message string)
	Doubt   func(message string) // the verdict may be wrong for this reason
	// Stop is asked at each deadline. Its error ends the wait there, and leaves a monitor that can go on.
	Stop func() error
}

// A VoidAct is the use of a power at a time when no norm gave it effect.
type VoidAct struct {
	At     *Origin
	Action string
}

// A Monitor follows one run. It is not safe for concurrent use, and must not be used after an error.
type Monitor struct {
	transition
	program
	keeper   *keeper
	laws     []law
	fickle   bool // some law is
	followed []*history
	count    *variable // of the transitions, if a formula reads it
	told     map[string]bool
	skipping []*network.Clause
}

// New prepares a run of one or more networks of a module. Call [Monitor.Start] next.
func New(observer Observer, networks ...*network.Network) (m *Monitor, err error) {
	defer bailout.Catch(&err)
	module := networks[0].Module
	s := &state{
		index:   index{seed: maphash.MakeSeed()},
		actions: map[*logic.Symbol]*action{}, variables: map[*logic.Symbol]*variable{}, ok: true, version: 1,
	}
	s.now, s.closed = s.variable(logic.Now), s.variable(network.Closed)
	s.early.key, s.late.key, s.emptyStep, s.violation = s.newKey(), s.newKey(), s.newKey(), s.newKey()
	for _, declared := range module.Symbols {
		if declared.Kind == logic.Variable || declared.Kind == logic.Constant {
			s.variable(declared.Symbol)
		}
	}
	n := &names{slots: map[*logic.Symbol]*Value{}, relations: map[*logic.Symbol]*node{}, parameters: map[*logic.Sort][]*logic.Symbol{}}
	plain := newCompiler(s, n, nil)
	m = &Monitor{keeper: newKeeper(plain, module.Kept), told: map[string]bool{}}
	m.configuration = &configuration{state: s, countdowns: thresholds{key: s.newKey()}}
	m.ledger = &ledger{Observer: observer, reporter: reporter{module: module, dates: calendar.Of(module.Calendar), compiler: plain}}

	l := linker{transition: &m.transition, plain: plain, steps: newCompiler(s, n, plain), nodes: map[*network.Node]*node{}}
	l.powers = map[*logic.Symbol]*power{}
	l.link(networks)
	m.keeper.finish()
	l.linkOutcomes()
	l.readsTime = m.keeper.readsTime
	m.laws = lawsOf(module, networks, plain)
	m.fickle = slices.ContainsFunc(m.laws, func(l law) bool { return l.ofStep || l.ofTime })
	m.keeper.finish()
	m.followed = m.keeper.follow(l.clauses)
	l.compiled = len(s.variables)
	m.program, m.count = l.program, s.variables[network.Transitions]
	for _, c := range m.clauses {
		for _, note := range c.Notes {
			m.once(m.Warn, fmt.Sprintf("%s: in clause `%s`, %s", c.Span.Location(), c.Name, note))
		}
	}
	return m, nil
}

// Start puts the contracts in force, at the time and with the facts of first.
func (m *Monitor) Start(first *Step) (err error) {
	defer bailout.Catch(&err)
	if m.timed = first.Timed; first.Timed {
		m.set(m.now, nil, first.Time)
	}
	for _, fact := range first.Facts {
		m.give(fact)
	}
	for _, give := range m.keeper.firstValues {
		give()
	}
	for _, h := range m.keeper.histories {
		h.expire()
	}
	m.begin(onStep)
	m.open(&Step{Line: first.Line, File: first.File}, false)
	m.checkLaws(false)
	m.source = member{origin: m.origin()}
	for _, take := range m.starts {
		take()
	}
	m.commit(nil)
	m.checkAlarms()
	for _, c := range m.due {
		if c.clause.Recurs && m.timed && slices.ContainsFunc(c.members, func(i member) bool { return m.isPast(c, i.node) }) {
			m.skipping = append(m.skipping, c.clause.Clause)
		}
	}
	m.settle()
	return nil
}

// isPast reports whether an instance waits for a day that is over.
func (m *Monitor) isPast(c *cell, n *node) bool {
	load(n.slots, c.values)
	today := dated(m.dates, logic.Midnight, []Value{dated(m.dates, logic.DayOf, []Value{m.now.value})})
	return n.Kind == network.Watcher && slices.ContainsFunc(n.Timers, func(t network.Timer) bool {
		return m.keeper.term(t.End)().Compare(today) < 0
	})
}

// Skipping lists the clauses whose `every` has dates before the start, which therefore start nothing.
func (m *Monitor) Skipping() []*network.Clause { return m.skipping }

// ReadsTime reports whether what the monitor finds can depend on when things happen.
func (m *Monitor) ReadsTime() bool { return m.readsTime }

// ErrBackwards is the error for a time that is earlier than the one before.
var ErrBackwards = errors.New("the time goes backwards from the start or the step before")

// Step lets time pass up to that of a step, and takes it.
func (m *Monitor) Step(step *Step) (err error) {
	defer bailout.Catch(&err)
	if step.Timed && (!m.timed || step.Time != m.now.value) {
		m.advance(step.Time, false, step)
	}
	if m.closed.value.num != 0 {
		return ErrBackwards
	}
	m.steps++
	m.proceed(onStep)
	for _, fact := range step.Facts {
		m.give(fact)
	}
	m.open(step, false)
	m.perform(step.Done, step.Other)
	if len(m.powers) > 0 {
		m.dropVoid(step)
	}
	for _, update := range m.keeper.updates {
		update()
	}
	if len(m.laws) > 0 && (m.size > 1 || m.fickle || slices.ContainsFunc(m.changed, func(v *variable) bool { return v != m.count })) {
		m.checkLaws(false)
	}
	if m.propagate(); m.countdowns.size() > 0 {
		m.countdowns.pass(&m.index, Integer(int64(m.taken)), true)
	}
	m.judge(&m.awake)
	m.conclude()
	m.follow(&m.awake)
	m.taken++
	m.commitStep()
	m.announce()
	m.settle()
	return nil
}

func (m *Monitor) perform(done []Action, others int) {
	for _, a := range done {
		if known := m.actions[a.Name]; known != nil {
			m.occur(known, a.Args)
		}
	}
	if m.size = len(done) + others; m.size == 0 {
		m.signal(m.emptyStep)
	}
}

// dropVoid takes out of the step each use of a power that has no effect.
func (m *Monitor) dropVoid(step *Step) {
	void := func(a Action) bool {
		p := m.powers[a.Name]
		for i := 0; p != nil && i < len(p.effective); i++ {
			if load(p.slots[i], a.Args); p.effective[i]() {
				return false
			}
		}
		if p != nil && m.Void != nil && m.shard.hasAct(a) {
			m.Void(VoidAct{m.origin(), a.String()})
		}
		return p != nil
	}
	if !slices.ContainsFunc(step.Done, func(a Action) bool { return a.Name.Power }) {
		return
	}
	if left := slices.DeleteFunc(slices.Clone(step.Done), void); len(left) < len(step.Done) {
		m.undo()
		m.perform(left, step.Other)
	}
}

// conclude makes known what the transition has done to the clauses.
func (m *Monitor) conclude() {
	counted := map[*debt]bool{} // several norms may share one violation
	for _, b := range m.breaches {
		if a := b.node.clause.violated; a != nil && b.node.Primary && !counted[b.debt] {
			counted[b.debt] = true
			m.occur(a, nil)
		}
	}
	for _, c := range m.met {
		m.occur(c.met, nil)
	}
	if m.kind == onStep || len(m.done) > 0 {
		for _, update := range m.keeper.lateUpdates {
			update()
		}
	}
	m.propagate()
}

// give takes a fact from the log.
func (m *Monitor) give(fact Fact) {
	switch v := m.variable(fact.Name); {
	case v.kept:
		m.once(m.Warn, "the log gives a value to `"+fact.Name.Name+"`, which the contract keeps itself; that value is ignored")
	case fact.Name.Kind == logic.Constant:
		m.keeper.fix(v, fact)
	default:
		m.set(v, fact.Args, fact.Value)
	}
}

// Steps returns how many steps have been taken.
func (m *Monitor) Steps() int { return m.steps }

// Now returns the present time, and whether the run has given one.
func (m *Monitor) Now() (Value, bool) { return m.now.value, m.timed }

// Calendar returns the calendar of the contracts.
func (m *Monitor) Calendar() *calendar.Calendar { return m.dates }

func (m *Monitor) once(tell func(string), message string) {
	if !m.told[message] && tell != nil {
		m.told[message] = true
		tell(message)
	}
}

func attempt(work func()) (err error) {
	defer bailout.Catch(&err)
	work()
	return nil
}

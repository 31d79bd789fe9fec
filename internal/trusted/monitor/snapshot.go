package monitor

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// A Snapshot is all that a monitor needs to go on from between two steps, as plain data. Its
// parts refer to each other by positions that count from 1, so that 0 is none.
type Snapshot struct {
	Program   [sha256.Size]byte // a digest of the networks, and of all else that gives the rest its meaning
	Steps     int
	Timed     bool
	Variables []savedVariable
	Instances []savedInstance
	Origins   []Origin
	Debts     []savedDebt
}

type savedVariable struct {
	Value, Unit Value
	Unset       bool
	Entries     []savedEntry
	Window      []savedOccurrence
}

type savedEntry struct {
	Args, Extremes []Value
	Value, Total   Value
	Count          int
}

type savedOccurrence struct {
	Entry          int
	Amount, Leaves Value
}

type savedInstance struct {
	Node, Origin, Debt int
	Values             []Value
}

// A savedDebt is a union, or a violation that is open, or else one that has been settled.
type savedDebt struct {
	Parts   [2]int
	Holders int
	Spoilt  bool

	Node, Trigger, At       int
	Text, Else              string
	Parties                 []string
	Bindings                []Value
	Due                     Value
	HasDue, EndsDay, Missed bool
}

// MarshalBinary implements [encoding.BinaryMarshaler].
func (v Value) MarshalBinary() ([]byte, error) {
	return append(binary.AppendVarint(binary.AppendVarint(nil, v.num), v.den), v.text...), nil
}

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (v *Value) UnmarshalBinary(data []byte) (err error) {
	rest := bytes.NewBuffer(data)
	if v.num, err = binary.ReadVarint(rest); err == nil {
		v.den, err = binary.ReadVarint(rest)
	}
	v.text = rest.String()
	return err
}

// A numbering gives each pointer a position from 1, and nil 0.
type numbering[T any] struct {
	all      []*T
	position map[*T]int
}

func (n *numbering[T]) of(item *T) int {
	if n.position == nil {
		n.position = map[*T]int{nil: 0}
	}
	if _, known := n.position[item]; !known {
		n.all = append(n.all, item)
		n.position[item] = len(n.all)
	}
	return n.position[item]
}

func (p *program) allNodes() (all []*node) {
	for _, c := range p.clauses {
		all = append(all, c.nodes...)
	}
	return all
}

// Snapshot returns the monitor's present state. It shares memory with the monitor until the next transition.
func (m *Monitor) Snapshot() *Snapshot {
	s := &Snapshot{Program: m.digest(), Steps: m.steps, Timed: m.timed}
	for _, v := range m.sortedVariables()[:m.compiled] {
		s.Variables = append(s.Variables, m.saveVariable(v))
	}
	var nodes numbering[network.Node]
	var origins numbering[Origin]
	var debts numbering[debt]
	for _, n := range m.allNodes() {
		nodes.of(n.Node)
	}
	for c := range m.allCells {
		for _, i := range c.members {
			s.Instances = append(s.Instances, savedInstance{nodes.of(i.node.Node), origins.of(i.origin), debts.of(i.debt), c.values})
		}
	}
	for i := 0; i < len(debts.all); i++ {
		d := debts.all[i]
		var saved savedDebt
		if v := d.violation; v != nil && v.Status == Open {
			saved = savedDebt{
				Node: nodes.of(v.Node), Trigger: origins.of(v.Trigger), At: origins.of(v.At), Text: v.Text, Else: v.Else,
				Parties: v.Parties, Due: v.Due, HasDue: v.HasDue, EndsDay: v.EndsDay, Missed: v.Missed,
			}
			for _, b := range v.Bindings {
				saved.Bindings = append(saved.Bindings, b.Value)
			}
		}
		saved.Parts, saved.Holders, saved.Spoilt = [2]int{debts.of(d.parts[0]), debts.of(d.parts[1])}, d.holders, d.spoilt
		s.Debts = append(s.Debts, saved)
	}
	for _, o := range origins.all {
		s.Origins = append(s.Origins, *o)
	}
	return s
}

func (m *Monitor) historyOf(v *variable) *history {
	if i := slices.IndexFunc(m.keeper.histories, func(h *history) bool { return h.v == v }); i >= 0 {
		return m.keeper.histories[i]
	}
	return new(history)
}

func (m *Monitor) saveVariable(v *variable) savedVariable {
	h := m.historyOf(v)
	saved := savedVariable{Value: v.value, Unset: v.unset, Unit: h.unit}
	var entries numbering[entry]
	for e := range v.table.all {
		var extremes []Value
		if e.tally.extremes != nil {
			extremes = e.tally.extremes.items()
		}
		entries.of(e)
		saved.Entries = append(saved.Entries, savedEntry{e.args, extremes, e.value, e.tally.total, e.tally.count})
	}
	for _, o := range h.window.items() {
		saved.Window = append(saved.Window, savedOccurrence{entries.of(o.entry), o.amount, o.leaves})
	}
	return saved
}

// ErrOtherProgram says that a snapshot was taken of other contracts, or of another shard.
var ErrOtherProgram = errors.New("it was saved for other contracts, another zone or another shard")

// Restore takes the place of [Monitor.Start], and goes on from what [Monitor.Snapshot] has returned.
func (m *Monitor) Restore(s *Snapshot) (err error) {
	defer bailout.Catch(&err)
	if s.Program != m.digest() {
		return ErrOtherProgram
	}
	m.steps, m.timed = s.Steps, s.Timed
	for i, v := range m.sortedVariables()[:m.compiled] {
		m.restoreVariable(v, s.Variables[i])
	}
	nodes, debts := m.allNodes(), make([]*debt, 1+len(s.Debts))
	for i := range s.Debts {
		debts[i+1] = new(debt)
	}
	for i, saved := range s.Debts {
		d := debts[i+1]
		d.parts, d.holders, d.spoilt = [2]*debt{debts[saved.Parts[0]], debts[saved.Parts[1]]}, saved.Holders, saved.Spoilt
		if saved.Node > 0 {
			d.violation = m.restoreViolation(nodes[saved.Node-1], saved, s.Origins)
		} else if saved.Parts[0] == 0 {
			d.violation = &Violation{Status: Unrepaired}
		}
	}
	for _, i := range s.Instances {
		n := nodes[i.Node-1]
		c := m.cellFor(n.clause, i.Values)
		m.replace(c, append(slices.Clip(c.members), member{node: n, origin: &s.Origins[i.Origin-1], debt: debts[i.Debt]}))
	}
	m.leave()
	m.checkAlarms()
	return nil
}

func (m *Monitor) restoreVariable(v *variable, saved savedVariable) {
	h := m.historyOf(v)
	v.value, v.before, v.unset, h.unit = saved.Value, saved.Value, saved.Unset, saved.Unit
	entries := make([]*entry, len(saved.Entries))
	for i, e := range saved.Entries {
		entries[i] = m.entry(v, e.Args)
		if entries[i].tally = (tally{count: e.Count, total: e.Total}); e.Extremes != nil {
			entries[i].tally.extremes = &queue[Value]{all: e.Extremes}
		}
		m.assign(v, entries[i], e.Value)
	}
	for _, o := range saved.Window {
		h.window.push(occurrence{entries[o.Entry-1], o.Amount, o.Leaves})
	}
}

func (m *Monitor) restoreViolation(n *node, saved savedDebt, origins []Origin) *Violation {
	why := occasion(onStep)
	if saved.Missed {
		why = occasion(onTick)
	}
	v := &Violation{Norm: m.outline(n, why), At: &origins[saved.At-1], Missed: saved.Missed}
	v.Trigger, v.Text, v.Else, v.Parties = &origins[saved.Trigger-1], saved.Text, saved.Else, saved.Parties
	v.Due, v.HasDue, v.EndsDay = saved.Due, saved.HasDue, saved.EndsDay
	for i, value := range saved.Bindings {
		v.Bindings[i].Value = value
	}
	return v
}

// digest sums up what the positions and values in a snapshot mean. Wording and comments are no part of it.
func (m *Monitor) digest() [sha256.Size]byte {
	if m.digested != nil {
		return *m.digested
	}
	hash := sha256.New()
	fmt.Fprintln(hash, m.shard, m.dates.Zone(), m.dates.WorkingWeek())
	var formulas []*logic.Expr
	for _, c := range m.clauses {
		fmt.Fprintln(hash, c.contract, c.Name)
		formulas = append(append(formulas, c.Formula), c.Formulas()...)
		for _, n := range c.nodes {
			formulas = append(formulas, n.InForce())
		}
	}
	for _, v := range m.sortedVariables()[:m.compiled] {
		fmt.Fprintln(hash, v.symbol.Name, v.symbol.Sort.Name, len(v.symbol.Params))
		formulas = append(formulas, m.keeper.rulesOf(v.symbol)...)
	}
	var parts numbering[logic.Expr]
	for e := range logic.Subexprs(formulas...) {
		head := e.Head()
		fmt.Fprintln(hash, parts.of(e), head.Op, head.Index, head.Text, cmp.Or(head.Symbol, logic.Now).Name)
		for _, arg := range e.Args() {
			fmt.Fprintln(hash, parts.of(arg))
		}
	}
	m.digested = (*[sha256.Size]byte)(hash.Sum(nil))
	return *m.digested
}

// rulesOf returns all that decides the value of a kept variable. It is core, and so holds the values of named constants.
func (k *keeper) rulesOf(x *logic.Symbol) (rules []*logic.Expr) {
	var effects []logic.Effect
	if h := x.History; h != nil {
		rules, effects = []*logic.Expr{h.Reset(), cmp.Or(h.Period.Length, logic.True)}, h.Occurrences()
	} else if kept := k.declared[x]; kept != nil {
		rules, effects = []*logic.Expr{bailout.Must(logic.Translate(kept.Initial))}, kept.Effects()
	}
	for _, e := range effects {
		rules = append(rules, cmp.Or(e.Action, logic.True), e.Guard, e.Value)
	}
	return rules
}

package oldmonitor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/contract"
)

// An Origin is a step of the run, or its start, which is step 0.
type Origin struct {
	Step, Line int
	Time       Value
	Timed      bool
	Waited     bool   // it is no step: time passed after the last one
	Done       string // the declared actions of the step, as a contract writes them, up to maxDone bytes
}

// maxDone is about how much of a step is remembered for each instance that it triggers.
const maxDone = 200

func (m *Monitor) origin() *Origin {
	if m.here == nil {
		m.text = m.text[:0]
		for i, a := range m.step.Done {
			if i > 0 {
				m.text = append(m.text, " & "...)
			}
			if len(m.text) > maxDone {
				m.text = append(m.text, "…"...)
				break
			}
			m.text = appendCall(m.text, a.Name, a.Args)
		}
		m.here = &Origin{m.steps, m.step.Line, m.now.value, m.timed, m.waitingOnly, string(m.text)}
	}
	return m.here
}

// Status says what has become of the reparation of a violation.
type Status uint8

// The statuses.
const (
	Open       Status = iota // some of it is still in force
	Repaired                 // all that it asked has been done
	Unrepaired               // there is none, or it asks nothing, or it was violated or cancelled in its turn
)

func (s Status) String() string { return [...]string{"open", "repaired", "unrepaired"}[s] }

// A Violation is what one step does to one clause with one set of bindings.
type Violation struct {
	Norm
	At      *Origin
	Status  Status
	Settled *Origin // the later step that changed the status, if one did

	debt *debt
	also []Norm // the others that the step violates, until they are gathered
}

// record returns the debt for a violation of the instance being judged.
func (m *Monitor) record() *debt {
	n := m.source.node
	norm := m.describe(m.source, true)
	if m.acting != n && n.Deadlines != nil {
		norm.Due = m.slot(contract.Held).plus(*n.class.slots[len(n.class.slots)-2])
	}
	key := strconv.Itoa(n.order)
	for _, b := range norm.Bindings {
		key += " " + b.Name + "=" + b.Value.Written(b.Sort)
	}
	if m.same == nil {
		m.same = map[string]*debt{}
	}
	d := m.same[key]
	if d == nil {
		d = &debt{violation: &Violation{Norm: norm, At: m.origin()}}
		d.violation.debt = d
		m.same[key] = d
		m.found = append(m.found, d.violation)
	} else {
		d.violation.also = append(d.violation.also, norm)
	}
	return d
}

// gather makes one of the norms that share a violation, so that none of them, and no party, goes untold.
func (v *Violation) gather() {
	if v.also == nil {
		return
	}
	all := append(v.also, v.Norm)
	slices.SortFunc(all, func(a, b Norm) int {
		return cmp.Or(a.Trigger.Step-b.Trigger.Step, cmp.Compare(a.Text, b.Text), slices.Compare(a.Parties, b.Parties), cmp.Compare(a.Else, b.Else))
	})
	var texts, reparations, parties []string
	for _, n := range all {
		texts, reparations, parties = appendNew(texts, n.Text), appendNew(reparations, n.Else), appendNew(parties, n.Parties...)
		if n.Text != all[0].Text && (!n.HasDue || all[0].HasDue && n.Due != all[0].Due) {
			all[0].HasDue = false
		}
	}
	v.Norm, v.also = all[0], nil
	v.Text, v.Else, v.Parties = conjunction(texts), conjunction(reparations), parties
}

func appendNew(list []string, texts ...string) []string {
	for _, text := range texts {
		if text != "" && !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}

func conjunction(formulas []string) string {
	if len(formulas) < 2 {
		return strings.Join(formulas, "")
	}
	return "(" + strings.Join(formulas, ") and (") + ")"
}

// announce tells the observer what the step did, in an order that does not depend on the indexes.
func (m *Monitor) announce() {
	if len(m.found)+len(m.settled) == 0 {
		return
	}
	for _, v := range m.found {
		v.gather()
	}
	byPlace := func(v, w *Violation) int { return cmp.Or(v.At.Step-w.At.Step, m.compare(&v.Norm, &w.Norm)) }
	slices.SortFunc(m.settled, byPlace)
	slices.SortFunc(m.found, byPlace)
	for _, v := range m.settled {
		if m.Settled != nil {
			m.Settled(v)
		}
	}
	for _, v := range m.found {
		if v.debt.holders == 0 {
			v.Status = Unrepaired
		}
		if m.Found != nil {
			m.Found(v)
		}
	}
}

// A debt is a violation, or the union of two debts. The instances that make up
// its reparation hold it, and it is repaired when the last of them has gone.
// The nil debt is none.
type debt struct {
	violation *Violation
	parts     [2]*debt
	holders   int
	spoilt    bool
}

func (d *debt) hold() {
	if d != nil {
		d.holders++
	}
}

// with returns the union of a debt that is held with another, and holds that instead.
func (d *debt) with(e *debt) *debt {
	if e == nil || e == d || d != nil && slices.Contains(d.parts[:], e) {
		return d
	}
	e.hold()
	if d == nil {
		return e
	}
	return &debt{parts: [2]*debt{d, e}, holders: 1}
}

func (d *debt) release(m *Monitor) {
	d.settle(m, Repaired, func(d *debt) bool {
		d.holders--
		return d.holders == 0
	})
}

func (d *debt) spoil(m *Monitor) {
	d.settle(m, Unrepaired, func(d *debt) bool {
		first := !d.spoilt
		d.spoilt = true
		return first
	})
}

// settle gives a status to the open violations that it reaches through debts that pass the test.
func (d *debt) settle(m *Monitor, status Status, passes func(*debt) bool) {
	var later []*debt
	for d != nil {
		next := (*debt)(nil)
		switch v := d.violation; {
		case !passes(d):
		case v == nil:
			next = d.parts[0]
			later = append(later, d.parts[1])
		case v.Status == Open:
			v.Status, v.Settled, m.settled = status, m.origin(), append(m.settled, v)
		}
		d = next
		if d == nil && len(later) > 0 {
			d, later = later[len(later)-1], later[:len(later)-1]
		}
	}
}

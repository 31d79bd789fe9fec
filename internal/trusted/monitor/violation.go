package monitor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// An Origin is a transition of the run, or its start, which is step 0.
type Origin struct {
	Step, Line int // for a tick, those of the step that comes next
	File       string
	Time       Value
	Timed      bool
	Tick       bool   // it is no step: time passed
	EndsDay    bool   // the tick ended a period with its last day
	Waited     bool   // the tick came with no step after it
	Done       string // the declared actions of the step, as a contract writes them, up to maxDone bytes
}

// compare puts origins in the order of the run.
func (o *Origin) compare(p *Origin) int {
	switch {
	case o.Step != p.Step:
		return o.Step - p.Step
	case o.Time != p.Time:
		return o.Time.Compare(p.Time)
	case o.Tick == p.Tick:
		return 0
	case o.Tick:
		return -1
	}
	return 1
}

// maxDone is about how much of a step is remembered for each instance that it triggers.
const maxDone = 200

// A ledger knows where the run is, and follows each violation until its reparation is settled.
type ledger struct {
	Observer
	reporter
	shard Shard

	step    *Step // the present one, or the one that the present tick leads up to; nil if there is none
	ticking bool
	endsDay bool       // the instance that is reacting has a last day, and this is a tick
	origins [2]*Origin // made when first needed, without and with EndsDay
	text    []byte

	found, settled []*Violation
	same           map[string]*debt // the violations of this step, by clause and bindings
}

// open says where the transitions from now on belong.
func (l *ledger) open(step *Step, ticking bool) {
	l.step, l.ticking, l.origins = step, ticking, [2]*Origin{}
}

func (l *ledger) origin() *Origin {
	endsDay, made := l.endsDay && l.ticking, &l.origins[0]
	if endsDay {
		made = &l.origins[1]
	}
	if *made != nil {
		return *made
	}
	o := &Origin{Step: l.steps, Time: l.compiler.now.value, Timed: l.timed, Tick: l.ticking, EndsDay: endsDay, Waited: l.step == nil}
	if l.step != nil {
		o.Line, o.File = l.step.Line, l.step.File
	}
	if *made = o; l.ticking {
		o.Step++
		return o
	}
	if len(l.step.Done) == 1 && len(l.step.Done[0].Args) == 0 {
		o.Done = l.step.Done[0].Name.Name
		return o
	}
	text := l.text[:0]
	for i, a := range l.step.Done {
		if i > 0 {
			text = append(text, " & "...)
		}
		if len(text) > maxDone {
			text = append(text, "…"...)
			break
		}
		text = appendCall(text, a.Name, a.Args)
	}
	o.Done, l.text = string(text), text
	return o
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

// A Violation is one missed deadline, or what one step does to one clause with one set of bindings.
type Violation struct {
	Norm
	At      *Origin
	Missed  bool // a deadline passed
	Status  Status
	Settled *Origin // the later transition that changed the status, if one did

	debt *debt
	also []Norm // the others that the step violates, until they are gathered
}

// record returns the debt for a violation of an instance whose values are loaded.
func (l *ledger) record(instance member, k kind) *debt {
	if !l.shard.hasViolation(instance.node) {
		return nil
	}
	v := &Violation{Norm: l.describe(instance, occasion(k)), At: l.origin(), Missed: k == onTick}
	v.debt = &debt{violation: v}
	if k == onStep {
		key := strconv.Itoa(instance.node.clause.order)
		for _, b := range v.Bindings {
			key += " " + b.Name + "=" + b.Value.Written(b.Sort)
		}
		if d := l.same[key]; d != nil {
			d.violation.also = append(d.violation.also, v.Norm)
			return d
		}
		if l.same == nil {
			l.same = map[string]*debt{}
		}
		l.same[key] = v.debt
	}
	l.found = append(l.found, v)
	return v.debt
}

// gather makes one of the norms that share a violation, so that none of them, and no party, goes untold.
func (v *Violation) gather() {
	if v.also == nil {
		return
	}
	all := append(v.also, v.Norm)
	slices.SortFunc(all, func(a, b Norm) int {
		return cmp.Or(a.Trigger.compare(b.Trigger), cmp.Compare(a.Text, b.Text), slices.Compare(a.Parties, b.Parties), cmp.Compare(a.Else, b.Else))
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

// announce tells the observer what the transition did, in an order that does not depend on the index.
func (l *ledger) announce() {
	if len(l.found)+len(l.settled) == 0 {
		return
	}
	for _, v := range l.found {
		v.gather()
	}
	slices.SortFunc(l.settled, (*Violation).compare)
	slices.SortFunc(l.found, (*Violation).compare)
	for _, v := range l.settled {
		if l.Settled != nil {
			l.Settled(v)
		}
	}
	for _, v := range l.found {
		if v.debt.holders == 0 {
			v.Status = Unrepaired
		}
		if l.Found != nil {
			l.Found(v)
		}
	}
	l.found, l.settled, l.same = l.found[:0], l.settled[:0], nil
}

func (v *Violation) compare(w *Violation) int {
	if order := cmp.Or(v.At.compare(w.At), v.order-w.order, v.Trigger.compare(w.Trigger)); order != 0 {
		return order
	}
	byValue := func(x, y Binding) int { return order(x.Value, y.Value) }
	return cmp.Or(slices.CompareFunc(v.Bindings, w.Bindings, byValue), strings.Compare(v.Text, w.Text))
}

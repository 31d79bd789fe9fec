package oldmonitor

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A Norm is an instance of a norm, as it is told to people.
type Norm struct {
	Contract string
	Clause   *contract.Clause
	Kind     contract.Kind // Obligation, Permission or Prohibition
	Text     string        // such as O(pay("INV-7", 20))
	Else     string        // what follows a violation, or ""
	Parties  []string      // who answers for its actions
	Bindings []Binding
	Trigger  *Origin

	Due       Value // when it falls due, or is over
	HasDue    bool
	DueStep   int  // the last step at which it can be met, if it has one
	Suspended bool // it is overridden for now, and any deadline will start afresh
}

// A Binding is the value of a ?x.
type Binding struct {
	Name  string
	Sort  *logic.Sort
	Value Value
}

// InForce yields the norms that are in force for the next step and are of the
// given kinds: by clause, and then oldest first.
func (m *Monitor) InForce(kinds ...contract.Kind) iter.Seq[Norm] {
	return func(yield func(Norm) bool) {
		for _, member := range m.sorted(func(n *node) bool { return slices.Contains(kinds, n.kind) }) {
			norm := m.describe(member, false)
			norm.Suspended = m.suspendedNow(member.node)
			if norm.Suspended && member.node.paused != nil {
				norm.HasDue, norm.DueStep = false, 0
			}
			if !yield(norm) {
				return
			}
		}
	}
}

// suspendedNow reports whether the instance whose values are loaded is overridden for the next step.
func (m *Monitor) suspendedNow(n *node) (suspended bool) {
	if n.overrides != nil {
		// An override that needs a value the log never gave is not known to hold.
		_ = attempt(func() { suspended = m.suspended(n, reached, true) })
	}
	return suspended
}

// sorted yields the instances of the wanted nodes, each with its values loaded.
func (m *Monitor) sorted(wanted func(*node) bool) iter.Seq2[*cell, member] {
	type instance struct {
		order, step int
		cell        *cell
		member      *member
	}
	all := make([]instance, 0, len(m.cells))
	for c := range m.allCells {
		for i, member := range c.members {
			if wanted(member.node) {
				all = append(all, instance{member.node.order, member.origin.Step, c, &c.members[i]})
			}
		}
	}
	slices.SortFunc(all, func(a, b instance) int {
		if order := cmp.Or(a.order-b.order, a.step-b.step); order != 0 {
			return order
		}
		return cmp.Or(slices.CompareFunc(a.cell.values, b.cell.values, order), a.member.node.ID-b.member.node.ID)
	})
	return func(yield func(*cell, member) bool) {
		for _, i := range all {
			load(i.cell.class.slots, i.cell.values)
			if !yield(i.cell, *i.member) {
				return
			}
		}
	}
}

// kindOf tells alternatives as the most demanding kind of norm among them.
func kindOf(n *contract.Node) contract.Kind {
	if n.Kind != contract.Alternatives {
		return n.Kind
	}
	kind := contract.Permission
	for part := range logic.Subexprs(n.Norm) {
		switch part.Op() {
		case logic.OpObliged, logic.OpUntil:
			return contract.Obligation
		case logic.OpForbidden:
			kind = contract.Prohibition
		}
	}
	return kind
}

// order is some total order on values, whatever their sort.
func order(v, w Value) int {
	if v.den != 0 && w.den != 0 {
		return v.Compare(w)
	}
	return strings.Compare(v.text, w.text)
}

func (m *Monitor) compare(a, b *Norm) int {
	if order := cmp.Or(m.order[a.Clause]-m.order[b.Clause], a.Trigger.Step-b.Trigger.Step); order != 0 {
		return order
	}
	return cmp.Or(slices.CompareFunc(a.Bindings, b.Bindings, func(x, y Binding) int { return order(x.Value, y.Value) }), strings.Compare(a.Text, b.Text))
}

// describe tells an instance whose values are loaded: as the present step has
// violated it, with the values of its Match, or else as it awaits the next step.
func (m *Monitor) describe(instance member, violated bool) Norm {
	n := instance.node
	form := &n.inForce
	if violated {
		form = &n.violated
	}
	if *form == nil {
		*form = m.newSheet(n, violated)
	}
	s := *form
	norm := Norm{
		Contract: n.contract, Clause: n.Clause, Kind: n.kind, Text: s.norm.fill(), Else: s.reparation.fill(),
		Trigger: instance.origin,
	}
	for _, party := range s.parties {
		if name, known := party.text(); known && !slices.Contains(norm.Parties, name) {
			norm.Parties = append(norm.Parties, name)
		}
	}
	norm.Bindings = slices.Clone(s.bindings)
	for i, slot := range s.slots {
		norm.Bindings[i].Value = *slot
	}
	for _, i := range n.class.deadlines {
		if due := *n.class.slots[i]; !norm.HasDue || norm.Due.Compare(due) < 0 {
			norm.Due, norm.HasDue = due, true
		}
	}
	if !violated && n.Kind == contract.Obligation && n.Met == nil {
		norm.DueStep = m.steps + max(n.StepsLeft, 1)
	}
	return norm
}

// A sheet is what the reports on all instances of a node have in common.
type sheet struct {
	norm, reparation template
	parties          []hole
	bindings         []Binding
	slots            []*Value
}

func (m *Monitor) newSheet(n *node, violated bool) *sheet {
	d := drafter{Monitor: m, known: n.Vars, past: violated}
	if violated {
		d.known = slices.Concat(n.Vars, n.Match)
	}
	s := &sheet{norm: d.template(n.Norm, true)}
	if n.Else != nil {
		s.reparation = d.template(n.Else, false)
	}
	for _, x := range d.known {
		if contract.Named(x) {
			// An inner ?x hides an outer one of the same name.
			if i := slices.IndexFunc(s.bindings, func(b Binding) bool { return b.Name == x.Name }); i >= 0 {
				s.bindings, s.slots = slices.Delete(s.bindings, i, i+1), slices.Delete(s.slots, i, i+1)
			}
			s.bindings, s.slots = append(s.bindings, Binding{Name: x.Name, Sort: x.Sort}), append(s.slots, m.slot(x))
		}
	}
	subject := n.Norm
	if violated && len(n.Match) > 0 {
		subject = n.Violation // where each ?x has a value
	}
	for _, a := range actionsOf(subject) {
		i := slices.IndexFunc(m.module.Symbols, func(d spec.Declared) bool { return d.Symbol == a.Symbol() })
		if declared := m.module.Symbols[i]; declared.By != nil {
			s.parties = append(s.parties, d.hole(logic.Ref(declared.By), true))
		} else if declared.ByParam > 0 && d.readable(a.Arg(declared.ByParam-1)) {
			s.parties = append(s.parties, d.hole(a.Arg(declared.ByParam-1), true))
		}
	}
	for i := range s.parties {
		s.parties[i].plain = true
	}
	return s
}

// actionsOf lists the actions that a norm is about: not those of its
// conditions, and not those beneath a ! unless there are no others.
func actionsOf(norm *logic.Expr) []*logic.Expr {
	var named, negated []*logic.Expr
	var visit func(e *logic.Expr, positive bool)
	visit = func(e *logic.Expr, positive bool) {
		args := e.Args()
		switch op := e.Op(); {
		case op == logic.OpRef && e.Sort() == logic.Action && positive:
			named = append(named, e)
		case op == logic.OpRef && e.Sort() == logic.Action:
			negated = append(negated, e)
		case op == logic.OpLeave || op == logic.OpNot:
			positive = !positive
		case op == logic.OpTest:
			args = nil
		case op == logic.OpWhere:
			args = args[:1]
		case op == logic.OpImplies:
			args = args[1:]
		}
		for _, arg := range args {
			visit(arg, positive)
		}
	}
	visit(norm, true)
	if named == nil {
		return negated
	}
	return named
}

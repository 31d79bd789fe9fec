package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A memberReader elaborates the names of the variables and states of systems and procedures.
type memberReader struct{ *reader }

// In returns a scope that also has the names of a system, which may be nil. It is cheap.
func (s *Scope) In(system *spec.System) *Scope {
	in := *s
	in.system = system
	return &in
}

// member elaborates what only systems and procedures have, or returns nil.
func (r memberReader) member(e *syntax.Expr) *logic.Expr {
	if found := r.ofObjects(e); found != nil {
		return found
	}
	switch e.Op {
	case syntax.Index:
		return r.element(e, e.Args[0], e.Args[1])
	case syntax.In:
		return r.element(e, e.Args[1], e.Args[0])
	case syntax.Total:
		return r.total(e)
	case syntax.InState:
		return r.atState(e)
	case syntax.Absent:
		return logic.Not(r.alive(e.Args[0]))
	}
	if v, instance := r.place(e); v != nil {
		if v.Keyed() {
			return valueReader(r).compound(e)
		}
		return typed(build(e, logic.Head{Op: logic.OpRef, Symbol: v.Value}, instance...), v.Value.As)
	}
	if object, args := selection(e); object != nil {
		return r.attribute(e, object, args)
	}
	if r.system == nil || r.local(e.Text) != nil {
		return nil
	}
	if i := slices.IndexFunc(r.system.Defines, func(d *spec.Define) bool { return d.Name == e.Text }); i >= 0 {
		return r.expand(e, r.system.Defines[i])
	}
	switch {
	case r.names[key{values, e.Text}] != nil:
	case e.Text == "this" && r.machine != nil && r.machine.This != nil:
		return r.call(e, r.machine.This)
	case e.Text == "alive":
		wantArgs(e, 1, "alive(p)")
		return r.alive(e.Args[0])
	case e.Text == "bad" && len(e.Args) == 0:
		return symbolic.Bad(r.system)
	}
	return nil
}

// selection takes x.name(args) apart, or returns nil.
func selection(e *syntax.Expr) (object *syntax.Expr, args []*syntax.Expr) {
	switch {
	case e.Op == syntax.Field:
		return e.Args[0], e.Args[1:]
	case e.Op == syntax.Name && e.Qualifier != "":
		span := e.Span
		span.End = span.Start + len(e.Qualifier)
		return &syntax.Expr{Op: syntax.Name, Text: e.Qualifier, Span: span}, e.Args
	}
	return nil, nil
}

func field(m *spec.Machine, name string) *spec.Var {
	if m != nil {
		if i := slices.IndexFunc(m.Vars, func(v *spec.Var) bool { return v.Name == name && v != m.Control }); i >= 0 {
			return m.Vars[i]
		}
		return m.Shows[name]
	}
	return nil
}

func fieldNames(m *spec.Machine) (names []string) {
	if m != nil {
		for _, v := range m.Vars {
			names = append(names, v.Name)
		}
	}
	return names
}

// ownMachine returns the part of the system that stands outside its named machines, or nil.
func (r *resolver) ownMachine() *spec.Machine {
	if r.system == nil || len(r.system.Machines) == 0 {
		return nil
	}
	return r.system.Machines[0]
}

// place returns the variable that e names and the instance that has it, or nil.
func (r memberReader) place(e *syntax.Expr) (*spec.Var, []*logic.Expr) {
	if e.Op == syntax.TwoWays {
		return r.place(e.Args[0])
	}
	if object, args := selection(e); object != nil {
		if len(args) == 0 {
			machines, instance := r.machinesOf(object)
			if m := only(e, machines, func(m *spec.Machine) bool { return field(m, e.Text) != nil }); m != nil {
				return field(m, e.Text), instance
			}
		}
		return nil, nil
	}
	if e.Op != syntax.Name || len(e.Args) > 0 {
		return nil, nil
	}
	if l := r.local(e.Text); l != nil {
		if l.symbol == nil || spec.VarOf(l.symbol) == nil || spec.VarOf(l.symbol).Value != l.symbol { // such as a proof's x'1
			return nil, nil
		}
		return spec.VarOf(l.symbol), nil
	}
	if v := field(r.machine, e.Text); v != nil {
		return v, v.Own()
	}
	return field(r.ownMachine(), e.Text), nil
}

// only returns the one machine that has what e asks for, or nil.
func only(e *syntax.Expr, machines []*spec.Machine, has func(*spec.Machine) bool) (found *spec.Machine) {
	for _, m := range machines {
		if has(m) && found != nil {
			fail(e.Span, "both `%s` and `%s` have a `%s`; rename one", found.Name, m.Name, e.Text)
		} else if has(m) {
			found = m
		}
	}
	return found
}

// machinesOf returns the machine that e names, or those of which its value is an instance.
func (r memberReader) machinesOf(e *syntax.Expr) (machines []*spec.Machine, instance []*logic.Expr) {
	if r.system == nil {
		return nil, nil
	}
	v, _ := r.place(e)
	if bare := e.Op == syntax.Name && e.Qualifier == "" && len(e.Args) == 0; bare && v == nil && r.local(e.Text) == nil {
		for _, m := range r.system.Machines {
			if m.This == nil && (m.Name == e.Text || m.Name == "" && r.isSystemsName(e.Text)) {
				return []*spec.Machine{m}, nil
			}
		}
		if r.namesContractOrSemantics(e.Text) {
			return nil, nil
		}
	}
	if v != nil && v.Keyed() {
		return nil, nil
	}
	value := r.value(e, nil)
	for _, m := range r.system.Machines {
		if m.This != nil && m.This.Sort == value.Sort() {
			machines = append(machines, m)
		}
	}
	return machines, []*logic.Expr{value}
}

// isSystemsName reports whether a name is that of the system, or of one that it extends.
func (r memberReader) isSystemsName(name string) bool {
	for s := r.system; s.Name != name; s = r.names[key{models, s.Decl.Base.Text}].system {
		if s.Decl.Base.Text == "" {
			return false
		}
	}
	return true
}

func (r memberReader) namesContractOrSemantics(name string) bool {
	return r.entity(values, name).contract != nil || r.LookupSemantics(name) != nil
}

func (r memberReader) keyed(e *syntax.Expr) (*spec.Var, []*logic.Expr) {
	v, instance := r.place(e)
	if v == nil || !v.Keyed() {
		r.value(e, nil) // which has the better message for a misspelt name
		fail(e.Span, "`%s` is not an array, a map or a set", e)
	}
	return v, instance
}

// element elaborates a[i] or x in s.
func (r memberReader) element(e, of, key *syntax.Expr) *logic.Expr {
	switch v, instance := r.place(of); {
	case v != nil && v.Shape == spec.Set && e.Op == syntax.Index:
		fail(e.Span, "`%s` is a set; write x in %[1]s", of)
	case v != nil && v.Keyed() && (v.Shape == spec.Set || e.Op == syntax.Index):
		return r.entry(e, v.Value, instance, key)
	}
	return valueReader(r).entry(e, of, key)
}

func (r memberReader) entry(e *syntax.Expr, symbol *logic.Symbol, instance []*logic.Expr, key *syntax.Expr) *logic.Expr {
	return build(e, logic.Head{Op: logic.OpRef, Symbol: symbol}, append(slices.Clip(instance), r.ofSort(key, symbol.Params[len(instance)].Sort))...)
}

// attribute elaborates a.length, s.size or an operation on a value. It returns nil for a clause or an operator.
func (r memberReader) attribute(e, object *syntax.Expr, args []*syntax.Expr) *logic.Expr {
	switch v, instance := r.place(object); {
	case v != nil && len(args) == 0 && (v.Shape == spec.Array && e.Text == "length" || v.Shape == spec.Set && e.Text == "size" && r.system != nil):
		return build(e, logic.Head{Op: logic.OpRef, Symbol: v.Size}, instance...)
	default:
		if x := valueReader(r).compound(object); x != nil {
			return valueReader(r).operation(e, object, x, args)
		} else if v == nil && e.Op == syntax.Name && (r.system == nil || r.namesContractOrSemantics(object.Text)) {
			return nil
		}
	}
	var known []string
	machines, _ := r.machinesOf(object)
	for _, m := range machines {
		known = append(known, fieldNames(m)...)
	}
	fail(e.Span, "`%s` has no variable `%s`; %s", object, e.Text, Suggest(e.Text, known, "declare it with `var` in its machine"))
	return nil
}

func (r memberReader) instanceOf(e *syntax.Expr) ([]*spec.Machine, []*logic.Expr) {
	machines, instance := r.machinesOf(e)
	if len(machines) == 0 {
		fail(e.Span, "`%s` is no machine, and no instance of one; states can be named only in a system, or after its |=", e)
	}
	return machines, instance
}

// atState elaborates x@State.
func (r memberReader) atState(e *syntax.Expr) *logic.Expr {
	machines, instance := r.instanceOf(e.Args[0])
	m := only(e, machines, func(m *spec.Machine) bool {
		return slices.ContainsFunc(states(m), func(s *logic.Symbol) bool { return s.Name == e.Text })
	})
	if m == nil {
		m = machines[0]
	}
	return inState(m, instance, r.controlState(m, syntax.Ident{Text: e.Text, Span: e.Span}))
}

// alive says that an instance has left `start` and has not come to `end`, in the first of its machines that has such a state.
func (r memberReader) alive(e *syntax.Expr) *logic.Expr {
	machines, instance := r.instanceOf(e)
	alive := logic.True
	for i := 0; i < len(machines) && alive == logic.True; i++ {
		for _, state := range states(machines[i]) {
			if state.Name == startState || state.Name == endState {
				alive = logic.And(alive, logic.Not(inState(machines[i], instance, state)))
			}
		}
	}
	return alive
}

// localsStay undoes old(…) on parameters and locals, which keep their present values beneath it.
func (r memberReader) localsStay(e *logic.Expr) *logic.Expr {
	if r.procedure == nil && r.machine == nil || !e.Has(logic.ReadsPast) {
		return e
	}
	return logic.Rewrite(e, func(e *logic.Expr, stay func(*logic.Expr) *logic.Expr) *logic.Expr {
		if v := spec.VarOf(e.Symbol()); e.Op() == logic.OpOld && v != nil && !v.Shared() {
			return logic.Ref(e.Symbol())
		}
		return e.Map(stay)
	})
}

// code elaborates an expression of a body or a contract, which reads nothing but its own system.
func (r memberReader) code(e *syntax.Expr, sort *logic.Sort) *logic.Expr {
	value := r.ofSort(e, sort)
	if value.Sort() == logic.Action || value.Has(logic.Modal|logic.ReadsStep|logic.ReadsMarks) {
		fail(e.Span, "no action, modality, norm, `done` or `ok` can stand in a system or a procedure; state it in a theorem")
	}
	watching := r.machine != nil && r.machine.Watches
	for _, s := range logic.Symbols(r.translatable(untyped(value), e.Span)) {
		switch {
		case s.Kind != logic.Variable:
		case spec.VarOf(s) != nil && spec.VarOf(s).Heap != nil:
			r.usesHeap(spec.VarOf(s).Heap, e.Span)
		case s == logic.Now:
			fail(e.Span, "a system does not read `now`; give an automaton a timer")
		case spec.VarOf(s) == nil && (r.system == nil || !slices.Contains(symbolic.StateSymbols(r.system), s)):
			fail(e.Span, "`%s` is a variable of the file; pass it as an argument, or declare it again in the system, outside its machines", s.Name)
		case spec.VarOf(s) != nil && spec.VarOf(s).Sum != nil && !r.stating:
			fail(e.Span, "a sum stands only in a claim, an `invariant`, an `initially` or a `decreases`; keep the total in a variable, and claim that they are equal")
		case !watching && !(r.stating && r.machine == r.ownMachine()) && hider(s, r.machine) != nil:
			failHidden(e.Span, s, hider(s, r.machine))
		case spec.VarOf(s) != nil && spec.VarOf(s).Owner != nil && spec.VarOf(s).Owner.Watches && !watching:
			fail(e.Span, "`%s` belongs to an automaton, which only watches; make that a machine, or state this in the automaton", s.Name)
		}
	}
	return value
}

func (r memberReader) condition(e *syntax.Expr, mayReadPast bool) spec.Condition {
	formula := r.code(e, logic.Bool)
	if !mayReadPast && formula.Has(logic.ReadsPast) {
		fail(e.Span, "this is a condition on one state, so `old` cannot stand in it")
	}
	return spec.Condition{Formula: formula, Span: e.Span}
}

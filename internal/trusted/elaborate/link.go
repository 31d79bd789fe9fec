package elaborate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

func machineNamed(system *spec.System, name syntax.Ident) *spec.Machine {
	var known []string
	for _, m := range system.Machines {
		known = append(known, m.Name)
		if m.Name == name.Text {
			return m
		}
	}
	fail(name.Span, "`%s` has no `%s`; %s", system.Name, name.Text, Suggest(name.Text, known, "its parts are "+strings.Join(known[1:], ", ")))
	return nil
}

func (r systemReader) service(component, name syntax.Ident, keyword syntax.ProcedureKind) *spec.Procedure {
	var known []string
	for _, p := range machineNamed(r.system, component).Procedures {
		if p.Decl.Keyword == keyword {
			known = append(known, p.Name)
			if p.Name == name.Text {
				return p
			}
		}
	}
	fail(name.Span, "`%s` has no %s service `%s`; %s", component.Text, keyword, name.Text,
		Suggest(name.Text, known, "a link leads from a required service to a provided one"))
	return nil
}

func signatureOf(p *spec.Procedure) string {
	var types []string
	for _, param := range p.Params {
		types = append(types, typeOf(param))
	}
	if p.Result == nil {
		return "(" + strings.Join(types, ", ") + ")"
	}
	return "(" + strings.Join(types, ", ") + "): " + typeOf(p.Result)
}

// link returns a procedure that has the contract of the required service, under
// the link's mapping, and that calls the provided one.
func (r systemReader) link(d *syntax.Link) *spec.Procedure {
	required, provided := r.service(d.Client, d.Required, syntax.Required), r.service(d.Server, d.Provided, syntax.Provided)
	if required.Owner.Within != provided.Owner.Within {
		fail(d.Server.Span, "`%s` and `%s` are not parts of the same composite; `promote` the service, and link that", d.Client.Text, d.Server.Text)
	}
	r.machine, required.Server = provided.Owner.Within, provided
	if signatureOf(required) != signatureOf(provided) {
		fail(d.Provided.Span, "the signatures do not match: `%s` requires %s%s, and `%s` provides %s%s",
			d.Client.Text, required.Name, signatureOf(required), d.Server.Text, provided.Name, signatureOf(provided))
	}
	mapping, mapped := logic.Substitution{}, nameSet{}
	for _, b := range d.Mapping {
		mapped.add(b.Name)
		i := slices.IndexFunc(required.Virtual, func(v *spec.Var) bool { return v.Name == b.Name.Text })
		if i < 0 {
			fail(b.Name.Span, "`%s` has no virtual variable `%s`", required.Name, b.Name.Text)
		}
		symbol := required.Virtual[i].Value
		mapping[symbol] = r.code(b.Value, symbol.Sort)
		if !mapping[symbol].Present() {
			fail(b.Value.Span, "a mapping is read in one state, so `old` cannot stand in it")
		}
	}
	for _, v := range required.Virtual {
		if mapping[v.Value] == nil {
			fail(d.Required.Span, "the link gives no meaning to the virtual variable `%s`; write `with %[1]s := …`", v.Name)
		}
	}
	apply := func(conditions []spec.Condition) (result []spec.Condition) {
		for _, condition := range conditions {
			formula, err := mapping.Apply(condition.Formula)
			check(condition.Span, err)
			result = append(result, spec.Condition{Formula: formula, Span: condition.Span})
		}
		return result
	}
	return serving(d.Name.Text, provided, required, apply(required.Requires), apply(required.Ensures), r.machine, d.Span)
}

// serving returns a procedure that meets a contract if a service does all that it asks, as far as a machine can observe that.
func serving(name string, service, like *spec.Procedure, requires, ensures []spec.Condition, from *spec.Machine, at syntax.Span) *spec.Procedure {
	p := caller(service, like, from, at)
	p.Name, p.Requires, p.Ensures = name, slices.Concat(observed(service.Owner.Invariants, from), requires), ensures
	p.Assignable = slices.DeleteFunc(p.Assignable, func(l spec.Location) bool { return l.Var.Owner == nil })
	return p
}

// written returns the conditions of a service without the invariants of its component.
func written(service *spec.Procedure, conditions []spec.Condition) []spec.Condition {
	return slices.DeleteFunc(slices.Clone(conditions), func(c spec.Condition) bool { return slices.Contains(service.Owner.Invariants, c) })
}

func linkNamed(system *spec.System, name string) *spec.Procedure {
	return procedureOf(&spec.Machine{Procedures: system.Links}, name)
}

// caller returns a procedure with the parameters of another that calls a service. It knows
// only the contract that is written, and of what that ensures only what a machine can observe.
func caller(callee, like *spec.Procedure, from *spec.Machine, at syntax.Span) *spec.Procedure {
	contract := *callee
	contract.Abstract, contract.Inline, contract.Body = true, false, nil
	contract.Requires, contract.Ensures = written(callee, callee.Requires), observed(written(callee, callee.Ensures), from)
	contract.Granted = true
	call := &spec.Statement{Kind: spec.Call, Span: at, Callee: &contract, Target: spec.Location{Var: like.Result}}
	for _, param := range like.Params {
		if param.Keyed() {
			call.Args = append(call.Args, spec.Argument{Var: param})
		} else {
			call.Args = append(call.Args, spec.Argument{Value: logic.Ref(param.Value)})
		}
	}
	p := &spec.Procedure{
		Name: like.Name, Owner: callee.Owner, Params: like.Params, Result: like.Result,
		Body: []*spec.Statement{call},
	}
	for _, v := range spec.Written(p.Body) {
		if v.Shared() {
			p.Assignable = append(p.Assignable, spec.Location{Var: v})
		}
	}
	return p
}

// checkNeeds refuses a link to a service that needs what no link gives it, and a second link from one service.
func (r systemReader) checkNeeds(d *syntax.Link) {
	if first := r.linkFrom(d.Client.Text, d.Required.Text); first != d {
		fail(d.Required.Span, "`%s` is already linked, at %s", d.Required.Text, first.Span.Location())
	}
	provided := worker(r.service(d.Server, d.Provided, syntax.Provided))
	for _, need := range workersFor(provided) {
		if need.Decl.Keyword == syntax.Required {
			fail(d.Provided.Span, "`%s` needs the service `%s`, and no link provides it; add link name: %s.%[2]s -> …",
				provided.Name, need.Name, need.Owner.Name)
		}
	}
}

// worker returns the procedure to which links and promotions lead from another.
func worker(p *spec.Procedure) *spec.Procedure {
	for p.Server != nil {
		p = p.Server
	}
	return p
}

// workersFor returns the workers of the services that a provided one needs.
func workersFor(provided *spec.Procedure) (workers []*spec.Procedure) {
	for _, name := range slices.Concat(needs(provided.Body, map[*spec.Procedure]bool{}), provided.Decl.Needs) {
		workers = append(workers, worker(procedureOf(provided.Owner, name.Text)))
	}
	return workers
}

// changedThrough returns the variables that a linked service may change, itself or by the services that it needs.
func changedThrough(required *spec.Procedure) (changed []*spec.Var) {
	for all, i := []*spec.Procedure{worker(required)}, 0; i < len(all); i++ {
		all, changed = union(all, workersFor(all[i])), union(changed, all[i].Changes())
	}
	return changed
}

// refuseStale refuses to verify statements that read a variable after a linked service may have changed it, of which
// the required contract tells nothing. It is given such variables before the statements, and returns those after them.
func refuseStale(body []*spec.Statement, stale []*spec.Var, seen map[*spec.Procedure]int) []*spec.Var {
	var before []*spec.Var // where the last call began, which is what `old` reads in its contract
	reads := func(at syntax.Span, terms ...*logic.Expr) {
		for e := range logic.Subexprs(terms...) {
			if v := spec.VarOf(e.Symbol()); slices.Contains(stale, v) && (e.Op() != logic.OpOld || slices.Contains(before, v)) {
				fail(at, "this reads `%s` after a linked service may have changed it; have the service return what is needed", e.Symbol().Name)
			}
		}
	}
	for _, s := range body {
		if s.Kind == spec.While {
			stale = refuseStale(s.Body, stale, seen)
		}
		before = stale
		reads(s.Span, append(slices.Clip(s.Target.Keys), cmp.Or(s.Value, logic.True))...)
		if p := s.Callee; p != nil {
			for _, arg := range s.Args {
				if arg.Var != nil {
					arg.Value = whole(arg.Var, arg.Var.Own())
				}
				reads(s.Span, arg.Value)
			}
			for _, c := range p.Requires {
				reads(s.Span, c.Formula)
			}
			if p.Server != nil {
				stale = union(slices.Clip(stale), changedThrough(p))
			} else if seen[p] < 2 { // a recursion may read in its second round what the first has changed
				seen[p]++
				stale = refuseStale(p.Body, stale, seen)
				seen[p]--
			}
			for _, c := range p.Ensures {
				reads(c.Span, c.Formula)
			}
		}
		stale = union(slices.Clip(refuseStale(s.Body, stale, seen)), refuseStale(s.Else, stale, seen))
	}
	return stale
}

// rounds returns a loop that does all that the client of a protocol may do.
func rounds(protocol *spec.System) []*spec.Statement {
	loop := &spec.Statement{Kind: spec.While}
	for _, t := range protocol.Machines[len(protocol.Machines)-1].Transitions {
		loop.Body = append(loop.Body, &spec.Statement{Kind: spec.If, Span: t.Span, Value: t.Guard, Body: t.Body})
	}
	return []*spec.Statement{loop}
}

// linkFrom returns the first link from a required service, or nil.
func (r systemReader) linkFrom(component, service string) *syntax.Link {
	for _, l := range r.system.Decl.Links {
		if l.Client.Text == component && l.Required.Text == service {
			return l
		}
	}
	return nil
}

// needs returns the required services that a body calls, directly or not.
func needs(body []*spec.Statement, seen map[*spec.Procedure]bool) (names []syntax.Ident) {
	for s := range spec.Statements(body) {
		if p := s.Callee; p != nil && !seen[p] {
			seen[p] = true
			if p.Decl != nil && p.Decl.Keyword == syntax.Required {
				names = append(names, p.Decl.Name)
			}
			names = append(names, needs(p.Body, seen)...)
		}
	}
	return names
}

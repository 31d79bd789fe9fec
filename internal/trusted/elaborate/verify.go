package elaborate

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// systemClaim elaborates S |= A, S complies C, correct(p) or consistent(S.c), and
// reports whether the goal is one of these. The formula for `complies` needs the
// contract's network, and is left to package system.
func (r claimReader) systemClaim(claim *spec.Claim, goal *syntax.Expr) bool {
	switch {
	case goal.Op == syntax.Satisfies || goal.Op == syntax.Complies:
		subject := goal.Args[0]
		if subject.Op != syntax.Name || subject.Qualifier != "" || len(subject.Args) > 0 ||
			r.entity(models, subject.Text).system == nil {
			return false
		}
		r.system = r.namedSystem(syntax.Ident{Text: subject.Text, Span: subject.Span})
		claim.System = (&spec.SystemClaim{System: r.system})
		own := *r.system // which gets the claim's sums
		if r.system = &own; goal.Op == syntax.Complies {
			claim.Target = r.asContract(goal.Args[1])
		} else {
			claim.System.Property = r.translatable(r.formula(goal.Args[1]), goal.Span)
			if _, denied := symbolic.Fairly(r.system, symbolic.Core(claim.System.Property)); denied {
				fail(goal.Args[1].Span, "`%s` has fair events, so a claim cannot deny or assume that something comes about; state that as a `refute`", r.system.Name)
			}
		}
		if len(own.Machines) > len(claim.System.System.Machines) {
			claim.System.System = &own
			checkSums(&own)
		}
	case goal.Op != syntax.Name || len(goal.Args) != 1 || goal.Qualifier != "" || r.names[key{values, goal.Text}] != nil:
		return false
	case goal.Text == "correct" && r.javaMethod(goal.Args[0].Span.Excerpt(), goal.Args[0].Span) != nil:
		if claim.Kind != spec.Theorem && claim.Kind != spec.Refute || len(claim.Params) > 0 {
			fail(goal.Span, "a claim about a method is a `theorem` or a `refute` without parameters")
		}
		r.javaMethod(goal.Args[0].Span.Excerpt(), goal.Args[0].Span).State(claim)
		return true
	case goal.Text == "correct":
		r.refuseOtherMethod(goal.Args[0])
		claim.System = r.correct(goal.Args[0])
	case goal.Text == "consistent":
		claim.System = r.consistent(goal.Args[0])
	default:
		return false
	}
	if len(claim.Params) > 0 || claim.Kind == spec.Satisfy || claim.Kind == spec.Axiom {
		fail(goal.Span, "a claim about a system or a procedure is a `theorem` or a `refute` without parameters")
	}
	if claim.Target == nil {
		claim.Formula = symbolic.Goal(claim.System)
		if claim.System.Property != nil {
			claim.Formula = logic.Noted(0, goal.String(), claim.Formula)
		}
	}
	if r.unit == nil {
		r.checkLaws(claim, goal.Span)
	} else {
		r.unit.last = append(r.unit.last, func(r *reader) { claimReader{r}.checkLaws(claim, goal.Span) })
	}
	return true
}

// checkLaws refuses a claim about a system that might break a law of the file, since proofs take the laws for true.
func (r claimReader) checkLaws(claim *spec.Claim, at syntax.Span) {
	system := claim.System.System
	if system == nil {
		return
	}
	for _, m := range system.Machines { // the laws of a file that imports the system are known only now
		if m.Unborn != nil && limited(r.module, system, m.This.Sort) {
			fail(at, "`%s` never runs out of instances, but an assumption of another file may limit them; write `machine … foreach %s`", m.Name, m.This.Sort.Name)
		}
	}
	read := []*logic.Expr{claim.Formula}
	if claim.Target != nil {
		read[0] = claim.Target.Formula()
	}
	own, symbols := symbolic.StateSymbols(system), logic.Symbols(read...)
	moving := append(slices.Clip(own), logic.Now) // what an assumption must leave free
	for _, kept := range r.module.Kept {
		moving = append(moving, kept.Variable)
		if slices.Contains(symbols, kept.Variable) || slices.Contains(own, kept.Variable) {
			fail(at, "a claim about a system cannot read `%s`, which a contract keeps; let an automaton of the system keep it",
				kept.Variable.Name)
		}
	}
	for _, law := range r.module.Laws {
		restricts := law.Formula.Mentions(own...) || law.Kind != logic.Evolution && law.Formula.Mentions(moving...)
		if law.Kind != logic.Evolution && symbolic.Core(law.Formula).Has(logic.ReadsStep) {
			for _, event := range append(slices.Clip(system.Events), spec.Idle) {
				restricts = restricts || symbolic.View{Step: symbolic.Alone(event)}.Read(law.Formula) != logic.True
			}
		}
		if restricts {
			fail(at, "`%s` at %s may rule out steps or states of `%s`; write it as a guard, or prove it as an invariant",
				law.Name, law.Span.Location(), system.Name)
		}
	}
}

// path splits system.machine.name at its points.
func path(e *syntax.Expr) (names []syntax.Ident) {
	for name := range strings.SplitSeq(e.String(), ".") {
		names = append(names, syntax.Ident{Text: strings.TrimSpace(name), Span: e.Span})
	}
	return names
}

func (r claimReader) correct(e *syntax.Expr) *spec.SystemClaim {
	names := path(e)
	last, claim := names[len(names)-1], &spec.SystemClaim{}
	if len(names) > 1 {
		claim.System = r.namedSystem(names[0])
		r.machine = claim.System.Machines[0]
	}
	var p *spec.Procedure
	switch len(names) {
	case 1:
		p = newCodeReader(r.reader).findProcedure(last.Text, last.Span)
	case 2:
		if p = linkNamed(claim.System, last.Text); p == nil {
			p = procedureOf(r.machine, last.Text)
		}
	case 3:
		r.machine = machineNamed(claim.System, names[1])
		name := qualify(r.machine, last.Text)
		if i := slices.IndexFunc(claim.System.Protocols, func(s *spec.System) bool { return s.Name == names[0].Text+"."+name }); i >= 0 {
			refuseStale(rounds(claim.System.Protocols[i]), nil, map[*spec.Procedure]int{})
			return &spec.SystemClaim{System: claim.System.Protocols[i], Property: logic.New(logic.OpAlways, logic.True)}
		}
		if p = procedureOf(r.machine, last.Text); linkNamed(claim.System, name) != nil {
			p = linkNamed(claim.System, name)
		}
	default:
		fail(e.Span, "a part is named without the composite around it; write `%s.%s.%s`", names[0].Text, names[len(names)-2].Text, last.Text)
	}
	switch {
	case p == nil:
		panic(newCodeReader(r.reader).unknownProcedure(last.Text, e.Span))
	case p.Entry != nil:
		return symbolic.Service(claim.System, p)
	case p.Abstract:
		fail(e.Span, "`%s` has no body to verify; give it one, or claim that a link to it is correct", p.Name)
	case p.Decl != nil && needs(p.Body, map[*spec.Procedure]bool{}) != nil:
		refuseStale([]*spec.Statement{{Callee: p}}, nil, map[*spec.Procedure]int{})
	}
	claim.Procedures = []*spec.Procedure{p}
	return claim
}

// consistent claims that the contract of each provided service keeps its component's invariants.
func (r claimReader) consistent(e *syntax.Expr) *spec.SystemClaim {
	names := path(e)
	if len(names) != 2 {
		fail(e.Span, "a component must stand here; write consistent(system.component)")
	}
	claim := &spec.SystemClaim{System: r.namedSystem(names[0])}
	component := machineNamed(claim.System, names[1])
	for _, service := range component.Procedures {
		if service.Decl.Keyword == syntax.Provided {
			p := caller(service, service, component, service.Decl.Name.Span)
			p.Requires, p.Ensures = service.Requires, component.Invariants
			claim.Procedures = append(claim.Procedures, p)
		}
	}
	if len(claim.Procedures) == 0 || len(component.Invariants) == 0 {
		fail(e.Span, "`%s` needs a provided service and an invariant for this claim to say anything", component.Name)
	}
	return claim
}

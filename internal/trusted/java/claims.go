package java

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// lowerSubjects lowers what there is to check in the first file: its methods, its `accessible` clauses and its static initialisers.
func (p *program) lowerSubjects() {
	file := p.files[0]
	var subjects []*procedure
	var dependencies []dependency
	for _, class := range p.classes {
		for _, c := range class.clauses(parse.Accessible) {
			p.work = 0
			dependencies = append(dependencies, p.dependency(class, c))
			if class.file == file {
				subjects = append(subjects, dependencies[len(dependencies)-1].procedure)
			}
		}
		if class.file != file || class.decl.Local {
			continue
		}
		p.work = 0
		subjects = append(subjects, p.initialiser(class))
		for _, m := range class.methods {
			if p.work = 0; m.Body != nil {
				subjects = append(append(subjects, p.procedure(m, variant{})), p.readsOnly(m)...)
			} else if (m.Cases != nil || m.Unread) && p.procedure(m, variant{}).refusal != nil {
				subjects = append(subjects, m.variants[variant{}])
			}
		}
	}
	subjects = slices.DeleteFunc(subjects, func(made *procedure) bool { return made == nil })
	slices.SortStableFunc(subjects, func(a, b *procedure) int { return a.Span.Start - b.Span.Start })
	for i := 0; i < len(p.functions); i++ {
		if p.work = 0; p.functions[i].Body != nil && p.functions[i].specified() {
			p.procedure(p.functions[i], variant{})
		}
	}
	for _, made := range p.procedures {
		if spec.Link(made.Procedure); !made.throws && !made.Inline && slices.Contains(made.Changes(), p.heap.Thrown) {
			made.ensure(logic.True, spec.Condition{Formula: isNull(p.heap.Thrown.At()), Span: made.Span})
		}
		for _, c := range made.chains {
			if made.throws && made.abandons(c) {
				made.ensure(notNull(p.heap.Thrown.At()), c.referred...)
			} else if made.throws {
				made.ensure(notNull(p.heap.Thrown.At()), c.whole...)
			}
		}
	}
	p.work = 0
	p.inferFrames()
	p.useDependencies(dependencies)
	p.useContracts()
	taken := map[string]bool{}
	for _, made := range subjects {
		for taken[made.Name] {
			made.Name += "'"
		}
		taken[made.Name] = true
		if made.refusal == nil {
			made.refusal = p.obstacle(made)
		}
	}
	p.subjects = subjects
}

// needsClaim leaves out a method that has no contract and that is checked where it is used: a private one, a model method,
// and a constructor that the source does not have.
func (p *procedure) needsClaim() bool {
	m := p.source
	switch {
	case m == nil || p.refusal != nil && (!m.implicit || m.class.decl.Clauses != nil || m.class.decl.Setup != nil):
		return true
	case m.Body == nil:
		return false
	case m.specified() || m.recursive:
		return true
	case m.macro != nil && slices.ContainsFunc(slices.Collect(spec.Statements(p.Body)), func(s *spec.Statement) bool { return s.Kind == spec.While }):
		return true // its value in specifications is right only if its loops end
	case m.implicit:
		states := func(kind parse.ClauseKind) bool {
			return len(m.class.Fields) > 0 && slices.ContainsFunc(m.class.supers, func(class *typ) bool { return len(class.clauses(kind)) > 0 })
		}
		setsUp := slices.ContainsFunc(m.class.supers, func(class *typ) bool { // a public field is there for clients to set
			return computes(class.decl.Setup) || slices.ContainsFunc(class.leftNull(), func(f *field) bool { return !f.Modifiers.Has(parse.Public) })
		})
		return !m.class.abstract() && (states(parse.Initially) || !m.called && (states(parse.Invariant) || setsUp))
	}
	return !m.Modifiers.Has(parse.Model) && !(m.called && m.Modifiers.Has(parse.Private))
}

// reached returns a procedure and those that it calls. It goes on into all of them, or only into those that are read in place.
func (p *procedure) reached(throughContracts bool) []*procedure {
	all := []*procedure{p}
	for i := 0; i < len(all); i++ {
		for _, callee := range all[i].callees {
			if (i == 0 || throughContracts || all[i].inline) && !slices.Contains(all, callee) {
				all = append(all, callee)
			}
		}
	}
	return all
}

// obstacle returns what keeps a procedure from being checked, and shows only once the whole program is lowered.
func (p *program) obstacle(made *procedure) error {
	abandoned := slices.IndexFunc(made.chains, made.abandons)
	for _, other := range made.reached(true) {
		if other.joins.Source != nil && p.readsText {
			return unsupported(other.joins, "joining strings in a program that also looks into strings")
		} else if len(other.asserts) > 0 && (other == made || other.inline) {
			return unsupported(other.asserts[0].Span, "an `assert` that changes a variable")
		} else if other.catches.Source != nil && (other == made || other.inline) && abandoned >= 0 {
			return unsupported(other.catches, "a `catch` in a method in which a constructor of `"+made.chains[abandoned].class.Name+"` may throw, since its objects form chains and have invariants")
		} else if other.inline && !other.Inline {
			return syntax.Errorf(other.Span, "`%s` is part of a recursion, so it needs a contract", other.Name)
		}
	}
	sizes := map[*spec.Procedure]int{}
	var size func(of *spec.Procedure) int
	size = func(of *spec.Procedure) int {
		if sizes[of] == 0 {
			for s := range spec.Statements(of.Body) {
				if sizes[of]++; s.Kind == spec.Call && s.Callee.Inline {
					sizes[of] = min(sizes[of]+size(s.Callee), maxWork)
				}
			}
		}
		return sizes[of]
	}
	if size(made.Procedure) > maxWork/10 {
		return syntax.Errorf(made.Span, "with the methods that have no contract written out, this is larger than the limit of %d statements", maxWork/10)
	}
	return nil
}

// state gives a claim its formula, and lists what that takes for granted. Unless it is modular, it is also about all that the procedure relies on.
func (p *program) state(claim *spec.Claim, made *procedure, modular bool) {
	var names []string
	for _, file := range p.files {
		names = append(names, filepath.Base(file.Source.Name))
	}
	var subjects []*spec.Procedure
	trusts := []string{"that the only classes are those of " + strings.Join(names, ", ")}
	if p.Integers == Math {
		trusts = append(trusts, "that integers have no bounds (--integers math)")
	}
	for _, other := range made.reached(!modular) {
		checked := other == made || other.inline || !modular && (other.source == nil || other.source.Body != nil)
		refusal, refused := errors.AsType[*syntax.Error](other.refusal)
		switch {
		case checked && refused:
			claim.Formula, claim.Refusal = logic.Never, refusal.Span.Location()+": "+refusal.Message
			return
		case checked && other.Diverges:
			trusts = append(trusts, "that "+other.Name+" need not end (`diverges true`)")
		case !checked && other.Abstract:
			trusts = append(trusts, "the contract of "+other.Name+", whose body is not checked")
		case !checked:
			trusts = append(trusts, "the contract of "+other.Name)
		}
		if checked {
			trusts = append(trusts, other.trusts...)
		}
		if checked && !other.inline {
			subjects = append(subjects, other.Procedure)
		}
	}
	for _, m := range p.promises {
		if m != made.source {
			trusts = append(trusts, "that "+m.fullName()+" has the value that it ensures")
		}
	}
	claim.System = &spec.SystemClaim{Procedures: subjects, Modular: modular}
	claim.Formula, claim.Trusts = symbolic.Goal(claim.System), trusts
}

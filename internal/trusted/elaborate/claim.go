package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A claimReader elaborates a claim.
type claimReader struct{ *reader }

func (u *unit) declareClaim(d *syntax.ClaimDecl) {
	var claim *spec.Claim
	position := len(u.ahead.decls)
	u.ahead.decls = append(u.ahead.decls, d)
	u.add(claims, d.Name, &entity{finish: func(r *reader) {
		if claim = u.claimAhead(position); claim == nil {
			claim = claimReader{r}.claim(d)
		}
	}}, func(m *spec.Module) { m.Claims = append(m.Claims, claim) })
}

func claimKind(kind syntax.ClaimKind) spec.ClaimKind {
	switch kind {
	case syntax.Refute:
		return spec.Refute
	case syntax.Satisfy:
		return spec.Satisfy
	case syntax.Axiom:
		return spec.Axiom
	}
	return spec.Theorem
}

func (r claimReader) claim(d *syntax.ClaimDecl) *spec.Claim {
	claim := &spec.Claim{Name: d.Name.Text, Kind: claimKind(d.Kind), Span: d.Span, Decl: d, Params: r.parameters(d.Params)}
	defer func() { claim.Binders, claim.Defines = r.spelled, r.expanded }()
	goal := d.Goal
	if r.systemClaim(claim, goal) {
		r.expanded = union(slices.Clip(r.module.Defines), r.expanded)
		return claim
	}
	conflictFree := goal.Op == syntax.Name && goal.Text == "conflict_free" && len(goal.Args) > 0 && r.names[key{values, goal.Text}] == nil
	if conflictFree || goal.Op == syntax.Satisfies || goal.Op == syntax.Complies || goal.Op == syntax.Refines {
		switch {
		case len(d.Params) > 0:
			fail(d.Params[0].Name.Span, "a claim with |=, `complies`, `refines` or `conflict_free` takes no parameters; write one claim for each case")
		case claim.Kind == spec.Satisfy || claim.Kind == spec.Axiom:
			fail(goal.Span, "`%s` takes a formula; write `theorem` or `refute` for this claim", d.Kind)
		}
	}
	if conflictFree {
		wantArgs(goal, 1, "conflict_free(contract)")
		claim.ConflictFree = r.asContract(goal.Args[0])
		return claim
	}
	switch goal.Op {
	case syntax.Satisfies:
		claim.Model = r.namedModel(goal.Args[0])
		claim.Formula = r.translatable(r.formula(goal.Args[1]), goal.Span)
	case syntax.Complies:
		claim.Model, claim.Target = r.namedModel(goal.Args[0]), r.asContract(goal.Args[1])
	case syntax.Refines:
		claim.Refiner, claim.Target = r.asContract(goal.Args[0]), r.asContract(goal.Args[1])
	default:
		r.aboutAllModels = !r.onModel && d.Params == nil && d.Proof == nil && claim.Kind != spec.Axiom
		claim.Formula = r.atStart(claim.Kind, goal, r.sequent(goal))
		for sequence, step := range Narrow(claim.Formula) {
			claim.Params[slices.Index(claim.Params, sequence)] = step.Symbol()
			claim.Formula, _ = logic.Substitution{sequence: step}.Apply(claim.Formula) // a step may stand for any sequence
		}
		for i, param := range d.Params {
			if given := finite(param.Sort.Text, logic.Ref(claim.Params[i])); claim.Kind == spec.Satisfy {
				claim.Formula = logic.And(given, claim.Formula)
			} else if given != logic.True {
				claim.Formula = logic.New(logic.OpImplies, given, claim.Formula)
			}
		}
		claim.Formula = r.afterLawfulPast(claim.Kind, r.translatable(claim.Formula, goal.Span))
		if d.Kind == syntax.Lemma && !translated(claim.Formula).Present() {
			fail(goal.Span, "a lemma is a condition on one state, whose parameters are terms; write `theorem` for any other claim")
		}
		for ; goal.Op == syntax.Implies || goal.Op == syntax.Sequent; goal = goal.Args[1] {
			claim.Assumed = union(claim.Assumed, r.contractsIn(goal.Args[0].Span))
		}
	}
	claim.Named = r.contractsIn(d.Goal.Span)
	return claim
}

// sequent elaborates a formula, or A, B |- C, D as A and B => C or D.
func (r claimReader) sequent(e *syntax.Expr) *logic.Expr {
	if e.Op != syntax.Sequent {
		return r.formula(e)
	}
	left, right := e.Args[0], e.Args[1]
	conclusion := func() *logic.Expr {
		if len(right.Args) == 0 {
			return logic.False
		}
		return r.chain(right, logic.OpOr, r.formula)
	}
	if len(left.Args) == 0 {
		return conclusion()
	}
	return apply(e, logic.OpImplies, r.chain(left, logic.OpAnd, r.formula), conclusion())
}

// contractsIn returns the contracts that have been named within a stretch of the source.
func (r *reader) contractsIn(span syntax.Span) []*spec.Contract {
	var found []*spec.Contract
	for _, m := range r.mentions {
		if span.Start <= m.span.Start && m.span.End <= span.End && !slices.Contains(found, m.contract) {
			found = append(found, m.contract)
		}
	}
	return found
}

// asContract returns the contract that e names. A conjunction of contracts has
// the clauses of all. A clause that is named means what it says, and any other
// formula is a contract with one clause.
func (r claimReader) asContract(e *syntax.Expr) *spec.Contract {
	if e.Op == syntax.TwoWays {
		e = e.Args[0]
	}
	parts := []*syntax.Expr{e}
	if e.Op == syntax.And {
		parts = e.Args
	}
	joined := &spec.Contract{Name: e.String(), Span: e.Span}
	var alone []*spec.Clause
	for _, part := range parts {
		r.readAsNorms = part
		formula := r.translatable(r.formula(part), part.Span)
		k := key{values, part.Text}
		if part.Qualifier != "" {
			k = clauseKey(part.Qualifier, part.Text)
		}
		switch found := r.names[k]; {
		case part.Op != syntax.Name || found == nil || found.contract == nil:
			joined.Clauses = append(joined.Clauses, &spec.Clause{
				Name: part.String(), Span: part.Span, Formula: formula, Initially: true,
			})
		case found.clause != nil:
			if !slices.Contains(alone, found.clause) {
				clause := *found.clause // which neither overrides nor is overridden
				clause.Overrides = nil
				joined.Clauses, alone = append(joined.Clauses, &clause), append(alone, found.clause)
			}
		case part == e:
			return found.contract
		default:
			joined.Clauses = union(joined.Clauses, found.contract.Clauses)
		}
	}
	return joined
}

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
	u.add(claims, d.Name, &entity{finish: func(c *reader) {
		if claim = u.claimAhead(position); claim == nil {
			claim = claimReader{c}.claim(d)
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

func (c claimReader) claim(d *syntax.ClaimDecl) *spec.Claim {
	claim := &spec.Claim{Name: d.Name.Text, Kind: claimKind(d.Kind), Span: d.Span, Decl: d, Params: c.parameters(d.Params)}
	goal := d.Goal
	if c.systemClaim(claim, goal) {
		return claim
	}
	conflictFree := goal.Op == syntax.Name && goal.Text == "conflict_free" && len(goal.Args) > 0 && c.names[key{values, goal.Text}] == nil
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
		claim.ConflictFree = c.asContract(goal.Args[0])
		return claim
	}
	switch goal.Op {
	case syntax.Satisfies:
		claim.Model = c.namedModel(goal.Args[0])
		claim.Formula = c.translatable(c.formula(goal.Args[1]), goal.Span)
	case syntax.Complies:
		claim.Model, claim.Target = c.namedModel(goal.Args[0]), c.asContract(goal.Args[1])
	case syntax.Refines:
		claim.Refiner, claim.Target = c.asContract(goal.Args[0]), c.asContract(goal.Args[1])
	default:
		claim.Formula = c.atStart(claim.Kind, goal, c.sequent(goal))
		logic.Narrow(claim.Formula)
		claim.Formula = c.afterLawfulPast(claim.Kind, c.translatable(claim.Formula, goal.Span))
		for ; goal.Op == syntax.Implies || goal.Op == syntax.Sequent; goal = goal.Args[1] {
			claim.Assumed = union(claim.Assumed, c.contractsIn(goal.Args[0].Span))
		}
	}
	claim.Named = c.contractsIn(d.Goal.Span)
	return claim
}

// sequent elaborates a formula, or A, B |- C, D as A and B => C or D.
func (c claimReader) sequent(e *syntax.Expr) *logic.Expr {
	if e.Op != syntax.Sequent {
		return c.formula(e)
	}
	left, right := e.Args[0], e.Args[1]
	conclusion := func() *logic.Expr {
		if len(right.Args) == 0 {
			return logic.False
		}
		return c.chain(right, logic.OpOr, c.formula)
	}
	if len(left.Args) == 0 {
		return conclusion()
	}
	return apply(e, logic.OpImplies, c.chain(left, logic.OpAnd, c.formula), conclusion())
}

// contractsIn returns the contracts that have been named within a stretch of the source.
func (c *reader) contractsIn(span syntax.Span) []*spec.Contract {
	var found []*spec.Contract
	for _, m := range c.mentions {
		if span.Start <= m.span.Start && m.span.End <= span.End && !slices.Contains(found, m.contract) {
			found = append(found, m.contract)
		}
	}
	return found
}

// asContract returns the contract that e names. A conjunction of contracts has
// the clauses of all. A clause that is named means what it says, and any other
// formula is a contract with one clause.
func (c claimReader) asContract(e *syntax.Expr) *spec.Contract {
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
		c.readAsNorms = part
		formula := c.translatable(c.formula(part), part.Span)
		k := key{values, part.Text}
		if part.Qualifier != "" {
			k = clauseKey(part.Qualifier, part.Text)
		}
		switch found := c.names[k]; {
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

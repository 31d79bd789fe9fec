package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

func (u *unit) declareContract(d *syntax.ContractDecl) {
	contract := &spec.Contract{Name: d.Name.Text, Span: d.Span}
	var entities []*entity
	for _, written := range d.Clauses {
		clause := &spec.Clause{
			Name: written.Name.Text, Text: written.Text, Span: written.Span, Written: written.Body,
			Initially: written.Initially,
		}
		clause.Violated, clause.Met = outcomeOf("violated", contract, clause), outcomeOf("met", contract, clause)
		contract.Clauses = append(contract.Clauses, clause)
		e := &entity{contract: contract, clause: clause, finish: func(c *context) {
			c.contract = contract
			clause.Formula = c.translatable(c.formula(written.Body), written.Body.Span)
		}}
		entities = append(entities, e)
		u.add(values, syntax.Ident{Text: clauseKey(contract.Name, clause.Name).name, Span: written.Name.Span}, e, nil)
	}
	u.add(values, d.Name, &entity{contract: contract, finish: func(c *context) {
		c.overrides(d, contract)
		for _, e := range entities {
			if e.state == underway {
				fail(e.span, "this clause names its own contract; name the other clauses that are meant, as in %s.name", contract.Name)
			}
			if !u.complete(e) {
				c.report(reported)
			}
		}
	}}, func(m *spec.Module) { m.Contracts = append(m.Contracts, contract) })
}

func outcomeOf(word string, contract *spec.Contract, clause *spec.Clause) *logic.Symbol {
	return &logic.Symbol{Name: word + "(" + contract.Name + "." + clause.Name + ")", Kind: logic.ActionName, Sort: logic.Action, Outcome: true}
}

func (c *context) overrides(d *syntax.ContractDecl, contract *spec.Contract) {
	for i, written := range d.Clauses {
		for _, name := range written.Overrides {
			k := clauseKey(contract.Name, name.Text)
			switch other := c.names[k]; {
			case other == nil:
				c.report(c.unknown(values, k.name, name.Span, "clause", "a clause can override only one of its own contract"))
			case overrides(other.clause, contract.Clauses[i], map[*spec.Clause]bool{}):
				c.report(syntax.Errorf(name.Span, "clause `%s` would override itself; drop one `overrides`", written.Name.Text))
			default:
				contract.Clauses[i].Overrides = union(contract.Clauses[i].Overrides, []*spec.Clause{other.clause})
			}
		}
	}
}

// overrides reports whether a is b, or overrides it through any chain of clauses.
func overrides(a, b *spec.Clause, seen map[*spec.Clause]bool) bool {
	if seen[a] {
		return false
	}
	seen[a] = true
	return a == b || slices.ContainsFunc(a.Overrides, func(next *spec.Clause) bool { return overrides(next, b, seen) })
}

func (u *unit) declareClaim(d *syntax.ClaimDecl) {
	var claim *spec.Claim
	position := len(u.ahead.decls)
	u.ahead.decls = append(u.ahead.decls, d)
	u.add(claims, d.Name, &entity{finish: func(c *context) {
		if claim = u.claimAhead(position); claim == nil {
			claim = c.claim(d)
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

func (c *context) claim(d *syntax.ClaimDecl) *spec.Claim {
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
func (c *context) sequent(e *syntax.Expr) *logic.Expr {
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
func (c *context) contractsIn(span syntax.Span) []*spec.Contract {
	var found []*spec.Contract
	for _, m := range c.mentions {
		if span.Start <= m.span.Start && m.span.End <= span.End && !slices.Contains(found, m.contract) {
			found = append(found, m.contract)
		}
	}
	return found
}

func (c *context) namedModel(e *syntax.Expr) *spec.FiniteModel {
	if e.Op != syntax.Name || e.Qualifier != "" || len(e.Args) > 0 {
		fail(e.Span, "the name of a model must stand here; write |- between premises and a conclusion")
	}
	found := c.lookup(key{models, e.Text}, e.Span)
	if found == nil {
		panic(c.unknown(models, e.Text, e.Span, "model", "declare it with `model "+e.Text+" { … }`"))
	}
	return found.model
}

// asContract returns the contract that e names. A conjunction of contracts has
// the clauses of all. A clause that is named means what it says, and any other
// formula is a contract with one clause.
func (c *context) asContract(e *syntax.Expr) *spec.Contract {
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

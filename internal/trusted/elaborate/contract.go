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
		e := &entity{contract: contract, clause: clause, finish: func(r *reader) {
			r.contract = contract
			clause.Formula = r.translatable(r.formula(written.Body), written.Body.Span)
			clause.Binders = slices.DeleteFunc(r.spelled, func(b spec.Binder) bool { return b.Name == b.Expr.Hint() })
		}}
		entities = append(entities, e)
		u.add(values, syntax.Ident{Text: clauseKey(contract.Name, clause.Name).name, Span: written.Name.Span}, e, nil)
	}
	u.add(values, d.Name, &entity{contract: contract, finish: func(r *reader) {
		r.overrides(d, contract)
		for _, e := range entities {
			if e.state == underway {
				fail(e.span, "this clause names its own contract; name the other clauses that are meant, as in %s.name", contract.Name)
			}
			if !u.complete(e) {
				r.report(reported)
			}
		}
	}}, func(m *spec.Module) { m.Contracts = append(m.Contracts, contract) })
}

func outcomeOf(word string, contract *spec.Contract, clause *spec.Clause) *logic.Symbol {
	return &logic.Symbol{Name: word + "(" + contract.Name + "." + clause.Name + ")", Kind: logic.ActionName, Sort: logic.Action, Outcome: true, ByTime: word == "violated"}
}

func (r *resolver) overrides(d *syntax.ContractDecl, contract *spec.Contract) {
	overridden := map[*spec.Clause]bool{} // only one of these can be on a cycle with others
	for i, written := range d.Clauses {
		for _, name := range written.Overrides {
			k := clauseKey(contract.Name, name.Text)
			switch other := r.names[k]; {
			case other == nil:
				r.report(r.unknown(values, k.name, name.Span, "clause", "a clause can override only one of its own contract"))
			case other.clause == contract.Clauses[i] || overridden[contract.Clauses[i]] && overrides(other.clause, contract.Clauses[i], map[*spec.Clause]bool{}):
				r.report(syntax.Errorf(name.Span, "clause `%s` would override itself; drop one `overrides`", written.Name.Text))
			default:
				if overridden[other.clause] = true; !slices.Contains(contract.Clauses[i].Overrides, other.clause) {
					contract.Clauses[i].Overrides = append(contract.Clauses[i].Overrides, other.clause)
				}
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

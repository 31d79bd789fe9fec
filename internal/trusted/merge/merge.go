// Package merge restates two versions of a contract over one set of symbols, so
// that they can meet in one run. It is trusted.
//
// What has the same name and signature is the same thing, unless a contract
// keeps it and the two define it differently. A constant with a value is
// replaced by that value, since the files may give it different ones.
package merge

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A Version is a contract with its module.
type Version struct {
	Module   *spec.Module
	Contract *spec.Contract
}

// Compile returns the networks of two versions over one module, which has the laws that both have
// and the calendar of the later one. The declarations are those in which the files differ.
func Compile(before, after Version) (networks [2]*network.Network, d Declarations, err error) {
	defer bailout.Catch(&err)
	m := &merger{
		module: &spec.Module{Source: after.Module.Source, Semantics: after.Module.Semantics, Calendar: after.Module.Calendar},
		sorts:  map[string]*logic.Sort{}, byKey: map[string]*logic.Symbol{},
	}
	// The later version comes first, so that what it says of an action counts. An enum must have all its members before it is used.
	versions := []*restater{newRestater(m, after), newRestater(m, before)}
	m.module.Party = m.sort(after.Module.Party)
	next, old := versions[0].declare(), versions[1].declare()
	d.Dropped, d.Added = without(old, next), without(next, old)
	m.module.Laws = append(m.module.Laws, without(old, d.Dropped)...)
	for i, r := range versions {
		networks[1-i] = bailout.Must(network.Compile(m.module, r.contract()))
	}
	d.Changed = redeclarations(before.Module, after.Module, networks)
	return networks, d, nil
}

func without(laws, others []logic.Law) []logic.Law {
	known := map[*logic.Expr]bool{}
	for _, law := range others {
		known[law.Formula] = true
	}
	return slices.DeleteFunc(slices.Clone(laws), func(law logic.Law) bool { return known[law.Formula] })
}

// A merger holds what the versions share.
type merger struct {
	module *spec.Module
	sorts  map[string]*logic.Sort
	byKey  map[string]*logic.Symbol
}

func (m *merger) sort(sort *logic.Sort) *logic.Sort {
	if sort == nil || sort.Kind == logic.BuiltIn {
		return sort
	}
	key := fmt.Sprint(sort.Kind, sort.Name)
	if m.sorts[key] == nil {
		m.sorts[key] = &logic.Sort{Name: sort.Name, Kind: sort.Kind}
		m.module.Sorts = append(m.module.Sorts, m.sorts[key])
	}
	return m.sorts[key]
}

// A restater puts one version into the common symbols.
type restater struct {
	*merger
	Version
	definitions definitions
	symbols     map[*logic.Symbol]*logic.Symbol
	exprs       map[*logic.Expr]*logic.Expr
}

func newRestater(m *merger, v Version) *restater {
	r := &restater{m, v, definitionsOf(v), map[*logic.Symbol]*logic.Symbol{}, map[*logic.Expr]*logic.Expr{}}
	for _, sort := range append(slices.Clip(v.Module.Sorts), v.Module.Party) {
		for i := 0; m.sort(sort) != nil && i < len(sort.Members); i++ {
			if known, member := len(m.byKey), r.symbol(sort.Members[i]); len(m.byKey) > known {
				member.Sort.Members = append(member.Sort.Members, member)
			}
		}
	}
	return r
}

// declare adds the symbols of the version and how they evolve, and returns its other laws.
func (r *restater) declare() (laws []logic.Law) {
	listed := map[*logic.Symbol]bool{}
	for _, d := range r.module.Symbols {
		listed[d.Symbol] = true
	}
	for _, d := range r.Module.Symbols {
		if d.Value == nil && !listed[r.symbol(d.Symbol)] {
			d.Symbol, d.By = r.symbol(d.Symbol), r.symbol(d.By)
			r.module.Symbols = append(r.module.Symbols, d)
		}
	}
	for _, k := range r.Module.Kept {
		if variable := r.symbol(k.Variable); !slices.ContainsFunc(r.module.Kept, func(k *logic.Kept) bool { return k.Variable == variable }) {
			r.module.Kept = append(r.module.Kept, r.kept(k))
		}
	}
	var evolutions []logic.Law
	for _, law := range r.Module.Laws {
		if law.Formula, law.Complete = r.expr(law.Formula), r.expr(law.Complete); law.Kind == logic.Evolution {
			evolutions = append(evolutions, law)
		} else {
			laws = append(laws, law)
		}
	}
	r.module.Laws = append(r.module.Laws, without(evolutions, r.module.Laws)...)
	return laws
}

func (r *restater) kept(k *logic.Kept) *logic.Kept {
	copied := &logic.Kept{Variable: r.symbol(k.Variable), Params: r.each(k.Params), Initial: r.expr(k.Initial)}
	for _, u := range k.Updates {
		copied.Updates = append(copied.Updates, r.update(u))
	}
	if k.Variable.History != nil {
		h := *k.Variable.History
		h.Variable, h.Params, h.Update, h.Since = r.symbol(h.Variable), r.each(h.Params), r.update(h.Update), r.expr(h.Since)
		h.Period.Calendar, h.Period.Length, h.Period.While = r.module.Calendar, r.expr(h.Period.Length), r.expr(h.Period.While)
		h.Calendar, copied.Variable.History = r.module.Calendar, &h
	}
	return copied
}

func (r *restater) update(u logic.Update) logic.Update {
	return logic.Update{Pattern: r.each(u.Pattern), Step: r.expr(u.Step), Value: r.expr(u.Value)}
}

func (r *restater) symbol(s *logic.Symbol) *logic.Symbol {
	switch {
	case s == nil || s == logic.Now || s.Kind == logic.OperatorName || s.Kind == logic.SemanticsName:
		return s
	case s.Calendar != nil:
		return r.module.Calendar.Symbols()[s.Function]
	case r.symbols[s] != nil:
		return r.symbols[s]
	}
	merged := &logic.Symbol{Name: s.Name, Kind: s.Kind, Sort: r.sort(s.Sort), As: s.As, Power: s.Power, Outcome: s.Outcome}
	key := fmt.Sprintln(s.Kind, s.Name, s.Sort.Kind, s.Written().Name, r.definitions.of(s))
	for _, param := range s.Params {
		key, param.Sort = fmt.Sprintln(key, param.Sort.Kind, param.Written().Name), r.sort(param.Sort)
		merged.Params = append(merged.Params, param)
	}
	if s.Kind != logic.Witness {
		if r.byKey[key] == nil {
			r.byKey[key] = merged
		}
		merged = r.byKey[key]
	}
	r.symbols[s] = merged
	return merged
}

func (r *restater) each(symbols []*logic.Symbol) []*logic.Symbol {
	merged := make([]*logic.Symbol, len(symbols))
	for i, s := range symbols {
		merged[i] = r.symbol(s)
	}
	return merged
}

func (r *restater) expr(e *logic.Expr) *logic.Expr {
	if e == nil || r.exprs[e] != nil {
		return r.exprs[e]
	}
	if s := e.Symbol(); s != nil && s.Value != nil {
		return r.expr(s.Value)
	}
	head, args := e.Head(), e.Args()
	head.Symbol, head.Sort = r.symbol(head.Symbol), r.sort(head.Sort)
	for i, arg := range args {
		args[i] = r.expr(arg)
	}
	r.exprs[e] = bailout.Must(logic.MakeNamed(e.Hint(), head, args...))
	return r.exprs[e]
}

func (r *restater) contract() *spec.Contract {
	merged := &spec.Contract{Name: r.Contract.Name, Span: r.Contract.Span}
	copies := map[*spec.Clause]*spec.Clause{}
	for _, clause := range r.Contract.Clauses {
		copied := *clause
		copied.Formula, copied.Overrides = r.expr(clause.Formula), nil
		copied.Violated, copied.Met = r.symbol(clause.Violated), r.symbol(clause.Met)
		copies[clause], merged.Clauses = &copied, append(merged.Clauses, &copied)
	}
	for _, clause := range r.Contract.Clauses {
		for _, other := range clause.Overrides {
			copies[clause].Overrides = append(copies[clause].Overrides, copies[other])
		}
	}
	return merged
}

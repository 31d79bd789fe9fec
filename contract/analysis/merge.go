package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A merger restates two modules over one set of symbols, so that their contracts can meet in one run.
// What has the same name and signature is the same thing. A constant with a
// value is replaced by it, since the two files may give it different ones.
type merger struct {
	module  *spec.Module
	sorts   map[string]*logic.Sort
	symbols map[string]*logic.Symbol
	fresh   map[*logic.Symbol]*logic.Symbol
	exprs   map[*logic.Expr]*logic.Expr
	keeping map[*logic.Symbol]string // of a kept variable: all the definitions on which its value may depend
}

// merge returns the common module, with the laws that both have, and the laws that only one has.
func merge(before, after *spec.Module) (m *merger, dropped, added []logic.Law) {
	m = &merger{
		module: &spec.Module{Source: after.Source, Semantics: after.Semantics},
		sorts:  map[string]*logic.Sort{}, symbols: map[string]*logic.Symbol{},
		fresh: map[*logic.Symbol]*logic.Symbol{}, exprs: map[*logic.Expr]*logic.Expr{}, keeping: map[*logic.Symbol]string{},
	}
	for _, module := range []*spec.Module{before, after} {
		for _, sort := range slices.Concat(module.Sorts, []*logic.Sort{module.Party}) {
			m.sort(sort) // an enum must have all its members before anything is said of it
		}
	}
	m.module.Party = m.sort(after.Party)
	old, next := m.declare(before), m.declare(after)
	in := func(laws []logic.Law) func(logic.Law) bool {
		formulas := map[*logic.Expr]bool{}
		for _, law := range laws {
			formulas[law.Formula] = true
		}
		return func(law logic.Law) bool { return formulas[law.Formula] }
	}
	dropped, added = slices.DeleteFunc(slices.Clone(old), in(next)), slices.DeleteFunc(slices.Clone(next), in(old))
	m.module.Laws = append(m.module.Laws, slices.DeleteFunc(old, in(dropped))...)
	return m, dropped, added
}

// declare adds the symbols of a module and how they evolve, and returns its other laws.
func (m *merger) declare(module *spec.Module) (laws []logic.Law) {
	var definitions strings.Builder
	for _, kept := range module.Kept {
		law := kept.Law().Formula
		fmt.Fprintln(&definitions, notation.String(kept.Start()), notation.String(law))
		for _, s := range logic.Symbols(kept.Start(), law) {
			for ; s != nil && s.Value != nil; s = s.Value.Symbol() {
				fmt.Fprintln(&definitions, notation.String(m.expr(s.Value)))
			}
		}
	}
	for _, kept := range module.Kept {
		m.keeping[kept.Variable] = definitions.String()
	}
	for _, declared := range module.Symbols {
		known := len(m.symbols)
		if declared.Value != nil {
			continue
		}
		declared.Symbol = m.symbol(declared.Symbol)
		if len(m.symbols) > known {
			declared.By = m.symbol(declared.By)
			m.module.Symbols = append(m.module.Symbols, declared)
		}
	}
	for _, kept := range module.Kept {
		copied := &logic.Kept{Variable: m.symbol(kept.Variable), Params: m.each(kept.Params), Initial: m.expr(kept.Initial)}
		for _, u := range kept.Updates {
			copied.Updates = append(copied.Updates, logic.Update{
				Pattern: m.each(u.Pattern), Step: m.expr(u.Step), Value: m.expr(u.Value),
			})
		}
		if !slices.ContainsFunc(m.module.Kept, func(k *logic.Kept) bool { return k.Variable == copied.Variable }) {
			m.module.Kept, m.module.Laws = append(m.module.Kept, copied), append(m.module.Laws, copied.Law())
		}
	}
	for _, law := range module.Laws {
		law.Formula = m.expr(law.Formula)
		switch {
		case law.Kind != logic.Evolution:
			laws = append(laws, law)
		case !slices.ContainsFunc(m.module.Laws, func(l logic.Law) bool { return l.Kind == law.Kind && l.Name == law.Name }):
			m.module.Laws = append(m.module.Laws, law)
		}
	}
	return laws
}

func (m *merger) sort(sort *logic.Sort) *logic.Sort {
	if sort == nil || sort.Kind == logic.BuiltIn {
		return sort
	}
	key := fmt.Sprint(sort.Kind, sort.Name)
	merged := m.sorts[key]
	if merged == nil {
		merged = &logic.Sort{Name: sort.Name, Kind: sort.Kind}
		m.sorts[key] = merged
		m.module.Sorts = append(m.module.Sorts, merged)
	}
	for _, member := range sort.Members {
		if m.fresh[member] != nil {
			break
		}
		i := slices.IndexFunc(merged.Members, func(s *logic.Symbol) bool { return s.Name == member.Name })
		if i < 0 {
			i = len(merged.Members)
			merged.Members = append(merged.Members, &logic.Symbol{Name: member.Name, Kind: logic.Member, Sort: merged})
		}
		m.fresh[member] = merged.Members[i]
	}
	return merged
}

func (m *merger) symbol(s *logic.Symbol) *logic.Symbol {
	if s == nil || s == logic.Now || s.Kind == logic.OperatorName || s.Kind == logic.SemanticsName {
		return s
	}
	sort := m.sort(s.Sort)
	if m.fresh[s] != nil {
		return m.fresh[s]
	}
	merged := &logic.Symbol{Name: s.Name, Kind: s.Kind, Sort: sort}
	key := fmt.Sprintln(s.Kind, s.Name, sort.Name, m.keeping[s])
	for _, param := range s.Params {
		merged.Params = append(merged.Params, logic.Param{Name: param.Name, Sort: m.sort(param.Sort)})
		key = key + " " + param.Sort.Name
	}
	if s.Kind != logic.Witness {
		if m.symbols[key] == nil {
			m.symbols[key] = merged
		}
		merged = m.symbols[key]
	}
	m.fresh[s] = merged
	return merged
}

func (m *merger) each(symbols []*logic.Symbol) []*logic.Symbol {
	merged := make([]*logic.Symbol, len(symbols))
	for i, s := range symbols {
		merged[i] = m.symbol(s)
	}
	return merged
}

func (m *merger) expr(e *logic.Expr) *logic.Expr {
	if known := m.exprs[e]; known != nil {
		return known
	}
	if s := e.Symbol(); s != nil && s.Value != nil {
		return m.expr(s.Value)
	}
	head, args := e.Head(), make([]*logic.Expr, len(e.Args()))
	head.Symbol, head.Sort = m.symbol(head.Symbol), m.sort(head.Sort)
	for i, arg := range e.Args() {
		args[i] = m.expr(arg)
	}
	merged, err := logic.MakeNamed(e.Hint(), head, args...)
	if err != nil {
		panic(err) // sorts are mapped consistently
	}
	m.exprs[e] = merged
	return merged
}

func (m *merger) contract(c *spec.Contract) *spec.Contract {
	merged := &spec.Contract{Name: c.Name, Span: c.Span}
	copies := map[*spec.Clause]*spec.Clause{}
	for _, clause := range c.Clauses {
		copied := *clause
		copied.Formula, copied.Overrides = m.expr(clause.Formula), nil
		copies[clause] = &copied
		merged.Clauses = append(merged.Clauses, &copied)
	}
	for _, clause := range c.Clauses {
		for _, other := range clause.Overrides {
			copies[clause].Overrides = append(copies[clause].Overrides, copies[other])
		}
	}
	return merged
}

package spec

import (
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Sum is a core term added up for all the values of Each. It reads no variables but those of that
// instance, and changes only in events that name the instance. It is 0 for all but finitely many.
type Sum struct {
	Each *logic.Symbol
	Key  *logic.Symbol // stands in the term for the key of the variable, which is then a Map; or nil
	Term *logic.Expr
	Span syntax.Span
}

// At returns the term for one instance, and for the key if there is one.
func (s *Sum) At(instance *logic.Expr, key ...*logic.Expr) *logic.Expr {
	return logic.Put(s.Term, []*logic.Symbol{s.Each, s.Key}[:1+len(key)], append([]*logic.Expr{instance}, key...))
}

// Over returns the total for these instances.
func (s *Sum) Over(instances []*logic.Expr, key ...*logic.Expr) *logic.Expr {
	terms := []*logic.Expr{logic.Integer(0)}
	for _, instance := range instances {
		terms = append(terms, s.At(instance, key...))
	}
	return logic.Chain(logic.OpAdd, terms)
}

// Changers returns the transitions that may change a term of the sum.
func (s *System) Changers(sum *Sum) (all []*Transition) {
	for _, m := range s.Machines {
		for _, t := range m.Transitions {
			if slices.ContainsFunc(Written(t.Body), func(v *Var) bool { return sum.Term.Mentions(v.Symbols()...) }) {
				all = append(all, t)
			}
		}
	}
	return all
}

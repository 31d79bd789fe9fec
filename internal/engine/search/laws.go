package search

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// A lawIndex finds the laws that bear on a goal, so that a small goal costs
// little in a large file, and one without data starts no Z3.
type lawIndex struct {
	laws     []law
	bySymbol map[*logic.Symbol][]int
	bySort   map[*logic.Sort][]int // those that quote a value of it
}

type law struct {
	formula  *logic.Expr // core
	symbols  []*logic.Symbol
	conflict bool
}

func newLawIndex(laws []logic.Law) (*lawIndex, error) {
	lawIndex := &lawIndex{bySymbol: map[*logic.Symbol][]int{}, bySort: map[*logic.Sort][]int{}}
	for i, declared := range laws {
		formula, err := logic.Translate(declared.Formula)
		if err != nil {
			return nil, err
		}
		l := law{formula, logic.Symbols(formula), declared.Kind == logic.Conflict}
		for _, s := range l.symbols {
			lawIndex.bySymbol[s] = append(lawIndex.bySymbol[s], i)
		}
		for e := range logic.Subexprs(formula) {
			if e.Op() == logic.OpText {
				lawIndex.bySort[e.Sort()] = append(lawIndex.bySort[e.Sort()], i)
			}
		}
		lawIndex.laws = append(lawIndex.laws, l)
	}
	return lawIndex, nil
}

// about returns the laws that are linked to the goal by their symbols, or by
// quoting a value of a sort that it quantifies over. A conflict counts only if
// both its actions are named, since a model needs no other action.
// With all set, every law but such conflicts counts.
func (b *lawIndex) about(goal *logic.Expr, all bool) []*logic.Expr {
	if len(b.laws) == 0 {
		return nil
	}
	var chosen []int
	named, taken := map[*logic.Symbol]bool{}, map[int]bool{}
	unnamed := func(s *logic.Symbol) bool { return s.Kind == logic.ActionName && !named[s] }
	var name func(symbols []*logic.Symbol)
	consider := func(i int) {
		if l := b.laws[i]; !taken[i] && !(l.conflict && slices.ContainsFunc(l.symbols, unnamed)) {
			taken[i] = true
			chosen = append(chosen, i)
			name(l.symbols)
		}
	}
	name = func(symbols []*logic.Symbol) {
		for _, s := range symbols {
			if !named[s] && s.Calendar == nil {
				named[s] = true
				for _, i := range b.bySymbol[s] {
					consider(i)
				}
			}
		}
	}
	name(logic.Symbols(goal))
	if len(b.bySort) > 0 {
		for e := range logic.Subexprs(goal) {
			if e.Op() == logic.OpForall {
				for _, i := range b.bySort[e.Head().Sort] {
					consider(i)
				}
			}
		}
	}
	for i := 0; all && i < len(b.laws); i++ {
		consider(i)
	}
	slices.Sort(chosen)
	formulas := make([]*logic.Expr, len(chosen))
	for i, position := range chosen {
		formulas[i] = b.laws[position].formula
	}
	return formulas
}

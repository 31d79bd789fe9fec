package elaborate

import (
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// atStart gives the kept variables their first values in a claim that takes a
// whole contract as given, since that contract starts in the state it speaks of.
func (c *context) atStart(kind logic.ClaimKind, goal *syntax.Expr, formula *logic.Expr) *logic.Expr {
	switch {
	case len(c.module.Kept) == 0 || c.onModel:
	case kind == logic.Satisfy && c.startsContract(goal):
		return logic.Chain(logic.OpAnd, append(c.starts(formula), formula))
	case kind != logic.Satisfy && c.supposesContract(goal):
		return formula.With(logic.Chain(logic.OpAnd, append(c.starts(formula), formula.Arg(0))), formula.Arg(1))
	}
	return formula
}

// supposesContract reports whether a hypothesis of A => B => …, or of a sequent, starts a contract.
func (c *context) supposesContract(e *syntax.Expr) bool {
	if e.Op == syntax.List && len(e.Args) == 1 {
		e = e.Args[0]
	}
	return (e.Op == syntax.Implies || e.Op == syntax.Sequent) && (c.startsContract(e.Args[0]) || c.supposesContract(e.Args[1]))
}

// startsContract reports whether e says that a whole contract holds here.
// Beneath a negation, an `or` or a step, the name of one does not.
func (c *context) startsContract(e *syntax.Expr) bool {
	if e.Op == syntax.And || e.Op == syntax.List || e.Op == syntax.Always {
		return slices.ContainsFunc(e.Args, c.startsContract)
	}
	return slices.ContainsFunc(c.mentions, func(m mention) bool { return m.whole && m.span == e.Span })
}

// starts returns the first values of the kept variables that bear on a formula:
// those in it, and those to which an assumption or another of them links it.
func (c *context) starts(formula *logic.Expr) (starts []*logic.Expr) {
	symbols := logic.Symbols(formula)
	named := func(s *logic.Symbol) bool { return slices.Contains(symbols, s) }
	kept, laws := slices.Clone(c.module.Kept), slices.Clone(c.module.Laws)
	links := func(law logic.Law) bool {
		return law.Kind == logic.Assumption && slices.ContainsFunc(logic.Symbols(law.Formula), named)
	}
	for {
		if i := slices.IndexFunc(kept, func(k *logic.Kept) bool { return named(k.Variable) }); i >= 0 {
			starts, symbols = append(starts, kept[i].Start()), append(symbols, logic.Symbols(kept[i].Start(), kept[i].Law().Formula)...)
			kept = slices.Delete(kept, i, i+1)
		} else if i := slices.IndexFunc(laws, links); i >= 0 {
			symbols = append(symbols, logic.Symbols(laws[i].Formula)...)
			laws = slices.Delete(laws, i, i+1)
		} else {
			return starts
		}
	}
}

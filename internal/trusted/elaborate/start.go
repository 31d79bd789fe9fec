package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/evolution"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// atStart gives the kept variables their first values in a claim that takes a
// whole contract as given, since that contract starts in the state it speaks of.
func (r claimReader) atStart(kind spec.ClaimKind, goal *syntax.Expr, formula *logic.Expr) *logic.Expr {
	switch {
	case len(r.module.Kept) == 0 || r.onModel:
	case kind == spec.Satisfy && r.startsContract(goal):
		return logic.Chain(logic.OpAnd, append(r.starts(formula), formula))
	case kind != spec.Satisfy && r.supposesContract(goal):
		return formula.With(logic.Chain(logic.OpAnd, append(r.starts(formula), formula.Arg(0))), formula.Arg(1))
	}
	return formula
}

// supposesContract reports whether a hypothesis of A => B => …, or of a sequent, starts a contract.
func (r claimReader) supposesContract(e *syntax.Expr) bool {
	if e.Op == syntax.List && len(e.Args) == 1 {
		e = e.Args[0]
	}
	return (e.Op == syntax.Implies || e.Op == syntax.Sequent) && (r.startsContract(e.Args[0]) || r.supposesContract(e.Args[1]))
}

// startsContract reports whether e says that a whole contract holds here.
// Beneath a negation, an `or` or a step, the name of one does not.
func (r *reader) startsContract(e *syntax.Expr) bool {
	if e.Op == syntax.And || e.Op == syntax.List || e.Op == syntax.Always {
		return slices.ContainsFunc(e.Args, r.startsContract)
	}
	return slices.ContainsFunc(r.mentions, func(m mention) bool { return m.whole && m.span == e.Span })
}

// starts returns the first values of the kept variables that bear on a formula:
// those in it, and those to which an assumption or another of them links it.
func (r claimReader) starts(formula *logic.Expr) (starts []*logic.Expr) {
	symbols := logic.Symbols(formula)
	kept, laws := slices.Clone(r.module.Kept), slices.Clone(r.module.Laws)
	links := func(law logic.Law) bool { return assumesOf(law, symbols) }
	for {
		if i := slices.IndexFunc(kept, func(k *logic.Kept) bool { return slices.Contains(symbols, k.Variable) }); i >= 0 {
			starts = append(starts, kept[i].Start())
			symbols = append(symbols, logic.Symbols(kept[i].Start(), evolution.Law(kept[i]).Formula)...)
			kept = slices.Delete(kept, i, i+1)
		} else if i := slices.IndexFunc(laws, links); i >= 0 {
			symbols = append(symbols, logic.Symbols(laws[i].Formula)...)
			laws = slices.Delete(laws, i, i+1)
		} else {
			return starts
		}
	}
}

// afterLawfulPast adds to a claim that looks back from the state it speaks of
// that the assumptions held there too. The laws bind only the states from here on.
func (r claimReader) afterLawfulPast(kind spec.ClaimKind, formula *logic.Expr) *logic.Expr {
	symbols := logic.Symbols(lookingBack(translated(formula), map[*logic.Expr]bool{}, nil)...)
	laws := slices.Clone(r.module.Laws)
	var held []*logic.Expr
	for symbols != nil && !r.onModel {
		i := slices.IndexFunc(laws, func(law logic.Law) bool { return assumesOf(law, symbols) })
		if i < 0 {
			break
		}
		if before, err := logic.Old(laws[i].Formula); err == nil && !before.Rigid() {
			held = append(held, before)
		}
		symbols = append(symbols, logic.Symbols(laws[i].Formula)...)
		laws = slices.Delete(laws, i, i+1)
	}
	switch {
	case held == nil:
		return formula
	case kind == spec.Satisfy:
		return logic.Chain(logic.OpAnd, append(held, formula))
	}
	return logic.New(logic.OpImplies, logic.Chain(logic.OpAnd, held), formula)
}

// assumesOf reports whether a law is an assumption about any of the symbols.
func assumesOf(law logic.Law, symbols []*logic.Symbol) bool {
	return law.Kind == logic.Assumption && law.Formula.Mentions(symbols...)
}

// lookingBack appends the parts of a core formula that read a variable of the state before its own.
func lookingBack(e *logic.Expr, seen map[*logic.Expr]bool, to []*logic.Expr) []*logic.Expr {
	if !e.Has(logic.ReadsPast|logic.ReadsState) || !e.Has(logic.Data) || e.Op() == logic.OpNext || seen[e] {
		return to
	}
	seen[e] = true
	if e.Op() == logic.OpOld || e.Op() == logic.OpContains || e.Op() == logic.OpExactly {
		return append(to, e)
	}
	for _, part := range e.Args() {
		to = lookingBack(part, seen, to)
	}
	return to
}

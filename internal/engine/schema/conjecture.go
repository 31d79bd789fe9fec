package schema

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A lemma relates at most maxRelated of the first maxStanding formulas about one
// action. Monotonicity relates two, and a box that strengthens an operator three.
const (
	maxRelated  = 3
	maxStanding = 10
)

// maxWitnesses is how many nested quantifiers of one sort a lemma tells apart.
const maxWitnesses = 3

// A conjecture is a formula that might help, and the way to try to prove it.
type conjecture struct {
	formula *logic.Expr
	prove   func() *lemma
}

// forAllValues quantifies the witnesses that stand for variables of the goal.
func (c conjecture) forAllValues(goal *logic.Expr) conjecture {
	for _, w := range logic.Symbols(c.formula) {
		if w.Kind != logic.Witness || goal.Mentions(w) {
			continue
		}
		all, prove := logic.Bind(logic.OpForall, w, c.formula), c.prove
		c = conjecture{all, func() *lemma {
			if l := prove(); l != nil {
				return l.quantified(all, logic.Ref(w))
			}
			return nil
		}}
	}
	return c
}

// byLemmas proves a goal by the search, from lemmas about what its parameters
// leave standing, however deep in the goal that is.
func (p *prover) byLemmas(goal *logic.Expr) *lemma {
	if l := p.directly(goal); l != nil {
		return l
	}
	if same, err := logic.Multiplied(goal); err == nil && same != goal {
		return p.byLemmas(same).multiplying(goal)
	}
	literals := p.literalsOf(goal)
	pool := p.reachConjectures(goal, literals)
	for size := 0; size <= maxRelated && !p.spent(); size++ {
		if size == maxRelated && p.nesting == 0 {
			pool = append(pool, p.operandConjectures(literals)...)
		}
		if size > 0 {
			pool = p.conjectures(goal, p.candidates(goal, literals, size), pool)
		}
		enough := func(some []conjecture) bool { return p.from(guesses(some), goal) != nil }
		for enough(pool) {
			lemmas, failed := proveAll(needed(pool, enough))
			if failed == nil && len(lemmas) == 1 && lemmas[0].formula == goal {
				return lemmas[0]
			}
			if failed == nil {
				return p.combine(lemmas, goal)
			}
			pool = slices.DeleteFunc(pool, func(c conjecture) bool { return c.formula == failed })
		}
	}
	return nil
}

func proveAll(conjectures []conjecture) (lemmas []*lemma, failed *logic.Expr) {
	for _, c := range conjectures {
		l := c.prove()
		if l == nil {
			return nil, c.formula
		}
		lemmas = append(lemmas, l)
	}
	return lemmas, nil
}

func guesses(conjectures []conjecture) []*logic.Expr {
	formulas := make([]*logic.Expr, len(conjectures))
	for i, c := range conjectures {
		formulas[i] = c.formula
	}
	return formulas
}

// literalsOf returns the parts of a goal, each negated if the goal needs it to be false.
// Beneath a quantifier, a witness stands for the variable.
func (p *prover) literalsOf(goal *logic.Expr) (literals []*logic.Expr) {
	seen := map[*logic.Expr]bool{}
	var visit func(literal *logic.Expr, quantifiers int)
	visit = func(literal *logic.Expr, quantifiers int) {
		if seen[literal] {
			return
		}
		seen[literal] = true
		e := unsigned(literal)
		var parts []*logic.Expr
		switch e.Op() {
		case logic.OpAnd, logic.OpNext:
			parts = e.Args()
		case logic.OpBox, logic.OpApply:
			parts = e.Args()[1:]
		case logic.OpNu:
			parts = these(logic.Unfold(e))
		case logic.OpForall:
			// Unfolding may meet the quantifier again, so the witnesses must run out.
			witness := p.names.symbol(series{logic.Witness, e.Head().Sort}, min(quantifiers, maxWitnesses-1))
			if body, err := logic.Translate(logic.Open(e, witness)); err == nil {
				parts, quantifiers = these(body), quantifiers+1
			}
		}
		for _, part := range parts {
			if e != literal {
				part = logic.Not(part)
			}
			visit(part, quantifiers)
		}
		literals = append(literals, literal)
	}
	visit(goal, 0)
	return literals
}

func unsigned(literal *logic.Expr) *logic.Expr {
	if literal.Op() == logic.OpNot {
		return literal.Arg(0)
	}
	return literal
}

// actionOf returns the action of a box or an operator that a parameter leaves standing, or nil.
func actionOf(literal *logic.Expr) *logic.Expr {
	if e := unsigned(literal); e.Op() == logic.OpBox || e.Op() == logic.OpApply {
		return e.Arg(0)
	}
	return nil
}

// kept returns the lemma that every step keeps e, if the search finds that.
func (p *prover) kept(e *logic.Expr) *lemma {
	if unsigned(e) == logic.True || unsigned(e).Op() != logic.OpNu && !e.Rigid() {
		return nil
	}
	return p.directly(logic.Implies(e, logic.Next(e)))
}

// reachConjectures says of each box that it keeps what every step keeps. This needs no induction, so it serves for *.
func (p *prover) reachConjectures(goal *logic.Expr, literals []*logic.Expr) (pool []conjecture) {
	var invariants []*logic.Expr
	for _, literal := range literals {
		invariants = append(invariants, logic.Not(literal))
	}
	// What the goal asks for after an action may hold everywhere, for several reasons together.
	for _, h := range hypothesesOf(goal) {
		if after := logic.Not(h); after.Op() == logic.OpBox {
			invariants = appendNew(invariants, logic.Always(after.Arg(1)))
		}
	}
	for _, α := range labelsOf(goal) {
		for _, invariant := range invariants {
			if step := p.kept(invariant); step != nil {
				l := reaching(invariant, logic.New(logic.OpBox, α, invariant), step)
				pool = append(pool, conjecture{l.formula, func() *lemma { return l }}.forAllValues(goal))
			}
		}
	}
	return pool
}

// A candidate is a disjunction of formulas about one action.
type candidate struct {
	about  *logic.Symbol
	clause *logic.Expr
}

// candidates returns the disjunctions of that many literals, the innermost
// first, since outer lemmas often follow from those with no induction.
func (p *prover) candidates(goal *logic.Expr, literals []*logic.Expr, size int) (all []candidate) {
	for _, α := range inductable(goal) {
		standing := slices.DeleteFunc(slices.Clone(literals), func(l *logic.Expr) bool {
			action := actionOf(l)
			// What one induction could not take apart, the next cannot either, unless it is an & of parameters alone.
			return action == nil || !mentions(action, α) || sideBySide(action) && slices.ContainsFunc(parametersOf(action), p.isPart) &&
				slices.ContainsFunc(logic.Operands(logic.OpBoth, action), func(e *logic.Expr) bool { return e.Op() != logic.OpRef })
		})
		for _, related := range subsets(standing[:min(len(standing), maxStanding)], size) {
			all = append(all, candidate{α, logic.Or(related...)})
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(sizeOf(a.clause), sizeOf(b.clause)) })
	return all
}

// conjectures adds to the pool those candidates that are plausible and new.
// Each may assume the hypotheses of the goal that every step keeps.
func (p *prover) conjectures(goal *logic.Expr, candidates []candidate, pool []conjecture) []conjecture {
	lasting := slices.DeleteFunc(hypothesesOf(goal), func(h *logic.Expr) bool { return p.kept(h) == nil })
	for _, c := range candidates {
		plausibleFrom := func(assumed []*logic.Expr) bool {
			formula := given(assumed, c.clause)
			if slices.ContainsFunc(assumed, func(h *logic.Expr) bool { return mentions(h, c.about) }) {
				formula, _ = generalize(formula, []*logic.Symbol{c.about})
			}
			return p.plausible(formula)
		}
		if (plausibleFrom(nil) || plausibleFrom(lasting)) && p.from(guesses(pool), given(lasting, c.clause)) == nil {
			formula := given(needed(lasting, plausibleFrom), c.clause)
			pool = append(pool, conjecture{formula, func() *lemma { return p.induct(formula) }}.forAllValues(goal))
		}
	}
	return pool
}

func sizeOf(e *logic.Expr) int {
	size, _ := e.Extent()
	return size
}

// inductable returns the parameters of e whose ranges have an induction.
func inductable(e *logic.Expr) []*logic.Symbol {
	return slices.DeleteFunc(parametersOf(e), func(s *logic.Symbol) bool {
		return s.Sort != logic.Action || sequent.Cases(s.Range, logic.Any, logic.True, logic.Any, logic.Any) == nil
	})
}

// subsets returns the sublists of that size.
func subsets[T any](items []T, size int) (all [][]T) {
	if size == 0 {
		return [][]T{nil}
	}
	for i, item := range items {
		for _, rest := range subsets(items[i+1:], size-1) {
			all = append(all, append([]T{item}, rest...))
		}
	}
	return all
}

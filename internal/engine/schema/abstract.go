package schema

import (
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// standingFor returns a new parameter whose range holds α, or nil if that has no induction.
func standingFor(name string, α *logic.Expr) *logic.Expr {
	for _, over := range []logic.Range{logic.Sequences, logic.NormActions, logic.StarFree} {
		if over.Includes(α) {
			return parameter(name, logic.Action, over)
		}
	}
	return nil
}

// abstracted proves a claim that does not depend on how each & in it is made, with a new parameter for each.
func (p *prover) abstracted(claim *logic.Expr) *lemma {
	back := logic.Substitution{}
	general := logic.Rewrite(claim, func(e *logic.Expr, abstract func(*logic.Expr) *logic.Expr) *logic.Expr {
		if e.Op() != logic.OpBoth || e.IsStep() || !e.Closed() || !e.Has(logic.Schematic) || standingFor("", e) == nil {
			return e.Map(abstract)
		}
		whole := standingFor("δ", e)
		back[whole.Symbol()] = e
		return whole
	})
	if again, _ := sequent.Instantiate(general, back); len(back) == 0 || again != claim || !isCore(general) || !p.plausible(general) {
		return nil
	}
	return p.induct(general).instance(claim, back)
}

// operandConjectures relates each formula about a compound action to the same formula about its
// operands, whatever those are. An induction on the operands' own parameters would often lose their shape.
func (p *prover) operandConjectures(literals []*logic.Expr) (pool []conjecture) {
	for _, literal := range literals {
		e, α := unsigned(literal), actionOf(literal)
		if α == nil || !e.Closed() {
			continue
		}
		about := func(action *logic.Expr) *logic.Expr { return e.With(action, e.Arg(1)) }
		if α.Op() == logic.OpLeave {
			α = α.Arg(0)
			about = func(action *logic.Expr) *logic.Expr { return e.With(logic.New(logic.OpLeave, action), e.Arg(1)) }
		}
		if α.Op() != logic.OpBoth && α.Op() != logic.OpChoice && α.Op() != logic.OpSeq {
			continue
		}
		left, right := standingFor("δ", α.Arg(0)), standingFor("ε", α.Arg(1))
		if left == nil || right == nil {
			continue
		}
		back, whole := logic.Substitution{left.Symbol(): α.Arg(0), right.Symbol(): α.Arg(1)}, about(α.With(left, right))
		for _, law := range these(
			logic.Implies(about(left), whole), logic.Implies(about(right), whole), logic.Implies(logic.And(about(left), about(right)), whole),
			logic.Implies(whole, about(left)), logic.Implies(whole, about(right)),
		) {
			general, err := logic.Translate(law)
			if err != nil {
				continue
			}
			if formula, err := sequent.Instantiate(general, back); err == nil && p.plausible(general) {
				pool = append(pool, conjecture{formula, func() *lemma { return p.induct(general).instance(formula, back) }})
			}
		}
	}
	return pool
}

package search

import (
	"errors"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// A guarder rewrites formulas so that each fixpoint variable stands beneath a
// modality, which the game needs. The solver learns that each new fixpoint is
// equivalent to the old.
type guarder struct {
	*search
	guarded map[*logic.Expr]*logic.Expr
}

func (g guarder) guard(e *logic.Expr) *logic.Expr {
	if g.guarded[e] == nil {
		switch e.Op() {
		case logic.OpNot, logic.OpAnd, logic.OpNext:
			g.guarded[e] = core(e.Map(g.guard))
		case logic.OpBox:
			g.guarded[e] = core(e.With(e.Arg(0), g.guard(e.Arg(1))))
		case logic.OpNu:
			z := newVariable()
			inner := g.guard(logic.Open(e, z))
			g.guarded[e] = g.rebuild(g.rebuild(e, z, inner), z, g.assuming(z, inner, map[*logic.Expr]*logic.Expr{}))
		default:
			g.guarded[e] = e
		}
	}
	return g.guarded[e]
}

// assuming puts true for z where it is unguarded in e, whose own fixpoints are guarded.
func (g guarder) assuming(z, e *logic.Expr, memo map[*logic.Expr]*logic.Expr) *logic.Expr {
	if memo[e] == nil {
		memo[e] = e
		switch op := e.Op(); {
		case e == z:
			memo[e] = logic.True
		case !e.Has(logic.Schematic):
		case op == logic.OpNot || op == logic.OpAnd:
			memo[e] = core(e.Map(func(part *logic.Expr) *logic.Expr { return g.assuming(z, part, memo) }))
		case op == logic.OpNu:
			if unfolded := g.assuming(z, logic.Unfold(e), memo); unfolded != logic.Unfold(e) {
				memo[e] = unfolded
			}
		}
	}
	return memo[e]
}

// rebuild returns nu z. body, where body follows from that of nu, and with z gives it back.
func (g guarder) rebuild(nu, z, body *logic.Expr) *logic.Expr {
	old := logic.Open(nu, z)
	if body == old {
		return nu
	}
	rebuilt := core(logic.Bind(logic.OpNu, z.Symbol(), body))
	g.keeps(nu, rebuilt, z, g.lemma(old, logic.Not(body)))
	g.keeps(rebuilt, nu, z, g.lemma(z, body, logic.Not(old)))
	return rebuilt
}

// lemma derives that the formulas cannot all hold, which takes no induction.
func (s *search) lemma(formulas ...*logic.Expr) sat.ID {
	clause, ok := s.contradict(formulas...)
	if !ok {
		bailout.With(errors.New("an unguarded fixpoint could not be rewritten, which is a fault in clprove"))
	}
	return clause
}

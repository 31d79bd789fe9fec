package reach

import (
	"math"
	"slices"

	"github.com/clprove/clprove/logic"
)

// sift establishes the largest set of the candidates that hold at the start and that each step keeps together (Houdini).
func (e *Engine) sift(within *scope) {
	if within.sifted {
		return
	}
	if within.outer != nil {
		e.sift(within.outer)
	}
	budget := e.budget
	e.budget = math.MaxInt // all questions gain from it
	var assumed index
	start := e.firstState()
	for _, candidate := range e.candidates {
		for _, conjunct := range logic.Operands(logic.OpAnd, candidate) {
			if conjunct.Present() && !within.knows(conjunct) && !start.solve(start.lit(conjunct, 0).Not()) {
				e.state(&assumed, conjunct)
			}
		}
	}
	start.release()
	users := map[*fact][]*fact{}
	for queue := slices.Clone(assumed.all); len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		if f.level < 0 {
			continue
		}
		s := e.anyStep(within, &assumed)
		if s.solve(s.lit(f.formula, 1).Not()) {
			f.level, queue = -1, append(queue, users[f]...)
		} else {
			for _, p := range s.blamed() {
				users[p.fact] = append(users[p.fact], f)
			}
		}
		s.release()
	}
	for _, f := range assumed.all {
		if f.level >= 0 {
			e.establish(within, f.formula)
		}
	}
	within.sifted, e.budget = true, max(budget, e.work+budget/2)
}

func (s *scope) knows(invariant *logic.Expr) bool {
	return s != nil && (s.established[invariant] || s.outer.knows(invariant))
}

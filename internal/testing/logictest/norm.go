package logictest

import "github.com/clprove/clprove/logic"

// norm reads O, P and F of the built-in semantics, and the forms that are built on them.
func (r reading) norm(e *logic.Expr) States {
	switch e.Op() {
	case logic.OpObliged, logic.OpPermitted, logic.OpForbidden:
		if e.Symbol().Semantics.Name == "cl2007" {
			return r.cl2007(e.Op(), e.Arg(0))
		}
		return r.standard(e.Op(), e.Arg(0))
	case logic.OpElse:
		return r.repaired(e.Arg(0), r.truth(e.Arg(1)))
	case logic.OpWithinSteps:
		duty := e.Arg(0)
		holds := r.repaired(duty, r.truth(e.Arg(2)))
		for range e.Arg(1).Number().Num().Int64() - 1 {
			holds = r.afterLeaving(duty.Arg(0), duty.Symbol().Semantics.Exact, holds)
		}
		return holds
	case logic.OpSometime:
		ok := r.atoms[logic.Ok]
		return iterate(0, func(z States) States { return r.some(ok) & r.afterLeaving(e.Arg(0).Arg(0), false, implies(ok, z)) })
	}
	panic("logictest cannot read " + e.Op().String())
}

func (r reading) repaired(norm *logic.Expr, reparation States) States {
	α, exactly := norm.Arg(0), norm.Symbol().Semantics.Exact
	if norm.Op() == logic.OpObliged {
		return r.truth(norm) & r.afterLeaving(α, exactly, reparation)
	}
	return r.truth(norm) & r.box(α, exactly, reparation)
}

func (r reading) standard(op logic.Op, α *logic.Expr) States {
	ok := r.atoms[logic.Ok]
	by := func(meaning func(g, k States) States, k States) States {
		return r.apply(operator{func(g step, k States) States { return meaning(g.states(r.Model), k) }, implies}, α, false, k)
	}
	switch op {
	case logic.OpObliged:
		return by(func(g, k States) States { return r.some(g&ok) & r.every(implies(g, k)) }, All) & r.afterLeaving(α, false, ^ok)
	case logic.OpPermitted:
		return by(func(g, k States) States { return r.some(g & ok & k) }, All)
	}
	return by(func(g, k States) States { return r.every(implies(g&ok, k)) }, 0)
}

func (r reading) cl2007(op logic.Op, α *logic.Expr) States {
	holds := r.apply(operator{func(g step, k States) States {
		γ, obliged, unforbidden := g.states(r.Model), All, All
		// Each state that γ reaches records γ itself.
		for state := range stateCount {
			for a := range r.done[state] {
				if γ.has(state) {
					obliged &= r.atoms[logic.New(logic.OpMarkO, a)]
					unforbidden &^= r.atoms[logic.New(logic.OpMarkF, a)]
				}
			}
		}
		if op == logic.OpObliged {
			return r.some(γ&obliged) & r.every(implies(γ, k))
		}
		return r.some(γ&unforbidden) & r.some(γ&k)
	}, func(b, k States) States { return b & k }}, α, true, All)
	if op == logic.OpForbidden {
		return ^holds
	}
	return holds
}

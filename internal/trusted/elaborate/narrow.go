package elaborate

import "github.com/clprove/clprove/logic"

// Narrow restricts each action parameter of a new statement to the widest range
// that holds all its well-formed instances. Call it once, before any proof. It returns a new
// parameter for each sequence that can only be a step, since a term is a step or not from its making.
func Narrow(statement *logic.Expr) logic.Substitution {
	type visit struct {
		expr       *logic.Expr
		need       logic.Range
		norm, left bool // it stands under a norm or an operator; and there under a !
	}
	seen, steps := map[visit]bool{}, logic.Substitution{}
	var walk func(v visit)
	walk = func(v visit) {
		e := v.expr
		if !e.Has(logic.Schematic) || seen[v] {
			return
		}
		seen[v] = true
		if e.Sort() != logic.Action {
			v = visit{}
		}
		switch e.Op() {
		case logic.OpRef:
			if s := e.Symbol(); s.Kind == logic.Parameter && s.Sort == logic.Action {
				if s.Range = max(s.Range, v.need); v.left && s.Range == logic.Sequences {
					steps[s] = logic.Ref(&logic.Symbol{Name: s.Name, Kind: s.Kind, Sort: s.Sort, Range: logic.Steps})
				}
			}
		case logic.OpObliged, logic.OpPermitted, logic.OpForbidden:
			v.need, v.norm = logic.NormActions, true
		case logic.OpApply:
			v.need, v.norm = logic.StarFree, true
		case logic.OpBoth, logic.OpLeave:
			v.need, v.left = max(v.need, logic.StarFree), v.left || v.norm && e.Op() == logic.OpLeave
		}
		for i, arg := range e.Args() {
			part := visit{arg, v.need, v.norm, v.left}
			if e.Op() == logic.OpSeq && i == 0 { // it may end in a test, since more follows it
				part.need = min(v.need, logic.StarFree)
			}
			walk(part)
		}
	}
	walk(visit{expr: statement})
	return steps
}

package system

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/engine/program"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A gap is a side goal, and what it is for.
type gap struct {
	given formulas
	goal  *logic.Expr

	check       *spec.Check
	event       *spec.Event // the goal is about the state that it leads to
	name        string      // of the invariant that the goal is
	ofInvariant bool        // the goal is all the invariants
	atStart     bool
	stuck       bool     // the goal is that an event is enabled
	descent     *descent // the proof by a measure that the goal is part of, or nil
}

// label names the gap for the `case` of a script.
func (g *gap) label() string {
	switch {
	case g.check != nil:
		return g.check.Kind.String()
	case g.atStart:
		return "start"
	case g.stuck:
		return "enabled"
	case g.event == spec.Idle:
		return "idle"
	case g.event != nil:
		return g.event.Action.Name
	}
	return "use"
}

func (g *gap) trouble() string {
	switch {
	case g.check != nil:
		return program.Trouble(g.check)
	case g.name != "" && g.atStart:
		return g.name + " need not hold at the start"
	case g.name != "":
		return g.name + " is too weak, or false: a step from a state where it holds can break it"
	case g.isOfMeasure():
		return g.descent.trouble(g.stuck)
	case g.stuck:
		return "the invariants are too weak to show that a step is possible"
	}
	return "the invariants are too weak to give the claim"
}

// isOfMeasure reports whether the goal is that a step brings a least fixpoint nearer.
func (g *gap) isOfMeasure() bool {
	return g.descent != nil && !g.ofInvariant && (g.event != nil || g.stuck)
}

func (d *descent) trouble(stuck bool) string {
	text := "no measure was found that falls until the goal holds"
	if d.stated != nil {
		text = fmt.Sprintf("%s: the measure `%s` must be at least 0 and fall until the goal holds", d.stated.Span.Location(), concrete.Excerpt(d.stated.Span))
	}
	switch {
	case stuck:
		return text + ": in this state, no step that does that need be possible"
	case d.local != logic.True:
		return text + ": this step does not lower it, or breaks what must hold until then"
	}
	return text + ": this step does not lower it"
}

// explain says what is missing, and shows values for which it is.
func (g *gap) explain(ctx context.Context, solver *smt.Session, module *spec.Module, claim *spec.Claim) []string {
	lines, denial := []string{g.trouble()}, with(g.given, logic.Not(g.goal))
	found, err := withFewInstances(ctx, solver, claim.System.System, denial)
	if err != nil || found.Unsat {
		if holds, err := solver.Contradictory(ctx, denial); err != nil || holds {
			return []string{"Z3 could not tell whether this is so: " + g.trouble()}
		}
		return lines
	}
	const after = "after:  "
	w, state := concrete.NewWorld(ctx, claim.System.System, nil), found.States[0]
	w.Calendar = module.Calendar
	show := func(heading string, values []logic.Assignment, wanted func(logic.Assignment) bool) {
		var texts []string
		for _, a := range values {
			if s := a.Target.Symbol(); s != nil && wanted(a) &&
				(spec.VarOf(s) == nil || spec.VarOf(s).Shape != spec.Set || a.Value != logic.False || heading == after) {
				texts = append(texts, w.Describe(a.Target, a.Value))
			}
		}
		slices.Sort(texts)
		if texts != nil {
			lines = append(lines, "  "+heading+strings.Join(slices.Compact(texts), ", "))
		}
	}
	own := symbolic.StateSymbols(claim.System.System)
	ofDesign := func(a logic.Assignment) bool {
		s := a.Target.Symbol()
		return spec.VarOf(s) != nil && !strings.HasSuffix(s.Name, ".count") || slices.Contains(own, s)
	}
	if g.event == nil {
		show("for ", slices.Concat(state.Values, found.Constants), ofDesign)
		if slices.ContainsFunc(found.Constants, ofDesign) {
			lines = append(lines, "  (x'1, x'2, … are what x is at the head of a loop or after a call)")
		}
		if g.isOfMeasure() {
			lines = append(lines, "if no run reaches that state, add an `invariant` that rules it out; or else state a measure with `decreases`")
		}
		return lines
	}
	show("before: ", state.Before, ofDesign)
	for _, h := range claim.System.History {
		for _, a := range state.Before {
			if a.Target.Symbol() == h.Symbol && a.Value == logic.True && h.Norm != "" {
				lines = append(lines, "          in force: "+h.Norm)
			}
		}
	}
	lines = slices.Compact(lines)
	step := "{}"
	if len(state.Done) > 0 {
		step = concrete.Together(state.Done)
	}
	lines = append(lines, "  step:   "+step)
	show(after, state.Values, func(a logic.Assignment) bool {
		return slices.Contains(own, a.Target.Symbol()) && !slices.Contains(state.Before, a)
	})
	advice := "if no run reaches the state before, add an `invariant` that rules it out"
	if g.isOfMeasure() {
		advice += "; or else state a measure with `decreases`"
	}
	return append(lines, advice)
}

// withFewInstances looks for a model with as few instances as will do, since each is shown.
func withFewInstances(ctx context.Context, solver *smt.Session, system *spec.System, given formulas) (smt.Solution, error) {
	const most, little = 4, 100
	for n := 1; n <= most; n++ {
		few := logic.True
		for _, m := range system.Machines {
			if m.This != nil && m.This.Sort.Kind == logic.Opaque {
				among := logic.Never
				for range n {
					among = logic.Or(among, logic.Equal(logic.Ref(m.This), logic.Ref(&logic.Symbol{Name: "one", Kind: logic.Witness, Sort: m.This.Sort})))
				}
				few = logic.And(few, logic.Forall([]*logic.Symbol{m.This}, among))
			}
		}
		if few == logic.True {
			break
		}
		if found, err := solver.Solve(smt.Allowing(ctx, little), []smt.State{{Formulas: with(given, few)}}); err == nil && !found.Unsat {
			return found, err
		}
	}
	return solver.Solve(ctx, []smt.State{{Formulas: given}})
}

package program

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/java"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// A gap is a side goal that has not been proved.
type gap struct {
	given  formulas
	goal   *logic.Expr
	check  *spec.Check // that the goal is a part of
	reason error
	values []logic.Assignment // for which it is false, if Z3 has given any
}

// mayHold reports whether more effort may yet prove the goal.
func (g *gap) mayHold() bool {
	undecided, ok := errors.AsType[*smt.Undecided](g.reason)
	return ok && undecided.Cause == smt.GaveUp
}

var troubles = [...]string{
	spec.InBounds:       "nothing shows that `%s` stays within its arrays",
	spec.NonZero:        "nothing shows that `%s` does not divide by zero",
	spec.MayWrite:       "nothing shows that `%s` writes only what is assignable",
	spec.Precondition:   "nothing shows that `%s` meets what its callee requires",
	spec.Postcondition:  "the invariants and contracts are too weak to give `%s`",
	spec.Asserted:       "the invariants and contracts are too weak to give `%s`",
	spec.OneTransition:  "nothing shows that `%s` is never enabled together with an earlier transition",
	spec.NonNull:        "nothing shows that `%s` meets no null",
	spec.NoOverflow:     "nothing shows that `%s` does not overflow",
	spec.RightClass:     "nothing shows that the object in `%s` is of the right class",
	spec.Initialiser:    "`%s` may run a static initialiser, and nothing shows that the invariants of other classes hold there",
	spec.NoException:    "nothing shows that `%s` throws only what the contract allows",
	spec.Answerable:     "`%s` has no body, and nothing shows that it can meet its contract where it is called; give it a `requires` or a body",
	spec.InvariantFirst: "the loop invariant `%s` need not hold when the loop is reached",
	spec.InvariantKept:  "the loop invariant `%s` is false or too weak: one round need not keep it",
	spec.Decreases:      "nothing shows that this ends: at `%s`, a `decreases` must be at least 0, and fall in each round or call",
}

// Trouble says, with its place, that a check may be false.
func Trouble(check *spec.Check) string {
	text := check.Span.Location() + ": " + fmt.Sprintf(troubles[check.Kind], concrete.Excerpt(check.Span))
	if check.Kind == spec.Precondition && java.IsSource(check.Span.Source.Name) {
		text += ", which includes the invariants of its objects"
	}
	return text
}

// solve looks for values for which the goal is false. Those of a heap would mean nothing to a reader.
func (g *gap) solve(ctx context.Context, solver *smt.Session, claim *spec.Claim) {
	if g.check == nil || !errors.Is(g.reason, sequent.ErrSideGoal) || claim.System.Procedures[0].Heap != nil {
		return
	}
	if found, err := solver.Solve(ctx, []smt.State{{Formulas: with(g.given, logic.Not(g.goal))}}); err == nil && !found.Unsat {
		g.values = slices.Concat(found.States[0].Values, found.Constants)
	}
}

// abstracts reports whether a procedure has a loop or a call, of which a proof knows only what is said.
func abstracts(p *spec.Procedure) bool {
	for s := range spec.Statements(p.Body) {
		if s.Kind == spec.While || s.Kind == spec.Call {
			return true
		}
	}
	return false
}

// mayBeUndefined reports whether the goal may depend on a call in JML that has no value.
func (g *gap) mayBeUndefined(claim *spec.Claim) bool {
	return g.check != nil && claim.System.Procedures[0].Heap != nil && logic.And(with(g.given, g.goal)...).MentionsFunc(values.IsUndefined)
}

// mostValues bounds those that an explanation lists.
const mostValues = 20

// explain says what is missing, and shows values for which it is.
func (g *gap) explain(ctx context.Context, module *spec.Module, claim *spec.Claim) []string {
	if g.check == nil {
		return []string{g.reason.Error()}
	}
	if g.reason == errAlways {
		return []string{fmt.Sprintf("%s: `%s` fails: %v", g.check.Span.Location(), concrete.Excerpt(g.check.Span), g.reason)}
	}
	if !errors.Is(g.reason, sequent.ErrSideGoal) {
		advice := "an `assert` of a step in between may help"
		if ctx.Err() != nil {
			advice = "time ran out, and --timeout allows more"
		}
		return []string{fmt.Sprintf("%s: Z3 could neither prove nor refute `%s` (%s); %s", g.check.Span.Location(), concrete.Excerpt(g.check.Span), g.check.Kind, advice)}
	}
	lines := []string{Trouble(g.check)}
	if !slices.ContainsFunc(claim.System.Procedures, abstracts) {
		lines[0] = fmt.Sprintf("%s: `%s` can fail (%s), but no input was found that the interpreter could run", g.check.Span.Location(), concrete.Excerpt(g.check.Span), g.check.Kind)
	}
	if claim.System.Procedures[0].Heap != nil { // whose values would mean nothing to a reader
		return lines
	}
	w := concrete.NewWorld(ctx, claim.System.System, nil)
	w.Calendar = module.Calendar
	shown := func(a logic.Assignment) bool {
		v := spec.VarOf(a.Target.Symbol())
		return v != nil && !strings.HasSuffix(a.Target.Symbol().Name, ".count") && (v.Shape != spec.Set || a.Value != logic.False)
	}
	var texts []string
	for _, a := range g.values {
		if shown(a) {
			texts = append(texts, w.Describe(a.Target, a.Value))
		}
	}
	slices.Sort(texts)
	if texts = slices.Compact(texts); len(texts) > mostValues {
		texts = append(texts[:mostValues], "…")
	}
	if texts != nil {
		lines = append(lines, "  for "+strings.Join(texts, ", "))
	}
	if slices.ContainsFunc(g.values, func(a logic.Assignment) bool { return shown(a) && a.Target.Symbol().Kind == logic.Constant }) {
		lines = append(lines, "  (x'1, x'2, … are what x is at the head of a loop or after a call)")
	}
	return lines
}

package elaborate

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A modelReader elaborates a finite model.
type modelReader struct{ *reader }

// model fills in a finite model. A fault in one state or step does not hide those in the others.
func (r modelReader) model(d *syntax.ModelDecl, model *spec.FiniteModel) {
	if len(d.States) == 0 && len(r.unit.file.Skipped) == 0 {
		fail(d.Name.Span, "a model needs a state to start in; write `state start`")
	}
	positions := map[string]int{}
	for i, state := range d.States {
		r.try(func() {
			if _, taken := positions[state.Name.Text]; taken {
				fail(state.Name.Span, "there are two states named `%s`; rename one", state.Name.Text)
			}
			positions[state.Name.Text] = i
			model.States = append(model.States, spec.ModelState{Name: state.Name.Text, Values: r.assignments(state.Values)})
		})
	}
	position := func(name syntax.Ident) int {
		i, known := positions[name.Text]
		if !known && (r.unit.skipped(name.Text) || len(r.errors) > syntax.MaxErrors) {
			panic(reported)
		} else if !known {
			advice := Suggest(name.Text, slices.Collect(maps.Keys(positions)), "declare it with `state "+name.Text+"`")
			fail(name.Span, "unknown state `%s`; %s", name.Text, advice)
		}
		return i
	}
	for _, edge := range d.Edges {
		r.try(func() {
			span := edge.From.Span
			span.End = edge.Label.Span.End
			model.Transitions = append(model.Transitions, spec.ModelTransition{
				From: position(edge.From), To: position(edge.To), Done: r.multiset(edge.Label), Violation: edge.Violation, Span: span,
			})
		})
	}
}

func (r modelReader) assignments(written []*syntax.Expr) []logic.Assignment {
	var all []logic.Assignment
	given := map[*logic.Expr]*logic.Expr{}
	for _, e := range written {
		a := r.assignment(e)
		if given[a.Target] != nil {
			fail(e.Span, "this state gives `%s` a value twice; drop one", notation.String(a.Target))
		}
		given[a.Target] = a.Value
		if op := a.Target.Op(); op != logic.OpRef {
			action := a.Target.Arg(0)
			if given[logic.New(logic.OpMarkO, action)] == logic.True && given[logic.New(logic.OpMarkF, action)] == logic.True {
				fail(e.Span, "no state has both O_%s and F_%[1]s; drop one", notation.String(action))
			}
		}
		all = append(all, a)
	}
	return all
}

// assignment elaborates `busy`, `!busy` or `traffic = 150`.
func (r modelReader) assignment(e *syntax.Expr) logic.Assignment {
	a := logic.Assignment{Value: logic.True}
	switch e.Op {
	case syntax.Eq:
		target := r.value(e.Args[0], nil)
		a.Target, a.Value = untyped(target), r.ofSort(e.Args[1], writtenSortOf(target))
	case syntax.Not:
		a.Target, a.Value = r.formula(e.Args[0]), logic.False
	default:
		a.Target = r.formula(e)
	}
	varies := func(e *logic.Expr) bool { return !e.Rigid() }
	switch op := a.Target.Op(); {
	case a.Target == logic.True && r.failed:
		panic(reported)
	case a.Target == logic.Ok:
		fail(e.Span, "`ok` comes from the step into a state; mark that step `violation`")
	case op == logic.OpRef && a.Target.Symbol().Kind == logic.Constant:
		fail(e.Span, "a const is the same in every state; give it its value where it is declared")
	case op != logic.OpMarkO && op != logic.OpMarkF && (op != logic.OpRef || a.Target.Symbol().Kind != logic.Variable):
		fail(e.Span, "a state lists facts and values, as in { busy, traffic = 150 }")
	case varies(a.Value) || op == logic.OpRef && slices.ContainsFunc(a.Target.Args(), varies):
		fail(e.Span, "a value in a state cannot depend on a var; write it out")
	}
	return a
}

// multiset returns the basic actions of a step's label.
func (r modelReader) multiset(label *syntax.Expr) (to []*logic.Expr) {
	var add func(g *logic.Expr)
	add = func(g *logic.Expr) {
		switch g.Op() {
		case logic.OpRef:
			to = append(to, g)
		case logic.OpBoth, logic.OpExact, logic.OpEmpty:
			for _, part := range g.Args() {
				add(part)
			}
		default:
			fail(label.Span, "a label is the exact actions of one step; write a & pay(20), or {} for none, and one line for each step")
		}
	}
	known := len(r.errors)
	if g := r.closedAction(label); len(r.errors) == known {
		add(g)
	}
	return to
}

// Package evidence explains a verdict on a model: it finds the run, the lasso or
// the part of the model that decides a formula, and which parts of the formula
// hold or fail along the way. It is not trusted, and has its evidence checked.
package evidence

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

const (
	// DefaultLimit is the most states that evidence has unless more are asked for. Nobody reads more.
	DefaultLimit = 10_000
	// maxExplained bounds the countermodels that get findings, which take a second evaluation.
	maxExplained = 500
)

// Start stands for a transition's number at the start of a model.
const Start = -1

// A Story is a model with what a formula says about it.
type Story struct {
	// Graph starts in state 0. Its states have the names that they had in the whole model.
	Graph *model.Graph
	// Findings are by the number of the transition after which they hold, or Start.
	Findings map[int32][]Finding
	Modal    bool // the formula speaks of steps
	ReadsOk  bool // violations are worth telling
	Printer  notation.Printer
	Calendar *logic.Calendar // to print times in; nil is UTC

	// The rest is set only for evidence, which is a part of a larger model.

	// Run lists the transitions with which the argument begins, for as long as it does not branch.
	Run []int32
	// Loop is how many steps at the end of Run repeat for ever.
	Loop int
	// Branches lists the transitions that the argument takes after Run.
	Branches []int32
	// Omitted lists, by state, the steps that the whole model has and the evidence does not need.
	Omitted map[int32][]model.Step
}

// A Finding is the truth of a part of the formula, as it was written.
type Finding struct {
	Formula *logic.Expr
	Holds   bool
	Clause  string // the name of the clause that it is, if any
}

func newStory(g *model.Graph, claim *spec.Claim) *Story {
	formula := claim.Formula
	story := &Story{Graph: g, Findings: map[int32][]Finding{}, Printer: notation.For(nil, claim)}
	core, _ := logic.Translate(formula) // it has been evaluated
	story.Modal = core.Has(logic.Modal)
	for e := range logic.Subexprs(formula, core) {
		story.ReadsOk = story.ReadsOk || e == logic.Ok
		if s := e.Symbol(); s != nil && s.ShownIn != nil {
			story.Calendar = s.ShownIn
		}
		if s := e.Symbol(); s != nil && s.Kind == logic.SemanticsName && story.Printer.Semantics == nil {
			story.Printer.Semantics = s.Semantics
		}
	}
	return story
}

// Tell returns the whole of a countermodel, with the parts of the goal that make
// it one. Those are left out if they cannot be had quickly. The solver may be nil.
func Tell(ctx context.Context, c *model.Countermodel, solver *smt.Session) *Story {
	return TellOf(ctx, c, &spec.Claim{Formula: c.Goal()}, solver)
}

// TellOf is [Tell] in the words of a claim, with the names of its clauses.
func TellOf(ctx context.Context, c *model.Countermodel, claim *spec.Claim, solver *smt.Session) *Story {
	formula := claim.Formula
	g, _ := c.Structure().Graph() // it has been checked
	for state := range g.States {
		g.Names = append(g.Names, "s"+strconv.Itoa(state))
	}
	story := newStory(g, claim)
	if g.States > maxExplained {
		return story
	}
	checker, err := model.NewChecker(ctx, g, c.Laws(), solver, formula)
	if err != nil {
		return story
	}
	if verdict, err := checker.Check(ctx, formula); err == nil {
		if a, err := argue(ctx, checker, claim, verdict, maxExplained); err == nil {
			story.Findings = a.findings
		}
	}
	return story
}

// find returns the evidence for a checker's verdict on a formula: a part of its
// graph, of at most limit states, on which the evaluator gives the same verdict.
// It is [errTooLarge] if there is none so small.
func find(ctx context.Context, checker *model.Checker, claim *spec.Claim, verdict model.Verdict, limit int, solver *smt.Session) (*Story, error) {
	formula := claim.Formula
	a, err := argue(ctx, checker, claim, verdict, limit)
	if err != nil {
		return nil, err
	}
	story := cut(checker, claim, a)
	if story.Graph.States > limit {
		return nil, errTooLarge
	}
	part, err := model.NewChecker(ctx, story.Graph, nil, solver, formula)
	if err != nil {
		return nil, err
	}
	again, err := part.Check(ctx, formula)
	if err != nil {
		return nil, err
	}
	if again.Holds != verdict.Holds {
		return nil, errors.New("the evidence that was found does not bear out the verdict")
	}
	return story, nil
}

// cut returns the part of the checker's graph that an argument uses.
func cut(checker *model.Checker, claim *spec.Claim, a *argument) *Story {
	whole := checker.Graph()
	part := &model.Graph{
		Before: whole.Before, Constants: whole.Constants, OpenConstants: whole.OpenConstants,
		AllTexts: whole.AllTexts, Domain: domain(checker, claim.Formula),
	}
	story := newStory(part, claim)
	story.ReadsOk = true // the violations are the model's own
	var originals []int32
	states := map[int32]int32{}
	state := func(original int32) int32 {
		if _, known := states[original]; !known {
			states[original] = int32(part.States)
			originals = append(originals, original)
			part.Names, part.Values = append(part.Names, whole.Name(original)), append(part.Values, whole.ValuesOf(original))
			part.States++
		}
		return states[original]
	}
	var steps model.StepTable
	state(whole.Initial)
	steps.Index(whole.Steps[0])
	numbers := map[int32]int32{Start: Start}
	renumber := func(transitions []int32) (renumbered []int32) {
		for _, number := range transitions {
			if _, known := numbers[number]; !known {
				t := whole.Transitions[number]
				numbers[number] = int32(len(part.Transitions))
				part.Transitions = append(part.Transitions, model.Transition{
					From: state(t.From), To: state(t.To), Step: steps.Index(whole.Steps[t.Step]),
				})
			}
			renumbered = append(renumbered, numbers[number])
		}
		return renumbered
	}
	story.Run, story.Loop, story.Branches = renumber(a.run), a.loop, renumber(a.branches)
	part.Steps, story.Omitted = steps.Steps, map[int32][]model.Step{}
	for original, number := range numbers {
		story.Findings[number] = a.findings[original]
	}
	for number, original := range originals {
		for _, t := range checker.Leaving(original) {
			if _, kept := numbers[t]; !kept {
				story.Omitted[int32(number)] = append(story.Omitted[int32(number)], whole.Steps[whole.Transitions[t].Step])
			}
		}
	}
	return story
}

// domain returns the values of the sorts that a formula speaks of, which a part of the graph might not name.
func domain(checker *model.Checker, formula *logic.Expr) (values []*logic.Expr) {
	core, _ := logic.Translate(formula) // it has been evaluated
	var sorts []*logic.Sort
	for e := range logic.Subexprs(core) {
		if sort := e.Sort(); (sort.Kind == logic.Opaque || sort.Numeric() && e.Op() == logic.OpBound) &&
			!slices.Contains(sorts, sort) {
			named, _ := checker.At(checker.Start()).World.Domain(sort)
			sorts = append(sorts, sort)
			values = append(values, named...)
		}
	}
	return values
}

// Structure returns the story's graph with each step recorded in the state that
// it reaches. A state is repeated for each step into it. With it come the
// transitions, or Start, into each state of the structure.
func (s *Story) Structure() (structure *model.Structure, into [][]int32) {
	g := s.Graph
	type arrival struct{ state, step int32 }
	arrivals, numbers := []arrival{{}}, map[arrival]int{{}: 0}
	next := make([][]int, g.States)
	into = [][]int32{{Start}}
	for i, t := range g.Transitions {
		a := arrival{t.To, t.Step}
		if _, known := numbers[a]; !known {
			numbers[a] = len(arrivals)
			arrivals = append(arrivals, a)
			into = append(into, nil)
		}
		next[t.From] = append(next[t.From], numbers[a])
		into[numbers[a]] = append(into[numbers[a]], int32(i))
	}
	structure = &model.Structure{Constants: g.Constants, Before: g.Before, Domain: g.Domain}
	for _, a := range arrivals {
		step, values := g.Steps[a.step], g.ValuesOf(a.state)
		if values.Of(logic.Ok) == nil && !step.Violation {
			values = append(slices.Clip(values), logic.Assignment{Target: logic.Ok, Value: logic.True})
		}
		structure.States = append(structure.States, model.State{
			Done: step.Done, Other: step.Other, Values: values, Next: next[a.state],
		})
	}
	return structure, into
}

// Package smv writes a finite model, and those claims about it that CTL can
// express, in the language of NuSMV.
//
// The variable state is the model's state, and step is the step that led to it.
// Every name is generated, and a comment says what it stands for.
package smv

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Skipped claim is one that is not in the file.
type Skipped struct {
	Claim  *spec.Claim
	Reason error
}

type writer struct {
	ctx     context.Context
	checker *model.Checker
	graph   *model.Graph

	atoms     map[*logic.Expr]ctl
	defines   strings.Builder
	readsPast bool // an atom needs the variable previous
}

// Write writes the checker's graph, with one CTLSPEC for each claim that it does
// not return. They are named claim_1 and so on, since NuSMV checks them in an order of its own.
func Write(ctx context.Context, w io.Writer, checker *model.Checker, claims []*spec.Claim) ([]Skipped, error) {
	x := &writer{ctx: ctx, checker: checker, graph: checker.Graph(), atoms: map[*logic.Expr]ctl{}}
	var specs strings.Builder
	var skipped []Skipped
	for i, claim := range claims {
		core, err := logic.Translate(claim.Formula)
		if err != nil {
			return nil, err
		}
		t := translator{atom: x.atom, known: map[*logic.Expr]ctl{}}
		formula := t.formula(core)
		if t.err != nil {
			skipped = append(skipped, Skipped{claim, t.err})
			continue
		}
		fmt.Fprintf(&specs, "\n%s\nCTLSPEC NAME claim_%d := %s\n", comment(fmt.Sprintf("%s, claimed %t", claim.Name, claim.Kind != spec.Refute)), i+1, formula)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	out := bufio.NewWriter(w)
	x.variables(out)
	x.transitions(out)
	fmt.Fprintf(out, "\nDEFINE\n  %s := state = halt;\n%s%s", stopped, &x.defines, &specs)
	return skipped, out.Flush()
}

func comment(text string) string {
	return "-- " + strings.ReplaceAll(syntax.Printable(text), "\n", " ")
}

func (x *writer) variables(out io.Writer) {
	g := x.graph
	states := make([]string, g.States, g.States+1)
	for i := range states {
		states[i] = stateName(int32(i))
		if g.Names != nil {
			fmt.Fprintln(out, comment(states[i]+" is state "+g.Names[i]))
		}
	}
	fmt.Fprintln(out, comment("halt follows a state that has no step"))
	steps := make([]string, len(g.Steps))
	for i, step := range g.Steps {
		var actions []string
		for _, action := range step.Done {
			actions = append(actions, notation.String(action))
		}
		steps[i] = stepName(int32(i))
		text := steps[i] + " is the step {" + strings.Join(actions, ", ") + "}"
		if step.Violation {
			text += ", as a violation"
		}
		fmt.Fprintln(out, comment(text))
	}
	all := strings.Join(append(states, "halt"), ", ")
	fmt.Fprintf(out, "\nMODULE main\nVAR\n  state : {%s};\n  step : {%s};\n", all, strings.Join(steps, ", "))
	if x.readsPast {
		fmt.Fprintf(out, "  previous : {%s, none};\nASSIGN\n  init(previous) := none;\n  next(previous) := state;\n", all)
	}
}

func stateName(state int32) string { return fmt.Sprint("state_", state) }

func stepName(step int32) string { return fmt.Sprint("step_", step) }

func (x *writer) transitions(out io.Writer) {
	fmt.Fprintf(out, "\nINIT state = %s & step = %s\n\nTRANS case\n", stateName(x.graph.Initial), stepName(0))
	for state := range int32(x.graph.States) {
		var moves []string
		for _, number := range x.checker.Leaving(state) {
			t := x.checker.Transition(number)
			moves = append(moves, fmt.Sprintf("next(step) = %s & next(state) = %s", stepName(t.Step), stateName(t.To)))
		}
		if moves != nil {
			fmt.Fprintf(out, "  state = %s :\n      %s;\n", stateName(state), strings.Join(moves, "\n    | "))
		}
	}
	fmt.Fprintf(out, "  TRUE : next(step) = %s & next(state) = halt;\nesac\n", stepName(0))
}

// atom defines a name for a condition, as the states or steps at which it holds.
func (x *writer) atom(e *logic.Expr) (ctl, error) {
	if x.atoms[e] != "" {
		return x.atoms[e], nil
	}
	var cases []string
	for number := range x.checker.Start() + 1 {
		holds, err := x.checker.At(number).Holds(x.ctx, e)
		if err != nil {
			return never, err
		}
		if holds {
			cases = append(cases, x.situation(e, number))
		}
	}
	slices.Sort(cases)
	cases = slices.Compact(cases)
	if cases == nil {
		cases = []string{string(never)}
	}
	x.atoms[e] = ctl(fmt.Sprint("condition_", len(x.atoms)))
	fmt.Fprintf(&x.defines, "  %s\n  %s := %s;\n", comment(notation.String(e)), x.atoms[e], strings.Join(cases, " | "))
	return x.atoms[e], nil
}

// situation describes as much of a transition as a condition depends on.
func (x *writer) situation(e *logic.Expr, number int32) string {
	t := x.checker.Transition(number)
	state, step := "state = "+stateName(t.To), "step = "+stepName(t.Step)
	switch {
	case !e.Has(logic.ReadsStep | logic.ReadsPast):
		return state
	case !e.Has(logic.ReadsState | logic.ReadsPast | logic.ReadsMarks):
		return step
	}
	x.readsPast = true
	previous := stateName(t.From)
	if number == x.checker.Start() {
		previous = "none"
	}
	return "previous = " + previous + " & " + step + " & " + state
}

package trace

import (
	"math/big"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// Saved is a run in names and texts alone, so that it can be written as JSON.
type Saved struct {
	Constants [][]string   `json:"constants,omitempty"`
	States    []SavedState `json:"states"`
	Repeats   int          `json:"repeats,omitempty"`
}

// A SavedState is a [State]. An action is its name and its arguments, and an assignment ends with its value.
type SavedState struct {
	Tick   bool       `json:"tick,omitempty"`
	Closed bool       `json:"closed,omitempty"`
	Done   [][]string `json:"done,omitempty"`
	Other  bool       `json:"other,omitempty"`
	Values [][]string `json:"values,omitempty"`
	Name   string     `json:"name,omitempty"`
}

// Saved returns all that a replay reads of the run.
func (r *Run) Saved() Saved {
	values := func(assignments []logic.Assignment) (all [][]string) {
		for _, a := range assignments {
			all = append(all, append(words(a.Target), Text(a.Value)))
		}
		return all
	}
	saved := Saved{Constants: values(r.Constants), Repeats: r.Repeats}
	for _, s := range r.States() {
		state := SavedState{Tick: s.Tick, Closed: s.Closed, Other: s.Other, Values: values(s.Values), Name: s.Name}
		for _, action := range s.Done {
			state.Done = append(state.Done, words(action))
		}
		saved.States = append(saved.States, state)
	}
	return saved
}

func words(ref *logic.Expr) []string {
	all := []string{ref.Symbol().Name}
	for _, arg := range ref.Args() {
		all = append(all, Text(arg))
	}
	return all
}

// Text writes a literal or a truth value without quotes.
func Text(value *logic.Expr) string {
	switch {
	case value == logic.True:
		return "true"
	case value.Sort() == logic.Bool:
		return "false"
	case value.Op() == logic.OpRef:
		return value.Symbol().Name
	}
	return value.Head().Text
}

// Load reads a saved run in the names of a module.
func Load(module *spec.Module, saved Saved) (run *Run, err error) {
	defer bailout.Catch(&err)
	if len(saved.States) <= saved.Repeats || saved.Repeats < 0 {
		bailout.Errorf("the run has too few states")
	}
	symbols := map[string]*logic.Symbol{logic.Now.Name: logic.Now}
	for _, s := range module.Symbols {
		symbols[s.Name] = s.Symbol
	}
	ref := func(words []string, kind logic.SymbolKind, more int) *logic.Expr {
		if len(words) == 0 || symbols[words[0]] == nil || symbols[words[0]].Kind != kind || len(words) != 1+len(symbols[words[0]].Params)+more {
			bailout.Errorf("%.60q does not fit the declarations", words)
		}
		var args []*logic.Expr
		for i, param := range symbols[words[0]].Params {
			args = append(args, literal(words[1+i], param.Sort))
		}
		return logic.Ref(symbols[words[0]], args...)
	}
	values := func(all [][]string, kind logic.SymbolKind) (assignments []logic.Assignment) {
		for _, words := range all {
			target := ref(words, kind, 1)
			assignments = append(assignments, logic.Assignment{Target: target, Value: literal(words[len(words)-1], target.Sort())})
		}
		return assignments
	}
	var states []State
	for _, s := range saved.States {
		state := State{Tick: s.Tick, Closed: s.Closed, Other: s.Other, Values: values(s.Values, logic.Variable), Name: s.Name}
		for _, words := range s.Done {
			state.Done = append(state.Done, ref(words, logic.ActionName, 0))
		}
		states = append(states, state)
	}
	return &Run{module, values(saved.Constants, logic.Constant), states[0], states[1:], saved.Repeats}, nil
}

// literal is the inverse of Text.
func literal(text string, sort *logic.Sort) *logic.Expr {
	switch {
	case sort.Kind == logic.Opaque:
		return logic.Text(sort, text)
	case sort.Finite():
		if i := slices.IndexFunc(sort.Values(), func(value *logic.Expr) bool { return Text(value) == text }); i >= 0 {
			return sort.Values()[i]
		}
	case strings.Trim(text, "-/0123456789") == "": // an exponent could ask for any amount of memory
		if n, ok := new(big.Rat).SetString(text); ok && (n.IsInt() || sort == logic.Real) {
			return logic.Number(n)
		}
	}
	bailout.Errorf("%.40q is no value of %s", text, sort.Name)
	return nil
}

package smt

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

// show lists what a solution gives, in sorted order, without the values that are false.
func show(s Solution) string {
	var items []string
	add := func(prefix string, assignments []logic.Assignment) {
		for _, a := range assignments {
			if a.Value != logic.False {
				items = append(items, fmt.Sprintf("%s%s=%s", prefix, notation.String(a.Target), notation.String(a.Value)))
			}
		}
	}
	add("", s.Constants)
	for i, state := range s.States {
		add(fmt.Sprint(i, ":"), state.Values)
		add(fmt.Sprint(i, ":old "), state.Before)
		for _, action := range state.Done {
			items = append(items, fmt.Sprint(i, ":", notation.String(action)))
		}
		if state.Other {
			items = append(items, fmt.Sprint(i, ":other"))
		}
	}
	slices.Sort(items)
	return strings.Join(items, "; ")
}

func TestModelsAreSmallAndRound(t *testing.T) {
	s, parse := session(t, Config{}), parser(t, declarations)
	for text, want := range map[string]string{
		`price > 0 ;; traffic >= 100`:                          `0:traffic=100; price=1`,
		`price > 100 ;; price < 1000`:                          `price=101`,
		`price > 0 ;; price < 1`:                               `price=0.5`,
		`price * price = 4 ;; price > 0`:                       `price=2`,
		`price > 0 ;; done(pay(price)) ;; !done(pay(2*price))`: `0:pay(1); price=1`,
		`done(lower & lower) ;; !done({lower, lower})`:         `0:lower; 0:lower; 0:lower`,
		`!done({})`:                                             `0:other`,
		`done({pay(3), pay(3)})`:                                `0:pay(3); 0:pay(3)`,
		`done(pay(?x) where (x > 20)) ;; ok`:                    `0:ok=true; 0:pay(21)`,
		`done(pay(traffic)) ;; !done(pay(0)) ;; traffic = 5`:    `0:old traffic=1; 0:pay(1); 0:traffic=5`,
		`level != low ;; level != high`:                         `0:level=normal`,
		`forall p: Party. agrees(p)`:                            `0:agrees(client)=true; 0:agrees(provider)=true`,
		`done(send(first, provider)) ;; first != "invoice1"`:    `0:send("invoice2", provider); first=Invoice("invoice2")`,
		`forall i: Invoice. open(i) and i = "x|y)"`:             `0:open("x|y)")=true`,
		`rate(traffic) = 7 ;; traffic > 0 ;; rate(1) = rate(1)`: `0:rate(1)=7; 0:traffic=1`,
	} {
		solution, err := s.Solve(t.Context(), []State{{Formulas: parse(text)}})
		if got := show(solution); err != nil || got != want {
			t.Errorf("%s\n got %s, %v\nwant %s", text, got, err, want)
		}
	}
}

func TestModelsThatCannotBeShownAreUndecided(t *testing.T) {
	s, parse := session(t, Config{}), parser(t, declarations)
	for _, text := range []string{`price * price = 2`, `forall x: Real. done(pay(x))`, `forall n: Int. rate(n) = 1`} {
		if solution, err := s.Solve(t.Context(), []State{{Formulas: parse(text)}}); !gaveUp(err) || solution.Unsat {
			t.Errorf("%s: %s, %v", text, show(solution), err)
		}
	}
}

func TestSeveralStates(t *testing.T) {
	s, parse := session(t, Config{}), parser(t, declarations)
	state := func(text string, predecessors ...int) State { return State{parse(text), predecessors} }
	for name, test := range map[string]struct {
		states []State
		model  string
		core   []Place
	}{
		"variables move": {states: []State{state(`traffic = 1`), state(`traffic = 2`)}, model: `0:traffic=1; 1:traffic=2`},
		"constants stay": {states: []State{state(`busy ;; cap < 10`), state(`cap > 20`)}, core: []Place{{0, 1}, {1, 0}}},
		"arguments are read before the step": {
			states: []State{state(`traffic = 7`), state(`done(pay(traffic)) ;; traffic = 0`, 0)},
			model:  `0:traffic=7; 1:old traffic=7; 1:pay(7); 1:traffic=0`,
		},
		"a formula holds after each predecessor": {
			states: []State{state(`traffic = 1`), state(`traffic = 2`), state(`done(pay(traffic))`, 0, 1)},
			model:  `0:traffic=1; 1:traffic=2; 2:old traffic=1; 2:pay(1); 2:pay(2)`,
		},
		"or after none": {
			states: []State{state(`traffic = 1`), state(`traffic = 2`), state(`done({pay(traffic)})`, 0, 1)},
			core:   []Place{{0, 0}, {1, 0}, {2, 0}},
		},
		"each state has its own witness": {
			states: []State{state(`exists n: Int. n = traffic ;; traffic = 1`), state(`exists n: Int. n = traffic ;; traffic = 2`)},
			model:  `0:traffic=1; 1:traffic=2`,
		},
		"a loop": {states: []State{state(`done(any where (traffic = old(traffic) + 1))`, 0)}, core: []Place{{0, 0}}},
	} {
		got, err := s.Solve(t.Context(), test.states)
		if err != nil || show(got) != test.model || got.Unsat != (test.core != nil) || !slices.Equal(got.Core, test.core) {
			t.Errorf("%s: %s, core %v, %v", name, show(got), got.Core, err)
		}
	}
}

package system_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/system"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/elaborate"
)

// closure returns the nodes that one or more steps within a set lead to.
func (f finite) closure(from node, within nodes) nodes {
	return f.fixpoint(false, func(z nodes) nodes {
		return f.where(func(n node) bool {
			for m := range f.next {
				if (m == from || z[m]) && within[n] && slices.Contains(f.next[m], n) {
					return true
				}
			}
			return false
		})
	})
}

// loopsFairly reports whether a fair run can stay in a set for ever. Strong says how fair each fair event is.
func (f finite) loopsFairly(within nodes, strong map[string]bool) bool {
	reaches := map[node]nodes{}
	for n := range within {
		reaches[n] = f.closure(n, within)
	}
	for first := range within {
		component := f.where(func(n node) bool { return reaches[first][n] && reaches[n][first] })
		fair, rest := len(component) > 0, component
		for event, isStrong := range strong {
			disabled := func(n node) bool { return !f.each(n, event, f.where(func(node) bool { return true }), true) }
			some := func(is func(node) bool) bool {
				return len(f.where(func(n node) bool { return component[n] && is(n) })) > 0
			}
			switch {
			case some(func(n node) bool { return n.event == event }):
			case !isStrong:
				fair = fair && some(disabled)
			default:
				before := rest
				rest = f.where(func(n node) bool { return before[n] && disabled(n) })
			}
		}
		if fair && (len(rest) == len(component) || f.loopsFairly(rest, strong)) {
			return true
		}
	}
	return false
}

func TestFairnessAgreesWithExploration(t *testing.T) {
	t.Parallel()
	solver, count := newSolver(t), map[string]int{}
	decider, _ := decide.New(nil, solver)
	for seed := 0; count["needs fairness"] < *seeds/10; seed++ {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 5))}
		f, strong, declared := g.finite(), map[string]bool{}, ""
		for _, event := range finiteEvents {
			if kind := g.IntN(3); kind > 0 && strings.Contains(f.text, ": "+event+" when") {
				strong[event], declared = kind == 2, declared+fmt.Sprintf("%s fair %s\n", []string{"", "weakly", "strongly"}[kind], event)
			}
		}
		goal, means := g.formula(f, 0, nil)
		reached, start := means(nil), node{x: 1}
		before := f.closure(start, f.where(func(n node) bool { return !reached[n] }))
		before[start] = true
		stuck := len(f.where(func(n node) bool { return before[n] && f.next[n] == nil })) > 0
		if reached[start] || stuck || !f.loopsFairly(before, nil) {
			continue // fairness makes no difference
		}
		holds := !f.loopsFairly(before, strong)
		if !holds && count["false"] > *seeds/10 {
			continue
		}
		count[map[bool]string{true: "needs fairness", false: "false"}[holds]]++
		text := strings.TrimSuffix(f.text, "}\n") + declared + "}\ntheorem t: m |= eventually (" + goal + ")"
		module := load(t, text)
		claim := module.Claims[0]
		if found := system.Prove(t.Context(), decider, claim); found.Verdict() == decide.Proved && holds {
			count["proved"]++
		} else if found.Verdict() == decide.Proved || strings.Contains(found.Reason.Error(), "a fault in clprove") {
			t.Fatalf("this is %t, and %v, %v:\n%s", holds, found.Verdict(), found.Reason, text)
		}
		for _, run := range g.walks(f) {
			if story, err := concrete.Replay(t.Context(), module, claim, run, solver); story != nil && holds || story == nil && !errors.Is(err, concrete.ErrHolds) {
				t.Fatalf("this is %t:\n%s\nbut %+v gives %+v, %v", holds, text, run, story, err)
			}
		}
		if !holds && system.Refute(t.Context(), decider, module, claim) != nil {
			count["refuted"]++
		}
	}
	if t.Log(count); count["proved"] < count["needs fairness"]*3/4 || count["refuted"] < count["false"]*3/4 {
		t.Error("that settles too little")
	}
}

func TestFairnessIsRefusedWhereItHasNoMeaning(t *testing.T) {
	for text, want := range map[string]string{
		"system s { on a\nweakly fair b }":                                      "only its events can be fair",
		"system s { on a\nfair a }":                                             "`weakly fair` or `strongly fair`",
		"system s { on a\nweakly fair a }\ntheorem t: s |= !eventually done(a)": "state that as a `refute`",
	} {
		if _, err := elaborate.LoadText("t.cl", "action a, b\n"+text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

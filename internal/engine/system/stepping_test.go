package system_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/system"
	"github.com/clprove/clprove/sequent"
)

const byStepping = "\nproof\n  repeat step\n  all smt\nqed\n"

func checked(t *testing.T, text string) []clprove.Result {
	t.Helper()
	file, err := clprove.NewFile(load(t, text))
	if err != nil {
		t.Fatal(err)
	}
	results, err := clprove.Check(t.Context(), []*clprove.File{file}, clprove.Options{KeepProofs: true})
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestSteppingProvesEachCorrectProcedure(t *testing.T) {
	t.Parallel()
	theorem := regexp.MustCompile(`(?m)^(theorem \w+: correct\(.*\))\n(proof\n(?s:.*?)qed\n)?`)
	for _, path := range []string{"testdata/programs.cl", "../../../examples/systems/arrays.cl"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		stepped := 0
		for _, r := range checked(t, theorem.ReplaceAllString(string(text), "$1"+byStepping)) {
			if r.Status != clprove.Holds {
				t.Errorf("%s: %v: %s", r.Claim.Name, r.Verdict, r.Reason)
			} else if r.Tree != nil && r.Theorem.Proves(r.Claim.Formula) {
				stepped++
			}
		}
		if stepped < 5 {
			t.Errorf("%s: only %d claims were proved by stepping", path, stepped)
		}
	}
}

func TestSteppingProvesTheRandomProgramsThatTheSearchDoes(t *testing.T) {
	t.Parallel()
	solver, proved := newSolver(t), 0
	decider, _ := decide.New(nil, solver)
	for seed := range *seeds {
		text := (&generator{Rand: rand.New(rand.NewPCG(uint64(seed), 2))}).program()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second) // a false claim may keep Z3 for long
		verdict := system.Prove(ctx, decider, load(t, text).Claims[0]).Verdict()
		cancel()
		if verdict != decide.Proved {
			continue
		}
		proved++
		if r := checked(t, strings.TrimSpace(text)+byStepping)[0]; r.Verdict != clprove.Proved || r.Tree == nil {
			t.Fatalf("%s\n%v: %s", text, r.Verdict, r.Reason)
		}
	}
	if proved < *seeds/10 {
		t.Errorf("only %d programs were correct", proved)
	}
}

func TestSteppingGoesThroughTheEventsOfEachSystem(t *testing.T) {
	t.Parallel()
	theorem := regexp.MustCompile(`(?m)^(theorem \w+: \w+ (\|= always|complies) [^<\n]*)\n\n?(theorem|refute|//|\z)`)
	for _, path := range []string{"testdata/doors.cl", "testdata/library.cl", "testdata/printing.cl", "../../../examples/systems/lifecycles.cl"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		// `execute` looks for no invariant.
		text = bytes.Replace(text, []byte("extends paper {"), []byte("extends paper { invariant forall p: Person. wed(p) => wed(p.partner) and p.partner.partner = p and p.partner != p"), 1)
		stepped := 0
		for _, r := range checked(t, theorem.ReplaceAllString(string(text), "$1\nproof\n  execute\n  all repeat step\n  all smt\nqed\n$3")) {
			if r.Status != clprove.Holds {
				t.Errorf("%s: %v: %s", r.Claim.Name, r.Verdict, r.Reason)
			} else if r.Tree != nil && slices.ContainsFunc(r.Proof, func(s sequent.Step) bool { return s.Rule == sequent.Reduce }) {
				stepped++
			}
		}
		if stepped == 0 {
			t.Errorf("%s: no claim was proved by stepping", path)
		}
	}
}

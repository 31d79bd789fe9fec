package system_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/program"
	"github.com/clprove/clprove/internal/engine/system"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/smt"
)

func newSolver(t *testing.T) *smt.Session {
	solver := smt.New(smt.Config{})
	t.Cleanup(solver.Close)
	return solver
}

func prepared(t *testing.T, module *spec.Module, err error) *spec.Module {
	t.Helper()
	for i := 0; err == nil && i < len(module.Claims); i++ {
		if claim := module.Claims[i]; claim.Target != nil {
			err = conduct.State(module, claim)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func load(t *testing.T, text string) *spec.Module {
	t.Helper()
	module, err := elaborate.LoadText("t.cl", text)
	if err != nil {
		t.Log(text)
	}
	return prepared(t, module, err)
}

// An outcome is a proof, a reason or a run.
type outcome struct {
	decide.Outcome
	run *concrete.Run
}

func (o outcome) Verdict() decide.Verdict {
	if o.run != nil {
		return decide.Refuted
	}
	return o.Outcome.Verdict()
}

func settle(t *testing.T, solver *smt.Session, module *spec.Module, claim *spec.Claim) outcome {
	t.Helper()
	decider, err := decide.New(module.Laws, solver)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var found outcome
	if claim.System.Property == nil {
		found.Outcome, found.run = program.Settle(ctx, decider, module, claim)
	} else {
		found.Outcome, found.run, _ = system.Settle(ctx, decider, module, claim)
	}
	if found.Verdict() == decide.Proved && !found.Theorem.Proves(claim.Formula) {
		t.Fatalf("%s: the theorem is of another formula", claim.Name)
	}
	return found
}

func TestFurtherSystemsOfEachKind(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.cl")
	if len(paths) < 4 {
		t.Fatal("the files are missing")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			module, err := elaborate.Load(path)
			solver := newSolver(t)
			for _, claim := range prepared(t, module, err).Claims {
				want := map[spec.ClaimKind]decide.Verdict{spec.Theorem: decide.Proved, spec.Refute: decide.Refuted}[claim.Kind]
				if found := settle(t, solver, module, claim); found.Verdict() != want {
					t.Errorf("%s is %v: %v %+v", claim.Name, found.Verdict(), found.Reason, found.run)
				}
			}
		})
	}
}

const counter = `action up, down
system s {
  var x, y: Int = 0
  on up when y < 3 { x := x + 2; y := y + 1 }
  on down when y > 0 { x := x - 2; y := y - 1 }
}
`

const drift = `action a, b
system s {
  var x, y: Int = 30
  on a when x > 0 { x := x - 2; y := y + 1 }
  on b when y > 0 { y := y - 2; x := x + 1 }
  invariant x >= -1 and y >= -1
`

func TestWhatNoRunBreaksIsNeverRefuted(t *testing.T) {
	const count = "procedure p(n: Int): Int requires n >= 0 ensures result = n { var i := 0\n while i < n "
	for name, c := range map[string]struct{ text, want string }{
		"weak loop invariant":          {count + "decreases n - i { i := i + 1 }\n return i }\ntheorem t: correct(p)", "too weak to give `result = n`"},
		"false loop invariant":         {count + "invariant i <= n and i < 1 decreases n - i { i := i + 1 }\n return i }\ntheorem t: correct(p)", "is false after a round"},
		"late loop invariant":          {count + "invariant i = n decreases n - i { i := i + 1 }\n return i }\ntheorem t: correct(p)", "when the loop is reached"},
		"no decreases":                 {count + "invariant i <= n { i := i + 1 }\n return i }\ntheorem t: correct(p)", "nothing shows that this ends"},
		"unbounded decreases":          {count + "invariant i <= n decreases -i { i := i + 1 }\n return i }\ntheorem t: correct(p)", "is negative, or does not fall"},
		"bottomless recursion":         {"procedure p(n: Int): Int ensures false decreases n { return p(n - 1) }\nprocedure q ensures false { p(1) }\ntheorem t: correct(q)", "is negative, or does not fall"},
		"measure that the body raises": {"procedure p(a: array of Int) requires a.length > 0 and a[0] >= 0 ensures false decreases a[0] { a[0] := a[0] + 1; p(a) }\ntheorem t: correct(p)", "is negative, or does not fall"},
		"impossible contract":          {"action a\nprocedure pick(n: Int): Int ensures 0 <= result and result < n\nsystem s { var x: Int = 0\n on a { x := pick(x) } }\ntheorem t: s |= <a>true", "can meet its contract"},
		"unmet contract behind another": {`action go
procedure below(a: array of Int, n: Int) ensures 0 <= a[0] and a[0] < n assignable a
procedure wrapper(a: array of Int) ensures a[0] != a[0] { below(a, 0) }
system s { var cells: array of Int
 on go { wrapper(cells) } }
theorem t: s |= <go>true`, "`below`"},
		"callee that may write more than it does": {`procedure head(a: array of Int) requires a.length > 0 { a[0] := 0 }
procedure p(a: array of Int) requires a.length > 0 assignable a[0] { head(a) }
theorem t: correct(p)`, "writes only what is assignable"},
		"weak invariant":          {"action a, b\nsystem s { var x, y: Int = 0\n on a { x := x + 2 }\n on b { y := y + 2 } }\ntheorem t: s |= always x != y + 1", "is too weak, or false"},
		"value before a step":     {"action put(n: Int)\nsystem s { var x: Int = 0\n on put(?n) { x := n } }\ntheorem t: s |= always exists n: Int. <put(n)>always <put(n + 1)>x > n", "no invariant shows"},
		"endless count":           {"action up\nsystem s { var x: Int = 0\n on up { x := x + 1 } }\ntheorem t: s |= eventually x < 0", "no measure was found"},
		"measure that rises":      {drift + "decreases x }\ntheorem t: s |= eventually (x <= 0 and y <= 0)", "the measure `x` must be at least 0 and fall until the goal holds: this step does not"},
		"measure without a floor": {drift + "decreases x + y - 9 }\ntheorem t: s |= eventually (x <= 0 and y <= 0)", "the measure `x + y - 9` must"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			module := load(t, c.text)
			if found := settle(t, newSolver(t), module, module.Claims[0]); found.Verdict() != decide.Unknown || !strings.Contains(found.Reason.Error(), c.want) {
				t.Errorf("%v: %v", found.Verdict(), found.Reason)
			}
		})
	}
}

func TestACallThatComesBackToItsStateIsRefuted(t *testing.T) {
	for _, text := range []string{
		"procedure p(n: Int) { var i := 0\n while i < n decreases n - i { i := i } }",
		"procedure p(n: Int): Int ensures false decreases n { return p(n) }",
	} {
		module := load(t, text+"\ntheorem t: correct(p)")
		if found := settle(t, newSolver(t), module, module.Claims[0]); found.Verdict() != decide.Refuted {
			t.Errorf("%s: %v", text, found.Reason)
		}
	}
}

func TestOnlyARealRunRefutes(t *testing.T) {
	module := load(t, counter+`refute low: s |= always x < 4
procedure any_above(n: Int): Int ensures result > n
procedure p(n: Int): Int requires n > 0 ensures result = n + 1 { return any_above(n) }
refute next: correct(p)`)
	up, down := concrete.Event{Name: "up"}, concrete.Event{Name: "down"}
	call := func(n, result string) concrete.Run {
		return concrete.Run{Procedure: "p", Inputs: []concrete.Entry{{Name: "n", Value: n}},
			Answers: []concrete.Answer{{Procedure: "any_above", Entries: []concrete.Entry{{Name: "result", Value: result}}}}}
	}
	for _, c := range []struct {
		claim int
		run   concrete.Run
		want  string
	}{
		{0, concrete.Run{Steps: []concrete.Event{up, up}}, ""},
		{0, concrete.Run{Steps: []concrete.Event{up, down, up}}, "does not break"},
		{0, concrete.Run{Steps: []concrete.Event{down, up, up, up}}, "not enabled"},
		{0, concrete.Run{Inputs: []concrete.Entry{{Name: "x", Value: "9"}}}, "first state"},
		{0, concrete.Run{Steps: []concrete.Event{{Name: "jump"}}}, "no event"},
		{0, concrete.Run{Steps: []concrete.Event{{Name: "up", Time: "-1"}, up}}, "backwards"},
		{1, call("1", "3"), ""},
		{1, call("1", "2"), "does not break"},
		{1, call("0", "3"), "its inputs break"},
		{1, call("1", "0"), "not allowed"},
		{1, call("1/2", "3"), "no value of Int"},
	} {
		_, err := concrete.Replay(t.Context(), module, module.Claims[c.claim], &c.run, nil)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.run, err, c.want)
		}
	}
}

// A step that ends in a fault has no successor, which must not contradict its being enabled.
func TestAFaultDoesNotMakeTheFormulaValid(t *testing.T) {
	module := load(t, "action go\nsystem s { on go { assert false } }\ntheorem t: s |= <go>true")
	decider, _ := decide.New(nil, newSolver(t))
	if found := decider.Decide(t.Context(), module.Claims[0].Formula); found.Verdict() != decide.Refuted {
		t.Errorf("%v: %v", found.Verdict(), found.Reason)
	}
}

func TestWithoutZ3NothingIsSettled(t *testing.T) {
	module := load(t, counter+"theorem t: s |= always y >= 0")
	found := settle(t, nil, module, module.Claims[0])
	if u, _ := errors.AsType[*smt.Undecided](found.Reason); found.Verdict() != decide.Unknown || u == nil || u.Cause != smt.Missing {
		t.Errorf("%v: %v", found.Verdict(), found.Reason)
	}
}

func TestAProcedureWithoutABodyMustBeAbleToMeetItsContract(t *testing.T) {
	const all = "forall i: Int. 0 <= i and i < a.length => "
	for ensures, can := range map[string]bool{
		"0 <= result and result < a.length":                                                       true,
		"0 <= result and result < a.length - 2":                                                   false,
		"a[0] != a[0]":                                                                            false,
		"a[0] > old(a[0]) and a[1] = old(a[0])":                                                   true,
		"0 <= result and result < a.length and a[result] = 7":                                     true,
		"a[a.length] = old(a[a.length]) + 1":                                                      false,
		"a[0] = 1 + old(a[0]) and a.count(a[0]) = old(a.count(a[0]))":                             false,
		"a[0] = old(a[1]) and a[1] = old(a[0]) and (forall v: Int. a.count(v) = old(a.count(v)))": true,
		all + "a[i] = 5":                   true,
		"a[0] = 4 and " + all + "a[i] = 5": false,
	} {
		module := load(t, "procedure p(a: array of Int): Int requires a.length > 1 ensures "+ensures+` assignable a
procedure q(a: array of Int) requires a.length > 1 { var i := p(a) }
theorem t: correct(q)`)
		found := settle(t, newSolver(t), module, module.Claims[0])
		if (found.Theorem != nil) != can || !can && !strings.Contains(fmt.Sprint(found.Reason), "has no body") {
			t.Errorf("%s: %v, %v", ensures, found.Verdict(), found.Reason)
		}
	}
}

func TestAServiceAssumesAndKeepsItsInvariants(t *testing.T) {
	module := load(t, `action spend
system s { component account {
  var balance: Int = 0
  invariant balance >= 0
  provided get(): Int ensures result >= 0 assignable nothing { return balance }
  provided withdraw(n: Int) requires n <= balance { balance := balance - n }
  provided overdraw(n: Int) { balance := balance - n }
  provided peek(): Int assignable balance { balance := balance - 1; var seen := get(); balance := balance + 1; return seen }
} }
theorem assumes: correct(s.account.get)
theorem keeps: correct(s.account.withdraw)
refute breaks: correct(s.account.overdraw)
refute calls_while_broken: correct(s.account.peek)
refute contract_alone: consistent(s.account)`)
	for _, claim := range module.Claims {
		if found := settle(t, newSolver(t), module, claim); (found.Theorem != nil) != (claim.Kind == spec.Theorem) || found.Reason != nil {
			t.Errorf("%s: %v, %v", claim.Name, found.Verdict(), found.Reason)
		}
	}
}

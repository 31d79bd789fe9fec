package reach_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// prove has the kernel check the proof of a problem, in both its forms.
func prove(t *testing.T, e *reach.Engine, p *safety.Problem, laws []logic.Law, session *smt.Session) (*reach.Proof, error) {
	theory, err := sequent.NewTheory(laws)
	if err != nil {
		return nil, err
	}
	proof, err := e.Prove(t.Context(), p)
	if err != nil {
		return nil, err
	}
	kernel := sequent.Kernel{Theory: theory, Solver: session}
	_, packed := kernel.CheckPacked(t.Context(), p.Formula(), proof.Packed)
	_, saved := kernel.Check(t.Context(), p.Formula(), proof.Steps())
	return proof, errors.Join(packed, saved)
}

// A fixture is a problem written as text.
type fixture struct {
	*testing.T
	safety.Problem
	laws  []logic.Law
	scope *elaborate.Scope
	z3    *smt.Session
}

func newFixture(t *testing.T, declarations string) *fixture {
	module, err := elaborate.Loader{}.LoadSource(syntax.NewSource("test.cl", declarations))
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{T: t, laws: module.Laws, scope: elaborate.NewScope(module), z3: smt.New(smt.Config{})}
	t.Cleanup(f.z3.Close)
	for _, k := range module.Kept {
		f.Start = append(f.Start, f.core(k.Start(), nil))
	}
	return f
}

func (f *fixture) core(e *logic.Expr, err error) *logic.Expr {
	f.Helper()
	if err == nil {
		e, err = logic.Translate(e)
	}
	if err != nil {
		f.Fatal(err)
	}
	return e
}

func (f *fixture) parse(text string, params ...*logic.Symbol) *logic.Expr {
	f.Helper()
	return f.core(f.scope.With(params...).Parse(syntax.NewSource("formula", text), logic.Bool))
}

// define gives a relation, which is at first empty, its later values.
func (f *fixture) define(name, then string) {
	d := safety.Definition{Symbol: f.scope.LookupValue(name), First: logic.Never}
	for _, p := range d.Symbol.Params {
		d.Params = append(d.Params, &logic.Symbol{Name: p.Name, Kind: logic.Witness, Sort: p.Sort, As: p.As})
	}
	d.Then = f.parse(then, d.Params...)
	f.Definitions = append(f.Definitions, d)
}

func (f *fixture) engine(options reach.Options) *reach.Engine {
	return reach.New(&f.Problem, f.laws, f.z3, options)
}

// holds requires a condition to be found true, and its proof to be accepted.
func (f *fixture) holds(e *reach.Engine, condition string, step ...*logic.Expr) *reach.Proof {
	f.Helper()
	p := f.Problem
	p.Safe, p.Step = []*logic.Expr{f.parse(condition)}, slices.Concat(p.Step, step)
	if a := e.Check(f.Context(), p.Safe[0], step...); !a.Holds {
		f.Fatalf("%s: %+v", condition, a)
	}
	proof, err := prove(f.T, e, &p, f.laws, f.z3)
	if err != nil {
		f.Fatalf("%s: %v", condition, err)
	}
	return proof
}

// breaks requires the run against a condition to have these steps.
func (f *fixture) breaks(e *reach.Engine, condition, want string) *reach.Run {
	f.Helper()
	a := e.Check(f.Context(), f.parse(condition))
	if a.Run == nil {
		f.Fatalf("%s: %+v", condition, a)
	}
	var steps []string
	for _, state := range a.Run.States[1:] {
		if state.Done != nil {
			steps = append(steps, strings.Join(notation.Strings(state.Done), " & "))
		}
	}
	if got := strings.Join(steps, ", "); got != want {
		f.Errorf("%s: the run is %s, and should be %s", condition, got, want)
	}
	return a.Run
}

func invoices(t *testing.T) *fixture {
	f := newFixture(t, "sort I\naction bill(i: I, x: Real), miss(i: I)\nvar due(i: I, x: Real), late(i: I, x: Real): Bool")
	f.define("due", "done(bill(i, x)) and x <= 1000 or old(due(i, x)) and !done(miss(i))")
	f.define("late", "old(late(i, x)) or exists y: Real. old(due(i, y)) and done(miss(i)) and x = y + 40")
	return f
}

func TestAnyNumberOfInstances(t *testing.T) {
	f := invoices(t)
	e := f.engine(reach.Options{})
	if proof := f.holds(e, "forall i: I, x: Real. late(i, x) => x <= 1040"); len(proof.Invariant) != 2 {
		t.Errorf("the invariant is %s", notation.Strings(proof.Invariant))
	}
	f.breaks(e, "forall i: I, x: Real. late(i, x) => x < 1040", `bill("i1", 1000), miss("i1")`)
}

func TestConstraintsHoldOnlyForTheirQuestion(t *testing.T) {
	f := invoices(t)
	e := f.engine(reach.Options{})
	const small = "forall i: I, x: Real. late(i, x) => x <= 50"
	f.holds(e, small, f.parse("forall i: I, x: Real. done(bill(i, x)) => x <= 10"))
	f.breaks(e, small, `bill("i1", 11), miss("i1")`)
	unproved := f.Problem
	unproved.Safe = []*logic.Expr{f.parse(small)}
	if _, err := e.Prove(t.Context(), &unproved); err == nil {
		t.Error("a false condition has a proof")
	}
}

func TestOneRelationWithinAnother(t *testing.T) {
	f := newFixture(t, "action a(x: Int), b(x: Int), c\nvar narrow(x: Int), wide(x: Int), alarm: Bool")
	f.define("narrow", "done(a(x)) and x > 5 or old(narrow(x)) and !done(b(x)) and !done(c)")
	f.define("wide", "done(a(x)) or old(wide(x)) and !done(b(x))")
	f.define("alarm", "(exists x: Int. old(narrow(x)) and done(b(x))) and !(exists x: Int. old(wide(x)) and done(b(x)))")
	f.holds(f.engine(reach.Options{}), "!alarm")
}

func TestCandidates(t *testing.T) {
	f := newFixture(t, "var x, y: Int")
	f.Start, f.Step = []*logic.Expr{f.parse("x = 0 and y = 0")}, []*logic.Expr{f.parse("x = old(x) + 2 and y = old(y) + 1")}
	e := f.engine(reach.Options{Candidates: []*logic.Expr{f.parse("y < 9"), f.parse("x = 2 * y"), logic.Never}})
	if proof := f.holds(e, "x != 7"); !slices.Equal(proof.Invariant, []*logic.Expr{f.parse("x = 2 * y")}) {
		t.Errorf("the invariant is %s", notation.Strings(proof.Invariant))
	}
	if a := e.Check(t.Context(), f.parse("y < 9")); a.Run == nil || len(a.Run.States) != 10 {
		t.Errorf("a false candidate gives %+v", a)
	}
}

func TestTicketLock(t *testing.T) {
	f := newFixture(t, "sort T\nenum Place { idle, waiting, inside }\nvar place(t: T): Place\nvar ticket(t: T), issued, serving: Int")
	move := func(from, to, guard, ticket, issued, serving string) string {
		return fmt.Sprintf(`(exists t: T. old(place(t)) = %s and %s and issued = old(issued) + %s and serving = old(serving) + %s and
			(forall u: T. place(u) = (if u = t then %s else old(place(u))) and ticket(u) = (if u = t then %s else old(ticket(u)))))`, from, guard, issued, serving, to, ticket)
	}
	f.Start = []*logic.Expr{f.parse("issued = 0 and serving = 0 and forall t: T. place(t) = idle")}
	f.Step = []*logic.Expr{f.parse("(" + move("idle", "waiting", "true", "old(issued)", "1", "0") + " or " +
		move("waiting", "inside", "old(ticket(t)) = old(serving)", "old(ticket(u))", "0", "0") + " or " + move("inside", "idle", "true", "old(ticket(u))", "0", "1") + ")")}
	e := f.engine(reach.Options{})
	f.holds(e, "forall s, t: T. place(s) = inside and place(t) = inside => s = t")
	if a := e.Check(t.Context(), f.parse("forall s, t: T. place(s) = inside => place(t) != waiting")); a.Run == nil || len(a.Run.States) != 4 {
		t.Errorf("one thread can wait while another is inside, and the answer is %+v", a)
	}
}

func TestKeptVariable(t *testing.T) {
	f := newFixture(t, "action pay(x: Int)\nvar total: Int = 0 on pay(?x) := total + x")
	f.Step = []*logic.Expr{f.parse("forall x: Int. done(pay(x)) => x = 5")}
	e := f.engine(reach.Options{})
	f.holds(e, "total >= 0")
	f.breaks(e, "total != 10", "pay(5) & pay(5)")
}

func TestDaysAndSeconds(t *testing.T) {
	f := newFixture(t, "action order\nvar tick, open(d: Date): Bool\nassume now = now")
	f.define("open", "!tick and done(order) and d = today or old(open(d))")
	f.Start, f.Step = []*logic.Expr{f.parse("!tick")}, []*logic.Expr{f.parse("tick or now = old(now)")}
	e := f.engine(reach.Options{Free: f.parse("tick")})
	f.holds(e, "forall d: Date. open(d) => today + 1 day > d")
	run := f.breaks(e, "forall d: Date. open(d) => today < d + 1 month", "order")
	if at := notation.Show(run.Value(len(run.States)-1, logic.Ref(logic.Now)), logic.Time, f.scope.Module().Calendar); !strings.HasPrefix(at, "2027-02-04") {
		t.Errorf("the run ends at %s", at)
	}
}

// More free transitions do not mend a run that breaks a constraint on them.
func TestARunObeysTheConstraintsOnFreeTransitions(t *testing.T) {
	for _, ways := range [][2]string{{"a", "b"}, {"b", "a"}} {
		f := newFixture(t, "action a, b\nfact tick, ready, armed, rung")
		f.define("armed", "done("+ways[0]+") or old(armed)")
		f.define("ready", "!tick and (done(a) or done(b)) or old(ready)")
		f.define("rung", "tick and old(ready)")
		f.Start, f.Step = []*logic.Expr{f.parse("!tick")}, []*logic.Expr{f.parse("!(tick and old(armed))")}
		f.breaks(f.engine(reach.Options{Free: f.parse("tick")}), "!rung", ways[1])
	}
}

func TestManyChoices(t *testing.T) {
	f := newFixture(t, "action a, b\nfact p, q, r\nconflict a # b")
	f.define("p", "done(a)")
	f.define("q", "done(b)")
	f.define("r", "old(p)")
	e := reach.New(&f.Problem, f.laws, nil, reach.Options{})
	const choice = "exists u, v, w, x: Bool. (p => u) and (u => v) and (v => w) and (%s => x) and !(w and x)"
	f.holds(e, fmt.Sprintf(choice, "q"))
	f.breaks(e, fmt.Sprintf(choice, "r"), "a, a")
}

func TestSystemsWithoutRuns(t *testing.T) {
	f := newFixture(t, "fact p")
	f.Start, f.Step = []*logic.Expr{f.parse("p")}, []*logic.Expr{logic.Never}
	f.holds(f.engine(reach.Options{}), "p")
	f.Start, f.Step = []*logic.Expr{f.parse("p"), f.parse("!p")}, nil
	f.holds(f.engine(reach.Options{}), "false")
}

func TestReasons(t *testing.T) {
	f := invoices(t)
	e := f.engine(reach.Options{})
	// That is true only because a run has finitely many bills.
	if a := e.Check(t.Context(), f.parse(`exists m: Real. forall x: Real. due("a", x) => m < x`)); !errors.Is(a.Reason, reach.ErrNoInvariant) {
		t.Errorf("the answer is %+v", a)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	const bounded = "forall i: I, x: Real. due(i, x) => x <= 1000"
	if a := e.Check(ctx, f.parse(bounded)); !errors.Is(a.Reason, reach.ErrTime) {
		t.Errorf("the answer without time is %+v", a)
	}
	f.holds(e, bounded)
	a := reach.New(&f.Problem, nil, nil, reach.Options{}).Check(t.Context(), f.parse("forall i: I, x: Real. due(i, x) => x * x != 250000"))
	if u, ok := errors.AsType[*smt.Undecided](a.Reason); !ok || u.Cause != smt.Missing {
		t.Errorf("the answer without Z3 is %+v", a)
	}
}

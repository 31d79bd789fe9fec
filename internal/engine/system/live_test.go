package system_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/system"
	"github.com/clprove/clprove/internal/trusted/concrete"
)

// A node is a state of a finite system, with the event that led to it.
type node struct {
	state, x int
	event    string
}

// A finite system is given both as text and as its graph.
type finite struct {
	text string
	next map[node][]node
}

var finiteEvents = []string{"a", "b", "c"}

func (g *generator) finite() finite {
	guards := []struct {
		text  string
		holds func(x int) bool
		write []string
	}{
		{"true", func(int) bool { return true }, []string{"x", "x", "0", "2"}},
		{"x > 0", func(x int) bool { return x > 0 }, []string{"x - 1"}},
		{"x < 2", func(x int) bool { return x < 2 }, []string{"x + 1"}},
		{"x = 0", func(x int) bool { return x == 0 }, []string{"x", "2"}},
	}
	f := finite{"action a, b, c\nsystem m {\nvar x: Int = 1\nstate s0, s1, s2\ninvariant 0 <= x and x <= 2\n", map[node][]node{}}
	var moves []func(node) (node, bool)
	for state := range 3 {
		for _, event := range finiteEvents {
			if guard, to := guards[g.IntN(len(guards))], g.IntN(3); g.IntN(5) < 3 {
				write := g.one(guard.write...)
				f.text += fmt.Sprintf("s%d -> s%d: %s when %s { x := %s }\n", state, to, event, guard.text, write)
				moves = append(moves, func(n node) (node, bool) {
					return node{to, map[string]int{"x": n.x, "x - 1": n.x - 1, "x + 1": n.x + 1, "2": 2}[write], event}, n.state == state && guard.holds(n.x)
				})
			}
		}
	}
	f.text += "}\n"
	for pending := []node{{x: 1}}; len(pending) > 0; pending = pending[1:] {
		if _, seen := f.next[pending[0]]; !seen {
			var after []node
			for _, move := range moves {
				if to, enabled := move(pending[0]); enabled {
					after = append(after, to)
				}
			}
			f.next[pending[0]], pending = after, append(pending, after...)
		}
	}
	return f
}

type (
	nodes   = map[node]bool
	meaning func(variables map[string]nodes) nodes
)

func (f finite) where(holds func(node) bool) nodes {
	set := nodes{}
	for n := range f.next {
		if holds(n) {
			set[n] = true
		}
	}
	return set
}

// each reports whether all steps on an event, or on "any", lead into the set. With some set, one must.
func (f finite) each(n node, event string, into nodes, some bool) bool {
	for _, to := range f.next[n] {
		if (event == "any" || to.event == event) && into[to] == some {
			return some
		}
	}
	return !some
}

func (f finite) fixpoint(greatest bool, body func(z nodes) nodes) nodes {
	for z := f.where(func(node) bool { return greatest }); ; {
		next := body(z)
		if maps.Equal(next, z) {
			return z
		}
		z = next
	}
}

// formula returns a random formula over the fixpoint variables, and its meaning by the definitions.
func (g *generator) formula(f finite, depth int, variables []string) (string, meaning) {
	if depth == 0 {
		k := g.IntN(3)
		atom := func(holds func(node) bool) meaning { return func(map[string]nodes) nodes { return f.where(holds) } }
		switch kind := g.IntN(4 + 4*len(variables)); kind {
		case 0:
			return fmt.Sprint("m@s", k), atom(func(n node) bool { return n.state == k })
		case 1:
			return fmt.Sprint("!m@s", k), atom(func(n node) bool { return n.state != k })
		case 2:
			return fmt.Sprint("x = ", k), atom(func(n node) bool { return n.x == k })
		case 3:
			return "done(" + finiteEvents[k] + ")", atom(func(n node) bool { return n.event == finiteEvents[k] })
		default:
			name, event, some := variables[kind%len(variables)], g.one("a", "b", "any", "any"), k == 0
			return fmt.Sprintf(map[bool]string{true: "<%s>%s", false: "[%s]%s"}[some], event, name), func(v map[string]nodes) nodes {
				return f.where(func(n node) bool { return f.each(n, event, v[name], some) })
			}
		}
	}
	kind, event := g.IntN(11), g.one("a", "b", "any", "any")
	if kind >= 9 {
		name := fmt.Sprint("Z", depth)
		text, body := g.formula(f, depth-1, append(variables[:len(variables):len(variables)], name))
		return fmt.Sprintf("%s %s. (%s)", []string{"mu", "nu"}[kind-9], name, text), func(v map[string]nodes) nodes {
			return f.fixpoint(kind == 10, func(z nodes) nodes {
				inner := maps.Clone(v)
				inner[name] = z
				return body(inner)
			})
		}
	}
	one, first := g.formula(f, depth-1, variables)
	other, second := g.formula(f, g.IntN(depth), variables)
	form := []string{"(A) and (B)", "(A) or (B)", "[E](A)", "<E>(A)", "always (A)", "eventually (A)", "(B) until (A)", "<E*>(A)", "(A) and O(c) eventually"}[kind]
	return strings.NewReplacer("A", one, "B", other, "E", event).Replace(form), func(v map[string]nodes) nodes {
		a, b := first(v), second(v)
		set := f.fixpoint(kind == 4, func(z nodes) nodes {
			return f.where(func(n node) bool {
				goesOn := len(f.next[n]) > 0 && f.each(n, "any", z, false)
				return [...]bool{
					a[n] && b[n], a[n] || b[n], f.each(n, event, a, false), f.each(n, event, a, true), a[n] && f.each(n, "any", z, false),
					a[n] || goesOn, a[n] || b[n] && goesOn, a[n] || f.each(n, event, z, true),
					len(f.next[n]) > 0 && f.each(n, "a", z, false) && f.each(n, "b", z, false),
				}[kind]
			})
		})
		return f.where(func(n node) bool { return set[n] && (kind != 8 || a[n]) })
	}
}

// walks returns random runs, each with every way in which it closes a loop.
func (g *generator) walks(f finite) (runs []*concrete.Run) {
	for range 6 {
		var steps []concrete.Event
		for path := []node{{x: 1}}; len(path) < 7; {
			last := path[len(path)-1]
			for i, n := range path {
				if n.state == last.state && n.x == last.x && (i < len(steps) || f.next[last] == nil) {
					runs = append(runs, &concrete.Run{Steps: steps, Repeats: len(steps) - i})
				}
			}
			if f.next[last] == nil {
				break
			}
			to := f.next[last][g.IntN(len(f.next[last]))]
			path, steps = append(path, to), append(steps, concrete.Event{Name: to.event})
		}
	}
	return runs
}

func TestLivenessAgreesWithExploration(t *testing.T) {
	t.Parallel()
	solver, count := newSolver(t), map[string]int{}
	decider, _ := decide.New(nil, solver)
	for seed := range *seeds * 2 / 3 {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 4))}
		f := g.finite()
		formula, means := g.formula(f, 1+g.IntN(3), nil)
		if seed%3 == 0 { // alternation, which chance seldom gives
			outer := g.IntN(2)
			text, body := g.formula(f, 1+g.IntN(2), []string{"X", "Y"})
			formula = fmt.Sprintf([]string{"mu X. nu Y. %s", "nu X. mu Y. %s"}[outer], text)
			means = func(map[string]nodes) nodes {
				return f.fixpoint(outer == 1, func(x nodes) nodes {
					return f.fixpoint(outer == 0, func(y nodes) nodes { return body(map[string]nodes{"X": x, "Y": y}) })
				})
			}
		}
		text := f.text + "theorem t: m |= " + formula
		module, holds := load(t, text), means(map[string]nodes{})[node{x: 1}]
		claim := module.Claims[0]
		if !concrete.Live(claim.System) {
			continue
		}
		count[fmt.Sprint(holds)]++
		found := system.Prove(t.Context(), decider, claim)
		if found.Verdict() == decide.Proved {
			if count["proved"]++; !holds {
				t.Fatalf("this is false, and proved:\n%s", text)
			}
		} else if strings.Contains(found.Reason.Error(), "a fault in clprove") {
			t.Fatalf("%s\n%v", text, found.Reason)
		}
		walked := false
		for _, run := range g.walks(f) {
			story, err := concrete.Replay(t.Context(), module, claim, run, solver)
			if story != nil && holds || story == nil && !errors.Is(err, concrete.ErrHolds) {
				t.Fatalf("this is %t:\n%s\nbut %+v gives %+v, %v", holds, text, run, story, err)
			}
			if walked = walked || story != nil; story != nil && story.RepeatsFrom > 0 {
				count["lassos"]++
			}
		}
		if walked {
			if count["refuted"]++; system.Refute(t.Context(), decider, module, claim) == nil {
				t.Errorf("a short run breaks this, and the search finds none:\n%s", text)
			}
		}
	}
	if t.Log(count); count["proved"] < count["true"]*2/3 || count["refuted"] < count["false"]*2/3 || count["lassos"] == 0 || count["true"] < *seeds/10 {
		t.Error("that settles too little")
	}
}

func TestALoopMustCloseOnAllThatMatters(t *testing.T) {
	const declarations = "sort Id\nfact rain\naction a, b, put(n: Int), poke(i: Id)\nprocedure coin(): Bool\n"
	a, b := concrete.Event{Name: "a"}, concrete.Event{Name: "b"}
	later, put, poke := concrete.Event{Name: "a", Time: "1"}, concrete.Event{Name: "put", Args: []string{"7"}}, concrete.Event{Name: "poke", Args: []string{"q"}}
	const (
		flag    = "var up: Bool = false\n"
		waiting = "on a\nautomaton w { timer t\nstate early, late\nearly -> late: t reaches 5 seconds }"
	)
	for name, c := range map[string]struct {
		members, claim string
		steps          []concrete.Event
		repeats        int
		want           string
	}{
		"a loop":                      {flag + "on a { up := !up }", "eventually false", []concrete.Event{a, a}, 2, "then steps 1 and 2 repeat for ever"},
		"half a loop":                 {flag + "on a { up := !up }", "eventually false", []concrete.Event{a}, 1, "do not lead back"},
		"longer than the run":         {"on a", "eventually false", []concrete.Event{a}, 2, "do not lead back"},
		"of negative length":          {"on a", "eventually false", []concrete.Event{a}, -1, "do not lead back"},
		"the goal on the way":         {flag + "on a { up := !up }", "eventually up", []concrete.Event{a, a}, 2, "does not break"},
		"the goal only before":        {"state p, q\np -> q: a\nq -> q: b", "always eventually s@p", []concrete.Event{a, b}, 1, "then step 2 repeats"},
		"a greatest fixpoint":         {"on a", "nu Y. mu Z. [a]Y and [!a]Z", []concrete.Event{a}, 1, "does not break"},
		"the step into the loop":      {"on a", "eventually done(a)", []concrete.Event{a}, 1, "does not break"},
		"the step before the loop":    {"state p, q\np -> q: a\nq -> q: b", "always eventually done(a)", []concrete.Event{a, b}, 1, "then step 2 repeats"},
		"old":                         {flag + "on a { up := !up }", "always eventually <a where (old(up))>true", []concrete.Event{a, a}, 2, "does not break"},
		"an entry of a map":           {"var m: map Int to Int = 0\non put(?n) { m[n] := m[n] + 1 }", "eventually false", []concrete.Event{put}, 1, "do not lead back"},
		"a member of a set":           {"var m: set of Int\non put(?n) { m.add(n) }", "eventually false", []concrete.Event{put, put}, 1, "then step 2 repeats"},
		"another instance":            {"machine m foreach Id { var n: Int = 0\non poke(this) { n := n + 1 } }", "eventually false", []concrete.Event{poke}, 1, "do not lead back"},
		"a timer that runs":           {waiting, "eventually w@late", []concrete.Event{later}, 1, "do not lead back"},
		"a timer that stands":         {waiting, "eventually w@late", []concrete.Event{a}, 1, "while no time passes"},
		"now":                         {"on a", "eventually now > 5", []concrete.Event{later}, 1, "do not lead back"},
		"a trap":                      {flag + "on a\non b", "<any*>up", []concrete.Event{a, b}, 2, "no other choice of steps helps"},
		"a step that was not tried":   {flag + "on a\non b { up := true }", "<any*>up", []concrete.Event{a}, 1, "does not break"},
		"a step that does not count":  {flag + "on a\non b { up := true }", "<a*>up", []concrete.Event{a}, 1, "no other choice of steps helps"},
		"another argument":            {flag + "on put(?n) { up := n = 3 }", "<any*>up", []concrete.Event{put}, 1, "does not break"},
		"another answer":              {flag + "on a { up := coin() }", "<any*>up", []concrete.Event{a}, 1, "does not break"},
		"the same answer":             {flag + "on a { up := coin() }", "eventually up", []concrete.Event{a}, 1, "then step 1 repeats"},
		"another time":                {waiting, "<any*>w@late", []concrete.Event{a, {}}, 2, "does not break"},
		"another value of a variable": {"on a", "<any*>rain", []concrete.Event{a}, 1, "does not break"},
		"a dead end":                  {flag + "state p, q\np -> q: a", "eventually up", []concrete.Event{a}, 0, "no event is enabled"},
		"an end that is allowed":      {"state p, q\np -> q: a", "mu Z. [any]Z", []concrete.Event{a}, 0, "does not break"},
	} {
		module := load(t, declarations+"system s {\n"+c.members+"\n}\ntheorem t: s |= "+c.claim)
		run := &concrete.Run{Population: map[string][]string{"Id": {"p", "q"}}, Steps: c.steps, Repeats: c.repeats,
			Answers: []concrete.Answer{{Procedure: "coin", Entries: []concrete.Entry{{Name: "result", Value: "false"}}}}}
		story, err := concrete.Replay(t.Context(), module, module.Claims[0], run, newSolver(t))
		if story != nil && !strings.Contains(story.End, c.want) || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %+v, %v", name, story, err)
		}
	}
}

// The monitor judges each run, so it is the formula for `overrides` that is on trial.
func TestNoProvedOverrideIsViolated(t *testing.T) {
	t.Parallel()
	events := []concrete.Event{{Name: "a"}, {Name: "b"}, {Name: "put", Args: []string{"1"}}, {Name: "put", Args: []string{"2"}}}
	solver, proved, refuted := newSolver(t), 0, 0
	for seed := range *seeds / 3 {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 5))}
		text := fmt.Sprintf(`action a, b, put(n: Int)
system m { state s, t, u
s -> t: a
t -> %s: put(?n) when %s
%s }
contract c {
clause ban: always %s
clause leave overrides ban: always [%s]%s
%s }
theorem t: m complies c`, g.one("s", "s", "s", "t", "u"), g.one("n = 1", "n = 1", "n > 0"), g.one("s -> s: b", "u -> s: b", "t -> u: b"),
			g.one("F(put(_))", "F(put(?n))", "F(put(?n)) else F(a)"), g.one("a", "a", "a", "b"), g.one("P(put(1))", "P(put(1) + put(2))", "P(put(1) + put(2))", "P(put(_))"),
			g.one("", "clause again overrides leave: always [a]F(put(2))", "clause again overrides leave: always [b . a]F(put(1))"))
		var runs []*concrete.Run
		for range 100 {
			run := &concrete.Run{Steps: []concrete.Event{events[g.IntN(2)]}}
			for range 1 + g.IntN(3) {
				run.Steps = append(run.Steps, events[g.IntN(len(events))])
			}
			runs = append(runs, run)
		}
		if noRunBreaks(t, solver, text, runs, "is not enabled") {
			proved++
		} else if module := load(t, text); slices.ContainsFunc(runs, func(run *concrete.Run) bool {
			story, _ := concrete.Replay(t.Context(), module, module.Claims[0], run, solver)
			return story != nil
		}) {
			refuted++
		}
	}
	if t.Logf("%d proved and %d refuted, of %d", proved, refuted, *seeds/3); proved < *seeds/30 || refuted < *seeds/30 {
		t.Error("that tests too little")
	}
}

func TestASuspendedNormOverridesNothing(t *testing.T) {
	const text = `action a, b, c
system m { state s, t
  s -> t: a
  t -> s: b }
contract k {
  clause ban: always F(b)
  clause leave overrides ban: always [a]O(b + c)
  %s
}
theorem t: m complies k`
	solver, runs := newSolver(t), []*concrete.Run{{Steps: []concrete.Event{{Name: "a"}, {Name: "b"}}}}
	for clause, complies := range map[string]bool{"": true, "clause again overrides leave: always F(c)": false} {
		if noRunBreaks(t, solver, fmt.Sprintf(text, clause), runs, "nothing is excused") != complies {
			t.Errorf("with %q, compliance is not %t", clause, complies)
		}
	}
}

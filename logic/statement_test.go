package logic_test

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

// A toy has Boolean variables only, so that a test can go through all its states.
type toy struct {
	*rand.Rand
	facts []*logic.Expr
	table *logic.Symbol // from Bool to Bool
	bound []*logic.Expr
}

// A toyState gives each fact and each entry of the table its value.
type toyState map[*logic.Expr]bool

func newToy(seed uint64) *toy {
	t := &toy{Rand: rand.New(rand.NewPCG(seed, 9))}
	for _, name := range []string{"p", "q"} {
		t.facts = append(t.facts, logic.Ref(&logic.Symbol{Name: name, Kind: logic.Variable, Sort: logic.Bool}))
	}
	t.table = &logic.Symbol{Name: "f", Kind: logic.Variable, Sort: logic.Bool, Params: []logic.Param{{Name: "k", Sort: logic.Bool}}}
	return t
}

func (t *toy) states() []toyState {
	places := append([]*logic.Expr{logic.Ref(t.table, logic.True), logic.Ref(t.table, logic.Never)}, t.facts...)
	states := make([]toyState, 1<<len(places))
	for bits := range states {
		states[bits] = toyState{}
		for i, place := range places {
			states[bits][place] = bits>>i&1 == 1
		}
	}
	return states
}

func (t *toy) place() *logic.Expr {
	if t.IntN(3) == 0 {
		return logic.Ref(t.table, t.condition(0))
	}
	return t.facts[t.IntN(len(t.facts))]
}

func (t *toy) binding(body func(*logic.Symbol) *logic.Expr) *logic.Expr {
	variable := &logic.Symbol{Name: "k", Kind: logic.Constant, Sort: logic.Bool}
	t.bound = append(t.bound, logic.Ref(variable))
	defer func() { t.bound = t.bound[:len(t.bound)-1] }()
	return body(variable)
}

func (t *toy) condition(depth int) *logic.Expr {
	switch kind := t.IntN(8); {
	case kind == 0:
		return logic.Truth(t.IntN(2) == 0)
	case kind == 1:
		return logic.Not(t.condition(depth))
	case kind == 2 && len(t.bound) > 0:
		return t.bound[t.IntN(len(t.bound))]
	case kind < 5 && depth > 0:
		return logic.New([]logic.Op{logic.OpAnd, logic.OpOr, logic.OpEqual}[t.IntN(3)], t.condition(depth-1), t.condition(depth-1))
	case kind == 5 && depth > 0:
		return t.binding(func(k *logic.Symbol) *logic.Expr { return logic.Bind(logic.OpForall, k, t.condition(depth-1)) })
	}
	return t.place()
}

func (t *toy) statement(depth int, pure bool) *logic.Expr {
	part := func() *logic.Expr { return t.statement(depth-1, pure) }
	switch kind := t.IntN(11); {
	case depth == 0 || kind < 2:
	case kind < 5:
		return logic.Sequence(part(), part())
	case kind == 5:
		return logic.New(logic.OpIf, t.condition(1), part(), part())
	case kind == 6:
		return logic.New(logic.OpParallel, part(), part())
	case kind == 7:
		return t.binding(func(k *logic.Symbol) *logic.Expr { return logic.Each(k, 0, part()) })
	case kind == 8:
		return logic.Noted(0, "", part())
	case !pure:
		return logic.New(logic.OpWhile, t.condition(0), t.condition(1), t.condition(1), t.condition(0), t.statement(1, true), part())
	}
	if !pure && t.IntN(2) == 0 {
		return logic.New([]logic.Op{logic.OpAssert, logic.OpAssume}[t.IntN(2)], logic.New(logic.OpOr, t.condition(1), t.condition(0)))
	}
	return logic.New(logic.OpAssign, t.place(), t.condition(1))
}

func (t *toy) formula(depth int) *logic.Expr {
	switch kind := t.IntN(6); {
	case depth == 0:
		return t.condition(2)
	case kind == 0:
		return t.binding(func(k *logic.Symbol) *logic.Expr { return logic.Bind(logic.OpForall, k, t.formula(depth)) })
	case kind < 3:
		return logic.New(logic.OpUpdated, t.statement(2, false), t.formula(depth-1))
	}
	return logic.New(logic.OpRun, t.statement(1, false), t.statement(3, false), t.formula(depth-1))
}

// holds reads a formula directly.
func (s toyState) holds(e *logic.Expr) bool {
	switch args := e.Args(); e.Op() {
	case logic.OpTrue:
		return true
	case logic.OpNot:
		return !s.holds(args[0])
	case logic.OpAnd:
		return s.holds(args[0]) && s.holds(args[1])
	case logic.OpOr:
		return s.holds(args[0]) || s.holds(args[1])
	case logic.OpEqual:
		return s.holds(args[0]) == s.holds(args[1])
	case logic.OpForall:
		return s.holds(logic.Open(e, logic.True)) && s.holds(logic.Open(e, logic.Never))
	case logic.OpUpdated:
		return (&toyRun{}).run(s, args[0]).holds(args[1])
	case logic.OpRun:
		r := &toyRun{}
		end := r.run((&toyRun{}).run(s, args[0]), args[1])
		return !r.failed && (r.blocked || end.holds(args[2]))
	}
	return s[s.place(e)]
}

func (s toyState) place(e *logic.Expr) *logic.Expr {
	return e.Map(func(key *logic.Expr) *logic.Expr { return logic.Truth(s.holds(key)) })
}

// A toyRun goes on after a false assumption, since an update takes no notice of one.
type toyRun struct{ failed, blocked bool }

func (r *toyRun) assert(holds bool) { r.failed = r.failed || !holds && !r.blocked }

func (r *toyRun) run(s toyState, e *logic.Expr) toyState {
	after := maps.Clone(s)
	switch args := e.Args(); e.Op() {
	case logic.OpAssign:
		after[s.place(args[0])] = s.holds(args[1])
	case logic.OpAssert:
		r.assert(s.holds(args[0]))
	case logic.OpAssume:
		r.blocked = r.blocked || !s.holds(args[0])
	case logic.OpNote:
		return r.run(s, args[0])
	case logic.OpThen:
		return r.run(r.run(s, args[0]), args[1])
	case logic.OpIf:
		if s.holds(args[0]) {
			return r.run(s, args[1])
		}
		return r.run(s, args[2])
	case logic.OpParallel:
		for _, part := range args {
			for place, value := range r.run(s, part) {
				if value != s[place] {
					after[place] = value
				}
			}
		}
	case logic.OpEach:
		before := *r
		for _, key := range []*logic.Expr{logic.True, logic.Never} {
			own := before
			for place, value := range own.run(s, logic.Open(e, key)) {
				if len(place.Args()) == 1 && place.Arg(0) == key {
					after[place] = value
				}
			}
			r.failed, r.blocked = r.failed || own.failed, r.blocked || own.blocked
		}
	case logic.OpWhile:
		r.assert(s.holds(args[1]))
		after = r.run(s, args[4])
		r.blocked = r.blocked || !after.holds(args[1])
		if after.holds(args[0]) {
			end := r.run(after, args[5])
			if end.holds(args[3]) {
				return end
			}
			r.assert(end.holds(args[1]) && end.holds(args[2]))
			r.blocked = true
		}
	}
	return after
}

// The translation merges paths, and the kernel's rule splits them. Both must agree with a plain interpreter.
func TestStatementsMeanWhatAnInterpreterDoes(t *testing.T) {
	t.Parallel()
	const seeds = 1200
	outcomes, reduced := map[bool]int{}, map[logic.Op]int{}
	for seed := range uint64(seeds) {
		toy := newToy(seed)
		e := toy.formula(1 + int(seed%2))
		readings := []*logic.Expr{e}
		if reduct, _ := logic.Reduct(e); reduct != nil {
			readings = append(readings, reduct)
		}
		for i, reading := range readings {
			core, err := logic.Translate(reading)
			if err != nil {
				break // parallel parts write one variable
			}
			if i > 0 {
				reduced[e.Arg(len(e.Args())-2).Op()]++
			}
			for _, s := range toy.states() {
				want := s.holds(e)
				if outcomes[want]++; s.holds(core) != want {
					t.Fatalf("seed %d: in %v\n%s\nis %v, and this is not:\n%s", seed, s, notation.String(e), want, notation.String(reading))
				}
			}
		}
	}
	if min(outcomes[true], outcomes[false]) < seeds || len(reduced) < 9 {
		t.Errorf("that tests too little: %v, %v", outcomes, reduced)
	}
}

// {each k {f(k) := done(a(k))}} f(p) is not done(a(p)), which reads p in the state before.
func TestEachCannotMoveATermIntoTheStep(t *testing.T) {
	toy := newToy(0)
	k := &logic.Symbol{Name: "k", Kind: logic.Constant, Sort: logic.Bool}
	a := &logic.Symbol{Name: "a", Kind: logic.ActionName, Sort: logic.Action, Params: toy.table.Params}
	g, step := &logic.Symbol{Name: "g", Kind: logic.Parameter, Sort: logic.Action, Range: logic.Steps}, logic.Ref(a, logic.Ref(k))
	own := &logic.Semantics{Norms: map[logic.Op]logic.Definition{logic.OpObliged: {Param: g, Body: logic.New(logic.OpDone, logic.Ref(g))}}}
	own.Symbol = &logic.Symbol{Name: "own", Kind: logic.SemanticsName, Sort: logic.Bool, Semantics: own}
	for _, done := range []*logic.Expr{logic.New(logic.OpDone, step), own.Norm(logic.OpObliged, step)} {
		each := logic.Each(k, 0, logic.New(logic.OpAssign, logic.Ref(toy.table, logic.Ref(k)), done))
		if core, err := logic.Translate(logic.New(logic.OpUpdated, each, logic.Ref(toy.table, toy.facts[0]))); err == nil {
			t.Errorf("it means %s", notation.String(core))
		}
	}
}

package logic

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"weak"
)

func fact(name string) *Expr { return Ref(&Symbol{Name: name, Kind: Variable, Sort: Bool}) }

// randomFormulas builds formulas from few parts, so that anchors run out of room.
func randomFormulas(atoms []*Expr) []*Expr {
	random := rand.New(rand.NewPCG(1, 2))
	made := slices.Clone(atoms)
	part := func() *Expr { return made[random.IntN(1+random.IntN(len(made)))] }
	for range 20_000 {
		if op := []Op{OpNot, OpNext, OpNu, OpAnd, OpOr, OpUntil}[random.IntN(6)]; len(shapes[op].args) == 1 {
			made = append(made, New(op, part()))
		} else {
			made = append(made, New(op, part(), part()))
		}
	}
	return made
}

func TestEqualExpressionsAreOnePointer(t *testing.T) {
	atoms := []*Expr{True, Recur(0), fact("p"), fact("q")}
	var made [4][]*Expr
	var group sync.WaitGroup
	for i := range made {
		group.Go(func() { made[i] = randomFormulas(atoms) })
	}
	group.Wait()
	runtime.GC()
	again := randomFormulas(atoms)
	for _, other := range made {
		if !slices.Equal(other, again) {
			t.Fatal("the same formula was made twice")
		}
	}
	type structure struct {
		head Head
		pair [2]*Expr
	}
	seen := map[structure]*Expr{}
	for _, e := range again {
		key := structure{e.head, e.pair}
		if seen[key] != nil && seen[key] != e {
			t.Fatalf("there are two of %v", e)
		}
		seen[key] = e
	}
}

func TestFormulasAreForgottenWithTheirNames(t *testing.T) {
	lasting := []*Expr{True, Next(Next(Ok)), New(OpLess, Ref(Now), Integer(987654321))}
	var made []weak.Pointer[Expr]
	for _, e := range randomFormulas(append(lasting, fact("p"))) {
		if e.MentionsFunc(func(s *Symbol) bool { return s != Now }) {
			made = append(made, weak.Make(e))
		}
	}
	runtime.GC()
	if len(made) == 0 || slices.ContainsFunc(made, func(e weak.Pointer[Expr]) bool { return e.Value() != nil }) {
		t.Error("a formula has outlived all uses of its name")
	}
	runtime.KeepAlive(lasting)
}

func TestExprMapAgreesWithAMap(t *testing.T) {
	ours, theirs := NewExprMap[int](0), map[*Expr]int{}
	formulas := randomFormulas([]*Expr{True, fact("p")})
	for i, e := range slices.Concat(formulas, formulas) {
		if ours.Get(e) != theirs[e] {
			t.Fatalf("%v has %d, not %d", e, ours.Get(e), theirs[e])
		}
		if theirs[e] == 0 && i%3 > 0 {
			ours.Add(e, i)
			theirs[e] = i
		}
	}
}

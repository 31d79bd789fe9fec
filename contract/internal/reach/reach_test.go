package reach

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// ring returns latches around which one token moves, on each step with the input set.
func ring(s *System, n int) []Lit {
	move, places := s.Input(), make([]Lit, n)
	for i := range places {
		places[i] = s.Latch(i == 0)
	}
	for i, place := range places {
		s.Feed(place, s.And(place, move.Not()))
		s.Feed(places[(i+1)%n], s.And(place, move))
	}
	return places
}

func TestSearch(t *testing.T) {
	s := New(nil)
	places := ring(s, 12)
	if trace, err := s.Search(t.Context(), Query{Target: places[9]}); err != nil || trace.Steps() != 9 {
		t.Errorf("place 9: got %v, %v", trace, err)
	}
	if trace, err := s.Search(t.Context(), Query{Target: s.And(places[3], places[7])}); trace != nil || err != nil {
		t.Errorf("two tokens: got %v, %v", trace, err)
	}
	if _, err := s.Search(t.Context(), Query{Target: places[11], Patience: 2}); !errors.Is(err, ErrDeep) {
		t.Errorf("an impatient search gave %v", err)
	}
	if got := s.Earliest([]Lit{places[0], places[9]}); got[0] != 0 || got[1] != 9 {
		t.Errorf("earliest: %v", got)
	}
}

func TestCertifyRejectsNearMisses(t *testing.T) {
	s := New(nil)
	p := ring(s, 3)
	twoTokens := []cube{{p[0], p[1]}, {p[1], p[2]}, {p[0], p[2]}}
	for name, test := range map[string]struct {
		target Lit
		cubes  []cube
		want   error
	}{
		"an invariant":         {s.And(p[0], p[1]), twoTokens, nil},
		"not inductive":        {s.And(p[0], p[1]), twoTokens[:2], errUnsound},
		"admits the target":    {p[1], twoTokens, errUnsound},
		"starts at the target": {s.And(s.First, p[0]), []cube{{s.First}}, errUnsound},
	} {
		c := s.cone(test.target)
		if err := c.certify(t.Context(), Query{Target: test.target}, c.start(nil), test.cubes); err != test.want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestDifferencesAgreeWithZ3(t *testing.T) {
	z3 := smt.New(smt.Config{})
	defer z3.Close()
	random := rand.New(rand.NewPCG(6, 4))
	points := []*logic.Expr{logic.Ref(logic.Now), logic.Integer(1)}
	for _, name := range []string{"x", "y"} {
		points = append(points, logic.Ref(&logic.Symbol{Name: name, Kind: logic.Constant, Sort: logic.Real}))
	}
	contradictions := 0
	for range 200 {
		s := New(nil)
		var group []placed
		var formulas []*logic.Expr
		for range 5 {
			left := logic.New(logic.OpAdd, points[random.IntN(len(points))], logic.Integer(int64(random.IntN(3)-1)))
			l := s.After(logic.New(logic.OpLess, left, points[random.IntN(len(points))])).Is(random.IntN(2) == 0)
			group, formulas = append(group, placed{l, 0}), append(formulas, s.literal(l))
		}
		cycle, complete := s.negativeCycle(group)
		want, err := z3.Contradictory(t.Context(), formulas)
		if err != nil || want != (cycle != nil) || want == complete {
			t.Fatalf("%v: cycle %v, complete %v; Z3 says %v, %v", notation.Strings(formulas), cycle, complete, want, err)
		}
		if want {
			contradictions++
		}
	}
	if contradictions < 20 || contradictions > 180 {
		t.Errorf("%d contradictions is too one-sided", contradictions)
	}
}

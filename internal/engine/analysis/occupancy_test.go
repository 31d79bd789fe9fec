package analysis

import (
	"fmt"
	"slices"
	"testing"

	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/logic"
)

func TestALargeModelIsProvedByWhereItsNormsAreInForce(t *testing.T) {
	const states = 90
	text := "action ask, work, answer\nmodel m {\n"
	for i := range states {
		text += fmt.Sprintf("state s%d\ns%d -> s%d: %s\n", i, i, (i+1)%states, []string{"ask", "work", "answer"}[i%3])
	}
	module, err := elaborate.LoadText("t.cl", text+"}\ntheorem t: m complies always [ask]O(answer) within 2 steps")
	if err == nil {
		err = conduct.State(module, module.Claims[0])
	}
	if err != nil {
		t.Fatal(err)
	}
	c := module.Claims[0].Problem.(*conduct.Compliance)
	q, _ := newInquiry(t.Context(), module, nil)
	guesses := occupancy(c, module.Claims[0].Model)
	s := q.search(c.Problem, guesses)
	s.CheckAll(t.Context(), c.Safe)
	proof, err := s.Prove(t.Context(), c.Problem)
	if err != nil {
		t.Fatal(err)
	}
	for _, invariant := range proof.Invariant {
		if invariant.Mentions(logic.Symbols(c.Bits...)...) && !slices.Contains(guesses, invariant) {
			t.Fatal("IC3 had to find a lemma about the states")
		}
	}
}

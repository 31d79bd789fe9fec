package search_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/engine/search"
)

// choices has stage i choose between h<i> and l<i>. The memory, with # for i, says how long that lasts.
func choices(n int, memory string) string {
	text := "always <any>true and s0"
	for i := range n {
		stage := fmt.Sprintf(" and always (s# => next s%d and <any>h# and <any>l#) and always !(h# and l#) and %s", i+1, memory)
		text += strings.ReplaceAll(stage, "#", fmt.Sprint(i))
	}
	return text
}

const forEver = "always (h# => next h#) and always (l# => next l#)"

func TestARememberedChoiceIsCopiedAndNotSearched(t *testing.T) {
	const n = 16
	prover, _ := search.New(nil, nil)
	if _, err := prover.Prove(t.Context(), parse(t, choices(n, forEver)+" => false"), 1<<n); !errors.Is(err, search.ErrNoProof) {
		t.Errorf("with fewer solves than the model has states: %v", err)
	}
}

func TestACopyThatIsNoModelIsDropped(t *testing.T) {
	const n = 14
	tree := choices(n, forEver)
	for rest, valid := range map[string]bool{
		"true": false,
		fmt.Sprintf("always (s%d => (x <=> h0))", n):                     false,
		fmt.Sprintf("always (s%d => !(%s))", n, ring(n, "h%[1]d")):       true,
		fmt.Sprintf("always (s%d => !(%s))", n, ring(n, "l%[1]d")):       true,
		fmt.Sprintf("always (s%d and h0 and l1 => eventually !h0)", n-1): true,
	} {
		if proved := settle(t, tree+" and "+rest+" => false") != nil; proved != valid {
			t.Errorf("with %s: proved is %v", rest, proved)
		}
	}
}

func TestAForgottenChoiceDoesNotDoubleTheModel(t *testing.T) {
	const n, kept = 24, 10
	memory := "always (s# => next (h# => K h#) and next (l# => K l#))"
	goal := parse(t, choices(n, strings.ReplaceAll(memory, "K", strings.Repeat("next ", kept)))+" => false")
	prover, _ := search.New(nil, nil)
	found, err := prover.Search(t.Context(), goal)
	if err != nil || found.Countermodel == nil {
		t.Fatalf("it is not refuted: %v", err)
	}
	if states := len(found.Countermodel.Structure().States); states > 4*n<<kept {
		t.Errorf("the model has %d states", states)
	}
}

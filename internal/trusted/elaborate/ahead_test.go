package elaborate_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/syntax"
)

// told returns all that a load has to say.
func told(loader elaborate.Loader, text string) string {
	m, err := loader.LoadSource(syntax.NewSource("t.cl", text))
	var all strings.Builder
	fmt.Fprintln(&all, err, m.Warnings)
	for _, law := range m.Laws {
		fmt.Fprintln(&all, law.Name, notation.String(law.Formula))
	}
	for _, claim := range m.Claims {
		fmt.Fprintln(&all, claim.Name, notation.String(claim.Formula), len(claim.Params), len(claim.Named), len(claim.Assumed))
	}
	return all.String()
}

func TestClaimsReadAheadAreAsIfReadInOrder(t *testing.T) {
	const early = "fact p\naction a, pay(x: Int)\nvar n: Int\ndefine both := p and q\ncontract c { clause k: O(a) }\n"
	const late = "fact q\ndefine late := !q\nvar m: Int\nsort S\nconst s: S = \"s\"\n"
	sound := []string{
		": O(a) => P(a)", ": always p => q", ": both", "(A: Formula): A => A or p", ": n > 0", ": late", ": m > n", ": s = s",
		": now >= 0", ": O(a) within 2 days", ": c => P(a)", ": forall y: Int. y > n", ": [pay(?x)][pay(?x)] x > 0", ": mu Y. next Y",
	}
	faulty := []string{": missing", ": p + 1", ": O(a*)", ": a"}
	inOrder := elaborate.Loader{OnReference: func(_, _ syntax.Span) {}}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 120 {
		forms := slices.Concat(sound[:1+random.IntN(len(sound))], sound[:5])
		if round%3 == 0 {
			forms = append(forms, faulty[:1+random.IntN(len(faulty))]...)
		}
		text := early
		for i := range 100 {
			text += fmt.Sprintf("theorem t%d%s\n", i, forms[random.IntN(len(forms))])
		}
		want := told(inOrder, text+late)
		if got := told(elaborate.Loader{}, text+late); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
		if round%3 > 0 && !strings.HasPrefix(want, "<nil>") {
			t.Fatal(want)
		}
	}
}

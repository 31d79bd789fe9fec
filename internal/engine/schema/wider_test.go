package schema_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/schema"
	"github.com/clprove/clprove/internal/trusted/elaborate"
)

// Each law of proofs/ is decided when one of its parameters gets the next wider kind, if the result is well-formed.
func TestEveryLawIsDecidedForTheNextWiderKind(t *testing.T) {
	paths, err := filepath.Glob("../../../proofs/*.cl")
	if err != nil {
		t.Fatal(err)
	}
	theorem, kind := regexp.MustCompile(`(?m)^theorem (\w+)\(([^)]*)\)`), regexp.MustCompile(`\b(Step|Sequence)\b`)
	wider, decided := map[string]string{"Step": "Sequence", "Sequence": "Action"}, 0
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text := string(content)
		for _, at := range theorem.FindAllStringSubmatchIndex(text, -1) {
			name, params := text[at[2]:at[3]], text[at[4]:at[5]]
			variants := map[string]bool{kind.ReplaceAllStringFunc(params, func(k string) string { return wider[k] }): true}
			for _, k := range kind.FindAllStringIndex(params, -1) {
				variants[params[:k[0]]+wider[params[k[0]:k[1]]]+params[k[1]:]] = true
			}
			delete(variants, params)
			for variant := range variants {
				m, err := elaborate.LoadText(path, text[:at[4]]+variant+text[at[5]:])
				if err != nil {
					if !strings.Contains(err.Error(), "single step") {
						t.Error(err)
					}
					continue
				}
				for _, claim := range m.Claims {
					if claim.Name != name {
						continue
					}
					got := schema.Decide(t.Context(), decider(t, m.Laws), m, claim.Formula)
					if decided++; got.Verdict() == decide.Unknown {
						t.Errorf("%s: %s(%s): %v", path, name, variant, got.Reason)
					}
				}
			}
		}
	}
	if decided == 0 {
		t.Error("no law was widened")
	}
}

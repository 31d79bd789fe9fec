package values_test

import (
	"fmt"
	"testing"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

func TestCases(t *testing.T) {
	for text, want := range map[string]string{
		"forall n: Int. 1 <= n and n <= 3 => next p":                   "[1 2 3] true",
		"forall n: Int. n > 1 => (p and 4 > n => next p)":              "[2 3] true",
		"forall n: Int. n > 3 and n < 2 => next p":                     "[] true",
		"forall n: Int. 1 <= n => next p":                              "[] false",
		"forall n: Int. 1 <= n or n <= 3 => next p":                    "[] false",
		"forall n: Int. 1 <= n and n <= 3 and next p":                  "[] false",
		"forall n: Real. 1 <= n and n <= 3 => next p":                  "[] false",
		"forall n: Int. 1 <= n and n <= 1000 => next p":                "[] false",
		"forall n: Int. n >= 500000000 and n <= 99999999999 => next p": "[] false",
	} {
		formula, err := elaborate.NewScope(nil).Open().Parse(syntax.NewSource("test", text), logic.Bool)
		if err != nil {
			t.Fatal(err)
		}
		core, _ := logic.Translate(formula)
		cases, ok := values.Cases(core)
		if got := fmt.Sprint(notation.Strings(cases), ok); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

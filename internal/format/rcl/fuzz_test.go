package rcl_test

import (
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/format/rcl"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/syntax"
)

// FuzzImport checks that a contract is refused at a place, or else means the same once it is imported.
func FuzzImport(f *testing.F) {
	f.Add("conflict { global { (a, b) }; relativized { (b, c) }; };\n{i,j}[a.b]({j,i}O(c + a&b) _/ {i}F(b) /_ ^ {i}P(a));")
	f.Add("[!a*](O(a) - O(b)); /* all */ {x}[1 + 0](true | P(next)) ^ false; // end")
	f.Fuzz(func(t *testing.T, text string) {
		source := syntax.NewSource("fuzz.rcl", text)
		direct, err := elaborate.Loader{Parse: rcl.Parse}.LoadSource(source)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "fuzz.rcl:") {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		written, err := rcl.Import(source)
		if err != nil {
			t.Fatalf("it loads, but is not imported: %v", err)
		}
		imported, err := elaborate.LoadText("fuzz.cl", written)
		if err != nil {
			t.Fatalf("what is imported does not load: %v", err)
		}
		for i, contract := range direct.Contracts {
			for k, clause := range contract.Clauses {
				if was, is := notation.String(clause.Formula), notation.String(imported.Contracts[i].Clauses[k].Formula); was != is {
					t.Fatalf("%s is imported as %s", was, is)
				}
			}
		}
	})
}

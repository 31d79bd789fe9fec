package rcl_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/format/rcl"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

func printed(module *spec.Module) (lines []string) {
	for _, law := range module.Laws {
		lines = append(lines, law.Name)
	}
	for _, clause := range module.Contracts[0].Clauses {
		lines = append(lines, notation.String(clause.Formula))
	}
	return lines
}

// Each contract means the same read directly as after an import.
func TestMeaning(t *testing.T) {
	for text, want := range map[string]string{
		"O(a) ^ F(b); P(c);":                        "O(a); F(b); P(c)",
		"_Obliged(a) AND _Prohibited(b) ˆ P(c);":    "O(a); F(b); P(c)",
		"O(a + b . c & d);":                         "O(((a + b) . c) & d)",
		"O(a & b & a);":                             "O(a & b)",
		"[1*](O(a)_/F(b)/_); O(c)_/false/_;":        "always O(a) else F(b); O(c)",
		"[(!a)* . b](O(1) ^ F(0));":                 "[(!a)* . b](O(any) and F(!any))",
		"O(a) - O(b); [a](O(b)) | F(c);":            "O(a + b); [a]O(b) or F(c)",
		"{i,j}O(a); {i}F(b); {k,i}P(a);":            "O(a(i, j)); F(b(i, j) | b(i, k)); P(a(k, i))",
		"{i,j}P(c); O(a); F(b);":                    "P(c(i, j)); O(a(i, j) & a(j, i)); F(b(i, j) | b(j, i))",
		"[a + b . c](O(x)); [a . b + c](O(x));":     "[a + b . c]O(x); [a . b + c]O(x)",
		"[!(a . b)](O(x)); [!(a*)](O(x));":          "[!a . !b]O(x); [(!a)*]O(x)",
		"[!(a + b)](O(x)); [!(a + b . c)](O(x));":   "[!(a + b)]O(x); [!a]O(x) or [!b . !c]O(x)",
		"[a](false); [a . b](O(c) ^ false); false;": "F(a); [a]F(b); F(any)",
		"{i}O(a);": "O(a(i, i))",
		"{next,pay}O(pay) /* names */ ^ {pay}P(U);":              "O(pay_(next_, pay)); P(U_(pay, next_))",
		"conflict{global{(a,b)};relativized{(a,c)};};{i,j}O(a);": "a(_, _) # b(_, _); a(?performer, _) # c(?performer, _); O(a(i, j))",
	} {
		source := syntax.NewSource("1 deal.rcl", text)
		direct, err := elaborate.Loader{Parse: rcl.Parse}.LoadSource(source)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got := strings.Join(printed(direct), "; "); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
		imported, err := rcl.Import(source)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if again, err := elaborate.LoadText("deal.cl", imported); err != nil || !slices.Equal(printed(again), printed(direct)) {
			t.Errorf("%s: the import reads back differently (%v):\n%s", text, err, imported)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "x.rcl:1:1: expected a clause",
		"O(a)":                     `x.rcl:1:5: expected ";", found the end of the file`,
		"O(a);\n{i,}F(b);":         `x.rcl:2:4: expected a party, found "}"`,
		"O(a) /* open":             "x.rcl:1:6: this comment has no closing */",
		"O(a$);":                   `x.rcl:1:4: "$" has no meaning in RCL`,
		"P(a)_/O(b)/_;":            `x.rcl:1:5: expected ";", found "_/"`,
		strings.Repeat("(", 10000): "nested more than",
	} {
		if _, err := rcl.Parse(syntax.NewSource("x.rcl", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %s", text, err, want)
		}
	}
}

package parse

import (
	"strings"
	"testing"

	"github.com/clprove/clprove/syntax"
)

// shape writes an expression with all its parentheses.
func shape(e *Expr) string {
	if len(e.Args) == 0 {
		return e.Span.Excerpt()
	}
	parts := []string{e.Text}
	if e.Kind == Cast {
		parts[0] = e.Type.Name
	}
	for _, arg := range e.Args {
		parts = append(parts, shape(arg))
	}
	return "(" + strings.TrimSpace(strings.Join(parts, " ")) + ")"
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"a ==> b ==> c || d":                       "(==> a (==> b (|| c d)))",
		"a <==> b ? c : d":                         "((<==> a b) c d)",
		"0 <= i < n == b":                          "(== (&& (<= 0 i) (< i n)) b)",
		"a - b - c << 1 & d":                       "(& (<< (- (- a b) c) 1) d)",
		"(a) - b":                                  "(- (a) b)",
		"(int) -b + (A) (c)":                       "(+ (int (- b)) (A (c)))",
		"s[0..i] == t":                             "(== (s 0 i) t)",
		"a // the rest\n @ && b":                   "(&& a b)",
		`a && \forall int i; 0 <= i; p; ensures q`: `(&& a (\forall (<= 0 i) p))`,
		`\exists int i; p; ensures q`:              `(\exists p)`,
	} {
		file, err := Source(syntax.NewSource("A.java", "class A { /*@ ensures "+text+"; @*/ void f() {} }"))
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := shape(file.Classes[0].Methods[0].Cases[0].Clauses[0].Exprs[0]); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestMistakesInJavaHaveTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"int x = 2147483648;":   "1:19: this number is too large for int",
		"char c = 'ab';":        "1:20: a char holds one character",
		`String s = "a;`:        "1:22: this literal has no closing",
		"/* open":               "1:11: this comment has no closing",
		`// \u000a int hidden;`: "1:11: a Unicode escape may end this comment early",
		"void f() { # }":        "1:22: '#' cannot stand here",
	} {
		if _, err := Source(syntax.NewSource("A.java", "class A { "+text+"\n}")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

// JML that cannot be read refuses its method, or its class if it may be about more.
func TestMistakesInJMLAreNeverSkipped(t *testing.T) {
	for text, ofClass := range map[string]bool{
		"/*@ ensrues x; @*/ void f() {}":                false,
		"void f() { /*@ x = 1; @*/ }":                   false,
		"void f() { /*@ loop_invariant x; @*/ x = 1; }": false,
		"/*@ invariant x >; @*/ void f() {}":            true,
		"/*@ ensures x; @*/ int x; void f() {}":         true,
		"void f() {} /*@ ensures x; @*/":                true,
	} {
		file, err := Source(syntax.NewSource("A.java", "class A { "+text+" }"))
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if c := file.Classes[0]; (c.Refusal != nil) != ofClass || (c.Methods[0].Refusal != nil) == ofClass {
			t.Errorf("%s: the class has %v, and the method %v", text, c.Refusal, c.Methods[0].Refusal)
		}
	}
}

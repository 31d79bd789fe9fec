package concrete_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/java"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

const program = `class A {
	byte n;
	/*@ nullable @*/ int[] a;
	static byte s;
	//@ ghost \seq q;
	//@ invariant n >= 0;

	//@ requires k != 9; ensures q.length != 3;
	void m(byte k) { if (k == 1) broken(); if (k == 2) while (true) {} }

	//@ ensures false;
	static void broken() {}

	//@ diverges true;
	static void waits() { while (true) {} }
}`

func TestOnlyACallThatCanBeMadeRefutes(t *testing.T) {
	module, err := java.Loader{}.Load(syntax.NewSource(filepath.Join(t.TempDir(), "A.java"), program))
	if err != nil {
		t.Fatal(err)
	}
	const (
		this  = `{"name": "this", "value": "1"}`
		three = `{"name": "A.q", "parts": [{"value": "5"}, {"value": "6"}, {"value": "7"}]}`
		plain = `{"class": "A", "entries": [` + three + `]}`
	)
	with := func(entry string) string { return `{"class": "A", "entries": [` + three + `, ` + entry + `]}` }
	for name, c := range map[string]struct{ method, inputs, objects, want string }{
		"a real one":             {"m", this, plain, "q.length != 3` is false"},
		"one that holds":         {"m", this, `{"class": "A"}`, "does not break"},
		"no receiver":            {"m", "", plain, "its inputs break"},
		"an unallocated one":     {"m", this, "", "not of its type"},
		"an allocation of one":   {"m", this + `, {"name": "allocated", "value": "5"}`, "", "not of its type"},
		"one of another class":   {"m", this, `{"class": "int[]"}`, "not of its type"},
		"an unknown class":       {"m", this, `{"class": "B"}`, "no object of the class"},
		"a wide argument":        {"m", this + `, {"name": "k", "value": "128"}`, plain, "not of its type"},
		"a wide static field":    {"m", this + `, {"name": "A.s", "value": "128"}`, plain, "not of its type"},
		"a wide field":           {"m", this, with(`{"name": "A.n", "value": "128"}`), "not of its type"},
		"a dangling field":       {"m", this, with(`{"name": "A.a", "value": "2"}`), "not of its type"},
		"a false invariant":      {"m", this, with(`{"name": "A.n", "value": "-1"}`), "its inputs break `invariant"},
		"a false precondition":   {"m", this + `, {"name": "k", "value": "9"}`, plain, "its inputs break `requires"},
		"a negative length":      {"m", this, plain + `, {"class": "int[]", "length": -1}`, "no object of the class"},
		"an element too many":    {"m", this, plain + `, {"class": "int[]", "entries": [{"name": "int_array", "args": ["0"], "value": "1"}]}`, "outside its length"},
		"a field of an array":    {"m", this, plain + `, {"class": "int[]", "entries": [{"name": "A.n", "value": "1"}]}`, "has no"},
		"the fault of a callee":  {"m", this + `, {"name": "k", "value": "1"}`, plain, "breaks its own contract"},
		"a loop that never ends": {"m", this + `, {"name": "k", "value": "2"}`, plain, "never ends"},
		"one that need not":      {"waits", "", "", "as it need not"},
	} {
		var run concrete.Run
		if err := json.Unmarshal(fmt.Appendf(nil, `{"procedure": "A.%s", "inputs": [%s], "objects": [%s]}`, c.method, c.inputs, c.objects), &run); err != nil {
			t.Fatal(err)
		}
		claim := module.Claims[slices.IndexFunc(module.Claims, func(c *spec.Claim) bool { return c.Name == run.Procedure })]
		story, err := concrete.Replay(t.Context(), module, claim, &run, nil)
		got, refutes := fmt.Sprint(err), strings.Contains(c.want, "is false") || c.want == "never ends"
		if story != nil {
			got = story.End
		}
		if refutes != (story != nil) || !strings.Contains(got, c.want) {
			t.Errorf("%s: %s", name, got)
		}
	}
}

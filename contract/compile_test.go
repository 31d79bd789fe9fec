package contract_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/notation"
)

const declarations = `
party ann, bob
sort Id
fact p
var n: Int
var known(i: Id): Bool
action a, b, c, d
action open(i: Id), close(i: Id), pay(x: Real), greet(who: Party)
conflict c # d
`

func compile(t *testing.T, clauses string) (*contract.Network, error) {
	t.Helper()
	module, err := elaborate.LoadText("t.cl", declarations+"contract k {\n"+clauses+"\n}")
	if err != nil {
		t.Fatal(err)
	}
	return contract.Compile(module, module.Contracts[0])
}

func TestRefusalsSayWhatToWrite(t *testing.T) {
	for formula, want := range map[string]string{
		"!O(a)":                                  "write P(a) for !F(a)",
		"always <a>true":                         "write P(a) to offer a step",
		"O(a) => O(b)":                           "stands where a condition must",
		"[(O(a))?]O(b)":                          "stands where a condition must",
		"O(a) until O(b)":                        "stands where a condition must",
		"O(a) <=> p":                             "uses a norm as a condition",
		"always p":                               "write `p => O(a)`",
		"[a]false":                               "F(a) to forbid a step",
		"mu Z. O(a) or [b]Z":                     "least fixpoint",
		"nu Z. O(a) and [b]Z":                    "write `always A`",
		"cl2007.O(a)":                            "for `standard` only",
		"F(a where (ok))":                        "test ok afterwards",
		"exists i: Id. O(open(i))":               "write O(a(?x))",
		"forall i: Id. O(open(i))":               "`i` is needed before a step has matched it",
		"forall i: Id. [(!open(i))*]F(close(i))": "`i` is needed before a step has matched it",
		"O(a) or [open(?i)]O(close(i))":          "put the step that starts them outside",
		"always F(c) or always [a](O(b) within 3 days)": "put the step that starts them outside",
	} {
		_, err := compile(t, "clause one: "+formula)
		if err == nil || !strings.HasPrefix(err.Error(), "t.cl:11:1: in clause `one`") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", formula, err, want)
		}
	}
}

func manyAlternatives() (text string) {
	for amount := range 30 {
		text += fmt.Sprintf(" or O(pay(%d))", amount+1)
	}
	return text
}

func TestNetworksStaySmall(t *testing.T) {
	for formula, want := range map[string]int{
		"always O(a)":                         2,
		"[(p? + a*)*]F(b)":                    2,
		"O(pay(0))" + manyAlternatives():      1,
		"O(a) within 40 steps":                40,
		"O(a.b + a.c + b)":                    4,
		"forall w: Party. O(greet(w))":        1,
		"[(open(?i) . close(i))*]F(a)":        3,
		"O(a) within 1 day or O(b) by 9000":   3,
		"always [open(?i)]always F(close(i))": 4,
	} {
		network, err := compile(t, "clause one: "+formula)
		if err != nil {
			t.Errorf("%s: %v", formula, err)
		} else if len(network.Nodes) != want {
			t.Errorf("%s has %d nodes, want %d", formula, len(network.Nodes), want)
		}
	}
}

func TestEventuallyIsReadAsADuty(t *testing.T) {
	network, err := compile(t, "clause one: eventually O(a)")
	if err != nil || network.Nodes[0].Met == nil || fmt.Sprint(network.Clauses[0].Notes) != "[`eventually O(a)` is read as `O(a) eventually`]" {
		t.Errorf("got %+v, %v", network, err)
	}
}

func TestWhichNormsAnOverrideSuspends(t *testing.T) {
	for _, c := range []struct{ loser, winner, when string }{
		{"F(a)", "P(a)", "true"},
		{"F(a)", "P(b)", ""},
		{"F(a & b)", "O(a)", ""},
		{"F(a)", "O(a & b)", "true"},
		{"F(a)", "O(a | b)", ""},
		{"F(a)", "O(a + b)", "true"},
		{"F(a & a)", "O(a)", ""},
		{"O(c)", "O(d)", "true"},
		{"P(c)", "P(d)", ""},
		{"O({})", "P(a)", "true"},
		{"F(a)", "P(a) or P(b)", ""},
		{"F(a) ends on b", "P(a)", "true"},
		{"O(a) within 3 days", "F(a)", ""},
		{"O(a) within 3 days", "always (p => F(a))", "true"},
		{"O(a) eventually", "F(a) for 3 days", ""},
		{"O(pay(?x) where (x > 5))", "F(pay(?y) where (y > 3))", "true"},
		{"O(pay(?x) where (x > 5))", "F(pay(?y) where (y > 5.5))", ""},
		{"O(pay(200))", "F(pay(?y) where (y > 100))", "true"},
		{"O(pay(20))", "F(pay(?y) where (y > 100))", ""},
		{"O(pay(n))", "F(pay(7))", "7 = n"},
		{"O(open(_))", `F(open("x"))`, ""},
		{`F(open("x"))`, `P(open("y"))`, ""},
		{"F(greet(?w))", "P(greet(ann))", "w = ann"},
		{"[open(?i)]O(close(i))", "[close(?j)]F(close(j))", "j = i"},
	} {
		network, err := compile(t, fmt.Sprintf("clause one: %s\nclause two overrides one: %s", c.loser, c.winner))
		if err != nil {
			t.Errorf("%v: %v", c, err)
			continue
		}
		when := ""
		for _, node := range network.Nodes {
			for _, override := range node.Overridden {
				when += notation.String(override.When)
			}
		}
		if when != c.when {
			t.Errorf("%s yields to %s when %q, want %q", c.loser, c.winner, when, c.when)
		}
	}
}

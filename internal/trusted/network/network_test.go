package network_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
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

func compile(t *testing.T, clauses string) (*network.Network, error) {
	t.Helper()
	module, err := elaborate.LoadText("t.cl", declarations+"contract k {\n"+clauses+"\n}")
	if err != nil {
		t.Fatal(err)
	}
	return network.Compile(module, module.Contracts[0])
}

func TestRefusalsSayWhatToWrite(t *testing.T) {
	for formula, want := range map[string]string{
		"!O(a)":                                  "write P(a) for !F(a)",
		"always <a>true":                         "write P(a) to offer a step",
		"O(a) => O(b)":                           "stands where a condition must",
		"[(O(a))?]O(b)":                          "stands where a condition must",
		"O(a) until O(b)":                        "stands where a condition must",
		"always p => F(a)":                       "add brackets, as in always (p => O(a))",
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
		"always (now > 2027-01-01 => O(a) within 3 days)":     "start the norm with [at …]",
		"always (now < 2027-01-01 => F(a) for 3 days)":        "leave out `for`",
		"F(a) unless now > 5 and now < 9":                     "true and then false again",
		"F(a where (now > old(now) + 5))":                     "keep the time that is meant",
		"O(a) within 3 days while (now < 9)":                  "only a step can change",
		"O(a) within 3 days separately or O(b) within 4 days": "cannot stand in an `or`",
		"[(!violated(one))*]F(a)":                             "write [violated(c)]A",
		"O(a) or [open(?i)]O(close(i))":                       "put the step that starts them outside",
		"always F(c) or always [a](O(b) within 3 days)":       "put the step that starts them outside",
	} {
		_, err := compile(t, "clause one: "+formula)
		if err == nil || !strings.HasPrefix(err.Error(), "t.cl:11:1: in clause `one`") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", formula, err, want)
		}
	}
}

func TestAnOverrideWithoutEffectIsNoted(t *testing.T) {
	const idle = "`overrides one` has no effect, since no norms of the two clauses clash"
	for ban, want := range map[string]string{
		"F(a)":                                 "",
		"(!done(b in last 7 days) => F(a))":    "",
		"F(c)":                                 idle,
		"F(a where (!p))":                      "",
		"F(a where (!done(b in last 7 days)))": "",
	} {
		net, err := compile(t, "clause one: always "+ban+"\nclause two overrides one: always [d]P(a) for 24 hours")
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(net.Clauses[1].Notes, "\n"); got != want {
			t.Errorf("%s: got %q, want %q", ban, got, want)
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
		net, err := compile(t, "clause one: "+formula)
		if err != nil {
			t.Errorf("%s: %v", formula, err)
		} else if len(net.Nodes) != want {
			t.Errorf("%s has %d nodes, want %d", formula, len(net.Nodes), want)
		}
	}
}

func TestEventuallyIsReadAsADuty(t *testing.T) {
	net, err := compile(t, "clause one: eventually O(a)")
	if err != nil || net.Nodes[0].Options[0].Duties == nil || fmt.Sprint(net.Clauses[0].Notes) != "[`eventually O(a)` is read as `O(a) eventually`]" {
		t.Errorf("got %+v, %v", net, err)
	}
}

func TestWhichNormsAnOverrideSuspends(t *testing.T) {
	for _, c := range []struct{ loser, winner, when string }{
		{"F(a)", "P(a)", "two"},
		{"F(a)", "P(b)", ""},
		{"F(a & b)", "O(a)", ""},
		{"F(a)", "O(a & b)", "two"},
		{"F(a)", "O(a | b)", ""},
		{"F(a)", "O(a + b)", "two"},
		{"F(a & a)", "O(a)", ""},
		{"O(c)", "O(d)", "two"},
		{"P(c)", "P(d)", ""},
		{"O({})", "P(a)", "two"},
		{"F(a)", "P(a) or P(b)", ""},
		{"F(a) ends on b", "P(a)", "two"},
		{"O(a) within 3 days", "F(a)", ""},
		{"O(a) within 3 days", "always (p => F(a))", "two"},
		{"O(a) eventually", "F(a) for 3 days", ""},
		{"O(pay(?x) where (x > 5))", "F(pay(?y) where (y > 3))", "two"},
		{"O(pay(?x) where (x > 5))", "F(pay(?y) where (y > 5.5))", ""},
		{"O(pay(200))", "F(pay(?y) where (y > 100))", "two"},
		{"O(pay(20))", "F(pay(?y) where (y > 100))", ""},
		{"O(pay(n))", "F(pay(7))", "two and n = 7"},
		{"O(open(_))", `F(open("x"))`, ""},
		{`F(open("x"))`, `P(open("y"))`, ""},
		{"[open(?i)]O(close(i))", "[close(?j)]F(close(j))", "two(i)"},
		{"F(pay(_))", "O(pay(_))", "two"},
		{"O(a) within 3 steps", "F(a) for 1 day", "!forall x: Int. !two(x)"},
	} {
		net, err := compile(t, fmt.Sprintf("clause one: %s\nclause two overrides one: %s", c.loser, c.winner))
		if err != nil {
			t.Errorf("%v: %v", c, err)
			continue
		}
		when := ""
		for _, node := range net.Nodes {
			if node.Clause.Name == "one" && node.Suspended != logic.Never {
				when = regexp.MustCompile(`'\d+`).ReplaceAllString(notation.String(node.Suspended), "")
			}
		}
		if when != c.when {
			t.Errorf("%s yields to %s when %q, want %q", c.loser, c.winner, when, c.when)
		}
	}
}

package clprove_test

import (
	"strings"
	"testing"

	"github.com/clprove/clprove"
)

func TestVacuity(t *testing.T) {
	for claim, why := range map[string]string{
		"theorem t: [a]O(b) and [a]F(b) => [a]O(a)":                       "[a]false follows",
		"theorem t: always [a]false => always [a][b]p":                    "always [a][b]false follows",
		"conflict a # b\ntheorem t: [a & b]p":                             "[a & b]false follows",
		"theorem t: O(a) and F(a) => p":                                   "hypothesis cannot hold",
		"theorem t: p, !p |- q":                                           "hypothesis cannot hold",
		"theorem t: p => !p => q":                                         "hypothesis cannot hold",
		"theorem t: O(a) and F(a) => false":                               "",
		"theorem t: [a]O(b) and [a]F(b) => [a]false":                      "",
		"theorem t: [a]O(b) => [a]P(b)":                                   "",
		"theorem t: p and always (p => next p) => always p":               "",
		"const x: Int\nassume x > 1\nassume x < 3\ntheorem t: next x = 2": "",
	} {
		dir := write(t, "t.cl", declarations+claim)
		for _, r := range append(check(t, dir, clprove.Options{Save: true}), replay(t, dir)...) {
			if r.Status != clprove.Holds || r.VacuityOpen || (r.Vacuous == "") != (why == "") || !strings.Contains(r.Vacuous, why) {
				t.Errorf("%s: %v %s, vacuous: %q, want %q", claim, r.Verdict, r.Reason, r.Vacuous, why)
			}
		}
	}
}

func TestDeclarationsThatAllowNoRunAreAMistake(t *testing.T) {
	for text, want := range map[string]string{
		"assume q\nassume !q\nassume p\ntheorem t: O(a) => P(a)":             "t.cl:2:1: no state",
		"const x: Int\nassume x > 1\nassume x < 0\ntheorem t: x = 5":         "t.cl:3:1: no state",
		"const x: Int\nassume x > x\nsatisfy t: p":                           "t.cl:2:1: no state",
		"var n: Int = 0 on a := n + 1\nassume n > 0\ntheorem t: n > 0":       "t.cl:2:1: no run can start",
		"var n: Int = 0 on any := n + 1\nassume n < 1\ntheorem t: [a]false":  "t.cl:2:1: no run can take a step",
		"system s { var x: Int = 0 initially x > 0 }\ntheorem t: s |= false": "`s` has no first state",
		"var n: Int = 0 on a := n + 1\nassume n < 1\ntheorem t: n < 1":       "",
	} {
		files, err := clprove.Load(write(t, "t.cl", text+"\n"+declarations))
		if err != nil {
			t.Fatal(err)
		}
		checked, err := clprove.Check(t.Context(), files, clprove.Options{Save: true})
		replayed := clprove.Replay(t.Context(), files, clprove.Options{})
		for _, err := range []error{err, clprove.Mistakes(replayed)} {
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", text, err, want)
			}
		}
		if decided := checked[0].Verdict != clprove.Unknown || replayed[0].Verdict != clprove.Unknown; decided != (want == "") {
			t.Errorf("%s: %v, and %v on replay", text, checked[0].Verdict, replayed[0].Verdict)
		}
	}
}

// TestVacuityByName expects each claim to hold, and to be vacuous just if its name says so.
func TestVacuityByName(t *testing.T) {
	for _, r := range check(t, "internal/engine/gate/testdata/vacuity.cl", clprove.Options{}) {
		if r.Status != clprove.Holds || r.VacuityOpen || (r.Vacuous != "") != strings.HasPrefix(r.Claim.Name, "vacuous") {
			t.Errorf("%s: %v %s, vacuous: %q, open: %t", r.Claim.Name, r.Verdict, r.Reason, r.Vacuous, r.VacuityOpen)
		}
	}
}

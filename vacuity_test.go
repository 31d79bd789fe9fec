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
		"assume q\nassume !q\ntheorem t: O(a) => P(a)":                    "assumptions",
		"const x: Int\nassume x > 1\nassume x < 0\ntheorem t: x = 5":      "assumptions",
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

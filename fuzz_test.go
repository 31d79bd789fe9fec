package clprove_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/ui/render"
)

// FuzzCheck runs whole files, with their scripts and taclets. No engine may fail, and the kernel may reject no proof.
func FuzzCheck(f *testing.F) {
	const names = "\naction a, b, pay(n: Int)\nfact p, q\nvar x: Int"
	for _, seed := range []string{
		"theorem t: O(a) and p => P(a) proof\nintro h\nsplit h as d, f\napply obliged_permitted\nclose\nqed",
		"theorem t: p and always (p => next p) => always p proof\nintro\ninvariant p\nall auto\nqed",
		"theorem t(α: Sequence): P(α) <=> !F(α) proof\ninduction α\nall { simp orelse auto }\nqed",
		"theorem t: [a](p and q) => [a]p proof\nintro\nmodal\nrepeat split\ncut q as k\ncase show { close }\nhide k\nclose\nqed",
		"theorem t: (forall y: Int. [pay(y)]p) => [pay(1)]p proof\nintro h\ninstantiate 1 at h\ncases q\nall try close\nqed",
		"taclet mine(A: Formula) { find A and A replacewith A }\ntheorem t: <a*>(p and p) => <a*>p proof\nrewrite mine\nunfold <a*>_\nsimp\nqed",
		"tactic both(r) := use r then auto\ntheorem l: p => p\ntheorem t: O(a . b) else P(b) => F(!a) or true proof both l qed",
		"model m { state s { p, x = 1 } s -> s: a & pay(2) }\ncontract k { clause c: always [a]O(b) within 2 steps }\nrefute r: m complies k\ntheorem t: m |= nu Z. <a>Z\nsatisfy s: k",
		"procedure f(v: array of Int, n: Int): Int requires n < v.length ensures result >= 0 {\nvar i := 0\nwhile i < n invariant i >= 0 decreases n - i { if v[i] > 0 { break }\ni := i + 1 }\nreturn i }\ntheorem t: correct(f)",
		"system s { automaton u { var n: Int = 0\non a when n < 2 { n := n + 1 }\non pay(?k) when k > 0 { n := 0 } } }\ntheorem t: s |= always u.n <= 2",
	} {
		if _, err := clprove.LoadText("fuzz.cl", seed+names); err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, `"`) {
			return // or it might import any file
		}
		file, err := clprove.LoadText("fuzz.cl", text+names)
		if err != nil {
			return
		}
		results, _ := clprove.Check(t.Context(), []*clprove.File{file}, clprove.Options{Timeout: time.Second, KeepProofs: true})
		for _, r := range results {
			if strings.Contains(r.Reason, "internal error") || strings.Contains(r.Reason, "kernel") && !strings.Contains(r.Reason, "Z3") {
				t.Fatal(r.Reason)
			}
			render.Style{}.Claim(io.Discard, r, render.Detail{Show: true, Trust: true})
		}
	})
}

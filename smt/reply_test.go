package smt

import (
	"bufio"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/notation"
)

func read(text string) (reply, error) {
	return readReply(bufio.NewReader(strings.NewReader(text + "\n")))
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"4": "4", "010": "10", "4.50": "9/2", "(- 4)": "-4", "(/ 1.0 3.0)": "1/3", "(- (/ 1.0 2.0))": "-1/2",
		"18446744073709551616": "18446744073709551616",
		"(/ 1 0)":              "", "1e9": "", "1.41?": "", "(root-obj (+ (^ x 2) (- 2)) 1)": "", "()": "", ".": "",
	} {
		r, err := read(text)
		got := ""
		if n := r.number(); n != nil {
			got = n.RatString()
		}
		if err != nil || got != want {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}

func TestMalformedReplies(t *testing.T) {
	for _, text := range []string{"", ")", "(a", `(error "a)`, strings.Repeat("(", 2*maxReplyDepth)} {
		if r, err := read(text); err == nil {
			t.Errorf("%.20s: got %v", text, r)
		}
	}
}

// FuzzReplies takes any output as the value of every term of a model. It must be refused or give values of the right sorts.
func FuzzReplies(f *testing.F) {
	for _, seed := range []string{"unsat", "(- (/ 1.0 2.0))", "true", "e3_1", "S!val!0", `(error "a ""b"" (")`, "99999999999", "((f1 2))"} {
		f.Add(seed)
	}
	parse := parser(f, declarations)
	var queries []*query
	for _, text := range []string{`price > 1`, `traffic > 1`, `busy`, `level = low`, `first = "x"`, `done(pay(3) & lower)`, `rate(2) > 1`} {
		q, err := encode([]State{{Formulas: parse(text)}}, wantModel, anyModel, nil, window{}, 0)
		if err != nil {
			f.Fatal(err)
		}
		queries = append(queries, q)
	}
	f.Fuzz(func(t *testing.T, output string) {
		r, err := read(output)
		if err != nil {
			return
		}
		if r.atom == "unsat" && !strings.Contains(strings.ReplaceAll(output, `"`, ""), "unsat") {
			t.Errorf("%q was read as unsat", output)
		}
		for _, q := range queries {
			values := valuation{}
			for _, term := range q.terms() {
				values[term] = r
			}
			solution, _ := decode(q, make([]State, 1), values)
			for _, state := range solution.States {
				for _, a := range append(state.Values, solution.Constants...) {
					if !a.Target.Sort().Accepts(a.Value.Sort()) {
						t.Errorf("%s = %s", notation.String(a.Target), notation.String(a.Value))
					}
				}
			}
		}
	})
}

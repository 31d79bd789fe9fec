package monitor_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// A payment is an occurrence of bill(id, amount).
type payment struct {
	second, amount int
	id             string
}

// The value of each term after each step is compared with one that is added up from the whole log.
func TestTermsOfHistory(t *testing.T) {
	const day = 86400
	windows := map[string]func(then, now int) bool{
		"":                 func(_, _ int) bool { return true },
		"in last 30 hours": func(then, now int) bool { return now <= then+30*3600 },
		"in last 2 days":   func(then, now int) bool { return now/day <= then/day+2 },
		"in this day":      func(then, now int) bool { return now/day == then/day },
		"in previous day":  func(then, now int) bool { return now/day == then/day+1 },
		"since b":          func(_, _ int) bool { return true },
	}
	folds := map[string]func([]int) int{"sum": func(all []int) (sum int) {
		for _, x := range all {
			sum += x
		}
		return sum
	}, "min": slices.Min[[]int], "max": slices.Max[[]int]}
	for window, holds := range windows {
		for name, fold := range folds {
			for _, condition := range []string{"", "where (y < z)"} {
				term := fmt.Sprintf("%s(y for bill(i, ?y) %s %s)", name, condition, window)
				r, random := start(t, "clause x: always [ask(?i, ?z)]O(pay("+term+"))"), rand.New(rand.NewPCG(1, 2))
				var log []payment
				for now := 0; r.Steps() < 80; now += 6 * 3600 * max(random.IntN(12)-7, 0) {
					p, bound := payment{now, random.IntN(9) - 2, string(rune('A' + random.IntN(2)))}, random.IntN(7)
					step := fmt.Sprintf("bill(%q, %d)", p.id, p.amount)
					if log = append(log, p); random.IntN(15) == 0 {
						if step += " & b"; window == "since b" {
							log = nil
						}
					}
					if err := r.play(fmt.Sprintf(`%d: %s & ask("A", %d)`, now, step, bound)); err != nil {
						t.Fatal(err)
					}
					var amounts []int
					for _, p := range log {
						if p.id == "A" && holds(p.second, now) && (condition == "" || p.amount < bound) {
							amounts = append(amounts, p.amount)
						}
					}
					want := "O(pay(0))"
					if amounts != nil {
						want = fmt.Sprintf("O(pay(%d))", fold(amounts))
					}
					if r.found = nil; r.story() != want {
						t.Fatalf("%s at step %d: got %s, want %s", term, r.Steps(), r.story(), want)
					}
				}
			}
		}
	}
}

func TestWhatHasLeftEveryWindowIsForgotten(t *testing.T) {
	r := start(t, "clause x: always F(bill(?i, ?z) where (max(y for bill(i, ?y) in last 10 seconds) + count(bill(i, ?y) where (y < z) in last 5 seconds) > 9))")
	for i := range 2000 {
		if err := r.play(fmt.Sprintf(`%d: bill("%d", %d)`, i, i/2, i%7)); err != nil {
			t.Fatal(err)
		}
		if _, held := r.Load(); held > 100 {
			t.Fatalf("%d things are held after step %d", held, i)
		}
	}
}

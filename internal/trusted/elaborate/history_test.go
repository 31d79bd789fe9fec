package elaborate_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
)

// A moment is a step of a log with payments of whole amounts, and perhaps a reset.
type moment struct {
	at       time.Time
	payments []int64
	reset    bool
}

// A ledger is a log up to some step, as a world. It reads history off the log, as the manual says.
type ledger struct {
	steps      []moment
	pay, reset *logic.Symbol
	wrong      *logic.Symbol // whose present value is one too high
}

func (l *ledger) Targets(s *logic.Symbol) []*logic.Expr    { return nil }
func (l *ledger) Domain(*logic.Sort) ([]*logic.Expr, bool) { return nil, false }

func (l *ledger) LastStep() (step model.Step) {
	last := l.steps[len(l.steps)-1]
	for _, x := range last.payments {
		step.Done = append(step.Done, logic.Ref(l.pay, logic.Integer(x)))
	}
	if last.reset {
		step.Done = append(step.Done, logic.Ref(l.reset))
	}
	return step
}

func (l *ledger) Value(target *logic.Expr, before bool) *logic.Expr {
	steps, s := l.steps, target.Symbol()
	if before {
		steps = steps[:len(steps)-1]
	}
	switch {
	case s == logic.Now:
		return logic.Integer(steps[len(steps)-1].at.Unix())
	case s.History.Variable != s:
		return logic.Integer(timeOf(s, steps))
	case s == l.wrong && !before:
		return logic.Integer(aggregate(s.History, steps) + 1)
	}
	return logic.Integer(aggregate(s.History, steps))
}

// timeOf returns when the latest payment was made, or the latest that found the window empty.
func timeOf(s *logic.Symbol, steps []moment) int64 {
	for i := len(steps) - 1; i > 0; i-- {
		if len(steps[i].payments) > 0 && (s.Name[0] == 'n' || aggregate(s.History, steps[:i]) == 0) {
			return steps[i].at.Unix()
		}
	}
	return 0
}

func aggregate(h *logic.History, steps []moment) (total int64) {
	now := steps[len(steps)-1].at
	var amounts []int64
	for _, step := range steps {
		months := (now.Year()-step.at.Year())*12 + int(now.Month()-step.at.Month())
		switch {
		case h.Window == logic.Since && step.reset:
			amounts = nil
		case h.Window == logic.InThis && months != 0, h.Window == logic.InPrevious && months != 1:
		case h.Window == logic.InLast && h.Period.Unit == logic.Days && now.Unix()/86400 > step.at.Unix()/86400+10:
		case h.Window == logic.InLast && h.Period.Unit == logic.Seconds && now.Sub(step.at) > 240*time.Hour:
		default:
			amounts = append(amounts, step.payments...)
		}
	}
	switch {
	case h.Aggregate == logic.Count || len(amounts) == 0:
		return int64(len(amounts))
	case h.Aggregate == logic.Min:
		return slices.Min(amounts)
	case h.Aggregate == logic.Max:
		return slices.Max(amounts)
	}
	for _, x := range amounts {
		total += x
	}
	return total
}

// The true values obey each law. Where a law says that it is complete, no other value does.
func TestLawsOfHistoryAgreeWithTheLog(t *testing.T) {
	text := "action pay(x: Int), reset\n"
	for i, window := range []string{"", "since reset", "in this month", "in previous month", "in last 10 days", "in last 240 hours"} {
		text += fmt.Sprintf("define d%d := count(pay(_) %[2]s) + sum(x for pay(?x) %[2]s) + min(x for pay(?x) %[2]s) + max(x for pay(?x) %[2]s)\n", i, window)
	}
	m := load(t, text)
	r := rand.New(rand.NewPCG(5, 6))
	l := &ledger{pay: m.Symbols[0].Symbol, reset: m.Symbols[1].Symbol, steps: []moment{{at: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)}}}
	reader := model.Reader{World: l}
	holds := func(formula *logic.Expr) bool {
		value, err := reader.Holds(t.Context(), formula)
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	incomplete := 0
	for range 100 {
		gap := []time.Duration{0, 12, 120, 240, 252, 1500}[r.IntN(6)] * time.Hour
		step := moment{at: l.steps[len(l.steps)-1].at.Add(gap), reset: r.IntN(5) == 0}
		for range []int{0, 0, 1, 1, 2, 4}[r.IntN(6)] {
			step.payments = append(step.payments, r.Int64N(11)-5)
		}
		l.steps = append(l.steps, step)
		for _, kept := range m.Kept {
			law := m.Laws[slices.IndexFunc(m.Laws, func(law logic.Law) bool { return law.Name == kept.Variable.Name })]
			if l.wrong = nil; !holds(law.Formula) {
				t.Fatalf("the law of %s is false after %v", law.Name, l.steps[max(len(l.steps)-4, 0):])
			}
			if !holds(law.Complete) {
				incomplete++
			} else if l.wrong = kept.Variable; kept.Variable.History.Variable == kept.Variable && holds(law.Formula) {
				t.Fatalf("the law of %s allows a wrong value after %v", law.Name, l.steps[max(len(l.steps)-4, 0):])
			}
		}
	}
	if incomplete > 100*len(m.Kept)/5 {
		t.Errorf("the laws are silent %d times", incomplete)
	}
}

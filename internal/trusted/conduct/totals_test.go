package conduct

import (
	"math/rand/v2"
	"testing"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

func TestRelatedTotalsHoldOnTheMonitor(t *testing.T) {
	text := `calendar { zone "Europe/Oslo" }
action pay(x: Real), back(x: Real), reset
var debt: Real = 100 on pay(?x) := debt - x on back(?x) := debt + x
var more: Real = 250 on pay(?y) := more - y on back(?y) := more + y
var doubled: Real = 250 on pay(?x) := doubled - 2 * x on back(?x) := doubled + x
var growing: Real = 250 on pay(?x) := growing - x on back(?x) := growing + growing / 10
contract k { clause c: always (debt + more + doubled + growing`
	for _, window := range []string{"", "in last 30 days", "in last 45 days", "in last 1 month", "in last 720 hours", "in last 5 business days",
		"in this day", "in this week", "in this month", "in this year", "in previous month", "since reset"} {
		text += " + count(pay(_) " + window + ") + sum(x for pay(?x) " + window + ") + max(x for pay(?x) " + window + ") + count(back(_) " + window + ")"
	}
	module, err := elaborate.LoadText("t.cl", text+" > 0 => F(reset)) }")
	if err != nil {
		t.Fatal(err)
	}
	n, err := network.Compile(module, module.Contracts[0])
	if err != nil {
		t.Fatal(err)
	}
	c := compare(Whole(n), Whole(n))
	steps, definitions := len(c.Step), len(c.Definitions)
	if c.relateTotals(); len(c.Step)-steps < 50 {
		t.Fatalf("only %d pairs are related", len(c.Step)-steps)
	}
	var actions []*logic.Symbol
	for _, s := range module.Symbols {
		if s.Kind == logic.ActionName && !s.Outcome {
			actions = append(actions, s.Symbol)
		}
	}
	for seed := range uint64(6) {
		random, now := rand.New(rand.NewPCG(seed, 0)), calendar.Date(2027, 12, 10)*calendar.Day
		state := func() trace.State {
			return trace.State{Values: []logic.Assignment{{Target: logic.Ref(logic.Now), Value: logic.Integer(now)}}}
		}
		f, err := trace.Follow(n, nil, state())
		broken, refunds := map[*logic.Symbol]bool{}, seed%2 == 1
		for i := 0; i < 40 && err == nil; i++ {
			next := state()
			if i%2 == 0 {
				now += random.Int64N(12 * calendar.Day)
				next = state()
				next.Tick = true
			} else if action := actions[random.IntN(len(actions))]; len(action.Params) == 0 {
				next.Done = []*logic.Expr{logic.Ref(action)}
			} else if next.Done = []*logic.Expr{logic.Ref(action, logic.Integer(random.Int64N(9))), logic.Ref(action, logic.Integer(10))}; refunds {
				next.Done[1] = logic.Ref(action, logic.Integer(-10))
			}
			if err = f.Take(next); err != nil {
				break
			}
			for _, d := range c.Definitions[definitions:] {
				inside := logic.Idle(network.Replace(d.Then, old(logic.Ref(d.Symbol)), logic.True))
				broken[d.Symbol] = broken[d.Symbol] || refunds && d.Then.Has(logic.ReadsStep) || f.End().Settle(t.Context(), inside) != logic.True
			}
			for _, relation := range c.Step[steps:] {
				given := network.Rewrite(relation, func(e *logic.Expr) *logic.Expr {
					if is, defined := broken[e.Symbol()]; defined {
						return logic.Truth(!is)
					}
					return nil
				})
				if f.End().Settle(t.Context(), given) != logic.True {
					t.Fatalf("seed %d, transition %d: %s is false", seed, i, notation.String(relation))
				}
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

package analysis

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/merge"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A oneAnswer gives the same answer to every question, and proves a problem that claims nothing.
type oneAnswer struct {
	search
	answer reach.Answer
}

func (s oneAnswer) Check(context.Context, *logic.Expr, ...*logic.Expr) reach.Answer { return s.answer }

func (s oneAnswer) CheckBriefly(context.Context, *logic.Expr, ...*logic.Expr) reach.Answer {
	return s.answer
}

func (s oneAnswer) CheckAll(_ context.Context, safe []*logic.Expr) (all []reach.Answer) {
	for range safe {
		all = append(all, s.answer)
	}
	return all
}

func (s oneAnswer) Prove(ctx context.Context, p *safety.Problem) (*reach.Proof, error) {
	empty := *p
	empty.Safe = []*logic.Expr{logic.True}
	s.search.CheckAll(ctx, empty.Safe)
	return s.search.Prove(ctx, &empty)
}

func TestNoComparisonBelievesItsSearch(t *testing.T) {
	module, err := elaborate.LoadText("t.cl", `action a, b, c
		contract k { clause x: always [a](O(b) within 2 steps else O(c))  clause y: always [c]F(b) }
		contract l { clause x: always [a]O(b) }
		contract reworded { clause x: always [a]O(b) within 1 step }
		model m { state s  state t  s -> t: a  t -> s: b }
		theorem false_one: k refines l
		theorem true_one: l refines k.x
		theorem false_two: m complies F(b) for 1 day // with no period, a walk would refute it before the search is asked
		theorem true_two: m complies l`)
	if err != nil {
		t.Fatal(err)
	}
	solver, honest := smt.New(smt.Config{}), newSearch
	defer solver.Close()
	defer func() { newSearch = honest }()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for lie, answer := range map[string]reach.Answer{
		"all holds":                {Holds: true},
		"one idle step breaks all": {Run: &reach.Run{States: make([]smt.StateValues, 2)}},
	} {
		newSearch = func(p *safety.Problem, laws []logic.Law, solver *smt.Session, candidates []*logic.Expr) search {
			return oneAnswer{honest(p, laws, solver, candidates), answer}
		}
		for _, claim := range module.Claims {
			if err := conduct.State(module, claim); err != nil {
				t.Fatal(err)
			}
			found, run := Settle(ctx, module, claim, solver)
			if found.Theorem != nil || answer.Holds && !strings.Contains(found.Reason.Error(), "the kernel rejected") {
				t.Errorf("%s: %s has the theorem %v, for the reason %v", lie, claim.Name, found.Theorem, found.Reason)
			}
			if run != nil {
				if sealed, _, _ := verdict.ByBreach(ctx, module, claim, run); sealed.Verdict() != verdict.Unknown {
					t.Errorf("%s: %s is %s", lie, claim.Name, sealed.Verdict())
				}
			}
		}
		for _, other := range []int{0, 2} {
			change, err := Diff(ctx, merge.Version{Module: module, Contract: module.Contracts[1]}, merge.Version{Module: module, Contract: module.Contracts[other]}, solver)
			if err != nil || change.Relation() != Undecided || change.Clauses[0].Relation() != Undecided {
				t.Errorf("%s: against %s, the verdict is %s (%v)", lie, change.New.Name, change.Relation(), err)
			}
		}
		n, err := network.Compile(module, module.Contracts[0])
		if err != nil {
			t.Fatal(err)
		}
		if remarks, _ := Lint(ctx, n, solver); remarks != nil {
			t.Errorf("%s: lint finds %v", lie, remarks)
		}
	}
}

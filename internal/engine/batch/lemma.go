package batch

import (
	"context"
	"fmt"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/sequent"
)

// An unsettledLemma is the error for a cited claim that has no theorem.
type unsettledLemma struct {
	name   string
	status verdict.Status
}

func (u *unsettledLemma) Error() string {
	return fmt.Sprintf("it cites %s, which is not proved", u.name)
}

// lemma returns the theorem of a claim that t cites, and settles it first if need be.
func (t *task) lemma(ctx context.Context, claim *spec.Claim) (*sequent.Theorem, error) {
	cited := t.tasks[claim]
	switch {
	case cited == nil || !aboutValidity(claim) || claim.Kind != spec.Theorem && claim.Kind != spec.Axiom:
		return nil, fmt.Errorf("it cites %s, which is not a theorem about all models", claim.Name)
	case claim.Kind == spec.Axiom:
		return sequent.Axiom(claim.Name, claim.Formula)
	case !t.await(cited):
		return nil, fmt.Errorf("it cites %s, whose proof needs this very theorem", claim.Name)
	}
	defer t.await(nil)
	cited.start()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-cited.done:
	}
	if cited.outcome.Theorem == nil {
		return nil, &unsettledLemma{claim.Name, cited.outcome.Sealed.Status()}
	}
	if cited.outcome.goal != nil && claim.ConflictFree == nil {
		return nil, fmt.Errorf("it cites %s, which is proved along runs and not as a formula", claim.Name)
	}
	return cited.outcome.Theorem, nil
}

// await records that t waits for another task, unless that would close a circle.
func (t *task) await(other *task) bool {
	t.waiting.Lock()
	defer t.waiting.Unlock()
	for link := other; link != nil; link = link.waitsFor {
		if link == t {
			return false
		}
	}
	t.waitsFor = other
	return true
}

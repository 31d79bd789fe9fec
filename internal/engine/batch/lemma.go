package batch

import (
	"context"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/syntax"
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

// A citations gives the claims of some theorems.
type citations map[*sequent.Theorem]*spec.Claim

// knowingLemmas returns a decider that knows the earlier lemmas that are proved and may help with the claim.
// A lemma may help if the claim leads to one of its functions, or if it has none.
func (t *task) knowingLemmas(ctx context.Context, decider *decide.Decider) (*decide.Decider, citations) {
	c := t.claim
	if c.Formula == nil || !c.Formula.Has(logic.Data) || c.Kind == spec.Axiom {
		return decider, nil
	}
	core, err := logic.Translate(c.Formula)
	if procedure := c.System != nil && c.System.Property == nil && c.Target == nil; err != nil || !procedure && !(core.Present() && core.Has(logic.Compound)) {
		return decider, nil
	}
	lemmas := earlierLemmas(t.unit.Module, c, map[*spec.Module]bool{})
	if lemmas == nil {
		return decider, nil
	}
	functions := func(e *logic.Expr) []*logic.Symbol {
		return slices.DeleteFunc(logic.Symbols(e), func(s *logic.Symbol) bool { return s.Definition == nil })
	}
	reached, cited := logic.Symbols(values.WithDefinitions(core)...), citations{}
	var theorems []*sequent.Theorem
	for _, lemma := range lemmas {
		if own := functions(lemma.Formula); len(own) > 0 && !slices.ContainsFunc(own, func(s *logic.Symbol) bool { return slices.Contains(reached, s) }) {
			continue
		}
		if theorem, err := t.lemma(ctx, lemma); err == nil {
			theorems, cited[theorem] = append(theorems, theorem), lemma
		}
	}
	if knowing, err := decider.Knowing(theorems); err == nil && theorems != nil {
		return knowing, cited
	}
	return decider, nil
}

// earlierLemmas lists those of a module's imports, and its own before a claim.
func earlierLemmas(m *spec.Module, before *spec.Claim, seen map[*spec.Module]bool) (lemmas []*spec.Claim) {
	if seen[m] {
		return nil
	}
	seen[m] = true
	for _, imported := range m.Imports {
		lemmas = append(lemmas, earlierLemmas(imported, before, seen)...)
	}
	for _, claim := range m.Claims {
		if claim == before {
			break
		} else if claim.Decl != nil && claim.Decl.Kind == syntax.Lemma && aboutValidity(claim) && claim.System == nil && claim.Problem == nil {
			lemmas = append(lemmas, claim)
		}
	}
	return lemmas
}

// cite has a proof from [task.knowingLemmas] cite them, and notes that in the evidence.
func (cited citations) cite(ctx context.Context, decider *decide.Decider, found decide.Outcome, evidence *prooffile.Evidence) decide.Outcome {
	if cited == nil || found.Theorem == nil {
		return found
	}
	for position, claim := range evidence.Cites {
		cited[found.Proof[position].Lemma] = claim
	}
	found, evidence.Cites = decider.Cited(ctx, found), map[int]*spec.Claim{}
	for position, step := range found.Proof {
		if step.Lemma != nil {
			evidence.Cites[position] = cited[step.Lemma]
		}
	}
	return found
}

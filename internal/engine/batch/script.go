package batch

import (
	"context"
	"strings"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/load"
	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/sequent"
)

func hasScript(claim *spec.Claim) bool { return claim.Decl != nil && claim.Decl.Proof != nil }

// scriptChecksum marks the text of a claim that has a script, whatever its layout.
func scriptChecksum(claim *spec.Claim) string {
	if !hasScript(claim) {
		return ""
	}
	return prooffile.Checksum(strings.Join(strings.Fields(claim.Span.Excerpt()), ""))
}

// runScript runs the claim's script, and notes in the evidence what its proof cites and what its steps met.
func (t *task) runScript(ctx context.Context, decider *decide.Decider, evidence *prooffile.Evidence) calculus.Result {
	library, err := t.unit.library()
	if err != nil {
		return calculus.Result{Judgement: calculus.Judgement{Outcome: decide.Outcome{Reason: err}}}
	}
	cited := map[*sequent.Theorem]*spec.Claim{}
	known := map[*spec.Claim]*sequent.Theorem{}
	lemma := func(ctx context.Context, claim *spec.Claim) (_ *sequent.Theorem, err error) {
		if known[claim] == nil {
			known[claim], err = t.lemma(ctx, claim)
			cited[known[claim]] = claim
		}
		return known[claim], err
	}
	result := library.Run(ctx, t.claim, calculus.Setting{Decider: decider, Lemma: lemma}, t.savedNotes().Trace)
	evidence.Script, evidence.Trace, evidence.Cites = scriptChecksum(t.claim), result.Trace, map[int]*spec.Claim{}
	for position, step := range result.Proof {
		if step.Lemma != nil {
			evidence.Cites[position] = cited[step.Lemma]
		}
	}
	return result
}

// A Workbench is what a proof by hand needs. It is for one goroutine, and must be closed.
type Workbench struct {
	Library *calculus.Library
	Setting calculus.Setting

	task   *task
	worker *worker
}

// NewWorkbench prepares for a proof of a claim, which need not be one of the
// file's own. What the proof cites is settled on first need, until ctx ends.
func NewWorkbench(ctx context.Context, file *load.File, claim *spec.Claim, options Options) (*Workbench, error) {
	if err := load.Prepare(file.Module, claim); err != nil {
		return nil, err
	}
	options.Save = false
	r := newRun(ctx, []*load.File{file}, options, (*task).check)
	t := r.tasks[claim]
	if t == nil {
		t = &task{run: r, unit: r.units[file.Module], claim: claim}
	}
	library, err := t.unit.library()
	if err != nil {
		return nil, err
	}
	w := r.workers.take()
	decider, err := w.deciderFor(t.unit)
	if mistake := t.unit.gate.Admit(ctx, claim, w.solver); mistake != nil {
		err = mistake
	}
	if err != nil {
		w.solver.Close()
		return nil, err
	}
	return &Workbench{library, calculus.Setting{Decider: decider, Lemma: t.lemma}, t, w}, nil
}

// Conclude returns the result that a theorem of the claim gives.
func (b *Workbench) Conclude(ctx context.Context, theorem *sequent.Theorem) Result {
	r := b.task.unknown("").Result
	if r.accept(theorem, nil, nil); r.holds() {
		r.Vacuous, r.VacuityOpen = b.task.unit.gate.Vacuous(ctx, b.Setting.Decider, r.Claim, 0)
	}
	return r
}

// Close ends the sessions with Z3.
func (b *Workbench) Close() {
	b.task.workers.put(b.worker)
	b.task.workers.close()
}

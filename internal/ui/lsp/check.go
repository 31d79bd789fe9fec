package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/base/memory"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/syntax"
)

const (
	// pause is how long typing must rest before work starts.
	pause = 60 * time.Millisecond
	// firstTry is the time that every subject gets before any gets more, so that a hard one hides no easy answer.
	firstTry = 400 * time.Millisecond
	// publishPeriod is the time between batches of verdicts while more are to come.
	publishPeriod = 150 * time.Millisecond
	// maxConflicts is how many conflicts of a contract are marked at once.
	maxConflicts = 10
)

var errNoAnswer = errors.New("out of time")

// check publishes the errors of a revision, or else its verdicts as they come in.
func (r *revision) check(publish func([]diagnostic, status)) {
	select {
	case <-r.ctx.Done():
		return
	case <-time.After(pause):
	}
	if fault := guarded(func() { r.load().settle(publish) }); fault != nil {
		publish([]diagnostic{{Severity: severityError, Source: "clprove", Message: fault.Error()}}, status{Text: "internal error", Settled: true})
	}
}

func (l *loaded) settle(publish func([]diagnostic, status)) {
	pending := slices.DeleteFunc(slices.Clone(l.subjects), func(s subject) bool { return l.known.recall(s) != nil })
	reused, said := len(l.subjects)-len(pending), ""
	report := func(settled bool) {
		list, text := l.diagnostics()
		if settled || text != said {
			publish(list, status{Text: text, Settled: settled, Reused: reused})
		}
		said = text
	}
	if len(pending) > 0 {
		l.known.trim(l.subjects)
		stop := every(publishPeriod, func() { report(false) })
		defer stop()
		timeout := cmp.Or(l.options.Timeout, clprove.DefaultTimeout)
		if firstTry < timeout {
			pending = l.try(pending, firstTry, false)
		}
		l.try(pending, timeout, true)
		stop()
	}
	report(true)
}

// every calls f periodically. Stopping waits for a call that is under way.
func every(period time.Duration, f func()) (stop func()) {
	done := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(period):
				f()
			}
		}
	})
	return sync.OnceFunc(func() { close(done); running.Wait() })
}

// try gives each subject some time. Unless this is the last try, it returns
// those without a full answer, the one that gave up soonest first.
func (l *loaded) try(subjects []subject, timeout time.Duration, last bool) (again []subject) {
	spent := map[fingerprint]time.Duration{}
	conclude := func(s subject, answered bool, elapsed time.Duration, tell func() *verdict) {
		if answered || last && l.ctx.Err() == nil {
			l.known.keep(s, tell())
		} else {
			again = append(again, s)
			spent[s.key] = elapsed
		}
	}
	only, options, byClaim := *l.file, l.options, map[*spec.Claim]subject{}
	only.Claims, options.Timeout = nil, timeout
	for _, s := range subjects {
		if s.claim != nil {
			only.Claims = append(only.Claims, s.claim)
			byClaim[s.claim] = s
		}
	}
	options.OnResult = func(r clprove.Result) {
		s := byClaim[r.Claim]
		cutShort := (r.VacuityOpen || r.Gap != nil) && (r.Elapsed >= timeout/2 || l.ctx.Err() != nil)
		conclude(s, r.Verdict != clprove.Unknown && !cutShort, r.Elapsed, func() *verdict { return verdictOnClaim(s, r) })
	}
	clprove.Check(l.ctx, []*clprove.File{&only}, options) // it saves nothing, and each mistake is in a result

	for _, s := range subjects {
		if s.contract == nil || l.ctx.Err() != nil {
			continue
		}
		report, err := clprove.Conflicts(l.ctx, l.module, s.contract, clprove.ConflictOptions{Options: options, Limit: maxConflicts})
		if err != nil { // the prover has a use for such a contract, so it is no mistake
			l.known.keep(s, &verdict{
				status: clprove.Holds, story: "not searched for conflicts:\n" + err.Error(),
				place: s.span.Location(),
			})
			continue
		}
		conclude(s, report.Undecided == nil, timeout, func() *verdict { return verdictOnContract(s, report, clprove.Traps(l.module, s.contract)) })
	}
	slices.SortStableFunc(again, func(a, b subject) int { return cmp.Compare(spent[a.key], spent[b.key]) })
	return again
}

func (l *loaded) limit(ctx context.Context, timeout time.Duration) (context.Context, func()) {
	ctx, release := memory.Guard(ctx)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errNoAnswer)
	return ctx, func() { cancel(); release() }
}

// diagnostics lists all that is known to be wrong, and sums it up in a line.
func (l *loaded) diagnostics() (list []diagnostic, summary string) {
	for _, e := range l.errors[:min(len(l.errors), syntax.MaxErrors)] {
		list = append(list, l.mistake(e, severityError))
	}
	for _, e := range l.module.Warnings {
		list = append(list, l.mistake(e, severityWarning))
	}
	if l.file == nil {
		return list, render.Count(len(l.errors), "error")
	}
	counts, working := map[clprove.Status]int{}, 0
	for _, s := range l.subjects {
		v := l.known.recall(s)
		if v == nil {
			working++
			continue
		}
		if v.label != "" {
			counts[v.status]++
		}
		for _, p := range v.problems {
			at := syntax.Span{Source: l.source, Start: s.span.Start + p.start, End: s.span.Start + p.end}
			list = append(list, l.mistake(&syntax.Error{Span: at, Message: p.message}, p.grade))
		}
	}
	summary = fmt.Sprint(counts[clprove.Holds], " ok")
	for i, n := range []int{counts[clprove.Fails], counts[clprove.Undecided], working} {
		if n > 0 {
			summary += fmt.Sprint(", ", n, [...]string{" failed", " undecided", " to go"}[i])
		}
	}
	return list, summary
}

// inlayHints puts each verdict at the end of its subject's first line.
func (l *loaded) inlayHints(_ context.Context, p params) []inlayHint {
	hints, from, to := []inlayHint{}, l.offset(p.Range.Start), l.offset(p.Range.End)
	for _, s := range l.subjects {
		end := lineOf(s.span).End
		if end < from || end > to {
			continue
		}
		label := "…"
		if v := l.known.recall(s); v != nil && v.label == "" {
			continue
		} else if v != nil {
			label = [...]string{clprove.Undecided: "? ", clprove.Holds: "✓ ", clprove.Fails: "✗ "}[v.status] + v.label
		}
		hints = append(hints, inlayHint{l.position(end), label, true})
	}
	return hints
}

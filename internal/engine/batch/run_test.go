package batch

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clprove/clprove/internal/engine/load"
	"github.com/clprove/clprove/internal/trusted/verdict"
)

func TestFaultyEngines(t *testing.T) { synctest.Test(t, faultyEngines) }

// faultyEngines stands in for engines that panic, that never notice their time is up, or that return the verdict on another claim.
func faultyEngines(t *testing.T) {
	file, err := load.Text("t.cl", "theorem hangs: true\ntheorem panics: true\ntheorem sound: true\ntheorem borrows: false")
	if err != nil {
		t.Fatal(err)
	}
	options := Options{Workers: 1, Timeout: 200 * time.Millisecond}
	results, _ := newRun(t.Context(), []*load.File{file}, options, func(job *task, ctx context.Context, w *worker) outcome {
		switch job.claim.Name {
		case "hangs":
			<-t.Context().Done()
		case "panics":
			panic("a fault")
		case "borrows":
			return job.tasks[file.Claims[2]].check(ctx, w)
		}
		return job.check(ctx, w)
	}).results()
	for i, want := range []string{"unknown out of time after 200ms", "unknown internal error", "proved", "unknown internal error"} {
		if got := results[i].Sealed.Verdict().String() + " " + results[i].Reason; !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", results[i].Claim.Name, got, want)
		}
	}
}

func TestZeroResultIsUndecided(t *testing.T) {
	if r := (Result{}); r.decided() || r.Sealed.Status() != verdict.Undecided {
		t.Errorf("got %v, %v", r.Sealed.Verdict(), r.Sealed.Status())
	}
}

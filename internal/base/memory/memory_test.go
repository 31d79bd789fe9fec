package memory

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"testing/synctest"
	"time"
)

func TestGuardStopsTheOldestWorkOnly(t *testing.T) { synctest.Test(t, guardStopsTheOldestWorkOnly) }

func guardStopsTheOldestWorkOnly(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer time.Sleep(2 * windDown) // for the watcher to see that it is stopped
	defer stop()
	watched := Watch(ctx, 64<<20, func(stopped bool) {
		if !stopped {
			t.Error("memory was not given back")
		}
	})
	greedy, release := Guard(watched)
	defer release()
	modest, release := Guard(watched)
	defer release()

	var held [][]byte
	for len(held) < 1000 && greedy.Err() == nil {
		held = append(held, make([]byte, 1<<20))
		time.Sleep(time.Millisecond)
	}
	runtime.KeepAlive(held)
	if !errors.Is(context.Cause(greedy), ErrExhausted) {
		t.Fatalf("the greedy work was not stopped: %v", context.Cause(greedy))
	}
	time.Sleep(2 * windDown)
	if modest.Err() != nil {
		t.Error("the modest work was stopped too")
	}
}

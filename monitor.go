package clprove

import (
	"context"

	"github.com/clprove/clprove/internal/engine/follow"
)

// A Watch says which run to follow through which contracts.
type Watch = follow.Watch

// A Run is a [Watch] that has been followed. It knows what is in force at its end.
type Run = follow.Run

// Monitor follows a run, and tells the watch's observer of each violation when it happens. If ctx ends it
// returns the run so far, with that error. If the watch keeps a State, close the run when its findings are safe.
func Monitor(ctx context.Context, w Watch) (*Run, error) { return follow.Follow(ctx, w) }

// Package timetest keeps the tests of time limits from depending on the speed of the machine.
package timetest

import (
	"testing"
	"time"
)

// attempts ends at 16 times the first limit, which is ample for a busy machine.
const attempts = 3

// Enough is for a test in which some work must end within a time limit while
// other work runs past it. It fails only if try fails with longer limits too.
func Enough(t *testing.T, limit time.Duration, try func(limit time.Duration) error) {
	t.Helper()
	for range attempts {
		err := try(limit)
		if err == nil {
			return
		}
		t.Logf("with a limit of %v: %v", limit, err)
		limit *= 4
	}
	t.Fail()
}

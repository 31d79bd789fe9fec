// Package smttest has a stand-in for a Z3 that fails, for tests on Linux.
package smttest

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

//go:embed faulty-z3.sh
var script string

const pollPeriod = 2 * time.Millisecond

// A Z3 is a program that fails every query in one way.
type Z3 struct {
	Program string
	pids    string
}

// Faulty writes a program with one of the faults that faulty-z3.sh lists.
func Faulty(t *testing.T, fault string) Z3 {
	folder := t.TempDir()
	z := Z3{filepath.Join(folder, "z3"), filepath.Join(folder, "pids")}
	text := strings.NewReplacer("$FAULT", fault, "$PIDS", z.pids).Replace(script)
	if err := os.WriteFile(z.Program, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return z
}

// Started reports whether the program has been run.
func (z Z3) Started() bool { return exists(z.pids) }

// AwaitHang waits until a program with the fault "hang" is in a query.
func (z Z3) AwaitHang(t *testing.T) {
	t.Helper()
	await(t, "Z3 got no query", func() bool { return exists(z.pids + ".waiting") })
}

// UntilHang returns a context whose time is up once a program that hangs is in a query.
func (z Z3) UntilHang(t *testing.T) context.Context {
	ctx, cancel := context.WithCancelCause(t.Context())
	go func() {
		defer cancel(context.DeadlineExceeded)
		for ctx.Err() == nil && !exists(z.pids+".waiting") {
			time.Sleep(pollPeriod)
		}
	}()
	return ctx
}

// WantAllEnded fails the test if the program was never run, or any process of it still runs.
func (z Z3) WantAllEnded(t *testing.T) {
	t.Helper()
	pids, err := os.ReadFile(z.pids)
	if err != nil {
		t.Fatal(err)
	}
	for pid := range strings.FieldsSeq(string(pids)) {
		await(t, "process "+pid+" was left behind", func() bool {
			status, err := os.ReadFile("/proc/" + pid + "/status")
			return err != nil || strings.Contains(string(status), "zombie")
		})
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func await(t *testing.T, failure string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(pollPeriod) {
		if time.Now().After(deadline) {
			t.Fatal(failure)
		}
	}
}

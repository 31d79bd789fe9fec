package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/testing/timetest"
)

// hardFile writes an easy claim, one that no search by resolution will finish, and another easy one.
func hardFile(t *testing.T) string {
	const holes = 24
	var facts, clauses []string
	for pigeon := range holes + 1 {
		var places []string
		for hole := range holes {
			places = append(places, fmt.Sprintf("p%d_%d", pigeon, hole))
			for other := range pigeon {
				clauses = append(clauses, fmt.Sprintf("!(p%d_%d and p%d_%d)", pigeon, hole, other, hole))
			}
		}
		facts, clauses = append(facts, places...), append(clauses, "("+strings.Join(places, " or ")+")")
	}
	path := filepath.Join(t.TempDir(), "hard.cl")
	text := fmt.Sprintf("action a\nfact %s\ntheorem first: O(a) => P(a)\ntheorem hard: %s => false\ntheorem last: F(a) => !P(a)\n",
		strings.Join(facts, ", "), strings.Join(clauses, " and "))
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// mismatch says how the exit status or the output of a finished command is not as wanted.
func mismatch(cmd *exec.Cmd, output string, status exitStatus, parts ...string) error {
	if got := cmd.ProcessState.ExitCode(); got != int(status) {
		return fmt.Errorf("%v: exit status %d, want %d\n%s", cmd.Args, got, status, output)
	}
	for _, part := range parts {
		if !strings.Contains(output, part) {
			return fmt.Errorf("%v: no %q in\n%s", cmd.Args, part, output)
		}
	}
	return nil
}

func try(t *testing.T, status exitStatus, args []string, parts ...string) error {
	cmd := exec.CommandContext(t.Context(), "clprove", args...)
	output, _ := cmd.CombinedOutput()
	return mismatch(cmd, string(output), status, parts...)
}

func expect(t *testing.T, status exitStatus, args []string, parts ...string) {
	t.Helper()
	if err := try(t, status, args, parts...); err != nil {
		t.Error(err)
	}
}

func TestTimeoutLeavesTheRestSettled(t *testing.T) {
	t.Parallel()
	var path string
	timetest.Enough(t, 1200*time.Millisecond, func(limit time.Duration) error {
		path = hardFile(t)
		return try(t, exitUndecided, []string{"check", path, "--save", "--timeout", limit.String()},
			"first: proved", "out of time after "+limit.String(), "last: proved", "working for 1s: 1 of 3 claims done")
	})
	expect(t, exitFalse, []string{"replay", path}, "2 ok, 1 failed")
}

// The goal is true, and beyond Z3. All that can be said is how far there is no countermodel.
func TestTheFallbackHasAShareOfTheTime(t *testing.T) {
	t.Parallel()
	numbers := filepath.Join(folderOf(t, map[string]string{"numbers.cl": "var x, y, z: Int"}), "numbers.cl")
	const goal = "x > 0 and y > 0 => x*x*x + y*y*y != z*z*z"
	timetest.Enough(t, 2*time.Second, func(limit time.Duration) error {
		return try(t, exitUndecided, []string{"prove", "--with", numbers, goal, "--timeout", limit.String()},
			"unknown\n", "there is no countermodel with 1 state and whole numbers from -")
	})
}

func TestInterruptReportsAndSavesWhatWasSettled(t *testing.T) {
	t.Parallel()
	path := hardFile(t)
	cmd := exec.CommandContext(t.Context(), "clprove", "check", path, "--save", "--jobs", "1")
	pipe, _ := cmd.StdoutPipe()
	progress, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stdout := bufio.NewReader(pipe)
	first, _ := stdout.ReadString('\n')
	bufio.NewReader(progress).ReadString('\n') // by then the hard claim is under way
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(stdout)
	cmd.Wait()
	err := mismatch(cmd, first+string(rest), exitUndecided, "first: proved", "interrupted", "1 ok, 1 undecided, 1 not tried")
	if err != nil {
		t.Error(err)
	}
	expect(t, exitFalse, []string{"replay", path}, "first: proved", "1 ok, 2 failed")
}

func TestMemoryLimitGivesUnknown(t *testing.T) {
	t.Parallel()
	expect(t, exitUndecided, []string{"check", hardFile(t), "--memory", "64", "--jobs", "1"}, "out of memory", "2 ok, 1 undecided")
}

func TestWorkIsSavedBeforeAKillAndDespiteAClosedPipe(t *testing.T) {
	t.Parallel()
	path := hardFile(t)
	cmd := exec.CommandContext(t.Context(), "clprove", "check", path, "--save", "--jobs", "1")
	pipe, _ := cmd.StdoutPipe()
	pipe.Close()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if _, err := os.Stat(path + "proof"); err == nil {
			break
		}
	}
	cmd.Process.Kill()
	cmd.Wait()
	expect(t, exitFalse, []string{"replay", path}, "first: proved")
}

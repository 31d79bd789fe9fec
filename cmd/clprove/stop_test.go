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

	"github.com/alecthomas/kong"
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

func wantOutput(t *testing.T, cmd *exec.Cmd, output string, status exitStatus, parts ...string) {
	t.Helper()
	if got := cmd.ProcessState.ExitCode(); got != int(status) {
		t.Errorf("%v: exit status %d, want %d", cmd.Args, got, status)
	}
	for _, part := range parts {
		if !strings.Contains(output, part) {
			t.Errorf("%v: no %q in\n%s", cmd.Args, part, output)
		}
	}
}

func expect(t *testing.T, status exitStatus, args []string, parts ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "clprove", args...)
	output, _ := cmd.CombinedOutput()
	wantOutput(t, cmd, string(output), status, parts...)
}

func TestTimeoutLeavesTheRestSettled(t *testing.T) {
	t.Parallel()
	path := hardFile(t)
	expect(t, exitUndecided, []string{"check", path, "--save", "--timeout", "1200ms"},
		"first: proved", "out of time after 1.2s", "last: proved", "working for 1s: 1 of 3 claims done")
	expect(t, exitFalse, []string{"replay", path}, "2 ok, 1 failed")
}

func TestInterruptReportsAndSavesWhatWasSettled(t *testing.T) {
	t.Parallel()
	path := hardFile(t)
	cmd := exec.CommandContext(t.Context(), "clprove", "check", path, "--save", "--jobs", "1")
	pipe, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stdout := bufio.NewReader(pipe)
	first, _ := stdout.ReadString('\n')
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(stdout)
	cmd.Wait()
	wantOutput(t, cmd, first+string(rest), exitUndecided, "first: proved", "interrupted", "1 ok, 1 undecided, 1 not tried")
	expect(t, exitFalse, []string{"replay", path}, "first: proved", "1 ok, 2 failed")
}

func TestMemoryLimitGivesUnknown(t *testing.T) {
	t.Parallel()
	expect(t, exitUndecided, []string{"check", hardFile(t), "--memory", "64", "--jobs", "1"}, "out of memory", "2 ok, 1 undecided")
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, command := range kong.Must(&commandLine{}).Model.Leaves(false) {
		if !strings.Contains(command.Detail, "clprove "+command.Name) {
			t.Errorf("the help of %s has no example", command.Name)
		}
	}
}

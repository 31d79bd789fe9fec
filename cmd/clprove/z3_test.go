//go:build linux

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/testing/smttest"
	"github.com/clprove/clprove/internal/testing/timetest"
)

// clproveWith returns a command that uses the given Z3, and the buffer for all that it prints.
func clproveWith(z3 string, args ...string) (*exec.Cmd, *strings.Builder) {
	command, output := exec.Command("clprove", args...), new(strings.Builder)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), "CLPROVE_Z3="+z3), output, output
	return command, output
}

func TestAFailingZ3LeavesClaimsUndecided(t *testing.T) {
	file := filepath.Join(t.TempDir(), "guard.cl")
	if err := os.WriteFile(file, []byte("var x: Int\ntheorem guard: x > 5 => x > 3\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command("clprove", "check", "--save", file).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for fault, advice := range map[string]string{
		"missing":            "install it",
		"crash":              "reinstall Z3",
		"error-before-unsat": "reinstall Z3",
		"unknown":            "try a newer Z3",
		"hang":               "--timeout",
	} {
		for _, verb := range []string{"check", "replay"} {
			t.Run(fault+" "+verb, func(t *testing.T) {
				timetest.Enough(t, 500*time.Millisecond, func(limit time.Duration) error {
					z3, args := smttest.Faulty(t, fault), []string{verb, file}
					switch fault {
					case "missing":
						z3.Program += "-not-there"
					case "hang":
						args = append(args, "--timeout", limit.String())
					}
					command, output := clproveWith(z3.Program, args...)
					err := command.Run()
					if fault != "missing" {
						if !z3.Started() {
							return errors.New("the faulty Z3 was not run")
						}
						z3.WantAllEnded(t)
					}
					if strings.Contains(output.String(), "proved") {
						t.Errorf("%v\n%s", err, output)
					}
					return mismatch(command, output.String(), exitUndecided, advice)
				})
			})
		}
	}
}

func TestNoZ3OutlivesASignal(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			z3 := smttest.Faulty(t, "hang")
			command, output := clproveWith(z3.Program, "prove", "x > 5 => x > 3")
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
			z3.AwaitHang(t)
			command.Process.Signal(signal)
			if err := command.Wait(); err == nil || strings.Contains(output.String(), "proved") {
				t.Errorf("%v\n%s", err, output)
			}
			z3.WantAllEnded(t)
		})
	}
}

func TestAGoalWithoutDataStartsNoZ3(t *testing.T) {
	z3 := smttest.Faulty(t, "crash")
	for _, goal := range []string{"O(a) => P(a)", "P(a) => O(a)"} {
		command, output := clproveWith(z3.Program, "prove", goal)
		if command.Run(); command.ProcessState.ExitCode() > int(exitFalse) || z3.Started() {
			t.Errorf("%s: Z3 started: %v\n%s", goal, z3.Started(), output)
		}
	}
}

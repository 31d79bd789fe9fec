//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func TestColourOnlyWhereItIsWanted(t *testing.T) {
	for setting, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		cmd := exec.CommandContext(t.Context(), "clprove", "prove", "true")
		cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR=", setting)
		screen, err := pty.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		output, _ := io.ReadAll(screen) // it ends with an error when the program does
		cmd.Wait()
		screen.Close()
		if err := mismatch(cmd, string(output), exitHolds, "proved"); err != nil {
			t.Error(err)
		}
		if strings.Contains(string(output), "\x1b[") != want {
			t.Errorf("with %s it prints %q", setting, output)
		}
	}
}

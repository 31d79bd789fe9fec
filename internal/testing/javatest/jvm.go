// Package javatest has what tests need to compare clprove with a real JVM: random programs, mutants, and the JDK's commands.
package javatest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Write puts files, by their relative paths, in a folder.
func Write(t *testing.T, folder string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// Run compiles all the Java files beneath a folder, and returns what a main class prints.
// It skips the test if there is no JDK, which `make test` installs.
func Run(t *testing.T, folder, main string, jars ...string) string {
	t.Helper()
	if _, err := exec.LookPath("javac"); err != nil {
		t.Skip("there is no javac")
	}
	classes := t.TempDir()
	path := strings.Join(append(jars, classes), string(os.PathListSeparator))
	args := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-nowarn", "-encoding", "UTF-8", "-cp", path, "-d", classes}
	err := filepath.WalkDir(folder, func(file string, _ os.DirEntry, err error) error {
		if filepath.Ext(file) == ".java" {
			args = append(args, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if out, err := exec.CommandContext(t.Context(), "javac", args...).CombinedOutput(); err != nil {
		t.Fatalf("javac: %v\n%s", err, out)
	}
	out, err := exec.CommandContext(t.Context(), "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m", "-cp", path, main).Output()
	if failed, ok := err.(*exec.ExitError); ok {
		t.Fatalf("java: %v\n%s%s", err, out, failed.Stderr)
	} else if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

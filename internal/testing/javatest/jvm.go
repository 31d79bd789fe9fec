// Package javatest has what tests need to compare clprove with a real JVM: random programs, mutants, and the JDK's commands.
package javatest

import (
	"cmp"
	_ "embed"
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

func command(t *testing.T, folder, name string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("javac"); err != nil {
		t.Skip("there is no JDK; `make test` installs one")
	}
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stderr = folder, &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", name, err, out, &complaints)
	}
	return string(out)
}

// quickStart has a JVM spend little on compiling and collecting.
var quickStart = []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m"}

// Run compiles files in a folder, and returns what the class Main prints.
func Run(t *testing.T, folder string, files []string) string {
	t.Helper()
	command(t, folder, "javac", append([]string{"-J" + quickStart[0], "-nowarn", "-d", "."}, files...)...)
	return command(t, folder, "java", append(quickStart, "-cp", ".", "Main")...)
}

//go:embed Harness.java
var harness string

// RunTests has each program, by its folder, run some of the tests in the folder "tests".
// Each outcome is "passes", "skipped", "fails", or "exhausts" for time or stack. A program that does not compile has only "invalid".
func RunTests(t *testing.T, folder string, jobs map[string][]string) map[string][]string {
	t.Helper()
	var jars, lines []string
	for _, name := range []string{"junit-jupiter-api", "junit-platform-commons", "opentest4j", "apiguardian-api"} {
		jars = append(jars, filepath.Join(cmp.Or(os.Getenv("JUNIT_JARS"), "/usr/share/java"), name+".jar"))
		if _, err := os.Stat(jars[len(jars)-1]); err != nil {
			t.Skip("there is no JUnit 5; `make test` installs it: ", err)
		}
	}
	for program, tests := range jobs {
		lines = append(lines, program+" "+strings.Join(tests, " "))
	}
	Write(t, folder, map[string]string{"Harness.java": harness, "jobs": strings.Join(lines, "\n")})
	outcomes := map[string][]string{}
	for line := range strings.Lines(command(t, folder, "java", append(quickStart, "-cp", strings.Join(jars, string(os.PathListSeparator)), "Harness.java")...)) {
		words := strings.Fields(line)
		outcomes[words[0]] = words[1:]
	}
	return outcomes
}

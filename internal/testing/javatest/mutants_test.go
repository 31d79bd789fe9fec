package javatest_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/testing/javatest"
)

var mostMutants = flag.Int("mutants", 5, "how many mutants of each example to check")

// A mutant is a folder with a changed example, and the result for the method that is changed.
type mutant struct {
	folder, method string
	result         clprove.Result
}

// mutate checks some mutants of an example, each in a folder of its own with the files beside it.
func mutate(t *testing.T, root, path string, all []mutant) []mutant {
	files := map[string]string{}
	beside, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*.java"))
	for _, other := range beside {
		text, err := os.ReadFile(other)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(other)] = string(text)
	}
	mutants := javatest.Mutants(files[filepath.Base(path)])
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(mutants))[:min(len(mutants), *mostMutants)] {
		file, err := clprove.LoadText(path, mutants[i].Text)
		if err != nil {
			continue
		}
		before := slices.DeleteFunc(file.Claims, func(c *clprove.Claim) bool { return c.Span.Start > mutants[i].Offset })
		if len(before) == 0 {
			continue
		}
		file.Claims, files[filepath.Base(path)] = before[len(before)-1:], mutants[i].Text
		m := mutant{fmt.Sprint("M", len(all)), path + " " + file.Claims[0].Name, check(t, file)[0]}
		javatest.Write(t, filepath.Join(root, m.folder), files)
		all = append(all, m)
	}
	return all
}

// The JVM computes the contract of each mutant on its own input or, if it has none, on those of all other mutants of its method.
// Such an input may exhaust the JVM on a correct program too, so that counts only for its own mutant.
func TestMutantsThatTheJVMShowsWrongAreRefuted(t *testing.T) {
	t.Parallel()
	root, inputs := t.TempDir(), map[string][]string{}
	paths, err := clprove.Find("../../../examples/java")
	if err != nil {
		t.Fatal(err)
	}
	var all []mutant
	for _, path := range paths {
		if strings.HasSuffix(path, ".java") {
			all = mutate(t, root, path, all)
		}
	}
	for _, m := range all {
		if m.result.Run != nil {
			addTest(t, root, m.folder, m.result)
			inputs[m.method] = append(inputs[m.method], m.folder)
		}
	}
	jobs := map[string][]string{}
	for _, m := range all {
		if jobs[m.folder] = inputs[m.method]; m.result.Run != nil {
			jobs[m.folder] = []string{m.folder}
		}
	}
	outcomes, wrong, refuted, unproved, withInput := javatest.RunTests(t, root, jobs), 0, 0, 0, 0
	for _, m := range all {
		proved, has, text := m.result.Status == clprove.Holds, m.result.Run != nil, m.result.File.Module.Source.Text
		switch outcome := outcomes[m.folder]; {
		case slices.Contains(outcome, "invalid"):
			continue
		case has && outcome[0] == "passes":
			t.Errorf("%s: the JVM passes %s, though %s\n%s", m.method, m.result.Run.Call, m.result.Run.End, text)
		case proved && slices.Contains(outcome, "fails"):
			t.Errorf("%s is proved, but fails on the JVM:\n%s", m.method, text)
		case has && outcome[0] != "skipped":
			wrong, refuted = wrong+1, refuted+1
		case slices.Contains(outcome, "fails"):
			wrong++
		}
		if !proved {
			unproved++
		}
		if has {
			withInput++
		}
	}
	t.Logf("of %d mutants, %d are not proved and %d have an input; the JVM shows %d to be wrong, and %d of those have one", len(all), unproved, withInput, wrong, refuted)
	if wrong < 10 || refuted*100 < wrong*80 {
		t.Error("that is too few")
	}
}

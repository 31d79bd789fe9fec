package javatest_test

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/testing/javatest"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/java"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

var (
	seeds     = flag.Uint64("seeds", 40, "how many random programs to run")
	firstSeed = flag.Uint64("first", 0, "the seed of the first")
)

var arguments = [][2]string{{"0", "0"}, {"5", "-3"}, {"-2147483648", "9223372036854775807"}, {"123456789", "-98765432101234"}}

func TestRandomProgramsRunAsOnTheJVM(t *testing.T) {
	folder, files, main := t.TempDir(), map[string]string{}, ""
	class := func(seed uint64) string { return fmt.Sprint("P", seed) }
	path := func(seed uint64) string { return filepath.Join(class(seed), class(seed)+".java") }
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		files[path(seed)] = javatest.Program(class(seed), seed)
		for _, args := range arguments {
			main += fmt.Sprintf("System.out.println(%s.run(%s, %sL));\n", class(seed), args[0], args[1])
		}
	}
	files["Main.java"] = "class Main { public static void main(String[] args) {\n" + main + "} }"
	javatest.Write(t, folder, files)
	results := strings.Fields(javatest.Run(t, folder, slices.Collect(maps.Keys(files))))
	if distinct := slices.Compact(slices.Sorted(slices.Values(results))); len(distinct) < len(results)*3/4 {
		t.Errorf("only %d of %d results differ", len(distinct), len(results))
	}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed, results = seed+1, results[len(arguments):] {
		text := files[path(seed)]
		module, err := java.Loader{Integers: java.Wrap}.Load(syntax.NewSource(filepath.Join(folder, path(seed)), text))
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		claim := module.Claims[slices.IndexFunc(module.Claims, func(c *spec.Claim) bool { return strings.HasSuffix(c.Name, ".run") })]
		if claim.System == nil {
			t.Fatalf("seed %d: %s\n%s", seed, claim.Refusal, text)
		}
		for i, args := range arguments {
			run := &concrete.Run{Procedure: claim.Name, Inputs: []concrete.Entry{{Name: "i", Value: args[0]}, {Name: "l", Value: args[1]}}}
			story, err := concrete.Replay(t.Context(), module, claim, run, nil)
			if err != nil || !slices.Contains(story.Notes, "it returns "+results[i]) {
				t.Fatalf("seed %d: the JVM gives %s for %v, and the interpreter %+v, %v\n%s", seed, results[i], args, story, err, text)
			}
		}
	}
}

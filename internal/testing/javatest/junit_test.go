package javatest_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/format/junit"
	"github.com/clprove/clprove/internal/testing/javatest"
)

func check(t *testing.T, file *clprove.File) []clprove.Result {
	results, err := clprove.Check(t.Context(), []*clprove.File{file}, clprove.Options{Timeout: 20 * time.Second})
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// addTest writes the test of a refuted claim, under a name of its own.
func addTest(t *testing.T, folder, name string, r clprove.Result) {
	for file, text := range junit.Files([]junit.Failure{{Claim: r.Claim, Story: r.Run}}) {
		if class := strings.TrimSuffix(file, ".java"); strings.HasSuffix(class, "Test") {
			file, text = name+".java", strings.Replace(text, "class "+class, "class "+name, 1)
		}
		javatest.Write(t, filepath.Join(folder, "tests"), map[string]string{file: text})
	}
}

var repairs = strings.NewReplacer(
	"if (amount != 4711) ", "",
	"b[0] = a[1]; b[1] = a[0];", "int t = a[0]; b[0] = a[1]; b[1] = t;",
	"for (int i = 0; i + 1 <", "for (byte pass : a) for (int i = 0; i + 1 <",
	"int i = 1;", "int i = 0;",
	"next.balance", "balance",
	"grid[0][0]", "false",
	"n / among", "n",
	"(Faults) o", "new Faults(0)",
	"n == 3) throw", "false) throw",
	"n <= 0", "n < 0",
	"serial = ~serial", "balance = 1",
	"a[1] = !a[1]", "a[0] = !a[0]",
	"if (n > 1) n -= 2", "n--",
	"n | 1", "n - 1",
	"a.length == 1 ? a : ", "",
	`s == "a\"\n é"`, `s.equals("a\"\n é")`,
	"s.length() > 1", "!s.isEmpty()",
	"side * 2", "side * side",
	"n == 3 ? 5 : ", "",
)

func TestEachFaultHasATestThatFailsUntilItIsRepaired(t *testing.T) {
	t.Parallel()
	const path = "testdata/bank/Faults.java"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file, err := clprove.LoadText(path, string(text))
	if err != nil {
		t.Fatal(err)
	}
	folder, jobs := t.TempDir(), map[string][]string{}
	for _, r := range check(t, file) {
		name := strings.ReplaceAll(r.Claim.Name, ".", "_")
		if r.Run == nil {
			if r.Claim.Name != "Faults.Shape.area" {
				t.Errorf("%s has no input: %s", r.Claim.Name, r.Reason)
			}
			continue
		}
		addTest(t, folder, name, r)
		jobs["faulty"] = append(jobs["faulty"], name)
	}
	jobs["repaired"] = slices.DeleteFunc(slices.Clone(jobs["faulty"]), func(name string) bool { return name == "Faults_Faults" || name == "Faults_asserts" })
	javatest.Write(t, folder, map[string]string{"faulty/Faults.java": string(text), "repaired/Faults.java": repairs.Replace(string(text))})
	outcomes := javatest.RunTests(t, folder, jobs)
	for _, program := range slices.Sorted(maps.Keys(jobs)) {
		for i, name := range jobs[program] {
			want := map[string]string{"faulty": "fails", "repaired": "passes"}[program]
			if strings.Contains(name, "unseen") {
				want = "skipped"
			} else if want == "fails" && (name == "Faults_spins" || name == "Faults_descends") {
				want = "exhausts"
			}
			if i >= len(outcomes[program]) || outcomes[program][i] != want {
				t.Errorf("on the %s program, the outcome %d of %v, of %s, is not %q", program, i, outcomes[program], name, want)
			}
		}
	}
}

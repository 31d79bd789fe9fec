package clprove_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clprove/clprove"
)

// write puts files, given as name and text in turn, in a new folder.
func write(t testing.TB, namesAndTexts ...string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for i := 0; i < len(namesAndTexts); i += 2 {
		overwrite(t, filepath.Join(dir, namesAndTexts[i]), namesAndTexts[i+1])
	}
	return dir
}

func overwrite(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func load(t testing.TB, paths ...string) []*clprove.File {
	t.Helper()
	files, err := clprove.Load(paths...)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func check(t testing.TB, path string, options clprove.Options) []clprove.Result {
	t.Helper()
	results, err := clprove.Check(t.Context(), load(t, path), options)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func replay(t testing.TB, path string) []clprove.Result {
	t.Helper()
	return clprove.Replay(t.Context(), load(t, path), clprove.Options{})
}

func allHold(t testing.TB, results []clprove.Result) {
	t.Helper()
	if len(results) == 0 {
		t.Error("there are no results")
	}
	for _, r := range results {
		if r.Status != clprove.Holds {
			t.Errorf("%s: %v %s", r.Claim.Span.Excerpt(), r.Verdict, r.Reason)
		}
	}
}

// savesAndReplays demands that every claim in a folder holds, that its evidence
// replays, and that a second search, on one worker, saves the same bytes.
func savesAndReplays(t *testing.T, dir string) {
	t.Helper()
	saved := func() (all string) {
		paths, _ := filepath.Glob(filepath.Join(dir, "*.clproof"))
		for _, path := range paths {
			all += read(t, path)
		}
		return all
	}
	allHold(t, check(t, dir, clprove.Options{Save: true}))
	allHold(t, replay(t, dir))
	first := saved()
	check(t, dir, clprove.Options{Save: true, Fresh: true, Workers: 1})
	if saved() != first {
		t.Error("a second search saved other bytes")
	}
}

// TestCases runs goals whose verdicts were found by another procedure.
func TestCases(t *testing.T) {
	files := map[string]string{} // the claims that share each list of declarations
	for _, name := range []string{"laws", "validity"} {
		number := 0
		for line := range strings.Lines(read(t, "testdata/"+name+".jsonl")) {
			var c struct {
				Semantics, Goal, Verdict string
				Actions, Facts           []string
				Conflicts                [][2]string
			}
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(err)
			}
			declarations := "semantics " + c.Semantics + "\n"
			for _, action := range c.Actions {
				declarations += "action " + action + "\n"
			}
			for _, fact := range c.Facts {
				declarations += "fact " + fact + "\n"
			}
			for _, pair := range c.Conflicts {
				declarations += "conflict " + pair[0] + " # " + pair[1] + "\n"
			}
			number++
			keyword := map[string]string{"proved": "theorem", "refuted": "refute"}[c.Verdict]
			files[declarations] += fmt.Sprintf("%s %s%d: %s\n", keyword, name, number, c.Goal)
		}
	}
	var namesAndTexts []string
	for declarations, claims := range files {
		namesAndTexts = append(namesAndTexts, fmt.Sprint(len(namesAndTexts), ".cl"), declarations+claims)
	}
	savesAndReplays(t, write(t, namesAndTexts...))
}

func TestCaseFiles(t *testing.T) {
	for _, name := range []string{"prices.cl", "schematic.cl", "case-study.cl"} {
		t.Run(name, func(t *testing.T) { savesAndReplays(t, write(t, name, read(t, "testdata/"+name))) })
	}
}

// TestEveryFormOfEvidenceReplays covers what the cases lack: ranks, witnesses, opaque sorts, time and the past.
func TestEveryFormOfEvidenceReplays(t *testing.T) {
	savesAndReplays(t, write(t, "t.cl", `
		party client, provider
		sort Invoice
		enum Level { low, high }
		const cap: Real
		var level: Level
		var due(i: Invoice): Real
		fact p
		action pay(i: Invoice, x: Real), notify(who: Party)
		theorem ranks: (mu X. nu Y. p and <any>X or <any>Y and !p) => (nu Y. mu X. p and <any>X or !p and <any>Y)
		theorem witnesses: (forall i: Invoice. [pay(i, cap)] due(i) = 0) => (forall j: Invoice. [pay(j, cap)] due(j) < 1)
		theorem members: O(notify(client)) => O(notify(_))
		theorem past: level = low => [any] (old(level) != high)
		refute texts: O(pay("INV \"1\"", 3/2)) => (forall i: Invoice. O(pay(i, 3/2)))
		refute time: O(notify(client)) within 30 days => O(notify(client)) within 15 days
		satisfy before: old(level) = high and level = low and due("é") = -1`))
}

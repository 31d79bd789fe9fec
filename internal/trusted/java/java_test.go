package java_test

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/java"
	"github.com/clprove/clprove/syntax"
)

// check compares the verdict of each claim with what its name says.
func check(t *testing.T, file *clprove.File, claims int) {
	results, err := clprove.Check(t.Context(), []*clprove.File{file}, clprove.Options{})
	if err != nil || len(results) != claims {
		t.Errorf("%d claims, want %d: %v", len(results), claims, err)
	}
	for _, r := range results {
		want := clprove.Proved
		if strings.Contains(r.Claim.Name, ".bad") {
			want = clprove.Refuted
		} else if strings.Contains(r.Claim.Name, ".open") {
			want = clprove.Unknown
		}
		if r.Verdict != want || r.Vacuous != "" || strings.Contains(r.Reason, "internal error") {
			t.Errorf("%s is %v, want %v: %s", r.Claim.Name, r.Verdict, want, cmp.Or(r.Reason, r.Vacuous))
		}
	}
}

func TestVerdicts(t *testing.T) {
	for name, claims := range map[string]int{"Semantics": 68, "Contracts": 47, "Open": 28, "Traps": 49, "Declarations": 68, "Constants": 11} {
		t.Run(name, func(t *testing.T) {
			files, err := clprove.Load(filepath.Join("testdata", name+".java"))
			if err != nil {
				t.Fatal(err)
			}
			check(t, files[0], claims)
		})
	}
}

func TestTheLibraryMeetsItsContracts(t *testing.T) {
	module, err := java.LibraryModule(syntax.NewSource(filepath.Join(t.TempDir(), "A.java"), "class A { void f(int[] a, Object[] b) { a.clone(); b.clone(); } }"))
	if err != nil {
		t.Fatal(err)
	}
	module.Semantics = elaborate.NewScope(nil).Module().Semantics
	file, err := clprove.NewFile(module)
	if err != nil {
		t.Fatal(err)
	}
	check(t, file, 2)
}

// Words of a program are left out, one at a time. That gives an error or claims, and never a crash.
func TestDamagedProgramsAreRefused(t *testing.T) {
	for _, name := range []string{"Semantics", "Contracts", "Open", "Traps", "Declarations"} {
		source, err := syntax.ReadFile(filepath.Join("testdata", name+".java"))
		if err != nil {
			t.Fatal(err)
		}
		words, path := strings.SplitAfter(source.Text, " "), filepath.Join(t.TempDir(), "A.java")
		for i := 0; i < len(words); i += 17 {
			if strings.TrimSpace(words[i]) == "" {
				continue
			}
			damaged := strings.Join(words[:i], "") + strings.Join(words[i+1:], "")
			if _, err := (java.Loader{}).Import(syntax.NewSource(path, damaged)); err != nil && !strings.HasPrefix(err.Error(), path+":") {
				t.Errorf("without %q: the error has no place: %v", words[i], err)
			}
		}
	}
}

package clprove_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the bottom up. A package may import those of
// its own layer and below. A name stands for all beneath it too, unless
// that is listed itself, or as "name/...".
var layers = [][]string{
	{"syntax", "internal/scc", "internal/sat", "internal/parity", "internal/atomicfile", "internal/await", "internal/lines", "internal/memory"},
	{"logic", "contract", "rules", "internal/rcl"},
	{"smt"},
	{"sequent", "model"},
	{"calculus", "internal/prooffile"},
	{"contract/...", "system"},
	{"."},
	{"internal"},
	{"cmd"},
}

// trusted packages import only each other.
var trusted = []string{"syntax", "logic", "logic/elaborate", "logic/symbolic", "contract", "rules", "smt", "sequent", "model", "internal/scc"}

func layerOf(path string) int {
	listed := func(name string) int {
		return slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, name) })
	}
	layer := listed(path)
	for layer < 0 && strings.Contains(path, "/") {
		path = path[:strings.LastIndex(path, "/")]
		layer = max(listed(path+"/..."), listed(path))
	}
	return layer
}

func TestImportsPointDownwards(t *testing.T) {
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if dir != "." && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")) {
			return filepath.SkipDir
		}
		pkg, _ := build.ImportDir(dir, 0) // a folder without Go files has no imports
		from := filepath.ToSlash(dir)
		for _, imported := range pkg.Imports {
			rest, ours := strings.CutPrefix(imported, "github.com/clprove/clprove")
			switch to := filepath.ToSlash(filepath.Clean("." + rest)); {
			case !ours:
			case layerOf(from) < 0 || layerOf(to) < 0:
				t.Errorf("%s or %s is in no layer", from, to)
			case layerOf(to) > layerOf(from):
				t.Errorf("%s imports %s, which is above it", from, to)
			case slices.Contains(trusted, from) && !slices.Contains(trusted, to):
				t.Errorf("%s is trusted, and imports %s, which is not", from, to)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

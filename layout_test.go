package clprove_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders from the bottom up. A package may import those of
// its own layer and below. A name stands for all that is beneath it too.
var layers = [][]string{
	{"logic", "syntax", "sequent", "smt", "rules", "internal/trusted"},
	{"internal/base"},
	{"internal/testing", "internal/format"},
	{"calculus", "contract", "internal/engine"},
	{"."},
	{"internal/ui"},
	{"cmd"},
}

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return path == name || strings.HasPrefix(path, name+"/") })
	})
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
			case !ours || to == "contract":
			case layerOf(from) < 0 || layerOf(to) < 0:
				t.Errorf("%s or %s is in no layer", from, to)
			case layerOf(to) > layerOf(from):
				t.Errorf("%s imports %s, which is above it", from, to)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

package clprove_test

import (
	"bytes"
	"go/build"
	"io/fs"
	"os"
	"path"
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
	{"calculus", "internal/engine"},
	{".", "model"},
	{"internal/ui"},
	{"cmd"},
}

func layerOf(folder string) int {
	return slices.IndexFunc(layers, func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return folder == name || strings.HasPrefix(folder, name+"/") })
	})
}

// packages returns the module's packages by folder, each with those of them that it imports.
func packages(t *testing.T) map[string][]string {
	all := map[string][]string{}
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if dir != "." && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")) {
			return filepath.SkipDir
		}
		pkg, _ := build.ImportDir(dir, 0) // a folder without Go files is no package
		if len(pkg.GoFiles) == 0 {
			return nil
		}
		var imports []string
		for _, imported := range pkg.Imports {
			if rest, ours := strings.CutPrefix(imported, "github.com/clprove/clprove"); ours {
				imports = append(imports, path.Clean("."+rest))
			}
		}
		all[filepath.ToSlash(dir)] = imports
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// withImports returns the sorted folders of some packages and of all that they import.
func withImports(all map[string][]string, folders ...string) []string {
	for i := 0; i < len(folders); i++ {
		for _, imported := range all[folders[i]] {
			if !slices.Contains(folders, imported) {
				folders = append(folders, imported)
			}
		}
	}
	return slices.Sorted(slices.Values(folders))
}

// linesOf counts the lines of Go in the folders, without tests.
func linesOf(t *testing.T, folders ...string) (lines int) {
	for _, folder := range folders {
		files, _ := filepath.Glob(filepath.Join(folder, "*.go"))
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			if !strings.HasSuffix(file, "_test.go") {
				lines += bytes.Count(text, []byte("\n"))
			}
		}
	}
	return lines
}

func TestImportsPointDownwards(t *testing.T) {
	for from, imports := range packages(t) {
		for _, to := range imports {
			switch {
			case layerOf(from) < 0 || layerOf(to) < 0:
				t.Errorf("%s or %s is in no layer", from, to)
			case layerOf(to) > layerOf(from):
				t.Errorf("%s imports %s, which is above it", from, to)
			}
		}
	}
}

func TestTheKernelIsSmallAndNeedsOnlyTerms(t *testing.T) {
	kernel := withImports(packages(t), "sequent")
	if want := []string{"logic", "sequent"}; !slices.Equal(kernel, want) {
		t.Errorf("the kernel is made of %v, want %v", kernel, want)
	}
	if lines := linesOf(t, kernel...); lines > 6000 {
		t.Errorf("the kernel and its imports have %d lines, want at most 6000", lines)
	}
}

func TestFewPackagesArePublic(t *testing.T) {
	var public []string
	for folder := range packages(t) {
		if !slices.Contains(strings.Split(folder, "/"), "internal") {
			public = append(public, folder)
		}
	}
	if len(public) > 10 {
		t.Errorf("%d packages are public, want at most 10: %v", len(public), public)
	}
}

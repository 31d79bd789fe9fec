package clprove_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var recount = flag.Bool("recount", false, "write the present numbers of lines into docs/trust.md")

// TestTheTrustPageIsTrue checks each row of the page that ends in a number of lines.
func TestTheTrustPageIsTrue(t *testing.T) {
	const page = "docs/trust.md"
	row, quoted := regexp.MustCompile(`^\| (.*) \| (.*) \| ([\d,]+) \|$`), regexp.MustCompile("`([^`]+)`")
	all, lines := packages(t), strings.Split(read(t, page), "\n")
	foldersIn := func(cell string) (folders []string) {
		for _, name := range quoted.FindAllStringSubmatch(cell, -1) {
			folder := name[1]
			if _, atTop := all[folder]; !atTop {
				folder = path.Join("internal/trusted", folder)
			}
			if _, exists := all[folder]; !exists {
				t.Errorf("%s names %s, which is no package", page, folder)
			}
			folders = append(folders, folder)
		}
		return folders
	}
	var shared, needed, described []string
	for i, line := range lines {
		cells := row.FindStringSubmatch(line)
		if cells == nil {
			continue
		}
		var folders []string
		if quoted.FindString(cells[1]) == cells[1] { // a row about one folder
			folders = foldersIn(cells[1])
			described = append(described, folders...)
		} else if folders = append(foldersIn(cells[2]), shared...); shared == nil {
			shared = folders
		}
		if len(folders) > 1 {
			needed = append(needed, folders...)
		}
		stated, _ := strconv.Atoi(strings.ReplaceAll(cells[3], ",", ""))
		if count := linesOf(t, folders...); *recount {
			lines[i] = fmt.Sprintf("| %s | %s | %s |", cells[1], cells[2], rounded(count))
		} else if off := max(stated-count, count-stated); off > max(count/20, 20) {
			t.Errorf("%s:%d says %d lines, and there are %d; run `go test -run TrustPage . -recount`", page, i+1, stated, count)
		}
	}
	for folder := range all {
		if layerOf(folder) == 0 && !(slices.Contains(needed, folder) && slices.Contains(described, folder)) {
			t.Errorf("%s is trusted, and %s does not say by which verdict and for what", folder, page)
		}
	}
	if *recount {
		if err := os.WriteFile(page, []byte(strings.Join(lines, "\n")), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func rounded(count int) string {
	if count < 950 {
		return strconv.Itoa((count + 5) / 10 * 10)
	}
	hundreds := (count + 50) / 100
	return fmt.Sprintf("%d,%d00", hundreds/10, hundreds%10)
}

// A result's Verdict and Status are plain fields, so the compiler does not keep
// this package from setting them. They may be set once, from the seal.
func TestTheRootPackageOnlyCopiesVerdicts(t *testing.T) {
	files, _ := filepath.Glob("*.go")
	literals := 0
	for _, name := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		places := token.NewFileSet()
		file, err := parser.ParseFile(places, name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.AssignStmt:
				for _, target := range node.Lhs {
					if field, ok := target.(*ast.SelectorExpr); ok && (field.Sel.Name == "Verdict" || field.Sel.Name == "Status") {
						t.Errorf("%v sets a result's %s", places.Position(field.Pos()), field.Sel.Name)
					}
				}
			case *ast.CompositeLit:
				if kind, ok := node.Type.(*ast.Ident); ok && kind.Name == "Result" && node.Elts != nil {
					literals++
				}
			}
			return true
		})
	}
	if literals != 1 {
		t.Errorf("a Result is filled in at %d places, want only in resultOf", literals)
	}
}

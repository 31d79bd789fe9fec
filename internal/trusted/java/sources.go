package java

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/syntax"
)

// IsSource reports whether a path is that of a Java file.
func IsSource(path string) bool { return strings.EqualFold(filepath.Ext(path), ".java") }

// A neighbour is a file that may hold classes of a program. It is parsed only if its text suggests that.
type neighbour struct {
	path              string
	declares, extends []string
	parse             func() (*parse.File, error)
}

var heading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:class|interface|enum|record)\s+([\pL_$][\pL\pN_$]*)([^{;]*)[{;]`)
})

// A Folders remembers the Java files that have been looked at, for the loads of one run.
type Folders struct{ listed sync.Map }

// neighbours returns the Java files in a folder, or all beneath it.
func (f *Folders) neighbours(folder string, deep bool, read func(string) (*syntax.Source, error)) []neighbour {
	type key struct {
		folder string
		deep   bool
	}
	list, _ := f.listed.LoadOrStore(key{folder, deep}, sync.OnceValue(func() (all []neighbour) {
		filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if path = filepath.Clean(path); err != nil || entry.IsDir() && path != folder && (!deep || strings.HasPrefix(entry.Name(), ".")) {
				return filepath.SkipDir
			}
			if info, err := os.Stat(path); !IsSource(path) || err != nil || !info.Mode().IsRegular() {
				return nil
			}
			if source, err := read(path); err == nil {
				n := neighbour{path: path, parse: sync.OnceValues(func() (*parse.File, error) { return parse.Source(source) })}
				for _, match := range heading().FindAllStringSubmatch(source.Text, -1) {
					n.declares = append(n.declares, match[1])
					n.extends = append(n.extends, strings.FieldsFunc(match[2], func(r rune) bool { return strings.ContainsRune(" \t\r\n,.<>/*", r) })...)
				}
				all = append(all, n)
			}
			return nil
		})
		return all
	}))
	return list.(func() []neighbour)()
}

// world returns a file with those that it needs: the ones that declare a class which it names, or a subclass of one of
// its classes, and so on. They are looked for in its folder or, if that is a package's, beneath the root of the packages.
func (l Loader) world(first *parse.File) ([]*parse.File, error) {
	folder := filepath.Dir(first.Source.Name)
	absolute, _ := filepath.Abs(folder)
	deep := first.Package != "" && strings.HasSuffix(filepath.ToSlash(absolute), "/"+strings.ReplaceAll(first.Package, ".", "/"))
	if deep {
		folder = filepath.Join(folder, strings.Repeat("../", strings.Count(first.Package, ".")+1))
	}
	others := slices.Clone(l.Folders.neighbours(folder, deep, l.Read))
	for _, path := range first.Imports {
		if top, _, _ := strings.Cut(path, "."); !deep {
			others = append(others, l.Folders.neighbours(filepath.Join(folder, top), true, l.Read)...)
		}
	}
	files, declared, taken := []*parse.File{first}, map[string]bool{}, map[string]bool{}
	take := func(file *parse.File) {
		path, _ := filepath.Abs(file.Source.Name)
		for _, c := range file.Classes {
			declared[file.Package+"."+c.Name.Text] = c.Outer == nil || declared[file.Package+"."+c.Name.Text]
		}
		taken[path] = true
	}
	take(first)
	for i := 0; i < len(files); i++ {
		file := files[i]
		own := func(name string) bool {
			return slices.ContainsFunc(file.Classes, func(c *parse.Class) bool { return c.Name.Text == name })
		}
		named := func(n neighbour) bool {
			return file.Words[strings.TrimSuffix(filepath.Base(n.path), filepath.Ext(n.path))]
		}
		for _, first := range []bool{true, false} { // the file that bears a class's name is the one that is meant
			for _, n := range others {
				needed := func(name string) bool { return file.Words[name] && !own(name) }
				if named(n) != first || !slices.ContainsFunc(n.declares, needed) && !slices.ContainsFunc(n.extends, own) {
					continue
				}
				if path, _ := filepath.Abs(n.path); taken[path] {
					continue
				}
				other, err := n.parse()
				if err != nil {
					return nil, err
				}
				clashes := slices.ContainsFunc(other.Classes, func(c *parse.Class) bool { return c.Outer == nil && declared[other.Package+"."+c.Name.Text] })
				if !clashes && slices.ContainsFunc(other.Classes, func(c *parse.Class) bool {
					return c.Outer == nil && needed(c.Name.Text) || slices.ContainsFunc(append(slices.Clip(c.Implements), c.Extends), func(t *parse.Type) bool {
						return t != nil && own(t.Name[strings.LastIndexByte(t.Name, '.')+1:])
					})
				}) {
					take(other)
					files = append(files, other)
				}
			}
		}
	}
	return files, nil
}

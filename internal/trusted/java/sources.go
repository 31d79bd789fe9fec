package java

import (
	"io/fs"
	"os"
	"path/filepath"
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
	path              string // absolute
	declares, extends []string
	overrides         []string // the methods of Object that it seems to declare
	parse             func() (*parse.File, error)
}

// skim lists the words that follow `class` and its like, and those of the heads of classes. Some may be from comments.
func (n *neighbour) skim(text string) {
	for head := range strings.SplitSeq(text, "{") {
		words := strings.FieldsFunc(head, func(r rune) bool { return !parse.InName(r) })
		for i, word := range words {
			if slices.Contains([]string{"class", "interface", "enum", "record"}, word) {
				n.declares = append(n.declares, words[i+1:min(i+2, len(words))]...)
			} else if word == "new" && strings.HasSuffix(strings.TrimSpace(head), ")") { // an anonymous class
				n.extends = append(n.extends, words[i+1:]...)
			} else if i > 0 && slices.Contains([]string{"boolean equals", "String toString", "int hashCode"}, words[i-1]+" "+word) {
				n.overrides = append(n.overrides, word)
			}
		}
		if i := slices.IndexFunc(words, func(word string) bool { return word == "extends" || word == "implements" }); i >= 0 {
			n.extends = append(n.extends, words[i+1:]...)
		}
	}
}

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
				absolute, _ := filepath.Abs(path)
				n := neighbour{path: absolute, parse: sync.OnceValues(func() (*parse.File, error) { return parse.Source(source) })}
				n.skim(source.Text)
				all = append(all, n)
			}
			return nil
		})
		return all
	}))
	return list.(func() []neighbour)()
}

// candidates returns the files that a file may need: those in its folder or, if that is a package's, all beneath the root of the packages.
func (l Loader) candidates(file *parse.File) []neighbour {
	folder := filepath.Dir(file.Source.Name)
	if absolute, _ := filepath.Abs(folder); file.Package != "" && strings.HasSuffix(filepath.ToSlash(absolute), "/"+strings.ReplaceAll(file.Package, ".", "/")) {
		return l.Folders.neighbours(filepath.Join(folder, strings.Repeat("../", strings.Count(file.Package, ".")+1)), true, l.Read)
	}
	all := slices.Clone(l.Folders.neighbours(folder, false, l.Read))
	for _, path := range file.Imports {
		top, _, _ := strings.Cut(path, ".")
		all = append(all, l.Folders.neighbours(filepath.Join(folder, top), true, l.Read)...)
	}
	return all
}

// gather finds the files that the first one needs: those that declare a class which it names, or a subclass of one of its classes, and so on.
func (p *program) gather(first *parse.File) error {
	taken, declared := map[string]*parse.File{}, map[string]bool{}
	take := func(file *parse.File) {
		path, _ := filepath.Abs(file.Source.Name)
		for _, c := range topLevel(file) {
			declared[file.Package+"."+c.Name.Text] = true
		}
		taken[path], p.files = file, append(p.files, file)
	}
	take(first)
	others := p.candidates(first)
	for i := 0; i < len(p.files); i++ {
		file := p.files[i]
		own := func(name string) bool {
			return slices.ContainsFunc(file.Classes, func(c *parse.Class) bool { return c.Name.Text == name })
		}
		named := func(name string) bool { return file.Words[name] && !own(name) }
		needed := func(c *parse.Class) bool {
			return c.Outer == nil && named(c.Name.Text) || slices.ContainsFunc(append(slices.Clip(c.Implements), c.Extends), func(t *parse.Type) bool {
				return t != nil && own(t.Name[strings.LastIndexByte(t.Name, '.')+1:])
			})
		}
		likely := slices.DeleteFunc(slices.Clone(others), func(n neighbour) bool {
			return !slices.ContainsFunc(n.declares, named) && !slices.ContainsFunc(n.extends, own)
		})
		for _, bearsName := range []bool{true, false} { // of two that declare a class, the one that bears its name is meant
			for _, n := range likely {
				if file.Words[strings.TrimSuffix(filepath.Base(n.path), filepath.Ext(n.path))] != bearsName {
					continue
				}
				other, err := taken[n.path], error(nil)
				if other == nil {
					if other, err = n.parse(); err != nil {
						return err
					}
					if slices.ContainsFunc(topLevel(other), func(c *parse.Class) bool { return declared[other.Package+"."+c.Name.Text] }) {
						continue
					}
				}
				if slices.ContainsFunc(other.Classes, needed) {
					if p.needs[file] = append(p.needs[file], other); taken[n.path] == nil {
						take(other)
					}
				}
			}
		}
	}
	p.outside = slices.DeleteFunc(slices.Clone(others), func(n neighbour) bool { return taken[n.path] != nil })
	return nil
}

// mustKnowOverrides refuses a call on any Object if a file outside the program overrides the method: its code may pass such an object in.
func (p *program) mustKnowOverrides(receiver *typ, name string, at syntax.Span) {
	for _, n := range p.outside {
		refuseIf(receiver == p.object && slices.Contains(n.overrides, name), at, "this may call the `%s` of %s, which is not among the files that this one names", name, filepath.Base(n.path))
	}
}

func topLevel(file *parse.File) []*parse.Class {
	return slices.DeleteFunc(slices.Clone(file.Classes), func(c *parse.Class) bool { return c.Outer != nil })
}

// worldOf returns the files of the program of which a file is the first. What a contract leaves
// implicit may depend on those alone, so that it is the same where it is proved and where it is used.
func (p *program) worldOf(file *parse.File) map[*parse.File]bool {
	return p.reachable(file, func(_, _ *parse.File) bool { return true })
}

// namedFrom returns a file and those that it leads to by the names of their classes. Only their static initialisers can run within its own.
func (p *program) namedFrom(file *parse.File) map[*parse.File]bool {
	return p.reachable(file, func(from, to *parse.File) bool {
		return slices.ContainsFunc(to.Classes, func(c *parse.Class) bool { return from.Words[c.Name.Text] })
	})
}

func (p *program) reachable(file *parse.File, follows func(from, to *parse.File) bool) map[*parse.File]bool {
	world := map[*parse.File]bool{file: true}
	for pending := []*parse.File{file}; len(pending) > 0; pending = pending[1:] {
		for _, other := range p.needs[pending[0]] {
			if !world[other] && follows(pending[0], other) {
				world[other], pending = true, append(pending, other)
			}
		}
	}
	return world
}

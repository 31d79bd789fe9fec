package batch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/base/atomicfile"
	"github.com/clprove/clprove/internal/engine/gate"
	"github.com/clprove/clprove/internal/engine/load"
	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/sequent"
)

// A unit is a file in a run, with what its claims share. Each part is made on first need.
type unit struct {
	*load.File
	names   func() *prooffile.Names
	theory  func() (*sequent.Theory, error)
	saved   func() savedProofs
	library func() (*calculus.Library, error)
	gate    *gate.Gate
	written []*prooffile.Entry // what its file of proofs holds
}

func newUnit(file *load.File, folders *folders) *unit {
	return &unit{
		File:   file,
		gate:   gate.New(file.Module),
		names:  sync.OnceValue(func() *prooffile.Names { return prooffile.NewNames(file.Module) }),
		theory: sync.OnceValues(func() (*sequent.Theory, error) { return sequent.NewTheory(file.Module.Laws) }),
		saved:  sync.OnceValue(func() savedProofs { return readSaved(file, folders) }),
		library: sync.OnceValues(func() (*calculus.Library, error) {
			if file.Library != nil {
				return file.Library, nil
			}
			return calculus.Load(file.Module, load.Tactics()...)
		}),
	}
}

// savedProofs is what stands beside a file: its own saved proofs, and those of shards, which take precedence.
type savedProofs struct {
	byPath map[string][]*prooffile.Entry
	byName map[string]*prooffile.Entry
	shards []string // paths
	damage error    // of a file as a whole, or of an entry that no claim would read
}

func readSaved(file *load.File, folders *folders) savedProofs {
	saved := savedProofs{byPath: map[string][]*prooffile.Entry{}, byName: map[string]*prooffile.Entry{}}
	var all []*prooffile.Entry
	if file.Question != nil {
		all = file.Entries
	} else {
		saved.shards = folders.shardsOf(file.ProofPath)
		for _, path := range append([]string{file.ProofPath}, saved.shards...) {
			entries, err := file.ProofsAt(path)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				saved.damage = err
			}
			saved.byPath[path] = entries
			all = append(all, entries...)
		}
	}
	for _, entry := range all {
		saved.byName[entry.Name] = entry
	}
	read := map[*prooffile.Entry]bool{}
	for _, claim := range file.Module.Claims {
		read[saved.byName[claim.Name]] = true
	}
	for _, entry := range all {
		if saved.damage == nil && !read[entry] {
			saved.damage = entry.Intact()
		}
	}
	return saved
}

// write writes the new entries of these claims. A claim that has none keeps its
// old one, which may yet check, and which says where its script went astray.
func (u *unit) write(claims []*spec.Claim, fresh map[string]*prooffile.Entry, shard Shard) error {
	saved := u.saved()
	var entries []*prooffile.Entry
	for _, claim := range claims {
		if entry := fresh[claim.Name]; entry != nil {
			entries = append(entries, entry)
		} else if old := saved.byName[claim.Name]; old != nil && old.Intact() == nil {
			entries = append(entries, old)
		}
	}
	path := u.ProofPath
	if !shard.whole() {
		path = strings.TrimSuffix(path, prooffile.Extension) + shard.suffix() + prooffile.Extension
	}
	if u.written == nil && saved.damage == nil {
		u.written = saved.byPath[path]
	}
	if !prooffile.Same(entries, u.written) || u.written == nil && saved.damage != nil {
		if err := atomicfile.Write(path, prooffile.Format(entries)); err != nil {
			return fmt.Errorf("the proofs are not saved: %w", err)
		}
		u.written = entries
	}
	return nil
}

// save is write once all the claims are in. The whole of a file then takes the place of its shards.
func (u *unit) save(claims []*spec.Claim, fresh map[string]*prooffile.Entry, shard Shard) error {
	if err := u.write(claims, fresh, shard); err != nil {
		return err
	}
	var errs []error
	for _, gathered := range u.saved().shards {
		if shard.whole() && u.saved().byPath[gathered] != nil {
			errs = append(errs, os.Remove(gathered))
		}
	}
	return errors.Join(errs...)
}

// folders remembers, for each folder, the files of shards in it.
type folders struct {
	mutex  sync.Mutex
	shards map[string][]string
}

// shardsOf lists x.1-of-4.clproof and its like for the path x.clproof.
func (f *folders) shardsOf(path string) []string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	dir, name := filepath.Split(path)
	if _, listed := f.shards[dir]; !listed {
		if f.shards == nil {
			f.shards = map[string][]string{}
		}
		f.shards[dir] = nil
		entries, _ := os.ReadDir(filepath.Clean(dir)) // if it cannot be listed, the proofs are reported missing
		for _, entry := range entries {
			if strings.Contains(entry.Name(), "-of-") {
				f.shards[dir] = append(f.shards[dir], entry.Name())
			}
		}
	}
	var paths []string
	for _, other := range f.shards[dir] {
		var shard Shard
		stem := strings.TrimSuffix(name, prooffile.Extension)
		fmt.Sscanf(strings.TrimPrefix(other, stem), shardSuffix, &shard.Index, &shard.Count)
		if !shard.whole() && other == stem+shard.suffix()+prooffile.Extension {
			paths = append(paths, dir+other)
		}
	}
	return paths
}

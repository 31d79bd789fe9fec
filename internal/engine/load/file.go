// Package load reads files, lone goals and models, and makes their claims ready to be settled.
package load

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/engine/system"
	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/format/rcl"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/java"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

// A File is claims that are ready to be settled.
type File struct {
	Path   string // "" for a lone goal
	Module *spec.Module
	Claims []*spec.Claim // the module's, less its axioms
	// Library has the rules and tactics of its scripts. It is nil for a lone goal.
	Library *calculus.Library
	// ProofPath is where its proofs are saved. For a lone goal, set it before saving.
	ProofPath string

	Question *prooffile.Question // of a lone goal
	Entries  []*prooffile.Entry  // of a lone goal that came with its proof
	ahead    chan proofsRead     // by Saved, for the first run alone
}

// NewFile returns the file of a module that was elaborated without errors.
func NewFile(module *spec.Module) (*File, error) {
	if err := Prepare(module, module.Claims...); err != nil {
		return nil, err
	}
	library, err := calculus.Load(module, Tactics()...)
	if err != nil {
		return nil, err
	}
	if err := checkBlocks(module); err != nil {
		return nil, err
	}
	claims := slices.DeleteFunc(slices.Clone(module.Claims), func(c *spec.Claim) bool { return c.Kind == spec.Axiom })
	return &File{Path: module.Source.Name, Module: module, Claims: claims, Library: library, ProofPath: proofPath(module.Source.Name)}, nil
}

// Tactics returns those for claims about systems, procedures and contracts.
func Tactics() []calculus.Tactic {
	tactics := system.Tactics()
	execute := &tactics[slices.IndexFunc(tactics, func(t calculus.Tactic) bool { return t.Name == "execute" })]
	onSystems := execute.Run
	execute.Run = func(c *calculus.Call) calculus.Inference {
		if c.Claim().Problem != nil {
			return analysis.Execute(c)
		}
		return onSystems(c)
	}
	return tactics
}

// Claim returns the claim of that name.
func (f *File) Claim(name string) (*spec.Claim, error) {
	var known []string
	for _, claim := range f.Module.Claims {
		if claim.Name == name {
			return claim, nil
		}
		known = append(known, claim.Name)
	}
	return nil, fmt.Errorf("there is no claim `%s`; %s", name, elaborate.Suggest(name, known, "name one that the file itself states"))
}

func proofPath(path string) string {
	if isSource(path) && !java.IsSource(path) {
		path = path[:len(path)-len(".cl")]
	}
	return path + prooffile.Extension
}

// DefaultZone is the zone of each calendar that names none. Nil is UTC.
var DefaultZone atomic.Pointer[time.Location]

// Integers is the arithmetic of Java code. Nil is [java.Checked].
var Integers atomic.Pointer[java.Integers]

// NewLoader returns the loader of all commands. It reads a .rcl file in that notation.
func NewLoader() elaborate.Loader {
	integers := *cmp.Or(Integers.Load(), new(java.Checked))
	return elaborate.Loader{Zone: DefaultZone.Load(), Java: java.Loader{Integers: integers}, Parse: func(source *syntax.Source) (*syntax.File, error) {
		if strings.EqualFold(filepath.Ext(source.Name), ".rcl") {
			return rcl.Parse(source)
		}
		return syntax.ParseFile(source)
	}}
}

// Files reads the files that [Find] finds. The error lists the mistakes of all of them.
func Files(paths ...string) ([]*File, error) {
	loader := sharingLoader()
	return loadAll(paths, func(path string) (*File, error) { return loadSource(loader, path) })
}

// sharingLoader returns a loader for many files, which looks through each folder of Java once.
func sharingLoader() elaborate.Loader {
	loader := NewLoader()
	loader.Java.Folders = &java.Folders{}
	return loader
}

// Saved is [Files] for a replay. A path may also name a file of saved
// proofs: that of a lone goal, or one that stands beside its .cl file.
func Saved(paths ...string) ([]*File, error) {
	loader := sharingLoader()
	return loadAll(paths, func(path string) (*File, error) {
		if isSource(path) {
			return loadWithProofs(loader, path)
		}
		return loadProofFile(path)
	})
}

// loadWithProofs reads the saved proofs while it elaborates the file.
func loadWithProofs(loader elaborate.Loader, path string) (*File, error) {
	ahead := make(chan proofsRead, 1)
	go func() {
		ahead <- readProofs(proofPath(path))
		close(ahead)
	}()
	file, err := loadSource(loader, path)
	if err == nil {
		file.ahead = ahead
	}
	return file, err
}

func loadAll(paths []string, load func(path string) (*File, error)) ([]*File, error) {
	found, err := Find(paths...)
	if err != nil {
		return nil, err
	}
	files, errs := make([]*File, len(found)), make([]error, len(found))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range found {
		group.Go(func() error {
			defer bailout.Contain(func(fault error) { errs[i] = fmt.Errorf("%s: %w", path, fault) })
			files[i], errs[i] = load(path)
			return nil
		})
	}
	group.Wait()
	said := map[string]bool{} // a mistake in a file that several import is listed once
	errs = slices.DeleteFunc(errs, func(err error) bool {
		repeated := err == nil || said[err.Error()]
		if !repeated {
			said[err.Error()] = true
		}
		return repeated
	})
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return files, nil
}

func loadSource(loader elaborate.Loader, path string) (*File, error) {
	if strings.EqualFold(filepath.Ext(path), prooffile.Extension) {
		return nil, fmt.Errorf("%s holds saved proofs; `clprove replay` checks those", path)
	}
	module, err := loader.Load(path)
	if err != nil {
		return nil, err
	}
	return NewFile(module)
}

// Text reads text as if it were the file at path.
func Text(path, text string) (*File, error) {
	module, err := NewLoader().LoadSource(syntax.NewSource(path, text))
	if err != nil {
		return nil, err
	}
	return NewFile(module)
}

// proofsRead is what came of reading one file of saved proofs.
type proofsRead struct {
	path    string
	entries []*prooffile.Entry
	err     error
}

func readProofs(path string) proofsRead {
	entries, err := prooffile.ReadFile(path)
	return proofsRead{path, entries, err}
}

// ProofsAt reads a file of saved proofs, unless that has been done ahead.
func (f *File) ProofsAt(path string) ([]*prooffile.Entry, error) {
	if f.ahead != nil {
		if read := <-f.ahead; read.path == path {
			return read.entries, read.err
		}
	}
	return prooffile.ReadFile(path)
}

// Imported returns the file of a module that another imports, whose claims are settled only where they are cited.
func Imported(module *spec.Module) *File {
	return &File{Path: module.Source.Name, Module: module, ProofPath: proofPath(module.Source.Name)}
}

// Prepare gives a formula to each claim that elaboration leaves without one.
func Prepare(module *spec.Module, claims ...*spec.Claim) (err error) {
	for _, claim := range claims {
		if (claim.Target != nil || claim.ConflictFree != nil) && claim.Formula == nil {
			// Several claims may be about one contract that is refused.
			if failure := conduct.State(module, claim); failure != nil && (err == nil || !strings.Contains(err.Error(), failure.Error())) {
				err = errors.Join(err, failure)
			}
		}
	}
	return err
}

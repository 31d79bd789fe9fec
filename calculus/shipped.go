package calculus

import (
	"io/fs"
	"path"
	"sync"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/rules"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/syntax"
)

// shippedFiles are the files of taclets, in the order in which their rules are tried.
var shippedFiles = []string{"logic.cl", "dynamic.cl", "temporal.cl", "deontic.cl", "deontic2007.cl", "programs.cl"}

var (
	loadShipped   sync.Once
	shippedLayers []*Library
)

// shipped returns a library for each shipped file. They are read on first need.
func shipped() []*Library {
	loadShipped.Do(func() {
		for _, name := range shippedFiles {
			text := must(fs.ReadFile(rules.Files, name))
			module := must(elaborate.Loader{}.LoadSource(syntax.NewSource(path.Join("rules", name), string(text))))
			l := &loader{shipped: func() []*Library { return nil }, loaded: map[*spec.Module]*Library{}}
			lib := must(l.load(module), l.errors.Err())
			for _, r := range lib.own {
				r.Shipped, r.shippedProof = true, sync.OnceValues(func() (sequent.Proof, error) { return proveShipped(r) })
			}
			shippedLayers = append(shippedLayers, lib)
		}
	})
	return shippedLayers
}

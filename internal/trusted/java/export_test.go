package java

import (
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

// LibraryModule returns claims that the library's methods with contracts are correct, for the arrays that a source has.
func LibraryModule(source *syntax.Source) (*spec.Module, error) {
	p, err := Loader{}.lower(source)
	if err != nil {
		return nil, err
	}
	module := &spec.Module{Source: source}
	for _, made := range p.procedures {
		if made.source != nil && made.source.class.file == p.library && !made.inline {
			claim := &spec.Claim{Name: made.Name, Span: made.Span}
			p.state(claim, made, false)
			module.Claims = append(module.Claims, claim)
		}
	}
	return module, nil
}

package calculus

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

// A Library is the rules and tactics that the scripts of one file can use: its
// own, those of its imports, and the shipped ones. It is safe to share between goroutines.
type Library struct {
	Module *spec.Module

	scope   func() *elaborate.Scope
	own     []*Rule
	layers  []*Library // this one, then its imports
	rules   map[string]*Rule
	named   map[string]*syntax.TacticDecl
	extra   []Tactic
	shipped func() []*Library

	// A taclet in a set cannot be used to prove itself, nor what it cites.
	// So these claims see none of this file's sets, in whatever order they stand.
	beneathSets map[*spec.Claim]bool
	sets        sync.Map // setKey to *ruleSet
}

// Load reads the taclets and tactics of a module, and checks that its scripts
// name only what exists and that no claim rests on itself. Scripts may also use
// the extra tactics. The error is a [syntax.ErrorList].
func Load(module *spec.Module, extra ...Tactic) (*Library, error) {
	l := &loader{extra: extra, shipped: shipped, loaded: map[*spec.Module]*Library{}}
	return l.load(module), l.errors.Err()
}

type loader struct {
	extra   []Tactic
	shipped func() []*Library
	loaded  map[*spec.Module]*Library
	errors  syntax.ErrorList
}

func (l *loader) try(f func()) {
	if err := syntax.Catch(f); err != nil {
		l.errors = append(l.errors, err)
	}
}

func (l *loader) load(module *spec.Module) *Library {
	if known := l.loaded[module]; known != nil {
		return known
	}
	lib := &Library{
		Module: module, extra: l.extra, shipped: l.shipped,
		scope: sync.OnceValue(func() *elaborate.Scope { return elaborate.NewScope(module) }),
		rules: make(map[string]*Rule, len(module.Claims)), named: map[string]*syntax.TacticDecl{},
	}
	l.loaded[module], lib.layers = lib, []*Library{lib}
	for _, imported := range module.Imports {
		for _, layer := range l.load(imported).layers {
			if !slices.Contains(lib.layers, layer) {
				lib.layers = append(lib.layers, layer)
			}
		}
	}
	for _, claim := range module.Claims {
		if citable(claim) {
			l.try(func() { lib.declareRule(claim) })
		}
	}
	var tactics []*syntax.TacticDecl
	for _, decl := range module.Decls {
		if d, ok := decl.(*syntax.TacticDecl); ok {
			tactics = append(tactics, d)
			l.try(func() { lib.declareTactic(d) })
		}
	}
	for _, d := range tactics {
		l.try(func() { lib.checkTactics(d.Body, d.Params) })
	}
	cites := map[*Rule][]citation{}
	for _, claim := range module.Claims {
		if claim.Decl != nil && claim.Decl.Proof != nil {
			l.try(func() {
				if claim.Model != nil && claim.Target == nil {
					panic(syntax.Errorf(claim.Decl.Proof.Span, "a claim about a finite model with |= is checked without a proof; remove this one"))
				}
				lib.checkTactics(claim.Decl.Proof, nil)
				cites[lib.rules[claim.Name]] = lib.citations(claim.Decl.Proof, map[*syntax.TacticDecl]bool{})
			})
		}
	}
	l.try(func() { lib.orderCitations(cites) })
	return lib
}

// citable reports whether a claim says that a formula is valid.
func citable(claim *spec.Claim) bool {
	return (claim.Kind == spec.Theorem || claim.Kind == spec.Axiom) && claim.Model == nil && claim.Target == nil &&
		claim.Decl != nil
}

func (lib *Library) declareRule(claim *spec.Claim) {
	r := &Rule{}
	if claim.Decl.Taclet != nil {
		r = taclet(claim, lib.scope())
	}
	r.Name, r.Params, r.Claim, r.Module, r.statement = claim.Name, claim.Params, claim, lib.Module, claim.Formula
	lib.own = append(lib.own, r)
	lib.rules[r.Name] = r
}

func (lib *Library) declareTactic(d *syntax.TacticDecl) {
	if lib.builtIn(d.Name.Text) != nil || lib.named[d.Name.Text] != nil || slices.Contains(combinators, d.Name.Text) {
		panic(syntax.Errorf(d.Name.Span, "there is already a tactic `%s`; choose another name", d.Name.Text))
	}
	lib.named[d.Name.Text] = d
}

// Lookup returns the rules of that name. A file's own hides an import's, which
// hides the shipped ones. Of those there may be one for each semantics.
func (lib *Library) Lookup(name string) []*Rule {
	for _, layer := range lib.layers {
		if r := layer.rules[name]; r != nil {
			return []*Rule{r}
		}
	}
	var found []*Rule
	for _, layer := range lib.shipped() {
		if r := layer.rules[name]; r != nil {
			found = append(found, r)
		}
	}
	return found
}

// Rules returns the theorems, taclets and axioms of the file and its imports, and then the shipped taclets.
func (lib *Library) Rules() []*Rule { return lib.rulesOf(lib.layers) }

// rulesOf leaves out a rule of an import that another hides, since a saved proof could not name it.
func (lib *Library) rulesOf(layers []*Library) []*Rule {
	var all []*Rule
	for _, layer := range slices.Concat(layers, lib.shipped()) {
		for _, r := range layer.own {
			if r.Shipped || lib.Lookup(r.Name)[0] == r {
				all = append(all, r)
			}
		}
	}
	return all
}

type setKey struct {
	name    string
	withOwn bool
}

// set returns the rules of a set that the proof of a claim may use, or nil if there are none.
func (lib *Library) set(name string, claim *spec.Claim) *ruleSet {
	key := setKey{name, !lib.beneathSets[claim]}
	if known, ok := lib.sets.Load(key); ok {
		return known.(*ruleSet)
	}
	layers := lib.layers
	if !key.withOwn {
		layers = layers[1:]
	}
	var set *ruleSet
	if rules := slices.DeleteFunc(lib.rulesOf(layers), func(r *Rule) bool { return !slices.Contains(r.Sets, name) }); len(rules) > 0 {
		set = newRuleSet(rules)
	}
	lib.sets.Store(key, set)
	return set
}

func (lib *Library) builtIn(name string) *Tactic {
	for _, tactics := range [][]Tactic{lib.extra, builtIns()} {
		if i := slices.IndexFunc(tactics, func(t Tactic) bool { return t.Name == name }); i >= 0 {
			return &tactics[i]
		}
	}
	return nil
}

// declaredTactic returns a tactic of the file or its imports, or nil.
func (lib *Library) declaredTactic(name string) *syntax.TacticDecl {
	return firstNamed(lib.layers, name)
}

func (lib *Library) namedTactic(name string) *syntax.TacticDecl {
	if d := lib.declaredTactic(name); d != nil {
		return d
	}
	return firstNamed(lib.shipped(), name)
}

func firstNamed(layers []*Library, name string) (d *syntax.TacticDecl) {
	for _, layer := range layers {
		d = cmp.Or(d, layer.named[name])
	}
	return d
}

// Tactics describes the built-in tactics, and then the named ones, whose Run is nil.
func (lib *Library) Tactics() []Tactic {
	all := slices.Clone(builtIns())
	for _, t := range lib.extra {
		if !slices.ContainsFunc(all, func(known Tactic) bool { return known.Name == t.Name }) {
			all = append(all, t)
		}
	}
	for _, layer := range slices.Concat(lib.layers, lib.shipped()) {
		for _, name := range slices.Sorted(maps.Keys(layer.named)) {
			d := layer.named[name]
			all = append(all, Tactic{Name: name, Usage: usageOf(d), Doc: "short for " + oneLine(d.Body.Span)})
		}
	}
	return all
}

func oneLine(s syntax.Span) string { return strings.Join(strings.Fields(s.Excerpt()), " ") }

package calculus

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/logic/elaborate"
	"github.com/clprove/clprove/syntax"
)

// A Library is the rules and tactics that the scripts of one file can use: its
// own, those of its imports, and the shipped ones. It is safe to share between goroutines.
type Library struct {
	Module *logic.Module

	scope   func() *elaborate.Scope
	own     []*Rule
	layers  []*Library // this one, then its imports
	rules   map[string]*Rule
	named   map[string]*syntax.TacticDecl
	extra   []Tactic
	shipped func() []*Library

	// A taclet in a set cannot be used to prove itself, nor what it cites.
	// So these claims see none of this file's sets, in whatever order they stand.
	beneathSets map[*logic.Claim]bool
	sets        sync.Map // setKey to *ruleSet
}

// Load reads the taclets and tactics of a module, and checks that its scripts
// name only what exists and that no claim rests on itself. Scripts may also use
// the extra tactics. The error is a [syntax.ErrorList].
func Load(module *logic.Module, extra ...Tactic) (*Library, error) {
	l := &loader{extra: extra, shipped: shipped, loaded: map[*logic.Module]*Library{}}
	return l.load(module), l.errors.Err()
}

type loader struct {
	extra   []Tactic
	shipped func() []*Library
	loaded  map[*logic.Module]*Library
	errors  syntax.ErrorList
}

func (l *loader) try(f func()) {
	if err := syntax.Catch(f); err != nil {
		l.errors = append(l.errors, err)
	}
}

func (l *loader) load(module *logic.Module) *Library {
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
				if claim.Model != nil || claim.Target != nil {
					panic(syntax.Errorf(claim.Decl.Proof.Span, "a claim with |=, `complies` or `refines` is checked without a proof; remove this one"))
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
func citable(claim *logic.Claim) bool {
	return (claim.Kind == logic.Theorem || claim.Kind == logic.Axiom) && claim.Model == nil && claim.Target == nil && claim.Decl != nil
}

// Cited returns the theorem, taclet or axiom that the scripts of a module know by a name, or nil.
func Cited(module *logic.Module, name string) *logic.Claim {
	seen := map[*logic.Module]bool{}
	var find func(m *logic.Module) *logic.Claim
	find = func(m *logic.Module) *logic.Claim {
		if seen[m] {
			return nil
		}
		seen[m] = true
		if i := slices.IndexFunc(m.Claims, func(c *logic.Claim) bool { return c.Name == name && citable(c) }); i >= 0 {
			return m.Claims[i]
		}
		for _, imported := range m.Imports {
			if claim := find(imported); claim != nil {
				return claim
			}
		}
		return nil
	}
	return find(module)
}

func (lib *Library) declareRule(claim *logic.Claim) {
	r := &Rule{}
	if claim.Decl.Taclet != nil {
		r = taclet(claim, lib.scope())
	}
	r.Name, r.Params, r.Claim, r.Module, r.statement = claim.Name, claim.Params, claim, lib.Module, claim.Formula
	lib.own, lib.rules[r.Name] = append(lib.own, r), r
}

func (lib *Library) declareTactic(d *syntax.TacticDecl) {
	if lib.builtIn(d.Name.Text) != nil || lib.named[d.Name.Text] != nil || slices.Contains(combinators, d.Name.Text) {
		panic(syntax.Errorf(d.Name.Span, "there is already a tactic `%s`; choose another name", d.Name.Text))
	}
	lib.named[d.Name.Text] = d
}

var combinators = []string{"try", "repeat", "all", "case", "orelse", "qed"}

// calls yields each call of a tactic in a step.
func calls(step *syntax.Step) iter.Seq[*syntax.Step] {
	return func(yield func(*syntax.Step) bool) {
		for pending := []*syntax.Step{step}; len(pending) > 0; pending = pending[1:] {
			if pending = append(pending, pending[0].Parts...); pending[0].Kind == syntax.CallStep && !yield(pending[0]) {
				return
			}
		}
	}
}

// checkTactics refuses a call of a tactic that does not exist.
func (lib *Library) checkTactics(script *syntax.Step, params []syntax.Ident) {
	for call := range calls(script) {
		name := call.Name
		if lib.builtIn(name.Text) != nil || slices.ContainsFunc(params, func(p syntax.Ident) bool { return p.Text == name.Text }) {
			continue
		}
		switch d := lib.namedTactic(name.Text); {
		case d != nil && (len(d.Params) != len(call.Args) || call.At != nil || call.As != nil || call.With != nil || call.Backwards):
			panic(syntax.Errorf(call.Span, "write `%s`", usageOf(d)))
		case d != nil:
		case len(lib.Lookup(name.Text)) > 0:
			panic(syntax.Errorf(name.Span, "`%s` is a rule; write `apply %[1]s`, `rewrite %[1]s` or `use %[1]s`", name.Text))
		default:
			var known []string
			for _, t := range lib.Tactics() {
				known = append(known, t.Name)
			}
			panic(syntax.Errorf(name.Span, "unknown tactic `%s`; %s", name.Text, elaborate.Suggest(name.Text, known, "`clprove rules --tactics` lists them")))
		}
	}
}

func usageOf(d *syntax.TacticDecl) string {
	var params []string
	for _, p := range d.Params {
		params = append(params, p.Text)
	}
	return strings.TrimSpace(d.Name.Text + " " + strings.Join(params, ", "))
}

// A citation is a place where a script names a rule of its own file.
type citation struct {
	rule *Rule
	at   syntax.Span
}

// citations returns every name in a script, and in the tactics it calls, that may stand for a rule of this file.
func (lib *Library) citations(script *syntax.Step, seen map[*syntax.TacticDecl]bool) []citation {
	var found []citation
	for call := range calls(script) {
		names := []string{call.Name.Text}
		if t := lib.builtIn(call.Name.Text); t == nil || t.Cites {
			for _, arg := range call.Args {
				names = append(names, nameOf(arg))
				if r := lib.rules[nameOf(arg)]; r != nil {
					found = append(found, citation{r, arg.Span})
				}
			}
		}
		for _, name := range names {
			if d := lib.declaredTactic(name); d != nil && !seen[d] {
				seen[d] = true
				found = append(found, lib.citations(d.Body, seen)...)
			}
		}
	}
	return found
}

// nameOf returns the bare name that e is, or "".
func nameOf(e *syntax.Expr) string {
	if e.Op == syntax.Name && e.Qualifier == "" && len(e.Args) == 0 {
		return e.Text
	}
	return ""
}

// orderCitations refuses a cycle, and finds the claims that taclets in sets rest on.
func (lib *Library) orderCitations(cites map[*Rule][]citation) {
	var path []string
	var visit func(r *Rule, done map[*logic.Claim]bool)
	open := map[*Rule]bool{}
	visit = func(r *Rule, done map[*logic.Claim]bool) {
		if done[r.Claim] {
			return
		}
		open[r], path = true, append(path, r.Name)
		for _, c := range cites[r] {
			if open[c.rule] {
				cycle := append(path[slices.Index(path, c.rule.Name):], c.rule.Name)
				panic(syntax.Errorf(c.at, "`%s` cites itself: %s", c.rule.Name, strings.Join(cycle, " -> ")))
			}
			visit(c.rule, done)
		}
		open[r], path, done[r.Claim] = false, path[:len(path)-1], true
	}
	lib.beneathSets = map[*logic.Claim]bool{}
	others := map[*logic.Claim]bool{}
	for _, r := range lib.own {
		if len(r.Sets) > 0 {
			visit(r, lib.beneathSets)
		} else if cites[r] != nil {
			visit(r, others)
		}
	}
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
func (lib *Library) set(name string, claim *logic.Claim) *ruleSet {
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
	all := slices.Concat(builtIns(), lib.extra)
	for _, layer := range slices.Concat(lib.layers, lib.shipped()) {
		for _, name := range slices.Sorted(maps.Keys(layer.named)) {
			d := layer.named[name]
			all = append(all, Tactic{Name: name, Usage: usageOf(d), Doc: "short for " + oneLine(d.Body.Span)})
		}
	}
	return all
}

func oneLine(s syntax.Span) string { return strings.Join(strings.Fields(s.Excerpt()), " ") }

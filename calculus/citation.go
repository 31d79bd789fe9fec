package calculus

import (
	"iter"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

var combinators = []string{"try", "repeat", "all", "case", "orelse", "qed"}

// calls yields each call of a tactic in a step.
func calls(step *syntax.Step) iter.Seq[*syntax.Step] {
	return func(yield func(*syntax.Step) bool) {
		for pending := []*syntax.Step{step}; len(pending) > 0; pending = pending[1:] {
			pending = append(pending, pending[0].Parts...)
			if pending[0].Kind == syntax.CallStep && !yield(pending[0]) {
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
		case d != nil && (len(d.Params) != len(call.Args) || call.At != nil || call.As != nil || call.With != nil ||
			call.Backwards || call.Decreases != nil):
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
	local := formulaNames(script)
	for call := range calls(script) {
		names := []string{call.Name.Text}
		if t := lib.builtIn(call.Name.Text); t == nil || t.Cites {
			for _, arg := range call.Args {
				names = append(names, nameOf(arg))
				if r := lib.rules[nameOf(arg)]; r != nil && !local(r.Name) {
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

// formulaNames returns a test for the names that a script gives to formulas, or that they get unasked.
// Should one of them stand for a rule after all, a cycle is found when the script runs.
func formulaNames(script *syntax.Step) func(string) bool {
	given := map[string]bool{}
	for call := range calls(script) {
		for _, name := range call.As {
			given[name.Text] = true
		}
		for _, arg := range call.Args {
			given[nameOf(arg)] = given[nameOf(arg)] || call.Name.Text == "intro"
		}
	}
	return func(name string) bool {
		return given[name] || slices.Contains([]string{"h", "ih", "inv"}, strings.TrimRight(name, "0123456789"))
	}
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
	var visit func(r *Rule, done map[*spec.Claim]bool)
	open := map[*Rule]bool{}
	visit = func(r *Rule, done map[*spec.Claim]bool) {
		if done[r.Claim] {
			return
		}
		open[r] = true
		path = append(path, r.Name)
		for _, c := range cites[r] {
			if open[c.rule] {
				cycle := append(path[slices.Index(path, c.rule.Name):], c.rule.Name)
				panic(syntax.Errorf(c.at, "`%s` cites itself: %s", c.rule.Name, strings.Join(cycle, " -> ")))
			}
			visit(c.rule, done)
		}
		open[r], path, done[r.Claim] = false, path[:len(path)-1], true
	}
	lib.beneathSets = map[*spec.Claim]bool{}
	others := map[*spec.Claim]bool{}
	for _, r := range lib.own {
		if len(r.Sets) > 0 {
			visit(r, lib.beneathSets)
		} else if cites[r] != nil {
			visit(r, others)
		}
	}
}

package system

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

// A source is one conjunct of a condition, as it is written.
type source struct {
	formula *logic.Expr
	kind    string // how the names of its kind begin
	label   string // or ""
}

var labelBefore = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:requires|ensures|invariant)\s+([\pL_][\pL\d_]*)\s*:\s*$`)
})

// sourcesOf lists the conditions from which the hypotheses of a claim's side goals may come.
func sourcesOf(claim *spec.SystemClaim) (sources []source) {
	add := func(kind string, conditions []spec.Condition) {
		for _, c := range conditions {
			var label []string
			if text := c.Span.Source; text != nil {
				label = labelBefore().FindStringSubmatch(text.Text[max(0, c.Span.Start-200):c.Span.Start])
			}
			for i, conjunct := range logic.Operands(logic.OpAnd, c.Formula) {
				if sources = append(sources, source{formula: conjunct, kind: kind}); label != nil {
					sources[len(sources)-1].label = numbered(label[1], i+1)
				}
			}
		}
	}
	if claim.System != nil {
		add("inv", claim.System.Invariants)
	}
	for _, p := range claim.Procedures {
		add("pre", p.Requires)
		for s := range spec.Statements(p.Body) {
			if add("inv", s.Invariants); s.Callee != nil {
				add("post", s.Callee.Ensures)
			}
		}
		add("post", p.Ensures)
	}
	return sources
}

func numbered(stem string, n int) string {
	if n == 1 {
		return stem
	}
	return stem + strconv.Itoa(n)
}

// sideGoal returns the items of a side goal, as they are written where that is known. The name of a hypothesis
// depends on what it says and not on its position, which gives it a second name.
func sideGoal(c *calculus.Call, sources []source, given formulas, goal *logic.Expr) (items []calculus.Item) {
	written := func(core *logic.Expr) source {
		for _, s := range sources {
			if version := versionOf(s.formula, core); version == s.formula || version != nil && s.kind != "pre" {
				return source{version, s.kind, s.label}
			}
		}
		return source{formula: c.Readable(core), kind: "h"}
	}
	for i, core := range given {
		s := written(core)
		if s.label == "" {
			s.label = s.kind + spelled(notation.Canonical(calculus.Folded(c.Claim().Defines, s.formula)))
		}
		name := s.label
		for n := 2; name == "goal" || slices.ContainsFunc(items, func(it calculus.Item) bool { return it.Name == name }); n++ {
			name = s.label + "_" + strconv.Itoa(n)
		}
		items = append(items, calculus.Item{Name: name, Also: numbered("h", i+1), Formula: s.formula})
	}
	return append(items, calculus.Item{Formula: written(goal).formula, Right: true})
}

var (
	binding   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(forall|exists|lambda) [^.]*\.`) })
	word      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\d_']+|=>|<=>|[<>!]?=|[<>!+-]`) })
	operators = map[string]string{"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "=": "eq", "!=": "ne", "!": "not", "+": "plus", "-": "minus", "=>": "then", "<=>": "iff"}
)

// longestName bounds the words of a formula that make its name.
const longestName = 6

// spelled returns the first words of a formula, each after an underscore.
func spelled(formula string) (name string) {
	for _, w := range word().FindAllString(binding().ReplaceAllString(formula, "$1"), longestName) {
		if operators[w] != "" {
			w = operators[w]
		}
		name += "_" + strings.ReplaceAll(w, "'", "")
	}
	return name
}

// versionOf returns a written formula with its variables in the versions, such as x'1, that make it mean a core one, or nil.
func versionOf(written, core *logic.Expr) *logic.Expr {
	versions := map[logic.Head]logic.Head{}
	seen := map[[2]*logic.Expr]bool{}
	var find func(part, in *logic.Expr)
	find = func(part, in *logic.Expr) {
		if pair := [2]*logic.Expr{part, in}; !seen[pair] && len(part.Args()) == len(in.Args()) {
			if seen[pair] = true; part.Symbol() != nil && in.Symbol() != nil && isVersion(part.Symbol(), in.Symbol()) {
				versions[part.Head()] = in.Head()
			}
			for i, arg := range part.Args() {
				find(arg, in.Arg(i))
			}
		}
	}
	if written.Has(logic.Modal) {
		return nil
	}
	find(symbolic.Core(written), core)
	version := logic.Replace(written, func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
		if head, found := versions[e.Head()]; found {
			if other, err := logic.Make(head, args...); err == nil {
				return other
			}
		}
		return e.With(args...)
	})
	if symbolic.Core(version) != core {
		return nil
	}
	return version
}

var versionMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'\d+`) })

func isVersion(of, s *logic.Symbol) bool {
	return s.Sort == of.Sort && versionMark().ReplaceAllString(s.Name, "") == of.Name
}

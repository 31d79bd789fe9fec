package decide_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
)

// The goals of the property test are over these declarations. Every term that
// is compared with a payment lies from 0 to top, so -1 and top+1 stand for all
// other payments, and brute force is exact.
const (
	boundedDeclarations = `
const c: Int
var x: Int
action pay(n: Int)
assume 0 <= c and c <= 2
assume 0 <= x and x <= 2
`
	top = 2
)

// A world is a state: its x, the x before it, and a bit for each payment from -1 to top+1 in the step between.
type world struct{ c, x, before, paid int }

func (w world) has(payment int) bool { return w.paid>>(payment+1)&1 == 1 }

// A tree is a formula without quantifiers: an atom, a `next`, a negation or a conjunction.
type tree struct {
	atom      func(world) bool
	next, not *tree
	and       []*tree
}

func not(t *tree) *tree    { return &tree{not: t} }
func and(t ...*tree) *tree { return &tree{and: t} }

// bindings holds the values of the quantified variables.
type bindings map[string]int

type (
	randomTerm struct {
		text  string
		value func(world, bindings) int
	}
	randomFormula struct {
		text string
		tree func(bindings) *tree
	}
)

type generator struct {
	*rand.Rand
	bound []string
}

// small returns a term whose value is from 0 to top.
func (g generator) small() randomTerm {
	switch n := g.IntN(4 + 2*len(g.bound)); {
	case n == 0:
		k := g.IntN(top + 1)
		return randomTerm{fmt.Sprint(k), func(world, bindings) int { return k }}
	case n == 1:
		return randomTerm{"c", func(w world, _ bindings) int { return w.c }}
	case n < 4:
		return randomTerm{"x", func(w world, _ bindings) int { return w.x }}
	default:
		name := g.bound[(n-4)/2]
		return randomTerm{name, func(_ world, b bindings) int { return b[name] }}
	}
}

func (g generator) term(depth int) randomTerm {
	if depth == 0 || g.IntN(2) == 0 {
		return g.small()
	}
	s, t := g.term(depth-1), g.term(depth-1)
	mod := func(n int) int { return (n%2 + 2) % 2 }
	op := []struct {
		format string
		apply  func(a, b int) int
	}{
		{"(%s + %s)", func(a, b int) int { return a + b }},
		{"(%s - %s)", func(a, b int) int { return a - b }},
		{"(%s * %s)", func(a, b int) int { return a * b }},
		{"((%s - %s) mod 2)", func(a, b int) int { return mod(a - b) }},
		{"((%s - %s) div 2)", func(a, b int) int { return (a - b - mod(a-b)) / 2 }},
		{"(if %[1]s < %[2]s then %[1]s else %[2]s)", func(a, b int) int { return min(a, b) }},
	}[g.IntN(6)]
	return randomTerm{fmt.Sprintf(op.format, s.text, t.text), func(w world, b bindings) int { return op.apply(s.value(w, b), t.value(w, b)) }}
}

func (g generator) comparison() (string, func(a, b int) bool) {
	i := g.IntN(4)
	return []string{"<", "<=", "=", "!="}[i], func(a, b int) bool { return []bool{a < b, a <= b, a == b, a != b}[i] }
}

func atom(text string, holds func(world, bindings) bool) randomFormula {
	return randomFormula{text, func(b bindings) *tree { return &tree{atom: func(w world) bool { return holds(w, b) }} }}
}

// step returns an action, and the condition that it puts on the state it reaches.
func (g generator) step() randomFormula {
	t := g.small()
	relation, compare := g.comparison()
	switch g.IntN(4) {
	case 0:
		return atom("any", func(world, bindings) bool { return true })
	case 1:
		return atom(fmt.Sprintf("any where (%s %s old(x))", t.text, relation), func(w world, b bindings) bool { return compare(t.value(w, b), w.before) })
	case 2:
		return atom("pay("+t.text+")", func(w world, b bindings) bool { return w.has(t.value(world{c: w.c, x: w.before}, b)) })
	}
	return atom(fmt.Sprintf("pay(?n) where (n %s %s)", relation, t.text), func(w world, b bindings) bool {
		for n := -1; n <= top+1; n++ {
			if w.has(n) && compare(n, t.value(w, b)) {
				return true
			}
		}
		return false
	})
}

func (g generator) formula(size, modalities int) randomFormula {
	switch n := g.IntN(8); {
	case size <= 1:
		s, t := g.term(2), g.term(1)
		relation, compare := g.comparison()
		return atom(s.text+" "+relation+" "+t.text, func(w world, b bindings) bool { return compare(s.value(w, b), t.value(w, b)) })
	case n < 3 && modalities > 0:
		step, after := g.step(), g.formula(size-1, modalities-1)
		return randomFormula{"[" + step.text + "](" + after.text + ")", func(b bindings) *tree {
			return &tree{next: not(and(step.tree(b), not(after.tree(b))))}
		}}
	case n == 3 && len(g.bound) < 2:
		name := fmt.Sprint("v", len(g.bound))
		body := generator{g.Rand, append(slices.Clip(g.bound), name)}.formula(size-1, modalities)
		return randomFormula{fmt.Sprintf("forall %[1]s: Int. 0 <= %[1]s and %[1]s <= %d => (%s)", name, top, body.text), func(b bindings) *tree {
			all := and()
			for v := range top + 1 {
				inner := bindings{name: v}
				maps.Copy(inner, b)
				all.and = append(all.and, body.tree(inner))
			}
			return all
		}}
	case n < 6:
		f := g.formula(size-1, modalities)
		return randomFormula{"!(" + f.text + ")", func(b bindings) *tree { return not(f.tree(b)) }}
	}
	f, h := g.formula(size/2, modalities), g.formula(size/2, modalities)
	return randomFormula{"(" + f.text + ") and (" + h.text + ")", func(b bindings) *tree { return and(f.tree(b), h.tree(b)) }}
}

// A demand says that a tree is to be true, or false.
type demand struct {
	tree  *tree
	holds bool
}

// bruteForce tries every world for every state.
type bruteForce map[string]bool

func satisfiable(t *tree) bool {
	for c := range top + 1 {
		if (bruteForce{}).successor(c, 0, []demand{{t, true}}) {
			return true
		}
	}
	return false
}

func (known bruteForce) successor(c, before int, demands []demand) bool {
	key := fmt.Sprint(before, demands)
	found, tried := known[key]
	for x := 0; x <= top && !tried && !found; x++ {
		for paid := 0; paid < 1<<(top+3) && !found; paid++ {
			found = known.meets(world{c, x, before, paid}, demands, nil, nil)
		}
	}
	known[key] = found
	return found
}

func (known bruteForce) meets(w world, demands, boxes, diamonds []demand) bool {
	if len(demands) == 0 {
		return !slices.ContainsFunc(diamonds, func(d demand) bool { return !known.successor(w.c, w.x, append(slices.Clip(boxes), d)) })
	}
	t, holds, rest := demands[0].tree, demands[0].holds, demands[1:]
	with := func(part *tree, holds bool) []demand { return append([]demand{{part, holds}}, rest...) }
	switch {
	case t.atom != nil:
		return t.atom(w) == holds && known.meets(w, rest, boxes, diamonds)
	case t.not != nil:
		return known.meets(w, with(t.not, !holds), boxes, diamonds)
	case t.next != nil && holds:
		return known.meets(w, rest, append(slices.Clip(boxes), demand{t.next, true}), diamonds)
	case t.next != nil:
		return known.meets(w, rest, boxes, append(slices.Clip(diamonds), demand{t.next, false}))
	case holds:
		for _, part := range t.and {
			rest = with(part, true)
		}
		return known.meets(w, rest, boxes, diamonds)
	}
	return slices.ContainsFunc(t.and, func(part *tree) bool { return known.meets(w, with(part, false), boxes, diamonds) })
}

package calculus

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/logic"
)

// An index finds the rules that might match a formula, in time that does not
// grow with the number of those that cannot. It is a trie of the patterns'
// operators in prefix order: a discrimination tree.
type index struct {
	rules    []ranked // whose patterns end here
	children map[indexKey]*index
	variable *index // for any subexpression

	operators [256]bool // of the children, which are slow to look up
}

type indexKey struct {
	head  logic.Head
	arity int
}

// A ranked is a rule with its place in the order in which rules are tried.
type ranked struct {
	*Rule
	rank int
}

func keyOf(e *logic.Expr) indexKey { return indexKey{e.Head(), len(e.Args())} }

// maxIndexed bounds how much of a pattern the index holds. The matcher decides the rest.
const maxIndexed = 64

func (root *index) add(r ranked) {
	node, m := root, matcher{variables: r.Params}
	pending := []*logic.Expr{r.Find.Formula}
	for count := 0; len(pending) > 0; count++ {
		e := pending[0]
		pending = pending[1:]
		if count > maxIndexed || m.isVariable(e) || e.Op() == logic.OpExact && m.isVariable(e.Arg(0)) {
			node.variable = cmp.Or(node.variable, &index{})
			node = node.variable
			continue
		}
		if node.children == nil {
			node.children = map[indexKey]*index{}
		}
		node.operators[e.Op()] = true
		node.children[keyOf(e)] = cmp.Or(node.children[keyOf(e)], &index{})
		node, pending = node.children[keyOf(e)], slices.Concat(e.Args(), pending)
	}
	node.rules = append(node.rules, r)
}

// candidates returns, in order, the rules whose patterns might match e.
func (root *index) candidates(e *logic.Expr) []ranked {
	found := root.collect(&queue{first: e}, nil)
	slices.SortFunc(found, func(a, b ranked) int { return a.rank - b.rank })
	return found
}

// A queue is the subexpressions that are still to be read.
type queue struct {
	first *logic.Expr
	rest  *queue
}

func (node *index) collect(pending *queue, found []ranked) []ranked {
	switch {
	case node == nil:
		return found
	case pending == nil:
		return append(found, node.rules...)
	}
	e, rest := pending.first, pending.rest
	found = node.variable.collect(rest, found)
	if !node.operators[e.Op()] {
		return found
	}
	if child := node.children[keyOf(e)]; child != nil {
		for _, arg := range slices.Backward(e.Args()) {
			rest = &queue{arg, rest}
		}
		found = child.collect(rest, found)
	}
	return found
}

// A ruleSet is rules, indexed by what they find.
type ruleSet struct{ rewriting, onLeft, onRight index }

func newRuleSet(rules []*Rule) *ruleSet {
	set := &ruleSet{}
	for i, r := range rules {
		switch {
		case r.Rewrites():
			set.rewriting.add(ranked{r, i})
		case r.Find.Formula != nil:
			set.side(r.Find).add(ranked{r, i})
		}
	}
	return set
}

func (set *ruleSet) side(it Item) *index {
	if it.Right {
		return &set.onRight
	}
	return &set.onLeft
}

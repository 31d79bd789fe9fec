package monitor

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Shard is one of Count monitors that read the same log, and share its instances. Index counts from 0.
// The zero Shard has them all.
//
// An instance belongs to the shard of its key, which is the first value that its clause binds. Every
// shard computes the variables, and keeps the instances on which others depend, but tells only of its own.
type Shard struct{ Index, Count int }

// splitting says how the instances of a node are split among shards.
type splitting struct {
	keyed      bool   // its key is the first of its Vars
	matchKey   *Value // or else this, which is the first of its Match
	replicated bool   // every shard keeps it
}

// has reports whether a key is the shard's. The hash is the same on every machine.
func (s Shard) has(key Value) bool {
	const offset, prime = 14695981039346656037, 1099511628211 // of FNV-1a
	hash := uint64(offset)
	for i := range len(key.text) {
		hash = (hash ^ uint64(key.text[i])) * prime
	}
	return mix(mix(hash, uint64(key.num)), uint64(key.den))%uint64(s.Count) == uint64(s.Index)
}

// hasInstance reports whether the shard tells of an instance. The first one tells of those without a key.
func (s Shard) hasInstance(n *node, values []Value) bool {
	return s.Count == 0 || n.keyed && s.has(values[0]) || !n.keyed && s.Index == 0
}

// hasViolation is hasInstance for a violation whose values are loaded.
func (s Shard) hasViolation(n *node) bool {
	return s.Count == 0 || n.keyed && s.has(*n.slots[0]) || !n.keyed && s.has(*n.matchKey)
}

func (s Shard) hasAct(a Action) bool {
	return s.Count == 0 || len(a.Args) > 0 && s.has(a.Args[0]) || len(a.Args) == 0 && s.Index == 0
}

// Split makes the monitor one shard. Call it before [Monitor.Start]. The error names each clause that cannot be split.
func (m *Monitor) Split(shard Shard) error {
	if shard.Index < 0 || shard.Index >= shard.Count {
		return fmt.Errorf("there is no shard %d among %d; they count from 0", shard.Index, shard.Count)
	}
	var errs syntax.ErrorList
	for _, c := range m.clauses {
		if reason := m.split(c); reason != "" {
			errs = append(errs, syntax.Errorf(c.Span, "clause `%s` cannot be split among shards: %s; move it to a contract that one monitor follows whole", c.Name, reason))
		}
	}
	if m.shard = shard; errs != nil {
		return errs
	}
	return nil
}

// split finds the keys of a clause's nodes, or says why it cannot.
func (m *Monitor) split(c *clause) (reason string) {
	if c.violated != nil || c.met != nil {
		return "what happens to it in one shard is needed in all"
	}
	nodes, keyOf := map[*network.Node]*node{}, func(vars []*logic.Symbol) *logic.Expr {
		if len(vars) == 0 || !network.Named(vars[0]) {
			return nil
		}
		return logic.Ref(vars[0])
	}
	for _, n := range c.nodes {
		nodes[n.Node], n.keyed = n, keyOf(n.Vars) != nil
	}
	for n := range leadingTo(c, nodes, func(n *node) bool { return n.projections != nil || !n.keyed }) {
		n.replicated = true
	}
	for _, n := range c.nodes {
		key, read := keyOf(n.Vars), []*logic.Expr{n.Urgent}
		if !n.keyed && n.judged {
			if key = keyOf(n.OnStep.Match); key == nil || n.on[onTick].violations != nil {
				return "it has a norm with no ?x to serve as a key"
			}
			n.matchKey = n.on[onStep].match[0]
		}
		for _, e := range edgesOf(n) {
			read = append(append(read, e.Guard), e.Args...)
			if to := nodes[e.To]; (n.keyed || e.Role == network.Repairs) && to.binding && (!to.keyed || e.Args[0] != key) {
				return "its norms do not all keep its first ?x"
			}
		}
		if slices.Contains(slices.Collect(logic.Subexprs(read...)), logic.Ok) {
			return "it reads `ok`, which depends on all instances"
		}
	}
	return ""
}

package symbolic

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
)

// An eliminator removes the choices from a set of rules by resolution (Davis
// and Putnam). What remains are the conditions under which no choice obeys them.
//
// Rules with the same choices are one rule, in force when any of them is. A
// thousand clauses that oblige or forbid one action thus make two rules, and no
// pair of clauses is ever looked at.
type eliminator struct {
	*reach.System
	ctx        context.Context
	rules      map[string]*rule
	with       map[reach.Lit][]*rule // by choice and sign; may hold rules that are gone
	count      map[reach.Lit]int
	removed    map[reach.Lit]removal
	effort     int
	incomplete bool // some resolvents were left out
	coupled    int  // the most instances of one clause that a rule, or a knot, has rested on

	impossible map[int][]Way // by offer
}

// A rule says that one of its choices holds, whenever one of its ways does.
type rule struct {
	choices []reach.Lit
	offer   int // if not noOffer, it holds only of a step that is to match that offer
	ways    []Way
	gone    bool
}

const noOffer = 0

// A Way is a condition on the present state.
type Way struct {
	Holds  reach.Lit
	data   bool     // Z3 may be needed, so it is best searched for apart from the others
	copies []copyOf // the instances with witnesses that it rests on
}

type copyOf struct {
	clause *contract.Clause
	index  int
}

// A removal holds the rules that asked for a choice, and against it, when it was removed.
type removal struct {
	pro, con  []*rule
	solutions map[int]map[reach.Lit]bool // instead, for a choice of a knot
}

const (
	// denseLimit is the number of resolvents past which a choice is part of a knot.
	denseLimit = 8
	// maxWays is how many conditions with data one rule keeps apart.
	maxWays = 256
	// spareEffort is how many resolvents are allowed beyond effortPerRule for each rule given.
	// Contracts need about one for each; choices that all depend on each other need exponentially many.
	spareEffort, effortPerRule = 20_000, 20
)

func newEliminator(ctx context.Context, s *reach.System) *eliminator {
	return &eliminator{System: s, ctx: ctx, rules: map[string]*rule{}, with: map[reach.Lit][]*rule{}, count: map[reach.Lit]int{},
		removed: map[reach.Lit]removal{}, impossible: map[int][]Way{}, effort: spareEffort}
}

// add files a rule. One without choices is a result, and each of those is kept apart.
func (e *eliminator) add(choices []reach.Lit, offer int, ways ...Way) {
	// A rule that always holds counts too: with one instance more it may not.
	for _, w := range ways {
		e.coupled = max(e.coupled, width(w.copies))
	}
	ways = slices.DeleteFunc(slices.Clone(ways), func(w Way) bool { return w.Holds == reach.False })
	slices.Sort(choices)
	choices = slices.Compact(choices)
	key := binary.AppendUvarint(nil, uint64(offer))
	for i, l := range choices {
		if i > 0 && choices[i-1] == l.Not() {
			return
		}
		key = binary.AppendUvarint(key, uint64(l))
	}
	if len(ways) == 0 || len(choices) == 0 {
		e.impossible[offer] = append(e.impossible[offer], ways...)
		return
	}
	r := e.rules[string(key)]
	if r == nil {
		r = &rule{choices: choices, offer: offer}
		e.rules[string(key)] = r
		for _, l := range choices {
			e.with[l] = append(e.with[l], r)
			e.count[l] = e.count[l] + 1
		}
	}
	for _, w := range ways {
		i := slices.IndexFunc(r.ways, func(other Way) bool { return other.Holds == w.Holds || !other.data && !w.data })
		if i < 0 && len(r.ways) < maxWays {
			r.ways = append(r.ways, w)
			continue
		}
		other := &r.ways[max(i, 0)]
		*other = Way{e.Or(other.Holds, w.Holds), other.data || w.data, union(other.copies, w.copies)}
	}
}

// width returns the largest number of the instances that are of one clause.
func width(copies []copyOf) (most int) {
	run := 0
	for i, c := range copies {
		if i > 0 && copies[i-1].clause != c.clause {
			run = 0
		}
		run++
		most = max(most, run)
	}
	return most
}

func union(a, b []copyOf) []copyOf {
	if len(a) == 0 || len(b) == 0 {
		return append(a[:len(a):len(a)], b...)
	}
	all := slices.Concat(a, b)
	slices.SortFunc(all, func(x, y copyOf) int {
		return cmp.Or(cmp.Compare(x.clause.Index, y.clause.Index), cmp.Compare(x.index, y.index))
	})
	return slices.Compact(all)
}

// removeAll removes the choices, those with the fewest resolvents first.
// They are independent if nothing but the rules restricts them.
func (e *eliminator) removeAll(choices []reach.Lit, independent bool) {
	left := map[reach.Lit]bool{}
	for _, x := range choices {
		left[x] = true
	}
	for limit := 0; len(left) > 0; limit += limit/2 + 1 {
		if independent && limit > denseLimit {
			e.cutKnots(choices, left)
			independent = false
		}
		choices = slices.DeleteFunc(choices, func(x reach.Lit) bool { return !left[x] })
		for todo := slices.Clone(choices); len(todo) > 0; todo = todo[1:] {
			if x := todo[0]; left[x] && e.count[x]*e.count[x.Not()] <= limit {
				delete(left, x)
				todo = append(todo, e.remove(x)...)
			}
		}
	}
}

func (e *eliminator) retire(r *rule) {
	r.gone = true
	for _, l := range r.choices {
		e.count[l]--
	}
}

// remove resolves on a choice, and returns the others whose rules that changed.
func (e *eliminator) remove(x reach.Lit) (touched []reach.Lit) {
	take := func(l reach.Lit) []*rule {
		rules := slices.DeleteFunc(e.with[l], func(r *rule) bool { return r.gone })
		delete(e.with, l)
		for _, r := range rules {
			e.retire(r)
			for _, other := range r.choices {
				touched = append(touched, other.Wire())
			}
		}
		return rules
	}
	pro, con := take(x), take(x.Not())
	e.removed[x] = removal{pro: pro, con: con}
	for _, p := range pro {
		if err := e.ctx.Err(); err != nil {
			panic(refusal{err})
		}
		for _, c := range con {
			if p.offer != c.offer && p.offer != noOffer && c.offer != noOffer {
				continue
			}
			// Once the effort is spent, only rules that get shorter are made. The clashes that those lead to are real.
			if e.effort < 0 && min(len(p.choices), len(c.choices)) > 1 {
				e.incomplete = true
				continue
			}
			e.effort -= len(p.ways) * len(c.ways)
			var ways []Way
			for _, v := range p.ways {
				for _, w := range c.ways {
					ways = append(ways, Way{e.And(v.Holds, w.Holds), v.data || w.data, union(v.copies, w.copies)})
				}
			}
			e.add(slices.DeleteFunc(slices.Concat(p.choices, c.choices), func(l reach.Lit) bool { return l.Wire() == x }), max(p.offer, c.offer), ways...)
		}
	}
	return touched
}

// A strategy settles each choice in a state, in the reverse order of their
// removal: as a rule compels, and otherwise as it prefers. Wherever the rules
// can be obeyed, it obeys them.
type strategy struct {
	*eliminator
	offered func(offer int) reach.Lit
	settle  func(choice, compelled, barred reach.Lit) reach.Lit
	values  map[reach.Lit]reach.Lit
}

func (s *strategy) value(l reach.Lit) reach.Lit {
	x := l.Wire()
	value, known := s.values[x]
	if r := s.removed[x]; !known {
		if r.solutions != nil {
			value = s.solved(x, r.solutions)
		} else {
			value = s.settle(x, s.needs(r.pro, x), s.needs(r.con, x))
		}
		s.values[x] = value
	}
	return value.Is(!l.Negated())
}

// needs says that one of the rules is in force, and has only the choice x left.
func (s *strategy) needs(rules []*rule, x reach.Lit) reach.Lit {
	var some []reach.Lit
	for _, r := range rules {
		all := []reach.Lit{s.offered(r.offer), anyOf(s.System, r.ways)}
		for _, l := range r.choices {
			if l.Wire() != x && all[0] != reach.False {
				all = append(all, s.value(l).Not())
			}
		}
		some = append(some, s.And(all...))
	}
	return s.Or(some...)
}

func anyOf(s *reach.System, ways []Way) reach.Lit {
	each := make([]reach.Lit, len(ways))
	for i, w := range ways {
		each[i] = w.Holds
	}
	return s.Or(each...)
}

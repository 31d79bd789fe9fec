package oracle

import "slices"

// A machine runs a contract.
type machine struct {
	clauses []clause
	moves   []move
	after   map[string][]transition
}

// A state has the norms of each clause.
type state struct {
	p     bool
	norms [][]norm
	key   string
}

// A transition is a move, or the passing of a midnight.
type transition struct {
	move
	midnight bool
	violated []int // clauses
	to       *state
}

func newMachine(v vocabulary, clauses []clause) *machine {
	return &machine{clauses, v.moves(), map[string][]transition{}}
}

// state settles the overrides among some norms. Only a later clause overrides an earlier one.
func (k *machine) state(p bool, norms [][]norm) *state {
	s := &state{p: p, norms: norms, key: map[bool]string{true: "p"}[p]}
	for i, c := range slices.Backward(k.clauses) {
		for at, n := range norms[i] {
			if n.op == withinDays {
				// Here an override ends only with a day, which is then the first of the new period.
				if n.held = n.lifted != 0; n.held {
					n.left = n.n - 1
				}
				norms[i][at] = n.keyed()
			}
		}
		norms[i] = set(norms[i])
		s.key += "/" + keyOf(norms[i])
		for _, j := range c.overrides {
			for _, winner := range norms[i] {
				for at, loser := range norms[j] {
					norms[j][at].lifted |= winner.lifts(loser, k.moves)
				}
			}
		}
	}
	return s
}

func (k *machine) first(p bool) *state {
	var norms [][]norm
	for _, c := range k.clauses {
		norms = append(norms, set(norm{}.start(c.formula, p, 0)))
	}
	return k.state(p, norms)
}

func (k *machine) take(s *state, t transition) transition {
	var norms [][]norm
	t.violated = nil
	for i := range k.clauses {
		o := react(s.norms[i], func(n norm) outcome {
			if t.midnight {
				return n.afterMidnight(s.p)
			}
			return n.afterMove(t.move)
		})
		if norms = append(norms, o.inForce()); o.violated {
			t.violated = append(t.violated, i)
		}
	}
	if t.midnight {
		t.p = s.p
	}
	t.to = k.state(t.p, norms)
	return t
}

// transitions lists the midnight, and then each move.
func (k *machine) transitions(s *state) []transition {
	if k.after[s.key] == nil {
		all := []transition{k.take(s, transition{midnight: true})}
		for _, m := range k.moves {
			all = append(all, k.take(s, transition{move: m}))
		}
		k.after[s.key] = all
	}
	return k.after[s.key]
}

// The results of a search, other than a number of steps.
const (
	none     = -1
	tooLarge = -2
)

const maxStates = 300

// A visit is a place that a search reaches, where the goal may be met. Only a step is not free.
type visit[S any] struct {
	place      S
	key        string
	free, goal bool
}

// shortest returns the fewest steps that lead to a goal.
func shortest[S any](level []visit[S], next func(S) []visit[S]) int {
	seen := map[string]bool{}
	for steps := 0; level != nil; steps++ {
		var later []visit[S]
		for i := 0; i < len(level); i++ {
			switch v := level[i]; {
			case v.goal:
				return steps
			case len(seen) > maxStates:
				return tooLarge
			case !seen[v.key]:
				seen[v.key] = true
				for _, w := range next(v.place) {
					if w.free {
						level = append(level, w)
					} else {
						later = append(later, w)
					}
				}
			}
		}
		level = later
	}
	return none
}

// open reports whether a compliant step matches g.
func (k *machine) open(s *state, g *step, x uint8) bool {
	return slices.ContainsFunc(k.transitions(s)[1:], func(t transition) bool { return t.violated == nil && g.matches(t.move, x) != 0 })
}

// meets reports whether compliant steps can meet a duty before it is over.
func (k *machine) meets(s *state, duty norm) bool {
	return none != shortest([]visit[*state]{{place: s, key: s.key}}, func(s *state) (all []visit[*state]) {
		for _, t := range k.transitions(s) {
			met, _ := duty.follow(t.move)
			if met := met != 0 && !t.midnight; t.violated == nil && (met || !duty.afterMove(t.move).gone() || t.midnight) {
				all = append(all, visit[*state]{place: t.to, key: t.to.key, goal: met})
			}
		}
		return all
	})
}

func (o outcome) gone() bool { return o.stays == nil }

// follows reports whether a norm of clause i can be followed. An alternative can if it could in place of its `or`.
func (k *machine) follows(s *state, i int, n norm) bool {
	for _, option := range n.options {
		norms := slices.Clone(s.norms)
		norms[i] = set(append(slices.DeleteFunc(slices.Clone(norms[i]), func(m norm) bool { return m.key == n.key }), option...))
		if chosen := k.state(s.p, norms); k.open(chosen, anyStep, 0) && !slices.ContainsFunc(option, func(m norm) bool { return !k.follows(chosen, i, m) }) {
			return true
		}
	}
	if n.op == eventually || n.op == withinDays {
		return n.held || k.meets(s, n)
	}
	return n.op != either && !slices.ContainsFunc(n.offers(), func(g *step) bool { return !k.open(s, g, n.x) })
}

func (k *machine) inConflict(s *state) bool {
	for i, norms := range s.norms {
		if slices.ContainsFunc(norms, func(n norm) bool { return !k.follows(s, i, n) }) {
			return true
		}
	}
	return !k.open(s, anyStep, 0)
}

// conflict returns the length of a shortest run to a conflict.
func (k *machine) conflict() int {
	verdicts := map[string]bool{}
	at := func(s *state, free bool) visit[*state] {
		if _, known := verdicts[s.key]; !known && len(verdicts) <= 2*maxStates {
			verdicts[s.key] = k.inConflict(s)
		}
		return visit[*state]{s, s.key, free, verdicts[s.key]}
	}
	steps := shortest([]visit[*state]{at(k.first(false), true), at(k.first(true), true)}, func(s *state) (all []visit[*state]) {
		for _, t := range k.transitions(s) {
			all = append(all, at(t.to, t.midnight))
		}
		return all
	})
	if len(verdicts) > 2*maxStates {
		return tooLarge
	}
	return steps
}

// breach returns the length of a shortest run that complies with one contract and violates another.
func (k *machine) breach(other *machine) int {
	type pair [2]*state
	at := func(s, t *state) visit[pair] { return visit[pair]{place: pair{s, t}, key: s.key + "|" + t.key} }
	return shortest([]visit[pair]{at(k.first(false), other.first(false)), at(k.first(true), other.first(true))}, func(s pair) (all []visit[pair]) {
		for i, t := range k.transitions(s[0]) {
			if u := other.transitions(s[1])[i]; t.violated == nil {
				v := at(t.to, u.to)
				v.free, v.goal = t.midnight, u.violated != nil
				all = append(all, v)
			}
		}
		return all
	})
}

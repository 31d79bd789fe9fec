package symbolic

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/contract/internal/reach"
)

// A knot is a set of choices that rules tie together too densely for resolution to be cheap.
type knot struct {
	choices []reach.Lit
	rules   []*rule
}

// cutKnots settles each knot whose rules can all be obeyed at once, with any one
// offer. Such rules never clash, whichever of them are in force.
func (e *eliminator) cutKnots(choices []reach.Lit, left map[reach.Lit]bool) {
	seen, taken := map[reach.Lit]bool{}, map[*rule]bool{}
	for _, first := range choices {
		if !left[first] || seen[first] {
			continue
		}
		k := knot{choices: []reach.Lit{first}}
		seen[first] = true
		for i := 0; i < len(k.choices); i++ {
			for _, r := range slices.Concat(e.with[k.choices[i]], e.with[k.choices[i].Not()]) {
				if r.gone || taken[r] {
					continue
				}
				taken[r] = true
				k.rules = append(k.rules, r)
				for _, l := range r.choices {
					if x := l.Wire(); left[x] && !seen[x] {
						seen[x] = true
						k.choices = append(k.choices, x)
					}
				}
			}
		}
		if solutions := e.solutions(k, left); solutions != nil {
			for _, x := range k.choices {
				delete(left, x)
				e.removed[x] = removal{solutions: solutions}
			}
			var copies []copyOf
			for _, r := range k.rules {
				e.retire(r)
				for _, w := range r.ways {
					copies = union(copies, w.copies)
				}
			}
			e.coupled = max(e.coupled, width(copies))
		}
	}
}

// solutions returns, for no offer and for each that a knot has, choices that obey its rules; or nil.
func (e *eliminator) solutions(k knot, left map[reach.Lit]bool) map[int]map[reach.Lit]bool {
	demanded := map[int][]reach.Lit{noOffer: nil}
	for _, r := range k.rules {
		own := slices.DeleteFunc(slices.Clone(r.choices), func(l reach.Lit) bool { return !left[l.Wire()] })
		demanded[r.offer] = append(demanded[r.offer], e.Or(own...))
	}
	solutions := map[int]map[reach.Lit]bool{}
	for _, offer := range slices.Sorted(maps.Keys(demanded)) {
		leaves, found, err := e.Satisfy(e.ctx, e.And(e.And(demanded[noOffer]...), e.And(demanded[offer]...)))
		must(found, err)
		if !found {
			return nil
		}
		solutions[offer] = map[reach.Lit]bool{}
		for _, l := range leaves {
			solutions[offer][l] = true
		}
	}
	return solutions
}

// solved returns the value that a choice of a knot has for the offer in question.
func (s *strategy) solved(x reach.Lit, solutions map[int]map[reach.Lit]bool) reach.Lit {
	usual := solutions[noOffer][x]
	var otherwise []reach.Lit
	for _, offer := range slices.Sorted(maps.Keys(solutions)) {
		if solutions[offer][x] != usual {
			otherwise = append(otherwise, s.offered(offer))
		}
	}
	return s.Or(otherwise...).Is(!usual)
}

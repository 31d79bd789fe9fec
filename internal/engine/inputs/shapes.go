package inputs

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/clprove/clprove/internal/trusted/spec"
)

// mostShapes bounds the questions of [search.shapes].
const mostShapes = 16

// shapes asks Z3 about a few random heaps, the smallest first, whose numbers and ghost values are
// left open. With the references known, a recursive definition unfolds only along them.
func (s *search) shapes(p *spec.Procedure) {
	if p.Heap == nil {
		return
	}
	g, seen := &generator{Rand: rand.New(rand.NewPCG(2, 1)), procedure: p}, map[string]bool{}
	var modes []mode
	for tries := range mostTries / 3 {
		g.size = 1 + min(tries/6, 2)
		m, key := mode{shape: g.call(-1), loose: tries%2 == 1}, ""
		for _, o := range m.shape.Objects {
			key += o.Class + strconv.Itoa(o.Length)
		}
		for _, slot := range slots(p, m.shape) {
			if slot.refers && !m.loose {
				key += " " + slot.Value
			}
		}
		if !seen[key] && len(m.shape.Objects)-len(p.Heap.Literals()) <= mostObjects {
			seen[key], modes = true, append(modes, m)
		}
	}
	slices.SortStableFunc(modes, func(a, b mode) int { return cmp.Compare(len(a.shape.Objects), len(b.shape.Objects)) })
	asked := map[int]int{} // by the number of objects, so that the small ones leave some questions over
	for total := 0; len(modes) > 0 && total < mostShapes && s.Run == nil && s.ctx.Err() == nil; modes = modes[1:] {
		objects := modes[0].shape.Objects[len(p.Heap.Literals()):]
		if asked[len(objects)] == mostShapes/4 {
			continue
		}
		entries := max(small.entries, min(len(objects), larger.entries))
		for _, o := range objects {
			entries = max(entries, o.Length)
		}
		w, outcome := s.solve(p, bound{2, entries, entries + 1, entries + 1}, modes[0])
		if outcome == tooHard {
			return
		} else if w.asked {
			total++
			asked[len(objects)]++
		}
	}
}

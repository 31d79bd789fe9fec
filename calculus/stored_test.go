package calculus

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestStoredGoalsShareTheirItems(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	g, stored := &Goal{}, storedGoal{}
	runs, held := map[*Item]bool{}, 0
	const steps = 2000
	for i := range steps {
		at := random.IntN(len(g.Items) + 1)
		items := slices.Insert(slices.Clone(g.Items), at, Item{Name: strconv.Itoa(i)})
		if at > 0 && i%4 == 0 {
			items = slices.Delete(items, at-1, at)
		}
		g = &Goal{Items: items}
		stored = stored.next(g)
		if !slices.Equal(stored.goal().Items, g.Items) {
			t.Fatalf("step %d: another goal comes back", i)
		}
		for _, run := range stored.runs {
			if !runs[&run[0]] {
				runs[&run[0]], held = true, held+len(run)
			}
		}
	}
	if held > 2*runLength*steps || len(stored.runs) > 4*len(g.Items)/runLength {
		t.Errorf("%d steps hold %d items, and the last has %d in %d runs", steps, held, len(g.Items), len(stored.runs))
	}
}

package scc_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/clprove/clprove/internal/trusted/scc"
)

func TestComponentsComeAfterWhatTheyReach(t *testing.T) {
	edges := [][]int{0: {1, 4}, 1: {2}, 2: {3, 1}, 3: {3}, 4: {2, 0}, 5: {0}}
	var found [][]int
	finder := scc.Finder[int]{
		Successors: func(v int) []int { return edges[v] },
		Found:      func(component []int) { found = append(found, slices.Sorted(slices.Values(component))) },
	}
	for _, root := range []int{0, 2, 5} {
		finder.Walk(root)
	}
	if got, want := fmt.Sprint(found), "[[3] [1 2] [0 4] [5]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

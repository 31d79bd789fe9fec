package search

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/sequent"
)

// A name records that a least fixpoint was unfolded on the way to a formula, as
// a node of a Safra tree does. To the kernel it is a rank.
type name struct {
	priority int // of the fixpoint; an outer one has the smaller
	level    int // from 1, by age
}

// unnamed is the level of a name that was made in this state.
const unnamed = math.MaxInt

// A history is the names of a formula, those of outer fixpoints first. Equal histories are one pointer.
type history struct {
	names  []name
	id     int32
	longer map[name]*history
	ranks  *sequent.Ranks // once they are needed
}

// An item is a formula with its history.
type item struct {
	lit     sat.Lit
	history *history
}

type histories struct {
	empty *history
	count int32
}

func (hs *histories) of(names []name) *history {
	h := hs.empty
	for i, n := range names {
		if h.longer[n] == nil {
			hs.count++
			if h.longer == nil {
				h.longer = map[name]*history{}
			}
			h.longer[n] = &history{names: slices.Clone(names[:i+1]), id: hs.count}
		}
		h = h.longer[n]
	}
	return h
}

// unfolded returns the history after a fixpoint is unfolded. The fixpoints inside it start afresh.
func (hs *histories) unfolded(h *history, priority int, least bool) *history {
	kept := h.names
	for len(kept) > 0 && kept[len(kept)-1].priority > priority {
		kept = kept[:len(kept)-1]
	}
	if least {
		kept = append(slices.Clip(kept), name{priority, unnamed})
	}
	return hs.of(kept)
}

// beats reports whether h is the one to keep when a formula has two histories:
// the one that has gone further with an outer fixpoint, or did so earlier.
func (h *history) beats(other *history) bool {
	common := min(len(h.names), len(other.names))
	order := slices.CompareFunc(h.names[:common], other.names[:common], func(a, b name) int {
		return cmp.Or(cmp.Compare(a.priority, b.priority), cmp.Compare(a.level, b.level))
	})
	return order < 0 || order == 0 && len(h.names) > len(other.names)
}

// advanced reports whether name i's fixpoint has been unfolded again since.
func advanced(names []name, i int) bool {
	return i+1 < len(names) && names[i+1].priority == names[i].priority
}

// renumber gives the new names of a state's items their levels, resets each name
// that has advanced in all its items, and closes the gaps. It returns where each
// level came from, and a priority for the game: even if the oldest name that
// changed was reset, and odd if it vanished.
func (hs *histories) renumber(items []item) (renamed []item, sources []sequent.Source, priority int) {
	oldest := 0
	stalled := map[int]bool{}
	for _, it := range items {
		for i, n := range it.history.names {
			if n.level != unnamed {
				oldest = max(oldest, n.level)
				stalled[n.level] = stalled[n.level] || !advanced(it.history.names, i)
			}
		}
	}
	lists := make([][]name, len(items))
	fresh := map[*history]int{} // by the history that the new name ends
	var levels []int
	for k, it := range items {
		for i, n := range it.history.names {
			if n.level == unnamed {
				key := hs.of(it.history.names[:i+1])
				if fresh[key] == 0 {
					fresh[key] = oldest + len(fresh) + 1
				}
				n.level = fresh[key]
			}
			lists[k] = append(lists[k], n)
			levels = append(levels, n.level)
			if n.level <= oldest && !stalled[n.level] {
				break
			}
		}
	}
	slices.Sort(levels)
	levels = slices.Compact(levels)
	for _, level := range levels {
		source := sequent.Source{}
		if level <= oldest {
			source = sequent.Source{Level: level, Lowered: !stalled[level]}
		}
		sources = append(sources, source)
	}
	for k, names := range lists {
		for i := range names {
			at, _ := slices.BinarySearch(levels, names[i].level)
			names[i].level = at + 1
		}
		renamed = append(renamed, item{items[k].lit, hs.of(names)})
	}
	level := 1
	for level <= len(sources) && sources[level-1] == (sequent.Source{Level: level}) {
		level++
	}
	if level <= len(sources) && sources[level-1].Level == level {
		return renamed, sources, 2 * level
	}
	return renamed, sources, 2*level - 1
}

// identify returns a key for items that are sorted by literal.
func identify(items []item) string {
	key := make([]byte, 0, 4*len(items))
	for _, it := range items {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(it.lit)), uint64(it.history.id))
	}
	return string(key)
}

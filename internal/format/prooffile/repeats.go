package prooffile

const (
	// A shorter run is cheaper to read word by word.
	minRepeat = 4
	// maxRepeat keeps a proof within a constant times the size of its file.
	maxRepeat = 256
	// recentBits sizes the memory of runs. Steps mostly repeat those just before them.
	recentBits = 16
)

// A run is a part of the list of a step, all counted from 0.
type run struct{ step, first, length int32 }

// repeats finds the runs that the lists of earlier steps have too.
type repeats[T ~int | ~int32] struct {
	lists  [][]T
	recent map[uint16][2]run // by the hash of their first words: the latest two
}

func hashOfRun[T ~int | ~int32](words []T) uint16 {
	var h uint64
	for _, word := range words[:minRepeat] {
		h = (h + uint64(word)) * 0x9e3779b97f4a7c15
	}
	return uint16(h >> (64 - recentBits))
}

// longest returns a known run that the words start with. Its length is 0 if there is none worth repeating.
func (r *repeats[T]) longest(words []T) (best run) {
	if len(words) < minRepeat {
		return best
	}
	for _, known := range r.recent[hashOfRun(words)] {
		n := int32(0)
		for n < min(known.length, int32(len(words)), maxRepeat) && r.lists[known.step][known.first+n] == words[n] {
			n++
		}
		if n >= minRepeat && n > best.length {
			best = run{known.step, known.first, n}
		}
	}
	return best
}

// add learns the list of the next step.
func (r *repeats[T]) add(words []T) {
	if r.recent == nil {
		r.recent = map[uint16][2]run{}
	}
	for first := 0; first+minRepeat <= len(words); first++ {
		h := hashOfRun(words[first:])
		r.recent[h] = [2]run{{int32(len(r.lists)), int32(first), int32(len(words) - first)}, r.recent[h][0]}
	}
	r.lists = append(r.lists, words)
}

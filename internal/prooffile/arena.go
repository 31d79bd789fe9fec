package prooffile

import (
	"slices"
)

// An arena hands out short slices of long ones, which spares the allocator.
type arena[T any] struct {
	open  []T
	chunk int
}

func (a *arena[T]) add(item T) {
	const smallest, largest = 32, 8192
	if len(a.open) == cap(a.open) {
		a.chunk = min(max(2*a.chunk, smallest), largest)
		a.open = slices.Grow(a.open, a.chunk)
	}
	a.open = append(a.open, item)
}

// take returns what has been added since the last take.
func (a *arena[T]) take() []T {
	items := slices.Clip(a.open)
	a.open = a.open[len(a.open):]
	return items
}

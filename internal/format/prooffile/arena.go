package prooffile

import "slices"

// An arena hands out short slices of long ones, which spares the allocator.
type arena[T any] struct {
	open  []T
	chunk int
}

func (a *arena[T]) add(item T) {
	if len(a.open) == cap(a.open) {
		a.grow(1)
	}
	a.open = append(a.open, item)
}

func (a *arena[T]) addAll(items []T) {
	if len(a.open)+len(items) > cap(a.open) {
		a.grow(len(items))
	}
	a.open = append(a.open, items...)
}

func (a *arena[T]) grow(least int) {
	const smallest, largest = 32, 1 << 16
	a.chunk = min(max(2*a.chunk, smallest), largest)
	a.open = append(make([]T, 0, 2*len(a.open)+max(a.chunk, least)), a.open...)
}

// take returns what has been added since the last take.
func (a *arena[T]) take() []T {
	items := slices.Clip(a.open)
	a.open = a.open[len(a.open):]
	return items
}

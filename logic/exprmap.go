package logic

import (
	"math/bits"
	"unsafe"
)

// An ExprMap is a map[*Expr]V that only grows, and is several times as fast:
// expressions that were made together lie together in it too.
type ExprMap[V any] struct {
	entries []exprEntry[V] // the first stands for none
	buckets []int32        // the latest entry of each; their number is a power of two
}

type exprEntry[V any] struct {
	key   *Expr
	next  int32 // the entry before it in its bucket
	value V
}

// NewExprMap returns an empty map with room for so many keys.
func NewExprMap[V any](room int) ExprMap[V] {
	return ExprMap[V]{make([]exprEntry[V], 1, room+1), make([]int32, 2<<bits.Len(uint(room)))}
}

// bucket goes by the address of e, which Go never changes. If it did, e would merely not be found.
func (m *ExprMap[V]) bucket(e *Expr) *int32 {
	address := uintptr(unsafe.Pointer(e))
	return &m.buckets[(address>>6+address>>13*97)&uintptr(len(m.buckets)-1)]
}

// Get returns the value of e, or the zero value.
func (m *ExprMap[V]) Get(e *Expr) V {
	i := *m.bucket(e)
	for i != 0 && m.entries[i].key != e {
		i = m.entries[i].next
	}
	return m.entries[i].value
}

// Add gives a value to an expression that has none.
func (m *ExprMap[V]) Add(e *Expr, value V) {
	if 2*len(m.entries) > len(m.buckets) {
		old := m.entries[1:]
		*m = NewExprMap[V](2 * len(m.entries))
		for _, entry := range old {
			m.Add(entry.key, entry.value)
		}
	}
	bucket := m.bucket(e)
	m.entries = append(m.entries, exprEntry[V]{e, *bucket, value})
	*bucket = int32(len(m.entries) - 1)
}

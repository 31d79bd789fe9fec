package sat

import "slices"

// An ID names a clause in a [Log].
type ID int32

// A Log records every clause with the clauses that it came from.
type Log struct {
	entries []entry
	// Entries point into chunks, so that growth copies no literals.
	lits     []Lit
	premises []ID
}

type entry struct {
	lits     []Lit
	premises []ID
}

// Record adds a clause. For a clause that the solver derives, the premises are
// in an order in which each is unit, and the last is false.
func (l *Log) Record(lits []Lit, premises ...ID) ID {
	l.entries = append(roomFor(l.entries, 1), entry{keep(&l.lits, lits), keep(&l.premises, premises)})
	return ID(len(l.entries) - 1)
}

// roomFor doubles a slice that has no room for n more. Append grows a long one by only a quarter, and leaves much garbage.
func roomFor[T any](items []T, n int) []T {
	if len(items)+n > cap(items) {
		return slices.Grow(items, len(items)+n)
	}
	return items
}

// keep copies items into the chunk, or into a new and larger one.
func keep[T ~int32](chunk *[]T, items []T) []T {
	const largestChunk = 1 << 18
	if len(*chunk)+len(items) > cap(*chunk) {
		*chunk = make([]T, 0, min(2*cap(*chunk)+64, largestChunk)+len(items))
	}
	start := len(*chunk)
	*chunk = append(*chunk, items...)
	return (*chunk)[start:len(*chunk):len(*chunk)]
}

// Len returns the number of clauses.
func (l *Log) Len() int { return len(l.entries) }

// Lits returns the literals of a clause.
func (l *Log) Lits(id ID) []Lit { return l.entries[id].lits }

// Premises returns the clauses that a clause came from.
func (l *Log) Premises(id ID) []ID { return l.entries[id].premises }

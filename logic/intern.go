package logic

import (
	"hash/maphash"
	"slices"
	"sync"
	"weak"
)

// intern returns the one expression with this head and these operands.
//
// Each expression has one home, which depends on its head and its operands
// alone. Most are found from an operand, without a lock or a hash: a negation
// from what it negates, a name from its symbol, and another from its [anchor], while that has room.
// A place there is filled once and never emptied. The rest are in the table.
func intern(head Head, args []*Expr, hint string) (*Expr, error) {
	var places []exprSlot
	if len(args) == 1 && head.Op == OpNot && head.bare() {
		places = args[0].above[:1]
	} else if len(args) == 0 && head.Op == OpRef && head.Symbol != nil && head.Symbol != Now {
		places = head.Symbol.ref[:]
	} else if operand := anchor(args); operand != nil {
		places = operand.above[1:]
	}
	for i := range places {
		if places[i].Load() == nil {
			e, err := newExpr(head, args, hint)
			if err != nil || places[i].CompareAndSwap(nil, e) {
				return e, err
			}
		}
		if e := places[i].Load(); e.is(head, args) {
			return e, nil
		}
	}
	return internInTable(head, args, hint)
}

// anchor returns the deepest of the operands that hold a declared name, or nil.
// The others outlive their file, and would keep it in memory.
func anchor(args []*Expr) (deepest *Expr) {
	for _, arg := range args {
		if arg.named && (deepest == nil || arg.depth >= deepest.depth) {
			deepest = arg
		}
	}
	return deepest
}

func (e *Expr) is(head Head, args []*Expr) bool {
	return e.op == head.Op && slices.Equal(e.args, args) && e.head == head
}

func newExpr(head Head, args []*Expr, hint string) (*Expr, error) {
	e := &Expr{op: head.Op}
	e.args = slices.Clip(append(e.pair[:0], args...))
	if head.bare() && head.Op < opCount && !head.Op.Binds() {
		e.label = &bareLabels[head.Op]
	} else {
		e.label = &label{head: head, hint: hint}
	}
	e.named = head.Op == OpRef && head.Symbol != Now || anchor(args) != nil
	if err := e.infer(); err != nil {
		return nil, err
	}
	return e, nil
}

var bareLabels = func() (labels [opCount]label) {
	for op := range opCount {
		labels[op].head.Op = op
	}
	return
}()

// The table holds expressions weakly, so that a process that runs for long,
// such as an editor's server, forgets old files. It is split so that workers
// seldom wait for each other.
var (
	shards   [16]shard
	hashSeed = maphash.MakeSeed()
)

// A shard is a hash table with linear probing.
type shard struct {
	sync.Mutex
	slots []slot
	used  int
}

type slot struct {
	hash uint64 // never zero in a used slot
	expr weak.Pointer[Expr]
}

func hashOf(head Head, args []*Expr) uint64 {
	h := uint64(head.Op)
	if !head.bare() {
		h = maphash.Comparable(hashSeed, head)
	}
	for _, arg := range args {
		h = (h ^ h>>29 + maphash.Comparable(hashSeed, arg)) * 0x9e3779b97f4a7c15
	}
	return (h^h>>32)*0xff51afd7ed558ccd | 1<<32
}

func internInTable(head Head, args []*Expr, hint string) (*Expr, error) {
	hash := hashOf(head, args)
	s := &shards[hash>>60]
	s.Lock()
	defer s.Unlock()
	if 2*s.used >= len(s.slots) {
		s.rebuild()
	}
	mask := uint64(len(s.slots) - 1)
	i := hash & mask
	for ; s.slots[i].hash != 0; i = (i + 1) & mask {
		if s.slots[i].hash == hash {
			if e := s.slots[i].expr.Value(); e != nil && e.is(head, args) {
				return e, nil
			}
		}
	}
	e, err := newExpr(head, args, hint)
	if err == nil {
		s.slots[i] = slot{hash, weak.Make(e)}
		s.used++
	}
	return e, err
}

// rebuild drops what has been collected and makes room.
func (s *shard) rebuild() {
	live := slices.DeleteFunc(s.slots, func(old slot) bool { return old.expr.Value() == nil })
	size := 32
	for size < 4*len(live) {
		size *= 2
	}
	s.slots, s.used = make([]slot, size), len(live)
	mask := uint64(size - 1)
	for _, old := range live {
		i := old.hash & mask
		for s.slots[i].hash != 0 {
			i = (i + 1) & mask
		}
		s.slots[i] = old
	}
}

package logic

import (
	"hash/maphash"
	"slices"
	"sync"
	"weak"
)

// The table of all live expressions. It holds them weakly, so that a process
// that runs for long, such as an editor's server, forgets old files. It is
// split so that workers seldom wait for each other.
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
	if head != (Head{Op: head.Op}) {
		h = maphash.Comparable(hashSeed, head)
	}
	for _, arg := range args {
		h = (h ^ h>>29 + arg.hash) * 0x9e3779b97f4a7c15
	}
	return (h^h>>32)*0xff51afd7ed558ccd | 1<<32
}

// intern returns the one expression with this head and these operands.
func intern(head Head, args []*Expr, hint string) (*Expr, error) {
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
			if e := s.slots[i].expr.Value(); e != nil && e.head == head && slices.Equal(e.args, args) {
				return e, nil
			}
		}
	}
	e := &Expr{head: head, args: slices.Clone(args), hint: hint, hash: hash}
	if err := e.infer(); err != nil {
		return nil, err
	}
	s.slots[i] = slot{hash, weak.Make(e)}
	s.used++
	return e, nil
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

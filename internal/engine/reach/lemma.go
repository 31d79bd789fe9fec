package reach

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// generalise replaces a lemma by a stronger one, or by none if the others imply it.
func (q *search) generalise(f *fact) {
	level, replaced := f.level, false
	if level < 0 {
		return
	}
	defer func() {
		if !replaced {
			f.level = level
		}
	}()
	f.level, q.step.level = -1, level
	q.step.stepping(false)
	replaced = !q.step.solve(q.step.all(f.cube, 0)...) || q.learn(f.cube, level)
}

// excluded returns the part of a cube that the lemmas already keep out of level k. It is final if it rests on none of them.
func (q *search) excluded(c cube, k int) (part cube, final, ok bool) {
	if q.initial(c) {
		return nil, false, false
	}
	needed := make([]bool, len(c))
	note := func(s *solver, frame int) {
		for i, l := range c {
			needed[i] = needed[i] || s.blames(s.lit(l, frame))
		}
	}
	note(q.start, 0)
	outside := q.step.lit(c.denial(), 0)
	closed := func(level int, kind *logic.Expr) bool {
		if q.enters(c, level, kind, outside) {
			return false
		}
		note(q.step, 1)
		final = final && !slices.ContainsFunc(q.step.blamed(), isProvisional)
		return true
	}
	final = k > 0
	if k == forever && !closed(k, logic.True) || k < forever && (k > 0 && !closed(k-1, logic.Not(q.free)) || q.free != logic.Never && !closed(k, q.free)) {
		return nil, false, false
	}
	for i, l := range c {
		if needed[i] {
			part = append(part, l)
		}
	}
	// A lemma is found by its relations, so one stays for each witness.
	for _, x := range logic.Refs(part.variables()) {
		if i := slices.IndexFunc(c, func(l *logic.Expr) bool { return anchors(l, x) }); i >= 0 && !part.anchors(x) {
			part = append(cube{c[i]}, part...)
		}
	}
	return part, final, true
}

// learn adds a lemma that excludes a cube from level k, and as much else as it can, if that needs no new lemma below.
func (q *search) learn(c cube, k int) bool {
	c, final, ok := q.excluded(c, k)
	if !ok {
		return false
	}
	try := func(smaller cube) bool {
		part, isFinal, ok := q.excluded(smaller, k)
		if ok {
			c, final = part, isFinal
		}
		return ok
	}
	for _, l := range byPromise(c) {
		if len(c) == 1 && l.Op() != logic.OpEqual || !slices.Contains(c, l) || try(c.without(l)) {
			continue
		}
		if l.Op() == logic.OpEqual && l.Arg(0).Sort().Numeric() {
			rest := slices.DeleteFunc(slices.Clone(c), func(other *logic.Expr) bool { return other == l })
			_ = try(append(slices.Clip(rest), logic.Not(logic.New(logic.OpLess, l.Arg(0), l.Arg(1))))) ||
				try(append(rest, logic.Not(logic.New(logic.OpLess, l.Arg(1), l.Arg(0)))))
		}
	}
	for _, x := range c.numbers() {
		if rest := c.forget(x); rest != nil {
			try(rest)
		}
	}
	for ; !final && k < q.top; k++ {
		if _, final, ok = q.excluded(c, k+1); !ok {
			break
		}
	}
	if final {
		k = forever
	}
	q.add(c, k)
	return true
}

// byPromise orders literals by how much more general a lemma is without them.
func byPromise(c cube) cube {
	rank := func(l *logic.Expr) int {
		switch {
		case l.Has(logic.Quantifies):
			return 0
		case l.Op() == logic.OpRef:
			return 2
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(c), func(a, b *logic.Expr) int { return rank(a) - rank(b) })
}

// add records a lemma, and forgets those that it makes needless.
func (q *search) add(c cube, level int) *fact {
	for _, f := range q.lemmas.all {
		if f.level <= level && f.level >= 0 && !slices.ContainsFunc(c, func(l *logic.Expr) bool { return !slices.Contains(f.cube, l) }) {
			f.level = -1
		}
	}
	f := &fact{formula: c.denial(), cube: c, level: level}
	if level == forever {
		q.establish(q.scope, f.formula)
	} else {
		q.file(&q.lemmas, f)
	}
	return f
}

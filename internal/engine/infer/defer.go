package infer

import (
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// maxWrittenAtOnce is the widest conclusion of unit propagation that gets its step
// at once. Taking apart n conjuncts would otherwise write n sequents of up to n formulas.
const maxWrittenAtOnce = 64

// A deferred is a step of unit propagation that is written only once another rule
// needs it. Until then, a propagation that ends with it takes over its premises.
type deferred struct {
	premises []Fact // the last may be deferred itself
	written  *Fact
}

// propagate concludes the literals, of which the first lot are distinct, from premises in the order of their use.
func (b *Builder) propagate(distinct, more []*logic.Expr, premises ...Fact) Fact {
	premises = slices.DeleteFunc(premises, func(f Fact) bool { return f.step == obvious })
	literals := union(distinct, more)
	if len(literals) > maxWrittenAtOnce && len(premises) > 0 {
		return Fact{literals: literals, deferred: b.postpone(premises)}
	}
	return b.Step(sequent.Step{Rule: sequent.Propagate}, literals, premises...)
}

func (b *Builder) postpone(premises []Fact) *deferred {
	last := len(premises) - 1
	for i := range last {
		premises[i] = b.written(premises[i])
	}
	for i := range premises {
		premises[i].literals = nil // only their steps are needed
	}
	return &deferred{premises: premises}
}

// written returns f with a step of its own.
func (b *Builder) written(f Fact) Fact {
	switch {
	case f.step == obvious:
		return b.Step(sequent.Step{Rule: sequent.Propagate}, f.literals)
	case f.deferred == nil:
		return f
	case f.deferred.written == nil:
		var premises []Fact
		last := f
		for last.deferred != nil && last.deferred.written == nil {
			own := last.deferred.premises
			premises = append(premises, own[:len(own)-1]...)
			last = own[len(own)-1]
		}
		f.deferred.written = new(b.Step(sequent.Step{Rule: sequent.Propagate}, f.literals, append(premises, last)...))
	}
	return *f.deferred.written
}

// union appends to distinct literals those of more that they lack.
func union(distinct, more []*logic.Expr) []*logic.Expr {
	has := within(distinct, len(more))
	seen := map[*logic.Expr]bool{}
	for _, l := range more {
		if !has(l) && !seen[l] {
			distinct = append(distinct, l)
			seen[l] = true
		}
	}
	return distinct
}

// within returns a test for the literals that suits the number of questions.
func within(literals []*logic.Expr, questions int) func(*logic.Expr) bool {
	const fewerThanASetIsWorth = 8
	if min(len(literals), questions) < fewerThanASetIsWorth {
		return func(l *logic.Expr) bool { return slices.Contains(literals, l) }
	}
	set := setOf(literals)
	return func(l *logic.Expr) bool { return set[l] }
}

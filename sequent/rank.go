package sequent

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/logic"
)

// Ranks do for alternating fixpoints what focus does for the rest. A sequent
// with ranks holds for all ordinals κ₁, κ₂, …. A formula with ranks is true if
// it is true with each of their least fixpoints unfolded at most so many times.
type Ranks []Rank

// A Rank bounds one least fixpoint by κ of its Level.
type Rank struct {
	Level    int
	Fixpoint *logic.Expr // the Nu whose negation it is
	Below    bool        // the bound is some ordinal less than κ
}

// A Source says what a premise's κ is: the conclusion's κ of this Level, or with
// Lowered a smaller one, or with Level 0 one that is as large as need be.
type Source struct {
	Level   int
	Lowered bool
}

func (f Formula) ranks() Ranks {
	if f.Ranks == nil {
		return nil
	}
	return *f.Ranks
}

// unfoldsTo reports whether the unfolding of nu is on the right, with ranks that
// follow from those of whole, which is nu or its negation. A fixpoint inside
// that unfolding, which holds nu, starts afresh. A least fixpoint's own bound goes down.
func (c *checker) unfoldsTo(whole Formula, nu, unfolding *logic.Expr) bool {
	_, limit := nu.Extent()
	unearned := func(want Rank) bool {
		_, depth := want.Fixpoint.Extent()
		return depth > limit || !slices.ContainsFunc(whole.ranks(), func(have Rank) bool {
			below := have.Below || have.Fixpoint == nu && whole.Expr != nu
			return have.Level == want.Level && have.Fixpoint == want.Fixpoint && (below || !want.Below)
		})
	}
	return c.denies(unfolding) || slices.ContainsFunc(c.conclusion, func(l Literal) bool {
		f := c.Subject(l)
		return l%2 == 1 && f.Expr == unfolding && f.Ranks != nil && !slices.ContainsFunc(*f.Ranks, unearned)
	})
}

// rerank uses its premise at other ordinals, one of Sources for each level:
//
//	 Γ at κ'₁, κ'₂, … ⊢
//	────────────────────
//	  Γ at κ₁, κ₂, … ⊢
//
// The induction is on the list of ordinals, in dictionary order. If the first
// that changes is lowered, the premise may be cited before it is proved. No other
// change may touch an ordinal that a step still owed its proof has lowered or kept.
func (c *checker) rerank(step *Line) error {
	if err := arity(step, 1, 0); err != nil {
		return err
	}
	premise, given := step.Premises[0], map[*logic.Expr]Ranks{}
	for _, l := range c.conclusion {
		if f := c.formula(l); !f.Focused && len(f.ranks()) >= len(given[f.Expr]) {
			given[f.Expr] = f.ranks()
		}
	}
	bounded := map[int]bool{}
	for _, l := range c.Lines[premise].Literals {
		f := c.formula(l)
		have, present := given[f.Expr]
		if !present || f.Focused || l%2 == 1 && c.annotated(l) {
			return errPremise
		}
		for _, want := range f.ranks() {
			if want.Level < 1 || want.Level > len(step.Sources) || !step.Sources[want.Level-1].gives(want, have) {
				return errors.New("a rank of the premise does not follow from the conclusion's")
			}
			bounded[want.Level] = true
		}
	}
	level := 1
	for level <= len(step.Sources) && step.Sources[level-1] == (Source{Level: level}) {
		level++
	}
	if bounded[level] && step.Sources[level-1] == (Source{level, true}) {
		c.promised[level] = max(c.promised[level], premise)
		level++
	} else if premise >= c.position {
		return errors.New("it assumes a later step without lowering a rank")
	}
	for kept, owed := range c.promised {
		if kept >= level && owed >= c.position {
			return fmt.Errorf("it changes a rank on which the assumption of step %d relies", owed+1)
		}
	}
	return nil
}

// gives reports whether a formula with the ranks that it has also has the one wanted of it.
func (s Source) gives(want Rank, have Ranks) bool {
	if s.Level == 0 {
		return true
	}
	below := slices.Contains(have, Rank{s.Level, want.Fixpoint, true})
	if s.Lowered {
		return below && !want.Below
	}
	return below || !want.Below && slices.Contains(have, Rank{s.Level, want.Fixpoint, false})
}

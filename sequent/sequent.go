// Package sequent is the kernel. It checks proofs in a sequent calculus for Cμ,
// and is the only maker of a [Theorem]. It is trusted; README.md says why
// each rule is sound.
//
// A sequent Γ ⊢ Δ says that in every state of every model that obeys the laws,
// for all instances of its parameters and all values of its witnesses, some
// formula of Γ is false or some formula of Δ is true. Both sides are sets of
// core formulas, and !A on one side is A on the other.
//
// Induction on fixpoints works by focus. A focused formula ⟦A⟧ is true at rank
// κ, an ordinal, if A is true and gets past its least fixpoints within κ modal
// steps. A sequent with focus holds at every rank.
package sequent

import "github.com/clprove/clprove/logic"

// A Formula is a closed core formula, with focus, with ranks, or plain.
type Formula struct {
	Expr    *logic.Expr
	Focused bool
	Ranks   *Ranks // compared by pointer
}

func (f Formula) plain() bool { return !f.Focused && f.Ranks == nil }

// A Sequent is Left ⊢ Right.
type Sequent struct{ Left, Right []Formula }

// Plain returns the plain formulas as one side of a sequent.
func Plain(formulas ...*logic.Expr) []Formula {
	side := make([]Formula, len(formulas))
	for i, e := range formulas {
		side[i].Expr = e
	}
	return side
}

// A Step claims its Sequent by a Rule. Each rule says which other fields it reads.
type Step struct {
	Rule Rule
	Sequent
	Premises  []int // positions in the proof
	Args      []*logic.Expr
	Instances []logic.Substitution
	Sources   []Source
	Lemma     *Theorem
}

// A Proof is a list of steps, of which the last is the goal. It is not trusted.
type Proof []Step

// A Rule is a primitive rule. The figure of each stands above its check.
type Rule uint8

// The rules. The zero Rule proves nothing.
const (
	Truth Rule = iota + 1
	AndLeft
	AndRight
	Propagate
	UnfoldLeft
	UnfoldRight
	Invariant
	Unfounded
	Unfocus
	Erase
	Rerank
	Modal
	Reach
	Carry
	Actions
	ForallLeft
	ForallRight
	Barcan
	FirstOrder
	Law
	Lemma
	Instance
	Induction
	Reduce
	Descent
	Multiply
	Determinise
	Measure
	ruleCount
)

var rules = [ruleCount]struct {
	name  string
	check func(*checker, *Line) error
}{
	Truth:       {"truth", (*checker).truth},
	AndLeft:     {"and-left", (*checker).andLeft},
	AndRight:    {"and-right", (*checker).andRight},
	Propagate:   {"propagate", (*checker).propagate},
	UnfoldLeft:  {"unfold-left", (*checker).unfoldLeft},
	UnfoldRight: {"unfold-right", (*checker).unfoldRight},
	Invariant:   {"invariant", (*checker).invariant},
	Unfounded:   {"unfounded", (*checker).unfounded},
	Unfocus:     {"unfocus", (*checker).unfocus},
	Erase:       {"erase", (*checker).erase},
	Rerank:      {"rerank", (*checker).rerank},
	Modal:       {"modal", (*checker).modal},
	Reach:       {"reach", (*checker).reach},
	Carry:       {"carry", (*checker).carry},
	Actions:     {"actions", (*checker).actions},
	ForallLeft:  {"forall-left", (*checker).forallLeft},
	ForallRight: {"forall-right", (*checker).forallRight},
	Barcan:      {"barcan", (*checker).barcan},
	FirstOrder:  {"first-order", (*checker).firstOrder},
	Law:         {"law", (*checker).law},
	Lemma:       {"lemma", (*checker).lemma},
	Instance:    {"instance", (*checker).instance},
	Induction:   {"induction", (*checker).induction},
	Reduce:      {"reduce", (*checker).reduce},
	Descent:     {"descent", (*checker).descent},
	Multiply:    {"multiply", (*checker).multiply},
	Determinise: {"determinise", (*checker).induction},
	Measure:     {"measure", (*checker).measure},
}

func (r Rule) valid() bool { return 0 < r && r < ruleCount }

// String returns the name by which saved proofs know the rule.
func (r Rule) String() string {
	if !r.valid() {
		return "no rule"
	}
	return rules[r].name
}

// RuleNamed is the inverse of [Rule.String].
func RuleNamed(name string) (Rule, bool) {
	for r := Truth; r < ruleCount; r++ {
		if rules[r].name == name {
			return r, true
		}
	}
	return 0, false
}

package sequent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A Kernel checks proofs from the laws of a theory.
type Kernel struct {
	Theory *Theory
	Solver *smt.Session // for side goals; without one, a proof that has any is not accepted
}

// A StepError says which step of a proof does not follow, and why.
type StepError struct {
	Step   int // its position, from 0
	Rule   Rule
	Reason error
}

func (e *StepError) Error() string {
	return fmt.Sprintf("step %d (%s): %v", e.Step+1, e.Rule, e.Reason)
}

func (e *StepError) Unwrap() error { return e.Reason }

// Check returns the theorem that goal is valid, if every step of the proof
// follows by its rule and the last is ⊢ goal.
func (k Kernel) Check(ctx context.Context, goal *logic.Expr, proof Proof) (*Theorem, error) {
	statement, err := coreOf(goal)
	if err != nil {
		return nil, err
	}
	if len(proof) == 0 {
		return nil, errors.New("the proof has no steps")
	}
	c := &checker{
		Kernel: k, ctx: ctx, grounds: newGrounds(), sequents: make([][]literal, len(proof)),
		plain: map[*logic.Expr]literal{}, others: map[Formula]literal{}, promised: map[int]int{},
	}
	for i := range proof {
		if c.sequents[i], err = c.read(proof[i].Sequent); err != nil {
			return nil, &StepError{i, proof[i].Rule, err}
		}
	}
	for c.position = range proof {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := c.check(&proof[c.position]); err != nil {
			return nil, &StepError{c.position, proof[c.position].Rule, err}
		}
	}
	if !c.within(c.position, c.literal(Formula{Expr: statement})^1) {
		return nil, &StepError{c.position, proof[c.position].Rule, errors.New("the proof ends here, and this is not the goal")}
	}
	if err := c.checkTexts(statement); err != nil {
		return nil, err
	}
	return &Theorem{statement, c.grounds}, nil
}

// A literal says that a formula is true, if it is even, or false, if it is odd.
// The checker reads a sequent as literals that cannot all hold: those on its
// left true, and those on its right false. So every rule admits weakening.
type literal int32

type checker struct {
	Kernel
	ctx      context.Context
	formulas []Formula               // by literal / 2
	plain    map[*logic.Expr]literal // nearly all formulas, and the faster map
	others   map[Formula]literal
	sequents [][]literal
	grounds  grounds

	position   int
	conclusion []literal // of the step at position
	holds      []bool    // by literal: the conclusion, and what propagate derives from it
	derived    []literal
	promised   map[int]int // for each level of rank, and for focus: the last step assumed for a smaller one
}

func (c *checker) read(s Sequent) ([]literal, error) {
	literals := make([]literal, 0, len(s.Left)+len(s.Right))
	for side, formulas := range [2][]Formula{s.Left, s.Right} {
		for _, f := range formulas {
			if !isCore(f.Expr) {
				return nil, errors.New("it holds something that is not a closed Cμ formula")
			}
			if f.Focused && f.Ranks != nil || slices.ContainsFunc(f.ranks(), func(r Rank) bool { return r.Fixpoint == nil }) {
				return nil, errors.New("it holds a malformed rank")
			}
			literals = append(literals, c.literal(f)^literal(side))
		}
	}
	return literals, nil
}

// literal returns the literal that says that f is true. ⟦!A⟧ is not the opposite of ⟦A⟧.
func (c *checker) literal(f Formula) literal {
	switch {
	case !f.plain():
		return number(c, c.others, f, f)
	case f.Expr.Op() == logic.OpNot:
		return c.literal(Formula{Expr: f.Expr.Arg(0)}) ^ 1
	}
	return number(c, c.plain, f.Expr, f)
}

func number[Key comparable](c *checker, numbers map[Key]literal, key Key, f Formula) literal {
	l, known := numbers[key]
	if !known {
		l = literal(len(c.holds))
		numbers[key] = l
		c.formulas = append(c.formulas, f)
		c.holds = append(c.holds, false, false)
	}
	return l
}

// formula returns a formula that is true if l holds. The denial of a formula
// that is not plain says nothing that a rule can use.
func (c *checker) formula(l literal) Formula {
	f := c.formulas[l/2]
	switch {
	case l%2 == 0:
		return f
	case !f.plain():
		return Formula{Expr: logic.True}
	}
	return Formula{Expr: logic.Not(f.Expr)}
}

func (c *checker) check(step *Step) error {
	if !step.Rule.valid() {
		return errors.New("there is no such rule")
	}
	mayCiteAhead := step.Rule == Modal || step.Rule == Rerank
	for _, p := range step.Premises {
		if p < 0 || p >= len(c.sequents) || p >= c.position && !mayCiteAhead {
			return fmt.Errorf("it cites step %d, which does not come before it", p+1)
		}
	}
	if slices.ContainsFunc(step.Args, func(e *logic.Expr) bool { return e == nil || !e.Closed() }) {
		return errors.New("an argument is not closed")
	}
	c.conclusion = c.sequents[c.position]
	c.derived = c.derived[:0]
	for _, l := range c.conclusion {
		c.derive(l)
	}
	err := rules[step.Rule].check(c, step)
	for _, l := range c.derived {
		c.holds[l] = false
	}
	return err
}

func (c *checker) derive(l literal) {
	c.holds[l] = true
	c.derived = append(c.derived, l)
}

// asserts reports whether the conclusion has e on its left, without focus.
func (c *checker) asserts(e *logic.Expr) bool {
	l := c.literal(Formula{Expr: e}) // first, since it may replace c.holds
	return c.holds[l]
}

// denies reports whether the conclusion has e on its right, without focus.
func (c *checker) denies(e *logic.Expr) bool { return c.excludes(Formula{Expr: e}) }

// excludes reports whether the conclusion has f on its right.
func (c *checker) excludes(f Formula) bool {
	l := c.literal(f) // first, since it may replace c.holds
	return c.holds[l^1]
}

// principal accepts the step if the rule fits some formula of the conclusion, seen as on the left.
func (c *checker) principal(fits func(Formula) bool) error {
	if !slices.ContainsFunc(c.conclusion, func(l literal) bool { return fits(c.formula(l)) }) {
		return errShape
	}
	return nil
}

// within reports whether the premise has no literals but these, which it sorts.
func (c *checker) within(premise int, allowed ...literal) bool {
	slices.Sort(allowed)
	return !slices.ContainsFunc(c.sequents[premise], func(l literal) bool {
		_, found := slices.BinarySearch(allowed, l)
		return !found
	})
}

// proves reports whether the premise is left ⊢ right, or stronger.
func (c *checker) proves(premise int, left []*logic.Expr, right *logic.Expr) bool {
	allowed := []literal{c.literal(Formula{Expr: right}) ^ 1}
	for _, e := range left {
		allowed = append(allowed, c.literal(Formula{Expr: e}))
	}
	return c.within(premise, allowed...)
}

func (c *checker) annotated(l literal) bool { return !c.formulas[l/2].plain() }

var (
	errShape   = errors.New("the sequent does not have the shape that this rule proves")
	errPremise = errors.New("the premise does not fit")
)

// arity checks how many premises and arguments a step has.
func arity(step *Step, premises, args int) error {
	if len(step.Premises) != premises || len(step.Args) != args {
		return fmt.Errorf("the rule takes %d premises and %d arguments", premises, args)
	}
	return nil
}

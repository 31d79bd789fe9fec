package sequent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/logic"
)

// ErrOtherGoal is the reason in the [StepError] for a right proof of something else.
var ErrOtherGoal = errors.New("the proof ends here, and this is not the goal")

// A Kernel checks proofs from the laws of a theory.
type Kernel struct {
	Theory *Theory
	Solver Solver // for side goals; without one, a proof that has any is not accepted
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
	packed, err := Pack(proof)
	if err != nil {
		return nil, err
	}
	return k.CheckPacked(ctx, goal, packed)
}

// CheckPacked is [Kernel.Check] for a proof that is packed already.
func (k Kernel) CheckPacked(ctx context.Context, goal *logic.Expr, proof *Packed) (*Theorem, error) {
	statement, err := coreOf(goal)
	if err != nil {
		return nil, err
	}
	if proof.table == nil || len(proof.Lines) == 0 {
		return nil, errors.New("the proof has no steps")
	}
	end := proof.end()
	for i, line := range proof.Lines {
		if slices.ContainsFunc(line.Literals, func(l Literal) bool { return l < firstLiteral || l >= end }) {
			return nil, &StepError{i, line.Rule, errors.New("it holds a formula that is not in the table")}
		}
	}
	c := &checker{
		Kernel: k, Packed: *proof, ctx: ctx, grounds: newGrounds(),
		holds: make([]bool, end), allowed: make([]bool, end), promised: map[int]int{},
	}
	for c.position, c.step = range c.Lines {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := c.check(&c.step); err != nil {
			return nil, &StepError{c.position, c.step.Rule, err}
		}
	}
	if !c.within(c.position, c.literal(Formula{Expr: statement})^1) {
		return nil, &StepError{c.position, c.step.Rule, ErrOtherGoal}
	}
	if err := c.checkTexts(statement); err != nil {
		return nil, err
	}
	return &Theorem{statement, c.grounds}, nil
}

type checker struct {
	Kernel
	Packed
	ctx     context.Context
	grounds grounds

	position   int
	step       Line      // a copy of the line at position
	conclusion []Literal // of that line
	holds      []bool    // by literal: the conclusion, and what propagate derives from it
	derived    []Literal
	allowed    []bool      // by literal; false outside within
	scratch    []Literal   // room for a rule's list
	promised   map[int]int // for each level of rank, and for focus: the last step assumed for a smaller one
}

var noDetails Details

func (c *checker) check(step *Line) error {
	if !step.Rule.valid() {
		return errors.New("there is no such rule")
	}
	citable := c.position
	if step.Rule == Modal || step.Rule == Rerank {
		citable = len(c.Lines)
	}
	for _, p := range step.Premises {
		if p < 0 || p >= citable {
			return fmt.Errorf("it cites step %d, which does not come before it", p+1)
		}
	}
	if step.Details == nil {
		step.Details = &noDetails
	}
	if slices.ContainsFunc(step.Args, func(e *logic.Expr) bool { return e == nil || !e.Closed() }) {
		return errors.New("an argument is not closed")
	}
	c.conclusion, c.derived = step.Literals, c.derived[:0]
	mark(c.holds, c.conclusion, true)
	err := rules[step.Rule].check(c, step)
	mark(c.holds, c.conclusion, false)
	mark(c.holds, c.derived, false)
	return err
}

func mark(set []bool, literals []Literal, member bool) {
	for _, l := range literals {
		set[l] = member
	}
}

// asserts reports whether the conclusion has e on its left, without focus.
func (c *checker) asserts(e *logic.Expr) bool { return c.holds[c.literal(Formula{Expr: e})] }

// denies reports whether the conclusion has e on its right, without focus.
func (c *checker) denies(e *logic.Expr) bool { return c.excludes(Formula{Expr: e}) }

// excludes reports whether the conclusion has f on its right.
func (c *checker) excludes(f Formula) bool { return c.holds[c.literal(f)^1] }

// principal accepts the step if the rule fits some formula of the conclusion, seen as on the left.
func (c *checker) principal(fits func(Formula) bool) error {
	if !slices.ContainsFunc(c.conclusion, func(l Literal) bool { return fits(c.formula(l)) }) {
		return errShape
	}
	return nil
}

// within reports whether the premise has no literals but these.
func (c *checker) within(premise int, allowed ...Literal) bool {
	mark(c.allowed, allowed, true)
	defer mark(c.allowed, allowed, false)
	return !slices.ContainsFunc(c.Lines[premise].Literals, func(l Literal) bool { return !c.allowed[l] })
}

// proves reports whether the premise is left ⊢ right, or stronger.
func (c *checker) proves(premise int, left []*logic.Expr, right *logic.Expr) bool {
	allowed := []Literal{c.literal(Formula{Expr: right}) ^ 1}
	for _, e := range left {
		allowed = append(allowed, c.literal(Formula{Expr: e}))
	}
	return c.within(premise, allowed...)
}

func (c *checker) annotated(l Literal) bool { return !c.Subject(l).plain() }

var (
	errShape   = errors.New("the sequent does not have the shape that this rule proves")
	errPremise = errors.New("the premise does not fit")
)

// arity checks how many premises and arguments a step has.
func arity(step *Line, premises, args int) error {
	if len(step.Premises) != premises || len(step.Args) != args {
		return fmt.Errorf("the rule takes %d premises and %d arguments", premises, args)
	}
	return nil
}

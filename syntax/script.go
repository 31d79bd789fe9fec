package syntax

import "time"

// A Step is a part of a proof script. Its [StepKind] says which fields it uses.
type Step struct {
	Span
	Kind  StepKind
	Name  Ident         // of a Call's tactic, or a Case's label
	Parts []*Step       // of every kind but Call
	Limit time.Duration // of a Within

	// A Call is `Name Args backwards with x := v at At as a, b decreases m, n`.
	Args      []*Expr
	Backwards bool
	With      []Binding
	At        *Expr // the name of a formula, a pattern, or nil
	As        []Ident
	Decreases []*Expr
}

// A StepKind is a tactic's call or a combinator.
type StepKind uint8

// The kinds of [Step].
const (
	CallStep   StepKind = iota // one tactic
	BlockStep                  // { Parts }, or proof Parts qed: each part works on the first open goal
	ThenStep                   // a then b: b works on every goal that a leaves
	OrElseStep                 // a orelse b: b, if a fails
	TryStep                    // try a: a, or nothing
	RepeatStep                 // repeat a: a on the goal, and on all that it leaves, until it fails
	AllStep                    // all a: a on every open goal of its block
	WithinStep                 // within Limit a: a, until its time is up
	CaseStep                   // case Name a: a on the open goal with that label
)

// A Binding is `Name := Value`.
type Binding struct {
	Name  Ident
	Value *Expr
}

// TacticDecl is `tactic Name(Params) := Body`.
type TacticDecl struct {
	Span
	Name   Ident
	Params []Ident
	Body   *Step
}

// A Taclet is the body of `taclet name(params) "Text" { … }`. Each of its
// expressions is a [Sequent], but for the Find and the Replace of a taclet that rewrites.
type Taclet struct {
	Text     string
	Assumes  *Expr // or nil
	Find     *Expr // or nil
	Requires []*Expr
	Branches []TacletBranch // none if it closes the goal
	Sets     []Ident
}

// A TacletBranch is `case Label: replacewith Replace add Add`. Any part may be missing.
type TacletBranch struct {
	Label        Ident
	Replace, Add *Expr
}

// Rewrites reports whether t replaces a subformula, rather than a formula of a sequent.
func (t *Taclet) Rewrites() bool { return t.Find != nil && t.Find.Op != Sequent }

// statement returns the formula that is valid when the taclet is sound.
func (t *Taclet) statement(at Span) *Expr {
	join := func(op, unit Op, parts []*Expr) *Expr {
		switch len(parts) {
		case 0:
			return &Expr{Op: unit, Span: at}
		case 1:
			return parts[0]
		}
		return &Expr{Op: op, Args: parts, Span: at}
	}
	implies := func(left, right []*Expr) *Expr {
		if len(left) == 0 {
			return join(Or, False, right)
		}
		return &Expr{Op: Implies, Args: []*Expr{join(And, True, left), join(Or, False, right)}, Span: at}
	}
	if t.Rewrites() {
		left, right := Sides(t.Assumes)
		return implies(left, append(right, &Expr{Op: Iff, Args: []*Expr{t.Find, t.Branches[0].Replace}, Span: at}))
	}
	var premises []*Expr
	for _, branch := range t.Branches {
		premises = append(premises, implies(Sides(branch.Replace, branch.Add)))
	}
	return implies(premises, []*Expr{implies(Sides(t.Assumes, t.Find))})
}

// Sides returns the formulas on the left and on the right of the sequents, of which any may be nil.
func Sides(sequents ...*Expr) (left, right []*Expr) {
	for _, s := range sequents {
		if s != nil {
			left = append(left, s.Args[0].Args...)
			right = append(right, s.Args[1].Args...)
		}
	}
	return left, right
}

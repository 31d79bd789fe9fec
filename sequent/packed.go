package sequent

import (
	"errors"
	"slices"

	"github.com/clprove/clprove/logic"
)

// A Packed is a [Proof] as the kernel reads it: each formula stands once in a
// table, and sequents hold numbers. Its Lines are not trusted.
type Packed struct {
	*table // which nothing outside can copy or change, but by Add
	Lines  []Line
}

// NewPacked returns a proof of no lines, with room for so many formulas.
func NewPacked(room int) *Packed {
	return &Packed{table: &table{make([]Formula, 0, room), logic.NewExprMap[Literal](room), map[Formula]Literal{}}}
}

// A Line is a [Step] of a [Packed] proof. Its Literals cannot all hold: those of
// the left of its sequent say that a formula is true, and those of the right that
// it is false. So every rule admits weakening.
type Line struct {
	Rule     Rule
	OnLeft   int32 // how many of the literals are written on the left; no rule reads it
	Literals []Literal
	Premises []int
	*Details // nil if there are none
}

// Details are the fields of a [Step] that most rules have no use for.
type Details struct {
	Args      []*logic.Expr
	Instances []logic.Substitution
	Sources   []Source
	Lemma     *Theorem
}

// A Literal says that a formula of the table is true, if it is even, or false, if it is odd.
type Literal int32

// No sequent may hold the first two literals. They stand for any formula that is not in the table.
const firstLiteral Literal = 2

// A table numbers formulas, and admits only those that a sequent may hold.
type table struct {
	formulas []Formula              // by (literal - firstLiteral) / 2
	plain    logic.ExprMap[Literal] // nearly all formulas, and the faster map
	others   map[Formula]Literal
}

// Add returns the literal that says that f is true.
func (t *table) Add(f Formula) (Literal, error) {
	if !isCore(f.Expr) {
		return 0, errors.New("it holds something that is not a closed Cμ formula")
	}
	l := t.literal(f)
	if l >= firstLiteral {
		return l, nil
	}
	if f.Focused && f.Ranks != nil || slices.ContainsFunc(f.ranks(), func(r Rank) bool { return r.Fixpoint == nil }) {
		return 0, errors.New("it holds a malformed rank")
	}
	if l == 1 {
		f.Expr = f.Expr.Arg(0)
	}
	if f.plain() {
		t.plain.Add(f.Expr, t.end())
	} else {
		t.others[f] = t.end()
	}
	l += t.end()
	t.formulas = append(t.formulas, f)
	return l, nil
}

// end returns the first literal that is not yet in use.
func (t *table) end() Literal { return firstLiteral + Literal(2*len(t.formulas)) }

// literal returns the literal that says that f is true. ⟦!A⟧ is not the opposite of ⟦A⟧.
func (t *table) literal(f Formula) Literal {
	switch {
	case !f.plain():
		return t.others[f]
	case f.Expr.Op() == logic.OpNot:
		return t.plain.Get(f.Expr.Arg(0)) ^ 1
	}
	return t.plain.Get(f.Expr)
}

// Subject returns the formula that l calls true or false.
func (t *table) Subject(l Literal) Formula { return t.formulas[(l-firstLiteral)>>1] }

// formula returns a formula that is true if l holds. The denial of a formula
// that is not plain says nothing that a rule can use.
func (t *table) formula(l Literal) Formula {
	f := t.Subject(l)
	switch {
	case l&1 == 0:
		return f
	case !f.plain():
		return Formula{Expr: logic.True}
	}
	return Formula{Expr: logic.Not(f.Expr)}
}

// Pack numbers the formulas of a proof. Its error is a [*StepError].
func Pack(proof Proof) (*Packed, error) {
	count := 0
	for i := range proof {
		count += len(proof[i].Left) + len(proof[i].Right)
	}
	p := NewPacked(len(proof) / 2)
	p.Lines = make([]Line, len(proof))
	literals := make([]Literal, 0, count)
	for i := range proof {
		step := &proof[i]
		for side, formulas := range [2][]Formula{step.Left, step.Right} {
			for _, f := range formulas {
				l, err := p.Add(f)
				if err != nil {
					return nil, &StepError{i, step.Rule, err}
				}
				literals = append(literals, l^Literal(side))
			}
		}
		p.Lines[i] = Line{step.Rule, int32(len(step.Left)), slices.Clip(literals), step.Premises, nil}
		literals = literals[len(literals):]
		if step.Args != nil || step.Instances != nil || step.Sources != nil || step.Lemma != nil {
			p.Lines[i].Details = &Details{step.Args, step.Instances, step.Sources, step.Lemma}
		}
	}
	return p, nil
}

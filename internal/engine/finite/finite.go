// Package finite looks for small models of formulas about maps, sequences and defined functions,
// by writing them as formulas without those. It is not trusted: the evaluator or the interpreter checks what it finds.
package finite

import (
	"errors"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// maxParts is the size of a formula past which its calls are unfolded no further.
const maxParts = 5000

// An Expansion rewrites formulas for the models in which sequences and maps have few entries, and calls do not nest deep.
type Expansion struct {
	entries, depth int
	Limits         []*logic.Expr // what such a model satisfies besides
	shapes         map[*logic.Symbol]shape
	order          []*logic.Symbol
	members        map[*logic.Sort][]*logic.Expr // of all the sets that have a size
}

// New returns an expansion for so many entries.
func New(entries int) *Expansion {
	return &Expansion{entries: entries, depth: 2*entries + 2, shapes: map[*logic.Symbol]shape{}, members: map[*logic.Sort][]*logic.Expr{}}
}

// ErrUnbounded is the error for a formula that has no such form.
var ErrUnbounded = errors.New("it speaks of all maps or sequences, or of one that has arguments")

// Formula returns a core formula without maps, sequences and functions that, within the Limits, means what a core formula does.
func (x *Expansion) Formula(e *logic.Expr) (*logic.Expr, error) {
	if !e.Has(logic.Compound) {
		return e, nil
	}
	for depth := 0; depth < x.depth && e.Has(logic.Compound) && parts(e) < maxParts; depth++ {
		e = x.rewrite(e, unfolded)
	}
	within := values.WhereReached(e, true, func(part *logic.Expr) *logic.Expr {
		if values.BuiltinOf(part.Symbol()) == values.SizeOf {
			return x.among(part.Arg(0))
		}
		return logic.Truth(part.Symbol() == nil || part.Symbol().Definition == nil)
	})
	e, within = x.rewrite(e, x.cut), x.rewrite(core(within), x.cut)
	if e.Has(logic.Compound) || within.Has(logic.Compound) {
		return nil, ErrUnbounded
	}
	x.Limits = append(x.Limits, within)
	return e, nil
}

func parts(e *logic.Expr) (n int) {
	for range logic.Subexprs(e) {
		n++
	}
	return n
}

func core(e *logic.Expr) *logic.Expr {
	translation, _ := logic.Translate(e) // it is made of core terms
	return translation
}

// rewrite gives symbols their shapes, compares maps and sequences by their entries, and replaces each call.
func (x *Expansion) rewrite(e *logic.Expr, call func(*logic.Expr) *logic.Expr) *logic.Expr {
	return logic.Replace(e, func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
		switch e = folded(logic.Rebuild(e, args)); {
		case e.Op() == logic.OpEqual && e.Arg(0).Sort().Key != nil:
			return x.rewrite(core(values.Alike(e.Arg(0), e.Arg(1))), func(call *logic.Expr) *logic.Expr { return call })
		case e.Op() != logic.OpRef:
		case e.Symbol().Definition != nil:
			return core(call(e))
		case e.Sort().Key != nil && len(args) == 0:
			return x.shapeOf(e.Symbol()).term
		}
		return e
	})
}

// folded computes with written numbers, so that a call on values unfolds to its value.
func folded(e *logic.Expr) *logic.Expr {
	switch e.Op() {
	case logic.OpAdd, logic.OpSub, logic.OpMul, logic.OpLess:
		if e.Arg(0).Op() == logic.OpNumber && e.Arg(1).Op() == logic.OpNumber {
			if value, err := model.Compute(e.Op(), e.Arg(0), e.Arg(1)); err == nil {
				return core(value)
			}
		}
	}
	return e
}

// unfolded takes one step of a call.
func unfolded(call *logic.Expr) *logic.Expr {
	builtin := values.BuiltinOf(call.Symbol())
	if builtin == "" && call.Symbol().Definition.Value != nil {
		return values.Unfolded(call)
	} else if builtin == "" || builtin == values.SizeOf {
		return call
	}
	f, from, to := call.Arg(0), call.Arg(1), call.Arg(2)
	next := folded(logic.New(logic.OpAdd, from, logic.Integer(1)))
	first, rest := values.Select(f, from), call.With(f, next, to)
	switch builtin {
	case values.SumOf:
		return ite(logic.New(logic.OpLess, from, to), logic.New(logic.OpAdd, first, rest), logic.Integer(0))
	case values.ProductOf:
		return ite(logic.New(logic.OpLess, from, to), logic.New(logic.OpMul, first, rest), logic.Integer(1))
	}
	return ite(logic.New(logic.OpLess, next, to), ite(logic.New(logic.OpLess, first, rest), rest, first), first)
}

func ite(condition, yes, no *logic.Expr) *logic.Expr {
	return logic.New(logic.OpIte, condition, yes, no)
}

// cut counts the members of a set, and puts any value for a call that the Limits keep from being reached.
func (x *Expansion) cut(call *logic.Expr) *logic.Expr {
	if values.BuiltinOf(call.Symbol()) != values.SizeOf {
		return model.Default(call.Sort())
	}
	set, size := call.Arg(0), logic.Integer(0)
	members := x.membersOf(set.Sort().Key)
	for i, member := range members {
		counts := values.Select(set, member)
		for _, earlier := range members[:i] {
			counts = logic.And(counts, logic.Not(logic.Equal(earlier, member)))
		}
		size = logic.New(logic.OpAdd, size, ite(counts, logic.Integer(1), logic.Integer(0)))
	}
	return size
}

func (x *Expansion) membersOf(sort *logic.Sort) []*logic.Expr {
	for len(x.members[sort]) < x.entries+2 {
		x.members[sort] = append(x.members[sort], unknown(sort))
	}
	return x.members[sort]
}

// among says that a set has no members but those that are counted.
func (x *Expansion) among(set *logic.Expr) *logic.Expr {
	return values.Subset(set, values.Set(set.Sort().Key, x.membersOf(set.Sort().Key)...))
}

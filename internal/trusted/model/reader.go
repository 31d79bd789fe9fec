package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A World is a state, with the step that led to it and the state before.
type World interface {
	// Value returns the value of a mark, or of a constant, witness or variable
	// applied to values; that of a variable before the step if before is set.
	// Nil makes whatever depends on it undefined.
	Value(target *logic.Expr, before bool) *logic.Expr
	// Targets lists the applications of a symbol that may have a value of their own,
	// now or before. Value must give one and the same for all the others.
	Targets(*logic.Symbol) []*logic.Expr
	// LastStep returns the step that led here.
	LastStep() Step
	// Domain returns all the values of an opaque sort, and true. If the sort is
	// infinite, as Int and Real are, it returns any values worth trying, and false.
	Domain(*logic.Sort) (values []*logic.Expr, complete bool)
}

// A Reader evaluates terms, and formulas without modalities, in a World. It is
// not safe for concurrent use. It is faster for being used again, with any World.
type Reader struct {
	World  World
	Solver *smt.Session // for quantifiers over numbers that have no guard; may be nil

	ctx      context.Context
	known    map[reading]result
	called   map[*logic.Expr]result // of functions, with values for arguments
	calls    int                    // how many are under way
	generics []*generic
	spare    map[genericKey]*logic.Expr
	settled  map[*logic.Expr]result // what the solver said
	asked    int                    // how often it has been asked
}

// A scope gives bound variables their meanings, innermost first.
type scope struct {
	outer    *scope
	value    *logic.Expr // of a quantifier's variable
	fixpoint *Node       // of a fixpoint's variable
}

func (s *scope) at(index int) *scope {
	for range index {
		s = s.outer
	}
	return s
}

// A reading is an expression, and all that its value in one World depends on.
type reading struct {
	expr   *logic.Expr
	scope  *scope
	before bool // variables are read before the step
}

func (at reading) operand(i int) reading { return reading{at.expr.Arg(i), at.scope, at.before} }

type result struct {
	value
	err error
}

// worthRemembering is the size of a tree past which its value is kept, so that
// a formula that shares its parts is not read as the far larger tree.
const worthRemembering = 32

// Value returns the value of a closed term or condition, or an action with
// values for its arguments. If there is none, the error is an [*Undefined].
func (r *Reader) Value(ctx context.Context, e *logic.Expr) (*logic.Expr, error) {
	if e.Sort() == logic.Action && e.Op() == logic.OpRef {
		args := make([]*logic.Expr, len(e.Args()))
		for i, arg := range e.Args() {
			var err error
			if args[i], err = r.Value(ctx, arg); err != nil {
				return nil, err
			}
		}
		return e.With(args...), nil
	}
	core, err := closedCore(e)
	if err != nil {
		return nil, err
	}
	r.ctx = ctx
	v, err := r.afresh(reading{expr: core})
	if err != nil {
		return nil, err
	}
	return v.expr(), nil
}

// Holds reports whether a closed formula without modalities is true.
func (r *Reader) Holds(ctx context.Context, condition *logic.Expr) (bool, error) {
	v, err := r.Value(ctx, condition)
	return v == logic.True, err
}

func closedCore(e *logic.Expr) (*logic.Expr, error) {
	if !e.Closed() || e.Has(logic.Schematic) {
		return nil, &Undefined{"a formula with parameters has no value in a model"}
	}
	return logic.Translate(e)
}

// afresh reads in a World that may have changed.
func (r *Reader) afresh(at reading) (value, error) {
	r.known, r.called = nil, nil
	return r.read(at)
}

func (r *Reader) read(at reading) (value, error) {
	if size, _ := at.expr.Extent(); size <= worthRemembering {
		return r.evaluate(at)
	}
	if at.expr.Closed() {
		at.scope = nil
	}
	got, known := r.known[at]
	if !known {
		got.value, got.err = r.evaluate(at)
		if r.known == nil {
			r.known = map[reading]result{}
		}
		r.known[at] = got
	}
	return got.value, got.err
}

func (r *Reader) evaluate(at reading) (value, error) {
	switch e := at.expr; e.Op() {
	case logic.OpTrue, logic.OpNumber, logic.OpText:
		return valueOf(e), nil
	case logic.OpBound:
		return valueOf(at.scope.at(e.Head().Index).value), nil
	case logic.OpRef, logic.OpOld:
		return r.symbol(at)
	case logic.OpMarkO, logic.OpMarkF:
		return r.lookUp(e, false)
	case logic.OpOk:
		return truth(!r.World.LastStep().Violation), nil
	case logic.OpContains, logic.OpExactly:
		return r.done(at)
	case logic.OpForall:
		return r.forall(at)
	case logic.OpLambda, logic.OpSelect, logic.OpSeqOf, logic.OpLength:
		return r.compound(at)
	case logic.OpNot:
		v, err := r.read(at.operand(0))
		return truth(!v.isTrue()), err
	case logic.OpAnd:
		var undefined error
		for i := range 2 {
			v, err := r.read(at.operand(i))
			if err == nil && !v.isTrue() {
				return v, nil
			}
			undefined = cmp.Or(undefined, err)
		}
		return truth(true), undefined
	case logic.OpIte:
		condition, err := r.read(at.operand(0))
		if err != nil {
			return value{}, err
		}
		return r.read(at.operand(2 - int(bit(condition.isTrue()))))
	case logic.OpEqual, logic.OpLess, logic.OpAdd, logic.OpSub, logic.OpMul, logic.OpDivide,
		logic.OpDiv, logic.OpMod, logic.OpNegate, logic.OpRound, logic.OpFloor:
		return r.operator(at)
	}
	return value{}, &Undefined{fmt.Sprintf("%v has no value in a single state", notation.String(at.expr))}
}

func (r *Reader) operator(at reading) (value, error) {
	x, err := r.read(at.operand(0))
	y := x
	if err == nil && len(at.expr.Args()) == 2 {
		y, err = r.read(at.operand(1))
	}
	switch {
	case err != nil:
		return value{}, err
	case at.expr.Op() == logic.OpEqual:
		same, err := r.equal(x, y)
		return truth(same), err
	case x.number == nil || y.number == nil:
		return value{}, errUnguarded
	}
	return compute(at.expr.Op(), x.number, y.number)
}

func (r *Reader) arguments(at reading) ([]value, error) {
	values := make([]value, len(at.expr.Args()))
	for i := range values {
		var err error
		if values[i], err = r.read(at.operand(i)); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (r *Reader) symbol(at reading) (value, error) {
	e, s := at.expr, at.expr.Symbol()
	if s.Kind == logic.Member {
		return valueOf(e), nil
	}
	if s.Definition != nil {
		return r.call(at)
	}
	if slices.ContainsFunc(s.Params, func(p logic.Param) bool { return p.Sort.Key != nil }) {
		return value{}, &Undefined{fmt.Sprintf("`%s` takes a map or a sequence, and has no definition", s.Name)}
	}
	before := at.before || e.Op() == logic.OpOld
	if e.Op() == logic.OpRef && len(s.Params) == 0 {
		return r.lookUp(e, before)
	}
	values, err := r.arguments(at)
	if err != nil {
		return value{}, err
	}
	if s.Calendar != nil {
		return dated(s, values)
	}
	if slices.ContainsFunc(values, isGeneric) {
		for _, target := range r.World.Targets(s) {
			r.matches(values, target) // so that the generic value meets the arguments that are set
		}
	}
	return r.lookUp(logic.Ref(s, exprs(values)...), before)
}

func (r *Reader) lookUp(target *logic.Expr, before bool) (value, error) {
	v := r.World.Value(target, before)
	if v == nil {
		return value{}, &Undefined{fmt.Sprintf("%v has no value", notation.String(target))}
	}
	return valueOf(v), nil
}

// matches reports whether e has these values for its arguments.
func (r *Reader) matches(values []value, e *logic.Expr) bool {
	for i, v := range values {
		if same, _ := r.equal(v, valueOf(e.Arg(i))); !same { // only two generic values give an error
			return false
		}
	}
	return true
}

// done evaluates Contains or Exactly. Each action claims an occurrence of its own.
func (r *Reader) done(at reading) (value, error) {
	step, wanted := r.World.LastStep(), at.expr.Args()
	if len(step.Done) < len(wanted) || at.expr.Op() == logic.OpExactly && (step.Other || len(step.Done) > len(wanted)) {
		return truth(false), nil
	}
	unclaimed := append(make([]*logic.Expr, 0, 8), step.Done...)
	for _, action := range wanted {
		values, err := r.arguments(reading{action, at.scope, true})
		if err != nil {
			return value{}, err
		}
		i := slices.IndexFunc(unclaimed, func(done *logic.Expr) bool {
			return done != nil && done.Symbol() == action.Symbol() && r.matches(values, done)
		})
		if i < 0 {
			return truth(false), nil
		}
		unclaimed[i] = nil
	}
	return truth(true), nil
}

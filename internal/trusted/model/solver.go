package model

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// solve asks the solver about a quantifier, with all that the World says filled in.
func (r *Reader) solve(at reading) (value, error) {
	f := filler{Reader: r, outer: at.scope, filled: map[filling]*logic.Expr{}}
	sentence := f.fill(filling{at.expr, nil, at.before})
	if f.err != nil {
		return value{}, f.err
	}
	got, known := r.settled[sentence]
	if !known {
		got.value, got.err = r.decide(sentence)
		if r.settled == nil {
			r.settled = map[*logic.Expr]result{}
		}
		if r.ctx.Err() == nil {
			r.settled[sentence] = got
		}
	}
	return got.value, got.err
}

// decide settles a sentence. Only a division by zero, or a calendar of which the
// solver knows too little, can leave both it and its negation satisfiable.
func (r *Reader) decide(sentence *logic.Expr) (value, error) {
	r.asked++
	core, err := logic.Translate(sentence)
	if err != nil {
		return value{}, err
	}
	denial, doubt := []*logic.Expr{logic.Not(core)}, ""
	valid, err := r.Solver.Contradictory(r.ctx, denial)
	switch {
	case valid:
	case core.Has(logic.Compound):
		doubt = "a quantifier over maps, sequences or the arguments of a function was not settled"
	case err != nil:
	case core.Has(logic.Divides):
		doubt = "a divisor may be zero"
	case core.MentionsFunc(values.IsUnspecified):
		doubt = "a sequence is read where it has no element"
	case !core.MentionsFunc(func(s *logic.Symbol) bool { return s.Calendar != nil }):
	case universal(core): // then the dates of a solution are real
		var solution smt.Solution
		solution, err = r.Solver.SolveRoughly(r.ctx, []smt.State{{Formulas: denial}})
		valid = solution.Unsat
	default:
		doubt = "a quantifier over dates was not settled"
	}
	if doubt != "" {
		var refutable bool
		if refutable, err = r.Solver.Contradictory(r.ctx, []*logic.Expr{core}); !refutable && (err == nil || core.Has(logic.Compound)) {
			return value{}, &Undefined{doubt}
		}
	}
	if err != nil {
		return value{}, &Undefined{"a quantifier over numbers was not settled: " + err.Error()}
	}
	return truth(valid), nil
}

// universal reports whether all the quantifiers of a sentence stand at its head.
func universal(sentence *logic.Expr) bool {
	for sentence.Op() == logic.OpForall {
		sentence = sentence.Arg(0)
	}
	return !sentence.Has(logic.Quantifies)
}

// A filler rewrites a formula to one that names nothing but values. Quantifiers
// over numbers stay, and the others are written out.
type filler struct {
	*Reader
	outer  *scope
	filled map[filling]*logic.Expr
	err    error
}

// A filling is a reading whose scope holds only the quantifiers being rewritten.
type filling reading

func (f *filler) fill(at filling) *logic.Expr {
	if f.filled[at] == nil {
		if f.err == nil {
			f.err = f.ctx.Err()
		}
		if f.err != nil {
			return standIn(at.expr)
		}
		f.filled[at] = f.rewrite(at)
	}
	return f.filled[at]
}

// standIn keeps the result well-sorted after an error.
func standIn(e *logic.Expr) *logic.Expr { return Default(e.Sort()) }

func (f *filler) rewrite(at filling) *logic.Expr {
	e := at.expr
	operand := func(arg *logic.Expr) *logic.Expr { return f.fill(filling{arg, at.scope, at.before}) }
	if e.Closed() && !e.Has(logic.Quantifies) {
		if v, err := f.read(reading{e, nil, at.before}); err == nil {
			return v.expr()
		}
	}
	switch e.Op() {
	case logic.OpBound:
		return f.variable(e, at.scope)
	case logic.OpForall:
		return f.quantifier(at)
	case logic.OpLambda:
		return f.lambda(at)
	case logic.OpMarkO, logic.OpMarkF:
		f.err = errUnguarded // only a mark without a value comes this far
		return standIn(e)
	case logic.OpRef, logic.OpOld:
		if e.Symbol().Calendar != nil || e.Symbol().Definition != nil {
			break
		}
		return f.table(e.Map(operand), at.before || e.Op() == logic.OpOld)
	case logic.OpContains, logic.OpExactly:
		wanted := e.Map(func(action *logic.Expr) *logic.Expr {
			return action.Map(func(arg *logic.Expr) *logic.Expr { return f.fill(filling{arg, at.scope, true}) })
		})
		step := f.World.LastStep()
		if e.Op() == logic.OpExactly && step.Other {
			return logic.Never
		}
		return spec.Matches(e.Op(), wanted.Args(), step.Done)
	}
	return e.Map(operand)
}

func (f *filler) variable(e *logic.Expr, inner *scope) *logic.Expr {
	i := e.Head().Index
	for ; inner != nil; inner, i = inner.outer, i-1 {
		if i == 0 {
			return inner.value
		}
	}
	v := f.outer.at(i).value
	if isGeneric(valueOf(v)) {
		f.err = errUnguarded
	}
	return v
}

func (f *filler) quantifier(at filling) *logic.Expr {
	body := func(v *logic.Expr) *logic.Expr {
		return f.fill(filling{at.expr.Arg(0), &scope{outer: at.scope, value: v}, at.before})
	}
	sort := at.expr.Head().Sort
	values, complete := f.domain(sort)
	if !complete {
		if !allBuiltIn(sort) {
			f.err = errUnguarded // the solver would take the sort to be of any size
		}
		x := &logic.Symbol{Name: "x", Kind: logic.Witness, Sort: sort}
		return logic.Bind(logic.OpForall, x, body(logic.Ref(x)))
	}
	all := logic.True
	for _, v := range values {
		all = logic.And(all, body(v))
	}
	return all
}

func (f *filler) lambda(at filling) *logic.Expr {
	return values.Lambda(at.expr.Sort(), func(key *logic.Expr) *logic.Expr {
		return f.fill(filling{at.expr.Arg(0), &scope{outer: at.scope, value: key}, at.before})
	})
}

// table writes a symbol's value as a choice among the arguments for which it has one.
func (f *filler) table(e *logic.Expr, before bool) *logic.Expr {
	lookUp := func(target *logic.Expr) *logic.Expr {
		v, err := f.lookUp(target, before)
		if err != nil {
			f.err = err
			return standIn(e)
		}
		return v.expr()
	}
	s := e.Symbol()
	if slices.ContainsFunc(s.Params, func(p logic.Param) bool { return p.Sort.Key != nil }) {
		f.err = errUnguarded
	}
	generics := make([]*logic.Expr, len(s.Params))
	for i, param := range s.Params {
		generics[i] = f.newGeneric(param.Sort).name
	}
	choice := lookUp(logic.Ref(s, generics...))
	for _, target := range f.World.Targets(s) {
		choice = logic.New(logic.OpIte, logic.AllEqual(e.Args(), target.Args()), lookUp(target), choice)
	}
	return choice
}

// allBuiltIn reports whether a sort has no part that a World says the values of.
func allBuiltIn(sort *logic.Sort) bool {
	return sort.Kind != logic.Opaque && (sort.Key == nil || allBuiltIn(sort.Key) && allBuiltIn(sort.Element))
}

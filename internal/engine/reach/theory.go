package reach

import (
	"cmp"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A model gives a number to each symbol at each list of arguments, and 0 to what it leaves
// out. A truth value, a member of an enum and a text each count as a number; see [Engine.number].
type model map[entry]*big.Rat

type entry struct {
	symbol *logic.Symbol
	args   string
}

// copied puts a symbol of its own for each variable of a frame other than 0, so that one formula can read several.
func (e *Engine) copied(formula *logic.Expr, frame int) *logic.Expr {
	if formula.Rigid() {
		return formula
	}
	formula = formula.Map(func(arg *logic.Expr) *logic.Expr { return e.copied(arg, frame) })
	symbol := formula.Symbol()
	if symbol == nil || symbol.Kind != logic.Variable && symbol.Kind != logic.Parameter {
		return formula
	}
	if formula.Op() == logic.OpOld {
		frame--
	}
	if at := (slot{symbol: symbol, frame: frame}); frame != 0 {
		if e.copies[at] == nil {
			e.copies[at] = &logic.Symbol{Name: symbol.Name + "'" + strconv.Itoa(frame), Kind: logic.Variable, Sort: symbol.Sort, Params: symbol.Params, As: symbol.As}
			e.isCopy[e.copies[at]] = true
		}
		symbol = e.copies[at]
	}
	return logic.Ref(symbol, formula.Args()...)
}

// number returns the number for a literal. Those of a sort without numbers count from 0.
func (e *Engine) number(literal *logic.Expr) *big.Rat {
	if literal.Op() == logic.OpNumber {
		return literal.Number()
	}
	if e.numbers[literal] == nil {
		sort := literal.Sort()
		if e.literal(sort, zero); !slices.Contains(e.literals[sort], literal) {
			e.literals[sort] = append(e.literals[sort], literal)
		}
		e.numbers[literal] = big.NewRat(int64(slices.Index(e.literals[sort], literal)), 1)
	}
	return e.numbers[literal]
}

// literal is the inverse of [Engine.number]. It makes up a text for a number that has none.
func (e *Engine) literal(sort *logic.Sort, n *big.Rat) *logic.Expr {
	if sort.Numeric() {
		return logic.Number(n)
	}
	if e.literals[sort] == nil && sort.Finite() {
		e.literals[sort] = sort.Values()
	}
	i := int(n.Num().Int64())
	for suffix := 1; len(e.literals[sort]) <= i; suffix++ {
		e.literals[sort] = with(e.literals[sort], logic.Text(sort, strings.ToLower(sort.Name)+strconv.Itoa(suffix)))
	}
	return e.literals[sort][i]
}

func (s *solver) entry(application *logic.Expr) entry {
	if len(application.Symbol().Params) == 0 {
		return entry{symbol: application.Symbol()}
	}
	var args strings.Builder
	for _, arg := range application.Args() {
		args.WriteString(s.value(arg).RatString() + " ")
	}
	return entry{application.Symbol(), args.String()}
}

func (s *solver) holds(formula *logic.Expr) bool { return s.value(formula).Sign() != 0 }

func truthValue(holds bool) *big.Rat {
	if holds {
		return one
	}
	return zero
}

// value evaluates a term, or a formula without quantifiers, in the model.
func (s *solver) value(e *logic.Expr) *big.Rat {
	switch {
	case e.IsLiteral():
		return s.number(e)
	case unknown(e.Symbol()):
		return cmp.Or(s.model[s.entry(e)], zero)
	}
	args := make([]*big.Rat, 0, 3)
	for _, arg := range e.Args() {
		args = append(args, s.value(arg))
	}
	return cmp.Or(apply(e, args), zero)
}

// apply returns the value of an operator at some numbers, or nil if it has none that is known.
func apply(e *logic.Expr, args []*big.Rat) *big.Rat {
	var x, y *big.Rat
	if len(args) > 0 {
		x, y = args[0], args[len(args)-1]
	}
	switch op, f := e.Op(), e.Symbol(); {
	case f != nil && f.Calendar != nil:
		if n, err := f.Calendar.Dates.Compute(f.Function, slices.Clone(args)...); err == nil {
			return n
		}
	case op == logic.OpAdd:
		return add(x, y)
	case op == logic.OpSub:
		return new(big.Rat).Sub(x, y)
	case op == logic.OpMul:
		return multiply(x, y)
	case op == logic.OpNegate:
		return new(big.Rat).Neg(x)
	case op == logic.OpFloor:
		return floor(x)
	case op == logic.OpDivide && y.Sign() != 0:
		return new(big.Rat).Quo(x, y)
	case op == logic.OpDiv && y.Sign() != 0:
		return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), y.Num()))
	case op == logic.OpMod && y.Sign() != 0:
		return new(big.Rat).SetInt(new(big.Int).Mod(x.Num(), y.Num()))
	case op == logic.OpRound:
		if scale, ok := new(big.Rat).SetString("1e" + y.RatString()); ok {
			whole := floor(add(new(big.Rat).Abs(multiply(x, scale)), big.NewRat(1, 2)))
			return whole.Quo(whole.Mul(whole, big.NewRat(int64(x.Sign()), 1)), scale)
		}
	case op == logic.OpIte:
		return args[2-x.Sign()]
	case op == logic.OpTrue:
		return one
	case op == logic.OpNot:
		return truthValue(x.Sign() == 0)
	case op == logic.OpAnd:
		return multiply(x, y)
	case op == logic.OpEqual:
		return truthValue(x.Cmp(y) == 0)
	case op == logic.OpLess:
		return truthValue(x.Cmp(y) < 0)
	}
	return nil
}

// statement returns what a literal of a comparison says, with its variables copied.
func (s *solver) statement(l sat.Lit) *logic.Expr {
	if l&1 == 1 {
		return logic.Not(s.node(l).ground)
	}
	return s.node(l).ground
}

// consistent reports whether the needed comparisons have a model, and keeps it. If not, it adds clauses that say why.
func (s *solver) consistent() bool {
	for _, group := range s.groups() {
		for _, l := range group {
			if e := s.statement(l); e.Op() == logic.OpEqual && e.Arg(1).IsLiteral() && unknown(e.Arg(0).Symbol()) { // often that is all
				s.model[s.entry(e.Arg(0))] = s.number(e.Arg(1))
			}
		}
		if slices.ContainsFunc(group, func(l sat.Lit) bool { return !s.holds(s.statement(l)) }) {
			s.decide(group)
		}
	}
	return len(s.pending) == 0
}

// groups splits the needed comparisons into sets that share no symbol.
func (s *solver) groups() (groups [][]sat.Lit) {
	var root func(c *cell) *cell
	root = func(c *cell) *cell {
		if c.parent != nil {
			c.parent = root(c.parent)
			return c.parent
		}
		return c
	}
	var comparisons []sat.Lit
	for _, l := range s.needed {
		switch n := s.node(l); {
		case n.kind == comparison:
			comparisons = append(comparisons, l)
			for _, c := range n.reads {
				c.parent = nil
			}
		case n.kind == flag && n.cell.frame == everywhere && len(n.args) == 0 && n.expr.Has(logic.Witnessed):
			s.model[entry{symbol: n.cell.symbol}] = truthValue(l&1 == 0) // it may be an argument
		}
	}
	for _, l := range comparisons {
		for _, c := range s.node(l).reads {
			if a, b := root(c), root(s.node(l).reads[0]); a != b {
				a.parent = b
			}
		}
	}
	positions := map[*cell]int{}
	for _, l := range comparisons {
		var c *cell
		if reads := s.node(l).reads; reads != nil {
			c = root(reads[0])
		}
		if _, known := positions[c]; !known {
			positions[c], groups = len(groups), append(groups, nil)
		}
		groups[positions[c]] = append(groups[positions[c]], l)
	}
	return groups
}

// decide changes the model so that it makes the comparisons true, or notes a clause against them.
func (s *solver) decide(group []sat.Lit) {
	formulas := make([]*logic.Expr, len(group))
	for i, l := range group {
		formulas[i] = s.statement(l)
	}
	if core := s.refute(formulas); core != nil {
		var clause []sat.Lit
		for _, f := range core {
			clause = append(clause, group[slices.Index(formulas, f)].Not())
		}
		s.later(0, func() { s.clause(byTheory, clause...) })
	}
}

// substitute is [solver.compute] after each symbol that an equation gives has been replaced. Nested functions of equal arguments are then one term.
func (s *solver) substitute(formulas []*logic.Expr) (core []*logic.Expr, err error) {
	var given []binding
	rest, uses := slices.Clone(formulas), make([][]*logic.Expr, len(formulas))
	for i := range rest {
		e := rest[i]
		for side := 0; side < 2 && e.Op() == logic.OpEqual && rest[i] == e; side++ {
			x, value := e.Arg(side), e.Arg(1-side)
			if !unknown(x.Symbol()) || len(x.Args()) > 0 || !x.Sort().Accepts(value.Sort()) || contains(value, x) {
				continue
			}
			given, rest[i] = append(given, binding{x.Symbol(), value}), logic.True
			for j := range rest {
				if contains(rest[j], x) {
					rest[j], uses[j] = replace(rest[j], x, value), slices.Concat(uses[j], uses[i], formulas[i:i+1])
				}
			}
		}
	}
	needed := []*logic.Expr{logic.Never}
	if !slices.Contains(rest, logic.Never) {
		needed, err = s.compute(slices.DeleteFunc(slices.Clone(rest), func(e *logic.Expr) bool { return e == logic.True }))
	}
	for _, e := range needed {
		i := slices.Index(rest, e)
		for _, f := range append(uses[i], formulas[i]) {
			core = with(core, f)
		}
	}
	for _, b := range slices.Backward(given) {
		s.model[entry{symbol: b.variable}] = s.value(b.term)
	}
	return core, err
}

// refute returns some of the comparisons that cannot hold, or else changes the model so that they all do.
func (s *solver) refute(formulas []*logic.Expr) []*logic.Expr {
	const price = 50
	core, err := s.compute(formulas)
	if err != nil {
		core, err = s.substitute(formulas)
	}
	if err == nil {
		return core
	}
	core = nil
	s.spend(price)
	solution, err := s.session.SolveRoughly(s.ctx, []smt.State{{Formulas: formulas}})
	if u, ok := errors.AsType[*smt.Undecided](err); ok && u.Cause == smt.Stopped {
		err = ErrTime
	}
	if err != nil {
		bailout.With(err)
	}
	if solution.Unsat {
		for _, at := range solution.Core {
			core = append(core, formulas[at.Formula])
		}
		return core
	}
	for _, a := range slices.Concat(solution.Constants, solution.States[0].Values) {
		s.model[s.entry(a.Target)] = s.number(a.Value)
	}
	return nil
}

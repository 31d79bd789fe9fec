package reach

import (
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
	arg := func(i int) *big.Rat { return s.value(e.Arg(i)) }
	switch op, symbol := e.Op(), e.Symbol(); {
	case e.IsLiteral():
		return s.number(e)
	case op == logic.OpRef && symbol.Calendar != nil:
		var args []*big.Rat
		for _, a := range e.Args() {
			args = append(args, s.value(a))
		}
		if n, err := symbol.Calendar.Dates.Compute(symbol.Function, args...); err == nil {
			return n
		}
	case op == logic.OpRef:
		if n := s.model[s.entry(e)]; n != nil {
			return n
		}
	case op == logic.OpAdd:
		return add(arg(0), arg(1))
	case op == logic.OpSub:
		return new(big.Rat).Sub(arg(0), arg(1))
	case op == logic.OpMul:
		return multiply(arg(0), arg(1))
	case op == logic.OpNegate:
		return new(big.Rat).Neg(arg(0))
	case op == logic.OpFloor:
		return floor(arg(0))
	case op == logic.OpDivide && arg(1).Sign() != 0:
		return new(big.Rat).Quo(arg(0), arg(1))
	case op == logic.OpDiv && arg(1).Sign() != 0:
		return new(big.Rat).SetInt(new(big.Int).Div(arg(0).Num(), arg(1).Num()))
	case op == logic.OpMod && arg(1).Sign() != 0:
		return new(big.Rat).SetInt(new(big.Int).Mod(arg(0).Num(), arg(1).Num()))
	case op == logic.OpRound:
		scale, _ := new(big.Rat).SetString("1e" + arg(1).RatString())
		x := multiply(arg(0), scale)
		whole := floor(add(new(big.Rat).Abs(x), big.NewRat(1, 2)))
		return whole.Quo(whole.Mul(whole, big.NewRat(int64(x.Sign()), 1)), scale)
	case op == logic.OpIte:
		return arg(2 - arg(0).Sign())
	case op == logic.OpTrue:
		return one
	case op == logic.OpNot:
		return truthValue(arg(0).Sign() == 0)
	case op == logic.OpAnd:
		return truthValue(arg(0).Sign() != 0 && arg(1).Sign() != 0)
	case op == logic.OpEqual:
		return truthValue(arg(0).Cmp(arg(1)) == 0)
	case op == logic.OpLess:
		return truthValue(arg(0).Cmp(arg(1)) < 0)
	}
	return zero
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

// refute returns some of the comparisons that cannot hold, or else changes the model so that they all do.
func (s *solver) refute(formulas []*logic.Expr) []*logic.Expr {
	const price = 50
	core, err := s.compute(formulas)
	if err == nil {
		return core
	}
	core = nil
	s.spend(price)
	s.asked++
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

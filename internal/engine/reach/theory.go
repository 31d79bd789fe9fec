package reach

import (
	"errors"
	"slices"
	"strconv"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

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
				s.model.numbers[s.model.entry(e.Arg(0))] = s.number(e.Arg(1))
			}
		}
		if slices.ContainsFunc(group, func(l sat.Lit) bool { return !s.model.holds(s.statement(l)) }) {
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
			s.model.numbers[entry{symbol: n.cell.symbol}] = truthValue(l&1 == 0) // it may be an argument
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
	core, err := s.model.compute(formulas)
	if err != nil {
		core, err = s.model.substitute(formulas)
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
		s.model.numbers[s.model.entry(a.Target)] = s.number(a.Value)
	}
	return nil
}

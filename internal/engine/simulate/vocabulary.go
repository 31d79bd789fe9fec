package simulate

import (
	"math/big"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/evolution"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A vocabulary is what runs are made of.
type vocabulary struct {
	actions              []*logic.Symbol // that need no norm to have effect
	owed                 []*logic.Symbol // for each deadline, the actions that meet it
	constants, variables []*logic.Symbol // to which a log gives values
	numbers              []*big.Rat      // that the clauses name
	timed                bool
	size                 int // what a transition costs
}

func vocabularyOf(networks []*network.Network) (v vocabulary) {
	const leastSize = 30
	module, offered := networks[0].Module, map[*logic.Symbol]bool{}
	var written []*logic.Expr
	var clauses []*network.Clause
	for _, n := range networks {
		for _, c := range n.Clauses {
			written, clauses = append(written, c.Formula), append(clauses, c)
		}
		for _, node := range n.Nodes {
			if node.Timers != nil && node.OnStep.Fulfilled != nil {
				v.owed = append(v.owed, slices.DeleteFunc(logic.Symbols(node.Norm), func(s *logic.Symbol) bool { return s.Kind != logic.ActionName })...)
			}
		}
		for _, p := range n.Powers {
			offered[p.Action] = p.Effective != logic.True
		}
		v.size, v.timed = max(v.size, leastSize+len(n.Nodes)), v.timed || slices.ContainsFunc(n.Nodes, func(n *network.Node) bool { return !n.Timeless() })
	}
	facts := module.Facts()
	for _, s := range read(module, clauses) {
		switch {
		case s == logic.Now:
			v.timed = true
		case s.Kind == logic.ActionName && !s.Outcome && !offered[s]:
			v.actions = append(v.actions, s)
		case slices.Contains(facts, s):
			v.variables = append(v.variables, s)
		case s.Value != nil:
			written = append(written, s.Value)
		}
	}
	for _, s := range module.Symbols {
		if s.Kind == logic.Constant && s.Value == nil {
			v.constants = append(v.constants, s.Symbol)
		}
	}
	for e := range logic.Subexprs(written...) {
		if e.Op() == logic.OpNumber {
			v.numbers = append(v.numbers, e.Number())
		}
	}
	return v
}

// read returns the symbols on which some clauses depend, themselves or through kept variables.
func read(module *spec.Module, clauses []*network.Clause) []*logic.Symbol {
	var formulas []*logic.Expr
	for _, c := range clauses {
		formulas = append(formulas, c.Formulas()...)
	}
	return evolution.Reads(module.Kept, formulas...)
}

func pick[T any](s *search, among []T) T { return among[s.random.IntN(len(among))] }

// draw returns a value of a sort. A number is round and seldom negative, or next to one that the clauses name.
func (s *search) draw(sort *logic.Sort) *logic.Expr {
	switch {
	case sort.Finite():
		return pick(s, sort.Values())
	case !sort.Numeric():
		return logic.Text(sort, strings.ToLower(sort.Name)+pick(s, []string{"1", "1", "2"}))
	case len(s.numbers) > 0 && s.random.IntN(2) == 0:
		if n := new(big.Rat).Add(pick(s, s.numbers), big.NewRat(pick(s, []int64{0, 0, 1, -1}), 1)); n.IsInt() || sort == logic.Real {
			return logic.Number(n)
		}
	}
	return logic.Integer(pick(s, []int64{1, 10, 100, 1000, 1, 10, 100, 1000, -1000}))
}

// drawAs is [search.draw] for what may be written as a date or a time, and is then within some weeks of an instant.
func (s *search) drawAs(sort, as *logic.Sort, now *big.Rat) *logic.Expr {
	if as == nil || now == nil {
		return s.draw(sort)
	}
	seconds, _ := now.Float64()
	day := int64(seconds)/calendar.Day + pick(s, []int64{0, 1, 10, 40})
	if as == logic.Date {
		return logic.Integer(day)
	}
	return logic.Integer(day * calendar.Day)
}

// apply gives a symbol arguments.
func (s *search) apply(symbol *logic.Symbol, now *big.Rat) *logic.Expr {
	var args []*logic.Expr
	for _, param := range symbol.Params {
		args = append(args, s.drawAs(param.Sort, param.As, now))
	}
	return logic.Ref(symbol, args...)
}

// assign gives each symbol a value at some arguments.
func (s *search) assign(symbols []*logic.Symbol) (values []logic.Assignment) {
	for _, symbol := range symbols {
		values = append(values, logic.Assignment{Target: s.apply(symbol, s.start), Value: s.drawAs(symbol.Sort, symbol.As, s.start)})
	}
	return values
}

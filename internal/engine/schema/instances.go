package schema

import (
	"iter"
	"slices"
	"strconv"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// names hands out new symbols, the same ones for each instance.
type names struct {
	taken map[string]bool
	made  map[series][]*logic.Expr
}

// A series is the symbols of one kind and sort.
type series struct {
	kind logic.SymbolKind
	sort *logic.Sort
}

func newNames(module *spec.Module, goal *logic.Expr) *names {
	n := &names{map[string]bool{}, map[series][]*logic.Expr{}}
	symbols := logic.Symbols(goal)
	if module != nil {
		for _, declared := range module.Symbols {
			symbols = append(symbols, declared.Symbol)
		}
		for _, sort := range module.Sorts {
			symbols = append(symbols, sort.Members...)
		}
		for _, contract := range module.Contracts {
			n.taken[contract.Name] = true
		}
	}
	for _, s := range symbols {
		n.taken[s.Name] = true
	}
	return n
}

// symbol returns number i of a series: a, b, c… for actions, p, q, r… for facts, and x, y, z… for terms.
func (n *names) symbol(s series, i int) *logic.Expr {
	letters := "xyzuvw"
	switch s.sort {
	case logic.Action:
		letters = "abcdef"
	case logic.Bool:
		letters = "pqrst"
	}
	for k := 0; len(n.made[s]) <= i; k++ {
		name := string(letters[k%len(letters)])
		if round := k / len(letters); round > 0 {
			name += strconv.Itoa(round)
		}
		if !n.taken[name] {
			n.taken[name] = true
			n.made[s] = append(n.made[s], logic.Ref(&logic.Symbol{Name: name, Kind: s.kind, Sort: s.sort}))
		}
	}
	return n.made[s][i]
}

// A supply is the names of one instance.
type supply struct {
	*names
	used  map[series]int
	known []*logic.Expr // the actions that the goal names
}

func (s *supply) next(kind logic.SymbolKind, sort *logic.Sort) *logic.Expr {
	of := series{kind, sort}
	s.used[of]++
	return s.symbol(of, s.used[of]-1)
}

// A form makes a value for a parameter.
type form func(*supply) *logic.Expr

func fresh(kind logic.SymbolKind, sort *logic.Sort) form {
	return func(s *supply) *logic.Expr { return s.next(kind, sort) }
}

func fixed(e *logic.Expr) form { return func(*supply) *logic.Expr { return e } }

// met is action i among those of the goal and then of the instance.
func met(i int) form {
	return func(s *supply) *logic.Expr {
		if i < len(s.known) {
			return s.known[i]
		}
		of, k := series{logic.ActionName, logic.Action}, i-len(s.known)
		s.used[of] = max(s.used[of], k+1)
		return s.symbol(of, k)
	}
}

func applied(op logic.Op, parts ...form) form {
	return func(s *supply) *logic.Expr {
		args := make([]*logic.Expr, len(parts))
		for i, part := range parts {
			args[i] = part(s)
		}
		return logic.New(op, args...)
	}
}

// formsFor lists the values to try for a parameter, the likeliest to refute first.
// A new fact can hold in any set of states, so no other formula is needed unless the goal assigns something.
func formsFor(parameter *logic.Symbol, goal *logic.Expr) []form {
	p := fresh(logic.Variable, logic.Bool)
	switch parameter.Sort {
	case logic.Bool:
		return append([]form{p}, assignedForms(logic.Bool, goal)...)
	case logic.StatementSort, logic.UpdateSort:
		return statementForms(parameter.Sort, goal)
	case logic.Action:
	default:
		return append([]form{fresh(logic.Constant, parameter.Sort), fresh(logic.Variable, parameter.Sort)}, assignedForms(parameter.Sort, goal)...)
	}
	binary := func(op logic.Op) func(α, β form) form { return func(α, β form) form { return applied(op, α, β) } }
	seq, choice, both := binary(logic.OpSeq), binary(logic.OpChoice), binary(logic.OpBoth)
	a, same, other, test := fresh(logic.ActionName, logic.Action), met(0), met(1), applied(logic.OpTest, p)
	anyStep, notSame := fixed(logic.Any), applied(logic.OpLeave, met(0))
	forms := []form{
		a, same, choice(a, a), seq(a, a), seq(test, a), test, applied(logic.OpStar, a),
		anyStep, notSame, seq(same, a), choice(same, seq(same, a)), seq(a, test), seq(a, choice(a, a)),
		applied(logic.OpEither, same, a), both(same, a), other, choice(same, a), seq(same, seq(test, a)),
		applied(logic.OpWhere, anyStep, p), fixed(logic.Empty), seq(same, same), choice(seq(same, a), seq(same, a)),
		choice(test, a), applied(logic.OpExact, same), both(same, notSame), seq(a, seq(a, a)),
		choice(seq(test, a), seq(test, a)), seq(anyStep, anyStep), applied(logic.OpStar, anyStep),
		applied(logic.OpStar, seq(a, a)), choice(seq(a, a), seq(a, a)), seq(a, seq(a, seq(a, a))),
		seq(a, choice(a, choice(a, a))),
	}
	scratch := &supply{names: newNames(nil, logic.True), used: map[series]int{}}
	return slices.DeleteFunc(forms, func(f form) bool { return !parameter.Range.Includes(f(scratch)) })
}

// instances yields substitutions for all the parameters of a goal, simplest first.
func (n *names) instances(goal *logic.Expr) iter.Seq[logic.Substitution] {
	parameters := parametersOf(goal)
	forms, sizes := make([][]form, len(parameters)), make([]int, len(parameters))
	for i, parameter := range parameters {
		forms[i] = formsFor(parameter, goal)
		sizes[i] = len(forms[i])
	}
	var known []*logic.Expr
	for e := range logic.Subexprs(goal) {
		if e.Op() == logic.OpRef && e.Symbol().Kind == logic.ActionName && e.Closed() && !e.Has(logic.Schematic) {
			known = append(known, e)
		}
	}
	return func(yield func(logic.Substitution) bool) {
		for choice := range tuples(sizes) {
			σ, s := logic.Substitution{}, &supply{n, map[series]int{}, known}
			for i, parameter := range parameters {
				σ[parameter] = forms[i][choice[i]](s)
			}
			if !yield(σ) {
				return
			}
		}
	}
}

// tuples yields every tuple of numbers below the sizes, in the order of their sums. It reuses the tuple.
func tuples(sizes []int) iter.Seq[[]int] {
	room := make([]int, len(sizes)+1) // the greatest sum from each position on
	for i, size := range slices.Backward(sizes) {
		room[i] = room[i+1] + size - 1
	}
	return func(yield func([]int) bool) {
		tuple := make([]int, len(sizes))
		var fill func(i, sum int) bool
		fill = func(i, sum int) bool {
			if i == len(sizes) {
				return yield(tuple)
			}
			for tuple[i] = min(sum, sizes[i]-1); tuple[i] >= max(0, sum-room[i+1]); tuple[i]-- {
				if !fill(i+1, sum-tuple[i]) {
					return false
				}
			}
			return true
		}
		for sum := 0; sum <= room[0] && fill(0, sum); sum++ {
		}
	}
}

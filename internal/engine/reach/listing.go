package reach

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
)

// A listing is plain reachability for guarded commands. It tells states apart by some
// variables, its keys, and knows of each other variable only a value that it always has there.
type listing struct {
	*System
	keys    []int
	all     []*listed // the nearest to the start first
	known   map[*logic.Expr]*listed
	pending []*listed
	lost    int // a key that has taken a value which is not known, or -1
}

// A listed state has, for each variable, its value at all arguments, or nil.
type listed struct {
	values  []*logic.Expr
	formula *logic.Expr // about the keys
	before  *listed     // from which it was first reached, by the move
	move    int
}

// List establishes that each state is one of a listing, and says where each Boolean variable can or must hold.
// Of the keys, those that are wanted less are given up where that makes the states too many.
func (e *System) List(ctx context.Context, needed, wanted []*logic.Symbol) error {
	const mostStates = 400
	return e.attempt(ctx, math.MaxInt, func() {
		l := e.list(needed, wanted, mostStates)
		for ; len(l.all) > mostStates; l = e.list(needed, wanted, mostStates) {
			if wanted = slices.DeleteFunc(slices.Clone(wanted), func(s *logic.Symbol) bool { return !slices.Contains(l.keys, e.positions[s]) }); len(wanted) == 0 {
				return
			}
			widest := slices.MaxFunc(wanted, func(a, b *logic.Symbol) int { return l.width(a) - l.width(b) })
			wanted = slices.DeleteFunc(wanted, func(s *logic.Symbol) bool { return s == widest })
		}
		if len(l.keys) != 1 || len(l.all) != len(e.commands.Variables[l.keys[0]].Symbol.Sort.Members) {
			e.establish(e.scopes[0], l.among(func(*listed) bool { return true }))
		}
		for v, d := range e.commands.Variables {
			for _, value := range []*logic.Expr{logic.True, logic.Never} {
				may := func(s *listed) bool { return s.values[v] != logic.Not(value) }
				if d.Symbol.Sort == logic.Bool && !slices.Contains(l.keys, v) && slices.ContainsFunc(l.all, func(s *listed) bool { return !may(s) }) {
					is := logic.Equal(logic.Ref(d.Symbol, logic.Refs(d.Params)...), value)
					e.establish(e.scopes[0], logic.Forall(d.Params, logic.Implies(is, l.among(may))))
				}
			}
		}
	})
}

// Walk returns the moves that lead to the nearest listed state in which a condition is plainly false, or nil.
// They may be no run, if a guard reads what is not known. It also reports whether the listing has reached its limit.
func (e *System) Walk(ctx context.Context, keys []*logic.Symbol, safe *logic.Expr, mostStates int) (moves []int, limited bool) {
	_ = e.attempt(ctx, math.MaxInt, func() {
		l := e.list(nil, keys, mostStates)
		i := slices.IndexFunc(l.all, func(s *listed) bool { return l.read(safe, nil, s.values) == logic.Never })
		for s := l.all[max(i, 0)]; s.before != nil; s = s.before {
			moves = append(moves, s.move)
		}
		slices.Reverse(moves)
		limited = i < 0 && len(l.all) > mostStates
	})
	return moves, limited
}

// list goes on until it has all the states or more than a limit.
func (e *System) list(needed, wanted []*logic.Symbol, limit int) *listing {
	l := &listing{System: e, known: map[*logic.Expr]*listed{}, lost: -1}
	for _, s := range slices.Concat(needed, wanted) {
		l.keys = append(l.keys, e.positions[s])
	}
	first := make([]*logic.Expr, len(e.commands.Variables))
	for v, d := range e.commands.Variables {
		if d.First != nil {
			first[v] = valueOf(l.read(d.First, nil, first))
		}
	}
	l.reach(&listed{values: first})
	required, written := make([][]*logic.Expr, len(e.commands.Moves)), make([][]int, len(e.commands.Moves))
	for i, m := range e.commands.Moves {
		written[i] = slices.Sorted(maps.Keys(m.Updates))
		required[i] = slices.DeleteFunc(logic.Operands(logic.OpAnd, m.Guard), func(c *logic.Expr) bool {
			return c.Op() != logic.OpEqual || c.Arg(0).Op() != logic.OpOld || !c.Arg(1).IsLiteral()
		})
	}
	for ; len(l.pending) > 0 && len(l.all) <= limit && l.lost < 0; l.pending = l.pending[1:] {
		from := l.pending[0]
		e.spend(1)
		for i, m := range e.commands.Moves {
			if !slices.ContainsFunc(required[i], func(c *logic.Expr) bool { return cmp.Or(l.at(c.Arg(0), from.values), c.Arg(1)) != c.Arg(1) }) {
				l.follow(listed{values: from.values, before: from, move: i}, l.read(m.Guard, from.values, nil), written[i], nil, limit)
			}
		}
	}
	if isLost := func(s *logic.Symbol) bool { return e.positions[s] == l.lost }; l.lost >= 0 {
		return e.list(slices.DeleteFunc(slices.Clone(needed), isLost), slices.DeleteFunc(slices.Clone(wanted), isLost), limit)
	}
	return l
}

// follow writes the remaining variables of a move, of which the first gets the value if that is not nil. It tries each way in which a key can go.
func (l *listing) follow(s listed, guard *logic.Expr, written []int, value *logic.Expr, limit int) {
	for s.values = slices.Clone(s.values); len(written) > 0 && guard != logic.Never && len(l.all) <= limit; written, value = written[1:], nil {
		v := written[0]
		if value == nil {
			value = l.read(l.commands.Moves[s.move].Updates[v], s.before.values, s.values)
		}
		if value.Op() == logic.OpIte && slices.Contains(l.keys, v) {
			atom, holds := value.Arg(0), logic.True
			if atom.Op() == logic.OpNot {
				atom, holds = atom.Arg(0), logic.Never
			}
			l.follow(s, replace(guard, atom, holds), written, value.Arg(1), limit)
			l.follow(s, replace(guard, atom, logic.Not(holds)), written, value.Arg(2), limit)
			return
		}
		s.values[v] = valueOf(value)
	}
	if len(written) == 0 && guard != logic.Never {
		l.reach(&s)
	}
}

func (l *listing) reach(fresh *listed) {
	fresh.formula = logic.True
	for _, v := range l.keys {
		if fresh.values[v] == nil {
			l.lost = v
			return
		}
		fresh.formula = logic.And(fresh.formula, logic.Equal(logic.Ref(l.commands.Variables[v].Symbol), fresh.values[v]))
	}
	s := l.known[fresh.formula]
	grew := s == nil
	if grew {
		s, l.all, l.known[fresh.formula] = fresh, append(l.all, fresh), fresh
	}
	for v, value := range s.values {
		if value != nil && value != fresh.values[v] {
			s.values[v], grew = nil, true
		}
	}
	if grew {
		l.pending = append(l.pending, s)
	}
}

// valueOf returns nil for what is not a value, or is a number that has grown too long to follow.
func valueOf(e *logic.Expr) *logic.Expr {
	const mostDigits = 20
	if e == logic.True || e == logic.Never || e.IsLiteral() && (e.Op() != logic.OpNumber || len(e.Head().Text) < mostDigits) {
		return e
	}
	return nil
}

func (l *listing) at(variable *logic.Expr, values []*logic.Expr) *logic.Expr {
	if v, listed := l.positions[variable.Symbol()]; listed && values != nil {
		return values[v]
	}
	return nil
}

// read puts in what is known of two states, and does the arithmetic.
func (l *listing) read(formula *logic.Expr, before, now []*logic.Expr) *logic.Expr {
	return logic.Replace(formula, func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
		var value *logic.Expr
		switch op := e.Op(); {
		case op == logic.OpOld:
			value = l.at(e, before)
		case op == logic.OpRef:
			value = l.at(e, now)
		case len(args) > 0 && !slices.ContainsFunc(args, func(arg *logic.Expr) bool { return arg.Op() != logic.OpNumber }):
			if n := apply(e, []*big.Rat{args[0].Number(), args[len(args)-1].Number()}[:len(args)]); n != nil && e.Sort() == logic.Bool {
				value = logic.Truth(n.Sign() != 0)
			} else if n != nil {
				value = logic.Number(n)
			}
		}
		if value != nil {
			return value
		}
		return logic.Rebuild(e, args)
	})
}

// width counts the values that a key has.
func (l *listing) width(key *logic.Symbol) int {
	values := map[*logic.Expr]bool{}
	for _, s := range l.all {
		values[s.values[l.positions[key]]] = true
	}
	return len(values)
}

func (l *listing) among(fits func(*listed) bool) *logic.Expr {
	var none []*logic.Expr
	for _, s := range l.all {
		if fits(s) {
			none = append(none, logic.Not(s.formula))
		}
	}
	return logic.Not(safety.All(none))
}

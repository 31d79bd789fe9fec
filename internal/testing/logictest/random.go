// Package logictest supports property tests. It draws random formulas, actions
// and models, and reads formulas in those models straight from their
// definitions, without [logic.Translate], so that it can serve as an oracle.
package logictest

import (
	"math/rand/v2"
	"slices"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/logic"
)

// The vocabulary: actions a, b, c and pay(Level), and facts p and q.
var (
	level   = enum("Level", "low", "high")
	actions = []*logic.Symbol{action("a"), action("b"), action("c")}
	pay     = action("pay", logic.Param{Name: "level", Sort: level})
	facts   = []*logic.Symbol{fact("p"), fact("q")}
)

func enum(name string, members ...string) *logic.Sort {
	sort := &logic.Sort{Name: name, Kind: logic.Enumerated}
	for _, member := range members {
		sort.Members = append(sort.Members, &logic.Symbol{Name: member, Kind: logic.Member, Sort: sort})
	}
	return sort
}

func action(name string, params ...logic.Param) *logic.Symbol {
	return &logic.Symbol{Name: name, Kind: logic.ActionName, Sort: logic.Action, Params: params}
}

func fact(name string) *logic.Symbol {
	return &logic.Symbol{Name: name, Kind: logic.Variable, Sort: logic.Bool}
}

// A Generator draws expressions and models. Some of its expressions are ones
// that the language refuses; [Generator.Goal] draws none of those.
type Generator struct {
	*rand.Rand
	Semantics   *logic.Semantics
	Data        bool            // use arguments, patterns and quantifiers
	Alternation bool            // a fixpoint may use the variable of one of the other kind
	NestedLeave bool            // ! of more than a step may stand beneath & or !, where [Model.Truth] cannot read it
	Parameters  []*logic.Symbol // of sort Action or Bool, to use besides the vocabulary

	values []*logic.Symbol // of sort Level, in scope
}

// New returns a generator for the built-in semantics of that name.
func New(seed uint64, semantics string) *Generator {
	return &Generator{Rand: rand.New(rand.NewPCG(seed, 0)), Semantics: elaborate.BuiltIn(semantics)}
}

func pick[T any](g *Generator, from ...T) T { return from[g.IntN(len(from))] }

// Goal returns a closed formula that has a translation.
func (g *Generator) Goal(depth int) *logic.Expr {
	for {
		goal := g.formula(depth, scope{})
		elaborate.Narrow(goal)
		if _, err := logic.Translate(goal); err == nil {
			return goal
		}
	}
}

// A scope is the fixpoint variables that may stand at a place.
type scope struct {
	variables []*logic.Symbol
	kind      logic.Op // of the innermost fixpoint
}

// inside returns the scope beneath a fixpoint of this kind.
func (g *Generator) inside(s scope, kind logic.Op) scope {
	if kind != s.kind && !g.Alternation {
		return scope{kind: kind}
	}
	return scope{slices.Clip(s.variables), kind}
}

func (g *Generator) formula(depth int, s scope) *logic.Expr {
	if depth <= 0 {
		if len(s.variables) > 0 && g.IntN(2) == 0 {
			return logic.Ref(pick(g, s.variables...))
		}
		return g.atom()
	}
	part := func(s scope) *logic.Expr { return g.formula(depth-1-g.IntN(2), s) }
	switch op := pick(g, logic.OpNot, logic.OpAnd, logic.OpAnd, logic.OpOr, logic.OpOr, logic.OpImplies, logic.OpIff,
		logic.OpBox, logic.OpBox, logic.OpDiamond, logic.OpDiamond, logic.OpNext, logic.OpAlways, logic.OpFinally,
		logic.OpUntil, logic.OpUnless, logic.OpMu, logic.OpNu, logic.OpForall, logic.OpObliged, logic.OpElse); op {
	case logic.OpNot:
		return logic.New(op, part(scope{}))
	case logic.OpAnd, logic.OpOr:
		return logic.New(op, part(s), part(s))
	case logic.OpImplies:
		return logic.New(op, part(scope{}), part(s))
	case logic.OpIff:
		return logic.New(op, part(scope{}), part(scope{}))
	case logic.OpBox, logic.OpDiamond:
		α := g.Action(g.IntN(min(depth, 3)+1), logic.Actions)
		if !logic.StarFree.Includes(α) && op == logic.OpBox {
			s = g.inside(s, logic.OpNu)
		} else if !logic.StarFree.Includes(α) {
			s = g.inside(s, logic.OpMu)
		}
		return logic.New(op, g.Semantics.Matching(α), part(s))
	case logic.OpNext:
		return logic.New(op, part(s))
	case logic.OpAlways:
		return logic.New(op, part(g.inside(s, logic.OpNu)))
	case logic.OpFinally:
		return logic.New(op, part(g.inside(s, logic.OpMu)))
	case logic.OpUntil:
		return logic.New(op, part(g.inside(s, logic.OpMu)), part(g.inside(s, logic.OpMu)))
	case logic.OpUnless:
		return logic.New(op, part(g.inside(s, logic.OpNu)), part(g.inside(s, logic.OpNu)))
	case logic.OpMu, logic.OpNu:
		z := fact("Z")
		s = g.inside(s, op)
		s.variables = append(s.variables, z)
		return logic.Bind(op, z, g.formula(depth-1, s))
	case logic.OpForall:
		if !g.Data {
			return part(s)
		}
		return g.bind(pick(g, logic.OpForall, logic.OpExists), func() *logic.Expr { return part(s) })
	case logic.OpObliged:
		return g.norm(pick(g, logic.OpObliged, logic.OpPermitted, logic.OpForbidden), logic.NormActions)
	}
	switch g.IntN(5) {
	case 0:
		return logic.New(logic.OpSometime, g.norm(logic.OpObliged, logic.Steps))
	case 1:
		return logic.New(logic.OpWithinSteps, g.norm(logic.OpObliged, logic.Steps), logic.Integer(1+g.Int64N(3)), part(s))
	}
	return logic.New(logic.OpElse, g.norm(pick(g, logic.OpObliged, logic.OpForbidden), logic.NormActions), part(s))
}

func (g *Generator) norm(op logic.Op, over logic.Range) *logic.Expr {
	return g.Semantics.Norm(op, g.Action(g.IntN(3), over))
}

func (g *Generator) bind(op logic.Op, body func() *logic.Expr) *logic.Expr {
	x := &logic.Symbol{Name: "x", Kind: logic.Witness, Sort: level}
	g.values = append(g.values, x)
	defer func() { g.values = g.values[:len(g.values)-1] }()
	return logic.Bind(op, x, body())
}

func (g *Generator) value() *logic.Expr {
	return logic.Ref(pick(g, slices.Concat(level.Members, g.values, g.values)...))
}

// parameter returns a parameter that fits, half of the time that there is one.
func (g *Generator) parameter(fits func(*logic.Symbol) bool) *logic.Expr {
	fitting := slices.DeleteFunc(slices.Clone(g.Parameters), func(s *logic.Symbol) bool { return !fits(s) })
	if len(fitting) == 0 || g.IntN(2) == 0 {
		return nil
	}
	return logic.Ref(pick(g, fitting...))
}

func (g *Generator) atom() *logic.Expr {
	if c := g.parameter(func(s *logic.Symbol) bool { return s.Sort == logic.Bool }); c != nil {
		return c
	}
	switch n := g.IntN(12); {
	case n == 0:
		return pick(g, logic.True, logic.False)
	case n == 1:
		return logic.New(logic.OpDone, g.Semantics.Matching(g.Action(0, logic.Steps)))
	case n == 2 && g.Semantics.UsesOk:
		return logic.Ok
	case n == 2:
		return logic.New(pick(g, logic.OpMarkO, logic.OpMarkF), logic.Ref(pick(g, actions...)))
	case n < 6 && len(g.values) > 0:
		return logic.New(logic.OpEqual, g.value(), g.value())
	case n > 9:
		return logic.Not(logic.Ref(pick(g, facts...)))
	}
	return logic.Ref(pick(g, facts...))
}

// Action returns an action of the range.
func (g *Generator) Action(depth int, over logic.Range) *logic.Expr {
	return g.action(depth, over, true)
}

func (g *Generator) action(depth int, over logic.Range, mayLeave bool) *logic.Expr {
	if depth <= 0 || g.IntN(4) == 0 {
		return g.leaf(over)
	}
	part := func(over logic.Range) *logic.Expr { return g.action(depth-1, over, mayLeave) }
	beneath := func() *logic.Expr { return g.action(depth-1, max(over, logic.StarFree), g.NestedLeave) }
	switch n := g.IntN(12); {
	case n < 3 && over == logic.NormActions:
		return logic.New(logic.OpSeq, part(logic.StarFree), part(over))
	case n < 3 && over <= logic.Sequences:
		return logic.New(logic.OpSeq, part(over), part(over))
	case n < 5 && over <= logic.NormActions:
		return logic.New(logic.OpChoice, part(over), part(over))
	case n < 7 && over == logic.Actions:
		return logic.New(logic.OpStar, part(over))
	case n == 7 && over <= logic.NormActions && mayLeave:
		return logic.New(logic.OpLeave, beneath())
	case n == 8:
		return logic.New(logic.OpEither, part(logic.Steps), part(logic.Steps))
	case n == 9 && g.Data:
		return g.bind(logic.OpPick, func() *logic.Expr {
			return logic.New(logic.OpWhere, logic.New(logic.OpBoth, logic.Ref(pay, g.value()), part(logic.Steps)), g.atom())
		})
	case n == 9:
		return logic.New(logic.OpWhere, part(logic.Steps), g.atom())
	case n == 10:
		return logic.New(logic.OpLeave, part(logic.Steps))
	}
	return logic.New(logic.OpBoth, beneath(), beneath())
}

func (g *Generator) leaf(over logic.Range) *logic.Expr {
	if α := g.parameter(func(s *logic.Symbol) bool { return s.Sort == logic.Action && s.Range >= over }); α != nil {
		return α
	}
	switch n := g.IntN(20); {
	case n < 4 && over <= logic.StarFree:
		return logic.New(logic.OpTest, g.atom())
	case n == 4:
		return pick(g, logic.Any, logic.Any, logic.Empty)
	case n == 5:
		return logic.New(logic.OpExact, logic.Ref(pick(g, actions...)))
	case n < 10 && g.Data:
		return logic.Ref(pay, g.value())
	}
	return logic.Ref(pick(g, actions...))
}

// Instance gives each parameter a random value of its range, without parameters.
func (g *Generator) Instance(parameters []*logic.Symbol) logic.Substitution {
	concrete := *g
	concrete.Parameters = nil
	σ := logic.Substitution{}
	for _, s := range parameters {
		if s.Sort == logic.Action {
			σ[s] = concrete.Action(g.IntN(4), s.Range)
		} else {
			σ[s] = concrete.Goal(g.IntN(3))
		}
	}
	return σ
}

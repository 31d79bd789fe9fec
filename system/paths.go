package system

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/logic/symbolic"
)

// maxPoints bounds the statements of a claim and the points of its paths together. Each `if` doubles
// the paths after it, and Z3 has to compare them all with the claim's formula.
const maxPoints = 5000

var errTooManyPaths = fmt.Errorf("this claim has more than %d statements and steps on its paths, which is the limit; `execute` merges the paths", maxPoints)

// A point is a place on one path through a procedure: an update, and what is left to run.
type point struct {
	store symbolic.Store
	rest  []*logic.Statement // of the innermost block
	block *block

	rule     statementRule // the one that fits
	premises []premise
	branches bool        // the first two are those of a condition and of its negation
	formula  *logic.Expr // all the premises hold
}

// A block is the body of a procedure, of a loop or of an inlined call.
type block struct {
	frame *symbolic.Frame
	of    *point // whose first statement is the loop or the call; nil for a procedure
}

func (b *block) opener() *logic.Statement { return b.of.rest[0] }

func (b *block) isLoop() bool { return b.of != nil && b.opener().Kind == logic.While }

// A premise is a goal that a rule leaves: a point to go on from, or else a check.
type premise struct {
	label string
	given formulas
	next  *point
	goal  *logic.Expr
}

func (p premise) formula() *logic.Expr {
	formula := p.goal
	for _, given := range slices.Backward(p.given) {
		formula = logic.New(logic.OpImplies, given, formula)
	}
	return formula
}

// An explorer follows each path on its own, where [symbolic.Goal] merges them. What
// a statement does and what it must meet is left to the executor. Nothing here is trusted.
type explorer struct {
	ctx     context.Context
	in      *logic.Semantics
	claimed map[string]*logic.Symbol            // the symbols that stand for unknown values, by name
	usedAt  map[*logic.Statement]map[string]int // for each loop and call, how many such names were taken before it
	calls   map[*logic.Procedure]call
	spent   int
}

// A body is the first point of a procedure, and the checks that the claim's formula has for it.
type body struct {
	premise
	checks []logic.Check
}

// A call is where a copy of a procedure is called, and what it is a copy of.
type call struct {
	statement *logic.Statement
	original  *logic.Procedure
}

// explore returns the procedures that a claim names or relies on.
func explore(ctx context.Context, in *logic.Semantics, claim *logic.Claim) (bodies []body, err error) {
	defer refused(&err)
	e := &explorer{
		ctx: ctx, in: in, claimed: map[string]*logic.Symbol{},
		usedAt: map[*logic.Statement]map[string]int{}, calls: map[*logic.Procedure]call{},
	}
	for _, s := range logic.Symbols(claim.Formula) {
		e.claimed[s.Name] = s
	}
	pending, checks, used := slices.Clone(claim.System.Procedures), claim.System.Checks, map[string]int{}
	for i := 0; i < len(pending); i++ {
		p := e.unshared(pending[i])
		merged := e.survey(p, used)
		for _, copied := range merged.Relied {
			callee := e.calls[copied].original
			if !slices.Contains(pending, callee) {
				pending = append(pending, callee)
			}
		}
		x, entry := e.executor(nil), *p
		entry.Body, entry.Ensures = nil, nil
		x.Verify(nil, &entry)
		first := e.onwards(p.Name, x.Facts, nil, p.Body, &block{frame: &symbolic.Frame{Procedure: p}})
		bodies = append(bodies, body{first, checks[:len(merged.Checks)]})
		checks = checks[len(merged.Checks):]
	}
	return bodies, nil
}

// unshared copies a procedure and all that it calls, so that each statement and each callee is reached by one chain of calls.
func (e *explorer) unshared(p *logic.Procedure) *logic.Procedure {
	var copies func(body []*logic.Statement) []*logic.Statement
	copies = func(body []*logic.Statement) (all []*logic.Statement) {
		for _, original := range body {
			e.spend()
			st := *original
			st.Body, st.Else = copies(st.Body), copies(st.Else)
			if st.Kind == logic.Call {
				st.Callee = new(*st.Callee)
				e.calls[st.Callee] = call{&st, original.Callee}
				if st.Callee.Inline {
					st.Callee.Body = copies(st.Callee.Body)
				}
			}
			all = append(all, &st)
		}
		return all
	}
	copied := *p
	copied.Body = copies(p.Body)
	return &copied
}

// survey runs a procedure as the claim's formula did, to learn how that numbered its unknown values.
func (e *explorer) survey(p *logic.Procedure, used map[string]int) *symbolic.Executor {
	x := symbolic.NewExecutor(logic.Constant, used)
	loop, invoke := x.Loop, x.Invoke
	x.Loop = func(f *symbolic.Frame, s symbolic.State, st *logic.Statement) symbolic.State {
		e.usedAt[st] = maps.Clone(used)
		return loop(f, s, st)
	}
	x.Invoke = func(f *symbolic.Frame, s symbolic.State) symbolic.State {
		e.usedAt[e.calls[f.Procedure].statement] = maps.Clone(used)
		return invoke(f, s)
	}
	x.Verify(nil, p)
	return x
}

// executor returns one that gives unknown values the symbols that the claim's formula has for them at a statement.
func (e *explorer) executor(at *logic.Statement) *symbolic.Executor {
	used := map[string]int{}
	maps.Copy(used, e.usedAt[at])
	x := symbolic.NewExecutor(logic.Constant, used)
	fresh := x.Fresh
	x.Fresh = func(like *logic.Symbol) *symbolic.Value {
		made := fresh(like).At(placeholders(like)...).Symbol()
		if e.claimed[made.Name] == nil {
			e.claimed[made.Name] = made
		}
		return symbolic.NewValue(like, func(args []*logic.Expr) *logic.Expr { return logic.Ref(e.claimed[made.Name], args...) })
	}
	return x
}

// placeholders returns arguments that stand for any that a symbol can take.
func placeholders(s *logic.Symbol) (args formulas) {
	for _, param := range s.Params {
		args = append(args, logic.Ref(&logic.Symbol{Name: "k'", Kind: logic.Constant, Sort: param.Sort}))
	}
	return args
}

func (e *explorer) spend() {
	e.spent++
	if e.spent > maxPoints {
		panic(refusal{errTooManyPaths})
	}
	if err := e.ctx.Err(); err != nil {
		panic(refusal{err})
	}
}

// onwards returns the premise that goes on with some statements, given more facts.
func (e *explorer) onwards(label string, facts formulas, store symbolic.Store, rest []*logic.Statement, in *block) premise {
	e.spend()
	p := &point{store: store, rest: rest, block: in, formula: logic.True}
	if len(rest) == 0 {
		p.rule, p.premises = e.end(p)
	} else {
		p.rule, p.premises = e.first(p)
	}
	for i, premise := range p.premises {
		if i == 0 {
			p.formula = premise.formula()
		} else {
			p.formula = logic.New(logic.OpAnd, p.formula, premise.formula())
		}
	}
	return premise{label, e.conjuncts(facts), p, p.formula}
}

func (e *explorer) readable(formula *logic.Expr) *logic.Expr {
	return readable(e.in, symbolic.Core(formula))
}

func (e *explorer) conjuncts(facts formulas) (all formulas) {
	for _, fact := range facts {
		for _, part := range logic.Operands(logic.OpAnd, symbolic.Core(fact)) {
			if part != logic.True {
				all = append(all, e.readable(part))
			}
		}
	}
	return all
}

// sideGoals returns the checks of an executor, each apart from the facts that came before it.
func (e *explorer) sideGoals(x *symbolic.Executor) (premises []premise) {
	for _, check := range x.Checks {
		p := premise{label: checks[check.Kind].label, goal: e.readable(check.Formula)}
		denied := logic.Not(check.Formula)
		for n := 1; n <= len(x.Facts) && denied.Op() == logic.OpAnd; n++ {
			if denied.Arg(0) == logic.And(x.Facts[:n]...) {
				p.given, p.goal = e.conjuncts(x.Facts[:n]), e.readable(logic.Not(denied.Arg(1)))
			}
		}
		premises = append(premises, p)
	}
	return premises
}

func (p *point) state() symbolic.State { return symbolic.State{Live: logic.True, Store: p.store} }

// returning reports whether the statements begin with the two that `return e` stands for.
func returning(rest []*logic.Statement) bool {
	return len(rest) > 1 && rest[0].Kind == logic.Assign && rest[1].Kind == logic.Return && rest[0].Span == rest[1].Span
}

// first applies the rule for the first statement.
func (e *explorer) first(p *point) (rule statementRule, premises []premise) {
	st, in := p.rest[0], p.block
	x := e.executor(st)
	where := func(label string, condition *logic.Expr, store symbolic.Store, rest []*logic.Statement, in *block) {
		if condition != logic.Never {
			premises = append(premises, e.onwards(label, with(x.Facts, condition), store, rest, in))
		}
	}
	switch {
	case st.Kind == logic.If:
		rule = ifSplit
		condition := x.Evaluate(in.frame, p.state(), st.Value, st.Span)
		where("yes", condition, p.store, slices.Concat(st.Body, p.rest[1:]), in)
		where("no", logic.Not(condition), p.store, slices.Concat(st.Else, p.rest[1:]), in)
		p.branches = len(premises) == 2
		if p.branches {
			condition = e.readable(condition)
			premises[0].given, premises[1].given = formulas{condition}, formulas{logic.New(logic.OpNot, condition)}
		}
	case st.Kind == logic.While:
		rule = loopInvariant
		round := p.state().Where(logic.Never)
		after := aroundLoop(x, p, func(s symbolic.State) symbolic.State {
			round = s
			return s.Where(logic.Never)
		})
		where("kept", round.Live, round.Store, st.Body, &block{in.frame, p})
		where("use", after.Live, after.Store, p.rest[1:], in)
	case st.Kind == logic.Call && st.Callee.Inline:
		rule = callInline
		x.Invoke = func(f *symbolic.Frame, s symbolic.State) symbolic.State {
			where("", logic.True, s.Store, st.Callee.Body, &block{f, p})
			return s
		}
		x.Run(in.frame, p.state(), p.rest[:1])
	case st.Kind == logic.Break:
		rule = loopBreak
		where("", logic.True, p.store, in.of.rest[1:], in.of.block)
	case st.Kind == logic.Return || returning(p.rest):
		rule = procedureReturn
		after := p.state()
		if st.Kind == logic.Assign {
			after = x.Run(in.frame, after, p.rest[:1])
		}
		for in.isLoop() {
			in = in.of.block
		}
		where("", logic.True, after.Store, nil, in)
	default:
		rule = map[logic.StatementKind]statementRule{logic.Assign: assignment, logic.Call: callContract, logic.Assert: assertion}[st.Kind]
		where("", logic.True, x.Run(in.frame, p.state(), p.rest[:1]).Store, p.rest[1:], in)
	}
	return rule, append(premises, e.sideGoals(x)...)
}

// aroundLoop applies the executor's invariant rule to the loop at p, with round in place of its body.
func aroundLoop(x *symbolic.Executor, p *point, round func(symbolic.State) symbolic.State) symbolic.State {
	// The body is wrapped in a second loop, which writes what it does and at which the executor calls back.
	rule, loop := x.Loop, *p.rest[0]
	loop.Body = []*logic.Statement{{Kind: logic.While, Body: loop.Body}}
	x.Loop = func(_ *symbolic.Frame, s symbolic.State, _ *logic.Statement) symbolic.State { return round(s) }
	return rule(p.block.frame, p.state(), &loop)
}

// end applies the rule for the end of a block. The loop or the call that opened
// it is run once more, with the update of this path for the effect of the block.
func (e *explorer) end(p *point) (statementRule, []premise) {
	in := p.block
	if in.of == nil {
		x, exit := e.executor(nil), *in.frame.Procedure
		exit.Body = nil
		x.ByBody(&symbolic.Frame{Procedure: &exit}, p.state())
		return procedureEnd, e.sideGoals(x)
	}
	outer := in.of.block
	x := e.executor(in.opener())
	if in.isLoop() {
		aroundLoop(x, in.of, func(symbolic.State) symbolic.State {
			x.Facts, x.Checks = nil, nil
			return p.state()
		})
		return loopEnd, e.sideGoals(x)
	}
	x.Invoke = func(*symbolic.Frame, symbolic.State) symbolic.State { return p.state() }
	after := x.Run(outer.frame, in.of.state(), in.of.rest[:1])
	return callEnd, []premise{e.onwards("", nil, after.Store, in.of.rest[1:], outer)}
}

package decide

import (
	"context"
	"errors"

	"github.com/clprove/clprove/internal/engine/derive"
	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// errDivisor says that a goal's truth may turn on a division by zero.
var errDivisor = errors.New("a divisor may be zero; rule that out with an `assume` or a condition such as `x != 0 => …`")

// guarded holds two readings of a core goal, in which an atom that divides by
// zero counts against it, and for it.
type guarded struct{ goal, surely, possibly *logic.Expr }

// guardDivisions returns nil if every divisor of the goal is a number other than zero.
func guardDivisions(goal *logic.Expr) *guarded {
	core, err := logic.Translate(goal)
	if err != nil || !core.Has(logic.Divides) {
		return nil
	}
	g := guard{map[reading]*logic.Expr{}, map[*logic.Expr]*logic.Expr{}}
	surely, _ := logic.Translate(g.read(core, true))
	possibly, _ := logic.Translate(g.read(core, false))
	if surely == core {
		return nil
	}
	return &guarded{core, surely, possibly}
}

func (d *Decider) withDivisions(ctx context.Context, goal *logic.Expr, g *guarded) Outcome {
	unproved := d.proveDefined(ctx, goal, g, 0)
	if unproved.Verdict() == Proved || ctx.Err() != nil {
		return unproved
	}
	found, err := d.prover.Search(ctx, g.possibly)
	if err != nil {
		return Outcome{Reason: err}
	}
	if found.Proof != nil {
		return unproved
	}
	countermodel, err := model.Refutes(ctx, found.Countermodel.Structure(), goal, d.laws, d.z3)
	if err != nil {
		return Outcome{Reason: err}
	}
	return Outcome{Countermodel: countermodel}
}

// proveDefined keeps both readings in the proof, so that it no longer replays
// once the reason why a divisor is not zero is gone.
func (d *Decider) proveDefined(ctx context.Context, goal *logic.Expr, g *guarded, limit int) Outcome {
	both := logic.New(logic.OpAnd, g.surely, g.goal)
	proof, err := d.prover.Prove(ctx, both, limit)
	if errors.Is(err, search.ErrNoProof) {
		err = errDivisor
	}
	b, wanted := derive.Builder{Proof: proof}, []*logic.Expr{g.goal}
	b.By(sequent.Propagate, nil, wanted, len(proof)-1, b.By(sequent.AndLeft, []*logic.Expr{both}, wanted))
	return d.checked(ctx, goal, b.Proof, err)
}

type reading struct {
	formula *logic.Expr
	surely  bool
}

type guard struct {
	readings   map[reading]*logic.Expr
	conditions map[*logic.Expr]*logic.Expr
}

func (g guard) read(e *logic.Expr, surely bool) *logic.Expr {
	key := reading{e, surely}
	if !e.Has(logic.Divides) {
		return e
	}
	if g.readings[key] == nil {
		switch op := e.Op(); {
		case op == logic.OpNot:
			g.readings[key] = logic.Not(g.read(e.Arg(0), !surely))
		case op == logic.OpAnd || op == logic.OpNext || op == logic.OpNu || op == logic.OpForall:
			g.readings[key] = e.Map(func(part *logic.Expr) *logic.Expr { return g.read(part, surely) })
		case op == logic.OpBox:
			g.readings[key] = e.With(e.Arg(0), g.read(e.Arg(1), surely))
		case op == logic.OpApply || op == logic.OpRun || op == logic.OpUpdated: // it has parameters, so nothing can be said of where it divides
			g.readings[key] = e
		case surely:
			g.readings[key] = logic.And(g.operandsDefined(e), e)
		default:
			g.readings[key] = logic.Implies(g.operandsDefined(e), e)
		}
	}
	return g.readings[key]
}

func (g guard) operandsDefined(e *logic.Expr) *logic.Expr {
	all := logic.True
	for _, arg := range e.Args() {
		all = logic.And(all, g.defined(arg))
	}
	return all
}

// defined returns the condition that e's value does not turn on a division by zero.
func (g guard) defined(e *logic.Expr) *logic.Expr {
	if !e.Has(logic.Divides) {
		return logic.True
	}
	if g.conditions[e] == nil {
		g.conditions[e] = g.condition(e)
	}
	return g.conditions[e]
}

func (g guard) condition(e *logic.Expr) *logic.Expr {
	switch op := e.Op(); {
	case e.Sort() == logic.Bool:
		if surely := g.read(e, true); surely != e {
			return logic.Implies(g.read(e, false), surely)
		}
		return logic.True
	case op == logic.OpLambda:
		return logic.True
	case e.Sort() == logic.Action:
		old, _ := logic.Old(g.operandsDefined(e)) // arguments are Present
		return old
	case op == logic.OpIte:
		return logic.And(g.defined(e.Arg(0)), logic.Implies(e.Arg(0), g.defined(e.Arg(1))), logic.Or(e.Arg(0), g.defined(e.Arg(2))))
	case op == logic.OpDivide || op == logic.OpDiv || op == logic.OpMod:
		if divisor := e.Arg(1); divisor.Op() != logic.OpNumber || divisor.Number().Sign() == 0 {
			return logic.And(g.operandsDefined(e), logic.Not(logic.New(logic.OpEqual, divisor, logic.Integer(0))))
		}
	}
	return g.operandsDefined(e)
}

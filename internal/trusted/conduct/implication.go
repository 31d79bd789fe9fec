package conduct

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// An implication is a formula taken apart: where the conditions and the premises hold, so does the conclusion.
type implication struct {
	claim                *spec.Claim
	conditions, premises []*logic.Expr
	conclusion           *logic.Expr
	names                map[*logic.Expr]*spec.Contract // the formulas for which the names of contracts stand
}

func newImplication(module *spec.Module, claim *spec.Claim) *implication {
	i := &implication{claim: claim, conclusion: logic.False, names: map[*logic.Expr]*spec.Contract{}}
	for _, contract := range claim.Named {
		if formula, _ := network.Formula(module, contract); formula != nil {
			i.names[formula] = contract
		}
	}
	return i
}

func (i *implication) assume(e *logic.Expr) {
	switch op := e.Op(); {
	case !e.Has(logic.Modal):
		i.conditions = append(i.conditions, logic.Operands(logic.OpAnd, core(e))...)
	case i.names[e] == nil && op == logic.OpAnd && clauseOf(i.claim, e) == nil:
		i.assume(e.Arg(0))
		i.assume(e.Arg(1))
	case op == logic.OpNot || op == logic.OpDiamond || op == logic.OpExists:
		i.conclude(denial(e))
	default:
		i.premises = append(i.premises, e)
	}
}

func (i *implication) conclude(e *logic.Expr) {
	switch op := e.Op(); {
	case !e.Has(logic.Modal) || op == logic.OpNot:
		i.assume(logic.Not(e))
	case i.names[e] == nil && op == logic.OpImplies:
		i.assume(e.Arg(0))
		i.conclude(e.Arg(1))
	case i.conclusion == logic.False:
		i.conclusion = e
	default:
		bailout.Errorf("it asks for one of several conclusions")
	}
}

// denial negates a formula, and makes boxes of the diamonds at its top.
func denial(e *logic.Expr) *logic.Expr {
	switch op := e.Op(); {
	case !e.Has(logic.Modal):
	case op == logic.OpDiamond:
		return logic.New(logic.OpBox, e.Arg(0), denial(e.Arg(1)))
	case op == logic.OpExists:
		return bailout.Must(logic.MakeNamed(e.Hint(), logic.Head{Op: logic.OpForall, Sort: e.Head().Sort}, denial(e.Arg(0))))
	case op == logic.OpAnd && !e.Arg(0).Has(logic.Modal):
		return logic.New(logic.OpImplies, e.Arg(0), denial(e.Arg(1)))
	}
	return logic.Not(e)
}

// contract returns the clauses of some formulas, and whether a whole contract is among them.
func (i *implication) contract(formulas ...*logic.Expr) (_ *spec.Contract, whole bool) {
	claim := i.claim
	joined := &spec.Contract{Name: claim.Name, Span: claim.Span}
	once := func(e *logic.Expr) { // equal formulas do not tell one clause that is named twice from two
		if takesTurns(e) && slices.ContainsFunc(joined.Clauses, func(c *spec.Clause) bool { return c.Formula == e }) {
			bailout.Errorf("it has the same clause twice, whose duties may or may not each need an act of their own")
		}
	}
	for ; len(formulas) > 0; formulas = formulas[1:] {
		e := formulas[0]
		if named := i.names[e]; named != nil {
			for _, c := range named.Clauses {
				once(c.Formula)
			}
		}
		switch named := i.names[e]; {
		case named != nil && len(formulas) == 1 && joined.Clauses == nil:
			return named, true
		case named != nil && !slices.Contains(joined.Clauses, named.Clauses[0]):
			joined.Clauses, whole = append(joined.Clauses, named.Clauses...), true
		case named != nil || e == logic.True:
		case e.Op() == logic.OpAnd && clauseOf(claim, e) == nil:
			formulas = slices.Concat(formulas[:1], e.Args(), formulas[1:])
		default:
			once(e)
			clause := spec.Clause{Name: "the formula", Span: claim.Span, Formula: e}
			if written := clauseOf(claim, e); written != nil {
				clause = *written
			}
			clause.Overrides = nil // a clause on its own means what it says
			joined.Clauses = append(joined.Clauses, &clause)
		}
	}
	return joined, whole
}

func clauseOf(claim *spec.Claim, formula *logic.Expr) *spec.Clause {
	for _, contract := range claim.Named {
		if i := slices.IndexFunc(contract.Clauses, func(c *spec.Clause) bool { return c.Formula == formula }); i >= 0 {
			return contract.Clauses[i]
		}
	}
	return nil
}

// part returns what a formula says by its norms. With an alarm, it instead
// returns a formula that puts the alarm in force wherever one of its bare conditions is false.
func (i *implication) part(e, alarm *logic.Expr) *logic.Expr {
	plain := func(i int) bool { return !e.Arg(i).Has(logic.Modal) }
	around := func(position int) *logic.Expr {
		args := slices.Clone(e.Args())
		if args[position] = i.part(args[position], alarm); args[position] == logic.True {
			return logic.True
		}
		return e.With(args...)
	}
	switch op := e.Op(); {
	case !e.Has(logic.Modal) && alarm != nil && core(e) != logic.True:
		for read := range logic.Subexprs(core(e)) {
			if read.Op() == logic.OpOld && changesWithTime(read.Symbol()) { // to the network, that is after the ticks before the step
				bailout.Errorf("a bare condition reads the time or a window of history beneath `old`")
			}
		}
		return logic.New(logic.OpImplies, logic.Not(core(e)), alarm)
	case !e.Has(logic.Modal):
		return logic.True
	case i.names[e] != nil:
	case op == logic.OpAnd:
		return logic.And(i.part(e.Arg(0), alarm), i.part(e.Arg(1), alarm))
	case op == logic.OpBox, (op == logic.OpImplies || op == logic.OpOr) && plain(0):
		return around(1)
	case op == logic.OpOr && plain(1), op == logic.OpForall, op == logic.OpNext, op == logic.OpAlways, op == logic.OpUnless, op == logic.OpAt, op == logic.OpAfter:
		return around(0)
	case op == logic.OpNot && denial(e.Arg(0)) != e:
		return i.part(denial(e.Arg(0)), alarm)
	}
	if alarm != nil {
		return logic.True
	}
	return e
}

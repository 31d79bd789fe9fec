package schema

import (
	"context"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/derive"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// maxReductions bounds the formulas about statements that one goal is taken apart into. Each `if` doubles them.
const maxReductions = 5000

// byReductions proves a core goal from the kernel's rule for each of its formulas about
// statements, and for those that they come to. It reports whether it has.
func byReductions(ctx context.Context, d *decide.Decider, goal *logic.Expr) (decide.Outcome, bool) {
	var b derive.Builder
	var premises []int
	all, seen := logic.True, map[*logic.Expr]bool{}
	for pending := []*logic.Expr{goal}; len(pending) > 0 && len(premises) < 2*maxReductions; pending = pending[1:] {
		switch e := pending[0]; {
		case seen[e] || !e.Has(logic.Schematic) || e.Sort() != logic.Bool:
		case !isAboutStatements(e):
			seen[e], pending = true, append(pending, e.Args()...)
		default:
			seen[e] = true
			if same := reduction(e); same != nil {
				premises = append(premises, b.By(sequent.Reduce, nil, []*logic.Expr{same}))
				b.Proof[len(b.Proof)-1].Args = []*logic.Expr{e}
				if all != logic.True {
					premises = append(premises, b.By(sequent.AndRight, []*logic.Expr{all, same}, []*logic.Expr{logic.And(all, same)}))
				}
				all, pending = logic.And(all, same), append(pending, same)
			}
		}
	}
	if all == logic.True {
		return decide.Outcome{}, false
	}
	found := d.Prove(ctx, logic.Implies(all, goal), searchLimit)
	if found.Verdict() != decide.Proved {
		return found, false
	}
	if denied := logic.And(all, logic.Not(goal)); denied != all {
		premises = append(premises, b.By(sequent.AndRight, []*logic.Expr{all, logic.Not(goal)}, []*logic.Expr{denied}))
	}
	b.By(sequent.Propagate, nil, []*logic.Expr{goal}, append(premises, b.Splice(found.Proof))...)
	return d.Check(ctx, goal, b.Proof), true
}

func isAboutStatements(e *logic.Expr) bool { return e.Op() == logic.OpRun || e.Op() == logic.OpUpdated }

// reduction returns the core formula which says that e is what it comes to, or nil.
func reduction(e *logic.Expr) *logic.Expr {
	reduct, _ := logic.Reduct(e)
	if reduct == nil || !e.Closed() {
		return nil
	}
	same, _ := logic.Translate(logic.New(logic.OpIff, e, reduct))
	return same
}

// statementForms lists statements that change, or turn on, the first facts of an instance and the goal's own variables.
func statementForms(sort *logic.Sort, goal *logic.Expr) []form {
	forms := []form{fixed(logic.Skip)}
	add := func(op logic.Op, parts ...form) {
		forms = append(forms, func(s *supply) *logic.Expr { return logic.Sequence(applied(op, parts...)(s)) })
	}
	for i := range 2 {
		fact := func(s *supply) *logic.Expr { return s.symbol(series{logic.Variable, logic.Bool}, i) }
		add(logic.OpAssign, fact, applied(logic.OpNot, fact))
		add(logic.OpAssign, fact, fixed(logic.True))
	}
	for _, s := range logic.Symbols(goal) {
		if s.Kind == logic.Variable && s.Params == nil {
			add(logic.OpAssign, fixed(logic.Ref(s)), fresh(logic.Variable, s.Sort))
		} else if s.Kind == logic.Parameter && s.Sort != logic.Bool && s.Sort.OfValues() {
			first := func(from *supply) *logic.Expr { return from.symbol(series{logic.Variable, s.Sort}, 0) }
			add(logic.OpAssign, first, fresh(logic.Constant, s.Sort))
		}
	}
	if sort == logic.StatementSort {
		add(logic.OpAssert, fresh(logic.Variable, logic.Bool))
		add(logic.OpAssume, fresh(logic.Variable, logic.Bool))
	}
	return forms
}

// assignedForms lists the terms or formulas of a sort that read what the goal assigns. No new symbol behaves as they do.
func assignedForms(sort *logic.Sort, goal *logic.Expr) (forms []form) {
	for e := range logic.Subexprs(goal) {
		if e.Op() != logic.OpAssign || !e.Arg(0).Closed() || e.Arg(0).Has(logic.Schematic) {
			continue
		}
		if target := e.Arg(0); sort.Accepts(target.Sort()) {
			forms = append(forms, fixed(target))
		} else if sort == logic.Bool {
			forms = append(forms, applied(logic.OpEqual, fixed(target), fresh(logic.Constant, target.Sort())))
		}
	}
	return forms
}

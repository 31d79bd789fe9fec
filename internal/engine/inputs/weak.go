package inputs

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A mark is a place at a loop where the state is noted. A false assertion about all of the state stands there.
type mark struct {
	loop  *spec.Statement
	ended bool        // it is after the loop, and else where a round begins
	vars  []*spec.Var // the parameters and the locals, which are its first arguments; those of the heap follow
}

// A Weakness is a state that the invariants and contracts allow, and from which a check fails. No proof can succeed then.
type Weakness struct {
	Check spec.Check
	State string // a sentence
}

// weaken looks for a weakness of a procedure with a heap.
func (s *search) weaken(p *spec.Procedure, b bound) {
	if p.Heap != nil && s.Annotation == nil && s.Weakness == nil {
		_ = concrete.Try(func() { // which fails if the problem is too hard
			s.Weakness = newWorld(s.ctx, s.module, s.claim, p, b, mode{hasty: true, abstract: true}).weakness(s.solver)
		})
	}
}

func (w *world) weakness(solver *smt.Session) *Weakness {
	c, p, marks := w.compiler(), w.procedure, map[*logic.Symbol]mark{}
	c.Compiler = symbolic.NewCompiler(logic.Constant, nil)
	byInvariant := c.Loop
	c.Fresh, c.Loop = c.fresh, func(f *symbolic.Frame, loop *spec.Statement) *logic.Expr {
		return logic.Rewrite(byInvariant(f, loop), func(s *logic.Expr, rewrite func(*logic.Expr) *logic.Expr) *logic.Expr {
			switch parts := s.Args(); s.Op() {
			case logic.OpThen:
				return logic.Sequence(rewrite(parts[0]), rewrite(parts[1]))
			case logic.OpWhile:
				vars := inScope(f.Procedure, loop)
				parts[5] = logic.Sequence(marking(f, mark{loop, false, vars}, marks), parts[5])
				return logic.Sequence(s.With(parts...), marking(f, mark{loop, true, vars}, marks))
			}
			return s
		})
	}
	assertions, all := logic.Execute(nil, symbolic.Asserting(c.Verify(p))).Assertions, logic.True
	for _, a := range assertions {
		if a.Note != 0 {
			all = logic.And(all, a.Formula)
		}
	}
	s := w.solve(smt.Allowing(w.ctx, queryWork), solver, logic.Not(all))
	if s == nil {
		return nil
	}
	w.hasty, w.grounded = false, map[*logic.Expr]*logic.Expr{} // so that the assertions are read exactly
	var passed []*logic.Expr
	for _, a := range assertions {
		if a.Note == 0 {
			passed = append(passed, a.Formula)
		} else if s.value(a.Formula) == logic.False {
			return &Weakness{c.Checks(&logic.Execution{Assertions: []logic.Assertion{a}})[0], s.tell(passed, marks)}
		}
	}
	return nil
}

// inScope returns the parameters, and the source's locals that are set before a loop and that it reads or writes.
func inScope(p *spec.Procedure, loop *spec.Statement) []*spec.Var {
	used, vars := spec.Written(loop.Body), slices.Clone(p.Params)
	for _, c := range append(slices.Clip(loop.Invariants), spec.Condition{Formula: loop.Value}) {
		for _, s := range logic.Symbols(c.Formula) {
			used = append(used, spec.VarOf(s))
		}
	}
	for s := range spec.Statements(p.Body) {
		if v := s.Target.Var; s == loop {
			break
		} else if v != nil && v.Type != nil && !v.Shared() && slices.Contains(used, v) {
			vars = append(slices.DeleteFunc(vars, func(other *spec.Var) bool { return other.Name == v.Name }), v)
		}
	}
	return slices.DeleteFunc(vars, (*spec.Var).Keyed)
}

func marking(f *symbolic.Frame, m mark, marks map[*logic.Symbol]mark) *logic.Expr {
	s := &logic.Symbol{Name: "mark", Kind: logic.Constant, Sort: logic.Bool}
	var args []*logic.Expr
	for _, v := range slices.Concat(m.vars, f.Procedure.Heap.Vars) {
		keys := logic.Placeholders(v.Value.Params)
		whole := f.Read(v.At(logic.Refs(keys)...))
		for _, key := range slices.Backward(keys) {
			whole = values.Bind(key, whole.Sort(), whole)
		}
		args, s.Params = append(args, whole), append(s.Params, logic.Param{Name: v.Name, Sort: whole.Sort()})
	}
	marks[s] = m
	return logic.New(logic.OpAssert, logic.Ref(s, args...))
}

// tell writes the state at the last of the marks that the solution passes, or else that at the call.
func (s *solution) tell(assertions []*logic.Expr, marks map[*logic.Symbol]mark) string {
	p, vars, state := s.procedure, s.procedure.Params, logic.Store{}
	text := "the contracts of the callees let it fail when "
	for _, assertion := range slices.Backward(assertions) {
		var marked *logic.Expr
		unreached := logic.Replace(assertion, func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
			if marks[e.Symbol()].loop == nil {
				return logic.Rebuild(e, args)
			}
			marked = e
			return logic.Never
		})
		if marked == nil || s.value(unreached) == logic.True {
			continue
		}
		m := marks[marked.Symbol()]
		for i, v := range slices.Concat(m.vars, p.Heap.Vars) {
			state[v.Value] = logic.NewValue(v.Value, func(keys []*logic.Expr) *logic.Expr {
				value := marked.Arg(i)
				for _, key := range keys {
					value = values.Select(value, key)
				}
				return value
			})
		}
		vars, text = m.vars, "a round begin with "
		if m.ended {
			text = "it end with "
		}
		text = "the invariant of the loop at " + m.loop.Span.Location() + " lets " + text
		break
	}
	run := &concrete.Run{}
	s.addObjects(run, state)
	for _, v := range slices.Concat(vars, roots(p)[len(p.Params):]) {
		run.Inputs = append(run.Inputs, s.entryOf(v.Value, nil, state.At(v.Value)))
	}
	return text + strings.Join(concrete.TellState(s.ctx, p.Heap, run, vars), ", ")
}

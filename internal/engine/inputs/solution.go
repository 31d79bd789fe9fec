package inputs

import (
	"cmp"
	"context"
	"math"
	"reflect"
	"slices"

	"github.com/clprove/clprove/internal/engine/finite"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A solution gives the unknowns their values. It is a [model.World].
type solution struct {
	*world
	values  map[*logic.Expr]*logic.Expr
	targets map[*logic.Symbol][]*logic.Expr
	reader  model.Reader
}

// solve returns values that make a condition true, or nil if there are none. It bails out if Z3 does not say.
func (w *world) solve(ctx context.Context, solver *smt.Session, condition *logic.Expr) *solution {
	if condition = w.ground(condition); condition == logic.Never {
		return nil
	}
	w.asked = true
	problem := logic.And(logic.And(w.facts...), condition, w.uncut(condition))
	small := finite.New(w.entries)
	problem = bailout.Must(small.Formula(problem))
	problem = logic.And(problem, logic.And(small.Limits...))
	found := bailout.Must(solver.SolveRoughly(ctx, []smt.State{{Formulas: []*logic.Expr{problem}}}))
	if found.Unsat {
		return nil
	}
	for _, a := range found.Constants { // small numbers are quickly found once the events are fixed
		if slices.Contains(w.choices, a.Target) {
			problem = logic.And(logic.Equal(a.Target, a.Value), problem)
		}
	}
	for _, wish := range slices.Compact([]*logic.Expr{logic.And(w.instant, w.empty), w.instant, logic.True}) {
		if w.heap != nil && !w.abstract { // the interpreter shrinks objects sooner
			break
		}
		if nicer, err := solver.Solve(ctx, []smt.State{{Formulas: []*logic.Expr{problem, wish}}}); err == nil && !nicer.Unsat {
			found = nicer
			break
		}
	}
	s := &solution{world: w, values: map[*logic.Expr]*logic.Expr{}, targets: map[*logic.Symbol][]*logic.Expr{}}
	s.reader = model.Reader{World: s, Solver: solver}
	for _, a := range small.Values(found.Constants) {
		s.values[a.Target], s.targets[a.Target.Symbol()] = a.Value, append(s.targets[a.Target.Symbol()], a.Target)
	}
	return s
}

func (s *solution) Value(target *logic.Expr, _ bool) *logic.Expr {
	if s.cuts[target.Symbol()] {
		return nil
	}
	return cmp.Or(s.values[target], model.Default(target.Sort()))
}

func (s *solution) Targets(symbol *logic.Symbol) []*logic.Expr { return s.targets[symbol] }

func (s *solution) LastStep() model.Step { return model.Step{} }

func (s *solution) Domain(sort *logic.Sort) ([]*logic.Expr, bool) {
	return s.population[sort], !sort.Numeric()
}

// value returns that of a term about the state at the call.
func (s *solution) value(e *logic.Expr) *logic.Expr {
	return bailout.Must(s.reader.Value(s.ctx, s.ground(symbolic.Core(e))))
}

func (s *solution) small(e *logic.Expr) int {
	n, _ := s.value(e).SmallInt(0, math.MaxInt32)
	return n
}

func (s *solution) texts(terms []*logic.Expr) (texts []string) {
	for _, term := range terms {
		texts = append(texts, concrete.Text(s.value(term)))
	}
	return texts
}

// entry writes the value of a term, whose type may be nil.
func (s *solution) entry(term *logic.Expr, t *spec.Type) (e concrete.Entry) {
	sort := term.Sort()
	switch {
	case sort.Key == nil:
		e.Value = concrete.Text(s.value(term))
	case sort.Kind == logic.Seqs:
		for _, i := range numbers(0, min(s.small(values.Length(term)), mostTerms)-1) {
			e.Parts = append(e.Parts, s.entry(values.Select(term, i), t))
		}
	default:
		var other concrete.Entry
		if sort.Key.Numeric() {
			other = s.entry(values.Select(term, number(math.MinInt32)), t)
			e.Parts = append(e.Parts, other)
		}
		for _, key := range s.keys(sort, t) {
			if part := s.entry(values.Select(term, key), t); !reflect.DeepEqual(part, other) {
				part.Args = []string{concrete.Text(s.value(key))}
				e.Parts = append(e.Parts, part)
			}
		}
	}
	return e
}

func (s *solution) entryOf(symbol *logic.Symbol, keys []*logic.Expr, term *logic.Expr) concrete.Entry {
	e := s.entry(term, typeOf(symbol))
	e.Name, e.Args = symbol.Name, s.texts(keys)
	return e
}

func (s *solution) entriesOf(t *table) (entries []concrete.Entry) {
	for i, key := range t.keys {
		entries = append(entries, s.entryOf(t.symbol, key, t.values[i]))
	}
	return entries
}

// addObjects gives a run the objects of a state.
func (s *solution) addObjects(run *concrete.Run, state logic.Store) {
	h := s.heap
	addLiterals(h, run)
	for _, object := range numbers(len(s.literals)+1, s.small(state.At(h.Allocated.Value))) {
		i := slices.IndexFunc(h.Classes, func(c *spec.Type) bool { return number(c.Number) == s.value(logic.Ref(h.Class, object)) })
		class := h.Classes[max(i, 0)] // nothing refers to an object without one
		o := concrete.Object{Class: class.Name}
		for _, v := range class.Fields {
			o.Entries = append(o.Entries, s.entryOf(v.Value, nil, state.At(v.Value, object)))
		}
		if v := class.Elements; v != nil {
			o.Length = s.small(logic.Ref(h.Length, object))
			for _, i := range numbers(0, min(o.Length, max(s.entries, 2*mostObjects))-1) {
				o.Entries = append(o.Entries, s.entryOf(v.Value, []*logic.Expr{i}, state.At(v.Value, object, i)))
			}
		}
		run.Objects = append(run.Objects, o)
	}
}

// run returns the call that the solution stands for, or a run without its steps.
func (s *solution) run(module *spec.Module) *concrete.Run {
	run := &concrete.Run{Population: map[string][]string{}}
	var params []*spec.Var
	if p := s.procedure; p != nil {
		run.Procedure, params = p.Name, p.Params
	}
	for _, sort := range concrete.Sorts(module) {
		if sort != module.Party || s.inUse(sort) {
			run.Population[sort.Name] = s.texts(s.population[sort])
		}
	}
	if s.heap != nil {
		s.addObjects(run, nil)
	}
	for _, t := range s.order {
		if v := spec.VarOf(t.symbol); v == nil || v.Heap == nil && (v.Shared() || slices.Contains(params, v)) || v.Heap != nil && !v.Keyed() {
			run.Inputs = append(run.Inputs, s.entriesOf(t)...)
		}
	}
	for _, a := range s.answers {
		if s.value(a.made) == logic.True {
			run.Answers = append(run.Answers, s.answer(a))
		}
	}
	return run
}

// inUse reports whether some unknown has a sort.
func (w *world) inUse(sort *logic.Sort) bool {
	for s := range w.unknowns {
		if s.Sort == sort {
			return true
		}
	}
	return false
}

func (s *solution) answer(a answer) concrete.Answer {
	told := concrete.Answer{Procedure: a.procedure.Name}
	if a.instance != nil {
		told.Instance = concrete.Text(a.instance[0])
	}
	for _, t := range a.tables {
		for _, e := range s.entriesOf(t) {
			if a.instance == nil || e.Args[0] == told.Instance {
				e.Args = e.Args[len(e.Args)-len(t.symbol.Params):]
				told.Entries = append(told.Entries, e)
			}
		}
	}
	return told
}

package concrete

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// procedure makes the run's call, which must be one that may be made.
func (r *replay) procedure() {
	p := r.prepare()
	for _, c := range p.Requires {
		if !r.Holds(c.Formula) {
			stopf("its inputs break `%s`", Excerpt(c.Span))
		}
	}
	fault, isFault := (*Fault)(nil), false
	if err := Try(func() { r.invoke(newFrame(p)) }); err == nil {
		return
	} else if fault, isFault = errors.AsType[*Fault](err); !isFault {
		bailout.With(err)
	}
	f := r.answerable
	for f.caller != nil && f.procedure.Inline {
		f = f.caller
	}
	if r.claim.System.Modular && f.procedure != p {
		stopf("`%s` breaks its own contract: %v", f.procedure.Name, fault)
	}
	if p.Heap != nil && slices.ContainsFunc(r.read, func(target *logic.Expr) bool { return values.IsUndefined(target.Symbol()) }) {
		stopf("it gives a value to a call in a specification that has none")
	}
	r.tellCall(p, fault)
	bailout.With(fault)
}

// prepare sets up the state in which the run's procedure is called.
func (r *replay) prepare() *spec.Procedure {
	i := slices.IndexFunc(r.claim.System.Procedures, func(p *spec.Procedure) bool { return p.Name == r.run.Procedure })
	if i < 0 {
		stopf("the claim is not about a procedure named %.40q", r.run.Procedure)
	}
	p, input := r.claim.System.Procedures[i], r.Input
	r.Input = func(s *logic.Symbol) []logic.Assignment {
		switch v := spec.VarOf(s); {
		case p.Heap != nil && (s == p.Heap.Class || s == p.Heap.Length):
		case v == nil || v.Owner != nil || slices.Contains(p.Params, v) || v.Heap != nil && !v.Keyed() && v.Framed():
			return input(s)
		}
		return nil
	}
	var entries []*logic.Expr
	if p.Heap != nil {
		entries = r.populate(p.Heap, r.run.Objects)
	}
	for _, v := range symbolic.Inputs(p) {
		if !r.Holds(symbolic.Sized(v)) {
			stopf("`%s` has a negative length", v.Name)
		}
		if v.Typed != nil {
			entries = append(entries, v.At())
		}
	}
	for _, entry := range entries {
		if v := spec.VarOf(entry.Symbol()); !r.Holds(typeOf(v, entry.Args())) {
			stopf("`%s` has a value that is not of its type", v.Name)
		}
	}
	r.start, r.isRead = r.snapshot(), map[*logic.Expr]bool{}
	if p.Owner != nil && p.Owner.This != nil {
		r.work[thisKey] = r.Eval(logic.Ref(p.Owner.This))
	}
	if len(r.answers) > 0 { // whose notes speak of the objects
		r.tellInputs(p)
	}
	return p
}

// tellInputs writes the call, and so gives its objects their names.
func (r *replay) tellInputs(p *spec.Procedure) {
	r.names = newNamer(r.start, p.Heap)
	r.story.Arguments = r.names.variables(p.Params)
	name, _, _ := strings.Cut(p.Name, "(") // an overloaded method has its types there
	if constructs(p) {
		name = "new " + p.Method.Class.Name
	}
	r.story.Call = name + "(" + strings.Join(r.story.Arguments, ", ") + ")"
}

func constructs(p *spec.Procedure) bool { return p.Method != nil && p.Method.Kind == spec.Constructor }

// tellCall writes the story of a call that has ended in a fault.
func (r *replay) tellCall(p *spec.Procedure, fault *Fault) {
	read := r.read
	r.view, r.isRead, r.read, r.story.Notes = view{}, nil, nil, r.notes
	r.tellInputs(p)
	for _, target := range read {
		switch s, v := target.Symbol(), spec.VarOf(target.Symbol()); {
		case slices.Contains(p.Params, v) || p.Heap != nil && (s == p.Heap.Class || s == p.Heap.Length):
		case v == nil || v.Heap == nil:
			r.read = append(r.read, target)
		case !v.Keyed() && v.Framed() && !slices.Contains(p.Heap.Literals(), v):
			r.story.Given = append(r.story.Given, r.names.entry(v, nil))
		}
	}
	for o := range r.run.Objects {
		if object := logic.Integer(int64(o + 1)); r.names.paths[object] == "" { // only a quantifier reads it
			path := r.names.path(object)
			r.story.Given = append(r.story.Given, path+" = "+r.names.object(path, object))
		}
	}
	note := func(text string) { r.story.Notes = append(r.story.Notes, text) }
	for _, v := range p.Params {
		if v.Keyed() && r.whole(v, nil) != r.start.whole(v, nil) {
			note("it leaves " + r.whole(v, nil))
		}
	}
	later, threw := r.names.in(r.World), false
	if p.Heap != nil {
		if changes := r.names.changes(r.World); changes != nil {
			note("it leaves " + strings.Join(changes, ", "))
		}
		if class := r.classOf(p.Heap, r.Eval(p.Heap.Thrown.At())); class != nil {
			note("it throws " + class.Name)
			threw = true
		}
	}
	for _, target := range sorted(r.work) {
		switch v := r.varOf(target.Symbol()); {
		case v == nil || r.notes != nil:
		case v == p.Result && constructs(p):
			note("it leaves " + later.entry(v, nil))
		case v == p.Result && !threw && (p.Heap == nil || fault.Kind == spec.Postcondition):
			note("it returns " + later.named(`\result`, r.work[target], v.Type))
		case v.Owner != nil:
			note("it leaves " + r.Describe(target, r.work[target]))
		}
	}
	if there := later.variables(r.explaining(p, fault)); there != nil {
		note("at the fault, " + strings.Join(there, ", "))
	}
}

// explaining returns the locals that a fault's condition reads, and those of the parameters that a callee has.
func (r *replay) explaining(p *spec.Procedure, fault *Fault) (vars []*spec.Var) {
	for _, s := range logic.Symbols(slices.DeleteFunc(slices.Clone(fault.about), func(e *logic.Expr) bool { return e == nil })...) {
		if v := spec.VarOf(s); v != nil && !v.Shared() && r.work[v.At()] != nil && (v.Type != nil || p.Heap == nil && fault.Annotation) {
			vars = append(vars, v)
		}
	}
	return vars
}

// TellState writes some variables as they are among a run's inputs, whether or not a call may start so. It must run within [Try].
func TellState(ctx context.Context, h *spec.Heap, run *Run, vars []*spec.Var) []string {
	w := NewWorld(ctx, nil, nil)
	w.Input = func(s *logic.Symbol) []logic.Assignment {
		if v := spec.VarOf(s); v == nil || !slices.Contains(vars, v) && !v.Framed() {
			return nil
		}
		return w.assignments(run.Inputs, s)
	}
	w.populate(h, run.Objects)
	return newNamer(w, h).variables(vars)
}

// Package concrete runs systems and procedures on values. A claim is refuted
// only by a [Run] that [Replay] has carried out, so this package is trusted for that verdict.
package concrete

import (
	"cmp"
	"context"
	"maps"
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// maxLength bounds the length of an array, whose entries are counted one by one.
const maxLength = 1 << 16

// A layer gives values to some symbols applied to values.
type layer = map[*logic.Expr]*logic.Expr

// A World is the state of a run, and the step that led to it. It is for one goroutine.
type World struct {
	System     *spec.System // or nil
	Population map[*logic.Sort][]*logic.Expr
	Calendar   *logic.Calendar // in whose zone times are told; nil is UTC
	// Input gives the entries that a symbol starts with. The others have its
	// first value, or else false, 0 or the first value of their sort.
	Input func(*logic.Symbol) []logic.Assignment
	// Answer says what a procedure without a body does, for an instance or nil.
	Answer func(p *spec.Procedure, instance *logic.Expr) []logic.Assignment
	// Missing, if set, hears of each symbol that is read where nothing has given it a value.
	Missing func(*logic.Symbol)

	ctx       context.Context
	reader    model.Reader
	began     *logic.Expr // the time of the first state, or nil for 0
	values    layer       // after the last phase of the step
	undo      layer       // what the step has changed, as it was before
	work      layer       // what the running body has written, its locals, `this` and the event's arguments
	step      model.Step
	unborn    map[*logic.Expr]bool // the instances that stand for all those that the run does not name
	targets   map[*logic.Symbol][]*logic.Expr
	listed    map[*logic.Expr]bool
	read      []*logic.Expr // the inputs that have been read
	isRead    map[*logic.Expr]bool
	isWritten map[*logic.Expr]bool
	notes     []string                        // what procedures without bodies did
	timeouts  map[*logic.Expr]bool            // of each control state
	first     layer                           // the inputs that this step is the first to write
	waiting   map[*spec.Machine][]*logic.Expr // instances that have been in a state with a timeout since it was last looked for

	// Of the running body.
	view        view
	stating     bool // it only keeps what a triple says, which has no faults
	clock       int  // ticks where a state of work may be read later
	wroteShared int  // the clock, when anything but a local last changed
	past        map[*logic.Expr][]overwritten
	statements  int                            // how many have run
	loops       []limit                        // of those under way, in an audit
	answerable  *frame                         // whose contract a fault would break
	defined     map[*logic.Expr][2]*logic.Expr // when a term divides by no zero, and when it stays within its arrays
	trial       Trial
	names       *namer // of the objects
}

// NewWorld returns a world in its first state. The solver is for quantifiers over numbers.
func NewWorld(ctx context.Context, system *spec.System, solver *smt.Session) *World {
	w := &World{System: system, Population: map[*logic.Sort][]*logic.Expr{}, ctx: ctx, first: layer{}, isWritten: map[*logic.Expr]bool{}, timeouts: map[*logic.Expr]bool{}, waiting: map[*spec.Machine][]*logic.Expr{}, values: layer{}, undo: layer{}, work: layer{},
		past: map[*logic.Expr][]overwritten{}, defined: map[*logic.Expr][2]*logic.Expr{}, targets: map[*logic.Symbol][]*logic.Expr{}, listed: map[*logic.Expr]bool{}}
	w.reader = model.Reader{World: w, Solver: solver}
	return w
}

// stopf ends a run that cannot go on, and says nothing about the claim.
func stopf(format string, args ...any) { bailout.Errorf(format, args...) }

// Try runs f, which may call the methods of a World. The error is a [*Fault] if
// a body did what it must not.
func Try(f func()) (err error) {
	defer bailout.Catch(&err)
	f()
	return nil
}

// Eval returns the value of a term or a condition. It must run within [Try].
func (w *World) Eval(e *logic.Expr) *logic.Expr { return bailout.Must(w.reader.Value(w.ctx, e)) }

// evalApart is [World.Eval] for use while that is at work.
func (w *World) evalApart(e *logic.Expr) *logic.Expr {
	return bailout.Must((&model.Reader{World: w, Solver: w.reader.Solver}).Value(w.ctx, e))
}

// Holds is [World.Eval] for a condition.
func (w *World) Holds(e *logic.Expr) bool { return w.Eval(e) == logic.True }

// Members returns the values of a sort, or nil for numbers, maps and sequences.
func (w *World) Members(sort *logic.Sort) []*logic.Expr {
	if sort.Finite() {
		return sort.Values()
	}
	if sort.Kind == logic.Opaque && len(w.Population[sort]) == 0 {
		w.Population[sort] = []*logic.Expr{model.Default(sort)}
	}
	return w.Population[sort]
}

// Domain implements [model.World].
func (w *World) Domain(sort *logic.Sort) ([]*logic.Expr, bool) {
	return w.Members(sort), sort.Kind == logic.Opaque
}

// LastStep implements [model.World].
func (w *World) LastStep() model.Step { return w.step }

// resolve follows keyed parameters to the variable that was passed.
func (w *World) resolve(s *logic.Symbol) (actual *logic.Symbol, instance []*logic.Expr) {
	if spec.VarOf(s) == nil || w.view.alias[spec.VarOf(s)] == nil {
		return s, nil
	}
	v := w.view.alias[spec.VarOf(s)]
	for _, this := range v.Own() {
		instance = append(instance, w.Value(this, false))
	}
	return v.Symbols()[slices.Index(spec.VarOf(s).Symbols(), s)], instance
}

func (w *World) resolved(target *logic.Expr) *logic.Expr {
	if s, instance := w.resolve(target.Symbol()); s != target.Symbol() {
		return logic.Ref(s, append(instance, target.Args()...)...)
	}
	return target
}

// load takes in the inputs of a symbol, the first time that it is needed.
func (w *World) load(s *logic.Symbol) {
	if _, loaded := w.targets[s]; !loaded {
		w.targets[s] = nil
		if w.Input != nil {
			for _, a := range w.Input(s) {
				if !w.fixed(a.Target) {
					w.give(a.Target, a.Value)
				}
			}
		}
	}
}

// fixed reports whether a target lies outside an array that has a first value. No run can give it another.
func (w *World) fixed(target *logic.Expr) bool {
	v, args := spec.VarOf(target.Symbol()), target.Args()
	if v == nil || v.Shape != spec.Array || v.Initial == nil || target.Symbol() != v.Value {
		return false
	}
	index, length := args[len(args)-1].Number(), w.Value(logic.Ref(v.Size, args[:len(args)-1]...), false).Number()
	return index.Sign() < 0 || index.Cmp(length) >= 0
}

// give sets what a target has been from the start.
func (w *World) give(target, value *logic.Expr) {
	w.list(target)
	w.values[target] = value
}

func (w *World) list(target *logic.Expr) {
	s := target.Symbol()
	if w.load(s); !w.listed[target] {
		w.listed[target] = true
		w.targets[s] = append(w.targets[s], target)
	}
}

// Value implements [model.World].
func (w *World) Value(target *logic.Expr, before bool) *logic.Expr {
	if target.Op() != logic.OpRef {
		return nil
	}
	return w.actualValue(w.resolved(target), before)
}

func (w *World) actualValue(target *logic.Expr, before bool) *logic.Expr {
	switch s, v := target.Symbol(), w.varOf(target.Symbol()); {
	case v == nil:
	case v.Sum != nil:
		return w.total(v.Sum, target, before)
	case s == v.Size && v.Shape == spec.Set:
		return w.tally(v, target, before)
	case v.Shape == spec.Timer:
		return logic.Number(new(big.Rat).Sub(w.Value(logic.Ref(logic.Now), before && w.view.old == 0).Number(), w.stored(target, before).Number()))
	}
	if value := w.changed(target, before); value != nil {
		return value
	}
	if v := w.varOf(target.Symbol()); v == nil || v.Initial == nil || v.Heap != nil || target.Symbol() != v.Value {
		if w.isRead != nil && !w.isRead[target] {
			w.isRead[target] = true
			w.read = append(w.read, target)
		}
		if w.Missing != nil && w.values[target] == nil {
			w.Missing(target.Symbol())
		}
	}
	return w.stored(target, before)
}

// changed returns what the running body, or the step, makes of a target, or nil.
func (w *World) changed(target *logic.Expr, before bool) *logic.Expr {
	w.load(target.Symbol())
	switch {
	case !before || target.Symbol().Kind != logic.Variable:
		return w.workAt(target, w.view.now)
	case w.view.old > 0:
		return w.workAt(target, w.view.old)
	}
	return w.undo[target]
}

// stored returns what is kept for a target. For a timer, that is when it was last reset.
func (w *World) stored(target *logic.Expr, before bool) *logic.Expr {
	s, v := target.Symbol(), w.varOf(target.Symbol())
	switch value := cmp.Or(w.changed(target, before), w.values[target]); {
	case value != nil:
		return value
	case v != nil && v.Shape == spec.Timer:
		return cmp.Or(w.began, logic.Integer(0))
	case v != nil && s == v.Value && v.Initial != nil && model.IsValue(v.Initial):
		return v.Initial
	case v != nil && s == v.Value && v.Initial != nil:
		return w.evalApart(v.Initial)
	}
	return w.plain(s.Sort)
}

// plain is [model.Default], but holds only values that the run has.
func (w *World) plain(sort *logic.Sort) *logic.Expr {
	switch {
	case sort.Kind == logic.Opaque:
		return w.Members(sort)[0]
	case sort.Kind == logic.Maps && !values.IsSet(sort):
		return values.Lambda(sort, func(*logic.Expr) *logic.Expr { return w.plain(sort.Element) })
	}
	return model.Default(sort)
}

// varOf returns the variable that a symbol is part of, even if the file declares it too.
func (w *World) varOf(s *logic.Symbol) *spec.Var {
	if spec.VarOf(s) == nil && w.System != nil {
		for _, v := range w.System.Machines[0].Vars {
			if v.Value == s {
				return v
			}
		}
	}
	return spec.VarOf(s)
}

// tally counts the members of a set.
func (w *World) tally(v *spec.Var, target *logic.Expr, before bool) *logic.Expr {
	n := int64(0)
	for _, entry := range w.entries(v, target.Args()) {
		if w.actualValue(entry, before) == logic.True {
			n++
		}
	}
	return logic.Integer(n)
}

// entries lists those of an array, or those of a map or a set that were ever given a value.
func (w *World) entries(v *spec.Var, instance []*logic.Expr) (entries []*logic.Expr) {
	if v.Shape != spec.Array {
		return slices.DeleteFunc(slices.Clone(w.ownTargets(v.Value)), func(e *logic.Expr) bool {
			return !slices.Equal(e.Args()[:len(instance)], instance)
		})
	}
	length, ok := w.Value(logic.Ref(v.Size, instance...), false).SmallInt(0, maxLength)
	if !ok {
		stopf("the length of `%s` is not from 0 to the limit of %d", v.Name, maxLength)
	}
	for i := range length {
		entries = append(entries, logic.Ref(v.Value, append(slices.Clip(instance), logic.Integer(int64(i)))...))
	}
	return entries
}

// Targets implements [model.World].
func (w *World) Targets(s *logic.Symbol) (targets []*logic.Expr) {
	actual, instance := w.resolve(s)
	if actual == s {
		return w.ownTargets(s)
	}
	for _, t := range w.ownTargets(actual) {
		if slices.Equal(t.Args()[:len(instance)], instance) {
			targets = append(targets, logic.Ref(s, t.Args()[len(instance):]...))
		}
	}
	return targets
}

// ownTargets follows no keyed parameter. In a recursion, what was passed may itself stand for another.
func (w *World) ownTargets(s *logic.Symbol) []*logic.Expr {
	v := spec.VarOf(s)
	if v != nil && (v.Sum != nil || v.Shape == spec.Set && s == v.Size) {
		return w.everywhere(s)
	}
	w.load(s)
	return w.targets[s]
}

// Set changes the present state, as a part of the step under way.
func (w *World) Set(target, value *logic.Expr) {
	w.list(target)
	if w.undo[target] == nil {
		w.undo[target] = w.stored(target, true)
	}
	if v := w.varOf(target.Symbol()); v != nil && v.Initial == nil && w.isRead != nil && !w.isWritten[target] {
		w.isRead[target], w.isWritten[target], w.first[target] = true, true, value
	}
	w.values[target] = value
}

// Admit adds a value to the population of its sort, with all that another has in the
// automata. Where the other has stored itself, the new one stands in its place.
func (w *World) Admit(value, like *logic.Expr) {
	renamed := func(e *logic.Expr) *logic.Expr {
		if e == like {
			return value
		}
		return e
	}
	w.Population[value.Sort()] = append(w.Population[value.Sort()], value)
	for _, v := range w.System.Vars() {
		if this := v.Owner.This; this != nil && this.Sort == value.Sort() {
			var entries []*logic.Expr
			switch {
			case !v.Owner.Watches:
			case v.Keyed():
				entries = w.entries(v, []*logic.Expr{like})
			default:
				entries = append(entries, logic.Ref(v.Value, like))
			}
			if v == v.Owner.Control && slices.Contains(w.waiting[v.Owner], like) {
				w.waiting[v.Owner] = append(w.waiting[v.Owner], value)
			}
			for _, entry := range entries {
				if has := w.values[entry]; has != nil {
					copied := entry.Map(renamed)
					w.give(copied, renamed(has))
				}
			}
		}
	}
}

// snapshot returns a copy that later steps do not change.
func (w *World) snapshot() *World {
	copied := *w
	copied.values, copied.undo, copied.work, copied.isRead = maps.Clone(w.values), maps.Clone(w.undo), layer{}, nil
	copied.past, copied.view = nil, view{}
	copied.targets, copied.listed = maps.Clone(w.targets), maps.Clone(w.listed)
	copied.reader = model.Reader{World: &copied, Solver: w.reader.Solver}
	return &copied
}

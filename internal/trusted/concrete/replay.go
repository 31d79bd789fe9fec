package concrete

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A Run is all that decides what a system or a procedure does. It is not
// trusted, and holds only names and the texts of values, so that it can be saved.
type Run struct {
	Procedure  string              `json:"procedure,omitempty"`
	Population map[string][]string `json:"population,omitempty"` // all the values of each `sort`
	Inputs     []Entry             `json:"inputs,omitempty"`
	Objects    []Object            `json:"objects,omitempty"`
	Start      string              `json:"start,omitempty"` // the time of the first state, if dates matter
	Steps      []Event             `json:"steps,omitempty"`
	Repeats    int                 `json:"repeats,omitempty"` // how many of the last steps go on for ever
	Answers    []Answer            `json:"answers,omitempty"`
	Numbers    []string            `json:"numbers,omitempty"` // for the claim's quantifiers
}

// An Entry is the value of a symbol at some arguments.
type Entry struct {
	Name  string   `json:"name"`
	Args  []string `json:"args,omitempty"`
	Value string   `json:"value"`
	// Parts are the elements of a sequence, or the entries of a map: that at all keys, and then others, each with its key.
	Parts []Entry `json:"parts,omitempty"`
}

// An Event is one step. That without a name is empty.
type Event struct {
	Name string   `json:"name,omitempty"`
	Args []string `json:"args,omitempty"`
	Time string   `json:"time,omitempty"`
}

// An Answer is what one call of a procedure without a body does.
type Answer struct {
	Procedure string  `json:"procedure"`
	Instance  string  `json:"instance,omitempty"`
	Entries   []Entry `json:"entries,omitempty"`
}

// Text returns a value as a [Run] holds it.
func Text(value *logic.Expr) string {
	if value.Op() == logic.OpText || value.Op() == logic.OpNumber {
		return value.Head().Text
	}
	return notation.String(value)
}

// parse is the inverse of Text.
func (w *World) parse(text string, sort *logic.Sort) *logic.Expr {
	if sort.Numeric() && strings.Trim(text, "-/0123456789") == "" {
		if n, ok := new(big.Rat).SetString(text); ok && (n.IsInt() || sort == logic.Real) {
			return logic.Number(n)
		}
	}
	for _, member := range w.Members(sort) {
		if Text(member) == text && !w.unborn[member] {
			return member
		}
	}
	stopf("%.40q is no value of %s in this run", text, sort.Name)
	return nil
}

// parseFor reads a value of a symbol. A sort does not say whether it was written `set of`, so no set may be
// infinite, but for locations and for a const, which has a law if it is a `set of`.
func (w *World) parseFor(s *logic.Symbol, e Entry) *logic.Expr {
	v := spec.VarOf(s)
	locations := v != nil && v.Type != nil && v.Type.Kind == spec.Locations
	return w.parseEntry(e, s.Sort, locations || s.Kind == logic.Constant && values.IsSet(s.Sort))
}

func (w *World) parseEntry(e Entry, sort *logic.Sort, mayBeInfinite bool) *logic.Expr {
	if sort.Key == nil {
		return w.parse(e.Value, sort)
	}
	var parts []*logic.Expr
	for _, part := range e.Parts {
		parts = append(parts, w.parseEntry(part, sort.Element, mayBeInfinite))
	}
	if sort.Kind == logic.Seqs {
		return values.Seq(sort.Element, parts...)
	}
	whole := symbolic.Core(values.Lambda(sort, func(key *logic.Expr) *logic.Expr {
		value := symbolic.Core(w.plain(sort.Element))
		for i, part := range e.Parts {
			here := logic.True
			if len(part.Args) > 0 {
				here = logic.Equal(key, symbolic.Core(w.parse(part.Args[0], sort.Key)))
			}
			value = logic.Ite(here, symbolic.Core(parts[i]), value)
		}
		return value
	}))
	if !mayBeInfinite && values.IsSet(sort) && w.evalApart(values.Size(whole)).Number().Sign() < 0 {
		stopf("a set in this run is infinite")
	}
	return whole
}

func (w *World) parseAll(texts []string, s *logic.Symbol) (values []*logic.Expr) {
	if len(texts) != len(s.Params) {
		stopf("`%s` takes %d arguments", s.Name, len(s.Params))
	}
	for i, text := range texts {
		values = append(values, w.parse(text, s.Params[i].Sort))
	}
	return values
}

func (w *World) assignments(entries []Entry, s *logic.Symbol) (found []logic.Assignment) {
	for _, e := range entries {
		if e.Name == s.Name && len(e.Args) == len(s.Params) {
			found = append(found, logic.Assignment{Target: logic.Ref(s, w.parseAll(e.Args, s)...), Value: w.parseFor(s, e)})
		}
	}
	return found
}

// Sorts returns the sorts without structure that a module has.
func Sorts(module *spec.Module) []*logic.Sort {
	return slices.DeleteFunc(append(slices.Clone(module.Sorts), module.Party), func(s *logic.Sort) bool {
		return s == nil || s.Kind != logic.Opaque
	})
}

// Quoted returns the values of a sort that a claim or a law writes out, even if a translation drops them. Every population has them.
func Quoted(module *spec.Module, claim *spec.Claim, sort *logic.Sort) (texts []*logic.Expr) {
	formulas := append([]*logic.Expr{claim.Formula}, claim.System.Programs...)
	if claim.Target != nil {
		formulas = append(formulas, claim.Target.Formula())
	} else if claim.System.Property != nil {
		formulas = append(formulas, claim.System.Property)
	}
	for _, law := range module.Laws {
		formulas = append(formulas, law.Formula, symbolic.Core(law.Formula))
	}
	for e := range logic.Subexprs(values.WithDefinitions(formulas...)...) {
		if e.Op() == logic.OpText && e.Sort() == sort {
			texts = append(texts, e)
		}
	}
	return texts
}

// ErrHolds says that a run is possible, and shows nothing against the claim.
var ErrHolds = errors.New("the run does not break the claim")

// Replay carries out a run. It returns its story if, and only if, the run shows the claim to be false.
func Replay(ctx context.Context, module *spec.Module, claim *spec.Claim, run *Run, solver *smt.Session) (*Story, error) {
	return Trial{}.Replay(ctx, module, claim, run, solver)
}

// A Trial is how a search has runs carried out.
type Trial struct {
	Statements int  // that a call may run; 0 is the usual limit
	Audits     bool // a false [Fault.Annotation] ends the run too, and then its story refutes nothing
}

// Replay is [Replay] on the terms of the trial.
func (t Trial) Replay(ctx context.Context, module *spec.Module, claim *spec.Claim, run *Run, solver *smt.Session) (*Story, error) {
	r := &replay{World: NewWorld(ctx, cmp.Or(claim.System.Written, claim.System.System), solver), module: module, claim: claim, run: run}
	r.Input, r.Answer, r.answers = func(s *logic.Symbol) []logic.Assignment { return r.assignments(run.Inputs, s) }, r.nextAnswer, slices.Clone(run.Answers)
	r.Calendar, r.trial, r.story.Run = module.Calendar, t, run
	for _, sort := range Sorts(module) {
		r.Population[sort] = Quoted(module, claim, sort)
		for _, text := range run.Population[sort.Name] {
			if member := logic.Text(sort, text); !slices.Contains(r.Population[sort], member) {
				r.Population[sort] = append(r.Population[sort], member)
			}
		}
	}
	err := Try(func() {
		r.addUnborn()
		r.obeysLaws()
		if claim.System.Property == nil {
			r.procedure()
		} else {
			r.steps()
		}
	})
	if fault, ok := errors.AsType[*Fault](err); ok {
		r.story.End, r.story.Fault, err = fault.Error(), fault, nil
	}
	if err == nil && r.story.End == "" {
		err = ErrHolds
	}
	if err == nil {
		err = Try(func() { r.story.Given = append(r.story.Given, r.given(r.start)...) })
	}
	if err != nil {
		return nil, err
	}
	return &r.story, nil
}

type replay struct {
	*World
	module  *spec.Module
	claim   *spec.Claim
	run     *Run
	answers []Answer
	start   *World
	story   Story
}

func (r *replay) nextAnswer(p *spec.Procedure, instance *logic.Expr) (entries []logic.Assignment) {
	i := slices.IndexFunc(r.answers, func(a Answer) bool {
		return a.Procedure == p.Name && (instance == nil || a.Instance == Text(instance))
	})
	if i < 0 {
		stopf("the run does not say what `%s` does", p.Name)
	}
	for _, v := range append(p.Changes(), p.Result) {
		if v != nil {
			entries = append(entries, r.assignments(r.answers[i].Entries, v.Value)...)
		}
	}
	r.answers = slices.Delete(r.answers, i, i+1)
	return entries
}

// obeysLaws checks the assumptions. A run changes nothing that they read.
func (r *replay) obeysLaws() {
	for _, law := range r.module.Laws {
		if law.Kind == logic.Assumption && !r.Holds(law.Formula) {
			stopf("the run breaks the assumption `%s`", law.Name)
		}
	}
}

func (r *replay) steps() {
	system := r.System
	if r.run.Start != "" {
		r.began = r.parse(r.run.Start, logic.Real)
		r.values[logic.Ref(logic.Now)] = r.began
		r.story.Given = []string{r.Describe(logic.Ref(logic.Now), r.began)}
	}
	if !r.Holds(symbolic.Initial(system)) {
		stopf("it does not start in a first state of `%s`", system.Name)
	}
	r.start, r.isRead = r.snapshot(), map[*logic.Expr]bool{}
	states := []*World{r.start}
	for _, step := range r.run.Steps {
		if step.Name == spec.Tick.Action.Name {
			continue
		}
		i := slices.IndexFunc(system.Events, func(e *spec.Event) bool {
			return e.Action == nil && step.Name == "" || e.Action != nil && e.Action.Name == step.Name
		})
		if i < 0 {
			stopf("`%s` has no event %.40q", system.Name, step.Name)
		}
		event, time := system.Events[i], r.Eval(logic.Ref(logic.Now))
		var args []*logic.Expr
		if event.Action != nil {
			args = r.parseAll(step.Args, event.Action)
		}
		if step.Time != "" {
			time = r.parse(step.Time, logic.Real)
		}
		func() {
			defer func() { r.story.Steps = append(r.story.Steps, r.scene()) }()
			if !r.Step(event, args, time) {
				stopf("step %d, %s, is not enabled", len(states), Together(r.step.Done))
			}
		}()
		states = append(states, r.snapshot())
	}
	if r.claim.Target != nil {
		r.story.End = r.breach(states)
	} else {
		r.story.End = r.ending(states)
	}
}

// ending says how the states make the claim false, in the plainest way in which they do, or returns "".
func (r *replay) ending(states []*World) string {
	c, last := r.claim.System, len(states)-1
	from, remembered := last-r.run.Repeats, Remembered(c)
	if from < 0 || from > last || !states[from].agrees(states[last], remembered) {
		stopf("its last %d steps do not lead back to the state before them", r.run.Repeats)
	}
	switch {
	case r.falsifies(states, nil, nil):
		return r.stopping(states[last])
	case !Live(c):
		return ""
	case states[last].endlessBirth(c) != "" && r.falsifies(states, nil, Births(c)):
		return "then " + states[last].endlessBirth(c) + " repeats for ever, each time for a new instance, which makes the claim false"
	case last > maxReturning:
		stopf("it has more than the limit of %d steps", maxReturning)
	}
	returns := &Returns{
		Fair: Fair(c),
		Back: func(i int) *logic.Expr { return logic.Truth(i == from) },
		Same: func(i, j int) *logic.Expr { return logic.Truth(states[i].agrees(states[j], remembered)) },
	}
	others := ""
	if !r.falsifies(states, returns, nil) {
		returns.Took = func(i int, event *spec.Event) *logic.Expr {
			took := symbolic.Occurrence{When: logic.Truth(Determined(c, event))}
			if taken, args := r.System.EventOf(states[i+1].step.Done); taken != nil {
				took.Action, took.Args = taken.Action, args
			}
			return symbolic.View{Step: []symbolic.Occurrence{took}}.Read(symbolic.Exactly(event))
		}
		if others = ", and no other choice of steps helps"; !r.falsifies(states, returns, nil) {
			return ""
		}
	}
	if from == last {
		return r.stopping(states[last]) + others
	}
	r.story.RepeatsFrom = from + 1
	instant := symbolic.Timed(c) && states[from].agrees(states[last], []*logic.Symbol{logic.Now})
	return repeating(from+1, last, instant) + ", which makes the claim false" + others
}

// maxReturning bounds a run whose states are compared, which takes time cubic in its length. The search finds none so long.
const maxReturning = 64

func (r *replay) falsifies(states []*World, returns *Returns, births map[*spec.Event]int) bool {
	return r.path(states, returns, births).Fails(symbolic.Core(r.claim.System.Property), 0) == logic.True
}

func (r *replay) path(states []*World, returns *Returns, births map[*spec.Event]int) *Path {
	path := &Path{System: r.System, Steps: len(states) - 1, All: r.Members, Births: births, Returns: returns}
	path.At = func(i int, condition *logic.Expr) *logic.Expr { return symbolic.Core(states[i].Eval(condition)) }
	path.Some = func(forall *logic.Expr) []*logic.Expr {
		values := r.Members(forall.Head().Sort)
		for _, text := range r.run.Numbers {
			if n := r.parse(text, logic.Real); forall.Head().Sort.Accepts(n.Sort()) {
				values = append(values, n)
			}
		}
		return values
	}
	return path
}

// everywhere applies a symbol to all its arguments or, if some are numbers, to those at which it was given a value.
func (w *World) everywhere(s *logic.Symbol) (targets []*logic.Expr) {
	if slices.ContainsFunc(s.Params, func(p logic.Param) bool { return p.Sort.Numeric() }) {
		if v := spec.VarOf(s); v != nil && v.Initial != nil && v.Shape != spec.Set {
			stopf("the monitor cannot be told all the entries of `%s`", s.Name)
		}
		return w.Targets(s)
	}
	for _, args := range Tuples(s.Params, w.Members) {
		targets = append(targets, logic.Ref(s, args...))
	}
	return targets
}

// Tuples returns every list of arguments that can be made of the given values.
func Tuples(params []logic.Param, values func(*logic.Sort) []*logic.Expr) [][]*logic.Expr {
	tuples := [][]*logic.Expr{nil}
	for _, param := range params {
		var longer [][]*logic.Expr
		choices := values(param.Sort)
		for _, tuple := range tuples {
			for _, value := range choices {
				longer = append(longer, append(slices.Clip(tuple), value))
			}
		}
		tuples = longer
	}
	return tuples
}

package elaborate

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A resolver says what the names in one declaration stand for.
type resolver struct {
	*Scope
	diagnostics
	environment
	semantics  *logic.Semantics
	system     *spec.System
	machine    *spec.Machine
	procedure  *spec.Procedure
	contract   *spec.Contract // whose clause this is
	hasObjects bool           // this is a class or a define
	stating    bool           // what is read is said of a system, and is not a part of how it runs
	lacksTime  bool           // `now` is used, and the module has no law for it
	ahead      bool           // see [claimsAhead]
}

// lookup returns the finished entity that a name stands for, or nil.
func (r *resolver) lookup(k key, at syntax.Span) *entity {
	e := r.names[k]
	if r.ahead && e != nil && (e.finish != nil || e.state != ready || e.contract != nil) {
		panic(reported)
	}
	if e == nil || r.unit == nil {
		return e
	}
	r.reference(at, e)
	switch {
	case e.state == underway:
		fail(at, "`%s` is defined in terms of itself; write a repetition with `always`, * or `nu Z. …`", k.name)
	case e.finish != nil && r.unit.pending >= maxPending:
		fail(at, "more than %d declarations each use a later one; move `%s` up", maxPending, k.name)
	case !r.unit.complete(e):
		panic(reported)
	}
	return e
}

func (r *resolver) reference(at syntax.Span, to *entity) {
	if r.unit != nil && r.unit.OnReference != nil && to.span.Source != nil {
		r.unit.OnReference(at, to.span)
	}
}

// unknown explains that a name is not declared. The advice is given if no known name is close to it.
func (r *resolver) unknown(space namespace, name string, at syntax.Span, what, advice string) *syntax.Error {
	if r.ahead || r.unit != nil && (r.unit.broken || r.unit.skipped(name)) || len(r.errors) > syntax.MaxErrors {
		return reported
	}
	var known []string
	for k := range r.names {
		if k.space == space && !strings.Contains(k.name, "(") {
			known = append(known, k.name)
		}
	}
	for _, l := range r.locals {
		isAction := l.symbol != nil && l.symbol.Sort == logic.Action
		if space == actions && isAction || space == values && !isAction {
			known = append(known, l.name)
		}
	}
	switch space {
	case values:
		known = append(known, "true", "false", "always", "eventually", "next", "now", "today")
		for _, m := range []*spec.Machine{r.machine, r.ownMachine()} {
			known = append(known, fieldNames(m)...)
		}
	case actions:
		known = append(known, "any")
	case sorts:
		known = append(known, "Formula", "Action", "Sequence", "Step", "Statement", "Update")
	case semantics:
		known = append(known, "standard", "cl2007")
	}
	return syntax.Errorf(at, "unknown %s `%s`; %s", what, name, Suggest(name, known, advice))
}

// ownsModule reports whether the module may still be added to.
func (s *Scope) ownsModule() bool { return s.unit != nil || s.open }

func (r *resolver) warn(at syntax.Span, format string, args ...any) {
	r.failed = r.failed || r.ahead
	if r.ownsModule() && len(r.module.Warnings) < syntax.MaxErrors {
		r.module.Warnings = append(r.module.Warnings, syntax.Errorf(at, format, args...))
	}
}

// usesTime adds, once, the law that time does not run backwards.
func (r *resolver) usesTime() {
	if slices.ContainsFunc(r.module.Laws, isTimeLaw) {
		return
	}
	r.lacksTime = !r.ownsModule()
	if r.lacksTime {
		return
	}
	now := logic.Ref(logic.Now)
	before, _ := logic.Old(now)
	r.module.Laws = append(r.module.Laws, logic.Law{
		Name: logic.Now.Name, Kind: logic.Evolution, Formula: logic.New(logic.OpAtMost, before, now),
	})
}

func isTimeLaw(law logic.Law) bool { return law.Kind == logic.Evolution && law.Name == logic.Now.Name }

// semanticsOf returns the semantics that e is qualified by, or else the one in force.
func (r *resolver) semanticsOf(e *syntax.Expr) *logic.Semantics {
	if e.Qualifier == "" {
		return r.semantics
	}
	found := r.LookupSemantics(e.Qualifier)
	if found == nil {
		panic(r.unknown(semantics, e.Qualifier, e.Span, "semantics", "there are `standard` and `cl2007`; import the file of any other"))
	}
	return found
}

func (r *resolver) namedModel(e *syntax.Expr) *spec.FiniteModel {
	if e.Op != syntax.Name || e.Qualifier != "" || len(e.Args) > 0 {
		fail(e.Span, "the name of a model must stand here; write |- between premises and a conclusion")
	}
	found := r.lookup(key{models, e.Text}, e.Span)
	if found == nil {
		panic(r.unknown(models, e.Text, e.Span, "model", "declare it with `model "+e.Text+" { … }`"))
	}
	return found.model
}

func (r *resolver) namedSystem(name syntax.Ident) *spec.System {
	found := r.lookup(key{models, name.Text}, name.Span)
	if found == nil || found.system == nil {
		panic(r.unknown(models, name.Text, name.Span, "system", "declare it with `system "+name.Text+" { … }`"))
	}
	return found.system
}

// undeclared reports whether e is a name that an open scope would declare as a variable.
func (r *resolver) undeclared(e *syntax.Expr) bool {
	return e.Op == syntax.Name && e.Qualifier == "" && len(e.Args) == 0 && r.local(e.Text) == nil &&
		r.names[key{values, e.Text}] == nil && !isBuiltIn(e.Text) && e.Text != "today"
}

// mayNameAction reports whether e starts with a name that is no value, and so may declare an action in an open scope.
func (r *resolver) mayNameAction(e *syntax.Expr) bool {
	for e.Op != syntax.Name && len(e.Args) > 0 {
		e = e.Args[0]
	}
	return r.undeclared(&syntax.Expr{Op: e.Op, Text: e.Text})
}

func isBuiltIn(name string) bool { return name == "ok" || name == logic.Now.Name }

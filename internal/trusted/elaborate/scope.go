package elaborate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/java"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Scope is the names of a module, against which more text can be read. Unless
// it is open, it never changes and is safe to share between goroutines.
type Scope struct {
	module *spec.Module
	names  map[key]*entity
	given  []local // see [Scope.With]
	system *spec.System
	open   bool
	unit   *unit // while the module's file is being elaborated

	onModel bool // goals are judged in a state whose values are given
}

// A namespace holds the names that can stand in the same places.
type namespace uint8

const (
	values namespace = iota // constants, variables, members, defines and contracts
	actions
	sorts
	models // and systems
	procedures
	semantics
	claims // only to keep their names apart
)

type key struct {
	space namespace
	name  string
}

// An entity is what a name stands for: one of the pointers, or a clause with its contract.
type entity struct {
	span      syntax.Span
	symbol    *logic.Symbol
	define    *spec.Define
	contract  *spec.Contract
	clause    *spec.Clause
	sort      *logic.Sort
	class     *class // beside its sort
	model     *spec.FiniteModel
	system    *spec.System
	procedure *spec.Procedure
	method    *java.Method
	semantics *logic.Semantics

	finish   func(*reader) // fills in what the pointers lead to; nil once it has begun
	state    progress
	implicit bool // declared by its use in an open scope
}

type progress uint8

const (
	ready progress = iota
	underway
	failed
)

// NewScope returns the scope of a module, which may have been built by hand. A
// nil module has no declarations. One without a semantics gets `standard`.
func NewScope(m *spec.Module) *Scope {
	if m == nil {
		m = &spec.Module{}
	}
	if m.Semantics == nil {
		m.Semantics = Standard()
	}
	if m.Calendar == nil {
		m.Calendar = logic.NewCalendar(calendar.UTC, false)
	}
	s := &Scope{module: m, names: make(map[key]*entity, len(m.Symbols))}
	for _, sort := range slices.Concat([]*logic.Sort{logic.Bool, logic.Int, logic.Real, m.Party}, m.Sorts) {
		if sort == nil {
			continue
		}
		s.names[key{sorts, sort.Name}] = &entity{sort: sort}
		for _, member := range sort.Members {
			s.names[key{values, member.Name}] = &entity{symbol: member}
		}
	}
	for _, d := range m.Symbols {
		s.names[keyOf(d.Symbol)] = &entity{span: d.Span, symbol: d.Symbol}
	}
	for _, k := range m.Kept {
		if k.Variable.History != nil {
			s.names[keyOf(k.Variable)] = &entity{symbol: k.Variable}
		}
	}
	for _, d := range m.Defines {
		s.names[key{values, d.Name}] = &entity{span: d.Span, define: d}
	}
	for _, c := range m.Contracts {
		s.names[key{values, c.Name}] = &entity{span: c.Span, contract: c}
		for _, clause := range c.Clauses {
			s.names[clauseKey(c.Name, clause.Name)] = &entity{span: clause.Span, contract: c, clause: clause}
		}
	}
	for _, model := range m.Models {
		s.names[key{models, model.Name}] = &entity{span: model.Span, model: model}
	}
	for _, system := range m.Systems {
		s.names[key{models, system.Name}] = &entity{span: system.Decl.Name.Span, system: system}
	}
	for _, p := range m.Procedures {
		s.names[key{procedures, p.Name}] = &entity{span: p.Span, procedure: p}
	}
	for _, defined := range append(slices.Clip(m.Defined), m.Semantics) {
		s.names[key{semantics, defined.Name}] = &entity{semantics: defined}
	}
	return s
}

func keyOf(symbol *logic.Symbol) key {
	if symbol.Sort == logic.Action {
		return key{actions, symbol.Name}
	}
	return key{values, symbol.Name}
}

func clauseKey(contract, clause string) key { return key{values, contract + "." + clause} }

// Module returns the scope's module. That of an open scope holds what has been read so far.
func (s *Scope) Module() *spec.Module { return s.module }

// Open returns a scope for the command line, over a copy of the module. There
// an undeclared name declares itself: as an action where an action stands, as a
// variable in a term, and as a fact elsewhere. Numbers are taken to be Real.
func (s *Scope) Open() *Scope {
	m := *s.module
	m.Symbols, m.Sorts, m.Laws = slices.Clip(m.Symbols), slices.Clip(m.Sorts), slices.Clip(m.Laws)
	m.Warnings, m.Kept = slices.Clip(m.Warnings), slices.Clip(m.Kept)
	return &Scope{module: &m, names: maps.Clone(s.names), given: s.given, system: s.system, open: true}
}

// Under returns a scope, over a copy of the module, that reads text in another semantics.
func (s *Scope) Under(other *logic.Semantics) *Scope {
	under := s.Open()
	under.open, under.module.Semantics = s.open, other
	under.names[key{semantics, other.Name}] = &entity{semantics: other}
	return under
}

// With returns a scope that also has these symbols, such as a claim's parameters
// or a proof's witnesses. They hide declarations of the same names. It is cheap.
func (s *Scope) With(symbols ...*logic.Symbol) *Scope {
	with := *s
	with.given = slices.Clip(with.given)
	for _, symbol := range symbols {
		with.given = append(with.given, local{name: symbol.Name, symbol: symbol})
	}
	return &with
}

// LookupAction returns the action of that name, or nil. An action may share its name with a fact.
func (s *Scope) LookupAction(name string) *logic.Symbol { return s.entity(actions, name).symbol }

// LookupOutcome returns the hidden action with a name such as violated(sla.uptime), or nil.
func (s *Scope) LookupOutcome(name string) *logic.Symbol {
	word, rest, _ := strings.Cut(strings.TrimSuffix(name, ")"), "(")
	switch clause := s.entity(values, rest).clause; {
	case clause != nil && word == "violated":
		return clause.Violated
	case clause != nil && word == "met":
		return clause.Met
	}
	return nil
}

// LookupValue returns the constant, variable or member of that name, or nil.
func (s *Scope) LookupValue(name string) *logic.Symbol {
	if name == logic.Now.Name {
		return logic.Now
	}
	return s.entity(values, name).symbol
}

// LookupSort returns the sort of that name, or nil.
func (s *Scope) LookupSort(name string) *logic.Sort {
	return cmp.Or(s.entity(sorts, name).sort, temporalSort(name))
}

// LookupSemantics returns the defined or built-in semantics of that name, or nil.
func (s *Scope) LookupSemantics(name string) *logic.Semantics {
	if defined := s.entity(semantics, name).semantics; defined != nil {
		return defined
	}
	return BuiltIn(name)
}

// entity returns what a name stands for, or an empty entity.
func (s *Scope) entity(space namespace, name string) entity {
	if e := s.names[key{space, name}]; e != nil {
		return *e
	}
	return entity{}
}

// Goal reads a formula, a sequent or a claim about a model as a theorem named "goal".
func (s *Scope) Goal(source *syntax.Source) (*spec.Claim, error) {
	goal, err := syntax.ParseGoal(source)
	if err != nil {
		return nil, err
	}
	return s.Claim(&syntax.ClaimDecl{
		Span: goal.Span, Kind: syntax.Theorem, Signature: syntax.Signature{Name: syntax.Ident{Text: "goal"}}, Goal: goal,
	})
}

// GoalOnModel is [Scope.Goal] for a formula that is read as the A of M |= A. The
// model gives the kept variables their values, so the goal does not suppose the first.
func (s *Scope) GoalOnModel(source *syntax.Source) (*spec.Claim, error) {
	on := *s
	on.onModel = true
	return on.Goal(source)
}

// Claim elaborates a claim that is not among the module's own. Only an open
// scope can add the law of `now` to a module that lacks it.
func (s *Scope) Claim(decl *syntax.ClaimDecl) (*spec.Claim, error) {
	return run(s, func(r *reader) *spec.Claim {
		claim := claimReader{r}.claim(decl)
		if r.lacksTime {
			fail(decl.Span, "this claim speaks of time, and its file does not; state it in the file")
		}
		return claim
	})
}

// Formula elaborates a formula, and checks that it has a translation.
func (s *Scope) Formula(e *syntax.Expr) (*logic.Expr, error) {
	return run(s, func(r *reader) *logic.Expr { return r.translatable(r.formula(e), e.Span) })
}

// Expr elaborates a term, action or formula of a sort; a nil sort is whatever it
// turns out to be. It does not translate, so [Narrow] may still be called.
// An action is returned as written, without [logic.Semantics.Matching].
func (s *Scope) Expr(e *syntax.Expr, sort *logic.Sort) (*logic.Expr, error) {
	return run(s, func(r *reader) *logic.Expr { return r.ofSort(e, sort) })
}

// Parse is [Scope.Expr] for text. A formula is checked as by [Scope.Formula].
func (s *Scope) Parse(source *syntax.Source, sort *logic.Sort) (*logic.Expr, error) {
	parse := syntax.ParseFormula
	if sort == logic.Action {
		parse = syntax.ParseAction
	}
	e, err := parse(source)
	switch {
	case err != nil:
		return nil, err
	case sort == logic.Bool:
		return s.Formula(e)
	}
	return s.Expr(e, sort)
}

func run[T any](s *Scope, read func(*reader) T) (result T, err error) {
	r := s.newReader()
	if !r.try(func() { result = read(r) }) {
		var zero T
		return zero, r.errors
	}
	return result, nil
}

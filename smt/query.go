package smt

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/logic"
)

// A want is what will be asked about a query.
type want uint8

const (
	wantVerdict want = iota
	wantCore
	wantModel // and a core if there is none
)

// labelPrefix and a position in places make the name of a formula in a core.
const labelPrefix = "n"

// A query is the SMT-LIB text for some states, and the key to its names.
type query struct {
	text   string
	want   want
	places []Place
	way    string // how Z3 was last asked

	hard      bool // it holds a quantifier, a calendar or nonlinear arithmetic, so Z3 may not finish
	nonlinear bool
	nested    bool // a quantifier stands in another
	unbounded bool // a model of it may be infinite

	effort   effort
	efforts  uint8 // a bit for each effort that has facts to add
	computes bool  // a function is applied to values

	window      window
	approximate bool // outside the window, it leaves some of a calendar open
	calendars   []*dates
	dates       []int64 // the days that the formulas name

	functions []*function
	domains   []*domain
	hidden    []*logic.Symbol // the constants of witnessed
	numbers   []*logic.Expr   // as written in the formulas
}

// A frame is a set of values for the variables: those of a state, by its
// position, or of the past of a state that has no predecessor.
type frame int

const rigid frame = -1 // the frame of constants

func pastOf(state int) frame { return frame(-2 - state) }

// A role is what a function tells of its symbol.
type role uint8

const (
	value       role = iota // of a constant or a variable
	count                   // how often the step holds an action
	mark                    // of an action: markO, markF, or else neither
	okay                    // ok; it has no symbol
	otherAction             // the step holds an action that the state's formulas do not name; likewise
)

const markO, markF = "1", "2"

// A subject is something of which a model gives the value.
type subject struct {
	role   role
	symbol *logic.Symbol
	frame  frame
}

// A function is the SMT-LIB name for a subject.
type function struct {
	subject
	name    string
	params  []*logic.Sort
	sort    *logic.Sort
	applied map[string]bool // the texts of its closed applications
	keys    [][]string      // constants for the arguments at which a model gives its value
	limited bool            // it is a count, and is 0 at all but its keys
	open    int             // how often it is applied to a bound variable
}

func (f *function) at(args []string) string { return apply(f.name, args...) }

func apply(head string, args ...string) string {
	if len(args) == 0 {
		return head
	}
	return "(" + head + " " + strings.Join(args, " ") + ")"
}

// join applies an operator that SMT-LIB defines for two operands or more.
func join(operator, unit string, operands []string) string {
	switch len(operands) {
	case 0:
		return unit
	case 1:
		return operands[0]
	}
	return apply(operator, operands...)
}

func and(conjuncts ...string) string { return join("and", "true", conjuncts) }

func equal(xs, ys []string) string {
	each := make([]string, len(xs))
	for i := range xs {
		each[i] = apply("=", xs[i], ys[i])
	}
	return and(each...)
}

// An encoder writes one query.
type encoder struct {
	query
	states []State
	spare  int              // if positive, only finite models count; see finite.go
	open   map[subject]bool // then: what is applied to a bound variable

	declarations strings.Builder
	facts        []string // hold in every model
	named        map[subject]*function
	sorts        map[*logic.Sort]string
	compounds    map[*logic.Sort]names
	shapes       map[termKey]string // the functions for lambdas
	enums        map[int]bool
	scopes       []*scope                 // the query's own, and one for each quantifier around the current term
	denominators map[*logic.Expr]*big.Int // nil until something is rounded
	names, size  int

	state        int
	past         frame           // of the current state
	stateActions []*logic.Symbol // likewise
	refusal      error
}

// encode returns the query for the states. With spare rows it is the finite form of general.
func encode(states []State, want want, spare int, general *query, w window, e effort) (*query, error) {
	c := &encoder{query: query{want: want, window: w, effort: e}, states: states, spare: spare, scopes: []*scope{newScope("", 1)},
		named: map[subject]*function{}, sorts: map[*logic.Sort]string{}, enums: map[int]bool{},
		compounds: map[*logic.Sort]names{}, shapes: map[termKey]string{}}
	if spare > 0 {
		c.open = map[subject]bool{}
		for _, f := range general.functions {
			c.open[f.subject] = f.open > 0
		}
	}
	var claims []string
	for i, state := range states {
		c.state, c.stateActions = i, nil
		if slices.ContainsFunc(state.Predecessors, func(p int) bool { return p < 0 || p >= len(states) }) {
			return nil, undecided(GaveUp, "a predecessor is not among the states")
		}
		unfit := func(f *logic.Expr) bool { return f.Sort() != logic.Bool || !f.Closed() || f.Has(logic.Modal) }
		if slices.ContainsFunc(state.Formulas, unfit) {
			return nil, undecided(GaveUp, "Z3 takes only closed formulas without modalities")
		}
		readings := make([][]string, len(state.Formulas)) // of each formula, after each past that it depends on
		for k, past := range state.pasts(i) {
			c.past = past
			done := map[signed]*logic.Expr{}
			for j, f := range state.Formulas {
				if k == 0 || readsPast(f) {
					readings[j] = append(readings[j], c.read(reading{c.witnessed(signed{f, true}, done), frame(i)}))
				}
			}
		}
		for j := range readings {
			claims = append(claims, and(readings[j]...))
			c.places = append(c.places, Place{i, j})
		}
	}
	if c.refusal != nil {
		return nil, c.refusal
	}
	for i := 0; i < len(c.functions); i++ { // a sort may bring one more
		c.declare(c.functions[i])
	}
	for _, d := range c.domains {
		c.populate(d)
	}
	var labels strings.Builder
	for i, claim := range claims {
		if want != wantVerdict {
			inForce := c.constant(logic.Bool)
			claim = apply("=>", inForce, claim)
			labels.WriteString("(assert (! " + inForce + " :named " + labelPrefix + strconv.Itoa(i) + "))\n")
		}
		c.facts = append(c.facts, claim)
	}
	c.text = c.declarations.String() + "(assert " + c.scopes[0].around(and(c.facts...)) + ")\n" + labels.String()
	return &c.query, nil
}

func (c *encoder) fresh(prefix string) string {
	c.names++
	return prefix + strconv.Itoa(c.names)
}

func (c *encoder) constant(sort *logic.Sort) string {
	name := c.fresh("k")
	c.declarations.WriteString("(declare-const " + name + " " + c.sort(sort) + ")\n")
	return name
}

func (c *encoder) constants(sorts []*logic.Sort) []string {
	names := make([]string, len(sorts))
	for i, sort := range sorts {
		names[i] = c.constant(sort)
	}
	return names
}

// variables returns new variables of these sorts, and the list that binds them.
func (c *encoder) variables(sorts ...*logic.Sort) (names []string, binding string) {
	for _, sort := range sorts {
		name := c.fresh("x")
		names = append(names, name)
		binding += apply(name, c.sort(sort))
	}
	return names, "(" + binding + ")"
}

// readsPast reports whether e may read a variable of the previous state.
func readsPast(e *logic.Expr) bool {
	return e.Has(logic.ReadsPast) || e.Has(logic.ReadsStep) && e.Has(logic.ReadsState)
}

func (c *encoder) function(s subject, sort *logic.Sort) *function {
	f := c.named[s]
	if f == nil {
		f = &function{subject: s, name: c.fresh("f"), sort: sort}
		if s.symbol != nil {
			for _, param := range s.symbol.Params {
				f.params = append(f.params, param.Sort)
			}
		}
		if len(f.params) == 0 {
			f.keys = [][]string{nil}
		} else {
			f.applied = map[string]bool{}
		}
		if s.role == count && c.open[s] {
			c.limit(f)
		}
		c.confineNow(f)
		c.named[s] = f
		c.functions = append(c.functions, f)
		if s.symbol != nil && s.symbol.Definition != nil {
			c.explain(f)
		}
	}
	return f
}

// call applies f, and notes where a model must give its value.
func (c *encoder) call(f *function, args []string, closed bool) string {
	text := f.at(args)
	switch {
	case len(args) == 0 || f.limited:
	case !closed:
		f.open++
	case (c.want == wantModel || c.spare > 0) && !f.applied[text]:
		key := c.constants(f.params)
		f.applied[text] = true
		f.keys = append(f.keys, key)
		c.facts = append(c.facts, equal(key, args))
	}
	return text
}

func (c *encoder) declare(f *function) {
	if f.limited || f.open > 0 && c.spare > 0 {
		c.tabulate(f)
	} else {
		c.declareFunction(f.name, f.params, f.sort)
	}
	c.unbounded = c.unbounded || f.open > 0
	if f.role == count {
		for _, key := range f.keys {
			c.facts = append(c.facts, apply("<=", "0", f.at(key)))
		}
	}
}

func (c *encoder) declareFunction(name string, params []*logic.Sort, result *logic.Sort) {
	sorts := make([]string, len(params))
	for i, sort := range params {
		sorts[i] = c.sort(sort)
	}
	c.declarations.WriteString("(declare-fun " + name + " (" + strings.Join(sorts, " ") + ") " + c.sort(result) + ")\n")
}

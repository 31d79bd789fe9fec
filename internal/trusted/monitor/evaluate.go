package monitor

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

// Conditions and terms are compiled once, into functions that read the state and record what they read.
type (
	test    func() bool
	reading func() Value
)

// A compiler compiles core formulas without modalities, and core terms.
type compiler struct {
	*state
	*names
	tests     map[*logic.Expr]test
	readings  map[*logic.Expr]reading
	functions map[*logic.Expr]*function

	// The compiler for instances computes once, for all of them, each part that reads
	// none of their values. It has the plain compiler, which does not, for those parts.
	plain  *compiler
	shared map[*logic.Expr]*shared
}

// names is what the symbols of a formula stand for, besides the state.
type names struct {
	slots      map[*logic.Symbol]*Value
	relations  map[*logic.Symbol]*node
	parameters map[*logic.Sort][]*logic.Symbol // of functions
	unnamed    int64
	uses       func(variable *logic.Symbol) // is told of each variable that is read
	scanOf     func(variable *logic.Symbol) *scan
}

func newCompiler(s *state, n *names, plain *compiler) *compiler {
	return &compiler{
		state: s, names: n, plain: plain, tests: map[*logic.Expr]test{}, readings: map[*logic.Expr]reading{},
		functions: map[*logic.Expr]*function{}, shared: map[*logic.Expr]*shared{},
	}
}

// slot returns the place that holds the value of a witness during an evaluation.
func (n *names) slot(x *logic.Symbol) *Value {
	if n.slots[x] == nil {
		n.slots[x] = new(Value)
	}
	return n.slots[x]
}

func (n *names) slotsOf(variables []*logic.Symbol) []*Value {
	slots := make([]*Value, len(variables))
	for i, x := range variables {
		slots[i] = n.slot(x)
	}
	return slots
}

func load(slots []*Value, values []Value) {
	for i, slot := range slots {
		*slot = values[i]
	}
}

// unnamedValue returns a value of an opaque sort that differs from every text, and from every other that it returns.
func (n *names) unnamedValue() Value {
	n.unnamed++
	return Value{num: n.unnamed}
}

func (c *compiler) condition(e *logic.Expr) test {
	if c.tests[e] == nil {
		switch size, _ := e.Extent(); {
		case e.Op() != logic.OpNot && c.shares(e):
			value := c.share(e)
			c.tests[e] = func() bool { return value.get().num != 0 }
		case e.Op() != logic.OpNot && size > maxInlined:
			c.tests[e] = c.call(e)
		default:
			c.tests[e] = c.compileCondition(e)
		}
	}
	return c.tests[e]
}

func (c *compiler) compileCondition(e *logic.Expr) test {
	switch e.Op() {
	case logic.OpTrue:
		return func() bool { return true }
	case logic.OpOk:
		return func() bool { return c.usually(c.ok, c.violation) }
	case logic.OpNot:
		a := c.condition(e.Arg(0))
		return func() bool { return !a() }
	case logic.OpAnd:
		return c.all(logic.Operands(logic.OpAnd, e))
	case logic.OpEqual:
		x, y := c.term(e.Arg(0)), c.term(e.Arg(1))
		return func() bool { return x() == y() }
	case logic.OpLess:
		if less := c.threshold(e); less != nil {
			return less
		}
		x, y := c.term(e.Arg(0)), c.term(e.Arg(1))
		return func() bool { return x().Compare(y()) < 0 }
	case logic.OpContains:
		return c.contains(e.Args())
	case logic.OpExactly:
		if len(e.Args()) == 0 {
			return func() bool { return !c.usually(c.size > 0, c.emptyStep) }
		}
		contains := c.contains(e.Args())
		return func() bool { return contains() && c.size == len(e.Args()) }
	case logic.OpForall:
		x := e.Variable()
		return test(c.search([]*logic.Symbol{x}, logic.Not(logic.Open(e, logic.Ref(x))), stop))
	case logic.OpRef, logic.OpOld:
		if n := c.relations[e.Symbol()]; n != nil {
			absent, _ := c.instances(n, e.Args(), nil, stop)
			return func() bool { return !absent() }
		}
		value := c.reference(e)
		return func() bool { return value().num != 0 }
	}
	bailout.Errorf("`%v` cannot be read from a log", notation.String(e))
	return nil
}

// usually returns something that is true of a transition unless the key is fired.
func (s *state) usually(holds bool, key uint64) bool {
	if !holds {
		key = transient
	}
	s.read(key)
	return holds
}

// all compiles a conjunction. While it is false, it depends only on the conjunct that is.
func (c *compiler) all(conjuncts []*logic.Expr) test {
	tests := make([]test, len(conjuncts))
	for i, e := range conjuncts {
		tests[i] = c.condition(e)
	}
	if len(tests) == 1 {
		return tests[0]
	}
	x := &c.index
	return func() bool {
		first := len(x.reads)
		for _, holds := range tests {
			if own := len(x.reads); !holds() {
				x.discard(first, own)
				return false
			}
		}
		return true
	}
}

// contains compiles the test that the step holds the actions, each as often as it is listed.
func (c *compiler) contains(actions []*logic.Expr) test {
	type wanted struct {
		*action
		absent search
		args   func() []Value
		last   []Value
	}
	if len(actions) == 1 && len(actions[0].Args()) == 0 {
		a, x := c.action(actions[0].Symbol()), &c.index
		key := a.projections.on(x, nil).key
		return func() bool {
			if len(a.occurrences) == 0 {
				x.read(key)
				return false
			}
			x.read(transient)
			return true
		}
	}
	all := make([]wanted, len(actions))
	for i, a := range actions {
		absent, exact := c.occurrences(a, nil, stop)
		if exact && len(actions) == 1 {
			return func() bool { return !absent() }
		}
		all[i] = wanted{action: c.action(a.Symbol()), absent: absent, args: c.terms(before(a.Args()))}
	}
	return func() bool {
		for i := range all {
			w := &all[i]
			if w.absent() {
				return false
			}
			w.last = w.args()
			missing := 1
			for _, earlier := range all[:i] {
				if earlier.action == w.action && slices.Equal(earlier.last, w.last) {
					missing++
				}
			}
			for _, args := range w.occurrences {
				if slices.Equal(args, w.last) {
					missing--
				}
			}
			if missing > 0 {
				return false
			}
		}
		return true
	}
}

// before restates the arguments of an action, which are read in the state that the step leaves.
func before(args []*logic.Expr) []*logic.Expr {
	olds := make([]*logic.Expr, len(args))
	for i, arg := range args {
		olds[i] = bailout.Must(logic.Old(arg))
	}
	return olds
}

// terms compiles a list of terms. The result lasts until the function is called again.
func (c *compiler) terms(terms []*logic.Expr) func() []Value {
	if len(terms) == 0 {
		return func() []Value { return nil }
	}
	readings, values := make([]reading, len(terms)), make([]Value, len(terms))
	for i, term := range terms {
		readings[i] = c.term(term)
	}
	return func() []Value {
		for i, read := range readings {
			values[i] = read()
		}
		return values
	}
}

// term compiles a term, or a condition that stands as one.
func (c *compiler) term(e *logic.Expr) reading {
	if c.readings[e] == nil {
		c.readings[e] = c.compileTerm(e)
	}
	return c.readings[e]
}

func (c *compiler) compileTerm(e *logic.Expr) reading {
	op := e.Op()
	switch {
	case model.IsValue(e):
		value := valueOf(e)
		return func() Value { return value }
	case c.shares(e):
		return c.share(e).get
	case (op == logic.OpRef || op == logic.OpOld) && c.relations[e.Symbol()] == nil:
		return c.reference(e)
	case e.Sort() == logic.Bool:
		holds := c.condition(e)
		return func() Value { return Truth(holds()) }
	case op == logic.OpIte:
		holds, x, y := c.condition(e.Arg(0)), c.term(e.Arg(1)), c.term(e.Arg(2))
		return func() Value {
			if holds() {
				return x()
			}
			return y()
		}
	}
	x, y := c.term(e.Arg(0)), c.term(e.Arg(len(e.Args())-1))
	switch op {
	case logic.OpAdd:
		return func() Value { return x().plus(y()) }
	case logic.OpSub:
		return func() Value { return x().plus(y().negated()) }
	case logic.OpMul:
		return func() Value { return x().times(y()) }
	case logic.OpFloor:
		return func() Value { return x().floor() }
	case logic.OpNegate:
		return func() Value { return x().negated() }
	}
	return func() Value { return compute(op, x(), y()) }
}

func (c *compiler) reference(e *logic.Expr) reading {
	symbol := e.Symbol()
	if symbol.Kind == logic.Witness {
		slot := c.slot(symbol)
		return func() Value { return *slot }
	}
	args := c.terms(e.Args())
	if symbol.Calendar != nil {
		dates := calendar.Of(symbol.Calendar)
		return func() Value { return dated(dates, symbol.Function, args()) }
	}
	v, old := c.variable(symbol), e.Op() == logic.OpOld
	if symbol.Kind == logic.Constant && !v.tabular {
		return func() Value {
			if v.unset {
				return c.lookup(v, nil, false) // which fails, until the log gives it
			}
			return v.value
		}
	}
	if s := c.scanOf(symbol); s != nil {
		return func() Value { return s.read(c.state, args(), old) }
	}
	c.uses(symbol)
	return func() Value { return c.lookup(v, args(), old) }
}

package bounded

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

// An answer is a call of a procedure without a body.
type answer struct {
	procedure *spec.Procedure
	instance  []*logic.Expr // one, or none
	made      *logic.Expr   // the run makes this call
	tables    []*table
}

// A compiler unrolls loops, and reads the bodies of callees.
type compiler struct {
	*symbolic.Compiler
	w      *world
	tables []*table                // of the call at hand
	nested map[*spec.Procedure]int // the calls under way
	begun  map[activeLoop]int      // the rounds under way
	calls  []answer                // in which made is a flag that the call raises
}

// An activeLoop is a loop in one of the nested calls of its procedure.
type activeLoop struct {
	loop  *spec.Statement
	depth int
}

func (w *world) compiler() *compiler {
	c := &compiler{Compiler: symbolic.NewCompiler(logic.Constant, nil), w: w, nested: map[*spec.Procedure]int{}}
	c.Fresh, c.Invoke, c.Loop, c.begun = c.fresh, c.invoke, c.rounds, map[activeLoop]int{}
	return c
}

func (c *compiler) fresh(v *spec.Var) (values []*logic.Value) {
	params, instance := c.Instance(v)
	for _, symbol := range v.Symbols() {
		var at func(args []*logic.Expr) *logic.Expr
		switch {
		case symbol != v.Size:
			t := c.w.table(symbol, slices.Concat(params, symbol.Params))
			c.tables, at = append(c.tables, t), t.at
		case v.Shape == spec.Set:
			members := c.tables[len(c.tables)-1]
			at = func(args []*logic.Expr) *logic.Expr { return members.count(args, isMember) }
		}
		values = append(values, logic.NewValue(symbol, func(args []*logic.Expr) *logic.Expr { return at(slices.Concat(instance, args)) }))
	}
	return values
}

// rounds assumes that a loop ends within the bound. The later rounds are the last statement of
// the body, so they start from the values of the paths that have not jumped, and a counter stays a number.
func (c *compiler) rounds(f *symbolic.Frame, loop *spec.Statement) *logic.Expr {
	computable, body := c.Computable(f, loop.Span, loop.Value), logic.New(logic.OpAssume, logic.Never)
	if active := (activeLoop{loop, c.nested[f.Procedure]}); c.begun[active] < c.w.rounds && c.w.ctx.Err() == nil {
		c.begun[active]++
		body = c.Block(f, append(slices.Clip(loop.Body), loop))
		c.begun[active]--
	}
	return logic.Sequence(computable, logic.Conditional(f.Read(loop.Value), body, logic.Skip))
}

func (c *compiler) invoke(f *symbolic.Frame) *logic.Expr {
	if p := f.Procedure; !p.Abstract {
		if c.nested[p] == c.w.depth || c.w.ctx.Err() != nil {
			return logic.New(logic.OpAssume, logic.Never)
		}
		c.nested[p]++
		defer func() { c.nested[p]-- }()
		return c.ByBody(f)
	}
	params, instance := c.Instance(nil)
	made := logic.Ref(&logic.Symbol{Name: "made", Kind: logic.Variable, Sort: logic.Bool, Params: params}, instance...)
	c.tables = nil
	call := c.ByContract(f)
	c.calls = append(c.calls, answer{procedure: f.Procedure, made: made, tables: c.tables})
	return logic.Sequence(call, logic.New(logic.OpAssign, made, logic.True))
}

// unmade returns the store with the flags of all calls down.
func (c *compiler) unmade(store logic.Store) logic.Store {
	var flags []*logic.Value
	for _, call := range c.calls {
		flags = append(flags, logic.Term(call.made.Symbol(), logic.Never))
	}
	return store.With(flags...)
}

// faults returns when an execution has one, and notes its calls for the case that it runs.
func (c *compiler) faults(x *logic.Execution, runs *logic.Expr) *logic.Expr {
	for _, call := range c.calls {
		flag, instances := call.made.Symbol(), [][]*logic.Expr{nil}
		if flag.Params != nil {
			instances = concrete.Tuples(flag.Params, c.w.members)
		}
		for _, instance := range instances {
			call.instance, call.made = instance, c.w.named(logic.And(runs, x.After.At(flag, instance...)), logic.Bool)
			c.w.answers = append(c.w.answers, call)
		}
	}
	some := logic.Never
	for _, assertion := range x.Assertions {
		some = logic.Or(some, logic.Not(assertion.Formula))
	}
	return logic.And(runs, some)
}

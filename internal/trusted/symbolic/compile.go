package symbolic

import (
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Compiler writes bodies as statements of the logic. A fault becomes a false
// assertion, and a jump a flag that guards what follows. What is not known, such
// as the values after a loop, gets new symbols: every real run that passes the
// assertions gives those symbols values that make the assumptions true.
type Compiler struct {
	Relied []*spec.Procedure // whose contracts are assumed
	This   *logic.Symbol     // the instance that is moving, on which new symbols depend

	// Fresh returns any values for the symbols of a variable, and Loop and Invoke write a `while` and the
	// call of a frame. Entering may return what is to begin an `if`. A search may set its own.
	Fresh    func(v *spec.Var) []*logic.Value
	Loop     func(f *Frame, loop *spec.Statement) *logic.Expr
	Invoke   func(callee *Frame) *logic.Expr
	Entering func(branch *spec.Statement) *logic.Expr

	SkipsLemmas bool // as a search for a run may

	stating bool         // the machine that is moving only keeps what a triple says, which has no faults
	noted   []spec.Check // by the index of their notes, from 1
	slots   map[slot]*logic.Expr
}

// NewCompiler returns a compiler for proofs, whose new symbols are of the given kind.
// It numbers them by how many of each name there have been.
func NewCompiler(kind logic.SymbolKind, used map[string]int) *Compiler {
	c := &Compiler{slots: map[slot]*logic.Expr{}, Entering: func(*spec.Statement) *logic.Expr { return logic.Skip }}
	c.Loop, c.Invoke = c.byInvariant, c.invoke
	c.Fresh = func(v *spec.Var) (values []*logic.Value) {
		used[v.Name]++
		params, instance := c.Instance(v)
		for i, fresh := range version(v, used[v.Name], kind, params).Symbols() {
			values = append(values, logic.NewValue(v.Symbols()[i], func(args []*logic.Expr) *logic.Expr {
				return logic.Ref(fresh, slices.Concat(instance, args)...)
			}))
		}
		return values
	}
	return c
}

// Instance returns the parameter and the argument by which something new depends on the instance that
// is moving. It has neither if there is none, or if it stands for a variable, which may be nil, that already does.
func (c *Compiler) Instance(v *spec.Var) ([]logic.Param, []*logic.Expr) {
	if c.This == nil || v != nil && v.Owner != nil {
		return nil, nil
	}
	return []logic.Param{{Name: c.This.Name, Sort: c.This.Sort}}, []*logic.Expr{logic.Ref(c.This)}
}

// version returns a variable like v with new symbols, which take these parameters first.
func version(v *spec.Var, number int, kind logic.SymbolKind, first []logic.Param) *spec.Var {
	other := &spec.Var{Name: v.Name + "'" + strconv.Itoa(number), Shape: v.Shape}
	like := func(s *logic.Symbol) *logic.Symbol {
		if s == nil {
			return nil
		}
		fresh := &logic.Symbol{
			Name: other.Name + strings.TrimPrefix(s.Name, v.Value.Name), Kind: kind, Sort: s.Sort, Params: slices.Concat(first, s.Params), Origin: other,
		}
		if first != nil || v.Own() != nil {
			fresh.Origin = v // and so it is written as a function
		}
		return fresh
	}
	other.Value, other.Size = like(v.Value), like(v.Size)
	return other
}

// Checks says what each assertion of an execution is for.
func (c *Compiler) Checks(x *logic.Execution) []spec.Check {
	checks := make([]spec.Check, len(x.Assertions))
	for i, a := range x.Assertions {
		checks[i] = c.noted[a.Note-1]
		checks[i].Formula = a.Formula
		if a.Entry && checks[i].Kind == spec.InvariantKept {
			checks[i].Kind = spec.InvariantFirst
		}
	}
	return checks
}

// A checklist is the conjunction of some conditions, each with a note of why it must hold.
type checklist struct {
	*Compiler
	formula *logic.Expr
	last    *logic.Expr // the condition that was added last, which a[i] := a[i] + 1 has twice
}

func (c *Compiler) checklist() *checklist { return &checklist{c, logic.True, nil} }

func (d *checklist) add(kind spec.CheckKind, at syntax.Span, condition *logic.Expr) *checklist {
	if condition != logic.True && condition != d.last {
		d.last, d.noted = condition, append(d.noted, spec.Check{Kind: kind, Span: at})
		d.formula = logic.And(d.formula, logic.Noted(len(d.noted), kind.String(), condition))
	}
	return d
}

func (d *checklist) all(f *Frame, kind spec.CheckKind, conditions []spec.Condition) *checklist {
	for _, c := range conditions {
		d.add(kind, c.Span, f.Read(c.Formula))
	}
	return d
}

// defined adds that what a body computes has a value.
func (d *checklist) defined(f *Frame, at syntax.Span, e *logic.Expr) *checklist {
	if d.stating {
		return d
	}
	return d.add(spec.InBounds, at, f.Read(surelyDefined(e, spec.InBounds))).add(spec.NonZero, at, f.Read(surelyDefined(e, spec.NonZero)))
}

// named returns the conjunction, for which a word stands until a proof reaches it.
func (d *checklist) named(word string) *logic.Expr {
	if d.formula == logic.True {
		return logic.True
	}
	return logic.Noted(0, word, d.formula)
}

func (d *checklist) asserted() *logic.Expr { return unlessTrue(logic.OpAssert, d.formula) }

// Computable asserts that what a body computes has a value.
func (c *Compiler) Computable(f *Frame, at syntax.Span, e *logic.Expr) *logic.Expr {
	return c.checklist().defined(f, at, e).asserted()
}

func unlessTrue(op logic.Op, condition *logic.Expr) *logic.Expr {
	if condition == logic.True {
		return logic.Skip
	}
	return logic.New(op, condition)
}

func assume(fact *logic.Expr) *logic.Expr { return unlessTrue(logic.OpAssume, fact) }

func assign(target, value *logic.Expr) *logic.Expr { return logic.New(logic.OpAssign, target, value) }

// local returns a new variable.
func local(name string, sort *logic.Sort) *logic.Expr {
	return logic.Ref(&logic.Symbol{Name: name, Kind: logic.Variable, Sort: sort})
}

// shownAs lets a text stand for some statements until a proof reaches them.
func shownAs(text string, statements ...*logic.Expr) *logic.Expr {
	list := logic.Sequence(statements...)
	if list == logic.Skip || list.Arg(1) == logic.Skip && list.Arg(0).Op() == logic.OpAssign {
		return list
	}
	return logic.Noted(0, text, list)
}

// Block compiles statements. What follows a jump runs only while its flag is down.
func (c *Compiler) Block(f *Frame, body []*spec.Statement) *logic.Expr {
	if i := slices.IndexFunc(body, leavesEarly); i >= 0 { // then the rest is a part of its `else`, and needs no flag
		branch := *body[i]
		branch.Else = slices.Concat(branch.Else, body[i+1:])
		body = append(body[:i:i], &branch)
	}
	parts, rest := make([]*logic.Expr, len(body)), logic.Skip
	for i, s := range body {
		parts[i] = c.statement(f, s)
	}
	for i, part := range slices.Backward(parts) {
		if rest != logic.Skip {
			if jumped := f.jumped(body[i : i+1]); jumped != logic.Never {
				rest = logic.Conditional(logic.Not(jumped), rest, logic.Skip)
			}
		}
		rest = logic.Sequence(part, rest)
	}
	return rest
}

func (c *Compiler) statement(f *Frame, s *spec.Statement) *logic.Expr {
	switch text := s.Span.Excerpt(); s.Kind {
	case spec.Assign:
		return shownAs(text, c.write(f, s))
	case spec.Call:
		return shownAs(text, c.call(f, s))
	case spec.New:
		return shownAs(text, c.allocate(f, s))
	case spec.If:
		return shownAs(text+" { … }", c.Computable(f, s.Span, s.Value),
			logic.Conditional(f.Read(s.Value), logic.Sequence(c.Entering(s), c.Block(f, s.Body)), c.Block(f, s.Else)))
	case spec.While:
		inner, lowered := f.inside(s, "broken")
		return shownAs(text+" { … }", lowered, c.Loop(inner, s))
	case spec.Block:
		inner, lowered := f.inside(s, "left")
		return logic.Sequence(lowered, c.Block(inner, s.Body))
	case spec.Assert:
		fact := f.Read(s.Value)
		return shownAs(text, c.checklist().add(s.Check, s.Span, fact).asserted(), assume(fact))
	case spec.Assume:
		if s.Lemma && c.SkipsLemmas {
			return logic.Skip
		}
		return shownAs(text, assume(f.Read(s.Value)))
	}
	return assign(f.flag(s.Leaves), logic.True)
}

// allocate makes an object. Its class and its length never change, and nothing has
// written its fields, so it is enough to assume what they are.
func (c *Compiler) allocate(f *Frame, s *spec.Statement) *logic.Expr {
	h := s.Heap
	object := logic.New(logic.OpAdd, h.Allocated.At(), logic.Integer(1))
	known := logic.Equal(logic.Ref(h.Class, object), f.Read(s.Value))
	if s.Length != nil {
		known = logic.And(known, logic.Equal(logic.Ref(h.Length, object), f.Read(s.Length)))
	}
	for _, v := range s.Fields {
		indices := logic.Placeholders(v.Value.Params[1:])
		entry := v.At(append([]*logic.Expr{object}, logic.Refs(indices)...)...)
		known = logic.And(known, logic.Forall(indices, logic.Equal(entry, Core(v.Initial))))
	}
	return logic.Sequence(assume(known), logic.Parallel(assign(f.actual(s.Target.Var).At(), object), assign(h.Allocated.At(), object)))
}

// write compiles an assignment, after its checks.
func (c *Compiler) write(f *Frame, s *spec.Statement) *logic.Expr {
	d, v := c.checklist(), f.actual(s.Target.Var)
	keys := f.view.all(s.Target.Keys)
	if keys != nil {
		d.defined(f, s.Span, s.Target.Var.At(s.Target.Keys...))
	}
	checked := d.defined(f, s.Span, s.Value).add(spec.MayWrite, s.Span, f.mayWrite(s.Target.Var, keys)).asserted()
	return logic.Sequence(checked, put(v, keys, f.Read(s.Value)))
}

// put changes one entry, or a scalar if there are no keys, and keeps the size of a set in step with it.
func put(v *spec.Var, keys []*logic.Expr, value *logic.Expr) *logic.Expr {
	target := v.At(keys...)
	if v.Shape != spec.Set {
		return assign(target, value)
	}
	one := func(member *logic.Expr) *logic.Expr { return logic.Ite(member, logic.Integer(1), logic.Integer(0)) }
	size := logic.Ref(v.Size, v.Own()...)
	counted := assign(size, logic.New(logic.OpSub, logic.New(logic.OpAdd, size, one(value)), one(target)))
	return logic.Sequence(logic.Parallel(assign(target, value), counted), assume(AtMost(logic.Integer(0), size)))
}

// forget gives new values to those entries of the variables that the frame may write. It also returns what their
// types say afterwards. That is said of all the new entries of the heap, so it does not grow with each call.
func (c *Compiler) forget(f *Frame, vars []*spec.Var) (update, known *logic.Expr) {
	var updates []*logic.Expr
	after := f.naming(nil)
	for _, v := range vars {
		actual, fresh := f.actual(v), c.Fresh(v)
		if v.Heap != nil && v.Keyed() {
			after = after.With(fresh...)
		}
		for i, symbol := range v.Symbols() {
			if v.Shape == spec.Array && symbol == v.Size {
				continue
			}
			target := actual.Symbols()[i]
			updates = append(updates, logic.AssignAll(target, actual.Own(), func(args []*logic.Expr) *logic.Expr {
				switch value := fresh[i].At(v.Own(args[len(actual.Own()):]...)...); {
				case symbol == v.Size:
					return logic.Ite(AtMost(logic.Integer(0), value), value, logic.Integer(0))
				case symbol == v.Value && v.Keyed():
					return logic.Ite(f.mayWrite(v, args[len(actual.Own()):]), value, logic.Ref(target, args...))
				case v.Heap != nil && v == v.Heap.Allocated:
					return logic.Ite(AtMost(v.At(), value), value, v.At())
				case v.Heap != nil:
					return logic.Ite(f.mayWrite(v, nil), value, v.At())
				default:
					return value
				}
			}))
		}
	}
	return logic.Parallel(updates...), View{Now: after}.apply(typed(vars))
}

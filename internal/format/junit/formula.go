package junit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// mostOperators bounds a condition, since a Java method has at most 64 kB of code.
const mostOperators = 2000

// condition writes a formula in Java, unless it reads ghost state or ranges over all numbers.
func (t *test) condition(e *logic.Expr) (text string, ok bool) {
	names, members := maps.Clone(t.names), len(t.members)
	err := concrete.Try(func() { text = t.formula(whole(e)) })
	if err != nil {
		t.names, t.members = names, t.members[:members]
	}
	return text, err == nil
}

func giveUp() { bailout.Errorf("the JVM cannot compute it") }

// whole returns the core of an expression that is to be written out.
func whole(e *logic.Expr) *logic.Expr {
	if e == nil {
		giveUp()
	}
	core := bailout.Must(logic.Translate(e))
	if size, _ := core.Extent(); size > mostOperators {
		giveUp()
	}
	return core
}

// formula returns an expression of the type boolean.
func (t *test) formula(e *logic.Expr) string {
	switch e.Op() {
	case logic.OpTrue:
		return "true"
	case logic.OpNot:
		return "!" + t.formula(e.Arg(0))
	case logic.OpAnd:
		var parts []string
		for _, part := range logic.Operands(logic.OpAnd, e) {
			parts = append(parts, t.formula(part))
		}
		return "(" + strings.Join(parts, " && ") + ")"
	case logic.OpLess:
		return t.applied("lt", e)
	case logic.OpEqual:
		if e.Arg(0).Sort().Key != nil {
			return t.formula(whole(values.Alike(e.Arg(0), e.Arg(1))))
		}
		return t.applied("eq", e)
	case logic.OpForall:
		return t.forall(e)
	}
	return "is(" + t.value(e) + ")"
}

func (t *test) applied(function string, e *logic.Expr, more ...string) string {
	var args []string
	for _, arg := range e.Args() {
		args = append(args, t.term(arg))
	}
	return function + "(" + strings.Join(append(args, more...), ", ") + ")"
}

// term returns an expression that an Object can hold.
func (t *test) term(e *logic.Expr) string {
	if e.Sort() == logic.Bool {
		return t.formula(e)
	}
	return t.value(e)
}

var operators = map[logic.Op]string{
	logic.OpAdd: "add", logic.OpSub: "sub", logic.OpMul: "mul", logic.OpDiv: "div", logic.OpMod: "mod", logic.OpNegate: "neg", logic.OpSelect: "select",
}

var folds = map[values.Builtin]string{values.SumOf: "this::add, 0", values.ProductOf: "this::mul, 1", values.MaxOf: "this::max, 0"}

func (t *test) value(e *logic.Expr) string {
	switch op := e.Op(); {
	case e.Sort() == logic.Real || e.Sort().Kind == logic.Seqs:
	case op == logic.OpNumber:
		return numeral(concrete.Text(e))
	case operators[op] != "":
		return t.applied(operators[op], e)
	case op == logic.OpIte:
		return fmt.Sprintf("either(%s, () -> %s, () -> %s)", t.formula(e.Arg(0)), t.term(e.Arg(1)), t.term(e.Arg(2)))
	case op == logic.OpLambda:
		key, body := t.open(e)
		return fmt.Sprintf("map(%s -> %s)", t.names[key], t.term(body))
	case op == logic.OpRef || op == logic.OpOld:
		return t.symbol(e)
	}
	giveUp()
	return ""
}

func (t *test) open(binder *logic.Expr) (*logic.Symbol, *logic.Expr) {
	x := &logic.Symbol{Name: "k", Kind: logic.Witness, Sort: binder.BoundSort()}
	t.names[x] = "k" + strconv.Itoa(len(t.names))
	return x, logic.Open(binder, logic.Ref(x))
}

func (t *test) symbol(e *logic.Expr) string {
	s, v, h, old := e.Symbol(), spec.VarOf(e.Symbol()), t.p.Heap, e.Op() == logic.OpOld
	read := map[bool]string{false: "get", true: "old"}[old]
	switch builtin := values.BuiltinOf(s); {
	case folds[builtin] != "":
		return "fold(" + folds[builtin] + ", " + t.applied("", e)[1:]
	case s.Definition != nil && s.Definition.Value != nil:
		return t.applied(t.function(s), e)
	case s.Definition != nil && builtin == "":
		return `notChecked("a recursion in the contract has no value, since its measure does not fall")`
	case t.names[s] != "" && len(s.Params) == 0:
		return t.names[s]
	case s == h.Length:
		return t.applied("length", e)
	case s == h.Class:
		return t.applied("classOf", e, t.classes())
	case values.IsUnspecified(s):
		return "null"
	case v == nil:
	case v == t.p.Result:
		return "result"
	case v == h.Thrown:
		return map[bool]string{false: "thrown", true: "null"}[old]
	case v == h.Allocated:
		return map[bool]string{false: "allocated()", true: "oldAllocated()"}[old]
	case v.Field != nil && v.Field.Text != nil:
		return concrete.JavaString(v.Field.Text)
	case compiled(v) && !v.Keyed():
		return read + "(null, " + t.field(v) + ")"
	case compiled(v):
		return t.applied(read, e, t.field(v))
	case v.Heap != nil && len(s.Params) == 2:
		return t.applied(read, e)
	}
	giveUp()
	return ""
}

// classes returns the name of the table of the classes' numbers.
func (t *test) classes() string {
	if h := t.p.Heap; t.names[h.Class] == "" {
		var entries []string
		for _, class := range h.Classes {
			entries = append(entries, fmt.Sprintf("java.util.Map.entry(%s, %d)", quoted(t.typeName(class)), class.Number))
		}
		t.names[h.Class] = "classes"
		t.members = append(t.members, "\n    private final java.util.Map<String, Integer> classes = java.util.Map.ofEntries(\n        "+strings.Join(entries, ",\n        ")+");\n")
	}
	return t.names[t.p.Heap.Class]
}

// function returns the name of the method that computes a defined function.
func (t *test) function(s *logic.Symbol) string {
	if t.names[s] == "" {
		t.names[s] = identifier(s.Name) + "$f" + strconv.Itoa(len(t.names))
		var params []string
		body := s.Definition.Value
		for range s.Params {
			var param *logic.Symbol
			param, body = t.open(body)
			params = append(params, "Object "+t.names[param])
		}
		text := t.term(whole(body))
		t.members = append(t.members, fmt.Sprintf("\n    private Object %s(%s) {\n        return %s;\n    }\n", t.names[s], strings.Join(params, ", "), text))
	}
	return t.names[s]
}

func (t *test) forall(e *logic.Expr) string {
	x, body := t.open(e)
	if x.Sort == logic.Bool {
		return t.formula(logic.And(logic.Open(e, logic.True), logic.Open(e, logic.Never)))
	}
	g := guards{inner: []*logic.Symbol{x}}
	g.add(logic.Not(body))
	tightest := func(side int, join string) (text string) {
		for _, bound := range g.bounds(x, side, nil) {
			if text == "" {
				text = t.term(bound)
			} else {
				text = join + "(" + text + ", " + t.term(bound) + ")"
			}
		}
		if text == "" {
			giveUp()
		}
		return text
	}
	return fmt.Sprintf("forall(%s, %s, %s -> %s)", tightest(0, "max"), tightest(1, "min"), t.names[x], t.formula(body))
}

// guards are what holds wherever the body of a quantifier is false, for some values of the quantifiers inside it.
type guards struct {
	inner  []*logic.Symbol
	atMost [][2]*logic.Expr // the first is at most the second
}

func (g *guards) add(e *logic.Expr) {
	for _, part := range logic.Operands(logic.OpAnd, e) {
		if less := part.Negated(logic.OpLess); less != nil {
			g.atMost = append(g.atMost, [2]*logic.Expr{less.Arg(1), less.Arg(0)})
		} else if part.Op() == logic.OpLess {
			g.atMost = append(g.atMost, [2]*logic.Expr(part.Args()))
		} else if all := part.Negated(logic.OpForall); all != nil {
			y := all.Variable()
			g.inner = append(g.inner, y)
			g.add(logic.Not(logic.Open(all, logic.Ref(y))))
		}
	}
}

// bounds returns terms that are at most x, for side 0, or at least x, for side 1. They read no inner variable.
func (g *guards) bounds(x *logic.Symbol, side int, through []*logic.Symbol) (found []*logic.Expr) {
	for _, pair := range g.atMost {
		own, other := pair[1-side], pair[side]
		if undo := map[logic.Op]logic.Op{logic.OpAdd: logic.OpSub, logic.OpSub: logic.OpAdd}[own.Op()]; own.Op() == logic.OpAdd || own.Op() == logic.OpSub {
			own, other = own.Arg(0), logic.New(undo, other, own.Arg(1))
		}
		switch y := other.Symbol(); {
		case own != logic.Ref(x):
		case !other.Mentions(g.inner...):
			found = append(found, other)
		case slices.Contains(g.inner, y) && !slices.Contains(through, y):
			found = append(found, g.bounds(y, side, append(slices.Clip(through), x))...)
		}
	}
	return found
}

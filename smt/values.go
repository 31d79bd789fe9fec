package smt

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// operation writes a Select, a Length or a SeqOf.
func (c *encoder) operation(r reading) string {
	e, of := r.expr, r.expr.Arg(0)
	first := c.as(of.Sort(), r, of)
	switch e.Op() {
	case logic.OpSelect:
		return apply(c.compound(of.Sort())["at"], first, c.as(of.Sort().Key, r, e.Arg(1)))
	case logic.OpLength:
		return apply(c.compound(of.Sort())["length"], first)
	}
	return apply(c.compound(e.Sort())["seq"], first, c.as(logic.Int, r, e.Arg(1)))
}

// same writes that two maps or sequences are equal.
func (c *encoder) same(r reading) string {
	a, b := r.expr.Arg(0), r.expr.Arg(1)
	text := apply(c.compound(a.Sort())["same"], c.as(a.Sort(), r, a), c.as(a.Sort(), r, b))
	if alike, err := logic.Translate(values.Alike(a, b)); err == nil && r.expr.Closed() {
		c.facts = append(c.facts, apply("=>", text, c.as(logic.Bool, r, alike))) // which has more patterns
	}
	return text
}

// beneath returns new variables of these sorts, their list, and the text of a term that stands beneath binders for them.
func (c *encoder) beneath(sorts []*logic.Sort, write func(variables []string) string) (variables []string, binding, text string) {
	variables, binding = c.variables(sorts...)
	outer := c.scopes
	for _, x := range variables {
		c.scopes = append(c.scopes, newScope(x, 1))
	}
	text = write(variables)
	if len(variables) > 0 {
		text = c.scopes[len(c.scopes)-1].around(text)
	}
	c.scopes = outer
	return variables, binding, text
}

// always adds a fact about all values of some variables, which Z3 takes up where it meets one of the patterns.
func (c *encoder) always(binding, fact, weight string, patterns ...string) {
	if binding != "()" {
		fact = apply("forall", binding, apply("!", fact, ":weight", weight, ":pattern ("+strings.Join(patterns, ") :pattern (")+")"))
	}
	c.facts = append(c.facts, fact)
}

// isComputable reports whether e is a call whose arguments, or the ends of whose range, are written values.
func isComputable(e *logic.Expr) bool {
	args := e.Args()
	if e.Symbol().Definition == nil || !e.Closed() {
		return false
	} else if values.BuiltinOf(e.Symbol()) != "" {
		args = args[1:]
		if len(args) == 2 && args[0] == args[1] {
			return false
		}
	}
	return len(args) > 0 && !slices.ContainsFunc(logic.Symbols(args...), func(s *logic.Symbol) bool { return !values.IsUnspecified(s) })
}

// explain says what a defined or a built-in function is.
func (c *encoder) explain(f *function) {
	if builtin := values.BuiltinOf(f.symbol); builtin != "" {
		known := maps.Clone(c.compound(f.params[0]))
		known["f"] = f.name
		c.include(string(builtin), known)
		return
	}
	body := f.symbol.Definition.Value
	if body == nil { // nothing is known of it
		return
	}
	for range f.params {
		body = body.Arg(0)
	}
	xs, binding, fact := c.beneath(f.params, func(xs []string) string {
		return apply("=", f.at(xs), c.as(f.sort, reading{frame: rigid}, body))
	})
	c.always(binding, fact, unfoldingWeight, f.at(xs))
	ys, others := c.variables(f.params...)
	var compared []string
	for i, sort := range f.params {
		if sort.Key != nil {
			compared = append(compared, apply(c.compound(sort)["trySame"], xs[i], ys[i]))
		}
	}
	if compared != nil && (c.allows("1") || c.effort > 1 && c.effort < computing) {
		c.always(strings.TrimSuffix(binding, ")")+others[1:], and(compared...), "1", f.at(xs)+" "+f.at(ys))
	}
}

// lambda writes a map as a function of the parts of its body that do not depend on its key. Maps
// of one shape share the function, so that a fact about all of them can be matched with each.
func (c *encoder) lambda(r reading) string {
	shape, parts := shapeOf(r.expr)
	args, sorts := make([]string, len(parts)), make([]*logic.Sort, len(parts))
	for i, part := range slices.Backward(parts) { // the first is the innermost variable
		j := len(parts) - 1 - i
		args[j], sorts[j] = c.as(part.Sort(), r, part), part.Sort()
	}
	key := c.keyOf(reading{shape, r.frame})
	if c.shapes[key] == "" {
		name, at := c.fresh("m"), c.compound(shape.Sort())["at"]
		c.shapes[key] = name
		c.declareFunction(name, sorts, shape.Sort())
		var patterns []string
		_, binding, fact := c.beneath(append(slices.Clip(sorts), shape.Sort().Key), func(xs []string) string {
			whole := apply(name, xs[:len(parts)]...)
			patterns = []string{apply(at, whole, xs[len(parts)])}
			for _, entry := range entriesRead(shape.Arg(0)) {
				patterns = append(patterns, c.spell(reading{entry, r.frame}))
				if len(parts) > 0 {
					patterns[len(patterns)-1] += " " + whole
				}
			}
			return apply("=", patterns[0], c.as(shape.Sort().Element, r, shape.Arg(0)))
		})
		c.always(binding, fact, "0", patterns...)
		xs, binding := c.variables(sorts...)
		for keys := range slices.Chunk(keysTested(shape, parts), 2) {
			whole := apply(name, xs...)
			c.always(binding, apply(c.compound(shape.Sort())["tryKeys"], whole, xs[len(xs)-1-keys[0]], xs[len(xs)-1-keys[len(keys)-1]]), "0", whole)
		}
	}
	return apply(c.shapes[key], args...)
}

// entriesRead returns the entries of other maps that the body of a shape reads, if all are at its very key.
// Taking the map's own entry where those are met then leads to no new keys.
func entriesRead(body *logic.Expr) (entries []*logic.Expr) {
	plain := true
	logic.Rewrite(body, func(e *logic.Expr, visit func(*logic.Expr) *logic.Expr) *logic.Expr {
		if s := e.Symbol(); s != nil || e.Op() == logic.OpSelect {
			entries = append(entries, e)
			plain = plain && (s == nil || s.Calendar == nil) && !slices.ContainsFunc(e.Args(), func(arg *logic.Expr) bool { return arg.Op() != logic.OpBound })
		} else if !e.Op().Binds() {
			e.Map(visit)
		}
		return e
	})
	if !plain {
		return nil
	}
	return entries
}

// keysTested returns the positions of the different parts that the body of a shape compares with its key.
func keysTested(shape *logic.Expr, parts []*logic.Expr) (positions []int) {
	key := logic.Bound(0, shape.BoundSort())
	logic.Rewrite(shape.Arg(0), func(e *logic.Expr, visit func(*logic.Expr) *logic.Expr) *logic.Expr {
		if e.Op() == logic.OpEqual && e.Arg(0) == key && e.Arg(1).Op() == logic.OpBound && e.Arg(1).Sort() == key.Sort() {
			if i := e.Arg(1).Head().Index - 1; i >= 0 && !slices.ContainsFunc(positions, func(j int) bool { return parts[j] == parts[i] }) {
				positions = append(positions, i)
			}
		} else if !e.Op().Binds() {
			e.Map(visit)
		}
		return e
	})
	return positions
}

// shapeOf returns a lambda with a variable in place of each largest part that uses none of its binders, and those parts.
// The variable for part i is bound i binders outside the lambda.
func shapeOf(lambda *logic.Expr) (shape *logic.Expr, parts []*logic.Expr) {
	type placed struct {
		expr  *logic.Expr
		depth int
	}
	free, made := freeVariables{}, map[placed]*logic.Expr{}
	var abstract func(e *logic.Expr, depth int) *logic.Expr
	abstract = func(e *logic.Expr, depth int) *logic.Expr {
		if depth > 0 && (e.Closed() || int(free.of(e).TrailingZeroBits()) >= depth) {
			parts = append(parts, logic.Shift(e, -depth))
			return logic.Bound(depth+len(parts)-1, e.Sort())
		}
		at := placed{e, depth}
		if e.Op().Binds() {
			depth++
		}
		if made[at] == nil {
			made[at] = e.Map(func(arg *logic.Expr) *logic.Expr {
				if isNumeral(arg) && slices.Contains(scaling, e.Op()) {
					return arg
				}
				return abstract(arg, depth)
			})
		}
		return made[at]
	}
	shape = abstract(lambda, 0)
	return shape, parts
}

// scaling lists the operators that are linear only with a written number.
var scaling = []logic.Op{logic.OpMul, logic.OpDivide, logic.OpDiv, logic.OpMod, logic.OpRound}

// freeVariables has a bit for the index of each variable whose binder is outside an expression.
type freeVariables map[*logic.Expr]*big.Int

func (free freeVariables) of(e *logic.Expr) *big.Int {
	if free[e] == nil {
		set := new(big.Int)
		if e.Op() == logic.OpBound {
			set.SetBit(set, e.Head().Index, 1)
		}
		for _, arg := range e.Args() {
			if !arg.Closed() {
				set.Or(set, free.of(arg))
			}
		}
		if e.Op().Binds() {
			set.Rsh(set, 1)
		}
		free[e] = set
	}
	return free[e]
}

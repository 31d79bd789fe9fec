package elaborate

import (
	"maps"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/spec"
	vals "github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A valueReader elaborates terms about sequences, sets and maps.
type valueReader struct{ *reader }

// compoundSort resolves a sort of sequences, sets or maps, whose words the parser has checked. It returns the words that are left.
func (r *resolver) compoundSort(words []string, at syntax.Span) (*logic.Sort, []string) {
	if len(words) < 3 || words[1] != "of" && (words[0] != "map" || words[1] == "to") {
		sort := r.writtenSort(syntax.Ident{Text: words[0], Span: at})
		if sort == logic.Date {
			fail(at, "a sequence, a set or a map cannot hold a Date; write Time, or Int for the number of a day")
		}
		return logic.NewParam("", sort).Sort, words[1:]
	}
	if words[0] == "map" {
		key, rest := r.compoundSort(words[1:], at)
		element, rest := r.compoundSort(rest[1:], at)
		return logic.MapOf(key, element), rest
	}
	element, rest := r.compoundSort(words[2:], at)
	if words[0] == "set" {
		return vals.SetOf(element), rest
	}
	return logic.SeqOf(element), rest
}

func isSetSort(written string) bool { return strings.HasPrefix(written, "set of ") }

// finite says what the words `set of` say of a value, beyond its sort.
func finite(written string, value *logic.Expr) *logic.Expr {
	if !isSetSort(written) {
		return logic.True
	}
	return hasSize(value)
}

func hasSize(set *logic.Expr) *logic.Expr {
	return logic.New(logic.OpAtLeast, vals.Size(set), logic.Integer(0))
}

// whole returns an array, a set or a map of an instance as one value.
func whole(v *spec.Var, instance []*logic.Expr) *logic.Expr {
	keys := v.Value.Params[len(instance)].Sort
	entries := vals.Lambda(logic.MapOf(keys, v.Value.Sort), func(k *logic.Expr) *logic.Expr {
		return logic.Ref(v.Value, append(slices.Clip(instance), k)...)
	})
	if v.Shape == spec.Array {
		return logic.New(logic.OpSeqOf, entries, logic.Ref(v.Size, instance...))
	}
	return entries
}

// arrayOf returns the class of a reference to an array, or nil.
func (r *resolver) arrayOf(value *logic.Expr) *class {
	if sort := value.Sort(); isReference(sort) && sort != nullSort && r.classOf(sort).Elements != nil {
		return r.classOf(sort)
	}
	return nil
}

// asElements returns the elements of a reference to an array that stands where a sequence is wanted, and else the value.
func (r *resolver) asElements(value *logic.Expr, wanted *logic.Sort) *logic.Expr {
	c := r.arrayOf(value)
	if c == nil || wanted == nil || wanted.Kind != logic.Seqs {
		return value
	}
	array := untyped(value)
	return vals.Tabulate(c.Elements.Value.Sort, logic.Ref(c.heap.Length, array), func(k *logic.Expr) *logic.Expr { return c.Elements.At(array, k) })
}

// part elaborates what goes into a sequence, a set or a map.
func (r valueReader) part(e *syntax.Expr, sort *logic.Sort) *logic.Expr {
	return r.plain(e, r.ofSort(e, sort))
}

func (r valueReader) plain(e *syntax.Expr, value *logic.Expr) *logic.Expr {
	if value.Has(logic.Modal|logic.ReadsStep) || !value.Sort().OfValues() || value.Sort() == logic.Date || isReference(value.Sort()) {
		fail(e.Span, "no action, modality, norm, `done`, `ok`, date or reference can stand in a sequence, a set, a map or a sum")
	}
	return r.translatable(value, e.Span)
}

// compound elaborates a sequence, a set or a map, or returns nil if e is none.
func (r valueReader) compound(e *syntax.Expr) *logic.Expr {
	if v, instance := memberReader(r).place(e); v != nil && v.Keyed() {
		value := r.plain(e, whole(v, instance))
		if v.Shape == spec.Set && r.system == nil && r.unit != nil {
			v.Finite = translated(hasSize(value))
		}
		return value
	} else if v != nil && v.Value.Sort.Key == nil && !isReference(v.Value.As) {
		return nil
	} else if v == nil && e.Op == syntax.Name && e.Qualifier == "" && len(e.Args) == 0 && r.local(e.Text) == nil && !r.isListing(e) {
		if found := r.entity(values, e.Text); found.symbol == nil && found.define == nil {
			return nil // a machine, a contract or a semantics
		}
	}
	if value := r.value(e, nil); value.Sort().Key != nil {
		return r.plain(e, value)
	} else if c := r.arrayOf(value); c != nil {
		return r.part(e, logic.SeqOf(c.Elements.Value.Sort)) // so that old(a) has the old elements
	}
	return nil
}

// entry elaborates m[k] or k in m.
func (r valueReader) entry(e, of, key *syntax.Expr) *logic.Expr {
	m := r.compound(of)
	switch {
	case m == nil:
		r.value(of, nil) // which has the better message for a misspelt name
		fail(of.Span, "`%s` is not an array, a sequence, a map or a set", of)
	case e.Op == syntax.Index || vals.IsSet(m.Sort()):
	case m.Sort().Kind == logic.Seqs:
		return vals.Contains(m, r.part(key, m.Sort().Element))
	default:
		fail(of.Span, "a set or a sequence must stand after `in`")
	}
	return vals.Select(m, r.part(key, m.Sort().Key))
}

// An operation is what x.name(…) does for some sorts of x.
type operation struct {
	name    string
	applies func(*logic.Sort) bool
	params  []operand
	build   func(x *logic.Expr, args []*logic.Expr) *logic.Expr
}

// An operand says of which sort an argument is, by that of x.
type operand func(*logic.Sort) *logic.Sort

func ownSort(s *logic.Sort) *logic.Sort     { return s }
func keySort(s *logic.Sort) *logic.Sort     { return s.Key }
func elementSort(s *logic.Sort) *logic.Sort { return s.Element }

func isSeq(s *logic.Sort) bool     { return s.Kind == logic.Seqs }
func isIndexed(s *logic.Sort) bool { return s.Key == logic.Int }
func isSeries(s *logic.Sort) bool  { return s.Kind == logic.Maps && isIndexed(s) && s.Element.Numeric() }

// isRelation reports whether a sort is one of sets, or of maps to those.
func isRelation(s *logic.Sort) bool {
	return vals.IsSet(s) || s.Kind == logic.Maps && isRelation(s.Element)
}

func unary(name string, applies func(*logic.Sort) bool, build func(x *logic.Expr) *logic.Expr) operation {
	return operation{name, applies, nil, func(x *logic.Expr, _ []*logic.Expr) *logic.Expr { return build(x) }}
}

func binary(name string, applies func(*logic.Sort) bool, param operand, build func(x, y *logic.Expr) *logic.Expr) operation {
	return operation{name, applies, []operand{param}, func(x *logic.Expr, args []*logic.Expr) *logic.Expr { return build(x, args[0]) }}
}

func ternary(name string, applies func(*logic.Sort) bool, second operand, build func(x, key, z *logic.Expr) *logic.Expr) operation {
	return operation{name, applies, []operand{keySort, second}, func(x *logic.Expr, args []*logic.Expr) *logic.Expr { return build(x, args[0], args[1]) }}
}

var operations = []operation{
	unary("length", isSeq, vals.Length),
	unary("reverse", isSeq, vals.Reverse),
	unary("sum", func(s *logic.Sort) bool { return isSeq(s) && s.Element.Numeric() }, vals.Total),
	binary("count", isSeq, elementSort, vals.Occurrences),
	binary("contains", isSeq, elementSort, vals.Contains),
	binary("append", isSeq, elementSort, vals.Append),
	binary("concat", isSeq, ownSort, vals.Concat),
	binary("permutes", isSeq, ownSort, vals.Permutes),
	ternary("slice", isIndexed, keySort, vals.Slice),
	ternary("with", func(*logic.Sort) bool { return true }, elementSort, vals.Store),

	unary("size", vals.IsSet, vals.Size),
	binary("add", vals.IsSet, keySort, vals.Add),
	binary("remove", vals.IsSet, keySort, vals.Remove),
	binary("union", isRelation, ownSort, vals.Union),
	binary("intersect", isRelation, ownSort, vals.Intersection),
	binary("minus", isRelation, ownSort, vals.Difference),
	binary("subset", isRelation, ownSort, vals.Subset),
	binary("disjoint", isRelation, ownSort, vals.Disjoint),

	ternary("sum", isSeries, keySort, vals.Sum),
	ternary("product", isSeries, keySort, vals.Product),
	ternary("max", isSeries, keySort, vals.Max),
	ternary("min", isSeries, keySort, vals.Min),
	ternary("count", func(s *logic.Sort) bool { return vals.IsSet(s) && isIndexed(s) }, keySort, vals.Count),
}

// operation elaborates x.name(…) for a sequence, a set or a map.
func (r valueReader) operation(e, object *syntax.Expr, x *logic.Expr, args []*syntax.Expr) *logic.Expr {
	known := map[string]bool{}
	for _, op := range operations {
		if !op.applies(x.Sort()) {
			continue
		} else if known[op.name] = true; op.name != e.Text {
			continue
		}
		wantArgs(&syntax.Expr{Text: e.Text, Args: args, Span: e.Span}, len(op.params), usage(object.String()+"."+e.Text, []string{"x", "y"}[:len(op.params)]))
		operands := make([]*logic.Expr, len(args))
		for i, arg := range args {
			operands[i] = r.part(arg, op.params[i](x.Sort()))
		}
		return withinLimits(e, op.build(x, operands))
	}
	names := slices.Sorted(maps.Keys(known))
	fail(e.Span, "`%s` has no `%s`; %s", object, e.Text, Suggest(e.Text, names, "it has "+strings.Join(names, ", ")))
	return nil
}

// isListing reports whether e is seq(…) or set(…), unless the file has its own use for that name.
func (r *resolver) isListing(e *syntax.Expr) bool {
	return e.Op == syntax.Name && e.Qualifier == "" && (e.Text == "seq" || e.Text == "set") && r.local(e.Text) == nil && r.names[key{values, e.Text}] == nil
}

// listing elaborates seq(x, y, …) or set(x, y, …).
func (r valueReader) listing(e *syntax.Expr, expected *logic.Sort) *logic.Expr {
	var sort *logic.Sort
	list := vals.Seq
	if expected != nil && expected.Key != nil {
		sort = expected.Element
	}
	if e.Text == "set" {
		if list = vals.Set; sort != nil {
			sort = expected.Key
		}
	}
	elements := make([]*logic.Expr, len(e.Args))
	for i, arg := range e.Args {
		if elements[i] = r.part(arg, sort); sort == nil {
			sort = elements[i].Sort()
		}
	}
	if sort == nil {
		fail(e.Span, "nothing here says what this %s would hold; compare it with another, or pass it to a function", e.Text)
	}
	return withinLimits(e, list(sort, elements...))
}

// lambda elaborates the body of a binder, whose keys are of a sort, as a map. Its elements are of the other sort, unless that is nil.
func (r valueReader) lambda(e *syntax.Expr, name string, keys, elements *logic.Sort) *logic.Expr {
	body := r.binding(e, name, keys, func() *logic.Expr { return r.part(e.Args[len(e.Args)-1], elements) })
	if elements == nil {
		elements = body.Sort()
	}
	return r.named(name, build(&syntax.Expr{Text: name, Span: e.Span}, logic.Head{Op: logic.OpLambda, Sort: logic.MapOf(keys, elements)}, body))
}

// ranged elaborates sum(x for from <= k < to), and its like.
func (r valueReader) ranged(e *syntax.Expr, expected *logic.Sort) *logic.Expr {
	from, to := r.part(e.Args[1], logic.Int), r.part(e.Args[2], logic.Int)
	var elements *logic.Sort
	name := e.Text
	if name == "count" {
		elements = logic.Bool
	} else if name == "seq" {
		if name = "slice"; expected != nil {
			elements = expected.Element
		}
	}
	f := r.lambda(e, e.Args[0].Text, logic.Int, elements)
	i := slices.IndexFunc(operations, func(op operation) bool { return op.name == name && op.applies(f.Sort()) })
	if i < 0 {
		fail(e.Args[3].Span, "expected a number, but this is %s", describe(f.Sort().Element))
	}
	return operations[i].build(f, []*logic.Expr{from, to})
}

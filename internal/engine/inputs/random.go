package inputs

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

const (
	// A round of tests ends after so many calls, or after so many that the procedure allows.
	mostTries, mostCalls = 300, 60
	// testStatements bounds each call.
	testStatements = 2000
)

// test tries random calls: small ones in round 0, and then longer arrays and extreme numbers.
func (s *search) test(p *spec.Procedure, round int) {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(round), 1)), procedure: p, numerals: numerals(p)}
	lengths := askedLengths(p)
	for tries, calls, unending := 0, 0, 0; tries < mostTries && calls < mostCalls && unending < 3 && s.Run == nil && s.ctx.Err() == nil; tries++ {
		g.size, g.extreme = 1+min(tries/8, 2), round > 0 && tries%2 == 0
		if round > 0 && !g.extreme {
			g.size = 3 + g.IntN(6)
		}
		length := -1
		if round > 0 && lengths != nil && !s.allowsShort[p] && tries%3 == 2 {
			length = lengths[g.IntN(len(lengths))]
		}
		switch err := s.try(p, g.call(length), concrete.Trial{Statements: testStatements + 20*length, Audits: true}, nil); {
		case errors.Is(err, concrete.ErrHolds):
			calls, s.allowsShort[p] = calls+1+length/8, s.allowsShort[p] || length < 0
		case errors.Is(err, concrete.ErrTooLong):
			unending++
		}
	}
}

// longestAsked bounds the arrays that are made as long as a precondition may ask.
const longestAsked = 256

// askedLengths returns, in order, the numbers in a precondition that may be lengths beyond the usual bounds.
func askedLengths(p *spec.Procedure) (lengths []int) {
	for _, c := range p.Requires {
		for e := range logic.Subexprs(c.Formula) {
			if n, ok := e.SmallInt(larger.entries, longestAsked); ok && c.Formula.MentionsFunc(func(s *logic.Symbol) bool {
				return p.Heap != nil && s == p.Heap.Length || spec.VarOf(s) != nil && s == spec.VarOf(s).Size
			}) {
				lengths = append(lengths, n, n+1)
			}
		}
	}
	slices.Sort(lengths)
	return slices.Compact(lengths)
}

// numerals returns the whole numbers that a procedure is written with.
func numerals(p *spec.Procedure) (all []*big.Int) {
	var terms []*logic.Expr
	for _, c := range slices.Concat(p.Requires, p.Ensures) {
		terms = append(terms, c.Formula)
	}
	for s := range spec.Statements(p.Body) {
		if s.Value != nil {
			terms = append(terms, s.Value)
		}
	}
	for e := range logic.Subexprs(terms...) {
		if n := e.Number(); n != nil && n.IsInt() {
			all = append(all, n.Num())
		}
	}
	return all
}

// A generator makes calls. Each has a style of its own, since preconditions often want all of a kind.
type generator struct {
	*rand.Rand
	procedure *spec.Procedure
	numerals  []*big.Int
	size      int
	extreme   bool

	run                      *concrete.Run
	length                   int // of all arrays, or -1
	signed, sorted           bool
	nulls, aliases, defaults bool
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// call returns one whose arrays all have a length, or any if that is -1.
func (g *generator) call(length int) *concrete.Run {
	g.run, g.length = &concrete.Run{Procedure: g.procedure.Name}, length
	if length < 0 && g.oneIn(2) {
		g.length = g.anyLength()
	}
	g.signed, g.sorted, g.nulls, g.aliases, g.defaults = g.oneIn(3), g.oneIn(2), g.oneIn(4), g.oneIn(4), g.oneIn(4)
	addLiterals(g.procedure.Heap, g.run)
	for _, v := range roots(g.procedure) {
		switch {
		case v.Shape == spec.Array:
			length := g.anyLength()
			g.run.Inputs = append(append(g.run.Inputs, concrete.Entry{Name: v.Size.Name, Value: strconv.Itoa(length)}), g.elements(v, v.Type, length, 0)...)
		case v.Keyed() || v.Heap != nil && g.defaults:
		default:
			entries := g.entry(v, v.Type, 0)
			g.run.Inputs = append(g.run.Inputs, entries...)
		}
	}
	return g.run
}

// addLiterals makes the string literals the first objects of a run. The heap may be nil.
func addLiterals(h *spec.Heap, run *concrete.Run) {
	if h == nil {
		return
	}
	for k, v := range h.Literals() {
		class := v.Type.Classes[0]
		o := concrete.Object{Class: class.Name, Length: len(v.Field.Text)}
		for i, c := range v.Field.Text {
			o.Entries = append(o.Entries, concrete.Entry{Name: class.Elements.Name, Args: []string{strconv.Itoa(i)}, Value: strconv.Itoa(int(c))})
		}
		run.Objects, run.Inputs = append(run.Objects, o), append(run.Inputs, concrete.Entry{Name: v.Name, Value: strconv.Itoa(k + 1)})
	}
}

func (g *generator) anyLength() int {
	if g.length >= 0 {
		return g.length
	}
	return max(g.IntN(g.size+1), g.IntN(g.size+1))
}

// entry returns a value for a variable, or none if its first value must do.
func (g *generator) entry(v *spec.Var, t *spec.Type, depth int) []concrete.Entry {
	e := concrete.Entry{Name: v.Value.Name}
	switch sort := v.Value.Sort; {
	case sort.Finite():
		e.Value = concrete.Text(sort.Values()[g.IntN(len(sort.Values()))])
	case !sort.Numeric():
		return nil
	case t != nil && t.Kind == spec.Reference:
		e.Value = strconv.Itoa(g.reference(t, depth))
	default:
		e.Value = g.number(t).String()
	}
	return []concrete.Entry{e}
}

func (g *generator) elements(v *spec.Var, t *spec.Type, length, depth int) (all []concrete.Entry) {
	for range length {
		all = append(all, g.entry(v, t, depth)...)
	}
	if g.sorted && v.Value.Sort == logic.Int {
		slices.SortFunc(all, func(a, b concrete.Entry) int { return whole(a).Cmp(whole(b)) })
	}
	for i := range all {
		all[i].Args = []string{strconv.Itoa(i)}
	}
	return all
}

// whole returns the value of an entry, or nil if it is no whole number.
func whole(e concrete.Entry) *big.Int {
	n, _ := new(big.Int).SetString(e.Value, 10)
	return n
}

func (g *generator) number(t *spec.Type) *big.Int {
	n := big.NewInt(g.Int64N(int64(g.size) + 1))
	if g.signed {
		n.SetInt64(g.Int64N(2*int64(g.size)+1) - int64(g.size))
	}
	least, span := new(big.Int), new(big.Int)
	if t != nil && t.Bits > 0 {
		if span.Lsh(big.NewInt(1), uint(t.Bits)); t.Kind != spec.Character {
			least.Neg(least.Rsh(span, 1))
		}
	}
	switch {
	case !g.extreme || g.oneIn(2):
	case len(g.numerals) > 0 && g.oneIn(2):
		n.Add(g.numerals[g.IntN(len(g.numerals))], big.NewInt(g.Int64N(3)-1))
	case g.oneIn(4):
		n.SetInt64(g.Int64() >> g.IntN(64))
	default:
		n.Add(least, big.NewInt(g.Int64N(3)-2)) // which wraps around to the greatest
	}
	if span.Sign() > 0 {
		n.Add(n.Mod(n.Sub(n, least), span), least)
	}
	return n
}

// reference returns null, an object that has been made, or a new one.
func (g *generator) reference(t *spec.Type, depth int) int {
	var fitting []int
	for i, o := range g.run.Objects {
		if slices.Contains(t.Classes, concrete.ClassOf(g.procedure.Heap, o)) {
			fitting = append(fitting, i+1)
		}
	}
	switch {
	case len(t.Classes) == 0 || g.nulls && g.oneIn(3):
		return 0
	case fitting != nil && g.aliases && g.oneIn(2):
		return fitting[g.IntN(len(fitting))]
	case fitting != nil && depth > 0 && t.Classes[0].Elements == nil && g.IntN(g.size+1) < depth || len(g.run.Objects) > 4*mostObjects:
		return 0 // which ends a list or a tree
	}
	class, at := t.Classes[g.IntN(len(t.Classes))], len(g.run.Objects)
	if slices.Contains(t.Classes, t) && len(t.Classes) > 4 && !g.oneIn(4) { // as for Object
		class = t
	}
	if literals := len(g.procedure.Heap.Literals()); class.IsString() && literals > 0 && g.oneIn(2) {
		g.run.Objects = append(g.run.Objects, g.run.Objects[g.IntN(literals)])
		return at + 1
	}
	o := concrete.Object{Class: class.Name}
	g.run.Objects = append(g.run.Objects, o)
	for _, v := range class.Fields {
		o.Entries = append(o.Entries, g.entry(v, v.Type, depth+1)...)
	}
	if class.Elements != nil {
		o.Length = g.anyLength()
		o.Entries = g.elements(class.Elements, class.Element, o.Length, depth)
	}
	g.run.Objects[at] = o
	return at + 1
}

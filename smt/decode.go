package smt

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/logic"
)

// maxCount bounds how often a step of a model holds one action. No formula of a sane size asks for more.
const maxCount = 1 << 16

// A decoder turns Z3's values into a [Solution].
type decoder struct {
	Solution
	values   valuation
	elements map[element]*logic.Expr
	taken    map[*logic.Expr]bool // the Texts in Elements
	refusal  error
}

// An element is a value of an opaque sort, as Z3 names it.
type element struct {
	sort *logic.Sort
	name string
}

func decode(q *query, states []State, values valuation) (Solution, error) {
	d := &decoder{values: values, elements: map[element]*logic.Expr{}, taken: map[*logic.Expr]bool{}}
	for _, domain := range q.domains {
		for _, text := range domain.texts {
			d.name(element{domain.sort, values[domain.names[text]].String()}, text)
		}
	}
	d.States = make([]StateValues, len(states))
	frames := map[frame][]logic.Assignment{}
	variables := map[frame][]logic.Assignment{}
	for _, f := range q.functions {
		seen := map[*logic.Expr]bool{}
		for _, key := range f.keys {
			target, given := d.target(f, key), d.value(f.at(key), f.sort)
			if d.refusal != nil {
				return Solution{}, d.refusal
			}
			if seen[target] {
				continue
			}
			seen[target] = true
			switch assignment := (logic.Assignment{Target: target, Value: given}); f.role {
			case value:
				variables[f.frame] = append(variables[f.frame], assignment)
			case okay:
				frames[f.frame] = append(frames[f.frame], assignment)
			case mark:
				if op, marked := map[string]logic.Op{markO: logic.OpMarkO, markF: logic.OpMarkF}[given.Head().Text]; marked {
					frames[f.frame] = append(frames[f.frame], logic.Assignment{Target: logic.New(op, target), Value: logic.True})
				}
			case otherAction:
				d.States[f.frame].Other = given == logic.True
			case count:
				n, ok := given.SmallInt(0, maxCount)
				if !ok {
					return Solution{}, undecided(GaveUp, "Z3's model holds an action more than %d times in one step", maxCount)
				}
				d.States[f.frame].Done = append(d.States[f.frame].Done, slices.Repeat([]*logic.Expr{target}, n)...)
			}
		}
	}
	for _, domain := range q.domains {
		for _, e := range domain.elements {
			d.value(e, domain.sort)
		}
		if domain.first != "" {
			first := d.value(domain.first, domain.sort)
			i := slices.Index(d.Elements, first)
			d.Elements[0], d.Elements[i] = d.Elements[i], d.Elements[0]
		}
	}
	d.Constants = slices.DeleteFunc(variables[rigid], func(a logic.Assignment) bool {
		return slices.Contains(q.hidden, a.Target.Symbol())
	})
	for i, state := range states {
		d.States[i].Values = slices.Concat(variables[frame(i)], frames[frame(i)])
		d.States[i].Before = variables[state.pasts(i)[0]]
	}
	return d.Solution, nil
}

// target returns the symbol of f, applied to the values of a key.
func (d *decoder) target(f *function, key []string) *logic.Expr {
	args := make([]*logic.Expr, len(key))
	for i, term := range key {
		args[i] = d.value(term, f.params[i])
	}
	if f.symbol == nil || d.refusal != nil {
		return logic.Ok
	}
	return logic.Ref(f.symbol, args...)
}

func (d *decoder) value(term string, sort *logic.Sort) *logic.Expr {
	r := d.values[term]
	switch {
	case sort == logic.Bool && r.atom == "true":
		return logic.True
	case sort == logic.Bool && r.atom == "false":
		return logic.False
	case sort.Numeric():
		if n := r.number(); n != nil && (n.IsInt() || sort == logic.Real) {
			return logic.Number(n)
		}
	case enumerated(sort):
		for i, m := range sort.Members {
			if r.atom == member(sort, i) {
				return logic.Ref(m)
			}
		}
	case sort.Kind == logic.Opaque:
		return d.element(element{sort, r.String()})
	}
	d.refusal = undecided(GaveUp, "Z3's model holds a value that cannot be written exactly, such as an irrational number: %.80q", r)
	return logic.Number(new(big.Rat))
}

// element returns the Text for a value. One that no formula quotes is named after its sort: "invoice1".
func (d *decoder) element(e element) *logic.Expr {
	for n := 1; d.elements[e] == nil; n++ {
		if text := logic.Text(e.sort, strings.ToLower(e.sort.Name)+strconv.Itoa(n)); !d.taken[text] {
			d.name(e, text)
		}
	}
	return d.elements[e]
}

func (d *decoder) name(e element, text *logic.Expr) {
	d.elements[e] = text
	d.taken[text] = true
	d.Elements = append(d.Elements, text)
}

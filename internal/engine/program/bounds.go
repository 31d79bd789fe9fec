package program

import (
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// Where branches meet, a number becomes an `if`, and Z3 tries every path through a chain of those.
// So each gets a lemma, which follows from those of its branches: it lies within bounds of a sum of other terms.

// A bounded says that a number is the sum of some terms, each times its factor, and of something from least to most.
type bounded struct {
	factors     map[*logic.Expr]*big.Rat
	least, most *big.Rat // nil for no bound
	from        formulas // the `if`s whose lemmas give this

	lemma *logic.Expr // of an `if`; nil if it has none
	step  int         // ⊢ lemma; 0 until it is proved
}

// Z3 needs no help with fewer `if`s than this, each of fewer parts when it is written out.
const fewestMerges, fewestParts = 8, 1000

// byBounds proves a goal from the lemmas about its outermost `if`s, if it has many, with those left opaque.
func (p *prover) byBounds(given formulas, goal *logic.Expr, work smt.Work) (step int, proved bool) {
	var outermost formulas
	deep := false
	logic.Rewrite(logic.And(logic.And(given...), logic.Not(goal)), func(e *logic.Expr, visit func(*logic.Expr) *logic.Expr) *logic.Expr {
		if e.Op() != logic.OpIte || !e.Sort().Numeric() || !e.Closed() || p.bound(e).lemma == nil {
			return e.Map(visit)
		}
		size, _ := e.Extent()
		outermost, deep = append(outermost, e), deep || size > fewestParts
		return e
	})
	if !deep && len(outermost) < fewestMerges {
		return 0, false
	}
	return p.fromLemmas(outermost, given, goal, work)
}

// fromLemmas proves a goal from what their lemmas say of some `if`s, and from nothing else about them.
func (p *prover) fromLemmas(merges, given formulas, goal *logic.Expr, work smt.Work) (step int, proved bool) {
	names, terms, known := map[*logic.Expr]*logic.Expr{}, logic.Substitution{}, given
	for i, e := range merges {
		name := p.parameter(i, e.Sort())
		names[e], terms[name], known = logic.Ref(name), e, with(known, p.bounds[e].lemma)
	}
	var general formulas
	for _, formula := range with(known, goal) {
		general = append(general, logic.Rewrite(formula, func(e *logic.Expr, rename func(*logic.Expr) *logic.Expr) *logic.Expr {
			if names[e] != nil {
				return names[e]
			}
			return e.Map(rename)
		}))
	}
	step, open := p.ask(general[:len(known)], general[len(known)], work)
	if open != nil {
		return 0, false
	}
	var premises []int
	for _, e := range merges {
		b := p.bounds[e]
		if b.step == 0 {
			if b.step, proved = p.fromLemmas(b.from, nil, b.lemma, work); !proved {
				return 0, false
			}
		}
		premises = append(premises, b.step)
	}
	step = p.By(sequent.Instance, known, formulas{goal}, step)
	p.Proof[step].Instances = []logic.Substitution{terms}
	return p.cut(given, goal, append(premises, step)...), true
}

// A parameter stands for one of the `if`s of a question. Questions share them, so that Z3 is not asked twice about one shape.
type parameter struct {
	position int
	sort     *logic.Sort
}

func (p *prover) parameter(position int, sort *logic.Sort) *logic.Symbol {
	key := parameter{position, sort}
	if p.parameters[key] == nil {
		p.parameters[key] = &logic.Symbol{Name: "merged" + strconv.Itoa(position), Kind: logic.Parameter, Sort: sort}
	}
	return p.parameters[key]
}

var minusOne = big.NewRat(-1, 1)

// bound returns what is known of a closed number.
func (p *prover) bound(e *logic.Expr) *bounded {
	if p.bounds[e] != nil {
		return p.bounds[e]
	}
	b := &bounded{factors: map[*logic.Expr]*big.Rat{e: big.NewRat(1, 1)}, least: new(big.Rat), most: new(big.Rat)}
	switch op := e.Op(); {
	case op == logic.OpNumber:
		b = &bounded{least: e.Number(), most: e.Number()}
	case op == logic.OpAdd:
		b = p.operand(e.Arg(0)).plus(p.operand(e.Arg(1)))
	case op == logic.OpSub:
		b = p.operand(e.Arg(0)).plus(p.operand(e.Arg(1)).times(minusOne))
	case op == logic.OpNegate:
		b = p.operand(e.Arg(0)).times(minusOne)
	case op == logic.OpMul && e.Arg(0).Op() == logic.OpNumber:
		b = p.operand(e.Arg(1)).times(e.Arg(0).Number())
	case op == logic.OpMul && e.Arg(1).Op() == logic.OpNumber:
		b = p.operand(e.Arg(0)).times(e.Arg(1).Number())
	case op == logic.OpIte:
		longer, shorter, condition := p.operand(e.Arg(1)), p.operand(e.Arg(2)), e.Arg(0)
		if len(longer.factors) < len(shorter.factors) {
			longer, shorter, condition = shorter, longer, logic.Not(condition)
		}
		if hull := p.nearer(longer, shorter, condition).hull(shorter); hull != nil {
			b, hull.lemma = hull, hull.of(e)
		}
	}
	p.bounds[e] = b
	return b
}

// operand is bound for a part of a larger term, which relies on the lemma of an `if`.
func (p *prover) operand(e *logic.Expr) *bounded {
	b := *p.bound(e)
	if b.lemma != nil {
		b.from, b.lemma = formulas{e}, nil
	}
	return &b
}

// nearer uses a comparison that holds in a branch to give it the terms of the other branch, if it can.
func (p *prover) nearer(branch, other *bounded, condition *logic.Expr) *bounded {
	if condition.Op() == logic.OpAnd {
		return p.nearer(p.nearer(branch, other, condition.Arg(0)), other, condition.Arg(1))
	}
	var small, large *logic.Expr
	switch denied := logic.Not(condition); {
	case condition.Op() == logic.OpLess:
		small, large = condition.Arg(0), condition.Arg(1)
	case denied.Op() == logic.OpLess:
		small, large = denied.Arg(1), denied.Arg(0)
	default:
		return branch
	}
	// small - large + x = 0, for some x that is at least 0.
	zero := p.operand(small).plus(p.operand(large).times(minusOne)).plus(&bounded{least: new(big.Rat)})
	for term, excess := range branch.plus(other.times(minusOne)).factors {
		if factor := zero.factors[term]; factor != nil {
			if moved := branch.plus(zero.times(new(big.Rat).Neg(new(big.Rat).Quo(excess, factor)))); moved.alike(other) {
				return moved
			}
		}
	}
	return branch
}

func (b *bounded) alike(other *bounded) bool {
	return maps.EqualFunc(b.factors, other.factors, func(x, y *big.Rat) bool { return x.Cmp(y) == 0 })
}

// combine applies an operation to two bounds, unless one is missing.
func combine(operation func(z, x, y *big.Rat) *big.Rat, x, y *big.Rat) *big.Rat {
	if x == nil || y == nil {
		return nil
	}
	return operation(new(big.Rat), x, y)
}

func union(a, b formulas) formulas {
	return with(a, slices.DeleteFunc(slices.Clone(b), func(e *logic.Expr) bool { return slices.Contains(a, e) })...)
}

func (b *bounded) plus(other *bounded) *bounded {
	sum := &bounded{
		factors: map[*logic.Expr]*big.Rat{}, from: union(b.from, other.from),
		least: combine((*big.Rat).Add, b.least, other.least), most: combine((*big.Rat).Add, b.most, other.most),
	}
	maps.Copy(sum.factors, b.factors)
	for term, factor := range other.factors {
		if sum.factors[term] != nil {
			factor = new(big.Rat).Add(factor, sum.factors[term])
		}
		if sum.factors[term] = factor; factor.Sign() == 0 {
			delete(sum.factors, term)
		}
	}
	return sum
}

func (b *bounded) times(factor *big.Rat) *bounded {
	product := &bounded{
		factors: map[*logic.Expr]*big.Rat{}, from: b.from,
		least: combine((*big.Rat).Mul, b.least, factor), most: combine((*big.Rat).Mul, b.most, factor),
	}
	for term, own := range b.factors {
		product.factors[term] = new(big.Rat).Mul(own, factor)
	}
	if factor.Sign() < 0 {
		product.least, product.most = product.most, product.least
	}
	return product
}

// hull returns bounds that hold of both, or nil.
func (b *bounded) hull(other *bounded) *bounded {
	extreme := func(sign int) func(_, x, y *big.Rat) *big.Rat {
		return func(_, x, y *big.Rat) *big.Rat {
			if x.Cmp(y) == sign {
				return x
			}
			return y
		}
	}
	hull := &bounded{factors: b.factors, from: union(b.from, other.from), least: combine(extreme(-1), b.least, other.least), most: combine(extreme(1), b.most, other.most)}
	if !b.alike(other) || hull.least == nil && hull.most == nil {
		return nil
	}
	return hull
}

// of says that a term is within the bounds.
func (b *bounded) of(e *logic.Expr) *logic.Expr {
	rest, within := e, logic.True
	for part := range logic.Subexprs(e) { // in an order that is the same on every run
		if factor := b.factors[part]; factor != nil {
			rest = logic.New(logic.OpSub, rest, logic.New(logic.OpMul, logic.Number(factor), part))
		}
	}
	if b.least != nil {
		within = logic.Not(logic.New(logic.OpLess, rest, logic.Number(b.least)))
	}
	if b.most != nil {
		within = logic.And(within, logic.Not(logic.New(logic.OpLess, logic.Number(b.most), rest)))
	}
	return within
}

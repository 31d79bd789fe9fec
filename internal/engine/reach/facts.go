package reach

import (
	"math"
	"slices"

	"github.com/clprove/clprove/logic"
)

// forever is the level of a fact that holds after any number of steps.
const forever = math.MaxInt - 1

// A fact is a formula that a solver takes up only when it might be false.
type fact struct {
	formula *logic.Expr
	breach  *pattern        // of its negation
	guarded bool            // it holds unless some relation or action does
	defines bool            // it only gives a variable its value
	level   int             // it holds in the runs of at most so many steps
	paces   []*logic.Symbol // the relations, if it only says which transitions are free while they hold
	cube    cube            // what it denies, if it is a lemma
}

// An index finds the facts on which some atoms bear.
type index struct {
	all      []*fact
	byTruth  map[key][]*fact // the guarded ones, by atoms of which one must be true for them to fail
	byUse    map[key][]*fact // the others, by what they read
	ofSteps  bool            // its facts are read in a state that has a predecessor
	constant []*fact         // those that read nothing
}

// state adds each conjunct of the formulas to an index.
func (a *analysis) state(to *index, formulas ...*logic.Expr) {
	for _, formula := range formulas {
		for _, conjunct := range logic.Operands(logic.OpAnd, formula) {
			if conjunct != logic.True {
				a.file(to, &fact{formula: conjunct, level: forever})
			}
		}
	}
}

// define adds facts that bear only on questions about the variables to which they give values.
func (a *analysis) define(to *index, formula *logic.Expr, variables ...*logic.Symbol) {
	for _, conjunct := range logic.Operands(logic.OpAnd, formula) {
		f := &fact{formula: conjunct, breach: a.pattern(logic.Not(conjunct)), defines: true, level: forever}
		to.all = append(to.all, f)
		for _, variable := range variables {
			enter(&to.byUse, key{symbol: variable}, f)
		}
	}
}

func (a *analysis) file(to *index, f *fact) {
	to.all, f.breach = append(to.all, f), a.pattern(logic.Not(f.formula))
	var keys []key
	if keys, f.guarded = to.guards(f.breach, map[*pattern][]key{}); f.guarded {
		for i := 0; i < len(keys); i++ {
			enter(&to.byTruth, keys[i], f)
			if d := a.definitions[keys[i].symbol]; d != nil && !keys[i].old && to.ofSteps { // it is true when its value is
				more, guarded := to.guards(a.pattern(d.Then), map[*pattern][]key{})
				if keys = append(slices.Clip(keys), more...); !guarded {
					to.constant = with(to.constant, f)
				}
			}
		}
		const manyKeys = 32
		if len(keys) > manyKeys { // to take it up costs less than to match it
			f.breach = nil
		}
		return
	}
	if keys = reads(f.formula); keys == nil {
		to.constant = append(to.constant, f)
	}
	for _, k := range keys {
		enter(&to.byUse, k, f)
	}
}

func enter(table *map[key][]*fact, k key, f *fact) {
	if *table == nil {
		*table = map[key][]*fact{}
	}
	if facts := (*table)[k]; len(facts) == 0 || facts[len(facts)-1] != f {
		(*table)[k] = append(facts, f)
	}
}

// guards returns atoms of which every match needs one. Of a join it takes the part that has the fewest facts so far.
func (x *index) guards(p *pattern, memo map[*pattern][]key) (keys []key, ok bool) {
	switch {
	case p == nil || p.form == equation:
		return nil, false
	case p.form == atomic:
		return []key{p.key}, true
	}
	if keys, known := memo[p]; known {
		return keys, keys != nil
	}
	if p.form == union {
		keys = []key{}
	}
	least := math.MaxInt
	for _, part := range p.parts {
		some, ok := x.guards(part, memo)
		load := 0
		for _, k := range some {
			load += 1 + len(x.byTruth[k])
		}
		switch {
		case p.form == union && (!ok || keys == nil):
			keys = nil
		case p.form == union && len(some) > 1:
			for _, k := range some {
				keys = with(keys, k)
			}
		case p.form == union:
			keys = append(keys, some...)
		case ok && load < least:
			keys, least = some, load
		}
	}
	memo[p] = keys
	return keys, keys != nil
}

// reads lists the variables, constants and actions in a formula.
func reads(formula *logic.Expr) (keys []key) {
	for e := range logic.Subexprs(formula) {
		if e == logic.Ok {
			keys = append(keys, key{symbol: okSymbol})
		} else if e.Op() == logic.OpExactly {
			keys = append(keys, key{symbol: exactSymbol})
		} else if unknown(e.Symbol()) {
			keys = append(keys, key{e.Symbol(), e.Op() == logic.OpOld})
		}
	}
	return keys
}

// unknown reports whether it is for a model to give the symbol its values.
func unknown(s *logic.Symbol) bool { return s != nil && s.Kind != logic.Member && s.Calendar == nil }

// Ok, and the atoms that give a whole step, are filed under symbols of their own.
var (
	okSymbol    = &logic.Symbol{Name: "ok", Kind: logic.Variable, Sort: logic.Bool}
	exactSymbol = &logic.Symbol{Name: "exactly", Kind: logic.ActionName, Sort: logic.Action}
)

// conjuncts returns an index of a conjunction that is worth one, and else nil. With it, a
// formula about all norms, such as "none is violated", costs only as much as those in force.
func (e *Engine) conjuncts(and *logic.Expr) *index {
	const leastSize, leastGuarded = 100, 32
	if size, _ := and.Extent(); size < leastSize {
		return nil
	}
	if first, rest := and.Arg(0), and.Arg(1); first.Op() != logic.OpAnd && rest.Op() == logic.OpAnd && !and.Has(logic.Quantifies) {
		return nil // a list whose tails others share, as in a chain of overrides; an index for each would undo that
	}
	x, known := e.wide[and]
	if !known {
		parts := logic.Operands(logic.OpAnd, and)
		guarded := slices.DeleteFunc(slices.Clone(parts), func(part *logic.Expr) bool {
			return part.Negated(logic.OpRef) != nil && part.Arg(0).Symbol().Kind == logic.Variable || e.pattern(logic.Not(part)) == nil
		})
		if len(guarded) >= leastGuarded {
			x = new(index)
			e.state(x, parts...)
			x.byUse, x.constant = nil, slices.DeleteFunc(slices.Clone(x.all), func(f *fact) bool { return f.guarded })
		}
		e.wide[and] = x
	}
	return x
}

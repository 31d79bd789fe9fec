package prooffile

import (
	"slices"
	"strconv"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// defines reports whether the line is the next of a table that has count lines so far.
func (d *decoder) defines(table string, count int) bool {
	n, ok := d.number(table)
	d.defining = ""
	if ok {
		d.defining = table
		if n != count+1 {
			d.failf("expected %s%d here, not %s%d", table, count+1, table, n)
		}
	}
	return ok
}

// known passes on what a name stands for, if it stands for anything.
func known[T any](d *decoder, what string, lookup func(string) *T) *T {
	name := d.word()
	found := lookup(name)
	if found == nil {
		d.failf("there is no %s named %.80q", what, name)
	}
	return found
}

func (d *decoder) sort() *logic.Sort {
	if d.accept(logic.Action.Name) {
		return logic.Action
	}
	for _, sort := range []*logic.Sort{logic.StatementSort, logic.UpdateSort} {
		if d.accept(statementsWord(sort)) {
			return sort
		}
	}
	switch {
	case d.accept(mapWord):
		return logic.MapOf(d.part(), d.part())
	case d.accept(seqWord):
		return logic.SeqOf(d.part())
	}
	return known(d, "sort", d.names.scope.LookupSort)
}

// part reads a sort that is a part of another.
func (d *decoder) part() *logic.Sort {
	if d.sorts++; d.sorts > maxSortDepth {
		d.failf("a sort nests deeper than the limit of %d", maxSortDepth)
	}
	sort := d.sort()
	if d.sorts--; !sort.OfValues() {
		d.failf("a map or a sequence cannot hold an action or a statement")
	}
	return sort
}

const maxSortDepth = 64

func (d *decoder) claim() *spec.Claim {
	return known(d, "theorem", func(name string) *spec.Claim { return d.names.claims[name] })
}

func (d *decoder) defineSymbol() *logic.Symbol {
	scope := d.names.scope
	switch {
	case d.accept("action"):
		return known(d, "action", func(name string) *logic.Symbol { return d.names.declared(name, logic.Action) })
	case d.accept("value"):
		return known(d, "constant, variable or fact", scope.LookupValue)
	case d.accept("calendar"):
		return known(d, "function of the calendar", func(name string) *logic.Symbol {
			return append(namesakes(d.names.calendar.Symbols(), name), nil)[0]
		})
	case d.accept("builtin"):
		return known(d, "built-in function", func(name string) *logic.Symbol { return values.Builtin(name).Symbol(d.part()) })
	case d.accept("unspecified"):
		return values.Unspecified(d.part()).Symbol()
	case d.accept("outcome"):
		return known(d, "outcome of a clause", scope.LookupOutcome)
	case d.accept("semantics"):
		return known(d, "semantics", scope.LookupSemantics).Symbol
	case d.accept("operator"):
		return known(d, "operator", known(d, "semantics", scope.LookupSemantics).Operator)
	case d.accept("parameter"):
		params := d.claim().Params
		return known(d, "parameter", func(name string) *logic.Symbol {
			if i := slices.IndexFunc(params, func(p *logic.Symbol) bool { return p.Name == name }); i >= 0 {
				return params[i]
			}
			return nil
		})
	case d.accept("own"):
		return known(d, "variable or state of the claim", func(name string) *logic.Symbol {
			if found := namesakes(d.own, name); len(found) > 0 {
				if n, ok := d.number(""); ok && 1 <= n && n <= len(found) {
					return found[n-1]
				}
			}
			return nil
		})
	case !d.accept("new"):
		d.expected("a kind of symbol")
	}
	return d.newSymbol()
}

// oneOf reads one of the words, and returns its position.
func (d *decoder) oneOf(what string, words []string) int {
	i := slices.IndexFunc(words, func(word string) bool { return word != "" && d.accept(word) })
	if i < 0 {
		d.expected(what)
	}
	return i
}

// newSymbol makes a symbol that no law and no claim mentions.
func (d *decoder) newSymbol() *logic.Symbol {
	s := &logic.Symbol{Kind: logic.SymbolKind(d.oneOf("a kind of symbol", kindWords[:])), Name: d.word(), Sort: d.sort()}
	if s.Kind == logic.Parameter {
		if s.Sort == logic.Action {
			s.Range = logic.Range(d.oneOf("a range of actions", rangeWords[:]))
		}
		return s // its name orders the parts of a step, so it is kept
	}
	if (s.Kind == logic.ActionName) != (s.Sort == logic.Action) {
		d.failf("a %s cannot be of sort %s", kindWords[s.Kind], s.Sort.Name)
	}
	for d.rest != "" && s.Kind != logic.Witness {
		s.Params = append(s.Params, logic.Param{Name: "x", Sort: d.sort()})
		if s.Params[len(s.Params)-1].Sort == logic.Action {
			d.failf("an argument cannot be an action")
		}
	}
	for stem, n := s.Name, len(d.taken)+1; d.taken[s.Name] || d.names.declared(s.Name, s.Sort) != nil; n++ {
		s.Name = stem + strconv.Itoa(n)
	}
	d.taken[s.Name] = true
	return s
}

func (d *decoder) defineExpr() *logic.Expr {
	name := d.word()
	op, ok := logic.OpNamed(name)
	if !ok {
		d.failf("there is no operator named %.20q", name)
	}
	head, fields := logic.Head{Op: op}, fieldsOf(op)
	if fields.symbol {
		head.Symbol = d.symbol()
		if head.Symbol == nil {
			d.expected("a symbol")
		}
	}
	if fields.index {
		if head.Index, ok = d.number(""); !ok {
			d.expected("a number")
		}
	}
	if fields.sort {
		head.Sort = d.sort()
	}
	if fields.text {
		head.Text = d.word()
		if op == logic.OpNumber && len(head.Text) > 10*elaborate.MaxDigits {
			d.failf("the number is too long")
		}
	}
	d.operands = d.appendExprs(d.operands[:0])
	e := d.make(head, d.operands)
	if (op == logic.OpAnd || op == logic.OpNext) && e.Closed() && !d.refused {
		// The kernel will ask for this. From the bottom up, it needs no deep stack.
		_, err := logic.Translate(e)
		d.refused = err != nil
	}
	return e
}

func (d *decoder) make(head logic.Head, operands []*logic.Expr) *logic.Expr {
	e, err := logic.Make(head, operands...)
	if err != nil {
		d.failf("%w", err)
	}
	if _, depth := e.Extent(); depth > maxDepth {
		d.failf("it nests deeper than the limit of %d", maxDepth)
	}
	return e
}

func (d *decoder) defineRanks() *sequent.Ranks {
	var ranks sequent.Ranks
	for level, ok := d.level(); ok; level, ok = d.level() {
		ranks = append(ranks, sequent.Rank{Level: level.Level, Below: level.Lowered, Fixpoint: d.value()})
	}
	return &ranks
}

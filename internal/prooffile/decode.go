package prooffile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/logic/elaborate"
	"github.com/clprove/clprove/model"
	"github.com/clprove/clprove/sequent"
)

// maxDepth bounds the nesting of a saved expression, and so the stack of all
// that walks it. Translation makes a few levels of each that a file may have.
const maxDepth = 10 * elaborate.MaxDepth

// Decode reads an entry. Every expression is built anew, and so is well sorted.
func (e *Entry) Decode(names *Names) (evidence *Evidence, err error) {
	d := &decoder{scanner: newScanner(e), names: names, taken: map[string]bool{}, evidence: &Evidence{}}
	defer d.catch(&err, d.where)
	d.evidence.Notes, d.own = d.notes(), own(names.claims[e.Name])
	for ; d.defines("s", len(d.symbols)) || d.defines("e", len(d.exprs)) || d.defines("r", len(d.ranks)); d.nextLine() {
		switch d.defining {
		case "s":
			d.symbols = append(d.symbols, d.defineSymbol())
		case "e":
			d.exprs = append(d.exprs, d.defineExpr())
		default:
			d.ranks = append(d.ranks, d.defineRanks())
		}
	}
	if d.accept("model") {
		d.model()
	} else if d.accept("run") {
		d.evidence.Run = d.word()
		d.nextLine()
		if !d.accept("end") {
			d.expected("`end`")
		}
	} else {
		d.proof()
	}
	if d.unread != "" {
		d.failf("more text follows the `end` of the entry")
	}
	return d.evidence, nil
}

// PlaceOfStep returns the file and the line of a step, counted from 0, of a proof that was read from the entry.
func (e *Entry) PlaceOfStep(proof sequent.Proof, position int) string {
	return e.placeOf(e.line + strings.Count(e.text, "\n") - len(proof) + position)
}

type decoder struct {
	scanner
	names    *Names
	own      []*logic.Symbol
	evidence *Evidence
	symbols  []*logic.Symbol
	exprs    []*logic.Expr
	ranks    []*sequent.Ranks
	defining string          // "s", "e" or "r", while a line of the tables is read
	taken    map[string]bool // the names of the entry's own symbols

	operands []*logic.Expr
	formulas arena[sequent.Formula]
	numbers  arena[int]
}

// An arena hands out short slices of long ones, which spares the allocator.
type arena[T any] struct {
	open  []T
	chunk int
}

func (a *arena[T]) add(item T) {
	const smallest, largest = 32, 8192
	if len(a.open) == cap(a.open) {
		a.chunk = min(max(2*a.chunk, smallest), largest)
		a.open = slices.Grow(a.open, a.chunk)
	}
	a.open = append(a.open, item)
}

// take returns what has been added since the last take.
func (a *arena[T]) take() []T {
	items := slices.Clip(a.open)
	a.open = a.open[len(a.open):]
	return items
}

// where names the step at which reading stopped. For a line of the tables, it
// is the first step that needs the line, since they are numbered in that order.
func (d *decoder) where() string {
	switch {
	case d.evidence.Model != nil:
		return fmt.Sprintf("state %d of the model", len(d.evidence.Model.States))
	case d.defining == "":
		return fmt.Sprintf("step %d", len(d.evidence.Proof)+1)
	}
	for line := range strings.Lines(d.unread) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "model" {
			return "the model"
		}
		if _, err := strconv.Atoi(words[0]); err == nil && slices.ContainsFunc(words, d.isUndefined) {
			return "a formula of step " + words[0]
		}
	}
	return "before step 1"
}

func (d *decoder) isUndefined(word string) bool {
	digits, ok := strings.CutPrefix(strings.TrimPrefix(word, "*"), "e")
	n, err := strconv.Atoi(digits)
	return ok && err == nil && n > len(d.exprs)
}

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
	return known(d, "sort", d.names.scope.LookupSort)
}

func (d *decoder) claim() *logic.Claim {
	return known(d, "theorem", func(name string) *logic.Claim { return d.names.claims[name] })
}

func (d *decoder) defineSymbol() *logic.Symbol {
	scope := d.names.scope
	switch {
	case d.accept("action"):
		return known(d, "action", scope.LookupAction)
	case d.accept("value"):
		return known(d, "constant, variable or fact", scope.LookupValue)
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
	e, err := logic.Make(head, d.operands...)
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

// level reads the level of a rank, with its sign, if that comes next.
func (d *decoder) level() (source sequent.Source, ok bool) {
	source.Lowered = strings.HasPrefix(d.rest, below(true))
	source.Level, ok = d.number(below(source.Lowered))
	return source, ok
}

// lookup reads a reference to a table, or returns nil if none comes next.
func lookup[T any](d *decoder, prefix string, table []*T) *T {
	n, ok := d.number(prefix)
	if !ok {
		return nil
	}
	if n < 1 || n > len(table) {
		d.failf("%s%d is not defined above", prefix, n)
	}
	return table[n-1]
}

func (d *decoder) symbol() *logic.Symbol { return lookup(d, "s", d.symbols) }
func (d *decoder) expr() *logic.Expr     { return lookup(d, "e", d.exprs) }

func (d *decoder) value() *logic.Expr {
	e := d.expr()
	if e == nil {
		d.expected("an expression")
	}
	return e
}

func (d *decoder) appendExprs(list []*logic.Expr) []*logic.Expr {
	for e := d.expr(); e != nil; e = d.expr() {
		list = append(list, e)
	}
	return list
}

// positions reads numbers that count from first.
func (d *decoder) positions(first int) []int {
	for n, ok := d.number(""); ok; n, ok = d.number("") {
		d.numbers.add(n - first)
	}
	return d.numbers.take()
}

func (d *decoder) side() []sequent.Formula {
	for {
		if e := d.expr(); e != nil {
			d.formulas.add(sequent.Formula{Expr: e, Ranks: lookup(d, "r", d.ranks)})
		} else if e := lookup(d, "*e", d.exprs); e != nil {
			d.formulas.add(sequent.Formula{Expr: e, Focused: true})
		} else {
			return d.formulas.take()
		}
	}
}

func (d *decoder) substitution() logic.Substitution {
	σ := logic.Substitution{}
	for s := d.symbol(); s != nil; s = d.symbol() {
		σ[s] = d.value()
	}
	return σ
}

func (d *decoder) proof() {
	d.evidence.Proof = make(sequent.Proof, 0, strings.Count(d.unread, "|-")+1)
	for !d.accept("end") {
		position := len(d.evidence.Proof)
		if n, ok := d.number(""); !ok || n != position+1 {
			d.failf("the line does not start with the number of this step")
		}
		step := d.step(position)
		d.nextLine()
		d.evidence.Proof = append(d.evidence.Proof, step)
	}
}

func (d *decoder) step(position int) (step sequent.Step) {
	name, ok := d.word(), false
	if step.Rule, ok = sequent.RuleNamed(name); !ok {
		d.failf("there is no rule named %.20q", name)
	}
	step.Left = d.side()
	if !d.accept("|-") {
		d.expected("a formula or |-")
	}
	step.Right = d.side()
	if d.accept("from") {
		step.Premises = d.positions(1)
	}
	if d.accept("with") {
		step.Args = d.appendExprs(nil)
	}
	if d.accept("at") {
		for source, ok := d.level(); ok; source, ok = d.level() {
			step.Sources = append(step.Sources, source)
		}
	}
	for d.accept("where") {
		step.Instances = append(step.Instances, d.substitution())
	}
	if d.accept("cites") {
		if d.evidence.Cites == nil {
			d.evidence.Cites = map[int]*logic.Claim{}
		}
		d.evidence.Cites[position] = d.claim()
	}
	return step
}

func (d *decoder) valuation(keyword string) (values model.Valuation) {
	if d.accept(keyword) {
		for target := d.expr(); target != nil; target = d.expr() {
			values = append(values, logic.Assignment{Target: target, Value: d.value()})
		}
	}
	return values
}

func (d *decoder) model() {
	m := &model.Structure{}
	d.evidence.Model = m
	if d.accept("where") {
		d.evidence.Instance = d.substitution()
	}
	if d.accept("domain") {
		m.Domain = d.appendExprs(nil)
	}
	m.Constants, m.Before = d.valuation("constants"), d.valuation("before")
	for d.nextLine(); !d.accept("end"); {
		if n, ok := d.number("state "); !ok || n != len(m.States) {
			d.failf("the line does not start with the number of this state")
		}
		var state model.State
		if d.accept("done") {
			state.Done = d.appendExprs(nil)
		}
		state.Other = d.accept("other")
		state.Values = d.valuation("values")
		if d.accept("next") {
			state.Next = d.positions(0)
		}
		d.nextLine()
		m.States = append(m.States, state)
	}
}

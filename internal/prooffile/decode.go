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

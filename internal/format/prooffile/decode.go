package prooffile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// maxDepth bounds the nesting of a saved expression, and so the stack of all
// that walks it. Translation makes a few levels of each that a file may have.
const maxDepth = 10 * elaborate.MaxDepth

// Decode reads an entry. Every expression is built anew, and so is well sorted.
func (e *Entry) Decode(names *Names) (evidence *Evidence, err error) {
	d := &decoder{scanner: newScanner(e), names: names, taken: map[string]bool{}, evidence: &Evidence{}}
	defer d.place(&err, d.where)
	defer bailout.Catch(&err)
	d.evidence.Notes, d.own = d.notes(), names.own(e.Name)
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
func (e *Entry) PlaceOfStep(position int) string {
	first := strings.Count(e.text[:strings.Index(e.text, "\n1 ")+1], "\n")
	return e.placeOf(e.line + min(first+position, strings.Count(e.text, "\n")-1))
}

type decoder struct {
	sorts int // how many sorts enclose the one being read
	scanner
	names    *Names
	own      []*logic.Symbol
	evidence *Evidence
	symbols  []*logic.Symbol
	exprs    []*logic.Expr
	ranks    []*sequent.Ranks
	defining string          // "s", "e" or "r", while a line of the tables is read
	taken    map[string]bool // the names of the entry's own symbols
	refused  bool            // some expression has no translation

	operands    []*logic.Expr
	literalOf   [][2]sequent.Literal // of e3 and !e3, at 3, once a step has held them
	literals    arena[sequent.Literal]
	assignments arena[logic.Assignment]
	numbers     arena[int]
}

// where names the step at which reading stopped. For a line of the tables, it
// is the first step that needs the line, since they are numbered in that order.
func (d *decoder) where() string {
	switch {
	case d.evidence.Model != nil:
		return fmt.Sprintf("state %d of the model", len(d.evidence.Model.States))
	case d.evidence.Proof != nil:
		return fmt.Sprintf("step %d", len(d.evidence.Proof.Lines)+1)
	case d.defining == "":
		return "step 1"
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
	digits, ok := strings.CutPrefix(strings.TrimLeft(word, "*!"), "e")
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

// reference reads e3 or !e3, if that comes next. Negated is 0 or 1.
func (d *decoder) reference() (n, negated int, ok bool) {
	if n, ok = d.number("e"); !ok {
		n, ok = d.number("!e")
		negated = 1
	}
	if ok && (n < 1 || n > len(d.exprs)) {
		d.failf("e%d is not defined above", n)
	}
	return n, negated, ok
}

func (d *decoder) resolve(n, negated int) *logic.Expr {
	if negated == 1 {
		return d.make(logic.Head{Op: logic.OpNot}, d.exprs[n-1:n])
	}
	return d.exprs[n-1]
}

func (d *decoder) expr() *logic.Expr {
	n, negated, ok := d.reference()
	if !ok {
		return nil
	}
	return d.resolve(n, negated)
}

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

// appendPositions reads numbers that count from first.
func (d *decoder) appendPositions(first int) {
	text, at := d.rest, 0
	for at < len(text) {
		n, end := digitsAt(text, at)
		if end == at || !endsWord(text, end) {
			break
		}
		d.numbers.add(n - first)
		at = end + 1
	}
	d.rest = text[min(at, len(text)):]
}

func (d *decoder) substitution() logic.Substitution {
	σ := logic.Substitution{}
	for s := d.symbol(); s != nil; s = d.symbol() {
		σ[s] = d.value()
	}
	return σ
}

func (d *decoder) valuation(keyword string) model.Valuation {
	if d.accept(keyword) {
		for target := d.expr(); target != nil; target = d.expr() {
			d.assignments.add(logic.Assignment{Target: target, Value: d.value()})
		}
	}
	return d.assignments.take()
}

func (d *decoder) model() {
	m := &model.Structure{States: make([]model.State, 0, strings.Count(d.unread, "\n"))}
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
			d.appendPositions(0)
			state.Next = d.numbers.take()
		}
		d.nextLine()
		m.States = append(m.States, state)
	}
}

package prooffile

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

func (d *decoder) proof() {
	proof := sequent.NewPacked(len(d.exprs))
	proof.Lines = make([]sequent.Line, 0, strings.Count(d.unread, "\n"))
	d.evidence.Proof, d.literalOf = proof, make([][2]sequent.Literal, len(d.exprs)+1)
	for !d.accept("end") {
		if n, ok := d.number(""); !ok || n != len(proof.Lines)+1 {
			d.failf("the line does not start with the number of this step")
		}
		if d.accept(weakenWord) {
			d.weaken()
			if d.nextLine(); !d.accept("end") {
				d.expected("`end`")
			}
			return
		}
		line := d.step()
		d.nextLine()
		proof.Lines = append(proof.Lines, line)
	}
}

func (d *decoder) step() (line sequent.Line) {
	name, ok := d.word(), false
	if line.Rule, ok = sequent.RuleNamed(name); !ok {
		d.failf("there is no rule named %.20q", name)
	}
	d.side(0)
	line.OnLeft = int32(len(d.literals.open))
	if !d.accept("|-") {
		d.expected("a formula or |-")
	}
	d.side(1)
	line.Literals = d.literals.take()
	if d.accept("from") {
		line.Premises = d.premises()
	}
	if d.rest != "" {
		line.Details = d.details()
	}
	return line
}

// side reads the formulas of the left side, 0, or of the right.
func (d *decoder) side(side sequent.Literal) {
	for {
		d.knownFormulas(side)
		if d.rest == "" || d.rest[0] == '|' || d.rest[0] == 'f' {
			return
		}
		if l, ok := d.formula(); ok {
			d.literals.add(l ^ side)
		} else if !repeat(d, &d.literals, func(line *sequent.Line) []sequent.Literal { return line.Literals }) {
			return
		}
	}
}

// knownFormulas reads on while the formulas are plain and have been met before, as nearly all are.
func (d *decoder) knownFormulas(side sequent.Literal) {
	text, at := d.rest, 0
	for at+1 < len(text) {
		start, negated := at, 0
		if text[at] == '!' {
			start, negated = at+1, 1
		}
		n, end := digitsAt(text, start+1)
		if text[start] != 'e' || !endsWord(text, end) || n >= len(d.literalOf) || d.literalOf[n][negated] == 0 ||
			strings.HasPrefix(text[end:], " r") {
			break
		}
		d.literals.add(d.literalOf[n][negated] ^ side)
		at = end + 1
	}
	d.rest = text[min(at, len(text)):]
}

func (d *decoder) formula() (l sequent.Literal, ok bool) {
	before := d.rest
	var f sequent.Formula
	d.rest, f.Focused = strings.CutPrefix(d.rest, "*")
	n, negated, ok := d.reference()
	if !ok {
		d.rest = before
		return 0, false
	}
	f.Expr = d.resolve(n, negated)
	if !f.Focused {
		f.Ranks = lookup(d, "r", d.ranks)
	}
	l, err := d.evidence.Proof.Add(f)
	if err != nil {
		d.failf("%w", err)
	}
	if !f.Focused && f.Ranks == nil {
		d.literalOf[n][negated] = l
	}
	return l, true
}

func (d *decoder) premises() []int {
	for {
		d.appendPositions(1)
		if !repeat(d, &d.numbers, func(line *sequent.Line) []int { return line.Premises }) {
			return d.numbers.take()
		}
	}
}

// repeat reads STEP[FIRST-LAST], if that comes next, and copies that part of the step's list.
func repeat[T any](d *decoder, to *arena[T], listOf func(*sequent.Line) []T) bool {
	var numbers [3]int
	at := 0
	for i := range numbers {
		n, end := digitsAt(d.rest, at)
		if end == at || end == len(d.rest) || d.rest[end] != "[-]"[i] {
			return false
		}
		numbers[i], at = n, end+1
	}
	step, first, last := numbers[0], numbers[1], numbers[2]
	lines := d.evidence.Proof.Lines
	if step < 1 || step > len(lines) || first < 1 || first > last || last > len(listOf(&lines[step-1])) {
		d.failf("%s is not a part of a step above", d.rest[:at])
	}
	if last-first >= maxRepeat {
		d.failf("%s repeats more than the limit of %d words", d.rest[:at], maxRepeat)
	}
	to.addAll(listOf(&lines[step-1])[first-1 : last])
	return d.skip(at)
}

func (d *decoder) details() *sequent.Details {
	details := &sequent.Details{}
	if d.accept("with") {
		details.Args = d.appendExprs(nil)
	}
	if d.accept("at") {
		for source, ok := d.level(); ok; source, ok = d.level() {
			details.Sources = append(details.Sources, source)
		}
	}
	for d.accept("where") {
		details.Instances = append(details.Instances, d.substitution())
	}
	if d.accept("cites") {
		if d.evidence.Cites == nil {
			d.evidence.Cites = map[int]*spec.Claim{}
		}
		d.evidence.Cites[len(d.evidence.Proof.Lines)] = d.claim()
	}
	return details
}

// Unpack is the inverse of [sequent.Pack].
func Unpack(packed *sequent.Packed) sequent.Proof {
	proof := make(sequent.Proof, len(packed.Lines))
	for i, line := range packed.Lines {
		formulas := make([]sequent.Formula, len(line.Literals))
		for j := range formulas {
			formulas[j] = written(packed, &line, j)
		}
		step := &proof[i]
		step.Rule, step.Premises = line.Rule, line.Premises
		step.Left, step.Right = slices.Clip(formulas[:line.OnLeft]), formulas[line.OnLeft:]
		if d := line.Details; d != nil {
			step.Args, step.Instances, step.Sources, step.Lemma = d.Args, d.Instances, d.Sources, d.Lemma
		}
	}
	return proof
}

// written returns a formula of a line as it stands on its side.
func written(packed *sequent.Packed, line *sequent.Line, i int) sequent.Formula {
	f := packed.Subject(line.Literals[i])
	if denied, onLeft := line.Literals[i]%2 == 1, i < int(line.OnLeft); denied == onLeft {
		f.Expr = logic.Not(f.Expr)
	}
	return f
}

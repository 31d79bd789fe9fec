package smv

import (
	"errors"
	"slices"

	"github.com/clprove/clprove/logic"
)

// maxFormula bounds the text of a CTL formula, in bytes. Each nested fixpoint can double it.
const maxFormula = 1 << 20

var (
	errNotCTL     = errors.New("it has a fixpoint that CTL cannot express")
	errQuantifier = errors.New("it has a quantifier over a modality")
	errTooLong    = errors.New("it is too long in CTL")
)

// A ctl is a CTL formula in NuSMV's notation, in brackets unless it is a name.
type ctl string

const (
	always ctl = "TRUE"
	never  ctl = "FALSE"
	// stopped holds in the state that follows each state without a step, since NuSMV knows only endless runs.
	stopped ctl = "stopped"
)

func not(a ctl) ctl {
	switch {
	case a == always:
		return never
	case a == never:
		return always
	case a[0] == '!':
		return a[1:]
	}
	return "!" + a
}

func and(a, b ctl) ctl { return join(a, "&", b, always) }

func or(a, b ctl) ctl { return join(a, "|", b, never) }

func join(a, operator, b, neutral ctl) ctl {
	switch {
	case a == neutral || b == not(neutral):
		return b
	case b == neutral || a == not(neutral) || a == b:
		return a
	}
	return "(" + a + " " + operator + " " + b + ")"
}

func prefix(operator, a ctl) ctl { return "(" + operator + " " + a + ")" }

// unless says that stay holds until end does, if that ever does, on all runs or on some.
func unless(onAll bool, stay, end ctl) ctl {
	switch {
	case onAll && end == never:
		return prefix("AG", stay)
	case onAll:
		return not("E [" + not(end) + " U " + and(not(stay), not(end)) + "]")
	case end == never:
		return prefix("EG", stay)
	}
	return or("E ["+stay+" U "+end+"]", prefix("EG", stay))
}

// A translator turns closed core formulas into CTL. It keeps the first error.
type translator struct {
	atom  func(*logic.Expr) (ctl, error)
	known map[*logic.Expr]ctl
	err   error
}

func (t *translator) fail(err error) ctl {
	if t.err == nil {
		t.err = err
	}
	return never
}

func (t *translator) formula(e *logic.Expr) ctl {
	if t.known[e] == "" && t.err == nil {
		t.known[e] = t.translate(e)
		if len(t.known[e]) > maxFormula {
			t.fail(errTooLong)
		}
	}
	if t.err != nil {
		return never
	}
	return t.known[e]
}

func (t *translator) translate(e *logic.Expr) ctl {
	switch op := e.Op(); {
	case op == logic.OpTrue:
		return always
	case op == logic.OpNot:
		return not(t.formula(e.Arg(0)))
	case op == logic.OpAnd:
		return and(t.formula(e.Arg(0)), t.formula(e.Arg(1)))
	case op == logic.OpNext:
		return prefix("AX", or(stopped, t.formula(e.Arg(0))))
	case op == logic.OpNu:
		return t.fixpoint(e.Arg(0))
	case e.Has(logic.Modal):
		return t.fail(errQuantifier)
	}
	name, err := t.atom(e)
	if err != nil {
		return t.fail(err)
	}
	return name
}

// fixpoint translates nu Z. body, if Z stands beneath just one modality M, and
// directly. As body is monotone, it is P or (Q and M(D or (E and Z))) for some
// formulas without Z. The operand of M is then (E and Q) unless (D or (E and P)).
func (t *translator) fixpoint(body *logic.Expr) ctl {
	body = mergeBoxes(body)
	open := openLeaves(body)
	if len(open) == 0 {
		return t.formula(body)
	}
	modality := open[0]
	if len(open) > 1 || modality.Op() != logic.OpNext || !slices.Equal(openLeaves(modality.Arg(0)), []*logic.Expr{logic.Recur(0)}) {
		return t.fail(errNotCTL)
	}
	// Z is positive in body, so it is negative in the operand just if M is a diamond.
	operand, onAll := modality.Arg(0), isPositive(modality.Arg(0), logic.Recur(0))
	given := func(e, part *logic.Expr, holds bool) ctl {
		if holds {
			return t.formula(replace(e, part, logic.True))
		}
		return t.formula(replace(e, part, logic.Never))
	}
	p, q := given(body, modality, !onAll), given(body, modality, onAll)
	if !onAll {
		operand = logic.Not(operand)
	}
	d, e := given(operand, logic.Recur(0), false), given(operand, logic.Recur(0), true)
	plain := d == never && e == always
	switch {
	case plain && onAll && p == never:
		return prefix("AG", or(stopped, q))
	case plain && onAll:
		return unless(true, q, or(stopped, p))
	case plain:
		return unless(false, and(not(stopped), q), and(not(stopped), p))
	case onAll:
		return or(p, and(q, prefix("AX", unless(true, and(e, q), or(stopped, or(d, and(e, p)))))))
	}
	return or(p, and(q, prefix("EX", unless(false, and(not(stopped), and(e, q)), and(not(stopped), or(d, and(e, p)))))))
}

func isConnective(e *logic.Expr) bool { return e.Op() == logic.OpNot || e.Op() == logic.OpAnd }

// openLeaves returns the parts of e, beneath its connectives, that hold the fixpoint's variable.
func openLeaves(e *logic.Expr) (leaves []*logic.Expr) {
	seen := map[*logic.Expr]bool{}
	var visit func(e *logic.Expr)
	visit = func(e *logic.Expr) {
		switch {
		case e.Closed() || seen[e]:
		case isConnective(e):
			for _, arg := range e.Args() {
				visit(arg)
			}
		default:
			leaves = append(leaves, e)
		}
		seen[e] = true
	}
	visit(e)
	return leaves
}

// isPositive reports whether the one open leaf of e stands under an even number of negations.
func isPositive(e, leaf *logic.Expr) bool {
	if e == leaf {
		return true
	}
	open := e.Arg(slices.IndexFunc(e.Args(), func(arg *logic.Expr) bool { return !arg.Closed() }))
	return isPositive(open, leaf) == (e.Op() == logic.OpAnd)
}

// replace puts a truth value in the place of the one open leaf of e.
func replace(e, leaf, truth *logic.Expr) *logic.Expr {
	replaced := map[*logic.Expr]*logic.Expr{leaf: truth}
	var walk func(e *logic.Expr) *logic.Expr
	walk = func(e *logic.Expr) *logic.Expr {
		switch {
		case e.Closed():
			return e
		case replaced[e] != nil:
		case e.Op() == logic.OpNot:
			replaced[e] = logic.Not(walk(e.Arg(0)))
		default:
			replaced[e] = logic.And(walk(e.Arg(0)), walk(e.Arg(1)))
		}
		return replaced[e]
	}
	return walk(e)
}

// mergeBoxes joins the open boxes of a conjunction, such as [(a + b)*] gives, into one.
func mergeBoxes(body *logic.Expr) *logic.Expr {
	rest, after := logic.True, logic.True
	for _, conjunct := range logic.Operands(logic.OpAnd, body) {
		if conjunct.Op() == logic.OpNext && !conjunct.Closed() {
			after = logic.And(after, conjunct.Arg(0))
		} else {
			rest = logic.And(rest, conjunct)
		}
	}
	return logic.And(rest, logic.Next(after))
}

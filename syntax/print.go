package syntax

import (
	"strconv"
	"strings"
)

// String prints e in ASCII, with only the brackets needed for it to parse back to the same tree.
func (e *Expr) String() string {
	var p printer
	p.enclosed(e)
	return p.String()
}

type printer struct{ strings.Builder }

func (p *printer) write(texts ...string) {
	for _, text := range texts {
		p.WriteString(text)
	}
}

// enclosed prints e where brackets or keywords on both sides delimit it.
func (p *printer) enclosed(e *Expr) { p.bare(e, true) }

func (p *printer) between(open string, e *Expr, closer string) {
	p.write(open)
	p.enclosed(e)
	p.write(closer)
}

func (p *printer) list(open string, list []*Expr, closer string) { p.joined(open, list, ", ", closer) }

func (p *printer) joined(open string, list []*Expr, separator, closer string) {
	p.write(open)
	for i, e := range list {
		if i > 0 {
			p.write(separator)
		}
		p.enclosed(e)
	}
	p.write(closer)
}

// operand prints e where the parser reads operators down to lowest. A binder
// reaches as far right as it can, so it needs brackets unless it comes last.
func (p *printer) operand(e *Expr, lowest level, last bool) {
	isBinder := e.Op == Forall || e.Op == Exists || e.Op == Lambda || e.Op == Total || e.Op == Mu || e.Op == Nu || e.Op == Let
	if operators[e.Op].level < lowest || isBinder && !last {
		p.between("(", e, ")")
	} else {
		p.bare(e, last)
	}
}

func (p *printer) bare(e *Expr, last bool) {
	info := operators[e.Op]
	if info.grouping != notInfix {
		p.infix(e, last)
		return
	}
	if e.Qualifier != "" {
		p.write(e.Qualifier, ".")
	}
	switch e.Op {
	case Name, Norm:
		if e.Op == Norm || e.Qualifier != "" || IsName(e.Text) {
			p.write(e.Text)
		} else {
			p.write(strconv.Quote(e.Text))
		}
		if len(e.Args) > 0 {
			p.list("(", e.Args, ")")
		}
	case Index:
		p.atom(e.Args[0], false)
		p.between("[", e.Args[1], "]")
	case Field:
		p.atom(e.Args[0], false)
		p.write(".", e.Text)
		if len(e.Args) > 1 {
			p.list("(", e.Args[1:], ")")
		}
	case InState:
		p.atom(e.Args[0], false)
		p.write("@", e.Text)
	case Absent:
		p.atom(e.Args[0], false)
		p.write("†")
	case Number, Date:
		p.write(e.Text)
	case String:
		p.write(strconv.Quote(e.Text))
	case Bind:
		p.write("?", e.Text)
	case TwoWays:
		p.enclosed(e.Args[1]) // the action's operators also spell the formula's
	case Wildcard, True, False, Any:
		p.write(info.text)
	case Neg, Not, Always, Eventually, Next, Leave:
		p.write(info.text)
		p.operand(e.Args[0], info.level, last)
	case If:
		p.between("if ", e.Args[0], " then ")
		p.operand(e.Args[1], levelIf, false)
		p.write(" else ")
		p.operand(e.Args[2], levelIf, last)
	case Duration:
		p.atom(e.Args[0], false)
		p.write(" ", e.Text)
	case Percent:
		p.atom(e.Args[0], false)
		p.write("%")
	case Pausing, Window, Aggregate, At, After, Every:
		p.timed(e, last)
	case Ranged:
		p.write(e.Text, "(")
		p.operand(e.Args[3], levelIff, false)
		p.write(" for ")
		p.operand(e.Args[1], levelSum, false)
		p.write(" <= ", e.Args[0].Text, " < ")
		p.operand(e.Args[2], levelSum, false)
		p.write(")")
	case Let:
		p.write("let ", e.Text, " = ")
		p.operand(e.Args[0], levelIf, false)
		p.between(" in ", e.Args[1], "")
	case Box:
		p.between("[", e.Args[0], "]")
		p.operand(e.Args[1], levelPrefix, last)
	case Diamond:
		p.between("<", e.Args[0], ">")
		p.operand(e.Args[1], levelPrefix, last)
	case Done:
		p.between("done(", e.Args[0], ")")
	case Forall, Exists, Lambda, Total:
		p.write(info.text, " ", e.Text, ": ", e.Args[0].Text, ". ")
		p.enclosed(e.Args[1])
	case Mu, Nu:
		p.write(info.text, " ", e.Text, ". ")
		p.enclosed(e.Args[0])
	case Within, By, For:
		p.between("", e.Args[0], " "+info.text+" ")
		p.operand(e.Args[1], levelIf, last)
		if e.Text != "" {
			p.write(" ", e.Text)
		}
	case Sometime:
		p.between("", e.Args[0], " eventually")
	case Else:
		p.between("", e.Args[0], " else ")
		p.operand(e.Args[1], levelPrefix, last)
	case Star:
		p.operand(e.Args[0], levelStar, last)
		p.write("*")
	case Test:
		p.test(e.Args[0])
	case Where:
		p.atom(e.Args[0], e.Args[0].Op == Where || e.Args[0].Op == Test)
		p.between(" where (", e.Args[1], ")")
	case Exact:
		p.list("{", e.Args, "}")
	case List:
		p.list("", e.Args, "")
	case Sequent:
		p.write(strings.TrimSpace(e.Args[0].String() + " |- " + e.Args[1].String()))
	default:
		p.statement(e, last)
	}
}

// atom prints e where the grammar takes no operator at all.
func (p *printer) atom(e *Expr, bracket bool) {
	if bracket {
		p.between("(", e, ")")
	} else {
		p.operand(e, levelAtom, false)
	}
}

func (p *printer) test(condition *Expr) {
	op := condition.Op
	p.atom(condition, condition.Qualifier != "" || op != Name && op != True && op != False && op != Done && op != Aggregate)
	p.write("?")
}

func (p *printer) infix(e *Expr, last bool) {
	info := operators[e.Op]
	for i, arg := range e.Args {
		if i > 0 {
			p.write(" ", info.text, " ")
		}
		lowest := info.level + 1
		if i == 0 && info.grouping == groupsLeft || i > 0 && info.grouping == groupsRight {
			lowest = info.level
		}
		p.operand(arg, lowest, info.level == levelGoal || last && i == len(e.Args)-1)
	}
}

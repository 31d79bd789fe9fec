package syntax

// statement prints a statement, or a formula about some.
func (p *printer) statement(e *Expr, last bool) {
	switch e.Op {
	case Updated:
		p.joined("{", e.Args[0].Args, "; ", "} ")
		p.after(e.Args[1], last)
	case Running:
		if len(e.Args[0].Args) > 0 || len(e.Args[1].Args) == 0 {
			p.joined("{", e.Args[0].Args, "; ", "} ")
		}
		p.joined("[", e.Args[1].Args, "; ", "]")
		p.operand(e.Args[2], levelPrefix, last)
	case Statements:
		p.joined("{", e.Args, "; ", "}")
	case Parallel:
		p.joined("", e.Args, ", ", "")
	case Becomes:
		p.joined("", e.Args, " := ", "")
	case Asserting, Assuming:
		p.between(operators[e.Op].text, e.Args[0], "")
	case Branching:
		p.between("if ", e.Args[0], " ")
		p.enclosed(e.Args[1])
		if len(e.Args[2].Args) > 0 {
			p.between(" else ", e.Args[2], "")
		}
	case Looping:
		for i, word := range []string{"while ", " invariant ", " progress ", " exit ", " forget ", " do "} {
			p.between(word, e.Args[i], "")
		}
	case Each:
		p.between("each "+e.Text+" ", e.Args[0], "")
	}
}

// after prints what follows an update, where a "[" would begin statements.
func (p *printer) after(e *Expr, last bool) {
	if e.Op == Box {
		p.between("(", e, ")")
	} else {
		p.operand(e, levelPrefix, last)
	}
}

package syntax

import "time"

// ParseStep parses one step of a script.
func ParseStep(source *Source) (*Step, error) { return parseWhole(source, (*parser).step) }

// proof = [ "proof" { step } "qed" ]
func (p *parser) proof(of ClaimKind) *Step {
	first := p.peek(0)
	if !p.acceptWord("proof") {
		return nil
	}
	if of != Theorem && of != Lemma {
		p.fail(first, "only a theorem or a taclet has a proof; remove it from this `%s`", of)
	}
	p.mark(roleOpensBlock)
	script := &Step{Kind: BlockStep}
	p.items(func() bool { return p.atWord("qed") || p.atDeclaration() }, p.atLine, p.stepOf(script))
	if !p.acceptWord("qed") {
		p.expected("`qed`")
	}
	p.mark(roleClosesBlock)
	script.Span = p.spanFrom(first)
	return script
}

func (p *parser) atLine() bool { return p.peek(0).startsLine }

// stepOf returns the rule for one line of a block.
func (p *parser) stepOf(block *Step) func() {
	return func() {
		block.Parts = append(block.Parts, p.step())
		if !p.atLine() && !p.atStepEnd() {
			p.expected("`then`, or the next step on a line of its own")
		}
	}
}

func (p *parser) atStepEnd() bool {
	return p.at(tokEOF) || p.at(tokRBrace) || p.at(tokThen) || p.atWord("qed", "orelse")
}

// step = sequel { "orelse" sequel }, sequel = simpleStep { "then" simpleStep }
func (p *parser) step() *Step {
	return p.joinedSteps(OrElseStep, func() bool { return p.acceptWord("orelse") }, func() *Step {
		return p.joinedSteps(ThenStep, func() bool { return p.accept(tokThen) }, p.simpleStep)
	})
}

func (p *parser) joinedSteps(kind StepKind, joins func() bool, part func() *Step) *Step {
	first := p.peek(0)
	parts := []*Step{part()}
	for joins() {
		parts = append(parts, part())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return &Step{Span: p.spanFrom(first), Kind: kind, Parts: parts}
}

// maxStepNesting bounds how deep the steps of a script nest, and so the stack of all that walks it.
const maxStepNesting = 1000

// simpleStep = "{" { step } "}" | ( "try" | "repeat" ) simpleStep | ( "all" | "case" label | "within" timeLimit ) step | call
func (p *parser) simpleStep() *Step {
	first, s := p.peek(0), &Step{}
	p.stepDepth++
	defer func() { p.stepDepth-- }()
	if p.stepDepth > maxStepNesting {
		p.fail(first, "steps nest deeper than the limit of %d; prove a part as a theorem of its own", maxStepNesting)
	}
	switch {
	case p.at(tokLBrace):
		s.Kind = BlockStep
		p.block(p.atLine, p.stepOf(s))
	case p.acceptWord("try"):
		s.Kind = TryStep
	case p.acceptWord("repeat"):
		s.Kind = RepeatStep
	case p.acceptWord("all"):
		s.Kind = AllStep
	case p.peek(1).kind == tokNumber && p.acceptWord("within"):
		s.Kind, s.Limit = WithinStep, p.timeLimit()
	case p.acceptWord("case"):
		s.Kind, s.Name = CaseStep, p.label()
	default:
		p.call(s)
	}
	switch s.Kind {
	case TryStep, RepeatStep:
		s.Parts = []*Step{p.simpleStep()}
	case AllStep, CaseStep, WithinStep:
		s.Parts = []*Step{p.step()}
	}
	s.Span = p.spanFrom(first)
	return s
}

// timeLimit = number ( "second" | "seconds" )
func (p *parser) timeLimit() time.Duration {
	number := p.next()
	p.expectWord("seconds", "second")
	limit, err := time.ParseDuration(p.text(number) + "s")
	if err != nil || limit == 0 {
		p.fail(number, "a time limit is a positive number of seconds, as in within 0.5 seconds")
	}
	return limit
}

// call = name [ twoWays { "," twoWays } ]
// { "backwards" | "with" binding { "," binding } | "at" formula | "as" names | "decreases" terms }
func (p *parser) call(s *Step) {
	if !p.at(tokName) || p.atWord("qed") {
		p.expected("a tactic, such as `intro`, `apply` or `auto`")
	}
	s.Name = p.ident()
	if !p.atLine() && !p.atStepEnd() && !p.atWord("with", "at", "as", "decreases") {
		s.Args = commaList(p, p.twoWays)
	}
	for {
		switch {
		case !s.Backwards && p.acceptWord("backwards"):
			s.Backwards = true
		case s.With == nil && p.acceptWord("with"):
			s.With = commaList(p, p.binding)
		case s.At == nil && p.acceptWord("at"):
			s.At = p.formula()
		case s.As == nil && p.acceptWord("as"):
			s.As = commaList(p, p.newName)
		case s.Decreases == nil && p.acceptWord("decreases"):
			s.Decreases = commaList(p, p.formula)
		default:
			return
		}
	}
}

// binding = name ":=" twoWays
func (p *parser) binding() Binding {
	name := p.ident()
	p.expect(tokDefine, "`:=` and a value, as in `with α := pay`")
	return Binding{name, p.twoWays()}
}

// tacticDecl = "tactic" name [ "(" names ")" ] ":=" step
func (p *parser) tacticDecl() Decl {
	d := &TacticDecl{Name: p.newName()}
	if p.accept(tokLParen) {
		p.mark(roleJoins)
		d.Params = commaList(p, p.newName)
		p.expect(tokRParen, "`,` or `)`")
	}
	p.expect(tokDefine, "`:=`")
	d.Body = p.step()
	return d
}

// tacletDecl = "taclet" signature [ string ] "{" { tacletClause } "}" proof
func (p *parser) tacletDecl() Decl {
	t, known := &Taclet{}, len(p.errors)
	d := &ClaimDecl{Kind: Theorem, Signature: p.signature(p.label()), Taclet: t}
	if p.at(tokString) {
		t.Text = p.quoted().Text
	}
	first, closes := p.peek(0), false
	p.block(func() bool { return p.atLine() && p.atTacletClause() }, func() {
		if p.acceptWord("close") {
			closes = true
		} else {
			p.tacletClause(t)
		}
	})
	switch {
	case len(p.errors) > known:
		panic(p.errors[len(p.errors)-1])
	case closes == (len(t.Branches) > 0):
		p.fail(first, "a taclet has either `close`, or else `replacewith` or `add`")
	case t.Rewrites() && (len(t.Branches) != 1 || t.Branches[0].Add != nil || t.Branches[0].Replace == nil):
		p.fail(first, "a taclet that finds a subformula has one `replacewith` and no more; write `find A |-` or `find |- A` to work on a sequent")
	}
	d.Goal = t.statement(p.spanFrom(first))
	d.Proof = p.proof(Theorem)
	return d
}

func (p *parser) atTacletClause() bool {
	return p.atWord("assumes", "find", "requires", "replacewith", "add", "case", "close", "sets")
}

// tacletClause = "assumes" sequent | "find" ( sequent | formula ) | "requires" formulas | "sets" names
// | "case" label ":" | "replacewith" ( sequent | formula ) | "add" sequent
func (p *parser) tacletClause(t *Taclet) {
	first := p.peek(0)
	once := func(slot **Expr, wantSequent bool) {
		if *slot != nil {
			p.fail(first, "this is the second `%s`; start another branch with `case name:`", p.text(first))
		}
		*slot = p.sequentOrFormula()
		if wantSequent && (*slot).Op != Sequent {
			p.fail(first, "`%s` needs a side here; write A |- for the left, or |- A for the right", p.text(first))
		}
	}
	branch := func() *TacletBranch {
		if len(t.Branches) == 0 {
			t.Branches = []TacletBranch{{}}
		}
		return &t.Branches[len(t.Branches)-1]
	}
	switch p.expectWord("assumes", "find", "requires", "replacewith", "add", "case", "close", "sets") {
	case "assumes":
		once(&t.Assumes, true)
	case "find":
		once(&t.Find, false)
		if !t.Rewrites() && len(t.Find.Args[0].Args)+len(t.Find.Args[1].Args) != 1 {
			p.fail(first, "`find` takes one formula; put the others in `assumes`")
		}
	case "requires":
		t.Requires = append(t.Requires, commaList(p, p.formula)...)
	case "sets":
		t.Sets = append(t.Sets, commaList(p, p.label)...)
	case "case":
		t.Branches = append(t.Branches, TacletBranch{Label: p.label()})
		p.expect(tokColon, "`:` after the label")
	case "add":
		once(&branch().Add, true)
	case "replacewith":
		if t.Find == nil {
			p.fail(first, "`replacewith` needs a `find` before it")
		}
		once(&branch().Replace, !t.Rewrites())
		if t.Rewrites() && branch().Replace.Op == Sequent {
			p.fail(first, "`find` names a subformula, so a formula must replace it; drop the |-")
		}
	}
}

// sequentOrFormula = formula | [ formulas ] "|-" [ formulas ], where the right side starts on the line of the "|-"
func (p *parser) sequentOrFormula() *Expr {
	first := p.peek(0)
	var left, right []*Expr
	if !p.at(tokTurnstile) {
		left = commaList(p, p.formula)
		if len(left) == 1 && !p.at(tokTurnstile) {
			return left[0]
		}
	}
	p.expect(tokTurnstile, "`|-` after a list of formulas")
	if !p.atLine() && !p.at(tokRBrace) && !p.atTacletClause() {
		right = commaList(p, p.formula)
	}
	return p.node(first, Sequent, "", p.node(first, List, "", left...), p.node(first, List, "", right...))
}

// OpenBraces counts the "{" of a text that no "}" closes.
func OpenBraces(text string) (open int) {
	for _, t := range scan(text) {
		switch t.kind {
		case tokLBrace:
			open++
		case tokRBrace:
			open--
		}
	}
	return open
}

package syntax

// systemDecl = "system" name [ "extends" name ] "{" { machine | "signal" names | fairness | "together" actions | define | link | member } "}"
//
// fairness = ( "weakly" | "strongly" ) "fair" names
func (p *parser) systemDecl() Decl {
	own := &Machine{Keyword: PlainMachine}
	d := &SystemDecl{Name: p.newName(), Machines: []*Machine{own}}
	if p.acceptWord("extends") {
		d.Base = p.ident()
	}
	p.block(func() bool {
		return p.peek(0).startsLine && (p.atMachine() || p.atKeyword("signal", "define", "link", "weakly", "strongly", "fair", "together") || p.atMember())
	}, func() {
		switch first := p.peek(0); {
		case p.atMachine():
			p.machine(d, Ident{})
		case p.acceptKeyword("together"):
			d.Together = append(d.Together, commaList(p, p.action)...)
		case p.acceptKeyword("signal"):
			d.Signals = append(d.Signals, commaList(p, p.newName)...)
		case p.atKeyword("weakly", "strongly"):
			strong := p.text(p.next()) == "strongly"
			p.expectWord("fair")
			for _, event := range commaList(p, p.ident) {
				d.Fair = append(d.Fair, Fairness{event, strong})
			}
		case p.atKeyword("fair"):
			p.expected("`weakly fair` or `strongly fair`")
		case p.acceptKeyword("define"):
			define := p.defineDecl().(*DefineDecl)
			define.Span = p.spanFrom(first)
			d.Defines = append(d.Defines, define)
		case p.acceptKeyword("link"):
			d.Links = append(d.Links, p.link(first))
		default:
			p.member(own)
		}
	})
	return d
}

// atKeyword is atWord where a state or a variable of the same name could stand.
func (p *parser) atKeyword(words ...string) bool {
	after := p.peek(1).kind
	return p.atWord(words...) && after != tokImplies && after != tokComma && after != tokDefine
}

func (p *parser) acceptKeyword(word string) bool { return p.atKeyword(word) && p.accept(tokName) }

func (p *parser) atMachine() bool {
	return p.atKeyword("machine", "component", "lifecycle", "automaton")
}

// machine = ( "lifecycle" sort | ( "machine" | "component" | "automaton" ) name [ "foreach" sort ] )
// "{" { member | "observable" "var" … | machine | link | promotion | protocol } "}"
//
// protocol = "protocol" name "{" { member } "}"
func (p *parser) machine(d *SystemDecl, within Ident) {
	p.blockDepth++
	defer func() { p.blockDepth-- }()
	if p.blockDepth > maxBlocks {
		p.fail(p.peek(0), "components nest deeper here than the limit of %d", maxBlocks)
	}
	m := &Machine{Keyword: MachineKind(p.text(p.next())), Name: p.newName(), Within: within}
	if m.Keyword == Lifecycle {
		m.Each = m.Name
	} else if p.acceptWord("foreach") {
		m.Each = p.ident()
	}
	atPart := func() bool { return p.atMachine() || p.atKeyword("observable", "link", "promote", "protocol") }
	p.block(func() bool { return p.peek(0).startsLine && (p.atMember() || atPart()) }, func() {
		switch first := p.peek(0); {
		case !atPart():
			p.member(m)
		case m.Keyword != Component || m.Each.Text != "":
			p.fail(first, "`%s` can stand here only in a `component` with one instance; close `%s` with `}`, or make it one", p.text(first), m.Name.Text)
		case p.atMachine():
			p.machine(d, m.Name)
		case p.acceptWord("link"):
			d.Links = append(d.Links, p.link(first))
		case p.acceptWord("promote"):
			m.Promotions = append(m.Promotions, p.promotion(first))
		case p.acceptWord("protocol"):
			protocol := &Machine{Keyword: Protocol, Name: p.newName(), Within: m.Name}
			p.block(func() bool { return p.peek(0).startsLine && p.atMember() }, func() { p.member(protocol) })
			m.Protocols = append(m.Protocols, protocol)
		case p.acceptWord("observable") && p.atWord("var"):
			known := len(m.Vars)
			p.member(m)
			for _, v := range m.Vars[known:] {
				m.Observable = append(m.Observable, v.Name)
			}
		default:
			p.expected("`var` after `observable`")
		}
	})
	d.Machines = append(d.Machines, m)
}

// promotion = "promote" name "." name [ "as" name ] { ( "requires" | "ensures" ) assertion }
func (p *parser) promotion(first token) *Promotion {
	d := &Promotion{}
	d.Part, d.Member = p.memberOf("a variable or a service")
	if d.Name = d.Member; p.acceptKeyword("as") {
		d.Name = p.newName()
	}
	for d.Span = p.spanFrom(first); ; {
		switch {
		case p.acceptKeyword("requires"):
			d.Requires = append(d.Requires, p.assertion())
		case p.acceptKeyword("ensures"):
			d.Ensures = append(d.Ensures, p.assertion())
		default:
			return d
		}
	}
}

func (p *parser) memberOf(what string) (component, name Ident) {
	component = p.ident()
	p.expect(tokDot, "`.` and "+what+" of this component")
	p.mark(roleJoins)
	return component, p.ident()
}

func (p *parser) atMember() bool {
	return p.atMove() || p.atWord("state", "bad", "var", "timer", "initially", "invariant", "decreases", "procedure", "provided", "required", "on", "triple")
}

func (p *parser) atMove() bool {
	return p.at(tokName) && (p.peek(1).kind == tokImplies || p.peek(1).kind == tokComma)
}

// member = [ "bad" ] "state" names | "var" variables [ "=" formula ] | "timer" names
// | "initially" formula | "invariant" assertion | "decreases" terms | procedure | transition | triple
func (p *parser) member(m *Machine) {
	switch first := p.peek(0); {
	case p.atMove() || p.atWord("on"):
		m.Transitions = append(m.Transitions, p.transition())
	case p.atWord("state", "bad"):
		bad := p.acceptWord("bad")
		p.expectWord("state")
		for _, name := range commaList(p, p.newName) {
			m.States = append(m.States, ControlState{name, bad})
		}
	case p.acceptWord("var"):
		group := p.variableGroup(p.newName)
		if p.accept(tokEq) {
			p.mark(roleInfix)
			value := p.formula()
			for _, v := range group {
				v.Value = value
			}
		}
		m.Vars = append(m.Vars, group...)
	case p.acceptWord("timer"):
		for _, name := range commaList(p, p.newName) {
			m.Vars = append(m.Vars, &Variable{Name: name, Type: Type{Shape: TimerShape}})
		}
	case p.acceptWord("initially"):
		m.Initially = append(m.Initially, p.formula())
	case p.acceptWord("invariant"):
		m.Invariants = append(m.Invariants, p.assertion())
	case p.acceptWord("decreases"):
		m.Measures = append(m.Measures, commaList(p, p.formula))
	case p.atWord("procedure", "provided", "required"):
		p.next()
		d := p.procedureDecl().(*ProcedureDecl)
		d.Span = p.spanFrom(first)
		m.Procedures = append(m.Procedures, d)
	case p.acceptWord("triple"):
		m.Triples = append(m.Triples, p.triple(first))
	default:
		p.expected("`var`, `state`, `invariant`, `procedure`, a transition such as `s -> t: a`, or `}`")
	}
}

// transition = ( names "->" name ":" | "on" ) action [ "reaches" term ] [ "when" formula ] [ "sends" names ] [ body ]
func (p *parser) transition() *Transition {
	first, t := p.peek(0), &Transition{}
	if !p.acceptKeyword("on") {
		t.From = commaList(p, p.ident)
		p.expect(tokImplies, "`->`")
		p.mark(roleInfix)
		t.To = p.ident()
		p.expect(tokColon, "`:` and an event")
	}
	t.Event = p.action()
	t.Span = p.spanFrom(first)
	if p.acceptKeyword("reaches") {
		t.Limit = p.infix(levelIf)
	}
	if p.acceptKeyword("when") {
		t.Guard = p.formula()
	}
	if p.acceptKeyword("sends") {
		t.Sends = commaList(p, p.ident)
	}
	if p.at(tokLBrace) {
		t.Body = p.body()
	}
	return t
}

// triple = "triple" name [ "in" names ] ":" "{" formula "}" [ "from" action "to" ] action "{" formula "}" { "keeping" assertion }
func (p *parser) triple(first token) *Triple {
	t := &Triple{Name: p.newName()}
	if p.acceptWord("in") {
		t.States = commaList(p, p.ident)
	}
	p.expect(tokColon, "`:` after the name")
	braced := func(what string) *Expr {
		p.expect(tokLBrace, "`{` and the "+what)
		e := p.formula()
		p.expect(tokRBrace, "`}`")
		return e
	}
	t.Pre = braced("pre-condition")
	if p.peek(1).kind == tokName && p.acceptWord("from") {
		t.Entry = p.action()
		p.expectWord("to")
	}
	t.Event, t.Post = p.action(), braced("post-condition")
	for t.Span = p.spanFrom(first); t.Entry != nil && p.acceptKeyword("keeping"); {
		t.Keeping = append(t.Keeping, p.assertion())
	}
	return t
}

// link = "link" name ":" name "." name "->" name "." name [ "with" name ":=" formula { "," name ":=" formula } ]
func (p *parser) link(first token) *Link {
	l := &Link{Name: p.newName()}
	p.expect(tokColon, "`:` after the name")
	l.Client, l.Required = p.memberOf("a service")
	p.expect(tokImplies, "`->` and the provided service")
	p.mark(roleInfix)
	l.Server, l.Provided = p.memberOf("a service")
	if p.acceptKeyword("with") {
		l.Mapping = commaList(p, func() Binding {
			name := p.ident()
			p.expect(tokDefine, "`:=`")
			return Binding{name, p.formula()}
		})
	}
	l.Span = p.spanFrom(first)
	return l
}

// postfix = atom { "[" term "]" | "." name [ arguments ] | "@" name | "†" }
//
// A bracket or a point must touch what it follows, since both have other uses.
func (p *parser) postfix() *Expr {
	first, e := p.peek(0), p.atom()
	for ; ; p.enter() {
		t := p.peek(0)
		touches := t.start == p.tokens[p.pos-1].end
		switch {
		case t.kind == tokLBracket && touches:
			p.next()
			p.mark(roleJoins)
			key := p.through()
			p.expect(tokRBracket, "`]`")
			p.mark(roleSuffix)
			e = p.node(first, Index, "", e, key)
		case t.kind == tokDot && touches && (p.peek(1).kind == tokName || p.peek(1).kind == tokNext) && p.peek(1).start == t.end:
			p.next()
			p.mark(roleJoins)
			name := p.fieldName()
			e = p.node(first, Field, name.Text, append([]*Expr{e}, p.arguments()...)...)
		case p.accept(tokAt):
			p.mark(roleJoins)
			e = p.node(first, InState, p.ident().Text, e)
		case p.accept(tokDagger):
			p.mark(roleSuffix)
			e = p.node(first, Absent, "", e)
		default:
			return e
		}
	}
}

package network

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// A Sketch is a step that takes no time, and of which some actions are known, but not whether each is there.
// If any step makes a guard true, so does one that holds only actions which the guard
// asks for. So a sketch turns "there is a step" into a condition on the present state.
type Sketch struct {
	Laws      []logic.Law
	Kept      map[*logic.Symbol]*logic.Kept // the variables that only updates change; the step may change any other
	Relations map[*logic.Symbol]bool        // true of finitely many values
	AtWill    func(*logic.Symbol) bool      // the step holds the action wherever that helps; may be nil

	candidates []candidate
	proposed   map[proposal]bool
	updates    []update    // that are yet to be proposed
	other      *logic.Expr // some further action is there
	unknowns   []*logic.Symbol
	entries    map[*logic.Symbol][]change
	provisos   []*logic.Expr // without which the sketch does not know what a kept variable becomes
}

// A candidate puts an action in the step, once, for the values of each that make there true.
type candidate struct {
	name  *logic.Symbol
	args  []*logic.Expr
	each  []*logic.Symbol
	there *logic.Expr
}

// A proposal is a formula that is to be true, or the nth copy of an action.
type proposal struct {
	wanted *logic.Expr
	copy   int
}

// An update is a step that changes a kept variable, for the values of each that make given true.
type update struct {
	step  *logic.Expr
	each  []*logic.Symbol
	given *logic.Expr
}

// A change is a new value for one entry of a variable.
type change struct {
	args  []*logic.Expr
	value *logic.Expr
}

func (s *Sketch) unknown(sort *logic.Sort) *logic.Expr {
	s.unknowns = append(s.unknowns, witness(sort))
	return logic.Ref(s.unknowns[len(s.unknowns)-1])
}

func (s *Sketch) atWill(action *logic.Expr) bool { return s.AtWill != nil && s.AtWill(action.Symbol()) }

// Propose adds the actions that can help a guard to be true.
func (s *Sketch) Propose(guard *logic.Expr) {
	if s.proposed == nil {
		s.proposed = map[proposal]bool{}
	}
	s.propose(guard, nil, logic.True)
	// An update is proposed only if its action is not there anyway, since each candidate doubles the cases of a sum.
	for asked := slices.Clone(s.candidates); len(s.updates) > 0; s.updates = s.updates[1:] {
		if u := s.updates[0]; !slices.ContainsFunc(asked, func(c candidate) bool { return u.step.Mentions(c.name) }) {
			s.propose(u.step, u.each, u.given)
		}
	}
}

// propose is Propose for all values of each that make the conjunction of relations in given true.
func (s *Sketch) propose(e *logic.Expr, each []*logic.Symbol, given *logic.Expr) {
	if !e.Has(logic.ReadsStep) && (len(s.Kept) == 0 || !e.Has(logic.ReadsState)) || s.proposed[proposal{e, 0}] {
		return
	}
	s.proposed[proposal{e, 0}] = true
	switch all, none := e.Negated(logic.OpAnd), e.Negated(logic.OpForall); {
	case e.Op() == logic.OpAnd:
		s.propose(e.Arg(0), each, given)
		s.propose(e.Arg(1), each, given)
	case all != nil:
		parts := logic.Operands(logic.OpAnd, all)
		for _, part := range parts {
			if part.Op() == logic.OpOld && s.Relations[part.Symbol()] {
				given = logic.And(given, part)
			}
		}
		for _, part := range parts {
			s.propose(logic.Not(part), each, given)
		}
	case e.Op() == logic.OpForall:
		x := witness(e.Head().Sort)
		s.propose(logic.Open(e, logic.Ref(x)), append(slices.Clip(each), x), given)
	case none != nil:
		s.propose(logic.Not(logic.Open(none, s.unknown(none.Head().Sort))), each, given)
	case e.Op() == logic.OpContains || e.Op() == logic.OpExactly:
		for i, a := range e.Args() {
			if copy := 1 + count(e.Args()[:i], a); !s.proposed[proposal{a, copy}] && !s.atWill(a) {
				s.proposed[proposal{a, copy}] = true
				s.add(a, each, given)
			}
		}
	case e.Op() != logic.OpNot || !e.Arg(0).Has(logic.ReadsStep):
		for read := range logic.Subexprs(e) {
			if k := s.Kept[read.Symbol()]; k != nil && read.Op() == logic.OpRef && read.Closed() && !slices.ContainsFunc(read.Args(), notRigid) {
				s.proposeUpdates(k, read, each, given)
			}
		}
	}
}

func notRigid(e *logic.Expr) bool { return !e.Rigid() }

// proposeUpdates notes the steps that change one entry of a kept variable.
func (s *Sketch) proposeUpdates(k *logic.Kept, entry *logic.Expr, each []*logic.Symbol, given *logic.Expr) {
	if s.proposed[proposal{entry, 1}] {
		return
	}
	s.proposed[proposal{entry, 1}] = true
	for _, effect := range k.Effects() {
		step := effect.Guard
		if effect.Action != nil {
			step = logic.New(logic.OpContains, effect.Action)
		}
		if !step.MentionsFunc(func(name *logic.Symbol) bool { return name.Outcome }) {
			s.updates = append(s.updates, update{logic.Exists(effect.Match, logic.Put(step, k.Params, entry.Args())), each, given})
		}
	}
}

func count(list []*logic.Expr, e *logic.Expr) int {
	return len(slices.DeleteFunc(slices.Clone(list), func(other *logic.Expr) bool { return other != e }))
}

// add makes a candidate of an action. Steps are finite, so it is there for many values only if relations bound them.
func (s *Sketch) add(action *logic.Expr, each []*logic.Symbol, given *logic.Expr) {
	c := candidate{name: action.Symbol(), there: s.unknown(logic.Bool)}
	for _, x := range each {
		bounds := func(relation *logic.Expr) bool { return slices.Contains(relation.Args(), logic.Ref(x)) }
		switch {
		case !action.Mentions(x):
		case x.Sort.Finite() || slices.ContainsFunc(logic.Operands(logic.OpAnd, given), bounds):
			c.each = each
		default:
			action = substitute(action, logic.Substitution{x: s.unknown(x.Sort)})
		}
	}
	if c.args = arguments(action); c.each != nil {
		c.there = logic.And(c.there, given)
	}
	s.candidates = append(s.candidates, c)
}

// instance returns the candidate with new variables, so that it can stand beneath itself.
func (c candidate) instance() candidate {
	if c.each == nil {
		return c
	}
	each, σ := renamed(c.each)
	return candidate{c.name, substituteAll(c.args, σ), each, substitute(c.there, σ)}
}

// Lawful adds to a guard the `conflict` declarations that the step could break.
func (s *Sketch) Lawful(guard *logic.Expr) *logic.Expr {
	absent := func(name *logic.Symbol) bool {
		return name.Kind == logic.ActionName && !slices.ContainsFunc(s.candidates, func(c candidate) bool { return c.name == name })
	}
	for _, law := range s.Laws {
		if law.Kind == logic.Conflict && !law.Formula.MentionsFunc(absent) {
			guard = logic.And(guard, core(law.Formula))
		}
	}
	return guard
}

// Possible returns the condition on the present state for some step of the sketch to make a guard true.
func (s *Sketch) Possible(guard *logic.Expr) *logic.Expr {
	s.other, s.entries = s.unknown(logic.Bool), map[*logic.Symbol][]change{}
	guard = s.acts(guard)
	for e := range logic.Subexprs(guard) {
		if name := e.Symbol(); e.Op() == logic.OpRef && name.Kind == logic.Variable && name != logic.Now && s.Kept[name] == nil && e.Closed() {
			s.entries[name] = append(s.entries[name], change{e.Map(s.variablesAfter).Args(), s.unknown(e.Sort())})
		}
	}
	guard = s.variablesAfter(guard)
	guard = logic.And(append(s.provisos, guard)...)
	var left []*logic.Symbol // choices that stay, in one run of quantifiers, which a search takes at once
	for _, x := range slices.Backward(s.unknowns) {
		if x.Sort == logic.Bool && s.linked(x, guard) > maxChoices {
			left = append(left, x)
		} else {
			guard = s.Exists(x, guard)
		}
	}
	return simplest(logic.Present(logic.Exists(left, guard)))
}

// acts replaces what e says of the step by conditions on the unknowns.
func (s *Sketch) acts(e *logic.Expr) *logic.Expr {
	return Rewrite(e, func(e *logic.Expr) *logic.Expr {
		switch op := e.Op(); {
		case !e.Has(logic.ReadsStep):
			return e
		case op == logic.OpOk, op == logic.OpContains && s.atWill(e.Arg(0)):
			return logic.True
		case op == logic.OpContains || op == logic.OpExactly:
			return s.covers(e.Args(), make([][]*logic.Expr, len(s.candidates)), op == logic.OpExactly)
		case op == logic.OpForall:
			return s.forall(e)
		}
		return nil
	})
}

// forall tries only the arguments in the step, where no other value can make a quantifier false.
func (s *Sketch) forall(e *logic.Expr) *logic.Expr {
	x := witness(e.Head().Sort)
	denial := logic.Not(logic.Open(e, logic.Ref(x)))
	body, some := s.acts(denial), logic.Never
	if !Pins(denial, logic.Ref(x)) || denial.MentionsFunc(func(name *logic.Symbol) bool { return s.AtWill != nil && s.AtWill(name) }) {
		return logic.Not(s.Exists(x, body))
	}
	for _, c := range s.candidates {
		if c = c.instance(); !denial.Mentions(c.name) {
			continue
		}
		for _, arg := range c.args {
			if x.Sort.Accepts(arg.Sort()) || x.Sort.Numeric() && arg.Sort().Numeric() {
				some = logic.Or(some, Exists(append(c.each, x), logic.And(c.there, logic.Equal(logic.Ref(x), arg), body)))
			}
		}
	}
	return logic.Not(some)
}

// covers says that the candidates supply each wanted action, beyond those that they have supplied already.
func (s *Sketch) covers(wanted []*logic.Expr, supplied [][]*logic.Expr, exactly bool) *logic.Expr {
	is := func(args []*logic.Expr, actions []*logic.Expr) *logic.Expr {
		some := logic.Never
		for _, a := range actions {
			some = logic.Or(some, logic.AllEqual(args, arguments(a)))
		}
		return some
	}
	some := logic.Never
	for i, c := range s.candidates {
		switch c = c.instance(); {
		case len(wanted) == 0 && exactly:
			some = logic.Or(some, s.other, Exists(c.each, logic.And(c.there, logic.Not(is(c.args, supplied[i])))))
		case len(wanted) > 0 && c.name == wanted[0].Symbol() && (c.each != nil || supplied[i] == nil):
			more := slices.Clone(supplied)
			more[i] = append(slices.Clip(more[i]), wanted[0])
			has := logic.And(Exists(c.each, logic.And(c.there, is(c.args, wanted[:1]))), logic.Not(is(arguments(wanted[0]), supplied[i])))
			some = logic.Or(some, logic.And(has, s.covers(wanted[1:], more, exactly)))
		}
	}
	if len(wanted) > 0 {
		return some
	}
	return logic.Not(logic.Or(some, logic.And(logic.Truth(exactly), s.other)))
}

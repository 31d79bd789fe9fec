package symbolic

import (
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/logic"
)

// A menu turns demands on the next step into circuits over finitely many
// choices. If any step meets some demands, so does the step that holds only the
// actions they ask for, so each of those is a choice: in the step, or not.
// What is left of a demand are conditions on the present state, and atoms about
// values that the step is free to choose.
type menu struct {
	*Machine
	dishes  map[*logic.Symbol][]dish
	choices map[*logic.Expr]reach.Lit // of each Contains that is asked for, and each atom about chosen values
	atoms   map[reach.Lit]*logic.Expr // the latter
	chosen  map[*logic.Symbol]bool    // stand for the values of a ?x that a demand leaves open
	aliases logic.Substitution        // of the arguments of dishes
	frozen  bool                      // time and the variables with data stay as they are

	asked    map[signed]*logic.Expr
	grounded map[signed]reach.Lit
}

// A dish is a multiset of actions of one name that some demand asks for.
type dish struct {
	actions []occurrence
	served  reach.Lit
}

// An occurrence is the arguments of an action, restated for the state that its step reaches.
type occurrence []*logic.Expr

func occurrenceOf(action *logic.Expr) occurrence {
	args := make(occurrence, len(action.Args()))
	for i, arg := range action.Args() {
		args[i] = past(arg)
	}
	return args
}

func occurrencesOf(contains *logic.Expr) (all []occurrence) {
	for _, action := range contains.Args() {
		all = append(all, occurrenceOf(action))
	}
	return all
}

// aliased names each argument that reads the state, since old(…) may not stand in an action.
func (u *menu) aliased(actions []occurrence) []occurrence {
	for _, args := range actions {
		for i, arg := range args {
			if !arg.Rigid() {
				alias := &logic.Symbol{Name: "_", Kind: logic.Witness, Sort: arg.Sort()}
				u.aliases[alias], args[i] = arg, logic.Ref(alias)
			}
		}
	}
	return actions
}

// A signed is a formula with the truth value that is wanted of it.
type signed struct {
	*logic.Expr
	wanted bool
}

func (m *Machine) newMenu(frozen bool) *menu {
	return &menu{Machine: m, frozen: frozen, aliases: logic.Substitution{}, dishes: map[*logic.Symbol][]dish{}, choices: map[*logic.Expr]reach.Lit{},
		atoms: map[reach.Lit]*logic.Expr{}, chosen: map[*logic.Symbol]bool{}, asked: map[signed]*logic.Expr{}, grounded: map[signed]reach.Lit{}}
}

// ask notes the actions that a formula asks for, and names the values that it leaves open.
func (u *menu) ask(e *logic.Expr, wanted bool) *logic.Expr {
	if !e.Has(logic.ReadsStep) {
		return e
	}
	result := u.asked[signed{e, wanted}]
	if result != nil {
		return result
	}
	switch op := e.Op(); {
	case op == logic.OpNot:
		result = logic.Not(u.ask(e.Arg(0), !wanted))
	case op == logic.OpAnd || op == logic.OpForall && wanted:
		result = e.Map(func(arg *logic.Expr) *logic.Expr { return u.ask(arg, wanted) })
	case op == logic.OpContains && !wanted:
		result = e
	case op == logic.OpOk:
		result = logic.True
	case !e.Closed() || op != logic.OpForall && op != logic.OpContains:
		giveUp("a norm asks for an action for every match of another, or tests the step inside a term")
	case op == logic.OpForall:
		y := &logic.Symbol{Name: e.Hint(), Kind: logic.Witness, Sort: e.Head().Sort}
		u.chosen[y] = true
		result = u.ask(u.Simplify(logic.Open(e, logic.Ref(y))), wanted)
	default:
		result, u.choices[e] = e, u.Input()
		name := e.Arg(0).Symbol()
		u.dishes[name] = append(u.dishes[name], dish{u.aliased(occurrencesOf(e)), u.choices[e]})
	}
	u.asked[signed{e, wanted}] = result
	return result
}

// ground returns a circuit that implies the wanted value of a formula that has
// been asked. If that value is false, the circuit is exact.
func (u *menu) ground(e *logic.Expr, wanted bool) reach.Lit {
	l, known := u.grounded[signed{e, wanted}]
	if known {
		return l
	}
	switch hole, isHole := u.holes[e.Symbol()]; {
	case isHole:
		l = hole
	case e == logic.True:
	case e.Op() == logic.OpNot:
		l = u.ground(e.Arg(0), !wanted).Not()
	case e.Op() == logic.OpAnd:
		l = u.And(u.ground(e.Arg(0), wanted), u.ground(e.Arg(1), wanted))
	case e.Op() == logic.OpContains:
		l, known = u.choices[e]
		if !known || !wanted || u.frozen {
			l = u.contains(e.Arg(0).Symbol(), occurrencesOf(e))
		}
	case e.Has(logic.ReadsStep):
		l = u.everyMatch(e)
	default:
		l = u.atom(e)
	}
	u.grounded[signed{e, wanted}] = l
	return l
}

// contains says that the dishes served hold the actions. Dishes may share an
// occurrence, so the step has as many of an action as the dish that has most.
func (u *menu) contains(name *logic.Symbol, actions []occurrence) reach.Lit {
	count := func(action occurrence, among []occurrence) *logic.Expr {
		sum := logic.Integer(0)
		for _, other := range among {
			sum = logic.New(logic.OpAdd, sum, logic.New(logic.OpIte, logic.AllEqual(action, other), logic.Integer(1), logic.Integer(0)))
		}
		return sum
	}
	var each []reach.Lit
	for i, action := range actions {
		once := logic.True
		for _, other := range slices.Concat(actions[:i], actions[i+1:]) {
			once = logic.And(once, logic.Not(logic.AllEqual(action, other)))
		}
		var some []reach.Lit
		for _, d := range u.dishes[name] {
			enough := logic.And(logic.AllEqual(action, d.actions[0]), once)
			if len(d.actions) > 1 {
				enough = logic.Not(logic.New(logic.OpLess, count(action, d.actions), count(action, actions)))
			}
			if enough != logic.Never {
				some = append(some, u.And(d.served, u.ground(u.Simplify(enough), false)))
			}
		}
		each = append(each, u.Or(some...))
	}
	return u.And(each...)
}

// everyMatch grounds "for all values, …" where that can fail only for the arguments of an action in the step.
func (u *menu) everyMatch(e *logic.Expr) reach.Lit {
	var variables []*logic.Symbol
	// Universal quantifiers within, such as those of a `_`, move to the front.
	var open func(part *logic.Expr, holds bool) *logic.Expr
	open = func(part *logic.Expr, holds bool) *logic.Expr {
		switch {
		case !part.Has(logic.ReadsStep) || part != e && !part.Mentions(variables...):
		case part.Op() == logic.OpForall && holds:
			x := &logic.Symbol{Name: part.Hint(), Kind: logic.Witness, Sort: part.Head().Sort}
			variables = append(variables, x)
			return open(logic.Open(part, logic.Ref(x)), holds)
		case part.Op() == logic.OpNot:
			return logic.Not(open(part.Arg(0), !holds))
		case part.Op() == logic.OpAnd:
			return logic.And(open(part.Arg(0), holds), open(part.Arg(1), holds))
		}
		return part
	}
	body := open(e, true)
	for guard := range logic.Subexprs(body) {
		if guard.Op() != logic.OpContains || !guard.Closed() ||
			u.Simplify(contract.Replace(body, guard, logic.Never)) != logic.True {
			continue
		}
		for _, pattern := range guard.Args() {
			if slices.ContainsFunc(pattern.Args(), func(arg *logic.Expr) bool { return slices.Contains(variables, arg.Symbol()) }) {
				if len(guard.Args()) == 1 {
					body = contract.Replace(body, guard, logic.True)
				}
				return u.eachDish(pattern, variables, body)
			}
		}
	}
	// Otherwise the body may be one of several matches: take it apart.
	if parts := conjuncts(body); len(parts) > 1 && len(variables) > 0 {
		var each []reach.Lit
		for _, part := range parts {
			each = append(each, u.ground(u.Simplify(logic.Not(exists(variables, logic.Not(part)))), true))
		}
		return u.And(each...)
	}
	if !body.Mentions(variables...) && len(variables) > 0 {
		return u.ground(body, true)
	}
	giveUp("a norm ranges over values that are not plain arguments of an action in the step")
	return reach.False
}

// conjuncts splits a formula, and distributes a disjunction over the first conjunction in it that reads the step.
func conjuncts(e *logic.Expr) []*logic.Expr {
	if e.Op() != logic.OpNot {
		return logic.Operands(logic.OpAnd, e)
	}
	factors := logic.Operands(logic.OpAnd, e.Arg(0))
	for i, factor := range factors {
		if factor.Op() == logic.OpNot && factor.Arg(0).Op() == logic.OpAnd && factor.Has(logic.ReadsStep) {
			var parts []*logic.Expr
			for _, alternative := range logic.Operands(logic.OpAnd, factor.Arg(0)) {
				factors[i] = logic.Not(alternative)
				parts = append(parts, logic.Not(logic.And(factors...)))
			}
			return parts
		}
	}
	return []*logic.Expr{e}
}

// eachDish says that body holds for each served action that matches the pattern.
func (u *menu) eachDish(pattern *logic.Expr, variables []*logic.Symbol, body *logic.Expr) reach.Lit {
	var each []reach.Lit
	for _, d := range u.dishes[pattern.Symbol()] {
		for _, action := range d.actions {
			σ := logic.Substitution{}
			for i, arg := range pattern.Args() {
				if x := arg.Symbol(); slices.Contains(variables, x) && x.Sort.Accepts(action[i].Sort()) {
					σ[x] = action[i]
				}
			}
			if len(σ) == 0 {
				giveUp("a ?x of sort Int is matched with an argument of sort Real")
			}
			left := slices.DeleteFunc(slices.Clone(variables), func(x *logic.Symbol) bool { return σ[x] != nil })
			fails := logic.And(logic.AllEqual(occurrenceOf(substitute(σ, pattern)), action), logic.Not(substitute(σ, body)))
			each = append(each, u.Implies(d.served, u.ground(u.Simplify(logic.Not(exists(left, fails))), true)))
		}
	}
	return u.And(each...)
}

// atom grounds a formula that is not about the actions of the step.
func (u *menu) atom(e *logic.Expr) reach.Lit {
	if plain := substitute(u.aliases, e); plain != e {
		return u.ground(u.Simplify(plain), true)
	}
	if l, known := u.withUpdates(e); known {
		return l
	}
	if u.frozen && e.Has(logic.ReadsState) && (e.Op() != logic.OpRef || len(e.Args()) > 0 || u.kept[e.Symbol()]) {
		for part := range logic.Subexprs(e) {
			if part.Op() == logic.OpRef && u.kept[part.Symbol()] {
				giveUp("the steps that would free a duty change %s, which the contract keeps, in too many ways", part.Symbol().Name)
			}
		}
		return u.ground(u.Simplify(past(e)), true)
	}
	if !e.Has(logic.ReadsState) && !e.MentionsFunc(func(s *logic.Symbol) bool { return u.chosen[s] }) {
		return u.then(e)
	}
	if now := logic.Ref(logic.Now); e.Op() == logic.OpEqual && slices.Contains(e.Args(), now) {
		less := func(i int) reach.Lit { return u.ground(logic.New(logic.OpLess, e.Arg(i), e.Arg(1-i)), true) }
		return u.And(less(0).Not(), less(1).Not())
	}
	if _, known := u.choices[e]; !known {
		u.choices[e] = u.Input()
		u.atoms[u.choices[e]] = e
	}
	return u.choices[e]
}

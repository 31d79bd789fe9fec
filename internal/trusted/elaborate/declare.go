package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// declare enters the names of a declaration, and leaves the rest of it for later.
func (u *unit) declare(decl syntax.Decl) {
	switch d := decl.(type) {
	case *syntax.PartyDecl:
		u.declareMembers(u.party, d.Names)
	case *syntax.EnumDecl:
		u.declareMembers(u.declareSort(d.Name, logic.Enumerated), d.Values)
	case *syntax.SortDecl:
		for _, name := range d.Names {
			u.declareSort(name, logic.Opaque)
		}
	case *syntax.VarDecl:
		for _, signature := range d.Names {
			u.declareVariable(d, signature)
		}
	case *syntax.ActionDecl:
		for _, action := range d.Actions {
			u.declareAction(action, d.Power)
		}
	case *syntax.ConflictDecl:
		u.beforeFormulas(func(c *context) { c.conflicts(d) })
	case *syntax.AssumeDecl:
		u.beforeFormulas(func(c *context) { c.assumption(d) })
	case *syntax.DefineDecl:
		u.declareDefine(d)
	case *syntax.ContractDecl:
		u.declareContract(d)
	case *syntax.ModelDecl:
		model := &spec.FiniteModel{Name: d.Name.Text, Span: d.Span}
		u.add(models, d.Name, &entity{model: model, finish: func(c *context) { c.model(d, model) }},
			func(m *spec.Module) { m.Models = append(m.Models, model) })
	case *syntax.SystemDecl:
		u.declareSystem(d)
	case *syntax.ProcedureDecl:
		u.declareProcedure(d)
	case *syntax.ClaimDecl:
		u.declareClaim(d)
	}
}

// beforeFormulas elaborates a law ahead of the contracts and claims, which depend on it wherever it is declared.
func (u *unit) beforeFormulas(f func(*context)) { u.sooner = append(u.sooner, func() { u.try(f) }) }

// add enters a name, unless it is taken. Once its entity is finished, keep may put it into the module.
func (u *unit) add(space namespace, name syntax.Ident, e *entity, keep func(*spec.Module)) {
	e.span = name.Span
	_, isKind := kindRange(name.Text)
	switch taken := u.scope.names[key{space, name.Text}]; {
	case taken != nil && taken.span.Source != nil && (space != claims || taken.span.Source == name.Span.Source):
		u.errorf(name.Span, "`%s` is already declared, at %s; choose another name", name.Text, taken.span.Location())
	case space == values && isBuiltIn(name.Text), space == sorts && (taken != nil || isKind || name.Text == "Formula"):
		u.errorf(name.Span, "`%s` is built in; choose another name", name.Text)
	default:
		u.scope.names[key{space, name.Text}] = e
	}
	u.later = append(u.later, func() {
		if u.complete(e) && keep != nil {
			keep(u.scope.module)
		}
	})
}

func (u *unit) declareSort(name syntax.Ident, kind logic.SortKind) *logic.Sort {
	sort := &logic.Sort{Name: name.Text, Kind: kind}
	u.add(sorts, name, &entity{sort: sort}, nil)
	u.scope.module.Sorts = append(u.scope.module.Sorts, sort)
	return sort
}

func (u *unit) declareMembers(sort *logic.Sort, names []syntax.Ident) {
	for _, name := range names {
		member := &logic.Symbol{Name: name.Text, Kind: logic.Member, Sort: sort}
		sort.Members = append(sort.Members, member)
		u.add(values, name, &entity{symbol: member}, nil)
	}
}

// declareSymbol declares a constant, a variable or an action. Its finish runs after its parameters are known.
// A nil finish says that the symbol is complete.
func (u *unit) declareSymbol(symbol *logic.Symbol, signature syntax.Signature, finish func(*context, *spec.Declared)) {
	declared := &spec.Declared{Symbol: symbol, Span: signature.Name.Span}
	symbol.ShownIn = u.calendar
	e := &entity{symbol: symbol}
	if finish != nil {
		e.finish = func(c *context) {
			checkDistinct(signature.Params)
			for _, param := range signature.Params {
				symbol.Params = append(symbol.Params, logic.NewParam(param.Name.Text, c.writtenSort(param.Sort)))
			}
			finish(c, declared)
		}
	}
	u.add(keyOf(symbol).space, signature.Name, e, func(m *spec.Module) { m.Symbols = append(m.Symbols, *declared) })
}

func (u *unit) declareAction(action syntax.ActionSignature, power bool) {
	if value := u.scope.names[key{values, action.Name.Text}]; value != nil && value.define != nil {
		u.errorf(action.Name.Span, "`%s` is already defined, at %s; choose another name", action.Name.Text, value.span.Location())
	}
	symbol := &logic.Symbol{Name: action.Name.Text, Kind: logic.ActionName, Sort: logic.Action, Power: power}
	if len(action.Params) == 0 && action.By.Text == "" {
		u.declareSymbol(symbol, action.Signature, nil)
		return
	}
	u.declareSymbol(symbol, action.Signature, func(c *context, declared *spec.Declared) {
		by := action.By
		if by.Text == "" {
			return
		}
		if i := slices.IndexFunc(symbol.Params, func(p logic.Param) bool { return p.Name == by.Text }); i >= 0 {
			if symbol.Params[i].Sort.Kind == logic.BuiltIn {
				fail(by.Span, "`%s` is of sort %s, so it names no party; declare it as %[1]s: Party",
					by.Text, symbol.Params[i].Sort.Name)
			}
			declared.ByParam = i + 1
			return
		}
		found := c.lookup(key{values, by.Text}, by.Span)
		if found == nil {
			panic(c.unknown(values, by.Text, by.Span, "party", "declare it with `party "+by.Text+"`"))
		}
		declared.By = found.symbol
		if found.symbol == nil || found.symbol.Kind != logic.Member || found.symbol.Sort != u.party {
			fail(by.Span, "`%s` is not a party; write a name declared with `party`, or a parameter of the action", by.Text)
		}
	})
}

func (u *unit) declareVariable(d *syntax.VarDecl, signature syntax.Signature) {
	symbol := &logic.Symbol{Name: signature.Name.Text, Kind: logic.Variable}
	if d.Const {
		symbol.Kind = logic.Constant
	}
	if len(signature.Params) == 0 && d.Sort.Text == logic.Bool.Name && d.Value == nil && len(d.Updates) == 0 {
		symbol.Sort = logic.Bool
		u.declareSymbol(symbol, signature, nil)
		return
	}
	u.declareSymbol(symbol, signature, func(c *context, _ *spec.Declared) {
		written := logic.NewParam(symbol.Name, c.writtenSort(d.Sort))
		symbol.Sort, symbol.As = written.Sort, written.As
		switch {
		case !d.Const:
		case len(d.Updates) > 0:
			fail(d.Updates[0].Step.Span, "a const never changes; write `var`")
		case d.Value != nil && len(symbol.Params) > 0:
			fail(d.Value.Span, "a const with arguments cannot be given a value; write define %s(…) := …", symbol.Name)
		case d.Value != nil:
			value := c.translatable(c.ofSort(d.Value, symbol.Written()), d.Value.Span)
			if !value.Rigid() {
				fail(d.Value.Span, "the value of a const cannot depend on the state; write define %s := …", symbol.Name)
			}
			symbol.Value = withinLimits(&syntax.Expr{Text: symbol.Name, Span: d.Value.Span}, translated(value))
			c.quotedBy(symbol, d.Value.Span)
		}
	})
	if !d.Const && (d.Value != nil || len(d.Updates) > 0) {
		u.beforeFormulas(func(c *context) { c.kept(d, signature) })
	}
}

// quotedBy makes the value of a constant a law if it is a text, so that every
// model has that value, whether or not a goal names the constant.
func (c *context) quotedBy(constant *logic.Symbol, at syntax.Span) {
	if constant.Sort.Kind == logic.Opaque {
		given := logic.New(logic.OpEqual, logic.Ref(constant), constant.Value)
		c.module.Laws = append(c.module.Laws, logic.Law{Name: constant.Name, Kind: logic.Assumption, Formula: given, Span: at})
	}
}

// translated returns the translation of what is known to have one.
func translated(e *logic.Expr) *logic.Expr {
	core, _ := logic.Translate(e)
	return core
}

// maxUpdates bounds the updates of one variable, whose law grows with their cube.
const maxUpdates = 16

// kept elaborates the first value and the updates of a variable that the contract keeps.
func (c *context) kept(d *syntax.VarDecl, signature syntax.Signature) {
	name := signature.Name
	found := c.lookup(key{values, name.Text}, name.Span)
	switch {
	case found == nil || found.span != name.Span:
		panic(reported) // its name was taken
	case len(d.Updates) == 0:
		fail(d.Value.Span, "a var with a value needs updates, as in `on pay(?x) := %s - x`; write `const` if it never changes", name.Text)
	case d.Value == nil:
		fail(name.Span, "a var with updates needs its first value; write var %s: %s = … on …", name.Text, d.Sort.Text)
	}
	if len(d.Updates) > maxUpdates {
		fail(name.Span, "`%s` has more than the limit of %d updates; split it into several variables", name.Text, maxUpdates)
	}
	kept := &logic.Kept{Variable: found.symbol}
	for _, param := range kept.Variable.Params {
		kept.Params = append(kept.Params, c.bring(param.Symbol(logic.Witness)))
	}
	present := func(e *syntax.Expr) *logic.Expr {
		value := c.translatable(c.ofSort(e, kept.Variable.Written()), e.Span)
		if !value.Present() {
			fail(e.Span, "this value is read in one state, so it can hold only constants, variables and facts")
		}
		return value
	}
	kept.Initial = present(d.Value)
	for _, update := range d.Updates {
		g, p := c.openAction(update.Step, kept.Params...)
		refuseModal(g, update.Step.Span)
		if !g.IsStep() {
			fail(update.Step.Span, "`on` takes a single step; write a | b for either of two")
		}
		value := p.within(c, func() *logic.Expr { return present(update.Value) })
		g, free := p.close(g, p.shared)
		if slices.ContainsFunc(free, func(x *logic.Symbol) bool { return !inEveryBranch(x, g) }) {
			fail(update.Step.Span, "an update applies once for each match, so each side of | needs the same ?x and no _; write one `on` for each side")
		}
		c.translatable(logic.New(logic.OpDone, g), update.Step.Span)
		kept.Updates = append(kept.Updates, logic.Update{Pattern: free, Step: g, Value: value})
	}
	for _, effect := range kept.Effects() {
		if slices.ContainsFunc(slices.Collect(logic.Subexprs(effect.Guard)), func(e *logic.Expr) bool {
			return e == logic.Ok || e.Op() == logic.OpRef && e.Symbol() == kept.Variable
		}) {
			fail(name.Span, "the `where` of an update is read after the step, when %s and ok depend on that update; write old(%[1]s)", name.Text)
		}
	}
	law := kept.Law()
	law.Span = name.Span
	c.module.Kept = append(c.module.Kept, kept)
	c.module.Laws = append(c.module.Laws, law)
}

// refuseModal refuses a step that would put a modality into a law.
func refuseModal(g *logic.Expr, at syntax.Span) {
	if g.Has(logic.Modal) {
		fail(at, "this speaks of one step, so its `where` can hold no modality or norm; write a fact for the condition")
	}
}

// maxExclusive bounds an `exclusive`, which makes one law for each pair of its actions.
const maxExclusive = 300

func (c *context) conflicts(d *syntax.ConflictDecl) {
	if len(d.Actions) > maxExclusive {
		fail(d.Span, "more than %d actions exclude each other; make them one action with an argument", maxExclusive)
	}
	// A ?x that several of the actions have is the same value in all.
	var named []*logic.Symbol
	steps := make([]*logic.Expr, len(d.Actions))
	for i, action := range d.Actions {
		g, p := c.openAction(action, named...)
		refuseModal(g, action.Span)
		if !g.IsStep() {
			fail(action.Span, "a conflict is between single steps; write one `conflict` for each pair")
		}
		var free []*logic.Symbol
		g, free = p.close(g, slices.DeleteFunc(p.shared, func(x *logic.Symbol) bool { return x.Name == "" }))
		named, steps[i] = append(named, free...), c.translatable(logic.New(logic.OpDone, g), action.Span)
	}
	for i, a := range steps {
		for j, b := range steps[:i] {
			if a == b {
				fail(d.Actions[i].Span, "this would forbid `%s` altogether; write `assume !done(%[1]s & %[1]s)` for at most one in a step", d.Actions[i])
			}
			law := logic.New(logic.OpOr, logic.Not(b), logic.Not(a))
			c.module.Laws = append(c.module.Laws, logic.Law{
				Name: d.Actions[j].String() + " # " + d.Actions[i].String(), Kind: logic.Conflict,
				Formula: quantify(logic.OpForall, occurring(named, law), law), Span: d.Span,
			})
		}
	}
}

func (c *context) assumption(d *syntax.AssumeDecl) {
	formula := c.translatable(c.formula(d.Body), d.Body.Span)
	for part := range logic.Subexprs(formula) {
		if part == logic.Ok || part.Has(logic.Modal|logic.ReadsPast) {
			fail(d.Body.Span, "an `assume` is a condition on one state, with no modality, norm, `old` or `ok`; make this a clause, or a premise of the theorem")
		}
	}
	name := d.Name.Text
	if name == "" {
		name = d.Body.String()
	}
	c.module.Laws = append(c.module.Laws, logic.Law{Name: name, Kind: logic.Assumption, Formula: formula, Span: d.Span})
}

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
		u.beforeFormulas(func(r *reader) { lawReader{r}.conflicts(d) })
	case *syntax.AssumeDecl:
		u.beforeFormulas(func(r *reader) { lawReader{r}.assumption(d) })
	case *syntax.DefineDecl:
		u.declareDefine(d)
	case *syntax.FunctionDecl:
		u.declareFunction(d)
	case *syntax.ContractDecl:
		u.declareContract(d)
	case *syntax.ModelDecl:
		model := &spec.FiniteModel{Name: d.Name.Text, Span: d.Span}
		u.add(models, d.Name, &entity{model: model, finish: func(r *reader) { modelReader{r}.model(d, model) }},
			func(m *spec.Module) { m.Models = append(m.Models, model) })
	case *syntax.SystemDecl:
		u.declareSystem(d)
	case *syntax.ClassDecl:
		u.declareClass(d)
	case *syntax.ProcedureDecl:
		u.declareProcedure(d)
	case *syntax.ClaimDecl:
		u.declareClaim(d)
	}
}

// beforeFormulas elaborates a law ahead of the contracts and claims, which depend on it wherever it is declared.
func (u *unit) beforeFormulas(f func(*reader)) { u.sooner = append(u.sooner, func() { u.try(f) }) }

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
func (u *unit) declareSymbol(symbol *logic.Symbol, signature syntax.Signature, finish func(*reader, *spec.Declared)) {
	declared := &spec.Declared{Symbol: symbol, Span: signature.Name.Span}
	symbol.ShownIn = u.calendar
	e := &entity{symbol: symbol}
	if finish != nil {
		e.finish = func(r *reader) {
			checkDistinct(signature.Params)
			for _, param := range signature.Params {
				symbol.Params = append(symbol.Params, logic.NewParam(param.Name.Text, r.writtenSort(param.Sort)))
			}
			finish(r, declared)
			for i, param := range symbol.Params {
				if param.Sort.Key != nil && symbol.Definition == nil {
					fail(signature.Params[i].Sort.Span, "only a function, a define or a claim can take a sequence, a set or a map")
				}
			}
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
	u.declareSymbol(symbol, action.Signature, func(r *reader, declared *spec.Declared) {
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
		found := r.lookup(key{values, by.Text}, by.Span)
		if found == nil {
			panic(r.unknown(values, by.Text, by.Span, "party", "declare it with `party "+by.Text+"`"))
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
	u.declareSymbol(symbol, signature, func(r *reader, _ *spec.Declared) {
		written := logic.NewParam(symbol.Name, r.writtenSort(d.Sort))
		symbol.Sort, symbol.As = written.Sort, written.As
		switch {
		case symbol.Sort.Key != nil && (!d.Const || len(symbol.Params) > 0):
			fail(d.Sort.Span, "outside a system or a procedure, only a const without arguments can be a sequence, a set or a map")
		case d.Value == nil && isSetSort(d.Sort.Text):
			r.module.Laws = append(r.module.Laws, logic.Law{Name: symbol.Name, Kind: logic.Assumption, Formula: finite(d.Sort.Text, logic.Ref(symbol)), Span: d.Span})
		case !d.Const:
		case len(d.Updates) > 0:
			fail(d.Updates[0].Step.Span, "a const never changes; write `var`")
		case d.Value != nil && len(symbol.Params) > 0:
			fail(d.Value.Span, "a const with arguments cannot be given a value; write define %s(…) := …", symbol.Name)
		case d.Value != nil:
			value := r.translatable(r.ofSort(d.Value, symbol.Written()), d.Value.Span)
			if !value.Rigid() {
				fail(d.Value.Span, "the value of a const cannot depend on the state; write define %s := …", symbol.Name)
			}
			symbol.Value = withinLimits(&syntax.Expr{Text: symbol.Name, Span: d.Value.Span}, translated(value))
			lawReader{r}.quotedBy(symbol, d.Value.Span)
		}
	})
	if !d.Const && (d.Value != nil || len(d.Updates) > 0) {
		u.beforeFormulas(func(r *reader) { lawReader{r}.kept(d, signature) })
	}
}

// translated returns the translation of what is known to have one.
func translated(e *logic.Expr) *logic.Expr {
	core, _ := logic.Translate(e)
	return core
}

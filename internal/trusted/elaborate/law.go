package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/evolution"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A lawReader elaborates the declarations that make laws.
type lawReader struct{ *reader }

// quotedBy makes the value of a constant a law if it is a text, so that every
// model has that value, whether or not a goal names the constant.
func (r lawReader) quotedBy(constant *logic.Symbol, at syntax.Span) {
	if constant.Sort.Kind == logic.Opaque {
		given := logic.New(logic.OpEqual, logic.Ref(constant), constant.Value)
		r.module.Laws = append(r.module.Laws, logic.Law{Name: constant.Name, Kind: logic.Assumption, Formula: given, Span: at})
	}
}

// maxUpdates bounds the updates of one variable, whose law grows with their cube.
const maxUpdates = 16

// kept elaborates the first value and the updates of a variable that the contract keeps.
func (r lawReader) kept(d *syntax.VarDecl, signature syntax.Signature) {
	name := signature.Name
	found := r.lookup(key{values, name.Text}, name.Span)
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
		kept.Params = append(kept.Params, r.bring(param.Symbol(logic.Witness)))
	}
	present := func(e *syntax.Expr) *logic.Expr {
		value := r.translatable(r.ofSort(e, kept.Variable.Written()), e.Span)
		if !value.Present() {
			fail(e.Span, "this value is read in one state, so it can hold only constants, variables and facts")
		}
		return value
	}
	kept.Initial = present(d.Value)
	for _, update := range d.Updates {
		g, p := r.openAction(update.Step, kept.Params...)
		refuseModal(g, update.Step.Span)
		if !g.IsStep() {
			fail(update.Step.Span, "`on` takes a single step; write a | b for either of two")
		}
		value := p.within(func() *logic.Expr { return present(update.Value) })
		g, free := p.close(g, p.shared)
		if slices.ContainsFunc(free, func(x *logic.Symbol) bool { return !inEveryBranch(x, g) }) {
			fail(update.Step.Span, "an update applies once for each match, so each side of | needs the same ?x and no _; write one `on` for each side")
		}
		r.translatable(logic.New(logic.OpDone, g), update.Step.Span)
		kept.Updates = append(kept.Updates, logic.Update{Pattern: free, Step: g, Value: value})
	}
	for _, effect := range kept.Effects() {
		if slices.ContainsFunc(slices.Collect(logic.Subexprs(effect.Guard)), func(e *logic.Expr) bool {
			return e == logic.Ok || e.Op() == logic.OpRef && e.Symbol() == kept.Variable
		}) {
			fail(name.Span, "the `where` of an update is read after the step, when %s and ok depend on that update; write old(%[1]s)", name.Text)
		}
	}
	// A circle would make laws that no step obeys, or no first state.
	all := append(slices.Clip(r.module.Kept), kept)
	if slices.Contains(spec.ReadAfter(all, kept.Variable), kept.Variable) {
		fail(name.Span, "the `where` of an update is read after the step, and this one reads a value that depends on %s; write old(…) around that", name.Text)
	}
	for read, i := logic.Symbols(kept.Initial), 0; i < len(read); i++ {
		if read[i] == kept.Variable {
			fail(d.Value.Span, "the first value of `%s` depends on itself", name.Text)
		} else if j := slices.IndexFunc(all, func(k *logic.Kept) bool { return k.Variable == read[i] }); j >= 0 {
			read = union(read, logic.Symbols(all[j].Initial))
		}
	}
	law := evolution.Law(kept)
	law.Span = name.Span
	r.module.Kept = append(r.module.Kept, kept)
	r.module.Laws = append(r.module.Laws, law)
}

// refuseModal refuses a step that would put a modality into a law.
func refuseModal(g *logic.Expr, at syntax.Span) {
	if g.Has(logic.Modal) {
		fail(at, "this speaks of one step, so its `where` can hold no modality or norm; write a fact for the condition")
	}
}

// maxExclusive bounds an `exclusive`, which makes one law for each pair of its actions.
const maxExclusive = 300

func (r lawReader) conflicts(d *syntax.ConflictDecl) {
	if len(d.Actions) > maxExclusive {
		fail(d.Span, "more than %d actions exclude each other; make them one action with an argument", maxExclusive)
	}
	// A ?x that several of the actions have is the same value in all.
	var named []*logic.Symbol
	steps := make([]*logic.Expr, len(d.Actions))
	for i, action := range d.Actions {
		g, p := r.openAction(action, named...)
		refuseModal(g, action.Span)
		if !g.IsStep() {
			fail(action.Span, "a conflict is between single steps; write one `conflict` for each pair")
		}
		var free []*logic.Symbol
		g, free = p.close(g, slices.DeleteFunc(p.shared, func(x *logic.Symbol) bool { return x.Name == "" }))
		named, steps[i] = append(named, free...), r.translatable(logic.New(logic.OpDone, g), action.Span)
	}
	for i, a := range steps {
		for j, b := range steps[:i] {
			if a == b {
				fail(d.Actions[i].Span, "this would forbid `%s` altogether; write `assume !done(%[1]s & %[1]s)` for at most one in a step", d.Actions[i])
			}
			law := logic.New(logic.OpOr, logic.Not(b), logic.Not(a))
			r.module.Laws = append(r.module.Laws, logic.Law{
				Name: d.Actions[j].String() + " # " + d.Actions[i].String(), Kind: logic.Conflict,
				Formula: r.quantify(logic.OpForall, occurring(named, law), law), Span: d.Span,
			})
		}
	}
}

func (r lawReader) assumption(d *syntax.AssumeDecl) {
	formula := r.translatable(r.formula(d.Body), d.Body.Span)
	for part := range logic.Subexprs(formula) {
		if part == logic.Ok || part.Has(logic.Modal|logic.ReadsPast) {
			fail(d.Body.Span, "an `assume` is a condition on one state, with no modality, norm, `old` or `ok`; make this a clause, or a premise of the theorem")
		}
	}
	name := d.Name.Text
	if name == "" {
		name = d.Body.String()
	}
	r.module.Laws = append(r.module.Laws, logic.Law{Name: name, Kind: logic.Assumption, Formula: formula, Span: d.Span})
}

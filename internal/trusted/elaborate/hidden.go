package elaborate

import (
	"cmp"
	"fmt"

	"github.com/clprove/clprove/internal/trusted/evolution"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A hiddenDeclarer gives the module the variables for terms of history.
type hiddenDeclarer struct{ *resolver }

// hidden returns the variable for a history, which equal ones share, and gives the module its law.
func (r hiddenDeclarer) hidden(at syntax.Span, h *logic.History, written *logic.Sort) *logic.Symbol {
	name := historyName(h, written)
	if known := r.names[key{values, name}]; known != nil {
		return known.symbol
	}
	if r.ahead {
		panic(reported)
	} else if !r.ownsModule() {
		fail(at, "this term of history is not in the file; state it there")
	}
	h.Variable = logic.NewParam(name, written).Symbol(logic.Variable)
	h.Variable.History, h.Variable.ShownIn = h, h.Calendar
	for _, x := range h.Params {
		h.Variable.Params = append(h.Variable.Params, logic.NewParam(x.Name, x.Written()))
	}
	return r.keepHidden(at, h.Variable, func() (*logic.Kept, logic.Law) { return evolution.OfHistory(h, r.companions(at, h, written)) })
}

func (r hiddenDeclarer) companions(at syntax.Span, h *logic.History, written *logic.Sort) (with evolution.Companions) {
	variant := func(written *logic.Sort, change func(*logic.History)) *logic.Expr {
		other := *h
		change(&other)
		other.Params = occurring(h.Params, partsOf(&other))
		return logic.Ref(r.hidden(at, &other, written), logic.Refs(other.Params)...)
	}
	if h.Window == logic.InPrevious {
		with.Present = variant(written, func(other *logic.History) { other.Window = logic.InThis })
	} else if h.Window == logic.InLast || h.Aggregate == logic.Min || h.Aggregate == logic.Max {
		with.Count = variant(logic.Int, func(other *logic.History) {
			other.Step, _ = (&pattern{reader: new(reader), all: h.Pattern}).close(h.Step, nil)
			other.Aggregate, other.Pattern, other.Value = logic.Count, nil, logic.Integer(1)
		})
	}
	if h.Window == logic.InLast {
		time := func(kept *logic.Kept) *logic.Expr {
			variable := r.keepHidden(at, kept.Variable, func() (*logic.Kept, logic.Law) { return kept, evolution.Law(kept) })
			return logic.Ref(variable, with.Count.Args()...)
		}
		times := evolution.Times(with.Count.Symbol().History)
		with.Oldest, with.Newest = time(times[0]), time(times[1])
	}
	return with
}

// A hiddenVariable is made once for all the files of a session, so that two which import the same names agree.
type hiddenVariable struct {
	entity *entity
	kept   *logic.Kept
	law    logic.Law
}

// keepHidden gives the module a hidden variable and its law, or its namesake if there is one.
func (r hiddenDeclarer) keepHidden(at syntax.Span, variable *logic.Symbol, define func() (*logic.Kept, logic.Law)) *logic.Symbol {
	k := keyOf(variable)
	if known := r.names[k]; known != nil {
		return known.symbol
	}
	made := &hiddenVariable{entity: &entity{symbol: variable}}
	if r.unit != nil {
		made = cmp.Or(r.unit.hidden[k], made)
		r.unit.hidden[k] = made
	}
	r.names[k] = made.entity
	if kept, law := define(); made.kept == nil {
		made.kept, made.law = kept, law
		made.law.Span = at
	}
	r.module.Kept = append(r.module.Kept, made.kept)
	r.module.Laws = append(r.module.Laws, made.law)
	return made.entity.symbol
}

// historyName is the same for equal terms, whatever their variables are called, and in every run.
func historyName(h *logic.History, written *logic.Sort) string {
	plain := *h
	plain.Variable = logic.NewParam("", written).Symbol(logic.Variable)
	plain.Variable.History = &plain
	var args []*logic.Expr
	for i, x := range h.Params {
		param := logic.NewParam(fmt.Sprintf("%s'%d", x.Written().Name, i+1), x.Written())
		plain.Variable.Params = append(plain.Variable.Params, param)
		args = append(args, logic.Ref(param.Symbol(logic.Witness)))
	}
	return notation.Canonical(logic.Ref(plain.Variable, args...))
}

package conduct

import (
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// StartsEarly says of the first state that it comes before every date that the clauses name: as a
// deadline, as a trigger, in a comparison with a time, or by a constant. Where an `assume` says how early the time can be, that takes its place.
func StartsEarly(networks ...*network.Network) *logic.Expr {
	for _, law := range networks[0].Module.Laws {
		if law.Kind == logic.Assumption && law.Formula.Mentions(logic.Now) && logic.Drift(core(law.Formula))&logic.Rises != 0 {
			return logic.True
		}
	}
	var formulas, bounds []*logic.Expr
	for _, net := range networks {
		for _, clause := range net.Clauses {
			formulas = append(formulas, clause.Formula)
		}
	}
	named := func(term *logic.Expr, as *logic.Sort) {
		if term == nil || as == nil || !term.Closed() || !term.Rigid() {
			return
		}
		if term = core(term); as == logic.Date && term.Sort() == logic.Int {
			term = networks[0].Module.Calendar.Apply(logic.Midnight, term)
		}
		bounds = append(bounds, logic.New(logic.OpLess, logic.Ref(logic.Now), term))
	}
	for e := range logic.Subexprs(formulas...) {
		switch op := e.Op(); op {
		case logic.OpRef:
			if e.Symbol().Kind == logic.Constant && e.Symbol().Calendar == nil {
				named(e, e.Symbol().As)
			}
		case logic.OpPeriod:
			named(e.Arg(0), map[logic.Unit]*logic.Sort{logic.UpToDay: logic.Date, logic.UpToInstant: logic.Time}[logic.Unit(e.Head().Index)])
		case logic.OpEvery:
			named(e.Arg(2), logic.Date)
		case logic.OpEqual, logic.OpNotEqual, logic.OpLess, logic.OpAtMost, logic.OpGreater, logic.OpAtLeast:
			for i, side := range e.Args() {
				if other := e.Arg(1 - i); other.Mentions(logic.Now) {
					named(side, logic.As(other, nil))
				}
			}
		}
	}
	return logic.And(bounds...)
}

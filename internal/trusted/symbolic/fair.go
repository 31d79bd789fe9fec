package symbolic

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// Fairly returns a core formula in which whatever must come about on all runs
// need do so only on the fair ones. That is each least fixpoint mu X. B(X) whose
// X stands beneath just one box, as in `eventually` and `until`. It becomes
//
//	mu X. B(X) or exists a. nu Y. enabled(a) and B(X or !done(a) and Y)
//
// with one such disjunct for each fair event: a run that stays in Y for ever is not fair. A
// strongly fair event has a second, with "X or enabled(a) comes about" in place of enabled(a).
// The result implies what is meant, unless denied says that such a fixpoint stands under a negation.
func Fairly(system *spec.System, formula *logic.Expr) (fair *logic.Expr, denied bool) {
	type visit struct {
		expr     *logic.Expr
		positive bool
	}
	known := map[visit]*logic.Expr{}
	var walk func(e *logic.Expr, positive bool) *logic.Expr
	walk = func(e *logic.Expr, positive bool) *logic.Expr {
		here := visit{e, positive}
		if !e.Has(logic.Modal) || len(system.Fair) == 0 {
			return e
		}
		if known[here] != nil {
			return known[here]
		}
		switch e.Op() {
		case logic.OpNot:
			known[here] = logic.Not(walk(e.Arg(0), !positive))
		case logic.OpForall:
			x := e.Variable()
			known[here] = logic.Bind(logic.OpForall, x, walk(logic.Open(e, logic.Ref(x)), positive))
		case logic.OpNu:
			z := fixpointVariable()
			body := walk(logic.Open(e, logic.Ref(z)), positive)
			known[here] = logic.Bind(logic.OpNu, z, body)
			if nu := known[here]; body.Mentions(z) && afterOneStep(body, z, true, false) {
				denied = denied || positive
				known[here] = logic.Not(inevitable(system, logic.Never, true, func(x *logic.Expr) *logic.Expr {
					return logic.Not(logic.Open(nu, logic.Not(x)))
				}))
			}
		default:
			known[here] = e.Map(func(part *logic.Expr) *logic.Expr { return walk(part, positive) })
		}
		return known[here]
	}
	return Core(walk(formula, true)), denied
}

func fixpointVariable() *logic.Symbol {
	return &logic.Symbol{Name: "X", Kind: logic.Variable, Sort: logic.Bool}
}

// afterOneStep reports whether each z in e stands beneath exactly one modality, which is a diamond, and in no fixpoint.
func afterOneStep(e *logic.Expr, z *logic.Symbol, positive, beneath bool) bool {
	switch op := e.Op(); {
	case !e.Mentions(z):
		return true
	case op == logic.OpRef:
		return beneath
	case op == logic.OpNu, op == logic.OpNext && (beneath || positive):
		return false
	}
	return !slices.ContainsFunc(e.Args(), func(arg *logic.Expr) bool {
		return !afterOneStep(arg, z, positive != (e.Op() == logic.OpNot), beneath || e.Op() == logic.OpNext)
	})
}

// inevitable returns mu X. (the disjuncts of weak fairness) or (those of strong) or exit or body(X), in that order.
func inevitable(system *spec.System, exit *logic.Expr, strongly bool, body func(*logic.Expr) *logic.Expr) *logic.Expr {
	z := fixpointVariable()
	x := logic.Not(logic.Ref(z))
	var weak, strong []*logic.Expr
	for _, fair := range system.Fair {
		instances, enabled, done := FairStep(system, fair.Event)
		while := func(pending *logic.Expr) *logic.Expr {
			y := fixpointVariable()
			return logic.Exists(instances, logic.Bind(logic.OpNu, y, logic.And(pending, body(logic.Or(x, logic.And(logic.Not(done), logic.Ref(y)))))))
		}
		weak = append(weak, while(enabled))
		if fair.Strong && strongly {
			strong = append(strong, while(inevitable(system, logic.Or(x, enabled), false, body)))
		}
	}
	none := logic.And(logic.Not(exit), logic.Not(body(x)))
	for _, disjunct := range slices.Backward(append(weak, strong...)) {
		none = logic.And(logic.Not(disjunct), none)
	}
	return logic.Not(logic.Bind(logic.OpNu, z, none))
}

// FairStep returns those of an event's arguments that are not numbers, and says
// that with some numbers for the others it is enabled, and that it has just been done, alone or not.
func FairStep(system *spec.System, event *spec.Event) (instances []*logic.Symbol, enabled, done *logic.Expr) {
	var numbers []*logic.Symbol
	for _, arg := range event.Args {
		if arg.Sort.Numeric() {
			numbers = append(numbers, arg)
		} else {
			instances = append(instances, arg)
		}
	}
	done = Exactly(event)
	for _, other := range system.Events {
		if other != event && slices.ContainsFunc(other.Acts(), func(act *logic.Expr) bool { return act.Symbol() == event.Action }) {
			done = logic.New(logic.OpContains, event.Acts()...)
		}
	}
	return instances, logic.Exists(numbers, Enabled(system, nil, event)), logic.Exists(numbers, done)
}

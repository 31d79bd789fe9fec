package simulate

import (
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// A policy chooses the moves of one walk. Each uses only some of the actions, so that the others do not keep undoing them.
type policy struct {
	*search
	actions   []*logic.Symbol
	diligent  bool          // it meets the duties that a move would violate
	neglected *logic.Symbol // but never by this action

	reader *model.Reader // of the present state
}

func (s *search) newPolicy() *policy {
	const usualActions = 3
	p := &policy{search: s, diligent: s.random.IntN(4) > 0}
	for _, action := range s.actions {
		if s.random.IntN(len(s.actions)) < usualActions {
			p.actions = append(p.actions, action)
		}
	}
	if len(s.owed) > 0 && s.random.IntN(4) > 0 {
		p.neglected = pick(s, s.owed)
	}
	return p
}

// advance follows a norm in force, or does any action, or waits.
func (p *policy) advance(w *walk) {
	p.reader = w.ends[0].Reader()
	var instances []trace.Instance
	for _, end := range w.ends {
		instances = append(instances, end.Instances()...)
	}
	norms := slices.DeleteFunc(slices.Clone(instances), func(i trace.Instance) bool { return i.Suspended || i.Node.Options == nil })
	step := move{facts: w.facts}
	switch choice := p.random.IntN(3); {
	case choice == 0 && p.timed:
		p.wait(w, p.later(w.now, instances), norms)
		return
	case choice == 1 && len(norms) > 0:
		step.done = p.follow(pick(p.search, norms))
	case len(p.actions) > 0:
		step.done = []*logic.Expr{p.apply(pick(p.search, p.actions), w.now)}
	}
	for _, i := range norms {
		if i.Node.OnStep.Violation != logic.Never {
			step.done = append(step.done, p.meet(i)...)
		}
	}
	if p.random.IntN(4) == 0 {
		step.facts = p.assign(p.variables)
	}
	w.make(step)
}

// wait lets time pass. It meets each duty that falls due meanwhile, at once or a day ahead.
func (p *policy) wait(w *walk, until *big.Rat, norms []trace.Instance) {
	norms = slices.DeleteFunc(norms, func(i trace.Instance) bool { return i.Node.Timers == nil || p.expiry(i).Cmp(until) > 0 })
	slices.SortStableFunc(norms, func(a, b trace.Instance) int { return p.expiry(a).Cmp(p.expiry(b)) })
	for _, i := range norms {
		if done := p.meet(i); done != nil {
			if ahead := new(big.Rat).Sub(p.expiry(i), big.NewRat(calendar.Day, 1)); p.random.IntN(2) == 0 {
				w.make(move{until: ahead})
			}
			w.make(move{done: done, facts: w.facts})
		}
	}
	w.make(move{until: until})
}

// meet returns actions that may keep an instance from being violated, if the policy cares.
func (p *policy) meet(i trace.Instance) []*logic.Expr {
	const tries = 3
	for try := 0; try < tries && p.diligent && i.Node.Kind != network.Permission; try++ {
		if done := p.follow(i); !slices.ContainsFunc(done, func(action *logic.Expr) bool { return action.Symbol() == p.neglected }) {
			return done
		}
	}
	return nil
}

// later returns the end or the last second of some period in force, or the end of one of a usual length.
func (p *policy) later(now *big.Rat, instances []trace.Instance) *big.Rat {
	timed := slices.DeleteFunc(slices.Clone(instances), func(i trace.Instance) bool { return i.Node.Timers == nil })
	if len(timed) > 0 && p.random.IntN(3) > 0 {
		return new(big.Rat).Sub(p.expiry(pick(p.search, timed)), big.NewRat(pick(p.search, []int64{0, 0, 0, 1}), 1))
	}
	return new(big.Rat).Add(now, big.NewRat(calendar.Day*pick(p.search, []int64{1, 1, 1, 7, 35, 100, 200, 371}), 1))
}

// expiry returns an instant at which the first timer of an instance has just run out.
func (p *policy) expiry(i trace.Instance) *big.Rat {
	t := i.Node.Timers[0]
	end := p.value(logic.Put(t.End, i.Node.Vars, i.Args)).Number()
	if t.Early {
		return end
	}
	return new(big.Rat).Add(end, big.NewRat(1, 1))
}

func (p *policy) value(term *logic.Expr) *logic.Expr {
	if value, err := p.reader.Value(p.ctx, term); err == nil {
		return value
	}
	return model.Default(term.Sort())
}

// follow returns actions that may take up an offer of an instance, or meet its duty.
func (p *policy) follow(i trace.Instance) []*logic.Expr {
	option := pick(p.search, i.Node.Options)
	wishes := slices.Clone(option.Offers)
	for _, duty := range option.Duties {
		wishes = append(wishes, duty.Met)
	}
	if len(wishes) == 0 {
		return nil
	}
	return p.satisfy(logic.Put(pick(p.search, wishes), i.Node.Vars, i.Args))
}

// satisfy returns actions that may make a condition on a step true. It tries the values of the condition's own terms for what that leaves open.
func (p *policy) satisfy(e *logic.Expr) (done []*logic.Expr) {
	switch all, none := e.Negated(logic.OpAnd), e.Negated(logic.OpForall); {
	case !e.Has(logic.ReadsStep):
	case e.Op() == logic.OpAnd:
		return append(p.satisfy(e.Arg(0)), p.satisfy(e.Arg(1))...)
	case all != nil:
		return p.satisfy(logic.Not(pick(p.search, logic.Operands(logic.OpAnd, all))))
	case none != nil:
		sort := none.Head().Sort
		terms := []*logic.Expr{p.draw(sort)}
		for term := range logic.Subexprs(none) {
			if term.Closed() && sort.Numeric() && sort.Accepts(term.Sort()) {
				terms = append(terms, term)
			}
		}
		return p.satisfy(logic.Not(logic.Open(none, p.value(pick(p.search, terms)))))
	case e.Op() == logic.OpContains || e.Op() == logic.OpExactly:
		for _, action := range e.Args() {
			if !action.Symbol().Outcome {
				done = append(done, action.Map(p.value))
			}
		}
	}
	return done
}

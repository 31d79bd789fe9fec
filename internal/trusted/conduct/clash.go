package conduct

import (
	"cmp"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// An Aftermath is the runs that go on from the end of a replayed one. It follows only some
// clauses, and knows only what the monitor has said of the variables, so it may have more runs than there are.
type Aftermath struct {
	*Machine
	problem *safety.Problem
	atOnce  *logic.Expr // no transition has been taken
}

// After returns the aftermath of a run, for the clauses of a side of the network that the monitor has run.
func After(end *trace.Replayed, side Side) *Aftermath {
	part := side.Part()
	m := New(part.Module, part)
	a := &Aftermath{Machine: m, problem: m.Problem(), atOnce: logic.Ref(&logic.Symbol{Name: "first'", Kind: logic.Variable, Sort: logic.Bool})}
	entries := map[*logic.Symbol][]logic.Assignment{}
	for _, i := range end.Instances() {
		entries[i.Node.Relation] = append(entries[i.Node.Relation], logic.Assignment{Target: logic.Ref(i.Node.Relation, i.Args...), Value: logic.True})
	}
	for _, v := range end.Values() {
		entries[v.Target.Symbol()] = append(entries[v.Target.Symbol()], v)
	}
	// value says what a symbol is at some arguments, if it is otherwise at all that are not listed.
	value := func(s *logic.Symbol, args []*logic.Symbol, otherwise *logic.Expr) *logic.Expr {
		for _, entry := range entries[s] {
			otherwise = logic.Ite(logic.AllEqual(logic.Refs(args), core(entry.Target).Args()), core(entry.Value), otherwise)
		}
		return otherwise
	}
	a.problem.Definitions = append(slices.Clone(m.definitions), safety.Definition{Symbol: a.atOnce.Symbol(), First: logic.True, Then: logic.Never})
	for i, d := range m.definitions {
		if m.relations[d.Symbol] {
			d.First = logic.Never
		}
		a.problem.Definitions[i].First = value(d.Symbol, d.Params, d.First)
	}
	a.problem.Start = []*logic.Expr{logic.Not(m.tick), logic.Not(logic.Ref(network.Closed))}
	know := func(s *logic.Symbol, args []*logic.Symbol, otherwise *logic.Expr) {
		a.problem.Start = append(a.problem.Start, logic.Forall(args, logic.Equal(logic.Ref(s, logic.Refs(args)...), value(s, args, otherwise))))
	}
	if m.Timed {
		know(logic.Now, nil, logic.Ref(logic.Now))
	}
	kept := map[*logic.Symbol]bool{}
	for _, k := range m.Module.Kept {
		if kept[k.Variable] = true; k.Variable.History == nil && k.Initial.Rigid() && len(k.Params) > 0 && byEntry(k) {
			know(k.Variable, k.Params, core(k.Initial))
		} else {
			know(k.Variable, k.Params, k.Target())
		}
	}
	for _, s := range m.Module.Symbols {
		switch args := arguments(s.Symbol); {
		case s.Kind == logic.ActionName || s.Value != nil || kept[s.Symbol]:
		case args != nil && !slices.ContainsFunc(m.Module.Laws, func(law logic.Law) bool { return law.Formula.Mentions(s.Symbol) }):
			know(s.Symbol, args, core(model.Default(s.Sort)))
		default:
			know(s.Symbol, args, logic.Ref(s.Symbol, logic.Refs(args)...))
		}
	}
	return a
}

// byEntry reports whether each update of a variable changes only the entries that its step names.
func byEntry(k *logic.Kept) bool {
	return !slices.ContainsFunc(k.Effects(), func(e logic.Effect) bool {
		return e.Action == nil || slices.ContainsFunc(k.Params, func(x *logic.Symbol) bool { return !slices.Contains(e.Action.Args(), logic.Ref(x)) })
	})
}

// A Wish is something that an instance needs: an offer or a duty of one of its options. The zero Wish is for any step.
type Wish struct {
	Step *logic.Expr
	Duty bool // it may be done later
	// Of a duty: it is lost when a timer expires, unless that is nil, if the first step does not keep it, and after a step that ends it.
	By          *network.Timer
	Keeps, Ends *logic.Expr
	Node        *network.Node
}

// Wishes lists the offers and then the duties of each option of an instance.
func Wishes(i trace.Instance) (options [][]Wish) {
	at := func(e *logic.Expr) *logic.Expr { return logic.Put(e, i.Node.Vars, i.Args) }
	for _, o := range i.Node.Options {
		var wishes []Wish
		for _, offer := range o.Offers {
			wishes = append(wishes, Wish{Step: at(offer)})
		}
		for _, duty := range o.Duties {
			wish := Wish{Step: at(duty.Met), Duty: true, Keeps: at(cmp.Or(duty.Keeps, logic.True)), Ends: at(i.Node.Ended), Node: i.Node}
			if t := duty.Timer; t != nil {
				wish.By = &network.Timer{End: at(t.End), Early: t.Early}
			}
			wishes = append(wishes, wish)
		}
		options = append(options, wishes)
	}
	return options
}

// AtOnce says of a transition that it is the first.
func (a *Aftermath) AtOnce() *logic.Expr { return old(a.atOnce) }

// Complies says that a transition violates none of the clauses.
func (m *Machine) Complies(clauses ...*network.Clause) (conditions []*logic.Expr) {
	for _, c := range clauses {
		conditions = append(conditions, logic.Not(some(mapped(c.Nodes, m.Breach))))
	}
	return conditions
}

// Denies returns the claim that no steps that comply with the clauses grant a wish, with a condition for each.
func (a *Aftermath) Denies(wishes []Wish, clauses ...*network.Clause) *safety.Problem {
	p := *a.problem
	p.Definitions, p.Step, p.Safe = slices.Clone(p.Definitions), slices.Concat(p.Step, a.Complies(clauses...)), nil
	for _, w := range wishes {
		// define returns a variable that says whether a transition has made a condition true, or if it lasts, whether any has.
		define := func(name string, condition *logic.Expr, lasts bool) *logic.Expr {
			if condition == logic.Never {
				return condition
			}
			variable := logic.Ref(&logic.Symbol{Name: name, Kind: logic.Variable, Sort: logic.Bool})
			then := logic.Or(network.Replace(condition, logic.Ok, logic.True), logic.And(logic.Truth(lasts), old(variable)))
			p.Definitions = append(p.Definitions, safety.Definition{Symbol: variable.Symbol(), First: logic.Never, Then: then})
			return variable
		}
		step := logic.Not(a.tick)
		grants := logic.And(step, cmp.Or(w.Step, logic.True))
		if !w.Duty {
			grants = logic.And(grants, a.AtOnce())
		} else {
			drops := logic.And(step, a.AtOnce(), logic.Not(w.Keeps))
			grants = logic.And(grants, logic.Not(drops), logic.Not(old(define("lost'", logic.Or(drops, logic.And(step, w.Ends)), true))))
		}
		if w.By != nil {
			grants = logic.And(grants, logic.Not(w.By.Expired()))
			if a.Restarts(w.Node) { // it is met only if time can then pass its deadline
				grants = logic.And(old(define("met'", grants, true)), w.By.Expired(), a.Stable())
			}
		}
		p.Safe = append(p.Safe, logic.Not(define("granted'", grants, false)))
	}
	p.Safe = append(p.Safe, a.problem.Safe...)
	return &p
}

func mapped[A, B any](items []A, f func(A) B) (all []B) {
	for _, item := range items {
		all = append(all, f(item))
	}
	return all
}

// A Clash says where to look for a conflict at the end of a run. It is not trusted, and can be written as JSON.
type Clash struct {
	Clauses []int `json:"clauses"` // whose demands count, by their positions
	// Wishes gives the position of one wish for each option of the instance at that
	// position in the configuration. If it is empty, no step at all is said to be compliant.
	Instance int   `json:"instance,omitempty"`
	Wishes   []int `json:"wishes,omitempty"`
}

// A Conflict is the claim that a run of a contract has led to a conflict.
type Conflict struct {
	end     *trace.Replayed
	problem *safety.Problem
}

// End returns the run.
func (c *Conflict) End() *trace.Replayed { return c.end }

// Problem returns the claim.
func (c *Conflict) Problem() *safety.Problem { return new(*c.problem) }

var errNoClash = errors.New("the clash does not fit what is in force after the run")

// Conflict states that there is a clash at the end of a run. The whole is of the network that the monitor has run.
func (c Clash) Conflict(end *trace.Replayed, whole Side) (*Conflict, error) {
	net, instances, wishes := end.Network(), end.Instances(), []Wish{{}}
	if whole.Network != net || end.Closed() || slices.ContainsFunc(c.Clauses, func(i int) bool { return i < 0 || i >= len(net.Clauses) }) {
		return nil, errNoClash
	}
	clauses := mapped(c.Clauses, func(i int) *network.Clause { return net.Clauses[i] })
	followed := clauses
	if c.Wishes != nil {
		if c.Instance < 0 || c.Instance >= len(instances) || instances[c.Instance].Suspended {
			return nil, errNoClash
		}
		options := Wishes(instances[c.Instance])
		if wishes, followed = nil, append(followed, instances[c.Instance].Node.Clause); len(options) != len(c.Wishes) || options == nil {
			return nil, errNoClash
		}
		for i, at := range c.Wishes {
			if at < 0 || at >= len(options[i]) {
				return nil, errNoClash
			}
			wishes = append(wishes, options[i][at])
		}
	}
	return &Conflict{end, After(end, whole.Only(followed...)).Denies(wishes, clauses...)}, nil
}

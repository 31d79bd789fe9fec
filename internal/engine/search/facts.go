package search

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

const (
	maxAtoms = 6 // a formula with more is taken apart, or left to the search
	// Taking apart ignores sharing between scopes, and stops at this many formulas for each literal of the goal.
	factsPerLiteral = 2
)

// A fact is a formula over few atoms that is part of the goal's negation, or follows from such parts.
type fact struct {
	formula *logic.Expr
	atoms   []*logic.Expr
	scope   *scope
	from    []*fact
	derive  func() sat.ID // logs from ⊢ formula; nil for a part of the goal
	step    sat.ID        // what derive gave
}

// links reports whether the fact ties atoms together for as long as a greatest fixpoint lasts.
func (f *fact) links() bool { return len(f.atoms) > 1 && f.formula.Op() == logic.OpNu }

// A scope is a place in the goal whose facts are asserted together, and with those around it.
type scope struct {
	outer   *scope
	refuted bool
}

func (s *scope) within(outer *scope) bool { return s == outer || s != nil && s.outer.within(outer) }

func (s *scope) open() bool { return s == nil || !s.refuted && s.outer.open() }

type placed struct {
	formula *logic.Expr
	scope   *scope
}

// facts is the goal's negation and the laws, taken apart and indexed by atom.
type facts struct {
	*schemas
	given    []*fact
	byAtom   map[*logic.Expr][]*fact // nil has those without atoms
	known    map[placed]bool
	entered  map[*logic.Expr]bool
	atomsIn  map[*logic.Expr][]*logic.Expr
	maxFacts int
}

func gather(s *search, root sat.Lit) *facts {
	fs := &facts{
		schemas: &schemas{search: s, lemmas: map[*logic.Expr]*schema{}},
		byAtom:  map[*logic.Expr][]*fact{}, known: map[placed]bool{}, entered: map[*logic.Expr]bool{},
		atomsIn: map[*logic.Expr][]*logic.Expr{}, maxFacts: factsPerLiteral * len(s.nodes),
	}
	top := &scope{}
	fs.assert(s.nodes[root].formula(), top)
	for _, l := range s.laws {
		law := s.nodes[l].formula()
		fs.split(&fact{formula: logic.Always(law), scope: top, derive: func() sat.ID { return s.everywhere(law) }})
	}
	return fs
}

// everywhere derives ⊢ always law.
func (c *closure) everywhere(law *logic.Expr) sat.ID {
	always := logic.Always(law)
	next := logic.Next(law)
	holds := c.derive(sequent.Law, nil, these(law))
	after := c.derive(sequent.Modal, nil, these(next), holds)
	kept := logic.And(law, next)
	both := c.derive(sequent.Propagate, these(law), these(kept), after, c.derive(sequent.AndRight, these(law, next), these(kept)))
	return c.derive(sequent.Propagate, nil, these(always), holds, c.with(c.derive(sequent.Invariant, these(law), these(always), both), law, always))
}

// isAtom reports whether speculation takes e whole.
func isAtom(e *logic.Expr) bool {
	switch e.Op() {
	case logic.OpTrue, logic.OpNot, logic.OpAnd, logic.OpNext, logic.OpNu, logic.OpRecur:
		return false
	}
	return e.Closed()
}

// atoms lists the atoms of e, but stops once there are more than maxAtoms.
func (fs *facts) atoms(e *logic.Expr) []*logic.Expr {
	atoms, done := fs.atomsIn[e]
	switch {
	case done:
		return atoms
	case isAtom(e):
		atoms = these(e)
	case e.Op() == logic.OpForall || e.Op() == logic.OpBox: // a fixpoint goes round through it
		atoms = make([]*logic.Expr, maxAtoms+1)
	default:
		for _, part := range e.Args() {
			if more := fs.atoms(part); len(more) > maxAtoms || atoms == nil {
				atoms = more
			} else if len(atoms) <= maxAtoms {
				atoms = union(atoms, more)
			}
		}
	}
	fs.atomsIn[e] = atoms
	fs.work += nodeWork
	return atoms
}

func (fs *facts) small(e *logic.Expr) bool { return len(fs.atoms(e)) <= maxAtoms }

func union(set, more []*logic.Expr) []*logic.Expr {
	set = slices.Clip(set)
	for _, e := range more {
		if !slices.Contains(set, e) {
			set = append(set, e)
		}
	}
	return set
}

func subset(part, whole []*logic.Expr) bool {
	return !slices.ContainsFunc(part, func(e *logic.Expr) bool { return !slices.Contains(whole, e) })
}

func overlap(some, others []*logic.Expr) bool {
	return slices.ContainsFunc(some, func(e *logic.Expr) bool { return slices.Contains(others, e) })
}

// isNew notes that a formula holds in a scope, and reports whether that is news.
func (fs *facts) isNew(e *logic.Expr, in *scope) bool {
	if fs.known[placed{e, in}] {
		return false
	}
	fs.known[placed{e, in}] = true
	return true
}

// assert takes apart a subformula of the goal.
func (fs *facts) assert(e *logic.Expr, in *scope) {
	if e.Op() != logic.OpAnd || forZ3(e) {
		fs.split(&fact{formula: e, scope: in})
	} else if fs.isNew(e, in) {
		fs.assert(e.Arg(0), in)
		fs.assert(e.Arg(1), in)
	}
}

// split keeps a fact, or else the facts that it is the conjunction of.
func (fs *facts) split(f *fact) {
	if len(fs.known) > fs.maxFacts || !fs.isNew(f.formula, f.scope) {
		return
	}
	frame, inner := fs.framed(f.formula)
	switch {
	case inner.Op() == logic.OpAnd:
		for side, part := range inner.Args() {
			fs.split(&fact{formula: frame(part), scope: f.scope, from: []*fact{f}, derive: func() sat.ID {
				return fs.project(frame, inner, side)
			}})
		}
	case fs.small(f.formula):
		f.atoms = fs.atoms(f.formula)
		fs.given = append(fs.given, f)
		for _, a := range f.atoms {
			fs.byAtom[a] = append(fs.byAtom[a], f)
		}
		if len(f.atoms) == 0 {
			fs.byAtom[nil] = append(fs.byAtom[nil], f)
		}
		if f.derive == nil && f.formula.Negated(logic.OpAnd) != nil && f.modal() { // each case may need other guesses
			fs.enter(f.formula, f.scope)
		}
	default:
		fs.enter(inner, f.scope)
	}
}

// A frame is a formula with a hole, and distributes over a conjunction there.
type frame func(hole *logic.Expr) *logic.Expr

// framed strips `always` from e and, while the rest is large, `next` and the conditions under an `always`.
func (fs *facts) framed(e *logic.Expr) (frame, *logic.Expr) {
	var layers []frame
	for invariant := false; ; {
		either := e.Negated(logic.OpAnd)
		switch body := invariantOf(e); {
		case body != nil:
			layers, e, invariant = append(layers, logic.Always), body, true
			continue
		case fs.small(e):
		case e.Op() == logic.OpNext:
			layers, e = append(layers, logic.Next), e.Arg(0)
			continue
		case invariant && either != nil && !either.Arg(0).Has(logic.Modal) && fs.small(either.Arg(0)):
			layers = append(layers, func(hole *logic.Expr) *logic.Expr { return logic.Implies(either.Arg(0), hole) })
			e = logic.Not(either.Arg(1))
			continue
		}
		return func(hole *logic.Expr) *logic.Expr {
			for _, layer := range slices.Backward(layers) {
				hole = layer(hole)
			}
			return hole
		}, e
	}
}

// invariantOf returns A if e is `always A`, and else nil.
func invariantOf(e *logic.Expr) *logic.Expr {
	if e.Op() != logic.OpNu || e.Arg(0).Op() != logic.OpAnd {
		return nil
	}
	body, rest := e.Arg(0).Arg(0), e.Arg(0).Arg(1)
	if !body.Closed() || rest.Op() != logic.OpNext || rest.Arg(0).Op() != logic.OpRecur {
		return nil
	}
	return body
}

// enter gives each alternative of a formula, or its body, a scope of its own.
func (fs *facts) enter(e *logic.Expr, outer *scope) {
	if fs.entered[e] {
		return
	}
	fs.entered[e] = true
	for _, child := range fs.nodes[fs.lit(e)].children {
		fs.assert(fs.nodes[child].formula(), &scope{outer: outer})
	}
}

// nearby widens a set of atoms by those that some fact ties to them, modal facts first.
func (fs *facts) nearby(atoms []*logic.Expr, in *scope) []*logic.Expr {
	wider := atoms
	for _, modal := range [2]bool{true, false} {
		for _, a := range atoms {
			fs.work += len(fs.byAtom[a])
			for _, f := range fs.byAtom[a] {
				if len(wider) < len(atoms)+maxAtoms && f.modal() == modal && in.within(f.scope) {
					wider = union(wider, f.atoms)
				}
			}
		}
	}
	return wider
}

// modal reports whether the fact says more than that something holds in every state.
func (f *fact) modal() bool {
	if body := invariantOf(f.formula); body != nil {
		return body.Has(logic.Modal)
	}
	return f.formula.Has(logic.Modal)
}

// over appends the given facts of a scope that speak only of the atoms.
func (fs *facts) over(atoms []*logic.Expr, in *scope, found []*fact) []*fact {
	const mostPerAtom = 4 // keeps an attempt small where atoms are tied in many ways
	most := mostPerAtom * (len(atoms) + 2)
	for _, a := range slices.Concat(atoms, these(nil)) {
		fs.work += len(fs.byAtom[a])
		for _, f := range fs.byAtom[a] {
			if len(found) < most && subset(f.atoms, atoms) && in.within(f.scope) && !slices.Contains(found, f) {
				found = append(found, f)
			}
		}
	}
	return found
}

// refutation logs that the parts of the goal beneath the facts cannot all hold. The last step denies the facts.
func (fs *facts) refutation(contradictory []*fact, last sat.ID) sat.ID {
	var parts []*logic.Expr
	var steps []sat.ID
	seen := map[*fact]bool{}
	var visit func(f *fact)
	visit = func(f *fact) {
		if seen[f] {
			return
		}
		seen[f] = true
		if f.derive == nil {
			parts = append(parts, f.formula)
			fs.expose(fs.lit(f.formula))
			return
		}
		for _, premise := range f.from {
			visit(premise)
		}
		if f.step == 0 {
			f.step = f.derive()
		}
		steps = append(steps, f.step)
	}
	for _, f := range contradictory {
		visit(f)
	}
	return fs.derive(sequent.Propagate, parts, nil, append(steps, last)...)
}

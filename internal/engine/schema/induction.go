package schema

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// maxTogether bounds the actions of one induction, whose cases multiply.
const maxTogether = 3

// induct proves a claim by induction on one of its actions, or on several that
// one & or ! holds together.
func (p *prover) induct(claim *logic.Expr) *lemma {
	if l, known := p.inducted[claim]; known || p.nesting == maxNesting {
		return l
	}
	p.inducted[claim] = nil
	if l := p.abstracted(claim); l != nil {
		p.inducted[claim] = l
		return l
	}
	p.nesting++
	defer func() { p.nesting-- }()
	l := p.determinised(claim)
	for _, actions := range p.inductionsFor(claim) {
		if l == nil {
			l = p.generalized(claim, actions)
		}
	}
	p.inducted[claim] = l
	return l
}

// determinised proves a claim about leaving actions by an induction on their deterministic forms. Leaving
// a choice is no function of leaving its branches, so the usual cases would not do. The forms
// are those of any star-free action, so it proves the claim for new parameters of that range.
func (p *prover) determinised(claim *logic.Expr) *lemma {
	var left []*logic.Symbol
	for _, label := range labelsOf(claim) {
		if label.Op() == logic.OpLeave && !logic.Sequences.Includes(label.Arg(0)) {
			left = append(left, inductable(label)...)
		}
	}
	var actions []*logic.Symbol
	back := logic.Substitution{}
	general := logic.Rewrite(claim, func(e *logic.Expr, widen func(*logic.Expr) *logic.Expr) *logic.Expr {
		α := logic.Inexact(e)
		if α.Op() != logic.OpRef || !slices.Contains(left, α.Symbol()) || α.IsStep() {
			return e.Map(widen)
		}
		wide := parameter(α.Symbol().Name+"'", logic.Action, logic.StarFree)
		actions, back[wide.Symbol()] = append(actions, wide.Symbol()), e
		return wide
	})
	if again, _ := sequent.Instantiate(general, back); again != claim || !isCore(general) {
		return nil
	}
	// An action that only ends alternatives seldom needs its cases, and each multiplies them by four.
	for size := 1; size <= min(len(actions), maxTogether); size++ {
		for _, some := range subsets(actions, size) {
			if l := p.induction(sequent.Determinise, general, some); l != nil {
				return l.instance(claim, back)
			}
		}
	}
	return nil
}

// inductionsFor lists the sets of actions to try, those of the outermost formulas first.
func (p *prover) inductionsFor(claim *logic.Expr) (sets [][]*logic.Symbol) {
	add := func(set []*logic.Symbol) {
		same := func(other []*logic.Symbol) bool {
			return len(other) == len(set) &&
				!slices.ContainsFunc(set, func(α *logic.Symbol) bool { return !slices.Contains(other, α) })
		}
		if 0 < len(set) && len(set) <= maxTogether && !slices.ContainsFunc(sets, same) {
			sets = append(sets, set)
		}
	}
	for _, literal := range slices.Backward(p.literalsOf(claim)) {
		if α := actionOf(literal); α != nil {
			together := inductable(α)
			if !sideBySide(α) {
				add(together[:min(1, len(together))])
			}
			add(together)
		}
	}
	for _, α := range inductable(claim) {
		add([]*logic.Symbol{α})
	}
	return sets
}

// sideBySide reports whether parts of α take their steps at the same time, so that they must be taken apart together.
func sideBySide(α *logic.Expr) bool {
	for e := range logic.Subexprs(α) {
		if e.Op() == logic.OpBoth || e.Op() == logic.OpChoice {
			return true
		}
	}
	return false
}

// generalized is an induction on the most general form of the claim that is plausible.
func (p *prover) generalized(claim *logic.Expr, actions []*logic.Symbol) *lemma {
	if general, back := generalize(claim, actions); general != claim && p.plausible(general) {
		if l := p.induction(sequent.Induction, general, actions); l != nil {
			return l.instance(claim, back)
		}
	}
	return p.induction(sequent.Induction, claim, actions)
}

// generalize gives the actions new names wherever they speak of later states:
// in what must hold after them, and in what is assumed always. Those parts then
// stay the same in the hypothesis. It also returns the way back.
func generalize(claim *logic.Expr, actions []*logic.Symbol) (general *logic.Expr, back logic.Substitution) {
	apart, back := logic.Substitution{}, logic.Substitution{}
	for _, α := range actions {
		later := like(α, "'")
		apart[α], back[later.Symbol()] = later, logic.Ref(α)
	}
	later := func(e *logic.Expr) *logic.Expr {
		renamed, _ := apart.Apply(e) // a renaming cannot fail
		return renamed
	}
	assumed := hypothesesOf(claim)
	renamed := logic.Rewrite(claim, func(e *logic.Expr, rename func(*logic.Expr) *logic.Expr) *logic.Expr {
		switch op := e.Op(); {
		case !e.Has(logic.Schematic):
			return e
		case op == logic.OpNu && slices.Contains(assumed, e):
			return later(e)
		case (op == logic.OpBox || op == logic.OpApply || op == logic.OpSeq) && mentions(e.Arg(0), actions[0]):
			return e.With(rename(e.Arg(0)), later(e.Arg(1)))
		}
		return e.Map(rename)
	})
	general, err := logic.Translate(renamed)
	if err != nil {
		return claim, nil
	}
	if again, _ := sequent.Instantiate(general, back); again != claim {
		return claim, nil
	}
	return general, back
}

// like returns a new parameter of the same range as α.
func like(α *logic.Symbol, suffix string) *logic.Expr {
	return parameter(α.Name+suffix, logic.Action, α.Range)
}

func parameter(name string, sort *logic.Sort, over logic.Range) *logic.Expr {
	return logic.Ref(&logic.Symbol{Name: name, Kind: logic.Parameter, Sort: sort, Range: over})
}

// A split gives each action of an induction a form.
type split struct {
	forms   logic.Substitution
	smaller []logic.Substitution // for which the claim may be assumed
}

// refine splits by the form of one more action.
func (s split) refine(α *logic.Symbol, c sequent.Case) split {
	with := func(σ logic.Substitution, value *logic.Expr) logic.Substitution {
		extended := logic.Substitution{α: value}
		maps.Copy(extended, σ)
		return extended
	}
	refined := split{forms: with(s.forms, c.Form)}
	for _, σ := range s.smaller {
		refined.smaller = append(refined.smaller, with(σ, c.Form))
	}
	for _, part := range c.Smaller {
		for _, σ := range append(slices.Clip(s.smaller), s.forms) {
			refined.smaller = append(refined.smaller, with(σ, part))
		}
	}
	return refined
}

// A provedCase is a premise of an induction.
type provedCase struct {
	hypotheses []*logic.Expr
	goal       *logic.Expr
	lemma      *lemma
}

// induction proves a claim by one of the kernel's two rules.
func (p *prover) induction(rule sequent.Rule, claim *logic.Expr, actions []*logic.Symbol) *lemma {
	step := sequent.Step{Rule: rule, Sequent: sequent.Sequent{Right: sequent.Plain(claim)}, Args: these(claim)}
	splits := []split{{}}
	defer func(outer []*logic.Symbol) { p.parts = outer }(p.parts)
	for _, α := range actions {
		g, B := parameter(α.Name+"0", logic.Action, logic.Steps), parameter("B"+α.Name, logic.Bool, logic.Actions)
		β, γ := like(α, "1"), like(α, "2")
		step.Args = append(step.Args, logic.Ref(α), g, B, β, γ)
		p.parts = append(p.parts, β.Symbol(), γ.Symbol())
		forms := sequent.Cases(α.Range, g, B, β, γ)
		if rule == sequent.Determinise {
			forms = sequent.Deterministic(claim, α, g, B, β, γ)
		}
		if forms == nil {
			return nil
		}
		var refined []split
		for _, s := range splits {
			for _, c := range forms {
				refined = append(refined, s.refine(α, c))
			}
		}
		splits = refined
	}
	cases := make([]provedCase, len(splits))
	for i, s := range splits {
		cases[i] = p.proveCase(claim, s)
		if cases[i].lemma == nil {
			return nil
		}
		for _, σ := range s.smaller {
			if !slices.ContainsFunc(step.Instances, func(τ logic.Substitution) bool { return maps.Equal(σ, τ) }) {
				step.Instances = append(step.Instances, σ)
			}
		}
	}
	return &lemma{claim, func(w *writer) int {
		for _, c := range cases {
			step.Premises = append(step.Premises, w.detach(c.hypotheses, c.goal, w.cite(c.lemma)))
		}
		return w.Add(step)
	}}
}

func (p *prover) proveCase(claim *logic.Expr, s split) (c provedCase) {
	var err error
	if c.goal, err = sequent.Instantiate(claim, s.forms); err != nil {
		return c
	}
	for _, σ := range s.smaller {
		hypothesis, err := sequent.Instantiate(claim, σ)
		if err != nil {
			return c
		}
		c.hypotheses = append(c.hypotheses, logic.Always(hypothesis))
	}
	c.lemma = p.byLemmas(given(c.hypotheses, c.goal))
	return c
}

package sequent_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/syntax"
)

// The tests write proofs as text, a step to a line:
//
//	rule premises… : left ;; left ⊢ right ;; right @ argument ;; argument @ x := value ;; y := value
//
// Premises count from 1, and # before a formula gives it focus. A step by the
// rule `given` is an axiom, which stands for a premise proved elsewhere.
//
// ⟪1 M, 2< I⟫ before a formula bounds M by κ₁, and I by less than κ₂.
// `@ from 1 2< 0` gives the sources: κ₁, less than κ₂, and as large as need be.
type reader struct {
	*testing.T
	scope  *elaborate.Scope
	local  map[string]*logic.Symbol
	kernel sequent.Kernel
	ranks  map[string]*sequent.Ranks
}

const declarations = `
action a, b, c
action pay(n: Int)
fact p, q, r
var v: Int
const k: Int
conflict a # c
assume positive: k > 0
define M := mu Z. <any>Z
define G := nu Y. mu Z. <any>Y
define I := mu Z. <any>G
`

func newNotation(t *testing.T) *reader {
	t.Helper()
	m, err := elaborate.LoadText("test.cl", declarations)
	if err != nil {
		t.Fatal(err)
	}
	theory, err := sequent.NewTheory(m.Laws)
	if err != nil {
		t.Fatal(err)
	}
	n := &reader{t, elaborate.NewScope(m), map[string]*logic.Symbol{}, sequent.Kernel{Theory: theory}, map[string]*sequent.Ranks{"": nil}}
	declare := func(names string, like *logic.Symbol) {
		for _, name := range strings.Fields(names) {
			s := logic.Symbol{Name: name, Kind: like.Kind, Sort: like.Sort, Range: like.Range}
			n.local[name], n.scope = &s, n.scope.With(&s)
		}
	}
	actions := func(names string, over logic.Range) {
		declare(names, &logic.Symbol{Kind: logic.Parameter, Sort: logic.Action, Range: over})
	}
	actions("g h", logic.Steps)
	actions("s s1 s2 u u1 u2", logic.Sequences)
	actions("α β γ", logic.NormActions)
	actions("φ φ1 φ2", logic.StarFree)
	actions("ω ω1 ω2", logic.Actions)
	declare("B C D", &logic.Symbol{Kind: logic.Parameter, Sort: logic.Bool})
	declare("t", &logic.Symbol{Kind: logic.Parameter, Sort: logic.Int})
	declare("S T", &logic.Symbol{Kind: logic.Parameter, Sort: logic.StatementSort})
	declare("V", &logic.Symbol{Kind: logic.Parameter, Sort: logic.UpdateSort})
	declare("w", &logic.Symbol{Kind: logic.Witness, Sort: logic.Int})
	declare("real", &logic.Symbol{Kind: logic.Witness, Sort: logic.Real})
	return n
}

// expr reads a term, an action, or the translation of a formula.
func (n *reader) expr(text string, sort *logic.Sort) *logic.Expr {
	n.Helper()
	e, err := n.scope.Parse(syntax.NewSource("test", text), sort)
	if err == nil && e.Sort() == logic.Bool {
		e, err = logic.Translate(e)
	}
	if err != nil {
		n.Fatal(err)
	}
	return e
}

func items(list string) []string {
	if strings.TrimSpace(list) == "" {
		return nil
	}
	return strings.Split(list, ";;")
}

func (n *reader) side(list string) (side []sequent.Formula) {
	for _, item := range items(list) {
		text, focused := strings.CutPrefix(strings.TrimSpace(item), "#")
		ranks := ""
		if ranked, ok := strings.CutPrefix(text, "⟪"); ok {
			ranks, text, _ = strings.Cut(ranked, "⟫")
		}
		side = append(side, sequent.Formula{Expr: n.expr(text, logic.Bool), Focused: focused, Ranks: n.ranksOf(ranks)})
	}
	return side
}

func (n *reader) ranksOf(text string) *sequent.Ranks {
	if _, known := n.ranks[text]; !known {
		var ranks sequent.Ranks
		for rank := range strings.SplitSeq(text, ",") {
			words := strings.Fields(rank)
			s := source(words[0])
			ranks = append(ranks, sequent.Rank{Level: s.Level, Below: s.Lowered, Fixpoint: logic.Not(n.expr(words[1], logic.Bool))})
		}
		n.ranks[text] = &ranks
	}
	return n.ranks[text]
}

func source(word string) sequent.Source {
	digits, lowered := strings.CutSuffix(word, "<")
	level, _ := strconv.Atoi(digits)
	return sequent.Source{Level: level, Lowered: lowered}
}

func (n *reader) substitution(list string) logic.Substitution {
	σ := logic.Substitution{}
	for _, item := range items(list) {
		name, value, _ := strings.Cut(item, ":=")
		name = strings.TrimSpace(name)
		s := n.local[name]
		if s == nil {
			s = n.scope.LookupValue(name)
		}
		if s.Sort == logic.Action {
			σ[s] = n.expr(value, logic.Action)
		} else {
			σ[s] = n.expr(value, nil)
		}
	}
	return σ
}

// proof reads steps. A given sequent takes several, so premises are renumbered.
func (n *reader) proof(text string) (proof sequent.Proof) {
	var positions []int
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		head, rest, _ := strings.Cut(line, ":")
		parts, words := strings.Split(rest, "@"), strings.Fields(head)
		left, right, _ := strings.Cut(parts[0], "⊢")
		step := sequent.Step{Sequent: sequent.Sequent{Left: n.side(left), Right: n.side(right)}}
		if words[0] == "given" {
			proof = n.given(proof, step.Sequent)
		} else {
			step.Rule, _ = sequent.RuleNamed(words[0])
			n.details(&step, words[1:], parts[1:])
			proof = append(proof, step)
		}
		positions = append(positions, len(proof)-1)
	}
	for _, step := range proof {
		for i, p := range step.Premises {
			if p < 0 {
				step.Premises[i] = positions[-p-1]
			}
		}
	}
	return proof
}

// details fills in a step. It writes the line number p of a premise as -p.
func (n *reader) details(step *sequent.Step, premises, extras []string) {
	for _, word := range premises {
		line, _ := strconv.Atoi(word)
		step.Premises = append(step.Premises, -line)
	}
	for _, extra := range extras {
		if sources, ok := strings.CutPrefix(extra, " from "); ok {
			for _, word := range strings.Fields(sources) {
				step.Sources = append(step.Sources, source(word))
			}
			continue
		}
		if strings.Contains(extra, ":=") {
			step.Instances = append(step.Instances, n.substitution(extra))
			continue
		}
		for _, item := range items(extra) {
			step.Args = append(step.Args, n.expr(item, nil))
		}
	}
}

// given appends a proof of a sequent without focus from the axiom that its formulas cannot all hold.
func (n *reader) given(proof sequent.Proof, s sequent.Sequent) sequent.Proof {
	var premises []int
	add := func(step sequent.Step) { premises, proof = append(premises, len(proof)), append(proof, step) }
	add(sequent.Step{Rule: sequent.Truth, Sequent: sequent.Sequent{Right: sequent.Plain(logic.True)}})
	all := logic.True
	for i, f := range append(s.Left[:len(s.Left):len(s.Left)], s.Right...) {
		e := f.Expr
		if i >= len(s.Left) {
			e = logic.Not(e)
		}
		both := logic.And(all, e)
		if both.Op() == logic.OpAnd && all != logic.True {
			add(sequent.Step{Rule: sequent.AndRight, Sequent: sequent.Sequent{Left: sequent.Plain(all, e), Right: sequent.Plain(both)}})
		}
		all = both
	}
	axiom, err := sequent.Axiom("given", logic.Not(all))
	if err != nil {
		n.Fatal(err)
	}
	add(sequent.Step{Rule: sequent.Lemma, Sequent: sequent.Sequent{Left: sequent.Plain(all)}, Lemma: axiom})
	return append(proof, sequent.Step{Rule: sequent.Propagate, Sequent: s, Premises: premises})
}

// steps checks each step of a proof, whatever it ends in.
func (n *reader) steps(proof sequent.Proof) (*sequent.Theorem, error) {
	last := sequent.Step{Rule: sequent.Truth, Sequent: sequent.Sequent{Right: sequent.Plain(logic.True)}}
	return n.kernel.Check(n.Context(), logic.True, append(proof, last))
}

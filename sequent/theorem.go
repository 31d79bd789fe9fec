package sequent

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/clprove/clprove/logic"
)

// A Theorem is a formula that has been proved. Only [Kernel.Check] and [Axiom]
// make one; the zero Theorem proves nothing.
type Theorem struct {
	statement *logic.Expr // core
	grounds   grounds
}

// grounds is what a theorem rests on besides the rules.
type grounds struct {
	laws      map[*logic.Expr]bool
	axioms    map[Postulate]bool
	sideGoals map[*logic.Expr]bool
	solvers   map[Solver]string // those that settled them, each with its version
}

// A Postulate is a core formula that is taken on trust under a name.
type Postulate struct {
	Name      string
	Statement *logic.Expr
}

func newGrounds() grounds {
	return grounds{map[*logic.Expr]bool{}, map[Postulate]bool{}, map[*logic.Expr]bool{}, map[Solver]string{}}
}

// Axiom takes a formula on trust. Every theorem that rests on it gives its name.
func Axiom(name string, formula *logic.Expr) (*Theorem, error) {
	statement, err := coreOf(formula)
	if err != nil {
		return nil, err
	}
	return &Theorem{statement, grounds{axioms: map[Postulate]bool{{name, statement}: true}}}, nil
}

// Statement returns the core formula that t proves, or nil.
func (t *Theorem) Statement() *logic.Expr {
	if t == nil {
		return nil
	}
	return t.statement
}

// Proves reports whether t is a theorem of this very goal.
func (t *Theorem) Proves(goal *logic.Expr) bool {
	core, err := coreOf(goal)
	return err == nil && core == t.Statement()
}

// Axioms returns the sorted names of the axioms that t rests on.
func (t *Theorem) Axioms() []string {
	if t == nil {
		return nil
	}
	var names []string
	for axiom := range t.grounds.axioms {
		names = append(names, axiom.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Grounds returns all that t rests on besides the rules, in no order.
func (t *Theorem) Grounds() (laws []*logic.Expr, axioms []Postulate, solvers []Solver) {
	g := t.grounds
	return slices.Collect(maps.Keys(g.laws)), slices.Collect(maps.Keys(g.axioms)), slices.Collect(maps.Keys(g.solvers))
}

// RestsOn reports whether the proof of t, or of a lemma in it, uses the law.
func (t *Theorem) RestsOn(law logic.Law) bool {
	core, err := coreOf(law.Formula)
	return err == nil && t != nil && t.grounds.laws[core]
}

// A Theory is the laws that all models obey. The nil Theory has none.
type Theory struct {
	laws  map[*logic.Expr]bool
	texts map[*logic.Expr]*logic.Expr // each with a law that quotes it
}

// NewTheory returns the theory of these laws.
func NewTheory(laws []logic.Law) (*Theory, error) {
	theory := &Theory{map[*logic.Expr]bool{}, map[*logic.Expr]*logic.Expr{}}
	for _, law := range laws {
		core, err := coreOf(law.Formula)
		if err != nil {
			return nil, err
		}
		// The rules that generalise rely on this.
		if core.Has(logic.Schematic | logic.Witnessed) {
			return nil, fmt.Errorf("law %s holds a parameter or a witness", law.Name)
		}
		theory.laws[core] = true
		for _, text := range texts(core) {
			theory.texts[text] = core
		}
	}
	return theory, nil
}

func (t *Theory) has(law *logic.Expr) bool { return t != nil && t.laws[law] }

func coreOf(formula *logic.Expr) (*logic.Expr, error) {
	if formula == nil || formula.Sort() != logic.Bool || !formula.Closed() {
		return nil, errors.New("not a closed formula")
	}
	return logic.Translate(formula)
}

func isCore(formula *logic.Expr) bool {
	core, err := coreOf(formula)
	return err == nil && core == formula
}

// law:
//
//	───── A is a law
//	 ⊢ A
func (c *checker) law(*Line) error {
	for _, l := range c.conclusion {
		if law := logic.Not(c.formula(l).Expr); c.denies(law) && c.Theory.has(law) {
			c.grounds.laws[law] = true
			return nil
		}
	}
	return errors.New("it is not a `conflict`, an `assume` or another law of this file")
}

// lemma:
//
//	───── Lemma proves A, from laws of this theory
//	 ⊢ A
func (c *checker) lemma(step *Line) error {
	if statement := step.Lemma.Statement(); statement == nil || !c.denies(statement) {
		return errors.New("the theorem that it cites says something else")
	}
	for law := range step.Lemma.grounds.laws {
		if !c.Theory.has(law) {
			return errors.New("the theorem that it cites rests on a law that does not hold here")
		}
		c.grounds.laws[law] = true
	}
	maps.Copy(c.grounds.axioms, step.Lemma.grounds.axioms)
	maps.Copy(c.grounds.sideGoals, step.Lemma.grounds.sideGoals)
	maps.Copy(c.grounds.solvers, step.Lemma.grounds.solvers)
	return nil
}

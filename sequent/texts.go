package sequent

import (
	"fmt"

	"github.com/clprove/clprove/logic"
)

// texts returns the quoted values in the formulas.
func texts(formulas ...*logic.Expr) (found []*logic.Expr) {
	seen := map[*logic.Expr]bool{}
	var visit func(e *logic.Expr)
	visit = func(e *logic.Expr) {
		if !e.Has(logic.Data) || seen[e] {
			return
		}
		if seen[e] = true; e.Op() == logic.OpText {
			found = append(found, e)
		}
		if s := e.Symbol(); s != nil && s.Definition != nil && s.Definition.Value != nil {
			visit(s.Definition.Value)
		}
		for _, arg := range e.Args() {
			visit(arg)
		}
	}
	for _, f := range formulas {
		visit(f)
	}
	return found
}

// checkTexts refuses a proof that quotes a value which a model may lack.
// Different texts are different values, so to quote one is to say that its sort
// has room for it. A model has room for those of the statement and of the laws.
func (c *checker) checkTexts(statement *logic.Expr) error {
	var formulas []*logic.Expr
	for _, f := range c.formulas {
		if f.Expr.Has(logic.Data) {
			formulas = append(formulas, f.Expr)
		}
	}
	stated := map[*logic.Expr]bool{}
	for _, text := range texts(statement) {
		stated[text] = true
	}
	for _, text := range texts(formulas...) {
		if stated[text] {
			continue
		}
		if c.Theory == nil || c.Theory.texts[text] == nil {
			return fmt.Errorf("the proof quotes %q, which neither the claim nor a law does, and a model may have no such value", text.Head().Text)
		}
		c.grounds.laws[c.Theory.texts[text]] = true
	}
	return nil
}

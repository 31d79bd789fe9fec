package sequent

import "github.com/clprove/clprove/logic"

// reduce, with Args a formula A about statements, and where A′ is its [logic.Reduct]:
//
//	────────────
//	 ⊢ A <=> A′
func (c *checker) reduce(step *Line) error {
	if err := arity(step, 0, 1); err != nil {
		return err
	}
	reduct, err := logic.Reduct(step.Args[0])
	if err != nil || reduct == nil {
		return errShape
	}
	if same, err := coreOf(logic.New(logic.OpIff, step.Args[0], reduct)); err != nil || !c.denies(same) {
		return errShape
	}
	return nil
}

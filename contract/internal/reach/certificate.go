package reach

import "context"

// certify checks, with a solver that has seen nothing of the search, that the
// states outside all the cubes are an invariant that excludes the target:
//
//	the start is no target
//	each step from the start, or from the invariant, leads into the invariant
//	no state of the invariant is a target
func (c *cone) certify(ctx context.Context, q Query, start []Lit, cubes []cube) error {
	outside := make([]Lit, len(cubes))
	for i, states := range cubes {
		outside[i] = c.And(states...).Not()
	}
	invariant := c.And(outside...)
	s := c.solver(ctx)
	s.require(0, c.stateLaws...)
	s.require(0, c.Or(c.And(start...), invariant))
	if escapes, err := s.solve(at(0, q.Target)); escapes || err != nil {
		return unsoundUnless(err)
	}
	s.require(0, c.stepLaws...)
	s.require(0, q.Keep)
	s.require(1, c.stateLaws...)
	if escapes, err := s.solve(at(1, invariant.Not())); escapes || err != nil {
		return unsoundUnless(err)
	}
	return nil
}

func unsoundUnless(err error) error {
	if err != nil {
		return err
	}
	return errUnsound
}

package calculus

import (
	"slices"

	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/logic"
)

// prepared writes {U} [S]A so that taclets see its first statement, and people its
// update. It takes only what leaves the translation as it is, and so needs no proof.
func (c *Call) prepared(e *logic.Expr) *logic.Expr {
	if e.Has(logic.Schematic) {
		return e
	}
	core := infer.Core(e)
	try := func(update, statements *logic.Expr) bool {
		other := e.With(update, statements, e.Arg(2))
		same, _ := logic.Translate(other)
		if same == core {
			e = other
		}
		return same == core
	}
	for opened := true; opened; {
		list := logic.Sequence(e.Arg(1))
		opened = try(e.Arg(0), list) && list != logic.Skip &&
			slices.ContainsFunc(openings(e.Arg(0), list.Arg(0)), func(first *logic.Expr) bool { return try(e.Arg(0), logic.Sequence(first, list.Arg(1))) })
	}
	try(parallelForm(e.Arg(0), logic.Symbols(infer.Core(e.With(logic.Skip, e.Arg(1), e.Arg(2))))), e.Arg(1))
	return c.Readable(e)
}

// applied returns what a formula with an update says, with the operators that were written if that leaves its translation as it is.
func (c *Call) applied(e *logic.Expr) *logic.Expr {
	if e.Op() == logic.OpUpdated && !e.Arg(1).Has(logic.Modal) {
		store := logic.Execute(nil, e.Arg(0)).After
		written := logic.Replace(e.Arg(1), func(part *logic.Expr, args []*logic.Expr) *logic.Expr {
			switch {
			case part.Op() == logic.OpNote:
				return args[0]
			case store[part.Symbol()] != nil && part.Op() == logic.OpRef:
				return c.Readable(store.At(part.Symbol(), args...))
			}
			return logic.Rebuild(part, args)
		})
		if infer.Core(written) == infer.Core(e) {
			return written
		}
	}
	return c.Readable(infer.Core(e))
}

// openings returns what might take the place of a statement that no taclet can go into, or that the update has settled.
func openings(update, s *logic.Expr) []*logic.Expr {
	switch {
	case s.Op() == logic.OpIf:
		if i := slices.Index([]*logic.Expr{logic.True, logic.Never}, infer.Core(logic.New(logic.OpUpdated, update, s.Arg(0)))); i >= 0 {
			return s.Args()[1+i:][:1]
		}
	case s.Op() == logic.OpNote:
		return s.Args()
	case s.Op() == logic.OpParallel && !onlyAssigns(s):
		return []*logic.Expr{logic.Sequence(s.Arg(0), s.Arg(1)), logic.Sequence(s.Arg(1), s.Arg(0))}
	}
	return nil
}

func onlyAssigns(s *logic.Expr) bool {
	for part := range logic.Subexprs(s) {
		if part.Op() == logic.OpIf {
			return false
		}
	}
	return s.Sort() == logic.UpdateSort
}

// onlyMerges reports whether a formula says that one statement, which only `merge` applies to, does not fail.
func onlyMerges(run *logic.Expr) bool {
	list := logic.Sequence(run.Arg(1))
	return run.Arg(2) == logic.True && list != logic.Skip && list.Arg(1) == logic.Skip &&
		(list.Arg(0).Op() == logic.OpEach || list.Arg(0).Op() == logic.OpParallel)
}

// parallelForm returns one assignment for each of the symbols that an update changes, all at once.
func parallelForm(update *logic.Expr, read []*logic.Symbol) *logic.Expr {
	after, all := logic.Execute(nil, update).After, logic.Skip
	for _, s := range logic.Symbols(update) {
		if after[s] == nil || !slices.Contains(read, s) {
			continue
		}
		changes := false
		assignment := logic.AssignAll(s, nil, func(args []*logic.Expr) *logic.Expr {
			changes = after.At(s, args...) != logic.Ref(s, args...)
			return after.At(s, args...)
		})
		if changes {
			all = logic.Parallel(all, assignment)
		}
	}
	return logic.Sequence(all)
}

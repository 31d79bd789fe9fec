package notation

import (
	"strings"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// statement prints a statement, or a formula about some.
func (p *printer) statement(e *logic.Expr) *syntax.Expr {
	switch args := e.Args(); e.Op() {
	case logic.OpUpdated:
		return syntax.New(syntax.Updated, p.block(args[0]), p.tree(args[1]))
	case logic.OpRun:
		return syntax.New(syntax.Running, p.block(args[0]), p.block(args[1]), p.tree(args[2]))
	case logic.OpParallel:
		return syntax.New(syntax.Parallel, p.chain(logic.OpParallel, e)...)
	case logic.OpIf:
		return syntax.New(syntax.Branching, p.tree(args[0]), p.block(args[1]), p.block(args[2]))
	case logic.OpWhile:
		whole := func(e *logic.Expr) *syntax.Expr { return p.tree(logic.Chain(logic.OpAnd, logic.Conditions(e))) }
		return syntax.New(syntax.Looping, p.tree(args[0]), whole(args[1]), whole(args[2]), p.tree(args[3]), p.block(args[4]), p.block(args[5]))
	case logic.OpEach:
		if body := args[0]; body.Op() == logic.OpAssign && isWhole(body.Arg(0)) && isWhole(body.Arg(1)) {
			return syntax.New(syntax.Becomes, verbatim(body.Arg(0).Symbol().Name), verbatim(body.Arg(1).Symbol().Name))
		}
		tree := syntax.Named(syntax.Each, p.bind(e).name, p.block(args[0]))
		p.names.release(p.names.unbind())
		return tree
	case logic.OpNote:
		if e.Head().Index != 0 {
			return p.tree(args[0])
		}
		return verbatim(strings.Join(strings.Fields(e.Head().Text), " "))
	}
	return p.block(e)
}

func verbatim(text string) *syntax.Expr { return syntax.Named(syntax.Number, text) }

// isWhole reports whether e, directly beneath an `each`, runs through all the entries of a variable.
func isWhole(e *logic.Expr) bool {
	return e.Op() == logic.OpRef && len(e.Args()) == 1 && e.Arg(0).Op() == logic.OpBound && e.Arg(0).Head().Index == 0
}

func (p *printer) block(list *logic.Expr) *syntax.Expr {
	block := syntax.New(syntax.Statements)
	for ; list.Op() == logic.OpThen; list = list.Arg(1) {
		block.Args = append(block.Args, p.tree(list.Arg(0)))
	}
	if list != logic.Skip {
		block.Args = append(block.Args, p.tree(list))
	}
	return block
}

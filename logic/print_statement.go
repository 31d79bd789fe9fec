package logic

import (
	"strings"

	"github.com/clprove/clprove/syntax"
)

// statement prints a statement, or a formula about some.
func (p *printer) statement(e *Expr) *syntax.Expr {
	switch args := e.args; e.Op() {
	case OpUpdated:
		return syntax.New(syntax.Updated, p.block(args[0]), p.tree(args[1]))
	case OpRun:
		return syntax.New(syntax.Running, p.block(args[0]), p.block(args[1]), p.tree(args[2]))
	case OpParallel:
		return syntax.New(syntax.Parallel, p.chain(OpParallel, e)...)
	case OpIf:
		return syntax.New(syntax.Branching, p.tree(args[0]), p.block(args[1]), p.block(args[2]))
	case OpWhile:
		whole := func(e *Expr) *syntax.Expr { return p.tree(Chain(OpAnd, Conditions(e))) }
		return syntax.New(syntax.Looping, p.tree(args[0]), whole(args[1]), whole(args[2]), p.tree(args[3]), p.block(args[4]), p.block(args[5]))
	case OpEach:
		if body := args[0]; body.Op() == OpAssign && isWhole(body.args[0]) && isWhole(body.args[1]) {
			return syntax.New(syntax.Becomes, verbatim(body.args[0].Symbol().Name), verbatim(body.args[1].Symbol().Name))
		}
		tree := syntax.Named(syntax.Each, p.bind(e).name, p.block(args[0]))
		p.names.release(p.names.unbind())
		return tree
	case OpNote:
		if e.head.Index != 0 {
			return p.tree(args[0])
		}
		return verbatim(strings.Join(strings.Fields(e.head.Text), " "))
	}
	return p.block(e)
}

func verbatim(text string) *syntax.Expr { return syntax.Named(syntax.Number, text) }

// isWhole reports whether e, directly beneath an `each`, runs through all the entries of a variable.
func isWhole(e *Expr) bool {
	return e.Op() == OpRef && len(e.args) == 1 && e.args[0].Op() == OpBound && e.args[0].head.Index == 0
}

func (p *printer) block(list *Expr) *syntax.Expr {
	block := syntax.New(syntax.Statements)
	for ; list.Op() == OpThen; list = list.args[1] {
		block.Args = append(block.Args, p.tree(list.args[0]))
	}
	if list != Skip {
		block.Args = append(block.Args, p.tree(list))
	}
	return block
}

package notation

import (
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// compound prints a Select, a Length or a SeqOf.
func (p *printer) compound(e *logic.Expr) *syntax.Expr {
	switch args := p.trees(e.Args()); {
	case e.Op() == logic.OpLength:
		return syntax.Named(syntax.Field, "length", args...)
	case e.Op() == logic.OpSeqOf:
		return syntax.Named(syntax.Field, "slice", args[0], syntax.Named(syntax.Number, "0"), args[1])
	case values.IsSet(e.Arg(0).Sort()):
		return syntax.New(syntax.In, args[1], args[0])
	default:
		return syntax.New(syntax.Index, args...)
	}
}

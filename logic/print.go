package logic

import (
	"math/big"
	"slices"

	"github.com/clprove/clprove/syntax"
)

// String prints e as a user would write it, in the semantics of its first norm
// if it has one. Use [Semantics.Print] for text that is to be read back.
func (e *Expr) String() string {
	in := &Semantics{UsesOk: true, UsesMarks: true}
	if e.Has(Modal) {
		for part := range Subexprs(e) {
			if s := part.Symbol(); s != nil && s.Semantics != nil {
				in.Exact, in.Symbol = s.Semantics.Exact, s.Semantics.Symbol
				break
			}
		}
	}
	return in.Print(e)
}

// Print writes e so that, read in this semantics, it is e again. Where no text
// elaborates to e, as for Contains, it writes one with the same translation. An
// action on its own is written as it stands under a norm.
func (s *Semantics) Print(e *Expr) string { return s.Syntax(e).String() }

// PrintCore writes a core formula with or, =>, mu, [g] and <g> in place of their
// encodings. Read in this semantics, the text translates to the formula.
func (s *Semantics) PrintCore(core *Expr) string { return s.Print(s.Sugar(core)) }

// Syntax returns the tree that [Semantics.Print] writes.
func (s *Semantics) Syntax(e *Expr) *syntax.Expr {
	p := &printer{semantics: s, root: e}
	return p.tree(e)
}

// MaxPrinted bounds the operators in one printed expression; "…" stands for the
// rest. Sharing lets a small Expr be far too large to write out.
const MaxPrinted = 2_000_000

type printer struct {
	semantics *Semantics
	root      *Expr
	printed   int
	names     naming
}

func (p *printer) trees(args []*Expr) []*syntax.Expr {
	trees := make([]*syntax.Expr, len(args))
	for i, arg := range args {
		trees[i] = p.tree(arg)
	}
	return trees
}

func (p *printer) tree(e *Expr) *syntax.Expr {
	p.printed++
	if p.printed > MaxPrinted {
		return syntax.Named(syntax.Number, "…")
	}
	switch op := e.Op(); op {
	case OpRef:
		if partOfVar(e.Symbol()) {
			return varTree(e.Symbol(), p.arguments(e))
		}
		return syntax.Named(syntax.Name, e.Symbol().Name, p.arguments(e)...)
	case OpOld:
		return syntax.Named(syntax.Name, "old", p.tree(Present(e)))
	case OpBound, OpRecur:
		return p.variable(e.head.Index)
	case OpNumber:
		return numberTree(e.number)
	case OpText:
		return syntax.Named(syntax.Name, e.sort.Name, syntax.Named(syntax.String, e.head.Text))
	case OpEqual, OpNotEqual:
		if tree := p.stateTree(e); tree != nil {
			return tree
		}
		if e.args[0].Op() != OpText || e.args[1].Op() != OpText {
			return syntax.New(notation[op], p.ofKnownSort(e.args[0]), p.ofKnownSort(e.args[1]))
		}
	case OpRound:
		return syntax.Named(syntax.Name, "round", p.trees(e.args)...)
	case OpAnd, OpOr, OpChoice, OpSeq, OpEither, OpBoth:
		return syntax.New(notation[op], p.chain(op, e)...)
	case OpForall, OpExists, OpMu, OpNu:
		return p.binder(e)
	case OpPick:
		return p.pick(e)
	case OpOk:
		return qualify(syntax.Named(syntax.Name, "ok"), "standard", !p.semantics.UsesOk)
	case OpMarkO, OpMarkF:
		return p.mark(e)
	case OpContains, OpExactly:
		return p.tree(New(OpDone, stepOf(e)))
	case OpDone:
		g, asWritten := p.semantics.written(e.args[0])
		return qualify(syntax.New(syntax.Done, p.action(g)), "standard", !asWritten)
	case OpBox, OpDiamond:
		return p.modality(e)
	case OpEndsOn:
		g, _ := p.semantics.written(e.args[1])
		return syntax.New(syntax.EndsOn, p.tree(e.args[0]), p.action(g))
	case OpApply:
		α, _ := e.Symbol().Semantics.written(e.args[0])
		return p.ofSemantics(e, syntax.Named(syntax.Name, e.Symbol().Name, p.action(α), p.tree(e.args[1])))
	case OpObliged, OpPermitted, OpForbidden:
		return p.ofSemantics(e, syntax.Named(syntax.Norm, normLetters[op-OpObliged], p.action(e.args[0])))
	case OpWithinSteps, OpWithinTime, OpBy, OpFor:
		return p.deadline(e)
	case OpUpdated, OpRun, OpSkip, OpThen, OpParallel, OpIf, OpEach, OpWhile, OpNote:
		return p.statement(e)
	case OpEmpty:
		return syntax.New(syntax.Exact)
	case OpExact:
		return syntax.New(syntax.Exact, p.chain(OpBoth, e.args[0])...)
	}
	return syntax.New(notation[e.Op()], p.trees(e.args)...)
}

func qualify(tree *syntax.Expr, semantics string, needed bool) *syntax.Expr {
	if needed {
		tree.Qualifier = semantics
	}
	return tree
}

func (p *printer) ofSemantics(e *Expr, tree *syntax.Expr) *syntax.Expr {
	own := e.Symbol().Semantics
	return qualify(tree, own.Name, own.Symbol != p.semantics.Symbol)
}

// chain lists the operands that [Chain] would join to give e.
func (p *printer) chain(op Op, e *Expr) []*syntax.Expr {
	var operands []*Expr
	for ; e.Op() == op && len(operands) < LongestChain-1; e = e.args[0] {
		operands = append(operands, e.args[1])
	}
	operands = append(operands, e)
	slices.Reverse(operands)
	return p.trees(operands)
}

// ofKnownSort prints a term whose place says its sort, so that a string need not.
func (p *printer) ofKnownSort(e *Expr) *syntax.Expr {
	if e.Op() == OpText {
		return syntax.Named(syntax.String, e.head.Text)
	}
	return p.tree(e)
}

// arguments prints those of a Ref.
func (p *printer) arguments(e *Expr) []*syntax.Expr {
	var trees []*syntax.Expr
	for _, arg := range e.args {
		if e.sort == Action && arg.Op() == OpBound {
			trees = append(trees, p.actionArgument(arg.head.Index))
		} else {
			trees = append(trees, p.ofKnownSort(arg))
		}
	}
	return trees
}

func numberTree(n *big.Rat) *syntax.Expr {
	digits, terminates := n.FloatPrec()
	switch {
	case !terminates:
		return syntax.New(syntax.Quo, numberTree(new(big.Rat).SetInt(n.Num())), syntax.Named(syntax.Number, n.Denom().String()))
	case n.Sign() < 0:
		return syntax.New(syntax.Neg, numberTree(new(big.Rat).Neg(n)))
	}
	return syntax.Named(syntax.Number, n.FloatString(digits))
}

func (p *printer) mark(e *Expr) *syntax.Expr {
	g := p.action(e.args[0])
	tree := syntax.Named(syntax.Name, "O_", g)
	if e.Op() == OpMarkF {
		tree.Text = "F_"
	}
	if g.Op == syntax.Name && syntax.IsName(g.Text) {
		tree.Text, tree.Args = tree.Text+g.Text, g.Args
	}
	return qualify(tree, "cl2007", !p.semantics.UsesMarks)
}

// stepOf returns the step that a Contains or an Exactly is the condition for.
func stepOf(e *Expr) *Expr {
	switch {
	case e.Op() == OpContains && len(e.args) == 0:
		return Any
	case e.Op() == OpContains:
		return Chain(OpBoth, e.args)
	case len(e.args) == 0:
		return Empty
	}
	return New(OpExact, Chain(OpBoth, e.args))
}

// written undoes [Semantics.Matching], and reports whether that can be done.
func (s *Semantics) written(α *Expr) (*Expr, bool) {
	if !s.Exact {
		return α, true
	}
	if plain := Inexact(α); s.Matching(plain) == α {
		return plain, true
	}
	return α, false
}

func (p *printer) modality(e *Expr) *syntax.Expr {
	α, asWritten := p.semantics.written(e.args[0])
	return qualify(syntax.New(notation[e.Op()], p.action(α), p.tree(e.args[1])), "standard", !asWritten)
}

func (p *printer) deadline(e *Expr) *syntax.Expr {
	var timed *syntax.Expr
	switch norm, limit := p.tree(e.args[0]), e.args[1]; e.Op() {
	case OpWithinSteps:
		timed = syntax.New(syntax.Within, norm, p.count(limit, "step"))
	case OpBy:
		timed = syntax.New(syntax.By, norm, p.tree(limit))
	default:
		timed = syntax.New(notation[e.Op()], norm, p.duration(limit))
	}
	if e.args[2] == True {
		return timed
	}
	return syntax.New(syntax.Else, timed, p.tree(e.args[2]))
}

// duration prints seconds in the largest unit that fits. Few would write 14 days as 2 weeks.
func (p *printer) duration(seconds *Expr) *syntax.Expr {
	for _, unit := range []string{"week", "day", "hour", "minute"} {
		length := Integer(syntax.UnitSeconds(unit))
		if seconds.Op() == OpMul && seconds.args[1] == length && seconds.args[0].Op() != OpNumber {
			return p.count(seconds.args[0], unit)
		}
		if seconds.Op() == OpNumber && unit != "week" {
			if amount := new(big.Rat).Quo(seconds.number, length.number); amount.IsInt() {
				return p.count(Number(amount), unit)
			}
		}
	}
	return p.count(seconds, "second")
}

func (p *printer) count(amount *Expr, unit string) *syntax.Expr {
	if amount != Integer(1) {
		unit += "s"
	}
	return syntax.Named(syntax.Duration, unit, p.tree(amount))
}

package notation

import (
	"math/big"
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// String prints e as a user would write it, in the semantics of its first norm
// if it has one. Use [Print] for text that is to be read back.
func String(e *logic.Expr) string { return Printer{}.Print(e) }

func semanticsOf(e *logic.Expr) *logic.Semantics {
	in := &logic.Semantics{UsesOk: true, UsesMarks: true}
	if e.Has(logic.Modal) {
		for part := range logic.Subexprs(e) {
			if s := part.Symbol(); s != nil && s.Semantics != nil {
				in.Exact, in.Symbol = s.Semantics.Exact, s.Semantics.Symbol
				break
			}
		}
	}
	return in
}

// Print writes e so that, read in the semantics, it is e again. Where no text
// elaborates to e, as for Contains, it writes one with the same translation. An
// action on its own is written as it stands under a norm.
func Print(s *logic.Semantics, e *logic.Expr) string { return Printer{Semantics: s}.Print(e) }

// PrintCore writes a core formula with or, =>, mu, [g] and <g> in place of their
// encodings. Read in the semantics, the text translates to the formula.
func PrintCore(s *logic.Semantics, core *logic.Expr) string { return Print(s, Sugar(s, core)) }

// Canonical is [String] with names for bound variables that depend on e alone.
func Canonical(e *logic.Expr) string {
	return (&printer{semantics: &logic.Semantics{UsesOk: true, UsesMarks: true}, root: e, canonical: true}).tree(e).String()
}

// MaxPrinted bounds the operators in one printed expression; "…" stands for the
// rest. Sharing lets a small Expr be far too large to write out.
const MaxPrinted = 2_000_000

type printer struct {
	written   Printer
	semantics *logic.Semantics
	root      *logic.Expr
	printed   int
	canonical bool // no variable is named by its hint
	names     naming
}

func (p *printer) trees(args []*logic.Expr) []*syntax.Expr {
	trees := make([]*syntax.Expr, len(args))
	for i, arg := range args {
		trees[i] = p.tree(arg)
	}
	return trees
}

func (p *printer) tree(e *logic.Expr) *syntax.Expr {
	p.printed++
	if p.printed > MaxPrinted {
		return syntax.Named(syntax.Number, "…")
	}
	switch op := e.Op(); op {
	case logic.OpRef:
		if tree := p.special(e); tree != nil {
			return tree
		}
		if partOfVar(e.Symbol()) {
			return varTree(e.Symbol(), p.arguments(e))
		}
		return syntax.Named(syntax.Name, e.Symbol().Name, p.arguments(e)...)
	case logic.OpOld:
		return syntax.Named(syntax.Name, "old", p.tree(logic.Present(e)))
	case logic.OpBound, logic.OpRecur:
		return p.variable(e.Head().Index)
	case logic.OpNumber:
		return numberTree(e.Number())
	case logic.OpText:
		return syntax.Named(syntax.Name, e.Sort().Name, syntax.Named(syntax.String, e.Head().Text))
	case logic.OpEqual, logic.OpNotEqual:
		if tree := p.stateTree(e); tree != nil {
			return tree
		}
		if sort := e.Arg(0).Sort(); sort.Numeric() || sort == logic.Date {
			return p.arithmetic(e)
		}
		if e.Arg(0).Op() != logic.OpText || e.Arg(1).Op() != logic.OpText {
			return syntax.New(written[op], p.ofKnownSort(e.Arg(0)), p.ofKnownSort(e.Arg(1)))
		}
	case logic.OpAdd, logic.OpSub, logic.OpMul, logic.OpDivide, logic.OpDiv, logic.OpMod, logic.OpNegate, logic.OpRound, logic.OpFloor,
		logic.OpIte, logic.OpLess, logic.OpAtMost, logic.OpAtLeast:
		return p.arithmetic(e)
	case logic.OpGreater:
		if tree := p.occurred(e); tree != nil {
			return tree
		}
		return p.arithmetic(e)
	case logic.OpDate:
		return p.date(e)
	case logic.OpForm:
		return p.form(e)
	case logic.OpPeriod:
		return p.period(e)
	case logic.OpAt, logic.OpAfter, logic.OpEvery:
		return p.trigger(e)
	case logic.OpLet:
		return p.let(e)
	case logic.OpAnd, logic.OpOr, logic.OpChoice, logic.OpSeq, logic.OpEither, logic.OpBoth:
		return syntax.New(written[op], p.chain(op, e)...)
	case logic.OpForall, logic.OpExists, logic.OpMu, logic.OpNu:
		return p.binder(e)
	case logic.OpLambda, logic.OpSelect, logic.OpLength, logic.OpSeqOf:
		return p.compound(e)
	case logic.OpPick:
		return p.pick(e)
	case logic.OpOk:
		return qualify(syntax.Named(syntax.Name, "ok"), "standard", !p.semantics.UsesOk)
	case logic.OpMarkO, logic.OpMarkF:
		return p.mark(e)
	case logic.OpContains, logic.OpExactly:
		return p.tree(logic.New(logic.OpDone, stepOf(e)))
	case logic.OpDone:
		g, asWritten := unmatched(p.semantics, e.Arg(0))
		return qualify(syntax.New(syntax.Done, p.action(g)), "standard", !asWritten)
	case logic.OpBox, logic.OpDiamond:
		return p.modality(e)
	case logic.OpEndsOn:
		g, _ := unmatched(p.semantics, e.Arg(1))
		return syntax.New(syntax.EndsOn, p.tree(e.Arg(0)), p.action(g))
	case logic.OpApply:
		α, _ := unmatched(e.Symbol().Semantics, e.Arg(0))
		return p.ofSemantics(e, syntax.Named(syntax.Name, e.Symbol().Name, p.action(α), p.tree(e.Arg(1))))
	case logic.OpObliged, logic.OpPermitted, logic.OpForbidden:
		return p.ofSemantics(e, syntax.Named(syntax.Norm, normLetters[op-logic.OpObliged], p.action(e.Arg(0))))
	case logic.OpWithinSteps, logic.OpWithinTime, logic.OpBy, logic.OpFor:
		return p.deadline(e)
	case logic.OpUpdated, logic.OpRun, logic.OpSkip, logic.OpThen, logic.OpParallel, logic.OpIf, logic.OpEach, logic.OpWhile, logic.OpNote:
		return p.statement(e)
	case logic.OpEmpty:
		return syntax.New(syntax.Exact)
	case logic.OpExact:
		return syntax.New(syntax.Exact, p.chain(logic.OpBoth, e.Arg(0))...)
	}
	return syntax.New(written[e.Op()], p.trees(e.Args())...)
}

func qualify(tree *syntax.Expr, semantics string, needed bool) *syntax.Expr {
	if needed {
		tree.Qualifier = semantics
	}
	return tree
}

func (p *printer) ofSemantics(e *logic.Expr, tree *syntax.Expr) *syntax.Expr {
	own := e.Symbol().Semantics
	return qualify(tree, own.Name, own.Symbol != p.semantics.Symbol)
}

// chain lists the operands that [Chain] would join to give e.
func (p *printer) chain(op logic.Op, e *logic.Expr) []*syntax.Expr {
	var operands []*logic.Expr
	for ; e.Op() == op && len(operands) < logic.LongestChain-1; e = e.Arg(0) {
		operands = append(operands, e.Arg(1))
	}
	operands = append(operands, e)
	slices.Reverse(operands)
	return p.trees(operands)
}

// ofKnownSort prints a term whose place says its sort, so that a string need not.
func (p *printer) ofKnownSort(e *logic.Expr) *syntax.Expr {
	if e.Op() == logic.OpText {
		return syntax.Named(syntax.String, e.Head().Text)
	}
	return p.tree(e)
}

// arguments prints those of a Ref.
func (p *printer) arguments(e *logic.Expr) []*syntax.Expr {
	var trees []*syntax.Expr
	for i, arg := range e.Args() {
		as := e.Symbol().Params[i].As
		if e.Sort() == logic.Action && arg.Op() == logic.OpBound && p.isDate(arg) == (as == logic.Date) {
			trees = append(trees, p.actionArgument(arg.Head().Index))
		} else {
			trees = append(trees, p.shown(arg, as, e.Symbol().ShownIn))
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

func (p *printer) mark(e *logic.Expr) *syntax.Expr {
	g := p.action(e.Arg(0))
	tree := syntax.Named(syntax.Name, "O_", g)
	if e.Op() == logic.OpMarkF {
		tree.Text = "F_"
	}
	if g.Op == syntax.Name && syntax.IsName(g.Text) {
		tree.Text, tree.Args = tree.Text+g.Text, g.Args
	}
	return qualify(tree, "cl2007", !p.semantics.UsesMarks)
}

// stepOf returns the step that a Contains or an Exactly is the condition for.
func stepOf(e *logic.Expr) *logic.Expr {
	switch {
	case e.Op() == logic.OpContains && len(e.Args()) == 0:
		return logic.Any
	case e.Op() == logic.OpContains:
		return logic.Chain(logic.OpBoth, e.Args())
	case len(e.Args()) == 0:
		return logic.Empty
	}
	return logic.New(logic.OpExact, logic.Chain(logic.OpBoth, e.Args()))
}

// unmatched undoes [Semantics.Matching], and reports whether that can be done.
func unmatched(s *logic.Semantics, α *logic.Expr) (*logic.Expr, bool) {
	if !s.Exact {
		return α, true
	}
	if plain := logic.Inexact(α); s.Matching(plain) == α {
		return plain, true
	}
	return α, false
}

func (p *printer) modality(e *logic.Expr) *syntax.Expr {
	α, asWritten := unmatched(p.semantics, e.Arg(0))
	return qualify(syntax.New(written[e.Op()], p.action(α), p.tree(e.Arg(1))), "standard", !asWritten)
}

// Strings returns the [String] of each expression.
func Strings(all []*logic.Expr) []string {
	texts := make([]string, len(all))
	for i, e := range all {
		texts[i] = String(e)
	}
	return texts
}

// Syntax returns the tree that [Print] writes.
func Syntax(s *logic.Semantics, e *logic.Expr) *syntax.Expr {
	return (&printer{semantics: s, root: e}).tree(e)
}

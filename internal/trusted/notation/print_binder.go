package notation

import (
	"slices"
	"strconv"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A naming gives the printer's bound variables their names.
type naming struct {
	taken   map[string]bool // by a symbol of the whole expression, or a variable still in scope
	inUse   map[string]int  // how many variables in scope were named after this hint
	binders []variable      // innermost last
	action  int             // how many actions enclose this place, through tests and `where`
	picked  []variable      // a ?x keeps its name to the end of its action, where a second ?x would be the same
}

type variable struct {
	name, hint string
	action     int         // of a ?x: the action in which it is written so; otherwise 0
	as         *logic.Sort // Date or Time, if it is one
	once       bool        // it is written _
}

// bind names the variable of a binder, so that it hides nothing that e uses.
func (p *printer) bind(binder *logic.Expr) *variable {
	n := &p.names
	if n.taken == nil {
		n.taken, n.inUse = map[string]bool{"ok": true, "now": true, "old": true, "round": true, "today": true}, map[string]int{}
		for e := range logic.Subexprs(p.root) {
			if s := e.Symbol(); s != nil {
				n.taken[s.Name] = true
			} else if e.Op() == logic.OpText {
				n.taken[e.Sort().Name] = true
			}
		}
	}
	hint := p.written.nameOf(binder)
	if p.canonical || !syntax.IsName(hint) || syntax.IsReserved(hint) {
		hint = "x"
		if binder.Op() == logic.OpMu || binder.Op() == logic.OpNu {
			hint = "Z"
		}
	}
	name := hint
	for i := max(n.inUse[hint], 1); n.taken[name]; i++ {
		name = hint + strconv.Itoa(i)
	}
	n.taken[name] = true
	n.inUse[hint]++
	n.binders = append(n.binders, variable{name: name, hint: hint})
	if binder.Head().Sort != nil {
		n.binders[len(n.binders)-1].as = binder.Variable().As
	}
	return &n.binders[len(n.binders)-1]
}

func (n *naming) unbind() variable {
	v := n.binders[len(n.binders)-1]
	n.binders = n.binders[:len(n.binders)-1]
	return v
}

func (n *naming) release(v variable) {
	delete(n.taken, v.name)
	n.inUse[v.hint]--
}

// variable prints a use. One whose binder is outside what is printed shows its index.
func (p *printer) variable(index int) *syntax.Expr {
	binders := p.names.binders
	if index >= len(binders) {
		return syntax.Named(syntax.Number, "#"+strconv.Itoa(index-len(binders)))
	}
	return syntax.Named(syntax.Name, binders[len(binders)-1-index].name)
}

// actionArgument prints a variable that is a whole argument of an action.
func (p *printer) actionArgument(index int) *syntax.Expr {
	tree, binders := p.variable(index), p.names.binders
	if index < len(binders) {
		if v := binders[len(binders)-1-index]; v.once {
			return syntax.New(syntax.Wildcard)
		} else if v.action == p.names.action {
			tree.Op = syntax.Bind
		}
	}
	return tree
}

// action prints an action that is not part of another.
func (p *printer) action(α *logic.Expr) *syntax.Expr {
	n := &p.names
	picked := len(n.picked)
	n.action++
	tree := p.tree(α)
	n.action--
	for _, v := range n.picked[picked:] {
		n.release(v)
	}
	n.picked = n.picked[:picked]
	return tree
}

func (p *printer) pick(e *logic.Expr) *syntax.Expr {
	v := p.bind(e)
	v.action, v.once = p.names.action, uses(e.Arg(0), 0) == 1
	tree := p.tree(e.Arg(0))
	if v := p.names.unbind(); v.once {
		p.names.release(v)
	} else {
		p.names.picked = append(p.names.picked, v)
	}
	return tree
}

// uses counts the occurrences in e of the variable at index, up to two.
func uses(e *logic.Expr, index int) int {
	switch {
	case e.Loose() <= index:
		return 0
	case e.Op() == logic.OpBound && e.Head().Index == index:
		return 1
	case e.Op().Binds():
		index++
	}
	count := 0
	for _, arg := range e.Args() {
		if count < 2 {
			count += uses(arg, index)
		}
	}
	return min(count, 2)
}

func (p *printer) binder(e *logic.Expr) *syntax.Expr {
	if n := patternLength(e); n > 0 {
		return p.pattern(e, n)
	}
	v := p.bind(e)
	tree := syntax.Named(written[e.Op()], v.name)
	if e.Head().Sort != nil {
		tree.Args = append(tree.Args, syntax.Named(syntax.Name, logic.Param{Sort: e.BoundSort(), As: v.as}.Written().Name))
	}
	tree.Args = append(tree.Args, p.tree(e.Arg(0)))
	p.names.release(p.names.unbind())
	return tree
}

// pattern prints n quantifiers and their modality as [pay(?x)]A or <pay(?x)>A.
func (p *printer) pattern(e *logic.Expr, n int) *syntax.Expr {
	for range n {
		p.bind(e).action = p.names.action + 1
		e = e.Arg(0)
	}
	α, asWritten := unmatched(p.semantics, e.Arg(0))
	action := p.action(α)
	for i := range n {
		p.names.binders[len(p.names.binders)-1-i].action = 0
	}
	tree := qualify(syntax.New(written[e.Op()], action, p.tree(e.Arg(1))), "standard", !asWritten)
	for range n {
		p.names.release(p.names.unbind())
	}
	return tree
}

// patternLength returns the number of quantifiers at the top of e if they are
// what the ?x of the first action of their modality elaborate to, and else 0.
func patternLength(e *logic.Expr) int {
	const longest = 8 // so that a long row of quantifiers is not walked once for each
	quantifier, n := e.Op(), 0
	for ; e.Op() == quantifier && n < longest; n++ {
		e = e.Arg(0)
	}
	if (quantifier != logic.OpForall || e.Op() != logic.OpBox) && (quantifier != logic.OpExists || e.Op() != logic.OpDiamond) {
		return 0
	}
	first, picks := e.Arg(0), 0
	for ; slices.Contains([]logic.Op{logic.OpWhere, logic.OpSeq, logic.OpBoth, logic.OpExact, logic.OpPick}, first.Op()); first = first.Arg(0) {
		if first.Op() == logic.OpPick {
			picks++
		}
	}
	before := -1
	for index := n - 1; index >= 0; index-- {
		at := matches(first, index+picks)
		if at <= before || uses(e.Arg(1), index) == 0 {
			return 0
		}
		before = at
	}
	return n
}

// matches returns the argument of an action that could be written as the ?x of the variable at index, or -1.
func matches(action *logic.Expr, index int) int {
	at := slices.IndexFunc(action.Args(), func(arg *logic.Expr) bool { return uses(arg, index) > 0 })
	if action.Op() != logic.OpRef || at < 0 || action.Arg(at) != logic.Bound(index, action.Symbol().Params[at].Sort) {
		return -1
	}
	return at
}

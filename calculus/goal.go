// Package calculus is the proof assistant: goals, taclets, tactics and scripts.
//
// A [Goal] is a sequent of named formulas as the user wrote them. A [Tactic]
// turns it into subgoals, and says how steps of the kernel for it follow from
// theirs. [Load] reads the rules that a file can use, [Library.Run] runs a
// claim's script, and an [Attempt] takes one step at a time.
//
// Nothing here is trusted: a finished proof goes to the kernel.
package calculus

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

// An Item is a formula on one side of a sequent.
type Item struct {
	Name    string
	Also    string // a second name, which is not printed; or ""
	Formula *logic.Expr
	Right   bool

	general  *hypothesis // of an induction hypothesis
	unfolded bool        // it is printed without the names of defines
}

// Literal returns the core formula that holds if the item does not settle its sequent.
func (it Item) Literal() *logic.Expr {
	if it.Right {
		return logic.Not(infer.Core(it.Formula))
	}
	return infer.Core(it.Formula)
}

// MaxPrinted bounds the operators of an item that is printed. A few rewrites can make one far too long to read.
const MaxPrinted = 100_000

// Print writes the item's formula.
func (it Item) Print(in notation.Printer) string {
	if size, _ := it.Formula.Extent(); size > MaxPrinted && it.Formula.Op() != logic.OpNote {
		return "… (too long to print)"
	}
	if it.unfolded {
		return in.Print(it.Formula)
	}
	return in.Print(Folded(in.Defines, it.Formula))
}

func left(formula *logic.Expr) Item  { return Item{Formula: formula} }
func right(formula *logic.Expr) Item { return Item{Formula: formula, Right: true} }

func literals(items []Item) []*logic.Expr {
	all := make([]*logic.Expr, len(items))
	for i, it := range items {
		all[i] = it.Literal()
	}
	return all
}

// Sides returns the items on the left and those on the right.
func Sides(items []Item) (onLeft, onRight []Item) {
	for _, it := range items {
		if it.Right {
			onRight = append(onRight, it)
		} else {
			onLeft = append(onLeft, it)
		}
	}
	return onLeft, onRight
}

// A Goal is a sequent that is still to be proved. It never changes.
type Goal struct {
	Label  string // what `case` calls it, or ""
	Items  []Item
	Locals []*logic.Symbol // the parameters and witnesses that a script may name
}

// Formula returns the formula that is valid when the goal is.
func (g *Goal) Formula() *logic.Expr {
	join := func(op logic.Op, items []Item) *logic.Expr {
		all := items[0].Formula
		for _, it := range items[1:] {
			all = logic.New(op, all, it.Formula)
		}
		return all
	}
	onLeft, onRight := Sides(g.Items)
	conclusion := logic.False
	if len(onRight) > 0 {
		conclusion = join(logic.OpOr, onRight)
	}
	if len(onLeft) == 0 {
		return conclusion
	}
	return logic.New(logic.OpImplies, join(logic.OpAnd, onLeft), conclusion)
}

// Pack turns a fact for the goal into one for its [Goal.Formula].
func (g *Goal) Pack(b *infer.Builder, f infer.Fact) infer.Fact {
	onLeft, onRight := Sides(g.Items)
	assumed, denied := literals(onLeft), literals(onRight)
	return b.Pack(b.Pack(b.Pack(f, assumed...), denied...), logic.And(assumed...), logic.And(denied...))
}

// Unpack is the inverse of [Goal.Pack].
func (g *Goal) Unpack(b *infer.Builder, f infer.Fact) infer.Fact {
	onLeft, onRight := Sides(g.Items)
	assumed, denied := literals(onLeft), literals(onRight)
	return b.Unpack(b.Unpack(b.Unpack(f, logic.And(assumed...), logic.And(denied...)), assumed...), denied...)
}

// Print writes one formula a line, and a turnstile between the sides.
func (g *Goal) Print(in notation.Printer) string {
	var text strings.Builder
	write := func(items []Item) {
		for _, it := range items {
			text.WriteString(it.Name + ": " + it.Print(in) + "\n")
		}
	}
	onLeft, onRight := Sides(g.Items)
	write(onLeft)
	text.WriteString("|-\n")
	write(onRight)
	return text.String()
}

// Named returns the position of the item with that name, or -1.
func (g *Goal) Named(name string) int {
	return slices.IndexFunc(g.Items, func(it Item) bool { return it.Name == name || name != "" && it.Also == name })
}

// Replace returns the goal with the items in place of the one at position i.
// The first of them on its side that has no name takes over its name.
func (g *Goal) Replace(i int, items ...Item) *Goal {
	old := g.Items[i]
	items = slices.Clone(items)
	heir := slices.IndexFunc(items, func(it Item) bool { return it.Name == "" && it.Right == old.Right })
	if heir >= 0 && !slices.ContainsFunc(items, func(it Item) bool { return it.Name == old.Name }) {
		items[heir].Name, items[heir].Also = old.Name, old.Also
	}
	return g.With(slices.Concat(g.Items[:i], items, g.Items[i+1:]))
}

// Add returns the goal with more items.
func (g *Goal) Add(items ...Item) *Goal { return g.With(slices.Concat(g.Items, items)) }

// With returns the goal with these items in place of all. It takes the slice
// over, and names those without a name: h, h2, … on the left, and goal, goal2, … on the right.
func (g *Goal) With(items []Item) *Goal {
	for i := range items {
		if items[i].Name == "" && items[i].Right {
			items[i].Name = unusedName("goal", items)
		} else if items[i].Name == "" {
			items[i].Name = unusedName("h", items)
		}
	}
	return &Goal{g.Label, items, g.Locals}
}

// unusedName returns the first of stem, stem2, stem3, … that no item has.
func unusedName(stem string, items []Item) string {
	taken := make([]bool, len(items)+2)
	for i := range items {
		switch digits, ok := strings.CutPrefix(cmp.Or(items[i].Also, items[i].Name), stem); {
		case ok && digits == "":
			taken[1] = true
		case ok && '0' < digits[0] && digits[0] <= '9':
			if n, err := strconv.Atoi(digits); err == nil && 1 < n && n < len(taken) {
				taken[n] = true
			}
		}
	}
	return numbered(stem, 1+slices.Index(taken[1:], false))
}

// numbered returns the stem for 1, and stem2, stem3, … after that.
func numbered(stem string, n int) string {
	if n == 1 {
		return stem
	}
	return stem + strconv.Itoa(n)
}

// Labelled returns the goal under a label, unless that is "".
func (g *Goal) Labelled(label string) *Goal {
	if label == "" {
		return g
	}
	return &Goal{label, g.Items, g.Locals}
}

// Knowing returns the goal with more symbols for scripts to name.
func (g *Goal) Knowing(symbols ...*logic.Symbol) *Goal {
	return &Goal{g.Label, g.Items, slices.Concat(g.Locals, symbols)}
}

// An Inference reduces a goal to others.
type Inference struct {
	Goals []*Goal
	// Justify derives the goal from a fact for each of Goals. A fact for a goal
	// has some of the literals of its items.
	Justify func(b *infer.Builder, premises []infer.Fact) infer.Fact
}

// closing is the inference that leaves no goal.
func closing(justify func(*infer.Builder) infer.Fact) Inference {
	return Inference{nil, func(b *infer.Builder, _ []infer.Fact) infer.Fact { return justify(b) }}
}

// leading is the inference that leaves one goal.
func leading(to *Goal, justify func(*infer.Builder, infer.Fact) infer.Fact) Inference {
	return Inference{[]*Goal{to}, func(b *infer.Builder, premises []infer.Fact) infer.Fact { return justify(b, premises[0]) }}
}

// weakening leads to a goal that has no literal that the present one lacks.
func weakening(to *Goal) Inference {
	return leading(to, func(_ *infer.Builder, f infer.Fact) infer.Fact { return f })
}

// Then goes on with each goal that an inference leaves.
func (first Inference) Then(next func(*Goal) Inference) Inference {
	var all Inference
	seconds := make([]Inference, len(first.Goals))
	counts := make([]int, len(first.Goals))
	for i, g := range first.Goals {
		second := next(g)
		all.Goals = append(all.Goals, second.Goals...)
		seconds[i].Justify, counts[i] = second.Justify, len(second.Goals)
	}
	justify := first.Justify
	all.Justify = func(b *infer.Builder, premises []infer.Fact) infer.Fact {
		between := make([]infer.Fact, len(seconds))
		for i, second := range seconds {
			between[i], premises = second.Justify(b, premises[:counts[i]]), premises[counts[i]:]
		}
		return justify(b, between)
	}
	return all
}

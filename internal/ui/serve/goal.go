package serve

import (
	"context"
	"net/http"
	"slices"
	"strconv"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/syntax"
)

// maxNodes bounds the part of a proof tree that is shown.
const maxNodes = 500

type proveView struct {
	Claims []string
	Claim  string
	// Refused says that a step came while another had the proofs to itself.
	Refused bool
	*proofView
}

type proofView struct {
	Mistake, News, Script    string
	Proved, Unsaved, Changed bool
	Restated                 bool // the theorem now says something else
	Tree                     []nodeView
	Node                     int  // the one that is shown, counted from 1
	Current, Closed          bool // it is the first open goal; it has had its step
	Label                    string
	Left, Right              []itemView
	Place                    string
	Choices                  []calculus.Suggestion
}

type nodeView struct {
	Step, Label, Address string
	Depth                int
	Shown                bool
}

type itemView struct {
	Name string
	part
}

// A part is some text of a formula. One with an Address is a subformula, and holds its own Parts.
type part struct {
	Text, Address string
	Chosen        bool
	Parts         []part
}

func (s *Server) provePage(f *frame, rev *revision, r *http.Request) {
	view := &proveView{Claims: provable(rev.file), Claim: r.FormValue("claim"), Refused: r.URL.Query().Has("refused")}
	if f.Prove = view; !slices.Contains(view.Claims, view.Claim) {
		view.Claim = ""
		return
	}
	node, _ := strconv.Atoi(r.FormValue("node"))
	place := r.FormValue("at")
	// Opening a claim runs its script, which may take long. Showing it does not, so that is waited for.
	var shown chan struct{}
	if s.prover.ends(s.prover.begin(func(ctx context.Context) { s.prover.open(ctx, rev.file, view.Claim) })) {
		shown = s.prover.begin(func(ctx context.Context) {
			view.proofView = s.prover.open(ctx, rev.file, view.Claim).view(ctx, rev, view.Claim, node, place)
		})
	}
	if shown == nil {
		f.Busy = "A step of a proof is running."
		return
	}
	<-shown
}

// HasProof reports whether a claim is open.
func (v *proveView) HasProof() bool { return v.proofView != nil }

// Tactics lists the lines that are offered for every goal.
func (*proofView) Tactics() []string { return []string{"auto", "prop", "close", "countermodel"} }

// nodesOf lists a tree in the order in which it is read.
func nodesOf(root *calculus.Node) (nodes []*calculus.Node) {
	for stack := []*calculus.Node{root}; len(stack) > 0; {
		n := stack[len(stack)-1]
		nodes, stack = append(nodes, n), stack[:len(stack)-1]
		for _, child := range slices.Backward(n.Children) {
			stack = append(stack, child)
		}
	}
	return nodes
}

func (p *proof) view(ctx context.Context, rev *revision, claim string, number int, place string) *proofView {
	view := &proofView{Mistake: p.mistake, News: p.news, Proved: p.Proved(), Unsaved: p.Unsaved(), Changed: p.file != rev.file}
	view.Restated = view.Changed && statement(p.file, claim) != statement(rev.file, claim)
	attempt := p.Attempt()
	if attempt == nil {
		return view
	}
	nodes := nodesOf(attempt.Root)
	if number < 1 || number > len(nodes) {
		if number = 1; len(attempt.Open) > 0 {
			number = slices.Index(nodes, attempt.Open[0]) + 1
		}
	}
	shown, depths := nodes[number-1], map[*calculus.Node]int{}
	for i, n := range nodes {
		if depths[n] = depths[n.Parent]; n.Parent != nil && len(n.Parent.Children) > 1 {
			depths[n]++
		}
		if max(i-number, number-i) < maxNodes/2 {
			view.Tree = append(view.Tree, nodeView{n.Step, n.Goal().Label, address("prove", "claim", claim, "node", strconv.Itoa(i+1)), depths[n], n == shown})
		}
	}
	view.Script, view.Node, view.Label = p.Script(), number, shown.Goal().Label
	view.Current, view.Closed = len(attempt.Open) > 0 && shown == attempt.Open[0], shown.Step != ""
	for _, it := range shown.Goal().Items {
		item := itemView{it.Name, part{Text: it.Print(attempt.Printer())}}
		if view.Current {
			item.part = pointable(item.Text, it.Name, func(at string) (string, bool) { return address("prove", "claim", claim, "at", at), at == place })
		}
		if it.Right {
			view.Right = append(view.Right, item)
		} else {
			view.Left = append(view.Left, item)
		}
	}
	if view.Current && place != "" {
		view.Place = place
		view.Choices, _ = p.Choices(ctx, place) // a place that is no longer there has none
	}
	return view
}

// statement writes what a claim says, with its defines written out.
func statement(file *clprove.File, name string) string {
	claim, err := file.Claim(name)
	if err != nil || claim.Formula == nil {
		return ""
	}
	return notation.String(claim.Formula)
}

// pointable takes the text of a formula apart. The place of the whole is its name, and that of a part is the part as a pattern.
func pointable(text, name string, link func(place string) (address string, chosen bool)) part {
	whole := part{Parts: []part{{Text: text}}}
	whole.Address, whole.Chosen = link(name)
	tree, err := syntax.ParseFormula(syntax.NewSource("", text))
	if err != nil || tree.Span.Source.Text != text || len(text) > maxPointable {
		return whole
	}
	var split func(e *syntax.Expr, start, end int) []part
	split = func(e *syntax.Expr, start, end int) (parts []part) {
		for _, sub := range subformulas(e) {
			if from, to := sub.Span.Start, sub.Span.End; start <= from && to <= end {
				inner := part{Parts: split(sub, from, to)}
				inner.Address, inner.Chosen = link("(" + sub.String() + ")")
				parts, start = append(parts, part{Text: text[start:from]}, inner), to
			}
		}
		return append(parts, part{Text: text[start:end]})
	}
	whole.Parts = split(tree, 0, len(text))
	return whole
}

// maxPointable bounds a formula whose parts can be chosen. Each part has its text in an address.
const maxPointable = 4000

func subformulas(e *syntax.Expr) []*syntax.Expr {
	switch e.Op {
	case syntax.Not, syntax.And, syntax.Or, syntax.Xor, syntax.Implies, syntax.Iff, syntax.Until, syntax.Unless,
		syntax.Always, syntax.Eventually, syntax.Next, syntax.Mu, syntax.Nu:
		return e.Args
	case syntax.Box, syntax.Diamond, syntax.Forall, syntax.Exists, syntax.Else:
		return e.Args[1:]
	}
	return nil
}

package rcl

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/clprove/clprove/syntax"
)

// maxPairs bounds the pairs of parties that an action without parties stands for, since each is written out.
const maxPairs = 1000

// A relation says who does an action, and towards whom. Either may be left out.
type relation struct {
	from, to *syntax.Expr
	anyPair  bool // with no party named, one pair that acts is enough; otherwise all must
}

// names gives each party and action a name that CL allows. RCL keeps the two
// kinds apart and reserves other words, so a name may have to grow a suffix.
type names struct {
	parties, actions []syntax.Ident
	ofParty          map[string]string
	ofAction         map[string]string
	taken            map[string]bool
}

// newNames finds all the parties first, since an action without any ranges over them.
func newNames(tokens []token) *names {
	n := &names{ofParty: map[string]string{}, ofAction: map[string]string{}, taken: map[string]bool{"Party": true}}
	for i, t := range tokens[:len(tokens)-1] {
		if t.isName && (i > 0 && tokens[i-1].text == "{" || tokens[i+1].text == "}") {
			n.declare(t, n.ofParty, &n.parties)
		}
	}
	return n
}

// unused returns a name like text that nothing has yet.
func (n *names) unused(text string) string {
	if strings.HasPrefix(text, "O_") || strings.HasPrefix(text, "F_") {
		text = strings.ToLower(text[:1]) + text[1:]
	}
	for n.taken[text] || syntax.IsReserved(text) {
		text += "_"
	}
	return text
}

func (n *names) declare(t token, known map[string]string, list *[]syntax.Ident) string {
	if known[t.text] == "" {
		name := n.unused(t.text)
		known[t.text], n.taken[name] = name, true
		*list = append(*list, syntax.Ident{Text: name, Span: t.span})
	}
	return known[t.text]
}

func (n *names) party(t token) *syntax.Expr {
	return &syntax.Expr{Op: syntax.Name, Text: n.declare(t, n.ofParty, &n.parties), Span: t.span}
}

func (n *names) action(t token, args ...*syntax.Expr) *syntax.Expr {
	return &syntax.Expr{Op: syntax.Name, Text: n.declare(t, n.ofAction, &n.actions), Args: args, Span: t.span}
}

// contractName derives a name from a file's.
func (n *names) contractName(path string) string {
	name := strings.Map(func(r rune) rune {
		if inName(r) {
			return r
		}
		return '_'
	}, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if !syntax.IsName(name) {
		name = "contract_" + name
	}
	name = n.unused(name)
	n.taken[name] = true
	return name
}

// performed is the step in which the action t is done as the relation says.
// Nobody acts towards themselves unless the contract says so, or has one party.
func (n *names) performed(t token, who relation) *syntax.Expr {
	switch {
	case len(n.parties) == 0:
		return n.action(t)
	case who.to != nil:
		return n.action(t, who.from, who.to)
	case len(n.parties)*(len(n.parties)-1) > maxPairs && who.from == nil:
		panic(syntax.Errorf(t.span, "with %d parties, this stands for more than %d actions; say who does it, as in {buyer,seller}",
			len(n.parties), maxPairs))
	}
	var pairs []*syntax.Expr
	for _, from := range n.parties {
		for _, to := range n.parties {
			if (who.from == nil || who.from.Text == from.Text) && (from != to || len(n.parties) == 1) {
				pairs = append(pairs, n.action(t,
					&syntax.Expr{Op: syntax.Name, Text: from.Text, Span: t.span}, &syntax.Expr{Op: syntax.Name, Text: to.Text, Span: t.span}))
			}
		}
	}
	if who.from == nil && !who.anyPair {
		return chain(syntax.Together, t.span, pairs)
	}
	return chain(syntax.Either, t.span, pairs)
}

// conflicting is one side of a conflict: the action by anyone, or by the same party as the other side.
func (n *names) conflicting(t token, samePerformer bool) *syntax.Expr {
	if len(n.parties) == 0 {
		return n.action(t)
	}
	anyone := &syntax.Expr{Op: syntax.Wildcard, Span: t.span}
	if samePerformer {
		performer := n.unused("performer")
		return n.action(t, &syntax.Expr{Op: syntax.Bind, Text: performer, Span: t.span}, anyone)
	}
	return n.action(t, anyone, anyone)
}

// declarations declares the parties and the actions.
func (n *names) declarations() (decls []syntax.Decl) {
	if len(n.parties) > 0 {
		decls = append(decls, &syntax.PartyDecl{Span: n.parties[0].Span, Names: slices.Clone(n.parties)})
	}
	for _, name := range n.actions {
		action := syntax.ActionSignature{Signature: syntax.Signature{Name: name}}
		if len(n.parties) > 0 {
			ident := func(text string) syntax.Ident { return syntax.Ident{Text: text, Span: name.Span} }
			action.By = ident(n.unused("from"))
			action.Params = []syntax.Param{
				{Name: action.By, Sort: ident("Party")}, {Name: ident(n.unused("to")), Sort: ident("Party")},
			}
		}
		decls = append(decls, &syntax.ActionDecl{Span: name.Span, Actions: []syntax.ActionSignature{action}})
	}
	return decls
}

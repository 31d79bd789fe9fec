// Package english reads clauses back in plain words, from their formulas alone.
//
// Every operator that governs a norm is said before it, and whatever joins
// several norms becomes a list. So the words show how far each part reaches.
package english

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Passage is a sentence, which may lead into a list.
type Passage struct {
	Text  string    `json:"text"`
	Items []Passage `json:"items,omitempty"`
}

// String writes the passage with one item on each line.
func (p Passage) String() string {
	text := p.Text
	for _, item := range p.Items {
		text += "\n  - " + strings.ReplaceAll(item.String(), "\n", "\n  ")
	}
	return text
}

// finished gives a passage its capital letters and its stops.
func (p Passage) finished() Passage {
	first, size := utf8.DecodeRuneInString(p.Text)
	whole := Passage{Text: string(unicode.ToUpper(first)) + p.Text[size:] + "."}
	if p.Items != nil {
		whole.Text = strings.TrimSuffix(whole.Text, ".") + ":"
	}
	for _, item := range p.Items {
		whole.Items = append(whole.Items, item.finished())
	}
	return whole
}

func after(lead string, p Passage) Passage { return Passage{lead + p.Text, p.Items} }

// A Reader knows the names of one module. It is for one goroutine.
type Reader struct {
	module  *spec.Module
	symbols map[string]spec.Declared
	actions map[string]spec.Declared
	phrases map[string]string
	defines map[string]*syntax.DefineDecl
	inlined map[string]bool   // the defines that stand for an action or a norm
	folded  map[string]string // the defines that are a term of history, by how the monitor writes that
	kept    []*syntax.VarDecl

	bound map[string]int // for each ?x met so far, the action that binds it
	acts  int            // how many actions have been begun
	folds bool           // the formula is not as its author wrote it, so defines have been written out
	left  int            // how many more defines may be written out
}

// maxInlined bounds the defines that one clause writes out, since each may use another twice.
const maxInlined = 1000

// NewReader returns a reader of formulas about a module.
func NewReader(module *spec.Module) *Reader {
	r := &Reader{
		module: module, symbols: map[string]spec.Declared{}, actions: map[string]spec.Declared{},
		phrases: map[string]string{}, defines: map[string]*syntax.DefineDecl{}, inlined: map[string]bool{}, folded: map[string]string{},
	}
	for _, s := range module.Symbols {
		if s.Kind == logic.ActionName {
			r.actions[s.Name] = s
		} else {
			r.symbols[s.Name] = s
		}
	}
	for _, d := range module.Defines {
		r.inlined[d.Name] = d.Body.Sort() == logic.Action || d.Body.Has(logic.Modal)
		if s := d.Body.Symbol(); s != nil && s.History != nil && d.Params == nil {
			r.folded[notation.String(d.Body)] = d.Name
		}
	}
	r.collect(module, map[*spec.Module]bool{})
	return r
}

func (r *Reader) collect(module *spec.Module, seen map[*spec.Module]bool) {
	if seen[module] {
		return
	}
	seen[module] = true
	for _, imported := range module.Imports {
		r.collect(imported, seen)
	}
	for _, decl := range module.Decls {
		switch d := decl.(type) {
		case *syntax.ActionDecl:
			for _, a := range d.Actions {
				r.phrases[a.Name.Text] = a.Phrase
			}
		case *syntax.DefineDecl:
			r.defines[d.Name.Text] = d
		case *syntax.VarDecl:
			if d.Value != nil || d.Const {
				r.kept = append(r.kept, d)
			}
		}
	}
}

// Phrased returns a reader if some action of a module has a phrase, and else nil. Without phrases a formula is the shorter read.
func Phrased(module *spec.Module) *Reader {
	r := NewReader(module)
	for _, phrase := range r.phrases {
		if phrase != "" {
			return r
		}
	}
	return nil
}

func (r *Reader) reset() { r.bound, r.left, r.folds = map[string]int{}, maxInlined, false }

// Formula reads a formula.
func (r *Reader) Formula(e *syntax.Expr) Passage {
	r.reset()
	return r.statement(e, once).finished()
}

// Clause reads a clause, with what it overrides.
func (r *Reader) Clause(c *spec.Clause) Passage {
	written := c.Written
	if written == nil {
		written = notation.Syntax(r.module.Semantics, c.Formula)
	}
	r.reset()
	p := r.statement(written, once)
	var others []string
	for _, other := range c.Overrides {
		others = append(others, quoted(other.Name))
	}
	if others != nil {
		p = after("notwithstanding "+series(others, "and")+": ", p)
	}
	return p.finished()
}

// Done reads a step, which is given as it is written.
func (r *Reader) Done(step string) string {
	e, err := syntax.ParseFormula(syntax.NewSource("", "done("+step+")"))
	if err != nil || e.Op != syntax.Done {
		return step
	}
	r.reset()
	return Passage{Text: r.event(e.Args[0])}.finished().Text
}

// InForce reads a norm in force, which is given as the monitor writes it. Its limit, if any, is in words already.
func (r *Reader) InForce(norm, limit string) string {
	if limit = strings.TrimSpace(limit); limit != "" {
		limit = " (" + limit + ")"
	}
	e, err := syntax.ParseFormula(syntax.NewSource("", norm))
	if err != nil {
		return norm + limit // it is too long to have been written in full
	}
	r.reset()
	r.folds = true
	if e.Op == syntax.Norm {
		return Passage{Text: r.norm(e, "", once) + limit}.finished().Text
	} else if e.Op == syntax.Implies {
		p := r.always(e)
		p.Text += limit
		return p.finished().String()
	}
	return r.statement(e, once).finished().String()
}

// Terms reads what the names of constants, kept variables and defined terms stand for.
func (r *Reader) Terms() (terms []Passage) {
	for _, d := range r.kept {
		for _, name := range d.Names {
			if d.Value == nil {
				terms = append(terms, Passage{Text: signature(name) + " has one value throughout, which the contract leaves open"}.finished())
				continue
			}
			r.enter(name)
			p := Passage{Text: signature(name) + " is " + r.term(d.Value)}
			if !d.Const {
				p.Text = signature(name) + " starts as " + r.term(d.Value)
			}
			for _, u := range d.Updates {
				r.enter(name)
				p.Items = append(p.Items, Passage{Text: "each time that " + r.event(u.Step) + ", it becomes " + r.term(u.Value)})
			}
			terms = append(terms, p.finished())
		}
	}
	for _, d := range r.module.Defines {
		if decl := r.defines[d.Name]; decl != nil && !r.inlined[d.Name] {
			r.enter(decl.Signature)
			text := " is " + r.term(decl.Body)
			if d.Body.Sort() == logic.Bool {
				r.enter(decl.Signature)
				text = " means that " + r.condition(decl.Body)
			}
			terms = append(terms, Passage{Text: signature(decl.Signature) + text}.finished())
		}
	}
	return terms
}

// enter begins to read the body of a declaration, where a parameter may hide a constant.
func (r *Reader) enter(s syntax.Signature) {
	r.reset()
	for _, p := range s.Params {
		r.bound[p.Name.Text] = -1
	}
}

func signature(s syntax.Signature) string {
	var params []string
	for _, p := range s.Params {
		params = append(params, p.Name.Text)
	}
	if params == nil {
		return quoted(s.Name.Text)
	}
	return quoted(s.Name.Text) + " of " + series(params, "and")
}

// expanded writes out a define that stands for an action or a norm.
func (r *Reader) expanded(e *syntax.Expr) *syntax.Expr {
	d := r.defines[e.Text]
	if e.Op != syntax.Name || d == nil || !r.inlined[e.Text] || len(d.Params) != len(e.Args) || r.left == 0 {
		return e
	}
	r.left--
	given := map[string]*syntax.Expr{}
	for i, p := range d.Params {
		given[p.Name.Text] = e.Args[i]
	}
	// A ?x of the body that an argument also names gets a prime, so that the two stay apart.
	for part := range parts(d.Body) {
		for _, arg := range e.Args {
			for used := range parts(arg) {
				if part.Op == syntax.Bind && used.Text == part.Text && given[part.Text] == nil {
					given[part.Text] = syntax.Named(syntax.Number, part.Text+"′")
				}
			}
		}
	}
	return r.expanded(replaced(d.Body, func(part *syntax.Expr) *syntax.Expr {
		switch with := given[part.Text]; {
		case with != nil && part.Op == syntax.Bind:
			return syntax.Named(syntax.Bind, with.Text)
		case part.Op == syntax.Name && len(part.Args) == 0:
			return with
		}
		return nil
	}))
}

// replaced returns a copy of e with what the function gives for its parts, outermost first.
func replaced(e *syntax.Expr, with func(*syntax.Expr) *syntax.Expr) *syntax.Expr {
	if other := with(e); other != nil {
		return other
	}
	copied := *e
	copied.Args = nil
	for _, arg := range e.Args {
		copied.Args = append(copied.Args, replaced(arg, with))
	}
	return &copied
}

func parts(e *syntax.Expr) iter.Seq[*syntax.Expr] {
	return func(yield func(*syntax.Expr) bool) {
		for stack := []*syntax.Expr{e}; len(stack) > 0; {
			last := stack[len(stack)-1]
			if !yield(last) {
				return
			}
			stack = append(stack[:len(stack)-1], last.Args...)
		}
	}
}

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

func quoted(name string) string { return "“" + spaced(name) + "”" }

// series joins words as in "a, b and c".
func series(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

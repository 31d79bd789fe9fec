package elaborate

import (
	"fmt"
	"slices"
	"sync"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/rules"
	"github.com/clprove/clprove/syntax"
)

// A semanticsReader elaborates a `semantics` declaration.
type semanticsReader struct{ *reader }

// builtIns maps the name of a rule file to a function that reads it once.
var builtIns sync.Map

// Standard returns the default semantics.
func Standard() *logic.Semantics { return BuiltIn("standard") }

// BuiltIn returns the embedded semantics of that name, or nil. It is read on first need.
func BuiltIn(name string) *logic.Semantics {
	read, known := builtIns.Load(name)
	if !known {
		text, err := rules.Files.ReadFile(name + ".cl")
		if err != nil {
			return nil
		}
		read, _ = builtIns.LoadOrStore(name, sync.OnceValue(func() *logic.Semantics { return readBuiltIn(name, string(text)) }))
	}
	return read.(func() *logic.Semantics)()
}

func readBuiltIn(name, text string) *logic.Semantics {
	file, err := syntax.ParseFile(syntax.NewSource(name+".cl", text))
	var found *logic.Semantics
	for _, decl := range file.Decls {
		if block, ok := decl.(*syntax.SemanticsDecl); ok && block.Name.Text == name && err == nil {
			found = newSemantics(block)
			_, err = run(NewScope(&spec.Module{Semantics: found}), func(r *reader) *logic.Semantics {
				return semanticsReader{r}.definitions(block)
			})
		}
	}
	if err != nil {
		panic(err) // the tests read every embedded file
	}
	return found
}

// FindSemantics returns the semantics that a user asks for: a built-in one by its name, or that of a file.
func (l Loader) FindSemantics(nameOrPath string) (*logic.Semantics, error) {
	if syntax.IsName(nameOrPath) {
		if found := BuiltIn(nameOrPath); found != nil {
			return found, nil
		}
		advice := Suggest(nameOrPath, []string{"standard", "cl2007"}, "there are `standard` and `cl2007`, or give the path of a .cl file")
		return nil, fmt.Errorf("unknown semantics `%s`; %s", nameOrPath, advice)
	}
	m, err := l.Load(nameOrPath)
	if err != nil {
		return nil, err
	}
	if !definesSemantics(m) {
		return nil, fmt.Errorf(noBlock, nameOrPath)
	}
	return m.Semantics, nil
}

const noBlock = "%s defines no semantics; it needs a block, as in `semantics mine { … }`"

func definesSemantics(m *spec.Module) bool {
	for _, decl := range m.Decls {
		if _, ok := decl.(*syntax.SemanticsDecl); ok {
			return true
		}
	}
	return false
}

// selectSemantics obeys the file's `semantics` declaration, if it has one.
func (u *unit) selectSemantics() {
	m := u.scope.module
	for i, decl := range u.file.Decls {
		var choose func(*reader)
		switch d := decl.(type) {
		case *syntax.UseSemanticsDecl:
			choose = func(r *reader) { m.Semantics = semanticsReader{r}.selected(d) }
		case *syntax.SemanticsDecl:
			choose = func(r *reader) { m.Semantics = semanticsReader{r}.defined(d) }
		default:
			continue
		}
		if i > 0 {
			u.errorf(decl.Place(), "`semantics` comes once, first in the file; for one norm of another, write cl2007.O(a)")
		}
		if !u.try(choose) {
			u.later, u.file.Decls = nil, nil // every norm would draw an error that misleads
			return
		}
	}
}

func (r semanticsReader) selected(d *syntax.UseSemanticsDecl) *logic.Semantics {
	if !d.IsPath {
		return r.semanticsOf(&syntax.Expr{Qualifier: d.Name.Text, Span: d.Name.Span})
	}
	imported := r.unit.imports[d]
	switch {
	case imported == nil || len(imported.errors) > 0:
		panic(reported)
	case !definesSemantics(imported.scope.module):
		fail(d.Name.Span, noBlock, d.Name.Text)
	}
	return imported.scope.module.Semantics
}

func (r semanticsReader) defined(d *syntax.SemanticsDecl) *logic.Semantics {
	if builtIn := BuiltIn(d.Name.Text); builtIn != nil {
		if text, _ := rules.Files.ReadFile(d.Name.Text + ".cl"); string(text) != d.Source.Text {
			fail(d.Name.Span, "`%s` is built in; choose another name", d.Name.Text)
		}
		return builtIn
	}
	r.semantics = newSemantics(d)
	r.unit.add(semantics, d.Name, &entity{semantics: r.semantics}, nil)
	r.module.Defined = append(r.module.Defined, r.semantics)
	return r.definitions(d)
}

func newSemantics(d *syntax.SemanticsDecl) *logic.Semantics {
	s := &logic.Semantics{
		Name: d.Name.Text, Exact: d.ExactSteps, Plain: d.PlainSteps, UsesOk: d.UsesOK, UsesMarks: d.UsesMarks,
		Norms: map[logic.Op]logic.Definition{},
	}
	s.Symbol = &logic.Symbol{Name: s.Name, Kind: logic.SemanticsName, Sort: logic.Bool, Semantics: s}
	return s
}

// definitions fills in the semantics in force. Each definition sees only those before it, so none is circular.
func (r semanticsReader) definitions(d *syntax.SemanticsDecl) *logic.Semantics {
	s := r.semantics
	define := func(name syntax.Ident, sort *logic.Sort, kind logic.Range, body *syntax.Expr) logic.Definition {
		param := r.bring(&logic.Symbol{Name: name.Text, Kind: logic.Parameter, Sort: sort, Range: kind})
		formula := r.formula(body)
		r.locals = r.locals[:len(r.locals)-1]
		return logic.Definition{Param: param, Body: formula}
	}
	for _, o := range d.Operators {
		if s.Operator(o.Name.Text) != nil {
			fail(o.Name.Span, "there are two operators named `%s`; rename one", o.Name.Text)
		}
		checkDistinct([]syntax.Param{{Name: o.Rest}, {Name: o.StepVar}})
		checkDistinct([]syntax.Param{{Name: o.Rest}, {Name: o.TestVar}})
		operator := &logic.Operator{Either: o.Either}
		operator.After = r.bring(&logic.Symbol{Name: o.Rest.Text, Kind: logic.Parameter, Sort: logic.Bool})
		operator.Step = define(o.StepVar, logic.Action, logic.Steps, o.Step)
		operator.Test = define(o.TestVar, logic.Bool, logic.Actions, o.Test)
		operator.Guards = guards(operator)
		operator.Spreads = operator.Guards && !o.Either && spreads(translated(operator.Step.Body), operator.After)
		r.locals = nil
		s.Operators = append(s.Operators, &logic.Symbol{
			Name: o.Name.Text, Kind: logic.OperatorName, Sort: logic.Bool, Operator: operator, Semantics: s,
		})
	}
	for _, n := range d.Norms {
		op := notation.NormOp(n.Name.Text)
		if _, twice := s.Norms[op]; twice {
			fail(n.Name.Span, "%s is defined twice; drop one", n.Name.Text)
		}
		s.Norms[op] = define(n.Param, logic.Action, logic.NormActions, n.Body)
	}
	return s
}

// guards reports whether an operator reads a test B as B => K, or as B and K.
func guards(o *logic.Operator) bool {
	body, b, k := translated(o.Test.Body), logic.Ref(o.Test.Param), logic.Ref(o.After)
	return body == logic.Implies(b, k) || body == logic.And(b, k)
}

// spreads reports whether a core formula distributes over `and` in k, which is
// so if k stands only beneath `and`, `next`, and conditions that do not read it.
func spreads(e *logic.Expr, k *logic.Symbol) bool {
	switch both := e.Negated(logic.OpAnd); {
	case !e.Mentions(k) || e == logic.Ref(k):
		return true
	case both != nil:
		a, b := both.Arg(0), both.Arg(1)
		return !a.Mentions(k) && spreads(logic.Not(b), k) || !b.Mentions(k) && spreads(logic.Not(a), k)
	}
	return (e.Op() == logic.OpAnd || e.Op() == logic.OpNext) &&
		!slices.ContainsFunc(e.Args(), func(part *logic.Expr) bool { return !spreads(part, k) })
}

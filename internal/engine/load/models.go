package load

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/engine/evidence"
	"github.com/clprove/clprove/internal/engine/gate"
	"github.com/clprove/clprove/internal/format/aut"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// A Model is a finite model: a `model` block, or an .aut file.
type Model struct {
	Name   string
	Module *spec.Module // whose names formulas may use, and whose laws it obeys
	Graph  *model.Graph

	block *spec.FiniteModel
}

// Models returns the model of an .aut file, or those of a .cl file. The
// setting is for an .aut file, whose labels may then name declared actions.
func Models(ctx context.Context, path string, setting Setting) ([]*Model, error) {
	loader := NewLoader()
	if setting.Semantics != "" {
		var err error
		if loader.Semantics, err = loader.FindSemantics(setting.Semantics); err != nil {
			return nil, err
		}
	}
	if strings.EqualFold(filepath.Ext(path), aut.Extension) {
		m, err := loadAut(ctx, path, setting.With, loader)
		return []*Model{m}, err
	}
	if setting.With != "" {
		return nil, fmt.Errorf("%s has declarations of its own; let it import %s instead", path, setting.With)
	}
	module, err := loader.Load(path)
	if err != nil {
		return nil, err
	}
	if len(module.Models) == 0 {
		return nil, fmt.Errorf("%s has no `model` block, and its name does not end in %s", path, aut.Extension)
	}
	var models []*Model
	for _, block := range module.Models {
		checker, err := model.NewBlockChecker(ctx, block, module.Laws, nil)
		if err != nil {
			return nil, err
		}
		models = append(models, &Model{block.Name, module, checker.Graph(), block})
	}
	return models, nil
}

func loadAut(ctx context.Context, path, with string, loader elaborate.Loader) (*Model, error) {
	module := &spec.Module{Semantics: loader.Semantics}
	if with != "" {
		var err error
		if module, err = loader.Load(with); err != nil {
			return nil, err
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	labels := labelReader{ctx: ctx, scope: elaborate.NewScope(module), declared: with != ""}
	graph, err := aut.Read(ctx, path, file, labels.action)
	if err != nil {
		return nil, err
	}
	module = labels.scope.Module()
	module.Symbols = slices.Concat(module.Symbols, labels.undeclared)
	return &Model{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Module: module, Graph: graph}, nil
}

// A labelReader finds the actions that the labels of an .aut file stand for.
type labelReader struct {
	ctx        context.Context
	scope      *elaborate.Scope
	declared   bool // the scope has declarations
	undeclared []spec.Declared
}

func (l *labelReader) action(label string) (*logic.Expr, error) {
	if l.declared {
		if s := l.scope.LookupAction(label); s != nil && len(s.Params) == 0 {
			return logic.Ref(s), nil
		}
		if name, _, _ := strings.Cut(label, "("); l.scope.LookupAction(strings.TrimSpace(name)) != nil {
			return l.declaredAction(label)
		}
	}
	s := &logic.Symbol{Name: label, Kind: logic.ActionName, Sort: logic.Action}
	l.undeclared = append(l.undeclared, spec.Declared{Symbol: s})
	return logic.Ref(s), nil
}

func (l *labelReader) declaredAction(label string) (*logic.Expr, error) {
	if !strings.Contains(label, `"`) {
		label = strings.ReplaceAll(label, "'", `"`) // as they are exported
	}
	action, err := l.scope.Parse(syntax.NewSource("", label), logic.Action)
	if placed, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, errors.New(placed.Message)
	} else if err != nil {
		return nil, err
	}
	if action.Op() != logic.OpRef {
		return nil, errors.New("a label is an action with values for its arguments")
	}
	return model.Ground(l.ctx, action)
}

// ReadClaim reads a formula in the names of the model's module. An undeclared
// name draws a warning, since it is false throughout and so probably misspelt.
func (m *Model) ReadClaim(formula *syntax.Source) (claim *spec.Claim, warnings []string, err error) {
	scope := elaborate.NewScope(m.Module).Open()
	if claim, err = scope.GoalOnModel(formula); err != nil {
		return nil, nil, err
	}
	if claim.Model != nil || claim.Target != nil || claim.ConflictFree != nil {
		return nil, nil, syntax.Errorf(claim.Span, "give the formula alone here; `clprove prove --with FILE` takes a whole claim")
	}
	for _, s := range scope.Module().Symbols[len(m.Module.Symbols):] {
		if m.hidesArguments(s.Symbol, claim.Formula) {
			return nil, nil, syntax.Errorf(s.Span, "the labels of %s are plain names, so no pattern or variable would match `%s(…)`; "+
				"declare the action in a file, and give that with --with", m.Name, s.Name)
		}
		warnings = append(warnings, m.undeclared(s.Symbol))
	}
	return claim, warnings, nil
}

// hidesArguments reports whether the formula ranges over the arguments of an
// undeclared action that the model does have, in labels such as pay(5).
func (m *Model) hidesArguments(action *logic.Symbol, formula *logic.Expr) bool {
	isLabel := func(d spec.Declared) bool { return strings.HasPrefix(d.Name, action.Name+"(") }
	ranges := func(e *logic.Expr) bool { return e.Symbol() == action && !e.Closed() }
	return action.Kind == logic.ActionName && slices.ContainsFunc(m.Module.Symbols, isLabel) &&
		slices.ContainsFunc(slices.Collect(logic.Subexprs(formula)), ranges)
}

func (m *Model) undeclared(s *logic.Symbol) string {
	var known []string
	for _, declared := range m.Module.Symbols {
		if (declared.Kind == logic.ActionName) == (s.Kind == logic.ActionName) {
			known = append(known, declared.Name)
		}
	}
	switch {
	case s.Kind != logic.ActionName:
		return fmt.Sprintf("no state of %s sets `%s`; %s", m.Name, s.Name, elaborate.Suggest(s.Name, known, "it is false or 0 throughout"))
	case m.block == nil && aut.IsInternal(s.Name):
		return fmt.Sprintf("the label `%s` is the empty step; write {} for it", s.Name)
	case len(s.Params) > 0:
		return fmt.Sprintf("no step of %s has `%s` with these arguments; write a label whole, as the model has it", m.Name, s.Name)
	}
	return fmt.Sprintf("no step of %s has `%s`; %s", m.Name, s.Name, elaborate.Suggest(s.Name, known, "it never happens"))
}

// Checker returns the evaluator for the model and for these formulas. The solver may be nil.
func (m *Model) Checker(ctx context.Context, solver *smt.Session, formulas ...*logic.Expr) (*model.Checker, error) {
	if m.block != nil {
		return model.NewBlockChecker(ctx, m.block, m.Module.LawsOfModels(formulas...), solver, formulas...)
	}
	checker, err := model.NewChecker(ctx, m.Graph, m.Module.LawsOfModels(formulas...), solver, formulas...)
	return checker, m.named(err)
}

// Vacuous says why a claim that holds of the model says nothing about it, or returns "".
func (m *Model) Vacuous(ctx context.Context, claim *spec.Claim, solver *smt.Session) string {
	return gate.FalsePremise(ctx, m.Module, m.own(claim), m.Graph, solver)
}

// own returns the claim as one about the model's block, if it has one.
func (m *Model) own(claim *spec.Claim) *spec.Claim {
	ofBlock := *claim
	ofBlock.Model = m.block
	return &ofBlock
}

// named says in which model a law is broken.
func (m *Model) named(err error) error {
	if _, broken := errors.AsType[*model.BrokenLaw](err); broken {
		return fmt.Errorf("in model %s, %w", m.Name, err)
	}
	return err
}

// Check judges a claim's formula at the start of the model. If the
// formula has no definite value, the error is a [*model.Undefined].
func (m *Model) Check(ctx context.Context, claim *spec.Claim, limits evidence.Limits, solver *smt.Session) (*evidence.Judgement, error) {
	judgement, err := evidence.Judge(ctx, m.Module, m.own(claim), m.Graph, limits, solver)
	return judgement, m.named(err)
}

// Claims returns the claims `M |= A` that the model's own file makes of it.
func (m *Model) Claims() []*spec.Claim {
	return slices.DeleteFunc(slices.Clone(m.Module.Claims), func(c *spec.Claim) bool {
		return c.Model == nil || c.Model != m.block || c.Target != nil
	})
}

// checkBlocks refuses a module with a model that is malformed or breaks a law.
func checkBlocks(module *spec.Module) error {
	var errs []error
	for _, block := range module.Models {
		_, err := model.NewBlockChecker(context.Background(), block, module.Laws, nil)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

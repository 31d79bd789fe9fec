package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/base/memory"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/evidence"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/smt"
)

// modelCommands are the commands on finite models.
type modelCommands struct {
	Mc     mcCmd     `cmd:"" group:"Models" help:"Check a formula on a finite model."`
	Import importCmd `cmd:"" group:"Models" help:"Turn an .aut model or an .rcl contract into a .cl file."`
	Export exportCmd `cmd:"" group:"Models" help:"Write a model for NuSMV, mCRL2, CADP or Graphviz."`
}

// modelFlags say which models of a file are meant.
type modelFlags struct {
	Model string `placeholder:"NAME" help:"The model to take, if the file has several."`
	settingFlags
}

func (f modelFlags) load(ctx context.Context, term *terminal, path string, limit timeLimit) ([]*clprove.Model, error) {
	models, err := readWithin(limit, func() ([]*clprove.Model, error) {
		return clprove.LoadModels(ctx, path, clprove.Setting(f.settingFlags))
	})
	if err != nil {
		return nil, err
	}
	term.warnAll(models[0].Module)
	if f.Model == "" {
		return models, nil
	}
	i := slices.IndexFunc(models, func(m *clprove.Model) bool { return m.Name == f.Model })
	if i < 0 {
		return nil, fmt.Errorf("%s has no model named %s; it has %s", path, f.Model, modelNames(models))
	}
	return models[i : i+1], nil
}

func modelNames(models []*clprove.Model) string {
	var names []string
	for _, m := range models {
		names = append(names, m.Name)
	}
	return strings.Join(names, ", ")
}

func onlyOne(models []*clprove.Model, path string) error {
	if len(models) > 1 {
		return fmt.Errorf("%s has the models %s; choose one with --model", path, modelNames(models))
	}
	return nil
}

func readClaim(term *terminal, m *clprove.Model, text string, limit timeLimit) (*spec.Claim, error) {
	formula, err := term.argument("formula", text)
	if err != nil {
		return nil, err
	}
	return readWithin(limit, func() (*spec.Claim, error) {
		claim, warnings, err := m.ReadClaim(formula)
		for _, warning := range warnings {
			term.warnf("%s", warning)
		}
		return claim, err
	})
}

type mcCmd struct {
	Path    string `arg:"" name:"model" help:"An .aut file, or a .cl file with model blocks."`
	Formula string `arg:"" help:"A formula, or - to read it from standard input."`
	modelFlags
	Show          bool   `help:"Print the evidence for a formula that holds, too."`
	Trust         bool   `help:"List what the verdict rests on."`
	Dot           string `placeholder:"FILE" help:"Write the evidence as a Graphviz graph; - prints it instead of the text."`
	EvidenceLimit int    `default:"10000" placeholder:"STATES" help:"The most states that the evidence may have (default: ${default})."`
	judgeFlags
	solverFlags
}

func (mcCmd) Help() string {
	return `The formula is judged in the first state, of each model in the file.

Examples:

	clprove mc protocol.aut 'always <any>true'
	clprove mc protocol.aut 'nu X. mu Y. <send>X or <!send>Y' --show
	clprove mc shop.cl 'always [lower] !busy' --dot evidence.dot`
}

func (c *mcCmd) Validate() error {
	if c.JSON && c.Dot == "-" {
		return errors.New("--json and --dot - both want standard output; give --dot a file")
	}
	if c.EvidenceLimit < 1 {
		return errors.New("--evidence-limit must be at least 1")
	}
	return refuseOverwriting(c.Dot, c.Path, c.With)
}

func (c *mcCmd) Run(ctx context.Context, term *terminal) error {
	models, err := c.load(ctx, term, c.Path, c.Timeout)
	if err == nil && c.Dot != "" {
		err = onlyOne(models, c.Path)
	}
	if err != nil {
		return err
	}
	claim, err := readClaim(term, models[0], c.Formula, c.Timeout)
	if err != nil {
		return err
	}
	solver := smt.New(c.solver())
	defer solver.Close()
	verdicts, status := make([]render.ModelVerdict, len(models)), exitHolds
	for i, m := range models {
		if verdicts[i], err = c.judge(ctx, term, m, claim, solver); err != nil {
			return err
		}
		if j := verdicts[i].Judgement; j == nil {
			status = status.and(exitUndecided)
		} else if j.Sealed.Status() != clprove.Holds {
			status = status.and(exitFalse)
		}
	}
	if err := c.print(term, verdicts); err != nil {
		return err
	}
	return status
}

func (c *mcCmd) judge(ctx context.Context, term *terminal, m *clprove.Model, claim *spec.Claim, solver *smt.Session) (render.ModelVerdict, error) {
	ctx, cancel := c.limit(ctx)
	defer cancel()
	limits := evidence.Limits{Fails: c.EvidenceLimit}
	if c.Show || c.JSON || c.Dot != "" {
		limits.Holds = c.EvidenceLimit
	}
	judgement, err := m.Check(ctx, claim, limits, solver)
	verdict := render.ModelVerdict{Name: m.Name, Judgement: judgement}
	switch _, undefined := errors.AsType[*model.Undefined](err); {
	case err == nil && judgement.Holds:
		if why := m.Vacuous(ctx, claim, solver); why != "" {
			term.warnf("in %s the formula is vacuous: %s", m.Name, why)
		}
	case err == nil:
	case context.Cause(ctx) == context.DeadlineExceeded:
		verdict.Reason = decide.ErrOutOfTime.Error()
	case context.Cause(ctx) == memory.ErrExhausted:
		verdict.Reason = "out of memory"
	case ctx.Err() != nil:
		verdict.Reason = "interrupted"
	case undefined:
		verdict.Reason = err.Error()
	default:
		return verdict, err
	}
	return verdict, nil
}

func (c *mcCmd) print(term *terminal, verdicts []render.ModelVerdict) (err error) {
	drawn := c.Dot != "" && verdicts[0].Judgement != nil && verdicts[0].Judgement.Story != nil
	if drawn {
		err = term.writeTo(c.Dot, func(w io.Writer) error { return render.DOT(w, verdicts[0].Judgement.Story) })
	} else if c.Dot != "" {
		term.warnf("there is no evidence to draw")
	}
	switch {
	case c.JSON:
		return errors.Join(err, render.ModelVerdictsJSON(term.stdout, verdicts))
	case drawn && c.Dot == "-":
		return err
	}
	return errors.Join(err, term.print(func(w io.Writer) {
		for _, verdict := range verdicts {
			term.style.ModelVerdict(w, verdict, render.Detail{Show: c.Show, Trust: c.Trust})
		}
	}))
}

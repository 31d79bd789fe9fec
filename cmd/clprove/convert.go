package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/engine/evidence"
	"github.com/clprove/clprove/internal/format/aut"
	"github.com/clprove/clprove/internal/format/rcl"
	"github.com/clprove/clprove/internal/format/smv"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// outputFlag is where a converted file goes.
type outputFlag struct {
	Output string `short:"o" default:"-" placeholder:"FILE" help:"Write to this file, and not to standard output."`
}

type importCmd struct {
	Path string `arg:"" name:"file" help:"An Aldebaran model (.aut) or an RCL contract (.rcl)."`
	outputFlag
}

func (importCmd) Help() string {
	return `Examples:

	clprove import protocol.aut -o protocol.cl
	clprove import sale.rcl`
}

func (c *importCmd) Validate() error { return refuseOverwriting(c.Output, c.Path) }

func (c *importCmd) Run(ctx context.Context, term *terminal) error {
	switch strings.ToLower(filepath.Ext(c.Path)) {
	case aut.Extension:
		models, err := clprove.LoadModels(ctx, c.Path, clprove.Setting{})
		if err != nil {
			return err
		}
		return term.writeTo(c.Output, func(w io.Writer) error { return aut.WriteBlock(w, models[0].Name, models[0].Graph) })
	case ".rcl":
		source, err := syntax.ReadFile(c.Path)
		if err != nil {
			return err
		}
		text, err := rcl.Import(source)
		if err != nil {
			return err
		}
		return term.writeTo(c.Output, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
	}
	return fmt.Errorf("the name of %s does not tell its format; it must end in .aut or .rcl", c.Path)
}

type exportCmd struct {
	Path string `arg:"" name:"file" help:"A .cl file with a model block, or an .aut file."`
	To   string `required:"" enum:"smv,nusmv,aut,dot" placeholder:"FORMAT" help:"smv (or nusmv) for NuSMV, aut for mCRL2 and CADP, or dot for Graphviz."`
	modelFlags
	Formula []string `sep:"none" help:"With --to smv: a formula to export besides the file's claims. It may be repeated."`
	Hidden  string   `enum:",tau,i" default:"" placeholder:"LABEL" help:"With --to aut: the label of the empty step, tau for mCRL2 or i for CADP (default: that of the input, or else tau)."`
	outputFlag
	solverFlags
}

func (exportCmd) Help() string {
	return `Examples:

	clprove export isp.cl --model repaired --to smv -o isp.smv
	clprove export protocol.aut --to smv --formula 'always <any>true'
	clprove export shop.cl --to aut`
}

func (c *exportCmd) Validate() error { return refuseOverwriting(c.Output, c.Path, c.With) }

func (c *exportCmd) Run(ctx context.Context, term *terminal) error {
	models, err := c.load(ctx, term, c.Path, noTimeLimit)
	if err == nil {
		err = onlyOne(models, c.Path)
	}
	if err != nil {
		return err
	}
	switch m := models[0]; {
	case c.To == "smv" || c.To == "nusmv":
		return c.writeSMV(ctx, term, m)
	case c.Formula != nil:
		return errors.New("only --to smv has a place for a --formula")
	case c.To == "dot":
		return term.writeTo(c.Output, func(w io.Writer) error {
			return render.DOT(w, &evidence.Story{Graph: m.Graph, ReadsOk: true})
		})
	default:
		m.Graph.Hidden = cmp.Or(c.Hidden, m.Graph.Hidden)
		if aut.Loses(m.Graph) {
			term.warnf("an .aut file has only steps, so the values and violations of %s are left out", m.Name)
		}
		return term.writeTo(c.Output, func(w io.Writer) error { return aut.Write(w, m.Graph) })
	}
}

func (c *exportCmd) writeSMV(ctx context.Context, term *terminal, m *clprove.Model) error {
	claims := m.Claims()
	for _, text := range c.Formula {
		claim, err := readClaim(term, m, text, noTimeLimit)
		if err != nil {
			return err
		}
		claim.Name = notation.String(claim.Formula)
		claims = append(claims, claim)
	}
	var formulas []*logic.Expr
	for _, claim := range claims {
		formulas = append(formulas, claim.Formula)
	}
	solver := smt.New(c.solver())
	defer solver.Close()
	checker, err := m.Checker(ctx, solver, formulas...)
	if err != nil {
		return err
	}
	return term.writeTo(c.Output, func(w io.Writer) error {
		skipped, err := smv.Write(ctx, w, checker, claims)
		for _, s := range skipped {
			term.warnf("%s: %s is left out: %v", s.Claim.Span.Location(), s.Claim.Name, s.Reason)
		}
		return err
	})
}

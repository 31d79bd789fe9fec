package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/signal"
	"syscall"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/base/memory"
	"github.com/clprove/clprove/internal/ui/render"
)

// proofCommands are the commands that settle claims.
type proofCommands struct {
	Prove     proveCmd     `cmd:"" group:"Proofs" help:"Prove or refute one goal."`
	Check     checkCmd     `cmd:"" group:"Proofs" help:"Settle every claim in files or folders."`
	Replay    replayCmd    `cmd:"" group:"Proofs" help:"Check saved proofs and models, with no search."`
	Translate translateCmd `cmd:"" group:"Proofs" help:"Print the Cμ formula that a formula means."`
}

// settingFlags say what a formula on the command line is read in.
type settingFlags struct {
	With      string `placeholder:"FILE" help:"Use the declarations of this file."`
	Semantics string `placeholder:"NAME" help:"The meaning of O, P and F: standard, cl2007, or a .cl file that defines one."`
}

// claimFlags are shared by prove, check and replay.
type claimFlags struct {
	judgeFlags
	Show  bool `help:"Print each proof as numbered sequents, and each model."`
	Trust bool `help:"List what each verdict rests on."`
	solverFlags
}

func (f claimFlags) options() clprove.Options {
	return clprove.Options{Timeout: time.Duration(f.Timeout), Solver: f.solver(), KeepProofs: f.Show}
}

func (f claimFlags) detail() render.Detail { return render.Detail{Show: f.Show, Trust: f.Trust} }

type proveCmd struct {
	Goal string `arg:"" help:"A formula or a sequent, or - to read it from standard input."`
	settingFlags
	Save string `placeholder:"PROOF" help:"Save the goal with its proof or countermodel, for replay."`
	Dot  string `placeholder:"FILE" help:"Write the countermodel as a Graphviz graph; - prints it instead of the text."`
	claimFlags
}

func (proveCmd) Help() string {
	return `A name that is not declared is an action where an action stands, and a fact elsewhere.

Examples:

	clprove prove 'P(a) <=> !F(a)' --show
	clprove prove 'O(mail) => O(mail + burn)'
	clprove prove --with isp.cl 'isp => [delay & notify] O(lower)'`
}

func (c *proveCmd) Run(ctx context.Context, term *terminal) error {
	if c.JSON && c.Dot == "-" {
		return errors.New("--json and --dot - both want standard output; give --dot a file")
	}
	if err := errors.Join(refuseOverwriting(c.Save, c.With, c.Semantics), refuseOverwriting(c.Dot, c.With, c.Semantics)); err != nil {
		return err
	}
	goal, err := term.argument("goal", c.Goal)
	if err != nil {
		return err
	}
	file, err := readWithin(c.Timeout, func() (*clprove.File, error) {
		return clprove.ReadGoal(goal, clprove.Setting(c.settingFlags))
	})
	if err != nil {
		return err
	}
	term.warnAll(file.Module)
	options := c.options()
	options.Save, file.ProofPath = c.Save != "", c.Save

	progress := term.startProgress(1)
	results, unsaved := clprove.Check(ctx, []*clprove.File{file}, options)
	progress.stop()

	result := results[0]
	switch {
	case result.Mistake != nil:
		return result.Mistake
	case c.JSON:
		err = render.ResultsJSON(term.stdout, results, c.detail())
	case c.Dot != "-" || !render.HasWitness(result):
		err = term.print(func(w io.Writer) { term.style.Verdict(w, result, c.detail()) })
	}
	term.warnOfVacuity(result)
	if c.Save != "" && result.Verdict == clprove.Unknown {
		term.warnf("there is nothing to save, so %s is left as it was", c.Save)
	}
	if c.Dot != "" && render.HasWitness(result) {
		err = errors.Join(err, term.writeTo(c.Dot, func(w io.Writer) error { return render.WitnessDOT(w, result) }))
	}
	if err = errors.Join(err, unsaved); err != nil {
		return err
	}
	return statusOf(results)
}

type checkCmd struct {
	Paths []string `arg:"" name:"path" help:"Files, or folders to search for .cl and .java files."`
	Save  bool     `help:"Write x.clproof beside each x.cl. What is saved there and still checks is not searched for again."`
	Fresh bool     `help:"With --save, search again for everything."`
	libraryFlags
}

func (checkCmd) Help() string {
	return `Examples:

	clprove check proofs
	clprove check isp.cl --save
	clprove check proofs --shard 2/4 --save --junit results.xml`
}

func (c *checkCmd) Run(ctx context.Context, term *terminal) error {
	memory.Postpone()
	if c.Save {
		signal.Ignore(syscall.SIGPIPE) // the proofs are worth saving even if nobody reads on
	}
	files, err := readWithin(c.Timeout, func() ([]*clprove.File, error) { return clprove.Load(c.Paths...) })
	if err != nil {
		return c.unreadable(term, c.Paths, err)
	}
	return c.settle(term, files, func(options clprove.Options) ([]clprove.Result, error) {
		options.Save, options.Fresh = c.Save, c.Fresh
		return clprove.Check(ctx, files, options)
	})
}

type replayCmd struct {
	Paths []string `arg:"" name:"path" help:"Files, folders to search for .cl files, or a proof that prove has saved."`
	libraryFlags
}

func (replayCmd) Help() string {
	return `Examples:

	clprove replay proofs
	clprove prove 'O(a) => P(a)' --save goal.clproof && clprove replay goal.clproof`
}

func (c *replayCmd) Run(ctx context.Context, term *terminal) error {
	files, err := readWithin(c.Timeout, func() ([]*clprove.File, error) { return clprove.LoadSaved(c.Paths...) })
	if _, damaged := errors.AsType[clprove.ProofFileError](err); damaged {
		term.complain(c.unreadable(term, c.Paths, err).Error())
		if c.JSON {
			render.ResultsJSON(term.stdout, nil, c.detail())
		}
		return exitFalse
	} else if err != nil {
		return c.unreadable(term, c.Paths, err)
	}
	return c.settle(term, files, func(options clprove.Options) ([]clprove.Result, error) {
		results := clprove.Replay(ctx, files, options)
		return results, clprove.Mistakes(results)
	})
}

type translateCmd struct {
	Formula string `arg:"" help:"A formula, or - to read it from standard input."`
	settingFlags
	JSON    bool      `help:"Print the translation as a JSON object."`
	Timeout timeLimit `default:"60s" placeholder:"DURATION" help:"Time allowed, such as 500ms or 2m (default: ${default})."`
}

func (translateCmd) Help() string {
	return `Examples:

	clprove translate 'O(a) else F(b)'
	clprove translate --semantics cl2007 'O(a & b)'`
}

func (c *translateCmd) Run(term *terminal) error {
	formula, err := term.argument("formula", c.Formula)
	if err != nil {
		return err
	}
	text, err := readWithin(c.Timeout, func() (string, error) {
		return clprove.Translate(formula, clprove.Setting(c.settingFlags))
	})
	if err != nil {
		return err
	}
	if c.JSON {
		return render.JSON(term.stdout, map[string]string{"formula": text})
	}
	_, err = fmt.Fprintln(term.stdout, text)
	return err
}

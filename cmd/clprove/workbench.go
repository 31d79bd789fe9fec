package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/java"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/render"
)

// workbenchCommands are the commands for proving by hand.
type workbenchCommands struct {
	Repl  replCmd  `cmd:"" group:"Proofs" help:"Build a proof step by step."`
	Rules rulesCmd `cmd:"" group:"Proofs" help:"List the rules, or show one with its figure and its proof."`
	Tree  treeCmd  `cmd:"" group:"Proofs" help:"Print the proof of a theorem as a tree, in text or in LaTeX."`
}

// workbenchFlags are shared by the commands that work on one proof.
type workbenchFlags struct {
	Timeout timeLimit `default:"60s" placeholder:"DURATION" help:"Time allowed for each search, such as 500ms or 2m (default: ${default})."`
	solverFlags
}

func (f workbenchFlags) options() clprove.Options {
	return clprove.Options{Timeout: time.Duration(f.Timeout), Solver: f.solver(), KeepProofs: true}
}

func (f workbenchFlags) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	return judgeFlags{Timeout: f.Timeout}.limit(ctx)
}

// refuseJava is for the commands that write scripts, which only a .cl file can hold.
func refuseJava(path string) error {
	if java.IsSource(path) {
		return fmt.Errorf("%s cannot hold a script; import it in a .cl file, and claim `correct(Class.method)` there", path)
	}
	return nil
}

// loadOne reads one file, or makes an empty one for "".
func (f workbenchFlags) loadOne(path string) (*clprove.File, error) {
	if path == "" {
		return clprove.LoadText("", "")
	}
	return readWithin(f.Timeout, func() (*clprove.File, error) {
		module, err := clprove.NewLoader().Load(path)
		if err != nil {
			return nil, err
		}
		return clprove.NewFile(module)
	})
}

type rulesCmd struct {
	Name    string `arg:"" optional:"" help:"A taclet, a theorem or an axiom."`
	With    string `placeholder:"FILE" help:"Add the rules of this file and of its imports."`
	Tactics bool   `help:"List the tactics instead."`
	workbenchFlags
}

func (rulesCmd) Help() string {
	return `Examples:

	clprove rules
	clprove rules permitted_choice_right
	clprove rules --with isp.cl my_rule`
}

func (c *rulesCmd) Run(ctx context.Context, term *terminal) error {
	file, err := c.loadOne(c.With)
	if err != nil {
		return err
	}
	switch {
	case c.Tactics:
		return term.print(func(w io.Writer) { term.style.Tactics(w, file.Library.Tactics()) })
	case c.Name == "":
		return term.print(func(w io.Writer) { term.style.Rules(w, file.Library.Rules()) })
	}
	rules := file.Library.Lookup(c.Name)
	if len(rules) == 0 {
		var known []string
		for _, r := range file.Library.Rules() {
			known = append(known, r.Name)
		}
		return fmt.Errorf("there is no rule `%s`; %s", c.Name, elaborate.Suggest(c.Name, known, "`clprove rules` lists them"))
	}
	status := exitHolds
	for i, r := range rules {
		if i > 0 {
			fmt.Fprintln(term.stdout)
		}
		verdict, err := c.show(ctx, term, r)
		if err != nil {
			return err
		}
		status = status.and(verdict)
	}
	return status
}

func (c *rulesCmd) show(ctx context.Context, term *terminal, r *calculus.Rule) (exitStatus, error) {
	term.style.Rule(term.stdout, r)
	if r.Claim.Kind == spec.Axiom {
		_, err := fmt.Fprintln(term.stdout, "an axiom: it is taken on trust")
		return exitHolds, err
	}
	file, err := clprove.NewFile(r.Module)
	if err != nil {
		return exitBadInput, err
	}
	render.Lines(term.stdout, "sound if valid: "+notation.For(r.Module.Semantics, r.Claim).Print(r.Claim.Formula))
	result, outline, err := c.outline(ctx, file, r.Claim)
	if err != nil {
		return exitBadInput, err
	}
	term.style.Verdict(term.stdout, result, render.Detail{})
	if result.Status == clprove.Holds {
		term.style.Tree(term.stdout, outline)
	}
	return statusOf([]clprove.Result{result}), nil
}

// outline settles a theorem. If it holds, the outline is of its script, or else of the proof that the search found.
func (f workbenchFlags) outline(ctx context.Context, file *clprove.File, claim *spec.Claim) (clprove.Result, render.Outline, error) {
	only := *file
	only.Claims = []*spec.Claim{claim}
	results, err := clprove.Check(ctx, []*clprove.File{&only}, f.options())
	switch result := results[0]; {
	case err != nil || result.Status != clprove.Holds:
		return result, render.Outline{}, err
	case result.Tree != nil:
		return result, render.OutlineOfTree(result.Printer(), result.Tree), nil
	default:
		return result, render.NewOutline(result), nil
	}
}

type treeCmd struct {
	File  string `arg:"" help:"A .cl file."`
	Name  string `arg:"" help:"A theorem or a taclet of it."`
	Latex bool   `help:"Write a LaTeX document."`
	workbenchFlags
}

func (treeCmd) Help() string {
	return `Examples:

	clprove tree proofs/by_hand.cl ross_near
	clprove tree proofs/by_hand.cl duality --latex > duality.tex`
}

func (c *treeCmd) Run(ctx context.Context, term *terminal) error {
	file, err := c.loadOne(c.File)
	if err != nil {
		return err
	}
	claim, err := file.Claim(c.Name)
	if err != nil {
		return err
	}
	if claim.Kind != spec.Theorem || claim.Model != nil && claim.Target == nil {
		return errors.New("only a theorem about all models, or a taclet, has a proof to print")
	}
	result, outline, err := c.outline(ctx, file, claim)
	switch {
	case err != nil:
		return err
	case result.Status != clprove.Holds:
		render.StyleFor(term.stderr).Claim(term.stderr, result, render.Detail{})
		return statusOf([]clprove.Result{result})
	}
	for _, axiom := range result.Theorem.Axioms() {
		term.warnf("%s rests on the axiom %s", claim.Name, axiom)
	}
	if c.Latex {
		return term.print(func(w io.Writer) { render.LaTeX(w, claim.Name, outline) })
	}
	return term.print(func(w io.Writer) { term.style.Tree(w, outline) })
}

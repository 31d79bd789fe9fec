package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/internal/ui/repl"
)

type replCmd struct {
	File string `arg:"" optional:"" help:"The file whose theorems to work on."`
	Name string `arg:"" optional:"" help:"The theorem to open."`
	workbenchFlags
}

func (replCmd) Help() string {
	return `Type help for the commands. Through a pipe, the exit status is 2 if a line was refused and 3 if a goal is left open.

Examples:

	clprove repl isp.cl owes
	printf 'prove O(a) => P(a)\nintro duty\nauto\n' | clprove repl`
}

// Ctrl-C stops the step that is running, and not the session.
func (replCmd) handlesInterrupts() {}

func (c *replCmd) Run(ctx context.Context, term *terminal) error {
	if err := refuseJava(c.File); err != nil {
		return err
	}
	out := bufio.NewWriter(term.stdout)
	defer out.Flush()
	file, err := c.loadOne(c.File)
	if err != nil {
		return err
	}
	term.warnAll(file.Module)
	session := repl.New(ctx, file, c.options(), out, term.style)
	defer session.Close()
	interrupted := false
	execute := func(line string) error {
		defer out.Flush()
		signalled, stop := signal.NotifyContext(ctx, os.Interrupt)
		defer func() { interrupted = signalled.Err() != nil; stop() }()
		limited, cancel := c.limit(signalled)
		defer cancel()
		return session.Execute(limited, line)
	}
	if c.Name != "" {
		if err := execute("open " + c.Name); err != nil {
			return err
		}
	}

	keyboard, _ := term.stdin.(*os.File)
	interactive := keyboard == os.Stdin && render.IsTerminal(keyboard) && render.IsTerminal(term.stdout)
	input := repl.Pipe(term.stdin, out)
	if interactive {
		// Between a step and the next prompt, Ctrl-C is a signal, and must not end the session either.
		_, stop := signal.NotifyContext(ctx, os.Interrupt)
		defer stop()
		fmt.Fprintln(term.stdout, term.style.Faint("Type help for the commands. Tab completes, and Ctrl-D leaves."))
		input = repl.Terminal(session)
	}
	defer input.Close()
	status, warned := exitHolds, false
	for {
		line, err := repl.Read(input)
		if err == nil {
			err = execute(line)
		} else if err != io.EOF {
			return err
		}
		switch {
		case err == io.EOF && interactive && session.Unsaved() && !warned:
			fmt.Fprintln(term.stdout, "the script is not saved; type save, or leave once more")
		case err == io.EOF && interactive:
			return nil
		case err == io.EOF && session.Unfinished(), interrupted && !interactive:
			return status.and(exitUndecided)
		case err == io.EOF:
			return status
		case err != nil:
			term.complain(err.Error())
			status = exitBadInput
		}
		warned = err == io.EOF
	}
}

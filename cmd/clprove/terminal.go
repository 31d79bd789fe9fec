package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/clprove/clprove/internal/render"
	"github.com/clprove/clprove/syntax"
)

// A terminal is the three streams of a command. Results go to stdout; warnings and progress to stderr.
type terminal struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	style          render.Style // for stdout
}

func newTerminal(stdin io.Reader, stdout, stderr io.Writer) *terminal {
	return &terminal{stdin, stdout, stderr, render.StyleFor(stdout)}
}

// warnf prints one line on stderr.
func (t *terminal) warnf(format string, args ...any) {
	fmt.Fprintln(t.stderr, render.StyleFor(t.stderr).Doubt("warning:"), syntax.Printable(fmt.Sprintf(format, args...)))
}

// report prints what a command returned, and gives the exit status that it stands for.
func (t *terminal) report(err error) exitStatus {
	if err == nil {
		return exitHolds
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return status
	}
	status, message := exitBadInput, err.Error()
	placed, _ := errors.AsType[*syntax.Error](err)
	file, _ := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, context.Canceled):
		status, message = exitUndecided, "clprove: interrupted"
	case errors.Is(err, context.DeadlineExceeded):
		status, message = exitUndecided, "clprove: out of time; allow more with --timeout"
	case placed != nil && placed.Span.Source != nil:
	case file != nil && file.Error() == message:
		message = fmt.Sprintf("%s: %v", file.Path, file.Err)
	default:
		message = "clprove: " + message
	}
	for line := range strings.Lines(message) {
		fmt.Fprintln(t.stderr, syntax.Printable(strings.TrimSuffix(line, "\n")))
	}
	return status
}

// argument returns the text of a formula on the command line, which is standard input for "-".
func (t *terminal) argument(name, text string) (*syntax.Source, error) {
	if text == "-" {
		return syntax.ReadSource("<stdin>", t.stdin)
	}
	return syntax.NewSource("<"+name+">", text), nil
}

package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clprove/clprove/internal/base/atomicfile"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/syntax"
)

// A terminal is the three streams of a command. Results go to stdout; warnings and progress to stderr.
type terminal struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	style          render.Style   // for stdout
	zone           *time.Location // of --zone, or nil
}

func newTerminal(stdin io.Reader, stdout, stderr io.Writer) *terminal {
	return &terminal{stdin, stdout, stderr, render.StyleFor(stdout), nil}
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
		status, message = exitUndecided, "clprove: "+decide.ErrOutOfTime.Error()
	case errors.Is(err, errSlowReading):
		status, message = exitUndecided, "clprove: "+message+"; allow more with --timeout"
	case placed != nil && placed.Span.Source != nil:
	case file != nil && file.Error() == message:
		message = fmt.Sprintf("%s: %v", file.Path, file.Err)
	default:
		message = "clprove: " + message
	}
	t.complain(message)
	return status
}

// complain prints a message of several lines on stderr.
func (t *terminal) complain(message string) { render.Lines(t.stderr, message) }

// warnAll prints the warnings that reading the modules gave.
func (t *terminal) warnAll(modules ...*spec.Module) {
	for _, module := range modules {
		for _, warning := range module.Warnings {
			t.warnf("%s: %s", warning.Span.Location(), warning.Message)
		}
	}
}

// print writes to stdout in one go.
func (t *terminal) print(write func(io.Writer)) error {
	buffered := bufio.NewWriter(t.stdout)
	write(buffered)
	return buffered.Flush()
}

// writeTo replaces the file at path with what write produces. The path "-" is stdout.
func (t *terminal) writeTo(path string, write func(io.Writer) error) error {
	if path == "-" {
		return write(t.stdout)
	}
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return err
	}
	return atomicfile.Write(path, text.Bytes())
}

// argument returns the text of a formula on the command line, which is standard input for "-".
func (t *terminal) argument(name, text string) (*syntax.Source, error) {
	if text == "-" {
		return syntax.ReadSource(stdinName, t.stdin)
	}
	return syntax.NewSource("<"+name+">", text), nil
}

// open returns a file to read, and what messages call it. The path "-" is standard input.
func (t *terminal) open(path string) (name string, input io.ReadCloser, err error) {
	if path == "-" {
		return stdinName, io.NopCloser(t.stdin), nil
	}
	input, err = os.Open(path)
	return path, input, err
}

const stdinName = "<stdin>"

// refuseOverwriting keeps a slip of the hand from writing an output over a .cl file, or over one of the inputs.
func refuseOverwriting(output string, inputs ...string) error {
	written, missing := os.Stat(output)
	isInput := func(path string) bool {
		read, err := os.Stat(path)
		return err == nil && os.SameFile(read, written)
	}
	if missing == nil && written.Mode().IsRegular() && (strings.EqualFold(filepath.Ext(output), ".cl") || slices.ContainsFunc(inputs, isInput)) {
		return fmt.Errorf("%s would be overwritten; name another file for the output", output)
	}
	return nil
}

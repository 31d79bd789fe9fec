package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/base/atomicfile"
	"github.com/clprove/clprove/internal/format/aut"
	"github.com/clprove/clprove/internal/trusted/java"
	"github.com/clprove/clprove/syntax"
)

type fmtCmd struct {
	Paths []string `arg:"" name:"path" help:"Files, folders of .cl files, or - for standard input."`
	Check bool     `help:"Write nothing; list the files that would change, and exit 1 if there are any."`
	Diff  bool     `help:"As --check, but show the changes."`
}

func (fmtCmd) Help() string {
	return "Only the space between tokens changes: comments, spellings and line breaks stay.\n\n" +
		"Examples:\n\n\tclprove fmt lease.cl\n\tclprove fmt --diff proofs"
}

func (c fmtCmd) Run(ctx context.Context, term *terminal) error {
	if slices.Equal(c.Paths, []string{"-"}) {
		source, err := term.argument("stdin", "-")
		if err != nil {
			return err
		}
		return c.format(term, source, func(text string) error {
			_, err := io.WriteString(term.stdout, text)
			return err
		})
	}
	paths, err := clprove.Find(c.Paths...)
	if err != nil {
		return err
	}
	if paths = slices.DeleteFunc(paths, java.IsSource); len(paths) == 0 {
		return errors.New("nothing to format: there is no .cl file there")
	}
	status := exitHolds
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return err
		}
		status = status.and(term.report(c.formatFile(term, path)))
	}
	return status
}

func (c fmtCmd) formatFile(term *terminal, path string) error {
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".rcl" || extension == aut.Extension {
		return fmt.Errorf("%s is in another notation; `clprove import` turns it into a .cl file", path)
	}
	source, err := syntax.ReadFile(path)
	if err != nil {
		return err
	}
	return c.format(term, source, func(text string) error {
		if text == source.Text {
			return nil
		}
		return atomicfile.Write(path, []byte(text))
	})
}

// format hands the formatted text to write, unless the flags ask only what would change.
func (c fmtCmd) format(term *terminal, source *syntax.Source, write func(text string) error) error {
	text, err := syntax.Format(source)
	name := syntax.Printable(source.Name)
	switch {
	case err != nil:
		return err
	case !c.Check && !c.Diff:
		return write(text)
	case text == source.Text:
		return nil
	case c.Diff:
		fmt.Fprint(term.stdout, term.style.Diff(name, name, source.Text, text))
	default:
		fmt.Fprintln(term.stdout, name)
	}
	return exitFalse
}

package main

import (
	"context"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/ui/lsp"
)

type lspCmd struct {
	Timeout timeLimit `default:"10s" placeholder:"DURATION" help:"Time allowed for each claim and each contract (default: ${default})."`
	Stdio   bool      `hidden:"" help:"Some editors pass this. It changes nothing."`
	solverFlags
}

func (lspCmd) Help() string {
	return "An editor starts this, and speaks the Language Server Protocol on standard input and output.\n\n" +
		"Example:\n\n\tclprove lsp --timeout 30s"
}

func (c *lspCmd) Run(ctx context.Context, term *terminal) error {
	if !lsp.Serve(ctx, term.stdin, term.stdout, clprove.Options{Timeout: time.Duration(c.Timeout), Solver: c.solver()}) {
		return exitFalse // as the protocol asks of a server that was not shut down
	}
	return nil
}

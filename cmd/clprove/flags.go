package main

import (
	"context"
	"errors"
	"time"

	"github.com/clprove/clprove/internal/base/memory"
	"github.com/clprove/clprove/smt"
)

// judgeFlags are embedded in every command that judges.
type judgeFlags struct {
	JSON    bool      `help:"Print the results as one JSON object."`
	Timeout timeLimit `default:"60s" placeholder:"DURATION" help:"Time allowed for each claim, such as 500ms or 2m (default: ${default})."`
}

// limit returns the context for one claim.
func (f judgeFlags) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, release := memory.Guard(ctx)
	ctx, cancel := context.WithTimeout(ctx, time.Duration(f.Timeout))
	return ctx, func() { cancel(); release() }
}

// A timeLimit is a positive duration.
type timeLimit time.Duration

// noTimeLimit is for a command that has no --timeout, or none by default.
const noTimeLimit timeLimit = 0

// bound returns a context that ends when the time is up.
func (l timeLimit) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	if l == noTimeLimit {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, time.Duration(l))
}

// UnmarshalText reads the value of --timeout.
func (l *timeLimit) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	if err != nil || d <= 0 {
		return errors.New("expected a positive duration with its unit, such as 500ms, 30s or 2m")
	}
	*l = timeLimit(d)
	return nil
}

// solverFlags are embedded in every command that may need Z3.
type solverFlags struct {
	Z3     string `name:"z3" env:"CLPROVE_Z3" placeholder:"PROGRAM" help:"The Z3 program, if it is not the z3 on PATH."`
	SMTLog string `name:"smt-log" placeholder:"DIR" help:"Write each query to Z3 as a file in this folder."`
}

// solver returns the settings for each worker's session with Z3.
func (f solverFlags) solver() smt.Config { return smt.Config{Program: f.Z3, LogDir: f.SMTLog} }

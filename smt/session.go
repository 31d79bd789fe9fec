// Package smt asks the z3 program about formulas that have no modality, over
// SMT-LIB 2. It is trusted.
//
// Each query is complete in itself and holds only generated names. An answer
// counts only if Z3 printed exactly what was asked for and nothing else.
// Whatever is not a definite answer is an error; see [Undecided].
package smt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
)

// programVariable is the environment variable that names the Z3 to run.
const programVariable = "CLPROVE_Z3"

// Config says how to run Z3. The zero Config is the default.
type Config struct {
	Program string // a path or a name; if empty, what programVariable names, or else z3 on PATH
	LogDir  string // if not empty, each query is also written there as a file
}

// A Session is one Z3 process, started on first need and again after a failure.
// It answers one query at a time, so each worker should have its own.
type Session struct {
	config  Config
	mutex   sync.Mutex
	process *process
	version string
	rough   bool // models are not polished
	memory  memory
}

// New returns a session. It does not start Z3.
func New(config Config) *Session {
	config.Program = cmp.Or(config.Program, os.Getenv(programVariable), "z3")
	return &Session{config: config}
}

// Close ends the process, if there is one, and waits for it.
func (s *Session) Close() {
	if s != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.stop()
	}
}

// Version returns the version that Z3 gave, or "" if it has not been started.
func (s *Session) Version() string {
	if s == nil {
		return ""
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.version
}

func (s *Session) stop() {
	if s.process != nil {
		s.process.stop()
		s.process = nil
	}
}

// A Cause is why a query has no answer.
type Cause uint8

// The causes.
const (
	GaveUp  Cause = iota // Z3 works, but this query is beyond it or beyond the encoding
	Missing              // the program could not be started
	Broken               // it crashed, or printed what was not asked for
	Stopped              // the context ended first
)

// Undecided is the error for a query without an answer. It says nothing about
// whether the formulas have a model.
type Undecided struct {
	Cause  Cause
	Reason error
}

func (u *Undecided) Error() string { return u.Reason.Error() + "; " + remedies[u.Cause] }

func (u *Undecided) Unwrap() error { return u.Reason }

var remedies = [...]string{
	GaveUp:  "simplify the arithmetic, give the quantifiers their values in a proof script, or try a newer Z3",
	Missing: "install it (`apt-get install z3`, or `make z3`), or name the program in " + programVariable,
	Broken:  "reinstall Z3, or name another in " + programVariable + "; --smt-log keeps the query",
	Stopped: "allow more time with --timeout, or check that `z3 -in` works",
}

func undecided(cause Cause, format string, args ...any) error {
	return &Undecided{cause, fmt.Errorf(format, args...)}
}

// unanswered is the end of a context, in words for a user.
type unanswered struct{ error }

func (unanswered) Error() string   { return "the time ran out before Z3 had answered" }
func (u unanswered) Unwrap() error { return u.error }

func gaveUp(err error) bool {
	u, ok := errors.AsType[*Undecided](err)
	return ok && u.Cause == GaveUp
}

var errNoSession = &Undecided{Missing, errors.New("this needs Z3, and none was given")}

// preamble starts each process and each logged query.
const preamble = "(set-option :produce-models true)\n(set-option :produce-unsat-cores true)\n(set-logic ALL)\n"

// start makes sure that Z3 is running.
func (s *Session) start(ctx context.Context) (err error) {
	if s.process != nil {
		return nil
	}
	if s.process, err = startProcess(s.config.Program); err != nil {
		return undecided(Missing, "this needs Z3, which could not be started: %w", err)
	}
	return s.ask(ctx, preamble+"(get-info :version)", func(r reply) bool {
		version, ok := r.info(":version")
		s.version = version
		return ok
	})
}

// ask sends commands of which only the last prints anything, and gives what it
// prints to accept. After any failure the process is gone.
func (s *Session) ask(ctx context.Context, commands string, accept func(reply) bool) error {
	if s.process == nil {
		return undecided(Broken, "Z3 has ended")
	}
	err := s.process.exchange(ctx, commands, accept)
	if err == nil {
		return nil
	}
	ended := s.process
	s.stop()
	switch {
	case ctx.Err() != nil:
		return &Undecided{Stopped, unanswered{ctx.Err()}}
	case errors.Is(err, errUnexpected):
		return undecided(Broken, "Z3 %w", err)
	}
	return undecided(Broken, "Z3 ended without an answer (%s)", ended.command.ProcessState)
}

// logged counts the queries that all sessions have written, so that they can share a folder.
var logged atomic.Int64

func (s *Session) log(q *query) error {
	if s.config.LogDir == "" {
		return nil
	}
	if err := os.MkdirAll(s.config.LogDir, 0o777); err != nil {
		return err
	}
	name := filepath.Join(s.config.LogDir, fmt.Sprintf("query-%06d.smt2", logged.Add(1)))
	return os.WriteFile(name, []byte(preamble+q.text+"(check-sat)\n"), 0o666)
}

//go:build linux

package smt

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/testing/smttest"
)

func TestAFaultyZ3GivesNoAnswer(t *testing.T) {
	formulas := parser(t, declarations)(`traffic > 1`)
	for fault, want := range map[string]struct {
		cause Cause
		says  string
	}{
		"crash":              {Broken, "segmentation fault"},
		"exit-after-unsat":   {Broken, "ended without an answer"},
		"error-before-unsat": {Broken, "unknown constant"},
		"unsupported":        {Broken, "unsupported"},
		"warning":            {Broken, "WARNING"},
		"two-answers":        {Broken, "unexpected"},
		"foreign-core":       {Broken, "n999"},
		"unknown":            {GaveUp, "incomplete"},
		"hang":               {Stopped, "--timeout"},
		"child-hangs":        {Stopped, "--timeout"},
	} {
		t.Run(fault, func(t *testing.T) {
			z3 := smttest.Faulty(t, fault)
			s, ctx := session(t, Config{Program: z3.Program}), t.Context()
			if want.cause == Stopped {
				ctx = z3.UntilHang(t)
			}
			answer, err := s.Check(ctx, formulas)
			u, ok := errors.AsType[*Undecided](err)
			if answer.Unsat || !ok || u.Cause != want.cause || !strings.Contains(err.Error(), want.says) || strings.Contains(err.Error(), "context") {
				t.Errorf("got %v, %v", answer, err)
			}
			if want.cause == GaveUp {
				s.Close()
			}
			z3.WantAllEnded(t)
		})
	}
}

func TestMissingZ3(t *testing.T) {
	formulas := parser(t, declarations)(`false`)
	notAProgram := filepath.Join(t.TempDir(), "z3")
	if err := os.WriteFile(notAProgram, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, s := range []*Session{nil, New(Config{Program: "no-such-z3"}), New(Config{Program: notAProgram})} {
		contradictory, err := s.Contradictory(t.Context(), formulas)
		if u, ok := errors.AsType[*Undecided](err); contradictory || !ok || u.Cause != Missing || !strings.Contains(err.Error(), "install") {
			t.Errorf("got %v, %v", contradictory, err)
		}
		s.Close()
	}
}

func TestASessionGoesOnAfterADeadline(t *testing.T) {
	s, parse := session(t, Config{}), parser(t, "var x: Int var y: Int var z: Int")
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if answer, err := s.Check(ctx, parse(`x*x*x + y*y*y + z*z*z = 33`)); err == nil {
		t.Fatalf("got %v", answer)
	}
	if answer, err := s.Check(t.Context(), parse(`x < x`)); !answer.Unsat {
		t.Errorf("got %v, %v", answer, err)
	}
}

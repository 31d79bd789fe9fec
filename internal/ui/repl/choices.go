package repl

import (
	"context"
	"slices"
	"time"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/syntax"
)

// Attempt returns the proof that is under way, or nil. It is for reading.
func (s *Session) Attempt() *calculus.Attempt { return s.attempt }

// Proved reports whether the kernel has accepted the proof.
func (s *Session) Proved() bool { return s.proved }

// trialTime bounds a tactic that is only tried, to see whether it fits.
const trialTime = 200 * time.Millisecond

// Choices lists the steps that fit the first open goal at a place, which is the
// name of a formula or a pattern. Each has been tried. The tactics come before the rules.
func (s *Session) Choices(ctx context.Context, place string) (choices []calculus.Suggestion, err error) {
	if s.attempt == nil || len(s.attempt.Open) == 0 {
		return nil, errNoGoal
	}
	at, err := syntax.ParseFormula(syntax.NewSource(inputName, place))
	if err != nil {
		return nil, err
	}
	rules, err := s.attempt.Applicable(at)
	if err != nil {
		return nil, err
	}
	between := map[string]string{"intro": " at ", "split": " ", "modal": " ", "unfold": " ", "carry": " ", "hide": " "}
	for _, t := range s.library().Tactics() {
		if between[t.Name] != "" {
			choices = append(choices, calculus.Suggestion{Step: t.Name + between[t.Name] + place, Doc: t.Doc})
		}
	}
	return slices.DeleteFunc(append(choices, rules...), func(c calculus.Suggestion) bool { return !s.fits(ctx, c.Step) }), nil
}

func (s *Session) fits(ctx context.Context, line string) bool {
	ctx, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	step, err := syntax.ParseStep(syntax.NewSource(inputName, line))
	return err == nil && s.attempt.Do(ctx, step) == nil && s.attempt.Undo()
}

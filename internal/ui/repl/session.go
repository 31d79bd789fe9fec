// Package repl builds a proof one step at a time, from lines that a user types or pipes in.
package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/syntax"
)

// inputName is what messages call a line that was typed.
const inputName = "<input>"

// A Session is a file, and the proof that is under way in it. It must be closed.
type Session struct {
	ctx     context.Context // of the whole session
	out     io.Writer
	style   render.Style
	options clprove.Options
	file    *clprove.File

	bench   *clprove.Workbench
	attempt *calculus.Attempt
	proved  bool
	lines   []string // the script so far; each with the space and comments before it
	loaded  int      // how many of them are the file's own
	tail    string   // what stood between the last of the file's own lines and `qed`
	written string   // the declaration of a claim that is not in the file
	onDisk  string   // the script as the file had it when it was last read or saved
	unsaved bool
}

// New starts a session on a file. One whose Path is "" cannot be saved to.
func New(ctx context.Context, file *clprove.File, options clprove.Options, out io.Writer, style render.Style) *Session {
	return &Session{ctx: ctx, out: out, style: style, options: options, file: file}
}

// reload reads the file as it is now.
func (s *Session) reload() error {
	if s.file.Path == "" {
		return nil
	}
	files, err := clprove.Load(s.file.Path)
	if err == nil {
		s.file = files[0]
	}
	return err
}

// Close ends what the session has started.
func (s *Session) Close() {
	if s.bench != nil {
		s.bench.Close()
	}
}

// Unfinished reports whether a proof has been begun and not been checked.
func (s *Session) Unfinished() bool { return s.attempt != nil && !s.proved }

// Unsaved reports whether `save` would change the file.
func (s *Session) Unsaved() bool { return s.unsaved && s.file.Path != "" }

var errNoProof = errors.New("no proof is under way; begin one with `open NAME` or `prove GOAL`, or type `help`")

// Execute runs a command or a step. After `quit` the error is io.EOF.
func (s *Session) Execute(ctx context.Context, line string) error {
	line = strings.TrimSpace(line)
	argument := strings.TrimLeftFunc(line, func(r rune) bool { return !unicode.IsSpace(r) })
	word, argument := strings.TrimSuffix(line, argument), strings.TrimSpace(argument)
	i := slices.IndexFunc(commands(), func(c command) bool { return c.name == word })
	switch {
	case line == "" || strings.HasPrefix(line, "//") && !strings.Contains(line, "\n"):
		return nil
	case s.attempt == nil && (i < 0 || commands()[i].needsProof):
		return errNoProof
	case i < 0:
		return s.step(ctx, line)
	}
	c := commands()[i]
	if (argument == "") != (c.argument == "") && !strings.HasPrefix(c.argument, "[") {
		return fmt.Errorf("write `%s`", strings.TrimSpace(c.name+" "+c.argument))
	}
	return c.run(s, ctx, argument)
}

func (s *Session) step(ctx context.Context, line string) error {
	step, err := syntax.ParseStep(syntax.NewSource(inputName, line))
	if err != nil {
		return err
	}
	if err := s.attempt.Do(ctx, step); err != nil {
		// `all` and `case` work on goals that are not on the screen.
		if failed, ok := errors.AsType[*calculus.StepError](err); ok {
			if i := slices.Index(s.attempt.Open, failed.Node); i > 0 {
				s.style.Goal(s.out, s.attempt.Printer(), fmt.Sprintf("the step fails on goal %d of %d", i+1, len(s.attempt.Open)), failed.Node.Goal())
			}
		}
		return err
	}
	s.lines = append(s.lines, "\n  "+strings.ReplaceAll(line, "\n", "\n  "))
	s.unsaved = true
	return s.status(ctx)
}

// status shows the first open goal, or has the kernel check the proof if there is none.
func (s *Session) status(ctx context.Context) error {
	s.proved = false
	if len(s.attempt.Open) > 0 {
		s.style.Goals(s.out, s.attempt.Printer(), s.attempt.Open, 1)
		return nil
	}
	outcome := s.attempt.Finish(ctx)
	s.proved = outcome.Verdict() == decide.Proved
	if !s.proved {
		return outcome.Reason
	}
	s.style.Verdict(s.out, s.bench.Conclude(ctx, outcome.Theorem), render.Detail{})
	return nil
}

func (s *Session) begin(file *clprove.File, claim *spec.Claim, written string) error {
	if claim.Kind != spec.Theorem || claim.Model != nil && claim.Target == nil {
		return errors.New("only a theorem about all models, or a taclet, has a proof by hand")
	}
	bench, err := clprove.NewWorkbench(s.ctx, file, claim, s.options)
	if err != nil {
		return err
	}
	s.Close()
	s.bench, s.attempt = bench, bench.Library.Begin(claim, bench.Setting)
	s.lines, s.loaded, s.tail, s.written, s.unsaved, s.proved = nil, 0, "", written, false, false
	s.onDisk = scriptOf(claim.Decl)
	return nil
}

// library returns the rules and tactics that are at hand.
func (s *Session) library() *calculus.Library {
	if s.bench != nil {
		return s.bench.Library
	}
	return s.file.Library
}

// Complete returns the words that can finish the last one of a line.
func (s *Session) Complete(line string) (head string, words []string) {
	head = line[:strings.LastIndexAny(line, " ,{")+1]
	before := append([]string{""}, strings.Fields(head)...)
	switch last := before[len(before)-1]; {
	case last == "open":
		words = s.theorems()
	case last == "case" && s.attempt != nil:
		for _, n := range s.attempt.Open {
			words = append(words, n.Goal().Label)
		}
	case slices.Contains([]string{"", "{", "then", "orelse", "try", "repeat", "all"}, last):
		words = []string{"case", "try", "repeat", "all"}
		for _, t := range s.library().Tactics() {
			words = append(words, t.Name)
		}
		for _, c := range commands() {
			words = append(words, c.name)
		}
	case slices.Contains([]string{"apply", "rewrite", "use", "simp"}, last):
		for _, r := range s.library().Rules() {
			words = append(words, r.Name)
		}
		fallthrough
	default:
		if s.attempt != nil && len(s.attempt.Open) > 0 {
			for _, it := range s.attempt.Open[0].Goal().Items {
				words = append(words, it.Name)
			}
		}
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" || !strings.HasPrefix(word, line[len(head):]) })
	slices.Sort(words)
	return head, slices.Compact(words)
}

package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/syntax"
)

// A command is a line that is not a step of the proof.
type command struct {
	name, argument, doc string
	needsProof          bool
	run                 func(s *Session, ctx context.Context, argument string) error
}

func commands() []command {
	return []command{
		{"open", "NAME", "go on with a theorem or a taclet of the file", false, (*Session).open},
		{"prove", "GOAL", "begin a proof of a formula or a sequent", false, (*Session).prove},
		{"theorem", "NAME(PARAMETERS): GOAL", "begin a new theorem, which `save` adds to the file", false, (*Session).theorem},
		{"list", "", "list the theorems and taclets of the file", false, (*Session).list},
		{"goals", "", "show every open goal", true, (*Session).goals},
		{"rules", "[PLACE]", "list the rules that apply at a formula's name, or at a pattern such as [_ + _]_", true, (*Session).rules},
		{"undo", "", "take back the last line", true, (*Session).undo},
		{"tree", "", "show the proof so far", true, (*Session).tree},
		{"script", "", "show the script so far", true, (*Session).showScript},
		{"countermodel", "", "look for a countermodel of the first open goal", true, (*Session).countermodel},
		{"save", "", "write the script into the file", true, (*Session).save},
		{"help", "", "list the commands and the tactics", false, (*Session).help},
		{"quit", "", "leave", false, func(*Session, context.Context, string) error { return io.EOF }},
	}
}

var errNoGoal = errors.New("no goal is open")

// open reads the file again, and runs what a claim has of a script.
func (s *Session) open(ctx context.Context, name string) error {
	if err := s.reload(); err != nil {
		return err
	}
	claim, err := s.file.Claim(name)
	if err == nil {
		err = s.begin(s.file, claim, "")
	}
	if err != nil {
		return err
	}
	if script := claim.Decl.Proof; script != nil {
		text, done := script.Source.Text, script.Start+len("proof")
		var broken error
		for _, line := range script.Parts {
			broken = s.attempt.Do(ctx, line)
			if broken != nil {
				break
			}
			s.lines = append(s.lines, text[done:line.End])
			done = line.End
		}
		s.loaded = len(s.lines)
		s.tail = strings.TrimRight(text[done:script.End-len("qed")], " \t\r\n")
		if broken != nil {
			render.Lines(s.out, broken.Error()+"\nthe script stops here; `save` keeps the rest as comments")
			s.tail = commented(s.tail)
		}
	}
	return s.status(ctx)
}

func (s *Session) prove(ctx context.Context, goal string) error {
	scope := elaborate.NewScope(s.file.Module).Open()
	claim, err := scope.Goal(syntax.NewSource(inputName, goal))
	if err != nil {
		return err
	}
	claim.Name = ""
	return s.beginNew(ctx, scope, claim, "")
}

func (s *Session) theorem(ctx context.Context, rest string) error {
	written := "theorem " + rest
	parsed, err := syntax.ParseFile(syntax.NewSource(inputName, written))
	if err != nil {
		return err
	}
	decl := parsed.Decls[0].(*syntax.ClaimDecl)
	if len(parsed.Decls) > 1 || decl.Proof != nil {
		return errors.New("state one theorem, and give its steps on the lines after it")
	}
	if _, err := s.file.Claim(decl.Name.Text); err == nil {
		return fmt.Errorf("the file has a claim `%s`; choose another name, or `open` it", decl.Name.Text)
	}
	scope := elaborate.NewScope(s.file.Module)
	if s.file.Path == "" {
		scope = scope.Open()
	}
	claim, err := scope.Claim(decl)
	if err != nil {
		return err
	}
	return s.beginNew(ctx, scope, claim, written)
}

func (s *Session) beginNew(ctx context.Context, scope *elaborate.Scope, claim *spec.Claim, written string) error {
	file, err := clprove.NewFile(scope.Module())
	if err == nil {
		err = s.begin(file, claim, written)
	}
	if err != nil {
		return err
	}
	return s.status(ctx)
}

func (s *Session) theorems() (names []string) {
	for _, claim := range s.file.Claims {
		if claim.Kind == spec.Theorem {
			names = append(names, claim.Name)
		}
	}
	return names
}

func (s *Session) list(context.Context, string) error {
	if len(s.theorems()) == 0 {
		return errors.New("there is no theorem; state one with `theorem NAME: GOAL`")
	}
	render.Lines(s.out, strings.Join(s.theorems(), "\n"))
	return nil
}

func (s *Session) goals(context.Context, string) error {
	if len(s.attempt.Open) == 0 {
		fmt.Fprintln(s.out, errNoGoal)
	}
	s.style.Goals(s.out, s.attempt.Printer(), s.attempt.Open, len(s.attempt.Open))
	return nil
}

func (s *Session) rules(_ context.Context, place string) (err error) {
	var at *syntax.Expr
	if len(s.attempt.Open) == 0 {
		return errNoGoal
	}
	if place != "" {
		if at, err = syntax.ParseFormula(syntax.NewSource(inputName, place)); err != nil {
			return err
		}
	}
	found, err := s.attempt.Applicable(at)
	if err != nil {
		return err
	}
	var rows [][2]string
	for _, suggestion := range found {
		rows = append(rows, [2]string{suggestion.Step, suggestion.Doc})
	}
	s.style.Glossary(s.out, rows)
	if len(rows) == 0 {
		fmt.Fprintln(s.out, "no taclet applies; `help` lists the tactics")
	}
	return nil
}

func (s *Session) undo(ctx context.Context, _ string) error {
	if !s.attempt.Undo() {
		return errors.New("there is nothing to undo")
	}
	s.lines, s.unsaved = s.lines[:len(s.lines)-1], true
	return s.status(ctx)
}

func (s *Session) tree(context.Context, string) error {
	s.style.Tree(s.out, render.OutlineOfTree(s.attempt.Printer(), s.attempt.Root))
	return nil
}

func (s *Session) showScript(context.Context, string) error {
	render.Lines(s.out, s.Script())
	return nil
}

func (s *Session) countermodel(ctx context.Context, _ string) error {
	if len(s.attempt.Open) == 0 {
		return errNoGoal
	}
	n := s.attempt.Open[0]
	switch found := s.attempt.Judge(ctx, n.Goal().Formula()); found.Verdict() {
	case decide.Refuted:
		s.style.FalseGoal(s.out, s.attempt.Printer(), "this goal", s.attempt.Explain(ctx, n, found))
	case decide.Proved:
		fmt.Fprintln(s.out, "there is none: the goal is valid, and `auto` closes it")
	default:
		render.Lines(s.out, fmt.Sprintf("none was found: %v", found.Reason))
	}
	return nil
}

func (s *Session) help(context.Context, string) error {
	var rows [][2]string
	for _, c := range commands() {
		rows = append(rows, [2]string{strings.TrimSpace(c.name + " " + c.argument), c.doc})
	}
	s.style.Glossary(s.out, rows)
	fmt.Fprintln(s.out, "\nAny other line is a step of the proof:")
	s.style.Tactics(s.out, s.library().Tactics())
	return nil
}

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
	"github.com/clprove/clprove/calculus/decide"
	"github.com/clprove/clprove/internal/render"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/logic/elaborate"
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
		return err
	}
	s.lines = append(s.lines, "\n  "+strings.ReplaceAll(line, "\n", "\n  "))
	s.unsaved = true
	return s.status(ctx)
}

func (s *Session) semantics() *logic.Semantics { return s.attempt.Library.Module.Semantics }

// status shows the first open goal, or has the kernel check the proof if there is none.
func (s *Session) status(ctx context.Context) error {
	s.proved = false
	if len(s.attempt.Open) > 0 {
		s.style.Goals(s.out, s.semantics(), s.attempt.Open, 1)
		return nil
	}
	outcome := s.attempt.Finish(ctx)
	s.proved = outcome.Verdict == decide.Proved
	if !s.proved {
		return outcome.Reason
	}
	result := clprove.Result{
		File: s.file, Claim: s.attempt.Claim, Verdict: clprove.Proved, Status: clprove.Holds,
		Theorem: outcome.Theorem,
	}
	s.style.Verdict(s.out, result, render.Detail{})
	return nil
}

func (s *Session) begin(file *clprove.File, claim *logic.Claim, written string) error {
	if claim.Kind != logic.Theorem || claim.Model != nil || claim.Target != nil && claim.System == nil {
		return errors.New("only a theorem about all models, or a taclet, has a proof by hand")
	}
	bench, err := clprove.NewWorkbench(s.ctx, file, claim, s.options)
	if err != nil {
		return err
	}
	s.Close()
	s.bench, s.attempt = bench, bench.Library.Begin(claim, bench.Setting)
	s.lines, s.loaded, s.tail, s.written, s.unsaved, s.proved = nil, 0, "", written, false, false
	return nil
}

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

func (s *Session) beginNew(ctx context.Context, scope *elaborate.Scope, claim *logic.Claim, written string) error {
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
		if claim.Kind == logic.Theorem {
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

var errNoGoal = errors.New("no goal is open")

func (s *Session) goals(context.Context, string) error {
	if len(s.attempt.Open) == 0 {
		fmt.Fprintln(s.out, errNoGoal)
	}
	s.style.Goals(s.out, s.semantics(), s.attempt.Open, len(s.attempt.Open))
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
	s.style.Tree(s.out, render.OutlineOfTree(s.semantics(), s.attempt.Root))
	return nil
}

func (s *Session) showScript(context.Context, string) error {
	render.Lines(s.out, s.script())
	return nil
}

func (s *Session) countermodel(ctx context.Context, _ string) error {
	if len(s.attempt.Open) == 0 {
		return errNoGoal
	}
	n := s.attempt.Open[0]
	switch found := s.attempt.Judge(ctx, n.Goal().Formula()); found.Verdict {
	case decide.Refuted:
		s.style.FalseGoal(s.out, s.semantics(), "this goal", s.attempt.Explain(ctx, n, found))
	case decide.Proved:
		fmt.Fprintln(s.out, "there is none: the goal is valid, and `auto` closes it")
	default:
		render.Lines(s.out, fmt.Sprintf("none was found: %v", found.Reason))
	}
	return nil
}

// library returns the rules and tactics that are at hand.
func (s *Session) library() *calculus.Library {
	if s.bench != nil {
		return s.bench.Library
	}
	return s.file.Library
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

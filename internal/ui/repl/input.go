package repl

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/peterh/liner"
	"golang.org/x/text/unicode/norm"

	"github.com/clprove/clprove/internal/base/lines"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/syntax"
)

// An Input gives the lines of a session. At their end the error is io.EOF.
type Input interface {
	line(prompt string) (string, error)
	io.Closer
}

// Read returns the next command or step. One with an open { goes on over several lines.
func Read(in Input) (string, error) {
	text, err := in.line("> ")
	for err == nil && syntax.OpenBraces(text) > 0 {
		var more string
		if more, err = in.line("| "); err == io.EOF {
			return norm.NFC.String(text), nil // the parser says what is missing
		}
		text += "\n" + more
	}
	if errors.Is(err, liner.ErrPromptAborted) {
		return "", nil
	}
	return norm.NFC.String(text), err
}

type pipe struct {
	lines *bufio.Scanner
	echo  io.Writer
}

// Pipe reads lines from r, and echoes each after its prompt so that the output reads as a dialogue.
func Pipe(r io.Reader, echo io.Writer) Input {
	scanner := bufio.NewScanner(lines.NewReader(r))
	scanner.Buffer(nil, syntax.MaxFileSize)
	return pipe{scanner, echo}
}

func (p pipe) line(prompt string) (string, error) {
	if !p.lines.Scan() {
		if err := p.lines.Err(); err != nil {
			return "", err
		}
		return "", io.EOF
	}
	render.Lines(p.echo, prompt+p.lines.Text())
	return p.lines.Text(), nil
}

func (pipe) Close() error { return nil }

type terminal struct {
	editor  *liner.State
	history string // the path of its file, or ""
}

// Terminal reads lines from the terminal of the process, with editing, history and completion.
func Terminal(s *Session) Input {
	t := terminal{editor: liner.NewLiner()}
	t.editor.SetCtrlCAborts(true)
	t.editor.SetTabCompletionStyle(liner.TabPrints)
	t.editor.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		runes := []rune(line)
		head, words := s.Complete(string(runes[:cursor]))
		return head, words, string(runes[cursor:])
	})
	// History is a convenience: a session goes on without it.
	if dir, err := os.UserCacheDir(); err == nil {
		t.history = filepath.Join(dir, "clprove", "history")
		text, _ := os.ReadFile(t.history)
		for line := range strings.Lines(string(text)) { // the editor's own reader gives up at a line of 4,096 bytes
			t.editor.AppendHistory(strings.TrimSuffix(line, "\n"))
		}
	}
	return t
}

func (t terminal) line(prompt string) (string, error) {
	text, err := t.editor.Prompt(prompt)
	if strings.TrimSpace(text) != "" {
		t.editor.AppendHistory(text)
	}
	return text, err
}

func (t terminal) Close() error {
	if t.history != "" && os.MkdirAll(filepath.Dir(t.history), 0o700) == nil {
		if file, err := os.Create(t.history); err == nil {
			t.editor.WriteHistory(file)
			file.Close()
		}
	}
	return t.editor.Close()
}

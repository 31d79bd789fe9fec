package repl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/base/atomicfile"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/syntax"
)

// Script returns the text from `proof` to `qed`. Typed lines come after a
// comment that ends the line before them, and before whatever else is in the tail.
func (s *Session) Script() string {
	lines, tail := slices.Clone(s.lines), lineFeeds(s.tail)
	if remark, _, _ := strings.Cut(tail, "\n"); s.loaded > 0 && strings.HasPrefix(strings.TrimSpace(remark), "//") &&
		len(lines) >= s.loaded {
		lines[s.loaded-1], tail = lines[s.loaded-1]+remark, tail[len(remark):]
	}
	return lineFeeds("proof" + strings.Join(lines, "") + tail + "\nqed")
}

func lineFeeds(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// commented turns each line that is not yet a comment into one.
func commented(text string) string {
	lines := strings.Split(lineFeeds(text), "\n")
	for i, line := range lines {
		if rest := strings.TrimSpace(line); rest != "" && !strings.HasPrefix(rest, "//") {
			lines[i] = strings.Replace(line, rest, "// "+rest, 1)
		}
	}
	return strings.Join(lines, "\n")
}

// save writes the script into the file as that is now. Every other byte stays.
func (s *Session) save(context.Context, string) error {
	path, name := s.file.Path, s.attempt.Claim.Name
	switch {
	case path == "":
		return errors.New("there is no file; start with `clprove repl FILE`, or copy what `script` prints")
	case name == "":
		return errors.New("this goal has no name; state it with `theorem NAME: GOAL`, or copy what `script` prints")
	}
	bytes, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !utf8.Valid(bytes) {
		return fmt.Errorf("%s is not UTF-8, and would not stay as it is; save it as UTF-8, or copy what `script` prints", path)
	}
	text, err := s.spliced(string(bytes))
	if err == nil {
		_, err = clprove.LoadText(path, strings.TrimPrefix(text, byteOrderMark))
	}
	if err != nil {
		return fmt.Errorf("nothing is saved: %w", err)
	}
	if err := atomicfile.Write(path, []byte(text)); err != nil {
		return err
	}
	s.unsaved, s.onDisk = false, s.Script()
	render.Lines(s.out, fmt.Sprintf("saved %s in %s", name, path))
	return s.reload()
}

const byteOrderMark = "\ufeff"

// spliced returns the text of the file with the script in its place.
func (s *Session) spliced(text string) (string, error) {
	parsed, err := syntax.ParseFile(syntax.NewSource(s.file.Path, text))
	if err != nil {
		return "", err
	}
	start, end, inserted := len(text), len(text), "\n"+s.written+"\n"+s.Script()+"\n"
	i := slices.IndexFunc(parsed.Decls, func(d syntax.Decl) bool {
		claim, ok := d.(*syntax.ClaimDecl)
		return ok && claim.Name.Text == s.attempt.Claim.Name
	})
	switch {
	case i < 0 && s.written == "":
		return "", fmt.Errorf("the file no longer has `%s`", s.attempt.Claim.Name)
	case i < 0 && text != "" && !strings.HasSuffix(text, "\n"):
		inserted = "\n" + inserted
	case i >= 0 && scriptOf(parsed.Decls[i].(*syntax.ClaimDecl)) != norm.NFC.String(s.onDisk):
		return "", fmt.Errorf("the script of `%s` has been edited in the file meanwhile; copy yours, or open the claim again", s.attempt.Claim.Name)
	case i >= 0:
		start, end, inserted = placeOfScript(parsed.Decls[i].(*syntax.ClaimDecl), s.Script())
		start, end = asWritten(text, start), asWritten(text, end)
	}
	if strings.Contains(text, "\r\n") {
		inserted = strings.ReplaceAll(inserted, "\n", "\r\n")
	} else if strings.Contains(text, "\r") {
		inserted = strings.ReplaceAll(inserted, "\n", "\r")
	}
	return text[:start] + inserted + text[end:], nil
}

// scriptOf returns the script that a claim has in its file, or "".
func scriptOf(claim *syntax.ClaimDecl) string {
	if claim == nil || claim.Proof == nil {
		return ""
	}
	return lineFeeds(claim.Proof.Excerpt())
}

// placeOfScript returns what a claim's script replaces: its old one, or nothing, after the claim and a comment on its line.
func placeOfScript(claim *syntax.ClaimDecl, script string) (start, end int, text string) {
	if claim.Proof != nil {
		return claim.Proof.Start, claim.Proof.End, script
	}
	line, _ := claim.Source.Position(claim.End)
	end = claim.Source.Line(line).End
	if !strings.HasPrefix(strings.TrimSpace(claim.Source.Text[claim.End:end]), "//") {
		end = claim.End
	}
	return end, end, "\n" + script
}

// asWritten turns an offset in the normal form of a text into one in the text.
func asWritten(text string, offset int) int {
	var pieces norm.Iter
	pieces.InitString(norm.NFC, text)
	for offset > 0 && !pieces.Done() {
		offset -= len(pieces.Next())
	}
	return pieces.Pos()
}

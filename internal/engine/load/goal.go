package load

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/java"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

// GoalName is what messages call a goal that is in no file.
const GoalName = "<goal>"

// A Setting is what a lone goal is read in. The zero Setting has no declarations, and the standard semantics.
type Setting struct {
	With      string // the path of a file whose declarations the goal may use
	Semantics string // a built-in one by its name, or the path of a file
}

// Goal returns a file whose one claim is that the goal holds. Names that
// the setting does not declare declare themselves.
func Goal(goal *syntax.Source, setting Setting) (*File, error) {
	return readGoal(goal, setting, syntax.ReadFile)
}

func readGoal(goal *syntax.Source, setting Setting, read func(path string) (*syntax.Source, error)) (*File, error) {
	question := &prooffile.Question{
		Goal: plainLines(goal.Text), Semantics: baseName(setting.Semantics), With: baseName(setting.With),
	}
	loader := NewLoader()
	loader.Read = func(path string) (*syntax.Source, error) {
		source, err := read(path)
		if err == nil {
			question.Sources = append(question.Sources, plainLines(source.Text))
		}
		return source, err
	}
	if java.IsSource(setting.With) {
		return nil, fmt.Errorf("a lone goal cannot be about Java; run `clprove check %s`, or import it in a .cl file and state the claim there", setting.With)
	}
	var with *spec.Module
	var err error
	if setting.Semantics != "" {
		loader.Semantics, err = loader.FindSemantics(setting.Semantics)
	}
	if setting.With != "" && err == nil {
		if with, err = loader.Load(setting.With); err == nil {
			err = checkBlocks(with)
		}
	} else if loader.Zone != nil && err == nil {
		with, err = loader.LoadSource(syntax.NewSource(GoalName, ""))
	}
	if err != nil {
		return nil, err
	}
	scope := elaborate.NewScope(with).Open()
	if loader.Semantics != nil {
		scope = scope.Under(loader.Semantics)
	}
	claim, err := scope.Goal(goal)
	if err != nil {
		return nil, err
	}
	module := scope.Module()
	module.Source, module.Claims = goal, []*spec.Claim{claim}
	if err := Prepare(module, claim); err != nil {
		return nil, err
	}
	return &File{Module: module, Claims: module.Claims, Question: question}, nil
}

func plainLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func baseName(path string) string {
	if path == "" {
		return ""
	}
	return filepath.Base(path)
}

// A ProofFileError says that a file of saved proofs is damaged, as opposed to the input that it is about.
type ProofFileError struct{ error }

// loadProofFile returns the lone goal that a file of saved proofs holds, or else the file beside it.
func loadProofFile(path string) (*File, error) {
	entries, err := prooffile.ReadFile(path)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, err
	}
	var notes prooffile.Notes
	if len(entries) > 0 {
		notes, err = entries[0].Notes()
	}
	if notes.Question != nil {
		return askAgain(path, notes.Question, entries)
	}
	if stem, ok := strings.CutSuffix(path, prooffile.Extension); ok {
		if !java.IsSource(stem) {
			stem += ".cl"
		}
		if _, missing := os.Stat(stem); missing == nil {
			return loadSource(NewLoader(), stem)
		}
	}
	if err == nil {
		err = fmt.Errorf("%s:1:1: before step 1: it holds no goal of its own, and no .cl file of its name stands beside it", path)
	}
	return nil, ProofFileError{err}
}

// askAgain elaborates a saved goal from the saved texts. It reads no other file.
func askAgain(path string, q *prooffile.Question, entries []*prooffile.Entry) (*File, error) {
	sources := q.Sources
	nextSaved := func(name string) (*syntax.Source, error) {
		if len(sources) == 0 {
			return nil, errors.New("its text is not saved")
		}
		source := syntax.NewSource(name, sources[0])
		sources = sources[1:]
		return source, nil
	}
	file, err := readGoal(syntax.NewSource(GoalName, q.Goal), Setting{With: q.With, Semantics: q.Semantics}, nextSaved)
	if err != nil && entries[0].Intact() == nil {
		return nil, fmt.Errorf("%s: an earlier release saved this goal, and the language has changed since; mend it and prove it again: %w", entries[0].Place(), err)
	}
	if err != nil {
		return nil, ProofFileError{fmt.Errorf("%s: before step 1: the saved goal cannot be read: %w", entries[0].Place(), err)}
	}
	file.ProofPath, file.Entries = path, entries
	return file, nil
}

// Describe returns a lone goal as it was asked, with what it was read in. It returns a file's path.
func (f *File) Describe() string {
	q := f.Question
	if q == nil {
		return f.Path
	}
	text := strings.Join(strings.Fields(q.Goal), " ")
	if q.Semantics != "" {
		text += ", in the semantics " + q.Semantics
	}
	if q.With != "" {
		text += ", with the saved declarations of " + q.With
	}
	return text
}

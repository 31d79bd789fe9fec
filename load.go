package clprove

import (
	"context"

	"github.com/clprove/clprove/internal/engine/load"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

type (
	// A File is claims that are ready to be settled.
	File = load.File
	// A Module is an elaborated file, with the declarations of all that it imports.
	Module = spec.Module
	// A Claim is a theorem, a refute, a satisfy or an axiom.
	Claim = spec.Claim
	// A Contract is a named list of clauses.
	Contract = spec.Contract
	// A Model is a finite model: a `model` block, or an .aut file.
	Model = load.Model
	// A Setting is what a lone goal is read in. The zero Setting has no declarations, and the standard semantics.
	Setting = load.Setting
	// A Loader reads a file and its imports into a [Module].
	Loader = elaborate.Loader
	// A ProofFileError says that a file of saved proofs is damaged, as opposed to the input that it is about.
	ProofFileError = load.ProofFileError
)

// Find lists the files that paths name: a file itself, and the .cl and .java files beneath a folder.
func Find(paths ...string) ([]string, error) { return load.Find(paths...) }

// Load reads the files that [Find] finds. The error lists the mistakes of all of them.
func Load(paths ...string) ([]*File, error) { return load.Files(paths...) }

// LoadSaved is [Load] for [Replay]. A path may also name a file of saved proofs.
func LoadSaved(paths ...string) ([]*File, error) { return load.Saved(paths...) }

// LoadText reads text as if it were the file at path.
func LoadText(path, text string) (*File, error) { return load.Text(path, text) }

// ReadGoal returns a file whose one claim is that the goal holds. Names that the setting does not declare declare themselves.
func ReadGoal(goal *syntax.Source, setting Setting) (*File, error) { return load.Goal(goal, setting) }

// LoadModels returns the model of an .aut file, whose labels may name the setting's actions, or those of a .cl file.
func LoadModels(ctx context.Context, path string, setting Setting) ([]*Model, error) {
	return load.Models(ctx, path, setting)
}

// NewLoader returns the loader of all commands. It reads a .rcl file in that notation.
func NewLoader() Loader { return load.NewLoader() }

// NewFile returns the file of a module that was elaborated without errors.
func NewFile(module *Module) (*File, error) { return load.NewFile(module) }

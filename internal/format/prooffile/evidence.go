package prooffile

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// Evidence is what an entry says: a Proof, or else a Model.
type Evidence struct {
	Notes
	Proof *sequent.Packed
	// Cites gives the claim whose theorem a step uses, by the step's position.
	// [Entry.Decode] leaves the step's Lemma for its caller to fill in.
	Cites map[int]*spec.Claim

	Run string // of a system, as JSON, in place of both

	Model    *model.Structure
	Instance logic.Substitution // of the claim's parameters, in which Model refutes it
}

// Notes are the part of an entry that can be read without the claim. No verdict rests on them.
type Notes struct {
	Question *Question // in a file that has no .cl file beside it
	Script   string    // the [Checksum] of the script that made the proof
	Trace    []Met
	Edition  int    // of the meaning of claims, or 0; it is only read
	Vacuous  string // why the theorem is vacuous
	Given    string // as JSON, what the goal of a proof about conflicts is stated with
}

// Met is the goal that a step of a script met, as it was printed.
type Met struct{ Step, Goal string }

// A Question is a goal with all the text that is needed to read it.
type Question struct {
	Goal      string
	Semantics string   // a built-in one, a file's name, or ""
	With      string   // the name of the file of declarations, or ""
	Sources   []string // the text of each file, in the order in which they are read
}

// Names are what the names in the entries of one module stand for. They are safe to share between goroutines.
type Names struct {
	scope    *elaborate.Scope
	calendar *logic.Calendar
	claims   map[string]*spec.Claim
	owners   map[*logic.Symbol]*spec.Claim // of parameters
	goal     *logic.Expr

	timedUpdate bool // some `on` reads the time
}

// NewNames returns the names of a module and of all that it imports.
func NewNames(m *spec.Module) *Names {
	scope := elaborate.NewScope(m) // which gives m a calendar, if it has none
	n := &Names{scope, m.Calendar, map[string]*spec.Claim{}, map[*logic.Symbol]*spec.Claim{}, nil, slices.ContainsFunc(m.Kept, readsNow)}
	seen := map[*spec.Module]bool{}
	var add func(m *spec.Module)
	add = func(m *spec.Module) {
		if seen[m] {
			return
		}
		seen[m] = true
		for _, claim := range m.Claims {
			if n.claims[claim.Name] == nil {
				n.claims[claim.Name] = claim
				for _, param := range claim.Params {
					n.owners[param] = claim
				}
			}
		}
		for _, imported := range m.Imports {
			add(imported)
		}
	}
	add(m)
	return n
}

// About returns the names for an entry that is about a goal other than its claim's. With nil it is about that.
func (n *Names) About(goal *logic.Expr) *Names {
	about := *n
	about.goal = goal
	return &about
}

// own lists the symbols that a claim about a system or a contract brings with it, such as the variables of its machines.
func (n *Names) own(name string) (symbols []*logic.Symbol) {
	claim := n.claims[name]
	if n.goal != nil {
		return logic.Symbols(n.goal)
	} else if claim == nil || claim.System == nil && claim.Problem == nil {
		return nil
	} else if claim.System == nil {
		return logic.Symbols(claim.Formula)
	}
	if system := claim.System.System; system != nil {
		for _, v := range system.Vars() {
			symbols = append(symbols, v.Symbols()...)
			if v == v.Owner.Control {
				symbols = append(symbols, v.Value.Sort.Members...)
			}
		}
	}
	return append(symbols, logic.Symbols(append([]*logic.Expr{claim.Formula}, claim.System.Programs...)...)...)
}

// namesakes returns those of the symbols that have a name, each once.
func namesakes(symbols []*logic.Symbol, name string) (found []*logic.Symbol) {
	for _, s := range symbols {
		if s.Name == name && !slices.Contains(found, s) {
			found = append(found, s)
		}
	}
	return found
}

// declared returns the action, or else the constant, variable or member, of that name.
func (n *Names) declared(name string, sort *logic.Sort) *logic.Symbol {
	if sort == logic.Action {
		return cmp.Or(n.scope.LookupAction(name), n.scope.LookupOutcome(name))
	}
	return n.scope.LookupValue(name)
}

// The words for the kinds of symbol that an entry can declare for itself, and for the ranges of a parameter.
var (
	kindWords = [...]string{
		logic.Constant: "constant", logic.Variable: "variable", logic.ActionName: "action",
		logic.Parameter: "parameter", logic.Witness: "witness",
	}
	rangeWords = [...]string{
		logic.Actions: "all", logic.StarFree: "star-free", logic.NormActions: "under-norms",
		logic.Sequences: "sequences", logic.Steps: "steps",
	}
)

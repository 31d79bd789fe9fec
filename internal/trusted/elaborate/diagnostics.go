package elaborate

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A diagnostics collects the faults of one declaration. What cannot go on
// panics with a *syntax.Error, which try catches.
type diagnostics struct {
	errors   syntax.ErrorList
	failed   bool
	suspects []suspect
}

// A suspect is a subformula that translation might refuse. Parts come before their whole.
type suspect struct {
	formula *logic.Expr
	span    syntax.Span
}

// reported gives up on a declaration for a fault that has its message elsewhere.
var reported = &syntax.Error{}

// try runs f, and reports whether all has gone well so far.
func (r *diagnostics) try(f func()) bool {
	if err := syntax.Catch(f); err != nil {
		r.report(err)
	}
	return !r.failed
}

func (r *diagnostics) report(err *syntax.Error) {
	r.failed = true
	if err != reported {
		r.errors = append(r.errors, err)
	}
}

func fail(at syntax.Span, format string, args ...any) { panic(syntax.Errorf(at, format, args...)) }

func check(at syntax.Span, err error) {
	if err != nil {
		fail(at, "%v", err)
	}
}

// suspect notes a formula, so that a refusal of its translation can be placed.
func (r *diagnostics) suspect(at *syntax.Expr, formula *logic.Expr) *logic.Expr {
	r.suspects = append(r.suspects, suspect{formula, at.Span})
	return formula
}

// translatable returns e if it has a translation, and else blames the first part that has none.
func (r *diagnostics) translatable(e *logic.Expr, at syntax.Span) *logic.Expr {
	if r.failed {
		panic(reported)
	}
	if _, err := logic.Translate(e); err != nil {
		for _, s := range r.suspects {
			_, err := logic.Translate(s.formula)
			check(s.span, err)
		}
		check(at, err)
	}
	return e
}

// Suggest returns "did you mean …?" with the known name closest to a misspelt one, or else the advice.
func Suggest(name string, known []string, advice string) string {
	const longestName = 200 // the distance takes quadratic time
	length := utf8.RuneCountInString(name)
	best, least := "", (length+1)/3
	letters := func(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }
	for _, candidate := range known {
		if gap := utf8.RuneCountInString(candidate) - length; gap > least || -gap > least || length > longestName {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance == 2 && slices.Equal(letters(name), letters(candidate)) {
			distance = 1 // two letters swapped
		}
		if distance < least || distance == least && (best == "" || candidate < best) {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return advice
	}
	return fmt.Sprintf("did you mean `%s`?", best)
}

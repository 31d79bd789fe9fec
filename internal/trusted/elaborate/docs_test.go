package elaborate_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

func reference(t *testing.T) string { return manual(t, "logic/language.md") }

func manual(t *testing.T, name string) string {
	page, err := syntax.ReadFile("../../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(page.Text, "\r", "")
}

func findAll(t *testing.T, pattern, text string) [][]string {
	found := regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1)
	if len(found) < 4 {
		t.Fatalf("the reference has only %d matches of %s", len(found), pattern)
	}
	return found
}

func TestReferenceExamplesLoadAndAreFormatted(t *testing.T) {
	pages := reference(t)
	for _, name := range []string{"logic/parameters.md", "logic/semantics.md", "contracts/calendar.md", "systems/models.md"} {
		pages += manual(t, name)
	}
	for _, block := range findAll(t, "(?s)```cl\n(.*?)```", pages) {
		if formatted, _ := syntax.Format(load(t, block[1]).Source); formatted != block[1] {
			t.Errorf("this is formatted otherwise:\n%s", block[1])
		}
	}
}

func TestReferenceGivesTheTranslation(t *testing.T) {
	_, section, _ := strings.Cut(reference(t), "| Formula | Translation |")
	table, _, _ := strings.Cut(section, "\n\n")
	s := elaborate.NewScope(nil).Open()
	for _, row := range findAll(t, "(?m)^\\| `([^`]*)` \\| `([^`]*)`", table) {
		left, _ := logic.Translate(goal(t, s, row[1]).Formula)
		right, _ := logic.Translate(goal(t, s, row[2]).Formula)
		if left != right {
			t.Errorf("%s translates to %s, and not to %s", row[1], notation.String(left), notation.String(right))
		}
	}
}

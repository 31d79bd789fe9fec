package syntax_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/clprove/clprove/internal/testing/syntaxtest"
	"github.com/clprove/clprove/syntax"
)

func TestErrorFiles(t *testing.T) {
	syntaxtest.CheckErrors(t, "testdata/errors/*.cl", func(source *syntax.Source) error {
		_, err := syntax.ParseFile(source)
		return err
	})
}

func TestErrorShowsItsPlace(t *testing.T) {
	long := strings.Repeat("p and ", 100)
	for text, want := range map[string]string{
		"p and\r\n\tq )":   "goal:2:4: expected an operator or the end, found `)`\n   q )\n     ^",
		"p\rand )":         "goal:2:5: expected a formula or a term, found `)`\n  and )\n      ^",
		"支払 \x1b[2J":       "goal:1:4: unexpected character U+001B\n  支払 \ufffd[2J\n       ^",
		long + ") " + long: "goal:1:601: expected a formula or a term, found `)`\n  …" + long[:60] + ") " + long[:58] + "…\n" + strings.Repeat(" ", 63) + "^",
	} {
		if _, err := syntax.ParseGoal(syntax.NewSource("goal", text)); err == nil || err.Error() != want {
			t.Errorf("got\n%v\nwant\n%s", err, want)
		}
	}
}

func read(t *testing.T, saved string) (*syntax.Expr, error) {
	source, err := syntax.ReadSource("goal", strings.NewReader(saved))
	if err != nil {
		t.Fatal(err)
	}
	return syntax.ParseGoal(source)
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	const clean, want = "Größe > 1 // é\nand p\n", "Größe > 1 and p"
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		saved, _ := unicode.UTF16(order, bom).NewEncoder().String(clean)
		return saved
	}
	for _, saved := range []string{
		"\ufeff" + clean, utf16(unicode.LittleEndian, unicode.UseBOM), utf16(unicode.BigEndian, unicode.UseBOM),
		norm.NFD.String(clean), strings.ReplaceAll(clean, " ", "\u00a0"),
		strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
	} {
		if e, err := read(t, saved); err != nil || e.String() != want {
			t.Errorf("%q gives %v, %v", saved, e, err)
		}
	}
	for _, saved := range []string{"Gr\xf6\xdfe > 1", "x = \"\xe9\"", utf16(unicode.LittleEndian, unicode.IgnoreBOM)} {
		if _, err := read(t, saved); err == nil || !strings.Contains(err.Error(), "save the file as UTF-8") {
			t.Errorf("%q gives %v", saved, err)
		}
	}
}

func TestLimits(t *testing.T) {
	const n = syntax.MaxNesting + 1
	for _, text := range []string{
		strings.Repeat("(", n), strings.Repeat("!", n), strings.Repeat("p => ", n), strings.Repeat("1 + ", n),
		strings.Repeat("f(", n), "[a" + strings.Repeat("*", n), "[" + strings.Repeat("(", n), "[" + strings.Repeat("{", n),
		"forall " + strings.Repeat("x, ", n) + "y: Int. ",
	} {
		if _, err := read(t, text+"p"); err == nil || !strings.Contains(err.Error(), "nests deeper") {
			t.Errorf("%.20s… gives %v", text, err)
		}
	}
	for _, text := range []string{
		strings.Repeat("p and ", 2*n) + "p",
		strings.Repeat("(p or ", 5000) + "p" + strings.Repeat(")", 5000),
		strings.Repeat("f(a + ", 500) + "b" + strings.Repeat(")", 500),
		strings.Repeat("[(", 500) + "p" + strings.Repeat(")?]p", 500),
	} {
		if _, err := read(t, text); err != nil {
			t.Errorf("%.20s… gives %v", text, err)
		}
	}
	_, err := syntax.ReadSource("big", strings.NewReader(strings.Repeat(" ", syntax.MaxFileSize+1)))
	if err == nil || !strings.Contains(err.Error(), "16 MiB") {
		t.Errorf("a text past the limit gives %v", err)
	}
}

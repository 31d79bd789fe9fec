package repl_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/internal/ui/repl"
)

func TestSaveTouchesOnlyTheScript(t *testing.T) {
	for _, c := range []struct{ name, before, lines, after string }{
		{"a first script",
			"fact  p\ntheorem t: p=>p // why\ntheorem u:  p", "open t\nsimp",
			"fact  p\ntheorem t: p=>p // why\nproof\n  simp\nqed\ntheorem u:  p"},
		{"comments",
			"fact p\ntheorem t: p => p\nproof\n  // first\n  intro h // assume\n  // then?\nqed // end\n", "open t\nclose",
			"fact p\ntheorem t: p => p\nproof\n  // first\n  intro h // assume\n  close\n  // then?\nqed // end\n"},
		{"a byte-order mark, CRLF and decomposed accents",
			"\ufefffact e\u0301te\u0301\r\ntheorem t: e\u0301te\u0301 => été\r\nproof\r\n  intro\r\nqed\r\n// e\u0301\r\n", "open t\nundo\nsimp",
			"\ufefffact e\u0301te\u0301\r\ntheorem t: e\u0301te\u0301 => été\r\nproof\r\n  simp\r\nqed\r\n// e\u0301\r\n"},
		{"lines that end in CR",
			"fact p\rtheorem t: p => p\rproof\r  // first\r  intro // assume\r  modal\rqed\r", "open t\nclose",
			"fact p\rtheorem t: p => p\rproof\r  // first\r  intro // assume\r  close\r  // modal\rqed\r"},
		{"a broken script",
			"fact p\ntheorem t: p => p\nproof\n  intro\n  modal\n  close\nqed\n", "open t\nclose",
			"fact p\ntheorem t: p => p\nproof\n  intro\n  close\n  // modal\n  // close\nqed\n"},
		{"a new theorem, saved twice",
			"fact p", "theorem t(A: Formula): A => A\nintro\nsave\nclose",
			"fact p\n\ntheorem t(A: Formula): A => A\nproof\n  intro\n  close\nqed\n"},
	} {
		path := filepath.Join(t.TempDir(), "a.cl")
		s := start(t, path, c.before)
		for line := range strings.Lines(c.lines + "\nsave") {
			if err := s.Execute(t.Context(), line); err != nil {
				t.Fatalf("%s: %s: %v", c.name, line, err)
			}
		}
		if got, _ := os.ReadFile(path); string(got) != c.after {
			t.Errorf("%s: got\n%q, want\n%q", c.name, got, c.after)
		}
	}
}

func TestSaveKeepsEditsMadeMeanwhile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.cl")
	s := start(t, path, "fact p\ntheorem t: p => p\n")
	s.Execute(t.Context(), "open t")
	s.Execute(t.Context(), "simp")
	for _, c := range []struct{ edited, after, refusal string }{
		{"fact p\n", "fact p\n", "no longer has `t`"},
		{"\xff\xfef\x00", "\xff\xfef\x00", "not UTF-8"},
		{"// new\nfact p\ntheorem t: p => p\n", "// new\nfact p\ntheorem t: p => p\nproof\n  simp\nqed\n", ""},
	} {
		write(t, path, c.edited)
		err := s.Execute(t.Context(), "save")
		got, _ := os.ReadFile(path)
		if string(got) != c.after || (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%q: got %q, %v", c.edited, got, err)
		}
	}
}

func write(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, path, text string) *repl.Session {
	write(t, path, text)
	files, err := clprove.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	s := repl.New(t.Context(), files[0], clprove.Options{}, io.Discard, render.Style{})
	t.Cleanup(s.Close)
	return s
}

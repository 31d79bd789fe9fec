// Package syntaxtest checks error messages against files that carry them.
package syntaxtest

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clprove/clprove/syntax"
)

const marker = "// error: "

// CheckErrors runs read on each file that matches pattern. A line that ends in
// "// error: text" must draw one error whose message holds that text, and no other line may draw any.
func CheckErrors(t *testing.T, pattern string, read func(*syntax.Source) error) {
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files match %s: %v", pattern, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, err := syntax.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			compare(t, source, read(source))
		})
	}
}

func compare(t *testing.T, source *syntax.Source, err error) {
	wanted := map[int]string{}
	for i, line := range strings.Split(source.Text, "\n") {
		if _, text, ok := strings.Cut(line, marker); ok {
			wanted[i+1] = strings.TrimSpace(text)
		}
	}
	var list syntax.ErrorList
	if !errors.As(err, &list) {
		t.Fatalf("got %v, want a list of errors", err)
	}
	for _, e := range list {
		line := 0
		if e.Span.Source == source {
			line, _ = source.Position(e.Span.Start)
		}
		if text, ok := wanted[line]; !ok || !strings.Contains(e.Message, text) {
			t.Errorf("unexpected error: %v", e)
		}
		delete(wanted, line)
	}
	for line, text := range wanted {
		t.Errorf("%s:%d: no error, want %q", source.Name, line, text)
	}
}

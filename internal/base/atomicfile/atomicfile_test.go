package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWriteKeepsLinkAndPermissions(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	for _, err := range []error{os.WriteFile(target, []byte("old"), 0o600), os.Symlink(target, link), Write(link, []byte("new"))} {
		if err != nil {
			t.Fatal(err)
		}
	}
	text, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	left, _ := os.ReadDir(dir)
	if string(text) != "new" || info.Mode().Perm() != 0o600 || len(left) != 2 {
		t.Errorf("got text %q, mode %v and files %v", text, info.Mode(), left)
	}
}

func TestErrorNamesThePath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "file")
	if err := Write(path, nil); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
}

package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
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

func TestAnAbandonedDraftIsRemoved(t *testing.T) {
	dir := t.TempDir()
	stale, fresh := filepath.Join(dir, ".clprove-1.tmp"), filepath.Join(dir, ".clprove-2.tmp")
	past := time.Now().Add(-time.Hour)
	if err := errors.Join(os.WriteFile(stale, nil, 0o666), os.WriteFile(fresh, nil, 0o666), os.Chtimes(stale, past, past), Write(filepath.Join(dir, "file"), nil)); err != nil {
		t.Fatal(err)
	}
	if left, _ := filepath.Glob(filepath.Join(dir, ".clprove-*")); len(left) != 1 || left[0] != fresh {
		t.Errorf("the drafts are %v", left)
	}
}

//go:build unix

package atomicfile

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestWriteKeepsTheOwner(t *testing.T) {
	const other = 4321
	path := filepath.Join(t.TempDir(), "file")
	if os.WriteFile(path, nil, 0o644) != nil || os.Chown(path, other, other) != nil {
		t.Skip("only root can give a file away")
	}
	if err := Write(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(path)
	if owner := info.Sys().(*syscall.Stat_t); owner.Uid != other || owner.Gid != other {
		t.Errorf("the owner is %d:%d", owner.Uid, owner.Gid)
	}
}

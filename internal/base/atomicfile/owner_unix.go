//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// giveOwner gives a file the owner and the group of another.
func giveOwner(file *os.File, like fs.FileInfo) error {
	owner := like.Sys().(*syscall.Stat_t)
	return file.Chown(int(owner.Uid), int(owner.Gid))
}

//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// giveOwner does nothing where a file takes its rights from its folder.
func giveOwner(*os.File, fs.FileInfo) error { return nil }

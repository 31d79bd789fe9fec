// Package atomicfile replaces a file so that a reader, or a crash, finds
// either all of the old text or all of the new.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// Write replaces the file at path, or the one it links to, and keeps its owner and its permissions.
// A file that is read-only stays as it is. The error names path.
func Write(path string, data []byte) error {
	err := replace(path, data)
	for cause := errors.Unwrap(err); cause != nil; cause = errors.Unwrap(cause) {
		err = cause
	}
	if err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: err}
	}
	return nil
}

func replace(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	switch {
	case err != nil:
	case !old.Mode().IsRegular():
		return os.WriteFile(path, data, 0o666) // a pipe or a device must not be replaced
	case old.Mode().Perm()&0o222 == 0:
		return errors.New("the file is read-only")
	}
	removeAbandoned(filepath.Dir(path))
	draft := filepath.Join(filepath.Dir(path), fmt.Sprintf("%s%x%s", draftPrefix, rand.Uint64(), draftSuffix))
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	defer file.Close()
	if old != nil && (giveOwner(file, old) != nil || file.Chmod(old.Mode().Perm()) != nil) {
		return os.WriteFile(path, data, 0o666) // only the file itself can keep another's ownership
	}
	if _, err := file.Write(data); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

const draftPrefix, draftSuffix = ".clprove-", ".tmp"

// abandonedAfter is far longer than any write takes.
const abandonedAfter = time.Minute

// removeAbandoned removes the drafts of processes that were killed while they wrote.
func removeAbandoned(dir string) {
	if _, done := tidied.LoadOrStore(dir, true); done {
		return
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), draftPrefix) && strings.HasSuffix(entry.Name(), draftSuffix) {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
				os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
	}
}

// tidied holds the folders that this process has looked through, since one may hold thousands of files.
var tidied sync.Map

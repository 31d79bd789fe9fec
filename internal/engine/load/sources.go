package load

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/clprove/clprove/internal/trusted/java"
)

// Find lists the files that paths name: a file itself, and the .cl and .java files
// beneath a folder, outside its hidden parts. Each is listed once.
func Find(paths ...string) ([]string, error) {
	var found []string
	seen := map[string]bool{}
	add := func(path string) {
		if clean := filepath.Clean(path); !seen[clean] {
			seen[clean] = true
			found = append(found, path)
		}
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			add(path)
			continue
		}
		root := path + string(filepath.Separator) // so that a link to a folder is followed
		err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch hidden := err == nil && path != root && strings.HasPrefix(entry.Name(), "."); {
			case hidden && entry.IsDir():
				return filepath.SkipDir
			case err == nil && !hidden && !entry.IsDir() && isSource(path):
				add(path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

func isSource(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".cl") || java.IsSource(path)
}

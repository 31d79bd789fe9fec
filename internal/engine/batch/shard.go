package batch

import (
	"fmt"
	"hash/fnv"
	"io"
	"path/filepath"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/clprove/clprove/internal/engine/load"
	"github.com/clprove/clprove/internal/trusted/spec"
)

// A Shard is one of Count parts of all claims. Index is taken modulo Count, so
// it may count from 0 or from 1. The zero Shard is the whole.
type Shard struct{ Index, Count int }

// Claims returns the claims of a file that are in the shard. That depends on
// their names and the file's alone, so no other change to a library moves one.
func (s Shard) Claims(file *load.File) []*spec.Claim {
	if s.whole() {
		return file.Claims
	}
	return slices.DeleteFunc(slices.Clone(file.Claims), func(claim *spec.Claim) bool {
		hash := fnv.New64a()
		io.WriteString(hash, claim.Name+"/"+norm.NFC.String(filepath.Base(file.Path)))
		// The low bits of this hash are poorly mixed, so fold the high ones in.
		return int((hash.Sum64()>>32^hash.Sum64())%uint64(s.Count)) != s.Index%s.Count
	})
}

func (s Shard) whole() bool { return s.Count <= 1 }

// suffix marks the shard's file of saved proofs.
func (s Shard) suffix() string {
	if s.whole() {
		return ""
	}
	return fmt.Sprintf(shardSuffix, (s.Index+s.Count-1)%s.Count+1, s.Count)
}

const shardSuffix = ".%d-of-%d"
